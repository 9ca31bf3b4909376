//! Blockbench projects.

use super::stage::*;
use crate::support::png;
use base64::Engine;
use mobsmith::glam::Vec3;
use mobsmith::pack::PackSource;
use mobsmith::{Limits, Runtime};
use serde_json::{Value, json};

tests![
    formats_4_and_5_give_the_same_poses,
    each_face_wears_its_own_embedded_texture_and_a_save_changes_it,
    hidden_and_unexported_elements_are_not_drawn,
    a_mesh_face_is_untwisted,
    clips_tell_apart_groups_that_share_a_name,
    bezier_and_step_keys_shape_the_curve,
    an_export_beside_its_project_wins_in_silence,
    a_damaged_texture_is_an_error_and_a_path_is_never_opened,
    a_hidden_cube_leaves_its_group_its_name,
    a_box_between_fractions_keeps_its_whole_unwrap,
    textures_that_differ_only_in_case_stay_apart,
    a_packs_projects_share_one_limit_on_pixels,
    no_two_embedded_textures_get_one_id,
];

pub const FILE: &str = "models/entity/toy.bbmodel";

pub fn block(uuid: &str, texture: usize) -> Value {
    let faces =
        json!({ "north": { "uv": [0, 0, 4, 4], "texture": texture }, "up": { "uv": [0, 0, 4, 4], "texture": null } });
    json!({ "name": uuid, "uuid": uuid, "from": [1, 0, 0], "to": [3, 2, 2], "faces": faces })
}

pub fn project(format: &str, elements: Value, outliner: Value) -> Value {
    json!({ "meta": { "format_version": format, "model_format": "free" }, "resolution": { "width": 16, "height": 16 },
        "elements": elements, "outliner": outliner })
}

pub fn key(channel: &str, time: f32, [x, y, z]: [Value; 3]) -> Value {
    json!({ "channel": channel, "time": time, "data_points": [{ "x": x, "y": y, "z": z }] })
}

pub fn clip(group: &str, keyframes: Value) -> Value {
    json!([{ "name": "move", "loop": "hold", "blend_weight": "", "animators": { group: { "name": "arm", "keyframes": keyframes } } }])
}

fn texture(name: &str, red: u8, side: u32) -> Value {
    let encoded = base64::engine::general_purpose::STANDARD.encode(png(4, 4, |_, _| [red, 0, 0, 255]));
    json!({ "name": name, "uv_width": side, "uv_height": side, "source": format!("data:image/png;base64,{encoded}") })
}

fn formats_4_and_5_give_the_same_poses() {
    let group = json!({ "name": "arm", "uuid": "g", "origin": [1, 2, 3], "rotation": [10, 20, 30], "children": ["a"] });
    let mut old = project("4.10", json!([block("a", 0)]), json!([group]));
    old["animations"] = clip(
        "g",
        json!([
            key("rotation", 0.0, ["40 - this".into(), 5.into(), "6".into()]),
            key("position", 0.0, [1.into(), 2.into(), "".into()])
        ]),
    );
    let mut new = project("5.0", json!([block("a", 0)]), json!([{ "uuid": "g", "children": ["a"] }]));
    new["groups"] = json!([group]);
    new["animations"] = clip(
        "g",
        json!([
            key("rotation", 0.0, ["return this - 40;".into(), (-5).into(), 6.into()]),
            key("position", 0.0, [(-1).into(), 2.into(), 0.into()])
        ]),
    );
    for file in [old, new] {
        let mut stage = Stage::clean(&[(FILE, file)]);
        let arm = stage.part(&stage.playing("demo:toy", "demo:toy.move", 0.0), "arm");
        assert_near(degrees(arm), [40.0, -15.0, 36.0]);
        assert_near(arm.position, [0.0, 20.0, 3.0]);
    }
}

fn each_face_wears_its_own_embedded_texture_and_a_save_changes_it() {
    let mut file = project("4.5", json!([block("a", 1), block("b", 0)]), json!(["a", "b"]));
    file["textures"] = json!([texture("fur.png", 10, 8), texture("eye.png", 20, 4)]);
    let mut stage = Stage::clean(&[(FILE, file.clone())]);
    let worn: Vec<_> = stage
        .faces("demo:toy")
        .iter()
        .map(|face| (face.texture.clone(), face.texel_at([-1.0, 0.0, 0.0], 1.0)))
        .collect();
    assert_eq!(worn.len(), 2);
    assert!(
        worn.contains(&("demo:toy/eye".into(), [1.0, 1.0])) && worn.contains(&("demo:toy/fur".into(), [0.5, 0.5])),
        "{worn:?}"
    );

    file["textures"][1] = texture("eye.png", 99, 4);
    stage.reload(&[(FILE, file)]);
    let textures = stage.runtime.content().textures();
    assert_eq!(textures.get(textures.find("demo:toy/eye").unwrap()).image().pixel(0, 0)[0], 99);
}

fn hidden_and_unexported_elements_are_not_drawn() {
    let mut elements = json!(["a", "b", "c", "d", "e"].map(|uuid| block(uuid, 0)));
    (elements[1]["visibility"], elements[2]["export"]) = (false.into(), false.into());
    let outliner = json!(["a", "b", "c", { "name": "hat", "visibility": false, "children": ["d"] }, { "name": "guide", "export": false, "children": ["e"] }]);
    let mut stage = Stage::clean(&[(FILE, project("4.5", elements, outliner))]);
    assert_eq!(stage.faces("demo:toy").len(), 1);
    let posed = stage.runtime.pose(&stage.spawn("demo:toy")).unwrap();
    assert_eq!(
        posed.parts().map(|part| (part.path, part.visible)).collect::<Vec<_>>(),
        [("ungrouped", true), ("ungrouped.b", false), ("hat", false)]
    );
}

fn a_mesh_face_is_untwisted() {
    let mesh = json!({ "uuid": "m", "type": "mesh", "origin": [0, 5, 0],
        "vertices": { "a": [0, 0, 0], "b": [0, 0, 2], "c": [2, 0, 0], "d": [2, 0, 2] },
        "faces": { "f": { "vertices": ["a", "b", "c", "d"], "uv": { "d": [8, 4] } } } });
    let faces = Stage::clean(&[(FILE, project("4.5", json!([mesh]), json!(["m"])))]).faces("demo:toy");
    let face = facing(&faces, Vec3::Y);
    assert!((0..4).all(|i| (face.corners[i].distance(face.corners[(i + 1) % 4]) - 2.0).abs() < 1e-3), "{face:?}");
    assert_eq!(face.texel_at([-2.0, 5.0, -2.0], 16.0), [8.0, 4.0]);
}

fn clips_tell_apart_groups_that_share_a_name() {
    let mut file =
        project("4.5", json!([]), json!([{ "name": "arm", "uuid": "first" }, { "name": "arm", "uuid": "second" }]));
    file["animations"] = clip("second", json!([key("rotation", 0.0, [30.into(), 0.into(), 0.into()])]));
    let mut stage = Stage::clean(&[(FILE, file)]);
    let entity = stage.playing("demo:toy", "demo:toy.move", 0.0);
    assert_near(degrees(stage.part(&entity, "arm")), [0.0; 3]);
    assert_near(degrees(stage.part(&entity, "arm_2")), [30.0, 0.0, 0.0]);
}

fn bezier_and_step_keys_shape_the_curve() {
    let mut keys =
        json!([(0.0, 0), (3.0, 30), (4.0, 90)].map(|(time, x)| key("rotation", time, [x.into(), 0.into(), 0.into()])));
    (keys[0]["interpolation"], keys[1]["interpolation"]) = ("bezier".into(), "step".into());
    (keys[0]["bezier_right_time"], keys[0]["bezier_right_value"]) = (json!([1, 1, 1]), json!([80, 16, 0]));
    keys[1]["bezier_left_time"] = json!([-1, -1, -1]);
    let mut file = project("4.5", json!([]), json!([{ "name": "arm", "uuid": "g" }]));
    file["animations"] = clip("g", keys);
    let mut stage = Stage::clean(&[(FILE, file)]);
    // Halfway, the control points weigh 1, 3, 3 and 1.
    for (seconds, angles) in [(1.5, [45.0, 6.0, 0.0]), (3.9, [30.0, 0.0, 0.0]), (9.0, [90.0, 0.0, 0.0])] {
        assert_near(degrees(stage.part(&stage.playing("demo:toy", "demo:toy.move", seconds), "arm")), angles);
    }
}

fn an_export_beside_its_project_wins_in_silence() {
    let mut file = project("4.5", json!([block("a", 0)]), json!(["a"]));
    file["model_identifier"] = "mob".into();
    let mut stage = Stage::clean(&[("models/entity/mob.bbmodel", file), two_bones()]);
    assert_eq!(["geometry.mob", "demo:mob"].map(|id| stage.faces(id).len()), [12, 12]);
}

fn a_damaged_texture_is_an_error_and_a_path_is_never_opened() {
    let mut file = project("4.5", json!([block("a", 0)]), json!(["a"]));
    file["textures"] = json!([{ "name": "fur.png", "path": concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/every-format/textures/entity/dry.png") }]);
    let mut stage = Stage::new(&[(FILE, file.clone())]);
    assert!(!stage.said("`fur` is not in the project").is_error());
    assert!(stage.faces("demo:toy")[0].texture.contains("template"));
    file["textures"][0]["source"] = "data:image/png;base64,AAAA".into();
    let mut stage = Stage::new(&[(FILE, file.clone())]);
    assert!(stage.said("cannot read the texture `fur`").is_error());
    assert_eq!(stage.faces("demo:toy").len(), 1, "the rest of the project loads");
    file["textures"] = json!([texture("skin.png", 10, 8), file["textures"][0]]);
    assert!(!Stage::new(&[(FILE, file)]).said("cannot read the texture `fur`").is_error(), "no face wears it");
}

fn a_hidden_cube_leaves_its_group_its_name() {
    let mut cube = block("Head", 0);
    cube["visibility"] = false.into();
    let outliner = json!([{ "name": "body", "children": [{ "name": "head", "children": ["Head"] }] }]);
    let mut stage = Stage::clean(&[(FILE, project("4.5", json!([cube]), outliner))]);
    let toy = stage.spawn("demo:toy");
    assert_eq!(["head", "head_hidden"].map(|name| stage.part(&toy, name).visible()), [true, false]);
}

fn a_box_between_fractions_keeps_its_whole_unwrap() {
    for tenths in [12, 52, 77] {
        let low = f64::from(tenths) / 10.0;
        let cube = json!({ "uuid": "a", "from": [low, low, low], "to": [low + 3.0, low + 3.0, low + 3.0] });
        let faces = Stage::clean(&[(FILE, project("4.5", json!([cube]), json!(["a"])))]).faces("demo:toy");
        let reach = faces.iter().flat_map(|face| face.uvs).reduce(|a, b| a.max(b)).unwrap();
        assert_eq!((reach * 16.0).to_array(), [12.0, 6.0], "from {low}");
    }
}

fn textures_that_differ_only_in_case_stay_apart() {
    let mut file = project("4.5", json!([block("a", 1)]), json!(["a"]));
    file["textures"] = json!([texture("Fur.png", 10, 8), texture("fur.png", 20, 8)]);
    let mut stage = Stage::clean(&[(FILE, file)]);
    let (faces, textures) = (stage.faces("demo:toy"), stage.runtime.content().textures());
    assert_eq!(textures.get(textures.find(&faces[0].texture).unwrap()).image().pixel(0, 0)[0], 20);
}

fn a_packs_projects_share_one_limit_on_pixels() {
    let mut file = project("4.5", json!([block("a", 0)]), json!(["a"]));
    file["textures"] = json!([texture("fur.png", 10, 8)]);
    let mut stage = Stage::clean(&[("geo/a.bbmodel", file.clone()), ("geo/b.bbmodel", file)]);
    let mut limits = Limits::default();
    limits.texture_bytes = 100;
    stage.runtime =
        Runtime::builder().pack(PackSource::memory("demo", stage.files.clone())).limits(limits).build().unwrap();
    assert_eq!(stage.said("past the limit of 100 bytes of pixels").file(), Some("geo/b.bbmodel"));
    let textures = stage.runtime.content().textures();
    assert_eq!(["demo:a/fur", "demo:b/fur"].map(|name| textures.find(name).is_some()), [true, false]);
}

fn no_two_embedded_textures_get_one_id() {
    let red_of = |stage: &mut Stage, id| {
        let (faces, textures) = (stage.faces(id), stage.runtime.content().textures());
        textures.get(textures.find(&faces[0].texture).unwrap()).image().pixel(0, 0)[0]
    };
    let with = |worn, textures| {
        let mut file = project("4.5", json!([block("a", worn)]), json!(["a"]));
        file["textures"] = textures;
        file
    };
    let three = json!([texture("fox.png", 10, 8), texture("fox_2.png", 20, 8), texture("fox.glow.png", 30, 8)]);
    assert_eq!(red_of(&mut Stage::clean(&[(FILE, with(2, three))]), "demo:toy"), 30);
    let [baby, adult] = [10, 20].map(|red| with(0, json!([texture("texture.png", red, 8)])));
    let mut stage = Stage::new(&[("models/fox.baby.bbmodel", baby), ("models/fox.bbmodel", adult)]);
    assert_eq!(["demo:fox.baby", "demo:models/fox.bbmodel"].map(|id| red_of(&mut stage, id)), [10, 20]);
}
