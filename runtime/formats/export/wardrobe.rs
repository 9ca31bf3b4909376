//! Turns a look's passes into a shipment's skins. A pass that chooses among textures or blocks gives a skin for each.

use super::losses::Losses;
use super::names::{Names, bone_name, snake_case};
use super::shipment::{Bone, Shipment, Skin};
use crate::defs::{AlphaUse, Anchor, Assets, Blend, Dynamic, Material, NO_NAME, Pass, PassShape};
use crate::diagnostic::Diagnostic;
use crate::expr::{Binary, NodeId, Unary};
use crate::limits::show_bytes;
use crate::model::{CubeUv, GROUND, Model, ModelDef, PartDef, PartPose, PolygonDef, SlotDef};
use crate::texture::{Image, TextureId, uv_template};
use glam::{Affine3A, EulerRot, Vec2, Vec3, Vec4};
use std::collections::BTreeMap;

/// Each is a geometry, a texture and a draw in the game.
const MAX_SKINS: usize = 256;

struct Wardrobe<'a> {
    mob: &'a mut Shipment,
    assets: &'a Assets,
    losses: &'a mut Losses,
    bone_names: Names,
    skin_names: Names,
    texture_bytes: usize,
}

/// What one skin covers.
struct Shapes {
    sheet: Vec2,
    by_bone: BTreeMap<usize, PartDef>,
}

/// The error is that of a limit.
pub(crate) fn dress(
    mob: &mut Shipment,
    passes: &[Pass],
    assets: &Assets,
    losses: &mut Losses,
) -> Result<(), Diagnostic> {
    let (mut bone_names, skin_names) = (Names::default(), Names::default());
    mob.bones.iter().for_each(|bone| _ = bone_names.claim(&bone.name));
    let mut wardrobe = Wardrobe { mob, assets, losses, bone_names, skin_names, texture_bytes: 0 };
    passes.iter().try_for_each(|pass| wardrobe.add_pass(pass))?;
    let values = mob.formulas.first_values();
    mob.skins.iter_mut().for_each(|skin| skin.is_worn_at_first = values[skin.when.index()] != 0.0);
    // Tools show a mob with its first texture.
    mob.skins.sort_by_key(|skin| (skin.layer, !skin.is_worn_at_first));
    Ok(())
}

impl Wardrobe<'_> {
    /// Each texture or block that the first of `columns` to have one may give, and when it does.
    fn choices(&mut self, columns: &[usize], fallback: Option<usize>, when: NodeId) -> Vec<(usize, NodeId)> {
        let (formulas, mut choices) = (&mut self.mob.formulas, BTreeMap::new());
        let mut left = when;
        for column in columns
            .iter()
            .map(|&column| formulas.columns[column])
            .chain(fallback.map(|index| formulas.graph.constant(index as f64)))
            .collect::<Vec<_>>()
        {
            for choice in
                formulas.choices(column).unwrap_or_default().into_iter().filter(|choice| *choice != f64::from(NO_NAME))
            {
                let is_chosen = formulas.with(Binary::Equal, column, choice);
                let (is_chosen, never) = (formulas.binary(Binary::And, left, is_chosen), formulas.constant(0.0));
                let known = choices.entry(choice as usize).or_insert(never);
                *known = formulas.binary(Binary::Or, *known, is_chosen);
            }
            let is_nil = formulas.with(Binary::Equal, column, NO_NAME);
            left = formulas.binary(Binary::And, left, is_nil);
        }
        choices.into_iter().filter(|(_, when)| formulas.graph.value(*when) != Some(0.0)).collect()
    }

    fn add_pass(&mut self, pass: &Pass) -> Result<(), Diagnostic> {
        let formulas = &mut self.mob.formulas;
        let when = pass.when.map_or(formulas.constant(1.0), |column| formulas.columns[column]);
        let hidden = formulas.unary(Unary::Not, when);
        let (when, base) = (formulas.unary(Unary::Not, hidden), self.mob.model.clone());
        let (model, slot, anchors) = match &pass.shape {
            PassShape::Base { slot } => (&base, *slot, None),
            PassShape::Model { model, slot, anchors } => (model, *slot, Some(&anchors[..])),
            PassShape::Block { block, anchor, .. } => return self.add_blocks(pass, block, anchor, when),
        };
        let textures = self.choices(&pass.paint.texture_columns, pass.paint.texture.map(TextureId::index), when);
        if textures.is_empty() {
            return Ok(());
        }
        let shapes = self.shapes_of(model, slot, anchors);
        for (texture, when) in textures {
            let (texture, mut warnings) = (TextureId(texture as u32), Vec::new());
            let template = (texture == TextureId::MISSING).then(|| uv_template(model, slot, &mut warnings));
            warnings.iter().for_each(|warning| self.losses.note(warning));
            self.add_skin(pass, &shapes, (texture, template), (pass.material, Vec4::ONE), when)?;
        }
        Ok(())
    }

    fn shapes_of(&mut self, model: &Model, slot: usize, anchors: Option<&[Anchor]>) -> Shapes {
        let (mut by_bone, mut is_never_drawn) = (BTreeMap::new(), Vec::new());
        for (index, part) in model.def.parts.iter().enumerate() {
            is_never_drawn.push(part.never_render || part.parent.is_some_and(|parent| is_never_drawn[parent]));
            let anchor = anchors
                .map_or(Anchor { part: index, local: None, never_drawn: is_never_drawn[index] }, |all| all[index]);
            let mut cubes = part.cubes.clone();
            cubes.retain_mut(|cube| match &mut cube.uv {
                CubeUv::Box { .. } => slot == 0,
                CubeUv::Faces(faces) => {
                    faces.iter_mut().for_each(|face| {
                        *face = face.filter(|uv| uv.slot == slot).map(|uv| crate::model::FaceUv { slot: 0, ..uv })
                    });
                    faces.iter().any(Option::is_some)
                }
            });
            let polygons = part.polygons.iter().filter(|polygon| polygon.slot == slot);
            let polygons: Vec<_> = polygons.map(|polygon| PolygonDef { slot: 0, ..polygon.clone() }).collect();
            if !anchor.never_drawn && cubes.len() + polygons.len() > 0 {
                let shapes = PartDef {
                    cubes,
                    polygons,
                    bind_rotation: part.bind_rotation,
                    sheet: part.sheet,
                    ..PartDef::default()
                };
                by_bone.insert(self.bone_at(&anchor, &part.name), shapes);
            }
        }
        Shapes { sheet: model.def.slots[slot].sheet, by_bone }
    }

    /// The bone that a layer's part moves with, or a new one that rests where an attachment's does.
    fn bone_at(&mut self, anchor: &Anchor, name: &str) -> usize {
        let (has_root, is_on_root) = (self.mob.has_root, anchor.part >= self.mob.model.root());
        let parent = if is_on_root { has_root.then_some(0) } else { Some(anchor.part + usize::from(has_root)) };
        let Some(local) = anchor.local else { return parent.unwrap_or_default() };
        let (scale, turn, position) = local.to_scale_rotation_translation();
        let (z, y, x) = turn.to_euler(EulerRot::ZYX);
        let position = position - if is_on_root && has_root { GROUND } else { Vec3::ZERO };
        let rest = PartPose {
            position,
            rotation: Vec3::new(x, y, z),
            scale: scale.map(|n| (n * 1e5).round() / 1e5),
            ..PartPose::default()
        };
        if !rest.matrix().matrix3.abs_diff_eq(local.matrix3, 1e-3) {
            self.losses.add("an attachment's part that is turned under an uneven scale loses its slant", name);
        }
        let rest =
            Some(rest).filter(|rest| rest.rotation.is_finite()).unwrap_or(PartPose { rotation: Vec3::ZERO, ..rest });
        self.mob.bones.push(Bone {
            own_name: name.into(),
            name: self.bone_names.claim(&bone_name(name)),
            parent,
            rest,
        });
        self.mob.still.push(rest);
        self.mob.bones.len() - 1
    }

    fn add_blocks(
        &mut self,
        pass: &Pass,
        block: &Dynamic<crate::Id>,
        anchor: &Anchor,
        when: NodeId,
    ) -> Result<(), Diagnostic> {
        let blocks = match block {
            Dynamic::Fixed(id) => self.choices(&[], Some(self.assets.find_block(id).unwrap_or(0)), when),
            Dynamic::Column(column) => self.choices(&[*column], None, when),
        };
        let local = anchor.local.unwrap_or_default();
        for (look, when) in blocks.into_iter().map(|(index, when)| (&self.assets.block_looks[index], when)) {
            // The corners take the turn and the scale, so that the bone needs neither.
            let place = Anchor { local: Some(Affine3A::from_translation(local.translation.into())), ..*anchor };
            let bone = self.bone_at(&place, look.block.id().path());
            let blend = if pass.material.blend == Blend::Cutout { look.material().blend } else { pass.material.blend };
            for piece in look.pieces(look.block.facing()) {
                let sheet = Vec2::splat(16.0);
                let polygon = |quad: &crate::Quad| PolygonDef {
                    corners: quad.corners.map(|corner| local.transform_vector3(corner)),
                    uvs: quad.uvs.map(|uv| uv * sheet),
                    slot: 0,
                    span: None,
                };
                let part = PartDef { polygons: piece.mesh.quads().iter().map(polygon).collect(), ..PartDef::default() };
                let material =
                    Material { blend, emissive: pass.material.emissive || !piece.is_shaded, ..look.material() };
                let tint = Vec3::from(piece.tint.map(f32::from)).extend(255.0) / 255.0;
                self.add_skin(
                    pass,
                    &Shapes { sheet, by_bone: [(bone, part)].into() },
                    (piece.texture, None),
                    (material, tint),
                    when,
                )?;
            }
        }
        Ok(())
    }

    /// The nodes of a value that changes, or else the value.
    fn settled<const N: usize>(&self, value: &Dynamic<[f32; N]>) -> Result<[f32; N], [NodeId; N]> {
        let (formulas, first) = match *value {
            Dynamic::Fixed(value) => return Ok(value),
            Dynamic::Column(first) => (&self.mob.formulas, first),
        };
        let nodes: [NodeId; N] = std::array::from_fn(|offset| formulas.columns[first + offset]);
        let values = nodes.map(|node| formulas.graph.value(node));
        if values.contains(&None) { Err(nodes) } else { Ok(values.map(|value| value.unwrap_or_default() as f32)) }
    }

    fn add_skin(
        &mut self,
        pass: &Pass,
        shapes: &Shapes,
        (texture, template): (TextureId, Option<Image>),
        (material, own_tint): (Material, Vec4),
        when: NodeId,
    ) -> Result<(), Diagnostic> {
        let is_animated = self.assets.textures.animation(texture).is_some();
        let (texture, limit) = (self.assets.textures.get(texture), self.assets.limits.texture_bytes);
        if is_animated {
            self.losses.add("an animated texture keeps only its first frame", texture.name());
        }
        let image = template.as_ref().unwrap_or_else(|| texture.image());
        self.texture_bytes += image.rgba().len();
        if self.texture_bytes > limit || self.mob.skins.len() == MAX_SKINS {
            let (id, limit) = (&self.mob.id, show_bytes(limit as u64));
            return Err(Diagnostic::error(format!(
                "the textures of `{id}` are past the limit of {MAX_SKINS}, or of {limit}"
            )));
        }
        let (tint, overlay) = (self.settled(&pass.paint.tint), self.settled(&pass.paint.overlay));
        let image = dyed(
            image,
            material,
            own_tint * tint.map_or(Vec4::ONE, Vec4::from),
            overlay.map_or(Vec4::ZERO, Vec4::from),
        );
        let uv_offset = match self.settled(&pass.paint.uv_offset) {
            Ok([0.0, 0.0]) => None,
            Ok(offset) => Some(offset.map(|share| self.mob.formulas.constant(share))),
            Err(nodes) => Some(nodes),
        };
        let (model, bones) = self.model_of(shapes, pass.layer == 0)?;
        let name = self.skin_names.claim(&snake_case(texture.name().path().rsplit('/').next().unwrap_or_default()));
        let (layer, tint, overlay) = (pass.layer, tint.err(), overlay.err());
        self.mob.skins.push(Skin {
            name,
            layer,
            model,
            bones,
            image,
            material,
            when,
            is_worn_at_first: true,
            tint,
            overlay,
            uv_offset,
        });
        Ok(())
    }

    /// The base model keeps all of its own bones and their locators. A layer has only the bones that carry it.
    fn model_of(&self, shapes: &Shapes, is_base: bool) -> Result<(Model, Vec<usize>), Diagnostic> {
        let bones = &self.mob.bones;
        let mut is_used: Vec<_> = (0..bones.len())
            .map(|bone| shapes.by_bone.contains_key(&bone) || is_base && bone < self.mob.own_bones())
            .collect();
        for bone in (0..bones.len()).rev() {
            if let Some(parent) = bones[bone].parent.filter(|_| is_used[bone]) {
                is_used[parent] = true;
            }
        }
        let used: Vec<_> = (0..bones.len()).filter(|&bone| is_used[bone]).collect();
        let part = |&bone: &usize| PartDef {
            name: bones[bone].name.clone(),
            parent: bones[bone].parent.and_then(|parent| used.binary_search(&parent).ok()),
            rest: PartPose {
                position: bones[bone].rest.position,
                rotation: bones[bone].rest.rotation,
                ..PartPose::default()
            },
            locators: if is_base { self.mob.locators(bone).into() } else { Vec::new() },
            ..shapes.by_bone.get(&bone).cloned().unwrap_or_default()
        };
        let slots = vec![SlotDef { sheet: shapes.sheet, ..self.mob.model.def.slots[0].clone() }];
        let def = ModelDef {
            name: self.mob.name.clone(),
            slots,
            parts: used.iter().map(part).collect(),
            ..ModelDef::default()
        };
        let order = def.baked_order(&self.assets.limits)?.into_iter().map(|part| used[part]).collect();
        Ok((def.bake(&self.assets.limits)?, order))
    }
}

fn dyed(image: &Image, material: Material, tint: Vec4, overlay: Vec4) -> Image {
    let (tint, overlay) = (tint.clamp(Vec4::ZERO, Vec4::ONE), overlay.clamp(Vec4::ZERO, Vec4::ONE));
    if tint == Vec4::ONE && overlay.w == 0.0 {
        return image.clone();
    }
    let opacity = if matches!(material.blend, Blend::Translucent | Blend::Additive) { tint.w } else { 1.0 };
    Image::from_fn(image.width(), image.height(), |x, y| {
        let texel = Vec4::from(image.pixel(x, y).map(f32::from)) / 255.0;
        let tint = Vec3::ONE.lerp(tint.truncate(), if material.alpha == AlphaUse::TintMask { texel.w } else { 1.0 });
        let colour = (texel.truncate() * tint).lerp(overlay.truncate(), overlay.w).extend(texel.w * opacity);
        colour.to_array().map(|share| (share * 255.0).round() as u8)
    })
}

impl Shipment {
    /// For a format whose textures never change: a skin's image as the entity starts.
    pub(super) fn first_image(&self, skin: &Skin, losses: &mut Losses) -> Image {
        if skin.uv_offset.is_some() {
            losses.add("a texture's `uvOffset` is left out", &skin.name);
        }
        if skin.tint.is_none() && skin.overlay.is_none() {
            return skin.image.clone();
        }
        losses.add("a tint or an overlay that can change is fixed as the mob starts", &skin.name);
        let values = self.formulas.first_values();
        let colour = |nodes: [NodeId; 4]| Vec4::from(nodes.map(|node| values[node.index()] as f32));
        dyed(&skin.image, skin.material, skin.tint.map_or(Vec4::ONE, colour), skin.overlay.map_or(Vec4::ZERO, colour))
    }
}
