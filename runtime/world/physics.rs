//! Moves one entity through the terrain for one tick.

use super::terrain::{MAX_COORDINATE, Terrain};
use crate::EntityState;
use crate::block::Bounds;
use crate::senses::GRAVITY;
use glam::{Vec3, Vec4};

/// Blocks a tick. It clears a block and a quarter.
pub(super) const JUMP_SPEED: f32 = 0.51;
const MAX_SPEED: f32 = 8.0;
/// Below this many blocks a tick, an entity has stopped.
const MIN_SPEED: f32 = 0.002;
/// Blocks by which boxes may overlap and still count as touching.
const SKIN: f32 = 0.002;

/// What an entity is to the terrain: an upright box with a square base.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Collider {
    pub half_width: f32,
    pub height: f32,
    /// Blocks that it walks up without jumping.
    pub step: f32,
    /// Multiplies gravity.
    pub gravity: f32,
}

/// What is known of the place where an entity stands, so that most ticks need not look at a block.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Footing {
    /// The rest holds only for this revision of the terrain and this collider.
    revision: u32,
    collider: Collider,
    position: Vec3,
    /// The least and greatest x and z of the columns under it, when they are level and clear.
    level: Option<Vec4>,
    pub swimming: bool,
}

impl Collider {
    /// The box is bounded, because the cost of a move grows with its volume.
    pub fn new(size: Vec3, step: f32, gravity: f32) -> Self {
        let half_width = ((size.x + size.z) / 4.0).clamp(0.01, 8.0);
        Self { half_width, height: size.y.clamp(0.02, 32.0), step: step.min(16.0), gravity }
    }

    pub fn bounds(&self, feet: Vec3) -> Bounds {
        let half = Vec3::new(self.half_width, 0.0, self.half_width);
        Bounds { min: feet - half, max: feet + half.with_y(self.height) }
    }

    fn columns(&self, feet: Vec3) -> Vec4 {
        (Vec4::new(feet.x, feet.z, feet.x, feet.z) + Vec4::new(-1.0, -1.0, 1.0, 1.0) * self.half_width).floor()
    }
}

impl Footing {
    /// What [`travel`] leaves behind it. `rests` is true on the ground, and for what floats in one place.
    pub fn new(terrain: &Terrain, collider: &Collider, position: Vec3, rests: bool, swimming: bool) -> Self {
        Self {
            revision: if rests { terrain.revision } else { 0 },
            collider: *collider,
            position,
            level: None,
            swimming,
        }
    }

    #[inline]
    pub fn rests(&self, terrain: &Terrain, collider: &Collider, state: &EntityState) -> bool {
        self.revision == terrain.revision && self.position == state.position && self.collider == *collider
    }

    /// Moves an entity that is at rest or on level ground, which is nearly all of them. False leaves it to [`travel`].
    #[inline]
    pub fn glide(&mut self, terrain: &Terrain, collider: &Collider, state: &mut EntityState) -> bool {
        let known = self.rests(terrain, collider, state);
        if known && state.velocity == Vec3::ZERO {
            return true;
        }
        let next = state.position + state.velocity;
        let inside = next.x.abs().max(next.z.abs()) + collider.half_width < terrain.radius as f32;
        if !(known && inside && state.velocity.y == 0.0 && state.velocity.length_squared() < 0.25) {
            return false;
        }
        let columns = collider.columns(next);
        if self.level != Some(columns) && !terrain.is_level(columns.as_ivec4().into(), next.y, collider.height) {
            return false;
        }
        (self.position, self.level, state.position) = (next, Some(columns), next);
        true
    }
}

/// Applies gravity, then moves an entity as far as the terrain lets it. True when something stopped it sideways.
pub(super) fn travel(
    terrain: &Terrain,
    collider: &Collider,
    state: &mut EntityState,
    footing: &mut Footing,
    obstacles: &mut Vec<Bounds>,
) -> bool {
    let finite = |vector: Vec3| Vec3::select(vector.is_finite_mask(), vector, Vec3::ZERO);
    let wall = (terrain.radius as f32 - collider.half_width).max(0.0);
    let within_walls = |at: Vec3| {
        at.clamp(Vec3::new(-wall, terrain.floor as f32, -wall), Vec3::new(wall, MAX_COORDINATE as f32, wall))
    };
    let mut start = within_walls(finite(state.position));
    if let Some(top) = terrain.top_around(start + Vec3::Y * 2.0 * SKIN) {
        start.y = top;
    }
    let swimming = terrain.is_fluid(start + Vec3::Y * collider.height * 0.5);
    let mut wanted = finite(state.velocity).clamp_length_max(MAX_SPEED);
    wanted.y = match collider.gravity {
        0.0 => wanted.y,
        _ if swimming => wanted.y * 0.75 + 0.012,
        gravity => ((wanted.y - GRAVITY * gravity) * 0.98).clamp(-MAX_SPEED, MAX_SPEED),
    };

    let bounds = collider.bounds(start);
    let climb = if state.on_ground && wanted.with_y(0.0) != Vec3::ZERO { collider.step } else { 0.0 };
    let reach = Bounds { min: bounds.min + wanted.min(Vec3::ZERO), max: bounds.max + wanted.max(Vec3::Y * climb) };
    terrain.obstacles(reach, obstacles);
    let mut moved = slide(bounds, wanted, obstacles);
    let landed = wanted.y < 0.0 && moved.y > wanted.y;
    if landed && climb > 0.0 && (moved.x, moved.z) != (wanted.x, wanted.z) {
        let mut over = slide(bounds, wanted.with_y(climb), obstacles);
        over.y += sweep(bounds.moved(over), 1, wanted.y - over.y, obstacles);
        if over.with_y(0.0).length_squared() > moved.with_y(0.0).length_squared() + 1e-8 {
            moved = over;
        }
    }

    let free_end = start + moved;
    let mut end = within_walls(free_end);
    if landed {
        // Sums of floats drift, and level ground is only recognised at a whole height.
        end.y = (end.y * 4096.0 + 0.5f32.copysign(end.y)) as i32 as f32 / 4096.0;
    }
    let stopped = moved.cmpne(wanted) | end.with_y(free_end.y).cmpne(free_end);
    state.position = end;
    state.velocity = Vec3::select(stopped, Vec3::ZERO, wanted);
    state.on_ground = landed;
    *footing =
        Footing::new(terrain, collider, end, landed || collider.gravity == 0.0 && wanted == Vec3::ZERO, swimming);
    stopped.test(0) || stopped.test(2)
}

/// Whether an entity would fit with its feet here.
pub(super) fn fits(terrain: &Terrain, collider: &Collider, feet: Vec3, obstacles: &mut Vec<Bounds>) -> bool {
    let Bounds { min, max } = collider.bounds(feet);
    let bounds = Bounds { min: min + SKIN, max: max - SKIN };
    terrain.obstacles(bounds, obstacles);
    !obstacles.iter().any(|obstacle| obstacle.overlaps(bounds))
}

/// Slows an entity that is not driving itself.
#[inline]
pub(super) fn coast(state: &mut EntityState, collider: &Collider) {
    if state.velocity == Vec3::ZERO {
        return;
    }
    let grip = if state.on_ground { 0.5 } else { 0.9 };
    let slowed = state.velocity * Vec3::new(grip, if collider.gravity == 0.0 { 0.9 } else { 1.0 }, grip);
    state.velocity = Vec3::select(slowed.abs().cmplt(Vec3::splat(MIN_SPEED)), Vec3::ZERO, slowed);
}

/// How much of a move is free, taken on y, then x, then z.
fn slide(mut bounds: Bounds, wanted: Vec3, obstacles: &[Bounds]) -> Vec3 {
    let mut moved = Vec3::ZERO;
    for axis in [1, 0, 2] {
        moved[axis] = sweep(bounds, axis, wanted[axis], obstacles);
        bounds = bounds.moved(Vec3::AXES[axis] * moved[axis]);
    }
    moved
}

/// Obstacles that the box is already inside do not stop it, so nothing stays stuck.
#[inline]
fn sweep(bounds: Bounds, axis: usize, mut distance: f32, obstacles: &[Bounds]) -> f32 {
    let forward = distance > 0.0;
    if distance == 0.0 {
        return 0.0;
    }
    for obstacle in obstacles {
        let beside = |other: usize| {
            obstacle.min[other] >= bounds.max[other] - SKIN || obstacle.max[other] <= bounds.min[other] + SKIN
        };
        if beside((axis + 1) % 3) || beside((axis + 2) % 3) {
            continue;
        }
        let gap = if forward { obstacle.min[axis] - bounds.max[axis] } else { bounds.min[axis] - obstacle.max[axis] };
        if gap >= -SKIN {
            distance = if forward { distance.min(gap) } else { distance.max(-gap) };
        }
    }
    distance
}
