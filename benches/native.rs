//! The bird as a game would write it in Rust, with glam and no scripting.

use mobsmith::glam::{Affine3A, Vec3};
use mobsmith::{EntityState, PartMatrix};
use std::f32::consts::PI;

/// Each part's parent and pivot: head, beak, body, two wings and two legs.
const SKELETON: [(Option<usize>, [f32; 3]); PARTS] = [
    (None, [0.0, 8.0, -4.0]),
    (Some(0), [0.0, 0.0, 0.0]),
    (None, [0.0, 8.0, 0.0]),
    (Some(2), [-4.0, 0.0, 0.0]),
    (Some(2), [4.0, 0.0, 0.0]),
    (None, [-2.0, 18.0, 0.0]),
    (None, [2.0, 18.0, 0.0]),
];
pub const PARTS: usize = 7;

fn animate(bird: &EntityState) -> [Vec3; PARTS] {
    let (stride, flap) = (bird.limb_swing * 0.6662, (bird.age * 0.15).cos() * 0.3);
    let leg = |phase: f32| Vec3::X * (stride + phase).cos() * 1.4 * bird.limb_amount;
    let head = Vec3::new(bird.head_pitch.to_radians(), bird.head_yaw.to_radians(), 0.0);
    [head, Vec3::ZERO, Vec3::ZERO, Vec3::Z * flap, Vec3::Z * -flap, leg(0.0), leg(PI)]
}

/// One matrix for each part. Angles that are zero are skipped.
#[inline]
pub fn place(bird: &EntityState, angles: &[Vec3; PARTS], out: &mut [[f32; 12]]) {
    let root = Affine3A::from_translation(bird.position + Vec3::Y * 1.5)
        * Affine3A::from_rotation_y(-bird.yaw.to_radians())
        * Affine3A::from_scale(Vec3::new(1.0, -1.0, -1.0) / 16.0);
    let mut placed = [Affine3A::IDENTITY; PARTS];
    for (part, (parent, pivot)) in SKELETON.into_iter().enumerate() {
        let mut matrix = parent.map_or(root, |parent| placed[parent]);
        matrix.translation = matrix.transform_point3a(pivot.into());
        let angle = angles[part];
        if angle.z != 0.0 {
            matrix *= Affine3A::from_rotation_z(angle.z);
        }
        if angle.y != 0.0 {
            matrix *= Affine3A::from_rotation_y(angle.y);
        }
        if angle.x != 0.0 {
            matrix *= Affine3A::from_rotation_x(angle.x);
        }
        placed[part] = matrix;
        out[part] = matrix.to_cols_array();
    }
}

pub fn pose(birds: &[EntityState], out: &mut [[f32; 12]]) {
    for (bird, out) in birds.iter().zip(out.chunks_exact_mut(PARTS)) {
        place(bird, &animate(bird), out);
    }
}

/// Contenders must do the same work.
pub fn assert_same(ours: &[PartMatrix], theirs: &[[f32; 12]]) {
    assert_eq!(ours.len(), theirs.len());
    for (ours, theirs) in ours.iter().zip(theirs) {
        assert!(ours.to_affine().abs_diff_eq(Affine3A::from_cols_array(theirs), 1e-3), "{ours:?} is not {theirs:?}");
    }
}
