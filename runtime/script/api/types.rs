//! `Entities.define` and `Entities.extend`.

use super::events::{callback, handlers};
use crate::defs::{Behaviour, Callback, EntityOptions, GoalDef, Handlers, Projectile, Spawning, State};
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
    "goals",
    "pushes",
    "seats",
    "projectile",
    "spawning",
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

fn names(value: &Value, what: &str) -> Result<Vec<Id>> {
    args::list(value, what)?;
    Ok(args::texts(value, what)?.into_iter().map(Id::from).collect())
}

fn projectile(options: &Value) -> Result<Projectile> {
    let options = Options::new(options, "projectile", &["damage", "lifetime"])?;
    let lifetime = options.get("lifetime", args::positive)?.unwrap_or(200.0).ceil() as u32;
    Ok(Projectile { damage: options.get("damage", args::not_negative)?.unwrap_or(1.0), lifetime })
}

fn spawning(lua: &Lua, options: &Value) -> Result<Spawning> {
    const MAX_GROUP: f32 = 64.0;
    let options = Options::new(options, "spawning", &["daytime", "on", "group", "limit"])?;
    let pair = |low, high| {
        move |value: &Value, what: &str| {
            let ends = if value.is_table() { args::numbers(value, what)? } else { [args::number(value, what)?; 2] };
            let fits = ends.iter().all(|end| (low..=high).contains(end));
            if fits { Ok(ends) } else { refuse(format!("{what} must be from {low} to {high}")) }
        }
    };
    let blocks = |value: &Value, what: &str| match value.as_table() {
        Some(list) => {
            names(value, what).and_then(|_| list.sequence_values().map(|id| args::id(lua, &id?, what)).collect())
        }
        None => args::id(lua, value, what).map(|id| vec![id]),
    };
    let [fewest, most] = options.get("group", pair(1.0, MAX_GROUP))?.unwrap_or([1.0; 2]).map(|count| count as u32);
    Ok(Spawning {
        daytime: options.get("daytime", pair(0.0, 1.0))?.unwrap_or([0.0, 1.0]),
        on: options.get("on", blocks)?.unwrap_or_default(),
        group: [fewest.min(most), fewest.max(most)],
        limit: options.get("limit", args::count)?.unwrap_or(8),
    })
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
            pushes: options.get("pushes", args::flag)?,
            seats: options.get("seats", names)?,
            projectile: options.get("projectile", |options, _| projectile(options))?,
            spawning: options.get("spawning", |options, _| spawning(lua, options))?,
            tags: options.get("tags", |tags, what| self.tags(tags, what))?.unwrap_or_default(),
            data: plain_table(lua, &options, "data")?,
            properties: plain_table(lua, &options, "properties")?,
            behaviour: Behaviour {
                tick: self.callback(&options, "tick")?,
                hurt: self.callback(&options, "hurt")?,
                event: self.callback(&options, "event")?,
                on: self.handlers(&options)?,
                states: options.get("states", |states, what| self.states(states, what))?.unwrap_or_default(),
                first_state: options.get("state", state_name)?,
                goals: options.get("goals", |goals, what| self.goals(goals, what))?.unwrap_or_default(),
            },
            span: here(lua),
        };
        let ids = read.seats.iter().chain(read.spawning.as_ref().map(|spawning| &spawning.on)).flatten();
        let texts = read.tags.iter().map(String::len).chain(ids.map(|id| id.len()));
        let bytes = read.data.size() + read.properties.size() + texts.sum::<usize>();
        record(lua, call, bytes, |draft| draft.registrations.entities.push(read))
    }

    /// Not an error when it is no list, since the first release loaded such a pack.
    fn tags(&self, value: &Value, what: &str) -> Result<Vec<String>> {
        if !args::is_list(&args::table(value, what)?) {
            let warning = Diagnostic::warning("`tags` is a list, so what has a name or follows a gap is left out");
            let warning = warning.at(&here(self.lua)).with_help("write `tags = { \"hostile\" }`");
            record(self.lua, self.call, 0, |draft| draft.registrations.warnings.push(warning))?;
        }
        args::texts(value, what)
    }

    /// A list of one or none, for extensions to add to.
    fn callback(&self, options: &Options, key: &str) -> Result<Vec<Callback>> {
        options.get(key, |value, what| callback(self.lua, value, what, self.call)).map(Vec::from_iter)
    }

    fn handlers(&self, options: &Options) -> Result<Handlers> {
        Ok(options.get("on", |on, _| handlers(self.lua, on, Subject::Entity, self.call))?.unwrap_or_default())
    }

    fn goals(&self, value: &Value, what: &str) -> Result<Vec<GoalDef>> {
        const MAX_GOALS: usize = 256;
        let (list, mut goals) = (args::list(value, what)?, Vec::<GoalDef>::new());
        for options in list.sequence_values::<Value>() {
            let options = options?;
            if options.is_function() {
                return refuse(
                    "each of `goals` must be a table; one of `std:goals` is made by calling it, as in `goals.wander()`",
                );
            }
            let options = Options::new(&options, "a goal", &["name", "when", "tick", "properties"])?;
            let name = options.required("name", state_name)?;
            if goals.iter().any(|goal| goal.name == name) {
                return refuse(format!("two goals are named `{name}`; give one a `name` of its own"));
            } else if goals.len() == MAX_GOALS {
                return refuse(format!("{what} is past the limit of {MAX_GOALS} entries"));
            }
            let properties = plain_table(self.lua, &options, "properties")?;
            record(self.lua, self.call, name.len() + properties.size(), |_| ())?;
            let [when, tick] = ["when", "tick"].map(|key| self.callback(&options, key));
            goals.push(GoalDef { name, when: when?.pop(), tick: tick?.pop(), properties });
        }
        Ok(goals)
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
