//! What a stroke does to each texel that it reaches.

use super::noise::{blobs, random};
use super::surface::{Texel, outward};
use super::{Colour, Stamp};
use crate::model::Face;
use glam::{IVec2, Vec3};

pub(crate) struct Stroke {
    pub pattern: Pattern,
    /// How strongly the paint is mottled and shaded. 0 is flat and 1 usual.
    pub grain: f32,
    pub seed: u32,
}

/// Sizes are in pixels.
pub(crate) enum Pattern {
    Fill(Colour),
    /// Blotches over about `amount` of the area.
    Noise {
        colour: Colour,
        amount: f32,
        size: Vec3,
    },
    /// Across all that the brush selects.
    Gradient {
        from: Colour,
        to: Colour,
        toward: Face,
    },
    /// Slices of the model, one after another along `axis`.
    Stripes {
        colour: Colour,
        axis: usize,
        width: f32,
        gap: f32,
        offset: f32,
        wobble: f32,
    },
    Spots {
        colour: Colour,
        size: i32,
        spacing: i32,
    },
    /// Draws the mortar, and gives each brick a tone of its own.
    Bricks {
        mortar: Colour,
        size: IVec2,
    },
    Stamp(Stamp),
    Shade(f32),
    Erase,
}

impl Stroke {
    /// What keeping it costs, in texels.
    pub(super) fn cost(&self) -> u64 {
        if let Pattern::Stamp(stamp) = &self.pattern { 8 * stamp.texel_count() } else { 0 }
    }

    /// The texel's new colour, or `None` where the pattern misses it. `bounds` are the brush's.
    pub(super) fn apply(&self, texel: &Texel, bounds: (Vec3, Vec3), below: Colour) -> Option<Colour> {
        let noise = |size: Vec3, seed: u32| blobs(texel.place, size, texel.patch.period, self.seed.wrapping_add(seed));
        let colour = match self.pattern {
            Pattern::Fill(colour) => colour,
            Pattern::Noise { colour, amount, size } => (noise(size, 100) < amount).then_some(colour)?,
            Pattern::Gradient { from, to, toward } => {
                const STEPS: f32 = 5.0;
                let [a, b, here] = [bounds.0, bounds.1, texel.place].map(|place| place.dot(outward(toward)));
                let share = (here - a.min(b)) / (a - b).abs().max(1e-3);
                // A few bands with frayed edges look drawn; a smooth ramp looks like plastic.
                let fray = (noise(Vec3::ONE, 200) - 0.5) * 0.7 * self.grain.min(1.0);
                from.mix(to, (share * STEPS + fray).round() / STEPS)
            }
            Pattern::Stripes { colour, axis, width, gap, offset, wobble } => {
                let sway = (noise(Vec3::splat(3.0), 300) - 0.5) * 2.0 * wobble;
                let along = texel.place[axis] - bounds.0[axis] + 0.25 - offset + sway;
                (along.rem_euclid(width + gap) < width).then_some(colour)?
            }
            Pattern::Spots { colour, size, spacing } => self.in_spot(texel, size, spacing).then_some(colour)?,
            Pattern::Bricks { mortar, size } => {
                let course = texel.cell.y / size.y;
                let along = (texel.cell.x + course % 2 * (size.x / 2)) % texel.patch.size.x.max(size.x);
                if texel.cell.y % size.y < size.y - 1 && along % size.x < size.x - 1 {
                    let tone = random(IVec2::new(along / size.x, course).extend(texel.patch.face as i32), self.seed);
                    let lit_edge = if texel.cell.y % size.y == 0 { 0.06 } else { 0.0 };
                    return Some(below.shaded(((tone - 0.6) * 0.2 + lit_edge) * self.grain));
                }
                mortar
            }
            Pattern::Stamp(ref stamp) => stamp.colour_at(texel)?,
            Pattern::Shade(amount) => return Some(below.shaded(amount)),
            Pattern::Erase => return Some(Colour::CLEAR),
        };
        Some(if self.grain == 0.0 { colour } else { colour.shaded(self.tone(texel) * self.grain) }.over(below))
    }

    /// The light and shade that an artist would add: a few tones in small clumps, darker toward the foot of each box.
    fn tone(&self, texel: &Texel) -> f32 {
        const STEP: f32 = 0.05;
        let patch = texel.patch;
        let noise = |size: f32, seed| blobs(texel.place, Vec3::splat(size), patch.period, self.seed ^ seed) - 0.5;
        let mottle = noise(2.5, 0x5a) * 1.5 + noise(1.0, 0xa5) * 1.1;
        let (above, beneath) = (texel.depth_from(Face::Top), texel.depth_from(Face::Bottom));
        let light = if patch.period.is_some() || above + beneath < 2.5 {
            0.0
        } else {
            0.6 - 1.9 * above / (above + beneath) - if beneath < 1.0 { 0.7 } else { 0.0 }
        };
        (mottle + light).round() * STEP
    }

    /// One spot to a cell of a grid that is fitted to the face, so that no edge cuts a spot in two.
    fn in_spot(&self, texel: &Texel, size: i32, spacing: i32) -> bool {
        let (patch, face) = (texel.patch, texel.patch.size);
        let cells = ((face + spacing / 2) / spacing).max(IVec2::ONE);
        let cell = texel.cell * cells / face;
        let edge = |cell: IVec2| (cell * face + cells - 1) / cells;
        let key = cell.extend(((patch.part * 64 + patch.shape) * 6 + patch.face as usize) as i32);
        let roll = |which: u32| random(key, self.seed.wrapping_mul(4).wrapping_add(which));
        let size = if size > 1 && roll(0) < 0.35 { size - 1 } else { size };
        let room = edge(cell + 1) - edge(cell) - size;
        // A face smaller than the grid gets a spot only as often as its area deserves.
        let deserved = face.as_vec2().element_product() / (spacing as f32).powi(2);
        if room.min_element() < 0 || roll(1) > deserved {
            return false;
        }
        let corner = edge(cell) + (room.as_vec2() * glam::Vec2::new(roll(2), roll(3))).round().as_ivec2();
        let radius = size as f32 / 2.0;
        ((texel.cell - corner).as_vec2() + 0.5 - radius).length() < radius - 0.05
    }
}
