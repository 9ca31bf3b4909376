//! One share of a [`DrawList`](super::DrawList), while it is being filled.

use super::cost;
use super::list::{BatchKey, Draw};
use super::{Batch, Instance, NameTag, PartMatrix, Shadow};
use crate::block::Side;
use crate::defs::{BlockLook, Material};
use crate::model::{Mesh, Model};
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Output {
    share: usize,
    /// Sorted by key.
    pub batches: Vec<Batch>,
    pub shadows: Vec<Shadow>,
    pub name_tags: Vec<NameTag>,
    /// Working memory for the instances of blocks, which each go to a batch of their own.
    pub spare_instances: Vec<Instance>,
}

impl Output {
    pub fn for_share(share: usize) -> Self {
        Self { share, ..Self::default() }
    }

    /// The batch for one of a model's meshes.
    pub fn batch(&mut self, draw: Draw, model: &Arc<Model>, slot: usize) -> &mut Batch {
        self.batch_of(draw, &model.meshes[slot], Some(model))
    }

    fn batch_of(&mut self, draw: Draw, mesh: &Arc<Mesh>, model: Option<&Arc<Model>>) -> &mut Batch {
        let key = BatchKey { kind: draw.kind, pass: draw.pass, mesh: mesh.key(), share: self.share };
        let index = self.batches.binary_search_by_key(&key, |batch| batch.key).unwrap_or_else(|index| {
            self.batches.insert(index, Batch::new(key, draw, mesh.clone(), model.cloned()));
            index
        });
        &mut self.batches[index]
    }

    /// What one type's entities have added.
    pub fn bytes_of(&self, kind: usize) -> usize {
        let own = &self.batches[self.batches.partition_point(|batch| batch.key.kind < kind)..];
        own.iter().take_while(|batch| batch.key.kind == kind).map(cost::of_batch).sum()
    }

    /// Call once all is drawn: hands each base model's matrices to the layers that share them.
    pub fn share_matrices(&mut self) {
        for of_kind in self.batches.chunk_by_mut(|a, b| a.key.kind == b.key.kind) {
            let [base, layers @ ..] = of_kind else { continue };
            for layer in layers.iter_mut().filter(|layer| layer.shares_matrices) {
                layer.matrices.clone_from(&base.matrices);
            }
        }
    }

    /// Adds a block. Its own textures replace the instance's, and its tints multiply it.
    pub fn add_block(&mut self, draw: Draw, look: &BlockLook, facing: Side, matrix: PartMatrix, instance: Instance) {
        for piece in look.pieces(facing) {
            let material = Material { emissive: draw.material.emissive || !piece.is_shaded, ..draw.material };
            let batch = self.batch_of(Draw { material, ..draw }, &piece.mesh, None);
            let mut tint = instance.tint;
            tint.iter_mut().zip(piece.tint).for_each(|(own, by)| *own = (u16::from(*own) * u16::from(by) / 255) as u8);
            batch.next_matrices(1)[0] = matrix;
            batch.instances.push(Instance { texture: piece.texture, tint, ..instance });
        }
    }
}
