//! The player: an entity that keys move, and that has a hotbar.

use super::steering::{NECK, heading_of};
use crate::block::Side;
use crate::host::wrapped;
use crate::{EntityState, Id};
use glam::Vec3;

const MAX_PITCH: f32 = 89.5;
const FIRST_HOTBAR: [&str; Player::SLOTS] =
    ["planks", "stairs", "slab", "log", "glass", "cobbles", "lantern", "poppy", "leaves"];

/// The keys that are down.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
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
    /// How many of the item in each slot it has. A block has 0, and never runs out.
    pub(super) counts: [u32; Self::SLOTS],
    pub(super) selected: usize,
    pub(super) facing: Option<Side>,
    pub(super) input: PlayerInput,
    /// So that a tap that falls between two ticks still jumps.
    pub(super) jump_tapped: bool,
    pub(super) swinging: bool,
    /// A test's, which looks where its entity is turned. The window's is turned to where it looks.
    pub(super) is_puppet: bool,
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
            counts: [0; Self::SLOTS],
            selected: 0,
            facing: None,
            input: PlayerInput::default(),
            jump_tapped: false,
            swinging: false,
            is_puppet: false,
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

    /// What [`Player::set_input`] last set.
    pub fn input(&self) -> PlayerInput {
        self.input
    }

    /// The keys that are down, and a jump that was tapped since the last tick.
    pub fn keys(&self) -> PlayerInput {
        PlayerInput { jump: self.input.jump || self.jump_tapped, ..self.input }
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
            self.pitch = (self.pitch + down).clamp(-MAX_PITCH, MAX_PITCH);
        }
    }

    /// Takes off, or drops.
    pub fn toggle_flying(&mut self) {
        self.flying = !self.flying;
    }

    /// Points an entity's head where the player looks, dragging its body along where the neck runs out.
    pub(super) fn turn_head(&self, state: &mut EntityState) {
        state.head_yaw = wrapped(self.yaw - state.yaw).clamp(-NECK, NECK);
        state.yaw = wrapped(self.yaw - state.head_yaw);
        state.head_pitch = self.pitch;
    }

    /// Sets the velocity that the keys ask for.
    pub(super) fn drive(&self, state: &mut EntityState, speed: f32, jump_speed: f32, swimming: bool) {
        let PlayerInput { forward, right, jump, descend, sprint } = self.keys();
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
