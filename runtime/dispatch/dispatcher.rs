//! Spreads a frame's work over the posing threads, and gathers what they made.

use super::frame::SharedFrame;
use super::list::Draw;
use super::output::Output;
use super::owner::{Ids, Owner, owner_of};
use super::shares::Shares;
use super::threads::Threads;
use super::worker::{Packet, Worker};
use super::{DrawList, Instance, Posed, View};
use crate::anim::AnimationEvent;
use crate::block::Side;
use crate::content::{Content, Load, LoadOptions};
use crate::diagnostic::Diagnostic;
use crate::host::{Crowd, EntityState, TimeStep};
use crate::id::with_few_suggestions;
use crate::texture::TextureId;
use glam::Affine3A;
use std::sync::OnceLock;

pub(crate) struct Dispatcher {
    /// One of each for each thread.
    pub(super) workers: Vec<Worker>,
    pub(super) owners: Vec<Owner>,
    shares: Shares,
    threads: Threads,
    compiles: bool,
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
    pub fn new(options: &LoadOptions, content: &Content) -> Self {
        let threads = options.threads;
        let mut dispatcher = Self {
            workers: (0..threads).map(|_| Worker::default()).collect(),
            owners: (0..threads).map(|owner| Owner::new(Ids { owner, owners: threads })).collect(),
            shares: Shares::default(),
            threads: Threads::start(threads),
            compiles: !options.settings.never_compiles,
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
        self.workers.iter_mut().for_each(|worker| worker.reload(content, self.compiles));
        self.owners.iter_mut().for_each(|owner| owner.reload(content));
    }

    /// The errors and warnings met since the last call.
    pub fn take_problems(&mut self) -> impl Iterator<Item = Diagnostic> {
        self.workers.iter_mut().flat_map(|worker| worker.problems.drain(..))
    }

    /// The clips of client entities that the first thread has applied since the last call, once there has been one.
    #[cfg(feature = "app")]
    pub fn take_applied_clips(&mut self) -> Vec<std::sync::Arc<crate::anim::Clip>> {
        self.workers[0].clients.animator.blend.applied.replace(Vec::new()).unwrap_or_default()
    }

    /// Sizes the caches of the VMs that have been made.
    fn expect_entities(&mut self, load: &Load, count: usize) {
        if count > self.expected_entities {
            self.expected_entities = count.next_power_of_two();
            load.scripts.iter().for_each(|scripts| scripts.expect_entities(self.expected_entities));
        }
    }

    /// With `are_all`, it forgets the entities that are not among these.
    pub fn advance(&mut self, load: &Load, seconds: f32, entities: &[EntityState], are_all: bool) {
        self.events.clear();
        self.turn = self.turn.wrapping_add(1);
        if self.advances {
            let (frame, step) =
                (SharedFrame::new(load, &self.stopped, self.owners.len()), TimeStep { seconds, turn: self.turn });
            let work = |(worker, owner): (&mut Worker, &mut Owner)| {
                with_few_suggestions(|| worker.advance(&frame, owner, entities, step));
                if are_all {
                    owner.end_turn(&frame, step.turn, &mut worker.problems);
                }
            };
            self.threads.run(entities.len(), self.workers.iter_mut().zip(&mut self.owners), work);
            self.expect_entities(load, entities.len());
            for owner in &mut self.owners {
                self.events.append(&mut owner.events);
                self.heard_events.append(&mut owner.heard_events);
            }
            // Scripts must hear them in one order, however many threads there are.
            self.heard_events.sort_by_key(|event| event.entity);
        }
    }

    pub fn draw(&mut self, load: &Load, entities: &[EntityState], view: &View, list: &mut DrawList) {
        list.clear();
        list.bind(&load.content);
        list.origin = view.origin;
        // A batch keeps its memory while its type is out of view, and many types could each have filled the list once.
        let kept = list.batches.iter().filter_map(|batch| batch.matrices.as_deref()).map(|all| size_of_val(&all[..]));
        if kept.sum::<usize>() > load.content.limits().draw_bytes {
            list.batches.clear();
        }
        self.shares.begin(entities.len(), self.owners.len(), list);
        let (frame, shares, owners) =
            (SharedFrame::new(load, &self.stopped, self.owners.len()), &self.shares, &self.owners);
        let work = |(thread, worker): (usize, &mut Worker)| {
            shares.work(thread, entities, |ranges, out| {
                with_few_suggestions(|| worker.draw(&frame, owners, (entities, ranges), view, out));
            });
        };
        self.threads.run(entities.len(), self.workers.iter_mut().enumerate(), work);
        self.shares.finish(list);
        self.expect_entities(load, entities.len());
    }

    pub fn pose(&mut self, load: &Load, entity: &EntityState, at_rest: bool) -> Option<Posed> {
        let (frame, owner) =
            (SharedFrame::new(load, &self.stopped, self.owners.len()), owner_of(entity.id, self.owners.len()));
        let kind = load.content.index_of(load.content.entity_type(&entity.kind)?.id());
        let packet = Packet { frame: &frame, owner: &self.owners[owner], kind, crowd: Crowd::of_one(entity), at_rest };
        let model = self.workers[owner].pose_only(packet)?;
        Some(Posed::new(model.clone(), &self.workers[owner].poser.packet))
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
        let mut out = Output::for_share(0);
        out.batches = std::mem::take(&mut self.batches);
        let draw = Draw { kind: usize::MAX, pass: 0, layer: 0, material: look.material() };
        out.add_block(draw, look, facing, transform.into(), Instance::plain(u32::MAX, TextureId::MISSING));
        self.batches = out.batches;
        true
    }
}
