//! Parts, boxes and the builders that make them.

use super::super::dialects::{self, is_one_of, look_up};
use super::state::{Phase, Translator};
use super::value::{Kind, Level, Result, Value, join, numbers};

const RECIPE: &str = "java.recipe()";
/// In a model, up is toward the feet.
const FACES: &[(u8, &str)] = &[(1, "EAST"), (2, "WEST"), (4, "DOWN"), (8, "UP"), (16, "NORTH"), (32, "SOUTH")];

pub fn recipe() -> Value {
    Value::call(RECIPE, Kind::Recipe)
}

/// Each box gets a line.
fn chain(owner: &Value, method: &str, arguments: &str) -> Value {
    let last_line = owner.lua.rsplit('\n').next().unwrap_or_default();
    let gap = if last_line.contains("Box(") { "\n  " } else { "" };
    Value::call(format!("{}{gap}:{method}({arguments})", owner.at(Level::Name)), owner.kind.clone())
}

fn with_numbers(owner: &Value, method: &str, arguments: &[Value]) -> Result<Value> {
    Ok(chain(owner, method, &join(&numbers(arguments)?)))
}

fn grow(arguments: &[Value]) -> Result<Value> {
    match &numbers(arguments)?[..] {
        [even] => Ok(Value { kind: Kind::Grow, ..even.clone() }),
        [x, y, z] if x.lua == y.lua && y.lua == z.lua => Ok(Value { kind: Kind::Grow, ..x.clone() }),
        three @ [_, _, _] => Ok(Value { kind: Kind::Grow, ..Value::list(three) }),
        _ => Err("a box grows by one number or by three".into()),
    }
}

impl Translator<'_> {
    pub fn while_making(&self) -> Result<()> {
        if self.phase == Phase::Init { Ok(()) } else { Err("a model's shape is fixed once it is made".into()) }
    }

    pub fn construct_shape(&mut self, class: &str, arguments: &[Value]) -> Option<Result<Value>> {
        Some(match (class, arguments) {
            _ if is_one_of(dialects::DEFORMATIONS, class) => grow(arguments),
            _ if is_one_of(dialects::CUBE_LISTS, class) => Ok(recipe()),
            _ if is_one_of(dialects::MESHES, class) => self.game_mesh("", &[]),
            _ if is_one_of(dialects::PARTS, class) => self.new_part(arguments),
            ("ModelBox", [part, u, v, cube @ ..]) => part.clone().convert(&Kind::Part).and_then(|part| {
                let part = with_numbers(&part, "texOffs", &[u.clone(), v.clone()])?;
                self.add_box(&part, "addBox", cube)
            }),
            _ => return None,
        })
    }

    fn new_part(&mut self, arguments: &[Value]) -> Result<Value> {
        self.while_making()?;
        self.seen.parts_on_sheet = true;
        let new = |model: &Value, rest: &[Value]| {
            Value::call(format!("ModelPart.new({})", join(&[std::slice::from_ref(model), rest].concat())), Kind::Part)
        };
        match arguments {
            [model @ Value { kind: Kind::Model, .. }, rest @ ..] => match rest {
                [Value { kind: Kind::Text, .. }] => Ok(new(model, rest)),
                [Value { kind: Kind::Null, .. }] => Ok(new(model, &[])),
                _ => Ok(new(model, &numbers(rest)?)),
            },
            [width, height, u, v] => with_numbers(
                &new(&self.model()?, &numbers(&[u.clone(), v.clone()])?),
                "setTexSize",
                &[width.clone(), height.clone()],
            ),
            _ => Err("a part is made here from something other than its model".into()),
        }
    }

    /// A static method of one of the builders, or of a model class of the game's.
    pub fn builder_call(&mut self, class: &str, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
        let is_zero = |three: &[Value]| three.iter().all(|value| value.as_constant() == Some(0.0));
        let posed = |pose: Value, method, three: &[Value]| {
            if is_zero(three) { Ok(pose) } else { with_numbers(&pose, method, three) }
        };
        let makes_mesh = class.contains("Model")
            && !dialects::is_built_in(class)
            && (name.contains("Mesh") || name.ends_with("Model") || name == "getModelData");
        Some(match (name, arguments.len()) {
            ("create", 0) if is_one_of(dialects::CUBE_LISTS, class) => Ok(recipe()),
            ("rotation", 3) if is_one_of(dialects::POSES, class) => posed(recipe(), "setRot", arguments),
            (_, 3) if is_one_of(dialects::POSES, class) => posed(recipe(), "setPos", arguments),
            (_, 6) if is_one_of(dialects::POSES, class) => {
                posed(recipe(), "setPos", &arguments[..3]).and_then(|pose| posed(pose, "setRot", &arguments[3..]))
            }
            _ if makes_mesh => {
                if !dialects::Base::of(class).1 && class != self.game_parent {
                    self.warn(format!("`{class}` is not among the files, so the boxes of its own are missing"));
                }
                self.game_mesh(class, arguments)
            }
            _ => return None,
        })
    }

    /// A method of a part or of a builder, unless it is a plain row of the library.
    pub fn part_call(&mut self, part: &Value, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
        let shaping = |this: &Self, call: Result<Value>| this.while_making().and(call);
        Some(match (name, arguments) {
            ("getRoot" | "bakeRoot" | "createModel", []) => Ok(part.clone()),
            _ if is_one_of(dialects::NEEDLESS, name) => Ok(part.clone()),
            // The old way takes the size of a pixel, and a larger one enlarges the part.
            ("render" | "renderWithRotation", [pixel, ..]) if pixel.kind == Kind::Float && pixel.lua != "0.0625" => {
                self.draw(part, Some(pixel))
            }
            ("render" | "renderWithRotation", _) => self.draw(part, None),
            ("texOffs" | "setTextureOffset" | "uv", [_, _]) => shaping(self, with_numbers(part, "texOffs", arguments)),
            // In the game it changes only the boxes that follow, and Techne always writes it after the last.
            ("setTexSize" | "setTextureSize", [_, _]) if self.frame.boxed.contains(&part.lua) => Ok(part.clone()),
            ("setTexSize" | "setTextureSize", [_, _]) => shaping(self, with_numbers(part, "setTexSize", arguments)),
            ("mirror" | "mirrored", [] | [_]) => {
                self.seen.mirror = true;
                let on = arguments.first().map(|on| on.clone().convert(&Kind::Flag)).transpose();
                shaping(self, on.map(|on| chain(part, "mirror", &on.map(|on| on.lua).unwrap_or_default())))
            }
            ("addBox" | "addCuboid" | "cuboid", _) => self.add_box(part, "addBox", arguments),
            ("addHumanoidBox", _) => self.add_box(part, name, arguments),
            ("addBoxWithMask", _) => {
                self.seen.boxes = true;
                shaping(self, with_numbers(part, name, arguments))
            }
            ("addChild", [child]) => {
                shaping(self, child.clone().convert(&Kind::Part).map(|child| chain(part, name, &child.lua)))
            }
            ("addOrReplaceChild" | "addChild", [name, recipes @ ..]) => self.add_child(part, name, recipes),
            ("clearChild", [name]) => self.add_child(part, name, &[]),
            ("getChild", [name]) => {
                if name.level == Level::Literal && !self.seen.other_children && !self.seen.children.contains(&name.lua)
                {
                    self.warn(format!("no builder makes a part `{}`, so it is empty", name.lua.trim_matches('"')));
                }
                return None;
            }
            ("apply" | "transform", [_]) => {
                self.warn("a mesh's transformer is not applied");
                Ok(part.clone())
            }
            ("setShouldScaleChildren", [on]) => {
                self.seen.scaled_whole.extend((on.as_constant_flag() != Some(false)).then(|| part.lua.clone()));
                Ok(Value::nothing())
            }
            _ => {
                self.seen.scaled.extend((name == "setScale").then(|| part.lua.clone()));
                return self.citadel_call(name, &[std::slice::from_ref(part), arguments].concat());
            }
        })
    }

    /// A recipe that is written in place becomes calls on the new part.
    fn add_child(&mut self, parent: &Value, name: &Value, recipes: &[Value]) -> Result<Value> {
        self.while_making()?;
        self.seen.other_children |= name.level != Level::Literal;
        self.seen.children.insert(name.lua.clone());
        let (mut arguments, mut calls) = (vec![parent.clone(), name.clone().convert(&Kind::Text)?], String::new());
        for recipe in recipes {
            let recipe = recipe.clone().convert(&Kind::Recipe)?;
            match recipe.lua.strip_prefix(RECIPE) {
                Some("") => {}
                Some(own) => calls += &format!("\n  {own}"),
                None => arguments.push(recipe),
            }
        }
        Ok(Value::call(format!("java.addChild({}){calls}", join(&arguments)), Kind::Part))
    }

    fn add_box(&mut self, part: &Value, method: &str, arguments: &[Value]) -> Result<Value> {
        self.while_making()?;
        let is_named = arguments.first().is_some_and(|first| first.kind == Kind::Text);
        let (name, rest) = arguments.split_at(usize::from(is_named));
        let (shape, mut tail) = rest.split_at_checked(6).ok_or("a box needs a corner and a size")?;
        let (mut part, mut options) = (part.clone(), Vec::new());
        self.frame.boxed.insert(part.lua.split(':').next().unwrap_or_default().into());
        match tail {
            [others @ .., u, v] if is_named && v.kind.is_number() => {
                part = with_numbers(&part, "texOffs", &[u.clone(), v.clone()])?;
                tail = others;
            }
            [others @ .., mirror] if mirror.kind.is_flag() => {
                let is_usual = mirror.as_constant_flag() == Some(false) && !self.seen.mirror;
                options.extend((!is_usual).then_some(format!("mirror = {}", mirror.clone().convert(&Kind::Flag)?.lua)));
                tail = others;
            }
            [Value { kind: Kind::List(_), lua, .. }] => {
                options.push(format!(
                    "mask = {}",
                    lua.split('"').filter_map(|face| look_up(FACES, face)).fold(0, |all, bit| all | bit)
                ));
                tail = &[];
            }
            [Value { kind: Kind::Grow, .. }, scales @ ..] if !scales.is_empty() => {
                if scales.iter().any(|scale| scale.as_constant() != Some(1.0)) {
                    self.warn("a box's texture scale is not applied");
                }
                tail = &tail[..1];
            }
            _ => {}
        }
        let grow = match tail {
            [] => None,
            [given @ Value { kind: Kind::Grow, .. }] => Some(given.clone()),
            _ => Some(grow(tail)?),
        };
        let is_number = tail.len() == 1 && tail[0].kind != Kind::Grow;
        let mut written = [if self.seen.named_offsets { name } else { &[] }, &numbers(shape)?].concat();
        match grow.filter(|grow| grow.lua != "0") {
            Some(grow) if options.is_empty() && (is_number || grow.lua.parse::<f64>().is_ok()) => written.push(grow),
            grow => options.splice(..0, grow.map(|grow| format!("grow = {}", grow.lua))).for_each(drop),
        }
        written.extend(
            (!options.is_empty()).then(|| Value::literal(format!("{{ {} }}", options.join(", ")), Kind::Object)),
        );
        self.seen.boxes = true;
        Ok(chain(&part, method, &join(&written)))
    }
}
