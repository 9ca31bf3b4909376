//! Every table of bindings. A new file of them is listed here, and nowhere else.

use super::bindings::Binding;
use super::{clips, effects, entity, events, hud, items, moving, riding, settings, world};

pub fn bindings() -> impl Iterator<Item = &'static Binding> {
    [
        clips::BINDINGS,
        effects::BINDINGS,
        entity::BINDINGS,
        events::BINDINGS,
        hud::BINDINGS,
        items::BINDINGS,
        moving::BINDINGS,
        riding::BINDINGS,
        settings::BINDINGS,
        world::BINDINGS,
    ]
    .into_iter()
    .flatten()
}
