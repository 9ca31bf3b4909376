//! What lasts from one callback to the next.

use super::stops::Stops;
use crate::anim::AnimationEvent;
use crate::content::Load;
use crate::diagnostic::{Diagnostic, ProblemLog};
use crate::host::Event;
use crate::ledger::Ledger;
use crate::memory::MemoryPool;
use crate::script::Scripts;
use foldhash::{HashMap, HashSet};
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

pub(crate) struct BehaviourState {
    /// All of it that a save holds.
    pub ledger: Ledger,
    pub seed: u64,
    /// What callbacks of any kind have caused since the last reload.
    pub problems: ProblemLog,
    pub memory: MemoryPool,
    pub stops: Stops,
    /// The packs' own events that have been delivered and that the host has not taken: up to the start of the latest
    /// tick, and since.
    pub emitted: [Vec<Event>; 2],
    /// By the index of a type, and by that of a state: the ids to tick. Kept so that a tick allocates nothing.
    pub(super) ticking: Vec<Vec<u64>>,
    pub(super) in_state: Vec<Vec<u64>>,
    /// The commands that are running, outermost first.
    pub(super) commands: Vec<String>,
    /// The entities whose `leave` is running, and how many changes of state are.
    pub(super) leaving: Vec<u64>,
    pub(super) state_depth: usize,
    /// The indices of the packs whose scripts may be holding on to some `data`.
    pub(super) keepers: BTreeSet<usize>,
    /// Such scripts that a reload has replaced. What they last wrote has yet to be taken up.
    pub(super) retired: Vec<Scripts>,
    /// By pack: what its callbacks have taken, one at a time, since the last tick. And when the latest ended.
    pub(super) queue_time: HashMap<usize, Duration>,
    pub(super) latest_call: Instant,
}

impl BehaviourState {
    pub fn new(load: &Load, seed: u64) -> Self {
        Self {
            ledger: Ledger::default(),
            seed,
            problems: ProblemLog::default(),
            memory: MemoryPool::new(load.content.limits().entity_memory),
            stops: Stops::default(),
            emitted: Default::default(),
            ticking: Vec::new(),
            in_state: Vec::new(),
            commands: Vec::new(),
            leaving: Vec::new(),
            state_depth: 0,
            keepers: BTreeSet::new(),
            retired: Vec::new(),
            queue_time: HashMap::default(),
            latest_call: Instant::now(),
        }
    }

    pub fn reload(&mut self, old: &Load, new: &Load) {
        (self.problems, self.stops) = Default::default();
        self.queue_time.clear();
        let keepers: Vec<_> = std::mem::take(&mut self.keepers).into_iter().map(|pack| &old.scripts[pack]).collect();
        let kept: HashSet<_> = keepers.iter().map(|scripts| scripts.identity()).collect();
        let running: HashSet<_> = new.scripts.iter().map(Scripts::identity).collect();
        self.keepers.extend((0..new.scripts.len()).filter(|&pack| kept.contains(&new.scripts[pack].identity())));
        self.retired.extend(keepers.into_iter().filter(|scripts| !running.contains(&scripts.identity())).cloned());
        self.meet(new);
    }

    /// Puts a saved ledger in the place of this one.
    pub fn adopt(&mut self, ledger: Ledger, load: &Load) {
        (self.ledger, self.emitted) = (ledger, Default::default());
        self.ledger.charge(&self.memory);
        self.meet(load);
    }

    /// Call when either the ledger or the packs have changed under the other.
    fn meet(&mut self, load: &Load) {
        self.ledger.timers.unpark(self.ledger.time);
        for setting in load.content.settings() {
            if let Some(Err(why)) = self.ledger.settings.get(&setting.id).map(|value| setting.check(value)) {
                self.report(
                    load,
                    Diagnostic::warning(format!("the default stands in for this world's value: {why}"))
                        .at(&setting.span),
                );
            }
        }
    }

    pub fn report(&mut self, load: &Load, problem: Diagnostic) {
        if load.content.shows(&problem) && !load.identities.contains(&problem.identity()) {
            self.problems.add(problem, load.content.limits().diagnostics);
        }
    }

    /// Takes events whose entities have an `event` callback, for the next tick.
    pub fn queue_events(&mut self, load: &Load, events: &mut Vec<AnimationEvent>) {
        let limit = load.content.limits().queued_events;
        let room = limit.saturating_sub(self.ledger.animation_events.len());
        if let Some(lost) = events.get(room) {
            let message =
                format!("the limit of {limit} animation events wait for a tick, so later ones reach no `event`");
            self.report(load, Diagnostic::warning(message).in_pack(lost.source.namespace()));
        }
        self.ledger.animation_events.extend(events.drain(..).take(room));
    }
}
