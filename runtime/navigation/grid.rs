//! Where a body can be, and where it can go from there in one step.

use super::mover::STEPS;
use super::voxels::MAX_COORDINATE;
use super::{Mover, Voxel, Voxels};
use glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::cell::Cell;

/// What a step of one block costs, straight and diagonally.
pub(super) const STRAIGHT: u32 = 16;
pub(super) const DIAGONAL: u32 = 23;
/// A rise of more sixteenths than this takes a jump, which needs this much more room overhead than the ledge does.
const STAIR: i32 = 9;
const JUMP_ROOM: i32 = 4;
/// In turn, so that each diagonal lies between two of them.
const WAYS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// A place for a body: the least column of its footprint, and the height of its feet in sixteenths of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "(i32, i32, i32, bool)", into = "(i32, i32, i32, bool)")]
pub(crate) struct Node {
    x: i32,
    y: i32,
    z: i32,
    is_wet: bool,
}

impl From<(i32, i32, i32, bool)> for Node {
    fn from((x, y, z, is_wet): (i32, i32, i32, bool)) -> Self {
        let most = STEPS * MAX_COORDINATE as i32;
        Self { x: x.clamp(-most, most), y: y.clamp(-most, most), z: z.clamp(-most, most), is_wet }
    }
}

impl From<Node> for (i32, i32, i32, bool) {
    fn from(Node { x, y, z, is_wet }: Node) -> Self {
        (x, y, z, is_wet)
    }
}

impl Node {
    fn new(column: IVec2, y: i32, is_wet: bool) -> Self {
        Self { x: column.x, y, z: column.y, is_wet }
    }

    fn column(self) -> IVec2 {
        IVec2::new(self.x, self.z)
    }

    /// Where the body's feet go, in blocks.
    pub fn position(self, mover: Mover) -> Vec3 {
        let centre = self.column().as_vec2() + mover.span() as f32 / 2.0;
        Vec3::new(centre.x, self.y as f32 / STEPS as f32 + hover(mover), centre.y)
    }
}

/// Blocks that put what floats in the middle of the cells that it takes up.
fn hover(mover: Mover) -> f32 {
    if mover.floats() { (-mover.height()).rem_euclid(STEPS) as f32 / (2 * STEPS) as f32 + 0.01 } else { 0.0 }
}

/// A map that is stored as a sorted list, so that the same contents give the same save.
#[derive(Clone, Debug)]
pub(crate) struct NodeMap<T>(pub foldhash::HashMap<Node, T>);

impl<T> Default for NodeMap<T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<T: Serialize> Serialize for NodeMap<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().collect::<std::collections::BTreeMap<_, _>>())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for NodeMap<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Vec::deserialize(deserializer)?.into_iter().collect()))
    }
}

/// A world, as one kind of body meets it.
pub(crate) struct Grid<'a> {
    voxels: &'a dyn Voxels,
    pub mover: Mover,
    looks: Cell<usize>,
}

impl<'a> Grid<'a> {
    pub fn new(voxels: &'a dyn Voxels, mover: Mover) -> Self {
        Self { voxels, mover, looks: Cell::new(0) }
    }

    /// How many cells it has looked at, which is what searches are budgeted in.
    pub fn looks(&self) -> usize {
        self.looks.get()
    }

    #[inline]
    fn voxel(&self, column: IVec2, y: i32) -> Voxel {
        self.looks.set(self.looks.get() + 1);
        self.voxels.voxel(IVec3::new(column.x, y, column.y))
    }

    fn footprint(&self, corner: IVec2) -> impl Iterator<Item = IVec2> {
        let span = self.mover.span();
        (0..span * span).map(move |index| corner + IVec2::new(index % span, index / span))
    }

    fn layers(&self, feet: i32) -> std::ops::RangeInclusive<i32> {
        feet.div_euclid(STEPS)..=(feet + self.mover.height() - 1).div_euclid(STEPS)
    }

    /// The top of something that the body would be inside.
    fn blocker(&self, corner: IVec2, feet: i32) -> Option<i32> {
        self.layers(feet).rev().find_map(|y| {
            let top_in =
                |column| if let Voxel::Solid(share) = self.voxel(column, y) { Some(top(y, share)) } else { None };
            self.footprint(corner).filter_map(top_in).find(|top| *top > feet)
        })
    }

    /// What one column holds a body up with, within `drop` of its feet: a height, and whether that is in a fluid.
    fn ground(&self, column: IVec2, feet: i32, drop: i32) -> Option<(i32, bool)> {
        let mut layers = ((feet - drop - 1).div_euclid(STEPS)..=feet.div_euclid(STEPS)).rev();
        let found = layers.find_map(|y| match self.voxel(column, y) {
            Voxel::Open => None,
            Voxel::Fluid => Some((y * STEPS, true)),
            Voxel::Solid(share) => Some((top(y, share), false)),
        });
        found.filter(|(height, _)| feet - height <= drop)
    }

    /// Where a body that walks into these columns with its feet at `from` comes to stand. Every column must have ground,
    /// or a wide body would be led along the brink of a pit.
    fn land(&self, corner: IVec2, from: i32, climb: i32, drop: i32) -> Option<Node> {
        let mut feet = from;
        while let Some(top) = self.blocker(corner, feet) {
            feet = Some(top).filter(|top| top - from <= climb)?;
        }
        let mut rest = (i32::MIN, false);
        for column in self.footprint(corner) {
            let (height, is_wet) = self.ground(column, feet, drop)?;
            rest = (rest.0.max(height), rest.1 || is_wet);
        }
        Some(Node::new(corner, rest.0, rest.1))
    }

    fn float(&self, corner: IVec2, feet: i32) -> Option<Node> {
        let mut is_wet = false;
        for (y, column) in self.layers(feet).flat_map(|y| self.footprint(corner).map(move |column| (y, column))) {
            match self.voxel(column, y) {
                Voxel::Solid(_) => return None,
                voxel => is_wet |= voxel == Voxel::Fluid,
            }
        }
        Some(Node::new(corner, feet, is_wet))
    }

    /// The place that a body with its feet at `position` is in, or is falling into.
    pub fn locate(&self, position: Vec3) -> Option<Node> {
        let position = Some(position).filter(|position| position.abs().cmplt(Vec3::splat(MAX_COORDINATE)).all())?;
        let ideal = position.xz() - self.mover.span() as f32 / 2.0;
        let nearest = ideal.round();
        // A body is narrower than its footprint, so it may be where the nearest footprint is not free.
        let aside = (ideal - nearest).signum();
        let (first, second) =
            if (ideal - nearest).abs().max_position() == 0 { (Vec2::X, Vec2::Y) } else { (Vec2::Y, Vec2::X) };
        let mut corners =
            [Vec2::ZERO, first, second, Vec2::ONE].into_iter().map(|way| (nearest + aside * way).as_ivec2());
        if self.mover.floats() {
            let layer = (position.y - hover(self.mover)).round() as i32;
            return corners
                .find_map(|corner| [0, 1, -1].into_iter().find_map(|up| self.float(corner, (layer + up) * STEPS)));
        }
        let feet = (position.y * STEPS as f32).round() as i32;
        let mut node = corners.find_map(|corner| self.land(corner, feet, STAIR, self.mover.drop() + 2 * STEPS))?;
        // A swimmer bobs about, and counts as being in the top layer of the fluid.
        for _ in 0..4 {
            node = node
                .is_wet
                .then(|| self.land(node.column(), node.y + STEPS, 0, 0))
                .flatten()
                .filter(|up| up.is_wet)
                .unwrap_or(node);
        }
        Some(node)
    }

    /// One step along an axis, or between two. Only what is wet already may go into a fluid.
    fn step(&self, from: Node, way: IVec2) -> Option<Node> {
        let corner = from.column() + way;
        let to = match self.mover.floats() {
            true => self.float(corner, from.y)?,
            false => self.land(corner, from.y, self.mover.climb(), self.mover.drop())?,
        };
        let is_clear = |corner, feet| self.blocker(corner, feet).is_none();
        let has_room = match to.y - from.y {
            ..=0 => true,
            1..=STAIR => is_clear(from.column(), to.y),
            _ => {
                let peak = to.y.max(from.y + STEPS) + JUMP_ROOM;
                is_clear(from.column(), to.y) && is_clear(from.column(), peak) && is_clear(corner, peak)
            }
        };
        (has_room && (from.is_wet || !to.is_wet)).then_some(to)
    }

    /// Visits each place that is one step away, with what the step costs.
    pub(super) fn neighbours(&self, from: Node, mut visit: impl FnMut(Node, u32)) {
        let mut go =
            |to: Node, length: u32| visit(to, (length + to.y.abs_diff(from.y) / 2) * if to.is_wet { 3 } else { 1 });
        let straight = WAYS.map(|way| self.step(from, way));
        straight.iter().flatten().for_each(|to| go(*to, STRAIGHT));
        let is_level = |to: &Node| to.y == from.y;
        for (one, other) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            if [one, other].iter().all(|side| straight[*side].as_ref().is_some_and(is_level)) {
                self.step(from, WAYS[one] + WAYS[other]).filter(is_level).into_iter().for_each(|to| go(to, DIAGONAL));
            }
        }
        for rise in [STEPS, -STEPS].into_iter().filter(|_| self.mover.floats()) {
            self.float(from.column(), from.y + rise)
                .filter(|to| from.is_wet || !to.is_wet)
                .into_iter()
                .for_each(|to| go(to, STRAIGHT / 2));
        }
    }

    /// Whether a step that was found earlier can still be taken.
    pub fn connects(&self, from: Node, to: Node) -> bool {
        let way = to.column() - from.column();
        if way == IVec2::ZERO {
            return self.float(to.column(), to.y) == Some(to);
        }
        let sides = [way * IVec2::X, way * IVec2::Y].into_iter().filter(|_| way.x != 0 && way.y != 0);
        self.step(from, way) == Some(to) && { sides }
            .all(|side| self.step(from, side).is_some_and(|side| side.y == from.y))
    }
}

/// The height, in sixteenths, of a solid that fills this share of a cell in layer `y`.
fn top(y: i32, share: f32) -> i32 {
    y * STEPS + ((share * STEPS as f32).ceil() as i32).clamp(1, STEPS)
}
