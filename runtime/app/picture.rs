//! What a screen hands to the canvas to be drawn.

use super::backdrop::BackdropStyle;
use crate::dispatch::DrawList;
use crate::render::Scene;

pub(super) struct Picture<'a> {
    pub list: &'a DrawList,
    pub scene: Scene,
    pub backdrop: BackdropStyle,
}
