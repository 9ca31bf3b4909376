//! The animation state of the entities of certain ids. There is one owner for each posing thread.

use super::frame::SharedFrame;
use crate::anim::AnimationEvent;
use crate::content::Content;
use crate::defs::Appearance;
use crate::defs::client::{Animator, ClientStates};
use crate::diagnostic::Diagnostic;
use crate::host::{Crowd, TimeStep};
use crate::script::Drawing;
use std::sync::atomic::{AtomicBool, Ordering};

/// Entities with neighbouring ids share an owner, so that a small world needs only one.
const IDS_IN_A_RUN: u64 = 1024;

/// Which ids an owner has.
#[derive(Clone, Copy)]
pub(super) struct Ids {
    /// Its place among the owners, which is also its copy of each VM.
    pub owner: usize,
    pub owners: usize,
}

#[inline]
pub(super) fn owner_of(id: u64, owners: usize) -> usize {
    if owners == 1 { 0 } else { ((id / IDS_IN_A_RUN) as u32 % owners as u32) as usize }
}

/// A quicker way to know that two ids have the same owner.
#[inline]
pub(super) fn are_in_one_run(id: u64, other: u64) -> bool {
    id / IDS_IN_A_RUN == other / IDS_IN_A_RUN
}

impl Ids {
    #[inline]
    pub fn contains(self, id: u64) -> bool {
        owner_of(id, self.owners) == self.owner
    }
}

/// Only `advance` changes it, so any number of threads can draw its entities at once.
pub(super) struct Owner {
    pub ids: Ids,
    /// By type: whether its scripts may hold some entity's `anim`. Drawing an entity gives it one.
    has_anims: Vec<AtomicBool>,
    /// By type.
    pub clients: Vec<Option<ClientStates>>,
    pub events: Vec<AnimationEvent>,
    /// Those of them whose entity's type has an `event` callback.
    pub heard_events: Vec<AnimationEvent>,
}

impl Owner {
    pub fn new(ids: Ids) -> Self {
        Self { ids, has_anims: Vec::new(), clients: Vec::new(), events: Vec::new(), heard_events: Vec::new() }
    }

    pub fn reload(&mut self, content: &Content) {
        // A VM that the reload left alone still holds them.
        let has_anims = !self.has_anims.is_empty();
        self.has_anims = content.types.iter().map(|_| has_anims.into()).collect();
        let mut old: foldhash::HashMap<_, _> =
            self.clients.drain(..).flatten().map(|states| (states.entity().id.clone(), states)).collect();
        self.clients.extend(content.types.iter().map(|kind| {
            let Appearance::Client(look) = &kind.appearance else { return None };
            let old = old.remove(&look.entity.id);
            Some(old.map_or_else(|| ClientStates::new(&look.entity), |old| old.carry_over(&look.entity)))
        }));
    }

    pub fn has_anims(&self, kind: usize) -> bool {
        self.has_anims[kind].load(Ordering::Relaxed)
    }

    pub fn set_has_anims(&self, kind: usize, has_any: bool) {
        self.has_anims[kind].store(has_any, Ordering::Relaxed);
    }

    /// Moves one packet on.
    pub fn advance(
        &mut self,
        frame: &SharedFrame,
        (kind, crowd): (usize, Crowd),
        step: TimeStep,
        animator: &mut Animator,
        problems: &mut Vec<Diagnostic>,
    ) {
        let entity_type = &frame.content.types[kind];
        match (&entity_type.appearance, &mut self.clients[kind]) {
            (Appearance::Passes(look), _) => {
                self.set_has_anims(kind, true);
                for program in look.programs.iter().filter(|program| program.def.advances) {
                    frame.run(program, self.ids.owner, problems, |vm, _| {
                        vm.advance(program.def.index, Drawing { crowd, assets: &frame.content.assets }, step)
                    });
                }
            }
            (Appearance::Client(look), Some(states)) => {
                let before = self.events.len();
                crowd.iter().for_each(|entity| animator.advance(&look.entity, states, entity, step, &mut self.events));
                if !entity_type.def.behaviour.event.is_empty() {
                    self.heard_events.extend_from_slice(&self.events[before..]);
                }
                animator.take_warnings(problems);
            }
            (Appearance::Client(_), None) => {}
        }
    }

    /// Forgets the entities that were not advanced in this turn.
    pub fn end_turn(&mut self, frame: &SharedFrame, turn: u32, problems: &mut Vec<Diagnostic>) {
        for (index, kind) in frame.content.types.iter().enumerate().filter(|(index, _)| self.has_anims(*index)) {
            let Appearance::Passes(look) = &kind.appearance else { continue };
            for program in look.programs.iter().filter(|program| program.def.advances) {
                frame.run(program, self.ids.owner, problems, |vm, _| {
                    vm.end_turn(program.def.index, turn).map(|has_any| self.set_has_anims(index, has_any))
                });
            }
        }
        self.clients.iter_mut().flatten().for_each(|states| states.sweep(turn));
    }
}
