//! Gathers all that an export needs of one entity from a runtime.

use super::super::load::Loaded;
use super::bake::{Bake, Sampler};
use crate::anim::Clip;
use crate::defs::{Appearance, Dynamic, Look, Paint, Pass, PassShape};
use crate::formats::export::{Losses, Motion, Shipment, dress};
use crate::model::Model;
use crate::{Content, DrawList, EntityState, Id};
use anyhow::{Result, anyhow};
use std::sync::Arc;

/// What was asked for.
pub struct Order<'a> {
    /// When there are none, every clip that fits.
    pub clips: &'a [Id],
    pub bakes: &'a [Bake],
    /// False for a format that only has the rest pose.
    pub holds_poses: bool,
    /// Whether the format holds formulas.
    pub is_code: bool,
}

impl Order<'_> {
    /// `list` is the entity as it starts. `None` when it has no model.
    pub fn gather(
        &self,
        loaded: &mut Loaded,
        (id, start, list): (&Id, &EntityState, &DrawList),
        losses: &mut Losses,
    ) -> Result<Option<Shipment>> {
        let (content, posed) = (loaded.runtime.content().clone(), loaded.runtime.pose(start));
        loaded.settle(id)?;
        let Some((kind, posed)) = content.entity_type(&start.kind).zip(posed) else { return Ok(None) };
        let (model, still) = (posed.model.clone(), posed.poses);
        let mut sampler =
            Sampler { runtime: &mut loaded.runtime, model: &model, start, still: &still, losses, sampled: 0 };
        let mut clips = vec![sampler.looped(&Bake::walk())?, sampler.looped(&Bake::idle())?];
        for bake in self.bakes {
            clips.push(sampler.looped(bake)?);
        }

        // Only now have the callbacks met the values that walking and idling give them.
        let as_drawn;
        let look = match &kind.appearance {
            Appearance::Passes(look) => look,
            Appearance::Client(_) => {
                as_drawn = look_as_drawn(&model, list, sampler.losses);
                &as_drawn
            }
        };
        let (formulas, why_not) = sampler.runtime.formulas(look, start, sampler.losses);
        let why_not =
            why_not.or(matches!(kind.appearance, Appearance::Client(_)).then(|| "it is a client entity".into()));
        // A script that applies a clip has it in the still pose already.
        let is_on_rest = why_not.is_some() || formulas.applies_clips;
        for clip in self.clips_for(&content, &model) {
            let baked = sampler.clip(clip, is_on_rest)?;
            if baked.changes(&still).next().is_some() {
                clips.push(baked);
            } else if !self.clips.is_empty() {
                sampler.losses.note(format!("the clip `{}` moves nothing in this model, so it is left out", clip.id));
            }
        }
        loaded.settle(id)?;

        let motion = Motion { still, formulas, is_exact: why_not.is_none(), clips };
        let mut mob = Shipment::new(id.clone(), kind, model, motion);
        let mut unheard = Losses::default();
        dress(&mut mob, &look.passes, &content.assets, if self.holds_poses { losses } else { &mut unheard })
            .map_err(|error| anyhow!("{}", error.message()))?;
        let is_resized =
            |stature: &crate::stature::Stature| stature.model_scale() != 1.0 || stature.factors().count() > 0;
        if !self.holds_poses && start.stature().is_some_and(is_resized) {
            losses.note("this format holds no scale, so that of the mob's frame and its part factors are left out");
        }
        match why_not {
            Some(why) if self.is_code => {
                losses.note(format!("`{id}` only walks and idles, from baked clips, because {why}"))
            }
            _ if self.holds_poses && !self.is_code && mob.formulas.reacts() => {
                losses.add(
                    "keyframes cannot follow a mob's look, `data` or state; --bake adds a clip for other inputs",
                    id,
                );
            }
            _ => {}
        }
        Ok(Some(mob))
    }

    fn clips_for<'a>(&self, content: &'a Content, model: &Model) -> Vec<&'a Arc<Clip>> {
        let all = &content.assets.clips;
        match self.clips {
            _ if !self.holds_poses => Vec::new(),
            [] => all.values().filter(|clip| fits(clip, model)).collect(),
            named => named.iter().filter_map(|id| all.get(id)).collect(),
        }
    }
}

/// Nearly every model has a `head`, so sharing a bone or two does not make a clip this model's.
fn fits(clip: &Clip, model: &Model) -> bool {
    let has = |name: &str| model.first_named(name).or_else(|| model.find(name)).is_some();
    4 * clip.bones.iter().filter(|bone| has(&bone.name)).count() >= 3 * clip.bones.len().max(1)
}

/// A client entity's render controllers, as they draw its first geometry at the start.
fn look_as_drawn(model: &Arc<Model>, list: &DrawList, losses: &mut Losses) -> Look {
    let mut passes = Vec::new();
    for batch in list.batches() {
        let instance = batch.instances()[0];
        let Some(slot) = model.meshes.iter().position(|mesh| Arc::ptr_eq(mesh, batch.mesh())) else {
            losses
                .add("a client entity's further geometries are left out", list.textures().get(instance.texture).name());
            continue;
        };
        let [tint, overlay] =
            [instance.tint, instance.overlay].map(|colour| Dynamic::Fixed(colour.map(|byte| f32::from(byte) / 255.0)));
        let paint = Paint {
            texture_columns: Vec::new(),
            texture: Some(instance.texture),
            tint,
            overlay,
            uv_offset: Dynamic::Fixed(instance.uv_offset),
        };
        passes.push(Pass {
            layer: batch.layer(),
            shape: PassShape::Base { slot },
            when: None,
            material: batch.material(),
            paint,
        });
    }
    Look { model: model.clone(), passes, programs: Vec::new(), neutral_columns: Vec::new() }
}
