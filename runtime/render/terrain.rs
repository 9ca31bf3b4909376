//! The chunks on the device.

use super::Scene;
use super::blended::Blended;
use super::frame::GpuFrame;
use super::geometry::{GpuGeometry, PackedQuad};
use super::heap::Uploader;
use super::job::{Job, TERRAIN};
use super::pipelines::Pipeline;
use crate::block::{ChunkMesh, RenderMode};
use crate::defs::{Blend, Material};
use crate::texture::TextureId;
use glam::{IVec3, Vec3};
use std::ops::Range;

#[derive(Default)]
pub(super) struct GpuTerrain {
    chunks: foldhash::HashMap<IVec3, GpuChunk>,
    /// The chunks in view, the nearest first, so that they hide the rest before it is shaded.
    shown: Vec<(f32, IVec3)>,
}

struct GpuChunk {
    /// Its solid, cutout and translucent quads.
    quads: [Range<u32>; 3],
    /// Of each translucent quad.
    centres: Vec<Vec3>,
    textures: Vec<TextureId>,
    low: Vec3,
    high: Vec3,
}

impl GpuTerrain {
    pub fn set(&mut self, gpu: Uploader, geometry: &mut GpuGeometry, key: IVec3, mesh: &ChunkMesh) {
        let quads = [RenderMode::Solid, RenderMode::Cutout, RenderMode::Translucent].map(|mode| {
            mesh.vertices(mode)
                .as_chunks()
                .0
                .iter()
                .map(|corners| PackedQuad::of_block(corners, key.as_vec3()))
                .collect::<Vec<_>>()
        });
        self.remove(geometry, key);
        let corners = quads.iter().flatten().flat_map(|quad| quad.corners).map(|corner| corner.position);
        let Some(low) = corners.clone().reduce(Vec3::min) else { return };
        let high = corners.fold(low, Vec3::max);
        let mut textures: Vec<_> = quads.iter().flatten().map(|quad| quad.texture).collect();
        textures.sort_unstable();
        textures.dedup();
        textures.shrink_to_fit();
        let centre = |quad: &PackedQuad| quad.corners.iter().map(|corner| corner.position).sum::<Vec3>() / 4.0;
        let centres = quads[2].iter().map(centre).collect();
        let quads = quads.map(|quads| geometry.store(gpu, &quads));
        self.chunks.insert(key, GpuChunk { quads, centres, textures, low, high });
    }

    pub fn remove(&mut self, geometry: &mut GpuGeometry, key: IVec3) {
        for range in self.chunks.remove(&key).into_iter().flat_map(|chunk| chunk.quads) {
            geometry.heap.free(range);
        }
    }

    pub fn cull(&mut self, scene: &Scene) {
        let (may_show, remoteness) = (scene.may_show(), scene.remoteness());
        let shown = self.chunks.iter().filter(|(_, chunk)| may_show(chunk.low, chunk.high));
        self.shown.clear();
        self.shown.extend(shown.map(|(key, chunk)| (remoteness(chunk.low.midpoint(chunk.high)), *key)));
        self.shown.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.to_array().cmp(&b.1.to_array())));
    }

    fn shown(&self) -> impl Iterator<Item = &GpuChunk> {
        self.shown.iter().map(|(_, key)| &self.chunks[key])
    }

    pub fn textures(&self) -> impl Iterator<Item = TextureId> {
        self.shown().flat_map(|chunk| chunk.textures.iter().copied())
    }

    pub fn draw(&self, frame: &mut GpuFrame, blended: &mut Blended, remoteness: impl Fn(Vec3) -> f32) {
        let job = |blend| Job {
            flags: TERRAIN | Material { blend, cull: true, ..Material::default() }.flags(),
            ..Job::default()
        };
        for chunk in self.shown() {
            frame.draw_instances(Pipeline::SolidTerrain, chunk.quads[0].clone(), job(Blend::Opaque), 0, 1);
        }
        for chunk in self.shown() {
            frame.draw_instances(Pipeline::CutoutTerrain, chunk.quads[1].clone(), job(Blend::Cutout), 0, 1);
            for (quad, centre) in chunk.quads[2].clone().step_by(PackedQuad::TEXELS as usize).zip(&chunk.centres) {
                blended.add_quad(Job { quad, ..job(Blend::Translucent) }, remoteness(*centre));
            }
        }
    }
}
