//! A clip as its file describes it, in Bedrock's units and signs: pixels with y up, and degrees.

use super::{AnimationEvent, EventKind, Key, Scalar};
use crate::diagnostic::{Diagnostic, Span};
use crate::id::Id;
use crate::molang::Expression;
use std::sync::Arc;

/// Times round a loop whose cues one step gives. A pause of the host must not become a burst of sounds.
pub(crate) const MAX_LAPS: u32 = 8;

#[derive(Clone, Debug)]
pub(crate) struct Clip {
    pub id: Id,
    pub span: Span,
    pub looping: Looping,
    /// Seconds. 0 for a clip that is all expressions, which neither wraps nor ends.
    pub length: f32,
    /// Whether it puts its bones back to rest before it moves them.
    pub overrides: bool,
    /// Gives the clip's new time each frame. `None` follows the clock.
    pub time_update: Option<Expression>,
    pub blend_weight: Option<Expression>,
    pub start_delay: Option<Expression>,
    pub loop_delay: Option<Expression>,
    pub bones: Vec<Bone>,
    /// In time order.
    pub cues: Vec<Cue>,
    /// What each [`Scalar::Molang`] refers to.
    pub expressions: Vec<Expression>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Looping {
    Once,
    Loop,
    Hold,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Bone {
    pub name: String,
    /// Tells apart the groups of a Blockbench project that share a name.
    pub path: Option<Arc<str>>,
    /// Position, rotation and scale.
    pub channels: [Option<Channel>; 3],
    /// Whether its rotation is relative to the entity rather than to its parent.
    pub turns_with_entity: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Channel {
    Fixed([Scalar; 3]),
    /// At least one, in time order.
    Keys(Vec<Key>),
    /// Rotations about one axis each, the first outermost.
    Turns(Vec<(usize, Scalar)>),
}

impl Channel {
    /// Takes keys in any order. A lone key that does not jump is the same at every time.
    pub fn from_keys(mut keys: Vec<Key>) -> Option<Self> {
        keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        match &keys[..] {
            [] => None,
            [only] if only.pre == only.post && only.time <= 0.0 => Some(Self::Fixed(only.post)),
            _ => Some(Self::Keys(keys)),
        }
    }
}

/// Something that happens at one moment of a clip, or on entering or leaving a state.
#[derive(Clone, Debug)]
pub(crate) struct Cue {
    /// Seconds into the clip.
    pub time: f32,
    pub kind: EventKind,
    pub name: Arc<str>,
    pub locator: Option<Arc<str>>,
    pub script: Option<Expression>,
}

impl Cue {
    pub fn event(&self, entity: u64, source: &Id) -> AnimationEvent {
        let (name, locator) = (self.name.clone(), self.locator.clone());
        AnimationEvent { entity, kind: self.kind, effect: name.clone(), name, locator, source: source.clone() }
    }
}

impl Clip {
    pub fn new(id: Id, span: Span) -> Self {
        Self {
            id,
            span,
            looping: Looping::Once,
            length: 0.0,
            overrides: false,
            time_update: None,
            blend_weight: None,
            start_delay: None,
            loop_delay: None,
            bones: Vec::new(),
            cues: Vec::new(),
            expressions: Vec::new(),
        }
    }

    pub fn scalar(&mut self, expression: Expression) -> Scalar {
        expression.constant().map(Scalar::Number).unwrap_or_else(|| {
            self.expressions.push(expression);
            Scalar::Molang(self.expressions.len() as u32 - 1)
        })
    }

    /// Takes its length from its last keyframe or cue when none is `given`, and sorts the cues that it reaches.
    /// Returns a warning about the others.
    pub fn finish(&mut self, given: Option<f32>) -> Option<Diagnostic> {
        self.cues.sort_by(|a, b| a.time.total_cmp(&b.time));
        let channels = self.bones.iter().flat_map(|bone| bone.channels.iter().flatten());
        let keys = channels.filter_map(|channel| if let Channel::Keys(keys) = channel { keys.last() } else { None });
        let last = keys.map(|key| key.time).chain(self.cues.last().map(|cue| cue.time)).fold(0.0, f32::max);
        self.length = given.filter(|length| *length > 0.0).unwrap_or(last);
        let late = self.cues.split_off(self.cues.partition_point(|cue| cue.time <= self.length));
        let warning = |Cue { name, time, .. }| {
            let (id, length) = (&self.id, self.length);
            let message = format!("`{id}` ends at {length} s, so its event `{name}` at {time} s never happens");
            Diagnostic::warning(message).at(&self.span)
        };
        Diagnostic::first_few(1, late.into_iter(), warning).pop()
    }

    pub fn wraps(&self) -> bool {
        self.looping == Looping::Loop && self.length > 0.0
    }

    /// Where in the clip it is, `seconds` after its start. `None` once it has stopped.
    #[inline]
    pub fn time_at(&self, seconds: f32) -> Option<f32> {
        match self.looping {
            _ if self.length == 0.0 || (0.0..self.length).contains(&seconds) => Some(seconds),
            Looping::Loop => Some(seconds.rem_euclid(self.length)),
            Looping::Once if seconds > self.length => None,
            Looping::Once | Looping::Hold => Some(seconds.min(self.length)),
        }
    }

    /// The cues after `from` and up to `to`, in order, on a clock that never goes back. With no `from`, those at 0 too.
    pub fn cues_crossed(&self, from: Option<f32>, to: f32, loops: bool) -> Vec<&Cue> {
        /// Seconds. A cue at 1.2 s is reached by 24 ticks, however the two were rounded.
        const SLACK: f64 = 1e-5;
        let (length, loops) = (f64::from(self.length), loops && self.length > 0.0);
        let mut crossed = Vec::new();
        for cue in &self.cues {
            let times_by = |seconds: f32| match f64::from(seconds) + SLACK - f64::from(cue.time) {
                ..0.0 => 0,
                since if loops => (since / length) as u64 + 1,
                _ => 1,
            };
            let laps = (from.map_or(0, times_by)..times_by(to)).take(MAX_LAPS as usize);
            crossed.extend(laps.map(|lap| (lap, cue)));
        }
        crossed.sort_by_key(|(lap, _)| *lap);
        crossed.into_iter().map(|(_, cue)| cue).collect()
    }

    /// The warning for a step in which [`cues_crossed`](Self::cues_crossed) may leave some out.
    pub fn lost_cues(&self, from: f32, to: f32, loops: bool) -> Option<Diagnostic> {
        let is_past = loops && !self.cues.is_empty() && self.length > 0.0 && to - from > MAX_LAPS as f32 * self.length;
        let limit = || format!("`{}` passed the limit of {MAX_LAPS} times round a loop in one step", self.id);
        is_past.then(|| Diagnostic::warning(limit() + ", so the rest of its cues were left out").at(&self.span))
    }

    /// The lap and index of each cue after `from` and up to `to`, in order. `first` includes `from` itself.
    pub fn cues_between(&self, from: f32, to: f32, first: bool) -> impl Iterator<Item = (u32, usize)> {
        let length = if self.wraps() { self.length } else { 0.0 };
        let start = if self.wraps() { (from / length).floor() * length } else { 0.0 };
        let (from, to) = (from - start, to - start);
        let laps = if self.wraps() { ((to / length) as u32).min(MAX_LAPS) } else { 0 };
        (0..=laps).flat_map(move |lap| {
            let passed = move |cue: &Cue| lap > 0 || cue.time > from || first && cue.time == from;
            let reached = move |cue: &Cue| cue.time <= to - lap as f32 * length;
            self.cues
                .iter()
                .enumerate()
                .filter(move |(_, cue)| passed(cue) && reached(cue))
                .map(move |(index, _)| (lap, index))
        })
    }
}
