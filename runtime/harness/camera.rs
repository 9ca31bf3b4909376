//! The options of `snapshot`, and the picture that they ask for.

use super::arguments::entries;
use super::host::{Stage, TestHost};
use crate::block::Bounds;
use crate::id::did_you_mean;
use crate::render::headless::{Camera, GpuError, Headless, ViewName};
use crate::world::CHUNK;
use crate::{DrawList, Host, Image, Value, View};
use glam::{Affine3A, IVec3, Vec3};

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

    /// The frames side by side.
    pub fn picture(&self, headless: &Headless, frames: &[DrawList], camera: &Camera) -> Result<Image, GpuError> {
        let pictures =
            frames.iter().map(|list| headless.picture(list, camera, self.size)).collect::<Result<Vec<_>, _>>()?;
        let (width, height) = self.size;
        Ok(Image::from_fn(width * self.frames, height, |x, y| pictures[(x / width) as usize].pixel(x % width, y)))
    }

    /// One for all the frames. `None` when they show nothing.
    pub fn camera(&self, frames: &[DrawList]) -> Option<Camera> {
        let bounds = frames.iter().filter_map(DrawList::bounds).reduce(Bounds::union)?;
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

/// Every entity and, in the bundled world, every block that the test has placed.
pub(super) fn scene(host: &mut TestHost) -> DrawList {
    host.caught_up();
    let (runtime, mut list) = (&mut host.runtime, DrawList::default());
    let world = match &mut host.world {
        Stage::Bundled(world) => world,
        Stage::Own(world) => {
            runtime.draw(&world.entities(), &View::all(), &mut list);
            return list;
        }
    };
    runtime.draw(world.settled(), &View::all(), &mut list);
    let mut chunks: Vec<_> = world.chunks().collect();
    chunks.sort_by_key(IVec3::to_array);
    let cells = |chunk: IVec3| {
        (0..CHUNK.pow(3)).map(move |at| chunk * CHUNK + IVec3::new(at, at / CHUNK, at / CHUNK.pow(2)) % CHUNK)
    };
    for at in chunks.into_iter().flat_map(cells) {
        if let Ok(Some((id, facing))) = world.block(at) {
            runtime.draw_block(&id, facing, Affine3A::from_translation(at.as_vec3()), &mut list);
        }
    }
    list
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
