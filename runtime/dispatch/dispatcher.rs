//! Spreads a frame's work over the posing threads, and gathers what they made.

use super::list::Draw;
use super::output::Output;
use super::worker::{SharedFrame, Worker, owner};
use super::{DrawList, Instance, Posed, View};
use crate::anim::AnimationEvent;
use crate::block::Side;
use crate::content::{Content, Load};
use crate::diagnostic::Diagnostic;
use crate::host::{Crowd, EntityState, TimeStep};
use crate::id::with_few_suggestions;
use crate::texture::TextureId;
use glam::Affine3A;
use rayon::ThreadPool;
use rayon::iter::{IntoParallelRefMutIterator, ParallelIterator};
use std::sync::OnceLock;

/// Below this many entities, waking other threads costs more than it saves.
const MIN_FOR_THREADS: usize = 2048;

pub(crate) struct Dispatcher {
    pub(super) workers: Vec<Worker>,
    /// Without one, the calling thread does each worker's share in turn.
    pool: Option<ThreadPool>,
    pub stopped: Vec<OnceLock<Diagnostic>>,
    /// Whether any type has state to advance.
    advances: bool,
    /// How many times time has moved on.
    pub(super) turn: u32,
    /// The crowd that the VMs' caches are sized for.
    expected_entities: usize,
    pub events: Vec<AnimationEvent>,
    /// Those of them that a script listens for, by entity.
    pub heard_events: Vec<AnimationEvent>,
}

impl Dispatcher {
    pub fn new(threads: usize, content: &Content) -> Self {
        let start_pool = || {
            let pool =
                rayon::ThreadPoolBuilder::new().num_threads(threads).thread_name(|n| format!("mobsmith posing {n}"));
            pool.build().inspect_err(|error| tracing::warn!("posing on one thread: {error}")).ok()
        };
        let (workers, pool) = ((0..threads).map(Worker::new).collect(), (threads > 1).then(start_pool).flatten());
        let mut dispatcher = Self {
            workers,
            pool,
            stopped: Vec::new(),
            advances: false,
            turn: 0,
            expected_entities: 0,
            events: Vec::new(),
            heard_events: Vec::new(),
        };
        dispatcher.reload(content);
        dispatcher
    }

    pub fn reload(&mut self, content: &Content) {
        self.stopped = (0..content.program_count).map(|_| OnceLock::new()).collect();
        self.advances = content.types.iter().any(|kind| kind.advances());
        self.expected_entities = 0;
        self.workers.iter_mut().for_each(|worker| worker.reload(content));
    }

    /// The errors and warnings met since the last call.
    pub fn take_problems(&mut self) -> impl Iterator<Item = Diagnostic> {
        self.workers.iter_mut().flat_map(|worker| worker.problems.drain(..))
    }

    fn on_workers(&mut self, load: &Load, entities: usize, work: impl Fn(&mut Worker, &SharedFrame) + Sync) {
        let frame = SharedFrame::new(load, &self.stopped, self.workers.len());
        let work = |worker: &mut Worker| with_few_suggestions(|| work(worker, &frame));
        match self.pool.as_ref().filter(|_| entities >= MIN_FOR_THREADS) {
            Some(pool) => pool.install(|| self.workers.par_iter_mut().for_each(work)),
            None => self.workers.iter_mut().for_each(work),
        }
        if entities > self.expected_entities {
            self.expected_entities = entities.next_power_of_two();
            load.scripts.iter().for_each(|scripts| scripts.expect_entities(self.expected_entities));
        }
    }

    pub fn advance(&mut self, load: &Load, seconds: f32, entities: &[EntityState]) {
        self.events.clear();
        self.turn = self.turn.wrapping_add(1);
        if self.advances {
            let step = TimeStep { seconds, turn: self.turn };
            self.on_workers(load, entities.len(), |worker, frame| worker.advance(frame, entities, step));
            for worker in &mut self.workers {
                self.events.append(&mut worker.events);
                self.heard_events.append(&mut worker.heard_events);
            }
            // Scripts must hear them in one order, however many threads there are.
            self.heard_events.sort_by_key(|event| event.entity);
        }
    }

    pub fn draw(&mut self, load: &Load, entities: &[EntityState], view: &View, list: &mut DrawList) {
        list.clear();
        list.bind(&load.content);
        // A batch keeps its memory while its type is out of view, and many types could each have filled the list once.
        let kept = list.batches.iter().filter_map(|batch| batch.matrices.as_deref()).map(|all| size_of_val(&all[..]));
        if kept.sum::<usize>() > load.content.limits().draw_bytes {
            list.batches.clear();
        }
        let last = self.workers.len() - 1;
        for batch in list.batches.drain(..).filter(|batch| batch.key.worker <= last) {
            self.workers[batch.key.worker].out.batches.push(batch);
        }
        // The first thread fills the list's own memory, so one thread copies nothing.
        std::mem::swap(&mut self.workers[0].out.shadows, &mut list.shadows);
        self.on_workers(load, entities.len(), |worker, frame| worker.draw(frame, entities, view));
        std::mem::swap(&mut self.workers[0].out.shadows, &mut list.shadows);
        for Worker { out, .. } in &mut self.workers {
            list.batches.append(&mut out.batches);
            list.shadows.append(&mut out.shadows);
            list.name_tags.append(&mut out.name_tags);
        }
        list.batches.sort_unstable_by_key(|batch| batch.key);
    }

    pub fn pose(&mut self, load: &Load, entity: &EntityState, at_rest: bool) -> Option<Posed> {
        let frame = SharedFrame::new(load, &self.stopped, self.workers.len());
        let worker = &mut self.workers[owner(entity.id, frame.workers)];
        let model =
            worker.pose_only(&frame, Crowd::of_one(entity), load.content.entity_type(&entity.kind)?, at_rest)?;
        Some(Posed::new(model.clone(), &worker.poser.packet))
    }
}

impl DrawList {
    /// Drops the batches of older content, so that their meshes can go.
    fn bind(&mut self, content: &Content) {
        if std::mem::replace(&mut self.revision, content.assets.revision) != content.assets.revision {
            self.batches.clear();
            self.textures = content.assets.textures.clone();
        }
    }

    /// False when there is no such block.
    pub(crate) fn add_block(&mut self, content: &Content, id: &str, facing: Side, transform: Affine3A) -> bool {
        self.bind(content);
        let Some(look) = content.assets.find_block(id).map(|index| &content.assets.block_looks[index]) else {
            return false;
        };
        let mut out = Output { batches: std::mem::take(&mut self.batches), ..Output::default() };
        let draw = Draw { kind: usize::MAX, pass: 0, layer: 0, material: look.material() };
        out.add_block(draw, look, facing, transform.into(), Instance::plain(u32::MAX, TextureId::MISSING));
        self.batches = out.batches;
        true
    }
}
