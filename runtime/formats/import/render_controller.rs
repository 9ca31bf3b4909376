//! Render controller files.

use super::reader::{Reader, entries, field, one_or_many};
use crate::diagnostic::{Diagnostic, Span};
use crate::id::Id;
use crate::json::{Json, Member};
use crate::molang::{Arrays, Expression};
use std::sync::Arc;

/// The last three tune the game's own lighting and caching, and change nothing here.
const KEYS: [&str; 14] = [
    "arrays",
    "geometry",
    "textures",
    "materials",
    "part_visibility",
    "color",
    "overlay_color",
    "is_hurt_color",
    "on_fire_color",
    "uv_anim",
    "ignore_lighting",
    "filter_lighting",
    "light_color_multiplier",
    "rebuild_animation_matrices",
];
const CHANNELS: [&str; 4] = ["r", "g", "b", "a"];
/// In all the arrays of one controller, once nested ones are spliced in.
const MAX_ELEMENTS: usize = 16_384;
const MAX_ARRAY_DEPTH: usize = 16;
/// In `textures`, `materials` or `part_visibility`. Each entity has a copy of them for each use of the controller.
const MAX_ENTRIES: usize = 1024;

pub(super) struct RenderController {
    /// In lower case.
    pub id: Id,
    pub span: Span,
    pub arrays: Arrays,
    pub geometry: Option<Expression>,
    pub textures: Vec<Expression>,
    pub materials: Vec<(Arc<str>, Expression)>,
    pub visibility: Vec<(Arc<str>, Expression)>,
    /// `color`, `overlay_color` and `is_hurt_color`, by channel.
    pub colors: [[Option<Expression>; 4]; 3],
    /// The offset, then the scale.
    pub uv: Option<[Expression; 4]>,
    pub ignores_lighting: bool,
}

pub(super) fn read(json: &Json, reader: &mut Reader) -> Vec<RenderController> {
    reader.section(json, "render_controllers").iter().filter_map(|member| controller(member, reader)).collect()
}

fn controller(Member { key, key_span, value: json }: &Member, reader: &mut Reader) -> Option<RenderController> {
    reader.object(json, "a render controller").then_some(())?;
    reader.known_keys(json, &KEYS);
    for (key, instead) in
        [("on_fire_color", "it never shows"), ("light_color_multiplier", "the light is left as it is")]
    {
        field(json, key).inspect(|value| reader.unsupported(&value.span, &format!("`{key}`"), instead));
    }
    let [materials, visibility]: [Vec<_>; 2] = ["materials", "part_visibility"].map(|key| {
        reader
            .pairs(json, key)
            .iter()
            .map(|rule| (rule.key.to_lowercase().into(), reader.molang(&rule.value)))
            .collect()
    });
    let textures: Vec<_> = entries(json, "textures").iter().map(|texture| reader.molang(texture)).collect();
    if textures.len().max(materials.len()).max(visibility.len()) > MAX_ENTRIES {
        let message = format!("`{key}` is past the limit of {MAX_ENTRIES} textures, materials or visibility rules");
        reader.report(Diagnostic::error(message).at(key_span));
    }
    let uv = reader.record(json, "uv_anim", &["offset", "scale"]).map(|uv| {
        [("offset", 0, 0.0), ("offset", 1, 0.0), ("scale", 0, 1.0), ("scale", 1, 1.0)].map(|(key, axis, usual)| {
            reader.list(uv, key).get(axis).map_or(Expression::number(usual), |value| reader.molang(value))
        })
    });
    Some(RenderController {
        id: Id::new(key.to_lowercase()),
        span: key_span.clone(),
        arrays: arrays(json, key_span, reader),
        geometry: reader.molang_at(json, "geometry"),
        textures,
        materials,
        visibility,
        colors: ["color", "overlay_color", "is_hurt_color"].map(|key| {
            let color = reader.record(json, key, &CHANNELS);
            CHANNELS.map(|channel| reader.molang_at(color?, channel))
        }),
        uv,
        ignores_lighting: reader.flag(json, "ignore_lighting").unwrap_or(false),
    })
}

fn arrays(json: &Json, at: &Span, reader: &mut Reader) -> Arrays {
    let mut written = Arrays::new();
    for kind in reader.members(json, "arrays") {
        reader.object(&kind.value, "each of `arrays`");
        for array in kind.value.members() {
            let elements = one_or_many(&array.value).iter().map(|element| reader.molang(element));
            written.insert(array.key.to_lowercase(), elements.collect());
        }
    }
    let (mut arrays, mut allowance) = (Arrays::new(), MAX_ELEMENTS);
    for (name, elements) in &written {
        if splice(elements, &written, 0, &mut allowance, arrays.entry(name.clone()).or_default()).is_none() {
            let message =
                format!("`{name}` holds itself, or takes the arrays past the limit of {MAX_ELEMENTS} elements");
            reader.report(Diagnostic::error(message).at(at));
            break;
        }
    }
    arrays
}

fn splice(
    elements: &[Expression],
    all: &Arrays,
    depth: usize,
    allowance: &mut usize,
    out: &mut Vec<Expression>,
) -> Option<()> {
    for element in elements {
        *allowance = allowance.checked_sub(element.size.div_ceil(4))?;
        match element.as_resource().and_then(|name| all.get(name)) {
            Some(_) if depth == MAX_ARRAY_DEPTH => return None,
            Some(inner) => splice(inner, all, depth + 1, allowance, out)?,
            None => out.push(element.clone()),
        }
    }
    Some(())
}
