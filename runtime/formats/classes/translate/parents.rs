//! The game's model classes, which a mod extends and mobsmith stands in for.

use super::super::dialects::{self, Base, is_one_of, look_up};
use super::expressions::binary;
use super::library;
use super::state::{Phase, Translator};
use super::value::{Kind, Level, Result, Value, identifier, join, numbers};

impl Translator<'_> {
    pub fn game_field(&mut self, name: &str) -> Option<Result<Value>> {
        let own = |field: &str, kind| Value::place(format!("self.{field}"), kind);
        let flag = look_up(dialects::MODEL_FLAGS, name);
        if flag == Some("young") && self.phase == Phase::Render {
            return Some(Err("a baby gets mobsmith's own proportions".into()));
        }
        let undeclared =
            || Some(own(&identifier(name), self.assigned.get(&own(&identifier(name), Kind::Object).lua)?.clone()));
        let crouching = || {
            let of = |entity: &String| Value::new(format!("{entity}.data.crouching"), Kind::Truthy, Level::Name);
            is_one_of("crouching isSneak sneaking", name)
                .then(|| self.frame.entity.as_ref().map_or(Value::flag(false), of))
        };
        let arm_pose = || name.ends_with("ArmPose").then(|| Value::literal("\"EMPTY\"", Kind::Symbol));
        let part = look_up(self.base.parts(self.game_parent), name).map(|field| own(field, Kind::Part));
        let number = || look_up(dialects::MODEL_NUMBERS, name).map(|field| own(field, Kind::Float));
        let root = || (name == "root" && self.seen.layer).then(|| Value::call("self:part(\"\")", Kind::Part));
        part.or_else(number)
            .or(flag.map(|field| own(field, Kind::Flag)))
            .or_else(crouching)
            .or_else(arm_pose)
            .or_else(root)
            .or_else(undeclared)
            .map(Ok)
    }

    /// Its parts whose names pass `keep`.
    pub fn game_parts(&self, keep: impl Fn(&str) -> bool) -> Value {
        let names = self.base.parts(self.game_parent).iter().map(|(ours, _)| *ours).filter(|name| keep(name));
        let parts: Vec<_> = names.map(|name| Value::place(format!("self.{name}"), Kind::Part)).collect();
        Value { kind: Kind::List(Box::new(Kind::Part)), ..Value::list(&parts) }
    }

    /// A method that no given class has, or a function that was imported by name.
    pub fn game_method(&mut self, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
        if let Some(call) = self.on_stack(name, arguments).filter(|_| name.starts_with("gl")) {
            return Some(call);
        } else if !self.frame.has_self {
            return library::call("", name, arguments)
                .filter(|call| !call.as_ref().is_ok_and(|call| call.lua.contains("(self")));
        }
        Some(Ok(match (name, arguments) {
            (_, [_, ..]) if let Some(role) = Phase::of_method(name) => {
                return Some(self.call_callback(role, None, arguments));
            }
            (_, []) if is_one_of(dialects::NEEDLESS, name) => Value::nothing(),
            (_, []) if is_one_of(dialects::HEAD_LISTS, name) => self.game_parts(|part| part == "head"),
            (_, []) if is_one_of(dialects::BODY_LISTS, name) => self.game_parts(|part| part != "head"),
            ("getHead" | "getModelHead", []) => return self.game_field("head"),
            ("root", []) => return self.game_field("root"),
            ("setTextureOffset" | "setMapTex", [key @ Value { kind: Kind::Text, .. }, offset @ ..]) => {
                self.seen.named_offsets = true;
                let call =
                    |offset: Vec<_>| Value::call(format!("self:setMapTex({}, {})", key.lua, join(&offset)), Kind::Void);
                return Some(numbers(offset).map(call));
            }
            ("setMovementScale", [scale]) => {
                self.seen.movement_scale = true;
                let place = Value::place("self.movementScale", Kind::Float);
                return Some(
                    scale.clone().into_number().and_then(|scale| self.store(&place, &scale)).map(|()| Value::nothing()),
                );
            }
            // This one copies from its first argument, where a part's own method copies to itself.
            ("copyModelAngles", [from, to]) => return library::call("", name, &[to.clone(), from.clone()]),
            _ => return self.citadel_call(name, arguments),
        }))
    }

    /// A call that the model's movement scale may bear on.
    pub fn citadel_call(&self, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
        let mut arguments = arguments.to_vec();
        if self.seen.movement_scale && is_one_of("walk swing flap bob chainWave chainSwing chainFlap", name) {
            let scale = Value::new("self.movementScale or 1", Kind::Float, Level::Or);
            for speed_or_degree in arguments.iter_mut().skip(1).take(2) {
                *speed_or_degree = binary("*", speed_or_degree.clone(), scale.clone()).ok()?;
            }
        }
        library::call("", name, &arguments)
    }

    pub fn game_constructor(&mut self, arguments: &[Value]) -> Result<Value> {
        if !Base::of(self.game_parent).1 {
            let stand_in = self.base.lua_name();
            self.warn(format!(
                "`{}` is not among the files, so mobsmith's `{stand_in}` stands in for it",
                self.game_parent
            ));
        }
        let parts = self.base.parts(self.game_parent).iter();
        self.assigned.extend(parts.map(|(name, _)| (format!("self.{name}"), Kind::Part)));
        let given: Vec<_> = arguments.iter().filter(|argument| argument.kind.is_number()).cloned().collect();
        match (arguments.iter().find(|argument| argument.kind == Kind::Part), self.base) {
            (_, Base::Model) if self.game_parent.starts_with("Advanced") => {
                self.emit("self.texWidth, self.texHeight = 32, 32");
                Ok(Value::nothing())
            }
            (_, Base::Model) => Ok(Value::nothing()),
            (Some(root), base) => {
                Ok(Value::call(format!("java.bind{}(self, {})", base.lua_name(), root.lua), Kind::Void))
            }
            (None, base) => {
                if let (Base::Humanoid, [_, _, width, height]) = (base, &given[..]) {
                    self.emit(format!("self.texWidth, self.texHeight = {}, {}", width.lua, height.lua));
                }
                self.seen.parts_on_sheet = true;
                self.game_mesh(self.game_parent, &given)
            }
        }
    }

    /// Makes the parts of one of the game's classes, and gives their root.
    pub fn game_mesh(&mut self, class: &str, arguments: &[Value]) -> Result<Value> {
        self.model()?;
        let (base, is_whole) = Base::of(class);
        let mut given: Vec<_> = arguments
            .iter()
            .filter(|argument| argument.kind.is_number() || argument.kind == Kind::Grow)
            .cloned()
            .collect();
        if base == Base::Quadruped && !is_whole && !(given.len() > 1 && given[0].kind == Kind::Int) {
            given.insert(0, Value::number(if class.contains("Pig") { 6.0 } else { 12.0 }, Kind::Int));
        }
        given.truncate(if base == Base::Model { 0 } else { 2 });
        given.insert(0, self.model()?);
        self.seen.boxes |= base != Base::Model;
        self.seen.other_children |= base != Base::Model || !is_whole;
        let function = if base == Base::Model { "mesh".into() } else { base.lua_name().to_lowercase() };
        Ok(Value::call(format!("java.{function}({})", join(&given)), Kind::Part))
    }
}
