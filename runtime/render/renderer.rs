//! The renderer's calls, in the order that a host makes them.

use super::blended::Blended;
use super::frame::GpuFrame;
use super::geometry::GpuGeometry;
use super::heap::Uploader;
use super::images::Images;
use super::job::{Job, LIT, SOLID_TEXELS};
use super::pipelines::{Pipeline, Pipelines};
use super::terrain::GpuTerrain;
use super::{Scene, Target};
use crate::block::ChunkMesh;
use crate::defs::Blend;
use crate::dispatch::{Batch, DrawList, Instance};
use crate::texture::Textures;
use glam::IVec3;
use std::sync::{Arc, Weak};

/// Draws mobs, blocks, chunks and shadows. It owns no device, surface or pass, and needs no more than WebGL 2's limits.
///
/// Meshes and textures are uploaded when first drawn and replaced when a reload changes them. After losing the
/// device, make a new renderer. For two cameras in one submission, make one for each.
pub struct Renderer {
    target: Target,
    pipelines: Pipelines,
    geometry: GpuGeometry,
    images: Images,
    /// Those of the latest list or chunk that had any. A list that nothing was drawn into has none.
    textures: Arc<Textures>,
    terrain: GpuTerrain,
    frame: GpuFrame,
    blended: Blended,
    /// For each batch of matrices in this frame: its address in memory, and its address on the device.
    uploaded: Vec<(usize, u32)>,
    lit: Vec<Instance>,
    shadows: Vec<[f32; 8]>,
    /// The scene, then each draw call, `uniform_stride` bytes apart.
    uniform_bytes: Vec<u8>,
    uniform_stride: usize,
    bound: Option<BindGroup>,
}

/// A bind group, and what it was made from.
struct BindGroup {
    group: wgpu::BindGroup,
    uniforms: wgpu::Buffer,
    heaps: [wgpu::Texture; 3],
}

/// The shader has no use for an instance's entity, so its light goes in that place.
fn with_lights<'a>(batch: &Batch, lit: &'a mut Vec<Instance>) -> &'a [Instance] {
    let lights = batch.lights().iter().chain(std::iter::repeat(&[255; 3]));
    lit.clear();
    lit.extend(
        batch
            .instances()
            .iter()
            .zip(lights)
            .map(|(own, &[r, g, b])| Instance { entity: u32::from_le_bytes([r, g, b, 0]), ..*own }),
    );
    lit
}

impl Renderer {
    /// A renderer for passes whose attachments are as `target` says.
    pub fn new(device: &wgpu::Device, target: Target) -> Self {
        Self {
            target,
            pipelines: Pipelines::new(device, &target),
            geometry: GpuGeometry::new(device),
            images: Images::new(device),
            textures: Arc::default(),
            terrain: GpuTerrain::default(),
            frame: GpuFrame::new(device),
            blended: Blended::default(),
            uploaded: Vec::new(),
            lit: Vec::new(),
            shadows: Vec::new(),
            uniform_bytes: Vec::new(),
            uniform_stride: device.limits().min_uniform_buffer_offset_alignment.max(256) as usize,
            bound: None,
        }
    }

    /// Keeps a chunk whose least corner is at `origin`, in place of any that was there, and draws it in each frame
    /// that has it in view.
    pub fn set_chunk(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, origin: IVec3, mesh: &ChunkMesh) {
        self.textures = mesh.textures.as_ref().and_then(Weak::upgrade).unwrap_or_else(|| self.textures.clone());
        self.terrain.set(Uploader { device, queue }, &mut self.geometry, origin, mesh);
    }

    /// Drops the chunk at `origin`, if there is one.
    pub fn remove_chunk(&mut self, origin: IVec3) {
        self.terrain.remove(&mut self.geometry, origin);
    }

    /// Uploads a frame. Call it before beginning the pass, and submit that pass before calling it again.
    pub fn prepare(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, list: &DrawList, scene: &Scene) {
        let gpu = Uploader { device, queue };
        self.geometry.drop_unused();
        self.terrain.cull(scene);
        if list.revision != 0 {
            self.textures = list.textures.clone();
        }
        self.images.begin_frame(gpu, &self.textures);
        let worn = list.batches().flat_map(Batch::instances).map(|instance| instance.texture);
        worn.chain(self.terrain.textures()).for_each(|id| self.images.require(gpu, &self.textures, id));

        self.frame.begin();
        if self.plan(gpu, list, scene).is_none() {
            tracing::warn!("the graphics device has no room for all of this frame, so some of it is not drawn");
        }
        self.frame.flush(gpu);
        self.write_uniforms(gpu, scene);
    }

    /// Draws what was last prepared. Call it after drawing your own opaque things, since some of this blends.
    ///
    /// It changes the pass's pipeline, index buffer and bind group 0.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        let Some(bound) = &self.bound else { return };
        pass.set_index_buffer(self.pipelines.indices.slice(..), wgpu::IndexFormat::Uint16);
        let mut current = None;
        for (slot, call) in (1..).zip(&self.frame.calls) {
            if current.replace(call.pipeline) != Some(call.pipeline) {
                pass.set_pipeline(self.pipelines.get(call.pipeline));
            }
            pass.set_bind_group(0, &bound.group, &[slot * self.uniform_stride as u32]);
            pass.draw_indexed(0..6 * call.quads, 0, 0..call.instances);
        }
    }

    /// How many draw calls the prepared frame takes: one for each mesh and layer, one for all shadows, two for all
    /// that blends, and up to two for each chunk in view.
    pub fn draw_calls(&self) -> usize {
        self.frame.calls.len()
    }

    /// Bytes of the device's memory that it holds for meshes, textures and frames.
    pub fn device_memory(&self) -> u64 {
        self.geometry.heap.bytes() + self.images.heap.bytes() + self.frame.heap.bytes()
    }

    /// Fills the frame with data and draw calls. `None` when it ran out of room.
    fn plan(&mut self, gpu: Uploader, list: &DrawList, scene: &Scene) -> Option<()> {
        self.frame.push(gpu, self.images.table())?;
        self.blended.clear();
        self.terrain.draw(&mut self.frame, &mut self.blended, scene.remoteness());

        let mut start = 0;
        self.uploaded.clear();
        let draws_with = |a: &Batch, b: &Batch| {
            (a.mesh.key(), a.material, a.shares_matrices) == (b.mesh.key(), b.material, b.shares_matrices)
        };
        for run in list.batches.chunk_by(draws_with) {
            self.plan_run(gpu, &list.batches, start..start + run.len(), scene)?;
            start += run.len();
        }

        if scene.shadows && self.target.has_color {
            self.shadows.clear();
            self.shadows.extend(list.shadows().iter().map(|shadow| {
                let [x, y, z] = shadow.position.to_array();
                [x, y, z, shadow.radius, shadow.opacity, 0.0, 0.0, 0.0]
            }));
            let first = self.frame.end();
            self.frame.push(gpu, &self.shadows)?;
            self.frame.draw_list(Pipeline::Shadow, first, self.shadows.len() as u32, 0);
        }

        let sorted = self.blended.sort(&list.batches, scene.remoteness());
        let first = self.frame.end();
        self.frame.push(gpu, sorted)?;
        // Opaque texels write depth first, since no order of whole quads is right for boxes that cut through each other.
        self.frame.draw_list(Pipeline::Cutout, first, sorted.len() as u32, SOLID_TEXELS);
        if self.target.has_color {
            self.frame.draw_list(Pipeline::Blended, first, sorted.len() as u32, 0);
        }
        Some(())
    }

    /// Plans neighbouring batches of one mesh and material as one.
    fn plan_run(&mut self, gpu: Uploader, batches: &[Batch], run: std::ops::Range<usize>, scene: &Scene) -> Option<()> {
        let members = &batches[run.clone()];
        let count = members.iter().map(|batch| batch.instances.len() as u32).sum();
        if count == 0 {
            return Some(());
        }
        let Batch { mesh, material, .. } = &members[0];
        let quads = self.geometry.require(gpu, mesh);
        if quads.is_empty() {
            return Some(());
        }
        let instance = self.frame.end();
        let is_lit = members.iter().any(|batch| !batch.lights().is_empty());
        for batch in members {
            self.frame.push(gpu, if is_lit { with_lights(batch, &mut self.lit) } else { batch.instances() })?;
        }
        let matrices = self.upload_matrices(gpu, members)?;
        let mut job =
            Job { quad: quads.start, instance, matrices, flags: material.flags() | if is_lit { LIT } else { 0 } };

        let stride = 3 * mesh.part_count() as u32;
        if matches!(material.blend, Blend::Opaque | Blend::Cutout) {
            self.frame.draw_instances(Pipeline::Cutout, quads, job, stride, count);
            return Some(());
        }
        for at in run {
            self.blended.add_batch(batches, at, job, scene.remoteness());
            job.instance += 2 * batches[at].instances.len() as u32;
            job.matrices += stride * batches[at].instances.len() as u32;
        }
        Some(())
    }

    /// Gives the address of the batches' matrices, end to end. A layer finds its base model's there already.
    fn upload_matrices(&mut self, gpu: Uploader, batches: &[Batch]) -> Option<u32> {
        let filled = batches.iter().map(Batch::matrices).filter(|matrices| !matrices.is_empty());
        let places = filled.clone().map(|matrices| matrices.as_ptr().addr());
        if batches[0].shares_matrices {
            let count = places.clone().count().max(1);
            let holds_them = |run: &&[(usize, u32)]| run.iter().map(|(place, _)| *place).eq(places.clone());
            if let Some(run) = self.uploaded.windows(count).rfind(holds_them) {
                return Some(run[0].1);
            }
        }
        let first = self.frame.end();
        for (place, matrices) in places.zip(filled) {
            self.uploaded.push((place, self.frame.end()));
            self.frame.push(gpu, matrices)?;
        }
        Some(first)
    }

    fn write_uniforms(&mut self, gpu: Uploader, scene: &Scene) {
        let scene = scene.uniform(&self.target);
        let draws = self.frame.calls.iter().map(|call| bytemuck::bytes_of(&call.uniform));
        self.uniform_bytes.clear();
        for bytes in [bytemuck::bytes_of(&scene)].into_iter().chain(draws) {
            self.uniform_bytes.extend_from_slice(bytes);
            self.uniform_bytes.resize(self.uniform_bytes.len().next_multiple_of(self.uniform_stride), 0);
        }

        let size = self.uniform_bytes.len() as u64;
        let heaps = [&self.geometry.heap, &self.frame.heap, &self.images.heap].map(|heap| heap.texture());
        self.bound.take_if(|bound| bound.uniforms.size() < size || bound.heaps.each_ref() != heaps);
        let bound = self.bound.get_or_insert_with(|| {
            let uniforms = gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("mobsmith uniforms"),
                size: size.next_power_of_two(),
                usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            });
            let heaps = heaps.map(wgpu::Texture::clone);
            BindGroup { group: self.pipelines.bind(gpu.device, &uniforms, &heaps), uniforms, heaps }
        });
        gpu.queue.write_buffer(&bound.uniforms, 0, &self.uniform_bytes);
    }
}
