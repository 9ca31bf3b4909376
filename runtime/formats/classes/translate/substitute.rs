//! The model of a block or an item has no use for `setupAnim`, since the game never calls it. The mod's renderer calls a
//! method with some other name, and so does the `setupAnim` that is written here.

use super::super::dialects::{self, Base, is_one_of, look_up};
use super::super::syntax::{Class, Expr, ExprKind, Method, StmtKind, Variable};
use super::state::{Frame, Phase, Translator};
use super::value::{Kind, Level, Result, Value};
use foldhash::{HashMap, HashSet};
use heck::ToSnakeCase;

pub fn is_idle(method: &Method) -> bool {
    method.body.iter().flatten().all(|statement| match &statement.kind {
        StmtKind::Expr(call) => call.last_name().is_some_and(|name| is_one_of(dialects::NEEDLESS, name)),
        other => matches!(other, StmtKind::Comment(_)),
    })
}

fn is_posing(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Assign { target, .. } => {
            matches!(&target.kind, ExprKind::Member(_, field) if look_up(dialects::PART_NUMBERS, field).is_some())
        }
        ExprKind::Call { name, .. } => is_one_of(dialects::POSING, name),
        _ => false,
    }
}

fn is_entity(class: &Class, parameter: &Variable) -> bool {
    let name = &parameter.kind.name;
    let name = class.bounds.iter().find(|(own, _)| own == name).map_or(name, |(_, bound)| bound);
    name.contains("Entity") || name.ends_with("RenderState")
}

impl<'a> Translator<'a> {
    /// `None` unless the callbacks do nothing, and some other method takes an entity and poses parts.
    pub fn substitute_animation(&mut self) -> Option<()> {
        let callbacks = |class| [Phase::Prepare, Phase::SetupAnim].map(|role| self.callback_of(class, role));
        let is_still = self.lineage.iter().flat_map(|&class| callbacks(class)).flatten().all(is_idle);
        let (class, method) = (is_still && self.base == Base::Model).then(|| self.find_substitute())??;
        self.phase = Phase::SetupAnim;
        let (call, frame) = self.within(Frame::of_callback(self.lineage[0], Phase::SetupAnim), |this| {
            let arguments = method.parameters.iter().map(|parameter| this.stand_in(class, method, parameter));
            let arguments = arguments.collect::<Result<Vec<_>>>()?;
            this.call_method(class, method, &arguments, false).map(|call| this.run(call))
        });
        call.ok()?;
        let (table, inputs) = (self.table(self.lineage[0]), Phase::SetupAnim.arrange(&frame, &frame.inputs)?);
        let head = ["-- What the mod's renderer does.".into(), format!("function {table}:setupAnim({inputs})")];
        self.finish_function(head.into(), frame, Some(Phase::SetupAnim));
        Some(())
    }

    fn own_methods(&self) -> impl Iterator<Item = (&'a Class, &'a Method)> {
        self.lineage.iter().flat_map(|&class| class.methods.iter().map(move |method| (class, method)))
    }

    fn draws(&self, method: &Method) -> bool {
        method.parameters.iter().any(|parameter| self.kind_of(&parameter.kind) == Kind::Stack)
    }

    /// The first that the class itself never calls. One that only poses comes before one that draws too.
    fn find_substitute(&self) -> Option<(&'a Class, &'a Method)> {
        let (mut callers, mut waiting) = (HashMap::<&str, Vec<&str>>::default(), Vec::new());
        for (_, method) in self.own_methods() {
            method.walk(&mut |expr| {
                waiting.extend(is_posing(expr).then_some(&*method.name));
                if let ExprKind::Call { name, .. } = &expr.kind
                    && *name != method.name
                {
                    callers.entry(name).or_default().push(&method.name);
                }
            });
        }
        let mut posing = HashSet::default();
        while let Some(name) = waiting.pop() {
            waiting.extend(callers.get(name).filter(|_| !posing.contains(name)).into_iter().flatten());
            posing.insert(name);
        }
        let fits = |&(class, method): &(&'a Class, &'a Method)| {
            let is_open = !method.is_static && !method.is_private && method.name != class.name;
            let is_unused = !callers.contains_key(&*method.name) && self.role_of(class, method).is_none();
            let takes_entity = method.parameters.iter().any(|parameter| is_entity(class, parameter));
            is_open && method.body.is_some() && posing.contains(&*method.name) && takes_entity && is_unused
        };
        self.own_methods().filter(fits).min_by_key(|(_, method)| self.draws(method))
    }

    /// What the renderer would pass. Every object that is asked for something is the entity.
    fn stand_in(&mut self, class: &Class, method: &Method, parameter: &'a Variable) -> Result<Value> {
        let (kind, words) = (self.kind_of(&parameter.kind), parameter.name.to_snake_case());
        let says = |wanted| kind == Kind::Float && words.split('_').any(|word| is_one_of(wanted, word));
        let entity = Value::new("entity", Kind::Entity(parameter.kind.name.clone()), Level::Name);
        match kind {
            Kind::Object if is_entity(class, parameter) || self.is_asked(parameter) => Ok(entity),
            Kind::Part => Ok(Value::call("self:part(\"\")", kind)),
            _ if says("partial delta") => Ok(self.partial_tick()),
            _ if says("age ticks") => Ok(Value::new(&self.frame.inputs[2], kind, Level::Name)),
            // The stack, light and colours, none of which moves a part.
            _ if self.draws(method) => Ok(kind.zero().unwrap_or(Value::literal("nil", Kind::Unknown(String::new())))),
            _ => self.of_entity(&entity, &parameter.name, None),
        }
    }

    /// Whether any method that has such a parameter reads a member of it.
    fn is_asked(&self, wanted: &Variable) -> bool {
        let is_same = |parameter: &Variable| parameter.name == wanted.name && parameter.kind.name == wanted.kind.name;
        let mut is_asked = false;
        for (_, method) in self.own_methods().filter(|(_, method)| method.parameters.iter().any(is_same)) {
            method.walk(&mut |expr| {
                if let ExprKind::Member(owner, _) | ExprKind::Call { target: Some(owner), .. } = &expr.kind {
                    is_asked |= owner.name() == Some(&wanted.name);
                }
            });
        }
        is_asked
    }
}
