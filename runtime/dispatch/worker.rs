//! One posing thread: its working memory, and the steps that it takes a packet through.

use super::client::{Clients, FIRST_ADDED_PASS, Group};
use super::cost;
use super::frame::SharedFrame;
use super::output::Output;
use super::owner::Owner;
use super::passes::Passes;
use super::poser::Poser;
use super::shares::Ranges;
use super::sorter::{Label, Sorter};
use super::{NameTag, Shadow, View};
use crate::content::Content;
use crate::defs::client::{ClientLook, ClientStates};
use crate::defs::{Appearance, ClipPlayer, EntityType, Look};
use crate::diagnostic::Diagnostic;
use crate::host::{Crowd, EntityState, TimeStep};
use crate::limits::show_bytes;
use crate::model::{Column, Model, PACKET};
use crate::script::Drawing;
use glam::Vec3;
use std::sync::Arc;
use std::sync::atomic::Ordering;

/// Blocks between an entity's box and its name.
const NAME_TAG_GAP: f32 = 0.3;

/// Entities of one type and one owner, to be posed together.
#[derive(Clone, Copy)]
pub(super) struct Packet<'a, 'f> {
    pub frame: &'f SharedFrame<'f>,
    pub owner: &'f Owner,
    /// The index of their type.
    pub kind: usize,
    pub crowd: Crowd<'a>,
    pub at_rest: bool,
}

impl<'f> Packet<'_, 'f> {
    fn entity_type(&self) -> &'f EntityType {
        &self.frame.content.types[self.kind]
    }

    fn client_states(&self) -> &'f ClientStates {
        self.owner.clients[self.kind].as_ref().expect("every owner has them for each client entity")
    }
}

#[derive(Default)]
pub(super) struct Worker {
    sorter: Sorter,
    pub poser: Poser,
    columns: Vec<Column>,
    clips: ClipPlayer,
    pub(super) clients: Clients,
    /// By type, once it has been drawn: the most that one entity can add to a list.
    most_bytes: Vec<Option<usize>>,
    pub problems: Vec<Diagnostic>,
}

impl Worker {
    pub fn reload(&mut self, content: &Content, compiles: bool) {
        self.most_bytes = vec![None; content.types.len()];
        self.poser.forget();
        self.clips = ClipPlayer::default();
        self.clients = Clients::new(compiles);
    }

    pub fn advance(&mut self, frame: &SharedFrame, owner: &mut Owner, entities: &[EntityState], step: TimeStep) {
        let (all, ids) = ((entities, std::iter::once(0..entities.len())), owner.ids);
        let is_wanted = |kind: &EntityType, entity: &EntityState| kind.advances() && ids.contains(entity.id);
        self.sorter.sort(frame, all, is_wanted, |Label { kind, .. }, crowd| {
            owner.advance(frame, (kind, crowd), step, &mut self.clients.animator, &mut self.problems);
        });
    }

    pub fn draw(
        &mut self,
        frame: &SharedFrame,
        owners: &[Owner],
        share: (&[EntityState], Ranges),
        view: &View,
        out: &mut Output,
    ) {
        let mut sorter = std::mem::take(&mut self.sorter);
        self.poser.origin = view.origin;
        let in_view = |kind: &EntityType, entity: &EntityState| {
            !view.culls() || view.sees(entity.position - view.origin, kind.reach * growth(entity))
        };
        sorter.sort(frame, share, in_view, |Label { kind, owner }, crowd| {
            self.draw_within_limit(Packet { frame, owner: &owners[owner], kind, crowd, at_rest: view.at_rest }, out);
        });
        self.sorter = sorter;
        out.share_matrices();
    }

    /// Parts times layers times entities can pass any machine's memory, while each is within its own limit.
    fn draw_within_limit(&mut self, packet: Packet, out: &mut Output) {
        let Packet { frame, kind, mut crowd, .. } = packet;
        let (entity_type, limit) = (packet.entity_type(), frame.content.limits().draw_bytes);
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
            let before = out.bytes_of(kind);
            self.draw_packet(Packet { crowd: Crowd { picks, ..crowd }, ..packet }, out);
            frame.drawn_bytes.fetch_add(out.bytes_of(kind) - before, Ordering::Relaxed);
            crowd.picks = rest;
        }
    }

    fn draw_packet(&mut self, packet: Packet, out: &mut Output) {
        self.poser.packet.expect_next(packet.crowd.following());
        match &packet.entity_type().appearance {
            Appearance::Passes(look) => {
                self.pose(packet, look);
                self.draw_passes(packet, 0, look, out);
            }
            Appearance::Client(look) => self.draw_client(packet, look, out),
        }
        add_shadows_and_names(packet.entity_type(), packet.crowd, self.poser.origin, out);
    }

    fn draw_passes(&mut self, packet: Packet, first_pass: usize, look: &Look, out: &mut Output) {
        let Packet { frame, kind, crowd, .. } = packet;
        let passes = Passes { kind, first_pass, look, crowd, columns: &self.columns, assets: &frame.content.assets };
        passes.draw(&mut self.poser, out);
    }

    /// Each entity chooses its own geometries, so the packet is posed once for each that any of them shows.
    fn draw_client(&mut self, packet: Packet, look: &ClientLook, out: &mut Output) {
        let Packet { kind, crowd, .. } = packet;
        self.clients.choose(packet.client_states(), look, crowd);
        let (mut picks, mut lanes, mut next) = ([0; PACKET], [0; PACKET], 0);
        while let Some(figure) = self.clients.next_figure(look, next) {
            let mut count = 0;
            for (lane, &pick) in crowd.picks.iter().enumerate() {
                (picks[count], lanes[count]) = (pick, lane as u16);
                // With one fixed set of draws, a geometry that any entity shows is one that all do.
                let shows = || self.clients.chosen(look, lane).iter().any(|draw| draw.figure == figure);
                count += usize::from(look.fixed.is_some() || shows());
            }
            let group =
                Group { kind, look, figure, crowd: Crowd { picks: &picks[..count], ..crowd }, lanes: &lanes[..count] };
            let packet = Packet { crowd: group.crowd, ..packet };
            self.pose_client(packet, group);
            self.clients.emit(group, &mut self.poser, out);
            // A second geometry, such as a slime's shell, must not repeat the first one's layers.
            let leads = |&lane: &u16| self.clients.chosen(look, lane.into())[0].figure == figure;
            if let Some(added) =
                look.additions.get(figure).filter(|added| !added.passes.is_empty() && group.lanes.iter().any(leads))
            {
                self.run_programs(Packet { at_rest: true, ..packet }, added);
                self.draw_passes(packet, FIRST_ADDED_PASS, added, out);
            }
            next = figure + 1;
        }
    }

    fn pose_client(&mut self, packet: Packet, group: Group) {
        let Packet { frame, crowd, at_rest, .. } = packet;
        self.clients.pose(packet.client_states(), group, at_rest, &mut self.poser);
        self.clients.animator.take_warnings(&mut self.problems);
        if crowd.may_have_extras {
            let model = &group.look.entity.figures[group.figure].model;
            if !at_rest {
                self.play_clips(frame, model, crowd);
                self.play_over(frame, model, crowd);
            }
            self.poser.apply_extras(model, crowd, &group.look.entity.pack, &mut self.problems);
        }
    }

    /// Leaves one entity's final pose in the poser, and gives the model that it is a pose of.
    pub fn pose_only<'f>(&mut self, packet: Packet<'_, 'f>) -> Option<&'f Arc<Model>> {
        self.poser.origin = Vec3::ZERO;
        match &packet.entity_type().appearance {
            Appearance::Passes(look) => {
                self.pose(packet, look);
                Some(&look.model)
            }
            Appearance::Client(look) => {
                let Packet { kind, crowd, .. } = packet;
                self.clients.choose(packet.client_states(), look, crowd);
                let figure = self.clients.chosen(look, 0).first().map_or(look.usual, |draw| draw.figure);
                let model = &look.entity.figures.get(figure)?.model;
                self.pose_client(packet, Group { kind, look, figure, crowd, lanes: &[0] });
                Some(model)
            }
        }
    }

    fn pose(&mut self, packet: Packet, look: &Look) {
        let (Packet { frame, owner, kind, crowd, at_rest }, model) = (packet, &look.model);
        if packet.entity_type().advances() {
            owner.set_has_anims(kind, true);
        }
        self.poser.begin(model, crowd);
        self.run_programs(packet, look);
        if crowd.may_have_extras {
            // A model with a script gets its clips in Lua, where its callbacks can read the result.
            if look.programs.is_empty() && !at_rest {
                self.play_clips(frame, model, crowd);
            }
            if !at_rest {
                self.play_over(frame, model, crowd);
            }
            self.poser.apply_extras(model, crowd, &packet.entity_type().pack, &mut self.problems);
        }
    }

    /// Runs a look's callbacks: the model's, unless it is at rest, and its materials'.
    fn run_programs(&mut self, Packet { frame, owner, crowd, at_rest, .. }: Packet, look: &Look) {
        let (model, drawing) = (&look.model, Drawing { crowd, assets: &frame.content.assets });
        self.columns.resize(self.columns.len().max(look.neutral_columns.len()), [0.0; PACKET]);
        for program in look.programs.iter().filter(|program| !at_rest || program.def.columns > 0) {
            let range = program.first_column..program.first_column + program.def.columns;
            let (columns, poses) = (&mut self.columns[range.clone()], program.poses && !at_rest);
            let ran = frame.run(program, owner.ids.owner, &mut self.problems, |vm, warnings| {
                let pose = poses.then_some((&**model, &mut self.poser.packet));
                vm.pose(program.def.index, drawing, pose, columns, warnings)
            });
            if !ran {
                for (column, neutral) in columns.iter_mut().zip(&look.neutral_columns[range]) {
                    column.fill(*neutral);
                }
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
}

fn add_shadows_and_names(kind: &EntityType, crowd: Crowd, origin: Vec3, out: &mut Output) {
    if kind.shadow > 0.0 {
        out.shadows.extend(crowd.picks.iter().zip(crowd.iter()).map(|(&index, entity)| {
            let scale = entity.stature().map_or(1.0, |stature| stature.model_scale() * stature.shadow_scale());
            let radius = kind.shadow * scale * if entity.young { 0.5 } else { 1.0 };
            Shadow { entity: index, position: entity.position - origin, radius, opacity: 1.0 }
        }));
    }
    if !crowd.may_have_extras {
        return;
    }
    for (entity, text) in crowd.iter().filter_map(|entity| Some((entity, entity.shared_name()?))) {
        let height = entity.stature().map_or(kind.size, |stature| stature.size(kind.size)).y;
        let above = height * if entity.young { 0.65 } else { 1.0 } + NAME_TAG_GAP;
        out.name_tags.push(NameTag { position: entity.position - origin + Vec3::Y * above, text: text.clone() });
    }
}

/// The most that an entity's scale and factors can enlarge it.
#[inline]
fn growth(entity: &EntityState) -> f32 {
    entity.stature().map_or(1.0, |stature| {
        stature.factors().fold(stature.model_scale(), |most, (_, factor)| most * factor.max_element().max(1.0))
    })
}
