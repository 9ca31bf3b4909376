//! The quads on the device. A mesh is uploaded when first drawn, and dropped when nothing else holds it.

use super::heap::{Heap, Layout, Uploader};
use crate::block::BlockVertex;
use crate::model::{Mesh, Quad, Sides};
use crate::texture::TextureId;
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use std::ops::Range;
use std::sync::{Arc, Weak};

/// One quad, as `quad.wgsl` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PackedQuad {
    pub corners: [PackedCorner; 4],
    pub uvs: [Vec2; 4],
    /// 10 bits an axis.
    pub normal: u32,
    pub part: u32,
    pub sides: u32,
    /// For terrain alone. A mesh takes its instance's.
    pub texture: TextureId,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PackedCorner {
    pub position: Vec3,
    pub color: [u8; 4],
}

impl PackedQuad {
    pub const TEXELS: u32 = size_of::<Self>() as u32 / 16;

    pub fn of_block(vertices: &[BlockVertex; 4], origin: Vec3) -> Self {
        let corners = vertices.map(|vertex| {
            let [r, g, b] = vertex.tint.map(|tint| (u16::from(tint) * u16::from(vertex.light) / 255) as u8);
            PackedCorner { position: origin + Vec3::from(vertex.position), color: [r, g, b, 255] }
        });
        Self { corners, uvs: vertices.map(|vertex| vertex.uv.into()), texture: vertices[0].texture, ..Self::zeroed() }
    }

    fn new(quad: &Quad) -> Self {
        let normal = (quad.normal * 511.0 + 511.5).as_uvec3();
        Self {
            corners: quad.corners.map(|position| PackedCorner { position, color: [255; 4] }),
            uvs: quad.uvs,
            normal: normal.x | normal.y << 10 | normal.z << 20,
            part: quad.part as u32,
            sides: match quad.sides {
                Sides::Solid => 0,
                Sides::Plane => 1,
                Sides::FrontOnly => 2,
            },
            texture: TextureId::MISSING,
        }
    }
}

pub(super) struct GpuGeometry {
    pub heap: Heap,
    /// By key. The range is empty for a mesh that did not fit.
    meshes: foldhash::HashMap<u64, (Weak<Mesh>, Range<u32>)>,
}

impl GpuGeometry {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { heap: Heap::new(device, Layout::DATA), meshes: Default::default() }
    }

    pub fn drop_unused(&mut self) {
        for (_, (_, range)) in self.meshes.extract_if(|_, (mesh, _)| mesh.strong_count() == 0) {
            self.heap.free(range);
        }
    }

    /// Where a mesh's quads are.
    pub fn require(&mut self, gpu: Uploader, mesh: &Arc<Mesh>) -> Range<u32> {
        if let Some((_, range)) = self.meshes.get(&mesh.key()) {
            return range.clone();
        }
        let range = self.store(gpu, &mesh.quads().iter().map(PackedQuad::new).collect::<Vec<_>>());
        self.meshes.insert(mesh.key(), (Arc::downgrade(mesh), range.clone()));
        range
    }

    /// The caller frees the range, which is empty when the quads did not fit.
    pub fn store(&mut self, gpu: Uploader, quads: &[PackedQuad]) -> Range<u32> {
        let Some(range) = self.heap.allocate(gpu, quads.len() * PackedQuad::TEXELS as usize) else {
            tracing::warn!("the graphics device has no room for a mesh of {} quads", quads.len());
            return 0..0;
        };
        self.heap.write(gpu.queue, range.start, bytemuck::cast_slice(quads));
        range
    }
}
