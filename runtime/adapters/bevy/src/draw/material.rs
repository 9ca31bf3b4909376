//! How a group is shaded.

use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError};
use bevy::render::storage::ShaderBuffer;
use bevy::shader::ShaderRef;
use mobsmith::{AlphaUse, Blend};

const SHADER: &str = "embedded://bevy_mobsmith/draw/mob.wgsl";

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub struct MobMaterial {
    #[storage(0, read_only)]
    pub frame: Handle<ShaderBuffer>,
    #[texture(1)]
    texture: Handle<Image>,
    /// `Look` in the shader: its blend, its use of alpha, whether it glows, and whether it culls.
    #[uniform(2)]
    look: UVec4,
}

pub fn blends(material: mobsmith::Material) -> bool {
    matches!(material.blend, Blend::Translucent | Blend::Additive)
}

impl MobMaterial {
    pub fn new(material: mobsmith::Material, texture: Handle<Image>, frame: Handle<ShaderBuffer>) -> Self {
        let blend = [Blend::Opaque, Blend::Cutout, Blend::Translucent, Blend::Additive]
            .iter()
            .position(|each| *each == material.blend);
        let alpha = [AlphaUse::Opacity, AlphaUse::Presence, AlphaUse::Glow, AlphaUse::TintMask]
            .iter()
            .position(|each| *each == material.alpha);
        let look = UVec4::new(
            blend.unwrap_or(1) as u32,
            alpha.unwrap_or(0) as u32,
            material.emissive.into(),
            material.cull.into(),
        );
        Self { frame, texture, look }
    }
}

impl Material for MobMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn prepass_vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn prepass_fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    /// Never opaque, since Bevy then casts shadows without binding the material, which has the matrices.
    fn alpha_mode(&self) -> AlphaMode {
        if self.look.x >= 2 { AlphaMode::Premultiplied } else { AlphaMode::Mask(0.5) }
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        // The shader culls, since that differs from quad to quad.
        descriptor.primitive.cull_mode = None;
        // A prepass that writes no normals is given none.
        let has = |name: &str| descriptor.vertex.shader_defs.contains(&name.into());
        if !has("PREPASS_PIPELINE") || has("NORMAL_PREPASS_OR_DEFERRED_PREPASS") {
            descriptor.vertex.shader_defs.push("HAS_NORMAL".into());
        }
        Ok(())
    }
}
