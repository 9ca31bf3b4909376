//! Samples an entity's poses, for the formats that hold keyframes.

use super::super::animate;
use super::super::pose::{Setting, setting};
use crate::anim::{Clip, Looping};
use crate::defs::client::BoundClip;
use crate::formats::export::{Baked, Losses, period};
use crate::harness::{check_inputs, set_input};
use crate::host::TICKS_A_SECOND;
use crate::model::{Model, PartPose};
use crate::molang::Machine;
use crate::{EntityState, Runtime};
use anyhow::{Result, anyhow, ensure};
use std::sync::Arc;

const SAMPLES_PER_SECOND: f32 = 120.0;
const MAX_SAMPLES: f32 = 2400.0;
/// Samples times parts, in all the clips of one entity.
const MAX_POSES: usize = 1 << 24;
/// A loop is looked for in this many seconds, at this many samples a second, and is at most this long.
const SEARCHED: f32 = 9.0;
const SEARCH_RATE: f32 = 60.0;
const LONGEST: f32 = 6.0;
/// Seconds in which springs and fades settle, before a clip starts.
const WARM_UP: f32 = 3.0;

/// A looping clip of the entity with some inputs.
#[derive(Clone)]
pub struct Bake {
    name: String,
    inputs: Vec<Setting>,
}

impl Bake {
    pub fn walk() -> Self {
        Self { name: "walk".into(), inputs: vec![("r".into(), 1.0.into())] }
    }

    pub fn idle() -> Self {
        Self { name: "idle".into(), inputs: Vec::new() }
    }

    /// A comma inside a value's brackets or quotes belongs to the value.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (name, rest) = text
            .split_once(':')
            .filter(|(name, _)| !name.is_empty())
            .ok_or("write NAME:INPUT=VALUE, such as sit:data.sitting=true")?;
        let (mut inputs, mut open) = (Vec::new(), Err(String::new()));
        let mut pending = String::new();
        for piece in rest.split_inclusive(',') {
            pending += piece;
            open = setting(pending.strip_suffix(',').unwrap_or(&pending)).map(|input| {
                inputs.push(input);
                pending.clear();
            });
        }
        if rest.is_empty() { Ok(()) } else { open }.map(|()| Self { name: name.into(), inputs })
    }
}

type Frames = Vec<Vec<PartPose>>;

pub struct Sampler<'a> {
    pub runtime: &'a mut Runtime,
    pub model: &'a Arc<Model>,
    pub start: &'a EntityState,
    pub still: &'a [PartPose],
    pub losses: &'a mut Losses,
    /// Frames so far.
    pub sampled: usize,
}

impl Sampler<'_> {
    /// Gives the steps that so many seconds are sampled in.
    fn steps(&mut self, name: &str, seconds: f32) -> Result<usize> {
        if seconds * SAMPLES_PER_SECOND > MAX_SAMPLES {
            let rate = MAX_SAMPLES / seconds;
            self.losses.note(format!(
                "`{name}` lasts {seconds} s, so it has {rate} samples a second, not {SAMPLES_PER_SECOND}"
            ));
        }
        let steps = (seconds * SAMPLES_PER_SECOND).ceil().clamp(1.0, MAX_SAMPLES) as usize;
        self.sampled += steps + 1;
        ensure!(
            self.sampled.saturating_mul(self.still.len()) <= MAX_POSES,
            "the animations of `{}` are past the limit of {MAX_POSES} sampled part poses; choose fewer with --clip",
            self.start.kind
        );
        Ok(steps)
    }

    /// The entity's own poses at even steps, from where `state` has it.
    fn frames(&mut self, state: &EntityState, step: f32, steps: usize) -> Frames {
        let (mut early, mut frames) = (state.clone(), Vec::new());
        animate::step(&mut early, -WARM_UP);
        // With no entities, the runtime forgets the springs of the last run.
        self.runtime.advance(0.0, &[]);
        for _ in 0..(WARM_UP * TICKS_A_SECOND) as usize {
            self.runtime.advance(1.0 / TICKS_A_SECOND, std::slice::from_ref(&early));
            animate::step(&mut early, 1.0 / TICKS_A_SECOND);
        }
        for index in 0..=steps {
            let mut now = state.clone();
            animate::step(&mut now, step * index as f32);
            self.runtime.advance(if index == 0 { 1.0 / TICKS_A_SECOND } else { step }, std::slice::from_ref(&now));
            // A Bedrock entity may change its geometry as it moves. The file has one, which then rests.
            let posed = self.runtime.pose(&now).filter(|posed| Arc::ptr_eq(&posed.model, self.model));
            frames.push(posed.map_or_else(|| self.model.rest.clone(), |posed| posed.poses));
        }
        frames
    }

    fn baked(&self, name: &str, (seconds, looping): (f32, Looping), frames: &Frames, closes: bool) -> Baked {
        Baked {
            name: name.into(),
            seconds,
            looping,
            tracks: Baked::tracks(frames, seconds, closes, [&self.model.rest, self.still]),
        }
    }

    fn period(frames: &Frames) -> Option<f32> {
        period(frames, (LONGEST * SEARCH_RATE) as usize).map(|samples| samples / SEARCH_RATE)
    }

    pub fn looped(&mut self, bake: &Bake) -> Result<Baked> {
        let mut state = self.start.clone();
        let set = bake.inputs.iter().try_for_each(|(name, value)| set_input(&mut state, name, value.clone()));
        set.and_then(|()| check_inputs(&state, self.runtime.content())).map_err(|message| anyhow!(message))?;
        let searched = self.frames(&state, 1.0 / SEARCH_RATE, (SEARCHED * SEARCH_RATE) as usize);
        let Some(seconds) = Self::period(&searched) else {
            return Ok(self.baked(&bake.name, (1.0, Looping::Loop), &searched[..1].into(), false));
        };
        let steps = self.steps(&bake.name, seconds)?;
        let frames = self.frames(&state, seconds / steps as f32, steps);
        Ok(self.baked(&bake.name, (seconds, Looping::Loop), &frames, true))
    }

    /// A clip by itself, over the entity as it stands. With `is_on_rest`, what it drives starts from rest instead.
    pub fn clip(&mut self, clip: &Arc<Clip>, is_on_rest: bool) -> Result<Baked> {
        let bound = BoundClip::new(clip, self.model, self.runtime.content().limits(), &mut Vec::new());
        let (mut base, mut machine, start) = (self.still.to_vec(), Machine::default(), self.start);
        for &(part, field) in bound.driven().iter().filter(|_| is_on_rest) {
            base[part].fields_mut()[field] = self.model.rest[part].fields()[field];
        }
        let mut frames = |step: f32, steps: usize| -> Frames {
            let frame = |index: usize| {
                let (mut poses, mut state, seconds) = (base.clone(), start.clone(), step * index as f32);
                animate::step(&mut state, seconds);
                // The last sample falls just short of the end, where a clip would wrap or stop.
                let time = if clip.length > 0.0 { seconds.min(clip.length.next_down()) } else { seconds };
                bound.apply(time, 1.0, &state, &mut machine, &mut poses);
                poses
            };
            (0..=steps).map(frame).collect()
        };
        if !clip.cues.is_empty() {
            self.losses.add("a baked clip has no cues, sounds or particles", &clip.id);
        }
        // One of no length is all expressions, and goes on for ever.
        let timing = match clip.length {
            0.0 if clip.expressions.is_empty() => None,
            0.0 => Self::period(&frames(1.0 / SEARCH_RATE, (SEARCHED * SEARCH_RATE) as usize))
                .map(|seconds| (seconds, Looping::Loop)),
            length => Some((length, clip.looping)),
        };
        let Some(timing) = timing else {
            return Ok(self.baked(&clip.id, (1.0, Looping::Loop), &frames(0.0, 0), false));
        };
        let steps = self.steps(&clip.id, timing.0)?;
        Ok(self.baked(&clip.id, timing, &frames(timing.0 / steps as f32, steps), clip.length == 0.0))
    }
}
