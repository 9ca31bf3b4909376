//! Answers Molang's queries from an entity's state.

use crate::host::EntityState;
use crate::molang::{Input, Machine, Program, Run};
use glam::Vec3Swizzles;

const TICKS_A_SECOND: f32 = 20.0;

/// Starts `machine` on `entity`. Random numbers depend on its id and age alone, so drawing twice gives the same pose.
#[inline]
pub(super) fn start<'a>(machine: &'a mut Machine, program: &'a Program, entity: &EntityState) -> Run<'a> {
    let mut run = machine.start(program, entity.id.rotate_left(32) ^ u64::from(entity.age.to_bits()));
    run.input(Input::DistanceMoved, entity.limb_swing);
    run.input(Input::MoveSpeed, entity.limb_amount);
    run.input(Input::LifeTime, entity.age / TICKS_A_SECOND);
    run.input(Input::HeadPitch, entity.head_pitch);
    run.input(Input::HeadYaw, entity.head_yaw);
    run.input(Input::AttackTime, entity.attack_time);
    run.input(Input::IsBaby, f32::from(entity.young));
    if program.reads_rare_inputs() {
        rare(&mut run, entity);
    }
    run
}

/// Tells, nearly always, whether the inputs that a caller sets to pose an entity have changed.
#[inline]
pub(super) fn digest(entity: &EntityState) -> u32 {
    let inputs =
        [entity.limb_swing, entity.limb_amount, entity.age, entity.head_yaw, entity.head_pitch, entity.attack_time];
    let flags = u32::from(entity.young) | u32::from(entity.riding) << 1;
    inputs.iter().fold(flags, |digest, input| digest.rotate_left(7) ^ input.to_bits())
}

fn rare(run: &mut Run, entity: &EntityState) {
    let (position, step) = (entity.position, entity.velocity);
    let (direction, ground_speed) = (step.normalize_or_zero(), step.xz().length() * TICKS_A_SECOND);
    run.input(Input::IsRiding, f32::from(entity.riding));
    run.input(Input::IsOnGround, f32::from(entity.on_ground));
    run.input(Input::IsAlive, f32::from(entity.health > 0.0 && entity.death_time == 0.0));
    run.input(Input::IsMoving, f32::from(entity.limb_amount > 0.01 || ground_speed > 0.01));
    run.input(Input::ModelScale, if entity.young { 1.0 / 32.0 } else { 1.0 / 16.0 });
    run.input(Input::Health, entity.health);
    run.input(Input::HurtTime, entity.hurt_time);
    run.input(Input::DeathTicks, entity.death_time);
    run.input(Input::GroundSpeed, ground_speed);
    run.input(Input::VerticalSpeed, step.y * TICKS_A_SECOND);
    run.input(Input::WalkDistance, entity.limb_swing / 4.0); // Limbs swing by 4 for each block walked.
    run.input(Input::BodyYaw, entity.yaw);
    run.input(Input::TimeStamp, entity.age.floor());
    run.input(Input::FrameAlpha, entity.age.fract());
    run.input(Input::PositionX, position.x);
    run.input(Input::PositionY, position.y);
    run.input(Input::PositionZ, position.z);
    run.input(Input::DeltaX, step.x);
    run.input(Input::DeltaY, step.y);
    run.input(Input::DeltaZ, step.z);
    run.input(Input::DirectionX, direction.x);
    run.input(Input::DirectionY, direction.y);
    run.input(Input::DirectionZ, direction.z);
}
