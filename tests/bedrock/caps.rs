//! What a cap leaves out is reported, and small files cannot ask for much.

use super::stage::{Stage, client, cube, geometry, nod, two_bones};
use crate::support::png;
use mobsmith::pack::PackSource;
use mobsmith::{Limits, Runtime};
use serde_json::{Value, json};

tests![
    what_an_entity_loses_is_a_warning,
    molang_within_its_caps_has_no_warning,
    a_files_errors_and_warnings_are_counted_apart,
    a_clip_that_a_host_plays_has_its_warnings_too,
    missing_parents_are_counted,
    binding_to_bones_counts_against_the_pack,
    uv_templates_have_a_budget,
    part_paths_cannot_multiply,
    geometries_share_a_first_frame_of_their_own_height,
];

type Files = Vec<(&'static str, Value)>;

fn list(count: usize, item: impl Fn(usize) -> Value) -> Value {
    (0..count).map(item).collect()
}

fn object(count: usize, member: impl Fn(usize) -> (String, Value)) -> Value {
    (0..count).map(member).collect()
}

fn described(more: Value) -> Files {
    client(json!({}), json!({}), more)
}

fn playing(molang: String) -> Files {
    client(json!({ "a": nod(molang) }), json!({}), json!({ "scripts": { "animate": ["a"] } }))
}

fn rendered(controller: Value, uses: usize) -> Files {
    let mut files = described(json!({ "render_controllers": vec!["controller.render.a"; uses] }));
    files.push(("render_controllers/a.json", json!({ "render_controllers": { "controller.render.a": controller } })));
    files
}

/// Hands a struct on `count` times, and reads its member.
fn copies(count: usize) -> String {
    let copies: String = (0..count).map(|index| format!("v.a{} = v.a{index};", index + 1)).collect();
    format!("v.a0.x = 1; {copies} return v.a{count}.x;")
}

fn inheriting_materials(count: usize) -> Files {
    let materials = object(count, |index| (format!("m{index}:m{}", index + 1), json!({})));
    let mut files = described(json!({ "materials": { "default": "m0" } }));
    files.push(("materials/a.material", json!({ "materials": materials })));
    files
}

fn with_limits(files: &[(&str, Value)], change: impl Fn(&mut Limits)) -> Stage {
    let (files, mut limits) = (Stage::new(files).files, Limits::default());
    change(&mut limits);
    let runtime = Runtime::builder().pack(PackSource::memory("demo", files.clone())).limits(limits).build().unwrap();
    Stage { files, runtime }
}

fn what_an_entity_loses_is_a_warning() {
    let members: String = (0..300).map(|index| format!("v.a.m{index} = 1; v.a = v.b{index};")).collect();
    let arrays: String = (0..101).map(|index| format!("array.a{index}[0] + ")).collect();
    let long =
        json!({ "arrays": { "textures": { "array.a": vec![0; 1025] } }, "geometry": "for_each(t.a, array.a, {});" });
    let glints = json!({ "materials": { "default": "entity_alphatest_glint", "b": "entity_glint" } });
    let crowded = client(json!({ "a": nod(1) }), json!({}), json!({ "scripts": { "animate": vec!["a"; 16_390] } }));
    for (files, says) in [
        (playing(copies(9)), "more than 8 copies"),
        (playing(members), "too many members"),
        (playing("loop(1025, { t.a = 1; });".into()), "stops after 1024 of its 1025 turns"),
        (rendered(long, 1), "stops after 1024 of the 1025 elements"),
        (playing("q.life_tiem + ".repeat(8) + "q.anim_tiem"), "`query.anim_tiem` is 0"),
        (playing("array.a[0] + ".repeat(100) + "array.b[0]"), "`array.b` is not defined"),
        (playing(arrays + "0"), "more than 100 arrays"),
        (inheriting_materials(33), "so `m32` and its parents are left out"),
        (described(glints), "left out (and 1 more like it)"),
        (rendered(json!({ "textures": ["texture.a", "texture.b", "texture.b"] }), 1), "ask for (and 1 more like it)"),
        (rendered(json!({}), 259), "256 render controllers (and 2 more like it)"),
        (crowded, "all that follows is left out too"),
    ] {
        assert!(!Stage::new(&files).said(says).is_error(), "{says}");
    }
}

fn molang_within_its_caps_has_no_warning() {
    let unwrapping = "v.a.next.x = 1; v.a = v.a.next; return v.a.x;";
    let wrapping = "v.a.x = 1; v.a.z = v.a; v.a.x = 2; v.a.z = v.a; return v.a.z.z.x;";
    for molang in [&copies(8), unwrapping, wrapping, "t.a = 0; loop(1024, { t.a = t.a + 1; }); return t.a / 1024;"] {
        let mut stage = Stage::clean(&playing(molang.into()));
        assert_eq!(stage.step(&stage.spawn("demo:mob"), 0.0), 1.0, "{molang}");
    }
    Stage::clean(&inheriting_materials(32));
}

fn a_files_errors_and_warnings_are_counted_apart() {
    let clips = object(300, |index| {
        (format!("a{index:03}"), if index < 150 { json!({ format!("key{index}"): 0 }) } else { json!(0) })
    });
    let stage = Stage::new(&[("animations/a.json", json!({ "animations": clips }))]);
    assert!(!stage.said("more than 100 warnings").is_error() && stage.said("more than 100 errors").is_error());
    assert_eq!(stage.runtime.diagnostics().count(), 202);
}

fn a_clip_that_a_host_plays_has_its_warnings_too() {
    let clips = json!({ "animations": { "animation.a": nod("array.a[0]") } });
    let mut stage = Stage::clean(&[two_bones(), ("animations/a.json", clips)]);
    stage.draw(&[stage.playing("geometry.mob", "animation.a", 0.0)]);
    assert_eq!(stage.said("`array.a` is not defined").file(), Some("animations/a.json"));
}

fn missing_parents_are_counted() {
    let bones = list(3, |index| json!({ "name": format!("b{index}"), "parent": "lost" }));
    Stage::new(&[("geo/a.json", geometry("geometry.a", bones))]).said("`b0` has no parent (and 2 more like it)");
}

fn binding_to_bones_counts_against_the_pack() {
    let mut files = rendered(json!({ "part_visibility": vec![json!({ "a*": true }); 1000] }), 256);
    let bones = list(1000, |index| json!({ "name": format!("b{index}"), "cubes": [cube([0.0; 3], [1.0; 3])] }));
    files[0].1 = geometry("geometry.mob", bones);
    let stage = Stage::new(&files);
    assert!(stage.said("bindings to bones").is_error());
    assert_eq!(stage.runtime.content().entity_ids().count(), 0);
}

fn uv_templates_have_a_budget() {
    let file = |id| geometry(id, json!([{ "name": "a", "cubes": [cube([0.0; 3], [1.0; 3])] }]));
    let files = [("geo/a.json", file("geometry.a")), ("geo/b.json", file("geometry.b"))];
    let mut stage = with_limits(&files, |limits| limits.texture_bytes = 4 * 64 * 64);
    assert_eq!(stage.said("past the limit of 16 KiB of UV templates").file(), Some("geo/b.json"));
    assert!(stage.faces("geometry.a")[0].texture.contains("template"));
    assert_eq!(stage.faces("geometry.b")[0].texture, "std:missing");
}

fn part_paths_cannot_multiply() {
    // A chain of 200 bones, and then leaves on its end.
    let bones = |count| {
        let name = |index: usize| format!("{index:0250}");
        list(count, |index| json!({ "name": name(index), "parent": index.min(200).checked_sub(1).map(name) }))
    };
    let stage = Stage::new(&[("geo/a.json", geometry("geometry.a", bones(500)))]);
    assert!(stage.said("paths of its parts past the limit of 16 MiB").is_error());

    let mut file = object(9, |index| (format!("geometry.b{index}:geometry.a"), json!({})));
    file["geometry.a"] = json!({ "bones": bones(100) });
    let stage = with_limits(&[("geo/a.json", file)], |limits| limits.cubes = 1000);
    assert!(
        stage.said("`geometry.b0` takes its pack past the limit of 8000").message().contains("after it are left out")
    );
}

fn geometries_share_a_first_frame_of_their_own_height() {
    let bones = json!([{ "name": "a", "cubes": [cube([0.0; 3], [1.0; 3])] }]);
    let heights = [("geometry.a", 8), ("geometry.b", 16), ("geometry.c", 8)];
    let file = heights.map(|(id, height)| (id, json!({ "texturewidth": 8, "textureheight": height, "bones": bones })));
    let mut stage = Stage::new(&[("geo/mob.json", Value::from_iter(file))]);
    stage.files.write("textures/entity/mob.png", png(8, 32, |_, _| [255; 4]));
    stage.reload(&[]);
    for (id, height) in heights {
        let list = stage.draw(&[stage.spawn(id)]);
        assert_eq!(list.textures().get(list.batches().next().unwrap().instances()[0].texture).image().height(), height);
    }
    let names = stage.runtime.content().textures().iter().map(|(_, texture)| texture.name());
    assert_eq!(names.filter(|name| name.contains("first_frame")).count(), 2);
}
