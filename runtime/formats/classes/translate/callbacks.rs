//! The methods that the game itself calls, which get mobsmith's names and its order of parameters.

use super::super::dialects;
use super::super::syntax::{Class, Method, Variable};
use super::drawing::ONLY_RENDER_DRAWS;
use super::state::{Frame, Phase, Signature, Translator};
use super::value::{Kind, Result, Value, comment};
use std::ptr;

/// For a callback's numbers that its source has no name for.
const INPUTS: [&str; 5] = ["limbSwing", "limbSwingAmount", "ageInTicks", "netHeadYaw", "headPitch"];

impl Phase {
    pub fn callback(self) -> &'static str {
        match self {
            Self::Init => "init",
            Self::Prepare => "prepareMobModel",
            Self::SetupAnim => "setupAnim",
            Self::Render => "drawParts",
        }
    }

    pub fn of_method(name: &str) -> Option<Self> {
        const NAMES: &[(Phase, &str)] = &[
            (Phase::Prepare, "prepareMobModel setLivingAnimations animateModel"),
            (Phase::SetupAnim, "setupAnim setRotationAngles setAngles"),
            (Phase::Render, "render renderToBuffer"),
        ];
        dialects::look_up(NAMES, name)
    }

    fn input_count(self) -> usize {
        if self == Self::Prepare { 3 } else { INPUTS.len() }
    }

    /// The callback's parameters or arguments, in mobsmith's order.
    pub fn arrange(self, frame: &Frame, inputs: &[String]) -> Option<String> {
        let (entity, inputs) = (frame.entity.as_ref()?, inputs.get(..self.input_count())?.join(", "));
        Some(match self {
            Self::Prepare => format!("{entity}, {inputs}"),
            Self::Render => format!("{}, {inputs}, {entity}", frame.stack.as_ref()?),
            _ => format!("{inputs}, {entity}"),
        })
    }
}

impl<'a> Frame<'a> {
    /// That of a callback whose source has none of its parameters.
    pub fn of_callback(class: &'a Class, role: Phase) -> Self {
        let mut frame = Self::new(class, &class.span);
        (frame.has_self, frame.indent, frame.entity) = (true, 1, Some("entity".into()));
        frame.inputs = INPUTS[..role.input_count()].iter().map(|&name| name.into()).collect();
        frame.stack = (role == Phase::Render).then(|| "stack".into());
        frame
    }
}

impl<'a> Translator<'a> {
    /// The method of `class` that the game calls in this phase.
    pub fn callback_of(&self, class: &'a Class, role: Phase) -> Option<&'a Method> {
        class.methods.iter().find(|method| {
            let is_named = Phase::of_method(&method.name) == Some(role) && method.body.is_some() && !method.is_static;
            let kinds = || method.parameters.iter().map(|parameter| self.kind_of(&parameter.kind));
            let floats = || kinds().filter(|kind| *kind == Kind::Float).count();
            is_named
                && match role {
                    Phase::Render => floats() > INPUTS.len() || kinds().next() == Some(Kind::Stack),
                    _ => floats() >= role.input_count() || role == Phase::SetupAnim && kinds().eq([Kind::Object]),
                }
        })
    }

    pub fn role_of(&self, class: &'a Class, method: &Method) -> Option<Phase> {
        let is_it = |role: &Phase| self.callback_of(class, *role).is_some_and(|callback| ptr::eq(callback, method));
        Phase::of_method(&method.name).filter(is_it).filter(|_| self.rank(class).is_some())
    }

    /// A call from one callback to another. With no `callee`, it is the game's own.
    pub fn call_callback(
        &mut self,
        role: Phase,
        callee: Option<(&'a Class, &'a Method)>,
        arguments: &[Value],
    ) -> Result<Value> {
        let table = match callee {
            // mobsmith has run those already.
            _ if self.phase == Phase::Render && role != Phase::Render => return Ok(Value::nothing()),
            _ if self.phase != Phase::Render && role == Phase::Render => return Err(ONLY_RENDER_DRAWS.into()),
            Some((class, method)) => {
                self.callback(class, method, role);
                self.table(class)
            }
            None if role == Phase::Render => return self.draw_listed(),
            None if role == Phase::Prepare || self.base == dialects::Base::Model => return Ok(Value::nothing()),
            None => {
                self.seen.base_animation = true;
                self.base.lua_name().into()
            }
        };
        let is_number = |argument: &&Value| argument.kind.is_number() && role != Phase::Render;
        let given: Vec<_> = arguments.iter().filter(is_number).map(|argument| argument.lua.clone()).collect();
        let arranged = role.arrange(&self.frame, &given).or_else(|| role.arrange(&self.frame, &self.frame.inputs));
        let arranged = arranged.ok_or_else(|| format!("`{}` is called without the entity", role.callback()))?;
        Ok(Value::call(format!("{table}.{}(self, {arranged})", role.callback()), Kind::Void))
    }

    /// Translates it with mobsmith's order of parameters, and its own names for them.
    pub fn callback(&mut self, class: &'a Class, method: &'a Method, role: Phase) {
        let signature = Signature { name: role.callback().into(), parameters: Vec::new(), returns: Kind::Void };
        if self.functions.insert((class, method), signature).is_some() {
            return;
        }
        let mut frame = Frame::of_callback(class, role);
        (frame.file, frame.has_state) = (&method.span.file, method.parameters.len() == 1 && role == Phase::SetupAnim);
        let ((), frame) = self.within(frame, |this| {
            this.bind_inputs(method);
            this.note_mentions(method);
            this.block(method.body.as_deref().unwrap_or_default());
        });
        let mut head: Vec<_> = method.comments.iter().map(|line| comment(line)).collect();
        let parameters = role.arrange(&frame, &frame.inputs).unwrap_or_default();
        head.push(format!("function {}:{}({parameters})", self.table(class), role.callback()));
        self.finish_function(head, frame, Some(role));
    }

    fn bind_inputs(&mut self, method: &'a Method) {
        let plain = Frame::new(self.frame.class, &method.span);
        let has_stack = method.parameters.iter().any(|parameter| self.kind_of(&parameter.kind) == Kind::Stack);
        let (mut floats, mut has_entity) = (0, has_stack);
        for Variable { name, kind: written, .. } in &method.parameters {
            let (lua, kind) = (plain.variable_name(name), self.kind_of(written));
            let value = match kind {
                Kind::Float if !has_stack && floats < self.frame.inputs.len() => {
                    self.frame.inputs[floats] = lua.clone();
                    floats += 1;
                    Value::place(lua, kind)
                }
                // The size of a pixel, in blocks.
                Kind::Float if !has_stack => Value::literal("0.0625", kind),
                // Light, colour and flags, none of which moves a part.
                Kind::Int | Kind::Float => Value::literal("0", kind),
                Kind::Flag => Value::flag(false),
                Kind::Stack => Value::place(&*self.frame.stack.insert(lua), kind),
                _ if !std::mem::replace(&mut has_entity, true) => {
                    Value::place(&*self.frame.entity.insert(lua), Kind::Entity(written.name.clone()))
                }
                _ => Value::literal("nil", Kind::Unknown(format!("`{name}` is not something that mobsmith has"))),
            };
            self.frame.bind(name, value);
        }
    }
}
