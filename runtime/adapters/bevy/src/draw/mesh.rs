//! mobsmith's meshes and textures as Bevy's.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use mobsmith::{Quad, Sides};

/// About how many quads a carrier has. More would waste work on a lone mob, and fewer would take more carriers.
const CARRIED_QUADS: usize = 2048;
/// Pixels that each face of a plane is lifted by, so that each shows from its own side.
const HAIR: f32 = 0.01;

/// How many instances one carrier draws.
pub fn copies(mesh: &mobsmith::Mesh) -> usize {
    (CARRIED_QUADS / mesh.quads().len().max(1)).max(1)
}

pub fn carrier_mesh(mesh: &mobsmith::Mesh) -> Mesh {
    let quads = || (0..copies(mesh)).flat_map(|copy| mesh.quads().iter().map(move |quad| (copy, quad)));
    let lifted = |quad: &Quad| {
        quad.corners.map(|corner| (corner + quad.normal * HAIR * f32::from(quad.sides == Sides::Plane)).to_array())
    };
    // The second UVs say which copy it is, and twice its part, plus 1 when its back is never drawn.
    let place =
        |copy: usize, quad: &Quad| [copy as f32, (2 * quad.part + usize::from(quad.sides == Sides::FrontOnly)) as f32];
    let indices = (0..quads().count() as u32).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner));
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, Vec::from_iter(quads().flat_map(|(_, quad)| lifted(quad))))
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_NORMAL,
            Vec::from_iter(quads().flat_map(|(_, quad)| [quad.normal.to_array(); 4])),
        )
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_UV_0,
            Vec::from_iter(quads().flat_map(|(_, quad)| quad.uvs.map(|uv| uv.to_array()))),
        )
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_UV_1,
            Vec::from_iter(quads().flat_map(|(copy, quad)| [place(copy, quad); 4])),
        )
        .with_inserted_indices(Indices::U32(indices.collect()))
}

/// It is not marked as sRGB, since tints and overlays work on those values as they are.
pub fn image(image: &mobsmith::Image) -> Image {
    let size = Extent3d { width: image.width(), height: image.height(), depth_or_array_layers: 1 };
    Image::new(
        size,
        TextureDimension::D2,
        image.rgba().to_vec(),
        TextureFormat::Rgba8Unorm,
        RenderAssetUsages::RENDER_WORLD,
    )
}
