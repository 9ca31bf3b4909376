//! Finds what a call means: a method that was given, or one of the game's or Java's.

use super::super::dialects::{self, is_one_of};
use super::super::syntax::{Expr, ExprKind, Type};
use super::expressions::{binary, element};
use super::state::Translator;
use super::value::{Kind, Level, Result, Value, join};
use super::{keyframes, library};

const LIST_MAKERS: &str = "ImmutableList ImmutableSet List Set Arrays Lists Collections Stream";

impl<'a> Translator<'a> {
    pub fn call(
        &mut self,
        whole: &'a Expr,
        target: Option<&'a Expr>,
        name: &'a str,
        arguments: &'a [Expr],
    ) -> Result<Value> {
        if keyframes::is_clip(whole) {
            return self.clip(whole, "clip");
        }
        let owner = target.filter(|target| !matches!(target.name(), Some("this" | "super")));
        let owner = owner.map(|target| self.receiver(target));
        if let (Some(list), "forEach", [Expr { kind: ExprKind::Lambda(each, body), .. }]) = (&owner, name, arguments) {
            return self.each(each, list.clone(), body).map(|()| Value::nothing());
        }
        if let ("setAll", [array, Expr { kind: ExprKind::Lambda(index, body), .. }]) = (name, arguments) {
            return self.set_all(array, index, body).map(|()| Value::nothing());
        }
        let arguments: Vec<_> = arguments.iter().map(|argument| self.lenient(argument)).collect();
        let found = match owner.as_ref().map(|owner| (owner, &owner.kind)) {
            None if target.is_none() && matches!(name, "this" | "super") => {
                Some(self.chain_constructor(name, &arguments))
            }
            None | Some((_, Kind::Model)) => {
                self.own_call(target.and_then(Expr::name) == Some("super"), name, &arguments)
            }
            Some((_, Kind::Class(class))) => self.static_call(class, name, &arguments),
            Some((owner, _)) => self.method_call(owner, name, &arguments),
        };
        match (found, name) {
            (Some(found), _) => found,
            (None, "bakeLayer") => self.layer(),
            (None, _) if is_one_of(dialects::PARTIAL_TICKS, name) => Ok(self.partial_tick()),
            (None, _) => {
                let before = target.and_then(Expr::last_name).map_or(String::new(), |owner| format!("{owner}."));
                let cause = owner.filter(|owner| matches!(owner.kind, Kind::Unknown(_)));
                cause.map_or(Ok(Value::nothing()), Value::known).and(Err(format!("`{before}{name}` is not known")))
            }
        }
    }

    /// A call on the model, or with nothing before it.
    fn own_call(&mut self, is_super: bool, name: &'a str, arguments: &[Value]) -> Option<Result<Value>> {
        let rank = self.rank(self.frame.class);
        let above = rank.map_or(Vec::new(), |rank| self.lineage[rank + 1..].to_vec());
        let classes = match rank {
            _ if is_super => above,
            Some(_)
                if self
                    .index
                    .methods(self.frame.class, name)
                    .iter()
                    .any(|method| method.is_private || method.is_static) =>
            {
                self.index.surroundings(self.frame.class, name)
            }
            Some(_) => [self.lineage.clone(), self.index.surroundings(self.frame.class, name)].concat(),
            None => self.index.surroundings(self.frame.class, name),
        };
        self.given_call(&classes, name, arguments, is_super).or_else(|| self.game_method(name, arguments))
    }

    fn static_call(&mut self, class: &str, name: &'a str, arguments: &[Value]) -> Option<Result<Value>> {
        let lineage =
            self.index.class(class, self.frame.class).map(|class| self.index.lineage(class)).unwrap_or_default();
        if let Some(call) = self.given_call(&lineage, name, arguments, true) {
            return Some(call);
        }
        let game_class = lineage.last().and_then(|top| top.parent.as_deref()).unwrap_or(class);
        let known = || arguments.iter().cloned().map(Value::known).collect::<Result<Vec<_>>>();
        match (name, arguments) {
            ("add", [cube]) if class == "cubeList" => Some(cube.clone().known()),
            (_, [list @ Value { kind: Kind::List(_), .. }]) if is_one_of(LIST_MAKERS, class) => Some(Ok(list.clone())),
            ("of" | "asList" | "newArrayList" | "builder" | "emptyList" | "singletonList", _)
                if is_one_of(LIST_MAKERS, class) || class == "EnumSet" =>
            {
                Some(known().map(|items| Value::list(&items)))
            }
            ("concat", [first, ..]) => {
                Some(known().map(|lists| Value::call(format!("java.concat({})", join(&lists)), first.kind.clone())))
            }
            _ if is_one_of("GlStateManager GL11 RenderSystem", class) => self.on_stack(name, arguments),
            _ => self.builder_call(game_class, name, arguments).or_else(|| match game_class == self.game_parent {
                // C++ names the parent where Java says `super`.
                true => self.game_method(name, arguments),
                false => library::call(class, name, arguments),
            }),
        }
    }

    fn method_call(&mut self, owner: &Value, name: &'a str, arguments: &[Value]) -> Option<Result<Value>> {
        let with_owner = || library::call("", name, &[std::slice::from_ref(owner), arguments].concat());
        match (&owner.kind, name, arguments) {
            (Kind::Unknown(_), ..) => None,
            (_, "equals", [other]) => Some(binary("==", owner.clone(), other.clone())),
            (Kind::Entity(_) | Kind::Data { .. }, ..) => Some(self.of_entity(owner, name, Some(arguments))),
            (Kind::Part | Kind::Recipe, ..) => self.part_call(owner, name, arguments).or_else(with_owner),
            (Kind::List(_), ..) => list_call(owner, name, arguments),
            (Kind::Clip, "bake" | "createAnimation", _) => Some(Ok(owner.clone())),
            _ => with_owner(),
        }
    }

    /// `new`.
    pub fn construct(&mut self, class: &Type, arguments: &[Value]) -> Result<Value> {
        match (&*class.name, arguments) {
            (_, []) if class.dimensions > 0 => Ok(Value::list(&[])),
            ("Random", _) => library::call("Random", "create", arguments).unwrap_or_else(|| self.record(class)),
            ("ModelAnimator", []) => Ok(Value::call("citadel.animator()", Kind::Animator)),
            _ => self.construct_shape(&class.name, arguments).unwrap_or_else(|| self.record(class)),
        }
    }
}

fn list_call(list: &Value, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
    let size = Value::new(format!("#{}", list.at(Level::Name)), Kind::Int, Level::Unary);
    let append = |more: Value| {
        let kind = if list.lua == "{}" { more.kind.clone() } else { list.kind.clone() };
        Value::call(format!("java.append({}, {})", list.lua, more.lua), kind)
    };
    Some(match (name, arguments) {
        ("build" | "stream" | "toList" | "toArray", _) => Ok(list.clone()),
        ("size", []) => Ok(size),
        ("isEmpty" | "empty", []) => Ok(size.infix("==", &Value::literal("0", Kind::Int), Level::Compare, Kind::Flag)),
        ("get" | "at", [index]) => element(list.clone(), index.clone()),
        ("add" | "addAll", [more @ Value { kind: Kind::List(_), .. }]) => Ok(append(more.clone())),
        ("add" | "push_back", _) => arguments
            .iter()
            .cloned()
            .map(Value::known)
            .collect::<Result<Vec<_>>>()
            .map(|items| append(Value::list(&items))),
        _ => return None,
    })
}
