//! A small game with its own window, entities, depth buffer, MSAA and `host:` module.
//!
//! `cargo run --example game`, then edit `examples/pack/scripts/sprout.lua`. Space turns the wind on and off.
//! With a number as its argument, it exits after that many frames.

use mobsmith::glam::camera::rh::{proj::directx, view};
use mobsmith::glam::{Affine3A, Vec3};
use mobsmith::render::{Renderer, Scene, Target};
use mobsmith::{DrawList, EntityState, HostModule, Runtime, Value, View, Watch, wgpu};
use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::NamedKey;
use winit::window::{Window, WindowId};

const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;

struct Game {
    runtime: Runtime,
    entities: Vec<EntityState>,
    is_windy: Arc<AtomicBool>,
    /// Kept from frame to frame, so that its memory is reused.
    list: DrawList,
    graphics: Option<Graphics>,
    last_frame: Instant,
    frames_left: u64,
}

struct Graphics {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    /// Multisampled colour and depth. `None` when the surface needs configuring.
    attachments: Option<[wgpu::TextureView; 2]>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let is_windy = Arc::new(AtomicBool::new(true));
    let wind = is_windy.clone();
    let weather =
        HostModule::new("weather").function("wind", move |_| Ok(Value::Number(wind.load(Ordering::Relaxed).into())));
    let pack = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/pack");
    let runtime = Runtime::builder().pack(pack).module(weather).watch(Watch::Events).build()?;
    runtime.diagnostics().for_each(|problem| eprintln!("{problem}"));

    let entities = (0..24).filter_map(|id| runtime.content().spawn(id, "example:sprout")).collect();
    let frames_left = std::env::args().nth(1).map_or(Ok(u64::MAX), |frames| frames.parse())?;
    let (list, last_frame) = (DrawList::default(), Instant::now());
    EventLoop::new()?.run_app(&mut Game {
        runtime,
        entities,
        is_windy,
        list,
        graphics: None,
        last_frame,
        frames_left,
    })?;
    Ok(())
}

impl Game {
    fn frame(&mut self) {
        let Some(graphics) = &mut self.graphics else { return };
        let seconds = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32().min(0.1);

        // The game moves its entities as it likes. These walk in two rings.
        for entity in &mut self.entities {
            let (radius, turn) = if entity.id < 16 { (3.4, 1.0 / 16.0) } else { (1.8, -1.0 / 8.0) };
            entity.age += 20.0 * seconds;
            let angle = std::f32::consts::TAU * turn * (entity.id as f32 + entity.age / 25.0);
            entity.position = radius * Vec3::new(angle.cos(), 0.0, angle.sin());
            entity.yaw = angle.to_degrees() + if turn > 0.0 { 0.0 } else { 180.0 };
            (entity.limb_swing, entity.limb_amount, entity.young) = (0.6 * entity.age, 0.6, turn < 0.0);
        }
        self.runtime.advance(seconds, &self.entities);

        let aspect = graphics.config.width as f32 / graphics.config.height as f32;
        let camera = view::look_at_mat4(Vec3::new(0.0, 3.6, 8.0), Vec3::ZERO, Vec3::Y);
        let scene = Scene::new(camera, directx::perspective(0.8, aspect, 0.1, 100.0));
        self.runtime.draw(&self.entities, &View::frustum(scene.view_projection()), &mut self.list);
        let middle = Affine3A::from_translation(Vec3::new(-0.5, 0.0, -0.5));
        self.runtime.draw_block("example:hedge", Default::default(), middle, &mut self.list);
        graphics.draw(&self.list, &scene);
    }
}

impl Graphics {
    fn new(event_loop: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let window = Arc::new(event_loop.create_window(Window::default_attributes().with_title("Sprouts"))?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let config = surface.get_default_config(&adapter, 1, 1).ok_or("the adapter cannot draw to this window")?;
        let renderer = Renderer::new(&device, Target::new(config.format, DEPTH).with_samples(SAMPLES));
        Ok(Self { window, surface, config, device, queue, renderer, attachments: None })
    }

    fn configure(&mut self) -> [wgpu::TextureView; 2] {
        let size = self.window.inner_size();
        (self.config.width, self.config.height) = (size.width.max(1), size.height.max(1));
        self.surface.configure(&self.device, &self.config);
        [self.config.format, DEPTH].map(|format| {
            let texture = self.device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width: self.config.width, height: self.config.height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: SAMPLES,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        })
    }

    fn draw(&mut self, list: &DrawList, scene: &Scene) {
        use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
        let [color, depth] = self.attachments.take().unwrap_or_else(|| self.configure());
        let (Success(frame) | Suboptimal(frame)) = self.surface.get_current_texture() else { return };
        let output = frame.texture.create_view(&Default::default());

        self.renderer.prepare(&self.device, &self.queue, list, scene);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let sand = wgpu::Color { r: 0.72, g: 0.6, b: 0.38, a: 1.0 };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: Some(&output),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(sand), store: wgpu::StoreOp::Discard },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        // The game's own opaque things go here, before the mobs.
        self.renderer.draw(&mut pass);
        drop(pass);
        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
        self.attachments = Some([color, depth]);
    }
}

impl ApplicationHandler for Game {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.graphics.get_or_insert_with(|| Graphics::new(event_loop).expect("a window and a graphics device"));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(graphics) = &mut self.graphics else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Resized(_) => graphics.attachments = None,
            WindowEvent::KeyboardInput { event, .. }
                if event.state.is_pressed() && event.logical_key == NamedKey::Space =>
            {
                self.is_windy.fetch_not(Ordering::Relaxed);
            }
            WindowEvent::RedrawRequested if self.frames_left == 0 => {
                println!("{} entities in {} draw calls", self.entities.len(), graphics.renderer.draw_calls());
                self.graphics = None;
                event_loop.exit();
            }
            WindowEvent::RedrawRequested => {
                graphics.window.request_redraw();
                self.frames_left -= 1;
                self.frame();
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, _: &ActiveEventLoop) {
        // A saved file is built in the background, and swapped in here, between frames.
        if let Some(reload) = self.runtime.update() {
            println!("reloaded {:?}, refused {:?}", reload.applied, reload.refused);
            self.runtime.diagnostics().for_each(|problem| eprintln!("{problem}"));
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.graphics = None;
    }
}
