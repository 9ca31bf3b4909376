//! Which entities a frame poses.

use glam::{Mat4, Vec3, Vec4};

/// What [`Runtime::draw`](crate::Runtime::draw) is to show.
#[derive(Clone, Copy, Debug, Default)]
pub struct View {
    /// The left, right, bottom and top of the view, each facing in.
    planes: Option<[Vec4; 4]>,
    /// The eye, and how far it sees.
    range: Option<(Vec3, f32)>,
    pub(super) origin: Vec3,
    pub(super) at_rest: bool,
}

impl View {
    /// Every entity.
    pub fn all() -> Self {
        Self::default()
    }

    /// Only the entities that a camera may see. The others are not posed, and their callbacks do not run.
    /// Any depth convention works, since the near and far planes are not used.
    pub fn frustum(view_projection: Mat4) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| view_projection.row(row));
        Self {
            planes: Some([w + x, w - x, w + y, w - y].map(|plane| plane / plane.truncate().length())),
            ..Self::all()
        }
    }

    /// Also leaves out the entities more than `distance` blocks from `eye`.
    #[must_use]
    pub fn within(self, eye: Vec3, distance: f32) -> Self {
        Self { range: Some((eye, distance)), ..self }
    }

    /// Draws the world with this point at zero, since far from zero an `f32` is too coarse for a model's parts. The
    /// list, the camera's matrix and `eye` are then all measured from it.
    #[must_use]
    pub fn with_origin(self, origin: Vec3) -> Self {
        Self { origin, ..self }
    }

    /// Shows every model in its rest pose. Layers and materials still follow each entity.
    #[must_use]
    pub fn at_rest(self) -> Self {
        Self { at_rest: true, ..self }
    }

    #[inline]
    pub(super) fn culls(&self) -> bool {
        self.planes.is_some() || self.range.is_some()
    }

    #[inline]
    pub(super) fn sees(&self, centre: Vec3, radius: f32) -> bool {
        let outside = |planes: &[Vec4; 4]| planes.iter().any(|plane| plane.dot(centre.extend(1.0)) < -radius);
        let too_far = |(eye, distance): (Vec3, f32)| centre.distance_squared(eye) > (distance + radius).powi(2);
        !self.planes.as_ref().is_some_and(outside) && !self.range.is_some_and(too_far)
    }
}
