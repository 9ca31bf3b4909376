//! The poses of many entities of one model, stored a field at a time so that vector instructions can read them.

use super::{FIELD_COUNT, Model, PartPose, Placement};

/// Entities posed together: enough to spread the cost of a call into Lua, and few enough to stay in cache.
pub(crate) const PACKET: usize = 256;
/// One number for each entity of a packet.
pub(crate) type Column = [f32; PACKET];

const AT_REST: u32 = u32::MAX;

/// Only the fields that something has written have a column. The others are the model's rest pose.
#[derive(Default)]
pub(crate) struct PosePacket {
    count: usize,
    /// By part, root last: an index into `columns`, or `AT_REST`.
    column_of: Vec<[u32; FIELD_COUNT]>,
    columns: Vec<Column>,
    columns_used: usize,
    pub(super) placements: Box<Placements>,
    pub(super) upcoming: Upcoming,
}

/// Where the next packet will most likely be read from: an item for each lane of this one.
#[derive(Default)]
pub(super) struct Upcoming {
    pub address: usize,
    pub stride: usize,
}

pub(super) struct Placements {
    pub position: [Column; 3],
    pub yaw: Column,
    pub roll: Column,
    pub scale: Column,
    /// 1 or 0.
    pub young: Column,
}

impl Default for Placements {
    fn default() -> Self {
        let zero = [0.0; PACKET];
        Self { position: [zero; 3], yaw: zero, roll: zero, scale: zero, young: zero }
    }
}

/// One bit for each entity of a packet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Lanes([u64; PACKET / 64]);

/// Which entities of a packet show a part.
#[derive(Clone, Copy)]
pub(crate) struct Visibility {
    /// It and all above it are visible.
    pub subtree: Lanes,
    /// The same, and `skipDraw` is off.
    pub cubes: Lanes,
}

impl Lanes {
    pub const ALL: Self = Self([u64::MAX; PACKET / 64]);
    pub const NONE: Self = Self([0; PACKET / 64]);

    #[inline]
    pub fn has(&self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 != 0
    }

    fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl PosePacket {
    /// Starts `count` entities, at most [`PACKET`], in the rest pose. Each must then be given its [`Self::place`].
    pub fn begin(&mut self, model: &Model, count: usize) {
        self.count = count;
        self.columns_used = 0;
        self.column_of.clear();
        self.column_of.resize(model.rest.len(), [AT_REST; FIELD_COUNT]);
    }

    /// Has these brought into the cache while the matrices are worked out, so that waiting for memory overlaps with work.
    pub fn expect_next<T>(&mut self, items: &[T]) {
        self.upcoming = Upcoming { address: items.as_ptr().addr(), stride: size_of::<T>() };
    }

    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn place(&mut self, lane: usize, placement: &Placement) {
        let columns = &mut *self.placements;
        for axis in 0..3 {
            columns.position[axis][lane] = placement.position[axis];
        }
        columns.yaw[lane] = placement.yaw;
        columns.roll[lane] = placement.roll;
        columns.scale[lane] = placement.scale;
        columns.young[lane] = f32::from(placement.young);
    }

    pub fn placement(&self, lane: usize) -> Placement {
        let columns = &*self.placements;
        Placement {
            position: [0, 1, 2].map(|axis| columns.position[axis][lane]).into(),
            yaw: columns.yaw[lane],
            roll: columns.roll[lane],
            scale: columns.scale[lane],
            young: columns.young[lane] != 0.0,
        }
    }

    /// `None` while the field is at rest for every entity.
    #[inline]
    pub fn column(&self, part: usize, field: usize) -> Option<&Column> {
        self.columns.get(self.column_of[part][field] as usize)
    }

    /// The field's values, which start at rest.
    #[inline]
    pub fn column_mut(&mut self, model: &Model, part: usize, field: usize) -> &mut Column {
        if self.column_of[part][field] == AT_REST {
            if self.columns_used == self.columns.len() {
                self.columns.push([0.0; PACKET]);
            }
            self.columns[self.columns_used].fill(model.rest[part].fields()[field]);
            self.column_of[part][field] = self.columns_used as u32;
            self.columns_used += 1;
        }
        &mut self.columns[self.column_of[part][field] as usize]
    }

    /// Has `write` give a field that is at rest its values. It gets the rest value, and says whether any differs from it.
    #[inline]
    pub fn set_with(&mut self, model: &Model, part: usize, field: usize, write: impl FnOnce(&mut Column, f32) -> bool) {
        if self.columns_used == self.columns.len() {
            self.columns.push([0.0; PACKET]);
        }
        if write(&mut self.columns[self.columns_used], model.rest[part].fields()[field]) {
            self.column_of[part][field] = self.columns_used as u32;
            self.columns_used += 1;
        }
    }

    /// Gives a field its values, one for each entity, unless they are all its rest value.
    #[inline]
    pub fn set_unless_at_rest(&mut self, model: &Model, part: usize, field: usize, values: &[f32]) {
        let rest = model.rest[part].fields()[field];
        if values.iter().any(|value| *value != rest) {
            self.column_mut(model, part, field)[..values.len()].copy_from_slice(values);
        }
    }

    /// One entity's poses, shaped like [`Model::rest`].
    pub fn poses(&self, model: &Model, lane: usize) -> Vec<PartPose> {
        (0..model.rest.len()).map(|part| self.pose(model, part, lane)).collect()
    }

    pub fn pose(&self, model: &Model, part: usize, lane: usize) -> PartPose {
        let mut pose = model.rest[part];
        for (field, value) in pose.fields_mut().iter_mut().enumerate() {
            *value = self.column(part, field).map_or(*value, |column| column[lane]);
        }
        pose
    }

    pub fn set_pose(&mut self, model: &Model, part: usize, lane: usize, pose: PartPose) {
        let old = self.pose(model, part, lane);
        for (field, value) in pose.fields().iter().enumerate().filter(|(field, value)| old.fields()[*field] != **value)
        {
            self.column_mut(model, part, field)[lane] = *value;
        }
    }

    /// Fills `shown` with an entry for each part, then the root's.
    pub fn visibility(&self, model: &Model, shown: &mut Vec<Visibility>) {
        let lanes_where = |part: usize, field: usize, wanted: bool| match self.column(part, field) {
            None if (model.rest[part].fields()[field] != 0.0) == wanted => Lanes::ALL,
            None => Lanes::NONE,
            Some(column) => {
                let mut lanes = Lanes::ALL;
                for (lane, value) in column[..self.count].iter().enumerate() {
                    lanes.0[lane / 64] ^= u64::from((*value != 0.0) != wanted) << (lane % 64);
                }
                lanes
            }
        };
        let root = lanes_where(model.root(), PartPose::VISIBLE, true);
        shown.clear();
        for (index, part) in model.parts.iter().enumerate() {
            let above = if part.never_render { Lanes::NONE } else { part.parent.map_or(root, |p| shown[p].subtree) };
            let subtree = above.and(lanes_where(index, PartPose::VISIBLE, true));
            shown.push(Visibility { subtree, cubes: subtree.and(lanes_where(index, PartPose::SKIP_DRAW, false)) });
        }
        shown.push(Visibility { subtree: root, cubes: root });
    }
}
