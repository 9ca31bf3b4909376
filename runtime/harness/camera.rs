//! The options of `snapshot`.

use super::arguments::entries;
use crate::block::Bounds;
use crate::id::did_you_mean;
use crate::render::headless::{Camera, ViewName, bounds_of};
use crate::{DrawList, Value};
use glam::Vec3;

const NAMES: [&str; 6] = ["from", "at", "size", "tolerance", "frames", "every"];
const MAX_SIDE: f32 = 4096.0;

pub(super) struct Framing {
    view: ViewName,
    from: Option<Vec3>,
    at: Option<Vec3>,
    pub size: (u32, u32),
    pub tolerance: f32,
    /// Pictures side by side, and the ticks between them.
    pub frames: u32,
    pub every: f64,
}

impl Framing {
    /// The error is a message for the test's author.
    pub fn read(options: &Value) -> Result<Self, String> {
        let mut framing = Self {
            view: ViewName::default(),
            from: None,
            at: None,
            size: (256, 256),
            tolerance: 0.001,
            frames: 1,
            every: 1.0,
        };
        for (name, value) in entries(options, "the options of `snapshot`")? {
            let wrong = |wanted: &str| format!("the `{name}` of `snapshot` must be {wanted}");
            let place = || format!("{{x, y, z}} or one of {}", ViewName::ALL.map(ViewName::name).join(", "));
            match (name, value) {
                ("from", Value::String(view)) => {
                    framing.view = ViewName::from_name(view).ok_or_else(|| wrong(&place()))?
                }
                ("from", _) => framing.from = Some(numbers(value).ok_or_else(|| wrong(&place()))?.into()),
                ("at", _) => framing.at = Some(numbers(value).ok_or_else(|| wrong("{x, y, z}"))?.into()),
                ("size", _) => {
                    let sides = size(value).filter(|sides| sides.iter().all(|side| (1.0..=MAX_SIDE).contains(side)));
                    let [width, height] =
                        sides.ok_or_else(|| wrong(&format!("a number or two, from 1 to {MAX_SIDE}")))?;
                    framing.size = (width as u32, height as u32);
                }
                ("tolerance", Value::Number(share @ 0.0..=1.0)) => framing.tolerance = *share as f32,
                ("tolerance", _) => return Err(wrong("from 0 to 1")),
                ("frames", Value::Number(count @ 1.0..=64.0)) if count.fract() == 0.0 => framing.frames = *count as u32,
                ("frames", _) => return Err(wrong("a whole number from 1 to 64")),
                ("every", Value::Number(ticks @ 1.0..)) if ticks.fract() == 0.0 => framing.every = *ticks,
                ("every", _) => return Err(wrong("a whole number of ticks, 1 or more")),
                _ => {
                    let help = did_you_mean(name, NAMES).unwrap_or_else(|| format!("it has {}", NAMES.join(", ")));
                    return Err(format!("`snapshot` has no option `{name}`; {help}"));
                }
            }
        }
        if (framing.size.0 * framing.frames) as f32 > MAX_SIDE {
            return Err(format!(
                "the frames of `snapshot` may be {MAX_SIDE} pixels wide in all; give a smaller `size`"
            ));
        }
        Ok(framing)
    }

    /// One for all the frames. `None` when they show nothing.
    pub fn camera(&self, frames: &[DrawList]) -> Option<Camera> {
        let bounds = frames.iter().filter_map(bounds_of).reduce(Bounds::union)?;
        Some(match (self.from, self.at) {
            (Some(from), at) => Camera::Looking { from, at: at.unwrap_or(bounds.centre()) },
            (None, Some(at)) => {
                let reach = (bounds.max - at).abs().max((bounds.min - at).abs());
                Camera::Fitted(self.view, Bounds { min: at - reach, max: at + reach })
            }
            (None, None) if frames.len() > 1 => Camera::Fitted(self.view, bounds),
            (None, None) => Camera::fitted(self.view, &frames[0]),
        })
    }
}

fn numbers<const N: usize>(value: &Value) -> Option<[f32; N]> {
    let Value::List(items) = value else { return None };
    let number = |item: &Value| item.as_number().map(|number| number as f32).filter(|number| number.is_finite());
    items.iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// `256`, `{320, 200}`, or `"320x200"` as on the command line.
fn size(value: &Value) -> Option<[f32; 2]> {
    match value {
        Value::Number(side) => Some([*side as f32; 2]),
        Value::String(text) => {
            text.split_once('x').and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]))
        }
        _ => numbers(value),
    }
}
