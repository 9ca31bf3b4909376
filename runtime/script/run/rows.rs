//! The fields of a batch of ticking entities, as rows of numbers that Lua reads from one buffer.

use crate::host::EntityState;
use crate::script::api::fields::Field;
use mlua::Buffer;

/// A number for each [`Field`]. `data` has its revision, and Lua sets `anim`'s place to 1 to have the entity wander.
pub type Row = [f64; Field::ALL.len()];
pub const WANDERS: usize = Field::Anim as usize;

/// Kept between ticks, so that a steady one allocates nothing.
#[derive(Default)]
pub(super) struct Rows {
    pub rows: Vec<Row>,
    pub buffer: Option<Buffer>,
    /// How many entities the call that is running ticks.
    pub running: usize,
}

pub fn row(entity: &EntityState) -> Row {
    let mut row = Field::numbers(entity);
    row[Field::Data as usize] = entity.data.revision() as f64;
    row
}
