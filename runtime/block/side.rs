//! The six sides of a block.

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

/// A side of a block, or the way that a block faces. North is -Z, east +X and top +Y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// -Z.
    #[default]
    North,
    /// +Z.
    South,
    /// +X.
    East,
    /// -X.
    West,
    /// +Y.
    Top,
    /// -Y.
    Bottom,
}

impl Side {
    /// All six.
    pub const ALL: [Self; 6] = [Self::North, Self::South, Self::East, Self::West, Self::Top, Self::Bottom];

    /// Its name in files, scripts and commands.
    pub fn name(self) -> &'static str {
        ["north", "south", "east", "west", "top", "bottom"][self as usize]
    }

    /// The side with this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|side| side.name() == name)
    }

    /// The step to the neighbour on this side.
    pub fn normal(self) -> IVec3 {
        [IVec3::NEG_Z, IVec3::Z, IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y][self as usize]
    }

    /// The side across the block from this one.
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// The side that `direction` points to most. A tie goes to Y, then Z.
    pub fn toward(direction: Vec3) -> Self {
        let size = direction.abs();
        let largest = size.max_element() * 0.9999;
        let (along, side) = if size.y >= largest {
            (direction.y, Self::Top)
        } else if size.z >= largest {
            (direction.z, Self::South)
        } else {
            (direction.x, Self::East)
        };
        if along < 0.0 { side.opposite() } else { side }
    }

    /// Where an offset from the centre of a block goes when the block faces this way.
    pub(crate) fn turn(self, offset: Vec3) -> Vec3 {
        let Vec3 { x, y, z } = offset;
        Vec3::from(match self {
            Self::North => [x, y, z],
            Self::South => [-x, y, -z],
            Self::East => [-z, y, x],
            Self::West => [z, y, -x],
            Self::Top => [x, z, -y],
            Self::Bottom => [x, -z, y],
        })
    }

    /// The directions in which u and v grow on this side.
    pub(crate) fn right_and_down(self) -> [Vec3; 2] {
        match self {
            Self::North => [Vec3::NEG_X, Vec3::NEG_Y],
            Self::South => [Vec3::X, Vec3::NEG_Y],
            Self::East => [Vec3::NEG_Z, Vec3::NEG_Y],
            Self::West => [Vec3::Z, Vec3::NEG_Y],
            Self::Top => [Vec3::X, Vec3::Z],
            Self::Bottom => [Vec3::NEG_X, Vec3::Z],
        }
    }
}
