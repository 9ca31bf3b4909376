//! One frame's data on the device, and the draw calls that read it.

use super::geometry::PackedQuad;
use super::heap::{Heap, Layout, Uploader};
use super::job::{DrawUniform, Job};
use super::pipelines::{Pipeline, QUADS_PER_INSTANCE};
use bytemuck::Pod;
use std::ops::Range;

pub(super) struct Call {
    pub pipeline: Pipeline,
    pub uniform: DrawUniform,
    pub quads: u32,
    pub instances: u32,
}

pub(super) struct GpuFrame {
    pub heap: Heap,
    pub calls: Vec<Call>,
    /// Small pieces are gathered here, since each write to the device has a fixed cost.
    gathered: Vec<u8>,
    gathered_at: u32,
}

impl GpuFrame {
    /// Bytes from which a piece is written where it lies, to save a copy.
    const LARGE: usize = 128 << 10;

    pub fn new(device: &wgpu::Device) -> Self {
        Self { heap: Heap::new(device, Layout::DATA), calls: Vec::new(), gathered: Vec::new(), gathered_at: 0 }
    }

    pub fn begin(&mut self) {
        self.heap.free_all();
        self.calls.clear();
        self.gathered_at = 0;
    }

    /// The address that the next piece will have.
    pub fn end(&self) -> u32 {
        self.gathered_at + (self.gathered.len() / 16) as u32
    }

    /// Appends whole texels. `None` when the device can hold no more.
    pub fn push<T: Pod>(&mut self, gpu: Uploader, items: &[T]) -> Option<()> {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        let range = self.heap.allocate(gpu, bytes.len() / 16)?;
        if bytes.len() < Self::LARGE {
            self.gathered.extend_from_slice(bytes);
        } else {
            self.flush(gpu);
            self.heap.write(gpu.queue, range.start, bytes);
            self.gathered_at = range.end;
        }
        Some(())
    }

    pub fn flush(&mut self, gpu: Uploader) {
        self.heap.write(gpu.queue, self.gathered_at, &self.gathered);
        self.gathered_at = self.end();
        self.gathered.clear();
    }

    /// Draws `instances` copies of the quads at `quads`, each with `stride` texels of matrices.
    pub fn draw_instances(&mut self, pipeline: Pipeline, quads: Range<u32>, job: Job, stride: u32, instances: u32) {
        for quad in quads.clone().step_by((QUADS_PER_INSTANCE * PackedQuad::TEXELS) as usize) {
            let uniform = DrawUniform { first: Job { quad, ..job }, stride, entries: 0, padding: [0; 2] };
            let quads = ((quads.end - quad) / PackedQuad::TEXELS).min(QUADS_PER_INSTANCE);
            self.calls.push(Call { pipeline, uniform, quads, instances });
        }
    }

    /// Draws a quad for each entry of the list at `first`, in order and in one call.
    pub fn draw_list(&mut self, pipeline: Pipeline, first: u32, entries: u32, flags: u32) {
        if entries > 0 {
            let instances = entries.div_ceil(QUADS_PER_INSTANCE);
            let stride = entries.div_ceil(instances);
            let uniform =
                DrawUniform { first: Job { quad: first, flags, ..Job::default() }, stride, entries, padding: [0; 2] };
            self.calls.push(Call { pipeline, uniform, quads: stride, instances });
        }
    }
}
