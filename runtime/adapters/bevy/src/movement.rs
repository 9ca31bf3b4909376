//! Between a mob's `Transform` and its state. Ticks ask for steps, frames take them, and the legs follow the result.

use crate::components::{Mob, OwnMovement};
use crate::convert::{ABOUT_TURN, to_bevy, to_mobsmith, turn_between, yaw_of};
use crate::mobs::Mobs;
use crate::population::Body;
use bevy::prelude::*;
use mobsmith::stature::Transition;
use mobsmith::{EntityState, glam};

/// Degrees a tick.
const MAX_TURN: f32 = 24.0;
/// A longer move in one tick is a teleport, and is not smoothed.
const MAX_GLIDE: f32 = 9.0;

/// Walks it straight toward its destination for one tick.
pub fn steer(state: &mut EntityState, body: &mut Body, speed: f32) {
    let Some(way) = body.destination.map(|destination| destination - to_bevy(state.position)) else { return };
    if way.length() < 0.01 || state.health <= 0.0 {
        return body.destination = None;
    }
    state.position += to_mobsmith(way.clamp_length_max(speed * state.pace()));
    if way.xz().length() > 0.01 {
        state.yaw += turn_between(state.yaw, yaw_of(way)).clamp(-MAX_TURN, MAX_TURN);
    }
}

/// Call once scripts have run, with where it was before.
pub fn ask_for_step(state: &EntityState, body: &mut Body, position: glam::Vec3, yaw: f32) {
    if (state.position, state.yaw) != (position, yaw) {
        body.step_left += to_bevy(state.position - position).extend(turn_between(yaw, state.yaw));
        body.rotation = Quat::NAN;
    }
    body.step = body.step_left;
}

/// This frame's share of its step.
fn take_step(body: &mut Body, ticks: f32) -> Vec4 {
    let share = if body.step.xyz().length() > MAX_GLIDE { f32::MAX } else { ticks };
    let step = (body.step.abs() * share).min(body.step_left.abs()) * body.step_left.signum();
    body.step_left -= step;
    step
}

type Placed = (
    &'static mut Transform,
    Option<&'static ChildOf>,
    Option<&'static InheritedVisibility>,
    Has<Mob>,
    Has<OwnMovement>,
);

pub fn follow_transforms(mut mobs: ResMut<Mobs>, mut queries: ParamSet<(Query<Placed>, TransformHelper)>) {
    let Mobs { population, partial, frame_ticks, .. } = &mut *mobs;
    let clock = Clock { ticks: *frame_ticks, partial: *partial, easing: 1.0 - 0.6f32.powf(*frame_ticks) };
    let (mut placed, mut children) = (queries.p0(), Vec::new());
    for (index, (state, body)) in population.states.iter_mut().zip(&mut population.bodies).enumerate() {
        let Ok((mut transform, parent, visibility, is_mob, moves_itself)) = placed.get_mut(body.entity) else {
            continue;
        };
        body.is_drawn = is_mob && visibility.is_some_and(|visibility| visibility.get());
        if moves_itself || parent.is_some() {
            body.step_left = Vec4::ZERO;
        } else if body.step_left != Vec4::ZERO {
            let step = take_step(body, clock.ticks);
            transform.translation += step.xyz();
            transform.rotation = (Quat::from_rotation_y(-step.w.to_radians()) * transform.rotation).normalize();
        }
        match parent {
            Some(_) => children.push(index),
            None => read_transform(state, body, &transform, &clock),
        }
    }
    // Bevy has yet to work out this frame's global transforms.
    let helper = queries.p1();
    for index in children {
        let (state, body) = (&mut population.states[index], &mut population.bodies[index]);
        if let Ok(global) = helper.compute_global_transform(body.entity) {
            read_transform(state, body, &global.compute_transform(), &clock);
        }
    }
}

struct Clock {
    ticks: f32,
    partial: f32,
    /// How far the limbs' swing goes toward the speed in this frame, as [`EntityState::walk`] has it for one tick.
    easing: f32,
}

#[inline(always)]
fn read_transform(state: &mut EntityState, body: &mut Body, transform: &Transform, clock: &Clock) {
    let moved = transform.translation - body.last_place.replace(transform.translation).unwrap_or(transform.translation);
    state.position = to_mobsmith(transform.translation);
    state.set_exact_age((body.age - 1.0 + f64::from(clock.partial)).max(0.0));
    if clock.ticks > 0.0 {
        let velocity = moved * clock.ticks.recip();
        state.velocity = to_mobsmith(velocity);
        state.limb_amount += clock.easing * ((4.0 * velocity.xz().length()).min(1.0) - state.limb_amount);
        // It would fade into subnormal numbers, which are slow.
        state.limb_amount *= f32::from(state.limb_amount > 1e-4);
        state.limb_swing += state.limb_amount * clock.ticks * if state.young { 3.0 } else { 1.0 };
        // Whole strides come off, so that it keeps its digits and the legs do not jump.
        if state.limb_swing > 1e5 {
            state.limb_swing %= std::f32::consts::TAU / 0.6662;
        }
    }
    let rotation = transform.rotation;
    if std::mem::replace(&mut body.rotation, rotation) != rotation {
        // The level part of `rotation * Vec3::NEG_Z`, halved.
        let [x, y, z, w] = rotation.to_array();
        state.yaw = yaw_of(Vec3::new(-(x * z + y * w), 0.0, x * x + y * y - 0.5));
        let is_tilted = x.abs() + z.abs() > 1e-4;
        if is_tilted | std::mem::replace(&mut body.is_tilted, is_tilted) {
            state.set_rotation(is_tilted.then(|| glam::Quat::from_array((rotation * ABOUT_TURN).to_array())));
        }
    }
    if std::mem::replace(&mut body.scale, transform.scale.y) != transform.scale.y
        && let Err(error) = state.stature_mut().set_scale(transform.scale.y, Transition::AT_ONCE)
    {
        warn_once!("a mob keeps its size, since {error}");
    }
}
