//! The fields of a project that change what Blockbench draws, and are not read. Each gets a warning.

use super::super::reader::{Reader, as_number, field};
use crate::json::Json;

/// A key, whether its value does anything, and what happens instead, which completes "..., so ".
type Unread = (&'static str, fn(&Json) -> bool, &'static str);

fn is_text(json: &Json) -> bool {
    json.as_str().is_some_and(|text| !text.is_empty())
}

fn is_other_than(json: &Json, usual: &[&str]) -> bool {
    json.as_str().is_some_and(|text| !usual.contains(&text))
}

pub(super) const OF_PROJECTS: &[Unread] = &[
    ("animation_controllers", |all| !all.items().is_empty(), "they do not play; export them to animation_controllers/"),
    ("skin_model", is_text, "it has no cubes: Blockbench keeps those of a skin itself. Convert it to a Bedrock entity"),
];

pub(super) const OF_GROUPS: &[Unread] = &[
    ("bedrock_binding", is_text, "the group follows its own parent"),
    ("cem_animations", |all| !all.items().is_empty(), "OptiFine's expressions do not play"),
];

pub(super) const OF_ELEMENTS: &[Unread] = &[
    ("ik_target", is_text, "nothing reaches for it; bake it into keyframes in Blockbench"),
    ("render_order", |order| is_other_than(order, &["default"]), "the nearest face shows"),
    ("shading", |shading| shading.as_str() == Some("smooth"), "each face is flat"),
    ("shading_mode", |mode| mode.as_str() == Some("fullbright"), "the element is shaded like the rest"),
    ("light_emission", |level| as_number(level).is_some_and(|level| level > 0.0), "the element does not glow"),
];

/// Only where groups are not bones. Elsewhere, `shade` is an old name for the opposite of `mirror_uv`.
pub(super) const OF_BLOCK_ELEMENTS: &[Unread] =
    &[("shade", |shade| shade.as_bool() == Some(false), "the element is shaded like the rest")];

pub(super) const OF_TEXTURES: &[Unread] = &[
    ("render_mode", |mode| is_other_than(mode, &["default", "normal"]), "set the material in Lua or a client entity"),
    ("render_sides", |sides| sides.as_str() == Some("front"), "both sides show; set the material's `cull` in Lua"),
    ("pbr_channel", |channel| is_other_than(channel, &["color"]), "only colour is drawn"),
];

pub(super) const OF_ANIMATORS: &[Unread] =
    &[("quaternion_interpolation", |flag| flag.as_bool() == Some(true), "each angle is interpolated by itself")];

pub(super) fn warn(json: &Json, unread: &[Unread], reader: &mut Reader) {
    for (key, does_anything, instead) in unread {
        if let Some(value) = field(json, key).filter(|value| does_anything(value)) {
            reader.unsupported(&value.span, &format!("`{key}`"), instead);
        }
    }
}
