//! Saves on disk reach a running runtime.

use super::fixture::*;
use crate::support::{Scratch, mob, png, wait_for};
use mobsmith::{Runtime, Watch};
use std::fs;

tests![every_way_of_saving_reloads, packs_come_and_go_in_a_watched_folder, a_pack_folder_that_is_replaced_comes_back];
tests![each_of_several_packs_is_followed];
#[cfg(target_os = "linux")]
tests![a_save_reads_only_its_own_pack, a_pack_behind_a_link_is_watched_at_any_depth, a_link_may_wait_for_its_pack];

#[track_caller]
fn until(runtime: &mut Runtime, what: &str, condition: impl Fn(&Runtime) -> bool) {
    wait_for(what, || {
        runtime.update();
        condition(runtime).then_some(())
    });
}

#[track_caller]
fn until_live(runtime: &mut Runtime, ids: &[&str]) {
    until(runtime, &format!("{ids:?}"), |runtime| entities(runtime) == ids && errors(runtime).is_empty());
}

fn every_way_of_saving_reloads() {
    for watch in [Watch::Events, Watch::Poll] {
        let scratch = Scratch::new();
        let mut runtime = Runtime::builder()
            .pack(scratch.pack("demo", &[("scripts/a.lua", "local = 1")]))
            .watch(watch)
            .build()
            .unwrap();
        assert_eq!(errors(&runtime).len(), 1);
        for name in ["v1", "v2"] {
            fs::rename(scratch.write("demo/scripts/.a.tmp", mob(name, "", "")), scratch.path("demo/scripts/a.lua"))
                .unwrap();
            until_live(&mut runtime, &[&format!("demo:{name}")]);
        }
        scratch.write("demo/lib/new/name.lua", "return 'v3'");
        scratch.write("demo/scripts/a.lua", "");
        scratch.write("demo/scripts/a.lua", mob("x", "", "").replace("'x'", "require('new/name')"));
        until_live(&mut runtime, &["demo:v3"]);
        scratch.write("demo/lib/new/name.lua", "return 'v4'");
        until_live(&mut runtime, &["demo:v4"]);

        let has_skin = |runtime: &Runtime| runtime.content().textures().find("demo:skin").is_some();
        for _ in 0..2 {
            let skin = scratch.write("demo/textures/skin.png", png(1, 1, |_, _| [0; 4]));
            until(&mut runtime, "the texture", has_skin);
            fs::remove_file(skin).unwrap();
            until(&mut runtime, "the texture to go", |runtime| !has_skin(runtime));
        }
    }
}

fn packs_come_and_go_in_a_watched_folder() {
    let (mods, elsewhere) = (Scratch::new(), Scratch::new());
    mods.pack("one", &[("scripts/a.lua", &mob("a", "", ""))]);
    let mut runtime = Runtime::builder().pack(mods.path("")).watch(Watch::Events).build().unwrap();
    fs::rename(elsewhere.pack("two", &[("scripts/a.lua", &mob("a", "", ""))]), mods.path("two")).unwrap();
    until_live(&mut runtime, &["one:a", "two:a"]);
    fs::rename(mods.path("one"), elsewhere.path("one")).unwrap();
    until_live(&mut runtime, &["two:a"]);
}

fn a_pack_folder_that_is_replaced_comes_back() {
    let scratch = Scratch::new();
    let folder = scratch.pack("demo", &[("scripts/a.lua", &mob("old", "", ""))]);
    let mut runtime = Runtime::builder().pack(folder.clone()).watch(Watch::Events).build().unwrap();
    fs::remove_dir_all(folder).unwrap();
    until(&mut runtime, "the pack to go", |runtime| entities(runtime).is_empty());
    for name in ["new", "newer"] {
        scratch.pack("demo", &[("scripts/a.lua", &mob(name, "", ""))]);
        until_live(&mut runtime, &[&format!("demo:{name}")]);
    }
}

fn each_of_several_packs_is_followed() {
    let scratch = Scratch::new();
    let save = |pack: &str, name: &str| scratch.pack(pack, &[("scripts/a.lua", &mob(name, "", ""))]);
    let builder = Runtime::builder().pack(save("one", "a")).pack(save("two", "a"));
    let mut runtime = builder.watch(Watch::Events).build().unwrap();
    save("two", "b");
    until_live(&mut runtime, &["one:a", "two:b"]);
    save("one", "c");
    save("two", "c");
    until_live(&mut runtime, &["one:c", "two:c"]);
}

/// A write through a hard link outside a pack sends that pack no event.
#[cfg(target_os = "linux")]
fn a_save_reads_only_its_own_pack() {
    let scratch = Scratch::new();
    let packs = ["one", "two"].map(|pack| scratch.pack(pack, &[("scripts/a.lua", &mob("old", "", ""))]));
    fs::hard_link(scratch.path("two/scripts/a.lua"), scratch.path("unwatched")).unwrap();
    let mut runtime = Runtime::builder().pack(&packs[0]).pack(&packs[1]).watch(Watch::Events).build().unwrap();
    scratch.write("unwatched", mob("new", "", ""));
    scratch.write("one/scripts/a.lua", mob("new", "", ""));
    until(&mut runtime, "the save", |runtime| runtime.content().entity_type("one:new").is_some());
    assert_eq!(entities(&runtime), ["one:new", "two:old"]);
    runtime.reload();
    assert_eq!(entities(&runtime), ["one:new", "two:new"], "a host's request looks everywhere");
}

#[cfg(target_os = "linux")]
fn a_pack_behind_a_link_is_watched_at_any_depth() {
    let (mods, elsewhere) = (Scratch::new(), Scratch::new());
    let save = |name: &str| elsewhere.pack("demo", &[("scripts/a.lua", &mob(name, "", ""))]);
    fs::create_dir(mods.path("group")).unwrap();
    std::os::unix::fs::symlink(save("old"), mods.path("group/link")).unwrap();
    let mut runtime = Runtime::builder().pack(mods.path("")).watch(Watch::Events).build().unwrap();
    save("new");
    until_live(&mut runtime, &["demo:new"]);
}

#[cfg(target_os = "linux")]
fn a_link_may_wait_for_its_pack() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("mods")).unwrap();
    std::os::unix::fs::symlink("../build/demo", scratch.path("mods/demo")).unwrap();
    let mut runtime = Runtime::builder().pack(scratch.path("mods")).watch(Watch::Events).build().unwrap();
    for name in ["first", "second"] {
        scratch.write("build/demo/scripts/a.lua", mob(name, "", ""));
        until_live(&mut runtime, &[&format!("demo:{name}")]);
        fs::remove_dir_all(scratch.path("build")).unwrap();
        until_live(&mut runtime, &[]);
    }
}
