//! Sampled poses as keyframes: how long a loop is, how its ends meet, and which samples can go.

use crate::anim::Looping;
use crate::model::PartPose;
use glam::Vec3;
use std::f32::consts::{PI, TAU};

pub(super) const CHANNELS: [&str; 3] = ["position", "rotation", "scale"];
pub(super) const ROTATION: usize = 1;
pub(super) const SCALE: usize = 2;
/// By channel: how far a dropped sample may lie from the line between its neighbours.
const TOLERANCES: [f32; 3] = [0.02, 0.004, 0.004];
/// Radians between two keys. Tools turn from one to the next by different ways, which only agree when they are near.
const MAX_TURN: f32 = 0.34;

pub(crate) struct Baked {
    pub name: String,
    pub seconds: f32,
    pub looping: Looping,
    pub tracks: Vec<Track>,
}

/// One channel of one part, as the pose has it and not as a change.
pub(crate) struct Track {
    pub part: usize,
    pub channel: usize,
    /// Seconds, and the value. One that stays the same has one key.
    pub keys: Vec<(f32, Vec3)>,
}

/// Position, rotation and scale. No format of keyframes has visibility, so a hidden part has no size.
pub(super) fn channels(pose: &PartPose) -> [Vec3; 3] {
    [pose.position, pose.rotation, if pose.visible() { pose.scale } else { Vec3::ZERO }]
}

fn wrapped(radians: f32) -> f32 {
    (radians + PI).rem_euclid(TAU) - PI
}

impl Track {
    pub fn differs_from(&self, value: Vec3) -> bool {
        self.keys.iter().any(|key| !key.1.abs_diff_eq(value, 1e-5))
    }
}

impl Baked {
    /// `frames` are at even steps from its start to its end. A channel that is as all of `plain` have it gets no track.
    /// With `closes`, what is left between its ends is spread over the whole of it.
    pub fn tracks(frames: &[Vec<PartPose>], seconds: f32, closes: bool, plain: [&[PartPose]; 2]) -> Vec<Track> {
        let steps = (frames.len() - 1).max(1) as f32;
        let track = |(part, channel): (usize, usize)| {
            let mut values: Vec<_> = frames.iter().map(|frame| channels(&frame[part])[channel]).collect();
            let is_plain = |poses: &&[PartPose]| values.iter().all(|value| *value == channels(&poses[part])[channel]);
            if plain.iter().all(is_plain) && (channel != SCALE || values[0] == Vec3::ONE) {
                return None;
            }
            let shortest = |change: Vec3| if channel == ROTATION { change.map(wrapped) } else { change };
            for at in (1..values.len()).filter(|_| channel == ROTATION) {
                let change = values[at] - values[at - 1];
                values[at] -= (change / TAU).round() * TAU;
            }
            let is_blinking = channel == SCALE && values.contains(&Vec3::ZERO);
            let gap = shortest(values[values.len() - 1] - values[0]) * f32::from(closes && !is_blinking);
            let key = |(at, value): (usize, &Vec3)| (seconds * at as f32 / steps, value - gap * at as f32 / steps);
            let most = if channel == ROTATION { MAX_TURN } else { f32::MAX };
            let keys = reduce(&values.iter().enumerate().map(key).collect::<Vec<_>>(), TOLERANCES[channel], most);
            Some(Track { part, channel, keys })
        };
        (0..plain[0].len()).flat_map(|part| (0..3).map(move |channel| (part, channel))).filter_map(track).collect()
    }

    /// The tracks that leave `base`, which is a pose for each part.
    pub fn changes<'a>(&'a self, base: &'a [PartPose]) -> impl Iterator<Item = &'a Track> {
        self.tracks.iter().filter(|track| track.differs_from(channels(&base[track.part])[track.channel]))
    }
}

/// The fewest of `keys` that keep within `tolerance` of them all, and no more than `most` from each other.
pub(crate) fn reduce(keys: &[(f32, Vec3)], tolerance: f32, most: f32) -> Vec<(f32, Vec3)> {
    if keys.iter().all(|key| key.1.abs_diff_eq(keys[0].1, 1e-5)) {
        return keys[..1].into();
    }
    let (mut kept, mut ends) = (vec![0], vec![keys.len() - 1]);
    while let (Some(&first), Some(&last)) = (kept.last(), ends.last()) {
        let ((from, a), (to, b)) = (keys[first], keys[last]);
        let error = |at: &usize| (keys[*at].1 - a.lerp(b, (keys[*at].0 - from) / (to - from))).abs().max_element();
        match (first + 1..last).max_by(|one, other| error(one).total_cmp(&error(other))) {
            Some(worst) if error(&worst) > tolerance => ends.push(worst),
            Some(_) if a.distance(b) > most => ends.push(first.midpoint(last)),
            _ => kept.extend(ends.pop()),
        }
    }
    kept.into_iter().map(|at| keys[at]).collect()
}

/// After how many of these frames a motion best comes round, up to `longest`. `None` when nothing moves.
pub(crate) fn period(frames: &[Vec<PartPose>], longest: usize) -> Option<f32> {
    /// More would slow a huge model, and say nothing new.
    const MAX_FIELDS: usize = 256;
    /// A shorter loop wins unless a longer one is better by this share of the worst.
    const SLACK: f32 = 0.004;
    let fields = (0..frames[0].len()).flat_map(|part| (0..=PartPose::VISIBLE).map(move |field| (part, field)));
    let series = fields
        .map(|(part, field)| (field / 3, frames.iter().map(|frame| frame[part].fields()[field]).collect::<Vec<_>>()));
    let moving: Vec<_> = series
        .filter(|(_, values)| values.iter().any(|value| (value - values[0]).abs() > 1e-4))
        .take(MAX_FIELDS)
        .collect();
    let mismatch = |lag: usize| -> f32 {
        let of_field = |(channel, values): &(usize, Vec<f32>)| -> f32 {
            let changes = (0..frames.len() - longest - 1).step_by(3).map(|at| values[at + lag] - values[at]);
            // Turning a limb by a radian moves its end by about this many pixels.
            changes.map(|change| [change / 8.0, wrapped(change), change][(*channel).min(2)].powi(2)).sum()
        };
        moving.iter().map(of_field).sum()
    };
    let mismatches: Vec<_> = (0..=longest + 1).map(mismatch).collect();
    // The bottom of each dip, from the parabola through its three lowest samples.
    let bottom = |(before, three): (usize, &[f32])| {
        let (slope, bend) = ((three[2] - three[0]) / 2.0, three[0] - 2.0 * three[1] + three[2]);
        let is_dip = three[1] < three[0] && three[1] <= three[2];
        is_dip.then(|| (before as f32 + 1.0 - slope / bend, (three[1] - slope * slope / bend / 2.0).max(0.0)))
    };
    let dips: Vec<_> = mismatches.windows(3).enumerate().filter_map(bottom).collect();
    let good =
        dips.iter().map(|dip| dip.1).fold(f32::MAX, f32::min) + SLACK * mismatches.iter().copied().fold(0.0, f32::max);
    (!moving.is_empty()).then(|| dips.iter().find(|dip| dip.1 <= good).map_or(longest as f32, |dip| dip.0))
}
