//! The runtime: its content, reloading, and posing.

use super::Reload;
use super::reloader::{Built, Reloader};
use crate::anim::AnimationEvent;
use crate::behaviour::BehaviourState;
use crate::block::Side;
use crate::content::{Content, Load, LoadOptions};
use crate::diagnostic::Diagnostic;
use crate::dispatch::{Dispatcher, DrawList, Posed, View};
use crate::host::EntityState;
use crate::id::Id;
use crate::script::{Printed, Printer};
use foldhash::HashMap;
use glam::Affine3A;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Loaded packs, their VMs, and the animation state of a host's entities.
///
/// Each frame, a host calls [`update`](Self::update), [`advance`](Self::advance) and [`draw`](Self::draw). Each game
/// tick, it calls [`tick`](Self::tick).
pub struct Runtime {
    pub(super) load: Arc<Load>,
    pub(super) options: LoadOptions,
    /// A fork has none.
    reloader: Option<Reloader>,
    pub(super) dispatcher: Dispatcher,
    pub(super) behaviour: BehaviourState,
    /// Where each clip that the host plays was at the last [`Runtime::advance`], by entity and clip.
    pub(super) host_clip_times: HashMap<(u64, Id), f32>,
}

/// What one pack's scripts cost.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PackUsage {
    /// The pack's id.
    pub pack: String,
    /// Time in its callbacks, on all threads, since its scripts last loaded.
    pub script_time: Duration,
    /// Bytes of Lua heap, in all copies of its VM.
    pub memory: usize,
}

impl Runtime {
    pub(super) fn new(load: Arc<Load>, options: LoadOptions, reloader: Option<Reloader>) -> Self {
        let dispatcher = Dispatcher::new(&options, &load.content);
        Self {
            behaviour: BehaviourState::new(&load, options.settings.seed),
            host_clip_times: HashMap::default(),
            load,
            options,
            reloader,
            dispatcher,
        }
    }

    /// The same content with fresh VMs and no animation state. It watches nothing, and prints to `printer`.
    pub(super) fn fork_into(&self, printer: Printer, load_on_demand: bool) -> Self {
        let load = Arc::new(self.load.fork(&printer, load_on_demand));
        Self::new(load, LoadOptions { threads: 1, printer, ..self.options.clone() }, None)
    }

    /// What the packs define. After a reload this is a new `Arc`, and the old one stays valid.
    pub fn content(&self) -> &Arc<Content> {
        &self.load.content
    }

    /// Every problem that still stands: those of the last load, then those that callbacks have met since.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.load.diagnostics.iter().chain(&self.behaviour.problems.list)
    }

    pub(crate) fn report(&mut self, problem: Diagnostic) {
        self.behaviour.report(&self.load, problem);
    }

    pub(super) fn collect_problems(&mut self) {
        self.dispatcher.take_problems().for_each(|problem| self.behaviour.report(&self.load, problem));
    }

    /// What scripts have printed since the last call.
    pub fn take_printed(&mut self) -> Vec<Printed> {
        self.options.printer.take()
    }

    /// What each pack with scripts costs, lowest rank first.
    pub fn usage(&self) -> Vec<PackUsage> {
        let each = self.content().packs().zip(&self.load.scripts).map(|(info, scripts)| (info, scripts.usage()));
        let usage = |(info, (script_time, memory)): (&crate::PackInfo, _)| PackUsage {
            pack: info.id.clone(),
            script_time,
            memory,
        };
        each.map(usage).filter(|usage| usage.memory > 0).collect()
    }

    /// Swaps in what has been rebuilt in the background, if anything. Call it between frames; it never waits.
    pub fn update(&mut self) -> Option<Reload> {
        self.wait(Duration::ZERO)
    }

    /// The same, but waits up to `timeout` for something to be rebuilt.
    pub fn wait(&mut self, timeout: Duration) -> Option<Reload> {
        let built = self.reloader.as_ref()?.newest(timeout)?;
        Some(self.commit(built))
    }

    /// Looks for changes now, and waits until they are in. `None` when there were none.
    pub fn reload(&mut self) -> Option<Reload> {
        self.reloader.as_ref()?.scan_now();
        self.update()
    }

    /// Looks for changes in the background. A later [`update`](Self::update) swaps them in.
    pub fn request_reload(&self) {
        self.reloader.iter().for_each(Reloader::request);
    }

    pub(super) fn commit(&mut self, Built { load, reload }: Built) -> Reload {
        let start = Instant::now();
        // The loader holds the old one too, and frees it.
        let old = std::mem::replace(&mut self.load, load);
        self.dispatcher.reload(&self.load.content);
        self.behaviour.reload(&old, &self.load);
        Reload { swap_time: start.elapsed(), ..reload }
    }

    /// Moves animation on by `seconds`: controllers, clip clocks and each model's `advance`. Nothing else does.
    ///
    /// Give it every live entity, in view or not. The state of one that is left out is dropped.
    pub fn advance(&mut self, seconds: f32, entities: &[EntityState]) {
        self.advance_entities(seconds, entities, true);
    }

    /// The same for some of them, such as those near the camera. The others keep their state as it is, until a later
    /// call gives them the time that they missed. Call [`advance`](Self::advance) now and then, to drop the dead.
    pub fn advance_some(&mut self, seconds: f32, entities: &[EntityState]) {
        self.advance_entities(seconds, entities, false);
    }

    fn advance_entities(&mut self, seconds: f32, entities: &[EntityState], are_all: bool) {
        let seconds = if seconds.is_finite() { seconds.max(0.0) } else { 0.0 };
        self.dispatcher.advance(&self.load, seconds, entities, are_all);
        self.sound_cues(entities, are_all);
        self.behaviour.queue_events(&self.load, &mut self.dispatcher.heard_events);
        self.collect_problems();
    }

    /// The timeline, sound and particle events that the last [`advance`](Self::advance) crossed, each entity's in order.
    pub fn events(&self) -> &[AnimationEvent] {
        &self.dispatcher.events
    }

    /// Poses the entities in `view`, and replaces the contents of `list` with what draws them.
    ///
    /// It never moves time, so it may be called any number of times a frame. An entity whose type is not loaded is
    /// drawn as a placeholder.
    pub fn draw(&mut self, entities: &[EntityState], view: &View, list: &mut DrawList) {
        self.dispatcher.draw(&self.load, entities, view, list);
        list.turn_flipbooks(entities);
        self.collect_problems();
    }

    /// Adds one block to `list`. `transform` moves it from the unit cube. False when there is no such block.
    pub fn draw_block(&self, id: &str, facing: Side, transform: Affine3A, list: &mut DrawList) -> bool {
        list.add_block(&self.load.content, id, facing, transform)
    }

    /// One entity's final pose, with the matrices of its parts and locators. `None` when its type is not loaded.
    pub fn pose(&mut self, entity: &EntityState) -> Option<Posed> {
        self.pose_with(entity, false)
    }

    /// The same, in its rest pose when `at_rest` is set.
    pub(crate) fn pose_with(&mut self, entity: &EntityState, at_rest: bool) -> Option<Posed> {
        let posed = self.dispatcher.pose(&self.load, entity, at_rest);
        self.collect_problems();
        posed
    }
}
