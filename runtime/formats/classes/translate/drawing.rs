//! `render`, which says which parts are drawn and may move them all. mobsmith itself draws every part.
//!
//! One that only lists parts becomes a line of `init`. Any other stays a function, which `setupAnim` ends with.

use super::super::dialects::{self, Base};
use super::library;
use super::state::{Frame, Item, Phase, Translator};
use super::value::{Kind, Level, Result, Value};

pub const ONLY_RENDER_DRAWS: &str = "only `render` itself can draw or move the whole model";

pub fn is_young(field: &str) -> bool {
    dialects::look_up(dialects::MODEL_FLAGS, field) == Some("young")
}

/// Whether `init` could work it out too.
pub fn needs_only_self(lua: &str) -> bool {
    let code: String = lua.split('"').step_by(2).collect();
    let mut paths = code
        .split(|c: char| !c.is_alphanumeric() && !"_.:".contains(c))
        .filter(|path| path.starts_with(char::is_alphabetic));
    paths.all(|path| {
        path.starts_with("java.") || path == "self" || path.starts_with("self.") || path.starts_with("self:")
    })
}

fn only_lists_parts(line: &str) -> bool {
    let code = line.trim_start();
    let call = code.split('(').next().unwrap_or_default();
    [":draw", ":drawAll", ":push", ":pop", ".drawParts"].iter().any(|ending| call.ends_with(ending))
        || matches!(code.split(' ').next(), Some("" | "--" | "for" | "end"))
}

impl Translator<'_> {
    /// For an element of a list, the whole list.
    pub fn origin(&self, lua: &str) -> String {
        let whole = if lua.starts_with('{') || lua.contains('(') { lua } else { lua.split('[').next().unwrap_or(lua) };
        self.frame.origins.get(whole).map_or(whole, String::as_str).into()
    }

    fn stack(&self) -> Result<Value> {
        let stack = self.frame.stack.as_ref().filter(|_| self.phase == Phase::Render);
        Ok(Value::new(stack.ok_or(ONLY_RENDER_DRAWS)?, Kind::Stack, Level::Name))
    }

    /// One of OpenGL's functions, from before the stack was passed around.
    pub fn on_stack(&self, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
        let stack = self.stack().unwrap_or_else(|reason| Value::literal("nil", Kind::Unknown(reason)));
        library::call("", name, &[&[stack], arguments].concat())
    }

    /// A part, or a list of them. `pixel` is the size of one in blocks, when that is not the usual.
    pub fn draw(&mut self, parts: &Value, pixel: Option<&Value>) -> Result<Value> {
        let (stack, origin) = (self.stack()?, self.origin(&parts.lua));
        self.seen.drawn_otherwise |= !needs_only_self(&origin);
        let listed = origin.strip_prefix("{ ").and_then(|list| list.strip_suffix(" }")).unwrap_or(&origin);
        self.seen.drawn.extend((listed != "{}").then(|| listed.into()));
        let call = match pixel {
            Some(pixel) => format!("drawScaled({}, {} * 16)", parts.lua, pixel.at(Level::Multiply)),
            None if parts.kind == Kind::Part => format!("draw({})", parts.lua),
            None => format!("drawAll({})", parts.lua),
        };
        Ok(Value::call(format!("{}:{call}", stack.lua), Kind::Void))
    }

    /// What the game's own `render` does.
    pub fn draw_listed(&mut self) -> Result<Value> {
        let lineage = self.lineage.clone();
        let mut given =
            |names: &'static str| names.split(' ').find_map(|name| self.given_call(&lineage, name, &[], false));
        let lists = match (given(dialects::HEAD_LISTS), given(dialects::BODY_LISTS)) {
            (None, None) if self.base == Base::Model => {
                let whole =
                    dialects::WHOLE_LISTS.split(' ').find_map(|name| self.given_call(&lineage, name, &[], false));
                // From 1.21.2 it is all that lies under the root. Before 1.15 it is nothing.
                Vec::from_iter(whole.or_else(|| self.game_field("root")))
            }
            (None, None) if self.seen.layer => Vec::from_iter(self.game_field("root")),
            (head, body) => {
                vec![
                    head.unwrap_or(Ok(self.game_parts(|part| part == "head"))),
                    body.unwrap_or(Ok(self.game_parts(|part| part != "head"))),
                ]
            }
        };
        for list in lists {
            let list = list.and_then(Value::known).inspect_err(|_| self.seen.drawn_otherwise = true)?;
            let call = self.draw(&list, None)?;
            self.run(call);
        }
        Ok(Value::nothing())
    }

    /// Gives the last lines of `init`, and whether `render` is still a function.
    pub fn render(&mut self) -> (Vec<String>, bool) {
        self.phase = Phase::Render;
        match self.lineage.iter().find_map(|&class| Some((class, self.callback_of(class, Phase::Render)?))) {
            Some((class, method)) => self.callback(class, method, Phase::Render),
            None => _ = self.within(Frame::of_callback(self.lineage[0], Phase::Render), Self::draw_listed),
        }
        let is_render = |item: &Item| item.role == Some(Phase::Render);
        let is_list = self
            .items
            .iter()
            .filter(|item| is_render(item))
            .flat_map(|item| item.body.iter().flatten())
            .all(|line| only_lists_parts(line));
        let mut lines = Vec::new();
        if is_list {
            let kept = self.items.extract_if(.., |item| is_render(item)).flat_map(|item| item.body.unwrap_or_default());
            lines.extend(
                kept.filter(|line| line.trim_start().starts_with("--")).map(|line| format!("  {}", line.trim_start())),
            );
            lines.splice(..0, lines.first().map(|_| "  -- From `render`:".into()));
        }
        let mut listed = foldhash::HashSet::default();
        self.seen.drawn.retain(|parts| listed.insert(parts.clone()));
        let is_sure = !self.seen.drawn_otherwise && !self.seen.drawn.is_empty();
        match self.seen.drawn.join(", ") {
            all if all.contains("self:part(\"\")") => {}
            all if is_sure => lines.push(format!("  java.drawOnly(self, {{ {all} }})")),
            // A parent's part that a field no longer holds was replaced.
            _ if !self.seen.layer && (self.lineage.len() > 1 || self.base != Base::Model) => {
                lines.push("  java.drawOnly(self, self)".into())
            }
            _ => {}
        }
        (lines, !is_list)
    }
}
