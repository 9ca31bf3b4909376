//! A host of the renderer, on a device that has no more than WebGL 2's limits.

use image::RgbaImage;
use mobsmith::glam::Vec3;
use mobsmith::glam::camera::rh::{proj::directx, view};
use mobsmith::pack::{MemoryFiles, PackSource};
use mobsmith::render::{Renderer, Scene, Target};
use mobsmith::wgpu::{self, TextureFormat};
use mobsmith::{DrawList, EntityState, Runtime, View};
use std::sync::LazyLock;

pub const SIDE: u32 = 128;
pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const WHITE: [u8; 4] = [255; 4];

pub static GPU: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(|| {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let wanted =
        wgpu::DeviceDescriptor { required_limits: wgpu::Limits::downlevel_webgl2_defaults(), ..Default::default() };
    pollster::block_on(adapter.request_device(&wanted)).unwrap()
});

/// The attachments of the host's pass.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub color: TextureFormat,
    pub depth: TextureFormat,
    pub samples: u32,
    pub reversed: bool,
}

pub const PLAIN: Pass =
    Pass { color: TextureFormat::Rgba8Unorm, depth: TextureFormat::Depth24Plus, samples: 1, reversed: false };

pub struct Stage {
    pub runtime: Runtime,
    pub files: MemoryFiles,
    pub renderer: Renderer,
    pub list: DrawList,
    pass: Pass,
}

pub fn plain(color: [u8; 4]) -> Vec<u8> {
    crate::support::png(64, 32, |_, _| color)
}

/// Which channels are strong, whatever the shade: `r`, `rg` and so on. Empty where nothing was drawn.
pub fn hue(image: &RgbaImage, x: u32, y: u32) -> String {
    let pixel = &image.get_pixel(x, y).0[..3];
    let strongest = *pixel.iter().max().unwrap();
    "rgb".chars().zip(pixel).filter(|(_, value)| **value > strongest / 2).map(|(name, _)| name).collect()
}

pub fn centre(image: &RgbaImage) -> [u8; 4] {
    image.get_pixel(SIDE / 2, SIDE / 2).0
}

#[track_caller]
pub fn assert_near(seen: [u8; 4], wanted: [u8; 4]) {
    assert!(seen.iter().zip(wanted).all(|(seen, wanted)| seen.abs_diff(wanted) <= 3), "{seen:?} is not {wanted:?}");
}

impl Stage {
    /// The pack `demo`, with one script and textures by their names under `entity/`.
    pub fn new(script: &str, textures: &[(&str, Vec<u8>)]) -> Self {
        let textures = textures.iter().map(|(name, png)| (format!("textures/entity/{name}.png"), png.clone()));
        Self::of_files(textures.chain([("scripts/a.lua".into(), script.into())]))
    }

    pub fn of_files(contents: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        let files = MemoryFiles::default();
        files.write("pack.json", r#"{"id": "demo"}"#);
        for (path, bytes) in contents {
            files.write(&path, bytes);
        }
        let runtime = Runtime::builder().pack(PackSource::memory("demo", files.clone())).threads(2).build().unwrap();
        Self { runtime, files, renderer: renderer(PLAIN), list: DrawList::default(), pass: PLAIN }
    }

    pub fn use_pass(&mut self, pass: Pass) {
        (self.renderer, self.pass) = (renderer(pass), pass);
    }

    #[track_caller]
    pub fn spawn(&self, id: u64, kind: &str, position: Vec3) -> EntityState {
        let problems: Vec<_> = self.runtime.diagnostics().map(ToString::to_string).collect();
        let mut state =
            self.runtime.content().spawn(id, &format!("demo:{kind}")).unwrap_or_else(|| panic!("{problems:#?}"));
        state.position = position;
        state
    }

    /// From `offset` toward the middle of `support::mob`'s cube, which then fills half of the picture's width.
    pub fn camera(&self, offset: Vec3) -> Scene {
        let (middle, up) = (Vec3::Y / 4.0, if offset.x == 0.0 && offset.z == 0.0 { Vec3::Z } else { Vec3::Y });
        let (near, far) = if self.pass.reversed { (500.0, 0.1) } else { (0.1, 500.0) };
        let projection = directx::perspective(2.0 * (0.5 / offset.length()).atan(), 1.0, near, far);
        Scene::new(view::look_at_mat4(middle + offset, middle, up), projection).without_shadows()
    }

    /// The mob `a` alone, from in front.
    pub fn portrait(&mut self) -> RgbaImage {
        self.draw(&[self.spawn(1, "a", Vec3::ZERO)], &self.camera(Vec3::Z * 8.0))
    }

    pub fn draw(&mut self, entities: &[EntityState], scene: &Scene) -> RgbaImage {
        self.runtime.advance(0.0, entities);
        self.runtime.draw(entities, &View::all(), &mut self.list);
        let errors: Vec<_> =
            self.runtime.diagnostics().filter(|problem| problem.is_error()).map(ToString::to_string).collect();
        assert!(errors.is_empty(), "{}", errors.join("\n"));
        self.render(scene)
    }

    /// Each pixel is the bytes of a depth.
    pub fn shadow_map(&self, scene: &Scene) -> RgbaImage {
        let ((device, queue), format) = (&*GPU, TextureFormat::Depth32Float);
        let (mut renderer, depth) = (Renderer::new(device, Target::depth_only(format)), attachment((format, 1)));
        renderer.prepare(device, queue, &self.list, scene);
        let mut encoder = device.create_command_encoder(&Default::default());
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), ..Default::default() });
        let depth_stencil_attachment =
            Some(wgpu::RenderPassDepthStencilAttachment { view: &depth, depth_ops, stencil_ops: None });
        renderer.draw(
            &mut encoder
                .begin_render_pass(&wgpu::RenderPassDescriptor { depth_stencil_attachment, ..Default::default() }),
        );
        read(encoder, depth.texture())
    }

    /// Of the list as it is.
    pub fn render(&mut self, scene: &Scene) -> RgbaImage {
        let (device, queue) = &*GPU;
        self.renderer.prepare(device, queue, &self.list, scene);
        let Pass { color, depth, samples, reversed } = self.pass;
        let [output, many, depth] = [(color, 1), (color, samples), (depth, samples)].map(attachment);
        let mut encoder = device.create_command_encoder(&Default::default());
        self.renderer.draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: if samples > 1 { &many } else { &output },
                depth_slice: None,
                resolve_target: (samples > 1).then_some(&output),
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear((!reversed).into()),
                    ..Default::default()
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        }));
        read(encoder, output.texture())
    }
}

fn renderer(pass: Pass) -> Renderer {
    let target = Target::new(pass.color, pass.depth).with_samples(pass.samples);
    Renderer::new(&GPU.0, if pass.reversed { target.with_reversed_depth() } else { target })
}

fn attachment((format, sample_count): (TextureFormat, u32)) -> wgpu::TextureView {
    let readable = if sample_count == 1 { wgpu::TextureUsages::COPY_SRC } else { wgpu::TextureUsages::empty() };
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | readable,
        view_formats: &[],
    };
    GPU.0.create_texture(&descriptor).create_view(&Default::default())
}

fn read(mut encoder: wgpu::CommandEncoder, texture: &wgpu::Texture) -> RgbaImage {
    let (device, queue) = &*GPU;
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    let size = u64::from(4 * SIDE * SIDE);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIDE), ..Default::default() };
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        texture.size(),
    );
    queue.submit([encoder.finish()]);
    let (sender, mapped) = std::sync::mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    mapped.recv().unwrap().unwrap();
    RgbaImage::from_raw(SIDE, SIDE, buffer.get_mapped_range(..).unwrap().to_vec()).unwrap()
}
