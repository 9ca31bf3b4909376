//! Classes, statements and expressions, whichever language they came from.

use crate::diagnostic::Span;
use foldhash::HashMap;
use std::ops::Range;
use std::rc::Rc;

/// A type without its package, pointers and modifiers. An array, a list and a set are all one more dimension.
#[derive(Clone, Default)]
pub struct Type {
    pub name: String,
    pub dimensions: usize,
}

pub struct Class {
    pub name: String,
    /// Its name, where it is declared.
    pub span: Span,
    pub package: String,
    /// For each name that its file imports, the package or class that holds it.
    pub imports: Rc<HashMap<String, String>>,
    pub parent: Option<String>,
    /// The class that it lies in.
    pub outer: Option<String>,
    /// The bound of each of its type parameters.
    pub bounds: Vec<(String, String)>,
    /// It can have no instance that is a model.
    pub is_abstract: bool,
    pub comments: Vec<String>,
    pub fields: Vec<Field>,
    /// Its constructors too, which have its name.
    pub methods: Vec<Method>,
}

pub struct Variable {
    pub name: String,
    pub kind: Type,
    pub value: Option<Expr>,
}

pub struct Field {
    pub variable: Variable,
    pub span: Span,
    pub is_static: bool,
    pub comments: Vec<String>,
}

pub struct Method {
    pub name: String,
    /// Its name, where it is declared.
    pub span: Span,
    pub returns: Type,
    pub parameters: Vec<Variable>,
    pub body: Option<Vec<Stmt>>,
    pub is_static: bool,
    pub is_private: bool,
    pub comments: Vec<String>,
}

pub struct Stmt {
    pub kind: StmtKind,
    pub bytes: Range<usize>,
}

pub enum StmtKind {
    Comment(Vec<String>),
    Expr(Expr),
    Locals(Vec<Variable>),
    Block(Vec<Stmt>),
    If {
        condition: Expr,
        then: Box<Stmt>,
        otherwise: Option<Box<Stmt>>,
    },
    /// `for` and `while`.
    Loop {
        start: Vec<Stmt>,
        condition: Option<Expr>,
        steps: Vec<Expr>,
        body: Box<Stmt>,
    },
    DoWhile {
        body: Box<Stmt>,
        condition: Expr,
    },
    Each {
        name: String,
        list: Expr,
        body: Box<Stmt>,
    },
    Switch {
        value: Expr,
        cases: Vec<Case>,
    },
    Return(Option<Expr>),
    Break,
    Continue,
    /// What the grammar calls it.
    Other(String),
}

/// Without a `Break` at its end, it runs on into the next.
pub struct Case {
    /// None for `default`.
    pub labels: Vec<Expr>,
    pub body: Vec<Stmt>,
}

pub struct Expr {
    pub kind: ExprKind,
    pub bytes: Range<usize>,
}

pub enum ExprKind {
    Int(f64),
    Float(f64),
    Flag(bool),
    Text(String),
    Null,
    /// `this` and `super` too.
    Name(String),
    Member(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    Call {
        target: Option<Box<Expr>>,
        name: String,
        arguments: Vec<Expr>,
    },
    New(Type, Vec<Expr>),
    /// The whole array's type, and the sizes that are given.
    NewArray(Type, Vec<Expr>),
    List(Vec<Expr>),
    Unary(String, Box<Expr>),
    Binary(String, Box<Expr>, Box<Expr>),
    /// The operator is empty for a plain `=`. `i++` is `i += 1` that gives the old value.
    Assign {
        operator: String,
        target: Box<Expr>,
        value: Box<Expr>,
        gives_old: bool,
    },
    Conditional(Box<[Expr; 3]>),
    Cast(Type, Box<Expr>),
    InstanceOf {
        value: Box<Expr>,
        class: String,
        binding: Option<String>,
    },
    /// One that takes one value.
    Lambda(String, Box<Stmt>),
    /// What the grammar calls it.
    Other(String),
}

impl Expr {
    pub fn name(&self) -> Option<&str> {
        if let ExprKind::Name(name) = &self.kind { Some(name) } else { None }
    }

    /// The last word of `a`, `a.b` or `a.b()`.
    pub fn last_name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name) | ExprKind::Member(_, name) | ExprKind::Call { name, .. } => Some(name),
            _ => None,
        }
    }

    /// Visits it, then everything in it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        use ExprKind::{
            Assign, Binary, Call, Cast, Conditional, Flag, Float, Index, InstanceOf, Int, Lambda, List, Member, Name,
            New, NewArray, Null, Other, Text, Unary,
        };
        visit(self);
        match &self.kind {
            Member(one, _) | Unary(_, one) | Cast(_, one) | InstanceOf { value: one, .. } => one.walk(visit),
            Index(a, b) | Binary(_, a, b) | Assign { target: a, value: b, .. } => {
                a.walk(visit);
                b.walk(visit);
            }
            Call { target, arguments, .. } => {
                target.as_deref().into_iter().chain(arguments).for_each(|e| e.walk(visit))
            }
            New(_, all) | NewArray(_, all) | List(all) => all.iter().for_each(|each| each.walk(visit)),
            Conditional(all) => all.iter().for_each(|each| each.walk(visit)),
            Lambda(_, body) => body.walk(visit),
            Int(_) | Float(_) | Flag(_) | Text(_) | Null | Name(_) | Other(_) => {}
        }
    }
}

impl Stmt {
    /// Visits every expression in it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        use StmtKind::{Block, Break, Comment, Continue, DoWhile, Each, Expr, If, Locals, Loop, Other, Return, Switch};
        let (own, inner): (Vec<_>, Vec<&Self>) = match &self.kind {
            Expr(value) | Return(Some(value)) => (vec![value], vec![]),
            Locals(all) => (all.iter().flat_map(|local| &local.value).collect(), vec![]),
            Block(all) => (vec![], all.iter().collect()),
            If { condition, then, otherwise } => {
                (vec![condition], [&**then].into_iter().chain(otherwise.as_deref()).collect())
            }
            Loop { start, condition, steps, body } => {
                (condition.iter().chain(steps).collect(), start.iter().chain([&**body]).collect())
            }
            DoWhile { body, condition: value } | Each { list: value, body, .. } => (vec![value], vec![body]),
            Switch { value, cases } => (vec![value], cases.iter().flat_map(|case| &case.body).collect()),
            Comment(_) | Return(None) | Break | Continue | Other(_) => return,
        };
        own.into_iter().for_each(|value| value.walk(visit));
        inner.into_iter().for_each(|statement| statement.walk(visit));
    }
}

impl Method {
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        self.body.iter().flatten().for_each(|statement| statement.walk(visit));
    }
}

impl Class {
    pub fn new(name: &str, span: Span) -> Self {
        Self {
            name: name.into(),
            span,
            package: String::new(),
            imports: Rc::default(),
            parent: None,
            outer: None,
            bounds: Vec::new(),
            is_abstract: false,
            comments: Vec::new(),
            fields: Vec::new(),
            methods: Vec::new(),
        }
    }

    /// Visits every expression in it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        self.fields.iter().flat_map(|field| &field.variable.value).for_each(|value| value.walk(visit));
        self.methods.iter().for_each(|method| method.walk(visit));
    }
}

impl Type {
    /// From a type as it is written, such as `List<ModelPart>[]` or `const shared_ptr<Mob> &`.
    pub fn read(text: &str) -> Self {
        const LISTS: &str =
            "List ArrayList LinkedList ImmutableList Iterable Collection Set ImmutableSet Builder vector";
        let (head, rest) = text.split_once('<').unwrap_or((text, ""));
        let (inner, tail) = rest.rsplit_once('>').unwrap_or_default();
        let words = head.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '$'));
        let name = words.rev().find(|word| !word.is_empty()).unwrap_or_default();
        let dimensions = head.matches('[').count() + tail.matches('[').count();
        let is_list = LISTS.split(' ').any(|list| list == name);
        if !is_list && name != "shared_ptr" {
            return Self { name: name.into(), dimensions };
        }
        let inner = Self::read(inner);
        Self { dimensions: dimensions + inner.dimensions + usize::from(is_list), ..inner }
    }
}
