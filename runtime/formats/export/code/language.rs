//! How each language spells the pieces of a formula, and what it does without.

use super::super::formulas::{Formulas, Start, Term};
use super::super::names::{camel_case, snake_case};
use crate::expr::{Binary, Node, NodeId, Unary};
use crate::host::Field;
use std::f64::consts::{LN_2, LN_10, PI};

#[derive(Clone, Copy, PartialEq)]
pub(in super::super) enum Language {
    Molang,
    Java,
    Cpp,
    JavaScript,
}

use Language::{Cpp, Java, JavaScript, Molang};

/// In the order of [`Language`]. A term that is not here, or is blank, becomes a variable. Molang's are only those that
/// the game has, which are fewer than mobsmith reads.
#[rustfmt::skip]
const TERMS: &[(Term, [&str; 4])] = &[
    (Term::Time, ["q.modified_distance_moved", "limbSwing", "time", "mob.time"]),
    (Term::Amount, ["q.modified_move_speed", "limbSwingAmount", "r", "mob.r"]),
    (Term::Bob, ["q.life_time", "ageInTicks", "bob", "mob.bob"]),
    (Term::HeadYaw, ["q.target_y_rotation", "netHeadYaw", "yRot", "mob.yRot"]),
    (Term::HeadPitch, ["q.target_x_rotation", "headPitch", "xRot", "mob.xRot"]),
    (Term::Seconds, ["q.delta_time", "seconds", "seconds", "seconds"]),
    (Term::HasAdvanced, ["v.started", "springs.started", "springs.started", "springs.started"]),
    (Term::Field(Field::Id), ["", "(float) entity.getId()", "", ""]),
    (Term::Field(Field::X), ["q.position(0)", "(float) entity.getX()", "", ""]),
    (Term::Field(Field::Y), ["q.position(1)", "(float) entity.getY()", "", ""]),
    (Term::Field(Field::Z), ["q.position(2)", "(float) entity.getZ()", "", ""]),
    (Term::Field(Field::Vx), ["q.position_delta(0)", "(float) entity.getDeltaMovement().x", "", ""]),
    (Term::Field(Field::Vy), ["q.position_delta(1)", "(float) entity.getDeltaMovement().y", "", ""]),
    (Term::Field(Field::Vz), ["q.position_delta(2)", "(float) entity.getDeltaMovement().z", "", "mob.vz"]),
    (Term::Field(Field::Yaw), ["q.body_y_rotation", "entity.yBodyRot", "", ""]),
    (Term::Field(Field::OnGround), ["q.is_on_ground", "entity.onGround()", "", ""]),
    (Term::Field(Field::Health), ["q.health", "entity.getHealth()", "", ""]),
    (Term::Field(Field::HurtTime), ["q.hurt_time", "(float) entity.hurtTime", "", ""]),
    (Term::Field(Field::Young), ["q.is_baby", "young", "young", ""]),
    (Term::Field(Field::Riding), ["q.is_riding", "riding", "riding", ""]),
    (Term::Field(Field::AttackTime), ["v.attack_time", "attackTime", "attackTime", ""]),
];

impl Language {
    pub(super) fn term(self, term: Term) -> Option<&'static str> {
        TERMS.iter().find(|row| row.0 == term).map(|row| row.1[self as usize]).filter(|text| !text.is_empty())
    }

    /// A name in its usual style, and what joins a number to that.
    pub(super) fn style(self, name: &str) -> (String, &'static str) {
        if self == Molang { (snake_case(name), "_") } else { (camel_case(name), "") }
    }

    /// What goes before the name of a variable, of a kept value and of a local.
    pub(super) fn prefixes(self) -> [&'static str; 3] {
        match self {
            Molang => ["v."; 3],
            Java | Cpp => ["", "springs.", ""],
            JavaScript => ["data.", "springs.", ""],
        }
    }

    pub fn number(self, value: f64) -> String {
        // No language here but JavaScript has a word for these.
        let value = if value.is_nan() { 0.0 } else { value.clamp(-1e30, 1e30) };
        // Conversions between degrees and radians leave 89.99999 where there was 90.
        let round = (value * 1e3).round() / 1e3;
        let value = if (round - value).abs() < 3e-7 * value.abs() { round } else { value } as f32 + 0.0;
        let point = if value.fract() == 0.0 { ".0" } else { "" };
        match self {
            Molang | JavaScript => value.to_string(),
            Java => format!("{value}{point}F"),
            Cpp => format!("{value}{point}f"),
        }
    }

    pub fn flag(self, value: bool) -> String {
        if self == Molang { u8::from(value).to_string() } else { value.to_string() }
    }

    /// `text` has no quote or backslash.
    pub fn text(self, text: &str) -> String {
        if self == Molang { format!("'{text}'") } else { format!("\"{text}\"") }
    }

    pub fn start(self, start: &Start) -> String {
        match start {
            Start::Flag(flag) => self.flag(*flag),
            Start::Number(number) => self.number(*number),
            Start::Choice(choices) => self.text(&choices[0]),
        }
    }

    /// `name` is Molang's.
    pub(super) fn function(self, name: &str) -> String {
        let name = if self != Molang && name == "ln" { "log" } else { name };
        match (self, name) {
            (Molang, _) => format!("math.{name}"),
            (Java, "sin" | "cos" | "sqrt" | "abs") => format!("Mth.{name}"),
            (Java, "min" | "max") | (JavaScript, _) => format!("Math.{name}"),
            (Java, _) => format!("(float) Math.{name}"),
            (Cpp, "sin" | "cos") => format!("Mth::{name}"),
            // Windows' headers make macros of these two.
            (Cpp, "min" | "max") => format!("(std::{name})"),
            (Cpp, "abs" | "mod") => format!("f{name}f"),
            (Cpp, _) => format!("{name}f"),
        }
    }

    /// A node in the terms that the language has. `None` when it is so already. Molang's angles are degrees, and its
    /// age is in seconds, so each of its nodes that is left means that.
    pub(super) fn lower(self, formulas: &mut Formulas, node: &Node, operands: &[NodeId]) -> Option<NodeId> {
        let (f, a) = (formulas, operands.first().copied());
        let (to_degrees, to_radians) = if self == Molang { (180.0 / PI, PI / 180.0) } else { (1.0, 1.0) };
        Some(match (node, a) {
            (Node::Input(index), _) => match f.terms[*index] {
                term @ Term::Field(field) if self.term(term).is_none() => {
                    let value = field.access().as_f64(&f.start);
                    let start = if f.is_flag_term(term) { Start::Flag(value != 0.0) } else { Start::Number(value) };
                    let variable = f.variable(&format!("entity.{}", field.lua_name()?), start);
                    f.term(Term::Variable(variable))
                }
                term => {
                    let node = f.term(term);
                    f.times(node, if self == Molang && term == Term::Bob { 20.0 } else { 1.0 })
                }
            },
            (Node::Call { function, .. }, Some(time)) if self == Molang => ramps(f, *function, time),
            (Node::Call { function, .. }, Some(time)) => f.graph.call(*function, &[time], 1)[0],
            (&Node::Unary(op, _), Some(a)) => match op {
                Unary::Sin | Unary::Cos | Unary::Tan | Unary::SinOfDegrees => {
                    let angle = f.times(a, to_degrees * if op == Unary::SinOfDegrees { PI / 180.0 } else { 1.0 });
                    let [sine, cosine] = [Unary::Sin, Unary::Cos].map(|op| f.unary(op, angle));
                    if op == Unary::Tan {
                        f.binary(Binary::Divide, sine, cosine)
                    } else if op == Unary::Cos {
                        cosine
                    } else {
                        sine
                    }
                }
                Unary::Asin | Unary::Acos | Unary::Atan => {
                    let angle = f.unary(op, a);
                    f.times(angle, to_radians)
                }
                Unary::Log2 | Unary::Log10 => {
                    let natural = f.unary(Unary::Ln, a);
                    f.with(Binary::Divide, natural, if op == Unary::Log2 { LN_2 } else { LN_10 })
                }
                Unary::Sinh | Unary::Cosh | Unary::Tanh if self == Molang => hyperbolic(f, op, a),
                Unary::Trunc | Unary::Round if self != Molang => {
                    let half = if op == Unary::Round { 0.5 } else { 0.0 };
                    let (is_negative, below, above) = (f.with(Binary::Less, a, 0.0), f.plus(a, -half), f.plus(a, half));
                    let (below, above) = (f.unary(Unary::Ceil, below), f.unary(Unary::Floor, above));
                    f.select(is_negative, below, above)
                }
                _ => return None,
            },
            (Node::Binary(Binary::Atan2, ..), Some(a)) => {
                let angle = f.binary(Binary::Atan2, a, operands[1]);
                f.times(angle, to_radians)
            }
            (Node::Binary(Binary::Modulo, ..), Some(a)) => {
                let share = f.binary(Binary::Divide, a, operands[1]);
                let laps = f.unary(Unary::Floor, share);
                let whole = f.binary(Binary::Multiply, laps, operands[1]);
                f.binary(Binary::Subtract, a, whole)
            }
            _ => return None,
        })
    }
}

/// Molang has no lists of numbers, so a curve is the sum of its slopes.
fn ramps(f: &mut Formulas, curve: usize, time: NodeId) -> NodeId {
    let curve = f.curves[curve].clone();
    curve.windows(2).fold(f.constant(curve[0].1), |sum, pair| {
        let ((from, low), (to, high)) = (pair[0], pair[1]);
        let since = f.with(Binary::Subtract, time, from);
        let since = f.with(Binary::Max, since, 0.0);
        let within = f.with(Binary::Min, since, to - from);
        let rise = f.with(Binary::Multiply, within, (high - low) / (to - from));
        f.binary(Binary::Add, sum, rise)
    })
}

fn hyperbolic(f: &mut Formulas, op: Unary, a: NodeId) -> NodeId {
    // Past this, 32 bits overflow.
    let a = f.with(Binary::Min, a, 80.0);
    let a = f.with(Binary::Max, a, -80.0);
    let opposite = f.unary(Unary::Negate, a);
    let [up, down] = [a, opposite].map(|power| f.unary(Unary::Exp, power));
    let [difference, sum] = [Binary::Subtract, Binary::Add].map(|op| f.binary(op, up, down));
    match op {
        Unary::Tanh => f.binary(Binary::Divide, difference, sum),
        _ => f.times(if op == Unary::Sinh { difference } else { sum }, 0.5),
    }
}
