//! Client entity and attachable files.

use super::controller::plays;
use super::reader::{Reader, entries, field};
use crate::anim::Playing;
use crate::diagnostic::{Diagnostic, Span};
use crate::id::Id;
use crate::json::Json;
use crate::molang::Expression;
use foldhash::HashSet;
use std::collections::BTreeMap;

const SECTIONS: [&str; 2] = ["minecraft:client_entity", "minecraft:attachable"];
/// The last eight belong to parts of the game that a runtime for mobs does not have.
const DESCRIPTION_KEYS: [&str; 19] = [
    "identifier",
    "min_engine_version",
    "geometry",
    "textures",
    "materials",
    "animations",
    "animation_controllers",
    "render_controllers",
    "particle_effects",
    "sound_effects",
    "scripts",
    "spawn_egg",
    "enable_attachables",
    "hide_armor",
    "held_item_ignores_lighting",
    "held_item_scale",
    "particle_emitters",
    "queryable_geometry",
    "item",
];
const SCALE_KEYS: [&str; 4] = ["scale", "scaleX", "scaleY", "scaleZ"];
const SCRIPT_KEYS: [&str; 15] = [
    "initialize",
    "pre_animation",
    "animate",
    "scale",
    "scaleX",
    "scaleY",
    "scaleZ",
    "scalex",
    "scaley",
    "scalez",
    "variables",
    "parent_setup",
    "hide_held_items",
    "should_update_effects_offscreen",
    "should_update_bones_and_effects_offscreen",
];

/// An id or a path, and where it is written.
pub(super) struct Reference {
    pub target: String,
    pub span: Span,
}

/// By lower-case short name.
pub(super) type References = BTreeMap<String, Reference>;

pub(super) struct Description {
    pub id: Id,
    pub span: Span,
    pub is_attachable: bool,
    pub min_engine_version: [u32; 3],
    pub geometries: References,
    pub textures: References,
    pub materials: References,
    pub animations: References,
    pub sounds: Vec<(String, Reference)>,
    pub particles: Vec<(String, Reference)>,
    pub initialize: Vec<Expression>,
    pub pre_animation: Vec<Expression>,
    pub scale: [Option<Expression>; 4],
    pub animate: Vec<Playing>,
    /// The older way to play controllers, whose names are apart from those of `animations`.
    pub controllers: Vec<(String, Reference)>,
    pub render_controllers: Vec<Playing>,
}

pub(super) fn read(json: &Json, reader: &mut Reader) -> Option<Description> {
    let Some((is_attachable, section)) =
        SECTIONS.iter().enumerate().find_map(|(i, key)| Some((i == 1, json.get(key)?)))
    else {
        reader.section(json, SECTIONS[0]);
        return None;
    };
    let json = section.get("description").unwrap_or(section);
    let id = reader.required_text(json, "identifier", "an entity's `description`")?;
    reader.known_keys(json, &DESCRIPTION_KEYS);
    let scripts = reader.record(json, "scripts", &SCRIPT_KEYS);
    let dialect = reader.dialect_lowering_before([1, 18, 20]);
    let [initialize, pre_animation] = ["initialize", "pre_animation"]
        .map(|key| scripts.map_or_else(Vec::new, |scripts| reader.script(entries(scripts, key), dialect)));
    let [geometries, textures, materials, animations]: [BTreeMap<_, _>; 4] =
        ["geometry", "textures", "materials", "animations"].map(|key| {
            references(json, key, reader)
                .into_iter()
                .map(|(name, reference)| (name.to_lowercase(), reference))
                .collect()
        });
    let mut controllers = references(json, "animation_controllers", reader);
    if scripts.is_some_and(|scripts| field(scripts, "animate").is_some()) {
        // Most files that have both list the same things twice.
        let named: HashSet<_> = animations.values().map(|reference| &reference.target).collect();
        for (_, Reference { target, span }) in controllers.drain(..).filter(|(_, own)| !named.contains(&own.target)) {
            let warning = Diagnostic::warning(format!("`{target}` is not played, since `scripts` has an `animate`"));
            reader.report(warning.at(&span).with_help("name it in `animations`, and list it in `animate`"));
        }
    }
    Some(Description {
        id: Id::qualified(id, reader.alias.namespace()),
        span: json.get("identifier")?.span.clone(),
        is_attachable,
        min_engine_version: json.get("min_engine_version").and_then(Json::as_version).unwrap_or_default(),
        geometries,
        textures,
        materials,
        animations,
        sounds: references(json, "sound_effects", reader),
        particles: references(json, "particle_effects", reader),
        initialize,
        pre_animation,
        scale: SCALE_KEYS
            .map(|key| reader.molang_at(scripts?, key).or_else(|| reader.molang_at(scripts?, &key.to_lowercase()))),
        animate: scripts.map_or_else(Vec::new, |scripts| plays(scripts, "animate", reader)),
        controllers,
        render_controllers: plays(json, "render_controllers", reader),
    })
}

/// An object of names, or a list of such objects.
fn references(json: &Json, key: &str, reader: &mut Reader) -> Vec<(String, Reference)> {
    let mut found = Vec::new();
    for group in entries(json, key) {
        reader.object(group, &format!("`{key}`"));
        for member in group.members() {
            match member.value.as_str().or_else(|| member.value.get("effect")?.as_str()) {
                Some(target) => found
                    .push((member.key.clone(), Reference { target: target.into(), span: member.value.span.clone() })),
                None => reader.report(member.value.error(format!("each of `{key}` must be a string"))),
            }
        }
    }
    found
}
