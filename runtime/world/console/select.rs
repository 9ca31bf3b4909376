//! Which entities a selector means.

use crate::world::World;
use crate::world::traits::Role;
use crate::{HostError, Id};

impl World {
    /// The indices of the living entities that `selector` picks. Picking none is an error.
    pub(super) fn select(&self, selector: &str) -> Result<Vec<usize>, HostError> {
        if let Ok(id) = selector.parse() {
            return self.population.require(id).map(|index| vec![index]);
        }
        let unknown =
            || HostError::new(format!("`{selector}` is no target: write @s, @n, @e, @e[type=ID] or an entity's id"));
        let (base, kind) = match selector.split_once('[') {
            Some((base, filter)) => {
                let name = filter.strip_prefix("type=").and_then(|rest| rest.strip_suffix(']')).ok_or_else(unknown)?;
                (base, Some(self.selected_kind(name)?))
            }
            None => (selector, None),
        };
        let (states, mobs) = (&self.population.states, &self.population.mobs);
        let is_player = |index: usize| mobs[index].traits.role == Role::Player;
        let mut all = (0..states.len()).filter(|&index| {
            !mobs[index].removed && states[index].is_alive() && kind.is_none_or(|kind| states[index].kind == *kind)
        });
        let distance = |index: &usize| states[*index].position.distance_squared(self.origin());
        let found: Vec<_> = match base {
            "@e" => all.collect(),
            "@n" => Vec::from_iter(all.filter(|&i| !is_player(i)).min_by(|a, b| distance(a).total_cmp(&distance(b)))),
            "@s" if self.players.is_empty() => {
                return Err(HostError::new("`@s` is the player, and this world has none"));
            }
            "@s" => Vec::from_iter(all.find(|&index| states[index].id == self.players[0].id)),
            _ => return Err(unknown()),
        };
        if found.is_empty() { Err(HostError::new(format!("no entity matches `{selector}`"))) } else { Ok(found) }
    }

    /// Entities of an absent pack can be picked too, by their full id.
    fn selected_kind(&self, name: &str) -> Result<&Id, HostError> {
        self.resolve("entity type", name, self.content.entity_ids())
            .or_else(|error| self.entities().map(|state| &state.kind).find(|kind| kind.as_str() == name).ok_or(error))
    }
}
