//! All that a person at the window can do to the world, as data, so that it can be recorded and done again.

use super::{PlayerInput, World};
use crate::{HostError, Id, Runtime};

/// Something that the first player does between two ticks.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Holds these keys down.
    Steer(PlayerInput),
    /// Turns its view to a yaw and a pitch, in degrees.
    Look(f32, f32),
    /// Presses a button once.
    Press(Button),
    /// Takes a slot of the hotbar in hand, from 0.
    Select(usize),
    /// Takes a block in hand.
    Hold(Id),
    /// Runs a console command, but not the ticks of a `step`.
    Command(String),
}

/// Each acts on what the player looks at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Button {
    /// Hits a mob, or breaks a block.
    Attack,
    /// Uses a mob, a block or an item, or places a block.
    Use,
    /// Takes a block in hand.
    Pick,
    /// Shoots.
    Shoot,
    /// Takes off, or drops.
    Fly,
    /// Turns the block in its hand.
    Turn,
}

impl Button {
    /// Each, with its name in tests.
    pub const ALL: [(Self, &str); 6] = [
        (Self::Attack, "attack"),
        (Self::Use, "use"),
        (Self::Pick, "pick"),
        (Self::Shoot, "shoot"),
        (Self::Fly, "fly"),
        (Self::Turn, "turn"),
    ];
}

impl World {
    /// Gives a command's reply. Any other action has none.
    pub fn act(&mut self, runtime: &mut Runtime, action: &Action) -> Result<String, HostError> {
        match (action, self.players.first_mut()) {
            (Action::Command(text), _) => return self.command_without_steps(runtime, text),
            (_, None) => return Err(HostError::new("this world has no player")),
            (Action::Steer(input), Some(player)) => player.set_input(*input),
            (Action::Look(yaw, pitch), Some(player)) => {
                (player.yaw, player.pitch) = (0.0, 0.0);
                player.look(*yaw, *pitch);
                if let Some(index) = self.population.index_of(player.id).filter(|_| player.is_puppet) {
                    let state = self.population.edit(index).0;
                    (state.yaw, state.head_pitch) = (player.yaw, player.pitch);
                }
            }
            (Action::Select(slot), Some(player)) => player.select(*slot),
            (Action::Hold(block), Some(player)) => {
                if !player.hold(block.clone()) {
                    return Err(HostError::new(
                        "every slot of the hotbar holds an item; `give ITEM -1` takes one away",
                    ));
                }
            }
            (Action::Press(Button::Attack), _) => drop(self.attack(runtime)),
            (Action::Press(Button::Use), _) => self.use_aimed(runtime),
            (Action::Press(Button::Pick), _) => self.pick_block(),
            (Action::Press(Button::Shoot), _) => drop(self.fire(runtime)),
            (Action::Press(Button::Fly), Some(player)) => player.toggle_flying(),
            (Action::Press(Button::Turn), Some(player)) => player.turn_held(),
        }
        Ok(String::new())
    }
}
