//! Draws what is behind everything.

use super::daylight::Daylight;
use crate::render::{Scene, Target, depth_state};
use glam::Mat4;

/// sRGB.
const STUDIO: [f32; 3] = [0.25, 0.27, 0.31];

#[derive(Clone, Copy)]
pub(super) enum BackdropStyle {
    /// The clouds drift with `seconds`.
    Sky {
        seconds: f32,
        daylight: Daylight,
    },
    Floor,
}

pub(super) struct Backdrop {
    uniforms: wgpu::Buffer,
    sky: (wgpu::RenderPipeline, wgpu::BindGroup),
    floor: (wgpu::RenderPipeline, wgpu::BindGroup),
}

impl Backdrop {
    pub fn new(device: &wgpu::Device, target: &Target) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("../../shaders/backdrop.wgsl"));
        let label = Some("backdrop");
        let uniforms = device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size: size_of::<[f32; 36]>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let [sky, floor] = ["sky", "floor_grid"].map(|fragment| {
            let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label,
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                primitive: Default::default(),
                depth_stencil: Some(depth_state(target, false)),
                multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(target.color.into())],
                }),
                multiview_mask: None,
                cache: None,
            });
            let entries = &[wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() }];
            let layout = &pipeline.get_bind_group_layout(0);
            (pipeline, device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout, entries }))
        });
        Self { uniforms, sky, floor }
    }

    pub fn draw(&self, queue: &wgpu::Queue, pass: &mut wgpu::RenderPass, scene: &Scene, look: BackdropStyle) {
        let ((pipeline, group), seconds, Daylight { light, horizon, zenith, sun, stars }) = match look {
            BackdropStyle::Sky { seconds, daylight } => (&self.sky, seconds, daylight),
            BackdropStyle::Floor => (&self.floor, 0.0, Daylight { horizon: STUDIO.into(), ..Daylight::at(0.5) }),
        };
        let turned = Mat4 { w_axis: glam::Vec4::W, ..scene.view };
        let [x, y, z, w] = (scene.projection * turned).inverse().to_cols_array_2d();
        let [light, horizon, zenith, sun] = [light, horizon, zenith, sun].map(|row| row.extend(stars).to_array());
        let uniforms = [x, y, z, w, scene.eye().extend(seconds).to_array(), light, horizon, zenith, sun];
        queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, group, &[]);
        pass.draw(0..3, 0..1);
    }
}
