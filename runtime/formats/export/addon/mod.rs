//! Mobs as a Bedrock add-on: a resource pack and a behaviour pack in one archive.

mod behaviour;
mod resources;

use super::json::to_file;
use super::losses::Losses;
use super::names::{Names, identifier, snake_case};
use super::shipment::Shipment;
use crate::pack::Manifest;
use heck::ToTitleCase;
use serde_json::json;
use std::collections::BTreeMap;
use uuid::Uuid;

/// Gives its files by path. `pack` is the one whose id and version the add-on has.
pub(crate) fn to_addon(mobs: &[Shipment], pack: &Manifest, losses: &mut Losses) -> BTreeMap<String, Vec<u8>> {
    let (mut files, mut names, mut lang) = (BTreeMap::new(), Names::default(), String::new());
    for mob in mobs {
        let name = names.claim(&format!("{}.{}", snake_case(mob.id.namespace()), mob.name));
        let is_plain = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_lowercase())
                && word.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_' | '.' | '-'))
        };
        let mut id = mob.id.to_string();
        if !is_plain(mob.id.namespace()) || !is_plain(mob.id.path()) {
            id = name.replacen('.', ":", 1);
            losses.add("the game would refuse some ids, which have become", &id);
        }
        resources::add(mob, (&id, &name), &mut files, losses);
        files.insert(format!("bp/entities/{name}.json"), to_file(&behaviour::entity(mob, &id, losses)));
        let title = mob.name.to_title_case();
        lang += &format!("entity.{id}.name={title}\nitem.spawn_egg.entity.{id}.name=Spawn {title}\n");
    }
    // From the pack's id, so that the game takes a new export for an update of the old.
    let uuid =
        |what: &str| Uuid::new_v5(&Uuid::NAMESPACE_OID, format!("mobsmith {} {what}", pack.id).as_bytes()).to_string();
    let (version, title) =
        ([pack.version.major, pack.version.minor, pack.version.patch], identifier(&pack.id, "").to_title_case());
    for (folder, other, module, what) in [("rp", "bp", "resources", "looks"), ("bp", "rp", "data", "behaviour")] {
        let header = json!({
            "name": format!("{title} ({what})"), "description": format!("The {what} of mobs made with mobsmith"),
            "uuid": uuid(folder), "version": version, "min_engine_version": [1, 21, 0],
        });
        let manifest = json!({
            "format_version": 2,
            "header": header,
            "modules": [{ "type": module, "uuid": uuid(module), "version": version }],
            "dependencies": [{ "uuid": uuid(other), "version": version }],
        });
        files.insert(format!("{folder}/manifest.json"), to_file(&manifest));
    }
    files.insert("rp/texts/en_US.lang".into(), lang.into_bytes());
    files.insert("rp/texts/languages.json".into(), to_file(&json!(["en_US"])));
    files
}
