//! Entities that come and go, and packs that reload.

use crate::components::{Mob, MobPlayer};
use crate::convert::{rotation_of, to_bevy, to_mobsmith, yaw_of};
use crate::events::settle;
use crate::mobs::Mobs;
use crate::movement::ask_for_step;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use mobsmith::EntityState;

/// The type that scripts see in a player that is no mob.
const PLAYER: &str = "host:player";

pub fn arrive(
    inserted: On<Insert, (Mob, MobPlayer)>,
    mut arrivals: Query<(Option<&Mob>, Has<MobPlayer>, &mut Transform)>,
    mut mobs: ResMut<Mobs>,
    mut commands: Commands,
) {
    let Ok((mob, is_player, mut transform)) = arrivals.get_mut(inserted.entity) else { return };
    let kind = mob.map_or(PLAYER, |mob| mob.kind());
    if let Some(index) =
        mobs.population.index_of(inserted.entity).filter(|index| *mobs.population.states[*index].kind == *kind)
    {
        let population = &mut mobs.population;
        let (state, body) = (&population.states[index], &mut population.bodies[index]);
        if std::mem::take(&mut body.awaits_transform) {
            (transform.translation, transform.rotation) = (to_bevy(state.position), rotation_of(state.yaw));
        }
        return body.is_player = is_player;
    }
    forget(&mut mobs, &mut commands, inserted.entity);
    let known = mobs.runtime.content().spawn(0, kind);
    if known.is_none() && mob.is_some() {
        warn!("no pack has the type `{kind}`, so it is drawn as a placeholder");
    }
    let mut state = known.unwrap_or_else(|| EntityState::new(0, kind));
    let (position, yaw) = (to_mobsmith(transform.translation), yaw_of(*transform.forward()));
    (state.position, state.yaw) = (position, yaw);
    let index = mobs.population.add(inserted.entity, state);
    mobs.population.bodies[index].is_player = is_player;
    let id = mobs.population.states[index].id;
    mobs.with_host(&mut commands, |runtime, host| runtime.spawned(host, id));
    if let Some(index) = mobs.population.index_of_id(id) {
        let population = &mut mobs.population;
        ask_for_step(&population.states[index], &mut population.bodies[index], position, yaw);
    }
    settle(&mut mobs, &mut commands);
}

pub fn mob_leaves(removed: On<Remove, Mob>, mut mobs: ResMut<Mobs>, mut commands: Commands) {
    forget(&mut mobs, &mut commands, removed.entity);
    let entity = removed.entity;
    // A player that is no longer a mob arrives again, as a plain one.
    commands.queue(move |world: &mut World| {
        if let Some(mut player) = world.get_entity_mut(entity).ok().filter(EntityWorldMut::contains::<MobPlayer>) {
            player.insert(MobPlayer);
        }
    });
}

pub fn player_leaves(
    removed: On<Remove, MobPlayer>,
    is_mob: Query<(), With<Mob>>,
    mut mobs: ResMut<Mobs>,
    mut commands: Commands,
) {
    match mobs.population.index_of(removed.entity).filter(|_| is_mob.contains(removed.entity)) {
        Some(index) => mobs.population.bodies[index].is_player = false,
        None => forget(&mut mobs, &mut commands, removed.entity),
    }
}

fn forget(mobs: &mut Mobs, commands: &mut Commands, entity: Entity) {
    if let Some(index) = mobs.population.index_of(entity) {
        let id = mobs.population.states[index].id;
        mobs.population.remove(index);
        mobs.with_host(commands, |runtime, host| runtime.despawned(host, id));
    }
}

pub fn reload(mut mobs: ResMut<Mobs>, mut commands: Commands) {
    let Some(reload) = mobs.runtime.update() else { return };
    match reload.refused.is_empty() {
        true => info!("reloaded {}", reload.applied.join(", ")),
        false => warn!("kept the last good version of {}", reload.refused.join(", ")),
    }
    let content = mobs.runtime.content().clone();
    mobs.population.states.iter_mut().for_each(|state| content.refresh(state));
    let ids: Vec<_> = mobs.population.states.iter().map(|state| state.id).collect();
    mobs.with_host(&mut commands, |runtime, host| runtime.refresh(host, &ids));
}

/// What has been logged: the diagnostics' texts, their count, and the content that they were of.
#[derive(Default)]
pub struct Logged(HashSet<String>, usize, Option<std::sync::Arc<mobsmith::Content>>);

/// Passes on what scripts print, and each new problem.
pub fn log(mut mobs: ResMut<Mobs>, mut logged: Local<Logged>) {
    mobs.runtime.take_printed().iter().for_each(|line| info!("[{}] {}", line.pack, line.text));
    let (content, count) = (mobs.runtime.content(), mobs.runtime.diagnostics().count());
    if logged.1 == count && logged.2.as_ref().is_some_and(|old| std::sync::Arc::ptr_eq(old, content)) {
        return;
    }
    let standing: Vec<_> =
        mobs.runtime.diagnostics().map(|problem| (problem.is_error(), problem.to_string())).collect();
    for (is_error, text) in standing.iter().filter(|(_, text)| !logged.0.contains(text)) {
        if *is_error { error!("{text}") } else { warn!("{text}") }
    }
    *logged = Logged(standing.into_iter().map(|(_, text)| text).collect(), count, Some(content.clone()));
}
