//! The renderer's pipelines, and what they bind.

use super::Target;
use super::job::DrawUniform;
use super::settings::SceneUniform;
use wgpu::util::DeviceExt;

const SHADER: &str = concat!(
    include_str!("../../shaders/common.wgsl"),
    include_str!("../../shaders/quad.wgsl"),
    include_str!("../../shaders/shadow.wgsl"),
);

/// The most quads in one instance, which keeps indices within 16 bits.
pub(super) const QUADS_PER_INSTANCE: u32 = 16_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pipeline {
    SolidTerrain,
    CutoutTerrain,
    /// Culls in the shader, since that differs from quad to quad.
    Cutout,
    Shadow,
    Blended,
}

pub(super) struct Pipelines {
    layout: wgpu::BindGroupLayout,
    all: [wgpu::RenderPipeline; 5],
    /// Two triangles for each four vertices.
    pub indices: wgpu::Buffer,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, target: &Target) -> Self {
        let label = Some("mobsmith");
        let layout = bind_group_layout(device);
        let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&layout)],
            immediate_size: 0,
        });
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(SHADER.into()),
        });
        let blended = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let all = [
            ("place_quad", "shade_solid", Some(wgpu::Face::Back), None),
            ("place_quad", "shade_cutout", Some(wgpu::Face::Back), None),
            ("place_quad", "shade_cutout", None, None),
            ("place_shadow", "shade_shadow", None, blended),
            ("place_quad", "shade_blended", None, blended),
        ]
        .map(|(vertex, fragment, cull_mode, blend)| {
            let color = [Some(wgpu::ColorTargetState { blend, ..target.color.into() })];
            let (fragment, targets) = if target.has_color { (fragment, &color[..]) } else { ("shade_depth", &[][..]) };
            let vertex = if target.has_color { vertex } else { "place_quad" };
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label,
                layout: Some(&pipeline_layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
                depth_stencil: Some(depth_state(target, blend.is_none())),
                multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets,
                }),
                multiview_mask: None,
                cache: None,
            })
        });
        let indices: Vec<u16> = (0..QUADS_PER_INSTANCE as u16)
            .flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner))
            .collect();
        let indices = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label,
            contents: bytemuck::cast_slice(&indices),
            usage: wgpu::BufferUsages::INDEX,
        });
        Self { layout, all, indices }
    }

    pub fn get(&self, pipeline: Pipeline) -> &wgpu::RenderPipeline {
        &self.all[pipeline as usize]
    }

    /// `uniforms` holds the scene, then each draw. `heaps` are the geometry, the frame and the pixels.
    pub fn bind(&self, device: &wgpu::Device, uniforms: &wgpu::Buffer, heaps: &[wgpu::Texture; 3]) -> wgpu::BindGroup {
        let dimension = Some(wgpu::TextureViewDimension::D2Array);
        let views = heaps
            .each_ref()
            .map(|heap| heap.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() }));
        let buffers = [size_of::<SceneUniform>(), size_of::<DrawUniform>()].map(|size| {
            wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer: uniforms,
                offset: 0,
                size: wgpu::BufferSize::new(size as u64),
            })
        });
        let resources = buffers.into_iter().chain(views.iter().map(wgpu::BindingResource::TextureView));
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("mobsmith"),
            layout: &self.layout,
            entries: &entries,
        })
    }
}

/// Equal depth passes, so that a layer shows over a base of the same shape.
pub(crate) fn depth_state(target: &Target, write: bool) -> wgpu::DepthStencilState {
    use wgpu::CompareFunction::{GreaterEqual, LessEqual};
    wgpu::DepthStencilState {
        format: target.depth,
        depth_write_enabled: Some(write),
        depth_compare: Some(if target.reversed_depth { GreaterEqual } else { LessEqual }),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

fn bind_group_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let uniform = |has_dynamic_offset| wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset,
        min_binding_size: None,
    };
    let heap = |sample_type| wgpu::BindingType::Texture {
        sample_type,
        view_dimension: wgpu::TextureViewDimension::D2Array,
        multisampled: false,
    };
    let entry = |binding, visibility, ty| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("mobsmith"),
        entries: &[
            entry(0, wgpu::ShaderStages::VERTEX_FRAGMENT, uniform(false)),
            entry(1, wgpu::ShaderStages::VERTEX, uniform(true)),
            entry(2, wgpu::ShaderStages::VERTEX, heap(wgpu::TextureSampleType::Uint)),
            entry(3, wgpu::ShaderStages::VERTEX, heap(wgpu::TextureSampleType::Uint)),
            entry(4, wgpu::ShaderStages::FRAGMENT, heap(wgpu::TextureSampleType::Float { filterable: false })),
        ],
    })
}
