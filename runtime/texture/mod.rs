//! Pixels, and the table that names them.

mod flipbook;
mod image;
mod likeness;
pub(crate) mod paint;
mod table;
mod template;
mod tga;

pub(crate) use flipbook::{Flipbook, FlipbookStep};
pub use image::Image;
pub(crate) use likeness::TextureIndex;
pub use table::{Texture, TextureId, Textures};
pub(crate) use template::{template_bytes, uv_template};
