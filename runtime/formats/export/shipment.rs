//! One mob as every format needs it: a skeleton, what is worn on it, and how it moves.

use super::baked::{Baked, ROTATION, SCALE, Track, channels};
use super::formulas::{Formulas, Term};
use super::losses::Losses;
use super::names::{Names, bone_name, snake_case};
use crate::defs::{EntityDef, Material};
use crate::expr::{Binary, NodeId};
use crate::id::Id;
use crate::model::{GROUND, LocatorDef, Model, PartPose};
use crate::texture::Image;
use glam::Vec3;
use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) struct Shipment {
    pub id: Id,
    /// Safe in code and in a path.
    pub name: String,
    pub model: Arc<Model>,
    pub def: EntityDef,
    /// Its box, and the radius of its shadow, in blocks.
    pub size: Vec3,
    pub shadow: f32,
    /// Parents first: the root if it ever moves, the model's parts, and then those of attachments.
    pub bones: Vec<Bone>,
    pub skins: Vec<Skin>,
    /// Each bone as the entity starts.
    pub still: Vec<PartPose>,
    /// Their parts are bones, as are those of `clips`.
    pub formulas: Formulas,
    /// False when its callbacks do not compile. Its formulas then hold it still.
    pub is_exact: bool,
    /// `walk` and `idle`, and then the rest.
    pub clips: Vec<Baked>,
    pub has_root: bool,
}

pub(crate) struct Bone {
    pub own_name: String,
    /// No other bone has it, in any letter case.
    pub name: String,
    pub parent: Option<usize>,
    pub rest: PartPose,
}

/// The shapes that one draw covers with one texture.
pub(crate) struct Skin {
    /// Safe in code and in a path, and the mob's only skin of that name.
    pub name: String,
    /// 0 for the base model.
    pub layer: u32,
    /// It has one slot, and its parts are some of the bones, shown and not scaled.
    pub model: Model,
    /// The bone that each of those parts is.
    pub bones: Vec<usize>,
    /// With any tint and overlay that never change.
    pub image: Image,
    pub material: Material,
    pub when: NodeId,
    pub is_worn_at_first: bool,
    /// Each is `None` when it does nothing.
    pub tint: Option<[NodeId; 4]>,
    pub overlay: Option<[NodeId; 4]>,
    pub uv_offset: Option<[NodeId; 2]>,
}

/// How a mob moves, by the parts of its model, with the root last.
pub(crate) struct Motion {
    pub still: Vec<PartPose>,
    pub formulas: Formulas,
    pub is_exact: bool,
    pub clips: Vec<Baked>,
}

impl Motion {
    /// Adds what its frame does to the mob. Sampled poses have its part factors already, but not its scale.
    fn take_frame(&mut self, model: &Model) {
        let Some(stature) = self.formulas.start.stature().cloned() else { return };
        let (root, scale) = (model.root(), stature.model_scale());
        let of_parts =
            stature.factors().filter_map(|(path, factor)| Some((model.find(path)?, PartPose::SCALE, factor)));
        let of_root = [PartPose::POSITION, PartPose::SCALE].map(|first| (root, first, Vec3::splat(scale)));
        let formulas = &mut self.formulas;
        let mut fields: BTreeMap<_, _> =
            formulas.pose.iter().map(|&(part, field, node)| ((part, field), node)).collect();
        for (part, first, factor) in of_parts.chain(of_root) {
            for (field, factor) in (first..).zip(factor.to_array()).filter(|(_, factor)| *factor != 1.0) {
                let rest = formulas.constant(model.rest[part].fields()[field]);
                let scaled = formulas.times(*fields.get(&(part, field)).unwrap_or(&rest), factor.into());
                fields.extend(Some(((part, field), scaled)).filter(|_| scaled != rest));
            }
        }
        formulas.pose = fields.into_iter().map(|((part, field), node)| (part, field, node)).collect();
        (self.still[root].position, self.still[root].scale) =
            (self.still[root].position * scale, self.still[root].scale * scale);
        for clip in self.clips.iter_mut().filter(|_| scale != 1.0) {
            if !clip.tracks.iter().any(|track| (track.part, track.channel) == (root, SCALE)) {
                clip.tracks.push(Track { part: root, channel: SCALE, keys: vec![(0.0, Vec3::ONE)] });
            }
            let tracks = clip.tracks.iter_mut().filter(|track| track.part == root && track.channel != ROTATION);
            tracks.flat_map(|track| &mut track.keys).for_each(|key| key.1 *= scale);
        }
    }
}

impl Shipment {
    /// It wears nothing yet.
    pub fn new(id: Id, kind: &crate::EntityType, model: Arc<Model>, mut motion: Motion) -> Self {
        motion.take_frame(&model);
        let (Motion { still, mut formulas, is_exact, mut clips }, root) = (motion, model.root());
        if !is_exact {
            let fields = (0..=root).flat_map(|part| (0..=PartPose::SKIP_DRAW).map(move |field| (part, field)));
            let moved = fields.filter(|&(part, field)| still[part].fields()[field] != model.rest[part].fields()[field]);
            formulas.pose =
                moved.map(|(part, field)| (part, field, formulas.constant(still[part].fields()[field]))).collect();
        }
        let has_root = model.rest[root] != PartPose::default()
            || formulas.pose.iter().any(|(part, ..)| *part == root)
            || clips.iter().flat_map(|clip| &clip.tracks).any(|track| track.part == root);
        let bone_of = |part: usize| if part == root { 0 } else { part + usize::from(has_root) };
        // The root turns about the feet, so as a bone it stands there.
        let shift = |part: usize| match model.parts.get(part) {
            None => GROUND,
            Some(own) if has_root && own.parent.is_none() => -GROUND,
            Some(_) => Vec3::ZERO,
        };
        let order = || Some(root).filter(|_| has_root).into_iter().chain(0..root);
        let placed =
            |poses: &[PartPose], part: usize| PartPose { position: poses[part].position + shift(part), ..poses[part] };

        let mut names = Names::default();
        let own_names: Vec<_> = model.def.parts.iter().map(|part| part.name.as_str()).chain(["root"]).collect();
        let unique: Vec<_> = own_names.iter().map(|name| names.claim(&bone_name(name))).collect();
        let bone = |part: usize| Bone {
            own_name: own_names[part].into(),
            name: unique[part].clone(),
            parent: model.parts.get(part).and_then(|own| own.parent.map(bone_of).or(has_root.then_some(0))),
            rest: placed(&model.rest, part),
        };
        let (bones, still) = (order().map(bone).collect(), order().map(|part| placed(&still, part)).collect());
        let mut pose = std::mem::take(&mut formulas.pose);
        for (part, field, value) in &mut pose {
            *value = formulas.plus(*value, if *field < 3 { shift(*part)[*field].into() } else { 0.0 });
            *part = bone_of(*part);
        }
        pose.sort_unstable();
        formulas.pose = pose;
        for track in clips.iter_mut().flat_map(|clip| &mut clip.tracks) {
            track.keys.iter_mut().filter(|_| track.channel == 0).for_each(|key| key.1 += shift(track.part));
            track.part = bone_of(track.part);
        }
        let stature = formulas.start.stature().cloned().unwrap_or_default();
        let (size, shadow) = (stature.size(kind.size()), kind.shadow * stature.model_scale() * stature.shadow_scale());
        let (name, def, skins) = (snake_case(id.path()), kind.def.clone(), Vec::new());
        Self { id, name, model, def, size, shadow, bones, skins, still, formulas, is_exact, clips, has_root }
    }

    /// How many bones come before those of attachments.
    pub(super) fn own_bones(&self) -> usize {
        self.model.root() + usize::from(self.has_root)
    }

    pub(super) fn rest(&self) -> Vec<PartPose> {
        self.bones.iter().map(|bone| bone.rest).collect()
    }

    pub(super) fn locators(&self, bone: usize) -> &[LocatorDef] {
        let part = bone.checked_sub(self.has_root.into()).and_then(|part| self.model.def.parts.get(part));
        part.map_or(&[], |part| &part.locators)
    }

    /// For a format that cannot take a layer off or put one on.
    pub(super) fn worn_skins(&self, losses: &mut Losses) -> Vec<&Skin> {
        let (worn, unworn): (Vec<_>, Vec<_>) = self.skins.iter().partition(|skin| skin.is_worn_at_first);
        let kind = "what the mob does not wear as it starts is left out; --set can put it on";
        unworn.iter().for_each(|skin| losses.add(kind, &skin.name));
        worn
    }

    pub fn moves(&self) -> bool {
        self.formulas.pose.iter().any(|(.., value)| self.formulas.graph.value(*value).is_none())
            || self.clips.iter().any(|clip| clip.changes(&self.still).next().is_some())
    }

    /// The clips beyond `walk` and `idle`.
    pub(super) fn further_clips(&self) -> &[Baked] {
        &self.clips[2..]
    }

    /// For a format that is all code, and so has no place for them.
    pub(super) fn warn_of_further_clips(&self, losses: &mut Losses) {
        self.further_clips()
            .iter()
            .for_each(|clip| losses.add("clips that are played on the mob are left out", &clip.name));
    }

    /// For a format that is all code. A mob that does not compile fades from its idle clip to its walk as it speeds up.
    pub(super) fn moving_formulas(&self) -> Formulas {
        let mut formulas = self.formulas.clone();
        if self.is_exact {
            return formulas;
        }
        let mut changes = BTreeMap::<(usize, usize), Vec<NodeId>>::new();
        let amount = formulas.term(Term::Amount);
        let resting = formulas.times(amount, -1.0);
        for (clip, (clock, weight)) in
            self.clips.iter().zip([(Term::Time, amount), (Term::Bob, formulas.plus(resting, 1.0))])
        {
            let ticks = formulas.term(clock);
            let seconds = formulas.with(Binary::Divide, ticks, 20.0);
            let seconds = formulas.with(Binary::Modulo, seconds, clip.seconds);
            for (track, axis) in clip.changes(&self.still).flat_map(|track| (0..3).map(move |axis| (track, axis))) {
                let still = channels(&self.still[track.part])[track.channel][axis];
                let change =
                    formulas.curve(track.keys.iter().map(|key| (key.0, key.1[axis] - still)).collect(), seconds);
                if formulas.graph.value(change) != Some(0.0)
                    && (track.channel != SCALE || self.still[track.part].visible())
                {
                    let change = formulas.binary(Binary::Multiply, change, weight);
                    changes.entry((track.part, 3 * track.channel + axis)).or_default().push(change);
                }
            }
        }
        formulas.pose.retain(|(bone, field, _)| !changes.contains_key(&(*bone, *field)));
        for ((bone, field), changes) in changes {
            let still = formulas.constant(self.still[bone].fields()[field]);
            let value = changes.into_iter().fold(still, |sum, change| formulas.binary(Binary::Add, sum, change));
            formulas.pose.push((bone, field, value));
        }
        formulas.pose.sort_unstable();
        formulas
    }
}
