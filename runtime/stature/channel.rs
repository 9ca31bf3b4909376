//! The built-in channels. A channel is its override when it has one, else the entity's scale raised to an exponent.

use std::ops::RangeInclusive;

/// The size that the model is drawn at. Exponent 1.
pub const MODEL: &str = "stature:model";
/// Multiplies how far away it can hit entities. Exponent 1.
pub const REACH_ENTITY: &str = "stature:reach_entity";
/// Multiplies how far away it can place and break blocks. Exponent 1.
pub const REACH_BLOCK: &str = "stature:reach_block";
/// Multiplies the height that it walks up without jumping. Exponent 1.
pub const STEP_HEIGHT: &str = "stature:step_height";
/// Multiplies its speed. Exponent 0.5.
pub const MOTION: &str = "stature:motion";
/// Multiplies the speed that it jumps at. Exponent 0.5.
pub const JUMP: &str = "stature:jump";
/// Scales what it holds, on top of the hand. It reads 1 unless overridden.
pub const HELD_ITEM: &str = "stature:held_item";
/// Scales its shadow, on top of its scale. It reads 1 unless overridden.
pub const SHADOW: &str = "stature:shadow";

/// An exponent of 0 is a channel that is off.
pub(super) const BUILT_IN: [(&str, f32); 8] = [
    (MODEL, 1.0),
    (REACH_ENTITY, 1.0),
    (REACH_BLOCK, 1.0),
    (STEP_HEIGHT, 1.0),
    (MOTION, 0.5),
    (JUMP, 0.5),
    (HELD_ITEM, 0.0),
    (SHADOW, 0.0),
];

/// What an override may be.
pub(super) const OVERRIDES: RangeInclusive<f32> = 0.0..=1024.0;
