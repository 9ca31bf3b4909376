//! What the entity is asked. mobsmith's own fields answer where they can, and `entity.data` does the rest.

use super::super::dialects::{self, is_one_of, look_up};
use super::super::syntax::Expr;
use super::members::is_capitals;
use super::state::Translator;
use super::value::{Kind, Level, Result, Value, identifier};
use heck::{ToLowerCamelCase, ToSnakeCase, ToUpperCamelCase};

/// `isAngry` is `angry`. Nothing here has a last tick's value, so `prevSway` is `sway`.
fn key_of(name: &str) -> String {
    if is_capitals(name) {
        return name.to_lower_camel_case();
    }
    let without = |name, prefix| str::strip_prefix(name, prefix).filter(|rest| rest.starts_with(char::is_uppercase));
    let rest = without(name, "is").or(without(name, "get")).unwrap_or(name);
    let mut letters = without(rest, "prev").or(without(rest, "Prev")).unwrap_or(rest).chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

impl<'a> Translator<'a> {
    /// A field of the entity, or a getter when there are `arguments`. `owner` may be what another getter gave.
    pub fn of_entity(&mut self, owner: &Value, name: &'a str, arguments: Option<&[Value]>) -> Result<Value> {
        let (entity, mut key) = match &owner.kind {
            Kind::Data { entity, key } if name == "get" => (entity, key.clone()),
            Kind::Data { entity, key } => (entity, format!("{key}{}", key_of(name).to_upper_camel_case())),
            _ => (&owner.lua, key_of(name)),
        };
        for argument in arguments.unwrap_or_default() {
            match argument.kind {
                // It is the partial tick, and `entity.data` has no use for one.
                Kind::Float => {}
                Kind::Int | Kind::Symbol if argument.level == Level::Literal => {
                    key += &argument.lua.to_upper_camel_case()
                }
                _ => return Err(format!("the entity's `{name}` is given something that is not a constant")),
            }
        }
        let input = look_up(dialects::STATE_INPUTS, &key).filter(|_| self.frame.has_state);
        let field = |name: &str, kind| Value::new(format!("{entity}.{name}"), kind, Level::Name);
        if let Some(place) = input {
            return Ok(Value::new(&self.frame.inputs[place], Kind::Float, Level::Name));
        } else if let Some(name) = look_up(dialects::ENTITY_NUMBERS, &key) {
            return Ok(field(name, if name == "id" { Kind::Int } else { Kind::Float }));
        } else if let Some(name) = look_up(dialects::ENTITY_FLAGS, &key) {
            return Ok(field(name, Kind::Flag));
        }
        let data =
            field(&format!("data.{}", identifier(&key)), Kind::Data { entity: entity.clone(), key: key.clone() });
        match &*key {
            "tickCount" | "ticksExisted" | "age" => Ok(Value::call(format!("math.floor({entity}.age)"), Kind::Int)),
            "alive" | "entityAlive" => Ok(Value::new(format!("{entity}.health > 0"), Kind::Flag, Level::Compare)),
            "partialTick" => Ok(self.partial_tick()),
            "ageScale" | "speedValue" | "scale" => Ok(Value::new(format!("{} or 1", data.lua), Kind::Float, Level::Or)),
            _ if look_up(dialects::STATE_INPUTS, &key).is_some_and(|place| place < 2) => {
                Err(format!("`{name}` is known only in `setupAnim` itself"))
            }
            _ => match self.declared_kind(owner, name, arguments.is_some()) {
                Some(kind @ (Kind::Int | Kind::Float)) => data.convert(&kind),
                Some(Kind::Flag) => data.into_condition(),
                _ => Ok(data),
            },
        }
    }

    /// Whether a getter gives an int decides what a division does, so the entity's class is asked when it was given.
    fn declared_kind(&self, owner: &Value, name: &'a str, is_call: bool) -> Option<Kind> {
        let Kind::Entity(class) = &owner.kind else { return None };
        let lineage = self.index.lineage(self.index.class(class, self.frame.class)?);
        let written = match is_call {
            true => &lineage.iter().find_map(|class| self.index.methods(class, name).first())?.returns,
            false => &self.index.field(&lineage, name)?.1.variable.kind,
        };
        Some(self.kind_of(written))
    }

    pub fn partial_tick(&self) -> Value {
        let of = |entity: &String| Value::new(format!("{entity}.age % 1"), Kind::Float, Level::Multiply);
        self.frame.entity.as_ref().map_or(Value::literal("0", Kind::Float), of)
    }

    /// The entity is taken to be the mob that the model was written for.
    pub fn instance_of(&mut self, value: &'a Expr, class: &str, binding: Option<&'a str>) -> Result<Value> {
        let value = self.expr(value)?.known()?;
        if !matches!(value.kind, Kind::Entity(_)) {
            return Err(format!("only the entity can be tested with `instanceof {class}`"));
        }
        if let Some(name) = binding {
            self.frame.bind(name, Value { kind: Kind::Entity(class.into()), ..value });
        }
        match class.to_snake_case().split('_').any(|word| is_one_of("player stand", word)) {
            true => Err(format!("the entity is taken to be a mob, and no `{class}`")),
            false => Ok(Value::flag(true)),
        }
    }
}
