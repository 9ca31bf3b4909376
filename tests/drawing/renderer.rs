//! Crowds, limits, sampling, targets and reloads.

use super::materials::dressed;
use super::stage::{BLUE, GPU, GREEN, PLAIN, Pass, RED, Stage, WHITE, assert_near, centre, hue, plain};
use crate::support::allocations::allocated_in;
use crate::support::{mob, png};
use mobsmith::EntityState;
use mobsmith::block::{ChunkMesh, Side};
use mobsmith::glam::{IVec3, UVec3, Vec3};
use mobsmith::wgpu::TextureFormat;

tests![
    [gpu] a_mixed_crowd_is_one_draw_call,
    [gpu] a_translucent_crowd_is_sorted_in_two_draw_calls,
    [gpu] a_layer_that_all_wear_is_drawn_from_its_models_matrices,
    [gpu alone] a_steady_frame_allocates_nothing_for_each_entity,
    [gpu] a_texture_past_the_devices_limit_keeps_every_texel,
    [gpu] a_mesh_too_long_for_one_call_is_split,
    [gpu] a_face_never_takes_its_neighbours_texels,
    [gpu] fine_detail_averages_out_at_a_distance,
    [gpu] every_kind_of_pass_gives_the_same_picture,
    [gpu] reloads_replace_textures_and_meshes_in_flat_memory,
    [gpu] a_mob_shows_through_a_chunks_glass,
    [gpu] each_mob_and_vertex_has_its_own_light,
    [gpu] a_depth_only_pass_has_what_casts_a_shadow,
];

/// Entities behind the camera, to swell a crowd without being seen.
fn extras(stage: &Stage, kind: &str, count: u64) -> Vec<EntityState> {
    (0..count).map(|id| stage.spawn(100 + id, kind, Vec3::new(0.0, 0.0, 100.0 + id as f32 / 100.0))).collect()
}

fn a_mixed_crowd_is_one_draw_call() {
    let calls = ":setMaterial{ texture = function(e) return e.data.skin or 'entity/a' end,
        tint = function(e) return e.young and { 0, 1, 0 } or { 1, 1, 1 } end }";
    let spares = "self.spare = {} for i = 1, 9 do self.spare[i] = ModelPart.new(self, 0, 0) end";
    let script = dressed(spares, calls).replace("entity)  end", "entity) self.body.visible = not entity.riding end");
    let mut stage = Stage::new(&script, &[("a", plain(WHITE)), ("blue", plain(BLUE))]);
    // Enough for both threads, and for the matrices to outgrow their first texture.
    let mut crowd = extras(&stage, "a", 20_000);
    crowd.extend([-1.5, -0.5, 0.5, 1.5].map(|x| stage.spawn((x + 2.0) as u64, "a", Vec3::new(x, 0.1, -24.0))));
    crowd[20_001].data.set("skin", "entity/blue");
    crowd[20_002].young = true;
    crowd[20_003].riding = true;
    let image = stage.draw(&crowd, &stage.camera(Vec3::Z * 8.0));
    assert_eq!([16, 48, 80, 112].map(|x| hue(&image, x, 64)), ["rgb", "b", "g", ""]);
    assert_eq!(stage.renderer.draw_calls(), 1);
}

fn a_translucent_crowd_is_sorted_in_two_draw_calls() {
    let clear = ":setMaterial{ blend = 'translucent', cull = true })";
    let script = ["a", "b"].map(|id| mob(id, "", "").replace("0.4))", &format!("0.4){clear}"))).join("\n");
    let mut stage = Stage::new(&script, &[("a", plain([255, 0, 0, 128])), ("b", plain([0, 0, 255, 128]))]);
    // Red, blue and red again, so that no order of whole batches is right. The large crowd is nearer than they are.
    for (others, distance) in [(0, 8.0), (7_000, 100.0)] {
        let mut crowd =
            vec![stage.spawn(1, "a", Vec3::ZERO), stage.spawn(2, "b", -Vec3::Z), stage.spawn(3, "a", -2.0 * Vec3::Z)];
        crowd.extend(extras(&stage, "b", others).into_iter().map(|mut extra| {
            extra.position.y = 3.0;
            extra
        }));
        assert_near(centre(&stage.draw(&crowd, &stage.camera(Vec3::Z * distance))), [128, 0, 51, 223]);
        assert_eq!(stage.renderer.draw_calls(), 2);
    }
}

fn a_layer_that_all_wear_is_drawn_from_its_models_matrices() {
    let worn = |when: &str| {
        let layer = format!(":addLayer{{ texture = 'entity/blue', blend = 'additive', {when} }}");
        let spares = "self.spare = {} for i = 1, 9 do self.spare[i] = ModelPart.new(self, 0, 0) end";
        let script =
            dressed(spares, &layer).replace("entity)  end", "entity) self.body.visible = not entity.riding end");
        let mut stage = Stage::new(&script, &[("a", plain(RED)), ("blue", plain(BLUE))]);
        let mut crowd = extras(&stage, "a", 20_000);
        // One for each posing thread, and one that is hidden.
        let seen = [(1, -1.5), (21_504, -0.5), (2, 0.5)];
        crowd.extend(seen.map(|(id, x)| stage.spawn(id, "a", Vec3::new(x, 0.1, -24.0))));
        crowd[20_002].riding = true;
        for _ in 0..2 {
            let image = stage.draw(&crowd, &stage.camera(Vec3::Z * 8.0));
            assert_eq!([16, 48, 80].map(|x| hue(&image, x, 64)), ["rb", "rb", ""]);
        }
        stage.renderer.device_memory()
    };
    assert!(worn("") < worn("when = function() return true end"));
}

fn a_steady_frame_allocates_nothing_for_each_entity() {
    let mut stage = Stage::new(&dressed("", ":addLayer{ blend = 'additive' }"), &[("a", plain(RED))]);
    let scene = mobsmith::render::Scene::new(Default::default(), Default::default());
    stage.draw(&extras(&stage, "a", 10_000), &scene);
    // wgpu keeps a small record of each write, and the frame is a few writes.
    let bytes = allocated_in(|| stage.renderer.prepare(&GPU.0, &GPU.1, &stage.list, &scene)).bytes;
    assert!(bytes < 40_000, "{bytes} bytes is 4 or more for each entity");
}

fn a_texture_past_the_devices_limit_keeps_every_texel() {
    assert!(GPU.0.limits().max_texture_dimension_2d < 4096);
    let script = mob("a", "self.texWidth, self.texHeight = 4096, 512", "").replace("self, 0, 0", "self, 4064, 496");
    let mut stage = Stage::new(
        &script,
        &[("a", png(4096, 512, |x, y| if x >= 4064 && y >= 496 { [GREEN, BLUE][x as usize % 2] } else { RED }))],
    );
    let image = stage.portrait();
    assert_eq!([36, 44, 52, 60].map(|x| hue(&image, x, 64)), ["g", "b", "g", "b"]);
}

fn a_mesh_too_long_for_one_call_is_split() {
    let boxes = "for i = 1, 3000 do self.body:addBox(0, -4, 0, 1, 1, 1) end self.body:texOffs(32, 16):addBox(-1, -5, -6, 2, 2, 2)";
    let mut stage = Stage::new(&mob("a", boxes, ""), &[("a", png(64, 32, |x, _| if x < 32 { RED } else { GREEN }))]);
    let image = stage.portrait();
    assert_eq!([hue(&image, 64, 64), hue(&image, 40, 64)], ["g", "r"]);
    assert_eq!(stage.renderer.draw_calls(), 2);
}

fn a_face_never_takes_its_neighbours_texels() {
    // The unwrap starts at odd texels, so every mip level has some that lie across its edge.
    let is_used = |x, y| (3..35).contains(&x) && (9..17).contains(&y) || (11..27).contains(&x) && (1..9).contains(&y);
    let script = mob("a", "", "").replace("self, 0, 0", "self, 3, 1");
    let mut stage = Stage::new(&script, &[("a", png(64, 32, |x, y| if is_used(x, y) { GREEN } else { RED }))]);
    stage.use_pass(Pass { samples: 4, ..PLAIN });
    let toward = Vec3::new(1.0, 0.4, 2.0);
    for back in [0.0, 5.0, 20.0, 45.0] {
        let image = stage.draw(&[stage.spawn(1, "a", -toward * back)], &stage.camera(toward));
        assert!(
            image.pixels().any(|pixel| pixel[1] > 0) && image.pixels().all(|pixel| pixel[0] == 0),
            "from {back} back"
        );
    }
}

fn fine_detail_averages_out_at_a_distance() {
    let mut stage = Stage::new(&mob("a", "", ""), &[("a", png(1024, 512, |x, y| [RED, BLUE][(x + y) as usize % 2]))]);
    for step in 0..6 {
        let mobs = [stage.spawn(1, "a", Vec3::new(0.003 * step as f32, 0.0, -20.0))];
        assert_near(centre(&stage.draw(&mobs, &stage.camera(Vec3::Z * 8.0))), [102, 0, 102, 255]);
    }
}

fn every_kind_of_pass_gives_the_same_picture() {
    let nose = "self.body:texOffs(32, 16):addBox(-1, -5, -6, 2, 2, 2):addBox(-3, -5, 5, 2, 2, 2)";
    let mut stage =
        Stage::new(&mob("a", nose, ""), &[("a", png(64, 32, |x, _| if x < 32 { [200, 100, 50, 255] } else { GREEN }))]);
    for pass in [
        PLAIN,
        Pass { color: TextureFormat::Rgba8UnormSrgb, samples: 4, ..PLAIN },
        Pass { depth: TextureFormat::Depth32Float, reversed: true, ..PLAIN },
        Pass { depth: TextureFormat::Depth24PlusStencil8, ..PLAIN },
    ] {
        stage.use_pass(pass);
        let image = stage.portrait();
        assert_near(centre(&image), [0, 204, 0, 255]);
        assert_near(image.get_pixel(48, 64).0, [160, 80, 40, 255]);
    }
}

fn reloads_replace_textures_and_meshes_in_flat_memory() {
    let mut stage = Stage::new(&mob("a", "", ""), &[("a", plain(RED))]);
    stage.portrait();
    let memory = stage.renderer.device_memory();
    // Together these are more than the renderer starts with, of both pixels and quads.
    for round in 0..12u8 {
        let boxes = format!("for i = 1, {} do self.body:addBox(0, -4, 0, 0.1, 0.1, 0.1) end", 1500 + u32::from(round));
        stage.files.write("scripts/a.lua", mob("a", &boxes, &format!("self.body.x = {}", 6 * (round % 2))));
        stage.files.write("textures/entity/a.png", png(512, 256, |_, _| [0, 20 * round, 255, 255]));
        stage.runtime.reload().unwrap();
        let image = stage.portrait();
        assert_near(image.get_pixel(88, 64).0, [0, 16 * round, 204, 255]);
        assert_eq!(centre(&image)[3] == 0, round % 2 == 1);
    }
    assert_eq!(stage.renderer.device_memory(), memory);
}

fn a_mob_shows_through_a_chunks_glass() {
    let script = dressed("", ":setMaterial{ blend = 'translucent', cull = true }")
        + "Blocks.define('glass', { render = 'translucent', textures = { default = 'demo:entity/glass' } })";
    let mut stage = Stage::new(&script, &[("a", plain([255, 0, 0, 128])), ("glass", plain([0, 0, 255, 128]))]);
    let content = stage.runtime.content().clone();
    let glass = content.blocks().get("demo:glass").unwrap();
    let mut mesh = ChunkMesh::default();
    mesh.build(UVec3::new(1, 1, 5), |at| (at == IVec3::ZERO || at == IVec3::Z * 4).then_some((glass, Side::North)));
    stage.renderer.set_chunk(&GPU.0, &GPU.1, IVec3::new(0, 0, -2), &mesh);
    assert_near(stage.portrait().get_pixel(80, 64).0, [51, 0, 128, 223]);

    stage.files.write("textures/entity/glass.png", plain([0, 255, 0, 128]));
    stage.runtime.reload().unwrap();
    assert_near(stage.portrait().get_pixel(80, 64).0, [51, 128, 0, 223]);
    stage.list = Default::default();
    assert_eq!(hue(&stage.render(&stage.camera(Vec3::Z * 8.0)), 80, 64), "g", "a new list has no textures of its own");
    stage.renderer.remove_chunk(IVec3::new(0, 0, -2));
    assert_near(stage.portrait().get_pixel(80, 64).0, [102, 0, 0, 128]);
}

fn each_mob_and_vertex_has_its_own_light() {
    for material in ["", ":setMaterial{ blend = 'translucent' }"] {
        let script = dressed("", material) + "Blocks.define('chalk', { textures = { default = 'demo:entity/a' } })";
        let mut stage = Stage::new(&script, &[("a", plain(WHITE))]);
        let crowd = [-0.3, 0.3].map(|x| stage.spawn((x > 0.0).into(), "a", Vec3::X * x));
        let scene = stage.camera(Vec3::Z * 8.0);
        stage.draw(&crowd[1..], &scene);
        let mut right = std::mem::take(&mut stage.list);
        right.light(|_| [0.0, 0.0, 1.0]);
        stage.draw(&crowd[..1], &scene);
        let calls = stage.renderer.draw_calls();
        stage.list.light(|instance| [0.5 + instance.entity as f32, 0.0, 0.0]);
        stage.list.append(&right);
        let image = stage.render(&scene);
        assert_near(image.get_pixel(30, 64).0, [102, 0, 0, 255]);
        assert_eq!((hue(&image, 98, 64), stage.renderer.draw_calls()), ("b".into(), calls));
        assert_eq!(hue(&stage.draw(&crowd, &scene), 30, 64), "rgb", "a light lasts one frame");

        let (content, mut mesh) = (stage.runtime.content().clone(), ChunkMesh::default());
        mesh.build(UVec3::ONE, |at| {
            (at == IVec3::ZERO).then_some((content.blocks().get("demo:chalk").unwrap(), Side::North))
        });
        mesh.light(|at, normal| [0.0, normal.z * (1.0 - at.x), 0.0]);
        stage.renderer.set_chunk(&GPU.0, &GPU.1, IVec3::NEG_Z, &mesh);
        let image = stage.draw(&[], &scene);
        assert!(hue(&image, 70, 50) == "g" && image.get_pixel(70, 50).0[1] > image.get_pixel(120, 50).0[1] + 50);
    }
}

fn a_depth_only_pass_has_what_casts_a_shadow() {
    // Of the cube's front and back, the upper halves are clear.
    let holed = png(64, 32, |_, y| if (8..12).contains(&y) { [0; 4] } else { RED });
    let cases =
        [("", holed, [false, true]), (":setMaterial{ blend = 'translucent' }", plain([255, 0, 0, 128]), [false; 2])];
    for (material, texture, casts) in cases {
        let mut stage = Stage::new(&dressed("", material), &[("a", texture)]);
        stage.portrait();
        let map = stage.shadow_map(&stage.camera(Vec3::Z * 8.0));
        assert_eq!([48, 80].map(|y| map.get_pixel(64, y).0 != 1f32.to_le_bytes()), casts);
        assert_eq!(map.get_pixel(4, 80).0, 1f32.to_le_bytes());
    }
}
