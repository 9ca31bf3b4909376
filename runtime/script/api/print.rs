//! `print`.

use crate::script::sandbox::context::context;
use mlua::{Lua, Value, Variadic};

pub fn install(lua: &Lua, _: &mlua::Table) -> mlua::Result<()> {
    lua.globals().set("print", lua.create_function(print)?)
}

fn print(lua: &Lua, values: Variadic<Value>) -> mlua::Result<()> {
    /// One more than this is kept, so that the printer sees a longer line and marks it as cut.
    const MAX_LINE_BYTES: usize = 8000;
    let mut line = String::new();
    for (index, value) in values.iter().enumerate() {
        if line.len() <= MAX_LINE_BYTES {
            line.extend((index > 0).then_some('\t'));
            match value.as_string() {
                Some(text) => {
                    line += &String::from_utf8_lossy(&text.as_bytes()[..text.as_bytes().len().min(MAX_LINE_BYTES + 1)])
                }
                None => line += &value.to_string()?,
            }
        }
    }
    let mut context = context(lua);
    context.has_printed = true;
    if !context.muted {
        context.printer.print(&context.env.pack, &line, context.env.settings.limits.printed_bytes);
    }
    Ok(())
}
