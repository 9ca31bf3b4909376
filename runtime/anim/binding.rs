//! A clip's Molang compiled, its bones found in a model, and its values added to a pose.

use super::keyframes::sample;
use super::{Bone, Channel, Clip, Scalar};
use crate::model::{FIELD_COUNT, Model, PartPose, rotation_matrix};
use crate::molang::{AnimInput, Code, Compiler, Run};
use glam::{EulerRot, Mat3, Vec3};
use std::collections::BTreeSet;
use std::sync::Arc;

const RADIANS: f32 = std::f32::consts::PI / 180.0;
/// For each channel and axis, what one of a file's units is in a pose.
const UNITS: [Vec3; 3] = [Vec3::new(1.0, -1.0, 1.0), Vec3::splat(RADIANS), Vec3::ONE];
pub(super) const FIRST_FIELDS: [usize; 3] = [PartPose::POSITION, PartPose::ROTATION, PartPose::SCALE];
pub(super) const SCALE: usize = 2;

/// Pairs of a part and a field of its pose that some clip can change.
pub(crate) type Driven = BTreeSet<(usize, usize)>;

/// A clip whose expressions are compiled into some program.
#[derive(Debug)]
pub(crate) struct ClipCode {
    pub clip: Arc<Clip>,
    /// One for each of [`Clip::expressions`].
    pub(super) values: Vec<Code>,
    pub(super) blend_weight: Option<Code>,
}

impl ClipCode {
    /// Whether it plays the same on every entity, over a length that can be sampled.
    #[cfg(feature = "cli")]
    pub fn is_function_of_time(&self) -> bool {
        self.blend_weight.is_none() && self.values.iter().all(|code| self.clip.length > 0.0 && code.follows_clip_time())
    }

    pub fn new(clip: &Arc<Clip>, compiler: &mut Compiler) -> Self {
        let values = clip.expressions.iter().map(|expression| compiler.add(expression)).collect();
        Self { clip: clip.clone(), values, blend_weight: clip.blend_weight.as_ref().map(|weight| compiler.add(weight)) }
    }

    /// False for a clip of plain numbers, which needs no inputs.
    pub fn has_molang(&self) -> bool {
        !self.values.is_empty() || self.blend_weight.is_some()
    }

    #[inline]
    fn evaluate(&self, scalar: Scalar, this: f32, run: &mut Run) -> f32 {
        match scalar {
            Scalar::Number(value) => value,
            Scalar::Molang(index) => {
                run.set(AnimInput::This, this);
                run.number(self.values[index as usize])
            }
        }
    }
}

/// One axis of a position or rotation that has no keyframes. `field` indexes a row of poses as plain numbers.
#[derive(Debug)]
pub(super) struct Sum {
    pub field: usize,
    pub unit: f32,
    pub per_unit: f32,
    pub code: Code,
}

/// Any other channel.
#[derive(Debug)]
pub(super) struct Track {
    pub part: usize,
    pub bone: usize,
    pub channel: usize,
}

/// What one clip does to one model. Axes that it leaves alone are not in here at all.
#[derive(Debug, Default)]
pub(crate) struct Binding {
    /// The parts that an overriding clip puts back to rest.
    pub(super) resets: Vec<usize>,
    pub(super) constants: Vec<(usize, f32)>,
    pub(super) sums: Vec<Sum>,
    pub(super) tracks: Vec<Track>,
    /// The parts whose rotation is relative to the entity, parents first.
    pub(super) upright: Vec<usize>,
    /// How many of the clip's bones the model has.
    pub bones_found: usize,
}

pub(crate) fn part_of(bone: &Bone, model: &Model) -> Option<usize> {
    let by_name = || model.first_named(&bone.name);
    let by_path = bone.path.as_ref().and_then(|path| model.find(path));
    by_path.or_else(|| model.find(&bone.name)).filter(|part| *part != model.root()).or_else(by_name)
}

impl Binding {
    /// Adds the fields that it can change to `driven`.
    pub fn new(code: &ClipCode, model: &Model, driven: &mut Driven) -> Self {
        let mut binding = Self::default();
        for (index, bone) in code.clip.bones.iter().enumerate() {
            let Some(part) = part_of(bone, model) else { continue };
            binding.bones_found += 1;
            if code.clip.overrides {
                binding.resets.push(part);
                driven.extend((0..PartPose::VISIBLE).map(|field| (part, field)));
            }
            if bone.turns_with_entity && model.parts[part].parent.is_some() {
                binding.upright.push(part);
                driven.extend((0..3).map(|axis| (part, PartPose::ROTATION + axis)));
            }
            for (channel, values) in bone.channels.iter().enumerate().filter_map(|(i, c)| Some((i, c.as_ref()?))) {
                let moved = moved_axes(values, channel);
                driven.extend((0..3).filter(|axis| moved[*axis]).map(|axis| (part, FIRST_FIELDS[channel] + axis)));
                match values {
                    _ if moved == [false; 3] => {}
                    Channel::Fixed(scalars) if channel != SCALE => binding.add_fixed(code, part, channel, scalars),
                    _ => binding.tracks.push(Track { part, bone: index, channel }),
                }
            }
        }
        binding.upright.sort_unstable();
        binding.upright.dedup();
        binding
    }

    fn add_fixed(&mut self, code: &ClipCode, part: usize, channel: usize, scalars: &[Scalar; 3]) {
        for (axis, scalar) in scalars.iter().enumerate() {
            let (field, unit) = (part * FIELD_COUNT + FIRST_FIELDS[channel] + axis, UNITS[channel][axis]);
            match *scalar {
                Scalar::Number(0.0) => {}
                Scalar::Number(value) => self.constants.push((field, value * unit)),
                Scalar::Molang(index) => {
                    self.sums.push(Sum { field, unit, per_unit: unit.recip(), code: code.values[index as usize] });
                }
            }
        }
    }

    /// Adds the clip, `seconds` after its start, to `poses`. Returns false when it has no part in this frame.
    #[inline]
    pub fn apply(
        &self,
        code: &ClipCode,
        model: &Model,
        seconds: f32,
        weight: f32,
        run: &mut Run,
        poses: &mut [PartPose],
    ) -> bool {
        let Some(time) = code.clip.time_at(seconds) else { return false };
        run.set(AnimInput::AnimTime, time);
        let weight = code.blend_weight.map_or(weight, |own| weight * run.number(own));
        if !weight.is_normal() {
            return false;
        }
        for &part in &self.resets {
            // By weight, so that fading into an overriding clip does not snap.
            let fields = poses[part].fields_mut().iter_mut().zip(model.rest[part].fields()).take(PartPose::VISIBLE);
            fields.for_each(|(field, rest)| *field += (rest - *field) * weight.clamp(0.0, 1.0));
        }
        let fields: &mut [f32] = bytemuck::cast_slice_mut(poses);
        for &(field, value) in &self.constants {
            let field = &mut fields[field];
            store(field, *field + weight * value);
        }
        for sum in &self.sums {
            let field = &mut fields[sum.field];
            run.set(AnimInput::This, *field * sum.per_unit);
            store(field, *field + weight * sum.unit * run.number(sum.code));
        }
        for track in &self.tracks {
            track.apply(code, time, weight, run, &mut poses[track.part]);
        }
        true
    }

    /// Call after [`Binding::apply`], when no other clip's `relative_to` has to be taken together with this one's.
    pub fn finish(&self, model: &Model, poses: &mut [PartPose]) {
        self.upright.iter().for_each(|&part| cancel_ancestors(model, part, poses));
    }
}

/// Leaves a field alone rather than let it overflow.
#[inline]
fn store(field: &mut f32, value: f32) {
    if value.is_finite() {
        *field = value;
    }
}

fn moved_axes(values: &Channel, channel: usize) -> [bool; 3] {
    let moves = |scalar: Scalar| scalar != Scalar::Number(f32::from(channel == SCALE));
    std::array::from_fn(|axis| match values {
        Channel::Fixed(scalars) => moves(scalars[axis]),
        Channel::Keys(keys) => keys.iter().any(|key| {
            let bends =
                key.handles.as_ref().is_some_and(|handles| handles.value.iter().any(|value| value[axis] != 0.0));
            moves(key.pre[axis]) || moves(key.post[axis]) || bends
        }),
        Channel::Turns(_) => true,
    })
}

fn euler(turn: Mat3) -> Vec3 {
    let (z, y, x) = turn.to_euler(EulerRot::ZYX);
    Vec3::new(x, y, z)
}

impl Track {
    fn apply(&self, code: &ClipCode, time: f32, weight: f32, run: &mut Run, pose: &mut PartPose) {
        let target = match self.channel {
            0 => &mut pose.position,
            1 => &mut pose.rotation,
            _ => &mut pose.scale,
        };
        let (before, unit) = (*target, UNITS[self.channel]);
        let mut evaluate = |scalars: &[Scalar; 3], fraction: f32| match *scalars {
            [Scalar::Number(x), Scalar::Number(y), Scalar::Number(z)] => Vec3::new(x, y, z),
            _ => {
                run.set(AnimInput::KeyFrameLerpTime, fraction);
                Vec3::from_array(std::array::from_fn(|axis| {
                    code.evaluate(scalars[axis], before[axis] / unit[axis], run)
                }))
            }
        };
        let value = match &code.clip.bones[self.bone].channels[self.channel] {
            None => return,
            Some(Channel::Fixed(scalars)) => evaluate(scalars, 0.0),
            Some(Channel::Keys(keys)) => sample(keys, time, code.clip.wraps(), evaluate),
            Some(Channel::Turns(turns)) => {
                let turn = |&(axis, scalar): &(usize, Scalar)| {
                    Mat3::from_axis_angle(
                        Vec3::AXES[axis],
                        code.evaluate(scalar, before[axis] / RADIANS, run) * RADIANS,
                    )
                };
                euler(turns.iter().map(turn).fold(Mat3::IDENTITY, |all, next| all * next)) / RADIANS
            }
        };
        let after = if self.channel == SCALE {
            before * (1.0 + weight * (value - 1.0))
        } else {
            before + weight * unit * value
        };
        if after.is_finite() {
            *target = after;
        }
    }
}

/// Turns a part so that its rotation holds in the entity's space, whatever its ancestors do.
pub(crate) fn cancel_ancestors(model: &Model, part: usize, poses: &mut [PartPose]) {
    let ancestors = std::iter::successors(model.parts[part].parent, |&above| model.parts[above].parent);
    let turns = ancestors.map(|above| poses[above].rotation).filter(|turn| *turn != Vec3::ZERO).map(rotation_matrix);
    if let Some(inherited) = turns.reduce(|below, above| above * below) {
        poses[part].rotation = euler(inherited.transpose() * rotation_matrix(poses[part].rotation));
    }
}
