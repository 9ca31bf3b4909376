//! A clip that a script applies, as formulas: a curve for each field that it drives.

use super::baked::reduce;
use super::formulas::Formulas;
use crate::anim::{Channel, Clip, Looping};
use crate::defs::{ClipMoment, ClipPlayer};
use crate::expr::{Binary, NodeId};
use crate::model::PartPose;
use glam::Vec3;

const STEPS: usize = 600;
/// Pixels, radians or a share of the size.
const TOLERANCE: f32 = 0.001;
/// Seconds before a key at which the value is also taken, in case it jumps there.
const INSTANT: f32 = 2e-4;

fn moments(clip: &Clip) -> Vec<f32> {
    let channels = clip.bones.iter().flat_map(|bone| bone.channels.iter().flatten());
    let keys =
        channels.filter_map(|channel| if let Channel::Keys(keys) = channel { Some(keys) } else { None }).flatten();
    let even = (0..=STEPS).map(|step| clip.length * step as f32 / STEPS as f32);
    let all = keys.flat_map(|key| [key.time - INSTANT, key.time]).chain(even);
    let mut moments: Vec<_> = all.map(|time| time.min(clip.length.next_down()).max(0.0)).collect();
    moments.sort_by(f32::total_cmp);
    moments.dedup();
    moments
}

/// `operands` are whether it plays, the seconds, the weight, and each field that it drives. Gives those fields afterwards.
pub(crate) fn apply_clip(
    player: &mut ClipPlayer,
    handle: usize,
    f: &mut Formulas,
    operands: &[NodeId],
) -> Result<Vec<NodeId>, String> {
    let (code, [plays, seconds, weight]) = (player.code(handle), [0, 1, 2].map(|at| operands[at]));
    let clip = &code.clip;
    let is_plain =
        |bone: &crate::anim::Bone| !bone.turns_with_entity && !matches!(bone.channels[1], Some(Channel::Turns(_)));
    if !code.is_function_of_time() || clip.overrides || !clip.bones.iter().all(is_plain) {
        return Err(format!("it applies `{}`, which depends on more than its own clock", clip.id));
    }
    f.applies_clips = true;
    let (time, plays) = match clip.looping {
        Looping::Loop if clip.length > 0.0 => (f.with(Binary::Modulo, seconds, clip.length), plays),
        Looping::Once if clip.length > 0.0 => {
            let is_running = f.with(Binary::LessOrEqual, seconds, clip.length);
            (seconds, f.binary(Binary::And, plays, is_running))
        }
        _ => (seconds, plays),
    };
    let (moments, driven) = (moments(clip), player.driven(handle).to_vec());
    let (neutral, mut samples) = (PartPose::default(), vec![Vec::new(); driven.len()]);
    for seconds in moments {
        let moment = ClipMoment { entity: &f.start, seconds, weight: 1.0 };
        let note = |samples: &mut Vec<Vec<_>>, index: usize, (_, field): (usize, usize), value: f32| {
            samples[index].push((seconds, Vec3::X * (value - neutral.fields()[field])));
        };
        player.play(handle, moment, &mut samples, |_, _, (_, field)| neutral.fields()[field], note);
    }
    let after = |(((_, field), samples), &before): (((usize, usize), Vec<_>), &NodeId)| {
        let change =
            f.curve(reduce(&samples, TOLERANCE, f32::MAX).into_iter().map(|(at, value)| (at, value.x)).collect(), time);
        let change = f.binary(Binary::Multiply, change, weight);
        let (op, change) =
            if field < PartPose::SCALE { (Binary::Add, change) } else { (Binary::Multiply, f.plus(change, 1.0)) };
        let after = f.binary(op, before, change);
        f.select(plays, after, before)
    };
    Ok(driven.into_iter().zip(samples).zip(&operands[3..]).map(after).collect())
}
