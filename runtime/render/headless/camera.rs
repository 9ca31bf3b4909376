//! Cameras that fit a subject.

use crate::block::Bounds;
use crate::dispatch::DrawList;
use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3};

/// The side of a subject that is shown. An entity's front is +Z and its left is +X.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ViewName {
    Front,
    Back,
    Left,
    Right,
    #[cfg(feature = "cli")]
    Top,
    #[cfg(feature = "cli")]
    Bottom,
    /// From the front left, and above.
    #[default]
    Iso,
    /// From the back right, and above: a block's front left.
    IsoBehind,
}

impl ViewName {
    /// Those that a user can name.
    #[cfg(feature = "cli")]
    pub const ALL: [Self; 7] = [Self::Front, Self::Back, Self::Left, Self::Right, Self::Top, Self::Bottom, Self::Iso];

    #[cfg(feature = "cli")]
    pub fn name(self) -> &'static str {
        ["front", "back", "left", "right", "top", "bottom", "iso", "iso"][self as usize]
    }

    #[cfg(feature = "cli")]
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|view| view.name() == name)
    }

    /// The same side of a block, whose front is north: -Z.
    pub fn for_block(self) -> Self {
        match self {
            Self::Front => Self::Back,
            Self::Back => Self::Front,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
            Self::Iso => Self::IsoBehind,
            other => other,
        }
    }

    /// The way that the camera looks, and what is up in its picture.
    fn axes(self) -> (Vec3, Vec3) {
        match self {
            Self::Front => (Vec3::NEG_Z, Vec3::Y),
            Self::Back => (Vec3::Z, Vec3::Y),
            Self::Left => (Vec3::NEG_X, Vec3::Y),
            Self::Right => (Vec3::X, Vec3::Y),
            #[cfg(feature = "cli")]
            Self::Top => (Vec3::NEG_Y, Vec3::NEG_Z),
            #[cfg(feature = "cli")]
            Self::Bottom => (Vec3::Y, Vec3::Z),
            Self::Iso => (Vec3::new(-0.75, -0.6, -1.0).normalize(), Vec3::Y),
            Self::IsoBehind => (Vec3::new(0.75, -0.6, 1.0).normalize(), Vec3::Y),
        }
    }

    fn rotation(self) -> Mat4 {
        let (forward, up) = self.axes();
        view::look_to_mat4(Vec3::ZERO, forward, up)
    }
}

/// One block about an entity's feet, for when nothing shows.
const EMPTY_STAGE: Bounds = Bounds { min: Vec3::new(-0.5, 0.0, -0.5), max: Vec3::new(0.5, 1.0, 0.5) };

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Camera {
    /// Orthographic, with the box centred and a margin round it.
    Fitted(ViewName, Bounds),
    /// In perspective.
    #[cfg(feature = "cli")]
    Looking { from: Vec3, at: Vec3 },
    /// Orthographic, round a box in the camera's own axes.
    Framed(ViewName, Bounds),
}

impl Camera {
    /// How much of the picture's tighter side the subject takes.
    const FILL: f32 = 0.88;

    /// Fits the quads themselves, which is tighter than fitting their box.
    pub fn fitted(view: ViewName, list: &DrawList) -> Self {
        let rotation = view.rotation();
        Bounds::around(list.corners().map(|corner| rotation.transform_point3(corner)))
            .map_or(Self::Fitted(view, EMPTY_STAGE), |seen| Self::Framed(view, seen))
    }

    /// The view, and a projection with reversed depth.
    pub fn matrices(&self, aspect: f32) -> (Mat4, Mat4) {
        match *self {
            #[cfg(feature = "cli")]
            Self::Looking { from, at } => {
                let forward = (at - from).normalize_or(Vec3::NEG_Z);
                let up = if forward.y.abs() > 0.9999 { Vec3::Z * forward.y } else { Vec3::Y };
                (
                    view::look_to_mat4(from, forward, up),
                    directx::perspective_infinite_reverse(45f32.to_radians(), aspect, 0.02),
                )
            }
            Self::Fitted(view, bounds) => {
                let seen = bounds.corners().map(|corner| view.rotation().transform_point3(corner));
                Self::Framed(view, Bounds::around(seen).unwrap_or(EMPTY_STAGE)).matrices(aspect)
            }
            Self::Framed(view, seen) => {
                let half = (seen.max - seen.min) / 2.0;
                let height = half.y.max(half.x / aspect).max(1e-3) / Self::FILL;
                let reach = 2.0 * half.length() + 0.1;
                let view = Mat4::from_translation(-seen.centre() - Vec3::Z * reach) * view.rotation();
                (view, directx::orthographic(-height * aspect, height * aspect, -height, height, 2.0 * reach, 0.0))
            }
        }
    }
}
