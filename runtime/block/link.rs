//! Joins each `Blocks.define` to its model, textures and tints.

use super::bake::Dress;
use super::set::BlockTraits;
use super::{Block, BlockModel, Blocks, RenderMode, Side};
use crate::diagnostic::{Diagnostic, Span};
use crate::id::{Id, did_you_mean};
use crate::texture::{TextureId, Textures};
use crate::value::EntityData;
use std::collections::BTreeMap;
use std::sync::Arc;

const DEFAULT_SLOT: &str = "default";
const BUILT_IN_TINTS: [(&str, [f32; 3]); 2] =
    [("builtin:grass", [0.56, 0.78, 0.37]), ("builtin:foliage", [0.49, 0.77, 0.33])];

/// One call of `Blocks.define`. Every id in it has its namespace.
#[derive(Clone, Debug)]
pub(crate) struct BlockDef {
    pub id: Id,
    pub model: Id,
    pub facing: Side,
    pub render: RenderMode,
    /// Slot to texture id. The slot `default` serves those that are missing.
    pub textures: BTreeMap<String, Id>,
    pub collides: bool,
    /// Entities swim in it. A fluid never collides.
    pub fluid: bool,
    pub properties: EntityData,
    pub span: Option<Span>,
}

impl BlockDef {
    /// A solid `std:cube` with no textures.
    pub fn new(id: Id, span: Option<Span>) -> Self {
        let (model, textures) = (Id::new("std:cube"), BTreeMap::new());
        Self {
            id,
            model,
            facing: Side::North,
            render: RenderMode::Solid,
            textures,
            collides: true,
            fluid: false,
            properties: EntityData::default(),
            span,
        }
    }

    fn warning(&self, message: String) -> Diagnostic {
        Diagnostic::warning(message).in_pack(self.id.namespace()).at(&self.span)
    }

    fn textures_for(
        &self,
        model: &BlockModel,
        table: &mut Textures,
        out: &mut Vec<Diagnostic>,
    ) -> Vec<(Id, TextureId)> {
        let id = &self.id;
        let unfilled = || model.slots.iter().map(String::as_str).filter(|slot| !self.textures.contains_key(*slot));
        for slot in self.textures.keys().filter(|slot| *slot != DEFAULT_SLOT && !model.slots.contains(slot)) {
            // Blocks often share one table of textures, so only what looks like a typo is worth a warning.
            if let Some(help) = did_you_mean(slot, unfilled().chain([DEFAULT_SLOT])) {
                out.push(self.warning(format!("the model `{}` has no slot `{slot}`", model.id)).with_help(help));
            }
        }
        if !self.textures.contains_key(DEFAULT_SLOT) && unfilled().next().is_some() {
            let slots = unfilled().collect::<Vec<_>>().join("`, `");
            let warning = self.warning(format!("the block `{id}` has no texture for `{slots}`"));
            out.push(warning.with_help("give `textures` an entry for each slot, or one named `default`"));
        }
        let mut found: Vec<(Id, TextureId)> = Vec::new();
        for slot in &model.slots {
            let Some(name) = self.textures.get(slot).or(self.textures.get(DEFAULT_SLOT)) else {
                found.push((table.get(TextureId::MISSING).name().clone(), TextureId::MISSING));
                continue;
            };
            if table.find(name).is_none() && !found.iter().any(|(known, _)| known == name) {
                let help = did_you_mean(name, table.iter().map(|(_, texture)| texture.name().as_str()))
                    .unwrap_or_else(|| format!("add textures/{}.png to the pack `{}`", name.path(), name.namespace()));
                out.push(self.warning(format!("the texture `{name}` of `{id}` does not exist")).with_help(help));
            }
            found.push((name.clone(), table.handle(name)));
        }
        found
    }
}

impl Blocks {
    /// Each list is in rank order, and a later entry replaces an earlier one with its id. Tints are sRGB in 0..1.
    pub(crate) fn link<'a>(
        models: impl IntoIterator<Item = &'a Arc<BlockModel>>,
        defs: impl IntoIterator<Item = &'a BlockDef>,
        tints: impl IntoIterator<Item = (&'a Id, [f32; 3])>,
        textures: &mut Textures,
        out: &mut Vec<Diagnostic>,
    ) -> Self {
        let models: BTreeMap<&str, _> = models.into_iter().map(|model| (model.id.as_str(), model)).collect();
        let defs: BTreeMap<&Id, _> = defs.into_iter().map(|def| (&def.id, def)).collect();
        let defined = tints.into_iter().map(|(id, colour)| (id.as_str(), colour));
        let tints: BTreeMap<&str, [f32; 3]> = BUILT_IN_TINTS.into_iter().chain(defined).collect();
        for (id, span) in models.values().flat_map(|model| &model.tints) {
            if !tints.contains_key(id.as_str()) {
                let help = did_you_mean(id, tints.keys().copied())
                    .unwrap_or_else(|| format!("define it in a script: Tints.define(\"{id}\", {{ r, g, b }})"));
                out.push(Diagnostic::warning(format!("unknown tint `{id}`, drawn as white")).at(span).with_help(help));
            }
        }
        let colour_of = |id: &Id| tints.get(id.as_str()).map_or([255; 3], |rgb| rgb.map(|c| (c * 255.0).round() as u8));

        let mut blocks = BTreeMap::new();
        for (id, def) in defs {
            let Some(&model) = models.get(def.model.as_str()) else {
                let help = did_you_mean(&def.model, models.keys().copied()).unwrap_or_else(|| {
                    format!(
                        "it would be models/block/{}.json in the pack `{}`",
                        def.model.path(),
                        def.model.namespace()
                    )
                });
                let error = Diagnostic::error(format!("the model `{}` of the block `{id}` is not loaded", def.model));
                out.push(error.in_pack(id.namespace()).at(&def.span).with_help(help));
                continue;
            };
            let tints = model.tints.iter().map(|(id, _)| colour_of(id)).collect();
            let dress = Dress { textures: def.textures_for(model, textures, out), tints };
            let BlockDef { facing, render, collides, fluid, .. } = *def;
            let traits =
                BlockTraits { facing, render, collides: collides && !fluid, fluid, properties: def.properties.clone() };
            blocks.insert(id.clone(), Arc::new(Block::new(id.clone(), traits, model.clone(), dress)));
        }
        Self(blocks)
    }
}
