//! An entity's numbers, as whole steps. A delta of those is exact, so no error builds up from message to message.

use crate::host::EntityState;

/// Keeps sums far from overflow, and is more than an `f64` can count in ones.
const MAX_STEPS: i64 = 1 << 53;

struct Field {
    /// Steps in one of its units. A power of two, so that a rounded `f32` rounds to itself.
    steps: f64,
    get: fn(&EntityState) -> f64,
    set: fn(&mut EntityState, f64),
}

macro_rules! float {
    ($steps:literal, $($field:ident).+) => {
        Field { steps: $steps, get: |entity| entity.$($field).+.into(), set: |entity, value| entity.$($field).+ = value as f32 }
    };
}

macro_rules! flag {
    ($field:ident) => {
        Field {
            steps: 1.0,
            get: |entity| u8::from(entity.$field).into(),
            set: |entity, value| entity.$field = value != 0.0,
        }
    };
}

/// Their order is part of the format. Those that a walk changes come first, where their bits fit in two bytes.
const FIELDS: [Field; 20] = [
    Field { steps: 32.0, get: EntityState::exact_age, set: EntityState::set_exact_age },
    Field {
        steps: 1.0,
        get: |entity| entity.state_ticks().into(),
        set: |entity, ticks| entity.set_state(entity.state().cloned().as_ref(), ticks as u32),
    },
    float!(1024.0, position.x),
    float!(1024.0, position.y),
    float!(1024.0, position.z),
    float!(1024.0, velocity.x),
    float!(1024.0, velocity.y),
    float!(1024.0, velocity.z),
    float!(16.0, yaw),
    float!(4.0, head_yaw),
    float!(4.0, head_pitch),
    float!(256.0, limb_swing),
    float!(256.0, limb_amount),
    flag!(on_ground),
    float!(256.0, attack_time),
    float!(16.0, hurt_time),
    float!(16.0, death_time),
    // So fine that nothing which lives looks dead.
    float!(16_777_216.0, health),
    flag!(young),
    flag!(riding),
];

fn steps_of(entity: &EntityState) -> [i64; FIELDS.len()] {
    FIELDS.each_ref().map(|field| (((field.get)(entity) * field.steps).round() as i64).clamp(-MAX_STEPS, MAX_STEPS))
}

/// A bit for each field that differs, and the steps by which each of those does.
pub(super) fn changes(old: &EntityState, new: &EntityState) -> (u32, Vec<i64>) {
    let differences = steps_of(new).into_iter().zip(steps_of(old)).map(|(new, old)| new - old);
    let changed = differences.enumerate().filter(|(_, steps)| *steps != 0);
    (changed.clone().map(|(index, _)| 1 << index).sum(), changed.map(|(_, steps)| steps).collect())
}

/// `None` when the two do not go together.
pub(super) fn apply(entity: &mut EntityState, mask: u32, changes: &[i64]) -> Option<()> {
    let changed = FIELDS.iter().zip(steps_of(entity)).enumerate().filter(|(index, _)| mask >> index & 1 != 0);
    for ((_, (field, old)), change) in changed.zip(changes) {
        (field.set)(entity, old.saturating_add(*change).clamp(-MAX_STEPS, MAX_STEPS) as f64 / field.steps);
    }
    (mask >> FIELDS.len() == 0 && mask.count_ones() as usize == changes.len()).then_some(())
}

/// Whole ticks from one state of an entity to another, which both ends of a network count alike.
pub(super) fn ticks_between(old: &EntityState, new: &EntityState) -> u32 {
    ((steps_of(new)[0] - steps_of(old)[0]) as f64 / FIELDS[0].steps) as u32
}

/// Of the ids and numbers of some entities, in any order. It finds a mistake, and would not stop a forger.
pub(super) fn checksum(entities: &[EntityState]) -> [u8; 4] {
    let of_one = |entity: &EntityState| {
        let mut hash = flate2::Crc::new();
        steps_of(entity).into_iter().chain([entity.id as i64]).for_each(|number| hash.update(&number.to_le_bytes()));
        hash.sum()
    };
    entities.iter().map(of_one).fold(0, u32::wrapping_add).to_le_bytes()
}
