//! The six sides of a block.

use serde::{Deserialize, Serialize};

/// A side of a block, or the way that a block faces. North is -Z, east +X and top +Y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
}
