//! The trait through which ticks, handlers and commands reach a host's world.

use super::{Call, EntityState, HostValue};
use crate::block::Side;
use crate::id::Id;
use crate::navigation::Voxels;
use crate::stature::BodyHit;
use glam::{IVec3, Vec3};
use std::sync::Arc;

/// Why a host refused a script's request. The script gets it as a Lua error.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct HostError(String);

impl HostError {
    /// An error that says `message`.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

fn unsupported<T>(call: &str) -> Result<T, HostError> {
    Err(HostError(format!("this host does not support `{call}`")))
}

/// A command's name, without its optional `/`, and the text after it.
pub(crate) fn split_command(text: &str) -> (&str, &str) {
    let text = text.trim();
    let text = text.strip_prefix('/').unwrap_or(text);
    text.split_once(char::is_whitespace).map_or((text, ""), |(name, rest)| (name, rest.trim_start()))
}

/// A ray that hurts the first entity in its way.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// Where it starts, in blocks.
    pub from: Vec3,
    /// Unit length.
    pub direction: Vec3,
    /// Blocks that it travels at most.
    pub range: f32,
    /// Before regions multiply it.
    pub damage: f32,
    /// The entity that fired it, which it passes through.
    pub attacker: Option<u64>,
}

impl Shot {
    /// A shot with a range of 128 blocks and no attacker.
    pub fn new(from: Vec3, direction: Vec3, damage: f32) -> Self {
        Self { from, direction: direction.normalize_or_zero(), range: 128.0, damage, attacker: None }
    }

    /// The blow that it deals an entity, once the region that it `landed` in has multiplied it.
    pub fn hit(&self, entity: u64, landed: Option<BodyHit>) -> Hit {
        let region = landed.and_then(|landed| landed.region);
        Hit {
            tag: region.map(|region| region.tag().clone()),
            point: landed.map(|landed| landed.point),
            attacker: self.attacker,
            ..Hit::new(entity, self.damage * region.map_or(1.0, |region| region.multiplier()))
        }
    }
}

/// A blow that has landed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The entity that it landed on.
    pub entity: u64,
    /// After regions have multiplied it. A `hurt` callback may change it.
    pub damage: f32,
    /// The tag of the region that it landed in.
    pub tag: Option<Arc<str>>,
    /// Where it landed, for a hit that came along a ray.
    pub point: Option<Vec3>,
    /// The entity that dealt it.
    pub attacker: Option<u64>,
    /// Whether a handler has undone it. Its damage is then 0.
    pub cancelled: bool,
}

impl Hit {
    /// A hit in no region and from no one.
    pub fn new(entity: u64, damage: f32) -> Self {
        Self { entity, damage, tag: None, point: None, attacker: None, cancelled: false }
    }
}

/// What `world.near` looks for.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Nearby<'a> {
    /// Where it looks from.
    pub centre: Vec3,
    /// Blocks from there to an entity's feet.
    pub radius: f32,
    /// The entity at the centre, which is left out. `None` for a search round a point.
    pub around: Option<u64>,
    /// The most that are wanted.
    pub limit: usize,
    /// Whether an entity passes the script's filter.
    pub admits: &'a dyn Fn(&EntityState) -> bool,
}

impl Nearby<'_> {
    /// What [`Host::search`] should give, for a host that has no quicker way than to try each entity.
    pub fn among<'e>(&self, entities: impl IntoIterator<Item = &'e EntityState>) -> Vec<u64> {
        let others = entities.into_iter().filter(|entity| Some(entity.id) != self.around);
        let measured = others.map(|entity| (entity.position.distance(self.centre), entity));
        let mut near: Vec<_> =
            measured.filter(|(distance, entity)| *distance <= self.radius && (self.admits)(entity)).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.id.cmp(&b.1.id)));
        near.into_iter().take(self.limit).map(|(_, entity)| entity.id).collect()
    }
}

/// What a player's keys ask for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// -1 to 1.
    pub forward: f32,
    /// -1 to 1, positive to the right.
    pub strafe: f32,
    /// Whether the key to jump is down.
    pub jump: bool,
    /// Whether the key to sneak is down.
    pub sneak: bool,
    /// Whether the key to run is down.
    pub sprint: bool,
}

/// A world that scripts can act on. Only the two lookups are required; by default the rest raise a Lua error.
///
/// These run while a script does, so they cannot call the runtime. Queue what needs a callback, such as a hit's
/// `hurt`, and run it once the call into the runtime has returned.
pub trait Host {
    /// The entity with this id, while it exists.
    fn entity(&self, id: u64) -> Option<&EntityState>;

    /// The same, for a script to change.
    fn entity_mut(&mut self, id: u64) -> Option<&mut EntityState>;

    /// `world.spawn`: adds an entity with its type's defaults, and gives its id.
    fn spawn(&mut self, _kind: &Id, _position: Vec3) -> Result<u64, HostError> {
        unsupported("world.spawn")
    }

    /// `entity:remove`.
    fn remove(&mut self, _id: u64) -> Result<(), HostError> {
        unsupported("entity:remove")
    }

    /// `entity:wander`: lets the entity stroll about for this tick.
    fn wander(&mut self, _id: u64) -> Result<(), HostError> {
        unsupported("entity:wander")
    }

    /// `entity:moveTo`: sends the entity walking toward a point.
    fn move_to(&mut self, _id: u64, _target: Vec3) -> Result<(), HostError> {
        unsupported("entity:moveTo")
    }

    /// `entity:damage`.
    fn damage(&mut self, _hit: Hit) -> Result<(), HostError> {
        unsupported("entity:damage")
    }

    /// `world.near`: the other entities within `radius` blocks of this one, nearest first.
    fn near(&mut self, _id: u64, _radius: f32) -> Result<Vec<u64>, HostError> {
        unsupported("world.near")
    }

    /// `world.near` in all its forms: the ids that it asks for, nearest first. By default this filters what
    /// [`near`](Self::near) gives, and refuses a search round a point.
    fn search(&mut self, wanted: &Nearby) -> Result<Vec<u64>, HostError> {
        let Some(id) = wanted.around else { return unsupported("world.near({x, y, z}, radius)") };
        let all = self.near(id, wanted.radius)?.into_iter();
        Ok(all.filter(|&other| self.entity(other).is_none_or(wanted.admits)).take(wanted.limit).collect())
    }

    /// `world.players`. By default there are none.
    fn players(&self) -> Result<Vec<u64>, HostError> {
        Ok(Vec::new())
    }

    /// Runs a function that [`HostModule::action`](crate::HostModule::action) declared. A panic in it becomes the
    /// script's error.
    fn call(&mut self, call: &Call) -> Result<HostValue, HostError> {
        unsupported(&format!("{}.{}", call.module, call.name))
    }

    /// True for a host that calls [`Runtime::deliver`](crate::Runtime::deliver) itself, between its own rounds of hits.
    /// Otherwise the runtime delivers what packs emit before it returns.
    fn delivers_events(&self) -> bool {
        false
    }

    /// `world.shoot`.
    fn shoot(&mut self, _shot: &Shot) -> Result<Option<Hit>, HostError> {
        unsupported("world.shoot")
    }

    /// The hit that a shot would make, with nothing hurt: for `world.raycast` and projectiles. A host without it has
    /// every entity that [`search`](Self::search) finds along the ray tried.
    fn trace(&mut self, _shot: &Shot) -> Result<Option<Hit>, HostError> {
        unsupported("world.raycast")
    }

    /// What paths and rays meet. Without it, they ask [`block`](Self::block), which is slower.
    fn voxels(&self) -> Option<&dyn Voxels> {
        None
    }

    /// `world.daytime`: 0 is midnight, and 0.5 noon.
    fn daytime(&self) -> Result<f32, HostError> {
        unsupported("world.daytime")
    }

    /// `player.input`. `None` for an entity that is no player.
    fn input(&self, _player: u64) -> Option<Input> {
        None
    }

    /// `player.held`: the id of the item or block in its hand.
    fn held(&self, _player: u64) -> Option<&Id> {
        None
    }

    /// `player:count`.
    fn count_items(&self, _player: u64, _item: &Id) -> Result<u32, HostError> {
        unsupported("player:count")
    }

    /// `player:give` and, with a negative `count`, `player:take`. False, with nothing changed, when there is no room
    /// or there are too few.
    fn add_items(&mut self, _player: u64, _item: &Id, _count: i64) -> Result<bool, HostError> {
        unsupported("player:give")
    }

    /// `world.getBlock`: a block's id and facing, or `None` for air.
    fn block(&self, _at: IVec3) -> Result<Option<(Id, Side)>, HostError> {
        unsupported("world.getBlock")
    }

    /// `world.setBlock`. No `block` clears the place, and no `facing` takes the block's default.
    fn set_block(&mut self, _at: IVec3, _block: Option<&Id>, _facing: Option<Side>) -> Result<(), HostError> {
        unsupported("world.setBlock")
    }

    /// Whether `name` is for [`command`](Self::command) to run. When it is not, `world.command` runs a pack's command
    /// of that name at once and gives its reply, which the host could only have queued.
    fn has_command(&self, _name: &str) -> bool {
        true
    }

    /// `world.command`: runs a console command, and gives its reply.
    fn command(&mut self, _text: &str) -> Result<String, HostError> {
        unsupported("world.command")
    }
}
