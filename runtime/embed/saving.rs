//! What is under way, out of a runtime and back in: for a save, and for rolling back.

use super::Runtime;
use crate::diagnostic::Diagnostic;
use crate::dispatch::AnimationState;
use crate::host::{EntityState, Host};
use crate::id::Id;
use crate::ledger::SavedState;
use foldhash::HashMap;

/// A runtime at one moment, in memory: its [`SavedState`], and every entity's animation state. Only the local
/// variables of scripts are left out.
#[derive(Clone)]
pub struct Snapshot {
    saved: SavedState,
    animation: AnimationState,
    host_clip_times: HashMap<(u64, Id), f32>,
}

impl Runtime {
    /// What packs have under way, to store with the world. Give it the entities that are stored too.
    pub fn save<'a>(&self, entities: impl IntoIterator<Item = &'a EntityState>) -> SavedState {
        let mut saved = SavedState::new(self.behaviour.ledger.clone());
        for entity in entities {
            saved.states.extend(entity.entered_state().map(|name| (entity.id, name.clone(), entity.state_ticks())));
            saved.clips.extend((!entity.played().is_empty()).then(|| (entity.id, entity.played().to_vec())));
            saved.paces.extend((entity.pace() != 1.0).then(|| (entity.id, entity.pace())));
        }
        saved
    }

    /// Replaces all that is under way. Call it once the host has its entities again. No callback runs, and what belongs
    /// to an absent pack is kept until that returns.
    pub fn load(&mut self, host: &mut dyn Host, saved: SavedState) {
        // Scripts that a reload replaced may still have writes for the ledger that is about to go.
        self.scope(host);
        self.behaviour.adopt(saved.ledger, &self.load);
        let mut lost = 0;
        for (id, name, ticks) in saved.states {
            host.entity_mut(id).map_or_else(|| lost += 1, |entity| entity.set_state(Some(&name), ticks));
        }
        for (id, clips) in saved.clips {
            host.entity_mut(id).into_iter().for_each(|entity| entity.played_mut().clone_from(&clips));
            self.behaviour.ledger.playing.insert(id);
        }
        for (id, pace) in saved.paces {
            host.entity_mut(id).into_iter().for_each(|entity| entity.set_pace(pace));
        }
        if lost > 0 {
            let message = format!("the host lacks {lost} of the entities that were saved, so their states are lost");
            self.report(Diagnostic::warning(message).with_help("call `Runtime::load` after adding the entities"));
        }
    }

    /// For a rollback or a replay. The host copies its own entities.
    pub fn snapshot<'a>(&mut self, entities: impl IntoIterator<Item = &'a EntityState>) -> Snapshot {
        Snapshot {
            saved: self.save(entities),
            animation: self.animation(),
            host_clip_times: self.host_clip_times.clone(),
        }
    }

    /// Goes back to a snapshot of this runtime or another, once the host has put its entities back. The packs may have
    /// been reloaded since.
    pub fn restore(&mut self, host: &mut dyn Host, snapshot: &Snapshot) {
        self.load(host, snapshot.saved.clone());
        self.set_animation(&snapshot.animation);
        self.host_clip_times.clone_from(&snapshot.host_clip_times);
    }

    pub(crate) fn animation(&mut self) -> AnimationState {
        let animation = self.dispatcher.snapshot(&self.load);
        self.collect_problems();
        animation
    }

    pub(crate) fn set_animation(&mut self, animation: &AnimationState) {
        self.dispatcher.restore(&self.load, animation);
        self.collect_problems();
    }
}
