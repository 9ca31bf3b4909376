//! The players' entities: putting them in the world, and moving them as the keys say.

use super::physics::{self, Collider, JUMP_SPEED};
use super::tick::{grow_older, note_death};
use super::traits::Traits;
use super::{Player, World};
use crate::senses::channel_of;
use crate::stature::channel;
use crate::{EntityState, HostError, Runtime, Value};
use glam::Vec3;

const KIND: &str = "meadow:player";
const SWING_TICKS: f32 = 6.0;

impl World {
    /// The window's player, in a world that has one.
    pub fn player(&self) -> Option<&Player> {
        self.players.first()
    }

    /// The same, to steer.
    pub fn player_mut(&mut self) -> Option<&mut Player> {
        self.players.first_mut()
    }

    fn place_among_players(&self, id: u64) -> Result<usize, HostError> {
        let place = self.players.binary_search_by_key(&id, Player::id);
        place.map_err(|_| HostError::new(format!("the entity with the id {id} is no player")))
    }

    /// The player whose entity this is.
    pub fn player_with_id(&self, id: u64) -> Result<&Player, HostError> {
        Ok(&self.players[self.place_among_players(id)?])
    }

    /// The same, to steer.
    pub fn player_with_id_mut(&mut self, id: u64) -> Result<&mut Player, HostError> {
        self.place_among_players(id).map(|place| &mut self.players[place])
    }

    /// Adds a player, standing at `home`, and gives its id. The window needs its own to be the world's first entity.
    pub fn add_player(&mut self, home: Vec3) -> u64 {
        let id = self.population.last_id + 1;
        let mut state = self.content.spawn(id, KIND).unwrap_or_else(|| EntityState::new(id, KIND));
        state.position = home;
        self.population.add(state, &self.content);
        self.enrol(Player::new(id, home), self.population.states.len() - 1);
        self.arrivals.push(id);
        self.show_held_block(self.players.len() - 1);
        id
    }

    /// Adds a player for a test. Its hands are empty, and it looks where its entity is turned.
    pub fn add_puppet(&mut self, home: Vec3) -> Result<u64, HostError> {
        self.population.check_room(1)?;
        let (id, place) = (self.add_player(home), self.players.len() - 1);
        (self.players[place].hotbar, self.players[place].is_puppet) = (Default::default(), true);
        self.show_held_block(place);
        let is_grounded = self.terrain.ground_below(home, 0.0).is_some();
        self.population.edit(self.population.states.len() - 1).0.on_ground = is_grounded;
        Ok(id)
    }

    /// Makes a player of the entity at `index`.
    pub(super) fn enrol(&mut self, player: Player, index: usize) {
        let (state, mob) = self.population.edit(index);
        mob.traits = Traits::of_player(&self.content, &state.kind);
        self.players.push(player);
    }

    /// Where the player's eyes are, `partial` of the way through the last tick.
    pub fn eye(&self, partial: f32) -> Option<Vec3> {
        let index = self.population.index_of(self.player()?.id)?;
        let (state, mob) = (&self.population.states[index], &self.population.mobs[index]);
        Some(mob.previous.position(state, 1.0 - partial) + Vec3::Y * mob.traits.eye_height(state))
    }

    pub(super) fn player_entity(&self) -> Option<(&EntityState, Traits)> {
        let index = self.population.index_of(self.player()?.id)?;
        Some((&self.population.states[index], self.population.mobs[index].traits))
    }

    pub(super) fn player_collider(&self) -> Option<Collider> {
        self.player_entity().map(|(state, traits)| traits.collider(state, self.content.stature()))
    }

    /// Tells a player's renderer what is in its hand.
    fn show_held_block(&mut self, place: usize) {
        let player = &self.players[place];
        let Some(index) = self.population.index_of(player.id) else { return };
        let held = player.held_block().map(|id| id.as_str()).filter(|id| self.content.blocks().get(id).is_some());
        if self.population.states[index].data.get("held").and_then(Value::as_str) != held {
            self.population.edit(index).0.data.set("held", held.map_or(Value::Nil, Value::from));
        }
    }

    pub(super) fn move_player(&mut self, runtime: &mut Runtime, place: usize) {
        self.show_held_block(place);
        let Some(index) = self.population.index_of(self.players[place].id) else { return };
        let is_carried = std::mem::take(&mut self.population.mobs[index].is_carried);
        let (player, catalog) = (&mut self.players[place], self.content.stature());
        let (state, mob) = self.population.edit(index);
        note_death(state, mob, &mut self.queue);
        if player.is_puppet {
            (player.yaw, player.pitch) = (0.0, 0.0);
            player.look(state.yaw, state.head_pitch);
        }
        let start = state.position;
        if is_carried {
            // A script steers by its rider's `yaw`, which must then be where the rider looks.
            state.yaw = player.yaw;
            player.turn_head(state);
        } else {
            let mut collider = mob.traits.collider(state, catalog);
            let jump_speed = JUMP_SPEED * channel_of(state, catalog, channel::JUMP);
            if state.is_alive() {
                let speed = mob.traits.speed * state.pace() * channel_of(state, catalog, channel::MOTION);
                player.drive(state, speed, jump_speed, mob.footing.swimming);
                collider.gravity *= f32::from(!player.flying);
            } else {
                physics::coast(state, &collider);
            }
            let blocked = physics::travel(&self.terrain, &collider, state, &mut mob.footing, &mut self.obstacles);
            if blocked && player.input.jump && !player.flying && self.terrain.is_fluid(state.position) {
                state.velocity.y = jump_speed * 0.7;
            }
        }
        player.jump_tapped = false;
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
        if let Some(id) = Some(player.id).filter(|_| is_carried && player.input.descend) {
            runtime.dismount(self, id);
        }
    }
}
