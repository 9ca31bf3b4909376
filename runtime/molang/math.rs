//! The `math.` functions. Angles are degrees.

use super::Ease;
use crate::expr::sine_of_degrees;
use crate::id::did_you_mean;

/// An unset variable, or the result of an error. Negative zero is 0 to all arithmetic, so only `??` pays for it.
pub(super) const UNSET: f32 = -0.0;

/// A value as a variable stores it: never unset, and never infinite.
#[inline]
pub(super) fn settled(value: f32) -> f32 {
    if value.is_finite() { value + 0.0 } else { 0.0 }
}

#[inline]
fn checked(value: f32) -> f32 {
    if value.is_finite() { value + 0.0 } else { UNSET }
}

#[inline]
pub(super) fn divide(a: f32, b: f32) -> f32 {
    checked(a / b)
}

#[inline]
pub(super) fn sin(degrees: f32) -> f32 {
    sine_of_degrees(degrees.into())
}

#[inline]
pub(super) fn cos(degrees: f32) -> f32 {
    sine_of_degrees(f64::from(degrees) + 90.0)
}

/// The same angle in [-180, 180).
pub(crate) fn min_angle(degrees: f32) -> f32 {
    if (-180.0..180.0).contains(&degrees) { degrees } else { (degrees + 180.0).rem_euclid(360.0) - 180.0 }
}

macro_rules! functions {
    ($($variant:ident $name:literal $count:literal),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(super) enum Function {
            $($variant,)*
            Ease(Ease),
            // These three answer queries that only compare their arguments.
            InRange,
            Near,
            Same,
            // GeckoLib's `/` and `%`, which give their left side when the right is 0.
            QuotientOrSelf,
            RemainderOrSelf,
        }

        const FUNCTIONS: &[(&str, Function, usize)] = &[$(($name, Function::$variant, $count)),*];
    };
}

functions! {
    Abs "abs" 1, Acos "acos" 1, Asin "asin" 1, Atan "atan" 1, Atan2 "atan2" 2, Ceil "ceil" 1, Clamp "clamp" 3,
    CopySign "copy_sign" 2, Cos "cos" 1, DieRoll "die_roll" 3, DieRollInteger "die_roll_integer" 3, Exp "exp" 1,
    Floor "floor" 1, HermiteBlend "hermite_blend" 1, InverseLerp "inverse_lerp" 3, Lerp "lerp" 3,
    LerpRotate "lerprotate" 3, Ln "ln" 1, Max "max" 2, Min "min" 2, MinAngle "min_angle" 1, Mod "mod" 2, Pi "pi" 0,
    Pow "pow" 2, Random "random" 2, RandomInteger "random_integer" 2, Round "round" 1, Sign "sign" 1, Sin "sin" 1,
    Sqrt "sqrt" 1, Trunc "trunc" 1,
}

impl Function {
    /// The function with this lower-case name, and how many arguments it takes.
    pub fn named(name: &str) -> Option<(Self, usize)> {
        let plain = FUNCTIONS.iter().find(|entry| entry.0 == name).map(|entry| (entry.1, entry.2));
        plain.or_else(|| Some((Self::Ease(Ease::named(name)?), 3)))
    }

    pub fn suggest(name: &str) -> Option<String> {
        let eases =
            ["in", "out", "in_out"].map(|ends| Ease::CURVE_NAMES.map(|curve| format!("math.ease_{ends}_{curve}")));
        let plain: Vec<_> = FUNCTIONS.iter().map(|entry| format!("math.{}", entry.0)).collect();
        did_you_mean(name, plain.iter().chain(eases.as_flattened()).map(String::as_str))
    }

    pub fn is_random(self) -> bool {
        matches!(self, Self::Random | Self::RandomInteger | Self::DieRoll | Self::DieRollInteger)
    }

    /// The machine rolls the random ones itself; here they give 0.
    #[inline]
    pub fn apply(self, [a, b, c]: [f32; 3]) -> f32 {
        checked(match self {
            Self::Abs => a.abs(),
            Self::Acos => a.acos().to_degrees(),
            Self::Asin => a.asin().to_degrees(),
            Self::Atan => a.atan().to_degrees(),
            Self::Atan2 => (a + 0.0).atan2(b + 0.0).to_degrees(),
            Self::Ceil => a.ceil(),
            Self::Clamp => a.max(b).min(c),
            Self::CopySign => a.copysign(b + 0.0),
            Self::Cos => cos(a),
            Self::Exp => a.exp(),
            Self::Floor => a.floor(),
            Self::HermiteBlend => a * a * (3.0 - 2.0 * a),
            Self::InverseLerp => (c - a) / (b - a),
            Self::Lerp => a + (b - a) * c,
            Self::LerpRotate => a + min_angle(b - a) * c,
            Self::Ln => a.ln(),
            Self::Max => a.max(b),
            Self::Min => a.min(b),
            Self::MinAngle => min_angle(a),
            Self::QuotientOrSelf | Self::RemainderOrSelf if b == 0.0 => a,
            Self::QuotientOrSelf => a / b,
            Self::Mod | Self::RemainderOrSelf => a % b,
            Self::Pi => std::f32::consts::PI,
            Self::Pow => a.powf(b),
            Self::Round => a.round(),
            Self::Sign if a > 0.0 => 1.0,
            Self::Sign => -1.0,
            Self::Sin => sin(a),
            Self::Sqrt => a.sqrt(),
            Self::Trunc => a.trunc(),
            Self::Ease(ease) => a + (b - a) * ease.at(c),
            Self::InRange => f32::from(b <= a && a <= c),
            Self::Near => f32::from((a - b).abs() <= 1e-6),
            Self::Same => f32::from(a == b),
            Self::Random | Self::RandomInteger | Self::DieRoll | Self::DieRollInteger => 0.0,
        })
    }
}
