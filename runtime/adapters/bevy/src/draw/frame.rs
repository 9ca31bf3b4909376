//! One frame's instances and matrices, on their way to the device.

use bevy::prelude::*;
use bevy::render::MainWorld;
use bevy::render::render_asset::RenderAssets;
use bevy::render::renderer::RenderQueue;
use bevy::render::storage::{GpuShaderBuffer, ShaderBuffer};
use bytemuck::{Pod, Zeroable};
use mobsmith::DrawList;

/// The buffer is an array of these, which `mob.wgsl` calls rows. The batches' matrices come first, and then the entries.
pub const ROW_BYTES: usize = 16;

/// One instance, as the shader reads it. All zero draws nothing.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    /// The row of its first matrix.
    pub matrices: u32,
    pub tint: [u8; 4],
    pub overlay: [u8; 4],
    /// Its layer, counted from 1.
    pub layer: u32,
    pub uv_scale: [f32; 2],
    pub uv_offset: [f32; 2],
}

/// The main world fills one while the render world uploads the other, so that the matrices are never copied between.
#[derive(Resource, Default)]
pub struct Frame {
    pub list: DrawList,
    pub entries: Vec<Entry>,
    pub buffer: Handle<ShaderBuffer>,
}

pub fn extract(mut main: ResMut<MainWorld>, mut frame: ResMut<Frame>) {
    std::mem::swap(&mut *main.resource_mut::<Frame>(), &mut *frame);
}

pub fn upload(frame: Res<Frame>, buffers: Res<RenderAssets<GpuShaderBuffer>>, queue: Res<RenderQueue>) {
    let Some(GpuShaderBuffer { buffer, .. }) = buffers.get(&frame.buffer) else { return };
    let matrices = frame.list.batches().map(|batch| bytemuck::cast_slice(batch.matrices()));
    let mut offset = 0;
    for bytes in matrices.chain([bytemuck::cast_slice::<_, u8>(&frame.entries)]) {
        queue.write_buffer(buffer, offset, bytes);
        offset += bytes.len() as u64;
    }
}
