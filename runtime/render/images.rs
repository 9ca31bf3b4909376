//! The textures on the device. Each is uploaded when first drawn, and dropped when its pixels change.

use super::heap::{Heap, Layout, Uploader};
use crate::diagnostic::printable;
use crate::texture::{Image, TextureId, Textures};
use std::ops::Range;

pub(super) struct Images {
    pub heap: Heap,
    /// By texture id: its revision, and what it holds of the heap.
    resident: Vec<Option<(u64, Range<u32>)>>,
    /// By texture id, for the shader: its address, width and height, and 1 if any texel is opaque.
    table: Vec<[u32; 4]>,
}

impl Images {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { heap: Heap::new(device, Layout::PIXELS), resident: Vec::new(), table: Vec::new() }
    }

    pub fn table(&self) -> &[[u32; 4]] {
        &self.table
    }

    pub fn begin_frame(&mut self, gpu: Uploader, textures: &Textures) {
        for (id, slot) in (0..).map(TextureId).zip(&mut self.resident) {
            if let Some((_, range)) = slot.take_if(|(revision, _)| *revision != textures.get(id).revision()) {
                self.heap.free(range);
            }
        }
        self.require(gpu, textures, TextureId::MISSING);
    }

    #[inline]
    pub fn require(&mut self, gpu: Uploader, textures: &Textures, id: TextureId) {
        if !matches!(self.resident.get(id.index()), Some(Some(_))) {
            self.upload(gpu, textures, id);
        }
    }

    fn upload(&mut self, gpu: Uploader, textures: &Textures, id: TextureId) {
        if self.resident.len() <= id.index() {
            self.resident.resize(id.index() + 1, None);
            self.table.resize(id.index() + 1, [0; 4]);
        }
        let texture = textures.get(id);
        let image = texture.image();
        let (width, height) = (image.width(), image.height());
        let Some(range) = self.heap.allocate(gpu, width as usize * (height + height / 2) as usize) else {
            tracing::warn!("the graphics device has no room for the texture {}", printable(texture.name()));
            self.table[id.index()] = self.table[TextureId::MISSING.index()];
            self.resident[id.index()] = Some((texture.revision(), 0..0));
            return;
        };
        self.heap.write(gpu.queue, range.start, image.rgba());
        self.heap.write(gpu.queue, range.start + width * height, mip_strip(image).as_flattened());
        let any_opaque = image.rgba().as_chunks::<4>().0.iter().any(|pixel| pixel[3] == 255);
        self.table[id.index()] = [range.start, width, height, any_opaque.into()];
        self.resident[id.index()] = Some((texture.revision(), range));
    }
}

/// Every mip level, side by side in rows as wide as the image. Odd rows and columns are left off.
fn mip_strip(image: &Image) -> Vec<[u8; 4]> {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let full = image.rgba().as_chunks::<4>().0;
    let mut strip = vec![[0; 4]; width * (height / 2)];
    let left_of = |level: u32| width - (width >> (level - 1));
    for level in 1..=width.min(height).ilog2() {
        for y in 0..height >> level {
            for x in 0..width >> level {
                let (finer, left) = if level == 1 { (full, 0) } else { (&strip[..], left_of(level - 1)) };
                let at = 2 * y * width + left + 2 * x;
                strip[y * width + left_of(level) + x] =
                    average([at, at + 1, at + width, at + width + 1].map(|at| finer[at]));
            }
        }
    }
    strip
}

/// Clear texels lend no colour. A low alpha counts in full and never rounds to 0, since it may not mean opacity.
fn average(texels: [[u8; 4]; 4]) -> [u8; 4] {
    let all_clear = texels.iter().all(|texel| texel[3] == 0);
    let (mut sum, mut count) = ([0u32; 4], 0);
    for texel in texels.iter().filter(|texel| all_clear || texel[3] > 0) {
        sum = [0, 1, 2, 3].map(|channel| sum[channel] + u32::from(texel[channel]));
        count += 1;
    }
    let mean = |channel: usize| ((sum[channel] + count / 2) / count) as u8;
    [mean(0), mean(1), mean(2), sum[3].div_ceil(4) as u8]
}
