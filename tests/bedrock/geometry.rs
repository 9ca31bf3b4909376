//! Geometry files: cubes, UVs, inheritance, bind poses and their repair.

use super::stage::*;
use crate::support::png;
use mobsmith::glam::Vec3;
use mobsmith::pack::PackSource;
use mobsmith::{Runtime, Sides};
use serde_json::{Value, json};

tests![
    the_bottom_face_points_down_with_its_corners_where_the_format_puts_them,
    a_fractional_box_keeps_its_size_and_floors_its_uvs,
    a_plane_has_two_faces_and_no_slivers,
    each_cube_chooses_its_own_uv_mode,
    a_cube_turns_about_its_centre_unless_it_has_a_pivot,
    a_bind_pose_turns_only_its_own_cubes,
    a_bind_pose_is_beneath_the_animation_and_hidden_from_this,
    a_lost_bind_pose_is_restored_and_reported_unless_repair_is_off,
    inheritance_merges_bones_across_files,
    inheritance_cannot_multiply_past_the_packs_limit,
    a_poly_mesh_faces_the_way_its_normals_say,
    locators_follow_their_bone_but_not_its_bind_pose,
    every_fault_of_a_file_is_reported_at_its_line_and_the_rest_loads,
    cycles_are_errors_that_name_their_place,
    files_that_share_an_id_keep_their_own_stems,
    what_is_not_supported_is_named_once,
    a_tall_texture_lends_its_first_frame,
    a_tall_texture_lends_its_first_frame_in_a_pack_of_thousands,
    a_texture_coordinate_that_overflows_is_an_error,
];

fn one_bone(cubes: Value) -> Stage {
    Stage::clean(&[("models/entity/a.geo.json", geometry("geometry.a", json!([{ "name": "a", "cubes": cubes }])))])
}

fn the_bottom_face_points_down_with_its_corners_where_the_format_puts_them() {
    let faces = one_bone(json!([cube([0.0; 3], [4.0, 2.0, 6.0])])).faces("demo:a");
    // The picture's top edge is at the back, and its left edge on the mob's right.
    let bottom = facing(&faces, Vec3::NEG_Y);
    assert_eq!(bottom.texel_at([0.0, 0.0, -6.0], 64.0), [10.0, 0.0]);
    assert_eq!(bottom.texel_at([4.0, 0.0, 0.0], 64.0), [14.0, 6.0]);
    assert!(faces.iter().all(|face| face.normal().dot(face.corners[0] - Vec3::new(2.0, 1.0, -3.0)) > 0.0));
}

fn a_fractional_box_keeps_its_size_and_floors_its_uvs() {
    let faces = one_bone(json!([cube([0.0; 3], [0.5, 2.5, 2.0])])).faces("demo:a");
    assert_near(bounds(&faces).1 - bounds(&faces).0, [0.5, 2.5, 2.0]);
    let front = facing(&faces, Vec3::Z);
    assert_eq!(
        [front.texel_at([0.0, 2.5, 0.0], 64.0), front.texel_at([0.5, 0.0, 0.0], 64.0)],
        [[2.0, 2.0], [2.0, 4.0]]
    );
}

fn a_plane_has_two_faces_and_no_slivers() {
    let mut stage = one_bone(json!([cube([0.0; 3], [4.0, 4.0, 0.0])]));
    let list = stage.draw(&[stage.spawn("demo:a")]);
    let quads = list.batches().next().unwrap().mesh().quads();
    assert!(quads.len() == 2 && quads.iter().all(|quad| quad.sides == Sides::Plane && quad.normal.is_normalized()));
    let faces = stage.faces("demo:a");
    assert_eq!(facing(&faces, Vec3::Z).texel_at([0.0, 4.0, 0.0], 64.0), [0.0, 0.0]);
    assert_eq!(facing(&faces, Vec3::NEG_Z).texel_at([0.0, 4.0, 0.0], 64.0), [8.0, 0.0]);
}

fn each_cube_chooses_its_own_uv_mode() {
    let north = json!({ "north": { "uv": [20, 30], "uv_size": [4, 8], "uv_rotation": 90 } });
    let faces = one_bone(json!([cube([0.0; 3], [1.0; 3]), { "origin": [5, 0, 0], "size": [2, 2, 2], "uv": north }]))
        .faces("demo:a");
    assert_eq!(faces.len(), 7);
    assert_eq!(faces[6].texel_at([5.0, 2.0, 0.0], 64.0), [20.0, 38.0]);
}

fn a_cube_turns_about_its_centre_unless_it_has_a_pivot() {
    let mut turned = json!({ "origin": [0, 0, 0], "size": [2, 8, 2], "rotation": [90, 0, 0] });
    assert_near(bounds(&one_bone(json!([turned])).faces("demo:a")).0, [0.0, 3.0, -5.0]);
    turned["pivot"] = json!([0, 0, 0]);
    assert_near(bounds(&one_bone(json!([turned])).faces("demo:a")).1, [2.0, 2.0, 8.0]);
}

/// A body that is modelled upright and laid flat by its bind pose, with a head on it.
fn long_body() -> (&'static str, Value) {
    let bones = json!([
        { "name": "head", "parent": "BODY", "pivot": [0, 10, -5], "cubes": [cube([-1.0, 10.0, -7.0], [2.0, 4.0, 2.0])] },
        { "name": "body", "pivot": [0, 8, 0], "bind_pose_rotation": [90, 0, 0], "locators": { "Saddle": [1, 12, 0] },
          "cubes": [cube([-1.0, 3.0, -1.0], [2.0, 10.0, 2.0])] },
    ]);
    ("models/mobs.json", json!({ "format_version": "1.8.0", "geometry.long": { "bones": bones } }))
}

fn a_bind_pose_turns_only_its_own_cubes() {
    let faces = Stage::clean(&[long_body()]).faces("geometry.long");
    let (body, head) = (bounds(&faces[..6]), bounds(&faces[6..]));
    assert_near(body.1 - body.0, [2.0, 2.0, 10.0]);
    assert_near(head.0, [-1.0, 10.0, 5.0]);
    assert_near(head.1, [1.0, 14.0, 7.0]);
}

fn a_bind_pose_is_beneath_the_animation_and_hidden_from_this() {
    let sit =
        json!({ "animations": { "animation.sit": { "bones": { "body": { "rotation": ["-60 - this", 0, 0] } } } } });
    let mut stage = Stage::clean(&[long_body(), ("animations/a.json", sit)]);
    let faces = stage.faces_of(&stage.playing("geometry.long", "animation.sit", 0.0));
    // Its long axis ends up 30 degrees from upright, and the head turns by the 60 alone.
    facing(&faces[..6], Vec3::new(0.0, 0.75f32.sqrt(), 0.5));
    facing(&faces[6..], Vec3::new(0.0, 0.5, -0.75f32.sqrt()));
}

fn a_lost_bind_pose_is_restored_and_reported_unless_repair_is_off() {
    let tail = |length: f32| {
        let bones =
            json!([{ "name": "tail1", "pivot": [0, 9, 8], "cubes": [cube([-0.5, 1.0, 8.0], [1.0, length, 1.0])] }]);
        Stage::new(&[("models/entity/cat.geo.json", geometry("geometry.cat", bones))])
    };
    let height =
        |stage: &mut Stage| bounds(&stage.faces("geometry.cat")).1.y - bounds(&stage.faces("geometry.cat")).0.y;
    let mut stage = tail(8.0);
    assert!(!stage.said("restored the lost bind pose").is_error());
    assert!((height(&mut stage) - 1.0).abs() < 1e-3);

    stage.runtime =
        Runtime::builder().pack(PackSource::memory("demo", stage.files.clone())).repair(false).build().unwrap();
    assert_eq!((height(&mut stage), stage.report()), (8.0, String::new()));
    let mut own = tail(7.0);
    assert_eq!((height(&mut own), own.report()), (7.0, String::new()));
}

fn inheritance_merges_bones_across_files() {
    let bones = json!([{ "name": "BODY", "inflate": 1, "cubes": [cube([0.0, 20.0, 0.0], [1.0; 3])] }, { "name": "head", "reset": true }]);
    let child = json!({ "geometry.coat:geometry.mob": { "texturewidth": 32, "bones": bones } });
    let grandchild = json!({ "geometry.ghost:geometry.coat": { "bones": [{ "name": "body", "neverRender": true },
        { "name": "head", "cubes": [cube([0.0; 3], [1.0; 3])] }] } });
    let mut stage = Stage::clean(&[two_bones(), ("models/a.json", grandchild), ("models/b.json", child)]);
    let coat = stage.faces("geometry.coat");
    assert_eq!(coat.len(), 12);
    assert_near(bounds(&coat).0, [-3.0, -1.0, -3.0]);
    assert_eq!(facing(&coat, Vec3::Z).texel_at([-3.0, 7.0, 3.0], 1.0), [4.0 / 32.0, 4.0 / 64.0]);
    assert_eq!(stage.faces("geometry.ghost").len(), 6);

    stage.reload(&[("models/entity/mob.geo.json", geometry("geometry.mob", json!([])))]);
    assert_eq!(stage.faces("geometry.coat").len(), 6);
}

fn inheritance_cannot_multiply_past_the_packs_limit() {
    let heirs = (0..50).map(|index| (format!("geometry.n{index}:geometry.mob"), json!({})));
    let mut stage = Stage::clean(&[two_bones(), ("models/a.json", Value::Object(heirs.collect()))]);
    let mut limits = mobsmith::Limits::default();
    limits.cubes = 5;
    stage.runtime =
        Runtime::builder().pack(PackSource::memory("demo", stage.files.clone())).limits(limits).build().unwrap();
    assert!(stage.said("past the limit of 40 cubes").is_error());
    assert_eq!(stage.runtime.content().geometry_ids().filter(|id| id.starts_with("geometry.")).count(), 10);
}

fn a_poly_mesh_faces_the_way_its_normals_say() {
    for forward in [1.0, -1.0] {
        let mesh = json!({ "positions": [[0, 0, 0], [4, 0, 0], [0, 4, 0]], "normals": [[0, 0, -forward]],
            "uvs": [[0, 0], [8, 0], [0, 8]], "polys": "tri_list" });
        let file = geometry("geometry.a", json!([{ "name": "a", "pivot": [1, 2, 3], "poly_mesh": mesh }]));
        let paint = "Textures.paint('t', Model:extend('A', { geometry = 'geometry.a' }).new(), function(p) p:fill('#ffffff') end)";
        let mut stage = Stage::clean(&[("geo/a.geo.json", file), ("scripts/a.lua", paint.into())]);
        let (faces, textures) = (stage.faces("demo:a"), stage.runtime.content().textures());
        assert_eq!(textures.get(textures.find("demo:t").unwrap()).image().pixel(1, 62)[3], 255);
        assert_eq!(facing(&faces, Vec3::Z * forward).texel_at([0.0, 4.0, 0.0], 64.0), [0.0, 56.0]);
    }
}

fn locators_follow_their_bone_but_not_its_bind_pose() {
    let turn = json!({ "animations": { "animation.turn": { "bones": { "body": { "rotation": [0, 0, 90] } } } } });
    let mut stage = Stage::clean(&[long_body(), ("animations/a.json", turn)]);
    for (entity, place) in [
        (stage.spawn("geometry.long"), [1.0, 12.0, 0.0]),
        (stage.playing("geometry.long", "animation.turn", 0.0), [4.0, 7.0, 0.0]),
    ] {
        assert_near(stage.runtime.pose(&entity).unwrap().locator("saddle").unwrap().translation * 16.0, place);
    }
}

fn every_fault_of_a_file_is_reported_at_its_line_and_the_rest_loads() {
    let faulty = "\u{feff}{ // a comment\n\"geometry.a\": { \"bones\": [\n{ \"name\": \"a\", \"pivot\": [0, 1] },\n{ \"cubes\": 3 },\n] } }";
    let stage = Stage::new(&[
        two_bones(),
        ("models/a.json", faulty.into()),
        ("models/cut.json", "{\n\"geometry.b\": {\n\"bones".into()),
    ]);
    for (text, line) in [("`pivot` must be", 3), ("`cubes` must be", 4), ("needs `name`", 4), ("invalid JSON", 3)] {
        assert_eq!((stage.said(text).line(), stage.said(text).is_error()), (Some(line), true));
    }
    assert_eq!(
        stage.runtime.content().geometry_ids().map(|id| id.as_str()).collect::<Vec<_>>(),
        ["demo:mob", "geometry.mob"]
    );
}

fn cycles_are_errors_that_name_their_place() {
    let stage = Stage::new(&[
        (
            "models/a.json",
            geometry("geometry.a", json!([{ "name": "p", "parent": "q" }, { "name": "q", "parent": "p" }])),
        ),
        ("models/b.json", json!({ "geometry.b:geometry.b": {} })),
        ("models/c.json", geometry("geometry.c", json!([{ "name": "own", "parent": "own" }]))),
    ]);
    assert_eq!(stage.said("is its own ancestor").file(), Some("models/a.json"));
    assert_eq!(stage.said("in a circle").file(), Some("models/b.json"));
    assert!(stage.runtime.content().geometry_kind("geometry.c").is_some());
}

fn files_that_share_an_id_keep_their_own_stems() {
    let file = |size: f32, format: &str| {
        let mut file = geometry("geometry.same", json!([{ "name": "a", "cubes": [cube([0.0; 3], [size; 3])] }]));
        file["format_version"] = format.into();
        file
    };
    let mut stage = Stage::new(&[("geo/a.geo.json", file(1.0, "1.12.0")), ("geo/b.geo.json", file(2.0, "1.16"))]);
    assert_eq!(stage.said("defined twice").file(), Some("geo/a.geo.json"));
    assert_eq!(["demo:a", "demo:b", "geometry.same"].map(|id| bounds(&stage.faces(id)).1.y), [1.0, 2.0, 2.0]);
}

fn what_is_not_supported_is_named_once() {
    let bone =
        |name| json!({ "name": name, "texture_meshes": [{}], "pivto": [0, 0, 0], "cubes": [cube([0.0; 3], [1.0; 3])] });
    let mut stage = Stage::new(&[("geo/a.geo.json", geometry("geometry.a", json!([bone("a"), bone("b")])))]);
    assert!(!stage.said("`texture_meshes` is not supported").is_error());
    assert_eq!(stage.said("unknown key `pivto`").help(), Some("did you mean `pivot`?"));
    assert_eq!(stage.faces("demo:a").len(), 12);
}

fn a_tall_texture_lends_its_first_frame() {
    let mut stage = Stage::new(&[two_bones()]);
    stage.files.write("textures/entity/mob.png", png(8, 24, |_, y| [y as u8 / 8, 0, 0, 255]));
    stage.reload(&[]);
    stage.said("3 sheets tall");
    let list = stage.draw(&[stage.spawn("demo:mob")]);
    let image = list.textures().get(list.batches().next().unwrap().instances()[0].texture).image();
    assert_eq!((image.height(), image.pixel(7, 7)), (8, [0, 0, 0, 255]));
}

fn a_tall_texture_lends_its_first_frame_in_a_pack_of_thousands() {
    let mut stage = Stage::new(&[two_bones()]);
    let tall = png(8, 24, |_, _| [255; 4]);
    (0..1000).for_each(|index| _ = stage.files.write(format!("textures/{index}.png"), &tall));
    stage.files.write("textures/entity/mob.png", tall);
    stage.reload(&[]);
    stage.said("3 sheets tall");
}

fn a_texture_coordinate_that_overflows_is_an_error() {
    let (path, mut file) = two_bones();
    file["minecraft:geometry"][0]["description"]["texture_width"] = 1e-40.into();
    assert!(Stage::new(&[(path, file)]).said("`body` of `geometry.mob` has a texture coordinate").is_error());
}
