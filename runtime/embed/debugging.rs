//! What the window asks for a person who is debugging: what a mob is up to, and what posed it.

use super::Runtime;
use crate::anim::{Clip, part_of};
use crate::content::LoadOptions;
use crate::diagnostic::Span;
use crate::host::{EntityState, Host};
use crate::id::Id;
use crate::ledger::Target;
use crate::model::{FIELD_NAMES, PartPose};
use crate::script::{PoseWrite, Printer, Settings};
use glam::Vec3;
use std::sync::Arc;

/// Steps of a path, and timers.
const MAX_LISTED: usize = 256;

/// What the runtime holds for one entity.
pub(crate) struct Activity {
    pub goal: Option<Id>,
    /// Where it is going, and the places on the way.
    pub path: Option<(Target, Vec<Vec3>)>,
    /// Each after the ticks until it is due, soonest first.
    pub timers: Vec<(u64, Id)>,
    /// Each after the ticks since it happened, latest first.
    pub events: Vec<(u64, String)>,
}

/// Something that set a field of a part's pose.
pub(crate) struct Cause {
    pub field: &'static str,
    /// What it left there, where that is known.
    pub value: Option<f32>,
    pub clip: Option<String>,
    pub lines: Vec<Span>,
}

/// A runtime whose VMs note every write to a part. They are slow, so it poses only the entity that is asked about.
pub(crate) struct Tracer(Runtime);

impl Runtime {
    /// Starts to note one entity's events, and forgets those of the last.
    pub(crate) fn watch(&mut self, entity: Option<u64>) {
        self.behaviour.watch.entity = entity;
        self.behaviour.watch.entries.clear();
    }

    pub(crate) fn activity(&self, entity: u64) -> Activity {
        let (ledger, watch) = (&self.behaviour.ledger, &self.behaviour.watch);
        let path = ledger.routes.by_entity.get(&entity).filter(|route| route.ended.is_none()).map(|route| {
            let trail = route.trail.and_then(|key| Some((key.0, ledger.routes.trails.get(&key)?)));
            let places = trail.into_iter().flat_map(|(mover, trail)| {
                std::iter::successors(route.waypoint, |place| *trail.0.get(place)?)
                    .map(move |place| place.position(mover))
            });
            (route.target, places.take(MAX_LISTED).collect())
        });
        let timers = ledger.timers.of(entity).take(MAX_LISTED);
        let mut timers: Vec<_> = timers.map(|(name, due)| (due.saturating_sub(ledger.time), name.clone())).collect();
        timers.sort();
        let events = watch.entries.iter().rev().map(|(time, text)| (ledger.time.saturating_sub(*time), text.clone()));
        Activity { goal: ledger.goals.get(&entity).cloned(), path, timers, events: events.collect() }
    }

    /// The names that may follow `path` in a pack's console.
    pub(crate) fn members(
        &mut self,
        host: &mut dyn Host,
        pack: &str,
        path: &[&str],
        entities: &[(&str, Option<u64>)],
    ) -> Vec<String> {
        self.scope(host).in_console(pack, |runner, scope| Ok(runner.members(scope, path, entities))).unwrap_or_default()
    }
}

impl Tracer {
    pub fn new(runtime: &Runtime) -> Self {
        let settings = Settings {
            never_compiles: true,
            trace: Some(Arc::default()),
            ..Settings::clone(&runtime.options.settings)
        };
        let options = LoadOptions {
            settings: Arc::new(settings),
            threads: 1,
            printer: Printer::default(),
            ..runtime.options.clone()
        };
        let load = runtime.load.fork(&options.printer, true).with_settings(&options.settings);
        Self(Runtime::new(Arc::new(load), options, None))
    }

    /// What set each field of a part as `runtime` would pose it, in order for each field.
    pub fn causes(&mut self, runtime: &mut Runtime, entity: &EntityState, path: &str) -> Vec<Cause> {
        let own = &mut self.0;
        own.set_animation(&runtime.animation());
        let mut pose = || {
            let posed = own.pose(entity);
            let writes = own.options.settings.trace.iter().flat_map(|trace| std::mem::take(&mut *trace.lock()));
            (posed, Vec::from_iter(writes), own.dispatcher.take_applied_clips())
        };
        // The first use of a field makes the callbacks run again.
        pose();
        let (Some(posed), writes, applied) = pose() else { return Vec::new() };
        let Some(part) = posed.model.find(path) else { return Vec::new() };
        let of_clip = |clip: &Arc<Clip>| {
            let bones = clip.bones.iter().filter(|bone| part_of(bone, &posed.model) == Some(part));
            let channels =
                bones.flat_map(|bone| bone.channels.iter().enumerate()).filter(|(_, channel)| channel.is_some());
            let fields = channels.flat_map(|(channel, _)| 3 * channel..3 * channel + 3);
            let moved =
                fields.filter(|&field| posed.poses[part].fields()[field] != posed.model.rest[part].fields()[field]);
            let cause = |field| {
                (
                    field,
                    Cause {
                        field: FIELD_NAMES[field],
                        value: None,
                        clip: Some(clip.id.to_string()),
                        lines: vec![clip.span.clone()],
                    },
                )
            };
            moved.map(cause).collect::<Vec<_>>()
        };
        // A clip writes all three of a channel's fields, and may leave some as they were.
        let mut values: PartPose = posed.model.rest[part];
        let writes = writes.into_iter().filter(|write| write.part == part).filter(|write| {
            std::mem::replace(&mut values.fields_mut()[write.field], write.value) != write.value || write.clip.is_none()
        });
        let of_write = |PoseWrite { field, value, clip, lines, .. }| {
            (field, Cause { field: FIELD_NAMES[field], value: Some(value), clip, lines })
        };
        let played = entity.played().iter().filter_map(|played| runtime.content().assets.clips.get(&played.clip));
        let mut causes: Vec<_> =
            applied.iter().flat_map(of_clip).chain(writes.map(of_write)).chain(played.flat_map(of_clip)).collect();
        causes.sort_by_key(|(field, _)| *field);
        causes.into_iter().map(|(_, cause)| cause).collect()
    }
}
