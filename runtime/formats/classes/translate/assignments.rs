//! Assignments and new locals. In Lua each is a statement, so one inside an expression is written before it.

use super::super::syntax::{Expr, ExprKind, Variable};
use super::expressions::binary;
use super::state::{Phase, Translator};
use super::value::{Kind, Level, Result, Value};

impl<'a> Translator<'a> {
    pub fn assignment(&mut self, expr: &'a Expr, is_used: bool) -> Result<Value> {
        let ExprKind::Assign { operator, target, value, gives_old } = &expr.kind else { return self.expr(expr) };
        if let (ExprKind::Member(part, name), false) = (&target.kind, is_used)
            && matches!(&**name, "isHidden" | "offsetX" | "offsetY" | "offsetZ")
            && let Ok(part @ Value { kind: Kind::Part, .. }) = self.expr(part)
        {
            return self.assign_other_field(&part, name, operator, value);
        }
        let mut place = self.place(target, value)?;
        if place.level != Level::Place {
            return place.known().and(Err(format!("`{}` cannot be changed while drawing", self.source(&target.bytes))));
        }
        let old = (*gives_old && is_used).then(|| self.new_local("old", place.clone()));
        if operator.is_empty() {
            let value = self.typed_like(value, &mut place.kind)?;
            self.store(&place, &value)?;
        } else {
            let value = self.expr(value)?;
            let whole = binary(operator, place.clone(), value.clone())?.convert(&place.kind)?;
            match whole.level {
                Level::Add | Level::Multiply => {
                    self.emit(format!("{} {operator}= {}", place.lua, value.into_number()?.lua))
                }
                _ => self.store(&place, &whole)?,
            }
        }
        Ok(old.unwrap_or(place))
    }

    /// The same as `typed`, but a place that may hold any object learns what this one is.
    pub fn typed_like(&mut self, value: &'a Expr, kind: &mut Kind) -> Result<Value> {
        if *kind != Kind::Object {
            return self.typed(value, kind);
        }
        let value = self.expr(value)?.known()?;
        if !matches!(value.kind, Kind::Data { .. } | Kind::Null) {
            *kind = value.kind.clone();
        }
        Ok(value)
    }

    pub fn store(&mut self, place: &Value, value: &Value) -> Result<()> {
        let field = place.lua.rsplit('.').next().unwrap_or_default();
        if matches!(field, "bMirror" | "neverRender" | "texWidth" | "texHeight") && self.phase != Phase::Init {
            return Err(format!("`{field}` can be set only while the model is made"));
        }
        self.seen.mirror |= field == "bMirror";
        // In the game, a part keeps the size that the sheet had when it was made.
        if matches!(field, "texWidth" | "texHeight") && std::mem::take(&mut self.seen.parts_on_sheet) {
            self.emit("java.keepSheet(self)");
        }
        self.frame.boxed.remove(&place.lua);
        self.assigned.insert(place.lua.clone(), place.kind.clone());
        self.emit(format!("{} = {}", place.lua, value.lua));
        Ok(())
    }

    /// The old fields of a part that mobsmith says in other terms.
    fn assign_other_field(&mut self, part: &Value, name: &str, operator: &str, value: &'a Expr) -> Result<Value> {
        let code = match (name.strip_prefix("offset"), operator) {
            (None, "") => {
                format!("{} = {}", part.member("visible", Kind::Flag).lua, self.typed(value, &Kind::Flag)?.not().lua)
            }
            // An offset is in blocks, and every pose starts without one.
            (Some(axis), "" | "+" | "-") => {
                let pixels = binary("*", self.expr(value)?, Value::number(16.0, Kind::Float))?;
                let (place, sign) =
                    (part.member(&axis.to_lowercase(), Kind::Float), if operator == "-" { '-' } else { '+' });
                format!("{} {sign}= {}", place.lua, pixels.lua)
            }
            _ => return Err(format!("`{name}` can only be set")),
        };
        self.emit(code);
        Ok(Value::nothing())
    }

    pub fn new_local(&mut self, name: &str, value: Value) -> Value {
        self.frame.locals += 1;
        let name = self.frame.variable_name(name);
        let (keyword, name) =
            if self.frame.has_many_locals() { ("", format!("more.{name}")) } else { ("local ", name) };
        match value.kind == Kind::Void && !keyword.is_empty() {
            true => self.emit(format!("{keyword}{name}")),
            false => self.emit(format!("{keyword}{name} = {}", value.lua)),
        }
        Value::place(name, value.kind)
    }

    /// One whose value cannot be translated starts as Java would start a field.
    pub fn declare(&mut self, Variable { name, kind: written, value }: &'a Variable) {
        let mut kind = self.kind_of(written);
        let Some(given) = value else {
            let local = self.new_local(name, kind.zero().unwrap_or(Value::nothing()));
            return self.frame.bind(name, Value { kind, ..local });
        };
        let is_fixed = !self.frame.mentioned.contains(&**name);
        let value = match self.typed_like(given, &mut kind) {
            // These are only other names for the entity, or for something of its own.
            Ok(value @ Value { kind: Kind::Data { .. }, .. }) => return self.frame.bind(name, value),
            Ok(value @ Value { kind: Kind::Entity(_), .. }) => {
                return self.frame.bind(name, Value { kind: Kind::Entity(written.name.clone()), ..value });
            }
            Ok(value) if is_fixed && value.level == Level::Call => return self.emit(value.lua),
            Ok(value) => Value { kind, ..value },
            Err(reason) => {
                let fallback = kind.zero().or_else(|| self.record(written).ok());
                let outcome = fallback.as_ref().map_or("is left as a comment", |_| "starts as 0 or false");
                self.warn(format!("{reason}, so `{name}` {outcome}"));
                self.keep_as_comment(&self.frame.bytes.clone());
                let unknown = Value::literal("nil", Kind::Unknown(format!("`{name}` was not translated")));
                let Some(fallback) = fallback else { return self.frame.bind(name, unknown) };
                fallback
            }
        };
        let local = self.new_local(name, value);
        self.frame.bind(name, local);
    }
}
