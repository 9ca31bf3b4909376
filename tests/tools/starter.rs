//! `mobsmith new`

use super::{Report, assert_says, in_repository};
use crate::support::Scratch;
use serde_json::Value;
use std::fs::read_to_string;

tests![a_new_pack_is_clean_and_tested, nothing_is_overwritten, the_editor_finds_its_definitions_and_schemas];

fn a_new_pack_is_clean_and_tested() {
    let scratch = Scratch::new();
    for (folder, entity) in [("deep/My-Mobs", "my-mobs:crab"), ("std", "std_pack:crab")] {
        scratch.run(&format!("new {folder}"), 0);
        assert_eq!(Report::of(&scratch, &format!("{folder} --deny-warnings"), 0).entities, [entity]);
        scratch.run(&format!("test {folder}"), 0);
    }
    let job = read_to_string(scratch.path("std/.github/workflows/test.yml")).unwrap();
    assert_says(read_to_string(in_repository("docs/testing.md")).unwrap(), &[&job]);
}

fn nothing_is_overwritten() {
    let scratch = Scratch::new();
    let mine = [scratch.write("cloned/README.md", "mine"), scratch.write("begun/scripts/crab.lua", "mine")];
    scratch.run("new cloned", 0);
    assert_says(scratch.run("new begun", 2).stderr, &["scripts/crab.lua"]);
    assert!(scratch.path("cloned/pack.json").exists() && !scratch.path("begun/pack.json").exists());
    assert_eq!(mine.map(|path| read_to_string(path).unwrap()), ["mine"; 2]);
}

fn the_editor_finds_its_definitions_and_schemas() {
    let scratch = Scratch::new();
    scratch.run("new .", 0);
    let json = |name: &str| serde_json::from_str::<Value>(&read_to_string(scratch.path(name)).unwrap()).unwrap();
    let (luarc, settings) = (json(".luarc.json"), json(".vscode/settings.json"));
    let folders =
        luarc["workspace.library"].as_array().unwrap().iter().map(|name| scratch.path(name.as_str().unwrap()));
    let files = folders.flat_map(|folder| folder.read_dir().unwrap()).map(|file| file.unwrap().path());
    let library: String = files.filter(|file| file.is_file()).map(|file| read_to_string(file).unwrap()).collect();
    assert_says(library, &["ModelPart.new", "function gait.crawl", "function expect"]);

    let schemas = settings["json.schemas"].as_array().unwrap().iter().map(|entry| json(entry["url"].as_str().unwrap()));
    let first_required: Vec<_> = schemas.map(|schema| schema["required"][0].clone()).collect();
    assert_eq!(first_required, ["id", "textures", "groups", "size"]);
}
