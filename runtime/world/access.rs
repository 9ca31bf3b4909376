//! The world as scripts reach it.

use super::clock::Deferred;
use super::{PlayerInput, World};
use crate::block::Side;
use crate::navigation::Voxels;
use crate::{EntityState, Hit, Host, HostError, Id, Input, Nearby, Shot};
use glam::{IVec3, Vec3};

fn unknown(what: &str, id: &Id, help: Option<String>) -> HostError {
    HostError::new(format!("unknown {what} `{id}`{}", help.map(|help| format!("; {help}")).unwrap_or_default()))
}

fn check_finite(what: &str, vector: Vec3) -> Result<(), HostError> {
    if vector.is_finite() { Ok(()) } else { Err(HostError::new(format!("{what} must be three finite numbers"))) }
}

impl Host for World {
    #[inline]
    fn entity(&self, id: u64) -> Option<&EntityState> {
        self.population.index_of(id).map(|index| &self.population.states[index])
    }

    #[inline]
    fn entity_mut(&mut self, id: u64) -> Option<&mut EntityState> {
        self.population.index_of(id).map(|index| self.population.edit(index).0)
    }

    fn spawn(&mut self, kind: &Id, position: Vec3) -> Result<u64, HostError> {
        check_finite("a position", position)?;
        self.population.check_room(1)?;
        let id = self.population.last_id + 1;
        let state = self.content.spawn(id, kind);
        let mut state = state.ok_or_else(|| unknown("entity type", kind, self.content.suggest_entity(kind)))?;
        state.position = position;
        state.on_ground = self.terrain.ground_below(position, 0.0).is_some();
        self.population.add(state, &self.content);
        Ok(id)
    }

    fn remove(&mut self, id: u64) -> Result<(), HostError> {
        if self.player_with_id(id).is_ok() {
            return Err(HostError::new("the player cannot be removed"));
        }
        if let Some(index) = self.population.index_of(id) {
            self.population.remove(index);
        }
        Ok(())
    }

    fn wander(&mut self, id: u64) -> Result<(), HostError> {
        self.population.require(id).map(|index| self.population.mobs[index].steering.wandering = true)
    }

    fn move_to(&mut self, id: u64, target: Vec3) -> Result<(), HostError> {
        check_finite("a target", target)?;
        self.population.require(id).map(|index| self.population.mobs[index].steering.errand = Some(target))
    }

    fn damage(&mut self, hit: Hit) -> Result<(), HostError> {
        self.defer(Deferred::Hit(hit))
    }

    fn near(&mut self, id: u64, radius: f32) -> Result<Vec<u64>, HostError> {
        let centre = self.population.states[self.population.require(id)?].position;
        self.search(&Nearby { centre, radius, around: Some(id), limit: usize::MAX, admits: &|_| true })
    }

    fn search(&mut self, wanted: &Nearby) -> Result<Vec<u64>, HostError> {
        Ok(self.population.near(wanted))
    }

    fn players(&self) -> Result<Vec<u64>, HostError> {
        Ok(self.players.iter().map(|player| player.id()).collect())
    }

    fn delivers_events(&self) -> bool {
        true
    }

    fn shoot(&mut self, shot: &Shot) -> Result<Option<Hit>, HostError> {
        self.aim(shot, None).map(|hit| self.defer(Deferred::Hit(hit.clone())).map(|()| hit)).transpose()
    }

    fn trace(&mut self, shot: &Shot) -> Result<Option<Hit>, HostError> {
        Ok(self.aim(shot, None))
    }

    fn voxels(&self) -> Option<&dyn Voxels> {
        Some(&self.terrain)
    }

    fn daytime(&self) -> Result<f32, HostError> {
        Ok(self.day.time())
    }

    fn input(&self, player: u64) -> Option<Input> {
        let PlayerInput { forward, right, jump, descend, sprint } = self.player_with_id(player).ok()?.keys();
        Some(Input { forward, strafe: right, jump, sneak: descend, sprint })
    }

    fn held(&self, player: u64) -> Option<&Id> {
        self.player_with_id(player).ok()?.held()
    }

    fn count_items(&self, player: u64, item: &Id) -> Result<u32, HostError> {
        Ok(self.player_with_id(player)?.count(item))
    }

    fn add_items(&mut self, player: u64, item: &Id, count: i64) -> Result<bool, HostError> {
        Ok(self.player_with_id_mut(player)?.add_items(item, count))
    }

    fn block(&self, at: IVec3) -> Result<Option<(Id, Side)>, HostError> {
        Ok(self.terrain.get(at).map(|placed| (placed.id.clone(), placed.facing)))
    }

    fn set_block(&mut self, at: IVec3, block: Option<&Id>, facing: Option<Side>) -> Result<(), HostError> {
        let Some(id) = block else { return self.terrain.set(at, 0) };
        let blocks = self.content.blocks();
        let block = blocks.get(id).ok_or_else(|| unknown("block", id, blocks.suggest(id)))?;
        let cell = self.terrain.cell_for(id, facing.unwrap_or(block.facing()), blocks)?;
        self.terrain.set(at, cell)
    }

    fn has_command(&self, name: &str) -> bool {
        self.is_own_command(name)
    }

    fn command(&mut self, text: &str) -> Result<String, HostError> {
        self.run_script_command(text)
    }
}
