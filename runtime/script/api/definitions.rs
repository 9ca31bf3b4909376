//! The list of calls that register something, and the small ones among them: blocks, tints, channels and commands.

use super::{clips, effects, events, settings, types};
use crate::block::{BlockDef, RenderMode, Side};
use crate::defs::{CommandDef, OwnHandlers};
use crate::host::Subject;
use crate::id::Id;
use crate::script::sandbox::args::{self, Options};
use crate::script::sandbox::context::{context, record};
use crate::script::sandbox::errors::here;
use crate::script::sandbox::raise::refuse;
use crate::stature::Catalog;
use mlua::{Lua, Result, Table, Value};
use std::collections::BTreeMap;

pub fn install(lua: &Lua, api: &Table) -> Result<()> {
    let calls = [
        ("Entities", "define", lua.create_function(types::define)?),
        ("Entities", "extend", lua.create_function(types::extend)?),
        ("Events", "on", lua.create_function(events::on)?),
        ("Settings", "define", lua.create_function(settings::define)?),
        ("Clips", "define", lua.create_function(clips::define)?),
        ("Sounds", "define", lua.create_function(effects::define_sound)?),
        ("Particles", "define", lua.create_function(effects::define_particles)?),
        ("Blocks", "define", lua.create_function(block)?),
        ("Tints", "define", lua.create_function(tint)?),
        ("Channels", "define", lua.create_function(channel)?),
        ("Commands", "register", lua.create_function(command)?),
    ];
    for (owner, name, call) in calls {
        let table = api.raw_get::<Option<Table>>(owner)?.map_or_else(|| lua.create_table(), Ok)?;
        table.raw_set(name, call)?;
        api.raw_set(owner, table)?;
    }
    Ok(())
}

pub fn side(value: &Value, what: &str) -> Result<Side> {
    Ok(Side::ALL[args::choice(value, what, &Side::ALL.map(Side::name))?])
}

fn block(lua: &Lua, (id, options): (Value, Value)) -> Result<()> {
    let plain = BlockDef::new(args::id(lua, &id, "the id given to `Blocks.define`")?, here(lua));
    let options = Options::new(
        &options,
        "Blocks.define",
        &["model", "facing", "render", "textures", "collides", "fluid", "properties", "on"],
    )?;
    let render = |value: &Value, what: &str| {
        let names: Vec<_> = RenderMode::ALL.iter().map(|mode| mode.name()).collect();
        Ok(RenderMode::ALL[args::choice(value, what, &names)?])
    };
    let textures = |value: &Value, what: &str| {
        let mut by_slot = BTreeMap::new();
        args::table(value, what)?.for_each(|slot: Value, texture: Value| {
            let slot = args::text(&slot, "each key of `textures`")?;
            let texture = args::id(lua, &texture, &format!("the texture for `{slot}`"))?;
            context(lua).charge(slot.len() + texture.len() + 64)?;
            by_slot.insert(slot, texture);
            Ok(())
        })?;
        Ok(by_slot)
    };
    let def = BlockDef {
        model: options.get("model", |model, what| args::id(lua, model, what))?.unwrap_or(plain.model.clone()),
        facing: options.get("facing", side)?.unwrap_or(plain.facing),
        render: options.get("render", render)?.unwrap_or(plain.render),
        textures: options.get("textures", textures)?.unwrap_or_default(),
        collides: options.get("collides", args::flag)?.unwrap_or(plain.collides),
        fluid: options.get("fluid", args::flag)?.unwrap_or(plain.fluid),
        properties: types::plain_table(lua, &options, "properties")?,
        ..plain
    };
    let on = options.get("on", |on, _| events::handlers(lua, on, Subject::Block, "Blocks.define"))?.unwrap_or_default();
    record(lua, "Blocks.define", def.properties.size(), |draft| {
        draft.registrations.block_handlers.push(OwnHandlers { id: def.id.clone(), on, span: def.span.clone() });
        draft.registrations.blocks.push(def);
    })
}

fn tint(lua: &Lua, (id, colour): (Value, Value)) -> Result<()> {
    let id = args::id(lua, &id, "the id given to `Tints.define`")?;
    let [r, g, b, _] = args::colour(&colour, "a tint")?;
    record(lua, "Tints.define", 0, |draft| draft.registrations.tints.push((id, [r, g, b])))
}

fn channel(lua: &Lua, (id, exponent): (Value, Value)) -> Result<()> {
    let id: Id = args::id(lua, &id, "the id given to `Channels.define`")?;
    if Catalog::is_built_in_channel(&id) {
        return refuse(format!("the channel `{id}` is built in, and cannot be redefined"));
    }
    let exponent = args::number(&exponent, "a channel's exponent")?;
    record(lua, "Channels.define", 0, |draft| draft.registrations.channels.push((id, exponent)))
}

fn command(lua: &Lua, (name, options): (Value, Value)) -> Result<()> {
    let what = "the name given to `Commands.register`";
    let text = args::text(&name, what)?;
    if text.is_empty() || !text.chars().all(|c| c.is_alphanumeric() || "_-:.".contains(c)) {
        return args::wrong(what, "one word", &name);
    }
    let options = Options::new(&options, "Commands.register", &["help", "run"])?;
    let help = crate::diagnostic::printable(&options.get("help", args::text)?.unwrap_or_default());
    let (run, span) = (options.required("run", args::function)?, here(lua));
    record(lua, "Commands.register", help.len(), |draft| {
        let run = draft.keep(run);
        draft.registrations.commands.push(CommandDef { name: text, help, run, span });
    })
}
