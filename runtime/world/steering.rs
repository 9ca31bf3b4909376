//! What a mob does by itself: strolling, walking to a point, keeping off cliffs, and looking about.

use super::physics::{self, Collider, Footing, JUMP_SPEED};
use super::terrain::Terrain;
use super::traits::Traits;
use crate::EntityState;
use crate::block::Bounds;
use crate::host::wrapped;
use crate::random::Random;
use crate::senses::{channel_of, yaw_of};
use crate::stature::{Catalog, channel};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// Degrees a tick.
const TURN_SPEED: f32 = 20.0;
/// Degrees that a head turns from its body.
pub(super) const NECK: f32 = 60.0;
/// Blocks within which a mob notices the player.
const NOTICE: f32 = 8.0;
/// Blocks that a stroll steps down, so that the mob can always climb back; and that a `moveTo` does.
const STROLL_DROP: f32 = 1.2;
const ERRAND_DROP: f32 = 3.2;

/// Degrees. Turning by it from each mob to the next spreads a crowd evenly over a disc.
pub(super) const GOLDEN_ANGLE: f32 = 137.507_77;

/// What every mob shares in one tick.
pub(super) struct TickContext<'a> {
    pub terrain: &'a Terrain,
    pub catalog: &'a Catalog,
    pub seed: u64,
    pub tick: u64,
    pub player_eye: Option<Vec3>,
    pub obstacles: &'a mut Vec<Bounds>,
}

/// A world's file holds it as it is.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Steering {
    /// Set anew for each tick in which it may stroll.
    pub wandering: bool,
    /// From `moveTo`. It outranks strolling.
    #[serde(skip)]
    pub errand: Option<Vec3>,
    /// `None` while it rests between strolls.
    stroll: Option<Course>,
    /// Until the present stroll or rest ends.
    ticks_left: u16,
    /// The head's yaw and pitch: where it idly looks, and what it was last set to here.
    glance: Vec2,
    head: Vec2,
    /// Once a script has turned the head, it is the script's.
    is_head_taken: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Course {
    /// Unit length, or less when it is about to arrive.
    heading: Vec3,
    yaw: f32,
}

/// The level unit vector that a yaw faces along.
pub(super) fn heading_of(yaw: f32) -> Vec3 {
    let (sin, cos) = yaw.to_radians().sin_cos();
    Vec3::new(-sin, 0.0, cos)
}

impl Steering {
    /// Steers and moves a living mob for one tick.
    #[inline]
    pub fn live(&mut self, context: &mut TickContext, traits: &Traits, state: &mut EntityState, footing: &mut Footing) {
        let collider = traits.collider(state, context.catalog);
        let speed = traits.speed * state.pace() * channel_of(state, context.catalog, channel::MOTION);
        let course = self.choose_course(context, &collider, state, speed);
        if let Some(course) = course {
            steer(state, course, if footing.swimming { speed * 0.6 } else { speed }, &collider);
        }
        if !footing.glide(context.terrain, &collider, state) {
            self.cross_rough_ground(context, &collider, state, footing, course);
        }
        if course.is_none() {
            physics::coast(state, &collider);
        }
        self.look(context, traits, state, course.is_some());
        self.wandering = false;
    }

    fn choose_course(
        &mut self,
        context: &TickContext,
        collider: &Collider,
        state: &mut EntityState,
        speed: f32,
    ) -> Option<Course> {
        if let Some(target) = self.errand {
            let offset = target - state.position;
            let offset = if collider.gravity == 0.0 { offset } else { offset.with_y(0.0) };
            if offset.length() > 0.05 {
                let yaw = if offset.with_y(0.0).length() > 0.05 { yaw_of(offset) } else { state.yaw };
                return Some(Course { heading: offset / offset.length().max(2.0 * speed), yaw });
            }
            self.halt(state);
            state.velocity.y *= f32::from(collider.gravity != 0.0);
        }
        if !self.wandering {
            return None;
        }
        if self.ticks_left == 0 {
            self.change_pastime(context, collider, state);
        }
        self.ticks_left -= 1;
        self.stroll.filter(|_| speed > 0.0)
    }

    #[cold]
    fn change_pastime(&mut self, context: &TickContext, collider: &Collider, state: &EntityState) {
        let mut random = Random::keyed(context.seed, [state.id, context.tick]);
        self.ticks_left = 25 + random.below(60) as u16;
        if self.stroll.take().is_some() || random.chance(0.25) {
            self.glance = Vec2::new(random.between(-40.0, 40.0), random.between(-8.0, 14.0));
            return;
        }
        let yaw = random.between(-180.0, 180.0);
        let mut heading = heading_of(yaw);
        if collider.gravity == 0.0 {
            // What floats drifts toward a height of a few blocks.
            let ground = context.terrain.ground_below(state.position, 16.0).unwrap_or(state.position.y - 16.0);
            heading.y = ((ground + random.between(0.5, 3.0) - state.position.y) * 0.25).clamp(-0.6, 0.6);
        }
        self.stroll = Some(Course { heading: heading.normalize(), yaw });
    }

    fn halt(&mut self, state: &mut EntityState) {
        (self.errand, self.stroll, self.ticks_left) = (None, None, 10);
        state.velocity *= Vec3::Y;
    }

    fn cross_rough_ground(
        &mut self,
        context: &mut TickContext,
        collider: &Collider,
        state: &mut EntityState,
        footing: &mut Footing,
        course: Option<Course>,
    ) {
        if course.is_some()
            && collider.gravity > 0.0
            && !footing.swimming
            && self.nears_danger(context, collider, state)
        {
            self.halt(state);
        }
        let start = state.position;
        let blocked = physics::travel(context.terrain, collider, state, footing, context.obstacles);
        let Some(course) = course.filter(|_| blocked) else { return };
        let footed = state.on_ground || footing.swimming;
        let jump = channel_of(state, context.catalog, channel::JUMP);
        let ledge = state.position + course.heading * 0.1 + Vec3::Y * (jump * jump).min(16.0) * 1.1;
        let inside = ledge.x.abs().max(ledge.z.abs()) + collider.half_width < context.terrain.radius as f32;
        if footed && inside && physics::fits(context.terrain, collider, ledge + Vec3::Y * 0.1, context.obstacles) {
            state.velocity.y = JUMP_SPEED * jump;
        } else if (footed || collider.gravity == 0.0)
            && (self.errand.is_none() || state.position.distance(start) < 1e-3)
        {
            self.halt(state);
        }
    }

    /// Whether its next step would take it from safe ground over a drop, or on a stroll into water.
    fn nears_danger(&self, context: &TickContext, collider: &Collider, state: &EntityState) -> bool {
        let drop = if self.errand.is_some() { ERRAND_DROP } else { STROLL_DROP };
        // A wide mob's middle is well out over a slope before its back leaves the step above.
        let drop = drop.max(collider.step) + (collider.half_width - 0.5).max(0.0);
        let is_safe = |feet: Vec3| {
            let ground = context.terrain.ground_below(feet + Vec3::Y * 0.01, drop);
            ground.is_some_and(|y| self.errand.is_some() || !context.terrain.is_fluid(feet.with_y(y + 0.01)))
        };
        !is_safe(state.position + state.velocity.with_y(0.0) * 2.0) && is_safe(state.position)
    }

    /// A copy without its errand, which is stored by itself, and without any number that JSON cannot hold.
    pub fn storable(&self) -> Self {
        let [glance, head] =
            [self.glance, self.head].map(|angles| if angles.is_finite() { angles } else { Vec2::ZERO });
        let stroll = self.stroll.filter(|course| course.heading.is_finite() && course.yaw.is_finite());
        Self { errand: None, stroll, glance, head, ..*self }
    }

    /// Resumes turning a head that a script had taken over.
    pub fn take_back_head(&mut self, state: &EntityState) {
        (self.head, self.is_head_taken) = (Vec2::new(state.head_yaw, state.head_pitch), false);
    }

    #[inline]
    fn look(&mut self, context: &TickContext, traits: &Traits, state: &mut EntityState, walking: bool) {
        self.is_head_taken |= self.head != Vec2::new(state.head_yaw, state.head_pitch);
        if self.is_head_taken {
            return;
        }
        let mut wanted = if self.wandering && !walking { self.glance } else { Vec2::ZERO };
        if let Some(eye) = context.player_eye.filter(|eye| eye.distance_squared(state.position) < NOTICE * NOTICE) {
            let offset = eye - state.position - Vec3::Y * traits.eye_height(state);
            let yaw = wrapped(yaw_of(offset) - state.yaw);
            let turns_round = self.wandering && !walking;
            if turns_round && yaw.abs() > NECK / 2.0 {
                state.yaw = wrapped(state.yaw + 4.0f32.copysign(yaw));
            }
            if turns_round || yaw.abs() < 100.0 {
                let pitch = (-offset.y).atan2(offset.with_y(0.0).length()).to_degrees();
                wanted = Vec2::new(yaw.clamp(-NECK, NECK), pitch.clamp(-35.0, 35.0));
            }
        }
        self.head = if self.head.abs_diff_eq(wanted, 0.05) { wanted } else { self.head.lerp(wanted, 0.3) };
        [state.head_yaw, state.head_pitch] = self.head.into();
    }
}

#[inline]
fn steer(state: &mut EntityState, course: Course, speed: f32, collider: &Collider) {
    let turn = wrapped(course.yaw - state.yaw);
    state.yaw = wrapped(state.yaw + turn.clamp(-TURN_SPEED, TURN_SPEED));
    // It turns on the spot first, rather than set off backwards.
    let wanted = if turn.abs() < 3.0 * TURN_SPEED { course.heading * speed } else { Vec3::ZERO };
    let steered = state.velocity.lerp(wanted, if state.on_ground { 0.5 } else { 0.3 });
    state.velocity = if collider.gravity == 0.0 { steered } else { steered.with_y(state.velocity.y) };
}
