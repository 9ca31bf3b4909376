//! What each kind of face and material looks like. A face that looks along Z has a shade of 0.8: 204 of 255.

use super::stage::{BLUE, GREEN, RED, SIDE, Stage, WHITE, assert_near, centre, hue, plain};
use crate::support::{mob, png};
use mobsmith::glam::Vec3;

tests![
    [gpu] a_face_seen_from_below_has_its_corners_where_the_unwrap_puts_them,
    [gpu] a_plane_is_one_steady_colour_from_each_side,
    [gpu] an_inside_out_box_outlines_what_it_holds,
    [gpu] a_cutout_shows_back_faces_unless_they_are_culled,
    [gpu] a_part_behind_a_translucent_part_shows,
    [gpu] a_tinted_layer_still_glows_in_the_dark,
    [gpu] an_additive_layer_adds_to_a_base_of_the_same_shape,
    [gpu] an_overlay_mixes_toward_its_colour,
    [gpu] scrolled_uvs_wrap,
    [gpu] alpha_means_what_a_bedrock_material_says,
    [gpu] fog_and_shadows_fall_where_they_should,
];

/// `support::mob`, with `calls` made on its renderer.
pub fn dressed(init: &str, calls: &str) -> String {
    mob("a", init, "").replace("0.4))", &format!("0.4){calls})"))
}

fn a_face_seen_from_below_has_its_corners_where_the_unwrap_puts_them() {
    let skin = png(64, 32, |x, y| [[RED, GREEN], [BLUE, WHITE]][y as usize / 4 % 2][x as usize / 4 % 2]);
    let mut stage = Stage::new(&dressed("", ":setMaterial{ cull = true }"), &[("a", skin)]);
    let image = stage.draw(&[stage.spawn(1, "a", Vec3::ZERO)], &stage.camera(Vec3::NEG_Y * 8.0));
    // The mob's front is up and its left is to the right. The rectangle's top-left is at its back right.
    let seen = [(48, 48), (80, 48), (48, 80), (80, 80)].map(|(x, y)| hue(&image, x, y));
    assert_eq!(seen, ["b", "rgb", "r", "g"]);
    assert_near(image.get_pixel(80, 48).0, [102, 102, 102, 255]);
}

fn a_plane_is_one_steady_colour_from_each_side() {
    let script = mob("a", "", "").replace("-4, -8, -4, 8, 8, 8", "-2, -6, 0, 4, 4, 0");
    let mut stage = Stage::new(&script, &[("a", png(64, 32, |x, _| if x < 4 { RED } else { BLUE }))]);
    for (toward, wanted) in [(1.0, "r"), (-1.0, "b")] {
        for offset in [Vec3::new(0.0, 0.0, 2.0), Vec3::new(3.0, 1.0, 2.0), Vec3::new(-20.0, 9.0, 40.0)] {
            let image = stage.draw(&[stage.spawn(1, "a", Vec3::ZERO)], &stage.camera(offset * toward));
            let drawn: Vec<_> = image
                .enumerate_pixels()
                .filter(|(.., pixel)| pixel[3] > 0)
                .map(|(x, y, _)| hue(&image, x, y))
                .collect();
            let stray = drawn.iter().filter(|hue| *hue != wanted).count();
            assert!(
                drawn.len() > 300 && stray == 0,
                "{stray} of {} pixels are wrong from {}",
                drawn.len(),
                offset * toward
            );
        }
    }
}

fn an_inside_out_box_outlines_what_it_holds() {
    let outline =
        "self.rim = ModelPart.new(self, 60, 60):addBox(5, 1, 5, -10, -10, -10):setPos(0, 24, 0) self.texHeight = 64";
    let mut stage = Stage::new(&mob("a", outline, ""), &[("a", png(64, 64, |_, y| if y < 16 { RED } else { BLUE }))]);
    let image = stage.portrait();
    assert_eq!([hue(&image, 64, 64), hue(&image, 28, 64), hue(&image, 10, 64)], ["r", "b", ""]);
}

fn a_cutout_shows_back_faces_unless_they_are_culled() {
    let skin = || png(64, 32, |x, _| if (8..16).contains(&x) { [255, 0, 0, 100] } else { GREEN });
    assert_near(centre(&Stage::new(&dressed("", ""), &[("a", skin())]).portrait()), [0, 204, 0, 255]);
    assert_near(centre(&Stage::new(&dressed("", ":setMaterial{ cull = true }"), &[("a", skin())]).portrait()), [0; 4]);
}

fn a_part_behind_a_translucent_part_shows() {
    // The near pane is made first, so drawing in order would hide the far one.
    let panes = "self.back = ModelPart.new(self, 32, 0):addBox(-4, -8, 8, 8, 8, 1):setPos(0, 24, 0)";
    let skin = png(64, 32, |x, _| if x < 32 { [255, 0, 0, 128] } else { [0, 0, 255, 128] });
    let mut stage = Stage::new(&dressed(panes, ":setMaterial{ blend = 'translucent', cull = true }"), &[("a", skin)]);
    assert_near(centre(&stage.portrait()), [102, 0, 51, 191]);
    let from_behind = stage.draw(&[stage.spawn(1, "a", Vec3::ZERO)], &stage.camera(Vec3::NEG_Z * 8.0));
    assert_near(centre(&from_behind), [51, 0, 102, 191]);
}

fn a_tinted_layer_still_glows_in_the_dark() {
    let eyes = png(64, 32, |_, y| if y < 12 { WHITE } else { [0; 4] });
    let script = dressed("", ":addLayer{ texture = 'entity/eyes', tint = { 0, 1, 0 }, emissive = true }");
    let mut stage = Stage::new(&script, &[("a", plain(RED)), ("eyes", eyes)]);
    let image = stage.draw(&[stage.spawn(1, "a", Vec3::ZERO)], &stage.camera(Vec3::Z * 8.0).with_light([0.25; 3]));
    assert_near(image.get_pixel(64, 48).0, GREEN);
    assert_near(image.get_pixel(64, 80).0, [51, 0, 0, 255]);
}

fn an_additive_layer_adds_to_a_base_of_the_same_shape() {
    let script = dressed("", ":addLayer{ texture = 'entity/glow', blend = 'additive', emissive = true }");
    let mut stage = Stage::new(&script, &[("a", plain(RED)), ("glow", plain([0, 0, 200, 128]))]);
    assert_near(centre(&stage.portrait()), [204, 0, 100, 255]);
}

fn an_overlay_mixes_toward_its_colour() {
    let mut stage = Stage::new(&dressed("", ":setMaterial{ overlay = { 0, 0, 1, 0.25 } }"), &[("a", plain(RED))]);
    assert_near(centre(&stage.portrait()), [153, 0, 51, 255]);
}

fn scrolled_uvs_wrap() {
    // The front is columns 8 to 16, so this brings 60 to 64 and then 0 to 4 onto it.
    let skin = png(64, 32, |x, _| match x {
        0..4 => BLUE,
        60.. => GREEN,
        _ => RED,
    });
    let image = Stage::new(&dressed("", ":setMaterial{ uvOffset = { 52 / 64 - 3, 0 } }"), &[("a", skin)]).portrait();
    assert_eq!([hue(&image, 48, 64), hue(&image, 80, 64)], ["g", "b"]);
}

fn alpha_means_what_a_bedrock_material_says() {
    let geometry = r#"{"format_version": "1.12.0", "minecraft:geometry": [{
        "description": {"identifier": "geometry.a", "texture_width": 64, "texture_height": 32},
        "bones": [{"name": "body", "cubes": [{"origin": [-4, 0, -4], "size": [8, 8, 8], "uv": [0, 0]}]}]}]}"#;
    let controller = r#"{"format_version": "1.8.0", "render_controllers": {"controller.render.a": {
        "geometry": "geometry.default", "textures": ["texture.default"], "materials": [{"*": "material.default"}],
        "color": {"r": 1, "g": 0, "b": 1, "a": 1}}}}"#;
    for (material, wanted) in [
        ("entity", [204, 0, 0, 255]),
        ("entity_alphatest", [0; 4]),
        ("entity_emissive", [254, 0, 0, 255]),
        ("entity_change_color", [204, 202, 0, 255]),
    ] {
        let entity = format!(
            r#"{{"format_version": "1.10.0", "minecraft:client_entity": {{"description": {{"identifier": "demo:a",
            "geometry": {{"default": "geometry.a"}}, "textures": {{"default": "textures/entity/a"}},
            "materials": {{"default": "{material}"}}, "render_controllers": ["controller.render.a"]}}}}}}"#
        );
        let files = [
            ("models/entity/a.geo.json", geometry.into()),
            ("render_controllers/a.json", controller.into()),
            ("entity/a.json", entity.into()),
            ("textures/entity/a.png", plain([255, 255, 0, 3])),
        ];
        assert_near(centre(&Stage::of_files(files.map(|(path, bytes)| (path.into(), bytes))).portrait()), wanted);
    }
}

fn fog_and_shadows_fall_where_they_should() {
    use mobsmith::glam::camera::rh::{proj::directx, view};
    let mut stage = Stage::new(&dressed("", ""), &[("a", plain(RED))]);
    let mobs = [stage.spawn(1, "a", Vec3::ZERO)];
    let foggy = stage.draw(&mobs, &stage.camera(Vec3::Z * 8.25).with_fog([0.0, 1.0, 0.0], 4.0, 12.0));
    assert_near(centre(&foggy), [102, 128, 0, 255]);

    let above = view::look_at_mat4(Vec3::Y * 4.0, Vec3::ZERO, Vec3::Z);
    let scene = mobsmith::render::Scene::new(above, directx::orthographic(-0.5, 0.5, -0.5, 0.5, 0.1, 10.0));
    let image = stage.draw(&mobs, &scene);
    let beside = image.get_pixel(SIDE / 2 + 35, SIDE / 2).0;
    assert!(beside[..3] == [0; 3] && beside[3] > 40, "{beside:?}");
    assert_eq!((centre(&image), image.get_pixel(22, 22).0), (RED, [0; 4]));
}
