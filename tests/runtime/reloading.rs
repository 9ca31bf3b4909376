//! The rules of reloading, on packs in memory.

use super::fixture::*;
use crate::support::{mob, png, seeded, wait_for};
use mobsmith::pack::MemoryFiles;
use mobsmith::{EntityState, Runtime};
use proptest::prelude::*;

tests![
    a_broken_save_keeps_the_running_version,
    a_file_that_never_loaded_does_not_block_a_reload,
    old_content_is_freed_without_a_further_save,
    a_broken_manifest_keeps_the_running_version,
    dependents_build_against_the_version_that_runs,
    a_refused_pack_is_tried_again_when_a_dependency_changes,
    only_what_changed_is_run_again,
    a_failed_lookup_counts_as_a_dependency,
    a_texture_reloads_by_itself_and_keeps_its_handle,
    an_unreadable_image_leaves_the_old_pixels,
    imports_are_linked_again_only_when_a_file_of_theirs_changes,
    the_name_that_is_suggested_for_a_texture_follows_the_images,
    an_override_of_a_script_comes_and_goes,
    an_addition_is_applied_once_however_often_it_reloads,
    nothing_happens_when_nothing_changed,
    any_history_of_edits_ends_as_a_fresh_load_would,
];

const NEEDS_BASE: &str = r#""depends": {"base": "^1"}"#;

fn at(id: &str, x: impl std::fmt::Display) -> String {
    mob(id, "", &format!("self.body.x = {x}"))
}

fn printed(runtime: &mut Runtime) -> Vec<String> {
    runtime.take_printed().into_iter().map(|line| line.text).collect()
}

fn a_broken_save_keeps_the_running_version() {
    let pack = demo(&[("scripts/a.lua", &at("a", 1)), ("scripts/b.lua", &at("b", 1))]);
    let mut runtime = load(&[&pack]);
    pack.write("scripts/a.lua", at("a", 2) + "error('no')").write("scripts/b.lua", at("b", 2));
    let reload = runtime.reload().unwrap();
    assert_eq!((reload.applied, reload.refused), (vec![], vec!["demo".into()]));
    assert_eq!([body_x(&mut runtime, "demo:a"), body_x(&mut runtime, "demo:b")], [1.0, 1.0]);
    assert_eq!(errors(&runtime)[0].line(), Some(8));

    pack.write("scripts/a.lua", at("a", 3));
    assert_eq!(runtime.reload().unwrap().files, ["demo/scripts/a.lua"]);
    assert_no_errors(&runtime);
    assert_eq!([body_x(&mut runtime, "demo:a"), body_x(&mut runtime, "demo:b")], [3.0, 2.0]);
}

fn a_file_that_never_loaded_does_not_block_a_reload() {
    let pack = demo(&[("scripts/a.lua", "local = 1"), ("scripts/b.lua", &at("b", 1))]);
    let mut runtime = load(&[&pack]);
    pack.write("scripts/b.lua", at("b", 2)).write("scripts/new.lua", "error('new')");
    runtime.reload();
    assert_eq!((body_x(&mut runtime, "demo:b"), errors(&runtime).len()), (2.0, 2));
    pack.write("scripts/a.lua", at("a", 1)).remove("scripts/new.lua");
    runtime.reload();
    assert_no_errors(&runtime);
    assert_eq!(entities(&runtime), ["demo:a", "demo:b"]);
}

fn a_broken_manifest_keeps_the_running_version() {
    for manifest in ["{ \"id\": ", r#"{"id": "demo", "depends": {"absent": "*"}}"#, r#"{"id": "demo", "format": 99}"#] {
        let pack = demo(&[("scripts/a.lua", &at("a", 1))]);
        let mut runtime = load(&[&pack]);
        pack.write("pack.json", manifest).write("scripts/a.lua", at("a", 2));
        assert_eq!(runtime.reload().unwrap().refused, ["demo"], "{manifest}");
        assert_eq!((body_x(&mut runtime, "demo:a"), errors(&runtime).len()), (1.0, 1));
        pack.write("pack.json", r#"{"id": "demo"}"#);
        runtime.reload();
        assert_eq!((body_x(&mut runtime, "demo:a"), errors(&runtime).len()), (2.0, 0));
    }
}

fn with_library() -> (MemoryFiles, MemoryFiles, Runtime) {
    let base =
        files_of("base", "", &[("lib/x.lua", "return 1"), ("lib/unused.lua", ""), ("scripts/a.lua", "print('base')")]);
    let user = files_of(
        "demo",
        NEEDS_BASE,
        &[("scripts/a.lua", &format!("print('demo') local x = require('base:x') {}", at("a", "x")))],
    );
    let runtime = load(&[&base, &user]);
    (base, user, runtime)
}

fn dependents_build_against_the_version_that_runs() {
    let (base, user, mut runtime) = with_library();
    base.write("lib/x.lua", "return 2").write("scripts/a.lua", "error('no')");
    user.write("scripts/a.lua", format!("local x = require('base:x') {}", at("a", "x + 10")));
    let reload = runtime.reload().unwrap();
    assert_eq!((reload.applied, reload.refused), (vec!["demo".into()], vec!["base".into()]));
    assert_eq!(body_x(&mut runtime, "demo:a"), 11.0);
    base.write("scripts/a.lua", "");
    runtime.reload();
    assert_eq!(body_x(&mut runtime, "demo:a"), 12.0);
}

fn a_refused_pack_is_tried_again_when_a_dependency_changes() {
    let (base, user, mut runtime) = with_library();
    user.write("scripts/a.lua", format!("local x = require('base:later') {}", at("a", "x")));
    assert_eq!(runtime.reload().unwrap().refused, ["demo"]);
    base.write("lib/later.lua", "return 7");
    assert_eq!(runtime.reload().unwrap().applied, ["base", "demo"]);
    assert_eq!((body_x(&mut runtime, "demo:a"), errors(&runtime).len()), (7.0, 0));
}

fn only_what_changed_is_run_again() {
    let (base, user, mut runtime) = with_library();
    assert_eq!(printed(&mut runtime), ["base", "demo"]);
    let mut after = |pack: &MemoryFiles, path: &str, bytes: &[u8]| {
        pack.write(path, bytes);
        runtime.reload().unwrap();
        printed(&mut runtime)
    };
    assert_eq!(after(&base, "lib/x.lua", b"return 2"), ["demo"]);
    assert_eq!(after(&base, "scripts/a.lua", b"print('base') -- again"), ["base"]);
    assert!(after(&base, "lib/unused.lua", b"return 2").is_empty());
    assert!(after(&user, "textures/entity/a.png", &png(64, 32, |_, _| [9; 4])).is_empty());
    assert_eq!(after(&user, "scripts/a.lua", b"print('broken') error('no')"), ["broken"]);
    assert_eq!(after(&base, "scripts/a.lua", b"print('base')"), ["base"], "the refused pack is not run again");
}

fn a_failed_lookup_counts_as_a_dependency() {
    let pack = demo(&[(
        "scripts/a.lua",
        &format!("local found, x = pcall(require, 'extra') {}", at("a", "found and x or 0")),
    )]);
    let mut runtime = load(&[&pack]);
    pack.write("lib/extra.lua", "return 4");
    runtime.reload();
    assert_eq!(body_x(&mut runtime, "demo:a"), 4.0);
}

fn red_of(runtime: &Runtime) -> u8 {
    let textures = runtime.content().textures();
    textures.get(textures.find("demo:entity/a").unwrap()).image().pixel(0, 0)[0]
}

fn paint(pack: &MemoryFiles, red: u8) {
    pack.write("textures/entity/a.png", png(64, 32, |_, _| [red, 0, 0, 255]));
}

fn a_texture_reloads_by_itself_and_keeps_its_handle() {
    let pack = demo(&[("scripts/a.lua", &at("a", 1))]);
    paint(&pack, 10);
    let mut runtime = load(&[&pack]);
    let handle = runtime.content().textures().find("demo:entity/a");
    pack.write("scripts/a.lua", "error('no')").remove("textures/entity/a.png");
    runtime.reload();
    assert_eq!(runtime.content().textures().find("demo:entity/a"), None);
    paint(&pack, 20);
    assert_eq!(runtime.reload().unwrap().refused, ["demo"]);
    assert_eq!((red_of(&runtime), runtime.content().textures().find("demo:entity/a")), (20, handle));
}

fn old_content_is_freed_without_a_further_save() {
    let pack = demo(&[("scripts/a.lua", &at("a", 1))]);
    let mut runtime = load(&[&pack]);
    let old = std::sync::Arc::downgrade(runtime.content());
    pack.write("scripts/a.lua", at("a", 2));
    runtime.reload().unwrap();
    wait_for("the old content to go", || (old.strong_count() == 0).then_some(()));
}

fn an_unreadable_image_leaves_the_old_pixels() {
    let pack = demo(&[("scripts/a.lua", &at("a", 1))]);
    paint(&pack, 10);
    let mut runtime = load(&[&pack]);
    pack.write("textures/entity/a.png", &png(64, 32, |x, y| [x as u8, y as u8, 0, 255])[..90])
        .write("scripts/a.lua", at("a", 2));
    runtime.reload();
    assert_eq!((red_of(&runtime), body_x(&mut runtime, "demo:a")), (10, 2.0));
    assert_eq!(errors(&runtime)[0].file(), Some("textures/entity/a.png"));
}

/// Linking cuts the first frame from a texture that is two sheets tall, and warns of it.
fn imports_are_linked_again_only_when_a_file_of_theirs_changes() {
    let geometry = |height: u32| {
        let bones = r#"[{"name": "b", "cubes": [{"origin": [0, 0, 0], "size": [1, 1, 1], "uv": [0, 0]}]}]"#;
        format!(r#"{{"geometry.a": {{"texturewidth": 64, "textureheight": {height}, "bones": {bones}}}}}"#)
    };
    let pack = demo(&[("models/entity/a.geo.json", &geometry(16))]);
    paint(&pack, 10);
    let mut runtime = load(&[&pack]);
    let mut frame = || {
        runtime.reload();
        let textures = runtime.content().textures();
        let frame = textures.get(textures.find("demo:entity/a/first_frame")?);
        assert!(report(&runtime).contains("2 sheets tall"), "{}", report(&runtime));
        Some((frame.revision(), frame.image().pixel(0, 0)[0]))
    };
    let first = frame().unwrap();
    pack.write("scripts/b.lua", at("b", 1));
    assert_eq!(frame(), Some(first));
    paint(&pack, 20);
    assert_eq!(frame().unwrap().1, 20);
    pack.write("models/entity/a.geo.json", geometry(32));
    assert_eq!(frame(), None);
}

fn the_name_that_is_suggested_for_a_texture_follows_the_images() {
    let description = r#"{"identifier": "demo:e", "textures": {"default": "textures/entity/aa"}}"#;
    let pack =
        demo(&[("entity/e.json", &format!(r#"{{"minecraft:client_entity": {{"description": {description}}}}}"#))]);
    let mut runtime = load(&[&pack]);
    let mut suggests = || {
        runtime.reload();
        report(&runtime).contains("did you mean `demo:entity/a`")
    };
    assert!(!suggests());
    paint(&pack, 10);
    assert!(suggests());
    pack.write("scripts/b.lua", "");
    assert!(suggests());
}

fn an_override_of_a_script_comes_and_goes() {
    let (base, patch) = (demo(&[("scripts/a.lua", &at("a", 1))]), files_of("patch", "", &[]));
    let mut runtime = load(&[&base, &patch]);
    for (text, x, error_count) in [(Some(at("a", 2)), 2.0, 0), (Some("error('no')".into()), 2.0, 1), (None, 1.0, 0)] {
        match text {
            Some(text) => patch.write("overrides/demo/scripts/a.lua", text),
            None => patch.remove("overrides/demo/scripts/a.lua"),
        };
        runtime.reload();
        assert_eq!((body_x(&mut runtime, "demo:a"), errors(&runtime).len()), (x, error_count));
    }
}

fn an_addition_is_applied_once_however_often_it_reloads() {
    let base = files_of("base", "", &[("scripts/a.lua", &at("a", 1))]);
    let hook = files_of("demo", NEEDS_BASE, &[]);
    let mut runtime = load(&[&base, &hook]);
    for version in 0..3 {
        let layer = format!(
            "EntityRenderDispatcher.get('base:a'):addLayer {{ when = function() print({version}) return true end }}"
        );
        hook.write("scripts/hook.lua", layer);
        runtime.reload();
    }
    let crowd = [spawn(&runtime, 1, "base:a")];
    assert_eq!(draw(&mut runtime, &crowd).batches().count(), 2);
    assert_eq!(printed(&mut runtime), ["2"]);
}

fn nothing_happens_when_nothing_changed() {
    let pack = demo(&[("scripts/a.lua", &at("a", 1))]);
    let mut runtime = load(&[&pack]);
    pack.write("scripts/a.lua", at("a", 1)).write("scripts/.a.lua.swp", "junk");
    assert_eq!(runtime.reload(), None);
}

/// Pack, path, and its valid contents for a number.
type Place = (usize, &'static str, fn(u8) -> Vec<u8>);

const PLACES: [Place; 9] = [
    (0, "lib/x.lua", |n| format!("return {n}").into()),
    (0, "scripts/a.lua", |n| at("a", n).into()),
    (0, "scripts/b.lua", |n| at(&format!("b{}", n % 2), n).into()),
    (0, "textures/entity/a.png", |n| png(2, 1, |_, _| [n, 0, 0, 255])),
    (0, "pack.json", |n| format!(r#"{{"id": "base", "version": "1.{n}.0"}}"#).into()),
    (1, "scripts/c.lua", |n| format!("local x = require('base:x') {}", at("c", format!("x + {n}"))).into()),
    (1, "scripts/hat.lua", |n| {
        format!("EntityRenderDispatcher.get('base:a'):addLayer {{ tint = {{ {n} / 9, 0, 0 }} }}").into()
    }),
    (1, "scripts/d.lua", |_| {
        b"EntityRenderDispatcher.register('d', MobRenderer.new(Model:extend('D', { geometry = 'base:g' }).new()))"
            .into()
    }),
    (0, "models/entity/g.geo.json", |n| {
        format!(r#"{{"geometry.g": {{"bones": [{{"name": "b", "pivot": [{n}, 0, 0], "cubes": [{{"origin": [0, 0, 0], "size": [1, 1, 1]}}]}}]}}}}"#).into()
    }),
];

/// All that can be seen of a runtime's content.
fn observe(runtime: &mut Runtime) -> impl PartialEq + std::fmt::Debug + use<> {
    let crowd: Vec<EntityState> = entities(runtime).iter().map(|kind| spawn(runtime, 1, kind)).collect();
    let list = draw(runtime, &crowd);
    let pixels: Vec<_> =
        list.batches().map(|batch| list.textures().get(batch.instances()[0].texture).image().clone()).collect();
    let versions: Vec<_> = runtime.content().packs().map(|pack| pack.version.clone()).collect();
    (entities(runtime), by_entity(&list, crowd.len()), pixels, versions, report(runtime))
}

fn any_history_of_edits_ends_as_a_fresh_load_would() {
    let history = prop::collection::vec((0..PLACES.len(), 0..5u8, 0..9u8, any::<bool>()), 1..14);
    let check = |history: Vec<(usize, u8, u8, bool)>| {
        let packs = [MemoryFiles::new(), files_of("demo", NEEDS_BASE, &[])];
        let mut names: Vec<String> = PLACES.iter().map(|(_, path, _)| path.to_string()).collect();
        let mut contents: Vec<Vec<u8>> = PLACES.iter().map(|(.., valid)| valid(0)).collect();
        let write_all = |names: &[String], contents: &[Vec<u8>]| {
            (0..PLACES.len()).for_each(|place| _ = packs[PLACES[place].0].write(&names[place], &contents[place]));
        };
        write_all(&names, &contents);
        let mut runtime = load(&[&packs[0], &packs[1]]);
        for (place, action, n, reloads) in history {
            let (pack, name) = (&packs[PLACES[place].0], &mut names[place]);
            match action {
                0 => _ = pack.write(&name, &contents[place][..contents[place].len() / 2]),
                1 => _ = pack.write(&name, [&contents[place][..], b" error('no')"].concat()),
                2 => _ = pack.remove(&name),
                3 if name.starts_with("scripts/") => {
                    pack.remove(&name);
                    *name = name.replace(".lua", "x.lua");
                    pack.write(&name, &contents[place]);
                }
                _ => {
                    contents[place] = PLACES[place].2(n);
                    pack.write(&name, &contents[place]);
                }
            }
            if reloads {
                runtime.reload();
                observe(&mut runtime);
            }
        }
        write_all(&names, &contents);
        runtime.reload();
        assert_no_errors(&runtime);
        prop_assert_eq!(observe(&mut runtime), observe(&mut load(&[&packs[0], &packs[1]])));
        Ok(())
    };
    seeded(48).run(&history, check).unwrap();
}
