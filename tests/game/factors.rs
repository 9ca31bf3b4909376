//! Part factors and scales: setting them, easing them, and how they are drawn.

use super::stage::{GIANT, Stage, assert_near};
use mobsmith::glam::Vec3;
use mobsmith::stature::Easing;
use mobsmith::{DrawList, Host, Value, View};

tests![
    the_easing_curves_are_as_documented,
    a_change_starts_from_the_present_value,
    a_part_uses_its_frames_easing_and_stays_positive,
    a_frame_eases_its_box_too,
    easing_is_smooth_between_ticks,
    a_group_resolves_when_it_is_set,
    a_commands_factor_multiplies_its_frames,
    a_factor_multiplies_the_parts_own_scale_and_a_babys,
    factors_reach_armour_and_held_blocks,
    factors_reach_the_bones_of_a_bedrock_model,
    shadows_and_name_tags_follow_the_scale_and_not_the_parts,
    a_missing_path_warns_once_and_does_nothing,
    an_entity_with_nothing_set_has_no_stature,
    a_frame_can_keep_first_person_arms_unscaled,
    bad_commands_are_refused,
];

const FRAME: &str = "data/demo/stature/frames/f.json";

fn giant(files: &[(&str, &str)]) -> (Stage, u64) {
    let mut stage = Stage::new(&[&[GIANT], files].concat());
    let giant = stage.spawn("giant", [0.0; 3]);
    (stage, giant)
}

fn draw(stage: &mut Stage) -> DrawList {
    let mut list = DrawList::default();
    stage.runtime.draw(stage.world.interpolated(1.0), &View::all(), &mut list);
    list
}

/// The extent of what is drawn in the layers that `wanted` picks.
fn drawn_size(stage: &mut Stage, wanted: impl Fn(u32) -> bool) -> Vec3 {
    let list = draw(stage);
    let batches = || list.batches().filter(|batch| wanted(batch.layer()));
    let corners = || batches().flat_map(|batch| batch.world_quads()).flat_map(|(_, _, corners)| corners);
    corners().reduce(Vec3::max).unwrap() - corners().reduce(Vec3::min).unwrap()
}

fn the_easing_curves_are_as_documented() {
    for (easing, halfway) in [(Easing::Linear, 0.5), (Easing::Cubic, 0.875), (Easing::Elastic, 1.015625)] {
        assert_near([0.0, 0.5, 1.0].map(|t| easing.at(t)), [0.0, halfway, 1.0]);
        assert_eq!((easing.at(0.0), easing.at(1.0)), (0.0, 1.0));
    }
}

fn a_change_starts_from_the_present_value() {
    let (mut stage, giant) = giant(&[]);
    stage.run("stature set @e 5 4 linear");
    stage.tick(2);
    stage.run("stature set @e 1 2 linear");
    let scales = [0; 3].map(|_| (stage.stature(giant).scale(), stage.tick(1)).0);
    assert_eq!(scales, [3.0, 2.0, 1.0]);
}

fn a_part_uses_its_frames_easing_and_stays_positive() {
    let (mut stage, giant) = giant(&[(FRAME, r#"{"size": [1, 2], "easing": "elastic"}"#)]);
    stage.run("stature part @e head 3 3 3 20");
    stage.tick(10);
    assert_eq!(stage.stature(giant).factor("hat").x, 2.75, "cubic, with no frame");
    stage.run("stature frame apply @e f");
    stage.run("stature part @e head 16 16 16");
    stage.run("stature part @e head 0.0625 1 1 20");
    let passed = [0; 20].map(|_| (stage.tick(1), stage.stature(giant).factor("head").x).1);
    assert!(passed.iter().all(|&x| x > 0.0) && passed.iter().any(|&x| x < 0.06), "{passed:?}");
    assert_eq!(passed[19], 0.0625);
}

fn a_frame_eases_its_box_too() {
    let (mut stage, giant) = giant(&[(FRAME, r#"{"size": [3, 6], "easing": "linear", "parts": {"head": [3, 3, 3]}}"#)]);
    stage.run("stature frame apply @e f 10");
    stage.tick(5);
    assert_near(stage.world.body(stage.entity(giant)).bounds().max, [1.0, 4.0, 1.0]);
    assert_near(stage.stature(giant).factor("head"), [2.0; 3]);
}

fn easing_is_smooth_between_ticks() {
    let (mut stage, _) = giant(&[]);
    stage.run("stature set @e 5 4 linear");
    let mut scales = Vec::new();
    for _ in 0..5 {
        stage.tick(1);
        scales.extend([0.5, 1.0].map(|partial| stage.world.interpolated(partial)[0].stature().unwrap().scale()));
    }
    assert_eq!(scales, [1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5, 5.0, 5.0, 5.0]);
}

fn a_group_resolves_when_it_is_set() {
    let rig = ("data/demo/stature/rigs/r.json", r#"{"groups": {"head": ["body"]}}"#);
    let (mut stage, _) = giant(&[rig, (FRAME, r#"{"size": [1, 2], "rig": "r"}"#)]);
    stage.run("/stature part @e head 2 3 4");
    stage.run("stature frame apply @e f");
    assert_eq!(stage.run("stature part @e list"), "1 demo:giant: head 2 3 4, hat 2 3 4");
    stage.run("stature part @e head 5 5 5");
    stage.run("stature part @e HAT reset");
    assert_eq!(stage.run("stature part @e list"), "1 demo:giant: head 2 3 4, body 5 5 5");
}

fn a_commands_factor_multiplies_its_frames() {
    let (mut stage, giant) =
        giant(&[(FRAME, r#"{"size": [1, 2], "entities": ["giant"], "parts": {"head": [2, 1, 1]}}"#)]);
    stage.run("stature part @e head 2 2 2");
    assert_near(stage.stature(giant).factor("head"), [4.0, 2.0, 2.0]);
    stage.run("stature part @e reset");
    assert_near(stage.stature(giant).factor("head"), [2.0, 1.0, 1.0]);
}

fn a_factor_multiplies_the_parts_own_scale_and_a_babys() {
    let mut stage = Stage::new(&[("scripts/box.lua", &crate::support::mob("box", "", "self.body.xScale = 3"))]);
    let id = stage.spawn("box", [0.0; 3]);
    stage.run("stature part @e body 2 1 1");
    assert_near(drawn_size(&mut stage, |_| true), [3.0, 0.5, 0.5]);
    stage.world.entity_mut(id).unwrap().young = true;
    stage.run("stature part @e all 1 4 1");
    assert_near(drawn_size(&mut stage, |_| true), [1.5, 1.0, 0.25]);
}

fn factors_reach_armour_and_held_blocks() {
    let (mut stage, giant) = giant(&[("scripts/b.lua", "Blocks.define('b', { textures = { default = 'block/a' } })")]);
    let data = &mut stage.world.entity_mut(giant).unwrap().data;
    data.set("armor", Value::Map([("head".into(), "demo:block/a".into())].into()));
    data.set("held", "demo:b");
    let worn =
        |stage: &mut Stage| [drawn_size(stage, |layer| (1..=4).contains(&layer)), drawn_size(stage, |layer| layer > 4)];
    let [helmet, held] = worn(&mut stage);
    stage.run("stature part @e head 2 2 2");
    stage.run("stature part @e arm.right 3 3 3");
    assert_near(worn(&mut stage)[0], (helmet * 2.0).into());
    assert_near(worn(&mut stage)[1], (held * 3.0).into());
    stage.run("stature channel @e held_item 0.5");
    assert_near(worn(&mut stage)[1], (held * 1.5).into());
}

fn factors_reach_the_bones_of_a_bedrock_model() {
    let geometry = r#"{"format_version": "1.12.0", "minecraft:geometry": [{
        "description": {"identifier": "geometry.post", "texture_width": 16, "texture_height": 16},
        "bones": [{"name": "waist"}, {"name": "leftArm", "parent": "waist",
                   "cubes": [{"origin": [0, 0, 0], "size": [4, 4, 4], "uv": [0, 0]}]}]}]}"#;
    let script = "local Post = Model:extend('Post', { geometry = 'geometry.post' })
        EntityRenderDispatcher.register('post', MobRenderer.new(Post.new()))";
    let frame = r#"{"size": [1, 2], "rig": "std:bedrock_humanoid", "entities": ["post"]}"#;
    let mut stage =
        Stage::new(&[("models/entity/post.geo.json", geometry), ("scripts/post.lua", script), (FRAME, frame)]);
    stage.spawn("post", [0.0; 3]);
    stage.run("stature part @e arm.left 1 2 4");
    assert_near(drawn_size(&mut stage, |_| true), [0.25, 0.5, 1.0]);
}

fn shadows_and_name_tags_follow_the_scale_and_not_the_parts() {
    let (mut stage, giant) = giant(&[]);
    stage.world.entity_mut(giant).unwrap().set_name(Some("Gog"));
    let mut measure = |command| {
        stage.run(command);
        let list = draw(&mut stage);
        (list.shadows()[0].radius, list.name_tags()[0].position.y)
    };
    let (radius, height) = measure("stature reset @e");
    assert_eq!(measure("stature part @e head 3 3 3"), (radius, height));
    let (larger, higher) = measure("stature set @e 2");
    assert!(larger == radius * 2.0 && higher >= height + 1.99);
    assert_eq!(measure("stature channel @e shadow 3").0, radius * 6.0);
}

fn a_missing_path_warns_once_and_does_nothing() {
    let (mut stage, _) = giant(&[]);
    let before = drawn_size(&mut stage, |_| true);
    stage.spawn("giant", [0.0; 3]);
    stage.run("stature part @e no.such 2 2 2");
    assert_eq!([0; 2].map(|_| drawn_size(&mut stage, |_| true)), [before; 2]);
    let warnings: Vec<_> = stage.problems().into_iter().filter(|problem| problem.contains("no.such")).collect();
    assert!(warnings.len() == 1 && warnings[0].starts_with("warning"), "{warnings:#?}");
}

fn an_entity_with_nothing_set_has_no_stature() {
    let (mut stage, giant) = giant(&[]);
    for commands in [&["get @e"][..], &["part @e head 2 2 2", "part @e head reset"], &["set @e 2", "reset @e"]] {
        commands.iter().for_each(|command| drop(stage.run(&format!("stature {command}"))));
        assert_eq!(stage.entity(giant).stature(), None);
    }
    stage.run("stature set @e 2");
    stage.run("stature set @e 1 5");
    stage.tick(6);
    assert_eq!(stage.entity(giant).stature(), None);
}

fn a_frame_can_keep_first_person_arms_unscaled() {
    let (mut stage, giant) = giant(&[(FRAME, r#"{"size": [1, 2], "first_person_arms": true}"#)]);
    stage.run("stature part @e arm.right 1 2 1");
    assert!(stage.stature(giant).scales_first_person_arms());
    stage.run("stature frame apply @e f");
    assert!(!stage.stature(giant).scales_first_person_arms());
}

fn bad_commands_are_refused() {
    let (mut stage, giant) = giant(&[(FRAME, r#"{"size": [1, 2]}"#)]);
    for (command, words) in [
        ("part @e arm..left 1 1 1", "not a part path"),
        ("part @e head 0 1 1", "from 0.0625 to 16"),
        ("part @e head 1 NaN 1", "from 0.0625 to 16"),
        ("part @e head 1 one 1", "`one` is not a number"),
        ("part @e head 1 1 1 1201", "from 0 to 1200"),
        ("part @e head 1 1", "usage: stature part"),
        ("set @e 16.1", "from 0.0625 to 16"),
        ("set @e 2 5 bouncy", "linear, cubic or elastic"),
        ("frame apply @e demo:g", "did you mean `demo:f`"),
        ("channel @e jump -1", "from 0 to"),
        ("get", "this world has none"),
        ("prat", "did you mean `part`"),
        ("", "usage"),
    ] {
        stage.refuses(&format!("stature {command}"), words);
    }
    assert_eq!(stage.entity(giant).stature(), None);
    assert_eq!(stage.run("stature frame list"), "demo:f");
}
