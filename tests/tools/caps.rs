//! Commands say what they leave out, and refuse what would do harm.

use super::{assert_says, cube};
use crate::support::{Scratch, mob, png};
use serde_json::{Value, json};

tests![
    what_a_load_leaves_out_is_reported,
    what_an_export_leaves_out_is_reported,
    a_later_locator_replaces_one_of_its_name,
    an_export_that_is_too_large_writes_nothing,
    what_the_subject_is_made_of_is_never_written_over,
    names_cannot_steer_a_terminal,
    [gpu] a_delay_that_a_format_cannot_hold_is_a_warning,
];
#[cfg(unix)]
tests![folders_that_are_not_read_are_reported];

fn object(count: usize, member: impl Fn(usize) -> (String, Value)) -> Value {
    (0..count).map(member).collect()
}

fn geometry(bones: Value) -> String {
    json!({ "geometry.a": { "bones": bones } }).to_string()
}

fn clip(bone: &str, seconds: f32) -> Value {
    json!({ "animation_length": seconds, "bones": { bone: { "rotation": [10, 0, 0] } } })
}

fn what_a_load_leaves_out_is_reported() {
    let script = |init: &str| vec![("scripts/a.lua".to_owned(), mob("a", init, ""))];
    let file =
        |kind: &str, name: &str, json: Value| (format!("data/demo/stature/{kind}/{name}.json"), json.to_string());
    let paths: Vec<_> = (0..1030).map(|index| format!("p{index:04}")).collect();
    let wide = vec![
        file("rigs", "a", json!({ "groups": { "all": paths } })),
        file("frames", "a", json!({ "size": [1, 1], "rig": "a", "parts": { "all": [2, 2, 2] } })),
    ];
    let mut keys = object(103, |index| (format!("key{index}"), json!(0)));
    keys["size"] = json!([1, 1]);
    let heir = |index: usize| {
        let groups = object(1000, |group| (format!("g{index}_{group}"), json!(["a"])));
        let parent = index.checked_sub(1).map(|parent| format!("r{parent}"));
        file("rigs", &format!("r{index}"), json!({ "parent": parent, "groups": groups }))
    };
    for (files, status, says) in [
        (wide, 0, "those from `p1024` on are not scaled"),
        (vec![file("frames", "a", keys)], 0, "(and 3 more like it)"),
        ((0..5).map(heir).collect(), 1, "past the limit of 4096 groups"),
        (script("for i = 1, 12 do self.body:texOffs(70, 0):addBox(i * 9, 0, 0, 1, 1, 1) end"), 0, "wraps (and 2 more"),
        (script("for i = 1, 6 do self.body:addBox(9, 0, 0, 1, 1, 1) end"), 0, "flicker (and 5 more"),
        (script("for i = 1, 700 do self.body:addBox(i * 9, 0, 0, 1, 1, 1) end"), 0, "not all were checked"),
    ] {
        let scratch = Scratch::new();
        scratch.pack("demo", &files.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>());
        assert_says(scratch.run("check demo", status).stderr, &[says]);
    }
}

#[cfg(unix)]
fn folders_that_are_not_read_are_reported() {
    let (scratch, deep) = (Scratch::new(), format!("scripts/{}a.lua", "d/".repeat(65)));
    scratch.pack("demo", &[(&deep, &cube("a")), ("one/b.lua", &cube("b")), ("two/c.lua", &cube("c"))]);
    for (target, link) in [("../one", "demo/scripts/one"), ("../two", "demo/one/two"), (".", "demo/one/loop")] {
        std::os::unix::fs::symlink(target, scratch.path(link)).unwrap();
    }
    let report = super::Report::of(&scratch, "demo", 0);
    assert_eq!((report.entities.len(), report.warnings.len()), (1, 2), "{report:?}");
    assert_says(report.warnings.join("\n"), &["limit of 64 folders", "scripts/one/two", "behind another"]);
}

fn what_an_export_leaves_out_is_reported() {
    let scratch = Scratch::new();
    let clips =
        json!({ "animations": { "animation.long": clip("body", 120.0), "animation.other": clip("wing", 1.0) } });
    let script = mob("a", "self.body:addLocator('eye', 0, 0, 0):addLocator('eye', 1, 0, 0)", "");
    scratch.pack("demo", &[("scripts/a.lua", &script), ("animations/a.json", &clips.to_string())]);
    scratch.write("wide.lua", mob("a", "self.texWidth = 8192", ""));
    scratch
        .write("busy.lua", mob("a", "for i = 1, 200 do self.body:texOffs(i, 0):addBox(0, 0, 0, 64, 32, 64) end", ""));
    let locator = json!({ "offset": [0, 0, 0], "ignore_inherited_scale": true });
    scratch.write("eye.geo.json", geometry(json!([{ "name": "a", "locators": { "eye": locator } }])));
    for (arguments, says) in [
        ("demo -o out.glb", "`animation.long` lasts 120 s, so it has 20 samples a second"),
        ("demo --clip animation.other -o out.glb", "`animation.other` moves nothing"),
        ("demo -o out.geo.json", "only the later is kept: `eye`"),
        ("wide.lua -o out.png", "shrunk to 4096x32"),
        ("busy.lua -o out.png", "its UV template leaves out"),
        ("busy.lua -o out.glb", "its UV template leaves out"),
        ("eye.geo.json -o out.lua", "`ignore_inherited_scale`, which this format lacks: `eye`"),
    ] {
        assert_says(scratch.run(&format!("export {arguments}"), 0).stderr, &[says]);
    }
}

fn a_later_locator_replaces_one_of_its_name() {
    let scratch = Scratch::new();
    let bone = |x: i32| json!({ "name": "a", "locators": { "eye": [x, 0, 0] } });
    scratch.write("a.geo.json", geometry(json!([bone(1), bone(2)])));
    scratch.run("export a.geo.json -o b.lua", 0);
    let script = std::fs::read_to_string(scratch.path("b.lua")).unwrap();
    assert!(script.matches("addLocator").count() == 1 && script.contains("\"eye\", 2,"), "{script}");
}

fn an_export_that_is_too_large_writes_nothing() {
    let scratch = Scratch::new();
    let clips = object(8, |index| (format!("animation.a{index}"), clip("b0", 60.0)));
    let bones = (0..1000).map(|index| json!({ "name": format!("b{index}") })).collect();
    scratch.pack(
        "demo",
        &[("geo/a.json", &geometry(bones)), ("animations/a.json", &json!({ "animations": clips }).to_string())],
    );
    scratch.write("long.geo.json", geometry(json!([{ "name": "a", "locators": { "x".repeat(3 << 20): [0, 0, 0] } }])));
    for (pack, output, says) in
        [("demo", "out.glb", "choose fewer with --clip"), ("long.geo.json", "out.lua", "limit of 2 MiB")]
    {
        assert_says(scratch.run(&format!("export {pack} -o {output}"), 2).stderr, &[says]);
        assert!(!scratch.path(output).exists());
    }
}

fn what_the_subject_is_made_of_is_never_written_over() {
    let (scratch, art) = (Scratch::new(), png(64, 32, |_, _| [7; 4]));
    let bones = json!([{ "name": "a", "cubes": [{ "origin": [0, 0, 0], "size": [1, 1, 1], "uv": [0, 0] }] }]);
    let heir = json!({ "geometry.b:geometry.a": { "texturewidth": 64, "textureheight": 16 } }).to_string();
    scratch.pack("demo", &[("scripts/a.lua", &cube("a")), ("geo/c.json", &geometry(bones)), ("geo/b.json", &heir)]);
    scratch.pack("skin", &[]);
    scratch.write("crab.lua", cube("crab"));
    let worn =
        ["demo/textures/entity/a.png", "demo/textures/entity/b.png", "skin/overrides/demo/textures/entity/a.png"];
    let unworn = "demo/textures/entity/other.png";
    worn.iter().chain(&["crab.PNG", unworn]).for_each(|name| _ = scratch.write(name, &art));
    for (command, output, says) in [
        ("export crab.lua", "crab.PNG", "is the texture of"),
        ("export demo", worn[0], "is the texture of"),
        ("render demo", worn[0], "is the texture of"),
        ("export demo --geometry geometry.b", worn[1], "is the texture of"),
        ("export demo skin", worn[2], "is the texture of"),
        ("export demo", "demo/scripts/a.lua", "defines the model of"),
        ("export demo --geometry geometry.b", "demo/geo/b.json", "defines the model of"),
        ("export demo --geometry geometry.b", "demo/geo/c.json", "defines the model of"),
    ] {
        let before = std::fs::read(scratch.path(output)).unwrap();
        assert_says(scratch.run(&format!("{command} -o {output}"), 2).stderr, &[says]);
        assert_eq!(std::fs::read(scratch.path(output)).unwrap(), before);
    }
    scratch.run(&format!("export demo -o {unworn}"), 0);
    scratch.run(&format!("export demo --texture entity/a -o {}", worn[0]), 0);
}

fn names_cannot_steer_a_terminal() {
    let (scratch, id) = (Scratch::new(), "d\u{1b}\u{7f}\u{9b}\u{202e}:a");
    let description = json!({ "identifier": id, "geometry": { "default": "geometry.a" } });
    let entity = json!({ "minecraft:client_entity": { "description": description } }).to_string();
    scratch.pack("demo", &[("geo/a.json", &geometry(json!([{ "name": "a" }]))), ("entity/a.json", &entity)]);
    for command in ["list demo --json", "check demo --json", "dump demo", "bench demo --entity a --count 1 --frames 1"]
    {
        let stdout = scratch.run(command, 0).stdout;
        assert!(!stdout.contains(['\u{1b}', '\u{7f}', '\u{9b}', '\u{202e}']), "{command}: {stdout:?}");
    }
    assert_eq!(scratch.run("dump demo", 0).json()["id"], id);
}

fn a_delay_that_a_format_cannot_hold_is_a_warning() {
    let scratch = Scratch::new();
    let clips =
        json!({ "animations": { "animation.quick": clip("body", 0.02), "animation.slow": clip("body", 200.0) } });
    scratch.pack("demo", &[("scripts/a.lua", &cube("a")), ("animations/a.json", &clips.to_string())]);
    let warns = |(clip, file)| {
        let ran = scratch.run(&format!("render demo --size 8 --frames 2 --clip animation.{clip} -o {file}"), 0);
        ran.stderr.contains("shows each frame for")
    };
    let cases = [("quick", "a.gif"), ("quick", "a.png"), ("slow", "a.gif"), ("slow", "a.png")];
    assert_eq!(cases.map(warns), [true, false, false, true]);
}
