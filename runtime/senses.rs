//! What an entity can see and a ray can meet, in any host's world.

use crate::defs::Assets;
use crate::host::{EntityState, Hit, Host, HostError, Nearby, Shot};
use crate::id::Id;
use crate::navigation::{Voxel, Voxels};
use crate::stature::{Body, Catalog};
use glam::{IVec3, Vec3};

/// Blocks a tick, each tick, that whatever has a `gravity` of 1 gains downward.
pub(crate) const GRAVITY: f32 = 0.08;
/// Blocks that an entity of scale 1 walks up without jumping.
pub(crate) const STEP_HEIGHT: f32 = 0.6;

/// For a host that only says which block is where.
struct HostBlocks<'a>(&'a dyn Host, &'a Assets);

impl Voxels for HostBlocks<'_> {
    fn voxel(&self, at: IVec3) -> Voxel {
        match self.0.block(at).map(|placed| placed.map(|(id, facing)| (self.1.blocks.get(&id), facing))) {
            Ok(None) => Voxel::Open,
            Ok(Some((Some(block), _))) if block.is_fluid() => Voxel::Fluid,
            Ok(Some((Some(block), facing))) => Voxel::of_boxes(block.shape(facing).boxes()),
            // A block of the host's own, or a place that it has not loaded.
            Ok(Some((None, _))) | Err(_) => Voxel::FULL,
        }
    }
}

/// `near` is a place that the host should know, if it knows of blocks at all.
pub(crate) fn with_voxels<R>(
    host: &dyn Host,
    assets: &Assets,
    near: Vec3,
    work: impl FnOnce(&dyn Voxels) -> R,
) -> Result<R, HostError> {
    match host.voxels() {
        Some(voxels) => Ok(work(voxels)),
        None => host.block(near.floor().as_ivec3()).map(|_| work(&HostBlocks(host, assets))),
    }
}

pub(crate) fn eye(entity: &EntityState, assets: &Assets) -> Vec3 {
    entity.position + Vec3::Y * entity.eye_height(assets.facts(&entity.kind).size)
}

pub(crate) fn size(entity: &EntityState, assets: &Assets) -> Vec3 {
    entity.size(assets.facts(&entity.kind).size)
}

pub(crate) fn middle(entity: &EntityState, assets: &Assets) -> Vec3 {
    entity.position + Vec3::Y * size(entity, assets).y / 2.0
}

/// Turns an entity to where it is going, and tilts its head to match.
pub(crate) fn face_along(entity: &mut EntityState) {
    let way = entity.velocity;
    if way != Vec3::ZERO {
        entity.yaw = yaw_of(way);
        entity.head_pitch = (-way.y).atan2(way.with_y(0.0).length()).to_degrees();
    }
}

/// Whether no block hides the other's eyes, or else its middle.
pub(crate) fn can_see(
    host: &dyn Host,
    assets: &Assets,
    watcher: &EntityState,
    other: &EntityState,
) -> Result<bool, HostError> {
    let from = eye(watcher, assets);
    with_voxels(host, assets, from, |voxels| {
        [eye(other, assets), middle(other, assets)].into_iter().any(|to| {
            let (direction, distance) = (to - from).normalize_and_length();
            voxels.cast(from, direction, distance).is_none()
        })
    })
}

pub(crate) enum Struck {
    Entity(Hit),
    /// The block's id, where the host has one. The bundled world's floor has none.
    Block(IVec3, Option<Id>),
}

/// The first thing along a shot, and the point where it is met. `around` is an entity where the shot starts.
pub(crate) fn raycast(
    host: &mut dyn Host,
    assets: &Assets,
    shot: &Shot,
    around: Option<u64>,
) -> Option<(Vec3, Struck)> {
    // A world with no blocks still has entities to hit.
    let wall = with_voxels(host, assets, shot.from, |voxels| voxels.cast(shot.from, shot.direction, shot.range))
        .ok()
        .flatten();
    let shot = &Shot { range: wall.map_or(shot.range, |(distance, _)| distance), ..*shot };
    if let Some(hit) = host.trace(shot).unwrap_or_else(|_| try_each(host, assets, shot, around)) {
        return Some((hit.point.unwrap_or(shot.from), Struck::Entity(hit)));
    }
    let (distance, at) = wall?;
    Some((shot.from + shot.direction * distance, Struck::Block(at, host.block(at).ok().flatten().map(|(id, _)| id))))
}

fn try_each(host: &mut dyn Host, assets: &Assets, shot: &Shot, around: Option<u64>) -> Option<Hit> {
    /// Blocks from an entity's feet to the far side of its body, at most.
    const BULK: f32 = 16.0;
    let admits = &|entity: &EntityState| {
        entity.is_alive() && Some(entity.id) != shot.attacker && assets.facts(&entity.kind).is_target
    };
    let near = host
        .search(&Nearby { centre: shot.from, radius: shot.range + BULK, around, limit: usize::MAX, admits })
        .ok()?;
    let met = near.into_iter().filter_map(|id| {
        let entity = host.entity(id)?;
        let body = Body::new(entity.position, entity.yaw, size(entity, assets), entity.stature());
        Some((id, body.cast(shot.from, shot.direction, shot.range)?))
    });
    met.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance)).map(|(id, landed)| shot.hit(id, Some(landed)))
}

/// The yaw that faces along `direction`, in degrees.
pub(crate) fn yaw_of(direction: Vec3) -> f32 {
    (-direction.x).atan2(direction.z).to_degrees()
}

/// What an entity's stature multiplies something by.
#[inline]
pub(crate) fn channel_of(state: &EntityState, catalog: &Catalog, id: &str) -> f32 {
    state.stature().and_then(|stature| stature.channel(catalog, id)).unwrap_or(1.0)
}
