//! Mods, avatars and projects, where their authors keep them, and what `check` says of the rest.

use super::archives::zip;
use super::{Report, assert_says, cube};
use crate::support::{Scratch, png};
use mobsmith::Runtime;
use serde_json::{Value, json};

tests![
    a_mod_opens_from_every_level_and_from_its_archive,
    the_folders_of_one_mod_are_one_pack,
    a_mod_reloads_as_its_files_come,
    a_games_own_assets_folder_keeps_its_ids,
    avatars_and_other_games_projects_load_without_their_scripts,
    java_models_get_one_warning_for_all,
    loading_nothing_is_never_ok,
    check_counts_what_it_left_by_kind,
    repeated_warnings_are_grouped,
    a_guess_is_named_and_a_flag_chooses_another,
    list_offers_the_clips_that_fit,
];

const ASSETS: &str = "repo/common/src/main/resources/assets";
const JAVA_MODEL: &str = r#"{"parent": "block/cube_all", "textures": {"all": "zoo:block/a"}}"#;
const PROJECT: &str = r#"{"meta": {"format_version": "4.10"}, "elements": [{"from": [0, 0, 0], "to": [1, 1, 1]}]}"#;

fn geometry(bones: &[&str]) -> String {
    let bone = |name| json!({ "name": name, "cubes": [{ "size": [4, 4, 4] }] });
    let description = json!({ "identifier": "geometry.unknown", "texture_width": 16, "texture_height": 16 });
    json!({ "minecraft:geometry": [{ "description": description, "bones": Vec::from_iter(bones.iter().map(bone)) }] })
        .to_string()
}

fn skin() -> Vec<u8> {
    png(16, 16, |_, _| [255; 4])
}

/// The id and texture of each geometry.
fn worn(scratch: &Scratch, packs: &str) -> Value {
    let report = scratch.run(&format!("check {packs} --json --deny-warnings"), 0).json();
    report["geometries"]
        .as_array()
        .unwrap()
        .iter()
        .map(|own| (own["id"].as_str().unwrap(), own["texture"].clone()))
        .collect()
}

fn a_mod_opens_from_every_level_and_from_its_archive() {
    for folder in ["geo", "geckolib/models"] {
        let (scratch, yak, skin) = (Scratch::new(), geometry(&["body"]), skin());
        let model = format!("assets/zoo/{folder}/entity/yak.geo.json");
        let files = [
            (&*model, yak.as_bytes()),
            ("assets/zoo/textures/entity/yak.png", &skin),
            ("assets/zoo/entity/boat.png", &skin),
            ("pack.mcmeta", b"{}"),
            ("data/zoo/recipes/hay.json", b"{}"),
            ("org/zoo/entity/Yak.class", b""),
        ];
        files.iter().for_each(|(path, bytes)| drop(scratch.write(&format!("{ASSETS}/../{path}"), bytes)));
        scratch.write("repo/scripts/release.sh", "");
        scratch.write("repo/common/build/resources/main/assets/zoo/geo/stale.geo.json", &yak);
        scratch.write("mods/zoo-1.0.jar", zip(&files));
        scratch.write("mods/library.jar", zip(&[("org/Library.class", b"")]));
        let levels = ["/zoo", "", "/..", "/../../../..", "/../../../../.."].map(|end| format!("{ASSETS}{end}"));
        for given in levels.iter().map(String::as_str).chain(["mods/zoo-1.0.jar", "mods"]) {
            assert_eq!(worn(&scratch, given), json!({ "zoo:yak": "zoo:entity/yak" }), "{given}");
        }
    }
}

fn the_folders_of_one_mod_are_one_pack() {
    let scratch = Scratch::new();
    scratch.write("zoo/src/generated/resources/assets/zoo/textures/entity/yak.png", skin());
    for name in ["ox", "yak"] {
        scratch.write(&format!("zoo/src/main/resources/assets/zoo/geo/{name}.geo.json"), geometry(&["body"]));
    }
    scratch.write("zoo/models/calf.bbmodel", PROJECT);
    assert_eq!(worn(&scratch, "zoo"), json!({ "zoo:calf": null, "zoo:ox": null, "zoo:yak": "zoo:entity/yak" }));
    scratch.write("zoo/src/generated/resources/assets/zoo/geo/ox.geo.json", geometry(&["hump"]));
    scratch.write("zoo/src/main/resources/assets/zoo/textures/entity/ox.png", skin());
    // However many of these a build writes, paths are given from the folder that people work in.
    for name in ["a", "b", "c"] {
        scratch.write(&format!("zoo/src/generated/resources/assets/zoo/models/item/{name}.json"), JAVA_MODEL);
    }
    let warnings = Report::of(&scratch, "zoo", 0).warnings;
    assert_says(
        warnings.concat(),
        &["zoo/../../../../generated/resources/assets/zoo/geo/ox.geo.json", "the same name"],
    );
}

fn a_mod_reloads_as_its_files_come() {
    let scratch = Scratch::new();
    scratch.write(&format!("{ASSETS}/zoo/geo/yak.geo.json"), geometry(&["body"]));
    let mut runtime = Runtime::builder().pack(scratch.path("repo")).build().unwrap();
    scratch.write("repo/fabric/src/main/resources/assets/zoo/geo/ox.geo.json", geometry(&["body"]));
    assert_eq!(runtime.reload().unwrap().applied, ["zoo"]);
    assert!(["zoo:yak", "zoo:ox"].iter().all(|id| runtime.content().geometry_kind(id).is_some()));
    scratch.write("repo/common/src/main/java/Yak.java", "");
    assert_eq!(runtime.reload(), None);
}

fn a_games_own_assets_folder_keeps_its_ids() {
    let scratch = Scratch::new();
    scratch.write("game/assets/mobs/scripts/a.lua", cube("a"));
    scratch.write("game/drafts/broken.bbmodel", "{");
    assert_eq!(Report::of(&scratch, "game --deny-warnings", 0).entities, ["assets:a"]);
}

fn avatars_and_other_games_projects_load_without_their_scripts() {
    let scratch = Scratch::new();
    let avatar = [("avatar.json", "{}"), ("script.lua", "models.car:setVisible(true)"), ("car.bbmodel", PROJECT)];
    avatar.iter().for_each(|(name, text)| drop(scratch.write(&format!("avatars/Red_Car/{name}"), text)));
    scratch.write("avatars/blue.zip", zip(&avatar.map(|(name, text)| (name, text.as_bytes()))));
    assert_eq!(worn(&scratch, "avatars"), json!({ "blue:car": null, "red_car:car": null }));
    assert_eq!(worn(&scratch, "avatars/Red_Car"), json!({ "local:car": null }));

    scratch.write("clay/src/main/resources/manifest.json", r#"{"Name": "clay"}"#);
    for name in ["Cat", "Dog"] {
        scratch.write(&format!("clay/src/main/resources/Common/{name}/Model.bbmodel"), PROJECT);
    }
    assert_eq!(worn(&scratch, "clay"), json!({ "clay:Common/Cat/Model": null, "clay:Common/Dog/Model": null }));
}

fn java_models_get_one_warning_for_all() {
    let scratch = Scratch::new();
    let boxed = r#"{"elements": [{"from": [0, 0, 0], "to": [1, 1, 1]}]}"#;
    for (name, text) in
        [("block/a", JAVA_MODEL), ("block/b", boxed), ("block/c", "{}"), ("item/a", "{}"), ("x/a", JAVA_MODEL)]
    {
        scratch.write(&format!("zoo/models/{name}.json"), text);
    }
    scratch.write("zoo/geo/yak.geo.json", geometry(&["body"]));
    scratch.write("zoo/models/item/staff.json", geometry(&["body"]));
    let report = Report::of(&scratch, "zoo", 0);
    assert_eq!(report.warnings.len(), 1, "{report:?}");
    assert_says(&report.warnings[0], &["models/block/a.json", "Java Edition", "and 4 more"]);
    scratch.run("dump zoo --geometry staff", 0);

    for (name, text) in [("a", r#"{"ambientocclusion": false}"#), ("b", "{}"), ("c", r#"{"parent" "a"}"#)] {
        scratch.write(&format!("{ASSETS}/pots/models/block/{name}.json"), text);
    }
    assert_says(Report::of(&scratch, "repo", 0).warnings.concat(), &["block/c.json:1: invalid JSON", "and 1 more"]);
}

fn loading_nothing_is_never_ok() {
    let scratch = Scratch::new();
    scratch.write("zoo/pack.mcmeta", "{}");
    scratch.write("zoo/data/zoo/recipes/hay.json", "{}");
    let ran = scratch.run("check zoo", 0);
    assert_says(ran.stderr, &["nothing to load"]);
    assert!(ran.stdout.starts_with("nothing loaded: "), "{}", ran.stdout);
    scratch.run("check zoo --deny-warnings", 1);
}

fn check_counts_what_it_left_by_kind() {
    let scratch = Scratch::new();
    let files =
        ["art/a.bbmodel", "art/b.bbmodel", "textures/a.jpg", "data/x/tags/a.json", "README.md", "target/a/b.lua"];
    scratch.pack("demo", &files.map(|name| (name, "")));
    scratch.write("demo/scripts/a.lua", cube("a"));
    scratch.write("demo.zip", zip(&[("scripts/a.lua", b""), ("ui/hud.json", b"")]));
    let left = |packs: &str| -> Value {
        let report = scratch.run(&format!("check {packs} --json --deny-warnings"), 0).json();
        report["unread"]
            .as_array()
            .unwrap()
            .iter()
            .map(|own| (own["kind"].as_str().unwrap(), own["count"].clone()))
            .collect()
    };
    assert_eq!(left("demo"), json!({ "Blockbench project": 2, "image": 1, "data file": 1, "unopened folder": 1 }));
    assert_eq!(left("demo.zip"), json!({ "data file": 1 }));
    assert_says(
        scratch.run("check demo", 0).stdout,
        &["ok: 1 entity", "not read: 2 Blockbench projects, such as demo/art/a"],
    );
}

fn repeated_warnings_are_grouped() {
    let scratch = Scratch::new();
    let textures = Value::from_iter((0..30).map(|index| (format!("t{index}"), format!("textures/gone_{index}"))));
    let entity =
        json!({ "minecraft:client_entity": { "description": { "identifier": "demo:a", "textures": textures } } });
    scratch.pack("demo", &[("entity/a.json", &format!("{entity:#}"))]);
    let ran = scratch.run("check demo", 0);
    assert_eq!(ran.stderr.matches("warning: ").count(), 2, "{}", ran.stderr);
    assert_says(ran.stderr + &ran.stdout, &["and 29 more like it", "has no `geometry`", "31 warnings"]);
    assert_eq!(Report::of(&scratch, "demo", 0).warnings.len(), 31);
}

fn a_guess_is_named_and_a_flag_chooses_another() {
    let scratch = Scratch::new();
    for name in ["ant", "bee"] {
        scratch.write(&format!("zoo/geo/{name}.geo.json"), geometry(&["body"]));
    }
    for name in ["black", "red"] {
        scratch.write(&format!("zoo/textures/entity/ant_{name}.png"), skin());
    }
    let ran = scratch.run("check zoo --deny-warnings", 0);
    assert_says(
        ran.stderr + &ran.stdout,
        &["zoo:ant wears zoo:entity/ant_black", "found for zoo:bee", "(1 untextured)"],
    );
    let dump = scratch.run("dump zoo --geometry ant --texture entity/ant_red", 0).json();
    assert_eq!(dump["quads"][0]["texture"], "zoo:entity/ant_red");
    assert_says(scratch.run("dump zoo --geometry ant --texture entity/ant_rde", 2).stderr, &["unknown texture"]);
    let offered = scratch.run("list zoo --geometry ant --json", 0).json();
    assert_eq!(offered["textures"], json!(["zoo:entity/ant_black", "zoo:entity/ant_red"]));
}

fn list_offers_the_clips_that_fit() {
    let scratch = Scratch::new();
    scratch.write("zoo/geo/yak.geo.json", geometry(&["body", "head", "tail"]));
    let files = [
        ("bird", &["body", "beak", "wing"][..]),
        ("cow", &["body", "head", "udder"]),
        ("ox", &["body", "head"]),
        ("yak", &["body", "saddle", "bell"]),
        ("yak_animations", &["tail", "saddle", "bell"]),
    ];
    for (name, bones) in files {
        let bones = Value::from_iter(bones.iter().map(|bone| (*bone, json!({ "scale": 2 }))));
        let clips = json!({ "animations": { "walk": { "bones": bones } } });
        scratch.write(&format!("zoo/animations/{name}.animation.json"), clips.to_string());
    }
    let offered = scratch.run("list zoo --geometry yak --json", 0).json();
    assert_eq!(offered["clips"], json!(["zoo:yak.walk", "zoo:yak_animations.walk", "zoo:ox.walk", "zoo:cow.walk"]));
}
