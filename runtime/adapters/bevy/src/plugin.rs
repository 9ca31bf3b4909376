//! What the plugin adds to an app, and in what order it runs.

use crate::mobs::Mobs;
use crate::tick::TICKS_A_SECOND;
use crate::{draw, events, lifecycle, locators, movement, tick};
use bevy::prelude::*;
use mobsmith::pack::PackSource;
use mobsmith::{Runtime, RuntimeBuilder, Watch};
use std::sync::Mutex;

/// Loads packs, and runs and draws their mobs. Add it after Bevy's own plugins. Without Bevy's assets, as on a server, it
/// only runs them.
pub struct MobsmithPlugin {
    /// Bevy builds a plugin through a shared reference.
    builder: Mutex<Option<RuntimeBuilder>>,
}

/// The plugin's systems, in the order that they run. All are in `PostUpdate`, before transforms are propagated.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MobSystems {
    /// Takes up saved packs, and runs the ticks that are due.
    Scripts,
    /// Moves mobs, reads their transforms, and moves animation on.
    Movement,
    /// Places what rides on locators, and poses every mob.
    Posing,
}

impl MobsmithPlugin {
    /// Loads a pack, or a folder of packs, and reloads it as it is saved.
    pub fn new(packs: impl Into<PackSource>) -> Self {
        Runtime::builder().pack(packs).watch(Watch::Events).into()
    }
}

/// For several sources, a game's own modules, limits or threads.
impl From<RuntimeBuilder> for MobsmithPlugin {
    fn from(builder: RuntimeBuilder) -> Self {
        Self { builder: Mutex::new(Some(builder)) }
    }
}

impl Plugin for MobsmithPlugin {
    /// # Panics
    ///
    /// When a pack's path leads nowhere. A fault in a pack is only logged.
    fn build(&self, app: &mut App) {
        let builder = self.builder.lock().ok().and_then(|mut builder| builder.take()).expect("a plugin is built once");
        let runtime = builder.build().unwrap_or_else(|error| panic!("mobsmith cannot start: {error}"));
        let sets = (MobSystems::Scripts, MobSystems::Movement, MobSystems::Posing);
        app.insert_resource(Mobs::new(runtime))
            .add_observer(lifecycle::arrive)
            .add_observer(lifecycle::mob_leaves)
            .add_observer(lifecycle::player_leaves)
            .add_observer(events::send)
            .add_observer(events::hurt)
            .configure_sets(PostUpdate, sets.chain().before(TransformSystems::Propagate))
            .add_systems(PostUpdate, (lifecycle::reload, tick::run_ticks).chain().in_set(MobSystems::Scripts))
            .add_systems(PostUpdate, (movement::follow_transforms, advance).chain().in_set(MobSystems::Movement))
            .add_systems(PostUpdate, locators::place_riders.in_set(MobSystems::Posing))
            .add_systems(Last, lifecycle::log);
        if app.world().contains_resource::<Assets<Mesh>>() && app.world().contains_resource::<Assets<Image>>() {
            draw::build(app, MobSystems::Posing);
        }
    }
}

fn advance(mut mobs: ResMut<Mobs>) {
    let Mobs { runtime, population, particles, frame_ticks, .. } = &mut *mobs;
    runtime.advance(*frame_ticks / TICKS_A_SECOND, &population.states);
    particles.advance(runtime.content(), *frame_ticks / TICKS_A_SECOND);
}
