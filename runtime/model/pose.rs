//! A part's pose, and where a whole model stands.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, EulerRot, Mat3, Quat, Vec3};

pub(crate) const FIELD_COUNT: usize = 11;
/// The Lua names of a pose's fields, in the order of [`PartPose::fields`].
pub(crate) const FIELD_NAMES: [&str; FIELD_COUNT] =
    ["x", "y", "z", "xRot", "yRot", "zRot", "xScale", "yScale", "zScale", "visible", "skipDraw"];
/// Where the feet are, in model space.
pub(crate) const GROUND: Vec3 = Vec3::new(0.0, 24.0, 0.0);

/// One part's pose relative to its parent.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct PartPose {
    /// Pixels. +X is the entity's left, +Y down and -Z forward.
    pub position: Vec3,
    /// Radians. A vertex turns about X first, then Y, then Z.
    pub rotation: Vec3,
    /// 1 leaves the size alone.
    pub scale: Vec3,
    /// 1 or 0, so that a pose is a plain row of numbers.
    pub(crate) visible: f32,
    pub(crate) skip_draw: f32,
}

impl Default for PartPose {
    fn default() -> Self {
        Self { position: Vec3::ZERO, rotation: Vec3::ZERO, scale: Vec3::ONE, visible: 1.0, skip_draw: 0.0 }
    }
}

impl PartPose {
    pub(crate) const POSITION: usize = 0;
    pub(crate) const ROTATION: usize = 3;
    pub(crate) const SCALE: usize = 6;
    pub(crate) const VISIBLE: usize = 9;
    pub(crate) const SKIP_DRAW: usize = 10;

    /// False hides the part and all below it.
    pub fn visible(&self) -> bool {
        self.visible != 0.0
    }

    /// True hides the part's own cubes alone.
    pub fn skip_draw(&self) -> bool {
        self.skip_draw != 0.0
    }

    /// Its [`rotation`](Self::rotation), as a physics engine has it.
    pub fn quaternion(&self) -> Quat {
        Quat::from_mat3(&rotation_matrix(self.rotation))
    }

    /// Sets its [`rotation`](Self::rotation) from one.
    pub fn set_quaternion(&mut self, rotation: Quat) {
        let (z, y, x) = rotation.normalize().to_euler(EulerRot::ZYX);
        self.rotation = Vec3::new(x, y, z);
    }

    /// `along` of the way to `other`, turning the short way round.
    pub(crate) fn blend(self, other: Self, along: f32) -> Self {
        let mut blended = if along < 0.5 { self } else { other };
        if along < 1.0 {
            (blended.position, blended.scale) =
                (self.position.lerp(other.position, along), self.scale.lerp(other.scale, along));
            blended.set_quaternion(self.quaternion().slerp(other.quaternion(), along));
        }
        blended
    }

    pub(crate) fn fields(&self) -> &[f32; FIELD_COUNT] {
        bytemuck::cast_ref(self)
    }

    pub(crate) fn fields_mut(&mut self) -> &mut [f32; FIELD_COUNT] {
        bytemuck::cast_mut(self)
    }

    pub(crate) fn matrix(&self) -> Affine3A {
        Affine3A::from_mat3_translation(rotation_matrix(self.rotation) * Mat3::from_diagonal(self.scale), self.position)
    }
}

/// `Rz * Ry * Rx`.
pub(crate) fn rotation_matrix(radians: Vec3) -> Mat3 {
    Mat3::from_rotation_z(radians.z) * Mat3::from_rotation_y(radians.y) * Mat3::from_rotation_x(radians.x)
}

/// Where a whole model stands in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    /// The feet, in blocks.
    pub position: Vec3,
    /// Radians. 0 faces +Z, and a quarter turn faces -X.
    pub yaw: f32,
    /// Radians about the feet, onto the entity's side.
    pub roll: f32,
    pub scale: f32,
    pub young: bool,
}

impl Default for Placement {
    fn default() -> Self {
        Self { position: Vec3::ZERO, yaw: 0.0, roll: 0.0, scale: 1.0, young: false }
    }
}
