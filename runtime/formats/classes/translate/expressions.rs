//! Operators, with Java's arithmetic.

use super::super::syntax::{Expr, ExprKind, Type};
use super::state::Translator;
use super::value::{Kind, Level, Result, Value, join, numbers, quote};

/// Expressions and statements in one script. Cases that run on into the next are translated once for each.
pub const MAX_STEPS: usize = 2_000_000;
/// Counted through calls, each of which translates its method there and then.
const MAX_DEPTH: usize = 2000;

impl<'a> Translator<'a> {
    /// Counts `inside` against the limits.
    pub fn step<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.steps += 1;
        if self.depth >= MAX_DEPTH || self.steps > MAX_STEPS {
            return Err(format!("calls and expressions are nested past the limit of {MAX_DEPTH}"));
        }
        self.depth += 1;
        let result = inside(self);
        self.depth -= 1;
        result
    }

    pub fn expr(&mut self, expr: &'a Expr) -> Result<Value> {
        self.step(|this| this.open_expr(expr))
    }

    /// For a value that may never be needed.
    pub fn lenient(&mut self, expr: &'a Expr) -> Value {
        self.expr(expr).unwrap_or_else(|reason| Value::literal("nil", Kind::Unknown(reason)))
    }

    /// For code that Lua will not run exactly once, so that it cannot assign first.
    pub fn pure<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let before = self.frame.effects;
        let value = inside(self)?;
        if self.frame.effects == before { Ok(value) } else { Err("this assigns inside a condition".into()) }
    }

    /// As a value to store where Java declared `kind`.
    pub fn typed(&mut self, expr: &'a Expr, kind: &Kind) -> Result<Value> {
        match (&expr.kind, kind) {
            (ExprKind::List(items), Kind::List(element)) => {
                let items: Result<Vec<_>> =
                    items.iter().map(|item| self.step(|this| this.typed(item, element))).collect();
                Ok(Value { kind: kind.clone(), ..Value::list(&items?) })
            }
            _ => self.expr(expr)?.convert(kind),
        }
    }

    /// A test that cannot be translated counts as false, so that the code around it still runs.
    pub fn condition(&mut self, expr: &'a Expr) -> Value {
        match self.expr(expr).and_then(Value::into_condition) {
            Ok(value) => Value {
                lua: value
                    .lua
                    .strip_prefix("not not ")
                    .filter(|_| value.level == Level::Unary)
                    .unwrap_or(&value.lua)
                    .into(),
                ..value
            },
            Err(reason) => {
                self.warn(format!("{reason}, so a test here counts as false"));
                let source = self.source(&expr.bytes).split_whitespace().collect::<Vec<_>>().join(" ");
                self.emit(super::value::comment(&format!("Counts as false: {source}")));
                Value::flag(false)
            }
        }
    }

    fn open_expr(&mut self, expr: &'a Expr) -> Result<Value> {
        match &expr.kind {
            ExprKind::Int(value) => Ok(Value::number(*value, Kind::Int)),
            ExprKind::Float(value) => Ok(Value::number(*value, Kind::Float)),
            ExprKind::Flag(value) => Ok(Value::flag(*value)),
            ExprKind::Text(text) => Ok(Value::literal(quote(text), Kind::Text)),
            ExprKind::Null => Ok(Value::literal("nil", Kind::Null)),
            ExprKind::Name(name) => self.name(name),
            ExprKind::Member(target, name) => self.member(target, name),
            ExprKind::Index(list, index) => match (self.expr(list)?, self.expr(index)?) {
                (list @ Value { kind: Kind::Data { .. }, .. }, index) => self.of_entity(&list, "get", Some(&[index])),
                (list, index) => element(list, index),
            },
            ExprKind::Call { target, name, arguments } => self.call(expr, target.as_deref(), name, arguments),
            ExprKind::New(class, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(|argument| self.lenient(argument)).collect();
                self.construct(class, &arguments)
            }
            ExprKind::NewArray(array, sizes) => self.new_array(array, sizes),
            ExprKind::List(items) => {
                Ok(Value::list(&items.iter().map(|item| self.expr(item)?.known()).collect::<Result<Vec<_>>>()?))
            }
            ExprKind::Unary(operator, operand) => match &**operator {
                "!" => Ok(self.condition(operand).not()),
                "-" => Ok(self.expr(operand)?.into_number()?.negated()),
                "~" => Ok(self.expr(operand)?.into_number()?.negated().plus(-1.0)),
                _ => self.expr(operand)?.into_number(),
            },
            ExprKind::Binary(operator, a, b) if matches!(&**operator, "&&" | "||") => {
                let (a, is_and) = (self.condition(a), operator == "&&");
                if a.as_constant_flag() == Some(!is_and) {
                    return Ok(a);
                }
                Ok(logical(is_and, a, self.pure(|this| Ok(this.condition(b)))?))
            }
            // A field may be tested before anything has given it a value.
            ExprKind::Binary(operator, a, b) if matches!(b.kind, ExprKind::Null) => {
                binary(operator, self.place(a, b)?, self.expr(b)?)
            }
            ExprKind::Binary(operator, a, b) => binary(operator, self.expr(a)?, self.expr(b)?),
            ExprKind::Assign { .. } => self.assignment(expr, true),
            ExprKind::Conditional(parts) => self.conditional(parts),
            ExprKind::Cast(written, value) => match (self.kind_of(written), self.expr(value)?) {
                (Kind::Object, value @ Value { kind: Kind::Entity(_), .. }) => {
                    Ok(Value { kind: Kind::Entity(written.name.clone()), ..value })
                }
                (Kind::Object, value) => Ok(value),
                (kind, value) => value.convert(&kind),
            },
            ExprKind::InstanceOf { value, class, binding } => self.instance_of(value, class, binding.as_deref()),
            ExprKind::Lambda(..) => Err("a lambda is translated only in `forEach`".into()),
            ExprKind::Other(what) => Err(format!("this kind of expression (`{what}`) is not translated")),
        }
    }

    fn new_array(&mut self, array: &Type, sizes: &'a [Expr]) -> Result<Value> {
        let inner = self.kind_of(&Type { dimensions: array.dimensions.saturating_sub(sizes.len()), ..array.clone() });
        // A nil would end the list.
        let filling = inner.zero().unwrap_or(Value::flag(false));
        let sizes = numbers(&sizes.iter().map(|size| self.lenient(size)).collect::<Vec<_>>())?;
        Ok(Value::call(format!("java.array({}, {})", filling.lua, join(&sizes)), self.kind_of(array)))
    }

    fn conditional(&mut self, [condition, a, b]: &'a [Expr; 3]) -> Result<Value> {
        let condition = self.condition(condition);
        if let Some(holds) = condition.as_constant_flag() {
            return self.expr(if holds { a } else { b });
        }
        let (a, b) = match self.pure(|this| Ok((this.lenient(a).known(), this.lenient(b).known())))? {
            (Ok(a), Ok(b)) => (a, b),
            (Ok(only), Err(reason)) | (Err(reason), Ok(only)) => {
                self.warn(format!("{reason}, so the other value of a choice here is always taken"));
                return Ok(only);
            }
            (Err(reason), _) => return Err(reason),
        };
        if a.kind.is_flag() || b.kind.is_flag() {
            let otherwise = logical(true, condition.not(), b.into_condition()?);
            return Ok(logical(false, logical(true, condition, a.into_condition()?), otherwise));
        }
        let is_data = |value: &Value| matches!(value.kind, Kind::Data { .. });
        let is_number = a.kind.is_number() || b.kind.is_number() || is_data(&a) && is_data(&b);
        let (a, b) = if is_number { (a.into_number()?, b.into_number()?) } else { (a, b) };
        // `and` cannot give a nil, so that goes last.
        let (condition, a, b) = if a.kind == Kind::Null { (condition.not(), b, a) } else { (condition, a, b) };
        let kind = if b.kind == Kind::Float {
            Kind::Float
        } else if is_data(&a) {
            Kind::Object
        } else {
            a.kind.clone()
        };
        Ok(condition.infix("and", &a, Level::And, Kind::Object).infix("or", &b, Level::Or, kind))
    }
}

/// Lua's lists start at 1.
pub fn element(list: Value, index: Value) -> Result<Value> {
    let Kind::List(element) = &list.kind else {
        return list.known().and(Err("only the model's own arrays can be indexed".into()));
    };
    Ok(Value::place(format!("{}[{}]", list.at(Level::Name), index.into_number()?.plus(1.0).lua), (**element).clone()))
}

pub fn logical(is_and: bool, a: Value, b: Value) -> Value {
    let kind = if a.kind == Kind::Flag && b.kind == Kind::Flag { Kind::Flag } else { Kind::Truthy };
    match (a.as_constant_flag(), b.as_constant_flag()) {
        (Some(constant), _) => {
            if constant == is_and {
                b
            } else {
                a
            }
        }
        (_, Some(constant)) => {
            if constant == is_and {
                a
            } else {
                b
            }
        }
        _ if is_and => a.infix("and", &b, Level::And, kind),
        _ => a.infix("or", &b, Level::Or, kind),
    }
}

/// Whether it names anything but the constants and functions of mathematics.
fn may_change(value: &Value) -> bool {
    let mut paths = value
        .lua
        .split(|c: char| !c.is_alphanumeric() && !"_.".contains(c))
        .filter(|path| path.starts_with(char::is_alphabetic));
    paths.any(|path| !path.starts_with("math.") && !path.starts_with("mth."))
}

fn equal(a: Value, b: Value, is_wanted: bool) -> Result<Value> {
    let (a, b) = match (&a.kind, &b.kind) {
        (Kind::Null, _) | (_, Kind::Null) => {
            let is_absent = if a.kind == Kind::Null { b } else { a }.known()?.not();
            return Ok(if is_wanted { is_absent } else { is_absent.not() });
        }
        (one, other) if one.is_flag() || other.is_flag() => (a.convert(&Kind::Flag)?, b.convert(&Kind::Flag)?),
        (one, other) if one.is_number() || other.is_number() => (a.into_number()?, b.into_number()?),
        _ => (a.known()?, b.known()?),
    };
    Ok(a.infix(if is_wanted { "==" } else { "~=" }, &b, Level::Compare, Kind::Flag))
}

pub fn binary(operator: &str, a: Value, b: Value) -> Result<Value> {
    let is_of_flags = a.kind.is_flag() || b.kind.is_flag();
    match operator {
        "==" | "!=" => return equal(a, b, operator == "=="),
        "^" if is_of_flags => return equal(a, b, false),
        "&" | "|" if is_of_flags => return Ok(logical(operator == "&", a.into_condition()?, b.into_condition()?)),
        "+" if a.kind == Kind::Text || b.kind == Kind::Text => {
            let piece = |value: Value| {
                if matches!(value.kind, Kind::Text | Kind::Symbol) { Ok(value) } else { value.into_number() }
            };
            return Ok(piece(a)?.infix("..", &piece(b)?, Level::Join, Kind::Text));
        }
        _ => {}
    }
    let (a, b) = (a.into_number()?, b.into_number()?);
    let kind = if a.kind == Kind::Int && b.kind == Kind::Int { Kind::Int } else { Kind::Float };
    let call = |function: &str| format!("{function}({}, {})", a.lua, b.lua);
    // bit32's results have no sign.
    let bits = |function: &str| Value::call(format!("mth.int32({})", call(function)), Kind::Int);
    Ok(match operator {
        "<" | "<=" | ">" | ">=" => a.infix(operator, &b, Level::Compare, Kind::Flag),
        // The last tick's value and this one's are the same here, so blending the two comes to the first.
        "-" if a.lua == b.lua && a.lua.contains(".data.") => Value::literal("0", kind),
        "*" if a.lua == "0" && !b.lua.contains(':') || b.lua == "0" && !a.lua.contains(':') => {
            Value::literal("0", kind)
        }
        "+" if b.lua == "0" => Value { kind, ..a },
        "+" | "-" => a.infix(operator, &b, Level::Add, kind),
        "/" if kind == Kind::Int => Value::call(call("mth.idiv"), kind),
        // Java draws nothing for a part that is infinitely far away, where here it would be an error.
        "/" if may_change(&b) => Value::call(call("mth.divide"), kind),
        "*" | "/" => a.infix(operator, &b, Level::Multiply, kind),
        "%" => Value::call(call("math.fmod"), kind),
        "&" => bits("bit32.band"),
        "|" => bits("bit32.bor"),
        "^" => bits("bit32.bxor"),
        "<<" => bits("bit32.lshift"),
        ">>" => bits("bit32.arshift"),
        ">>>" => bits("bit32.rshift"),
        _ => return Err(format!("the operator `{operator}` is not translated")),
    })
}
