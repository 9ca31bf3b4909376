//! `Entities.define`, `Blocks.define`, `Tints.define`, `Channels.define` and `Commands.register`.

use crate::block::{BlockDef, RenderMode, Side};
use crate::defs::{CommandDef, EntityDef};
use crate::id::Id;
use crate::script::sandbox::args::{self, Options};
use crate::script::sandbox::context::{context, record};
use crate::script::sandbox::convert::data_from_lua;
use crate::script::sandbox::errors::here;
use crate::script::sandbox::raise::refuse;
use crate::stature::Catalog;
use mlua::{Lua, Result, Table, Value};
use std::collections::BTreeMap;

type Definer = fn(&Lua, (Value, Value)) -> Result<()>;

pub fn install(lua: &Lua, api: &Table) -> Result<()> {
    let calls: [(&str, &str, Definer); 5] = [
        ("Entities", "define", entity),
        ("Blocks", "define", block),
        ("Tints", "define", tint),
        ("Channels", "define", channel),
        ("Commands", "register", command),
    ];
    for (table, name, call) in calls {
        api.set(table, lua.create_table_from([(name, lua.create_function(call)?)])?)?;
    }
    Ok(())
}

fn entity(lua: &Lua, (id, options): (Value, Value)) -> Result<()> {
    const KEYS: [&str; 11] =
        ["width", "height", "health", "speed", "gravity", "hidden", "tags", "data", "tick", "hurt", "event"];
    let plain = EntityDef::new(args::id(lua, &id, "the id given to `Entities.define`")?);
    let options = Options::new(&options, "Entities.define", &KEYS)?;
    let limit = context(lua).env.settings.limits.entity_data;
    let def = EntityDef {
        width: options.get("width", args::positive)?,
        height: options.get("height", args::positive)?,
        health: options.get("health", args::positive)?.unwrap_or(plain.health),
        speed: options.get("speed", args::not_negative)?.unwrap_or(plain.speed),
        gravity: options.get("gravity", args::number)?.unwrap_or(plain.gravity),
        hidden: options.get("hidden", args::flag)?.unwrap_or(plain.hidden),
        tags: options.get("tags", args::texts)?.unwrap_or_default(),
        data: options
            .get("data", |data, _| data_from_lua(data, "data", limit).map_err(|unfit| unfit.into_error(lua)))?
            .unwrap_or_default(),
        span: here(lua),
        ..plain
    };
    let [tick, hurt, event] = ["tick", "hurt", "event"].map(|key| options.get(key, args::function));
    let (tick, hurt, event) = (tick?, hurt?, event?);
    let bytes = def.data.size() + def.tags.iter().map(String::len).sum::<usize>();
    record(lua, "Entities.define", bytes, |draft| {
        let (tick, hurt, event) = (draft.keep(tick), draft.keep(hurt), draft.keep(event));
        draft.registrations.entities.push(EntityDef { tick, hurt, event, ..def });
    })
}

pub fn side(value: &Value, what: &str) -> Result<Side> {
    Ok(Side::ALL[args::choice(value, what, &Side::ALL.map(Side::name))?])
}

fn block(lua: &Lua, (id, options): (Value, Value)) -> Result<()> {
    let plain = BlockDef::new(args::id(lua, &id, "the id given to `Blocks.define`")?, here(lua));
    let options =
        Options::new(&options, "Blocks.define", &["model", "facing", "render", "textures", "collides", "fluid"])?;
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
        ..plain
    };
    record(lua, "Blocks.define", 0, |draft| draft.registrations.blocks.push(def))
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
        let run = draft.keep(Some(run));
        draft.registrations.commands.extend(run.map(|run| CommandDef { name: text, help, run, span }));
    })
}
