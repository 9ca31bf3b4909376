//! Tells apart the three kinds of JSON file that share `models/`.

use super::Context;
use crate::json::Json;

#[derive(PartialEq)]
pub(crate) enum ModelFile {
    Geometry,
    /// One of our own block models.
    Block,
    /// A block or item model of Java Edition, which is not read.
    Java,
}

/// For a file under `models/`. What it holds decides, and its folder only where that leaves doubt.
pub(crate) fn kind_of_model(key: &str, json: &Json, context: &Context) -> ModelFile {
    let is_geometry = |key: &str| key == "minecraft:geometry" || key.starts_with("geometry.");
    if key.ends_with(".geo.json") || json.members().iter().any(|member| is_geometry(&member.key)) {
        return ModelFile::Geometry;
    }
    let has_element_with =
        |key| json.get("elements").is_some_and(|all| all.items().iter().any(|own| own.get(key).is_some()));
    let is_ours = json.get("textures").is_some_and(Json::is_array) || has_element_with("min");
    let is_java = ["parent", "textures", "loader", "display"].iter().any(|key| json.get(key).is_some());
    // A mod's invisible block has a model with little or nothing in it.
    let is_java_folder = key.starts_with("models/item/") || key.starts_with("models/block/") && context.is_mod;
    if !is_ours && (is_java || is_java_folder || has_element_with("from")) {
        ModelFile::Java
    } else if key.starts_with("models/block/") {
        ModelFile::Block
    } else {
        ModelFile::Geometry
    }
}
