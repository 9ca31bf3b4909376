//! `Entities.define` and `Entities.extend`.

use super::events::{callback, handlers};
use crate::defs::{Behaviour, Callback, EntityOptions, Handlers, State};
use crate::diagnostic::Diagnostic;
use crate::host::Subject;
use crate::id::Id;
use crate::script::sandbox::args::{self, Options};
use crate::script::sandbox::context::{context, record};
use crate::script::sandbox::convert::data_from_lua;
use crate::script::sandbox::errors::here;
use crate::script::sandbox::raise::{raise, refuse};
use crate::value::EntityData;
use mlua::{Lua, Result, Value};

const KEYS: &[&str] = &[
    "width",
    "height",
    "health",
    "speed",
    "gravity",
    "hidden",
    "tags",
    "data",
    "properties",
    "tick",
    "hurt",
    "event",
    "on",
    "state",
    "states",
];

/// One call of either function.
struct Reader<'a> {
    lua: &'a Lua,
    call: &'static str,
}

pub fn define(lua: &Lua, (id, options): (Value, Value)) -> Result<()> {
    Reader { lua, call: "Entities.define" }.read(&id, &options, false)
}

pub fn extend(lua: &Lua, (id, options): (Value, Value)) -> Result<()> {
    Reader { lua, call: "Entities.extend" }.read(&id, &options, true)
}

/// An option that is a table of plain data.
pub fn plain_table(lua: &Lua, options: &Options, key: &str) -> Result<EntityData> {
    let limit = context(lua).env.settings.limits.entity_data;
    let read = |data: &Value, _: &str| data_from_lua(data, key, limit).map_err(|unfit| unfit.into_error(lua));
    Ok(options.get(key, read)?.unwrap_or_default())
}

fn state_name(value: &Value, what: &str) -> Result<Id> {
    Some(args::text(value, what)?)
        .filter(|name| !name.is_empty())
        .map_or_else(|| args::wrong(what, "a name", value), |name| Ok(name.into()))
}

impl Reader<'_> {
    fn read(&self, id: &Value, options: &Value, extends: bool) -> Result<()> {
        let Self { lua, call } = *self;
        let id = args::id(lua, id, &format!("the id given to `{call}`"))?;
        let options = Options::new(options, call, KEYS)?;
        let read = EntityOptions {
            id,
            extends,
            width: options.get("width", args::positive)?,
            height: options.get("height", args::positive)?,
            health: options.get("health", args::positive)?,
            speed: options.get("speed", args::not_negative)?,
            gravity: options.get("gravity", args::number)?,
            hidden: options.get("hidden", args::flag)?,
            tags: options.get("tags", args::texts)?.unwrap_or_default(),
            data: plain_table(lua, &options, "data")?,
            properties: plain_table(lua, &options, "properties")?,
            behaviour: Behaviour {
                tick: self.callback(&options, "tick")?,
                hurt: self.callback(&options, "hurt")?,
                event: self.callback(&options, "event")?,
                on: self.handlers(&options)?,
                states: options.get("states", |states, what| self.states(states, what))?.unwrap_or_default(),
                first_state: options.get("state", state_name)?,
            },
            span: here(lua),
        };
        let bytes = read.data.size() + read.properties.size() + read.tags.iter().map(String::len).sum::<usize>();
        record(lua, call, bytes, |draft| draft.registrations.entities.push(read))
    }

    /// A list of one or none, for extensions to add to.
    fn callback(&self, options: &Options, key: &str) -> Result<Vec<Callback>> {
        options.get(key, |value, what| callback(self.lua, value, what, self.call)).map(Vec::from_iter)
    }

    fn handlers(&self, options: &Options) -> Result<Handlers> {
        Ok(options.get("on", |on, _| handlers(self.lua, on, Subject::Entity, self.call))?.unwrap_or_default())
    }

    fn states(&self, value: &Value, what: &str) -> Result<Vec<State>> {
        let (table, mut states) = (args::table(value, what)?, Vec::new());
        if table.raw_len() > 0 {
            return raise(
                Diagnostic::error("each of `states` needs a name").with_help("write `states = { idle = {} }`"),
            );
        }
        table.for_each(|name: Value, options: Value| {
            let name = state_name(&name, "each key of `states`")?;
            record(self.lua, self.call, name.len(), |_| ())?;
            let options =
                Options::new(&options, &format!("states.{name}"), &["enter", "tick", "leave", "on", "ticks", "next"])?;
            let ends = match (options.get("ticks", args::positive)?, options.get("next", state_name)?) {
                (Some(ticks), Some(next)) => Some((ticks.ceil() as u32, next)),
                (None, None) => None,
                _ => return refuse(format!("the state `{name}` needs both `ticks` and `next`, or neither")),
            };
            let [enter, tick, leave] = ["enter", "tick", "leave"].map(|key| self.callback(&options, key));
            states.push(State { name, enter: enter?, tick: tick?, leave: leave?, on: self.handlers(&options)?, ends });
            Ok(())
        })?;
        states.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(states)
    }
}
