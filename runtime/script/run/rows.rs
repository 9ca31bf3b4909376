//! The fields of a batch of ticking entities, as rows of numbers that Lua reads from one buffer.

use crate::host::EntityState;
use crate::host::Field;
use crate::id::Id;
use mlua::Buffer;

/// A number for each [`Field`]. The two fields that are tables have no number, so their places carry other things:
/// that of `data` holds the data's revision, and that of `anim` is [`WANDERS`].
pub type Row = [f64; Field::IN_ROW];
/// Lua sets this place to 1 when the entity is to wander. Nearly every tick asks for that, and a call would cost more.
pub const WANDERS: usize = Field::Anim as usize;

/// Once an entity's turn is over, Lua puts -1 in place of the revision when a goal's `when` held.
pub const AGREES: usize = Field::Data as usize;

/// Kept between ticks, so that a steady one allocates nothing.
#[derive(Default)]
pub(super) struct Rows {
    pub rows: Vec<Row>,
    pub buffer: Option<Buffer>,
    /// The state whose `tick` is running. An entity that has left it loses its turn.
    pub state: Option<Id>,
}

/// An earlier tick may have removed an entity, or changed its state. Its row then has a negative id.
pub fn row(entity: Option<&EntityState>, state: Option<&Id>) -> Row {
    let mut row = [0.0; Field::IN_ROW];
    let Some(entity) = entity.filter(|entity| state.is_none() || entity.state() == state) else {
        row[Field::Id as usize] = -1.0;
        return row;
    };
    Field::each(
        #[inline(always)]
        |field| {
            if let Some(slot) = row.get_mut(field as usize) {
                *slot = field.access().as_f64(entity);
            }
        },
    );
    row[Field::Data as usize] = entity.data.revision() as f64;
    row
}
