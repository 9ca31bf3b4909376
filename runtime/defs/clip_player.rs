//! Plays clips on models by id, binding each pair once.

use super::Assets;
use super::client::BoundClip;
use crate::diagnostic::Diagnostic;
use crate::host::{Crowd, EntityState};
use crate::id::{Id, did_you_mean};
use crate::model::{Model, PartPose, PosePacket};
use crate::molang::Machine;
use foldhash::HashMap;
use std::sync::Arc;

/// One for each thread or VM. Make a new one when the assets change.
#[derive(Default)]
pub(crate) struct ClipPlayer {
    bound: Vec<(Arc<Model>, BoundClip)>,
    /// By the key of a model's first mesh. `None` for a clip that does not exist.
    handles: HashMap<u64, HashMap<Id, Option<usize>>>,
    machine: Machine,
    poses: Vec<PartPose>,
    warnings: Vec<Diagnostic>,
}

/// Where one entity is in a clip.
pub(crate) struct ClipMoment<'a> {
    pub entity: &'a EntityState,
    pub seconds: f32,
    /// 1 applies the clip in full.
    pub weight: f32,
}

impl Assets {
    pub fn no_such_clip(&self, id: &str) -> Diagnostic {
        Diagnostic::error(format!("there is no clip `{id}`"))
            .or_help(did_you_mean(id, self.clips.keys().map(Id::as_str)))
    }
}

impl ClipPlayer {
    /// A handle to the clip on that model. `None` when there is no such clip.
    pub fn bind(&mut self, model: &Arc<Model>, id: &Id, assets: &Assets) -> Option<usize> {
        let handles = self.handles.entry(model.meshes[0].key()).or_default();
        if let Some(handle) = handles.get(id) {
            return *handle;
        }
        let handle = assets.clips.get(id).map(|clip| {
            let bound = BoundClip::new(clip, model, &assets.limits, &mut self.warnings);
            if !bound.fits() && !clip.bones.is_empty() {
                let message = format!("`{}` has none of the bones that the clip `{id}` moves", model.def.name);
                self.warnings.push(Diagnostic::warning(message).at(&clip.span));
            } else {
                self.warnings.extend(clip.misspelt_bones(&[model]));
            }
            self.bound.push((model.clone(), bound));
            self.bound.len() - 1
        });
        handles.insert(id.clone(), handle);
        handle
    }

    /// The same for a clip that a host asked for. One that does not exist is a warning, once.
    pub fn bind_for_host(&mut self, model: &Arc<Model>, id: &Id, assets: &Assets) -> Option<usize> {
        let is_new = self.handles.get(&model.meshes[0].key()).is_none_or(|handles| !handles.contains_key(id));
        let handle = self.bind(model, id, assets);
        self.warnings
            .extend((is_new && handle.is_none()).then(|| assets.no_such_clip(id).into_warning().at(&model.def.span)));
        handle
    }

    #[cfg(feature = "cli")]
    pub fn code(&self, handle: usize) -> &crate::anim::ClipCode {
        &self.bound[handle].1.code
    }

    /// Each part and field that the clip may change.
    pub fn driven(&self, handle: usize) -> &[(usize, usize)] {
        self.bound.get(handle).map_or(&[], |(_, clip)| clip.driven())
    }

    /// Adds a clip to a pose. `read` gives a field as it stands, and `write` takes it back, both by index into
    /// [`ClipPlayer::driven`].
    pub fn play<T>(
        &mut self,
        handle: usize,
        ClipMoment { entity, seconds, weight }: ClipMoment,
        target: &mut T,
        read: impl Fn(&T, usize, (usize, usize)) -> f32,
        write: impl Fn(&mut T, usize, (usize, usize), f32),
    ) {
        let Some((model, clip)) = self.bound.get(handle) else { return };
        self.poses.clone_from(&model.rest);
        for (index, &(part, field)) in clip.driven().iter().enumerate() {
            self.poses[part].fields_mut()[field] = read(target, index, (part, field));
        }
        clip.apply(seconds, weight, entity, &mut self.machine, &mut self.poses);
        for (index, &(part, field)) in clip.driven().iter().enumerate() {
            write(target, index, (part, field), self.poses[part].fields()[field]);
        }
    }

    /// Adds the clips that the host plays on an entity to its lane of a packet.
    pub fn play_all(
        &mut self,
        model: &Arc<Model>,
        entity: &EntityState,
        assets: &Assets,
        lane: usize,
        packet: &mut PosePacket,
    ) {
        for playing in entity.clips() {
            let Some(handle) = self.bind_for_host(model, &playing.clip, assets) else { continue };
            let moment = ClipMoment { entity, seconds: playing.seconds, weight: playing.weight };
            self.play_in_lane(handle, moment, 0.0, (model, lane), packet);
        }
    }

    /// Adds the clips that scripts play to a packet, once the model's callbacks have posed it.
    pub fn play_over(&mut self, model: &Arc<Model>, crowd: Crowd, assets: &Assets, packet: &mut PosePacket) {
        for (lane, entity) in crowd.iter().enumerate() {
            for played in entity.played() {
                let Some(clip) = assets.clips.get(&played.clip) else { continue };
                let Some(handle) = self.bind(model, &played.clip, assets) else { continue };
                let (seconds, weight) = played.at_age(entity.exact_age());
                let seconds = match played.loops.unwrap_or(clip.wraps()) {
                    _ if clip.length == 0.0 => seconds,
                    true => seconds.rem_euclid(clip.length),
                    false => seconds.min(clip.length.next_down()),
                };
                let erased = if played.overrides { weight.min(1.0) } else { 0.0 };
                self.play_in_lane(handle, ClipMoment { entity, seconds, weight }, erased, (model, lane), packet);
            }
        }
    }

    /// `erased` is how far each field that the clip drives goes back to rest first, 0 to 1.
    fn play_in_lane(
        &mut self,
        handle: usize,
        moment: ClipMoment,
        erased: f32,
        (model, lane): (&Model, usize),
        packet: &mut PosePacket,
    ) {
        self.play(
            handle,
            moment,
            packet,
            |packet, _, (part, field)| {
                let rest = model.rest[part].fields()[field];
                packet.column(part, field).map_or(rest, |column| column[lane] + (rest - column[lane]) * erased)
            },
            |packet, _, (part, field), value| packet.column_mut(model, part, field)[lane] = value,
        );
    }

    pub fn take_warnings(&mut self, out: &mut Vec<Diagnostic>) {
        out.append(&mut self.warnings);
        out.extend(self.machine.take_warnings());
    }
}
