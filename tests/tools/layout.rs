//! Folders and single files, as people really save them.

use super::{Report, assert_says, cube};
use crate::support::{Scratch, mob, png};
use mobsmith::Runtime;
use mobsmith::pack::{MemoryFiles, PackSource};

tests![
    a_folder_without_a_manifest_is_named_after_itself,
    a_folder_of_packs_holds_every_kind,
    single_files_share_a_pack_and_bring_their_textures,
    letter_case_and_editors_files_do_not_matter,
    every_encoding_keeps_its_line_numbers,
    manifest_errors_point_at_the_value,
    a_behaviour_pack_is_skipped,
    a_bedrock_manifest_may_be_loosely_written,
    what_is_not_a_pack_says_so,
    packs_load_from_memory_and_from_the_binary,
];
#[cfg(unix)]
tests![links_stay_inside_the_pack];

fn a_folder_without_a_manifest_is_named_after_itself() {
    let scratch = Scratch::new();
    scratch.write("My+Mobs/scripts/a.lua", cube("a"));
    for given in ["My+Mobs", "My+Mobs/", "My+Mobs/scripts/.."] {
        assert_eq!(Report::of(&scratch, given, 0).entities, ["my_mobs:a"], "{given}");
    }
}

fn a_folder_of_packs_holds_every_kind() {
    let scratch = Scratch::new();
    scratch.write("mods/lib/pack.json", r#"{"id": "lib"}"#);
    scratch.write("mods/lib/scripts/a.lua", cube("a"));
    scratch.write("mods/wrapped/inner/scripts/b.lua", cube("b"));
    scratch.write("mods/c.lua", cube("c"));
    scratch.write("mods/zipped.zip", super::archives::zip(&[("scripts/d.lua", cube("d").as_bytes())]));
    scratch.write("mods/notes.txt", "not a pack");
    let all = ["lib:a", "local:c", "wrapped:b", "zipped:d"];
    assert_eq!(Report::of(&scratch, "mods", 0).entities, all);
    assert_eq!(Report::of(&scratch, "mods/lib/pack.json --with mods", 0).entities, all, "named twice, loaded once");
}

fn single_files_share_a_pack_and_bring_their_textures() {
    let scratch = Scratch::new();
    scratch.write("crab.lua", cube("crab"));
    scratch.write("crab.png", png(64, 32, |_, _| [255; 4]));
    scratch.write("elsewhere/eel.lua", cube("eel") + "error('no')");
    let report = Report::of(&scratch, "crab.lua elsewhere/eel.lua", 1);
    assert_eq!(report.entities, ["local:crab"]);
    assert_says(&report.errors[0], &["local/eel.lua:8: no"]);
    assert_eq!(scratch.run("dump crab.lua", 0).json()["quads"][0]["texture"], "local:entity/crab");
}

fn letter_case_and_editors_files_do_not_matter() {
    let scratch = Scratch::new();
    scratch.write("folder/Pack.JSON", r#"{"id": "demo"}"#);
    scratch.write("folder/Scripts/A.LUA", cube("a"));
    scratch.write("folder/Textures/Entity/a.PNG", png(64, 32, |_, _| [255; 4]));
    for junk in [".A.lua.swp", "A.lua~", "._A.lua", "#A.lua#", ".#A.lua", "A.lua.bak", "4913"] {
        scratch.write(&format!("folder/Scripts/{junk}"), "not lua");
    }
    scratch.write("folder/Scripts/b.lua.txt", cube("b"));
    let report = Report::of(&scratch, "folder", 0);
    assert_eq!((report.entities.len(), report.warnings.len()), (1, 1), "{report:?}");
    assert_says(&report.warnings[0], &["b.lua.txt", "rename it to `Scripts/b.lua`"]);
    assert_eq!(scratch.run("dump folder", 0).json()["quads"][0]["texture"], "demo:entity/a");
}

fn every_encoding_keeps_its_line_numbers() {
    let text = "-- one\n\nerror('café')\n";
    let wide = |mark: &str, bytes: fn(u16) -> [u8; 2]| format!("{mark}{text}").encode_utf16().flat_map(bytes).collect();
    let forms: [Vec<u8>; 7] = [
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.chars().map(|c| c as u8).collect(),
        wide("\u{feff}", u16::to_le_bytes),
        wide("\u{feff}", u16::to_be_bytes),
        wide("", u16::to_le_bytes),
    ];
    let scratch = Scratch::new();
    forms
        .iter()
        .enumerate()
        .for_each(|(index, bytes)| drop(scratch.write(&format!("demo/scripts/{index}.lua"), bytes)));
    let expected: Vec<_> = (0..forms.len()).map(|index| format!("demo/scripts/{index}.lua:3: café ()")).collect();
    assert_eq!(Report::of(&scratch, "demo", 1).errors, expected);
}

fn manifest_errors_point_at_the_value() {
    let cases = [
        (r#""id": "My Pack""#, "write `my_pack`"),
        (r#""id": "std""#, "reserved"),
        (r#""id": 4"#, "expected a string"),
        (r#""id": "a", "format": "f32""#, r#"string "f32", expected a whole number"#),
        (r#""id": "a", "depends": ["b"]"#, "list, expected an object"),
        (r#""id": "a", "authors": {}"#, "object, expected a list"),
        (r#""id": "a", "version": "one""#, "not a version"),
        (r#""id": "a", "depends": {"b": "latest"}"#, "not a range"),
        (r#""id": 4, "format": 2"#, "format 2, and this mobsmith reads format 1"),
    ];
    let scratch = Scratch::new();
    scratch.write("demo/scripts/a.lua", cube("a"));
    for (fields, message) in cases {
        scratch.write("demo/pack.json", format!("{{\n{fields}\n}}"));
        let report = Report::of(&scratch, "demo", 1);
        assert_eq!((report.entities.len(), report.errors.len()), (0, 1), "{report:?}");
        assert_says(&report.errors[0], &["pack.json:2", message]);
    }
    scratch.write("demo/pack.json", r#"{"id": "named", "version": "1.2", "depend": {}, /* mine */ }"#);
    assert_says(&Report::of(&scratch, "demo", 0).warnings[0], &["named/pack.json:1", "did you mean `depends`"]);
}

fn a_behaviour_pack_is_skipped() {
    let scratch = Scratch::new();
    scratch.write("addon/bp/manifest.json", r#"{"modules": [{"type": "data"}]}"#);
    scratch.write("addon/bp/animations/commands.json", "not an animation");
    scratch.write("addon/rp/manifest.json", r#"{"modules": [{"type": "resources"}]}"#);
    scratch.write("addon/rp/scripts/a.lua", cube("a"));
    let report = Report::of(&scratch, "addon", 0);
    assert_eq!(report.entities, ["rp:a"]);
    assert_says(&report.warnings[0], &["behaviour pack"]);
}

fn a_bedrock_manifest_may_be_loosely_written() {
    for version in ["[1, 2, 0]", r#"["1", "2", "0"]"#, r#""1.2.0-beta""#] {
        let (files, modules) = (MemoryFiles::new(), r#"[{"type": "Resources"}]"#);
        files.write("manifest.json", format!(r#"{{"header": {{"version": {version}}}, "modules": {modules}}}"#));
        let runtime = Runtime::builder().pack(PackSource::memory("rp", files)).build().unwrap();
        let pack = runtime.content().packs().last().unwrap();
        assert_eq!((&*pack.id, &*pack.version), ("rp", "1.2.0"), "{version}");
    }
}

fn what_is_not_a_pack_says_so() {
    let scratch = Scratch::new();
    scratch.write("empty/notes.txt", "");
    assert_says(&Report::of(&scratch, "empty", 0).warnings[0], &["no packs in"]);
    assert_says(&Report::of(&scratch, "empty/notes.txt", 1).errors[0], &["is not a pack"]);
    assert_says(scratch.run("check absent", 2).stderr, &["absent"]);
}

fn packs_load_from_memory_and_from_the_binary() {
    static BASE: &[(&str, &[u8])] = &[("base/pack.json", br#"{"id": "base"}"#), ("base/lib/name.lua", b"return 'old'")];
    let files = MemoryFiles::new();
    files.write("pack.json", r#"{"id": "demo", "depends": {"base": "*"}}"#);
    files.write("scripts/a.lua", mob("x", "", "").replace("'x'", "require('base:name')"));
    let builder = Runtime::builder().pack(PackSource::memory("any", files.clone()));
    let mut runtime = builder.pack(PackSource::embedded("built_in", BASE)).build().unwrap();
    let live = |runtime: &Runtime| runtime.content().entity_ids().map(ToString::to_string).collect::<Vec<_>>();
    assert_eq!(live(&runtime), ["demo:old"]);
    files.remove("scripts/a.lua").write("scripts\\b.lua", cube("new"));
    runtime.reload().expect("a change");
    assert_eq!(live(&runtime), ["demo:new"]);
}

#[cfg(unix)]
fn links_stay_inside_the_pack() {
    let scratch = Scratch::new();
    scratch.pack("demo", &[("scripts/a.lua", &cube("a")), ("drafts/b.lua", &cube("b"))]);
    scratch.write("outside/c.lua", cube("c"));
    let links =
        [("../drafts/b.lua", "b.lua"), ("../../outside/c.lua", "c.lua"), ("../../outside", "far"), (".", "loop")];
    for (target, name) in links {
        std::os::unix::fs::symlink(target, scratch.path("demo/scripts").join(name)).unwrap();
    }
    std::os::unix::fs::symlink("demo", scratch.path("alias")).unwrap();
    let report = Report::of(&scratch, "alias", 1);
    assert_eq!(report.entities, ["demo:a", "demo:b"]);
    assert_eq!(report.errors.len(), 2, "{report:?}");
    assert_says(report.errors.join("\n"), &["scripts/c.lua", "scripts/far", "leads outside the pack"]);
}
