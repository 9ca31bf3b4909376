//! One posing thread's work: sort its entities into packets by type, then advance or draw each packet.

use super::client::{Clients, FIRST_ADDED_PASS, Group};
use super::cost;
use super::output::Output;
use super::passes::Passes;
use super::poser::Poser;
use super::{NameTag, Shadow, View};
use crate::anim::AnimationEvent;
use crate::content::{Content, Load};
use crate::defs::client::ClientLook;
use crate::defs::{Appearance, ClipPlayer, EntityType, Look, LookProgram};
use crate::diagnostic::Diagnostic;
use crate::host::{Crowd, EntityState, TimeStep};
use crate::limits::show_bytes;
use crate::model::{Column, Model, PACKET};
use crate::script::{Drawing, Scripts, Vm};
use glam::Vec3;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

/// Entities with neighbouring ids share a thread, so that a small world needs only one.
const IDS_IN_A_RUN: u64 = 1024;
/// Blocks between an entity's box and its name.
const NAME_TAG_GAP: f32 = 0.3;

/// The thread, and so the copy of each VM, that holds an entity's animation state.
#[inline]
pub(super) fn owner(id: u64, workers: usize) -> usize {
    if workers == 1 { 0 } else { (id / IDS_IN_A_RUN) as u32 as usize % workers }
}

/// What all threads read during a frame.
pub(super) struct SharedFrame<'a> {
    pub content: &'a Content,
    /// By pack.
    pub scripts: &'a [Scripts],
    /// By program: the error that has stopped it.
    pub stopped: &'a [OnceLock<Diagnostic>],
    pub workers: usize,
    /// What has gone into the list so far.
    pub drawn_bytes: AtomicUsize,
}

impl<'a> SharedFrame<'a> {
    pub fn new(Load { content, scripts, .. }: &'a Load, stopped: &'a [OnceLock<Diagnostic>], workers: usize) -> Self {
        Self { content, scripts, stopped, workers, drawn_bytes: 0.into() }
    }

    /// Runs a program in one copy of its VM, unless it has been stopped. An error stops it until the next reload, and
    /// is reported once.
    pub fn run(
        &self,
        program: &LookProgram,
        copy: usize,
        problems: &mut Vec<Diagnostic>,
        work: impl FnOnce(&mut Vm, &mut Vec<Diagnostic>) -> Result<(), Diagnostic>,
    ) -> bool {
        let stopped = &self.stopped[program.serial];
        if stopped.get().is_some() {
            return false;
        }
        let Err(error) =
            self.scripts[program.pack].enter(copy, program.def.index).and_then(|mut vm| work(&mut vm, problems))
        else {
            return true;
        };
        if stopped.set(error.clone()).is_ok() {
            problems.push(error);
        }
        false
    }
}

#[derive(Default)]
pub(super) struct Worker {
    /// By type: the entities that wait for their packet to fill.
    waiting: Vec<Vec<u32>>,
    pub poser: Poser,
    columns: Vec<Column>,
    clips: ClipPlayer,
    pub clients: Clients,
    pub out: Output,
    pub events: Vec<AnimationEvent>,
    /// Those of them whose entity's type has an `event` callback.
    pub heard_events: Vec<AnimationEvent>,
    /// By type: whether its scripts may hold some entity's `anim`.
    pub has_anims: Vec<bool>,
    /// By type, once it has been drawn: the most that one entity can add to a list.
    most_bytes: Vec<Option<usize>>,
    pub problems: Vec<Diagnostic>,
}

impl Worker {
    pub fn new(index: usize) -> Self {
        Self { out: Output { worker: index, ..Output::default() }, ..Self::default() }
    }

    pub fn reload(&mut self, content: &Content) {
        self.waiting.resize(content.types.len(), Vec::new());
        // A VM that the reload left alone still holds them.
        self.has_anims = vec![!self.has_anims.is_empty(); content.types.len()];
        self.most_bytes = vec![None; content.types.len()];
        self.poser.forget();
        self.clips = ClipPlayer::default();
        self.clients.reload(content);
    }

    /// Calls `each` with packets of this thread's entities, as soon as each fills and while its states are in cache.
    #[inline]
    fn in_packets(
        &mut self,
        frame: &SharedFrame,
        entities: &[EntityState],
        wanted: impl Fn(&EntityType, &EntityState) -> bool,
        mut each: impl FnMut(&mut Self, usize, Crowd),
    ) {
        let (mut waiting, types, mut kind) = (std::mem::take(&mut self.waiting), &frame.content.types, 0);
        for (index, entity) in (0..).zip(entities) {
            if owner(entity.id, frame.workers) != self.out.worker {
                continue;
            }
            kind = frame.content.index_after(kind, &entity.kind);
            if wanted(&types[kind], entity) {
                let picks = &mut waiting[kind];
                picks.push(index);
                if picks.len() == PACKET {
                    each(self, kind, Crowd { entities, picks });
                    picks.clear();
                }
            }
        }
        for (kind, picks) in waiting.iter_mut().enumerate().filter(|(_, picks)| !picks.is_empty()) {
            each(self, kind, Crowd { entities, picks });
            picks.clear();
        }
        self.waiting = waiting;
    }

    pub fn advance(&mut self, frame: &SharedFrame, entities: &[EntityState], step: TimeStep) {
        self.in_packets(
            frame,
            entities,
            |kind, _| kind.advances(),
            |worker, kind, crowd| match &frame.content.types[kind].appearance {
                Appearance::Passes(look) => {
                    worker.has_anims[kind] = true;
                    for program in look.programs.iter().filter(|program| program.def.advances) {
                        frame.run(program, worker.out.worker, &mut worker.problems, |vm, _| {
                            vm.advance(program.def.index, Drawing { crowd, assets: &frame.content.assets }, step)
                        });
                    }
                }
                Appearance::Client(look) => {
                    let before = worker.events.len();
                    worker.clients.advance(kind, look, crowd, step, &mut worker.events);
                    if !frame.content.types[kind].def.behaviour.event.is_empty() {
                        worker.heard_events.extend_from_slice(&worker.events[before..]);
                    }
                }
            },
        );
        for (kind, has_anims) in frame.content.types.iter().zip(&mut self.has_anims).filter(|(_, has)| **has) {
            let Appearance::Passes(look) = &kind.appearance else { continue };
            for program in look.programs.iter().filter(|program| program.def.advances) {
                frame.run(program, self.out.worker, &mut self.problems, |vm, _| {
                    vm.end_turn(program.def.index, step.turn).map(|any| *has_anims = any)
                });
            }
        }
        self.clients.end_turn(step.turn);
        self.clients.take_warnings(&mut self.problems);
    }

    pub fn draw(&mut self, frame: &SharedFrame, entities: &[EntityState], view: &View) {
        let in_view = |kind: &EntityType, entity: &EntityState| {
            !view.culls() || view.sees(entity.position, kind.reach * growth(entity))
        };
        self.in_packets(frame, entities, in_view, |worker, kind, crowd| {
            worker.draw_within_limit(frame, kind, crowd, view.at_rest)
        });
        self.out.share_matrices();
    }

    /// Parts times layers times entities can pass any machine's memory, while each is within its own limit.
    fn draw_within_limit(&mut self, frame: &SharedFrame, kind: usize, mut crowd: Crowd, at_rest: bool) {
        let (entity_type, limit) = (&frame.content.types[kind], frame.content.limits().draw_bytes);
        let most = *self.most_bytes[kind].get_or_insert_with(|| cost::most_for_one(entity_type).max(1));
        while crowd.len() > 0 {
            let room = limit.saturating_sub(frame.drawn_bytes.load(Ordering::Relaxed)) / most;
            if room == 0 {
                let (id, limit) = (entity_type.id(), show_bytes(limit as u64));
                let message =
                    format!("some of `{id}` are not drawn: the frame is past the limit of {limit} of matrices");
                return self.problems.push(Diagnostic::warning(message).in_pack(&entity_type.pack));
            }
            let (picks, rest) = crowd.picks.split_at(room.min(crowd.len()));
            let before = self.out.bytes_of(kind);
            self.draw_packet(frame, kind, Crowd { picks, ..crowd }, at_rest);
            frame.drawn_bytes.fetch_add(self.out.bytes_of(kind) - before, Ordering::Relaxed);
            crowd.picks = rest;
        }
    }

    fn draw_packet(&mut self, frame: &SharedFrame, kind: usize, crowd: Crowd, at_rest: bool) {
        let entity_type = &frame.content.types[kind];
        match &entity_type.appearance {
            Appearance::Passes(look) => {
                self.pose(frame, entity_type, look, crowd, at_rest);
                self.draw_passes(frame, kind, 0, look, crowd);
            }
            Appearance::Client(look) => self.draw_client(frame, kind, look, crowd, at_rest),
        }
        self.add_shadows_and_names(entity_type, crowd);
    }

    fn draw_passes(&mut self, frame: &SharedFrame, kind: usize, first_pass: usize, look: &Look, crowd: Crowd) {
        let passes = Passes { kind, first_pass, look, crowd, columns: &self.columns, assets: &frame.content.assets };
        passes.draw(&mut self.poser, &mut self.out);
    }

    /// Each entity chooses its own geometries, so the packet is posed once for each that any of them shows.
    fn draw_client(&mut self, frame: &SharedFrame, kind: usize, look: &ClientLook, crowd: Crowd, at_rest: bool) {
        self.clients.choose(kind, look, crowd);
        let (mut picks, mut lanes, mut next) = ([0; PACKET], [0; PACKET], 0);
        while let Some(figure) = self.clients.next_figure(look, next) {
            let mut count = 0;
            for (lane, &pick) in crowd.picks.iter().enumerate() {
                (picks[count], lanes[count]) = (pick, lane as u16);
                count += usize::from(self.clients.chosen(look, lane).iter().any(|draw| draw.figure == figure));
            }
            let group =
                Group { kind, look, figure, crowd: Crowd { picks: &picks[..count], ..crowd }, lanes: &lanes[..count] };
            self.pose_client(frame, group, at_rest);
            self.clients.emit(group, &mut self.poser, &mut self.out);
            // A second geometry, such as a slime's shell, must not repeat the first one's layers.
            let leads = |&lane: &u16| self.clients.chosen(look, lane.into())[0].figure == figure;
            if let Some(added) =
                look.additions.get(figure).filter(|added| !added.passes.is_empty() && group.lanes.iter().any(leads))
            {
                self.run_programs(frame, added, group.crowd, true);
                self.draw_passes(frame, kind, FIRST_ADDED_PASS, added, group.crowd);
            }
            next = figure + 1;
        }
    }

    fn pose_client(&mut self, frame: &SharedFrame, group: Group, at_rest: bool) {
        self.clients.pose(group, at_rest, &mut self.poser);
        self.clients.take_warnings(&mut self.problems);
        if group.crowd.iter().any(EntityState::has_extras) {
            let model = &group.look.entity.figures[group.figure].model;
            if !at_rest {
                self.play_clips(frame, model, group.crowd);
                self.play_over(frame, model, group.crowd);
            }
            self.poser.apply_factors(model, group.crowd, &group.look.entity.pack, &mut self.problems);
        }
    }

    /// Leaves the crowd's final pose in the poser, and gives the model that it is a pose of.
    pub fn pose_only<'a>(
        &mut self,
        frame: &'a SharedFrame,
        crowd: Crowd,
        kind: &'a EntityType,
        at_rest: bool,
    ) -> Option<&'a Arc<Model>> {
        match &kind.appearance {
            Appearance::Passes(look) => {
                self.pose(frame, kind, look, crowd, at_rest);
                Some(&look.model)
            }
            Appearance::Client(look) => {
                let kind = frame.content.index_of(kind.id());
                self.clients.choose(kind, look, crowd);
                let figure = self.clients.chosen(look, 0).first().map_or(look.usual, |draw| draw.figure);
                let model = &look.entity.figures.get(figure)?.model;
                self.pose_client(frame, Group { kind, look, figure, crowd, lanes: &[0] }, at_rest);
                Some(model)
            }
        }
    }

    fn pose(&mut self, frame: &SharedFrame, kind: &EntityType, look: &Look, crowd: Crowd, at_rest: bool) {
        let model = &look.model;
        if kind.advances() {
            self.has_anims[frame.content.index_of(kind.id())] = true;
        }
        self.poser.begin(model, crowd);
        self.run_programs(frame, look, crowd, at_rest);
        if crowd.iter().any(EntityState::has_extras) {
            // A model with a script gets its clips in Lua, where its callbacks can read the result.
            if look.programs.is_empty() && !at_rest {
                self.play_clips(frame, model, crowd);
            }
            if !at_rest {
                self.play_over(frame, model, crowd);
            }
            self.poser.apply_factors(model, crowd, &kind.pack, &mut self.problems);
        }
    }

    /// Runs a look's callbacks: the model's, unless it is at rest, and its materials'.
    fn run_programs(&mut self, frame: &SharedFrame, look: &Look, crowd: Crowd, at_rest: bool) {
        let (model, assets) = (&look.model, &*frame.content.assets);
        self.columns.resize(self.columns.len().max(look.neutral_columns.len()), [0.0; PACKET]);
        for program in look.programs.iter().filter(|program| !at_rest || program.def.columns > 0) {
            let range = program.first_column..program.first_column + program.def.columns;
            let (columns, poses) = (&mut self.columns[range.clone()], program.poses && !at_rest);
            let ran = frame.run(program, self.out.worker, &mut self.problems, |vm, warnings| {
                vm.pose(
                    program.def.index,
                    Drawing { crowd, assets },
                    poses.then_some((model, &mut self.poser.packet)),
                    columns,
                    warnings,
                )
            });
            if !ran {
                columns
                    .iter_mut()
                    .zip(&look.neutral_columns[range])
                    .for_each(|(column, neutral)| column.fill(*neutral));
                if poses {
                    self.poser.packet.begin(model, crowd.len());
                }
            }
        }
    }

    fn play_clips(&mut self, frame: &SharedFrame, model: &Arc<Model>, crowd: Crowd) {
        let assets = &frame.content.assets;
        for (lane, entity) in crowd.iter().enumerate().filter(|(_, entity)| !entity.clips().is_empty()) {
            self.clips.play_all(model, entity, assets, lane, &mut self.poser.packet);
        }
        self.clips.take_warnings(&mut self.problems);
    }

    /// The clips that scripts play come after the model's callbacks, which could otherwise erase them.
    fn play_over(&mut self, frame: &SharedFrame, model: &Arc<Model>, crowd: Crowd) {
        self.clips.play_over(model, crowd, &frame.content.assets, &mut self.poser.packet);
        self.clips.take_warnings(&mut self.problems);
    }

    fn add_shadows_and_names(&mut self, kind: &EntityType, crowd: Crowd) {
        if kind.shadow > 0.0 {
            self.out.shadows.extend(crowd.picks.iter().zip(crowd.iter()).map(|(&index, entity)| {
                let scale = entity.stature().map_or(1.0, |stature| stature.model_scale() * stature.shadow_scale());
                let radius = kind.shadow * scale * if entity.young { 0.5 } else { 1.0 };
                Shadow { entity: index, position: entity.position, radius, opacity: 1.0 }
            }));
        }
        for (entity, text) in crowd.iter().filter_map(|entity| Some((entity, entity.shared_name()?))) {
            let height = entity.stature().map_or(kind.size, |stature| stature.size(kind.size)).y;
            let above = height * if entity.young { 0.65 } else { 1.0 } + NAME_TAG_GAP;
            self.out.name_tags.push(NameTag { position: entity.position + Vec3::Y * above, text: text.clone() });
        }
    }
}

/// The most that an entity's scale and factors can enlarge it.
#[inline]
fn growth(entity: &EntityState) -> f32 {
    entity.stature().map_or(1.0, |stature| {
        stature.factors().fold(stature.model_scale(), |most, (_, factor)| most * factor.max_element().max(1.0))
    })
}
