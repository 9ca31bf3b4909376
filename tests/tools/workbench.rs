//! `print`, `lua`, `check --motion`, coverage, strips of frames and `types`.

use super::{Report, assert_says, cube};
use crate::support::{Scratch, mob};

tests![
    print_shows_contents_and_counts_repeats,
    lua_is_only_for_a_test_in_its_own_pack,
    check_names_the_part_and_the_inputs_of_bad_motion,
    coverage_lists_what_no_test_ran,
    types_touches_only_its_folder,
    [gpu] a_strip_has_a_frame_for_each_step,
    a_step_in_a_test_is_a_whole_tick,
    measuring_motion_keeps_to_a_tests_timeout,
    a_part_that_draws_nothing_has_no_bounds,
    a_baked_clip_keeps_the_games_clocks,
];

fn print_shows_contents_and_counts_repeats() {
    let scratch = Scratch::new();
    let script = "local loop = { 1 } loop.self = loop
        print({ legs = { 1, 'two' } }, loop, setmetatable({}, { __tostring = function() return 'mine' end }))
        for i = 1, 50 do print('tick') print('tock') end
        print('end')";
    let test = "test('a', function() print(world.spawn('a', { x = 2, data = { n = 1 } })) error('no') end)";
    scratch.pack("demo", &[("scripts/a.lua", &(cube("a") + script)), ("tests/a.test.lua", test)]);
    let ran = scratch.run("test demo", 1);
    assert_says(
        &ran.stderr,
        &[r#"{ legs = { 1, "two" } }"#, "self = { ... }", "mine", "tick (49 more times)", "tock (49 more"],
    );
    assert_eq!(ran.stderr.lines().count(), 6, "{}", ran.stderr);
    assert_says(&ran.stdout, &["demo:a #1 { x = 2, y = 0, z = 0, health = 20, data = { n = 1 } }"]);
}

fn lua_is_only_for_a_test_in_its_own_pack() {
    let scratch = Scratch::new();
    let script = "Commands.register('door', { run = function() return world.command('lua @other 1') end })
        Entities.define('a', { tick = function(a) a.data.why = tostring(select(2, pcall(world.command, 'mobsmith:lua 1'))) end })";
    let tests = r#"local function refuses(command, text) expect(function() world.command(command) end):toThrow(text) end
        test('runs', function()
          local a = world.spawn('a')
          world.command('lua #' .. a.id .. ' it.health = 7; kept = 3')
          expect(a.health):toBe(7)
          expect(world.command('lua kept + 1, "x"')):toBe('4\tx')
          refuses('lua 1 +', 'syntax error')
          refuses('lua world.spwn()', 'spwn')
          refuses('lua while true do end', 'stopped')
          refuses('lua #99 it', 'no entity')
        end)
        test('has no door', function()
          local a = world.spawn('a')
          world.tick()
          expect(tostring(a.data.why)):toContain('only be run from the console')
          refuses('door', 'only be run from the console')
          refuses('lua world.command("lua @other 1")', 'only be run from the console')
          refuses('lua @other 1', 'its own pack')
          expect(world.command('lua #' .. world.spawn('other:b').id .. ' world.data.secret')):toBe('nil')
        end)"#;
    scratch.pack("demo", &[("scripts/a.lua", &(cube("a") + script)), ("tests/a.test.lua", tests)]);
    scratch
        .pack("other", &[("scripts/b.lua", &(cube("b") + "Events.on('spawn', function() world.data.secret = 1 end)"))]);
    scratch.run("test demo other", 0);
}

fn check_names_the_part_and_the_inputs_of_bad_motion() {
    let scratch = Scratch::new();
    let arm = "self.arm = ModelPart.new(self, 0, 0):addBox(0, 0, 0, 4, 4, 4):setPos(8, 18, 0)";
    let wrong =
        "if entity.state == 'angry' then self.body.y += 4 self.arm.x = 0 self.arm.zRot = bob % 30 < 15 and 0 or 1 end";
    let scripts = [
        mob("bad", arm, wrong) + "Entities.define('bad', { state = 'calm', states = { calm = {}, angry = {} } })",
        cube("snail") + "Entities.define('snail', { tags = { 'glides' } })",
    ];
    scratch.pack("demo", &[("scripts/a.lua", &scripts[0]), ("scripts/b.lua", &scripts[1])]);
    assert!(Report::of(&scratch, "demo", 0).warnings.is_empty());
    let found = Report::of(&scratch, "demo --motion --deny-warnings", 1).warnings;
    assert_eq!(found.len(), 4, "{found:#?}");
    assert_says(&found[0], &["a.lua:3: `body` of `demo:bad` slides", "0.25 blocks a tick, with r=1"]);
    assert_says(&found[1], &["`body` of `demo:bad` sinks 0.25", "state=angry"]);
    assert_says(&found[2], &["a.lua:4: `arm` of `demo:bad` pops by 1.00", "bob=15.00"]);
    assert_says(&found[3], &["`arm` of `demo:bad` passes", "into `body`"]);
}

fn coverage_lists_what_no_test_ran() {
    let scratch = Scratch::new();
    let script = mob("a", "", "\nif r > 0 then\nself.body.xRot = 1\nelse\nself.body.xRot = 2\nend\n")
        + "Entities.define('a', { hurt = function(a)\n  a.health = 1\n\n  a.x = 1\nend })";
    let test = "test('walks', function() world.spawn('a'):pose({ r = 1 }) expect(require('sum')(1)):toBe(2) end)";
    let files = [("lib/sum.lua", "return function(n)\nreturn n + 1\nend"), ("lib/unused.lua", "local a = 1\nreturn a")];
    scratch.pack("demo", &[&files[..], &[("scripts/a.lua", &script), ("tests/a.test.lua", test)]].concat());
    let stdout = scratch.run("test demo --coverage", 0).stdout.replace('\\', "/");
    assert_says(&stdout, &["demo/scripts/a.lua: 10, 15-17\n", "demo/lib/unused.lua: 1-2\n", "wrote lcov.info"]);
    assert!(!stdout.contains("sum.lua"), "{stdout}");
    let lcov = std::fs::read_to_string(scratch.path("lcov.info")).unwrap().replace('\\', "/");
    assert_says(lcov, &["SF:demo/lib/sum.lua\nDA:1,1\nDA:2,1\nLH:2\nLF:2\nend_of_record\n", "DA:10,0\n"]);
}

fn types_touches_only_its_folder() {
    let scratch = Scratch::new();
    scratch.run("new demo", 0);
    let read = |name: &str| std::fs::read_to_string(scratch.path(name)).unwrap();
    let (types, fresh) = ("demo/.mobsmith/types/test.lua", read("demo/.mobsmith/types/test.lua"));
    [types, "demo/.luarc.json", "demo/scripts/crab.lua"].iter().for_each(|name| drop(scratch.write(name, "old")));
    std::fs::remove_dir_all(scratch.path("demo/.vscode")).unwrap();
    assert_says(scratch.run("types demo", 0).stdout, &["wrote 1 file"]);
    assert_eq!([types, "demo/.luarc.json", "demo/scripts/crab.lua"].map(read), [&*fresh, "old", "old"]);
    assert!(!scratch.path("demo/.vscode").exists());
    assert_says(scratch.run("types demo", 0).stdout, &["up to date"]);
    assert_says(scratch.run("types", 2).stderr, &["no pack.json"]);
}

fn a_strip_has_a_frame_for_each_step() {
    let scratch = Scratch::new();
    let test = "test('a', function() world.spawn('a') snapshot('a', { frames = 3, every = 5, size = 40 }) end)";
    let script = mob("a", "", "self.body.visible = bob ~= 5");
    scratch.pack("demo", &[("scripts/a.lua", &script), ("tests/a.test.lua", test)]);
    scratch.run("test demo --update", 0);
    let strip = image::open(scratch.path("demo/tests/snapshots/a.png")).unwrap().into_rgba8();
    assert_eq!(strip.dimensions(), (120, 40));
    assert_eq!([20, 60, 100].map(|x| strip.get_pixel(x, 20).0[3]), [255, 0, 255]);
}

fn a_step_in_a_test_is_a_whole_tick() {
    let scratch = Scratch::new();
    let init = "function self:advance(e, dt) e.anim.t = (e.anim.t or 0) + dt end";
    let test = "test('a', function()
        local a = world.spawn('a')
        world.command('step 20')
        expect(a:pose().body.x):toBeCloseTo(1)
      end)";
    scratch.pack(
        "demo",
        &[("scripts/a.lua", &mob("a", init, "self.body.x = entity.anim.t or 0")), ("tests/a.test.lua", test)],
    );
    scratch.run("test demo", 0);
}

fn measuring_motion_keeps_to_a_tests_timeout() {
    let scratch = Scratch::new();
    let init = "self.arm = ModelPart.new(self, 0, 0)
      for i = 1, 200 do self.body:addBox(0, 0, 0, 4, 4, 4, i / 999) self.arm:addBox(0, 20, 0, 4, 4, 4, i / 999) end";
    let test = "test('a', function() world.spawn('a'):motion() end)";
    scratch.pack("demo", &[("scripts/a.lua", &mob("a", init, "")), ("tests/a.test.lua", test)]);
    let ran = scratch.run("test demo --timeout 1", 1);
    assert_says(ran.stdout + &ran.stderr, &["that `--timeout` sets"]);
}

fn a_part_that_draws_nothing_has_no_bounds() {
    let scratch = Scratch::new();
    let test = "test('a', function() expect(world.spawn('a'):bounds({ part = 'body' })):toBeNil() end)";
    scratch.pack("demo", &[("scripts/a.lua", &mob("a", "", "self.body.skipDraw = true")), ("tests/a.test.lua", test)]);
    scratch.run("test demo", 0);
}

fn a_baked_clip_keeps_the_games_clocks() {
    let scratch = Scratch::new();
    let script = mob("a", "", "self.body.x = entity.stateTicks self.body.xRot = math.cos(0.6662 * time)")
        + "Entities.define('a', { state = 'calm', states = { calm = {} } })";
    scratch.pack("demo", &[("scripts/a.lua", &script)]);
    scratch.run("export demo --entity a --bake adult:r=1,state=calm --bake baby:r=1,young=true -o a.animation.json", 0);
    let file: serde_json::Value =
        serde_json::from_slice(&std::fs::read(scratch.path("a.animation.json")).unwrap()).unwrap();
    let clip = |name| file["animations"].as_object().unwrap().iter().find(|(id, _)| id.ends_with(name)).unwrap().1;
    let stride = std::f64::consts::TAU / 0.6662 / 20.0;
    assert!((clip("baby")["animation_length"].as_f64().unwrap() - stride / 3.0).abs() < 0.01, "{file}");
    assert!(clip("adult")["bones"]["body"]["position"].as_object().unwrap().len() > 1, "{file}");
}
