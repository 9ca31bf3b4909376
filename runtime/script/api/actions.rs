//! The functions of a host's module that change its game.

use super::handles::{self, host_value, running_entity};
use super::scope::set_off;
use crate::host::{Call, HostError};
use crate::script::sandbox::context::context;
use mlua::{Function, IntoLua, Lua, Result, Value, Variadic};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub fn function(lua: &Lua, module: String, name: String) -> Result<Function> {
    let call = move |lua: &Lua, arguments: Variadic<Value>| {
        let arguments =
            arguments.iter().map(|value| host_value(lua, value, "an argument")).collect::<Result<Vec<_>>>()?;
        let (entity, pack) = (running_entity(lua)?, context(lua).env.pack.clone());
        let call = Call { module: &module, name: &name, pack: &pack, entity, arguments: &arguments };
        let answer = set_off(lua, |scope| {
            catch_unwind(AssertUnwindSafe(|| scope.host().call(&call))).unwrap_or_else(|panic| {
                let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
                Err(HostError::new(format!("the host panicked in `{module}.{name}`: {}", text.unwrap_or("no message"))))
            })
        })?;
        (&answer).into_lua(lua)
    };
    handles::bind(lua, lua.create_function(call)?)
}
