//! The CPU's share of a frame in a world: ticks, interpolation, culling, posing, uploading and encoding.

use crate::crowds::{Plain, times};
use crate::measure::{Table, alternate, assert_no_errors, birds, time};
use crate::native;
use mobsmith::glam::Vec3;
use mobsmith::glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use mobsmith::render::{Renderer, Scene, Target};
use mobsmith::world::World;
use mobsmith::{DrawList, ParticleSystem, Runtime, View, wgpu};

const WORK: &str = "A world's whole CPU frame with 100,000 wandering birds, two threads";
const BESIDE: &str = "100,000 Rust birds, posed only";
const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// A tick falls in every third frame, so frames are timed three at a time.
const FRAMES_A_TICK: u32 = 3;

struct Game<'a> {
    gpu: &'a (wgpu::Device, wgpu::Queue),
    runtime: Runtime,
    world: World,
    renderer: Renderer,
    list: DrawList,
    particles: ParticleSystem,
    attachments: [wgpu::TextureView; 2],
}

impl<'a> Game<'a> {
    fn new(gpu: &'a (wgpu::Device, wgpu::Queue), count: usize) -> Self {
        let mut runtime = birds().threads(2).build().expect("the pack is there");
        let mut world = World::flat(runtime.content().clone());
        world.set_wandering(true);
        world.command(&mut runtime, &format!("spawn birds:lua {count}")).expect("the world has room");
        let attachment = |format| {
            let descriptor = wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width: 64, height: 64, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            };
            gpu.0.create_texture(&descriptor).create_view(&Default::default())
        };
        let renderer = Renderer::new(&gpu.0, Target::new(COLOR, DEPTH));
        let (list, particles) = Default::default();
        Self { gpu, runtime, world, renderer, list, particles, attachments: [COLOR, DEPTH].map(attachment) }
    }

    fn frame(&mut self) -> f64 {
        let ((device, queue), seconds) = (self.gpu, 1.0 / (20 * FRAMES_A_TICK) as f32);
        // From high enough that culling runs and removes no one.
        let scene = Scene::new(look_at_mat4(Vec3::Y * 600.0, Vec3::ZERO, Vec3::Z), perspective(1.2, 1.0, 1.0, 2000.0));
        let took = time(|| {
            self.world.advance(&mut self.runtime, seconds);
            let states = self.world.interpolated(self.world.partial());
            self.runtime.advance(seconds, states);
            self.runtime.draw(states, &View::frustum(scene.view_projection()), &mut self.list);
            self.particles.draw(self.runtime.content(), &mut self.list);
            self.renderer.prepare(device, queue, &self.list, &scene);
            let mut encoder = device.create_command_encoder(&Default::default());
            let [color, depth] = &self.attachments;
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: color,
                    depth_slice: None,
                    resolve_target: None,
                    ops: Default::default(),
                })],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: depth,
                    depth_ops: Some(Default::default()),
                    stencil_ops: None,
                }),
                ..Default::default()
            });
            self.renderer.draw(&mut pass);
            drop(pass);
            drop(encoder.finish());
        });
        // Only the uploads are submitted: on a software rasteriser the drawing would take the benchmark's own cores.
        queue.submit([]);
        device.poll(wgpu::PollType::wait_indefinitely()).expect("the device lives");
        assert_no_errors(&self.runtime);
        let mobs =
            self.list.batches().flat_map(|batch| batch.instances()).filter(|instance| instance.entity != u32::MAX);
        assert_eq!(mobs.count(), self.world.entity_count());
        took
    }
}

pub fn run(table: &mut Table) {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).ok();
    let Some(gpu) = adapter.and_then(|adapter| pollster::block_on(adapter.request_device(&Default::default())).ok())
    else {
        return table.row(WORK, BESIDE, "not measured: no GPU adapter", "At most 1");
    };
    let (mut game, mut small, mut plain) = (Game::new(&gpu, 100_000), Game::new(&gpu, 100), Plain::new(100_000));
    // Until the birds are spread over walking and resting.
    (0..200).for_each(|_| game.world.tick(&mut game.runtime));
    small.frame();
    let mut mean_frame = || (0..FRAMES_A_TICK).map(|_| game.frame()).sum::<f64>() / f64::from(FRAMES_A_TICK);
    let [whole, posing] = alternate(8, [&mut mean_frame, &mut || plain.frame(&native::pose)]);
    let [calls, few] = [&game, &small].map(|game| game.renderer.draw_calls());
    let measured = format!("{}; {calls} draw calls, and {few} for 100 birds", times(whole, posing));
    table.row(WORK, BESIDE, measured, "At most 1; no more draw calls");

    small.world.command(&mut small.runtime, "moult 10000").expect("the pack has it");
    assert!(small.runtime.take_effects().iter().all(|effect| small.particles.add(small.runtime.content(), effect)));
    let took = (0..5).map(|_| small.frame()).fold(f64::MAX, f64::min);
    let measured = format!("**{}** more draw call, in a frame of {took:.2} ms", small.renderer.draw_calls() - few);
    table.row("10,000 particles among 100 birds", "The birds alone", measured, "1");
}
