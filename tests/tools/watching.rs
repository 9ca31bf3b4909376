//! That every change on disk is noticed. What a reload then does is tested with the runtime.

use super::{Report, Watching, assert_says, cube};
use crate::support::Scratch;
use mobsmith::Runtime;
use std::fs;

tests![
    every_editors_way_of_saving,
    packs_come_and_go_in_a_folder_of_packs,
    a_new_pack_is_announced_by_name,
    a_pack_folder_may_be_replaced_whole,
    a_single_file_and_an_archive_are_watched,
    editors_files_and_snapshots_are_no_change,
    a_save_that_keeps_the_size_and_time_is_seen,
];
#[cfg(unix)]
tests![a_linked_pack_is_watched_where_it_really_is];

fn every_editors_way_of_saving() {
    for mode in ["", "--poll"] {
        let scratch = Scratch::new();
        let script = scratch.pack("demo", &[("scripts/a.lua", &cube("v0"))]).join("scripts/a.lua");
        let watching = Watching::start(&scratch, &format!("check demo --json {mode}"));
        watching.until_live(&["demo:v0"]);
        fs::write(&script, cube("v1")).unwrap();
        watching.until_live(&["demo:v1"]);
        for version in ["v2", "v3"] {
            fs::rename(scratch.write("demo/scripts/a.lua___jb_tmp___", cube(version)), &script).unwrap();
            watching.until_live(&[&format!("demo:{version}")]);
        }
        fs::rename(&script, scratch.path("demo/scripts/a.lua~")).unwrap();
        fs::write(&script, cube("v4")).unwrap();
        watching.until_live(&["demo:v4"]);
        scratch.write("demo/scripts/new/deep/b.lua", cube("b"));
        watching.until_live(&["demo:b", "demo:v4"]);
        fs::remove_dir_all(scratch.path("demo/scripts/new")).unwrap();
        watching.until_live(&["demo:v4"]);
    }
}

fn packs_come_and_go_in_a_folder_of_packs() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("mods")).unwrap();
    let watching = Watching::start(&scratch, "check mods --json");
    watching.until_live(&[]);
    fs::rename(scratch.pack("one", &[("scripts/a.lua", &cube("a"))]), scratch.path("mods/one")).unwrap();
    watching.until_live(&["one:a"]);
    scratch.write("mods/one/scripts/a.lua", cube("b"));
    watching.until_live(&["one:b"]);
    fs::rename(scratch.path("mods/one"), scratch.path("one")).unwrap();
    watching.until_live(&[]);
}

fn a_new_pack_is_announced_by_name() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("mods")).unwrap();
    let watching = Watching::start(&scratch, "check mods");
    watching.line();
    fs::rename(scratch.pack("one", &[]), scratch.path("mods/one")).unwrap();
    watching.line();
    assert_says(fs::read_to_string(scratch.path(Watching::STDERR)).unwrap(), &["\none changed: reloaded"]);
}

fn a_pack_folder_may_be_replaced_whole() {
    let scratch = Scratch::new();
    scratch.write("build/demo/scripts/a.lua", cube("old"));
    let watching = Watching::start(&scratch, "check build/demo --json");
    watching.until_live(&["demo:old"]);
    for (removed, first, second) in [("build/demo", "a", "b"), ("build", "c", "d")] {
        fs::remove_dir_all(scratch.path(removed)).unwrap();
        for name in [first, second] {
            scratch.write("build/demo/scripts/a.lua", cube(name));
            watching.until_live(&[&format!("demo:{name}")]);
        }
    }
    // As a build does that makes the new one beside the old.
    scratch.write("next/demo/scripts/a.lua", cube("e"));
    fs::rename(scratch.path("build"), scratch.path("last")).unwrap();
    fs::rename(scratch.path("next"), scratch.path("build")).unwrap();
    watching.until_live(&["demo:e"]);
}

fn a_single_file_and_an_archive_are_watched() {
    let scratch = Scratch::new();
    let save = |name: &str| {
        scratch.write("a.lua", cube(name));
        scratch.write("z.zip", super::archives::zip(&[("scripts/a.lua", cube(name).as_bytes())]));
    };
    save("old");
    let watching = Watching::start(&scratch, "check a.lua z.zip --json");
    watching.until_live(&["local:old", "z:old"]);
    save("new");
    watching.until_live(&["local:new", "z:new"]);
}

fn editors_files_and_snapshots_are_no_change() {
    let scratch = Scratch::new();
    let pack = scratch.pack("demo", &[("scripts/a.lua", &cube("a"))]);
    let mut runtime = Runtime::builder().pack(pack).build().unwrap();
    for name in ["scripts/.a.lua.swp", "scripts/a.lua~", "tests/snapshots/a.png", "textures/a.actual.png", ".git/index"]
    {
        scratch.write(&format!("demo/{name}"), "anything");
    }
    scratch.write("demo/scripts/a.lua", cube("a"));
    assert!(runtime.reload().is_none());
    assert_eq!(Report::of(&scratch, "demo", 0).warnings, [""; 0]);
}

fn a_save_that_keeps_the_size_and_time_is_seen() {
    let scratch = Scratch::new();
    let script = scratch.write("demo/scripts/a.lua", cube("v0"));
    let time = script.metadata().unwrap().modified().unwrap();
    let mut runtime = Runtime::builder().pack(scratch.path("demo")).build().unwrap();
    fs::write(&script, cube("v1")).unwrap();
    fs::File::options().write(true).open(&script).unwrap().set_modified(time).unwrap();
    runtime.reload().expect("a change");
    assert!(runtime.content().entity_type("demo:v1").is_some());
}

#[cfg(unix)]
fn a_linked_pack_is_watched_where_it_really_is() {
    let scratch = Scratch::new();
    let real = scratch.pack("demo", &[("scripts/a.lua", &cube("old"))]);
    fs::create_dir(scratch.path("mods")).unwrap();
    let watching = Watching::start(&scratch, "check mods --json");
    watching.until_live(&[]);
    std::os::unix::fs::symlink(real, scratch.path("mods/link")).unwrap();
    watching.until_live(&["demo:old"]);
    scratch.write("demo/scripts/a.lua", cube("new"));
    watching.until_live(&["demo:new"]);
}
