//! A GeckoLib mod's ids, Molang and textures.

use super::stage::*;
use crate::support::png;
use serde_json::{Value, json};

tests![
    each_file_has_an_id_of_its_own,
    each_clip_has_an_id_of_its_own,
    molang_follows_geckolib_only_in_its_assets,
    limb_swing_may_still_be_set_by_name,
    a_geometry_takes_geckolibs_defaults,
    what_geckolib_would_draw_otherwise_is_said,
    a_texture_is_found_by_its_name,
    paint_decides_between_names_and_speaks_where_they_do_not,
    a_guess_passes_over_stale_images_menus_and_other_models,
    bones_of_one_name_stay_apart,
    a_clip_file_is_read_as_its_mod_reads_it,
    a_misspelt_bone_is_said_and_an_absent_one_is_not,
    the_game_counts_arrays_and_knows_its_bones,
];

/// One cube of this height, on a sheet of 64 by 64. Its unwrap is 32 texels wide.
fn yak(height: f32) -> Value {
    let bones = json!([{ "name": "head", "cubes": [cube([0.0; 3], [8.0, height, 8.0])] }, { "name": "wing_l" }]);
    let description = json!({ "identifier": "geometry.yak", "texture_width": 64, "texture_height": 64 });
    json!({ "minecraft:geometry": [{ "description": description, "bones": bones }] })
}

fn clips(name: &str, angle: impl Into<Value>) -> Value {
    json!({ "animations": { name: nod(angle) } })
}

fn each_file_has_an_id_of_its_own() {
    for folder in ["geo", "geckolib/models"] {
        let paths = ["armor/yak.geo.json", "entity/yak.geo.json", "yak.json", "herd/calf.geo.json"];
        let paths = paths.map(|path| format!("{folder}/{path}"));
        let files: Vec<_> = paths.iter().zip(1u8..).map(|(path, height)| (&**path, yak(height.into()))).collect();
        let mut stage = Stage::of_mod(&files, &[]);
        assert_eq!(stage.report(), "");
        let whole = format!("demo:{folder}/yak.json");
        let ids = ["geometry.yak", "demo:yak", "demo:armor/yak", "demo:entity/yak", &whole, "demo:herd/calf"];
        assert_eq!(ids.map(|id| bounds(&stage.faces(id)).1.y), [1.0, 1.0, 1.0, 2.0, 3.0, 4.0]);
        let listed: Vec<_> = stage.runtime.content().geometry_ids().map(|id| id.as_str()).collect();
        assert!(listed.contains(&"demo:entity/yak") && !listed.contains(&"demo:herd/calf"), "{listed:?}");
    }
}

fn each_clip_has_an_id_of_its_own() {
    let files = [
        ("geo/yak.geo.json", yak(4.0)),
        ("animations/ant.animation.json", clips("animation.walk", 1)),
        ("animations/bee.animation.json", clips("animation.walk", 2)),
        ("animations/big/yak.json", clips("idle", 3)),
        ("animations/small/yak.json", clips("idle", 4)),
    ];
    let mut stage = Stage::of_mod(&files, &[]);
    let listed: Vec<_> = stage.runtime.content().clip_ids().map(ToString::to_string).collect();
    assert_eq!(listed, ["animation.walk", "demo:bee.animation.walk", "demo:small/yak.idle", "demo:yak.idle"]);
    let ids = listed.iter().map(String::as_str).chain(["demo:ant.animation.walk", "demo:big/yak.idle"]);
    let angles: Vec<_> = ids.map(|id| stage.pitch(&stage.playing("demo:yak", id, 0.0))).collect();
    assert_eq!((&angles[..], &*stage.report()), (&[1.0, 2.0, 4.0, 3.0, 1.0, 3.0][..], ""));
}

fn molang_follows_geckolib_only_in_its_assets() {
    let cases = [
        ("1 + 40 % 24 * 2", 33.0, 0.0),
        ("2 * 2 ^ 3", 16.0, 0.0),
        ("math.to_deg(math.to_rad(30) * 2)", 60.0, 0.0),
        ("query.limb_swing + q.limb_swing_amount", 3.5, 0.0),
        ("query.ground_speed", 0.25, 5.0),
        ("v.h = 3; v.h * 2", 6.0, 0.0),
        ("v.h = 3;", 0.0, 0.0),
        ("return 4; 5", 4.0, 4.0),
        ("12 / query.is_baby + 12 / query.limb_swing", 16.0, 0.0),
        ("10 + 2 > 1", 11.0, 1.0),
        ("math.atan(45) * 100", 66.58, 8872.7),
    ];
    for (source, in_a_mod, in_the_game) in cases {
        let files = [("geo/yak.geo.json", yak(4.0)), ("animations/yak.json", clips("a", source))];
        let angles = [Stage::of_mod(&files, &[]), Stage::new(&files)].map(|mut stage| {
            let mut entity = stage.playing("demo:yak", "demo:yak.a", 0.0);
            (entity.limb_swing, entity.limb_amount, entity.velocity.z) = (3.0, 0.5, 0.25);
            stage.pitch(&entity)
        });
        assert_eq!(angles, [in_a_mod, in_the_game], "{source}");
    }
    let stage = Stage::new(&[("animations/yak.json", clips("a", "5 % 2"))]);
    assert_eq!(stage.said("unexpected `%`").help(), Some("use `math.mod(a, b)`"));
}

fn limb_swing_may_still_be_set_by_name() {
    let mut stage = Stage::new(&[two_bones(), ("geckolib/animations/mob.json", clips("a", "query.limb_swing"))]);
    let mut entity = stage.playing("demo:mob", "demo:mob.a", 0.0);
    entity.limb_swing = 3.0;
    assert_eq!(stage.pitch(&entity), 3.0);
    entity.set_variable("query.limb_swing", 7.0);
    assert_eq!(stage.pitch(&entity), 7.0);
}

fn a_geometry_takes_geckolibs_defaults() {
    let mut turned = cube([0.0, 4.0, 0.0], [2.0; 3]);
    turned["rotation"] = json!([180, 0, 0]);
    let file = json!({ "minecraft:geometry": [{ "description": {}, "bones": [{ "name": "a", "cubes": [turned] }] }] });
    let faces = Stage::of_mod(&[("geo/a.geo.json", file)], &[]).faces("demo:a");
    assert_near(bounds(&faces).0, [0.0, -6.0, 0.0]);
    assert_eq!(faces.iter().flat_map(|face| face.uvs).map(|uv| uv.x).fold(0.0, f32::max), 8.0 / 16.0);
}

fn what_geckolib_would_draw_otherwise_is_said() {
    let bones = json!([{ "name": "a", "mirror": true, "cubes": [{ "size": [1, 1, 1], "uv": { "up": {} } }] }]);
    let key = json!({ "vector": [1, 2, 3], "easing": "easeInBack", "easingArgs": ["query.health"] });
    let clips = json!({ "animations": { "a": { "bones": { "a": { "rotation": { "1": key } } } } } });
    let stage = Stage::of_mod(&[("geo/a.geo.json", geometry("geometry.a", bones)), ("animations/a.json", clips)], &[]);
    stage.said("`mirror` with per-face UV");
    stage.said("Molang in `easingArgs`");
}

fn worn(geometry: &str, images: &[(&str, Vec<u8>)]) -> String {
    let paths: Vec<_> = images.iter().map(|(name, _)| format!("textures/{name}.png")).collect();
    let images: Vec<_> = paths.iter().zip(images).map(|(path, (_, bytes))| (&**path, bytes.clone())).collect();
    let mut stage = Stage::of_mod(&[(&format!("geo/{geometry}.geo.json"), yak(24.0))], &images);
    stage.faces("geometry.yak")[0].texture.trim_start_matches("demo:").into()
}

fn a_texture_is_found_by_its_name() {
    let solid = |side| png(side, side, |_, _| [255; 4]);
    let cases = [
        ("ant", "entity/ant/ant_red", "entity/anteater"),
        ("ant", "entity/ant/soldier", "entity/bee/soldier"),
        ("ant", "entity/ant_red", "entity/ant_glowmask"),
        ("ant", "entity/ant-texturemap", "entity/ant-64"),
        ("ant", "entity/ant_red", "entity/ant_dark_red"),
        ("fireant", "entity/fire_ant", "entity/fire"),
        ("ant", "entity/queenAnt", "entity/plant"),
        ("chaingun", "item/chaingunbig", "item/chain"),
        ("cruciblesword", "item/crucible", "item/sword"),
        ("armor/ant", "armor/ant", "entity/ant"),
        ("bugs/ant", "entity/bugs/ant", "entity/ant"),
    ];
    for (geometry, right, wrong) in cases {
        assert_eq!(worn(geometry, &[(right, solid(64)), (wrong, solid(64))]), right);
    }
    assert_eq!(worn("ant", &[("item/ant", solid(16)), ("entity/ant_red", solid(128))]), "entity/ant_red");
    let misfits =
        [("entity/bee", solid(64)), ("item/ant_egg", solid(16)), ("entity/ant_red", png(64, 48, |_, _| [255; 4]))];
    assert!(worn("ant", &misfits).contains("template"));
}

fn paint_decides_between_names_and_speaks_where_they_do_not() {
    let painted =
        |left: u32| png(64, 64, move |x, y| if (left..left + 32).contains(&x) && y < 32 { [255; 4] } else { [0; 4] });
    assert_eq!(worn("ant", &[("entity/ant_a", painted(32)), ("entity/ant_b", painted(0))]), "entity/ant_b");
    assert_eq!(worn("bird", &[("entity/cod", painted(32)), ("entity/robin", painted(0))]), "entity/robin");
    assert!(worn("bird", &[("entity/cod", painted(32))]).contains("template"));
}

fn a_guess_passes_over_stale_images_menus_and_other_models() {
    let (square, wide) = (png(64, 64, |_, _| [255; 4]), png(64, 32, |_, _| [255; 4]));
    assert_eq!(worn("duck", &[("entity/duck", wide.clone()), ("entity/duck/duck", square)]), "entity/duck/duck");
    assert_eq!(worn("duck", &[("entity/duck", wide)]), "entity/duck", "there is no better one");

    let painted = |alpha| png(64, 64, move |x, y| [255, 255, 255, if x < 32 && y < 32 { alpha } else { 0 }]);
    assert!(worn("bird", &[("gui/panel", painted(255))]).contains("template"));
    assert_eq!(worn("ant", &[("entity/ant_a", painted(40)), ("entity/ant_b", painted(255))]), "entity/ant_b");

    let models = [("geo/bird.geo.json", yak(24.0)), ("geo/cod.geo.json", yak(24.0))];
    let images = ["textures/entity/cod.png", "textures/entity/wren.png"].map(|path| (path, painted(255)));
    assert_eq!(Stage::of_mod(&models, &images).faces("demo:bird")[0].texture, "demo:entity/wren");
}

fn bones_of_one_name_stay_apart() {
    let stage = |second: &str| {
        let bones = json!([
            { "name": "Horn", "cubes": [cube([0.0; 3], [2.0; 3])] },
            { "name": second, "parent": "Horn", "pivot": [0, 8, 0], "rotation": [180, 0, 0] },
            { "name": "tip", "parent": second, "cubes": [cube([0.0, 4.0, 0.0], [2.0; 3])] },
        ]);
        Stage::of_mod(&[("geo/a.geo.json", geometry("geometry.a", bones))], &[])
    };
    let heights = |stage: &mut Stage| <[_; 2]>::from(bounds(&stage.faces("demo:a"))).map(|corner| corner.y.round());
    let (mut same, mut alike) = (stage("Horn"), stage("horn"));
    assert_eq!((heights(&mut same), &*same.report()), ([0.0, 6.0], ""));
    assert_eq!(heights(&mut alike), [0.0, 12.0]);
    assert!(!alike.said("`horn` and `Horn` differ only in letter case").is_error());
}

fn a_clip_file_is_read_as_its_mod_reads_it() {
    let head = json!({ "rotation": { "0": [0, 0, 0], "1": ["40 % 24", "easeInSine", 0] } });
    let clips = json!({
        "azurelib_format_version": 2,
        "includes": [{ "file_id": "demo:animations/ox.json", "animations": ["graze"] }],
        "animations": { "a": { "loop": "LOOP", "bones": { "head": head } } },
    });
    let mut stage = Stage::new(&[two_bones(), ("animations/mob.json", clips)]);
    assert_eq!(stage.pitch(&stage.playing("demo:mob", "demo:mob.a", 1.5)), 8.0);
    assert!(stage.said("unknown name `easeinsine`").help().unwrap().contains("under `easing`"));
    assert!(!stage.said("`includes`").is_error());
}

fn a_misspelt_bone_is_said_and_an_absent_one_is_not() {
    let moving = |bone: &str| json!({ "bones": { bone: { "rotation": [1, 0, 0] }, "body": { "scale": 2 } } });
    let in_a_mod = |bone| {
        let clips = json!({ "animations": { "a": moving(bone) } });
        Stage::of_mod(&[("geo/yak.geo.json", yak(4.0)), ("animations/yak.animation.json", clips)], &[])
    };
    assert_eq!(["wing_r", "head2", "tail"].map(|bone| in_a_mod(bone).report()), [""; 3]);
    let files = client(json!({ "a": moving("haed") }), json!({}), json!({ "scripts": { "animate": ["a"] } }));
    let mut played = Stage::clean(&files[..2]);
    played.faces_of(&played.playing("demo:mob", "animation.a", 0.0));
    for stage in [in_a_mod("haed"), Stage::new(&files), played] {
        assert_eq!(stage.said("the bone `haed`").help().unwrap().to_lowercase(), "did you mean `head`?");
    }
}

fn the_game_counts_arrays_and_knows_its_bones() {
    let sum = "query.bone_origin('head').y + q.bone_origin('Head').z + query.bone_rotation('body').x + v.pivot.y";
    let scripts = json!({ "animate": ["a"], "pre_animation": ["v.pivot = query.bone_origin('body');"] });
    let more = json!({ "scripts": scripts, "render_controllers": ["controller.render.a"] });
    let mut files = client(json!({ "a": nod(sum) }), json!({}), more);
    let controller = json!({
        "arrays": { "geometries": { "Array.all": vec!["Geometry.default"; 3] } },
        "geometry": "Geometry.default",
        "color": { "r": "query.count(Array.all, 7) / 255", "g": 1, "b": 1, "a": 1 },
    });
    files.push(("render_controllers/a.json", json!({ "render_controllers": { "controller.render.a": controller } })));
    let mut stage = Stage::clean(&files);
    let mob = stage.spawn("demo:mob");
    assert_eq!(stage.step(&mob, 0.05), 16.0 - 3.0 + 18.0);
    assert_eq!(stage.draw(&[mob]).batches().next().unwrap().instances()[0].tint[0], 4);
}
