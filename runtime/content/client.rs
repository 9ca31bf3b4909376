//! Client entities to the looks that draw them.

use super::looks::LookLinker;
use super::version::{Files, Version};
use crate::defs::client::{Animator, ClientEntity, ClientLook, ClientStates, Draws, RenderPass, TexturePath};
use crate::defs::{Look, RendererDef};
use crate::diagnostic::Diagnostic;
use crate::formats::import::Imports;
use crate::host::EntityState;
use crate::id::{Id, did_you_mean};
use crate::texture::{TextureId, Textures};
use glam::Vec3;
use std::sync::Arc;

/// Each suggestion reads every texture's name, and a pack that leans on the game's textures lacks thousands.
const MAX_SUGGESTIONS: usize = 8;

/// From the id of a texture that no pack has to a message that names the nearest image.
pub(super) type Suggestions = foldhash::HashMap<String, String>;

/// For the first few textures that client entities lack.
pub(super) fn suggestions(imports: &Imports, packs: &[Files], textures: &Textures) -> Suggestions {
    let suggest = |name: String| {
        let (folder, file) = name.split_at(name.rfind(['/', ':']).unwrap_or(0));
        let is_near = |own: &&str| own.rfind(['/', ':']).is_some_and(|at| own[..at] == *folder || own[at..] == *file);
        let help = did_you_mean(&name, textures.iter().map(|(_, texture)| texture.name().as_str()).filter(is_near))?;
        Some((name, help))
    };
    let worn = imports.entities.values().flat_map(|entity| entity.textures.iter().map(|own| (&entity.pack, &own.path)));
    let missing = worn.filter(|(_, path)| find_texture(path, packs.iter(), textures).is_none());
    missing.take(MAX_SUGGESTIONS).filter_map(|(pack, path)| suggest(format!("{pack}:{path}"))).collect()
}

/// As in the game, a path means the highest pack's file.
fn find_texture<'a>(
    path: &str,
    packs: impl DoubleEndedIterator<Item = &'a Files>,
    textures: &Textures,
) -> Option<TextureId> {
    packs.rev().find_map(|files| textures.find(&format!("{}:{path}", files.pack.manifest.id)))
}

pub(super) struct ClientLinker<'a> {
    versions: &'a [Version],
    suggestions: &'a Suggestions,
    animator: Animator,
}

impl<'a> ClientLinker<'a> {
    pub fn new(versions: &'a [Version], suggestions: &'a Suggestions) -> Self {
        Self { versions, suggestions, animator: Animator::default() }
    }

    /// `additions` are from `EntityRenderDispatcher.get`, each with the index of its pack.
    pub fn look(
        &mut self,
        entity: &Arc<ClientEntity>,
        additions: &[(usize, &RendererDef)],
        linker: &mut LookLinker,
    ) -> ClientLook {
        let textures: Vec<_> = entity.textures.iter().map(|path| self.texture(entity, path, linker)).collect();
        let bare_textures = (0..).zip(&entity.figures).map(|(index, figure)| match figure.model.meshes.len() {
            1 if !textures.is_empty() => vec![TextureId::MISSING],
            _ => linker.own_textures(&Id::new(format!("{}_{index}", entity.id)), &figure.model, &[]),
        });
        let bare_textures = bare_textures.collect();
        let (draws, bounds) = self.standing(entity);
        let worn = textures.first().map(|(texture, _)| linker.textures.get(*texture).name().clone());
        ClientLook {
            entity: entity.clone(),
            bare_textures,
            additions: if additions.is_empty() {
                Vec::new()
            } else {
                layers(entity, additions, worn.as_slice(), linker)
            },
            textures,
            bounds,
            usual: draws.list.first().map_or(0, |draw| draw.figure),
            fixed: entity.passes.iter().all(RenderPass::is_constant).then_some(draws),
        }
    }

    /// With whether it is a TGA.
    fn texture(
        &self,
        entity: &ClientEntity,
        TexturePath { path, span }: &TexturePath,
        linker: &mut LookLinker,
    ) -> (TextureId, bool) {
        let packs = self.versions.iter().map(|version| &version.files);
        let Some(texture) = find_texture(path, packs.clone(), linker.textures) else {
            let warning = Diagnostic::warning(format!("no pack has the texture `textures/{path}`")).at(span);
            linker.out.push(warning.or_help(self.suggestions.get(&format!("{}:{path}", entity.pack)).cloned()));
            return (TextureId::MISSING, false);
        };
        let name = linker.textures.get(texture).name();
        let mut owners = packs.map(|files| &files.pack).filter(|pack| *pack.manifest.id == *name.namespace());
        (texture, owners.any(|pack| pack.files.contains_key(format!("textures/{}.tga", name.path()).as_str())))
    }

    /// What a standing adult draws, and its bounds. Many geometries make no sense until their setup clips have played.
    fn standing(&mut self, entity: &Arc<ClientEntity>) -> (Draws, Option<(Vec3, Vec3)>) {
        let (states, mut draws) = (ClientStates::new(entity), Draws::default());
        let mut performance = self.animator.begin(&states, &EntityState::new(0, entity.id.clone()));
        performance.draws(&mut draws);
        let bounds = draws.list.first().and_then(|draw| {
            let model = &entity.figures[draw.figure].model;
            let mut poses = model.rest.clone();
            performance.scale(&mut poses);
            performance.animate(draw.figure, &mut poses);
            draws.hidden[draw.hidden.clone()].iter().for_each(|&part| poses[part].skip_draw = 1.0);
            model.bounds(&poses)
        });
        (draws, bounds)
    }
}

fn layers(
    entity: &ClientEntity,
    additions: &[(usize, &RendererDef)],
    worn: &[Id],
    linker: &mut LookLinker,
) -> Vec<Look> {
    for (_, def) in additions.iter().filter(|(_, def)| !def.materials.is_empty()) {
        let warning = Diagnostic::warning(format!(
            "`{}` takes its own look from its render controllers, not from `setMaterial`",
            entity.id
        ));
        linker.out.push(warning.at(&def.span).with_help("`addLayer` and `attach` work on it"));
    }
    let for_figure = |(index, figure): (usize, &crate::defs::client::Figure)| {
        let said = linker.out.len();
        let mut look = linker.scripted(&figure.model, additions, worn);
        if index > 0 {
            linker.out.truncate(said); // A baby's geometry need not have every part that the adult's does.
        }
        look.passes.retain(|pass| pass.layer != 0);
        look
    };
    entity.figures.iter().enumerate().map(for_figure).collect()
}
