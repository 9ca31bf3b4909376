//! Baked quads, as a renderer takes them.

use super::{Face, Sides};
use crate::value::next_revision;
use glam::{IVec2, Vec2, Vec3};

/// The quads of a model that share a texture. It never changes: a reload makes a new mesh with a new key.
#[derive(Debug)]
pub struct Mesh {
    key: u64,
    quads: Vec<Quad>,
    part_count: usize,
}

/// One face, in the space of its part.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Quad {
    /// Which of an instance's matrices moves it.
    pub part: usize,
    /// Counter-clockwise seen from outside. A triangle repeats a corner.
    pub corners: [Vec3; 4],
    /// In 0..1 of the texture, v down. Values outside wrap.
    pub uvs: [Vec2; 4],
    /// Unit length, outward.
    pub normal: Vec3,
    /// What its back needs.
    pub sides: Sides,
    /// An index into its part's cubes when `face` is set, else into its polygons.
    pub(crate) shape: usize,
    pub(crate) face: Option<Face>,
}

impl Quad {
    /// `None` for a face of no area.
    pub(crate) fn new(part: usize, corners: [Vec3; 4], uvs: [Vec2; 4], sides: Sides) -> Option<Self> {
        let across = (corners[2] - corners[0]).cross(corners[3] - corners[1]);
        let normal = across.try_normalize().filter(|_| across.length() > 1e-7)?;
        Some(Self { part, corners, uvs, normal, sides, shape: 0, face: None })
    }

    /// How far along a ray it is, when its corners have been moved to these, and the UV there.
    pub(crate) fn cast(&self, corners: [Vec3; 4], from: Vec3, direction: Vec3) -> Option<(f32, Vec2)> {
        [[0, 1, 2], [0, 2, 3]].into_iter().find_map(|triangle| {
            let [a, b, c] = triangle.map(|at| corners[at]);
            let (normal, turn) = ((b - a).cross(c - a), (from - a).cross(direction));
            let [distance, v, w] = [(from - a).dot(normal), (c - a).dot(turn), (a - b).dot(turn)]
                .map(|term| term / -direction.dot(normal));
            let uvs = triangle.map(|at| self.uvs[at]);
            (distance > 0.0 && v >= 0.0 && w >= 0.0 && v + w <= 1.0)
                .then(|| (distance, uvs[0] * (1.0 - v - w) + uvs[1] * v + uvs[2] * w))
        })
    }

    /// The first texel that it covers on a sheet of this size, and the one past its last. At least one, at most a sheet.
    pub(crate) fn texels(&self, sheet: IVec2) -> (IVec2, IVec2) {
        let uvs = self.uvs.map(|uv| uv * sheet.as_vec2());
        // A face that is off the sheet wraps, but no further than keeps the arithmetic small.
        let reach = sheet.as_vec2() * 64.0;
        let low = (uvs.into_iter().fold(Vec2::MAX, Vec2::min) + 1e-3).floor().clamp(-reach, reach).as_ivec2();
        (low, (uvs.into_iter().fold(Vec2::MIN, Vec2::max) - 1e-3).ceil().as_ivec2().clamp(low + 1, low + sheet))
    }
}

impl Mesh {
    pub(crate) fn new(quads: Vec<Quad>, part_count: usize) -> Self {
        Self { key: next_revision(), quads, part_count }
    }

    /// Unique within the process. Cache uploads by it.
    pub fn key(&self) -> u64 {
        self.key
    }

    /// Its faces, part by part.
    pub fn quads(&self) -> &[Quad] {
        &self.quads
    }

    /// How many matrices each instance of it has.
    pub fn part_count(&self) -> usize {
        self.part_count
    }
}
