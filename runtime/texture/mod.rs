//! Pixels, and the table that names them.

mod image;
pub(crate) mod paint;
mod table;
mod template;

pub use image::Image;
pub use table::{Texture, TextureId, Textures};
pub(crate) use template::{template_bytes, uv_template};
