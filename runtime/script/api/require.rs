//! `require`, and each file's own globals.

use super::{actions, modules};
use crate::diagnostic::Diagnostic;
use crate::host::HostModule;
use crate::id::did_you_mean;
use crate::pack::STANDARD;
use crate::script::sandbox::code::LuaFile;
use crate::script::sandbox::context::context;
use crate::script::sandbox::environment::Question;
use crate::script::sandbox::raise::{raise, refuse};
use crate::script::sandbox::{args, convert, coverage, native_code};
use mlua::{Function, Lua, Table, Value, Variadic};
use std::sync::Arc;

/// Loads a file with globals of its own, and a `require` that knows where it is. `path` is its key in `pack`.
pub fn load(lua: &Lua, pack: &Arc<str>, path: &str, file: &LuaFile) -> mlua::Result<Function> {
    let settings = context(lua).env.settings.clone();
    let code = file.code(&settings.limits).or_else(raise)?;
    context(lua).sources.insert(file.chunk_name(), code.source.clone());
    let globals = globals_for(lua, pack, path)?;
    globals.set_safeenv(true);
    let is_counted = settings.coverage.is_some() && !path.starts_with("tests/") && **pack != *STANDARD;
    let special = match is_counted {
        true => code.counting_lines(),
        false => settings.names_locals.then(|| code.with_names_of_locals()).flatten(),
    };
    let chunk = special.as_ref().unwrap_or(&code.bytecode).load(lua, &file.chunk_name(), Some(globals))?;
    is_counted.then(|| coverage::keep(lua, file, &chunk));
    native_code::queue(lua, &file.chunk_name(), &chunk);
    Ok(chunk)
}

/// The API, and a `require` for the file with this key in `pack`.
pub fn globals_for(lua: &Lua, pack: &Arc<str>, path: &str) -> mlua::Result<Table> {
    let (pack, path, globals) = (pack.clone(), path.to_owned(), lua.create_table()?);
    globals.raw_set("require", lua.create_function(move |lua, name: Value| require(lua, &pack, &path, &name))?)?;
    globals.raw_set("_G", &globals)?;
    globals.set_metatable(lua.globals().metatable())?;
    Ok(globals)
}

fn require(lua: &Lua, from_pack: &Arc<str>, from_path: &str, name: &Value) -> mlua::Result<Value> {
    let name = args::text(name, "the name given to `require`")?;
    if let Some(module) = name.strip_prefix("host:") {
        return modules::cached(lua, ("host".into(), module.into()), || host_module(lua, module));
    }
    let (env, lookups) = {
        let context = context(lua);
        (context.env.clone(), context.lookups.clone())
    };
    let (pack, stem) = resolve(from_pack, from_path, &name).map_or_else(refuse, Ok)?;
    if !lookups.note(Question::MayRequire { from: from_pack.clone(), pack: pack.clone() }, &env) {
        let error = Diagnostic::error(format!(
            "cannot require `{name}`: `{from_pack}` does not depend on a loaded pack `{pack}`"
        ));
        return raise(error.with_help(format!("add \"{pack}\" to `depends` in pack.json")));
    }
    if pack != env.pack && !stem.starts_with("lib/") {
        return refuse(format!("cannot require `{name}`: only the `lib` folder of another pack can be required"));
    }
    let exists = |path: &String| lookups.note(Question::File { pack: pack.clone(), path: path.clone() }, &env);
    let Some(path) = [format!("{stem}.lua"), format!("{stem}/init.lua")].into_iter().find(exists) else {
        let known = env.packs.get(&pack).into_iter().flat_map(|code| code.files.under("")).map(|(path, _)| &**path);
        let near = did_you_mean(&stem, known.filter_map(|path| path.strip_suffix(".lua")));
        return raise(Diagnostic::error(format!("cannot require `{name}`: `{pack}` has no {stem}.lua")).or_help(near));
    };
    let file = env.file(&pack, &path).expect("it was just looked up");
    modules::cached(lua, (pack.clone(), path.clone()), || {
        let returned: Value = load(lua, &pack, &path, file)?.call(())?;
        Ok(if returned.is_nil() { Value::Boolean(true) } else { returned })
    })
}

/// The pack that a name means, and the path in it without `.lua`.
fn resolve(from_pack: &Arc<str>, from_path: &str, name: &str) -> Result<(Arc<str>, String), String> {
    let plain = name.strip_suffix(".lua").unwrap_or(name).replace('\\', "/");
    let is_relative = plain.starts_with("./") || plain.starts_with("../");
    let (pack, mut folders, rest) = match plain.split_once(':') {
        _ if is_relative => (from_pack.clone(), from_path.split('/').collect::<Vec<_>>(), plain.as_str()),
        Some((pack, rest)) => (pack.into(), vec!["lib", ""], rest),
        None => (from_pack.clone(), vec!["lib", ""], plain.as_str()),
    };
    folders.pop();
    let outside = || format!("cannot require `{name}`: it is outside the pack");
    if rest.starts_with('/') {
        return Err(outside());
    }
    for step in rest.split('/') {
        match step {
            "" | "." => {}
            ".." => drop(folders.pop().ok_or_else(outside)?),
            name => folders.push(name),
        }
    }
    Ok((pack, folders.join("/")))
}

fn host_module(lua: &Lua, name: &str) -> mlua::Result<Value> {
    let env = context(lua).env.clone();
    if let Some(module) = env.settings.modules.iter().rfind(|module| module.name == name) {
        return bind(lua, module).map(Value::Table);
    }
    if let Some(file) = &env.settings.stand_ins {
        let all =
            modules::cached(lua, ("host".into(), "/".into()), || load(lua, &env.pack, "host.lua", file)?.call(()))?;
        let module: Value = args::table(&all, "what the file of stand-ins returns")?.raw_get(name)?;
        if !module.is_nil() {
            return Ok(module);
        }
    }
    let near = did_you_mean(name, env.settings.modules.iter().map(|module| module.name.as_str()));
    let error = Diagnostic::error(format!("the host has no module `{name}`")).or_help(near);
    raise(error.with_help("outside its game, give the pack a stand-in with `--host FILE.lua`"))
}

fn bind(lua: &Lua, module: &HostModule) -> mlua::Result<Table> {
    let table = lua.create_table()?;
    convert::fill(lua, &table, module.constants.iter().map(|(name, value)| (name.as_str(), value)), true)?;
    let limit = context(lua).env.settings.limits.entity_data;
    for (name, function) in &module.functions {
        let function = function.clone();
        let call = move |lua: &Lua, arguments: Variadic<Value>| {
            let result =
                function(&convert::arguments(&arguments, limit)?).or_else(|error| refuse(error.to_string()))?;
            convert::to_lua(lua, &result, false)
        };
        table.raw_set(name.as_str(), lua.create_function(call)?)?;
    }
    for name in &module.actions {
        table.raw_set(name.as_str(), actions::function(lua, module.name.clone(), name.clone())?)?;
    }
    table.set_readonly(true);
    Ok(table)
}
