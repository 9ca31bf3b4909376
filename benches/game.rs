//! A host's whole frame, in the stages that it is timed by.

use crate::measure::{assert_no_errors, time};
use mobsmith::glam::Vec3;
use mobsmith::glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use mobsmith::render::{Renderer, Scene, Target};
use mobsmith::world::World;
use mobsmith::{DrawList, ParticleSystem, Runtime, RuntimeBuilder, View, wgpu};

const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// A tick falls in every third frame, so frames are timed three at a time.
pub const FRAMES_A_TICK: u32 = 3;

pub struct Gpu {
    pub info: wgpu::AdapterInfo,
    device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    pub fn open() -> Option<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).ok()?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).ok()?;
        Some(Self { info: adapter.get_info(), device, queue })
    }

    /// Waits until one submission is done, or all of them.
    pub fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) {
        self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None }).expect("the device lives");
    }

    fn attachment(&self, format: wgpu::TextureFormat, [width, height]: [u32; 2]) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        };
        self.device.create_texture(&descriptor).create_view(&Default::default())
    }
}

/// A frame that is ready to submit, and the milliseconds that each stage of it took.
pub struct Frame {
    pub commands: wgpu::CommandBuffer,
    /// Ticks and interpolation.
    pub world: f64,
    /// `advance`, culling and posing.
    pub posing: f64,
    /// Uploading and encoding.
    pub uploading: f64,
}

impl Frame {
    pub fn on_cpu(&self) -> f64 {
        self.world + self.posing + self.uploading
    }
}

pub struct Game<'a> {
    gpu: &'a Gpu,
    pub runtime: Runtime,
    pub world: World,
    pub renderer: Renderer,
    pub particles: ParticleSystem,
    list: DrawList,
    scene: Scene,
    attachments: [wgpu::TextureView; 2],
}

impl<'a> Game<'a> {
    /// `count` wandering mobs on two threads, shared evenly among the kinds, in a picture of `size` pixels.
    pub fn new(
        gpu: &'a Gpu,
        packs: RuntimeBuilder,
        kinds: impl Fn(&str) -> bool,
        count: usize,
        size: [u32; 2],
    ) -> Self {
        let mut runtime = packs.threads(2).build().expect("the packs are there");
        let content = runtime.content().clone();
        let mut world = World::flat(content.clone());
        world.set_wandering(true);
        let kinds: Vec<_> = content.entity_ids().filter(|id| kinds(id)).collect();
        for kind in &kinds {
            world.command(&mut runtime, &format!("spawn {kind} {}", count / kinds.len())).expect("the world has room");
        }
        // Until they are spread over walking and resting.
        (0..200).for_each(|_| world.tick(&mut runtime));

        // From high enough that culling runs and removes no one.
        let reach = world.entities().map(|entity| entity.position.abs().max_element()).fold(30.0, f32::max);
        let view = look_at_mat4(Vec3::Y * 1.8 * reach, Vec3::ZERO, Vec3::Z);
        let scene = Scene::new(view, perspective(1.2, size[0] as f32 / size[1] as f32, 1.0, 4.0 * reach));
        let renderer = Renderer::new(&gpu.device, Target::new(COLOR, DEPTH));
        let (list, particles) = Default::default();
        let attachments = [COLOR, DEPTH].map(|format| gpu.attachment(format, size));
        Self { gpu, runtime, world, renderer, particles, list, scene, attachments }
    }

    pub fn frame(&mut self) -> Frame {
        let seconds = 1.0 / (20 * FRAMES_A_TICK) as f32;
        let (mut states, mut commands) = (&[][..], None);
        let world = time(|| {
            let world = &mut self.world;
            world.advance(&mut self.runtime, seconds);
            states = world.interpolated(world.partial());
        });
        let posing = time(|| {
            self.runtime.advance(seconds, states);
            self.runtime.draw(states, &View::frustum(self.scene.view_projection()), &mut self.list);
            self.particles.draw(self.runtime.content(), &mut self.list);
        });
        let uploading = time(|| commands = Some(self.encode()));
        Frame { commands: commands.expect("it was encoded"), world, posing, uploading }
    }

    /// A mob that was culled or stopped costs nothing, so a figure only counts after this.
    pub fn assert_all_were_drawn(&self) {
        assert_no_errors(&self.runtime);
        let mut is_drawn = vec![false; self.world.entity_count()];
        let instances = self.list.batches().flat_map(|batch| batch.instances());
        instances.filter(|own| own.entity != u32::MAX).for_each(|own| is_drawn[own.entity as usize] = true);
        assert!(!is_drawn.contains(&false));
    }

    fn encode(&mut self) -> wgpu::CommandBuffer {
        let (Gpu { device, queue, .. }, [color, depth]) = (self.gpu, &self.attachments);
        self.renderer.prepare(device, queue, &self.list, &self.scene);
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: color,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        self.renderer.draw(&mut pass);
        drop(pass);
        encoder.finish()
    }
}
