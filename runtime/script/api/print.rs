//! `print`. Exports `useDescribe` to `scripts/core`.

use crate::diagnostic::MAX_MESSAGE_BYTES;
use crate::script::sandbox::context::context;
use mlua::{Function, Lua, Value, Variadic};

/// Turns a table into text.
struct Describe(Function);

pub fn install(lua: &Lua, native: &mlua::Table) -> mlua::Result<()> {
    let use_describe = |lua: &Lua, describe| {
        lua.set_app_data(Describe(describe));
        Ok(())
    };
    native.set("useDescribe", lua.create_function(use_describe)?)?;
    lua.globals().set("print", lua.create_function(print)?)
}

/// Values as `print` shows them.
pub fn line_of(lua: &Lua, values: &[Value]) -> mlua::Result<String> {
    // One byte more than the limit is kept, so that the printer sees a longer line and marks it as cut.
    let describe = lua.app_data_ref::<Describe>().expect("every VM has one").0.clone();
    let mut line = String::new();
    for (index, value) in values.iter().enumerate() {
        if line.len() <= MAX_MESSAGE_BYTES {
            line.extend((index > 0).then_some('\t'));
            let value = if value.is_table() { &describe.call(value)? } else { value };
            match value.as_string() {
                Some(text) => {
                    line +=
                        &String::from_utf8_lossy(&text.as_bytes()[..text.as_bytes().len().min(MAX_MESSAGE_BYTES + 1)])
                }
                None => line += &value.to_string()?,
            }
        }
    }
    Ok(line)
}

fn print(lua: &Lua, values: Variadic<Value>) -> mlua::Result<()> {
    let line = line_of(lua, &values)?;
    let mut context = context(lua);
    context.has_printed = true;
    if !context.muted {
        context.printer.print(&context.env.pack, &line, context.env.settings.limits.printed_bytes);
    }
    Ok(())
}
