//! A body, as far as paths care.

use serde::{Deserialize, Serialize};

/// Heights are counted in these, to a block.
pub(super) const STEPS: i32 = 16;

/// What a path must fit. Bodies that are nearly alike give equal movers, and can share their paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Mover {
    /// Cells along each side of its footprint.
    span: u8,
    /// These three are in sixteenths of a block.
    height: u16,
    climb: u8,
    drop: u8,
    floats: bool,
}

impl Mover {
    const MAX_SPAN: u8 = 17;
    const MAX_HEIGHT: u16 = 32 * STEPS as u16;

    /// One that jumps up a block and steps down three. Its size is in blocks.
    pub fn walking(width: f32, height: f32) -> Self {
        // A body never lines up well enough to pass a gap of exactly its own width.
        let (span, height) = ((width + 0.02).ceil() as u8, (height * STEPS as f32).ceil() as u16);
        Self { span, height, climb: STEPS as u8, drop: 3 * STEPS as u8, floats: false }
    }

    /// One that moves in three dimensions.
    pub fn floating(width: f32, height: f32) -> Self {
        Self { floats: true, ..Self::walking(width, height + 0.02) }
    }

    /// Sets how many blocks it gets up in one step, and down.
    #[must_use]
    pub fn with_steps(self, up: f32, down: f32) -> Self {
        Self { climb: (up * STEPS as f32) as u8, drop: (down * STEPS as f32) as u8, ..self }
    }

    pub(crate) fn span(self) -> i32 {
        self.span.clamp(1, Self::MAX_SPAN).into()
    }

    pub(super) fn height(self) -> i32 {
        self.height.clamp(1, Self::MAX_HEIGHT).into()
    }

    pub(super) fn climb(self) -> i32 {
        self.climb.into()
    }

    pub(super) fn drop(self) -> i32 {
        self.drop.into()
    }

    pub(crate) fn floats(self) -> bool {
        self.floats
    }
}
