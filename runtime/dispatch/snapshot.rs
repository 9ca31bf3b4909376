//! Copies every entity's animation state out of the posing threads, and back into any number of them.

use super::Dispatcher;
use super::frame::SharedFrame;
use crate::content::Load;
use crate::defs::client::ClientStates;
use crate::defs::{Appearance, EntityType, LookProgram};
use crate::id::Id;
use crate::value::Value;
use foldhash::HashMap;

/// Both maps go by the type's id.
#[derive(Clone, Default)]
pub(crate) struct AnimationState {
    turn: u32,
    /// Each entity's id and `anim`.
    anims: HashMap<Id, Vec<(u64, Value)>>,
    /// Molang's variables and clocks, as each owner had them.
    clients: HashMap<Id, Vec<ClientStates>>,
}

fn advancing(kind: &EntityType) -> Option<&LookProgram> {
    let Appearance::Passes(look) = &kind.appearance else { return None };
    look.programs.first().filter(|program| program.def.advances)
}

impl Dispatcher {
    pub fn snapshot(&mut self, load: &Load) -> AnimationState {
        let mut state = AnimationState { turn: self.turn, ..AnimationState::default() };
        let frame = SharedFrame::new(load, &self.stopped, self.owners.len());
        for (worker, owner) in self.workers.iter_mut().zip(&mut self.owners) {
            for (index, kind) in load.content.types.iter().enumerate() {
                if let Some(program) = advancing(kind).filter(|_| owner.has_anims(index)) {
                    frame.run(program, owner.ids.owner, &mut worker.problems, |vm, warnings| {
                        let anims = vm.anims(program.def.index, warnings)?;
                        state.anims.entry(kind.id().clone()).or_default().extend(anims);
                        Ok(())
                    });
                }
                if let Some(states) = owner.clients[index].as_ref().filter(|states| !states.is_empty()) {
                    state.clients.entry(kind.id().clone()).or_default().push(states.clone());
                }
            }
        }
        state
    }

    pub fn restore(&mut self, load: &Load, state: &AnimationState) {
        self.turn = state.turn;
        let frame = SharedFrame::new(load, &self.stopped, self.owners.len());
        for (worker, owner) in self.workers.iter_mut().zip(&mut self.owners) {
            let ids = owner.ids;
            let is_own = |id: u64| ids.contains(id);
            for (index, kind) in load.content.types.iter().enumerate() {
                let mut anims =
                    state.anims.get(kind.id()).into_iter().flatten().filter(|(id, _)| is_own(*id)).peekable();
                // A VM is only entered when it has something to gain or to lose, since that may load a script.
                if let Some(program) = advancing(kind).filter(|_| owner.has_anims(index) || anims.peek().is_some()) {
                    owner.set_has_anims(index, true);
                    frame.run(program, owner.ids.owner, &mut worker.problems, |vm, _| {
                        vm.set_anims(program.def.index, state.turn, anims)
                    });
                }
                if let Some(states) = &mut owner.clients[index] {
                    *states = ClientStates::new(states.entity());
                    state.clients.get(kind.id()).into_iter().flatten().for_each(|old| states.adopt(old, is_own));
                }
            }
        }
    }
}
