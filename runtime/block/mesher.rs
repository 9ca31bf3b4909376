//! A box of blocks to vertices, with hidden faces dropped and corners shaded. It knows no world and no GPU.

use super::{Block, BlockQuad, RenderMode, Shape, Side};
use crate::texture::{TextureId, Textures};
use bytemuck::{Pod, Zeroable};
use glam::{IVec3, UVec3, Vec3};
use std::sync::Weak;

/// The light in a corner that 0 to 3 blocks close in.
const CORNER_LIGHT: [f32; 4] = [1.0, 0.8, 0.68, 0.56];
const ALL_SIDES: u8 = 0b11_1111;

/// One corner of a quad in a [`ChunkMesh`].
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct BlockVertex {
    /// Blocks from the chunk's least corner.
    pub position: [f32; 3],
    /// In 0..1 of its own texture, v down. Values outside wrap.
    pub uv: [f32; 2],
    /// sRGB. Multiplies the texture.
    pub tint: [u8; 3],
    /// The face's shade times the corner's, out of 255. Multiplies the sRGB colour.
    pub light: u8,
    /// The same for all four corners. Saving the texture changes nothing here.
    pub texture: TextureId,
}

/// The faces that show in one chunk. Keep one and build it again, so that its memory is reused.
#[derive(Clone, Debug, Default)]
pub struct ChunkMesh {
    vertices: [Vec<BlockVertex>; 3],
    /// The table that its blocks' textures are in.
    #[cfg_attr(not(feature = "render"), allow(dead_code, reason = "only the renderer reads it"))]
    pub(crate) textures: Option<Weak<Textures>>,
}

#[derive(Clone, Copy, Default)]
struct Voxel<'a> {
    shape: Option<&'a Shape>,
    render: RenderMode,
    covered: u8,
}

/// A chunk and the shell of blocks around it.
struct Cells<'a> {
    cells: Vec<Voxel<'a>>,
    strides: IVec3,
}

impl ChunkMesh {
    /// Meshes the blocks at `0..size`. `block_at` gives a block and its facing, or `None` for air. It is asked once
    /// for each of those places, and for each that touches them, from -1 to `size`.
    pub fn build<'a>(&mut self, size: UVec3, mut block_at: impl FnMut(IVec3) -> Option<(&'a Block, Side)>) {
        self.vertices.iter_mut().for_each(Vec::clear);
        let mut textures = None;
        let size = size.as_ivec3();
        let padded = size + 2;
        let strides = IVec3::new(1, padded.x * padded.z, padded.x);
        let mut cells = Cells { cells: Vec::with_capacity(padded.element_product() as usize), strides };
        each_place(IVec3::NEG_ONE, size + 1, |at| {
            cells.cells.push(block_at(at).map_or_else(Voxel::default, |(block, facing)| {
                textures = textures.or_else(|| block.textures.get());
                let shape = block.shape(facing);
                Voxel { shape: Some(shape), render: block.render(), covered: shape.covered }
            }));
        });
        self.textures = textures.cloned();
        let steps = Side::ALL.map(|side| side.normal().dot(strides) as isize);
        each_place(IVec3::ZERO, size, |at| {
            let index = cells.index(at);
            let Voxel { shape: Some(shape), render, .. } = cells.cells[index] else { return };
            let mut hidden = 0;
            for side in Side::ALL {
                let neighbour = &cells.cells[index.wrapping_add_signed(steps[side as usize])];
                let covers = neighbour.render == render && neighbour.covered & 1 << side.opposite() as u8 != 0;
                hidden |= u8::from(covers) << side as u8;
            }
            if hidden == ALL_SIDES && shape.can_vanish {
                return;
            }
            for quad in shape.quads().iter().filter(|quad| quad.cull.is_none_or(|side| hidden & 1 << side as u8 == 0)) {
                self.push(render, at, quad, cells.corner_light(at, quad));
            }
        });
    }

    fn push(&mut self, render: RenderMode, at: IVec3, quad: &BlockQuad, light: [f32; 4]) {
        // The diagonal joins the lighter pair, or one dark corner would streak across the face.
        let order = if light[0] + light[2] < light[1] + light[3] { [1, 2, 3, 0] } else { [0, 1, 2, 3] };
        self.vertices[render as usize].extend(order.map(|i| BlockVertex {
            position: (quad.corners[i] + at.as_vec3()).into(),
            uv: quad.uvs[i].into(),
            tint: quad.tint,
            light: (quad.shade * light[i] * 255.0 + 0.5) as u8,
            texture: quad.texture,
        }));
    }

    /// Multiplies each vertex's tint by the sRGB light, from 0 to 1, that `light_at` gives for its position and its face's
    /// normal. Call it once after [`build`](Self::build).
    pub fn light(&mut self, mut light_at: impl FnMut(Vec3, Vec3) -> [f32; 3]) {
        for quad in self.vertices.iter_mut().flat_map(|vertices| vertices.as_chunks_mut::<4>().0) {
            let [a, b, c, d] = quad.map(|vertex| Vec3::from(vertex.position));
            let normal = (c - a).cross(d - b).normalize_or_zero();
            for vertex in quad {
                let light = light_at(vertex.position.into(), normal);
                vertex.tint =
                    std::array::from_fn(|at| (f32::from(vertex.tint[at]) * light[at].clamp(0.0, 1.0) + 0.5) as u8);
            }
        }
    }

    /// Four for each quad, counter-clockwise from outside. Draw triangles 0, 1, 2 and 0, 2, 3, and cull their backs.
    pub fn vertices(&self, mode: RenderMode) -> &[BlockVertex] {
        &self.vertices[mode as usize]
    }

    /// True when nothing shows.
    pub fn is_empty(&self) -> bool {
        self.vertices.iter().all(Vec::is_empty)
    }
}

/// In the order of [`Cells::strides`].
fn each_place(from: IVec3, until: IVec3, mut visit: impl FnMut(IVec3)) {
    for y in from.y..until.y {
        for z in from.z..until.z {
            for x in from.x..until.x {
                visit(IVec3::new(x, y, z));
            }
        }
    }
}

impl Cells<'_> {
    fn index(&self, at: IVec3) -> usize {
        (at + 1).dot(self.strides) as usize
    }

    fn blocks_light(&self, at: IVec3) -> bool {
        let cell = &self.cells[self.index(at)];
        cell.render == RenderMode::Solid && cell.covered == ALL_SIDES
    }

    /// Finds the light at the four corners of the cell in front of a quad, and blends it to the quad's own.
    fn corner_light(&self, at: IVec3, quad: &BlockQuad) -> [f32; 4] {
        let Some(side) = quad.shaded_toward else { return [1.0; 4] };
        let on_boundary = (quad.corners[0] - 0.5).dot(side.normal().as_vec3()) > 0.499;
        let front = if on_boundary { at + side.normal() } else { at };
        let [right, down] = side.right_and_down();
        let light = |across: Vec3, along: Vec3| {
            let (across, along) = (across.as_ivec3(), along.as_ivec3());
            let [a, b, corner] = [across, along, across + along].map(|step| self.blocks_light(front + step));
            CORNER_LIGHT[if a && b { 3 } else { usize::from(a) + usize::from(b) + usize::from(corner) }]
        };
        let [upper, lower] = [-down, down].map(|along| [light(-right, along), light(right, along)]);
        let mix = |[from, to]: [f32; 2], share: f32| from + (to - from) * share;
        quad.corners.map(|corner| {
            let [s, t] = [right, down].map(|direction| (0.5 + (corner - 0.5).dot(direction)).clamp(0.0, 1.0));
            mix([mix(upper, s), mix(lower, s)], t)
        })
    }
}
