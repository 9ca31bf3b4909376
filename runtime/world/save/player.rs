//! What a player has beyond its entity, in a world's file.

use crate::Id;
use crate::block::Side;
use crate::world::{Player, PlayerInput, World};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedPlayer {
    /// Without one, it belongs to the first entity.
    #[serde(default)]
    id: Option<u64>,
    home: [f32; 3],
    yaw: f32,
    pitch: f32,
    flying: bool,
    hotbar: [Option<Id>; Player::SLOTS],
    #[serde(default)]
    counts: [u32; Player::SLOTS],
    selected: usize,
    #[serde(default)]
    facing: Option<Side>,
    #[serde(default)]
    input: PlayerInput,
    #[serde(default)]
    jump_tapped: bool,
    #[serde(default)]
    swinging: bool,
    #[serde(default)]
    is_puppet: bool,
}

impl SavedPlayer {
    pub fn of(player: &Player) -> Self {
        let Player {
            id,
            home,
            yaw,
            pitch,
            flying,
            counts,
            selected,
            facing,
            input,
            jump_tapped,
            swinging,
            is_puppet,
            ..
        } = *player;
        let (id, home, hotbar) = (Some(id), home.into(), player.hotbar.clone());
        Self { id, home, yaw, pitch, flying, hotbar, counts, selected, facing, input, jump_tapped, swinging, is_puppet }
    }

    pub fn add_to(self, world: &mut World) -> Result<(), &'static str> {
        let id = self.id.or(world.population.states.first().map(|state| state.id));
        let (id, index) =
            id.and_then(|id| Some((id, world.population.index_of(id)?))).ok_or("its player has no entity")?;
        if world.players.last().is_some_and(|last| last.id >= id) {
            return Err("its players are out of order");
        }
        let Self { flying, hotbar, counts, facing, input, jump_tapped, swinging, is_puppet, .. } = self;
        let (selected, new) = (self.selected % Player::SLOTS, Player::new(id, self.home.into()));
        let mut player = Player {
            pitch: 0.0,
            flying,
            hotbar,
            counts,
            selected,
            facing,
            input,
            jump_tapped,
            swinging,
            is_puppet,
            ..new
        };
        player.look(self.yaw, self.pitch);
        world.enrol(player, index);
        Ok(())
    }
}
