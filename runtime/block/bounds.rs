//! Axis-aligned boxes.

use glam::Vec3;

/// A box whose edges follow the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least corner.
    pub min: Vec3,
    /// The greatest corner.
    pub max: Vec3,
}

impl Bounds {
    /// 0..1 on each axis.
    pub const UNIT: Self = Self { min: Vec3::ZERO, max: Vec3::ONE };

    /// The smallest box that holds all the points, when there are any.
    pub(crate) fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        let boxes = points.into_iter().map(|point| Self { min: point, max: point });
        boxes.reduce(Self::union)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn centre(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// Its eight corners. Bits 0, 1 and 2 of an index choose the greater x, y and z.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|i| Vec3::select([1, 2, 4].map(|bit| i & bit != 0).into(), self.max, self.min))
    }

    /// The same box, `offset` further on.
    #[must_use]
    #[inline]
    pub fn moved(self, offset: Vec3) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// Whether the two share any volume. Boxes that only touch do not.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    /// The distances at which a ray enters and leaves, in lengths of `direction`. One that starts inside enters at 0.
    pub fn ray(self, from: Vec3, direction: Vec3) -> Option<(f32, f32)> {
        let (mut enter, mut leave) = (0.0f32, f32::INFINITY);
        for axis in 0..3 {
            let (low, high) = (self.min[axis] - from[axis], self.max[axis] - from[axis]);
            if direction[axis] != 0.0 {
                let (a, b) = (low / direction[axis], high / direction[axis]);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        (enter <= leave && leave.is_finite()).then_some((enter, leave))
    }
}
