//! The player: an entity that keys move, and that has a hotbar.

use super::World;
use super::mind::{NECK, heading_of, wrapped};
use super::physics::{self, Build, JUMP_SPEED};
use super::population::{Traits, channel_of, is_alive};
use super::tick::grow_older;
use crate::block::Side;
use crate::stature::channel;
use crate::{EntityState, Id, Value};
use glam::Vec3;

const KIND: &str = "meadow:player";
/// What the player is while its pack is absent, since it must still get about.
const STAND_IN: Traits =
    Traits { known: false, has_tick: false, size: Vec3::new(0.6, 1.8, 0.6), speed: 0.22, gravity: 1.0 };
const FIRST_HOTBAR: [&str; Player::SLOTS] =
    ["planks", "stairs", "slab", "log", "glass", "cobbles", "lantern", "poppy", "leaves"];
const SWING_TICKS: f32 = 6.0;

/// The keys that are down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PlayerInput {
    /// -1 to 1.
    pub forward: f32,
    /// -1 to 1.
    pub right: f32,
    /// Jumps, or rises while flying or swimming.
    pub jump: bool,
    /// Sinks while flying or swimming.
    pub descend: bool,
    /// Goes faster.
    pub sprint: bool,
}

/// What the player has beyond its entity.
#[derive(Clone, Debug)]
pub struct Player {
    pub(super) id: u64,
    /// Where it returns to after dying.
    pub(super) home: Vec3,
    pub(super) yaw: f32,
    pub(super) pitch: f32,
    pub(super) flying: bool,
    pub(super) hotbar: [Option<Id>; Self::SLOTS],
    pub(super) selected: usize,
    facing: Option<Side>,
    input: PlayerInput,
    /// So that a tap that falls between two ticks still jumps.
    jump_tapped: bool,
    pub(super) swinging: bool,
}

impl Player {
    /// Places in the hotbar.
    pub const SLOTS: usize = 9;

    pub(super) fn new(id: u64, home: Vec3) -> Self {
        Self {
            id,
            home,
            yaw: 0.0,
            pitch: 4.0,
            flying: false,
            hotbar: FIRST_HOTBAR.map(|name| Some(format!("meadow:{name}").into())),
            selected: 0,
            facing: None,
            input: PlayerInput::default(),
            jump_tapped: false,
            swinging: false,
        }
    }

    /// The id of its entity.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Where it looks, in degrees. 0 faces +Z and 90 faces -X.
    pub fn yaw(&self) -> f32 {
        self.yaw
    }

    /// Degrees, positive down.
    pub fn pitch(&self) -> f32 {
        self.pitch
    }

    /// The unit vector that it looks along.
    pub fn direction(&self) -> Vec3 {
        let (down, level) = self.pitch.to_radians().sin_cos();
        heading_of(self.yaw) * level - Vec3::Y * down
    }

    /// Whether it is free of gravity.
    pub fn is_flying(&self) -> bool {
        self.flying
    }

    /// The block in each slot.
    pub fn hotbar(&self) -> &[Option<Id>; Self::SLOTS] {
        &self.hotbar
    }

    /// The slot in its hand.
    pub fn selected(&self) -> usize {
        self.selected
    }

    /// The facing that it places blocks in, when that is not the block's own.
    pub fn held_facing(&self) -> Option<Side> {
        self.facing
    }

    /// Sets the keys that the next ticks obey.
    pub fn set_input(&mut self, input: PlayerInput) {
        self.jump_tapped |= input.jump && !self.input.jump;
        self.input = input;
    }

    /// Turns its view at once, by degrees to the right and down.
    pub fn look(&mut self, right: f32, down: f32) {
        if right.is_finite() && down.is_finite() {
            self.yaw = wrapped(self.yaw + right);
            self.pitch = (self.pitch + down).clamp(-89.5, 89.5);
        }
    }

    /// Takes off, or drops.
    pub fn toggle_flying(&mut self) {
        self.flying = !self.flying;
    }

    /// Takes a slot in hand. Past the last, it starts over.
    pub fn select(&mut self, slot: usize) {
        (self.selected, self.facing) = (slot % Self::SLOTS, None);
    }

    /// Takes a block in hand: from its slot when it has one, else into the selected slot.
    pub fn hold(&mut self, block: Id) {
        self.select(self.hotbar.iter().position(|held| held.as_ref() == Some(&block)).unwrap_or(self.selected));
        self.hotbar[self.selected] = Some(block);
    }

    /// Steps through the six facings to place blocks in, then back to each block's own.
    pub fn turn_held(&mut self) {
        self.facing = Side::ALL.get(self.facing.map_or(0, |side| side as usize + 1)).copied();
    }

    /// Points an entity's head where the player looks, dragging its body along where the neck runs out.
    pub(super) fn turn_head(&self, state: &mut EntityState) {
        state.head_yaw = wrapped(self.yaw - state.yaw).clamp(-NECK, NECK);
        state.yaw = wrapped(self.yaw - state.head_yaw);
        state.head_pitch = self.pitch;
    }

    /// Sets the velocity that the keys ask for.
    fn drive(&mut self, state: &mut EntityState, speed: f32, jump_speed: f32, swimming: bool) {
        let PlayerInput { forward, right, jump, descend, sprint } = self.input;
        let jump = std::mem::take(&mut self.jump_tapped) || jump;
        let way = (heading_of(self.yaw) * forward + heading_of(self.yaw + 90.0) * right).clamp_length_max(1.0);
        let rise = f32::from(jump) - f32::from(descend);
        let speed = speed * if sprint { 1.6 } else { 1.0 };
        let driven = match (self.flying, swimming) {
            (true, _) => state.velocity.lerp((way * 2.2 + Vec3::Y * rise * 1.6) * speed, 0.4),
            (false, true) => state.velocity.lerp(way * speed * 0.55, 0.3).with_y(state.velocity.y + rise * 0.045),
            (false, false) => {
                let driven = state.velocity.lerp(way * speed, if state.on_ground { 0.55 } else { 0.2 });
                driven.with_y(if jump && state.on_ground { jump_speed } else { state.velocity.y })
            }
        };
        state.velocity = Vec3::select(driven.abs().cmplt(Vec3::splat(1e-3)), Vec3::ZERO, driven);
        if way != Vec3::ZERO {
            state.yaw += wrapped(self.yaw - state.yaw) * 0.4;
        }
        self.turn_head(state);
    }
}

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

    pub(super) fn player_build(&self) -> Option<Build> {
        self.player_entity().map(|(state, traits)| traits.build(state, self.content.stature()))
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
        let Some(((_, traits), mut build)) = self.player_entity().zip(self.player_build()) else { return };
        let Some(player) = &mut self.player else { return };
        let (catalog, (state, mob)) = (self.content.stature(), self.population.edit(0));
        let jump_speed = JUMP_SPEED * channel_of(state, catalog, channel::JUMP);
        if is_alive(state) {
            let speed = traits.speed * channel_of(state, catalog, channel::MOTION);
            player.drive(state, speed, jump_speed, mob.footing.swimming);
            build.gravity *= f32::from(!player.flying);
        } else {
            physics::coast(state, &build);
        }
        let start = state.position;
        let blocked = physics::travel(&self.terrain, &build, state, &mut mob.footing, &mut self.obstacles);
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
