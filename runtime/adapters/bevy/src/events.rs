//! Events between a game and its scripts.

use crate::mobs::Mobs;
use bevy::prelude::*;
use mobsmith::{EntityState, Hit, Id, Runtime, Value};

/// Trigger it to run scripts' handlers. Built-in events such as `interact` go by their bare names, and a game's own
/// start with `host:`.
#[derive(Event, Clone, Debug)]
pub struct ToScripts {
    event: mobsmith::Event,
    about: Option<Entity>,
    entities: Vec<(String, Entity)>,
}

impl ToScripts {
    /// An event about no entity, with no data.
    pub fn new(name: impl Into<Id>) -> Self {
        Self { event: mobsmith::Event::new(name), about: None, entities: Vec::new() }
    }

    /// Reaches that mob's own handlers too.
    #[must_use]
    pub fn about(self, entity: Entity) -> Self {
        Self { about: Some(entity), ..self }
    }

    /// Sets `event.data`.
    #[must_use]
    pub fn with_data(self, data: impl Into<Value>) -> Self {
        Self { event: self.event.with_data(data), ..self }
    }

    /// Adds a field that is an entity, such as `player`.
    #[must_use]
    pub fn with_entity(mut self, key: &str, entity: Entity) -> Self {
        self.entities.push((key.into(), entity));
        self
    }
}

/// A script has emitted an event, or one of its timers has run out.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct FromScripts {
    /// With its pack's namespace.
    pub name: Id,
    /// The mob that it is about, while that exists.
    pub entity: Option<Entity>,
    /// `event.data`, as its handlers left it.
    pub data: Value,
}

/// Trigger it to strike a mob or a player. Scripts may change or cancel the blow before its health goes down.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Hurt {
    /// What is struck.
    pub entity: Entity,
    /// In hit points.
    pub damage: f32,
    /// What struck it.
    pub attacker: Option<Entity>,
}

impl Hurt {
    /// A blow from no one.
    pub fn new(entity: Entity, damage: f32) -> Self {
        Self { entity, damage, attacker: None }
    }

    /// Sets [`attacker`](Self::attacker).
    #[must_use]
    pub fn by(self, attacker: Entity) -> Self {
        Self { attacker: Some(attacker), ..self }
    }
}

/// A mob's or a player's health has run out. A mob falls over, and is despawned a second later.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Died {
    /// What died.
    pub entity: Entity,
    /// What struck the last blow.
    pub attacker: Option<Entity>,
}

/// A sound or a burst of particles has started. The plugin draws particles, and leaves sound to the game.
#[derive(Event, Clone, Debug, Deref)]
pub struct EffectStarted(mobsmith::Effect);

pub(crate) fn send(sent: On<ToScripts>, mut mobs: ResMut<Mobs>, mut commands: Commands) {
    let (mut event, population) = (sent.event.clone(), &mobs.population);
    event.entity = sent.about.and_then(|entity| population.id_of(entity));
    if let Some(stranger) = sent.about.filter(|_| event.entity.is_none()) {
        return warn!("`{}` was not sent: {stranger} is no mob or player", event.name);
    }
    let mut event =
        sent.entities.iter().fold(event, |event, (key, entity)| event.with_entity(key, population.id_of(*entity)));
    mobs.with_host(&mut commands, |runtime, host| runtime.emit(host, &mut event));
    settle(&mut mobs, &mut commands);
}

pub(crate) fn hurt(blow: On<Hurt>, mut mobs: ResMut<Mobs>, mut commands: Commands) {
    let Some(id) = mobs.population.id_of(blow.entity) else { return };
    let mut hit = Hit::new(id, blow.damage);
    hit.attacker = blow.attacker.and_then(|attacker| mobs.population.id_of(attacker));
    mobs.surroundings.hits.push(hit);
    settle(&mut mobs, &mut commands);
}

/// Call once scripts have run. It lands their blows, and passes on what they have emitted.
pub(crate) fn settle(mobs: &mut Mobs, commands: &mut Commands) {
    for _ in 0..Runtime::ROUNDS {
        for mut hit in std::mem::take(&mut mobs.surroundings.hits) {
            mobs.with_host(commands, |runtime, host| {
                if host.entity(hit.entity).is_some_and(|victim| victim.health > 0.0) {
                    runtime.hurt(host, &mut hit);
                }
                if let Some(victim) =
                    host.entity_mut(hit.entity).filter(|victim| victim.health > 0.0 && hit.damage > 0.0)
                {
                    (victim.health, victim.hurt_time) =
                        ((victim.health - hit.damage).max(0.0), EntityState::HURT_TICKS);
                }
            });
            note_death(mobs, commands, hit.entity, hit.attacker);
        }
    }
    for mobsmith::Event { name, entity, data, .. } in mobs.runtime.take_emitted() {
        commands.trigger(FromScripts { name, entity: entity.and_then(|id| mobs.population.entity_of(id)), data });
    }
    for effect in mobs.runtime.take_effects() {
        if !mobs.particles.add(mobs.runtime.content(), &effect) {
            warn_once!(
                "some particles were left out: the limit is {} at once",
                mobs.runtime.content().limits().particles
            );
        }
        commands.trigger(EffectStarted(effect));
    }
}

/// Does nothing for an entity that lives, or whose death has been told.
pub(crate) fn note_death(mobs: &mut Mobs, commands: &mut Commands, id: u64, attacker: Option<u64>) {
    let is_dead = |mobs: &Mobs, index: &usize| mobs.population.states[*index].health <= 0.0;
    let Some(index) = mobs.population.index_of_id(id).filter(|index| is_dead(mobs, index)) else { return };
    if !std::mem::replace(&mut mobs.population.bodies[index].has_died, true) {
        let died = Died {
            entity: mobs.population.bodies[index].entity,
            attacker: attacker.and_then(|id| mobs.population.entity_of(id)),
        };
        mobs.with_host(commands, |runtime, host| runtime.died(host, id, attacker));
        // A handler may have given it health again.
        if mobs.population.index_of_id(id).is_none_or(|index| is_dead(mobs, &index)) {
            commands.trigger(died);
        }
    }
}
