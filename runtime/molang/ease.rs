//! Easing curves, for `math.ease_*` and for keyframes.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Curve {
    Quad,
    Cubic,
    Quart,
    Quint,
    Sine,
    Expo,
    Circ,
    Back,
    Elastic,
    Bounce,
}

/// Which ends of a segment are eased.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ends {
    In,
    Out,
    InOut,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ease(pub Ends, pub Curve);

const OVERSHOOT: f32 = 1.70158;

impl Ease {
    pub(super) const CURVE_NAMES: [&str; 10] =
        ["quad", "cubic", "quart", "quint", "sine", "expo", "circ", "back", "elastic", "bounce"];

    /// Reads `ease_in_out_quad` or `easeInOutQuad`.
    pub fn named(name: &str) -> Option<Self> {
        use Curve::*;
        let name = name.to_ascii_lowercase().replace('_', "");
        let ends = [("easeinout", Ends::InOut), ("easein", Ends::In), ("easeout", Ends::Out)];
        let (curve, ends) = ends.into_iter().find_map(|(prefix, ends)| Some((name.strip_prefix(prefix)?, ends)))?;
        let index = Self::CURVE_NAMES.iter().position(|known| *known == curve)?;
        Some(Self(ends, [Quad, Cubic, Quart, Quint, Sine, Expo, Circ, Back, Elastic, Bounce][index]))
    }

    /// The usual (Penner) curves, as Molang has them.
    pub fn at(self, t: f32) -> f32 {
        let both = self.0 == Ends::InOut;
        self.0.shape(t, |t| match self.1 {
            Curve::Quad => t * t,
            Curve::Cubic => t.powi(3),
            Curve::Quart => t.powi(4),
            Curve::Quint => t.powi(5),
            Curve::Sine => 1.0 - (t * FRAC_PI_2).cos(),
            Curve::Circ => 1.0 - (1.0 - t * t).max(0.0).sqrt(),
            Curve::Back => back(t, if both { OVERSHOOT * 1.525 } else { OVERSHOOT }),
            Curve::Bounce => 1.0 - bounce(1.0 - t, 0.25),
            Curve::Expo | Curve::Elastic if t == 0.0 => 0.0,
            Curve::Expo => (10.0 * (t - 1.0)).exp2(),
            Curve::Elastic => (10.0 * (t - 1.0)).exp2() * ((t - 1.0) * TAU / if both { 0.45 } else { 0.3 }).cos(),
        })
    }

    /// GeckoLib's curves, three of which take an amount.
    pub fn tuned(self, t: f32, amount: Option<f32>) -> f32 {
        match self.1 {
            Curve::Back => self.0.shape(t, |t| back(t, OVERSHOOT * amount.unwrap_or(1.0))),
            Curve::Bounce => self.0.shape(t, |t| bounce(t, amount.unwrap_or(0.5))),
            Curve::Elastic => {
                self.0.shape(t, |t| 1.0 - (t * FRAC_PI_2).cos().powi(3) * (t * amount.unwrap_or(1.0) * PI).cos())
            }
            _ => self.at(t),
        }
    }
}

impl Ends {
    fn shape(self, t: f32, ease_in: impl Fn(f32) -> f32) -> f32 {
        match self {
            Self::In => ease_in(t),
            Self::Out => 1.0 - ease_in(1.0 - t),
            Self::InOut if t < 0.5 => ease_in(2.0 * t) / 2.0,
            Self::InOut => 1.0 - ease_in(2.0 - 2.0 * t) / 2.0,
        }
    }
}

fn back(t: f32, overshoot: f32) -> f32 {
    t * t * ((overshoot + 1.0) * t - overshoot)
}

/// A fall to 1, then three rebounds, each `kept` times as high as the one before.
fn bounce(t: f32, kept: f32) -> f32 {
    let (middle, half_width, height) = match t * 22.0 {
        ..8.0 => (0.0, 8.0, 1.0),
        ..16.0 => (12.0, 4.0, kept),
        ..20.0 => (18.0, 2.0, kept * kept),
        _ => (21.0, 1.0, kept.powi(3)),
    };
    1.0 - height * (1.0 - ((t * 22.0 - middle) / half_width).powi(2))
}
