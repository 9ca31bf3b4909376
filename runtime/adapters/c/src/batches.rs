//! A draw list, in the header's structs.

use crate::types::{MobsmithAlpha, MobsmithBatch, MobsmithBlend, MobsmithInstance, MobsmithVertex};
use mobsmith::{AlphaUse, Batch, Blend, DrawList, Mesh, Quad, Sides, TextureId};
use std::collections::HashMap;
use std::sync::{Arc, Weak};

/// Pixels that each face of a plane is lifted by, so that each shows from its own side.
const HAIR: f32 = 0.01;

#[derive(Default)]
pub struct Batches {
    pub list: DrawList,
    /// By the key of each mesh.
    vertices: HashMap<u64, (Weak<Mesh>, Vec<MobsmithVertex>)>,
}

fn corners(quad: &Quad) -> [MobsmithVertex; 4] {
    std::array::from_fn(|at| MobsmithVertex {
        position: (quad.corners[at] + quad.normal * HAIR * f32::from(quad.sides == Sides::Plane)).into(),
        normal: quad.normal.into(),
        uv: quad.uvs[at].into(),
        part: quad.part as u32,
        front_only: (quad.sides == Sides::FrontOnly).into(),
    })
}

impl Batches {
    /// Call once the list has been drawn into.
    pub fn gather(&mut self) {
        self.vertices.retain(|_, (mesh, _)| mesh.strong_count() > 0);
        for mesh in self.list.batches().map(Batch::mesh) {
            self.vertices
                .entry(mesh.key())
                .or_insert_with(|| (Arc::downgrade(mesh), mesh.quads().iter().flat_map(corners).collect()));
        }
    }

    pub fn get(&self, index: usize) -> Option<MobsmithBatch> {
        let batch = self.list.batches().nth(index)?;
        let (mesh, material) = (batch.mesh(), batch.material());
        Some(MobsmithBatch {
            size: 0,
            mesh_key: mesh.key(),
            vertices: self.vertices.get(&mesh.key())?.1.as_ptr(),
            quad_count: mesh.quads().len(),
            part_count: mesh.part_count(),
            instances: bytemuck::cast_slice::<_, MobsmithInstance>(batch.instances()).as_ptr(),
            instance_count: batch.instances().len(),
            matrices: batch.matrices().as_ptr().cast(),
            blend: match material.blend {
                Blend::Opaque => MobsmithBlend::Opaque,
                Blend::Translucent => MobsmithBlend::Translucent,
                Blend::Additive => MobsmithBlend::Additive,
                _ => MobsmithBlend::Cutout,
            },
            alpha: match material.alpha {
                AlphaUse::Presence => MobsmithAlpha::Presence,
                AlphaUse::Glow => MobsmithAlpha::Glow,
                AlphaUse::TintMask => MobsmithAlpha::TintMask,
                _ => MobsmithAlpha::Opacity,
            },
            layer: batch.layer(),
            emissive: material.emissive,
            cull: material.cull,
        })
    }

    pub fn texture(&self, id: u32) -> &mobsmith::Texture {
        self.list.textures().get(bytemuck::cast::<_, TextureId>(id))
    }
}
