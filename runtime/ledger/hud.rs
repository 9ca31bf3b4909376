//! What packs show on the screen.

use crate::id::Id;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A line of text, or a bar with a label.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HudItem {
    /// What its script calls it, such as `demo:boss`.
    pub key: Id,
    /// It holds no terminal escapes.
    pub text: String,
    /// How full a bar is, 0 to 1. `None` for plain text.
    pub value: Option<f32>,
    /// sRGB, 0 to 1, when the script chose one.
    pub colour: Option<[f32; 3]>,
    /// It is hidden while this pack is absent.
    pub(crate) pack: Arc<str>,
    /// The tick in which it goes by itself.
    pub(crate) ends: Option<u64>,
}
