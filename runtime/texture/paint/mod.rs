//! Paints a texture by part and face. It must not know Lua.
//!
//! A [`Painting`] records strokes, each a [`Stroke`] over the texels that a [`Brush`] selects. Recording finds every
//! mistake and pays for the work from a [`Budget`], so the pixels can be made later, and only if they are needed.

mod brush;
mod colour;
mod noise;
mod stamp;
mod stroke;
mod surface;

pub(crate) use brush::{Brush, Pick};
pub(crate) use colour::Colour;
pub(crate) use stamp::{EYE_STYLES, Stamp};
pub(crate) use stroke::{Pattern, Stroke};
pub(crate) use surface::Surface;

use super::Image;
use std::sync::Arc;

/// What is left of one pack's allowance of painting, in texels touched.
pub(crate) struct Budget(u64);

impl Budget {
    /// A few seconds of work, or a hundred and twenty strokes over the whole of a 512x512 sheet.
    const TEXELS: u64 = 1 << 25;
    /// What holding a brush, or one face in a brush, counts as.
    const OVERHEAD: u64 = 16;

    pub fn spend(&mut self, texels: u64) -> Result<(), String> {
        self.0 = self.0.checked_sub(texels.saturating_add(Self::OVERHEAD)).ok_or_else(|| {
            format!("this pack paints past the limit of {} texels over all its strokes; use a PNG file", Self::TEXELS)
        })?;
        Ok(())
    }

    /// Pays for making or narrowing a brush over this many faces.
    pub fn spend_on_faces(&mut self, count: usize) -> Result<(), String> {
        self.spend(count as u64 * Self::OVERHEAD)
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self(Self::TEXELS)
    }
}

pub(crate) struct Painting {
    surface: Arc<Surface>,
    strokes: Vec<(Brush, Stroke)>,
    /// What its strokes have taken from the budget.
    spent: u64,
}

impl Painting {
    /// A clear sheet, and a brush over all of its faces.
    pub fn new(surface: Surface, budget: &mut Budget) -> Result<(Self, Brush), String> {
        budget.spend(surface.size.as_u64vec2().element_product())?;
        budget.spend_on_faces(surface.patches.len())?;
        let surface = Arc::new(surface);
        Ok((Self { surface: surface.clone(), strokes: Vec::new(), spent: 0 }, Brush::all(surface)))
    }

    pub fn add(&mut self, brush: &Brush, stroke: Stroke, budget: &mut Budget) -> Result<(), String> {
        let cost = brush.cost().saturating_add(stroke.cost());
        budget.spend(cost)?;
        self.spent += cost;
        self.strokes.push((brush.clone(), stroke));
        Ok(())
    }

    /// Gives back what its strokes cost, so that one runaway script does not stop the rest of its pack from painting.
    pub fn abandon(self, budget: &mut Budget) {
        budget.0 += self.spent;
    }

    pub fn into_image(self) -> Image {
        let size = self.surface.size.as_uvec2();
        let mut image = Image::clear(size.x, size.y);
        // Faces may share texels. The first to reach one in a stroke decides it, so nothing is laid on twice.
        let mut last_stroke = vec![0; size.element_product() as usize];
        for (number, (brush, stroke)) in (1_u32..).zip(&self.strokes) {
            let bounds = brush.bounds();
            for texel in brush.texels() {
                let at = texel.on_sheet().rem_euclid(self.surface.size).as_uvec2();
                let last = &mut last_stroke[(at.y * size.x + at.x) as usize];
                let pixel = image.pixel_mut(at.x, at.y);
                if std::mem::replace(last, number) != number
                    && let Some(colour) = stroke.apply(&texel, bounds, Colour::from_bytes(*pixel))
                {
                    *pixel = colour.to_bytes();
                }
            }
        }
        image
    }
}
