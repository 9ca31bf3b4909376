//! Client entities, render controllers and materials.

use super::stage::*;
use crate::support::png;
use mobsmith::pack::{MemoryFiles, PackSource};
use mobsmith::{AlphaUse, Blend, EntityState, Runtime};
use serde_json::{Value, json};

tests![
    a_script_may_span_entries_and_one_bad_entry_spares_the_others,
    pre_animation_follows_the_state_that_is_drawn,
    a_host_answers_queries_with_and_without_arguments,
    the_older_controller_list_plays_unless_animate_is_there,
    a_baby_is_halved_and_scripts_scale_the_whole,
    a_render_controller_picks_geometry_texture_and_parts_for_each_entity,
    materials_split_a_geometry_into_batches,
    colours_and_uv_animation_reach_the_instance,
    an_unknown_material_on_a_tga_drops_only_clear_texels,
    a_glint_is_left_out_with_a_warning,
    dangling_references_are_warnings_and_the_defaults_are_drawn,
    the_games_common_ids_have_stand_ins,
    the_manifest_picks_a_version_and_a_higher_pack_replaces_a_texture,
    lua_adds_layers_and_attachments_to_a_client_entity,
    a_small_render_controller_cannot_ask_for_gigabytes,
    a_value_of_the_wrong_shape_is_never_passed_over,
    only_a_file_that_states_an_old_format_lowers_its_strings,
    what_is_listed_and_never_played_is_a_warning,
];

fn scripted(angle: &str, mut scripts: Value) -> Stage {
    scripts["animate"] = json!(["a"]);
    Stage::new(&client(json!({ "a": nod(angle) }), json!({}), json!({ "scripts": scripts })))
}

/// `demo:mob`, drawn by one render controller, with the textures `default`, `a` and `b`.
fn rendered(controller: Value, materials: Value) -> Stage {
    let more = json!({
        "geometry": { "default": "geometry.mob", "Small": "geometry.small" },
        "textures": { "default": "textures/entity/plain", "a": "textures/entity/a", "b": "textures/entity/B" },
        "materials": materials,
        "render_controllers": ["controller.render.mob"],
    });
    let mut files = client(json!({}), json!({}), more);
    files.push(("render_controllers/a.json", json!({ "render_controllers": { "controller.render.mob": controller } })));
    files.push((
        "geo/small.json",
        geometry("geometry.small", json!([{ "name": "body", "cubes": [cube([0.0; 3], [1.0; 3])] }])),
    ));
    files.push((
        "materials/entity.material",
        json!({ "materials": { "ghostly:entity": { "+states": ["Blending", "DisableCulling"] } } }),
    ));
    let mut stage = Stage::new(&files);
    ["plain", "a", "b"]
        .iter()
        .for_each(|name| _ = stage.files.write(format!("textures/entity/{name}.png"), png(1, 1, |_, _| [9; 4])));
    stage.reload(&[]);
    assert_eq!(stage.report(), "");
    stage
}

fn a_script_may_span_entries_and_one_bad_entry_spares_the_others() {
    let mut stage =
        scripted("v.a", json!({ "pre_animation": ["t.n = 3; v.a = 1;", "(t.n > 2) ? {", "v.a = t.n;", "};"] }));
    assert_eq!((stage.step(&stage.spawn("demo:mob"), 0.0), stage.report()), (3.0, String::new()));
    let mut stage = scripted("v.a + v.b", json!({ "pre_animation": ["v.a = 1", "v.c = * 2;", "v.b = 4;"] }));
    assert_eq!(stage.step(&stage.spawn("demo:mob"), 0.0), 5.0);
    assert!(stage.said("found `*`").line().is_some());
}

fn pre_animation_follows_the_state_that_is_drawn() {
    let mut stage = scripted(
        "v.swing + v.clock",
        json!({ "pre_animation": ["v.swing = q.modified_move_speed * 10; v.clock = v.clock + q.delta_time;"] }),
    );
    let mut mob = stage.spawn("demo:mob");
    assert_eq!(stage.step(&mob, 1.0), 1.0);
    mob.limb_amount = 2.0;
    assert_eq!([stage.pitch(&mob), stage.pitch(&mob)], [21.0, 21.0]);
}

fn a_host_answers_queries_with_and_without_arguments() {
    let mut stage =
        scripted("q.property('demo:a') + q.property('demo:b') * 10 + q.is_on_ground * 100 + v.given", json!({}));
    assert!(!stage.said("reads `variable.given`").is_error());
    let mut mob = stage.spawn("demo:mob");
    for (name, value) in
        [("q.property", 1.0), ("query.property('demo:b')", 2.0), ("q.is_on_ground", 0.0), ("given", 0.5)]
    {
        mob.set_variable(name, value);
    }
    assert_eq!([stage.pitch(&mob), stage.pitch(&stage.spawn("demo:mob"))], [21.5, 100.0]);
}

fn the_older_controller_list_plays_unless_animate_is_there() {
    for (scripts, angle) in [(json!({}), 10.0), (json!({ "animate": [{ "a": 0.5 }] }), 5.0)] {
        let more = json!({ "animation_controllers": [{ "a": "controller.animation.c" }], "scripts": scripts });
        let mut stage = Stage::clean(&client(
            json!({ "a": nod(10) }),
            json!({ "c": { "states": { "default": { "animations": ["a"] } } } }),
            more,
        ));
        assert_eq!(stage.step(&stage.spawn("demo:mob"), 0.1), angle);
    }
}

fn a_baby_is_halved_and_scripts_scale_the_whole() {
    let mut stage = scripted("0", json!({ "scale": "q.is_baby ? 1 : 2", "scalex": 3 }));
    let mut mob = stage.spawn("demo:mob");
    assert_near(bounds(&stage.faces_of(&mob)).1, [12.0, 20.0, 10.0]);
    assert_eq!(stage.runtime.content().entity_type("demo:mob").unwrap().size().y, 1.25);
    mob.young = true;
    assert_near(bounds(&stage.faces_of(&mob)).1, [3.0, 5.0, 2.5]);
}

fn a_render_controller_picks_geometry_texture_and_parts_for_each_entity() {
    let mut stage = rendered(
        json!({
            "arrays": { "textures": { "Array.rest": ["Texture.a", "Texture.B"], "array.all": ["Texture.default", "Array.rest"] } },
            "geometry": "q.variant == 1 ? Geometry.small : Geometry.default",
            "textures": ["Array.all[q.variant]"],
            "part_visibility": [{ "*": true }, { "h*AD": "q.variant < 2" }],
        }),
        json!({}),
    );
    let crowd = [-3.0, 1.0, 5.9].map(|variant| {
        let mut mob = stage.spawn("demo:mob");
        mob.set_variable("q.variant", variant);
        mob
    });
    let list = stage.draw(&crowd);
    let seen = [0, 1, 2].map(|entity| {
        let quads: Vec<_> =
            list.batches().flat_map(|batch| batch.world_quads()).filter(|quad| quad.0.entity == entity).collect();
        (
            quads.len(),
            list.textures().get(quads[0].0.texture).name().path(),
            quads.iter().flat_map(|quad| quad.2).fold(0.0, |top, at| at.y.max(top)) * 16.0,
        )
    });
    assert_eq!(seen, [(12, "entity/plain", 10.0), (6, "entity/a", 1.0), (6, "entity/b", 6.0)]);
}

fn materials_split_a_geometry_into_batches() {
    let controller = json!({ "materials": [{ "*": "Material.default" }, { "head": "Material.see_through" }], "textures": ["Texture.a"] });
    let mut stage = rendered(controller, json!({ "default": "entity_emissive_alpha", "see_through": "ghostly" }));
    let list = stage.draw(&[stage.spawn("demo:mob")]);
    let batches: Vec<_> = list
        .batches()
        .map(|batch| {
            (batch.material().blend, batch.material().alpha, batch.material().cull, batch.world_quads().count())
        })
        .collect();
    assert_eq!(batches, [(Blend::Cutout, AlphaUse::Glow, false, 6), (Blend::Translucent, AlphaUse::Opacity, false, 6)]);
}

fn colours_and_uv_animation_reach_the_instance() {
    let mut stage = rendered(
        json!({
            "textures": ["Texture.a", "Texture.b"], "ignore_lighting": true,
            "color": { "g": "this * 0.2" }, "overlay_color": { "b": 1, "a": 0.4 }, "is_hurt_color": { "r": 0, "g": 1, "a": 1 },
            "uv_anim": { "offset": [0, "q.life_time"], "scale": [1, 0.25] },
        }),
        json!({}),
    );
    let mut crowd = [1, 2].map(|id| EntityState::new(id, "demo:mob"));
    (crowd[0].age, crowd[1].hurt_time) = (10.0, 5.0);
    let list = stage.draw(&crowd);
    let [base, over] = list.batches().collect::<Vec<_>>()[..] else { panic!("a batch for each texture") };
    let [calm, hurt] = base.instances() else { panic!("two instances") };
    assert_eq!((calm.tint, calm.overlay, hurt.overlay), ([255, 51, 255, 255], [0, 0, 255, 102], [0, 255, 0, 255]));
    assert_eq!((calm.uv_offset, calm.uv_scale, base.material().emissive), ([0.0, 0.5], [1.0, 0.25], true));
    assert_eq!(
        (base.layer(), over.layer(), list.textures().get(over.instances()[0].texture).name().path()),
        (0, 5, "entity/b")
    );
}

fn an_unknown_material_on_a_tga_drops_only_clear_texels() {
    let mut stage = rendered(json!({}), json!({ "default": "newt" }));
    let alpha = |stage: &mut Stage| stage.draw(&[stage.spawn("demo:mob")]).batches().next().unwrap().material().alpha;
    assert_eq!(alpha(&mut stage), AlphaUse::Opacity);
    stage.files.write("textures/entity/plain.tga", [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, 8, 9, 9, 9, 3]);
    stage.reload(&[]);
    assert_eq!(alpha(&mut stage), AlphaUse::Presence);
}

fn a_glint_is_left_out_with_a_warning() {
    let stage =
        Stage::new(&client(json!({}), json!({}), json!({ "materials": { "default": "entity_alphatest_glint" } })));
    assert!(!stage.said("the glint of `entity_alphatest_glint`").is_error());
}

fn dangling_references_are_warnings_and_the_defaults_are_drawn() {
    let more = json!({
        "geometry": { "default": "geometry.mob", "old": "geometry.mbo" },
        "textures": { "default": "textures/entity/gone" },
        "animations": { "walk": "animation.wlak" },
        "scripts": { "animate": ["walk", "wakl"] },
        "render_controllers": ["controller.render.gone"],
    });
    let mut stage = Stage::new(&client(json!({ "walk": nod(1) }), json!({}), more));
    for (text, meant) in
        [("`geometry.mbo`", "geometry.mob"), ("`animation.wlak`", "animation.walk"), ("`wakl`", "walk")]
    {
        assert_eq!(stage.said(text).help(), Some(&*format!("did you mean `{meant}`?")));
    }
    assert!(
        ["`textures/entity/gone`", "`controller.render.gone`"]
            .iter()
            .all(|text| stage.said(text).file() == Some("entity/mob.json"))
    );
    assert!(stage.runtime.diagnostics().all(|said| !said.is_error()));
    assert_eq!(stage.faces("demo:mob").len(), 12);
}

fn the_games_common_ids_have_stand_ins() {
    let more = json!({ "animations": { "look": "animation.common.look_at_target" }, "scripts": { "animate": ["look"] },
        "render_controllers": ["controller.render.default"] });
    let mut stage = Stage::clean(&client(json!({}), json!({}), more));
    let mut mob = stage.spawn("demo:mob");
    mob.head_pitch = 25.0;
    assert_eq!((stage.pitch(&mob), stage.runtime.content().clip_ids().count()), (25.0, 0));
}

fn the_manifest_picks_a_version_and_a_higher_pack_replaces_a_texture() {
    let [base, top] = [MemoryFiles::new(), MemoryFiles::new()];
    base.write(two_bones().0, two_bones().1.to_string());
    for (name, version) in [("old", json!(null)), ("right", json!("1.9")), ("new", json!([1, 100, 0]))] {
        let description = json!({ "identifier": "demo:mob", "min_engine_version": version,
            "geometry": { "default": "geometry.mob" }, "textures": { "default": format!("textures/{name}") } });
        base.write(
            format!("entity/{name}.json"),
            json!({ "minecraft:client_entity": { "description": description } }).to_string(),
        );
        [&base, &top].iter().for_each(|pack| _ = pack.write(format!("textures/{name}.png"), png(1, 1, |_, _| [9; 4])));
    }
    top.write("manifest.json", r#"{"header": {"min_engine_version": [1, 20, 0]}, "modules": [{"type": "resources"}]}"#);
    let runtime = Runtime::builder()
        .pack(PackSource::memory("base", base))
        .pack(PackSource::memory("top", top.clone()))
        .build()
        .unwrap();
    assert_eq!(Stage { files: top, runtime }.faces("demo:mob")[0].texture, "top:right");
}

fn lua_adds_layers_and_attachments_to_a_client_entity() {
    let script = "local Hat = Model:extend('Hat')
      function Hat:init() self.hat = ModelPart.new(self):addBox(0, -10, 0, 1, 10, 1) end
      EntityRenderDispatcher.get('mob'):attach('head', { model = Hat.new(), when = function(entity) return entity.riding end })";
    let mut files = client(json!({ "a": nod(90) }), json!({}), json!({ "scripts": { "animate": ["a"] } }));
    files.push(("scripts/a.lua", script.into()));
    let mut stage = Stage::clean(&files);
    let mut mob = stage.spawn("demo:mob");
    assert_eq!(stage.faces_of(&mob).len(), 12);
    mob.riding = true;
    let faces = stage.faces_of(&mob);
    assert_near(bounds(&faces[12..]).1, [1.0, 9.0, 13.0]);
}

fn with_controller(controller: Value) -> Stage {
    let mut files = client(json!({}), json!({}), json!({ "render_controllers": ["controller.render.mob"] }));
    files.push(("render_controllers/a.json", json!({ "render_controllers": { "controller.render.mob": controller } })));
    Stage::new(&files)
}

fn a_small_render_controller_cannot_ask_for_gigabytes() {
    let arrays = json!({ "textures": { "array.a": vec![0; 16_000] } });
    let mut stage = with_controller(json!({ "arrays": arrays, "geometry": "array.a[0] + ".repeat(5000) + "0" }));
    assert!(!stage.said("too much Molang").is_error());
    assert_eq!(stage.faces("demo:mob").len(), 12);
    assert!(with_controller(json!({ "textures": vec![0; 2000] })).said("past the limit of 1024").is_error());
}

fn a_value_of_the_wrong_shape_is_never_passed_over() {
    for (controller, says) in [
        (json!({ "part_visibility": ["head"] }), "each of `part_visibility` must be an object"),
        (json!({ "materials": "Material.default" }), "each of `materials` must be an object"),
        (json!({ "arrays": { "Array.skins": ["Texture.a"] } }), "each of `arrays` must be an object"),
        (json!({ "color": [1, 0, 0, 1] }), "`color` must be an object"),
        (json!({ "overlay_color": { "red": 1 } }), "unknown key `red`"),
        (json!({ "uv_anim": [0, 1] }), "`uv_anim` must be an object"),
    ] {
        with_controller(controller).said(says);
    }
    let head = |bone: Value| json!({ "animations": { "a": { "bones": { "head": bone } } } });
    let states =
        json!({ "animation_controllers": { "c": { "states": { "default": { "transitions": ["default"] } } } } });
    let description = json!({ "identifier": "geometry.a", "texturewidth": 32 });
    for (path, file, says) in [
        ("animations/a.json", head(json!({ "rotation": [{ "x": 1 }, { "w": 2 }] })), "not `w`"),
        ("animations/a.json", head(json!({ "rotation": [{ "x": 1 }, 2] })), "each of `rotation` must be an object"),
        ("animations/a.json", head(json!({ "relative_to": "entity" })), "`relative_to` must be an object"),
        ("animation_controllers/a.json", states, "each of `transitions` must be an object"),
        ("geo/a.json", json!({ "minecraft:geometry": [{ "description": description }] }), "unknown key `texturewidth`"),
        ("geo/a.json", json!({ "geometry.a": { "texture_width": 32 } }), "unknown key `texture_width`"),
    ] {
        Stage::new(&[(path, file)]).said(says);
    }
}

fn only_a_file_that_states_an_old_format_lowers_its_strings() {
    for (format, matches) in [(json!(null), 1.0), (json!("1.10.0"), 0.0), (json!(1.8), 0.0), (json!(1.21), 1.0)] {
        let scripts = json!({ "pre_animation": "v.a = q.mood == 'Keen';", "animate": "a" });
        let mut files = client(json!({ "a": nod("v.a") }), json!({}), json!({ "scripts": scripts }));
        files.last_mut().unwrap().1["format_version"] = format.clone();
        let mut stage = Stage::clean(&files);
        let mut mob = stage.spawn("demo:mob");
        mob.set_variable("q.mood", "Keen");
        assert_eq!(stage.step(&mob, 0.0), matches, "{format}");
    }
}

fn what_is_listed_and_never_played_is_a_warning() {
    let clips = json!({ "a": { "sound_effects": { "0.0": { "efect": "x" } } } });
    let more =
        json!({ "scripts": { "animate": ["a"] }, "animation_controllers": [{ "c": "controller.animation.lost" }] });
    let stage = Stage::new(&client(clips, json!({}), more));
    assert!(!stage.said("has no `effect`").is_error());
    assert!(!stage.said("`controller.animation.lost` is not played").is_error());
}
