//! Constructors, and the choice of one and of a layer, which in the game is the renderer's.

use super::super::dialects::{self, is_one_of};
use super::super::index::Use;
use super::super::syntax::{Class, ExprKind, Method, StmtKind};
use super::state::{Frame, Phase, Translator};
use super::value::{Kind, Result, Value, comment, numbers};

/// What a class's main layer is usually called.
const USUAL_LAYERS: &str = "createBodyLayer getTexturedModelData create";

impl<'a> Translator<'a> {
    /// Translates the model's `init`, and gives the arguments of its `new`.
    pub fn entry_constructor(&mut self) -> Vec<Value> {
        let class = self.lineage[0];
        let all = self.index.methods(class, &class.name);
        let method = all.iter().copied().min_by_key(|method| method.parameters.len());
        let mut arguments = method.map_or(Vec::new(), |method| self.usual_arguments(class, method));
        let is_root =
            |at: usize| method.is_some_and(|method| is_one_of(dialects::PARTS, &method.parameters[at].kind.name));
        let roots: Vec<_> = (0..arguments.len()).filter(|&at| is_root(at)).collect();
        roots.iter().for_each(|&at| arguments[at].kind = Kind::Unknown(String::new()));
        let signature = self.function(class, method, &arguments, |this| {
            for name in roots.iter().filter_map(|&at| Some(&method?.parameters[at].name)) {
                let root = this.layer().expect("a constructor has its model");
                let root = this.new_local(name, root);
                this.frame.bind(name, root);
            }
            this.constructor_body(class, method);
        });
        let passed = signature.parameters.iter().zip(arguments).filter(|(kind, _)| !matches!(kind, Kind::Unknown(_)));
        passed.map(|(_, argument)| argument).collect()
    }

    /// Those of the first call to it among the sources, or else zeros.
    fn usual_arguments(&mut self, class: &'a Class, method: &'a Method) -> Vec<Value> {
        let call = self.index.uses(class).find_map(|used| match &used.expr.kind {
            ExprKind::New(_, arguments) if method.name == class.name => Some((used, arguments)),
            ExprKind::Call { name, arguments, .. } if *name == method.name => Some((used, arguments)),
            _ => None,
        });
        let call = call.filter(|(_, arguments)| arguments.len() == method.parameters.len());
        let argument = |at: usize| {
            let kind = self.kind_of(&method.parameters[at].kind);
            let given = call
                .filter(|_| kind != Kind::Part)
                .and_then(|(used, arguments)| self.at_use(used, &arguments[at], &kind));
            let zero = if kind == Kind::Grow { Some(Value::literal("0", Kind::Grow)) } else { kind.zero() };
            given.or(zero).unwrap_or(Value::literal("nil", Kind::Unknown(String::new())))
        };
        (0..method.parameters.len()).map(argument).collect()
    }

    /// A value that another class wrote, if that needs nothing of the other's.
    fn at_use(&mut self, used: Use<'a>, value: &'a super::super::syntax::Expr, kind: &Kind) -> Option<Value> {
        let warnings = self.warnings.len();
        // In C++, the place of a call may be in another file than its class's name.
        let is_in_file = used.class.methods.iter().all(|method| method.span.file.path == used.class.span.file.path);
        let frame = is_in_file.then(|| Frame::new(used.class, &used.class.span))?;
        let (value, frame) = self.within(frame, |this| this.typed(value, kind));
        self.warnings.truncate(warnings);
        value.ok().filter(|_| frame.lines.is_empty())
    }

    /// The root of the builders' parts, which are made the first time.
    pub fn layer(&mut self) -> Result<Value> {
        self.model()?;
        if std::mem::replace(&mut self.seen.layer, true) || self.phase != Phase::Init {
            return Ok(Value::call("self:part(\"\")", Kind::Part));
        }
        let makers = |kinds: &'static str| {
            move |class: &'a Class| {
                let all =
                    class.methods.iter().filter(|method| method.is_static && is_one_of(kinds, &method.returns.name));
                Some((class, all.min_by_key(|method| !is_one_of(USUAL_LAYERS, &method.name))?))
            }
        };
        let maker = self
            .lineage
            .iter()
            .find_map(|&class| makers(dialects::LAYERS)(class).or_else(|| makers(dialects::MESHES)(class)));
        let made =
            maker.and_then(|(class, method)| {
                let arguments = self.usual_arguments(class, method);
                let mesh = self.call_method(class, method, &arguments, true).and_then(Value::known).ok()?;
                Some(self.sheet_of(class, method).map_or(mesh.clone(), |sheet| {
                    Value::call(format!("java.layer({}, {sheet})", mesh.lua), Kind::Part)
                }))
            });
        made.map_or_else(|| self.game_mesh(self.game_parent, &[]), Ok)
    }

    /// For a method that gives a bare mesh, the size in a `LayerDefinition.create(Class.method(), 64, 64)`.
    fn sheet_of(&mut self, class: &'a Class, method: &Method) -> Option<String> {
        let is_it = |used: &Use| used.expr.last_name() == Some(&method.name) && used.following.len() == 3;
        let used = self.index.uses(class).find(is_it).filter(|_| is_one_of(dialects::MESHES, &method.returns.name))?;
        let size: Option<Vec<_>> = used.following[1..].iter().map(|side| self.at_use(used, side, &Kind::Int)).collect();
        Some(super::value::join(&numbers(&size?).ok()?))
    }

    /// `this(...)` or `super(...)`.
    pub fn chain_constructor(&mut self, which: &str, arguments: &[Value]) -> Result<Value> {
        let rank = self.rank(self.frame.class).ok_or("only a model's constructor is translated")?;
        let Some(&class) = self.lineage.get(rank + usize::from(which == "super")) else {
            return self.game_constructor(arguments);
        };
        let method = self.overload(&[class], &class.name, arguments).map(|(_, method)| method);
        let arguments = method.map_or(Ok(Vec::new()), |method| self.complete(class, method, arguments))?;
        // Without its parent's constructor a model has nothing, so a number that is not known does not stop that.
        let or_zero = |(at, argument): (usize, Value)| match (
            &argument.kind,
            method.and_then(|method| self.kind_of(&method.parameters[at].kind).zero()),
        ) {
            (Kind::Unknown(reason), Some(zero)) => {
                self.warn(format!("{reason}, so an argument here is 0 or false"));
                zero
            }
            _ => argument,
        };
        let arguments: Vec<_> = arguments.into_iter().enumerate().map(or_zero).collect();
        let signature = self.function(class, method, &arguments, |this| this.constructor_body(class, method));
        self.write_call(class, &signature, &arguments, true, true)
    }

    /// The parent's constructor, then the fields, then its own code.
    fn constructor_body(&mut self, class: &'a Class, method: Option<&'a Method>) {
        let body = method.and_then(|method| method.body.as_deref()).unwrap_or_default();
        let chained = |at: usize| match &body[at].kind {
            StmtKind::Expr(call @ super::super::syntax::Expr { kind: ExprKind::Call { target: None, .. }, .. }) => {
                Some((at + 1, call.last_name().filter(|name| matches!(*name, "this" | "super"))?))
            }
            _ => None,
        };
        let (start, which) = (0..body.len()).find_map(chained).unwrap_or((0, "super"));
        if start > 0 {
            self.block(&body[..start]);
        } else if let Ok(call) = self.chain_constructor("super", &[]) {
            self.run(call);
        }
        if which == "super" {
            self.fields(class);
        }
        self.block(&body[start..]);
    }

    fn fields(&mut self, class: &'a Class) {
        let outer = (self.frame.file, self.frame.bytes.clone());
        for field in class.fields.iter().filter(|field| !field.is_static) {
            (self.frame.file, self.frame.bytes) = (&field.span.file, field.span.bytes());
            let Ok(mut place) = self.own_field(class, field) else { continue };
            let given = field.variable.value.as_ref().map(|value| self.typed_like(value, &mut place.kind));
            if let Some(Err(reason)) = &given {
                self.warn(format!("{reason}, so this field's value is left as a comment"));
                self.keep_as_comment(&field.span.bytes());
            }
            // A parent's constructor may have called a method that set it.
            let zero = place.kind.zero().filter(|_| !self.assigned.contains_key(&place.lua));
            let Some(value) = given.and_then(Result::ok).or(zero) else { continue };
            field.comments.iter().for_each(|line| self.emit(comment(line)));
            _ = self.store(&place, &value);
        }
        (self.frame.file, self.frame.bytes) = outer;
    }
}
