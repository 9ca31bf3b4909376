//! An image that holds the frames of an animation, and the order that they play in.
//!
//! Each frame becomes a texture of its own, and the first has the image's name. So whatever does not play frames, such
//! as an exporter or a host's own renderer, still sees a picture of the right shape.

use super::{Image, Texture};
use crate::id::Id;
use foldhash::HashMap;
use std::sync::Arc;

/// In one loop. A fade takes one for each tick.
const MAX_STEPS: usize = 4096;
/// What a texture costs besides its pixels, taken high so that a small file cannot fill the table with tiny frames.
const MIN_FRAME_BYTES: usize = 16 << 10;

#[derive(Clone, Copy)]
pub(crate) struct FlipbookStep {
    /// Counted along each row of the image, from the top.
    pub frame: u32,
    /// How long it shows. Above 0.
    pub ticks: f32,
}

/// A frame, mixed `mix` 256ths of the way to the frame `next`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Picture {
    frame: u32,
    next: u32,
    mix: u32,
}

pub(crate) struct Flipbook {
    /// Pixels across and down one frame.
    frame_size: (u32, u32),
    columns: u32,
    /// Each with its ticks. At least one.
    pictures: Vec<(Picture, f32)>,
}

impl Flipbook {
    /// How many whole frames an image holds.
    pub fn frame_count(image: (u32, u32), frame: (u32, u32)) -> u32 {
        (image.0 / frame.0.max(1)).saturating_mul(image.1 / frame.1.max(1))
    }

    /// `fades` mixes each step into the next. The error is a message for the image's author.
    pub fn new(
        image: (u32, u32),
        frame_size: (u32, u32),
        steps: impl Iterator<Item = FlipbookStep>,
        fades: bool,
    ) -> Result<Self, String> {
        let (steps, count): (Vec<_>, _) = (steps.take(MAX_STEPS + 1).collect(), Self::frame_count(image, frame_size));
        if count == 0 || frame_size.0.min(frame_size.1) == 0 || steps.is_empty() {
            return Err(format!("a {}x{} image holds no frame of {}x{}", image.0, image.1, frame_size.0, frame_size.1));
        }
        if let Some(step) = steps.iter().find(|step| step.frame >= count) {
            return Err(format!("there is no frame {} among the image's {count}, which count from 0", step.frame));
        }
        let pictures =
            steps.iter().zip(steps.iter().cycle().skip(1)).flat_map(|(&FlipbookStep { frame, ticks }, next)| {
                let parts = if fades && next.frame != frame { (ticks as u32).clamp(1, 256) } else { 1 };
                (0..parts).map(move |part| {
                    let next = if part == 0 { frame } else { next.frame };
                    (Picture { frame, next, mix: part * 256 / parts }, ticks / parts as f32)
                })
            });
        let pictures: Vec<_> = pictures.take(MAX_STEPS + 1).collect();
        if pictures.len() > MAX_STEPS {
            return Err(format!("its loop is past the limit of {MAX_STEPS} steps"));
        }
        Ok(Self { frame_size, columns: image.0 / frame_size.0, pictures })
    }

    /// The most memory that its frames take.
    pub fn bytes(&self) -> usize {
        let distinct: foldhash::HashSet<_> = self.pictures.iter().map(|(picture, _)| picture).collect();
        distinct.len() * (self.frame_size.0 as usize * self.frame_size.1 as usize * 4).max(MIN_FRAME_BYTES)
    }

    /// The animated texture that takes the place of `whole`. The other frames are `<name>#1` and so on.
    pub fn cut(&self, whole: &Arc<Texture>) -> Arc<Texture> {
        let ((width, height), columns) = (self.frame_size, self.columns);
        let cut = |Picture { frame, next, mix }: Picture| {
            let whole = whole.clone();
            move || {
                Image::from_fn(width, height, |x, y| {
                    // An image that turns out to be damaged is replaced by a small one.
                    let image = whole.image();
                    let [from, to] = [frame, next].map(|at| {
                        let (x, y) = (at % columns * width + x, at / columns * height + y);
                        image.pixel(x % image.width(), y % image.height())
                    });
                    let mixed = |at: usize| ((u32::from(from[at]) * (256 - mix) + u32::from(to[at]) * mix) / 256) as u8;
                    [mixed(0), mixed(1), mixed(2), from[3]]
                })
            }
        };
        let (first, mut others, mut end) = (self.pictures[0].0, HashMap::default(), 0.0);
        let frames = self.pictures.iter().map(|&(picture, ticks)| {
            let name = Id::new(format!("{}#{}", whole.name(), others.len() + 1));
            let other = || others.entry(picture).or_insert_with(|| Texture::lazy(name, cut(picture))).clone();
            end += f64::from(ticks);
            (end, (picture != first).then(other))
        });
        Texture::of_file(whole.name().clone(), self.frame_size, frames.collect(), cut(first))
    }
}
