//! The memory that drawing takes, which [`Limits::draw_bytes`](crate::Limits::draw_bytes) bounds.

use super::{Batch, Instance, PartMatrix};
use crate::defs::{Appearance, Blend, EntityType, Look, PassShape};
use crate::model::Mesh;

/// A renderer lists each quad that blends, in order to sort them.
const SORTED_QUAD_BYTES: usize = 16;
/// A generous guess, since a function may choose the block.
const CARRIED_BLOCK_BYTES: usize = 4096;

fn of_instance(mesh: &Mesh, has_matrices: bool, blends: bool) -> usize {
    size_of::<Instance>()
        + usize::from(has_matrices) * mesh.part_count() * size_of::<PartMatrix>()
        + usize::from(blends) * mesh.quads().len() * SORTED_QUAD_BYTES
}

pub(super) fn of_batch(batch: &Batch) -> usize {
    let blends = matches!(batch.material.blend, Blend::Translucent | Blend::Additive);
    batch.instances.len() * of_instance(&batch.mesh, !batch.shares_matrices, blends)
}

fn most_for_look(look: &Look) -> usize {
    let of_pass = |shape: &PassShape| match shape {
        PassShape::Base { slot } => of_instance(&look.model.meshes[*slot], true, true),
        PassShape::Model { model, slot, .. } => of_instance(&model.meshes[*slot], true, true),
        PassShape::Block { .. } => CARRIED_BLOCK_BYTES,
    };
    look.passes.iter().map(|pass| of_pass(&pass.shape)).sum()
}

/// For one entity that shows every layer that it has.
pub(super) fn most_for_one(kind: &EntityType) -> usize {
    match &kind.appearance {
        Appearance::Passes(look) => most_for_look(look),
        Appearance::Client(look) => {
            let figures = look.entity.figures.iter().map(|figure| &figure.model.meshes);
            let largest = figures.map(|meshes| meshes.iter().map(|mesh| of_instance(mesh, true, true)).sum()).max();
            let draws = look.entity.passes.iter().map(|pass| (pass.materials.len() + 1) * pass.textures.len().max(1));
            draws.sum::<usize>() * largest.unwrap_or(0) + look.additions.iter().map(most_for_look).max().unwrap_or(0)
        }
    }
}
