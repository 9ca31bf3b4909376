//! A cube, and the quads that it unwraps to.

use super::rotation_matrix;
use crate::diagnostic::Span;
use glam::{BVec3, Vec2, Vec3};

/// How the back of a [`Quad`](crate::Quad) is to be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sides {
    /// As the material says.
    Solid,
    /// One of two faces in the same place. Lift it a hair along its normal, so that each shows from its own side.
    Plane,
    /// Part of an inside-out box, used for outlines. Its back is never drawn.
    FrontOnly,
}

/// A cube's faces, in the order of the face mask's bits. Left and right are the entity's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Face {
    Left,
    Right,
    Top,
    Bottom,
    Front,
    Back,
}

impl Face {
    pub const ALL: [Self; 6] = [Self::Left, Self::Right, Self::Top, Self::Bottom, Self::Front, Self::Back];

    pub fn name(self) -> &'static str {
        ["left", "right", "top", "bottom", "front", "back"][self as usize]
    }

    /// The cube's corners, as bits x, y, z, at the picture's top-left, top-right, bottom-right and bottom-left.
    fn corners(self) -> [u8; 4] {
        match self {
            Self::Left => [0b100, 0b101, 0b111, 0b110],
            Self::Right => [0b001, 0b000, 0b010, 0b011],
            Self::Top => [0b001, 0b101, 0b100, 0b000],
            Self::Bottom => [0b011, 0b111, 0b110, 0b010],
            Self::Front => [0b000, 0b100, 0b110, 0b010],
            Self::Back => [0b101, 0b001, 0b011, 0b111],
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct CubeDef {
    /// The name given to `addBox`.
    pub name: Option<String>,
    /// The least corner, in pixels from the part's pivot.
    pub corner: Vec3,
    /// May be fractional, zero or negative.
    pub size: Vec3,
    /// Moves each side out, and leaves the UVs alone.
    pub grow: Vec3,
    /// Exchanges the two ends of x, and so reflects the picture.
    pub mirror: bool,
    /// One bit for each [`Face`] that is drawn.
    pub mask: u8,
    /// Radians, about `pivot`.
    pub rotation: Vec3,
    /// Pixels from the part's pivot. `None` is the cube's centre.
    pub pivot: Option<Vec3>,
    pub uv: CubeUv,
    pub span: Option<Span>,
}

#[derive(Clone, Debug)]
pub(crate) enum CubeUv {
    /// The box unwrap, on the first slot.
    Box {
        /// Texels.
        offset: Vec2,
        /// Lays the unwrap out for the size rounded down, as Bedrock does.
        floor: bool,
        /// Flips the bottom face's v, as `addHumanoidBox` does.
        flip_bottom: bool,
    },
    /// By [`Face`]. A face that is `None` is not drawn.
    Faces(Box<[Option<FaceUv>; 6]>),
}

/// A face's rectangle on its sheet. Reversed ends flip the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FaceUv {
    /// The texel at the corner that the box unwrap puts top-left.
    pub from: Vec2,
    /// The texel at the opposite corner.
    pub to: Vec2,
    /// Turns the picture clockwise, as seen from outside the cube before mirroring.
    pub quarter_turns: u8,
    pub slot: usize,
}

impl FaceUv {
    /// The texels at the corners that the box unwrap puts top-left, top-right, bottom-right and bottom-left.
    pub fn corners(self, face: Face) -> [Vec2; 4] {
        let Self { from, to, quarter_turns, .. } = self;
        let mut uvs = [from, Vec2::new(to.x, from.y), to, Vec2::new(from.x, to.y)];
        // The bottom is the one face whose picture is laid out as seen from inside.
        let seen_from_inside = face == Face::Bottom;
        let turns = usize::from(quarter_turns % 4);
        uvs.rotate_right(if seen_from_inside { (4 - turns) % 4 } else { turns });
        uvs
    }
}

/// One face of a cube, counter-clockwise seen from outside.
pub(super) struct CubeQuad {
    pub corners: [Vec3; 4],
    /// Texels.
    pub uvs: [Vec2; 4],
    pub slot: usize,
}

impl CubeDef {
    pub const ALL_FACES: u8 = 0b11_1111;

    /// A plain box-unwrapped cube.
    pub fn new(corner: Vec3, size: Vec3, offset: Vec2) -> Self {
        Self {
            name: None,
            corner,
            size,
            grow: Vec3::ZERO,
            mirror: false,
            mask: Self::ALL_FACES,
            rotation: Vec3::ZERO,
            pivot: None,
            uv: CubeUv::Box { offset, floor: false, flip_bottom: false },
            span: None,
        }
    }

    /// Where a face is on the sheet, or `None` when it is not drawn.
    pub fn face_uv(&self, face: Face) -> Option<FaceUv> {
        if self.mask >> face as u8 & 1 == 0 {
            return None;
        }
        let (offset, floor, flip_bottom) = match &self.uv {
            CubeUv::Faces(faces) => return faces[face as usize],
            CubeUv::Box { offset, floor, flip_bottom } => (*offset, *floor, *flip_bottom),
        };
        let [w, h, d] = if floor { (self.size + 1e-7).floor() } else { self.size }.to_array();
        let [u, v, du, dv] = match face {
            Face::Left => [d + w, d, d, h],
            Face::Right => [0.0, d, d, h],
            Face::Top => [d, 0.0, w, d],
            Face::Bottom if flip_bottom => [d + w, d, w, -d],
            Face::Bottom => [d + w, 0.0, w, d],
            Face::Front => [d, d, w, h],
            Face::Back => [2.0 * d + w, d, w, h],
        };
        let from = offset + Vec2::new(u, v);
        Some(FaceUv { from, to: from + Vec2::new(du, dv), quarter_turns: 0, slot: 0 })
    }

    pub fn pivot_or_centre(&self) -> Vec3 {
        self.pivot.unwrap_or(self.corner + self.size / 2.0)
    }

    pub(super) fn sides(&self) -> Sides {
        let grown = self.size + 2.0 * self.grow;
        if grown.abs().min_element() < 1e-6 {
            Sides::Plane
        } else if self.size.min_element() < 0.0 && grown.element_product() < 0.0 {
            Sides::FrontOnly
        } else {
            Sides::Solid
        }
    }

    pub(super) fn quad(&self, face: Face) -> Option<CubeQuad> {
        let uv = self.face_uv(face)?;
        let (low, high) = (self.corner - self.grow, self.corner + self.size + self.grow);
        let mut corners = face.corners().map(|bits| {
            Vec3::select(
                BVec3::new((bits & 0b100 != 0) != self.mirror, bits & 0b010 != 0, bits & 0b001 != 0),
                high,
                low,
            )
        });
        if self.rotation != Vec3::ZERO {
            let (turn, pivot) = (rotation_matrix(self.rotation), self.pivot_or_centre());
            corners = corners.map(|corner| pivot + turn * (corner - pivot));
        }
        let mut uvs = uv.corners(face);
        if (face == Face::Bottom) == self.mirror {
            corners.reverse();
            uvs.reverse();
        }
        Some(CubeQuad { corners, uvs, slot: uv.slot })
    }
}
