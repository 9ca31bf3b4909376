//! What lasts from one callback to the next.

use super::outbox::Outbox;
use super::stops::Stops;
use super::watch::WatchLog;
use crate::anim::{AnimationEvent, EventKind};
use crate::content::Load;
use crate::diagnostic::{Diagnostic, ProblemLog};
use crate::effects::{Effect, EffectKind};
use crate::host::{EntityState, Event};
use crate::id::Id;
use crate::ledger::{Ledger, Pending};
use crate::memory::MemoryPool;
use crate::script::Scripts;
use crate::senses::middle;
use foldhash::{HashMap, HashSet};
use glam::Vec3;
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
    pub watch: WatchLog,
    /// The packs' own events that have been delivered.
    pub emitted: Outbox<Event>,
    pub effects: Outbox<Effect>,
    /// By the index of a type, and by that of a state: the ids to tick. Kept so that a tick allocates nothing.
    pub(super) ticking: Vec<Vec<u64>>,
    pub(super) in_state: Vec<Vec<u64>>,
    /// Those that have no goal yet, and those that have taken the present one.
    pub(super) choosing: [Vec<u64>; 2],
    pub is_in_goal: bool,
    /// A reload may have taken all of a type's goals away, and then nothing else would end the one that an entity has.
    pub(super) may_have_lost_goals: bool,
    /// How many handlers have run.
    pub(super) handled: u64,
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
            watch: WatchLog::default(),
            emitted: Outbox::default(),
            effects: Outbox::default(),
            choosing: Default::default(),
            is_in_goal: false,
            may_have_lost_goals: false,
            handled: 0,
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
        self.watch.entries.retain(|(time, _)| *time <= self.ledger.time);
        self.ledger.charge(&self.memory);
        self.meet(load);
    }

    /// Call when either the ledger or the packs have changed under the other.
    fn meet(&mut self, load: &Load) {
        self.may_have_lost_goals = true;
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

    pub fn start_effect(&mut self, load: &Load, effect: Effect) {
        let limit = load.content.limits().effects;
        if self.effects.this_tick() < limit {
            return self.effects.push(effect);
        }
        let message =
            format!("a tick is past the limit of {limit} sounds and bursts of particles, so later ones are left out");
        self.report(load, Diagnostic::warning(message).in_pack(effect.id.namespace()));
    }

    /// Starts the sound or the particles that an animation names, if some pack has them. Most name the game's own.
    pub fn start_effect_of(&mut self, load: &Load, event: &AnimationEvent, entity: &EntityState, place: Option<Vec3>) {
        let (assets, pack) =
            (&load.content.assets, load.content.entity_type(&entity.kind).map_or("", |kind| kind.pack()));
        let found = match event.kind {
            EventKind::Sound => {
                assets.sounds.find(&event.effect, pack, self.ledger.time ^ entity.id).and_then(|(sound, variant)| {
                    sound.check().map_err(|warning| self.report(load, warning)).ok()?;
                    Some((variant.sound, EffectKind::Sound { volume: variant.volume, pitch: variant.pitch }))
                })
            }
            EventKind::Particle => {
                let def = assets.particles.get(&Id::qualified(&event.effect, pack));
                def.map(|def| (def.id.clone(), EffectKind::Particles { count: def.count }))
            }
            EventKind::Timeline => None,
        };
        if let Some((id, kind)) = found {
            let position = place.unwrap_or_else(|| middle(entity, assets));
            self.start_effect(load, Effect { kind, id, position, entity: Some(entity.id) });
        }
    }

    /// For a clip that the host plays, whose cues are found as it draws.
    pub fn queue_cue(&mut self, load: &Load, event: &AnimationEvent) {
        let limit = load.content.limits().queued_events;
        if self.ledger.queue.len() < limit {
            return self.ledger.queue.push(Pending::new(None, event.to_cue(), None));
        }
        let message = format!("the limit of {limit} events wait for a tick, so later cues reach no handler");
        self.report(load, Diagnostic::warning(message).in_pack(event.source.namespace()));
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
