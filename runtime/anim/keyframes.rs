//! Keyframes, and the value between two of them.

use crate::molang::Ease;
use glam::Vec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scalar {
    Number(f32),
    /// An index into its clip's expressions.
    Molang(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct Key {
    /// Seconds.
    pub time: f32,
    /// The value that the curve arrives at.
    pub pre: [Scalar; 3],
    /// The value that it leaves from.
    pub post: [Scalar; 3],
    pub shape: Interpolation,
    /// Blockbench keeps these on every key, and uses them when either end of a segment is [`Interpolation::Bezier`].
    pub handles: Option<Box<Handles>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Interpolation {
    Linear,
    /// Smooths the segments on both sides.
    CatmullRom,
    /// Smooths the segment that arrives here, and never looks across a loop's seam. Java Edition's keyframes do this.
    Spline,
    /// Curves the segments on both sides.
    Bezier,
    /// Holds its value until the next key.
    Step,
    /// Eases the segment that arrives here, with GeckoLib's optional amount.
    Eased(Ease, Option<f32>),
    /// Arrives here in this many equal jumps.
    Stairs(f32),
}

/// For each axis, seconds and value relative to the key: the handle before it, then the one after.
#[derive(Clone, Debug, Default)]
pub(crate) struct Handles {
    pub time: [Vec3; 2],
    pub value: [Vec3; 2],
}

/// The value at `time`. `evaluate` gets a key's value and how far through the segment `time` is.
#[inline]
pub(super) fn sample(
    keys: &[Key],
    time: f32,
    wraps: bool,
    mut evaluate: impl FnMut(&[Scalar; 3], f32) -> Vec3,
) -> Vec3 {
    let next = keys.partition_point(|key| key.time <= time);
    let (a, b) = match (next.checked_sub(1), keys.get(next)) {
        (Some(previous), Some(b)) => (&keys[previous], b),
        (Some(last), None) => return evaluate(&keys[last].post, 0.0),
        (None, _) => return evaluate(&keys[0].pre, 0.0),
    };
    let t = (time - a.time) / (b.time - a.time);
    let (from, to) = (evaluate(&a.post, t), evaluate(&b.pre, t));
    let fraction = match (a.shape, b.shape) {
        (Interpolation::Linear, Interpolation::Linear) => t,
        (Interpolation::Step, _) => 0.0,
        (_, Interpolation::Eased(ease, amount)) => ease.tuned(t, amount),
        (_, Interpolation::Stairs(count)) => (t * count).floor() / count,
        (Interpolation::CatmullRom, _) | (_, Interpolation::CatmullRom | Interpolation::Spline) => {
            let wraps = wraps && keys.len() >= 3 && b.shape != Interpolation::Spline;
            let before = if next >= 2 { keys.get(next - 2) } else { wraps.then(|| &keys[keys.len() - 2]) };
            let after = keys.get(next + 1).or_else(|| wraps.then(|| &keys[1]));
            // A key that jumps cuts the curve, so what lies beyond it has no say.
            let before = before.filter(|_| a.pre == a.post).map_or(from, |key| evaluate(&key.post, t));
            let after = after.filter(|_| b.pre == b.post).map_or(to, |key| evaluate(&key.pre, t));
            return catmull_rom([before, from, to, after], t);
        }
        (Interpolation::Bezier, _) | (_, Interpolation::Bezier) => return bezier(a, b, from, to, t),
        _ => t,
    };
    from + (to - from) * fraction
}

fn catmull_rom([p0, p1, p2, p3]: [Vec3; 4], t: f32) -> Vec3 {
    let (square, cube) = (2.0 * p0 - 5.0 * p1 + 4.0 * p2 - p3, 3.0 * (p1 - p2) + p3 - p0);
    p1 + 0.5 * t * (p2 - p0 + t * (square + t * cube))
}

fn bezier(a: &Key, b: &Key, from: Vec3, to: Vec3, t: f32) -> Vec3 {
    let cubic = |[p0, p1, p2, p3]: [Vec3; 4], s: Vec3| {
        let r = 1.0 - s;
        r * r * (r * p0 + 3.0 * s * p1) + s * s * (3.0 * r * p2 + s * p3)
    };
    let handle =
        |key: &Key, side: usize| key.handles.as_ref().map_or_else(Default::default, |h| (h.time[side], h.value[side]));
    let ((leave_time, leave), (arrive_time, arrive)): ((Vec3, Vec3), (Vec3, Vec3)) = (handle(a, 1), handle(b, 0));
    // Handles kept inside the segment make time rise along the curve, so halving finds the point.
    let inside = |seconds: Vec3| (seconds / (b.time - a.time)).max(Vec3::ZERO).min(Vec3::ONE);
    let times = [Vec3::ZERO, inside(leave_time), 1.0 - inside(-arrive_time), Vec3::ONE];
    let (mut along, mut step) = (Vec3::splat(0.5), 0.25);
    for _ in 0..18 {
        along += Vec3::select(cubic(times, along).cmplt(Vec3::splat(t)), Vec3::splat(step), Vec3::splat(-step));
        step /= 2.0;
    }
    cubic([from, from + leave, to + arrive, to], along)
}
