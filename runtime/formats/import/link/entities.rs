//! Joins each client entity to its geometries, clips, controllers and materials, and compiles it.

use super::super::PackImports;
use super::super::entity::{Description, Reference, References};
use super::super::material::{self, Definition};
use super::super::render_controller::RenderController;
use super::table::{Definitions, Suggester};
use super::{Geometry, vanilla};
use crate::anim::{Clip, Controller, Graph, Playable, Playing};
use crate::defs::client::{ClientEntity, ClientMaterial, Figure, RenderPass, Resource, TexturePath};
use crate::diagnostic::Diagnostic;
use crate::id::{Id, IdMap, did_you_mean};
use crate::limits::Limits;
use crate::molang::{Compiler, Expression};
use foldhash::{HashMap, HashSet};
use std::collections::BTreeMap;
use std::sync::Arc;

const MAX_MATERIAL_LINEAGE: usize = 32;
/// A bone may be in any geometry of an entity, so the clips of one with more are not looked through for misspelt bones.
const MAX_FIGURES_SPELT: usize = 16;
const MAX_PASSES: usize = 256;
/// For one pack. Each entity has its own copy of the Molang that it plays, and binds its clips and render controllers
/// to each of its geometries, so small files can ask for a great deal.
const MAX_COMPILED: usize = 1 << 23;

/// All that an entity may refer to.
pub(super) struct Library<'a> {
    pub geometries: &'a IdMap<Geometry>,
    pub clips: Definitions<'a, &'a Arc<Clip>>,
    pub controllers: Definitions<'a, &'a Controller>,
    pub render_controllers: Definitions<'a, &'a RenderController>,
    pub materials: Definitions<'a, &'a Definition>,
    pub names: Suggester,
}

/// For each id, the description that counts and the pack that it is from.
type Chosen<'a> = BTreeMap<&'a Id, (&'a Description, &'a Arc<str>)>;

pub(super) fn chosen<'a>(packs: &[PackImports<'a>], out: &mut Vec<Diagnostic>) -> Chosen<'a> {
    let engine = packs.last().and_then(|pack| pack.engine_version).unwrap_or([u32::MAX; 3]);
    let mut chosen: BTreeMap<&Id, (_, (&Description, _))> = BTreeMap::new();
    for (rank, pack) in packs.iter().enumerate() {
        let described = || pack.files.iter().filter_map(|file| Some((file.entity.as_ref()?, &file.namespace)));
        if let Some((first, _)) = described().find(|(own, _)| own.is_attachable) {
            let message = "attachables are not worn or held; each one is drawn by itself, as an unlisted entity";
            out.push(Diagnostic::warning(message).at(&first.span));
        }
        for (own, namespace) in described() {
            // A file that is too new counts only when there is no other.
            let standing = (!own.is_attachable, own.min_engine_version <= engine, rank, own.min_engine_version);
            match chosen.get(&own.id) {
                Some((best, (used, _))) if *best == standing => {
                    let warning =
                        Diagnostic::warning(format!("the entity `{}` is defined twice", own.id)).at(&own.span);
                    out.push(warning.with_help(format!("the one in {} is used", used.span.file.path)));
                }
                Some((best, _)) if *best > standing => {}
                _ => _ = chosen.insert(&own.id, (standing, (own, namespace))),
            }
        }
    }
    chosen.into_iter().map(|(id, (_, described))| (id, described)).collect()
}

/// The one named `default`, then the others.
fn default_first(references: &References) -> impl Iterator<Item = (&String, &Reference)> {
    references.get_key_value("default").into_iter().chain(references.iter().filter(|(name, _)| *name != "default"))
}

fn texture_path(reference: &Reference) -> String {
    let path = reference.target.replace('\\', "/");
    let path = path.get(..9).filter(|folder| folder.eq_ignore_ascii_case("textures/")).map_or(&*path, |_| &path[9..]);
    path.strip_suffix(".png").or(path.strip_suffix(".tga")).unwrap_or(path).into()
}

impl<'a> Library<'a> {
    pub fn compile_all(
        &self,
        chosen: Chosen,
        limits: &Limits,
        out: &mut Vec<Diagnostic>,
    ) -> BTreeMap<Id, Arc<ClientEntity>> {
        let (mut entities, mut sizes) = (BTreeMap::new(), HashMap::<&str, usize>::default());
        for (id, (own, pack)) in chosen {
            let size = sizes.entry(pack).or_default();
            let entity = (*size <= MAX_COMPILED).then(|| self.compile(own, pack, limits, out));
            *size = size.saturating_add(entity.as_ref().map_or(0, ClientEntity::size));
            match entity.filter(|_| *size <= MAX_COMPILED) {
                Some(entity) => _ = entities.insert(id.clone(), Arc::new(entity)),
                None => {
                    let limit = format!("the limit of {MAX_COMPILED} compiled Molang operations and bindings to bones");
                    out.push(Diagnostic::error(format!("`{id}` takes its pack past {limit}")).at(&own.span));
                }
            }
        }
        entities
    }

    fn compile(&self, own: &Description, pack: &Arc<str>, limits: &Limits, out: &mut Vec<Diagnostic>) -> ClientEntity {
        let mut compiler = Compiler::new(limits);
        let [initialize, pre_animation] = [&own.initialize, &own.pre_animation]
            .map(|scripts| scripts.iter().map(|script| compiler.add(script)).collect());
        let scale = own
            .scale
            .each_ref()
            .map(|scale| scale.as_ref().filter(|scale| scale.constant() != Some(1.0)).map(|scale| compiler.add(scale)));
        let graph = self.graph(own, &mut compiler);
        let mut named: HashMap<String, Resource> = HashMap::default();
        let figures = self.figures(own, &mut named, out);
        let textures = default_first(&own.textures).enumerate().map(|(index, (name, reference))| {
            named.insert(format!("texture.{name}"), Resource::Texture(index));
            TexturePath { path: texture_path(reference), span: reference.span.clone() }
        });
        let textures = textures.collect();
        let surfaces: Vec<_> = default_first(&own.materials)
            .map(|(name, reference)| (name, reference, self.surface(reference, out)))
            .collect();
        named.extend(
            surfaces.iter().map(|(name, _, surface)| (format!("material.{name}"), Resource::Material(*surface))),
        );
        let glinting = surfaces.iter().filter(|(.., surface)| surface.has_glint);
        out.extend(Diagnostic::first_few(1, glinting, |(_, Reference { target, span }, _)| {
            Diagnostic::warning(format!("the glint of `{target}` is not supported, so it is left out")).at(span)
        }));
        let surface = surfaces.first().map(|(.., surface)| *surface).unwrap_or_default();
        let passes = self.passes(own, surface, &mut compiler, out);
        let mut seen = HashSet::default();
        let unlisted =
            compiler.resources.iter().filter(|(name, _)| !named.contains_key(&**name) && seen.insert(name.clone()));
        out.extend(Diagnostic::first_few(1, unlisted, |(name, span)| {
            let message = format!("`{}` does not list `{name}`, which its render controller may ask for", own.id);
            let help = did_you_mean(name, named.keys().map(String::as_str));
            let place = span.as_ref().map(|span| format!("see {}:{}", span.file.path, span.line_number()));
            Diagnostic::warning(message).at(&own.span).or_help(help).or_help(place)
        }));
        vanilla::defaults(&own.id).for_each(|(name, value)| compiler.set_default(name, &value));
        let (mut program, unset) = compiler.finish(out);
        let models: Vec<_> = figures.iter().take(MAX_FIGURES_SPELT).map(|figure| &*figure.model).collect();
        models.first().into_iter().for_each(|model| program.describe_bones(model));
        if models.len() == figures.len() {
            out.extend(graph.clips().filter_map(|code| code.clip.misspelt_bones(&models)));
        }
        out.extend(unset_warning(own, &unset, program.kept_variables()));
        let [sounds, particles] = [&own.sounds, &own.particles]
            .map(|list| list.iter().map(|(name, id)| (name.clone(), id.target.as_str().into())).collect());
        ClientEntity {
            id: own.id.clone(),
            pack: pack.clone(),
            listed: !own.is_attachable && !figures.is_empty(),
            has_state: !own.initialize.is_empty() || !own.pre_animation.is_empty() || !graph.is_passive(),
            resources: program
                .texts()
                .iter()
                .map(|text| named.get(text.as_str()).copied().unwrap_or_default())
                .collect(),
            program,
            initialize,
            pre_animation,
            scale,
            graph,
            figures,
            textures,
            passes,
            sounds,
            particles,
        }
    }

    fn playable(&self, reference: &Reference, out: &mut Vec<Diagnostic>) -> Option<Playable<'a>> {
        let id = &*reference.target;
        let clip = self.clips.get(id).map(|clip| Playable::Clip(clip));
        clip.or_else(|| self.controllers.get(id).map(|controller| Playable::Controller(controller))).or_else(|| {
            let help =
                if id.starts_with("controller.") { self.controllers.suggest(id) } else { self.clips.suggest(id) };
            out.push(
                Diagnostic::warning(format!("no pack has the animation or controller `{id}`"))
                    .at(&reference.span)
                    .or_help(help),
            );
            None
        })
    }

    fn graph(&self, own: &Description, compiler: &mut Compiler) -> Graph {
        let older = own.controllers.iter().filter_map(|(name, reference)| {
            let play = Playing { name: name.clone(), weight: None, span: reference.span.clone() };
            Some((play, Some(self.playable(reference, &mut compiler.warnings)?)))
        });
        let roots: Vec<_> = older.chain(own.animate.iter().map(|play| (play.clone(), None))).collect();
        let mut resolve = |play: &Playing, out: &mut Vec<Diagnostic>| {
            let Some(reference) = own.animations.get(&play.name) else {
                let warning =
                    Diagnostic::warning(format!("`{}` has no `{}` among its `animations`", own.id, play.name));
                // A controller that several entities share is not at fault, and may be in another pack.
                let place = if play.span.file.path == own.span.file.path { &play.span } else { &own.span };
                let help = self.names.suggest(&play.name, own.animations.keys().map(String::as_str));
                out.push(warning.at(place).or_help(help).with_help(format!(
                    "{}:{} plays it",
                    play.span.file.path,
                    play.span.line_number()
                )));
                return None;
            };
            self.playable(reference, out)
        };
        Graph::new(&roots, &mut resolve, compiler)
    }

    fn figures(
        &self,
        own: &Description,
        named: &mut HashMap<String, Resource>,
        out: &mut Vec<Diagnostic>,
    ) -> Vec<Figure> {
        let mut figures: Vec<Figure> = Vec::new();
        if own.geometries.is_empty() {
            out.push(Diagnostic::warning(format!("`{}` has no `geometry`, so it is not drawn", own.id)).at(&own.span));
        }
        for (name, Reference { target, span }) in default_first(&own.geometries) {
            let resource = match self.geometries.get(target.as_str()) {
                Some(Geometry { model, .. }) => {
                    let known = figures.iter().position(|figure| Arc::ptr_eq(&figure.model, model));
                    Resource::Geometry(known.unwrap_or_else(|| {
                        figures.push(Figure::new(model.clone()));
                        figures.len() - 1
                    }))
                }
                None => {
                    let help = self.names.suggest(target, self.geometries.keys().map(Id::as_str));
                    out.push(
                        Diagnostic::warning(format!("no pack has the geometry `{target}`")).at(span).or_help(help),
                    );
                    Resource::LostGeometry
                }
            };
            named.insert(format!("geometry.{name}"), resource);
        }
        figures
    }

    fn surface(&self, Reference { target, span }: &Reference, out: &mut Vec<Diagnostic>) -> ClientMaterial {
        let (mut name, mut lineage) = (target.to_lowercase(), Vec::<&Definition>::new());
        // A pack may redefine one of the game's materials in terms of itself.
        while let Some(&own) = self.materials.get(&name).filter(|own| lineage.iter().all(|seen| seen.id != own.id)) {
            if lineage.len() == MAX_MATERIAL_LINEAGE {
                let limit = format!("the limit of {MAX_MATERIAL_LINEAGE} materials");
                let message = format!("`{target}` inherits past {limit}, so `{name}` and its parents are left out");
                out.push(Diagnostic::warning(message).at(span));
                break;
            }
            lineage.push(own);
            name = own.parent.clone().unwrap_or(name);
        }
        lineage.iter().rev().fold(material::built_in(&name), |surface, own| own.applied_to(surface))
    }

    /// `surface` is the entity's default material.
    fn passes(
        &self,
        own: &Description,
        surface: ClientMaterial,
        compiler: &mut Compiler,
        out: &mut Vec<Diagnostic>,
    ) -> Vec<RenderPass> {
        out.extend(Diagnostic::first_few(1, own.render_controllers.iter().skip(MAX_PASSES), |extra| {
            Diagnostic::warning(format!("this is past the limit of {MAX_PASSES} render controllers")).at(&extra.span)
        }));
        let pass = |play: &Playing| {
            let plain = RenderPass {
                condition: play.weight.as_ref().map(|when| compiler.add(when)),
                surface,
                ..RenderPass::default()
            };
            let Some(controller) = self.render_controllers.get(&play.name) else {
                let message = format!("no pack has the render controller `{}`, so the defaults are drawn", play.name);
                out.push(
                    Diagnostic::warning(message).at(&play.span).or_help(self.render_controllers.suggest(&play.name)),
                );
                return plain;
            };
            let mut add = |expression: &Expression| compiler.add_with(expression, &controller.arrays);
            let mut rules = |rules: &[(Arc<str>, Expression)]| {
                rules.iter().map(|(pattern, value)| (pattern.clone(), add(value))).collect()
            };
            RenderPass {
                materials: rules(&controller.materials),
                visibility: rules(&controller.visibility),
                geometry: controller.geometry.as_ref().map(&mut add),
                textures: controller.textures.iter().map(&mut add).collect(),
                colors: controller
                    .colors
                    .each_ref()
                    .map(|color| color.each_ref().map(|channel| channel.as_ref().map(&mut add))),
                uv: controller.uv.as_ref().map(|uv| uv.each_ref().map(&mut add)),
                ignores_lighting: controller.ignores_lighting,
                ..plain
            }
        };
        let passes: Vec<_> = own.render_controllers.iter().take(MAX_PASSES).map(pass).collect();
        if passes.is_empty() { vec![RenderPass { surface, ..RenderPass::default() }] } else { passes }
    }
}

fn unset_warning<'a>(own: &Description, unset: &[Id], set: impl Iterator<Item = &'a Id>) -> Option<Diagnostic> {
    const MAX_NAMED: usize = 4;
    let near = did_you_mean(unset.first()?, set.map(Id::as_str));
    let names = unset.iter().take(MAX_NAMED).map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    let more = unset.len().checked_sub(MAX_NAMED + 1).map_or(String::new(), |more| format!(" and {} more", more + 1));
    let warning =
        Diagnostic::warning(format!("`{}` reads {names}{more}, which none of its own Molang assigns", own.id));
    Some(
        warning
            .at(&own.span)
            .or_help(near)
            .with_help("a variable is 0 until a host or a script sets it; give it a first value in `scripts.initialize`, or read it with `??`"),
    )
}
