//! The first-person arm. It is the player's own posed model, so it has the skin, sleeves and held block of any pack.

use crate::app::lens::Lens;
use crate::dispatch::{Batch, DrawList, PartMatrix};
use crate::host::EntityState;
use crate::model::Model;
use glam::{Affine3A, Quat, Vec3};
use std::f32::consts::PI;

const ARM: &str = "right_arm";
/// The arm is shrunk toward the eye, where it looks the same and cannot reach into a wall.
const SHRINK: f32 = 0.1;
/// Radians from hanging straight down.
const RAISED: f32 = 1.9;
/// Where the held block stands, in the arm's pixels, and its size in blocks.
const HAND: Vec3 = Vec3::new(-0.5, 10.0, -1.5);
const HELD_SIZE: f32 = 0.24;

/// Hides all of the player but its right arm and what that holds, and moves those to the corner of the view.
/// The player is the first of the entities that were drawn. Gives where its hand now is.
pub(super) fn hold_up(list: &mut DrawList, player: &EntityState, lens: &Lens) -> Vec3 {
    let posed = list.batches().filter(|batch| batch.layer == 0 && has_player(batch)).find_map(|batch| {
        let arm = batch.matrices().get(batch.model.as_ref()?.find(ARM)?)?.to_affine();
        (arm.matrix3.determinant().abs() > 1e-12).then_some(arm)
    });
    let stature = player.stature().filter(|stature| stature.scales_first_person_arms());
    let factor = stature.map_or(Vec3::ONE, |stature| stature.factor(ARM));
    let shoulder = Affine3A::from_mat4(lens.view.inverse()) * shoulder_in_view(player);
    let arm =
        shoulder * Affine3A::from_rotation_x(RAISED) * Affine3A::from_scale(Vec3::new(-1.0, -1.0, 1.0) * factor / 16.0);
    let shift = posed.map(|posed| arm * posed.inverse());
    // The block stands upright on the hand, which shows more of it than the grip that others see.
    let hand = shoulder.inverse().transform_point3(arm.transform_point3(HAND));
    let size = HELD_SIZE * player.stature().map_or(1.0, |stature| stature.held_item_scale());
    let held = shoulder
        * Affine3A::from_scale_rotation_translation(
            Vec3::splat(size),
            Quat::from_rotation_y(-0.35) * Quat::from_rotation_x(0.12),
            hand,
        )
        * Affine3A::from_translation(Vec3::new(-0.5, 0.0, -0.5));

    for batch in list.batches.iter_mut().filter(|batch| has_player(batch)) {
        let (model, parts) = (batch.model.clone(), batch.mesh.part_count());
        for (part, matrix) in batch.matrices_mut()[..parts].iter_mut().enumerate() {
            let placed = shift.filter(|_| *matrix != PartMatrix::default()).and_then(|shift| match &model {
                Some(model) => is_on_arm(model, part).then(|| shift * matrix.to_affine()),
                None => Some(held),
            });
            *matrix = placed.map_or_else(PartMatrix::default, PartMatrix::from);
        }
    }
    arm.transform_point3(HAND)
}

fn has_player(batch: &Batch) -> bool {
    batch.instances.first().is_some_and(|instance| instance.entity == 0)
}

fn is_on_arm(model: &Model, part: usize) -> bool {
    let arm = model.find(ARM);
    part < model.parts.len()
        && std::iter::successors(Some(part), |at| model.parts[*at].parent).any(|at| Some(at) == arm)
}

/// From the shoulder to the camera's axes. It is below the bottom right corner, bobs with the walk and swings.
fn shoulder_in_view(player: &EntityState) -> Affine3A {
    let (stride, swing) = (player.limb_swing * 0.6662 / 2.0, (player.attack_time.sqrt() * PI).sin());
    let bob = Vec3::new(stride.sin(), -stride.cos().abs(), 0.0) * 0.03 * player.limb_amount.min(1.0);
    Affine3A::from_scale(Vec3::splat(SHRINK))
        * Affine3A::from_translation(Vec3::new(1.04, -0.93, -0.9) + bob + Vec3::new(-0.2, 0.16, -0.2) * swing)
        * Affine3A::from_rotation_y(0.1 + 0.45 * swing)
        * Affine3A::from_rotation_x(-0.45 * (player.attack_time * PI).sin())
}
