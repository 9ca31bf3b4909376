//! What the player does to the world: breaking, placing, hitting and shooting.

use super::{BlockHit, World};
use crate::block::{Bounds, Side};
use crate::senses::channel_of;
use crate::stature::channel;
use crate::{Event, Hit, Host, HostError, Id, Runtime, Shot};
use glam::{IVec3, Vec3};

/// Blocks, at scale 1.
const BLOCK_REACH: f32 = 5.0;
const ENTITY_REACH: f32 = 3.5;
/// Blocks past its reach that a swing is followed, to find the region that it lands in.
const SWING_ALLOWANCE: f32 = 1.0;
const SWING_DAMAGE: f32 = 4.0;
const SHOT_DAMAGE: f32 = 3.0;
/// Blocks a tick.
const KNOCKBACK: f32 = 0.3;

pub(super) fn block_event(name: &str, player: u64, block: &Id, at: IVec3) -> Event {
    let event = Event::new(name).with("block", block.as_str()).with_entity("player", player);
    event.with("x", at.x).with("y", at.y).with("z", at.z)
}

impl World {
    /// A shot along the player's view, that reaches `blocks` times a channel.
    pub(super) fn view_ray(&self, blocks: f32, channel: &str, damage: f32) -> Option<Shot> {
        let (player, (state, _)) = self.player().zip(self.player_entity())?;
        let mut shot = Shot::new(self.eye(1.0)?, player.direction(), damage);
        shot.range = blocks * channel_of(state, self.content.stature(), channel);
        shot.attacker = Some(player.id());
        state.is_alive().then_some(shot)
    }

    /// The block that the player looks at, within reach.
    pub fn aimed_block(&self) -> Option<BlockHit> {
        let ray = self.view_ray(BLOCK_REACH, channel::REACH_BLOCK, 0.0)?;
        self.terrain.aim(ray.from, ray.direction, ray.range)
    }

    /// The player's vehicle is never in the way of what the player does.
    fn vehicle(&self, runtime: &Runtime) -> Option<u64> {
        let player = self.player()?.id;
        runtime.riders().find_map(|(rider, vehicle)| (rider == player).then_some(vehicle))
    }

    pub(super) fn aimed_mob(&mut self, runtime: &Runtime) -> Option<u64> {
        let ray = self.view_ray(ENTITY_REACH, channel::REACH_ENTITY, 0.0)?;
        self.aim(&ray, self.vehicle(runtime)).map(|hit| hit.entity)
    }

    pub(super) fn swing_arm(&mut self) {
        if let Some(player) = self.player_mut() {
            player.swinging = true;
        }
    }

    /// Swings at the mob that the player looks at, and gives the hit. With none in reach, breaks the block.
    pub fn attack(&mut self, runtime: &mut Runtime) -> Option<Hit> {
        self.settle(runtime);
        self.swing_arm();
        if let Some(victim) = self.aimed_mob(runtime) {
            return self.swing_at(runtime, victim);
        }
        let aimed = self.aimed_block()?;
        // A layer that is set into the floor stays, because the floor itself is not drawn.
        if aimed.at.y >= self.terrain.floor {
            self.break_block(runtime, self.player()?.id, aimed.at);
        }
        None
    }

    /// Raises an event, and says whether it may go ahead.
    fn is_allowed(&mut self, runtime: &mut Runtime, mut event: Event) -> bool {
        runtime.emit(self, &mut event);
        !event.cancelled
    }

    /// Has a player break a block, however far off. False when there is none, or a script cancels that.
    pub fn break_block(&mut self, runtime: &mut Runtime, player: u64, at: IVec3) -> bool {
        self.settle(runtime);
        let Some(block) = self.terrain.get(at).map(|placed| placed.id.clone()) else { return false };
        let is_broken = self.is_allowed(runtime, block_event("blockBreak", player, &block, at))
            && self.set_block(at, None, None).is_ok();
        self.settle(runtime);
        is_broken
    }

    /// Has a player place a block, however far off. False when a script cancels that.
    pub fn place_block(
        &mut self,
        runtime: &mut Runtime,
        player: u64,
        at: IVec3,
        (block, facing): (&Id, Option<Side>),
    ) -> Result<bool, HostError> {
        self.settle(runtime);
        let is_allowed = self.is_allowed(runtime, block_event("blockPlace", player, block, at));
        let placed = if is_allowed { self.set_block(at, Some(block), facing) } else { Ok(()) };
        self.settle(runtime);
        placed.map(|()| is_allowed)
    }

    /// Strikes an entity. The region comes from the player's view; when that misses or is blocked, it is a normal hit.
    pub fn swing_at(&mut self, runtime: &mut Runtime, victim: u64) -> Option<Hit> {
        let ray = self.view_ray(ENTITY_REACH, channel::REACH_ENTITY, SWING_DAMAGE)?;
        let range = self.terrain.clip(ray.from, ray.direction, ray.range + SWING_ALLOWANCE);
        self.swing(runtime, &Shot { range, ..ray }, victim)
    }

    /// Has a player swing at the middle of an entity, however far off.
    pub fn strike(&mut self, runtime: &mut Runtime, player: u64, victim: u64) -> Option<Hit> {
        self.settle(runtime);
        self.player_with_id_mut(player).ok()?.swinging = true;
        let (index, victim_state) = (self.population.index_of(player)?, self.entity(victim)?);
        let (state, traits) = (&self.population.states[index], self.population.mobs[index].traits);
        let from = state.position + Vec3::Y * traits.eye_height(state);
        let to = victim_state.position + Vec3::Y * self.body(victim_state).bounds().max.y / 2.0;
        let ray = Shot { range: from.distance(to), attacker: Some(player), ..Shot::new(from, to - from, SWING_DAMAGE) };
        self.swing(runtime, &ray, victim)
    }

    fn swing(&mut self, runtime: &mut Runtime, ray: &Shot, victim: u64) -> Option<Hit> {
        let body = self.body(self.entity(victim)?);
        let hit = ray.hit(victim, body.cast(ray.from, ray.direction, ray.range));
        // What is big barely moves.
        let push = KNOCKBACK / body.bounds().max.y.max(2.0) * 2.0;
        let hit = self.land(runtime, hit)?;
        if let Some(state) = self.entity_mut(victim).filter(|_| hit.damage > 0.0) {
            let lift = if state.on_ground { Vec3::Y } else { Vec3::ZERO };
            state.velocity += (ray.direction.with_y(0.0).normalize_or_zero() + lift) * push;
        }
        self.settle(runtime);
        Some(hit)
    }

    /// Shoots along the player's view.
    pub fn fire(&mut self, runtime: &mut Runtime) -> Option<Hit> {
        self.swing_arm();
        let view = self.view_ray(0.0, channel::REACH_ENTITY, SHOT_DAMAGE)?;
        let mut shot = Shot::new(view.from, view.direction, view.damage);
        shot.attacker = view.attacker;
        self.shoot_past(runtime, &shot, self.vehicle(runtime))
    }

    /// Places the held block against the one that the player looks at. False when there is no room for it.
    pub fn place(&mut self, runtime: &mut Runtime) -> bool {
        self.try_place(runtime).is_some()
    }

    fn try_place(&mut self, runtime: &mut Runtime) -> Option<()> {
        let (player, aimed) = (self.player()?, self.aimed_block()?);
        let block = self.content.blocks().get(player.held_block()?)?.clone();
        let facing = player.held_facing().unwrap_or(block.facing());
        let gives_way = |at| self.terrain.get(at).is_none_or(|placed| placed.shape().boxes().is_empty());
        let at = [aimed.at, aimed.at + aimed.side.normal()].into_iter().find(|&at| gives_way(at))?;
        let Bounds { min, max } = self.player_collider()?.bounds(self.origin() - at.as_vec3());
        let body = Bounds { min: min + 0.01, max: max - 0.01 };
        if block.shape(facing).boxes().iter().any(|bounds| bounds.overlaps(body)) {
            return None;
        }
        let is_placed = self.place_block(runtime, player.id(), at, (block.id(), Some(facing))).ok()?;
        is_placed.then(|| self.swing_arm())
    }

    /// Takes the block that the player looks at in hand.
    pub fn pick_block(&mut self) {
        let aimed = self.aimed_block().and_then(|aimed| self.terrain.get(aimed.at));
        if let Some((placed, player)) = aimed.zip(self.players.first_mut()) {
            player.hold(placed.id.clone());
        }
    }
}
