//! The Rust half of `EntityRenderDispatcher`: turns what a script asked of a renderer into plain data and a program.
//!
//! Exports `register`, `registered`, `addTo` and `here` to `scripts/core`.

use super::plan::{AnimatedModel, Slot, SlotKind};
use super::program::PoseProgram;
use crate::defs::{
    ARMOR_LAYERS, Anchor, Blend, Dynamic, LayerDef, LayerShape, MaterialDef, Mount, Pass, PoseProgramDef, RendererDef,
};
use crate::diagnostic::{Diagnostic, Span};
use crate::id::{Id, did_you_mean};
use crate::model::{Model, rotation_matrix};
use crate::script::api::model::models;
use crate::script::sandbox::args::{self, Options};
use crate::script::sandbox::context::{context, record};
use crate::script::sandbox::environment::Question;
use crate::script::sandbox::errors::{diagnose, here, start_of};
use crate::script::sandbox::raise::{raise, refuse};
use crate::script::sandbox::registrations::DraftRenderer;
use glam::{Affine3A, Vec3};
use mlua::{Function, Lua, Result, Table, Value};
use std::sync::Arc;

const MATERIAL: [&str; 7] = ["texture", "tint", "overlay", "uvOffset", "blend", "emissive", "cull"];
/// Each is a draw for every entity of the type.
const MAX_LAYERS: usize = 256;

pub fn install(lua: &Lua, native: &Table) -> Result<()> {
    let register = |lua: &Lua, (id, renderer): (Value, Table)| {
        let (id, span) = (args::id(lua, &id, "the id given to `register`")?, here(lua));
        record(lua, "EntityRenderDispatcher.register", 0, |draft| {
            draft.renderers.push(DraftRenderer { entity: id, record: renderer, span })
        })
    };
    let registered = |lua: &Lua, id: Value| {
        let id = args::id(lua, &id, "the id given to `get`")?;
        record(lua, "EntityRenderDispatcher.get", 0, |draft| {
            draft.renderers.iter().rfind(|known| known.entity == id).map(|known| known.record.clone())
        })
    };
    let place = |lua: &Lua, ()| {
        let span = here(lua);
        record(lua, "a renderer's methods", 0, |draft| {
            draft.places.push(span);
            draft.places.len() - 1
        })
    };
    native.set("register", lua.create_function(register)?)?;
    native.set("registered", lua.create_function(registered)?)?;
    native.set("addTo", lua.create_function(add_to)?)?;
    native.set("here", lua.create_function(place)?)
}

fn add_to(lua: &Lua, (id, additions): (Value, Table)) -> Result<()> {
    let (id, span) = (args::id(lua, &id, "the id given to `get`")?, here(lua));
    let (scripts, own) =
        record(lua, "EntityRenderDispatcher.get", 0, |draft| (draft.renderer_scripts.clone(), draft.script))?;
    let (env, lookups) = {
        let context = context(lua);
        (context.env.clone(), context.lookups.clone())
    };
    if scripts.get(&id).is_none_or(|&script| script >= own) && !lookups.note(Question::Renderer(id.clone()), &env) {
        let own: Vec<_> =
            context(lua).draft.iter().flat_map(|draft| &draft.renderers).map(|own| own.entity.clone()).collect();
        let near = did_you_mean(&id, env.renderers.iter().chain(scripts.keys()).chain(&own).map(Id::as_str));
        let error = Diagnostic::error(format!("no earlier script or dependency has registered a renderer for `{id}`"));
        return raise(error.or_help(near).with_help("its pack must be in `depends` or `optional` in pack.json"));
    }
    record(lua, "EntityRenderDispatcher.get", 0, |draft| {
        draft.renderers.push(DraftRenderer { entity: id, record: additions, span })
    })
}

/// Reads one renderer, once its script has run.
struct RendererReader<'a> {
    lua: &'a Lua,
    api: Table,
    slots: Vec<Slot>,
    columns: usize,
    /// The column of the condition of the layer being read.
    when: Option<usize>,
}

/// `index` is the place that the program will have in its VM.
pub fn read(
    lua: &Lua,
    core: &Table,
    DraftRenderer { entity, record, span }: DraftRenderer,
    places: &[Option<Span>],
    index: usize,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(RendererDef, PoseProgram)> {
    let mut reader = RendererReader { lua, api: core.raw_get("api")?, slots: Vec::new(), columns: 0, when: None };
    let instance: Table = record.raw_get("instance")?;
    let animated =
        record.raw_get::<Option<Table>>("model")?.map(|model| reader.animated(model, warnings)).transpose()?;
    let get_texture = reader.overridden(&instance, "MobRenderer", "getTexture")?;
    let get_texture = get_texture.map(|function| reader.slot(SlotKind::GetTexture, function));
    let mut layers = reader.armor(&record, &instance, &span, warnings)?;
    let mut materials = Vec::new();
    for step in record.raw_get::<Table>("steps")?.sequence_values::<Table>() {
        let step = step?;
        let span = places.get(step.raw_get::<usize>("place")?).cloned().flatten();
        reader.when = None;
        let read = match step.raw_get::<String>("kind")?.as_str() {
            "setMaterial" => Options::new(&step.raw_get("options")?, "setMaterial", &MATERIAL)
                .and_then(|options| reader.material(&options, &span))
                .map(|material| materials.push(material)),
            kind => reader.layer(kind, &step, &span).map(|layer| layers.push(layer)),
        };
        read.or_else(|error| raise(diagnose(lua, &error).at(&span)))?;
        if let (Some(animated), Some(mount)) = (&animated, layers.last().and_then(|layer| layer.mount.as_ref())) {
            mount.part_of(&animated.model).or_else(|error| raise(error.at(&span)))?;
        }
        if layers.len() + materials.len() > MAX_LAYERS {
            let message = format!("`{entity}` is past the limit of {MAX_LAYERS} materials, layers and attachments");
            return raise(Diagnostic::error(message).at(&span));
        }
    }
    // Linking gives each layer that has a model of its own a place for every part of that model.
    let parts = |layer: &LayerDef| if let LayerShape::Model(model) = &layer.shape { model.parts.len() } else { 0 };
    context(lua).charge(layers.iter().map(|layer| size_of::<Pass>() + parts(layer) * size_of::<Anchor>()).sum())?;
    let advances = animated.as_ref().is_some_and(|animated| animated.advance.is_some());
    let program = PoseProgramDef { index, columns: reader.columns, advances };
    let (model, shadow) = (animated.as_ref().map(|animated| animated.model.clone()), record.raw_get("shadow")?);
    let def = RendererDef { entity, model, shadow, materials, get_texture, layers, program, span: span.clone() };
    Ok((def, PoseProgram::new(index, instance, animated, reader.slots, span)))
}

impl RendererReader<'_> {
    /// A method of `instance`, unless it is the one that `class` gives everyone.
    fn overridden(&self, instance: &Table, class: &str, name: &str) -> Result<Option<Function>> {
        let (own, plain): (Value, Value) = (instance.get(name)?, self.api.raw_get::<Table>(class)?.raw_get(name)?);
        if own == plain { Ok(None) } else { args::function(&own, &format!("`{name}`")).map(Some) }
    }

    fn slot(&mut self, kind: SlotKind, function: Function) -> usize {
        let (column, span) = (self.columns, start_of(self.lua, &function));
        self.slots.push(Slot { kind, function, column, when: self.when, span });
        self.columns += kind.width();
        column
    }

    fn dynamic<T>(
        &mut self,
        kind: SlotKind,
        value: &Value,
        what: &str,
        fixed: impl FnOnce(&Value, &str) -> Result<T>,
    ) -> Result<Dynamic<T>> {
        match value {
            Value::Function(function) => Ok(Dynamic::Column(self.slot(kind, function.clone()))),
            _ => fixed(value, what).map(Dynamic::Fixed),
        }
    }

    fn model(&self, record: &Table) -> Result<Arc<Model>> {
        models(self.lua).baked(record.raw_get("draft")?)
    }

    fn animated(&self, record: Table, warnings: &mut Vec<Diagnostic>) -> Result<AnimatedModel> {
        let (model, instance) = (self.model(&record)?, record.raw_get::<Table>("instance")?);
        self.warn_of_unused_methods(&instance, &model, warnings)?;
        let live: Table = record.raw_get("live")?;
        if !live.is_empty() {
            let message =
                format!("a part of `{}` was posed after `init` returned, which has no effect", model.def.name);
            let help = "set a rest pose in `init`, and animate in `setupAnim`";
            warnings.push(Diagnostic::warning(message).at(&model.def.span).with_help(help));
        }
        let callback = |name| self.overridden(&instance, "Model", name);
        let (prepare, setup, advance) = (callback("prepareMobModel")?, callback("setupAnim")?, callback("advance")?);
        Ok(AnimatedModel { model, record, live, prepare, setup, advance })
    }

    /// `render` and misspelt callbacks, which would otherwise be ignored in silence.
    fn warn_of_unused_methods(&self, instance: &Table, model: &Model, warnings: &mut Vec<Diagnostic>) -> Result<()> {
        const CALLBACKS: [&str; 2] = ["setupAnim", "prepareMobModel"];
        let parent = |class: &Table| class.metatable().and_then(|metatable| metatable.raw_get::<Table>("__index").ok());
        for class in std::iter::successors(Some(instance.clone()), parent).take(32) {
            for entry in class.pairs() {
                let (Value::String(name), Value::Function(method)) = entry? else { continue };
                let name = name.to_string_lossy();
                let is_near = |known: &&str| {
                    name != *known && strsim::osa_distance(&name.to_lowercase(), &known.to_lowercase()) < 2
                };
                let help = match CALLBACKS.into_iter().find(is_near) {
                    _ if name == "render" => "every part without a parent is drawn; hide one with `visible`".into(),
                    Some(known) => format!("did you mean `{known}`?"),
                    None => continue,
                };
                let warning =
                    Diagnostic::warning(format!("`{}` defines `{name}`, which is never called", model.def.name));
                warnings.push(warning.at(&model.def.span).at(&start_of(self.lua, &method)).with_help(help));
            }
        }
        Ok(())
    }

    fn armor(
        &mut self,
        record: &Table,
        instance: &Table,
        span: &Option<Span>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<LayerDef>> {
        let Some(prepare) = self.overridden(instance, "MobRenderer", "prepareArmor")? else { return Ok(Vec::new()) };
        let Some(worn) = record.raw_get::<Option<Table>>("armor")? else {
            let warning = Diagnostic::warning("this renderer has a `prepareArmor`, but no armour model to draw");
            warnings.push(warning.at(span).with_help("give it one: `Renderer.new(Mob.new(0), Mob.new(0.5), 0.5)`"));
            return Ok(Vec::new());
        };
        let layer = |layer: u32| {
            let shape = LayerShape::Model(self.model(&worn.raw_get(layer + 1)?)?);
            let texture = Some(Dynamic::Column(self.slot(SlotKind::Armor(layer), prepare.clone())));
            let material = MaterialDef { texture, span: span.clone(), ..MaterialDef::default() };
            Ok(LayerDef { shape, mount: None, when: None, armor: Some(layer), material })
        };
        (0..ARMOR_LAYERS).map(layer).collect()
    }

    fn material(&mut self, options: &Options, span: &Option<Span>) -> Result<MaterialDef> {
        const BLENDS: [Blend; 3] = [Blend::Cutout, Blend::Translucent, Blend::Additive];
        let blend =
            |value: &Value, what: &str| Ok(BLENDS[args::choice(value, what, &["cutout", "translucent", "additive"])?]);
        let lua = self.lua;
        Ok(MaterialDef {
            texture: options
                .get("texture", |v, w| self.dynamic(SlotKind::Texture, v, w, |v, w| args::id(lua, v, w)))?,
            tint: options.get("tint", |v, w| self.dynamic(SlotKind::Tint, v, w, args::colour))?,
            overlay: options.get("overlay", |v, w| self.dynamic(SlotKind::Overlay, v, w, args::colour))?,
            uv_offset: options.get("uvOffset", |v, w| self.dynamic(SlotKind::UvOffset, v, w, args::numbers))?,
            blend: options.get("blend", blend)?,
            emissive: options.get("emissive", args::flag)?,
            cull: options.get("cull", args::flag)?,
            span: span.clone(),
        })
    }

    fn layer(&mut self, kind: &str, step: &Table, span: &Option<Span>) -> Result<LayerDef> {
        let path: Option<String> = step.raw_get("path")?;
        let own: &[&str] = if path.is_some() {
            &["model", "when", "block", "offset", "rotation", "scale"]
        } else {
            &["model", "when"]
        };
        let options = Options::new(&step.raw_get("options")?, kind, &[own, &MATERIAL].concat())?;
        self.when = options.get("when", args::function)?.map(|when| self.slot(SlotKind::When, when));
        let lua = self.lua;
        let model = options.get("model", |model, _| models(lua).baked(model.as_usize().unwrap_or(usize::MAX)))?;
        let block = options.get("block", |v, w| self.dynamic(SlotKind::Block, v, w, |v, w| args::id(lua, v, w)))?;
        let shape = match (model, block) {
            (Some(model), None) => LayerShape::Model(model),
            (None, Some(block)) => LayerShape::Block(block),
            (None, None) if path.is_none() => LayerShape::Base,
            _ => return refuse("`attach` needs either a `model` or a `block`"),
        };
        let turn = rotation_matrix(options.get("rotation", args::vec3)?.unwrap_or_default());
        let scale = options.get("scale", args::positive)?.unwrap_or(1.0);
        let offset: Vec3 = options.get("offset", args::vec3)?.unwrap_or_default();
        let transform = Affine3A::from_mat3_translation(turn * scale, offset);
        let mount = path.map(|path| Mount { path, transform, held: kind == "hold" });
        Ok(LayerDef { shape, mount, when: self.when, armor: None, material: self.material(&options, span)? })
    }
}
