//! The Rust half of `Model`: the definitions that `init` fills, and their baking.
//!
//! Exports `newModel`, `newPart`, `newPartTable`, `setMapTex`, `findPart`, `geometryOption` and `bake` to `scripts/core`.

use crate::diagnostic::Diagnostic;
use crate::formats::import::Geometry;
use crate::id::{Id, did_you_mean};
use crate::model::{BabyDef, FIELD_NAMES, Model, ModelDef, PartDef, PartPose, SlotDef};
use crate::script::sandbox::args::{self, Options};
use crate::script::sandbox::context::context;
use crate::script::sandbox::environment::Question;
use crate::script::sandbox::errors::here;
use crate::script::sandbox::raise::{raise, refuse};
use foldhash::HashMap;
use glam::Vec2;
use mlua::{AppDataRefMut, IntoLuaMulti, Lua, MultiValue, Result, Table, Value, Variadic};
use std::sync::Arc;

/// Generous guesses at the Rust memory behind each, once baked.
const PART_BYTES: usize = 1024;
pub const SHAPE_BYTES: usize = 1024;

/// At this size no two pose fields collide, so each has the same slot in every part. Native code remembers one slot
/// for each access, and a function that serves many parts would otherwise keep missing it.
const PART_TABLE_SLOTS: usize = 32;

/// Every model that the VM has made, by the number that Lua knows it by.
#[derive(Default)]
pub struct Models(Vec<ModelState>);

enum ModelState {
    Building(Box<ModelBuilder>),
    /// With its instance in Lua.
    Baked(Arc<Model>, Table),
}

#[derive(Default)]
pub struct ModelBuilder {
    pub def: ModelDef,
    /// By part: the texture offset that its next box takes.
    pub offsets: Vec<Vec2>,
    pub named_offsets: HashMap<String, Vec2>,
    pub shapes: usize,
}

pub fn models(lua: &Lua) -> AppDataRefMut<'_, Models> {
    lua.app_data_mut().expect("`install` has run")
}

impl Models {
    pub fn builder(&mut self, model: usize) -> Result<&mut ModelBuilder> {
        match self.0.get_mut(model) {
            Some(ModelState::Building(builder)) => Ok(builder),
            _ => refuse("this can only be called in `init`: a model's shape is fixed once that returns"),
        }
    }

    pub fn baked(&self, model: usize) -> Result<Arc<Model>> {
        match self.0.get(model) {
            Some(ModelState::Baked(model, _)) => Ok(model.clone()),
            _ => refuse("this model's `init` has not finished"),
        }
    }
}

/// The model that a script passed to an API call.
pub fn model_argument(lua: &Lua, value: &Value) -> Option<Arc<Model>> {
    models(lua).0.iter().rev().find_map(|state| match state {
        ModelState::Baked(model, instance) if value.as_table() == Some(instance) => Some(model.clone()),
        _ => None,
    })
}

pub fn install(lua: &Lua, native: &Table) -> Result<()> {
    lua.set_app_data(Models::default());
    native.set("newModel", lua.create_function(new_model)?)?;
    native.set("newPart", lua.create_function(new_part)?)?;
    native.set("newPartTable", lua.create_function(|lua, ()| lua.create_table_with_capacity(0, PART_TABLE_SLOTS))?)?;
    native.set("setMapTex", lua.create_function(set_map_tex)?)?;
    native.set("findPart", lua.create_function(find_part)?)?;
    native.set("geometryOption", lua.create_function(geometry_option)?)?;
    native.set("bake", lua.create_function(bake)?)
}

fn geometry(lua: &Lua, name: &str) -> Result<Geometry> {
    let context = context(lua);
    let (env, ids) = (&context.env, [Id::new(name), Id::qualified(name, &context.env.pack)]);
    match ids.into_iter().find(|id| context.lookups.note(Question::Geometry(id.clone()), env)) {
        Some(id) => Ok(env.imports.geometries[&id].clone()),
        None => {
            let near = did_you_mean(name, env.imports.geometries.keys().map(Id::as_str));
            raise(Diagnostic::error(format!("there is no geometry `{name}`")).or_help(near))
        }
    }
}

fn geometry_option(lua: &Lua, options: Value) -> Result<Option<String>> {
    let name = Options::new(&options, "extend", &["geometry"])?.get("geometry", args::text)?;
    name.as_deref().map(|name| geometry(lua, name)).transpose()?;
    Ok(name)
}

/// Gives the model's number and, when it starts from a geometry, its bones and sheet size.
fn new_model(lua: &Lua, (name, geometry_name): (Value, Option<String>)) -> Result<MultiValue> {
    let base = geometry_name.map(|name| geometry(lua, &name)).transpose()?;
    let blank = || ModelDef { slots: vec![SlotDef { sheet: Vec2::ONE, texture: None }], ..ModelDef::default() };
    let mut def = base.as_ref().map_or_else(blank, |base| base.model.def.clone());
    def.slots[0].texture = def.slots[0].texture.take().or_else(|| base.as_ref()?.texture.clone());
    let def = ModelDef { name: args::text(&name, "a class's name")?, span: here(lua), ..def };
    let shapes = def.shape_count();
    context(lua).charge((def.parts.len() + 1) * PART_BYTES + shapes * SHAPE_BYTES)?;
    let bones = base
        .map(|base| base.model.def.parts.iter().map(|part| bone(lua, part)).collect::<Result<Vec<_>>>())
        .transpose()?;
    let (sheet, offsets) = (def.slots[0].sheet, vec![Vec2::ZERO; def.parts.len()]);
    let mut models = models(lua);
    models.0.push(ModelState::Building(Box::new(ModelBuilder { def, offsets, shapes, ..ModelBuilder::default() })));
    (models.0.len() - 1, bones, sheet.x, sheet.y).into_lua_multi(lua)
}

fn bone(lua: &Lua, part: &PartDef) -> Result<Table> {
    let values = lua.create_table()?;
    for (field, (name, value)) in FIELD_NAMES.into_iter().zip(part.rest.fields()).enumerate() {
        if field < PartPose::VISIBLE { values.raw_set(name, *value) } else { values.raw_set(name, *value != 0.0) }?;
    }
    let bone = lua.create_table()?;
    bone.raw_set("name", part.name.as_str())?;
    bone.raw_set("parent", part.parent)?;
    bone.raw_set("neverRender", part.never_render)?;
    bone.raw_set("rest", values)?;
    Ok(bone)
}

fn new_part(lua: &Lua, (model, rest): (usize, Variadic<Value>)) -> Result<usize> {
    let (name, offset) = match rest.split_first() {
        Some((name @ Value::String(_), offset)) => (args::text(name, "a part's name")?, offset),
        _ => (String::new(), rest.as_slice()),
    };
    let offset = match offset {
        [] => Vec2::ZERO,
        [u, v] => Vec2::new(args::number(u, "`u`")?, args::number(v, "`v`")?),
        _ => return refuse("`ModelPart.new` takes the model, then an optional name, then an optional u and v"),
    };
    let (span, limit) = (here(lua), context(lua).env.settings.limits.parts);
    context(lua).charge(PART_BYTES)?;
    let mut models = models(lua);
    let builder = models.builder(model)?;
    if builder.def.parts.len() >= limit {
        return refuse(format!("`{}` is past the limit of {limit} parts in one model", builder.def.name));
    }
    builder.def.parts.push(PartDef { name, span, ..PartDef::default() });
    builder.offsets.push(offset);
    Ok(builder.offsets.len() - 1)
}

fn set_map_tex(lua: &Lua, (model, key, u, v): (usize, Value, Value, Value)) -> Result<()> {
    let key = args::text(&key, "the key given to `setMapTex`")?;
    let offset = Vec2::new(args::number(&u, "`u`")?, args::number(&v, "`v`")?);
    context(lua).charge(key.len() + 64)?;
    models(lua).builder(model)?.named_offsets.insert(key, offset);
    Ok(())
}

/// Copies the names, parents and poses that Lua holds into `parts`.
fn read_records(parts: &mut [PartDef], records: &Table) -> Result<()> {
    let count = parts.len();
    for (part, record) in parts.iter_mut().zip(records.sequence_values::<Table>()) {
        let record = record?;
        let values: Table = record.raw_get("values")?;
        let parent = record.raw_get::<Option<Table>>("parent")?;
        part.parent = parent.map(|parent| parent.raw_get("index")).transpose()?.filter(|index| *index < count);
        part.name = values.raw_get::<Option<String>>("name")?.unwrap_or_else(|| "part".into());
        part.never_render = values.raw_get("neverRender")?;
        part.rest = read_pose(&record.raw_get("rest")?)?;
    }
    Ok(())
}

fn read_pose(values: &Table) -> Result<PartPose> {
    let mut pose = PartPose::default();
    for (field, (name, value)) in FIELD_NAMES.into_iter().zip(pose.fields_mut()).enumerate() {
        *value = if field < PartPose::VISIBLE { values.raw_get(name)? } else { values.raw_get::<bool>(name)?.into() };
    }
    Ok(pose)
}

/// `records` is given while `init` runs, and the answer is then an index into it.
fn find_part(lua: &Lua, (model, path, records): (usize, Value, Option<Table>)) -> Result<usize> {
    let path = args::text(&path, "the name given to `part`")?;
    let find = |model: &Model| {
        let missing = || Diagnostic::error(format!("`{}` has no part `{path}`", model.def.name));
        model.find(&path).map_or_else(|| raise(missing().or_help(model.suggest_part(&path))), Ok)
    };
    let Some(records) = records else {
        let baked = models(lua).baked(model)?;
        return find(&baked);
    };
    let mut skeleton = {
        let mut models = models(lua);
        let def = &models.builder(model)?.def;
        let parts = vec![PartDef::default(); def.parts.len()];
        ModelDef { name: def.name.clone(), slots: def.slots.clone(), parts, ..ModelDef::default() }
    };
    read_records(&mut skeleton.parts, &records)?;
    let limits = context(lua).env.settings.limits.clone();
    let order = skeleton.baked_order(&limits).or_else(raise)?;
    Ok(order[find(&skeleton.bake(&limits).or_else(raise)?)?])
}

fn read_baby(instance: &Table) -> Result<BabyDef> {
    let offset = |key: &str| match instance.get(key)? {
        Value::Nil => Ok(None),
        value => args::number(&value, &format!("`{key}`")).map(Some),
    };
    let (y, z) = (offset("yHeadOffs")?, offset("zHeadOffs")?);
    let head_parts = match instance.get("headParts")? {
        Value::Nil => None,
        list => {
            let name = |entry: Value| match entry {
                Value::Table(part) => args::text(&part.get("name")?, "the name of each of `headParts`"),
                name => args::text(&name, "each of `headParts`"),
            };
            Some(
                args::table(&list, "`headParts`")?
                    .sequence_values()
                    .map(|entry| name(entry?))
                    .collect::<Result<_>>()?,
            )
        }
    };
    Ok(BabyDef {
        head_scale: args::positive(&instance.get("babyHeadScale")?, "`babyHeadScale`")?,
        head_offset: y.or(z).map(|_| Vec2::new(y.unwrap_or(0.0), z.unwrap_or(0.0))),
        head_parts,
    })
}

/// Gives each baked part's index in `records`, and its name.
fn bake(
    lua: &Lua,
    (model, instance, records, root): (usize, Table, Table, Table),
) -> Result<(Vec<usize>, Vec<String>)> {
    let mut def = std::mem::take(&mut models(lua).builder(model)?.def);
    let side = |key: &str| args::positive(&instance.get(key)?, &format!("`{key}`"));
    def.slots[0].sheet = Vec2::new(side("texWidth")?, side("texHeight")?);
    def.baby = read_baby(&instance)?;
    def.root = read_pose(&root)?;
    read_records(&mut def.parts, &records)?;
    let limits = context(lua).env.settings.limits.clone();
    let order = def.baked_order(&limits).or_else(raise)?;
    let baked = Arc::new(def.bake(&limits).or_else(raise)?);
    // Each path is held twice: as written, and in lower case.
    context(lua).charge(baked.parts.iter().map(|part| 2 * part.path.len()).sum())?;
    let names = baked.def.parts.iter().map(|part| part.name.clone()).collect();
    models(lua).0[model] = ModelState::Baked(baked, instance);
    Ok((order, names))
}
