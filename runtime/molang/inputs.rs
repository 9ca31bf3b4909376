//! The names that the runtime itself answers. Each has the same register in every program.

use crate::host::Field;

/// Inputs, constants, variables and working values all live in registers, so an operation never loads or pushes.
pub(super) type Register = u16;

/// What the animation system sets as it goes.
#[derive(Clone, Copy)]
pub(crate) enum AnimInput {
    This,
    AnimTime,
    DeltaTime,
    KeyFrameLerpTime,
    StateTime,
    AllAnimationsFinished,
    AnyAnimationFinished,
}

/// The registers of an entity's fields follow those of the [`AnimInput`]s, in the order of [`Field::ALL`].
pub(super) const FIRST_FIELD: Register = ANIM_INPUTS.len() as Register;
pub(super) const END_OF_FIELDS: Register = FIRST_FIELD + Field::ALL.len() as Register;

/// What nearly every animation reads. Setting these for each entity is quicker than asking which are wanted.
#[inline(always)]
pub(super) fn is_common(field: Field) -> bool {
    use Field::{AttackTime, HeadPitch, HeadYaw, LifeTime, LimbAmount, LimbSwing, Young};
    matches!(field, LimbSwing | LimbAmount | LifeTime | HeadPitch | HeadYaw | AttackTime | Young)
}

#[inline]
pub(super) fn register_for(field: Field) -> Register {
    FIRST_FIELD + field as Register
}

const ANIM_INPUTS: [(&str, AnimInput); 7] = [
    ("this", AnimInput::This),
    ("query.anim_time", AnimInput::AnimTime),
    ("query.delta_time", AnimInput::DeltaTime),
    ("query.key_frame_lerp_time", AnimInput::KeyFrameLerpTime),
    ("query.state_time", AnimInput::StateTime),
    ("query.all_animations_finished", AnimInput::AllAnimationsFinished),
    ("query.any_animation_finished", AnimInput::AnyAnimationFinished),
];

fn all() -> impl Iterator<Item = (&'static str, Register)> {
    let context = ANIM_INPUTS.iter().map(|&(name, context)| (name, context as Register));
    context.chain(Field::in_molang().map(|(name, field)| (name, register_for(field))))
}

/// A query's name without its arguments.
pub(super) fn bare(name: &str) -> &str {
    name.split_once('(').map_or(name, |(bare, _)| bare)
}

pub(super) fn register_of(name: &str) -> Option<Register> {
    let bare = bare(name);
    all().find(|(known, _)| *known == name || *known == bare).map(|(_, register)| register)
}

/// The built-in query that is one slip of the finger from `name`. A host may answer any query, so nothing else is suspect.
pub(super) fn misspelt(name: &str) -> Option<&'static str> {
    let near = |known: &&str| known.len().abs_diff(name.len()) <= 1 && strsim::osa_distance(known, name) == 1;
    // The game has rotations about more axes than are answered here.
    if name.ends_with("_rotation") || all().any(|(known, _)| bare(known) == name) {
        None
    } else {
        all().map(|(known, _)| bare(known)).find(near)
    }
}
