//! The first-person arm. It is the player's own posed model, so it has the skin, sleeves and held block of any pack.

use crate::app::lens::Lens;
use crate::dispatch::{Batch, DrawList, PartMatrix};
use crate::host::EntityState;
use crate::model::Model;
use glam::{Affine3A, Vec3};
use std::f32::consts::PI;

const ARM: &str = "right_arm";
/// The arm is shrunk toward the eye, where it looks the same and cannot reach into a wall.
const SHRINK: f32 = 0.12;

/// Hides all of the player but its right arm and what that holds, and moves those to the corner of the view.
/// The player is the first of the entities that were drawn.
pub(super) fn hold_up(list: &mut DrawList, player: &EntityState, lens: &Lens) {
    let posed = list.batches().filter(|batch| batch.layer == 0 && has_player(batch)).find_map(|batch| {
        let arm = batch.matrices().get(batch.model.as_ref()?.find(ARM)?)?.to_affine();
        (arm.matrix3.determinant().abs() > 1e-12).then_some(arm)
    });
    let stature = player.stature().filter(|stature| stature.scales_first_person_arms());
    let factor = stature.map_or(Vec3::ONE, |stature| stature.factor(ARM));
    let shift = posed.map(|posed| {
        Affine3A::from_mat4(lens.view.inverse()) * in_view(player) * Affine3A::from_scale(factor) * posed.inverse()
    });

    for batch in list.batches.iter_mut().filter(|batch| has_player(batch)) {
        let model = batch.model.as_deref();
        for (part, matrix) in batch.matrices[..batch.mesh.part_count()].iter_mut().enumerate() {
            let shows = *matrix != PartMatrix::default() && model.is_none_or(|model| is_on_arm(model, part));
            *matrix =
                shift.filter(|_| shows).map_or_else(PartMatrix::default, |shift| (shift * matrix.to_affine()).into());
        }
    }
}

fn has_player(batch: &Batch) -> bool {
    batch.instances.first().is_some_and(|instance| instance.entity == 0)
}

fn is_on_arm(model: &Model, part: usize) -> bool {
    let arm = model.find(ARM);
    part < model.parts.len()
        && std::iter::successors(Some(part), |at| model.parts[*at].parent).any(|at| Some(at) == arm)
}

/// From the arm's pixels to the camera's axes. It reaches in from the bottom right, bobs with the walk and swings.
fn in_view(player: &EntityState) -> Affine3A {
    let (stride, swing) = (player.limb_swing * 0.6662 / 2.0, (player.attack_time.sqrt() * PI).sin());
    let bob = Vec3::new(stride.sin(), -stride.cos().abs(), 0.0) * 0.025 * player.limb_amount.min(1.0);
    let shoulder = Vec3::new(0.66, -0.74, -0.58) + bob + Vec3::new(-0.12, 0.08, -0.16) * swing;
    Affine3A::from_scale(Vec3::splat(SHRINK))
        * Affine3A::from_translation(shoulder)
        * Affine3A::from_rotation_y(0.1 + 0.45 * swing)
        * Affine3A::from_rotation_x(1.9 - 0.45 * (player.attack_time * PI).sin())
        * Affine3A::from_scale(Vec3::new(-1.0, -1.0, 1.0) / 16.0)
}
