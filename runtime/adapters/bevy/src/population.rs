//! The entities that scripts know, by Bevy's name for each and by their own.

use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use mobsmith::EntityState;

/// What the plugin keeps beside an entity's state.
pub struct Body {
    pub entity: Entity,
    pub is_player: bool,
    /// False for a player that is no mob, and while Bevy hides it.
    pub is_drawn: bool,
    pub has_died: bool,
    /// From a script's spawning it until Bevy has, by when the script may have turned or moved it.
    pub awaits_transform: bool,
    /// Whole ticks, as scripts see it. Its state's age is between two of them while it is drawn.
    pub age: f64,
    /// Where `moveTo` or `wander` has sent it.
    pub destination: Option<Vec3>,
    /// The tick at which it next thinks of wandering.
    pub rests_until: f64,
    /// The move and the turn that the last tick asked for, and what is left of each. Frames share them out.
    pub step: Vec4,
    pub step_left: Vec4,
    /// Those of its `Transform` when that was last read.
    pub last_place: Option<Vec3>,
    pub rotation: Quat,
    pub is_tilted: bool,
    pub scale: f32,
}

/// States stand side by side, as the runtime takes them.
#[derive(Default)]
pub struct Population {
    pub states: Vec<EntityState>,
    pub bodies: Vec<Body>,
    by_entity: EntityHashMap<usize>,
    by_id: HashMap<u64, usize>,
    last_id: u64,
}

impl Population {
    pub fn index_of(&self, entity: Entity) -> Option<usize> {
        self.by_entity.get(&entity).copied()
    }

    pub fn index_of_id(&self, id: u64) -> Option<usize> {
        self.by_id.get(&id).copied()
    }

    pub fn id_of(&self, entity: Entity) -> Option<u64> {
        Some(self.states[self.index_of(entity)?].id)
    }

    pub fn entity_of(&self, id: u64) -> Option<Entity> {
        Some(self.bodies[self.index_of_id(id)?].entity)
    }

    /// Gives it an id of its own, since Bevy's have more bits than Lua's numbers. Returns its index.
    pub fn add(&mut self, entity: Entity, mut state: EntityState) -> usize {
        let index = self.states.len();
        self.last_id += 1;
        state.id = self.last_id;
        self.by_entity.insert(entity, index);
        self.by_id.insert(state.id, index);
        self.states.push(state);
        self.bodies.push(Body {
            entity,
            is_player: false,
            is_drawn: false,
            has_died: false,
            awaits_transform: false,
            age: 0.0,
            destination: None,
            rests_until: 0.0,
            step: Vec4::ZERO,
            step_left: Vec4::ZERO,
            last_place: None,
            rotation: Quat::NAN,
            is_tilted: false,
            scale: 1.0,
        });
        index
    }

    pub fn remove(&mut self, index: usize) {
        self.by_entity.remove(&self.bodies.swap_remove(index).entity);
        self.by_id.remove(&self.states.swap_remove(index).id);
        if let Some((body, state)) = self.bodies.get(index).zip(self.states.get(index)) {
            self.by_entity.insert(body.entity, index);
            self.by_id.insert(state.id, index);
        }
    }
}
