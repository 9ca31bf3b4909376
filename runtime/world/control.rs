//! The player's entity: putting it in the world, and moving it as the keys say.

use super::physics::{self, Collider, JUMP_SPEED};
use super::tick::{grow_older, note_death};
use super::traits::{Traits, channel_of};
use super::{Player, World};
use crate::stature::channel;
use crate::{EntityState, Value};
use glam::Vec3;

const KIND: &str = "meadow:player";
/// What the player is while its pack is absent, since it must still get about.
const STAND_IN: Traits =
    Traits { known: false, has_tick: false, size: Vec3::new(0.6, 1.8, 0.6), speed: 0.22, gravity: 1.0 };
const SWING_TICKS: f32 = 6.0;

impl World {
    /// The player, in a world that has one.
    pub fn player(&self) -> Option<&Player> {
        self.player.as_ref()
    }

    /// The same, to steer.
    pub fn player_mut(&mut self) -> Option<&mut Player> {
        self.player.as_mut()
    }

    /// Gives a world that has no entities yet a player, standing at `home`.
    pub fn add_player(&mut self, home: Vec3) {
        assert!(self.population.states.is_empty(), "the player must be a world's first entity");
        let id = self.population.last_id + 1;
        let mut state = self.content.spawn(id, KIND).unwrap_or_else(|| EntityState::new(id, KIND));
        state.position = home;
        self.population.add(state, &self.content);
        self.player = Some(Player::new(id, home));
        self.arrivals.push(id);
        self.show_held_block();
    }

    /// Where the player's eyes are, `partial` of the way through the last tick.
    pub fn eye(&self, partial: f32) -> Option<Vec3> {
        let (state, traits) = self.player_entity()?;
        Some(self.population.mobs[0].previous.position(state, 1.0 - partial) + Vec3::Y * traits.eye_height(state))
    }

    pub(super) fn player_entity(&self) -> Option<(&EntityState, Traits)> {
        self.player.as_ref()?;
        let traits = self.population.mobs[0].traits;
        Some((&self.population.states[0], if traits.known { traits } else { STAND_IN }))
    }

    pub(super) fn player_collider(&self) -> Option<Collider> {
        self.player_entity().map(|(state, traits)| traits.collider(state, self.content.stature()))
    }

    /// Tells the player's renderer what is in its hand.
    pub(super) fn show_held_block(&mut self) {
        let Some(player) = &self.player else { return };
        let held = player.hotbar[player.selected].as_deref().filter(|id| self.content.blocks().get(id).is_some());
        if self.population.states[0].data.get("held").and_then(Value::as_str) != held {
            self.population.edit(0).0.data.set("held", held.map_or(Value::Nil, Value::from));
        }
    }

    pub(super) fn move_player(&mut self) {
        self.show_held_block();
        let Some(((_, traits), mut collider)) = self.player_entity().zip(self.player_collider()) else { return };
        let Some(player) = &mut self.player else { return };
        let (catalog, (state, mob)) = (self.content.stature(), self.population.edit(0));
        note_death(state, mob, &mut self.queue);
        let jump_speed = JUMP_SPEED * channel_of(state, catalog, channel::JUMP);
        if state.is_alive() {
            let speed = traits.speed * channel_of(state, catalog, channel::MOTION);
            player.drive(state, speed, jump_speed, mob.footing.swimming);
            collider.gravity *= f32::from(!player.flying);
        } else {
            physics::coast(state, &collider);
        }
        let start = state.position;
        let blocked = physics::travel(&self.terrain, &collider, state, &mut mob.footing, &mut self.obstacles);
        if blocked && player.input.jump && !player.flying && self.terrain.is_fluid(state.position) {
            state.velocity.y = jump_speed * 0.7;
        }
        grow_older(state, (state.position - start).with_y(0.0).length());

        if std::mem::take(&mut player.swinging) || state.attack_time > 0.0 {
            state.attack_time += 1.0 / SWING_TICKS;
            state.attack_time *= f32::from(state.attack_time < 0.99);
        }
        if state.death_time >= EntityState::DEATH_TICKS {
            state.health = self.content.entity_type(KIND).map_or(20.0, |kind| kind.health());
            (state.death_time, state.velocity) = (0.0, Vec3::ZERO);
            state.position = self.terrain.standing_place(player.home);
        }
    }
}
