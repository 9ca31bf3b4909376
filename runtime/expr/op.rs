//! The operations of a graph. Each is written once, and serves both single numbers and columns.
//!
//! A truth value is 1 or 0. Angles are radians.

use super::sine::sine_of_degrees;

/// What an operation reads: a number for each lane, or one for all of them.
#[derive(Clone, Copy)]
pub(super) enum Values<'a> {
    Each(&'a [f64]),
    All(f64),
}

impl Values<'_> {
    #[inline]
    pub fn at(self, lane: usize) -> f64 {
        match self {
            Self::Each(column) => column[lane],
            Self::All(value) => value,
        }
    }
}

#[inline(always)]
fn truth(holds: bool) -> f64 {
    if holds { 1.0 } else { 0.0 }
}

macro_rules! unary {
    (|$a:ident| $($(#[$doc:meta])* $name:ident => $value:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum Unary { $($(#[$doc])* $name,)* }

        impl Unary {
            pub fn apply(self, $a: f64) -> f64 {
                match self { $(Self::$name => $value,)* }
            }

            #[inline(always)]
            pub(super) fn apply_to_all(self, out: &mut [f64], a: &[f64]) {
                match self { $(Self::$name => for (out, &$a) in out.iter_mut().zip(a) { *out = $value },)* }
            }
        }
    };
}

macro_rules! binary {
    (|$a:ident, $b:ident| $($(#[$doc:meta])* $name:ident => $value:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum Binary { $($(#[$doc])* $name,)* }

        impl Binary {
            pub fn apply(self, $a: f64, $b: f64) -> f64 {
                match self { $(Self::$name => $value,)* }
            }

            #[inline(always)]
            pub(super) fn apply_to_all(self, out: &mut [f64], a: Values, b: Values) {
                use Values::{All, Each};
                match self { $(Self::$name => match (a, b) {
                    (Each(a), Each(b)) => for (out, (&$a, &$b)) in out.iter_mut().zip(a.iter().zip(b)) { *out = $value },
                    (Each(a), All($b)) => for (out, &$a) in out.iter_mut().zip(a) { *out = $value },
                    (All($a), Each(b)) => for (out, &$b) in out.iter_mut().zip(b) { *out = $value },
                    (All(a), All(b)) => out.fill(self.apply(a, b)),
                },)* }
            }
        }
    };
}

unary! { |a|
    Negate => -a,
    Abs => a.abs(),
    Not => truth(a == 0.0),
    Floor => a.floor(),
    Ceil => a.ceil(),
    Trunc => a.trunc(),
    /// Halves go away from zero.
    Round => a.round(),
    /// The nearest `f32`.
    Narrow => f64::from(a as f32),
    Sqrt => a.sqrt(),
    Sin => a.sin(),
    Cos => a.cos(),
    /// As Molang has it: an `f32`, and exact at every quarter turn.
    SinOfDegrees => sine_of_degrees(a).into(),
    Tan => a.tan(),
    Asin => a.asin(),
    Acos => a.acos(),
    Atan => a.atan(),
    Sinh => a.sinh(),
    Cosh => a.cosh(),
    Tanh => a.tanh(),
    Exp => a.exp(),
    Ln => a.ln(),
    Log2 => a.log2(),
    Log10 => a.log10(),
}

binary! { |a, b|
    Add => a + b,
    Subtract => a - b,
    Multiply => a * b,
    Divide => a / b,
    /// It has the sign of the second.
    Modulo => a - (a / b).floor() * b,
    /// It has the sign of the first.
    Remainder => a % b,
    Power => a.powf(b),
    Atan2 => a.atan2(b),
    /// The first, when either is NaN. So is `Max`.
    Min => if b < a { b } else { a },
    Max => if b > a { b } else { a },
    Less => truth(a < b),
    LessOrEqual => truth(a <= b),
    Equal => truth(a == b),
    /// Unlike `Equal`, it tells 0 from -0.
    Identical => truth(a.to_bits() == b.to_bits()),
    And => truth((a != 0.0) & (b != 0.0)),
    Or => truth((a != 0.0) | (b != 0.0)),
}

impl Unary {
    /// Whether an error in the last digit of its operand stays as small in its result. It does not in a sine,
    /// whose operand can be far larger than its result.
    pub(super) fn is_smooth(self) -> bool {
        matches!(self, Self::Negate | Self::Abs | Self::Atan | Self::Tanh)
    }
}

impl Binary {
    /// The same, for each of the two operands.
    pub(super) fn is_smooth(self) -> [bool; 2] {
        match self {
            Self::Add | Self::Subtract | Self::Multiply | Self::Min | Self::Max => [true, true],
            Self::Divide => [true, false],
            _ => [false, false],
        }
    }
}
