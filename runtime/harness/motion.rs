//! Walks a mob over flat ground, and measures what would look wrong: `entity:motion` and `check --motion`.

use super::boxes::OrientedBox;
use crate::{EntityState, Posed, Runtime};
use foldhash::HashMap;
use glam::Vec3;
use std::sync::Arc;

const FRAMES: u32 = 600;
const FRAMES_A_TICK: f32 = 3.0;
/// Blocks above the ground within which a corner stands on it: half a pixel.
const CONTACT: f32 = 1.0 / 32.0;

/// The worst of one measure.
#[derive(Clone, Default)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `check --motion` names the inputs"))]
pub(crate) struct Worst {
    pub value: f32,
    /// The part's path and, for an overlap, the other's. Empty when the value is 0.
    pub parts: Vec<Arc<str>>,
    /// The entity in that frame.
    pub state: Option<EntityState>,
}

#[derive(Default)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `check --motion` goes by averages"))]
pub(crate) struct Motion {
    /// Blocks a tick that the mob covers.
    pub speed: f32,
    /// Blocks a tick that the planted foot moves. Of the parts that touch the ground, that is the one that moves least.
    pub slide: Worst,
    /// The same, averaged over the frames in which a foot is planted.
    pub mean_slide: f32,
    /// Blocks below the ground.
    pub sink: Worst,
    /// Radians that a part turns in its joint from one frame to the next.
    pub pop: Worst,
    /// Blocks that two parts which share no joint are deeper in each other than at rest.
    pub overlap: Worst,
}

/// One frame's pose, and each of the model's boxes that shows in it.
struct Frame {
    posed: Posed,
    boxes: Vec<Option<OrientedBox>>,
}

/// Moves `runtime`'s animation on, so give it a fork. It gives up once `is_late`. `None` for an entity with no model.
pub(crate) fn measure(runtime: &mut Runtime, mut state: EntityState, is_late: impl Fn() -> bool) -> Option<Motion> {
    // On the spot, since positions far from the origin have fewer digits. The ground passes under it.
    (state.position, state.yaw, state.on_ground) = (Vec3::ZERO, 0.0, true);
    // The speed at which `r` settles on its value.
    state.velocity = Vec3::Z * state.limb_amount / 4.0;
    let rest = runtime.pose_with(&state, true)?;
    let own = OrientedBox::all_of(&rest.model);
    let rest = Frame::new(rest, &own);
    let (start, mut motion, mut slides) = (state.clone(), Motion::default(), Vec::new());
    let (mut last, mut depths_at_rest) = (None::<Frame>, HashMap::default());
    for index in (0..FRAMES).take_while(|_| !is_late()) {
        pass_ticks(&start, index as f32 / FRAMES_A_TICK, &mut state);
        runtime.advance(if index == 0 { 0.0 } else { 0.05 / FRAMES_A_TICK }, std::slice::from_ref(&state));
        // A render controller may choose another model on the way, whose parts are not these.
        let Some(posed) = runtime.pose(&state).filter(|posed| Arc::ptr_eq(&posed.model, &rest.posed.model)) else {
            continue;
        };
        let frame = Frame::new(posed, &own);
        let note = |worst: &mut Worst, (value, parts): (f32, &[usize])| {
            // Less than this is rounding.
            if value > worst.value + 1e-4 {
                let path =
                    |part: &usize| frame.posed.model.parts.get(*part).map_or("".into(), |part| part.path.clone());
                *worst = Worst { value, parts: parts.iter().map(path).collect(), state: Some(state.clone()) };
            }
        };
        frame
            .boxes
            .iter()
            .flatten()
            .for_each(|shown| note(&mut motion.sink, (-shown.extent(Vec3::Y).0, &[shown.part])));
        frame.overlaps(&rest, &mut depths_at_rest, |depth, parts| note(&mut motion.overlap, (depth, &parts)));
        if let Some(last) = &last {
            frame.turns(last).for_each(|(angle, part)| note(&mut motion.pop, (angle, &[part])));
            if let Some((speed, part)) = frame.planted_foot(last, state.velocity) {
                note(&mut motion.slide, (speed, &[part]));
                slides.push(speed);
            }
        }
        last = Some(frame);
    }
    Some(Motion {
        speed: state.velocity.z,
        mean_slide: slides.iter().sum::<f32>() / slides.len().max(1) as f32,
        ..motion
    })
}

/// Sets every clock of `state` to `ticks` after those of `start`.
fn pass_ticks(start: &EntityState, ticks: f32, state: &mut EntityState) {
    state.set_exact_age(start.exact_age() + f64::from(ticks));
    state.limb_swing = start.limb_swing + ticks * start.swing_rate();
    state.set_state(start.state(), start.state_ticks().saturating_add(ticks as u32));
    for (index, first) in start.clips().iter().enumerate() {
        state.clips_mut()[index].seconds = first.seconds + ticks / 20.0;
    }
    for (index, first) in start.played().iter().enumerate() {
        let (played, whole) = (&mut state.played_mut()[index], ticks.ceil());
        (played.ticks, played.age) = (first.ticks.saturating_add(whole as u32), first.age + f64::from(whole));
        played.level = (first.level + first.fade * whole).clamp(0.0, 1.0);
    }
}

impl Frame {
    fn new(posed: Posed, own: &[OrientedBox]) -> Self {
        let parts: Vec<_> = posed.parts().collect();
        let place = |own: &OrientedBox| {
            let part = parts[own.part];
            (part.visible && !part.pose.skip_draw()).then(|| own.moved(part.matrix))
        };
        Self { boxes: own.iter().map(place).collect(), posed }
    }

    /// How far each part that shows has turned since `last`. The root is the last of them.
    fn turns(&self, last: &Self) -> impl Iterator<Item = (f32, usize)> {
        let shows =
            self.posed.parts().zip(last.posed.parts()).map(|(now, then)| now.visible && then.visible).chain([true]);
        let turn = |posed: &Posed, part: usize| posed.poses[part].quaternion();
        shows.enumerate().filter(|(_, shows)| *shows).map(move |(part, _)| {
            let change = turn(&self.posed, part) * turn(&last.posed, part).inverse();
            (2.0 * change.xyz().length().atan2(change.w.abs()), part)
        })
    }

    /// The speed over the ground of the slowest corner that has stood on it since `last`, and its part.
    fn planted_foot(&self, last: &Self, velocity: Vec3) -> Option<(f32, usize)> {
        let both = self.boxes.iter().zip(&last.boxes).filter_map(|(now, then)| now.zip(*then));
        let corners = both
            .flat_map(|(now, then)| now.corners().into_iter().zip(then.corners()).map(move |pair| (pair, now.part)));
        let planted = corners.filter(|((now, then), _)| now.y.max(then.y) <= CONTACT);
        let speeds =
            planted.map(|((now, then), part)| (((now - then) * FRAMES_A_TICK + velocity).with_y(0.0).length(), part));
        speeds.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Whether one part hangs from the other, or turns about a point on it, so that the two are meant to meet.
    fn are_jointed(&self, parts: [usize; 2]) -> bool {
        let hangs = |part: usize, from: usize| {
            let pivot = self.posed.parts().nth(part).map(|part| part.matrix.translation.into()).unwrap_or_default();
            self.posed.model.parts[part].parent == Some(from)
                || self.boxes.iter().flatten().any(|shown| shown.part == from && shown.is_near(pivot, CONTACT))
        };
        hangs(parts[0], parts[1]) || hangs(parts[1], parts[0])
    }

    /// `at_rest` keeps the depth of each pair of boxes in the rest pose, which is infinite for those at a joint.
    fn overlaps(&self, rest: &Self, at_rest: &mut HashMap<[usize; 2], f32>, mut found: impl FnMut(f32, [usize; 2])) {
        // Sorted along a slant, on which few boxes are level, each need only meet its neighbours.
        let slant = Vec3::new(0.5, 0.6, 0.62);
        let shown = self.boxes.iter().enumerate().filter_map(|(index, shown)| Some((index, (*shown)?)));
        let mut sorted: Vec<_> = shown.map(|(index, shown)| (shown.extent(slant), index, shown)).collect();
        let mut joints = HashMap::default();
        let mut are_jointed = |parts| *joints.entry(parts).or_insert_with(|| rest.are_jointed(parts));
        sorted.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));
        for (place, (extent, index, one)) in sorted.iter().enumerate() {
            for (_, other_index, other) in sorted[place + 1..].iter().take_while(|(next, ..)| next.0 < extent.1) {
                let depth = if one.part == other.part { 0.0 } else { one.depth_in(other) };
                if depth > 0.0 {
                    let parts = [one.part.max(other.part), one.part.min(other.part)];
                    let resting = at_rest.entry([*index, *other_index]).or_insert_with(|| {
                        match rest.boxes[*index].zip(rest.boxes[*other_index]) {
                            Some((one, other)) if !are_jointed(parts) => one.depth_in(&other).max(0.0),
                            _ => f32::INFINITY,
                        }
                    });
                    found(depth - *resting, parts);
                }
            }
        }
    }
}
