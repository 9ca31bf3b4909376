//! Rig and frame files, claims and channels.

use super::stage::{GIANT, Stage, assert_near, cube_mob};
use mobsmith::glam::Vec3;
use mobsmith::stature::{Body, Command, Stature, channel};

tests![
    a_rig_inherits_and_replaces_groups_whole,
    a_bad_rig_is_reported_at_its_line_and_skipped_alone,
    parents_that_form_a_cycle_are_errors,
    the_humanoid_rig_cannot_be_replaced,
    the_quadruped_rig_fits_its_model_and_has_its_head_in_front,
    a_bad_frame_is_reported_at_its_line,
    a_doubtful_frame_loads_with_warnings,
    a_frame_sets_the_box_and_the_eyes,
    hitbox_from_parts_takes_the_largest_factor_on_each_axis,
    a_command_outranks_a_tag_and_a_tag_a_type,
    frames_and_claims_reload_live,
    channels_follow_the_scale_unless_overridden,
    check_warns_of_parts_that_the_model_lacks,
    a_host_needs_no_world,
];

const FRAME: &str = "data/demo/stature/frames/f.json";
const RIG: &str = "data/demo/stature/rigs/r.json";

fn giant_in(frame: &str, more: &[(&str, &str)]) -> (Stage, u64) {
    let mut stage = Stage::new(&[&[GIANT, (FRAME, frame)], more].concat());
    let giant = stage.spawn("giant", [0.0; 3]);
    stage.run("stature frame apply @e demo:f");
    (stage, giant)
}

fn size(stage: &Stage, id: u64) -> Vec3 {
    let bounds = stage.world.body(stage.entity(id)).bounds();
    bounds.max - bounds.min
}

fn rigs(stage: &Stage) -> Vec<&str> {
    stage.runtime.content().stature().rig_ids().map(|id| id.as_str()).filter(|id| id.starts_with("demo:")).collect()
}

fn a_rig_inherits_and_replaces_groups_whole() {
    let base = r#"{"parent": "stature:humanoid", "groups": {"tail": ["tail", "tail.tip"]}}"#;
    let child = r#"{"parent": "demo:z", "groups": {"head": {"paths": ["skull"]}}}"#;
    let frame = r#"{"size": [1, 2], "rig": "demo:r", "regions": [{"part": "head", "multiplier": 2, "tag": "h"}],
        "parts": {"head": [2, 2, 2], "tail": [1, 1, 3], "torso": [2, 1, 1]}}"#;
    let (mut stage, giant) = giant_in(frame, &[(RIG, child), ("data/demo/stature/rigs/z.json", base)]);
    let paths: Vec<_> = stage.stature(giant).factors().map(|(path, _)| &**path).collect();
    assert_eq!(paths, ["body", "skull", "tail", "tail.tip"]);
    assert_eq!(stage.shoot(0.0, 0.1).unwrap().tag.as_deref(), Some("h"), "a group with no box has all of it");
}

fn a_bad_rig_is_reported_at_its_line_and_skipped_alone() {
    for (text, words) in [
        ("{\n\"groups\" {}}", "invalid JSON"),
        ("\n{}", "`groups`"),
        ("{\n\"groups\": []}", "`groups`"),
        ("{\"groups\": {\n\"a\": {\"box\": [0, 0, 0, 1, 1, 1]}}}", "`paths`"),
        ("{\"groups\": {\n\"a\": []}}", "no paths"),
        ("{\"groups\": {\"a\": [\"arm\",\n\"arm..left\"]}}", "not a part path"),
        ("{\"groups\": {\"a\": [\"arm\",\n7]}}", "expected a string"),
        ("{\"groups\": {\"a\": {\"paths\": [\"a\"],\n\"box\": [0, 0, 0, 1, 1]}}}", "not six numbers"),
        ("{\"groups\": {\"a\": {\"paths\": [\"a\"],\n\"box\": [0, 1, 0, 1, 0, 1]}}}", "least y above"),
        ("{\"groups\": {},\n\"parent\": \"demo:god\"}", "did you mean `demo:good`"),
    ] {
        let stage =
            Stage::new(&[GIANT, (RIG, text), ("data/demo/stature/rigs/good.json", r#"{"groups": {"a": [""]}}"#)]);
        stage.reports(&[&format!("error {RIG}:2 "), words]);
        assert_eq!(rigs(&stage), ["demo:good"]);
        assert!(stage.runtime.content().entity_type("demo:giant").is_some());
    }
}

fn parents_that_form_a_cycle_are_errors() {
    let other = ("data/demo/stature/rigs/s.json", r#"{"parent": "demo:r", "groups": {}}"#);
    let stage = Stage::new(&[(RIG, r#"{"parent": "demo:s", "groups": {}}"#), other]);
    stage.reports(&["error", "cycle: demo:r -> demo:s -> demo:r"]);
    assert_eq!(rigs(&stage), [""; 0]);
}

fn the_humanoid_rig_cannot_be_replaced() {
    let usurper = ("data/stature/stature/rigs/humanoid.json", r#"{"groups": {"head": ["body"]}}"#);
    let (stage, giant) = giant_in(r#"{"size": [1, 2], "parts": {"head": [2, 2, 2]}}"#, &[usurper]);
    stage.reports(&["error", "cannot be replaced"]);
    assert_eq!(["hat", "body"].map(|path| stage.stature(giant).factor(path).x), [2.0, 1.0]);
}

fn the_quadruped_rig_fits_its_model_and_has_its_head_in_front() {
    let script = "EntityRenderDispatcher.register('pig', MobRenderer.new(require('std:quadruped').new(6, 0)))";
    let frame = r#"{"size": [1, 1], "rig": "std:quadruped", "entities": ["pig"],
        "regions": [{"part": "head", "multiplier": 2, "tag": "head"}, {"part": "torso", "multiplier": 1, "tag": "torso"}]}"#;
    let mut stage = Stage::new(&[("scripts/pig.lua", script), (FRAME, frame)]);
    stage.runtime.check();
    assert!(!stage.problems().iter().any(|problem| problem.contains("rig")), "{:#?}", stage.problems());
    stage.spawn("pig", [0.0; 3]);
    assert_eq!(stage.shoot(0.0, 0.7).unwrap().tag.as_deref(), Some("head"));
}

fn a_bad_frame_is_reported_at_its_line() {
    for (field, words) in [
        (r#""size": [1]"#, "`size`"),
        (r#""size": [1, 0]"#, "`size`"),
        (r#""scale": 17"#, "`scale` must be from 0.0625 to 16"),
        (r#""easing": "bouncy""#, "`easing`"),
        (r#""eye_height": -1"#, "`eye_height`"),
        (r#""parts": {"head": [1, 1]}"#, "`parts.head`"),
        (r#""parts": {"head": [1, 0, 1]}"#, "a factor"),
        (r#""regions": [{"part": "head", "multiplier": -1, "tag": "a"}]"#, "`multiplier`"),
        (r#""regions": [{"part": "head", "multiplier": 1e300, "tag": "a"}]"#, "`multiplier`"),
        (r#""regions": [{"part": "head", "multiplier": 1, "tag": ""}]"#, "`tag`"),
        (r#""regions": [{"multiplier": 1, "tag": "a"}]"#, "`part`"),
    ] {
        let stage = Stage::new(&[(FRAME, &format!("{{\"size\": [1, 2],\n{field}}}"))]);
        stage.reports(&[&format!("error {FRAME}:2 "), words]);
        assert_eq!(stage.runtime.content().stature().frame_ids().count(), 0);
    }
    Stage::new(&[(FRAME, "{}")]).reports(&["error", "`size`"]);
}

fn a_doubtful_frame_loads_with_warnings() {
    let frame = r#"{"size": [1, 2], "comment": "", "$schema": "", "thresholds": [], "scael": 2, "rig": "demo:absent",
        "parts": {"haed": [2, 2, 2]}, "channels": {"stature:jmup": 2},
        "regions": [{"part": "wing", "multiplier": 9, "tag": "wing"}, {"part": "all", "multiplier": 2, "tag": "any"}]}"#;
    let (mut stage, _) = giant_in(frame, &[]);
    let expected = ["`scale`?", "unknown rig `demo:absent`", "`head`?", "`stature:jump`?", "no group `wing`"];
    expected.iter().for_each(|words| stage.reports(&["warning", words]));
    assert_eq!(stage.problems().iter().filter(|problem| problem.contains(FRAME)).count(), expected.len());
    assert_eq!(stage.shoot(0.0, 1.0).unwrap().tag.as_deref(), Some("any"));
}

fn a_frame_sets_the_box_and_the_eyes() {
    let (mut stage, giant) = giant_in(r#"{"size": [2, 3, 4], "scale": 2, "eye_height": 1.5}"#, &[]);
    assert_near(size(&stage, giant), [4.0, 6.0, 8.0]);
    stage.run("stature set @e 0.25");
    assert_near(size(&stage, giant), [1.0, 1.5, 2.0]);
    assert_eq!((stage.stature(giant).model_scale(), stage.stature(giant).eye_height(Vec3::ONE)), (0.5, 0.75));
    stage.run("stature frame clear @e");
    assert_near(size(&stage, giant), [0.25, 0.5, 0.25]);
    assert_eq!(stage.stature(giant).eye_height(Vec3::splat(4.0)), 0.85);
}

fn hitbox_from_parts_takes_the_largest_factor_on_each_axis() {
    let frame = |flag| {
        let parts = r#"{"head": [2, 0.5, 0.5], "arm.left": [1.5, 3, 0.5]}"#;
        format!(r#"{{"size": [5, 5], "hitbox_from_parts": {flag}, "parts": {parts}}}"#)
    };
    let (stage, giant) = giant_in(&frame(true), &[]);
    assert_near(size(&stage, giant), [2.0, 6.0, 1.0]);
    let (stage, giant) = giant_in(&frame(false), &[]);
    assert_near(size(&stage, giant), [5.0; 3]);
}

fn a_command_outranks_a_tag_and_a_tag_a_type() {
    let (by_type, by_tag) =
        (r#"{"size": [1, 1], "entities": ["demo:giant"]}"#, r##"{"size": [1, 1], "entity_tags": ["#big"]}"##);
    let mut stage = Stage::new(&[
        GIANT,
        ("data/demo/stature/frames/a.json", by_type),
        ("data/demo/stature/frames/c.json", &by_tag.replace('#', "")),
        ("data/demo/stature/frames/b.json", by_tag),
    ]);
    let giant = stage.spawn("giant", [0.0; 3]);
    let frame = |stage: &Stage| stage.stature(giant).frame().unwrap().id().to_string();
    assert_eq!(frame(&stage), "demo:b");
    stage.run("stature frame apply @e a");
    assert_eq!(frame(&stage), "demo:a");
    stage.run("stature reset @e");
    assert_eq!(frame(&stage), "demo:b");
    stage.edit("data/demo/stature/frames/b.json", None);
    assert_eq!(frame(&stage), "demo:c");
    stage.edit("data/demo/stature/frames/c.json", None);
    assert_eq!(frame(&stage), "demo:a");
}

fn frames_and_claims_reload_live() {
    let (mut stage, giant) = giant_in(r#"{"size": [1, 2], "parts": {"head": [2, 2, 2]}}"#, &[]);
    let edited = br#"{"size": [3, 3], "parts": {"torso": [2, 2, 2]}}"#;
    stage.edit(FRAME, Some(edited));
    assert_eq!(["head", "body"].map(|path| stage.stature(giant).factor(path).x), [1.0, 2.0]);
    stage.edit(FRAME, None);
    assert_near(size(&stage, giant), [1.0, 2.0, 1.0]);
    assert!(stage.run("stature get @e").contains("demo:f (not loaded)"));
    stage.edit(FRAME, Some(edited));
    assert_near(size(&stage, giant), [3.0; 3]);
}

fn channels_follow_the_scale_unless_overridden() {
    let frame = r#"{"size": [1, 2], "scale": 4, "channels": {"stature:reach_block": 7}}"#;
    let (mut stage, giant) = giant_in(frame, &[("scripts/c.lua", "Channels.define('weight', 3)")]);
    let read = |stage: &Stage, id| stage.stature(giant).channel(stage.runtime.content().stature(), id).unwrap();
    let ids = [channel::REACH_ENTITY, channel::JUMP, channel::SHADOW, channel::REACH_BLOCK, "demo:weight"];
    assert_eq!(ids.map(|id| read(&stage, id)), [4.0, 2.0, 1.0, 7.0, 64.0]);
    stage.run("stature channel @e reach_block 9");
    stage.run("stature channel @e stature:shadow 0.5");
    assert_eq!((read(&stage, channel::REACH_BLOCK), stage.stature(giant).shadow_scale()), (9.0, 0.5));
    stage.run("stature channel @e reach_block reset");
    assert!(stage.run("stature channel @e list").contains("stature:reach_block 7 (override)"));
    stage.refuses("stature channel @e stature:raech_block 1", "did you mean `stature:reach_block`");
}

fn check_warns_of_parts_that_the_model_lacks() {
    let checked = |fields: &str| {
        let frame = format!(r#"{{"size": [1, 1], "entities": ["demo:box"], {fields}}}"#);
        let rig = r#"{"parent": "stature:humanoid", "groups": {"fin": ["bdoy"]}}"#;
        let mut stage = Stage::new(&[("scripts/box.lua", &cube_mob("box", "")), (FRAME, &frame), (RIG, rig)]);
        stage.runtime.check();
        stage.problems().into_iter().filter(|problem| problem.contains("names parts")).collect::<String>()
    };
    assert!(checked(r#""rig": "demo:r""#).contains("lacks: `bdoy` (did you mean `body`?)"));
    assert!(checked(r#""parts": {"arm.left": [1, 2, 1]}"#).contains("lacks: `left_arm`"));
    assert_eq!(checked(r#""parts": {"torso": [1, 2, 1]}"#), "");
}

fn a_host_needs_no_world() {
    let frame =
        r#"{"size": [1, 2], "entity_tags": ["big"], "regions": [{"part": "head", "multiplier": 3, "tag": "head"}]}"#;
    let runtime = Stage::new(&[(FRAME, frame)]).runtime;
    let (catalog, mut stature) = (runtime.content().stature(), Stature::default());
    stature.refresh(catalog, &"game:ogre".into(), &["big"]);
    let command = Command::parse(&["set", "ogre", "2", "4", "linear"], catalog).unwrap();
    assert_eq!(command.targets(), Some("ogre"));
    command.run(&mut stature, catalog, Vec3::ONE).unwrap();
    stature.advance(2.0);
    let body = Body::new(Vec3::X, 0.0, stature.size(Vec3::ONE), Some(&stature));
    let hit = body.cast(Vec3::new(1.0, 9.0, 0.0), Vec3::NEG_Y, 20.0).unwrap();
    assert_eq!((hit.distance, hit.region.unwrap().multiplier()), (6.0, 3.0));

    let mut sent: Stature = serde_json::from_str(&serde_json::to_string(&stature).unwrap()).unwrap();
    sent.refresh(catalog, &"game:ogre".into(), &["big"]);
    assert_near(sent.size(Vec3::ONE), [2.0, 4.0, 2.0]);
}
