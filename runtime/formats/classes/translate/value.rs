//! A Lua expression, with the type that it had in Java.

use super::super::dialects::is_one_of;
pub use crate::formats::lua_text::{comment, quote};

/// The error says why something cannot be translated.
pub type Result<T> = std::result::Result<T, String>;

#[derive(Clone, PartialEq)]
pub enum Kind {
    Int,
    Float,
    Flag,
    /// A flag that may be nil for false.
    Truthy,
    Text,
    /// An enum's constant, or any other that is not known. It is its own name, as a text.
    Symbol,
    Null,
    Void,
    List(Box<Kind>),
    /// A builder's part, mesh and layer too.
    Part,
    /// A `CubeListBuilder` or a `PartPose`: calls that wait for a part.
    Recipe,
    /// A `CubeDeformation`: one number or three.
    Grow,
    Model,
    Clip,
    Stack,
    Animator,
    Random,
    /// With the name of its class.
    Entity(String),
    /// Something of the entity's, whose use will show what it is. `key` is its name in `entity.data`.
    Data {
        entity: String,
        key: String,
    },
    /// A plain object, with its fields.
    Record(Vec<(String, Kind)>),
    /// Any other value.
    Object,
    /// The name before a static member.
    Class(String),
    /// With the reason.
    Unknown(String),
}

/// How tightly an expression binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    Or,
    And,
    Compare,
    Join,
    Add,
    Multiply,
    Unary,
    Literal,
    /// It can be read and indexed.
    Name,
    /// It can be assigned to as well.
    Place,
    /// It can be a statement.
    Call,
}

#[derive(Clone)]
pub struct Value {
    pub lua: String,
    pub kind: Kind,
    pub level: Level,
}

impl Kind {
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Int | Self::Float)
    }

    pub fn is_flag(&self) -> bool {
        matches!(self, Self::Flag | Self::Truthy)
    }

    /// What Java starts a field with. `None` for an object.
    pub fn zero(&self) -> Option<Value> {
        match self {
            Self::Int | Self::Float => Some(Value::literal("0", self.clone())),
            Self::Flag => Some(Value::flag(false)),
            _ => None,
        }
    }

    /// For `---@param`.
    pub fn annotation(&self) -> String {
        match self {
            Self::Int => "integer",
            Self::Float => "number",
            Self::Flag => "boolean",
            Self::Text | Self::Clip => "string",
            Self::Part => "ModelPart",
            Self::List(element) => return format!("{}[]", element.annotation()),
            _ => "any",
        }
        .into()
    }
}

impl Value {
    pub fn new(lua: impl Into<String>, kind: Kind, level: Level) -> Self {
        Self { lua: lua.into(), kind, level }
    }

    pub fn literal(lua: impl Into<String>, kind: Kind) -> Self {
        Self::new(lua, kind, Level::Literal)
    }

    pub fn place(lua: impl Into<String>, kind: Kind) -> Self {
        Self::new(lua, kind, Level::Place)
    }

    pub fn call(lua: impl Into<String>, kind: Kind) -> Self {
        Self::new(lua, kind, Level::Call)
    }

    pub fn flag(value: bool) -> Self {
        Self::literal(value.to_string(), Kind::Flag)
    }

    pub fn number(value: f64, kind: Kind) -> Self {
        let digits = match value.abs() {
            size if !size.is_finite() => "math.huge".into(),
            size if size == 0.0 || (1e-6..1e15).contains(&size) => size.to_string(),
            size => format!("{size:e}"),
        };
        if value < 0.0 { Self::new(format!("-{digits}"), kind, Level::Unary) } else { Self::literal(digits, kind) }
    }

    /// What a call that needs no Lua gives.
    pub fn nothing() -> Self {
        Self::literal("nil", Kind::Void)
    }

    pub fn list(items: &[Self]) -> Self {
        let element = items.first().map_or(Kind::Object, |first| first.kind.clone());
        let lua = if items.is_empty() { "{}".into() } else { format!("{{ {} }}", join(items)) };
        Self::literal(lua, Kind::List(Box::new(element)))
    }

    /// In parentheses, unless it binds at least this tightly.
    pub fn at(&self, level: Level) -> String {
        if self.level < level { format!("({})", self.lua) } else { self.lua.clone() }
    }

    pub fn infix(&self, operator: &str, other: &Self, level: Level, kind: Kind) -> Self {
        let is_grouped = other.level < level || other.level == level && level > Level::And;
        let right = if is_grouped { format!("({})", other.lua) } else { other.lua.clone() };
        Self::new(format!("{} {operator} {right}", self.at(level)), kind, level)
    }

    pub fn member(&self, name: &str, kind: Kind) -> Self {
        Self::place(format!("{}.{name}", self.at(Level::Name)), kind)
    }

    pub fn as_constant(&self) -> Option<f64> {
        self.lua
            .parse()
            .ok()
            .filter(|value: &f64| self.kind.is_number() && self.level < Level::Name && value.is_finite())
    }

    pub fn as_constant_flag(&self) -> Option<bool> {
        self.lua.parse().ok()
    }

    pub fn plus(&self, amount: f64) -> Self {
        let (operator, size) = (if amount < 0.0 { "-" } else { "+" }, Self::number(amount.abs(), Kind::Int));
        let sum = || self.infix(operator, &size, Level::Add, self.kind.clone());
        self.as_constant().map_or_else(sum, |value| Self::number(value + amount, self.kind.clone()))
    }

    pub fn negated(&self) -> Self {
        // Two minus signs in a row would start a comment.
        let negation = || Self::new(format!("-{}", self.at(Level::Literal)), self.kind.clone(), Level::Unary);
        self.as_constant().map_or_else(negation, |value| Self::number(-value, self.kind.clone()))
    }

    pub fn not(&self) -> Self {
        let negation = || Self::new(format!("not {}", self.at(Level::Unary)), Kind::Flag, Level::Unary);
        self.as_constant_flag().map_or_else(negation, |value| Self::flag(!value))
    }

    pub fn known(self) -> Result<Self> {
        match self.kind {
            Kind::Unknown(reason) => Err(reason),
            Kind::Class(name) => Err(format!("`{name}` is not known")),
            _ => Ok(self),
        }
    }

    /// As an int or a float, whichever it is.
    pub fn into_number(self) -> Result<Self> {
        let zero = Self::literal("0", Kind::Int);
        match self.kind {
            Kind::Int | Kind::Float => Ok(self),
            Kind::Data { .. } | Kind::Object => Ok(self.infix("or", &zero, Level::Or, Kind::Float)),
            Kind::Flag | Kind::Truthy => {
                Ok(Self::new(format!("{} and 1 or 0", self.at(Level::And)), Kind::Int, Level::Or))
            }
            Kind::Symbol => Err(format!("`{}` is not known", self.lua.trim_matches('"'))),
            _ => self.known().and(Err("a number is needed here".into())),
        }
    }

    /// As something to test.
    pub fn into_condition(self) -> Result<Self> {
        match self.kind {
            Kind::Flag | Kind::Truthy => Ok(self),
            Kind::Int | Kind::Float => Ok(self.infix("~=", &Self::literal("0", Kind::Int), Level::Compare, Kind::Flag)),
            Kind::Symbol => self.into_number(),
            _ => Ok(Self { kind: Kind::Truthy, ..self.known()? }),
        }
    }

    /// As a value to store where Java declared `kind`.
    pub fn convert(self, kind: &Kind) -> Result<Self> {
        let converted = match (kind, &self.kind) {
            (Kind::Unknown(reason), _) => return Err(reason.clone()),
            (Kind::Int, Kind::Float) => match self.as_constant() {
                Some(value) => Self::number(value.trunc(), Kind::Int),
                None => Self::call(format!("mth.trunc({})", self.lua), Kind::Int),
            },
            (Kind::Int | Kind::Float, _) => self.into_number()?,
            (Kind::Flag, _) => match self.into_condition()? {
                loose if loose.kind == Kind::Truthy => loose.not().not(),
                strict => strict,
            },
            (Kind::Object | Kind::Text, _) | (_, Kind::Null) => self.known()?,
            (wanted, given) if std::mem::discriminant(wanted) == std::mem::discriminant(given) => self,
            _ => return self.known().and(Err("this value is not of a type that mobsmith has".into())),
        };
        Ok(Self { kind: kind.clone(), ..converted })
    }
}

pub fn join(values: &[Value]) -> String {
    values.iter().map(|value| &*value.lua).collect::<Vec<_>>().join(", ")
}

pub fn numbers(values: &[Value]) -> Result<Vec<Value>> {
    values.iter().cloned().map(Value::into_number).collect()
}

/// The nearest name that Lua allows.
pub fn identifier(name: &str) -> String {
    const KEYWORDS: &str = "and break continue do else elseif end false for function if in local nil not or repeat return then true until while";
    let letter =
        |c: char| if c.is_ascii_alphanumeric() || c == '_' { c.into() } else { format!("_{:x}", u32::from(c)) };
    let plain: String = name.chars().map(letter).collect();
    let is_refused = is_one_of(KEYWORDS, &plain) || !plain.starts_with(|first: char| !first.is_ascii_digit());
    if is_refused { format!("_{plain}") } else { plain }
}
