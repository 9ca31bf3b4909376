//! Plain draw data for one frame. It knows no GPU.

use crate::block::Bounds;
use crate::defs::Material;
use crate::model::{Mesh, Model, Quad};
use crate::texture::{TextureId, Textures};
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3, Vec4};
use std::sync::Arc;

/// Everything to draw for a set of entities. Keep one and pass it in each frame, so that its memory is reused.
#[derive(Default)]
pub struct DrawList {
    /// Some may be empty: a batch keeps its memory while its type is out of view.
    pub(crate) batches: Vec<Batch>,
    pub(crate) shadows: Vec<Shadow>,
    pub(crate) name_tags: Vec<NameTag>,
    pub(crate) textures: Arc<Textures>,
    /// The revision of the content that its batches were made for. 0 until something has been drawn into it.
    pub(crate) revision: u64,
    /// That of the view that it was drawn for.
    pub(super) origin: Vec3,
}

/// One draw of an entity type.
#[derive(Clone, Copy)]
pub(super) struct Draw {
    /// The index of the type.
    pub kind: usize,
    /// Its place among that type's draws.
    pub pass: usize,
    /// As `dump` numbers it.
    pub layer: u32,
    pub material: Material,
}

/// What tells one batch from another, and the order that they stand in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BatchKey {
    /// The index of an entity type.
    pub kind: usize,
    /// Which of that type's draws it is. Draws that differ in material must differ in this.
    pub pass: usize,
    pub mesh: u64,
    /// Which share of the frame it belongs to.
    pub share: usize,
}

/// Instances of one mesh with one material.
///
/// With several posing threads, a crowd comes in several batches. Those stand side by side in the list, and can be drawn
/// as one.
#[derive(Clone)]
pub struct Batch {
    pub(super) key: BatchKey,
    pub(crate) mesh: Arc<Mesh>,
    /// The model that the mesh belongs to. `None` for a block.
    #[cfg_attr(not(feature = "app"), expect(dead_code, reason = "only the window and the command line name parts"))]
    pub(crate) model: Option<Arc<Model>>,
    pub(crate) material: Material,
    pub(crate) layer: u32,
    pub(crate) instances: Vec<Instance>,
    /// Empty, or one for each instance.
    lights: Vec<[u8; 3]>,
    /// Its length only grows. The first `instances.len() * mesh.part_count()` are this frame's.
    pub(super) matrices: Option<Arc<Vec<PartMatrix>>>,
    /// A layer that every entity of its type wears, on the base model's own parts, shares that model's matrices.
    pub(crate) shares_matrices: bool,
}

/// What differs between the members of a [`Batch`], apart from their matrices.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Instance {
    /// Its index in the slice of entities that was drawn.
    pub entity: u32,
    /// Its texture.
    pub texture: TextureId,
    /// sRGB and alpha. Multiplies the texture.
    pub tint: [u8; 4],
    /// sRGB, and how far the tinted texture is mixed toward it.
    pub overlay: [u8; 4],
    /// Multiplies the UVs.
    pub uv_scale: [f32; 2],
    /// Added to the scaled UVs, which wrap.
    pub uv_offset: [f32; 2],
}

/// The three rows of a matrix from a part's own space to world blocks. All zero for a part that is hidden.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct PartMatrix(pub [[f32; 4]; 3]);

/// A round shadow under an entity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shadow {
    /// Its entity's index in the slice that was drawn.
    pub entity: u32,
    /// The entity's feet. A host that knows its ground may move it there.
    pub position: Vec3,
    /// Blocks.
    pub radius: f32,
    /// 1 for a shadow of full strength.
    pub opacity: f32,
}

/// Text for the host to draw above an entity.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NameTag {
    /// The bottom centre of the text, in blocks.
    pub position: Vec3,
    /// The entity's name.
    pub text: Arc<str>,
}

impl DrawList {
    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.batches.retain(|batch| batch.key.share != usize::MAX);
        for batch in &mut self.batches {
            batch.instances.clear();
            batch.lights.clear();
            // The base model could not write to them again without a copy.
            batch.matrices.take_if(|_| batch.shares_matrices);
        }
        self.shadows.clear();
        self.name_tags.clear();
    }

    /// Adds all that another list draws, until this one is next cleared or drawn into. No matrix is copied.
    ///
    /// So far mobs may go in a list of their own, which is drawn less often. Each instance's `entity` is still an index
    /// into the slice that it was drawn from. Both lists must have one origin.
    pub fn append(&mut self, other: &Self) {
        if self.revision < other.revision {
            (self.revision, self.textures) = (other.revision, other.textures.clone());
        }
        // They belong to no share, so the next frame does not take them for its own memory.
        let guest = |batch: &Batch| Batch { key: BatchKey { share: usize::MAX, ..batch.key }, ..batch.clone() };
        self.batches.extend(other.batches().map(guest));
        self.batches.sort_by_key(|batch| batch.key);
        self.shadows.extend_from_slice(&other.shadows);
        self.name_tags.extend_from_slice(&other.name_tags);
    }

    /// Gives each instance a light of its own: an sRGB colour, from 0 to 1, that multiplies all of it that does not glow.
    /// Call it after drawing. A block's or a particle's `entity` is `u32::MAX`.
    pub fn light(&mut self, mut light_of: impl FnMut(&Instance) -> [f32; 3]) {
        for Batch { instances, lights, .. } in &mut self.batches {
            lights.clear();
            lights.extend(instances.iter().map(|instance| light_of(instance).map(|share| (share * 255.0 + 0.5) as u8)));
        }
    }

    /// Of every quad that shows.
    pub(crate) fn corners(&self) -> impl Iterator<Item = Vec3> {
        self.batches()
            .flat_map(Batch::world_quads)
            .flat_map(|(.., corners)| corners)
            .filter(|corner| corner.is_finite())
    }

    /// Around every quad that shows.
    pub(crate) fn bounds(&self) -> Option<Bounds> {
        Bounds::around(self.corners())
    }

    /// The batches that have something in them. Each type's layers are in order.
    pub fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.batches.iter().filter(|batch| !batch.instances.is_empty())
    }

    /// A shadow for each entity that casts one.
    pub fn shadows(&self) -> &[Shadow] {
        &self.shadows
    }

    /// The same, for a host to lay on its ground.
    pub fn shadows_mut(&mut self) -> &mut [Shadow] {
        &mut self.shadows
    }

    /// A tag for each entity that has a name.
    pub fn name_tags(&self) -> &[NameTag] {
        &self.name_tags
    }

    /// The textures that its instances refer to.
    pub fn textures(&self) -> &Textures {
        &self.textures
    }
}

impl Batch {
    pub(super) fn new(key: BatchKey, draw: Draw, mesh: Arc<Mesh>, model: Option<Arc<Model>>) -> Self {
        let Draw { layer, material, .. } = draw;
        Self {
            key,
            mesh,
            model,
            material,
            layer,
            instances: Vec::new(),
            lights: Vec::new(),
            matrices: None,
            shares_matrices: false,
        }
    }

    /// The memory that holds its matrices, copied first when another batch shares it.
    #[inline]
    pub(crate) fn matrices_mut(&mut self) -> &mut Vec<PartMatrix> {
        Arc::make_mut(self.matrices.get_or_insert_default())
    }

    /// Room for the matrices of the next `count` instances.
    #[inline]
    pub(super) fn next_matrices(&mut self, count: usize) -> &mut [PartMatrix] {
        let parts = self.mesh.part_count();
        let range = self.instances.len() * parts..(self.instances.len() + count) * parts;
        let matrices = self.matrices_mut();
        if matrices.len() < range.end {
            matrices.resize(range.end, PartMatrix::default());
        }
        &mut matrices[range]
    }

    /// The quads that each instance draws.
    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.mesh
    }

    /// How they are shaded.
    pub fn material(&self) -> Material {
        self.material
    }

    /// 0 for a base model, 1 to 4 for armour. Added layers and attachments follow.
    pub fn layer(&self) -> u32 {
        self.layer
    }

    /// One for each entity in the batch.
    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }

    /// What [`DrawList::light`] gave each instance, in sRGB. One that came later has none, and is in white light.
    pub fn lights(&self) -> &[[u8; 3]] {
        &self.lights
    }

    /// [`Mesh::part_count`] matrices for each instance, in the same order.
    pub fn matrices(&self) -> &[PartMatrix] {
        self.matrices.as_ref().map_or(&[], |matrices| &matrices[..self.instances.len() * self.mesh.part_count()])
    }

    /// Each quad that shows, with its instance and its corners in the world.
    pub fn world_quads(&self) -> impl Iterator<Item = (&Instance, &Quad, [Vec3; 4])> {
        let matrices = self.matrices().chunks(self.mesh.part_count().max(1));
        self.instances.iter().zip(matrices).flat_map(|(instance, matrices)| {
            self.mesh.quads().iter().filter_map(move |quad| {
                let matrix = matrices[quad.part].to_affine();
                // Adding zero turns -0 into 0, which prints better.
                let corners = quad.corners.map(|corner| matrix.transform_point3(corner) + Vec3::ZERO);
                let has_area = (corners[2] - corners[0]).cross(corners[3] - corners[1]).length_squared() > 1e-18;
                has_area.then_some((instance, quad, corners))
            })
        })
    }
}

impl Instance {
    pub(crate) fn plain(entity: u32, texture: TextureId) -> Self {
        Self { entity, texture, tint: [255; 4], overlay: [0; 4], uv_scale: [1.0; 2], uv_offset: [0.0; 2] }
    }
}

impl PartMatrix {
    /// The same matrix as glam's type.
    #[inline]
    pub fn to_affine(self) -> Affine3A {
        let [x, y, z] = self.0;
        Affine3A::from_mat4(Mat4::from_cols(x.into(), y.into(), z.into(), Vec4::W).transpose())
    }
}

impl From<Affine3A> for PartMatrix {
    #[inline]
    fn from(matrix: Affine3A) -> Self {
        let rows = Mat4::from(matrix).transpose();
        Self([rows.x_axis.into(), rows.y_axis.into(), rows.z_axis.into()])
    }
}
