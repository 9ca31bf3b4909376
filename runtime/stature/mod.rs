//! Rigs, frames, part factors and hurt regions.

/// One entity's frame, scale, part factors and channel overrides.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stature {}
