//! The text of one expression, with no more brackets than it needs.

use super::language::Language;
use crate::expr::{Binary, Unary};

/// How tightly an expression's outermost operator binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Grip {
    Choice,
    /// Both `&&` and `||`, which readers and old Molang do not rank alike.
    Logic,
    Comparison,
    Sum,
    Product,
    Prefix,
    Whole,
}

#[derive(Clone)]
pub(super) struct Expression {
    pub text: String,
    pub grip: Grip,
    pub is_flag: bool,
    /// For one that is only a number.
    pub value: Option<f64>,
    /// For a comparison: the one that holds when it does not.
    opposite: Option<String>,
}

impl Expression {
    pub fn new(text: impl Into<String>, grip: Grip, is_flag: bool) -> Self {
        Self { text: text.into(), grip, is_flag, value: None, opposite: None }
    }

    pub fn comparison(left: &str, sign: &str, right: &str) -> Self {
        const OPPOSITES: [[&str; 2]; 4] = [["<", ">="], [">", "<="], ["==", "!="], ["===", "!=="]];
        let other = OPPOSITES.iter().find(|pair| pair.contains(&sign)).map(|pair| pair[usize::from(pair[0] == sign)]);
        let own = Self::new(format!("{left} {sign} {right}"), Grip::Comparison, true);
        Self { opposite: other.map(|sign| format!("{left} {sign} {right}")), ..own }
    }

    pub fn opposite(self) -> Option<Self> {
        Some(Self { opposite: Some(self.text), ..Self::new(self.opposite?, Grip::Comparison, true) })
    }

    pub fn constant(language: Language, value: f64) -> Self {
        let grip = if value < 0.0 { Grip::Prefix } else { Grip::Whole };
        Self { value: Some(value), ..Self::new(language.number(value), grip, false) }
    }

    /// Its text as an operand of something that binds with `grip`.
    fn within(&self, grip: Grip) -> String {
        if self.grip > grip { self.text.clone() } else { format!("({})", self.text) }
    }

    /// The same on the left, where an equal needs no brackets.
    fn before(&self, grip: Grip) -> String {
        if self.grip == grip { self.text.clone() } else { self.within(grip) }
    }

    /// As a truth value, or as a number.
    pub fn converted(self, language: Language, to_flag: bool) -> Self {
        let [zero, one] = [0.0, 1.0].map(|value| language.number(value));
        match self.value {
            _ if self.is_flag == to_flag => self,
            Some(value) => Self::new(language.flag(value != 0.0), Grip::Whole, true),
            None if to_flag => Self::comparison(&self.within(Grip::Comparison), "!=", &zero),
            None if language == Language::Molang => Self { is_flag: false, ..self },
            None => Self::new(format!("{} ? {one} : {zero}", self.within(Grip::Choice)), Grip::Choice, false),
        }
    }

    pub fn call(language: Language, name: &str, arguments: &[Self]) -> Self {
        let arguments: Vec<_> =
            arguments.iter().map(|argument| argument.clone().converted(language, false).text).collect();
        Self::new(format!("{name}({})", arguments.join(", ")), Grip::Whole, false)
    }

    pub fn unary(language: Language, op: Unary, a: Self) -> Self {
        match op {
            Unary::Not => {
                Self::new(format!("!{}", a.converted(language, true).within(Grip::Prefix)), Grip::Prefix, true)
            }
            Unary::Negate => {
                Self::new(format!("-{}", a.converted(language, false).within(Grip::Prefix)), Grip::Prefix, false)
            }
            _ => Self::call(language, &language.function(&format!("{op:?}").to_lowercase()), &[a]),
        }
    }

    pub fn binary(language: Language, op: Binary, a: Self, b: Self) -> Self {
        let (sign, grip) = match op {
            Binary::Add if let Some(value @ ..0.0) = b.value => {
                return Self::binary(language, Binary::Subtract, a, Self::constant(language, -value));
            }
            Binary::Multiply if language == Language::Java && b.value.is_some_and(is_degree) => {
                return Self::joined(language, a, "*", Self::new("Mth.DEG_TO_RAD", Grip::Whole, false), Grip::Product);
            }
            Binary::Add => ("+", Grip::Sum),
            Binary::Subtract => ("-", Grip::Sum),
            Binary::Multiply => ("*", Grip::Product),
            Binary::Divide => ("/", Grip::Product),
            Binary::Remainder if matches!(language, Language::Java | Language::JavaScript) => ("%", Grip::Product),
            Binary::Less | Binary::LessOrEqual if a.value.is_some() => {
                return Self::joined(language, b, if op == Binary::Less { ">" } else { ">=" }, a, Grip::Comparison);
            }
            Binary::Less => ("<", Grip::Comparison),
            Binary::LessOrEqual => ("<=", Grip::Comparison),
            Binary::Equal if language == Language::JavaScript => ("===", Grip::Comparison),
            Binary::Equal => ("==", Grip::Comparison),
            Binary::And => ("&&", Grip::Logic),
            Binary::Or => ("||", Grip::Logic),
            Binary::Remainder => return Self::call(language, &language.function("mod"), &[a, b]),
            Binary::Power => return Self::call(language, &language.function("pow"), &[a, b]),
            _ => return Self::call(language, &language.function(&format!("{op:?}").to_lowercase()), &[a, b]),
        };
        Self::joined(language, a, sign, b, grip)
    }

    fn joined(language: Language, a: Self, sign: &str, b: Self, grip: Grip) -> Self {
        let [a, b] = [a, b].map(|operand| operand.converted(language, grip == Grip::Logic));
        let left = if grip >= Grip::Sum { a.before(grip) } else { a.within(grip) };
        // Molang reads two signs in a row as one operator.
        let right = b.within(if grip == Grip::Sum && b.text.starts_with('-') { Grip::Whole } else { grip });
        match grip {
            Grip::Comparison => Self::comparison(&left, sign, &right),
            _ => Self::new(format!("{left} {sign} {right}"), grip, grip == Grip::Logic),
        }
    }

    pub fn select(language: Language, condition: Self, a: Self, b: Self) -> Self {
        let [a, b] = [a, b].map(|branch| branch.converted(language, false).within(Grip::Choice));
        let condition = condition.converted(language, true).within(Grip::Logic);
        Self::new(format!("{condition} ? {a} : {b}"), Grip::Choice, false)
    }
}

fn is_degree(radians: f64) -> bool {
    (radians.to_degrees() - 1.0).abs() < 1e-6
}
