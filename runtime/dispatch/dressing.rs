//! Changes the textures of a list that has been drawn.

use super::DrawList;
use crate::host::EntityState;

impl DrawList {
    /// Gives each instance that wears an animated texture the frame for its entity's age.
    pub(crate) fn turn_flipbooks(&mut self, entities: &[EntityState]) {
        if !self.textures.has_animations() {
            return;
        }
        // A crowd mostly wears one texture, so each run of them is looked up once.
        let runs =
            self.batches.iter_mut().flat_map(|batch| batch.instances.chunk_by_mut(|a, b| a.texture == b.texture));
        for run in runs {
            let Some(frame_at) = self.textures.animation(run[0].texture) else { continue };
            for instance in run {
                instance.texture = frame_at(entities[instance.entity as usize].exact_age());
            }
        }
    }

    /// Puts a texture on the base models of `entities`, in place of their first.
    #[cfg(feature = "app")]
    pub(crate) fn dress(&mut self, texture: crate::texture::TextureId, entities: &[EntityState]) {
        for batch in self.batches.iter_mut().filter(|batch| batch.layer == 0) {
            if batch.model.as_ref().is_some_and(|model| model.meshes[0].key() == batch.mesh.key()) {
                let frame_at = self.textures.animation(texture);
                for instance in &mut batch.instances {
                    let age = entities[instance.entity as usize].exact_age();
                    instance.texture = frame_at.map_or(texture, |frame_at| frame_at(age));
                }
            }
        }
    }
}
