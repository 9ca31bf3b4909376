//! What Blockbench's formats, old and new, mean by a project's fields.

use super::images::{jpeg, strip};
use super::projects::{FILE, block, clip, key, project};
use super::stage::*;
use base64::Engine;
use mobsmith::glam::Vec3;
use serde_json::{Value, json};

tests![
    a_mesh_turns_about_x_last,
    a_quad_faces_the_way_that_blockbench_sorts_it,
    each_format_has_its_own_sheet_centre_and_front,
    stretch_and_rescale_change_a_cube,
    format_3_keeps_its_keys_and_turns,
    keys_for_something_else_move_no_group,
    a_global_rotation_needs_no_keys,
    placeholders_give_bare_words_their_values,
    an_element_outside_the_outliner_is_drawn,
    a_flipbook_plays_as_its_format_times_it,
    an_embedded_jpeg_is_worn,
    projects_of_one_name_keep_their_own_textures,
    what_is_not_read_is_said,
];

/// One element in the group `arm`, whose uuid is `g`.
fn toy(kind: &str, element: Value) -> Value {
    let mut file = project("4.10", json!([element]), json!([{ "name": "arm", "uuid": "g", "children": ["a"] }]));
    file["meta"]["model_format"] = kind.into();
    file
}

fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

fn solid(from: [i32; 3], to: [i32; 3], more: Value) -> Value {
    with(json!({ "uuid": "a", "from": from, "to": to }), more)
}

fn mesh(corners: &[[i32; 3]], more: Value) -> Value {
    let names = &["a", "b", "c", "d"][..corners.len()];
    let vertices = Value::from_iter(names.iter().zip(corners).map(|(name, corner)| (*name, json!(corner))));
    with(json!({ "uuid": "a", "type": "mesh", "vertices": vertices, "faces": { "f": { "vertices": names } } }), more)
}

fn wearing(kind: &str, image: &[u8], more: Value) -> Value {
    let source = format!("data:image/png;base64,{}", base64::engine::general_purpose::STANDARD.encode(image));
    let texture = with(json!({ "name": "fur.png", "source": source }), more);
    with(toy(kind, block("a", 0)), json!({ "textures": [texture] }))
}

#[track_caller]
fn faces(file: Value) -> Vec<Face> {
    Stage::clean(&[(FILE, file)]).faces("demo:toy")
}

fn a_mesh_turns_about_x_last() {
    let faces = faces(toy("free", mesh(&[[0, 0, 0], [4, 0, 0], [0, 0, 8]], json!({ "rotation": [90, 90, 0] }))));
    assert_near(faces[0].corners[1], [0.0, 4.0, 0.0]);
    assert_near(faces[0].corners[2], [-8.0, 0.0, 0.0]);
}

fn a_quad_faces_the_way_that_blockbench_sorts_it() {
    // Where the first two corners are opposite each other, the first three do not give the winding.
    let crossed = faces(toy("free", mesh(&[[0, 0, 0], [4, 4, 0], [4, 0, 0], [0, 4, 0]], json!({}))));
    assert_near(crossed[0].normal(), [0.0, 0.0, -1.0]);
    let bent = faces(toy("free", mesh(&[[0, 0, 0], [4, 0, 0], [0, 4, 0], [4, 4, 1]], json!({}))));
    assert_near(bent[0].corners[0] + bent[0].corners[2], [-4.0, 4.0, 0.0]);
}

fn each_format_has_its_own_sheet_centre_and_front() {
    let sheet = crate::support::png(4, 4, |_, _| [255; 4]);
    let cases = [
        ("free", 0.5, [-3.0, 0.0, 0.0]),
        ("figura", 0.5, [-3.0, 0.0, 0.0]),
        ("optifine_entity", 0.5, [-3.0, 0.0, 0.0]),
        ("optifine_part", 0.5, [-3.0, 0.0, 0.0]),
        ("bedrock", 0.25, [-3.0, 0.0, 0.0]),
        ("geckolib_model", 0.25, [-3.0, 0.0, 0.0]),
        ("java_block", 0.25, [5.0, 0.0, 8.0]),
        ("hytale_character", 0.5, [1.0, 0.0, 0.0]),
    ];
    for (kind, reach, corner) in cases {
        let file = wearing(kind, &sheet, json!({ "uv_width": 8, "uv_height": 8 }));
        for file in [with(file.clone(), json!({ "outliner": ["a"] })), file] {
            let faces = faces(file);
            assert_eq!(faces[0].uvs.map(|uv| uv.x).into_iter().fold(0.0, f32::max), reach, "{kind}");
            assert_near(bounds(&faces).0, corner);
        }
    }
    let file = wearing("bedrock", &sheet, json!({ "uv_width": 8, "uv_height": 8 }));
    let faces = faces(with(file, json!({ "multi_file_ruleset": "bedrock_attachable" })));
    assert_eq!(faces[0].uvs.map(|uv| uv.x).into_iter().fold(0.0, f32::max), 0.5);
}

fn stretch_and_rescale_change_a_cube() {
    let stretched = faces(toy("free", solid([0; 3], [4; 3], json!({ "stretch": [2, 1, -1], "inflate": 1 }))));
    assert_near(bounds(&stretched).0, [-8.0, -1.0, -5.0]);
    assert_near(bounds(&stretched).1, [4.0, 5.0, 1.0]);
    assert_near(facing(&stretched, Vec3::Y).corners[0] * Vec3::Y, [0.0, 5.0, 0.0]);
    let turn = json!({ "rescale": true, "origin": [8, 8, 8], "rotation": [0, 45, 0] });
    let (low, high) = bounds(&faces(toy("java_block", solid([8, 0, 8], [16, 16, 8], turn))));
    assert_near(low, [-8.0, 0.0, 0.0]);
    assert_near(high, [0.0, 16.0, 8.0]);
}

fn format_3_keeps_its_keys_and_turns() {
    let keys = json!([{ "channel": "rotation", "time": 0, "x": "30", "y": "0", "z": "0" }]);
    let forms =
        [("3.6", clip("g", keys.clone()), 10.0), ("3.0", json!([{ "name": "move", "bones": { "arm": keys } }]), -10.0)];
    for (version, animations, roll) in forms {
        let mut file = with(toy("bedrock", block("a", 0)), json!({ "animations": animations }));
        (file["meta"]["format_version"], file["outliner"][0]["rotation"]) = (version.into(), json!([0, 0, 10]));
        let mut stage = Stage::clean(&[(FILE, file)]);
        assert_near(degrees(stage.part(&stage.playing("demo:toy", "demo:toy.move", 0.0), "arm")), [30.0, 0.0, roll]);
    }
}

fn turned_by(file: Value, part: &str) -> (Vec3, String) {
    let mut stage = Stage::new(&[(FILE, file)]);
    (degrees(stage.part(&stage.playing("demo:toy", "demo:toy.move", 0.5), part)), stage.report())
}

fn keys_for_something_else_move_no_group() {
    let mut file = toy("free", json!({ "uuid": "a", "type": "null_object", "name": "arm" }));
    file["animations"] = clip("a", json!([key("rotation", 0.0, [30.into(), 0.into(), 0.into()])]));
    assert_eq!(turned_by(file.clone(), "arm").0, Vec3::ZERO);
    file["animations"][0]["animators"]["a"]["type"] = "null_object".into();
    let (angles, report) = turned_by(file, "arm");
    assert!(angles == Vec3::ZERO && report.contains("animating a `null_object`"), "{angles} {report}");
}

fn a_global_rotation_needs_no_keys() {
    let hand = json!({ "name": "hand", "uuid": "h" });
    let mut file = project("4.10", json!([]), json!([{ "name": "arm", "rotation": [-25, 0, 0], "children": [hand] }]));
    file["animations"] = json!([{ "name": "move", "animators": { "h": { "name": "hand", "rotation_global": true } } }]);
    assert_near(turned_by(file, "hand").0, [-25.0, 0.0, 0.0]);
}

fn placeholders_give_bare_words_their_values() {
    let mut file =
        with(toy("free", block("a", 0)), json!({ "animation_variable_placeholders": "Speed = 80\nv.a = 9\n" }));
    file["animations"] =
        clip("g", json!([key("rotation", 0.0, ["speed * q.anim_time + v.a".into(), 0.into(), 0.into()])]));
    assert_near(turned_by(file, "arm").0, [40.0, 0.0, 0.0]);
}

fn an_element_outside_the_outliner_is_drawn() {
    assert_eq!(faces(project("4.10", json!([block("a", 0), block("b", 0)]), json!(["a"]))).len(), 2);
}

fn a_flipbook_plays_as_its_format_times_it() {
    let cases = [
        ("free", json!({ "fps": 10, "frame_time": 9 }), [0, 100, 200, 0]),
        ("java_block", json!({ "fps": 10, "frame_time": 4 }), [0, 0, 100, 100]),
        ("bedrock", json!({ "fps": 10, "frame_order_type": "backwards" }), [200, 100, 0, 200]),
        ("free", json!({ "fps": 10, "frame_order_type": "back_and_forth" }), [0, 100, 200, 100]),
        ("free", json!({ "fps": 10, "frame_order_type": "custom", "frame_order": "1 2:4 0" }), [100, 200, 200, 0]),
        ("modded_entity", json!({ "fps": 10 }), [0; 4]),
    ];
    for (kind, timing, reds) in cases {
        let mut stage = Stage::clean(&[(FILE, wearing(kind, &strip(), timing.clone()))]);
        assert_eq!([0.0, 2.0, 4.0, 6.0].map(|age| stage.colour_at("demo:toy", age)[0]), reds, "{kind} {timing}");
    }
}

fn an_embedded_jpeg_is_worn() {
    let mut stage = Stage::clean(&[(FILE, wearing("free", &jpeg(), json!({})))]);
    assert_eq!(stage.colour_at("demo:toy", 0.0), [128, 128, 128, 255]);
}

fn projects_of_one_name_keep_their_own_textures() {
    let file = |red: u8| wearing("free", &crate::support::png(4, 4, |_, _| [red, 0, 0, 255]), json!({}));
    let mut stage = Stage::clean(&[("models/cat/model.bbmodel", file(1)), ("models/dog/model.bbmodel", file(2))]);
    assert_eq!(["demo:model", "demo:cat/model", "demo:dog/model"].map(|id| stage.colour_at(id, 0.0)[0]), [1, 1, 2]);
}

fn what_is_not_read_is_said() {
    let element = |kind, more| toy(kind, with(block("a", 0), more));
    let spin = clip("g", json!([key("rotation", 0.0, [30.into(), 0.into(), 0.into()])]));
    let cases = [
        (with(toy("skin", block("a", 0)), json!({ "skin_model": "steve" })), "`skin_model`"),
        (element("java_block", json!({ "shade": false })), "`shade`"),
        (element("java_block", json!({ "light_emission": 9 })), "`light_emission`"),
        (element("free", json!({ "render_order": "in_front" })), "`render_order`"),
        (wearing("free", &jpeg(), json!({ "render_sides": "front" })), "`render_sides`"),
        (wearing("free", &jpeg(), json!({ "wrap_mode": "clamp", "uv_width": 2, "uv_height": 2 })), "`wrap_mode`"),
        (with(element("hytale_prop", json!({})), json!({ "animations": spin })), "way of interpolating"),
    ];
    for (file, words) in cases {
        assert!(!Stage::new(&[(FILE, file)]).said(words).is_error());
    }
    assert!(Stage::new(&[(FILE, "<lz>abc".into())]).report().contains("compressed"));
}
