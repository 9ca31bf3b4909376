//! What lasts from one callback to the next.

use crate::anim::AnimationEvent;
use crate::content::Load;
use crate::diagnostic::{Diagnostic, ProblemLog};
use crate::memory::MemoryPool;
use foldhash::{HashMap, HashSet};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Callback {
    Tick,
    Hurt,
    Event,
}

pub(crate) struct BehaviourState {
    /// What callbacks of any kind have caused since the last reload.
    pub problems: ProblemLog,
    pub memory: MemoryPool,
    /// By the index of a type: the callbacks that an error has stopped until the next reload.
    pub(super) stopped: HashSet<(usize, Callback)>,
    /// By the index of a type: the ids to tick.
    pub(super) ticking: Vec<Vec<u64>>,
    pub(super) events: Vec<AnimationEvent>,
    /// The commands that are running, outermost first.
    pub(super) commands: Vec<String>,
    /// The indices of the packs whose scripts may be holding on to some entity's `data`.
    pub(super) keepers: BTreeSet<usize>,
    /// A replaced load whose scripts may have written to such a table since the last tick, with those packs.
    pub(super) retired: Option<(Arc<Load>, BTreeSet<usize>)>,
    pub(super) has_run_since_tick: bool,
    /// By pack: what its callbacks have taken, one at a time, since the last tick. And when the latest ended.
    pub(super) queue_time: HashMap<usize, Duration>,
    pub(super) latest_call: Instant,
    /// Calls into scripts so far, which seed `math.random`.
    calls: u64,
}

impl BehaviourState {
    pub fn new(load: &Load) -> Self {
        Self {
            problems: ProblemLog::default(),
            memory: MemoryPool::new(load.content.limits().entity_memory),
            stopped: HashSet::default(),
            ticking: Vec::new(),
            events: Vec::new(),
            commands: Vec::new(),
            keepers: BTreeSet::new(),
            retired: None,
            has_run_since_tick: false,
            queue_time: HashMap::default(),
            latest_call: Instant::now(),
            calls: 0,
        }
    }

    pub fn reload(&mut self, old: Arc<Load>, new: &Load) {
        self.problems = ProblemLog::default();
        self.stopped.clear();
        self.queue_time.clear();
        let keepers = std::mem::take(&mut self.keepers);
        let vms: HashSet<_> = keepers.iter().map(|&pack| old.scripts[pack].identity()).collect();
        self.keepers.extend((0..new.scripts.len()).filter(|&pack| vms.contains(&new.scripts[pack].identity())));
        if std::mem::take(&mut self.has_run_since_tick) {
            self.retired = Some((old, keepers));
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
        let room = limit.saturating_sub(self.events.len());
        if let Some(lost) = events.get(room) {
            let message =
                format!("the limit of {limit} animation events wait for a tick, so later ones reach no `event`");
            self.report(load, Diagnostic::warning(message).in_pack(lost.source.namespace()));
        }
        self.events.extend(events.drain(..).take(room));
    }

    pub(super) fn next_seed(&mut self) -> u64 {
        self.calls += 1;
        self.calls.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 33
    }
}
