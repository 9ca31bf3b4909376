//! A texture array used as one long array that grows.
//!
//! Anything of any size fits, whatever the device's limit on a texture's side, and one draw can read all of it.

use std::ops::Range;

/// The device and queue of one call.
#[derive(Clone, Copy)]
pub(super) struct Uploader<'a> {
    pub device: &'a wgpu::Device,
    pub queue: &'a wgpu::Queue,
}

/// The shape of a heap's layers, which `common.wgsl` repeats. None is square, since GL could take it for a cube map.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    format: wgpu::TextureFormat,
    texel_bytes: u32,
    width: u32,
    height: u32,
}

impl Layout {
    pub const DATA: Self = Self { format: wgpu::TextureFormat::Rgba32Uint, texel_bytes: 16, width: 1024, height: 256 };
    pub const PIXELS: Self = Self { format: wgpu::TextureFormat::Rgba8Unorm, texel_bytes: 4, width: 2048, height: 512 };

    fn layer_texels(&self) -> u32 {
        self.width * self.height
    }

    fn create(&self, device: &wgpu::Device, layers: u32) -> wgpu::Texture {
        use wgpu::TextureUsages as Usages;
        device.create_texture(&wgpu::TextureDescriptor {
            label: Some("mobsmith heap"),
            size: wgpu::Extent3d { width: self.width, height: self.height, depth_or_array_layers: layers },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: self.format,
            usage: Usages::TEXTURE_BINDING | Usages::COPY_DST | Usages::COPY_SRC,
            view_formats: &[],
        })
    }
}

pub(super) struct Heap {
    layout: Layout,
    texture: wgpu::Texture,
    max_layers: u32,
    /// Gaps below `end`, in order, none touching another.
    gaps: Vec<Range<u32>>,
    end: u32,
}

impl Heap {
    /// Keeps addresses within 31 bits.
    const MAX_LAYERS: u32 = 1024;

    pub fn new(device: &wgpu::Device, layout: Layout) -> Self {
        let max_layers = device.limits().max_texture_array_layers.min(Self::MAX_LAYERS);
        // GL would take a single layer for a plain texture.
        Self { layout, texture: layout.create(device, 2), max_layers, gaps: Vec::new(), end: 0 }
    }

    /// It becomes another texture when the heap grows.
    pub fn texture(&self) -> &wgpu::Texture {
        &self.texture
    }

    pub fn bytes(&self) -> u64 {
        u64::from(self.texture.depth_or_array_layers() * self.layout.layer_texels())
            * u64::from(self.layout.texel_bytes)
    }

    /// `None` when the device can hold no more.
    pub fn allocate(&mut self, gpu: Uploader, texels: usize) -> Option<Range<u32>> {
        let texels = u32::try_from(texels).ok()?;
        if let Some(at) = self.gaps.iter().position(|gap| gap.end - gap.start >= texels) {
            let start = self.gaps[at].start;
            self.gaps[at].start += texels;
            if self.gaps[at].is_empty() {
                self.gaps.remove(at);
            }
            return Some(start..start + texels);
        }
        let range = self.end..self.end.checked_add(texels)?;
        let layers = range.end.div_ceil(self.layout.layer_texels());
        if layers > self.max_layers {
            return None;
        }
        if layers > self.texture.depth_or_array_layers() {
            self.grow(gpu, layers.next_power_of_two().min(self.max_layers));
        }
        self.end = range.end;
        Some(range)
    }

    pub fn free(&mut self, mut range: Range<u32>) {
        if range.is_empty() {
            return;
        }
        let mut at = self.gaps.partition_point(|gap| gap.start < range.start);
        if self.gaps.get(at).is_some_and(|next| next.start == range.end) {
            range.end = self.gaps.remove(at).end;
        }
        if at > 0 && self.gaps[at - 1].end == range.start {
            at -= 1;
            range.start = self.gaps.remove(at).start;
        }
        if range.end == self.end {
            self.end = range.start;
        } else {
            self.gaps.insert(at, range);
        }
    }

    pub fn free_all(&mut self) {
        self.gaps.clear();
        self.end = 0;
    }

    fn grow(&mut self, gpu: Uploader, layers: u32) {
        let grown = self.layout.create(gpu.device, layers);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        for z in 0..self.end.div_ceil(self.layout.layer_texels()) {
            let origin = wgpu::Origin3d { x: 0, y: 0, z };
            encoder.copy_texture_to_texture(
                wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() },
                wgpu::TexelCopyTextureInfo { origin, ..grown.as_image_copy() },
                wgpu::Extent3d { depth_or_array_layers: 1, ..self.texture.size() },
            );
        }
        gpu.queue.submit([encoder.finish()]);
        self.texture = grown;
    }

    /// Writes whole texels from address `at`, as few rectangles as it can.
    pub fn write(&self, queue: &wgpu::Queue, mut at: u32, mut bytes: &[u8]) {
        let Layout { texel_bytes, width: row, height: rows, .. } = self.layout;
        while !bytes.is_empty() {
            let left = (bytes.len() / texel_bytes as usize) as u32;
            let origin = wgpu::Origin3d { x: at % row, y: at / row % rows, z: at / (row * rows) };
            let width = left.min(row - origin.x);
            let height = if width == row { (left / row).min(rows - origin.y) } else { 1 };
            let (now, later) = bytes.split_at((width * height * texel_bytes) as usize);
            queue.write_texture(
                wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() },
                now,
                wgpu::TexelCopyBufferLayout {
                    offset: 0,
                    bytes_per_row: Some(width * texel_bytes),
                    rows_per_image: None,
                },
                wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            );
            at += width * height;
            bytes = later;
        }
    }
}
