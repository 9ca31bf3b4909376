//! Some of a host's entities, picked by index, and the step of time that they are moved on by.

use super::{Access, EntityState, Field};

/// Entities of one type that are posed together.
#[derive(Clone, Copy)]
pub(crate) struct Crowd<'a> {
    /// All that the host passed in.
    pub entities: &'a [EntityState],
    /// Indices into `entities`, one for each lane.
    pub picks: &'a [u32],
    /// False when none of them [has extras](EntityState::has_extras), which saves several looks at each.
    pub may_have_extras: bool,
}

impl<'a> Crowd<'a> {
    pub const NONE: Self = Self { entities: &[], picks: &[], may_have_extras: false };

    pub fn of_one(entity: &'a EntityState) -> Self {
        Self { entities: std::slice::from_ref(entity), picks: &[0], may_have_extras: entity.has_extras() }
    }

    pub fn len(self) -> usize {
        self.picks.len()
    }

    #[inline]
    pub fn get(self, lane: usize) -> Option<&'a EntityState> {
        Some(&self.entities[*self.picks.get(lane)? as usize])
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = &'a EntityState> {
        self.picks.iter().map(move |&pick| &self.entities[pick as usize])
    }

    /// The entities after its last.
    pub fn following(self) -> &'a [EntityState] {
        &self.entities[self.picks.last().map_or(0, |&last| last as usize + 1)..]
    }

    /// Gives each lane the result of a test that only an entity with extras can pass.
    #[inline]
    pub fn mark_by_extras(self, marks: &mut [bool], test: impl Fn(&EntityState) -> bool) {
        marks.fill(false);
        if self.may_have_extras {
            marks.iter_mut().zip(self.iter()).for_each(|(mark, entity)| *mark = test(entity));
        }
    }

    /// Gives each lane of a column what `read` makes of its entity.
    #[inline(always)]
    pub fn fill(self, column: &mut [f64], mut read: impl FnMut(&'a EntityState) -> f64) {
        column.iter_mut().zip(self.iter()).for_each(|(value, entity)| *value = read(entity));
    }

    /// The same for a field. Each field gets a loop of its own, in which reading it is a plain load.
    #[inline(always)]
    pub fn read(self, wanted: Field, column: &mut [f64], read: impl Fn(Access, &EntityState) -> f64) {
        Field::each(
            #[inline(always)]
            |field| {
                if field == wanted {
                    self.fill(column, |entity| read(field.access(), entity));
                }
            },
        );
    }
}

/// One call of [`Runtime::advance`](crate::Runtime::advance).
#[derive(Clone, Copy)]
pub(crate) struct TimeStep {
    pub seconds: f32,
    /// How many such calls there have been, this one included.
    pub turn: u32,
}
