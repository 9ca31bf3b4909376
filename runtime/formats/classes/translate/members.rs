//! What a name stands for: a local, a field, a constant or a class.

use super::super::dialects::{self, is_one_of, look_up};
use super::super::syntax::{Class, Expr, ExprKind, Field, Type, Variable};
use super::state::{Frame, Item, Phase, Translator};
use super::value::{Kind, Level, Result, Value, comment, identifier, quote};

/// A constant by Java's custom.
pub fn is_capitals(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase)
}

fn class_named(name: &str) -> Value {
    Value::literal("nil", Kind::Class(name.into()))
}

/// A constant of the game's.
fn constant(name: &str) -> Value {
    match look_up(dialects::CONSTANTS, name) {
        Some(lua) => Value::new(lua, Kind::Float, Level::Name),
        None => Value::literal(quote(name), Kind::Symbol),
    }
}

impl<'a> Translator<'a> {
    pub fn name(&mut self, name: &'a str) -> Result<Value> {
        if let Some(local) = self.frame.local(name) {
            return Ok(local.clone());
        }
        match name {
            "this" | "super" => self.model(),
            _ => match self.field(name) {
                Some(field) => self.readable(name, field?),
                None if is_capitals(name) => Ok(constant(name)),
                None if name.starts_with(char::is_uppercase) || name == "std" => Ok(class_named(name)),
                None => Err(format!("`{name}` is not known")),
            },
        }
    }

    /// What stands before a dot, where a name in capitals may be a class.
    pub fn receiver(&mut self, target: &'a Expr) -> Value {
        match (self.lenient(target), target.name()) {
            (Value { kind: Kind::Symbol, level: Level::Literal, .. }, Some(name)) => class_named(name),
            (value, _) => value,
        }
    }

    pub fn member(&mut self, target: &'a Expr, name: &'a str) -> Result<Value> {
        if let Some(value) = self.setting(target, name) {
            return value;
        }
        let owner = self.receiver(target);
        let unknown = || format!("`{}.{name}` is not known", target.last_name().unwrap_or_default());
        match &owner.kind {
            Kind::Model => self.field(name).ok_or_else(unknown)?.and_then(|field| self.readable(name, field)),
            Kind::Class(class) => self.static_member(class, name).ok_or_else(unknown)?,
            Kind::Entity(_) | Kind::Data { .. } => self.of_entity(&owner, name, None),
            Kind::List(_) if name == "length" => {
                Ok(Value::new(format!("#{}", owner.at(Level::Name)), Kind::Int, Level::Unary))
            }
            Kind::Part => part_field(&owner, name).ok_or_else(unknown),
            Kind::Record(fields) => {
                let (_, kind) = fields.iter().find(|field| field.0 == name).ok_or_else(unknown)?;
                Ok(owner.member(&identifier(name), kind.clone()))
            }
            _ => owner.known().and(Err(unknown())),
        }
    }

    /// `Mod.CONFIG.animate`: a field of an object that the whole mod shares, when its class starts it as a literal.
    fn setting(&mut self, shared: &'a Expr, name: &'a str) -> Option<Result<Value>> {
        let ExprKind::Member(holder, object) = &shared.kind else { return None };
        let holder = self.index.class(holder.name()?, self.frame.class)?;
        let (holder, object) = self.index.field(&[holder], object)?;
        let class = self.index.class(&object.variable.kind.name, holder)?;
        let Variable { kind, value, .. } = &self.index.field(&self.index.lineage(class), name)?.1.variable;
        let value =
            value.as_ref().filter(|it| matches!(it.kind, ExprKind::Flag(_) | ExprKind::Int(_) | ExprKind::Float(_)))?;
        self.warn(format!("`{}.{name}` is taken to keep the value that it starts with", object.variable.name));
        Some(self.typed(value, &self.kind_of(kind)))
    }

    /// The left side of an assignment.
    pub fn place(&mut self, target: &'a Expr, value: &Expr) -> Result<Value> {
        let name = match &target.kind {
            ExprKind::Name(name) if self.frame.local(name).is_none() => name,
            ExprKind::Member(owner, name) if owner.name() == Some("this") => name,
            _ => return self.expr(target),
        };
        match self.field(name) {
            Some(field) => field,
            // The header that declares it may not have been given.
            None if self.phase == Phase::Init && matches!(value.kind, ExprKind::New(..) | ExprKind::Call { .. }) => {
                Ok(self.model()?.member(&identifier(name), Kind::Object))
            }
            None => Err(format!("`{name}` is not known")),
        }
    }

    /// An object that nothing was seen to assign would be nil.
    fn readable(&self, name: &str, field: Value) -> Result<Value> {
        match self.assigned.get(&field.lua) {
            Some(kind) => Ok(Value { kind: kind.clone(), ..field }),
            None if field.level != Level::Place || field.kind.zero().is_some() || !field.lua.starts_with("self.") => {
                Ok(field)
            }
            None => Err(format!("`{name}` is never given a value that mobsmith has")),
        }
    }

    fn field(&mut self, name: &'a str) -> Option<Result<Value>> {
        let around = self.index.surroundings(self.frame.class, name);
        let inherited = &around[..self.rank(self.frame.class).map_or(0, |rank| self.lineage.len() - rank)];
        let found = self.index.field(inherited, name);
        if let (None, Some(field)) = (found, self.frame.has_self.then(|| self.game_field(name)).flatten()) {
            return Some(field);
        }
        let (class, field) = found.or_else(|| self.index.field(&around, name))?;
        Some(if field.is_static { self.static_field(class, field) } else { self.own_field(class, field) })
    }

    pub fn own_field(&mut self, class: &Class, field: &Field) -> Result<Value> {
        let name = &field.variable.name;
        self.rank(class).ok_or_else(|| format!("`{name}` is not a field of the model"))?;
        let lua = self.member_name(class, format!("{field:p}"), name);
        Ok(self.model()?.member(&lua, self.kind_of(&field.variable.kind)))
    }

    fn static_member(&mut self, class: &str, name: &'a str) -> Option<Result<Value>> {
        let given = self.index.class(class, self.frame.class).map(|class| self.index.lineage(class));
        if let Some((class, field)) = self.index.field(&given.unwrap_or_default(), name) {
            return Some(self.static_field(class, field));
        }
        Some(Ok(match name {
            "NONE" if is_one_of(dialects::DEFORMATIONS, class) => Value::literal("0", Kind::Grow),
            "NONE" | "ZERO" if is_one_of(dialects::POSES, class) => super::parts::recipe(),
            _ if is_capitals(name) => constant(name),
            _ if name.starts_with(char::is_uppercase) => class_named(name),
            _ => return None,
        }))
    }

    /// It is written out when it is first met. One that cannot be is a symbol, which can still be compared.
    pub fn static_field(&mut self, class: &'a Class, field: &'a Field) -> Result<Value> {
        let name = &field.variable.name;
        if let Some(known) = self.constants.get(&std::ptr::from_ref(field)) {
            return known.clone();
        }
        self.constants.insert(field, Err(format!("`{name}` is made from itself")));
        let (value, frame) = self.within(Frame::new(class, &field.span), |this| {
            let mut kind = this.kind_of(&field.variable.kind);
            let value = match &field.variable.value {
                Some(value) if super::keyframes::is_clip(value) => this.clip(value, name),
                Some(value) => this.typed_like(value, &mut kind),
                None => kind.zero().ok_or_else(|| format!("`{name}` has no value")),
            };
            value.or_else(
                |reason| if kind == Kind::Object && is_capitals(name) { Ok(constant(name)) } else { Err(reason) },
            )
        });
        let place = value.map(|value| {
            if matches!(value.kind, Kind::Symbol | Kind::Clip) {
                return value;
            }
            let member = self.member_name(class, format!("{field:p}"), name);
            let place = format!("{}.{member}", self.table(class));
            let head = field.comments.iter().map(|line| comment(line)).chain(frame.lines);
            self.items.push(Item {
                head: head.chain([format!("{place} = {}", value.lua)]).collect(),
                body: None,
                role: None,
            });
            Value::place(place, value.kind)
        });
        self.constants.insert(field, place.clone());
        place
    }

    /// A new object of a class that has nothing but numbers and flags.
    pub fn record(&mut self, written: &Type) -> Result<Value> {
        let class = self.index.class(&written.name, self.frame.class).filter(|_| written.dimensions == 0);
        let class = class.filter(|class| class.methods.is_empty() && class.parent.is_none() && !class.is_abstract);
        let unknown = || format!("`new {}` is not known", written.name);
        let (mut fields, mut entries) = (Vec::new(), Vec::new());
        for Field { variable, .. } in &class.ok_or_else(unknown)?.fields {
            let zero = self.kind_of(&variable.kind).zero().filter(|_| variable.value.is_none()).ok_or_else(unknown)?;
            entries.push(format!("{} = {}", identifier(&variable.name), zero.lua));
            fields.push((variable.name.clone(), zero.kind));
        }
        Ok(Value::literal(format!("{{ {} }}", entries.join(", ")), Kind::Record(fields)))
    }
}

fn part_field(part: &Value, name: &str) -> Option<Value> {
    let number = look_up(dialects::PART_NUMBERS, name).map(|field| part.member(field, Kind::Float));
    let flag = || look_up(dialects::PART_FLAGS, name).map(|field| part.member(field, Kind::Flag));
    let rest = |axis: &str, ending: &str| {
        let rest = Value::call(format!("citadel.defaultPose({})", part.lua), Kind::Object);
        Some(Value { level: Level::Name, ..rest.member(&format!("{}{ending}", axis.to_lowercase()), Kind::Float) })
    };
    number.or_else(flag).or_else(|| match name.split_at_checked(name.len().saturating_sub(1))? {
        ("defaultRotation", axis @ ("X" | "Y" | "Z")) => rest(axis, "Rot"),
        ("defaultPosition", axis @ ("X" | "Y" | "Z")) => rest(axis, ""),
        _ if name == "isHidden" => Some(part.member("visible", Kind::Flag).not()),
        _ if is_one_of("children childModels", name) => Some(part.member("children", Kind::List(Box::new(Kind::Part)))),
        _ => (name == "cubeList").then(|| class_named(name)),
    })
}
