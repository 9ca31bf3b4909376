//! A model, its textures and a facing, to quads and boxes.

use super::model::{BlockModel, Cuboid, CuboidFace, HAIR};
use super::{Bounds, Side};
use crate::id::Id;
use crate::texture::TextureId;
use glam::{Vec2, Vec3};

/// A face's corners, counter-clockwise from outside, as (right, down) from its top left.
const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];

/// One face of a block, ready to draw. Its back is not meant to show.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BlockQuad {
    /// Counter-clockwise seen from outside.
    pub corners: [Vec3; 4],
    /// In 0..1 of its texture, v down. Values outside wrap.
    pub uvs: [Vec2; 4],
    /// Unit length, outward.
    pub normal: Vec3,
    /// The handle of its texture, which outlives reloads.
    pub texture: TextureId,
    /// The id of its texture.
    pub texture_name: Id,
    /// sRGB. Multiplies the texture.
    pub tint: [u8; 3],
    /// Multiplies its colour, by the way that it points: 0.4 to 1.
    pub shade: f32,
    /// The side whose neighbour can hide it.
    pub cull: Option<Side>,
    /// The side that it squarely points to, when it takes corner shading.
    pub(super) shaded_toward: Option<Side>,
}

/// A block in one facing.
#[derive(Debug)]
pub struct Shape {
    quads: Vec<BlockQuad>,
    boxes: Vec<Bounds>,
    outline: Bounds,
    /// A bit for each [`Side`].
    pub(super) covered: u8,
    /// True when every quad can be culled, so that a buried block has nothing to show.
    pub(super) can_vanish: bool,
}

/// What a block puts in its model's slots and tints, in their order.
#[derive(Debug, Hash)]
pub(super) struct Dress {
    pub textures: Vec<(Id, TextureId)>,
    pub tints: Vec<[u8; 3]>,
}

impl Shape {
    pub(super) fn bake(model: &BlockModel, dress: &Dress, facing: Side, collides: bool) -> Self {
        let mut shape =
            Self { quads: Vec::new(), boxes: Vec::new(), outline: Bounds::UNIT, covered: 0, can_vanish: true };
        let mut extremes = Vec::new();
        for cuboid in &model.cuboids {
            let in_cell = |corner| place(cuboid, facing, corner).clamp(Vec3::ZERO, Vec3::ONE);
            let Some(bounds) = Bounds::around(cuboid.bounds.corners().map(in_cell)) else { continue };
            extremes.extend([bounds.min, bounds.max]);
            let has_volume = |bounds: Bounds| (bounds.max - bounds.min).min_element() > HAIR;
            if collides && has_volume(cuboid.bounds) && has_volume(bounds) {
                shape.boxes.push(bounds);
            }
            for (side, face) in Side::ALL.into_iter().zip(&cuboid.faces) {
                let Some(quad) = face.as_ref().and_then(|face| quad(cuboid, side, face, dress, facing)) else {
                    continue;
                };
                if let Some(world) = quad.cull.filter(|&world| !cuboid.rotated && fills(bounds, world)) {
                    shape.covered |= 1 << world as u8;
                }
                shape.can_vanish &= quad.cull.is_some();
                shape.quads.push(quad);
            }
        }
        shape.outline = Bounds::around(extremes).unwrap_or(Bounds::UNIT);
        shape
    }

    /// Every face, before any is culled.
    pub fn quads(&self) -> &[BlockQuad] {
        &self.quads
    }

    /// What it collides by: the bounds of each cuboid that is not flat, within the block's own cell.
    pub fn boxes(&self) -> &[Bounds] {
        &self.boxes
    }

    /// The bounds of all its cuboids within its cell, for aiming at it.
    pub fn outline(&self) -> Bounds {
        self.outline
    }

    /// Whether it hides the touching face of a neighbour on this side that has the same render mode.
    pub fn covers(&self, side: Side) -> bool {
        self.covered & 1 << side as u8 != 0
    }
}

fn faced(facing: Side, point: Vec3) -> Vec3 {
    facing.turn(point - 0.5) + 0.5
}

fn place(cuboid: &Cuboid, facing: Side, corner: Vec3) -> Vec3 {
    faced(facing, cuboid.placement.transform_point3(corner))
}

/// Whether `bounds` reach the block's boundary on `side` and span its whole square.
fn fills(bounds: Bounds, side: Side) -> bool {
    let normal = side.normal();
    (0..3).all(|axis| {
        (normal[axis] > 0 || bounds.min[axis] <= HAIR) && (normal[axis] < 0 || bounds.max[axis] >= 1.0 - HAIR)
    })
}

/// `None` for a face of no area.
fn quad(cuboid: &Cuboid, side: Side, face: &CuboidFace, dress: &Dress, facing: Side) -> Option<BlockQuad> {
    let [right, down] = side.right_and_down();
    let world = Side::toward(facing.turn(side.normal().as_vec3()));
    // A face without `uv` wears what the cuboid has for the side that it ends up on, so grass stays on top.
    let look = if face.uv.is_some() { face } else { cuboid.faces[world as usize].as_ref().unwrap_or(face) };
    let signs = CORNERS.map(|at| side.normal().as_vec3() + (2.0 * at.x - 1.0) * right + (2.0 * at.y - 1.0) * down);
    let written = signs.map(|sign| Vec3::select(sign.cmpgt(Vec3::ZERO), cuboid.bounds.max, cuboid.bounds.min));
    let corners = written.map(|corner| place(cuboid, facing, corner));
    let across = (corners[2] - corners[0]).cross(corners[3] - corners[1]);
    let normal = across.try_normalize().filter(|_| across.length() > HAIR * HAIR * 1e3)?;

    let turned = |at: Vec2| (0..look.quarter_turns).fold(at, |at, _| Vec2::new(at.y, 1.0 - at.x));
    let uvs = std::array::from_fn(|i| match face.uv {
        Some([u1, v1, u2, v2]) => {
            let at = turned(CORNERS[i]);
            let along = if side.normal().y == 0 { 1.0 - at.x } else { at.x };
            Vec2::new(u1 + (u2 - u1) * along, v1 + (v2 - v1) * at.y)
        }
        None => {
            let offset = facing.turn(if cuboid.rescale { signs[i] / 2.0 } else { written[i] - 0.5 });
            turned(Vec2::from(world.right_and_down().map(|direction| 0.5 + offset.dot(direction))))
        }
    });

    let toward = Side::toward(normal);
    let shade = match toward {
        _ if !cuboid.shade => 1.0,
        Side::Top => 1.0,
        Side::North | Side::South => 0.8,
        Side::East | Side::West => 0.6,
        Side::Bottom => 0.4,
    };
    let (texture_name, texture) = dress.textures[look.slot].clone();
    Some(BlockQuad {
        corners,
        uvs,
        normal,
        texture,
        texture_name,
        tint: look.tint.map_or([255; 3], |tint| dress.tints[tint]),
        shade,
        cull: face.cull.then_some(world),
        shaded_toward: (cuboid.shade && normal.abs().max_element() > 0.999).then_some(toward),
    })
}
