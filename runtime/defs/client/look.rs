//! A client entity joined to this load's textures, and to what scripts have added to it.

use super::{ClientEntity, Draws};
use crate::defs::Look;
use crate::model::Model;
use crate::texture::TextureId;
use glam::Vec3;
use std::sync::Arc;

pub(crate) struct ClientLook {
    pub entity: Arc<ClientEntity>,
    /// One for each of the entity's textures, and whether it is a TGA, whose alpha is seldom opacity.
    pub textures: Vec<(TextureId, bool)>,
    /// For each geometry and slot, what is worn where the entity gives no texture.
    pub bare_textures: Vec<Vec<TextureId>>,
    /// What every entity draws, when the render controllers ask nothing about it.
    pub fixed: Option<Draws>,
    /// For each geometry, the layers and attachments that scripts added. Empty when there are none.
    pub additions: Vec<Look>,
    /// The least and greatest corner of a standing adult, in blocks from its feet.
    pub bounds: Option<(Vec3, Vec3)>,
    /// The geometry that a standing adult shows first.
    pub usual: usize,
}

impl ClientLook {
    pub fn model(&self) -> Option<&Arc<Model>> {
        self.entity.figures.get(self.usual).map(|figure| &figure.model)
    }
}
