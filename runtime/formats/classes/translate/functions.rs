//! Methods that were given, as Lua functions.

use super::super::dialects::{self, is_one_of};
use super::super::syntax::{Class, Method, Stmt, StmtKind, Variable};
use super::state::{Frame, Item, Phase, Signature, Translator};
use super::value::{Kind, Level, Result, Value, comment, join};
use std::ptr;

impl<'a> Translator<'a> {
    /// The overload that suits these arguments best.
    pub fn overload(
        &self,
        classes: &[&'a Class],
        name: &'a str,
        arguments: &[Value],
    ) -> Option<(&'a Class, &'a Method)> {
        let score = |method: &Method| {
            let kinds: Vec<_> = method.parameters.iter().map(|parameter| self.kind_of(&parameter.kind)).collect();
            let takes_rest = matches!(kinds.last(), Some(Kind::List(_))) && arguments.len() + 1 >= kinds.len();
            let has_defaults = method.parameters.iter().skip(arguments.len()).all(|rest| rest.value.is_some());
            let fit = |(kind, argument): (&Kind, &Value)| match (kind, &argument.kind) {
                (Kind::Int, Kind::Float) => -1,
                (wanted, given) if wanted == given => 3,
                (Kind::Float, Kind::Int) | (Kind::Flag, Kind::Truthy) => 2,
                (Kind::Object, given) => i32::from(given.zero().is_none()),
                _ => 0,
            };
            let is_its_class = |(parameter, argument): &(&Variable, &Value)| matches!(&argument.kind, Kind::Entity(class) if *class == parameter.kind.name);
            let fit = kinds.iter().zip(arguments).map(fit).sum::<i32>()
                + method.parameters.iter().zip(arguments).filter(is_its_class).count() as i32
                + 100 * i32::from(kinds.len() == arguments.len());
            (takes_rest || has_defaults && arguments.len() <= kinds.len()).then_some(fit)
        };
        let all = classes
            .iter()
            .flat_map(|&class| self.index.methods(class, name).iter().map(move |&method| (class, method)));
        all.filter_map(|found| Some((-score(found.1)?, found))).min_by_key(|(score, _)| *score).map(|(_, found)| found)
    }

    /// `None` when none of `classes` has such a method. `is_exact` passes over those that override it.
    pub fn given_call(
        &mut self,
        classes: &[&'a Class],
        name: &'a str,
        arguments: &[Value],
        is_exact: bool,
    ) -> Option<Result<Value>> {
        let (class, method) = self.overload(classes, name, arguments)?;
        if !method.is_static && self.rank(class).is_none() {
            return None;
        }
        Some(self.call_method(class, method, arguments, is_exact))
    }

    pub fn call_method(
        &mut self,
        class: &'a Class,
        method: &'a Method,
        arguments: &[Value],
        is_exact: bool,
    ) -> Result<Value> {
        if let Some(role) = self.role_of(class, method) {
            return self.call_callback(role, Some((class, method)), arguments);
        } else if let Some(list) = self.inlined_list(class, method) {
            return list;
        }
        let arguments = self.complete(class, method, arguments)?;
        let takes_self = takes_self(method);
        takes_self.then(|| self.model()).transpose()?;
        (takes_self && method.is_static).then(|| self.while_making()).transpose()?;
        let signature = self
            .function(class, Some(method), &arguments, |this| this.block(method.body.as_deref().unwrap_or_default()));
        self.write_call(class, &signature, &arguments, takes_self, is_exact || method.is_static)
    }

    /// A list of parts reads best where it is used.
    fn inlined_list(&mut self, class: &'a Class, method: &'a Method) -> Option<Result<Value>> {
        let lists = [dialects::HEAD_LISTS, dialects::BODY_LISTS, dialects::WHOLE_LISTS];
        let [Stmt { kind: StmtKind::Return(Some(list)), .. }] = method.body.as_deref()? else { return None };
        let is_list = method.parameters.is_empty() && lists.iter().any(|names| is_one_of(names, &method.name));
        let mut frame = Frame::new(class, &method.span);
        frame.has_self = self.frame.has_self;
        is_list.then(|| self.within(frame, |this| this.pure(|this| this.expr(list))).0)
    }

    /// One argument for each parameter: defaults are added, and a variable number become a list.
    pub fn complete(&mut self, class: &'a Class, method: &'a Method, arguments: &[Value]) -> Result<Vec<Value>> {
        let (mut arguments, count) = (arguments.to_vec(), method.parameters.len());
        let takes_rest = method.parameters.last().is_some_and(|last| last.kind.dimensions > 0 && last.value.is_none());
        if takes_rest
            && !matches!(arguments.get(count - 1..), Some([Value { kind: Kind::List(_) | Kind::Unknown(_), .. }]))
        {
            let rest: Result<Vec<_>> = arguments.drain(count - 1..).map(Value::known).collect();
            arguments.push(Value::list(&rest?));
        }
        for default in method.parameters[arguments.len()..].iter().flat_map(|parameter| &parameter.value) {
            arguments.push(self.within(Frame::new(class, &method.span), |this| this.expr(default)).0?);
        }
        Ok(arguments)
    }

    pub fn write_call(
        &mut self,
        class: &'a Class,
        signature: &Signature,
        arguments: &[Value],
        takes_self: bool,
        is_exact: bool,
    ) -> Result<Value> {
        let passed = signature.parameters.iter().zip(arguments).filter(|(kind, _)| !matches!(kind, Kind::Unknown(_)));
        let mut passed: Vec<_> =
            passed.map(|(kind, argument)| argument.clone().convert(kind)).collect::<Result<_>>()?;
        let callee = if takes_self && !is_exact { "self:".into() } else { self.table(class) + "." };
        passed.splice(..0, (takes_self && is_exact).then(|| Value::new("self", Kind::Model, Level::Name)));
        Ok(Value::call(format!("{callee}{}({})", signature.name, join(&passed)), signature.returns.clone()))
    }

    /// Translates it, the first time. A parameter that may be any object is what that first call gave.
    pub fn function(
        &mut self,
        class: &'a Class,
        method: Option<&'a Method>,
        arguments: &[Value],
        body: impl FnOnce(&mut Self),
    ) -> Signature {
        let key = (ptr::from_ref(class), method.map_or(ptr::null(), ptr::from_ref));
        if let Some(known) = self.functions.get(&key) {
            return known.clone();
        }
        let mut frame = Frame::new(class, method.map_or(&class.span, |method| &method.span));
        (frame.has_self, frame.indent) = (method.is_none_or(takes_self), 1);
        let (signature, frame) = self.within(frame, |this| {
            let parameters = method.map_or(&[][..], |method| &method.parameters);
            let bound: Vec<_> =
                parameters.iter().zip(arguments).map(|(parameter, given)| this.parameter(parameter, given)).collect();
            this.frame.returns = method
                .filter(|method| method.name != class.name)
                .map_or(Kind::Void, |method| this.kind_of(&method.returns));
            let name = this.function_name(class, method);
            let mut signature = Signature {
                name,
                parameters: bound.iter().map(|value| value.kind.clone()).collect(),
                returns: this.frame.returns.clone(),
            };
            this.functions.insert(key, signature.clone());
            method.into_iter().for_each(|method| this.note_mentions(method));
            body(this);
            signature.returns = this.frame.returns.clone();
            (signature, bound)
        });
        let (signature, bound) = signature;
        let passed: Vec<_> = bound.into_iter().filter(|value| !matches!(value.kind, Kind::Unknown(_))).collect();
        let mut head: Vec<_> = method.iter().flat_map(|method| &method.comments).map(|line| comment(line)).collect();
        head.extend(passed.iter().map(|value| format!("---@param {} {}", value.lua, value.kind.annotation())));
        let joint = if frame.has_self { ':' } else { '.' };
        head.push(format!("function {}{joint}{}({})", self.table(class), signature.name, join(&passed)));
        self.finish_function(head, frame, None);
        self.functions.insert(key, signature.clone());
        signature
    }

    fn function_name(&mut self, class: &'a Class, method: Option<&'a Method>) -> String {
        let Some(method) = method.filter(|method| method.name != class.name) else {
            let is_constructor = |(key, known): &(&(*const Class, _), &Signature)| {
                ptr::eq(key.0, class) && known.name.starts_with("init")
            };
            return match self.functions.iter().filter(is_constructor).count() {
                0 => "init".into(),
                earlier => self.member_name(class, format!("init {earlier}"), "init"),
            };
        };
        // What overrides it must get the same name, whatever it calls the entity's class. Only where overloads differ in
        // nothing else does that class count.
        let shape_of = |method: &Method| -> String {
            method.parameters.iter().map(|parameter| self.kind_of(&parameter.kind).annotation()).collect()
        };
        let mut shape = shape_of(method);
        let has_twins = |class: &&Class| {
            self.index.methods(class, &method.name).iter().filter(|other| shape_of(other) == shape).nth(1).is_some()
        };
        if self.lineage.iter().any(has_twins) {
            shape.extend(method.parameters.iter().map(|parameter| &*parameter.kind.name));
        }
        let owner = if method.is_static || method.is_private { format!("{method:p}") } else { String::new() };
        self.member_name(class, format!("{}({shape}){owner}", method.name), &method.name)
    }

    fn parameter(&mut self, Variable { name, kind: written, .. }: &'a Variable, given: &Value) -> Value {
        let kind = match (self.kind_of(written), &given.kind) {
            (kind, Kind::Unknown(_) | Kind::Class(_)) if kind.zero().is_none() || self.phase == Phase::Render => {
                Kind::Unknown(format!("`{name}` is not something that mobsmith has"))
            }
            (Kind::Object, Kind::Entity(_)) => Kind::Entity(written.name.clone()),
            (Kind::Object, Kind::Data { .. } | Kind::Null | Kind::Symbol) => Kind::Object,
            (Kind::Object, given) => given.clone(),
            (kind, _) => kind,
        };
        let value = Value::place(self.frame.variable_name(name), kind);
        match value.kind {
            Kind::Entity(_) => self.frame.entity = Some(value.lua.clone()),
            Kind::Stack => self.frame.stack = Some(value.lua.clone()),
            _ => {}
        }
        self.frame.bind(name, value.clone());
        value
    }

    pub fn note_mentions(&mut self, method: &'a Method) {
        method.walk(&mut |expr| self.frame.mentioned.extend(expr.name()));
    }

    pub fn finish_function(&mut self, head: Vec<String>, mut frame: Frame, role: Option<Phase>) {
        frame.lines.splice(
            ..0,
            frame.has_many_locals().then(|| "  local more = {} -- Lua has room for only so many locals.".into()),
        );
        self.items.push(Item { head, body: Some(frame.lines), role });
    }
}

/// A static method that starts a mesh needs the model too, since every part belongs to one.
fn takes_self(method: &Method) -> bool {
    !method.is_static || [dialects::MESHES, dialects::LAYERS].iter().any(|list| is_one_of(list, &method.returns.name))
}
