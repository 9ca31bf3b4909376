//! A device of our own, for the window and for pictures. An embedding host brings its own instead.

use super::Target;
use crate::texture::Image;

const GET_A_DRIVER: &str = if cfg!(windows) {
    "install the latest driver from your GPU's maker, or from Windows Update"
} else if cfg!(target_os = "macos") {
    "it needs a Mac with Metal, which some virtual machines lack"
} else {
    "install your GPU's Vulkan driver. With no GPU, install a software driver: \
     `sudo apt install mesa-vulkan-drivers` on Debian or Ubuntu, `sudo dnf install mesa-vulkan-drivers` on Fedora"
};

/// Why nothing can be drawn.
#[derive(Clone, Debug, thiserror::Error)]
pub enum GpuError {
    /// No adapter, or none that opens.
    #[error("found no graphics device ({0})\nhelp: {GET_A_DRIVER}")]
    Missing(String),
    /// It was lost or ran out of memory.
    #[error("the graphics device failed: {0}")]
    Failed(String),
}

#[derive(Clone)]
pub(crate) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Opens the best device, and gives what `prepare` makes on it. A back end that fails at either, as one does whose
    /// driver cannot compile our shaders, gives way to the next. `WGPU_*` variables apply.
    pub fn open<T>(
        descriptor: impl Fn() -> wgpu::InstanceDescriptor,
        surface: impl Fn(&wgpu::Instance) -> Option<wgpu::Surface<'static>>,
        prepare: impl Fn(Self, Option<wgpu::Surface<'static>>) -> Result<T, String>,
    ) -> Result<T, GpuError> {
        let (mut failed, mut reasons) = (wgpu::Backends::empty(), Vec::new());
        loop {
            // wgpu's checks of the driver need the Vulkan SDK.
            let mut descriptor =
                wgpu::InstanceDescriptor { flags: wgpu::InstanceFlags::empty(), ..descriptor() }.with_env();
            descriptor.backends -= failed;
            let instance = wgpu::Instance::new(descriptor);
            let surface = surface(&instance);
            let Some(adapter) = best_adapter(&instance, surface.as_ref()) else { break };
            let backend = adapter.get_info().backend;
            match Self::try_out(adapter, |gpu| prepare(gpu, surface)) {
                Ok(prepared) => {
                    reasons.iter().for_each(|reason| tracing::warn!("drawing with {backend}, because {reason}"));
                    return Ok(prepared);
                }
                Err(reason) => reasons.push(format!("{backend} failed: {reason}")),
            }
            failed |= backend.into();
        }
        let none = "no Vulkan, Metal, Direct3D 12 or OpenGL driver answered";
        Err(GpuError::Missing(if reasons.is_empty() { none.into() } else { reasons.join("; ") }))
    }

    /// The same, with no window to draw in.
    pub fn open_headless<T>(prepare: impl Fn(Self) -> T) -> Result<T, GpuError> {
        Self::open(wgpu::InstanceDescriptor::new_without_display_handle, |_| None, |gpu, _| Ok(prepare(gpu)))
    }

    fn try_out<T>(adapter: wgpu::Adapter, prepare: impl FnOnce(Self) -> Result<T, String>) -> Result<T, String> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let wanted = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).map_err(one_line)?;
        // Outside a scope, an error of the device is a panic.
        let scopes = [Internal, OutOfMemory, Validation].map(|filter| device.push_error_scope(filter));
        let prepared = prepare(Self { adapter, device, queue });
        let errors = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop()));
        // Every scope must be popped, and an internal error is the cause of any other.
        errors.fold(prepared, |_, error| Err(one_line(error)))
    }

    /// A target in `color` with reversed depth, multisampled if that is wanted and possible.
    pub fn target(&self, color: wgpu::TextureFormat, multisampled: bool) -> Target {
        let depth = wgpu::TextureFormat::Depth32Float;
        let can = |format| self.adapter.get_texture_format_features(format).flags.sample_count_supported(4);
        let samples = if multisampled && can(color) && can(depth) { 4 } else { 1 };
        Target::new(color, depth).with_samples(samples).with_reversed_depth()
    }

    pub fn attachment(
        &self,
        format: wgpu::TextureFormat,
        samples: u32,
        (width, height): (u32, u32),
    ) -> wgpu::TextureView {
        let readable = samples == 1 && !format.has_depth_aspect();
        let extra = if readable { wgpu::TextureUsages::COPY_SRC } else { wgpu::TextureUsages::empty() };
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | extra,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// Waits for an 8-bit RGBA or BGRA texture, and gives it with straight alpha.
    pub fn read(&self, texture: &wgpu::Texture) -> Result<Image, GpuError> {
        let row = (4 * texture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row) * u64::from(texture.height()),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        self.queue.submit([encoder.finish()]);
        // A failure shows when the range is asked for.
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| GpuError::Failed(error.to_string()))?;
        let bytes = buffer.get_mapped_range(..).map_err(|error| GpuError::Failed(error.to_string()))?;
        let pixels = bytes.as_chunks::<4>().0;
        let swapped = texture.format().remove_srgb_suffix() == wgpu::TextureFormat::Bgra8Unorm;
        Ok(Image::from_fn(texture.width(), texture.height(), |x, y| {
            let [r, g, b, a] = pixels[(y * row / 4 + x) as usize];
            straight(if swapped { [b, g, r, a] } else { [r, g, b, a] })
        }))
    }
}

fn best_adapter(instance: &wgpu::Instance, compatible_surface: Option<&wgpu::Surface>) -> Option<wgpu::Adapter> {
    let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    let options = wgpu::RequestAdapterOptions { power_preference, compatible_surface, ..Default::default() };
    pollster::block_on(instance.request_adapter(&options)).ok()
}

/// wgpu spreads a cause over many lines, and may quote a whole shader.
fn one_line(error: impl ToString) -> String {
    Vec::from_iter(error.to_string().split_whitespace().take(40)).join(" ")
}

/// Added light has colour and no alpha, so it takes the least alpha that can carry it.
fn straight([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    let alpha = a.max(r).max(g).max(b);
    let divide = |channel: u8| ((u32::from(channel) * 255 + u32::from(alpha / 2)) / u32::from(alpha.max(1))) as u8;
    [divide(r), divide(g), divide(b), alpha]
}

/// The depth and multisampled colour that a pass needs beside its output.
pub(crate) struct Attachments {
    pub size: (u32, u32),
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
}

impl Attachments {
    /// `target` is one from [`Gpu::target`].
    pub fn new(gpu: &Gpu, target: &Target, size: (u32, u32)) -> Self {
        let multisampled = (target.samples > 1).then(|| gpu.attachment(target.color, target.samples, size));
        Self { size, multisampled, depth: gpu.attachment(target.depth, target.samples, size) }
    }

    /// A pass that starts clear and ends in `output`.
    pub fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, output: &wgpu::TextureView) -> wgpu::RenderPass<'a> {
        let store = if self.multisampled.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.multisampled.as_ref().unwrap_or(output),
                depth_slice: None,
                resolve_target: self.multisampled.as_ref().map(|_| output),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
