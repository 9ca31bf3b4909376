//! Renderers as scripts registered them, to the passes that draw them.

use crate::defs::{
    ARMOR_LAYERS, Anchor, Dynamic, LayerDef, LayerShape, Look, LookProgram, Material, MaterialDef, NO_NAME, Paint,
    Pass, PassShape, RendererDef,
};
use crate::diagnostic::{Diagnostic, Span, printable};
use crate::id::Id;
use crate::limits::{Limits, show_bytes};
use crate::model::{GROUND, Model};
use crate::texture::{Texture, TextureId, Textures, template_bytes, uv_template};
use glam::{Affine3A, Vec3};
use std::sync::Arc;

pub(super) struct LookLinker<'a> {
    pub textures: &'a mut Textures,
    pub out: &'a mut Vec<Diagnostic>,
    /// Programs numbered so far.
    pub program_count: usize,
    /// The bytes that the UV templates of each pack's models will take, and the most that they may.
    templates: foldhash::HashMap<Arc<str>, usize>,
    template_limit: usize,
}

/// A material as the steps so far have left it.
#[derive(Clone)]
struct MaterialState {
    material: Material,
    paint: Paint,
}

impl MaterialState {
    fn plain() -> Self {
        let (tint, overlay, uv_offset) = (Dynamic::Fixed([1.0; 4]), Dynamic::Fixed([0.0; 4]), Dynamic::Fixed([0.0; 2]));
        Self {
            material: Material::default(),
            paint: Paint { texture_columns: Vec::new(), texture: None, tint, overlay, uv_offset },
        }
    }

    fn pass(&self, layer: u32, shape: PassShape, when: Option<usize>, fallback: Option<TextureId>) -> Pass {
        let paint = Paint { texture: self.paint.texture.or(fallback), ..self.paint.clone() };
        Pass { layer, shape, when, material: self.material, paint }
    }
}

/// Moves a program's columns to their place among the look's, and notes what they hold when it is stopped.
struct Columns<'a> {
    first: usize,
    neutral: &'a mut [f32],
}

impl Columns<'_> {
    fn place(&mut self, column: usize, neutral: &[f32]) -> usize {
        self.neutral[self.first + column..][..neutral.len()].copy_from_slice(neutral);
        self.first + column
    }

    fn dynamic<T: Clone>(&mut self, value: &Dynamic<T>, neutral: &[f32]) -> Dynamic<T> {
        match value {
            Dynamic::Column(column) => Dynamic::Column(self.place(*column, neutral)),
            fixed => fixed.clone(),
        }
    }
}

impl<'a> LookLinker<'a> {
    pub fn new(textures: &'a mut Textures, limits: &Limits, out: &'a mut Vec<Diagnostic>) -> Self {
        Self { textures, out, program_count: 0, templates: Default::default(), template_limit: limits.texture_bytes }
    }

    /// A model with no script: a geometry, or the placeholder.
    pub fn bare(&mut self, name: &Id, model: &Arc<Model>, guesses: &[Id]) -> Look {
        let textures = self.own_textures(name, model, guesses);
        let passes = (0..)
            .zip(textures)
            .map(|(slot, texture)| MaterialState::plain().pass(0, PassShape::Base { slot }, None, Some(texture)));
        Look { model: model.clone(), passes: passes.collect(), programs: Vec::new(), neutral_columns: Vec::new() }
    }

    /// `defs` is the registration, then the additions, each with the index of its pack. `guesses` are the ids that its
    /// texture has by default.
    pub fn scripted(&mut self, model: &Arc<Model>, defs: &[(usize, &RendererDef)], guesses: &[Id]) -> Look {
        let (mut programs, mut column_count) = (Vec::new(), 0);
        for (pack, def) in defs {
            let (poses, serial) = (def.model.is_some(), self.program_count + programs.len());
            programs.push(LookProgram { pack: *pack, def: def.program, first_column: column_count, poses, serial });
            column_count += def.program.columns;
        }
        self.program_count += programs.len();
        let mut neutral_columns = vec![0.0; column_count];

        let (mut base, mut span) = (MaterialState::plain(), defs[0].1.span.as_ref());
        for ((_, def), program) in defs.iter().zip(&programs) {
            let mut columns = Columns { first: program.first_column, neutral: &mut neutral_columns };
            for material in &def.materials {
                self.apply(&mut base, material, &mut columns);
                span = material.texture.as_ref().and(material.span.as_ref()).or(span);
            }
            if let Some(column) = def.get_texture {
                base.paint.texture_columns.insert(0, columns.place(column, &[NO_NAME]));
            }
        }
        let own = self.own_textures(&defs[0].1.entity, model, guesses);
        let mut passes: Vec<_> = (0..)
            .zip(&own)
            .map(|(slot, texture)| {
                // A texture that a script sets is for the first slot. A project's other textures stay.
                let paint = if slot == 0 {
                    base.paint.clone()
                } else {
                    Paint { texture: None, texture_columns: Vec::new(), ..base.paint.clone() }
                };
                MaterialState { paint, ..base.clone() }.pass(0, PassShape::Base { slot }, None, Some(*texture))
            })
            .collect();
        self.check_shape(model, passes[0].paint.texture, span);

        let mut next_layer = ARMOR_LAYERS;
        for ((_, def), program) in defs.iter().zip(&programs) {
            for layer in &def.layers {
                next_layer += u32::from(layer.armor.is_none());
                let number = layer.armor.map_or(next_layer, |armor| armor + 1);
                let mut columns = Columns { first: program.first_column, neutral: &mut neutral_columns };
                match self.layer(model, layer, number, &passes, &mut columns) {
                    Ok(more) => passes.extend(more),
                    Err(error) => self.out.push(error.into_warning().at(&layer.material.span)),
                }
            }
        }
        passes.retain(|pass| !matches!(&pass.shape, PassShape::Model { model, slot, .. } if model.meshes[*slot].quads().is_empty()));
        programs.retain(|program| program.poses || program.def.columns > 0);
        Look { model: model.clone(), passes, programs, neutral_columns }
    }

    /// For each slot: a texture named in `guesses`, else the one that came with the model, else its UV template.
    pub fn own_textures(&mut self, name: &Id, model: &Arc<Model>, guesses: &[Id]) -> Vec<TextureId> {
        let mut is_crowded_out = false;
        let for_slot = |(slot, def): (usize, &crate::model::SlotDef)| {
            let mut named = guesses.iter().filter(|_| slot == 0).chain(&def.texture);
            let found = named.find_map(|id| self.textures.find(id)).or_else(|| self.template(name, model, slot));
            is_crowded_out |= found.is_none();
            found.unwrap_or(TextureId::MISSING)
        };
        let textures = model.def.slots.iter().enumerate().map(for_slot).collect();
        if is_crowded_out {
            let (class, limit) = (&model.def.name, show_bytes(self.template_limit as u64));
            let message =
                format!("`{class}` has no texture, and its pack is past the limit of {limit} of UV templates");
            self.out.push(
                Diagnostic::warning(message).at(&model.def.span).with_help("give it a texture, or a smaller sheet"),
            );
        }
        textures
    }

    /// `None` when the model's pack has no room for it.
    fn template(&mut self, name: &Id, model: &Arc<Model>, slot: usize) -> Option<TextureId> {
        let pack = model.def.span.as_ref().map(|span| span.file.pack.clone());
        let bytes = self.templates.entry(pack.unwrap_or_default()).or_default();
        *bytes = bytes.checked_add(template_bytes(model, slot)).filter(|bytes| *bytes <= self.template_limit)?;
        let suffix = if slot == 0 { String::new() } else { format!("_{}", slot + 1) };
        let (id, model) = (Id::new(format!("{}:template/{}{suffix}", name.namespace(), name.path())), model.clone());
        // Many are never worn, so what one lacks is told when it is drawn.
        Some(self.textures.insert(Texture::lazy(id, move || {
            let mut warnings = Vec::new();
            let image = uv_template(&model, slot, &mut warnings);
            warnings.iter().for_each(|warning| tracing::warn!("{}", printable(warning)));
            image
        })))
    }

    fn apply(&mut self, state: &mut MaterialState, def: &MaterialDef, columns: &mut Columns) {
        let MaterialState { material, paint } = state;
        match &def.texture {
            Some(Dynamic::Column(column)) => paint.texture_columns.insert(0, columns.place(*column, &[NO_NAME])),
            Some(Dynamic::Fixed(id)) => {
                paint.texture_columns.clear();
                paint.texture = Some(self.textures.find_or_warn(id, def.span.as_ref(), self.out));
            }
            None => {}
        }
        paint.tint = def.tint.as_ref().map_or(paint.tint.clone(), |tint| columns.dynamic(tint, &[1.0; 4]));
        paint.overlay = def.overlay.as_ref().map_or(paint.overlay.clone(), |overlay| columns.dynamic(overlay, &[]));
        paint.uv_offset = def.uv_offset.as_ref().map_or(paint.uv_offset.clone(), |offset| columns.dynamic(offset, &[]));
        material.blend = def.blend.unwrap_or(material.blend);
        material.emissive = def.emissive.unwrap_or(material.emissive);
        material.cull = def.cull.unwrap_or(material.cull);
    }

    fn layer(
        &mut self,
        base: &Arc<Model>,
        def: &LayerDef,
        number: u32,
        passes: &[Pass],
        columns: &mut Columns,
    ) -> Result<Vec<Pass>, Diagnostic> {
        let mount = def.mount.as_ref().map(|mount| Ok::<_, Diagnostic>((mount.part_of(base)?, mount))).transpose()?;
        let when = def.when.map(|column| columns.place(column, &[]));
        let mut state = MaterialState::plain();
        self.apply(&mut state, &def.material, columns);
        let model = match (&def.shape, mount) {
            (LayerShape::Block(block), Some((part, mount))) => {
                // A block's bottom centre is its origin, and y is up in it.
                let to_pixels = Affine3A::from_scale(Vec3::new(16.0, -16.0, -16.0))
                    * Affine3A::from_translation(Vec3::new(-0.5, 0.0, -0.5));
                let anchor =
                    Anchor { part, local: Some(on_part(base, part) * mount.transform * to_pixels), never_drawn: false };
                let shape = PassShape::Block { block: columns.dynamic(block, &[NO_NAME]), anchor, held: mount.held };
                return Ok(vec![state.pass(number, shape, when, None)]);
            }
            (LayerShape::Model(model), _) => model,
            _ => base,
        };
        self.check_shape(model, state.paint.texture, def.material.span.as_ref());
        let anchors = match mount {
            Some((part, mount)) => Some(riding(model, part, on_part(base, part) * mount.transform)),
            None => (!Arc::ptr_eq(model, base)).then(|| following(model, base)),
        };
        let pass = |slot: usize| {
            let shape = anchors.clone().map_or(PassShape::Base { slot }, |anchors| PassShape::Model {
                model: model.clone(),
                slot,
                anchors,
            });
            let own = model.def.slots[slot]
                .texture
                .as_ref()
                .filter(|_| anchors.is_some())
                .and_then(|id| self.textures.find(id));
            let worn = &passes[if anchors.is_some() { 0 } else { slot }].paint;
            let mut pass = state.pass(number, shape, when, own.or(worn.texture).filter(|_| def.armor.is_none()));
            if def.material.texture.is_none() && own.is_none() {
                pass.paint.texture_columns.clone_from(&worn.texture_columns);
            }
            pass
        };
        Ok((0..model.meshes.len()).map(pass).collect())
    }

    /// A texture may have any resolution, but one of another shape than the sheet puts every face in the wrong place.
    fn check_shape(&mut self, model: &Model, texture: Option<TextureId>, span: Option<&Span>) {
        let Some(texture) = texture.filter(|id| *id != TextureId::MISSING).map(|id| self.textures.get(id)) else {
            return;
        };
        let sheet = model.def.parts.iter().map(|part| part.sheet).reduce(|a, b| a.filter(|_| a == b)).flatten();
        let sheet = sheet.unwrap_or(model.def.slots[0].sheet);
        let Some((width, height)) = texture.size() else { return };
        if (width as f32 * sheet.y / (height as f32 * sheet.x) - 1.0).abs() > 0.01 {
            let (name, class) = (texture.name(), &model.def.name);
            let message = format!(
                "the texture `{name}` is {width}x{height}, which is not the shape of the {}x{} sheet of `{class}`",
                sheet.x, sheet.y
            );
            let help =
                format!("set `self.texWidth, self.texHeight = {width}, {height}` in `init`, or resize the image");
            self.out.push(Diagnostic::warning(message).in_pack(name.namespace()).at(span).with_help(help));
        }
    }
}

/// The root's matrix starts at the model's origin, and an attachment on the root belongs at the feet.
fn on_part(base: &Model, part: usize) -> Affine3A {
    Affine3A::from_translation(if part == base.root() { GROUND } else { Vec3::ZERO })
}

/// Anchors for a model's parts, given those that `own` decides. The others rest under their parents.
fn anchors(model: &Model, own: impl Fn(usize) -> Option<Anchor>) -> Arc<[Anchor]> {
    let mut placed: Vec<Anchor> = Vec::with_capacity(model.parts.len());
    for (index, (part, rest)) in model.parts.iter().zip(&model.rest).enumerate() {
        let above = part.parent.map(|parent| placed[parent]);
        let mut anchor = own(index)
            .or(above.map(|above| Anchor { local: Some(above.local.unwrap_or_default() * rest.matrix()), ..above }));
        let anchor = anchor.get_or_insert(Anchor { part: 0, local: None, never_drawn: true });
        anchor.never_drawn |= part.never_render
            || above.is_some_and(|above| above.never_drawn)
            || anchor.local.is_some() && !rest.visible();
        placed.push(*anchor);
    }
    let skipped = |(anchor, rest): (Anchor, &crate::model::PartPose)| Anchor {
        never_drawn: anchor.never_drawn || anchor.local.is_some() && rest.skip_draw(),
        ..anchor
    };
    placed.into_iter().zip(&model.rest).map(skipped).collect()
}

/// A layer takes the base model's pose, path by path.
fn following(model: &Model, base: &Model) -> Arc<[Anchor]> {
    anchors(model, |index| {
        let part = &model.parts[index];
        match base.find(&part.path).filter(|&twin| base.parts[twin].path.eq_ignore_ascii_case(&part.path)) {
            Some(twin) => Some(Anchor { part: twin, local: None, never_drawn: false }),
            None => part.parent.is_none().then(|| Anchor {
                part: base.root() + usize::from(part.is_head),
                local: Some(model.rest[index].matrix()),
                never_drawn: false,
            }),
        }
    })
}

/// An attachment rests on one part.
fn riding(model: &Model, part: usize, transform: Affine3A) -> Arc<[Anchor]> {
    anchors(model, |index| {
        let local = Some(transform * model.rest[index].matrix());
        model.parts[index].parent.is_none().then_some(Anchor { part, local, never_drawn: false })
    })
}
