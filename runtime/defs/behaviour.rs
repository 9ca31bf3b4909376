//! Which functions of which packs run for an entity, a state or an event.

use crate::diagnostic::Span;
use crate::id::Id;

/// A function that a script registered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Callback {
    /// The index of its pack, in rank order. A script cannot know that, so linking fills it in.
    pub pack: usize,
    /// Its index among that pack's callbacks.
    pub index: usize,
}

impl Callback {
    pub fn in_pack(self, pack: usize) -> Self {
        Self { pack, ..self }
    }
}

fn add_up(all: &mut Vec<Callback>, more: &[Callback], pack: usize) {
    all.extend(more.iter().map(|callback| callback.in_pack(pack)));
}

/// An `on` table, sorted by the event's name. Those of one name are in the order that they were added.
#[derive(Clone, Debug, Default)]
pub(crate) struct Handlers(pub Vec<(Id, Callback)>);

impl Handlers {
    pub fn of<'a>(&'a self, event: &str) -> &'a [(Id, Callback)] {
        let from = &self.0[self.0.partition_point(|(name, _)| **name < *event)..];
        &from[..from.partition_point(|(name, _)| **name == *event)]
    }

    pub fn absorb(&mut self, more: &Self, pack: usize) {
        self.0.extend(more.0.iter().map(|(name, callback)| (name.clone(), callback.in_pack(pack))));
        self.0.sort_by(|a, b| a.0.cmp(&b.0));
    }
}

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub name: Id,
    pub enter: Vec<Callback>,
    pub tick: Vec<Callback>,
    pub leave: Vec<Callback>,
    pub on: Handlers,
    /// The ticks that it lasts, and the state that follows.
    pub ends: Option<(u32, Id)>,
}

#[derive(Clone, Debug)]
pub(crate) struct GoalDef {
    pub name: Id,
    /// Without one, it always holds.
    pub when: Option<Callback>,
    pub tick: Option<Callback>,
    /// For an export to find the nearest goal of another game by.
    pub properties: crate::value::EntityData,
}

/// Each list has the definition's own callback first, and then those of the packs that extend it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Behaviour {
    pub tick: Vec<Callback>,
    pub hurt: Vec<Callback>,
    /// For animation events.
    pub event: Vec<Callback>,
    pub on: Handlers,
    /// Sorted by name.
    pub states: Vec<State>,
    pub first_state: Option<Id>,
    /// The most urgent first.
    pub goals: Vec<GoalDef>,
}

impl Behaviour {
    #[inline]
    pub fn state_index(&self, name: &Id) -> Option<usize> {
        /// An entity's state shares its name's text, so among this many it is quicker found by address.
        const FEW: usize = 16;
        let shared = self.states.iter().take(FEW).position(|state| state.name.address() == name.address());
        shared.or_else(|| self.states.binary_search_by(|state| state.name.cmp(name)).ok())
    }

    pub fn state(&self, name: &str) -> Option<&State> {
        self.states.binary_search_by(|state| state.name.as_str().cmp(name)).ok().map(|index| &self.states[index])
    }

    pub fn state_names(&self) -> impl Iterator<Item = &str> {
        self.states.iter().map(|state| state.name.as_str())
    }

    /// The type's handlers, and each state's.
    pub fn all_handlers(&self) -> impl Iterator<Item = &Handlers> {
        self.states.iter().map(|state| &state.on).chain([&self.on])
    }

    /// Adds what one pack declared.
    pub fn absorb(&mut self, more: &Self, pack: usize) {
        add_up(&mut self.tick, &more.tick, pack);
        add_up(&mut self.hurt, &more.hurt, pack);
        add_up(&mut self.event, &more.event, pack);
        self.on.absorb(&more.on, pack);
        self.first_state = more.first_state.clone().or(self.first_state.take());
        let mut urgent = Vec::new();
        for GoalDef { name, when, tick, properties } in &more.goals {
            let [when, tick] = [when, tick].map(|callback| callback.map(|callback| callback.in_pack(pack)));
            let added = GoalDef { name: name.clone(), when, tick, properties: properties.clone() };
            match self.goals.iter_mut().find(|goal| goal.name == *name) {
                Some(goal) => *goal = added,
                None => urgent.push(added),
            }
        }
        self.goals.splice(..0, urgent);
        for added in &more.states {
            let at = self.states.binary_search_by(|state| state.name.cmp(&added.name)).unwrap_or_else(|at| {
                let (enter, tick, leave, on) = Default::default();
                self.states.insert(at, State { name: added.name.clone(), enter, tick, leave, on, ends: None });
                at
            });
            let state = &mut self.states[at];
            add_up(&mut state.enter, &added.enter, pack);
            add_up(&mut state.tick, &added.tick, pack);
            add_up(&mut state.leave, &added.leave, pack);
            state.on.absorb(&added.on, pack);
            state.ends = added.ends.clone().or(state.ends.take());
        }
    }
}

/// What an event must be about, or an entity must be. Each part that is given has to match.
#[derive(Clone, Debug, Default)]
pub(crate) struct Filter {
    pub kind: Option<Id>,
    /// One of the tags of the entity's type.
    pub tag: Option<String>,
    pub block: Option<Id>,
    pub item: Option<Id>,
}

/// One call of `Events.on`.
#[derive(Clone, Debug)]
pub(crate) struct Listener {
    pub event: Id,
    pub filter: Filter,
    pub callback: Callback,
    pub span: Option<Span>,
}

/// The `on` of a block's or an item's definition.
#[derive(Clone, Debug)]
pub(crate) struct OwnHandlers {
    pub id: Id,
    pub on: Handlers,
    pub span: Option<Span>,
}
