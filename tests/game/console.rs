//! The console's commands and their completion.

use super::stage::{Stage, assert_near, cube_mob};
use crate::support::seeded;
use mobsmith::Host;
use mobsmith::block::Side;
use mobsmith::glam::IVec3;
use proptest::prelude::*;
use std::cell::RefCell;

tests![
    spawn_takes_a_count_a_place_and_data,
    selectors_pick_entities,
    data_is_shown_and_set,
    coordinates_may_be_relative,
    pause_and_step_hold_time,
    packs_add_commands,
    reload_picks_up_an_edit,
    mistakes_are_explained,
    completion_follows_each_commands_grammar,
    no_line_panics,
];

fn stage() -> Stage {
    let command = "Commands.register('herd', { help = 'Spawns cats', run = function(count)
        for _ = 1, tonumber(count) do world.spawn('cat') end return 'herded' end })";
    let cat = cube_mob("cat", "data = { lives = 9 }");
    let dog =
        cube_mob("dog", "tick = function(e) if e.data.bark then e.data.bark = nil; world.command('herd 1') end end");
    Stage::with_player(&[("scripts/cat.lua", &cat), ("scripts/dog.lua", &dog), ("scripts/herd.lua", command)])
}

fn spawn_takes_a_count_a_place_and_data() {
    let mut stage = stage();
    assert_eq!(stage.run("spawn cat"), "spawned demo:cat, id 2");
    assert!(stage.entity(2).position.z > 3.0 && stage.entity(2).yaw.abs() > 179.0, "ahead, facing the player");
    stage.fill([18, 0, -2], [22, 0, 2], "meadow:stone");
    stage.run(r#"/spawn demo:cat 5 20 1 0 {"name": "Tom Cat", "toys": [1, 2]}"#);
    assert_near(stage.entity(3).position, [20.0, 1.0, 0.0]);
    assert!((4..8).all(|id| stage.entity(id).position.y == 1.0 && stage.entity(id).position.x != 20.0));
    assert_eq!(stage.run("data 7"), r#"7 demo:cat: {"lives": 9, "name": "Tom Cat", "toys": [1, 2]}"#);
}

fn selectors_pick_entities() {
    let mut stage = stage();
    ["cat 9 0 0", "dog 5 0 0", "cat 7 0 0"].iter().for_each(|what| drop(stage.run(&format!("spawn {what}"))));
    for (selector, ids) in
        [("@s", "1"), ("@n", "3"), ("@e", "1234"), ("@e[type=cat]", "24"), ("@n[type=demo:cat]", "4"), ("2", "2")]
    {
        assert_eq!(stage.run(&format!("data {selector}")).lines().map(|line| &line[..1]).collect::<String>(), ids);
    }
    assert_eq!(stage.run("kill @e"), "killed 3 entities");
    stage.refuses("kill @n", "no entity matches");
    stage.tick(20);
    assert_eq!(stage.world.entity_count(), 1);
}

fn data_is_shown_and_set() {
    let mut stage = stage();
    stage.run("spawn cat 12");
    for (value, shown) in
        [("3.5", "3.5"), ("true", "true"), ("two words", "\"two words\""), (r#"{"a": [1]}"#, r#"{"a": [1]}"#)]
    {
        stage.run(&format!("data @e[type=cat] lives {value}"));
        assert_eq!(stage.run("data 2 lives"), format!("2 demo:cat: {shown}"));
    }
    stage.run("data 2 lives null");
    assert_eq!(stage.run("data 2"), "2 demo:cat: {}");
    assert!(stage.run("data @e").ends_with("and 3 more"));
    stage.refuses(&format!("data 2 long {}", "x".repeat(70_000)), "64 KiB");
    let nested = |levels| format!("{}1{}", r#"["]", "#.repeat(levels), "]".repeat(levels));
    stage.refuses(&format!("data 2 deep {}", nested(32)), "nested");
    stage.refuses(&format!(r#"spawn cat {{"deep": {}}}"#, nested(126)), "nested");
    stage.run(&format!("data 2 deep {}", nested(31)));
    stage.run(&format!(r#"data 2 art "{}""#, "[".repeat(40)));
}

fn coordinates_may_be_relative() {
    let mut stage = stage();
    stage.run("tp -4.5 0 ~2");
    stage.run("setblock ~ ~3 ~-1 log west");
    assert_eq!(stage.world.block(IVec3::new(-5, 3, 1)), Ok(Some(("meadow:log".into(), Side::West))));
    stage.run("spawn cat 30 0 30");
    stage.run("tp @n @s");
    assert_near(stage.entity(2).position, [-4.5, 0.0, 2.5]);
}

fn pause_and_step_hold_time() {
    let mut stage = stage();
    let mut after = |command: &str, seconds| {
        let start = stage.world.ticks();
        stage.run(command);
        stage.world.advance(&mut stage.runtime, seconds);
        stage.world.ticks() - start
    };
    assert_eq!([after("pause", 0.2), after("step", 0.2), after("step 7", 0.2), after("pause", 0.2)], [0, 1, 7, 4]);
    assert_eq!(after("help", 60.0), 5, "a long stall is not caught up on");
    assert!(Host::command(&mut stage.world, "step 1200").is_err(), "a script could stall every frame");
}

fn packs_add_commands() {
    let mut stage = stage();
    assert_eq!(stage.run("herd 2"), "herded");
    assert!(stage.run("help").lines().any(|line| line == "herd      Spawns cats"));
    assert_eq!(stage.run("help herd"), "herd: Spawns cats");
    assert!(stage.run("packs").lines().any(|line| line == "demo 1.0.0"));
    stage.run(r#"spawn dog {"bark": true}"#);
    stage.tick(1);
    assert_eq!(stage.world.entity_count(), 5, "a script's command has run by the end of its tick");
}

fn reload_picks_up_an_edit() {
    let mut stage = stage();
    stage.files.write("scripts/fox.lua", cube_mob("fox", ""));
    stage.run("reload");
    crate::support::wait_for("the reload", || stage.runtime.update());
    assert_eq!(stage.run("spawn fox"), "spawned demo:fox, id 2");
}

fn mistakes_are_explained() {
    let mut stage = stage();
    for (command, words) in [
        ("spwan cat", "did you mean `spawn`"),
        ("help kil", "did you mean `kill`"),
        ("hred", "did you mean `herd`"),
        ("", "`help` lists them"),
        ("spawn demo:cta", "did you mean `demo:cat`"),
        ("spawn cta", "did you mean `cat`"),
        ("spawn cat 0", "above 0"),
        ("spawn cat {lives", "not valid JSON"),
        ("spawn cat 1 2", "usage: spawn <type>"),
        ("kill", "usage: kill <targets>"),
        ("kill 99", "no entity has the id 99"),
        ("kill @x", "is no target"),
        ("tp 0 NaN 0", "`NaN` is not a coordinate"),
        ("setblock 0 0 0 stone up", "is not a facing"),
        ("step 0", "from 1 to 1200"),
    ] {
        stage.refuses(command, words);
    }
    assert_eq!(stage.world.entity_count(), 1);
}

fn completion_follows_each_commands_grammar() {
    let mut stage = stage();
    stage.run("spawn cat");
    for (text, last_words) in [
        ("s", "set setblock spawn stature step"),
        ("/he", "/help /herd"),
        ("spawn ", "demo:cat demo:dog"),
        ("spawn do", "demo:dog"),
        ("kill @", "@e @n @s"),
        ("kill @e[type=c", "@e[type=demo:cat]"),
        ("data @n ", "lives"),
        ("setblock ~ ~ ~ sta", "meadow:stairs"),
        ("setblock ~ ~ ~ log t", "top"),
        ("stature ", "channel frame get part reset set"),
        ("stature frame ", "apply clear list"),
        ("stature part @s arm", "arm.left arm.right"),
        ("stature part @s head ", "reset"),
        ("stature channel @s reach", "stature:reach_block stature:reach_entity"),
        ("stature set @s 2 20 ", "cubic elastic linear"),
        ("pause ", ""),
    ] {
        let lines = stage.world.complete(text);
        let start = text.rfind(' ').map_or(0, |space| space + 1);
        assert!(lines.iter().all(|line| line.starts_with(&text[..start])));
        assert_eq!(lines.iter().map(|line| &line[start..]).collect::<Vec<_>>().join(" "), last_words, "{text}");
    }
}

fn no_line_panics() {
    const NAMES: &[&str] =
        &["data", "help", "kill", "setblock", "spawn", "stature part", "stature set", "tp", "/", "é"];
    const WORDS: &[&str] = &[
        "@e",
        "@s",
        "@e[",
        "@e[type=]",
        "cat",
        "stone",
        "1",
        "2",
        "-1",
        "~",
        "~1e39",
        "{}",
        "{",
        "é\u{a0}",
        "\"\"",
        "",
    ];
    let stage = RefCell::new(stage());
    let line = (prop::sample::select(NAMES), prop::collection::vec(prop::sample::select(WORDS), 0..7));
    let outcome = seeded(1500).run(&line, |(name, words)| {
        let (Stage { world, runtime, .. }, line) = (&mut *stage.borrow_mut(), format!("{name} {}", words.join(" ")));
        world.complete(&line);
        prop_assert!(!world.command(runtime, &line).unwrap_or_else(|error| error.to_string()).is_empty());
        Ok(())
    });
    outcome.unwrap();
}
