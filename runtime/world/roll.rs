//! The one pass over every entity that starts a tick.

use super::population::Population;
use super::pushing::Crowding;
use super::traits::Role;
use crate::host::Previous;

/// Who needs what in this tick.
#[derive(Default)]
pub(super) struct Roll {
    pub ticking: Vec<u64>,
    pub items: Vec<u64>,
    /// By index.
    pub pushers: Vec<usize>,
    pub crowding: Crowding,
}

impl Roll {
    /// It also notes where each entity starts the tick.
    pub fn call(&mut self, population: &mut Population) {
        self.ticking.clear();
        self.pushers.clear();
        self.items.clear();
        population.sweep();
        for (index, (state, mob)) in population.edit_all().enumerate() {
            mob.previous = Previous::of(state);
            if mob.traits.has_tick && state.is_alive() {
                self.ticking.push(state.id);
            }
            match mob.traits.role {
                Role::Mob | Role::Player if mob.traits.pushes == Some(true) => self.pushers.push(index),
                Role::Item => self.items.push(state.id),
                _ => {}
            }
        }
    }
}
