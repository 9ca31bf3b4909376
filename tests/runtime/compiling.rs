//! Compiled drawing callbacks: what compiles, what does not and why, and that Lua would have given the same.

use super::fixture::*;
use crate::support::{Scratch, mob, seeded};
use crate::twins::{self, Twins};
use mobsmith::pack::PackSource;
use mobsmith::{EntityState, PlayingClip, Runtime};
use proptest::prelude::*;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::Duration;

tests![
    random_scripts_give_the_same_compiled_and_interpreted,
    random_molang_gives_the_same_compiled_and_interpreted,
    every_bundled_mob_compiles_and_gives_the_same,
    every_set_of_instructions_gives_the_same,
    what_authors_write_compiles,
    what_stays_in_lua_says_why_and_where,
    errors_are_the_same_either_way,
    a_few_values_in_a_text_compile_and_many_go_back_to_lua,
    a_table_that_is_replaced_every_tick_goes_back_to_lua,
    checking_for_changes_runs_no_script,
    anim_that_does_not_fit_a_column_lives_in_lua,
    anim_outlives_a_snapshot_and_a_move_to_lua,
    a_pose_in_the_middle_of_a_tick_sees_what_that_tick_changed,
    a_reloaded_clip_is_compiled_in_again,
    a_huge_script_stops_at_the_budget,
    many_huge_scripts_leave_small_ones_their_steps,
    an_endless_callback_does_not_hold_up_a_reload,
    check_explains_and_no_compile_switches_it_off,
];

/// More cases than a test has time for: `MOBSMITH_CASES=5000 ./dev test random_scripts`.
fn cases(usual: u32) -> u32 {
    std::env::var("MOBSMITH_CASES").map_or(usual, |cases| cases.parse().unwrap())
}

/// Tries each case, and shows the smallest that fails without its bytes.
#[track_caller]
fn for_random_bytes(cases: u32, check: impl Fn(&[u8]) -> Result<(), String>) {
    let check = |bytes: Vec<u8>| check(&bytes).map_err(TestCaseError::fail);
    if let Err(failure) = seeded(cases).run(&prop::collection::vec(any::<u8>(), 2000), check) {
        panic!("{}", failure.to_string().split("minimal failing input").next().unwrap());
    }
}

fn random_scripts_give_the_same_compiled_and_interpreted() {
    let (count, outcomes) = (cases(80), RefCell::new(BTreeMap::<String, u32>::new()));
    for_random_bytes(count, |bytes| {
        let runtime = twins::lua::try_bytes(bytes)?.compiled;
        let outcome = match (runtime.interpreted().pop(), errors(&runtime).pop()) {
            (Some(why), _) => why.reason,
            (None, Some(error)) => format!("error: {}", error.message()),
            (None, None) => "compiled".into(),
        };
        *outcomes.borrow_mut().entry(outcome).or_default() += 1;
        Ok(())
    });
    // Or it would be comparing Lua with Lua, or one model at rest with another.
    let outcomes = outcomes.into_inner();
    assert!(outcomes["compiled"] > count / 2 && outcomes.keys().any(|key| key.starts_with("error")), "{outcomes:#?}");
}

fn random_molang_gives_the_same_compiled_and_interpreted() {
    for_random_bytes(cases(150), |bytes| {
        twins::molang::try_bytes(bytes).map(|twins| assert_no_errors(&twins.compiled))
    });
}

/// Entities of these types in turn, each with inputs of its own.
fn walking(runtime: &Runtime, kinds: &[String], count: usize) -> Vec<EntityState> {
    let one = |index: usize| {
        let (mut entity, own) = (spawn(runtime, index as u64, &kinds[index % kinds.len()]), index as f32 * 0.618 % 1.0);
        (entity.limb_swing, entity.limb_amount, entity.age) =
            (own * 50.0, (own * 3.0 % 1.2 - 0.2).max(0.0), own * 900.0);
        (entity.head_yaw, entity.head_pitch, entity.yaw) = (own * 90.0 - 45.0, 20.0 - own * 30.0, own * 700.0);
        (entity.young, entity.on_ground, entity.attack_time) = (index % 7 == 3, index % 3 != 1, own * 5.0 % 1.0);
        entity
    };
    (0..count).map(one).collect()
}

fn bundled(compiles: bool) -> Runtime {
    Runtime::builder().pack(PackSource::bundled()).compile(compiles).build().unwrap()
}

fn every_bundled_mob_compiles_and_gives_the_same() {
    let mut twins = Twins { compiled: bundled(true), interpreted: bundled(false), tolerance: 1e-5 };
    let mut crowd = walking(&twins.compiled, &entities(&twins.compiled), 500);
    for _ in 0..3 {
        crowd.iter_mut().for_each(|entity| entity.age += 3.3);
        twins.advance(0.1, &crowd);
        twins.compare(&crowd).unwrap();
    }
    assert_eq!(twins.compiled.interpreted(), []);
    assert!(twins.interpreted.interpreted().len() >= 20);
    assert_no_errors(&twins.compiled);
}

/// The other tests run on the best set that this processor has. This holds the plainest to Lua, and to scalar matrices.
fn every_set_of_instructions_gives_the_same() {
    mobsmith::simd::with_baseline(every_bundled_mob_compiles_and_gives_the_same);
    mobsmith::simd::with_baseline(super::posing::vector_matrices_equal_scalar_ones);
    mobsmith::simd::with_baseline(|| {
        for_random_bytes(8, |bytes| twins::lua::try_bytes(bytes).and(twins::molang::try_bytes(bytes)).map(drop));
    });
}

const CLIP: &str = r#"{"format_version": "1.8.0", "animations": {"animation.hop": {
  "loop": true, "bones": {"body": {"position": {"0": [0, 0, 0], "1": [0, 8, 0], "2": [0, 0, 0]}}}}}}"#;

/// Compares a small crowd, some of which have data.
#[track_caller]
fn compared(text: &str) -> (Twins, Vec<EntityState>) {
    let mut twins = Twins::new(&[("scripts/a.lua", text), ("animations/a.json", CLIP)]);
    let mut crowd = walking(&twins.compiled, &["demo:a".into()], 20);
    crowd.iter_mut().step_by(2).for_each(|entity| entity.data.set("move", "hop"));
    crowd[5].clips_mut().push(PlayingClip::new("animation.hop", 0.5));
    twins.advance(0.05, &crowd);
    twins.compare(&crowd).unwrap_or_else(|difference| panic!("{text}\n{difference}"));
    (twins, crowd)
}

fn what_authors_write_compiles() {
    let branches: String = (0..200).map(|n| format!("if bob > {} then self.body.x += 0.1 end ", n * 4)).collect();
    let bodies = [
        &branches,
        "if r == 0 then return end self.body.x = r",
        "self.body.x = (entity.id * 1000003 * 7919) % 100 + (entity.age % 10 < 6 and 1 or 0)",
        "self.body.x = math.sin(entity.id * 12.9898) * 43758.5453 % 1",
        "local x = r for _ = 1, 30 do x = math.sin(x * 100) end self.body.x = x",
        "for _, part in ipairs(self.parts) do part.y += r end",
        "for name, by in pairs(self.moves) do self.body[name] = by * r end",
        "Model.setupAnim(self) self:part('body'):setRot(r, 0, bob)",
        "if entity.data.move then self:applyClip('animation.' .. entity.data.move, bob / 20, r) end",
        "self.body.x = entity.maxHealth + entity.stateTicks + (entity.state == 'idle' and 1 or 0)",
        "local function fall(n) return n == 0 and r or fall(n - 1) / 2 end self.body.x = fall(5)",
        "self.body.x = self.moves[entity.data.move or 'x'] or 1",
        "self.body.x = setmetatable({ x = entity.data.x }, { __index = self.moves }).x",
        "self.look.at(self.body, yRot, xRot, -20)",
    ];
    for body in bodies {
        let (twins, _) = compared(&mob("a", "self.moves, self.look = { x = 2, zRot = 1 }, require('std:look')", body));
        assert_eq!(twins.compiled.interpreted(), [], "{body}");
        assert_no_errors(&twins.compiled);
    }
}

#[track_caller]
fn assert_stays_in_lua(runtime: &Runtime, line: usize, reason: &str) {
    let [why] = &runtime.interpreted()[..] else { panic!("`{reason}` is not alone: {:?}", runtime.interpreted()) };
    assert_eq!((why.entity.as_str(), &*why.file, why.line), ("demo:a", "scripts/a.lua", line), "{why}");
    assert!(why.reason.contains(reason), "{why}");
}

fn what_stays_in_lua_says_why_and_where() {
    let cases = [
        ("local n = bob while n > 1 do n /= 2 self.body.x += 1 end", "the length of a loop depends on the entity"),
        ("for _ = 1, entity.id do self.body.x += 1 end", "the length of a loop depends on the entity"),
        ("self.last = r self.body.x = self.last", "it writes to a table that outlives the call"),
        ("Mob = Mob self.body.x = r", "it sets a variable that outlives the call"),
        ("print(r)", "it prints"),
        ("self.body.x = math.random(3, 3)", "`math.random`"),
        ("self.body.x = math.noise(bob)", "it calls `noise`"),
        ("self.body.x = select(2, pcall(math.abs, r))", "it calls `pcall`"),
        ("local function down(n) return n < 1 and n or down(n / 2) end self.body.x = down(bob)", "deep"),
        // The line is the author's, though the loop is in the library.
        ("self.gait.wave(entity.data.parts or {}, 'x', 0, 1)", "the length of a loop depends on the entity"),
    ];
    for (body, reason) in cases {
        let (twins, _) = compared(&mob("a", "self.gait = require('std:gait')", &format!("\n{body}\n")));
        assert_stays_in_lua(&twins.compiled, 7, reason);
        assert_eq!(report(&twins.compiled), "", "it is no warning");
    }
}

fn errors_are_the_same_either_way() {
    let cases = [
        ("self.body.x = entity.data.missing + 1", "arithmetic"),
        ("self.body.x = #entity.data.move", "length of a nil value"),
        ("self.body.x = 1 / (entity.id - 7)", "finite"),
        ("self.body.x = entity.id ~= 7 and 1 or nil", "nil"),
        ("if entity.id == 7 then self.body.xrot = 1 end", "did you mean `xRot`?"),
        ("if entity.id == 7 then self:applyClip('animation.hip', 0) end", "did you mean `animation.hop`?"),
        ("if entity.id == 7 then error('seven') end", "seven"),
    ];
    for (body, words) in cases {
        let mut twins = Twins::new(&[("scripts/a.lua", &mob("a", "", body)), ("animations/a.json", CLIP)]);
        let mut crowd = walking(&twins.compiled, &["demo:a".into()], 20);
        crowd[0].data.set("move", "hop");
        twins.compare(&crowd).unwrap_or_else(|difference| panic!("{body}\n{difference}"));
        assert_reports(&twins.compiled, words);
    }
}

fn a_few_values_in_a_text_compile_and_many_go_back_to_lua() {
    let (mut twins, crowd) = compared(&mob("a", "", "self.body.x = #('n' .. entity.id * 7)"));
    assert_eq!(twins.compiled.interpreted(), []);
    twins.compare(&walking(&twins.compiled, &["demo:a".into()], 300)).unwrap();
    assert_stays_in_lua(&twins.compiled, 6, "more than 64 different values");
    twins.compare(&crowd).unwrap();
}

const CLOCK: &str = "function self:advance(entity, dt) entity.anim.t = (entity.anim.t or entity.id) + dt end";

fn with_tick(top: &str, init: &str, anim: &str, tick: &str) -> String {
    format!("{top} {}Entities.define('a', {{ tick = function(entity) {tick} end }})", mob("a", init, anim))
}

fn a_table_that_is_replaced_every_tick_goes_back_to_lua() {
    for (tick, compiles) in [("wind.x += 1", true), ("wind = { x = wind.x + 1 }", false)] {
        let (mut twins, crowd) = compared(&with_tick("local wind = { x = 0 }", "", "self.body.x = wind.x", tick));
        for _ in 0..40 {
            twins.tick(&crowd);
            twins.compare(&crowd).unwrap();
        }
        assert_eq!(body_x(&mut twins.compiled, "demo:a"), 40.0);
        assert_eq!(twins.compiled.interpreted().is_empty(), compiles, "{tick}");
    }
}

fn checking_for_changes_runs_no_script() {
    let top = "local box = { wind = setmetatable({ x = 3 }, { __eq = function() print('compared') return true end }) }";
    let tick = "box.wind = setmetatable({ x = 4 }, getmetatable(box.wind))";
    let (mut twins, crowd) = compared(&with_tick(top, "", "self.body.x = box.wind.x", tick));
    twins.tick(&crowd);
    assert_eq!(body_x(&mut twins.compiled, "demo:a"), 4.0);
    assert!(twins.compiled.take_printed().is_empty());
}

fn anim_that_does_not_fit_a_column_lives_in_lua() {
    let advance = "function self:advance(entity) entity.anim.list = entity.data.list or entity.anim.list end";
    let (mut twins, mut crowd) =
        compared(&mob("a", advance, "self.body.x = entity.anim.list and entity.anim.list[1] or 0"));
    for list in [vec![5.into()].into(), mobsmith::Value::Nil] {
        crowd[3].data.set("list", list);
        twins.advance(0.05, &crowd);
        twins.compare(&crowd).unwrap();
        assert_eq!(twins.compiled.pose(&crowd[3]).unwrap().part("body").unwrap().pose.position.x, 5.0);
    }
    assert_eq!(twins.compiled.interpreted(), []);
}

fn anim_outlives_a_snapshot_and_a_move_to_lua() {
    let anim = "self.body.x = entity.anim.t if state.prints then print() end";
    let (mut twins, crowd) = compared(&with_tick("local state = {}", CLOCK, anim, "state.prints = {}"));
    let seconds = |twins: &mut Twins| twins.compiled.pose(&crowd[2]).unwrap().part("body").unwrap().pose.position.x;
    let saved = twins.compiled.snapshot(&crowd);
    twins.compiled.advance(1.0, &crowd);
    assert_eq!(seconds(&mut twins), 3.05);
    twins.compiled.restore(&mut List(crowd.clone()), &saved);
    assert_eq!((seconds(&mut twins), twins.compiled.interpreted()), (2.05, vec![]));
    twins.tick(&crowd);
    twins.advance(0.5, &crowd);
    twins.compare(&crowd).unwrap();
    assert_eq!(seconds(&mut twins), 2.55);
    assert_stays_in_lua(&twins.compiled, 6, "it prints");
}

fn a_pose_in_the_middle_of_a_tick_sees_what_that_tick_changed() {
    let tick = "for x = 16, 48, 16 do wind.x = x print(math.round((entity:locate('body')) - entity.x)) end";
    let (mut twins, crowd) = compared(&with_tick("local wind = { x = 0 }", "", "self.body.x = wind.x", tick));
    twins.tick(&crowd);
    assert_no_errors(&twins.compiled);
    assert_eq!(Vec::from_iter(twins.compiled.take_printed().into_iter().map(|line| line.text)), ["1", "2", "3"]);
    assert_eq!(twins.compiled.interpreted(), []);
}

fn a_reloaded_clip_is_compiled_in_again() {
    let pack =
        demo(&[("scripts/a.lua", &mob("a", "", "self:applyClip('animation.hop', 1)")), ("animations/a.json", CLIP)]);
    let mut runtime = load(&[&pack]);
    assert_eq!(body_x(&mut runtime, "demo:a"), 0.0);
    pack.write("animations/a.json", CLIP.replace("[0, 8, 0]", "[8, 0, 0]"));
    runtime.reload().unwrap();
    assert_eq!((body_x(&mut runtime, "demo:a"), runtime.interpreted()), (8.0, vec![]));
}

const HUGE: &str = "for _ = 1, 200000 do self.body.x += 1 end";

fn a_huge_script_stops_at_the_budget() {
    // Each doubles something at every turn: the paths, the conditions, the calls, a text.
    let doubling = [
        "local t = { '' } for i = 1, 60 do t = bob % i < 1 and { t[1] .. 'a' } or { t[1] .. 'b' } end",
        "local on = false for i = 1, 2000 do on = on ~= (bob % i < 1) end self.body.visible = on",
        "local function f(n) return n == 0 and r or f(n - 1) + f(n - 1) end self.body.x = f(20)",
        "local text = 'ab' for _ = 1, 40 do text ..= text end",
        "while true do end",
    ];
    for body in doubling {
        assert_eq!(script(&mob("a", "", body)).interpreted().len(), 1, "{body}");
    }
    let mut runtime = script(&mob("a", "", HUGE));
    assert_stays_in_lua(&runtime, 6, "the limit of 100000 steps");
    assert_eq!(body_x(&mut runtime, "demo:a"), 200_000.0);
}

fn many_huge_scripts_leave_small_ones_their_steps() {
    let huge: String = (0..8).map(|n| mob(&format!("huge{n}"), "", HUGE)).collect();
    let interpreted = script(&(huge + &mob("small", "", "self.body.x = r"))).interpreted();
    assert_eq!(interpreted.len(), 8);
    assert!(interpreted[7].reason.contains("the limit of 10000 steps"), "{}", interpreted[7]);
}

/// It would hang if the reload waited for the callback's own limit.
fn an_endless_callback_does_not_hold_up_a_reload() {
    let pack = demo(&[("scripts/a.lua", &mob("a", "", ""))]);
    let patient = limits(|limits| limits.callback_time = Duration::from_secs(86_400));
    let mut runtime = builder(&[&pack]).limits(patient).build().unwrap();
    pack.write("scripts/a.lua", mob("a", "", "print() while true do end"));
    assert_eq!(runtime.reload().unwrap().applied.len(), 1);
    assert_stays_in_lua(&runtime, 6, "it prints");
}

fn check_explains_and_no_compile_switches_it_off() {
    let scratch = Scratch::new();
    scratch.pack(
        "demo",
        &[("scripts/a.lua", &mob("a", "", "self.r = r")), ("scripts/b.lua", &mob("b", "", "self.body.x = r"))],
    );
    let reason = "it writes to a table that outlives the call";
    let why = serde_json::json!([{ "entity": "demo:a", "pack": "demo", "file": "scripts/a.lua", "line": 6, "reason": reason }]);
    assert_eq!(scratch.run("check demo --json", 0).json()["interpreted"], why);
    let explained = scratch.run("check demo --explain", 0).stdout;
    assert!(explained.starts_with(&format!("`demo:a` stays in Lua: {reason} (demo/scripts/a.lua:6)\n")), "{explained}");
    assert!(!scratch.run("check demo", 0).stdout.contains("stays in Lua"));
    let off = scratch.run("check demo --json --no-compile", 0).json();
    assert_eq!(off["interpreted"][1]["reason"], "compiling is switched off");
}
