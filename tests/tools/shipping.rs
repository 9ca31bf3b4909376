//! Exported mobs move as they do here. `.ci/judge` has other people's tools judge the same files.

use super::assert_says;
use crate::support::{Scratch, mob, seeded};
use mobsmith::glam::Vec3;
use mobsmith::pack::PackSource;
use mobsmith::{DrawList, EntityState, PlayingClip, Runtime, Value, View};
use proptest::prelude::*;
use serde_json::json;
use std::collections::BTreeMap;
use std::io::Read;

tests![
    the_bundled_mobs_walk_look_and_spring_the_same_as_an_addon,
    every_operation_means_the_same_in_molang,
    data_and_states_become_variables_that_change_layers,
    an_applied_clip_is_exact_in_code_and_not_doubled_in_keyframes,
    a_frames_scale_and_part_factors_go_with_the_mob,
    a_mob_that_does_not_compile_still_walks,
    baked_walks_loop_and_keep_few_keys,
    a_project_holds_layers_and_further_bakes,
    goals_become_the_games_nearest,
    a_class_unwraps_faces_of_any_uvs_anew,
    code_keeps_the_scripts_names_for_its_locals,
    text_from_a_pack_stays_text,
    each_kind_of_loss_is_one_warning,
    a_package_is_checked_and_depends_on_its_files_alone,
];

fn load(path: impl AsRef<std::path::Path>) -> Runtime {
    let runtime = Runtime::builder().pack(PackSource::path(path.as_ref())).build().unwrap();
    assert_eq!(runtime.diagnostics().find(|own| !own.message().contains("behaviour pack")), None);
    runtime
}

fn unzipped(scratch: &Scratch, file: &str) -> BTreeMap<String, Vec<u8>> {
    let mut archive = zip::ZipArchive::new(std::fs::File::open(scratch.path(file)).unwrap()).unwrap();
    let count = archive.len();
    let entry = |index| {
        let (mut entry, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (entry.name().unwrap().to_string(), bytes)
    };
    (0..count).map(entry).collect()
}

fn text(scratch: &Scratch, file: &str) -> String {
    std::fs::read_to_string(scratch.path(file)).unwrap()
}

/// The middle of each quad that shows, once the entity has been advanced.
fn drawn(runtime: &mut Runtime, state: &EntityState, seconds: f32) -> Vec<Vec3> {
    let (mut list, states) = (DrawList::default(), std::slice::from_ref(state));
    runtime.advance(seconds, states);
    runtime.draw(states, &View::all(), &mut list);
    let quads = list.batches().flat_map(|batch| batch.world_quads()).map(|(.., corners)| corners);
    quads
        .filter(|[a, b, c, _]| (b - a).cross(c - a).length() > 1e-6)
        .map(|corners| corners.iter().sum::<Vec3>() / 4.0)
        .collect()
}

/// Blocks from a quad of either to the nearest of the other, at worst.
fn distance(one: &[Vec3], other: &[Vec3]) -> f32 {
    let nearest = |from: &[Vec3], to: &[Vec3]| {
        from.iter().map(|a| to.iter().map(|b| a.distance(*b)).fold(f32::MAX, f32::min)).fold(0.0, f32::max)
    };
    nearest(one, other).max(nearest(other, one))
}

/// Walks, turns its head and is hurt, in both runtimes. Gives the worst distance between the two.
fn apart(runtimes: [&mut Runtime; 2], id: &str, frames: usize) -> f32 {
    let mut state = runtimes[0].content().spawn(1, id).unwrap();
    let frame = |frame: usize| {
        let phase = frame as f32 * 0.37;
        state.walk(0.1 + 0.1 * phase.sin());
        (state.age, state.head_yaw, state.head_pitch) = (state.age + 1.7, 50.0 * phase.cos(), 20.0 * phase.sin());
        (state.velocity.y, state.hurt_time) = (0.2 * (2.0 * phase).sin(), (frame % 9) as f32);
        // The other game knows nothing of frames.
        let mut plain = state.clone();
        plain.clear_stature();
        let (one, other) = (drawn(runtimes[0], &state, 0.085), drawn(runtimes[1], &plain, 0.085));
        assert!(!one.is_empty());
        distance(&one, &other)
    };
    (0..frames).map(frame).fold(0.0, f32::max)
}

fn the_bundled_mobs_walk_look_and_spring_the_same_as_an_addon() {
    let scratch = Scratch::new();
    for pack in ["bestiary", "barrow", "workshop"].map(|pack| format!("{}/packs/{pack}", env!("CARGO_MANIFEST_DIR"))) {
        let meadow = format!("{pack}/../meadow");
        assert!(
            scratch
                .command()
                .args(["export", &pack, "--with", &meadow, "--all", "-o", "a.mcaddon"])
                .output()
                .unwrap()
                .status
                .success()
        );
        let (mut here, mut there) =
            (Runtime::builder().pack(&*meadow).pack(&*pack).build().unwrap(), load(scratch.path("a.mcaddon")));
        let ids: Vec<_> = there.content().entity_ids().cloned().collect();
        assert!(!ids.is_empty());
        for id in ids {
            let apart = apart([&mut here, &mut there], &id, 12);
            assert!(apart < 3e-3, "{id} is {apart} blocks off");
        }
    }
}

fn every_operation_means_the_same_in_molang() {
    const FORMS: [&str; 22] = [
        "(A + B)",
        "(A - -B)",
        "(A * B * 0.5)",
        "(A / (2 + math.abs(B)))",
        "math.sin(A * 3 + 1)",
        "math.cos(A - B)",
        "math.tan(math.sin(A))",
        "math.asin(math.sin(A) * 0.9)",
        "math.acos(math.cos(B) * 0.9)",
        "math.atan(A)",
        "math.atan2(A, 2 + B * B)",
        "math.tanh(A)",
        "math.sinh(math.sin(A))",
        "math.log(2 + A * A, 2)",
        "math.exp(-math.abs(A))",
        "((2 + math.abs(A)) ^ math.sin(B))",
        "math.clamp(A, -0.3, 0.7)",
        "((A * 7 + 0.123) % 1.37)",
        "math.fmod(A * 7 + 0.123, 1.37)",
        "math.round(A * 2.3 + 0.123)",
        "(A < 0.217 and B or -A)",
        "((A > 0.217 or not (B > 0.0317)) and 1 or 0.5)",
    ];
    let leaf = prop::sample::select(&["(time * 0.1)", "r", "(bob * 0.01)", "(yRot / 60)", "(xRot / 40)", "0.75"][..])
        .prop_map(String::from);
    let formula = leaf.prop_recursive(3, 12, 2, |inner| {
        (prop::sample::select(&FORMS[..]), inner.clone(), inner)
            .prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b))
    });
    let agree = |formulas: Vec<String>| {
        let scratch = Scratch::new();
        let fields = [".body.x", ".body.y", ".body.xRot", ".body.yRot", ".body.zScale", ":part('').zRot"];
        let assign = |(field, formula): (&str, &String)| format!("self{field} += {formula};");
        scratch.write(
            "a.lua",
            mob("a", "self.body:setRot(0.3, 0, 0)", &fields.into_iter().zip(&formulas).map(assign).collect::<String>()),
        );
        scratch.run("export a.lua -o a.mcaddon", 0);
        let apart = apart([&mut load(scratch.path("a.lua")), &mut load(scratch.path("a.mcaddon"))], "local:a", 6);
        prop_assert!(apart < 1e-3, "{apart}");
        Ok(())
    };
    seeded(16).run(&prop::collection::vec(formula, 6), agree).unwrap();
}

const KNIGHT: &str = "Entities.define('a', { data = { armed = false, lean = 0.25 }, state = 'calm', states = { calm = {}, cross = {} } })";

fn knight(scratch: &Scratch) {
    let layers = "0.4):addLayer({ when = function(e) return e.data.armed end, texture = 'entity/cross' })
      :attach('body', { model = Crest.new(), texture = function(e) return e.state == 'cross' and 'entity/cross' or 'entity/calm' end, offset = { 0, -9, 0 }, scale = 0.5 }))";
    let crest = "local Crest = Model:extend('Crest') function Crest:init() self.body = ModelPart.new(self, 0, 0):addBox(-1, -6, -1, 2, 6, 2):setRot(0.4, 0, 0) end\n";
    let script =
        mob("a", "", "self.body.zRot = entity.data.lean + (entity.state == 'cross' and math.sin(bob * 0.4) or 0)");
    scratch.pack("demo", &[("scripts/a.lua", &(crest.to_owned() + &script.replace("0.4))", layers) + KNIGHT))]);
    for name in ["a", "calm", "cross"] {
        scratch.write(
            &format!("demo/textures/entity/{name}.png"),
            crate::support::png(64, 32, |_, _| [9, 9, name.len() as u8, 255]),
        );
    }
}

fn data_and_states_become_variables_that_change_layers() {
    let scratch = Scratch::new();
    knight(&scratch);
    scratch.run("export demo -o a.mcaddon", 0);
    let (mut here, mut there) = (load(scratch.path("demo")), load(scratch.path("a.mcaddon")));
    let mut state = here.content().spawn(1, "demo:a").unwrap();
    state.age = 3.0;
    let plain = drawn(&mut there, &state, 0.0);
    assert!(distance(&plain, &drawn(&mut here, &state, 0.0)) < 1e-4 && plain.len() == 12);
    for (key, value) in [("armed", Value::from(true)), ("lean", (-0.5).into())] {
        state.data.set(key, value.clone());
        state.set_variable(&format!("variable.{key}"), value);
    }
    state.set_state(Some(&"cross".into()), 0);
    state.set_variable("variable.state", "cross");
    let cross = drawn(&mut there, &state, 0.0);
    assert!(distance(&cross, &drawn(&mut here, &state, 0.0)) < 1e-4 && cross.len() == 18);
    let worn =
        |sets: &str| scratch.run(&format!("dump a.mcaddon {sets}"), 0).json()["quads"][11]["texture"].to_string();
    assert!(worn("").contains("calm") && worn("--set variable.state=cross").contains("cross"));
}

/// The angles about x of a clip's keys for `body`, in degrees.
fn pitches(scratch: &Scratch, clip: &str) -> Vec<(f32, f32)> {
    let file: serde_json::Value = serde_json::from_str(&text(scratch, "a.animation.json")).unwrap();
    let keys =
        file["animations"][format!("animation.a.{clip}")]["bones"]["body"]["rotation"].as_object().unwrap().clone();
    keys.into_iter().map(|(time, angles)| (time.parse().unwrap(), angles[0].as_f64().unwrap() as f32)).collect()
}

fn an_applied_clip_is_exact_in_code_and_not_doubled_in_keyframes() {
    let keys = json!({ "0.0": [5, 0, 0], "0.5": { "pre": [20, 0, 0], "post": [-10, 0, 9] }, "1.0": { "post": [5, 0, 0], "lerp_mode": "catmullrom" } });
    let clip =
        json!({ "loop": true, "bones": { "body": { "rotation": keys, "scale": { "0": [1, 1, 1], "1": [1, 2, 1] } } } });
    let (scratch, clips) = (Scratch::new(), json!({ "animations": { "animation.nod": clip } }).to_string());
    scratch.pack(
        "demo",
        &[
            ("scripts/a.lua", &mob("a", "", "self:applyClip('animation.nod', bob / 20, 1 - r / 2)")),
            ("animations/a.json", &clips),
        ],
    );
    scratch.write("demo/textures/entity/a.png", crate::support::png(64, 32, |_, _| [9; 4]));
    scratch.run("export demo -o a.mcaddon", 0);
    assert!(apart([&mut load(scratch.path("demo")), &mut load(scratch.path("a.mcaddon"))], "demo:a", 30) < 2e-3);
    scratch.run("export demo -o a.animation.json", 0);
    let most = pitches(&scratch, "nod").iter().map(|key| key.1).fold(0.0, f32::max);
    assert!((most - 20.0).abs() < 0.5, "{most}");
}

fn a_frames_scale_and_part_factors_go_with_the_mob() {
    let frame = json!({ "size": [1, 2], "scale": 1.5, "rig": "std:quadruped", "entities": ["demo:a"], "parts": { "torso": [2, 1, 0.5] } });
    let limbs = "for _, name in { 'head', 'leg0', 'leg1', 'leg2', 'leg3' } do self[name] = ModelPart.new(self) end";
    for counting in ["", "calls += 1"] {
        let anim = format!("{counting} self.body.xScale = 1 + r * 0.2 self:part('').y = math.sin(time * 0.5) * r");
        let (scratch, script) = (Scratch::new(), "local calls = 0\n".to_owned() + &mob("a", limbs, &anim));
        scratch.pack("demo", &[("scripts/a.lua", &script), ("data/demo/stature/frames/big.json", &frame.to_string())]);
        scratch.write("demo/textures/entity/a.png", crate::support::png(64, 32, |_, _| [9; 4]));
        scratch.run("export demo -o a.mcaddon", 0);
        let (mut here, mut there) = (load(scratch.path("demo")), load(scratch.path("a.mcaddon")));
        assert!(apart([&mut here, &mut there], "demo:a", 12) < 0.01);
        let state = here.content().spawn(1, "demo:a").unwrap();
        assert!(drawn(&mut here, &state, 0.0).iter().any(|middle| (middle.x - 0.75).abs() < 1e-3));
        assert_says(scratch.run("export demo -o a.geo.json", 0).stderr, &["frame and its part factors"]);
    }
}

fn a_mob_that_does_not_compile_still_walks() {
    let scratch = Scratch::new();
    scratch.write(
        "a.lua",
        "local calls = 0\n".to_owned() + &mob("a", "", "calls += 1 self.body.xRot = 0.5 + math.sin(time * 0.5) * r"),
    );
    assert_says(scratch.run("export a.lua -o a.mcaddon", 0).stderr, &["only walks and idles", "a.lua:7"]);
    let (mut here, mut there) = (load(scratch.path("a.lua")), load(scratch.path("a.mcaddon")));
    assert!(apart([&mut here, &mut there], "local:a", 30) < 0.02);
    for file in ["out/A.java", "out/A.cpp", "out/a.html"] {
        scratch.run(&format!("export a.lua -o {file}"), 0);
        assert!(text(&scratch, file).contains("curve(CURVE"), "{file}");
    }
}

fn baked_walks_loop_and_keep_few_keys() {
    let scratch = Scratch::new();
    for (formula, seconds) in [
        ("math.sin(time * 0.47) * r", Some(0.6684)),
        ("math.sin(time * 0.6) * r + math.cos(bob * 0.15) * 0.4", Some(2.0944)),
        ("(time * 0.3) % (2 * math.pi)", Some(std::f32::consts::FRAC_PI_3)),
        ("math.sin(time * 0.61) * r + math.sin(bob * 0.013)", None),
    ] {
        scratch.write("a.lua", mob("a", "", &format!("self.body.xRot = {formula}")));
        scratch.run("export a.lua -o a.animation.json", 0);
        let keys = pitches(&scratch, "walk");
        let ((_, first), (length, last)) = (keys[0], keys[keys.len() - 1]);
        assert!(((last - first) / 360.0 - ((last - first) / 360.0).round()).abs() < 1e-4, "{formula}: {keys:?}");
        assert!(seconds.is_none_or(|seconds| (length - seconds).abs() < 2e-3), "{formula}: {length}");
        assert!(keys.windows(2).all(|pair| (pair[0].1 - pair[1].1).abs() <= 20.0), "{keys:?}");
        // A steady turn needs only those that keep it under 20 degrees, of 126 samples.
        assert!(!formula.contains('%') || keys.len() <= 36, "{keys:?}");
    }
}

fn a_project_holds_layers_and_further_bakes() {
    let scratch = Scratch::new();
    knight(&scratch);
    scratch.run("export demo -o b.bbmodel --bake rage:state=cross,data.list=[1,2],data.lean=0", 0);
    let (mut here, mut there) = (load(scratch.path("demo")), load(scratch.path("b.bbmodel")));
    let mut state = here.content().spawn(1, "demo:a").unwrap();
    state.set_state(Some(&"cross".into()), 0);
    state.data.set("lean", 0.0);
    state.age = 5.0;
    let mut played = there.content().spawn(1, there.content().geometry_kind("local:b").unwrap()).unwrap();
    played.clips_mut().push(PlayingClip::new("animation.a.rage", 0.25));
    let (here, there) = (drawn(&mut here, &state, 0.0), drawn(&mut there, &played, 0.0));
    assert!(distance(&here, &there) < 0.01, "{here:?} {there:?}");
    let project: serde_json::Value = serde_json::from_str(&text(&scratch, "b.bbmodel")).unwrap();
    let hidden =
        project["elements"].as_array().unwrap().iter().filter(|element| element["visibility"] == false).count();
    assert_eq!((project["textures"].as_array().unwrap().len(), hidden), (4, 2));
}

fn goals_become_the_games_nearest() {
    let scratch = Scratch::new();
    let goals = "local goals = require('std:goals') Entities.define('a', { health = 33, goals = { goals.flee({ type = 'a', range = 4 }),
      goals.attack({ damage = 7 }), goals.follow({ when = function() end }) } })";
    scratch.pack("demo", &[("scripts/a.lua", &(mob("a", "", "") + goals))]);
    assert_says(scratch.run("export demo -o a.mcaddon", 0).stderr, &["nothing like these goals: `demo:a follow`"]);
    let files = unzipped(&scratch, "a.mcaddon");
    let entity: serde_json::Value = serde_json::from_slice(&files["bp/entities/demo.a.json"]).unwrap();
    let component = |name: &str| &entity["minecraft:entity"]["components"][format!("minecraft:{name}")];
    assert_eq!(
        [&component("health")["max"], &component("attack")["damage"], &component("behavior.melee_attack")["priority"]],
        [33, 7, 2]
    );
    assert_eq!(component("behavior.avoid_mob_type")["entity_types"][0]["max_dist"], 4);
    scratch.run("export demo -o b.mcaddon", 0);
    assert!(files == unzipped(&scratch, "b.mcaddon"), "a new export must update the old");
}

fn a_class_unwraps_faces_of_any_uvs_anew() {
    let scratch = Scratch::new();
    let init = "self.body:addBox(0, 0, 0, 2, 2, 2, { uv = { front = { 10, 10, 12, 12, rotation = 90 } } })";
    scratch.pack("demo", &[("scripts/a.lua", &mob("a", init, ""))]);
    scratch.write("demo/textures/entity/a.png", crate::support::png(64, 32, |x, y| [x as u8, y as u8, 0, 255]));
    scratch.run("export demo -o A.java", 0);
    assert_says(
        text(&scratch, "A.java"),
        &[".texOffs(0, 32).addBox(0.0F, 0.0F, 0.0F, 2.0F, 2.0F, 2.0F)", "create(mesh, 64, 36)"],
    );
    let image = image::open(scratch.path("A.png")).unwrap().to_rgba8();
    assert_eq!(
        [(5, 7), (2, 34), (3, 34), (0, 34)].map(|at| image[at].0),
        [[5, 7, 0, 255], [10, 11, 0, 255], [10, 10, 0, 255], [0; 4]]
    );
}

fn code_keeps_the_scripts_names_for_its_locals() {
    let scratch = Scratch::new();
    let setup = "local swing, float = math.sin(time) * r, bob % 2 self.body:setRot(swing * 2, -swing, float)";
    scratch.write("a.lua", mob("a", "", setup));
    scratch.run("export a.lua -o A.java", 0);
    let lines = ["float swing = Mth.sin(limbSwing) * limbSwingAmount;", "xRot = swing * 2.0F;", "zRot = float2;"];
    assert_says(text(&scratch, "A.java"), &lines);
}

fn text_from_a_pack_stays_text() {
    const ODD: &str = r#"'"*/\u000a</script><!--\ ../../EVIL(); #"#;
    let init = format!(
        "self.a = ModelPart.new(self, [==[{ODD}]==]):addBox(0, 0, 0, 1, 1, 1) self.class = ModelPart.new(self) self.time = ModelPart.new(self)"
    );
    let anim = format!(
        "local odd = [==[{ODD}]==] self.a.x = entity.data[odd] == odd and 1 or entity.data.r self.class.y, self.time.y = time, r"
    );
    let define = format!(
        "Entities.define('a', {{ tags = {{ [==[{ODD}]==] }}, data = {{ [ [==[{ODD}]==] ] = [==[{ODD}]==], r = 2 }} }})"
    );
    let scratch = Scratch::new();
    scratch.write("a.lua", mob("a", &init, &anim) + &define);
    for file in ["A.java", "A.cpp", "a.html", "a.mcaddon"] {
        scratch.run(&format!("export a.lua -o out/{file}"), 0);
    }
    for file in ["A.java", "A.cpp", "A.h"].map(|file| text(&scratch, &format!("out/{file}"))) {
        assert!(
            !file.contains("EVIL(") && !file.contains("\\u") && file.contains("class_2") && file.contains("EVIL"),
            "{file}"
        );
    }
    let page = text(&scratch, "out/a.html");
    assert_eq!((page.matches("</script").count(), page.matches("<!--").count()), (1, 0));
    assert!(unzipped(&scratch, "out/a.mcaddon").keys().all(|path| !path.contains("EVIL") && !path.contains("..")));
    assert!(apart([&mut load(scratch.path("a.lua")), &mut load(scratch.path("out/a.mcaddon"))], "local:a", 2) < 1e-4);
}

fn each_kind_of_loss_is_one_warning() {
    let scratch = Scratch::new();
    knight(&scratch);
    for (file, losses) in [
        ("b.geo.json", &["holds no animation", "only the base model"][..]),
        ("b.glb", &["keyframes cannot follow", "does not wear as it starts"]),
        ("B.java", &["a class has one texture"]),
        ("b.html", &[]),
    ] {
        let said = scratch.run(&format!("export demo --set state=cross -o {file}"), 0).stderr;
        assert_eq!(said.matches("warning").count(), losses.len(), "{said}");
        assert_says(said, losses);
    }
}

fn a_package_is_checked_and_depends_on_its_files_alone() {
    let scratch = Scratch::new();
    let files = [
        ("scripts/a.lua", &*mob("a", "", "")),
        ("LICENSE", "Ours"),
        (".git/config", "x"),
        ("scripts/a.lua~", "x"),
        ("scripts/a.lua.swp", "x"),
    ];
    scratch.pack("demo", &files);
    assert_says(
        scratch.run("package demo -o demo/one.zip", 0).stderr,
        &["`.git`", "`scripts/a.lua~`", "demo 1.0.0, 3 files"],
    );
    assert_eq!(
        unzipped(&scratch, "demo/one.zip").into_keys().collect::<Vec<_>>(),
        ["LICENSE", "pack.json", "scripts/a.lua"]
    );
    scratch.write("demo/LICENSE", "Ours");
    scratch.run("package demo -o two.zip", 0);
    assert!(std::fs::read(scratch.path("two.zip")).unwrap() == std::fs::read(scratch.path("demo/one.zip")).unwrap());
    assert!(load(scratch.path("two.zip")).content().entity_type("demo:a").is_some());

    assert_says(scratch.run("package demo/scripts/a.lua -o three.zip", 2).stderr, &["the folder of one pack"]);
    scratch.write("demo/scripts/a.lua", mob("a", "", "self.bdy.x = 1"));
    assert_says(scratch.run("package demo -o three.zip", 1).stderr, &["a.lua:6", "nothing is packaged"]);
    assert!(!scratch.path("three.zip").exists());
}
