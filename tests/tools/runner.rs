//! `mobsmith test`. That matchers pass when they should is tested in Lua, in `lua/`.

use super::{Watching, assert_says};
use crate::support::{Scratch, mob};

tests![
    a_failure_shows_its_line_values_and_prints,
    a_runaway_fails_alone,
    tests_share_nothing,
    nothing_passes_by_accident,
    a_broken_file_or_pack_fails_and_the_rest_run,
    junit_is_valid_whatever_the_names_hold,
    edits_leave_the_disk_alone,
    watch_reruns_on_save,
];

const COUNTER: &str = "local ticks = 0
Entities.define('a', { data = {}, tick = function(e)
  ticks = ticks + 1
  e.data.ticks = ticks
  print('tick', ticks)
  assert(not e.data.broken, 'broken tick')
end })";

fn suite(tests: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.pack("demo", &[("scripts/a.lua", &(mob("a", "", "") + COUNTER)), ("tests/a.test.lua", tests)]);
    scratch
}

fn a_failure_shows_its_line_values_and_prints() {
    let scratch = suite(
        "describe('a crab', function() test('has legs', function()
           print('counting \\27[31m') world.spawn('a') world.tick()
           expect({ legs = { 1, 2 }, eyes = 2 }):toEqual({ legs = { 1, 3 }, claws = 2, eyes = 2 })
         end) end)",
    );
    let stdout = scratch.run("test demo", 1).stdout;
    let differences = [".legs[2]: expected 3, got 2", ".claws: expected 2, got nil"];
    assert_says(&stdout, &["FAIL a crab > has legs", "a.test.lua:3", "counting", "tick\t1", "0 passed, 1 failed"]);
    assert_says(&stdout, &differences);
    assert!(!stdout.contains('\x1b') && !stdout.contains(".eyes"), "{stdout}");
}

fn a_runaway_fails_alone() {
    let scratch = suite(
        "test('loops', function() while true do pcall(world.tick, 1e9) end end)
         test('grows', function() local s = 'x' while true do s = s .. s end end)
         test('recurses', function() local function f() return 1 + f() end f() end)
         test('waits', function() world.tick(1e15) end)
         test('fine', function() expect(1):toBe(1) end)",
    );
    let said = ["was stopped", "out of memory", "stack overflow", "`--timeout`", "1 passed, 4 failed"];
    assert_says(scratch.run("test demo --timeout 1", 1).stdout, &said);
}

fn tests_share_nothing() {
    let scratch = suite(
        "local helper, runs = require('./helper'), 0
         for index = 1, 3 do test('run ' .. index, function()
           runs, helper.runs, global = runs + 1, helper.runs + 1, (global or 0) + 1
           local a = world.spawn('a')
           world.tick(2)
           expect({ runs, helper.runs, global, a.id, a.data.ticks }):toEqual({ 1, 1, 1, 1, 2 })
           pack.replace('scripts/a.lua', 'ticks + 1', 'ticks + 5') pack.reload()
           error('drew ' .. math.random())
         end) end",
    );
    scratch.write("demo/tests/helper.lua", "return { runs = 0 }");
    let drawn = |filter: &str| {
        let stdout = scratch.run(&format!("test demo {filter}"), 1).stdout;
        stdout.lines().filter(|line| line.starts_with("error: drew")).map(String::from).collect::<Vec<_>>()
    };
    assert_eq!(drawn(""), vec![drawn("--filter 3").remove(0); 3]);
}

fn nothing_passes_by_accident() {
    let cases = [
        ("", "there are no tests"),
        ("test.skip('later')", "0 passed, 1 skipped"),
        ("test('t', function() world.spawn('a', { data = { broken = true } }) world.tick() end)", "broken tick"),
        (
            "test('t', function() world.spawn('a', { data = { broken = true } }) pcall(world.tick)
               pack.write('scripts/b.lua', '') pack.reload() end)",
            "broken tick",
        ),
        ("test('t', function() pack.write('scripts/a.lua', '=') pack.reload() end)", "scripts/a.lua, line 1"),
        ("test('t', function() test('inner', function() end) end)", "inside a test"),
        ("test('t', function() expect(1).toBe(1) end)", "with a colon"),
        ("test('t', function() expect(1):toEqul(1) end)", "did you mean `toEqual`"),
    ];
    for (tests, message) in cases {
        assert_says(suite(tests).run("test demo", 1).stdout, &[message]);
    }
    let scratch = suite("test('fine', function() end)");
    assert_says(scratch.run("test demo --filter other", 1).stdout, &["none of 1 test has `other`"]);
    scratch.write("demo/tests/llama.test.lua", "test('of another file', function() assert(false) end)");
    scratch.run("test demo --filter a.test.lua", 0);
    scratch.run("test demo --filter tests/a.test.lua", 0);
    scratch.run("test demo --filter ./demo/tests/a.test.lua", 0);
    assert_says(scratch.run("test demo/tests/a.test.lua", 1).stdout, &["is a test, not a pack", "--filter a.test.lua"]);
}

fn a_broken_file_or_pack_fails_and_the_rest_run() {
    let scratch = suite("test('fine', function() end)");
    scratch.pack("base", &[("tests/a.test.lua", "error('a dependency is not tested')")]);
    scratch.run("test demo --with base", 0);
    scratch.write("demo/tests/deep/b.test.lua", "\ntest(");
    scratch.write("demo/scripts/b.lua", "error('at load')");
    assert_says(scratch.run("test demo", 1).stdout, &["deep/b.test.lua:2", "at load", "1 passed, 2 failed"]);
}

fn junit_is_valid_whatever_the_names_hold() {
    let scratch = suite(
        r#"test('<&"]]>\0\27\255\n\239\191\191', function() print('</x>\1') error('<\2>') end)
           test.skip('later') test('fine', function() end)"#,
    );
    scratch.run("test demo --junit out/results.xml", 1);
    let text = std::fs::read_to_string(scratch.path("out/results.xml")).unwrap();
    let xml = roxmltree::Document::parse(&text).unwrap();
    let totals = ["tests", "failures", "skipped"].map(|name| xml.root_element().attribute(name).unwrap());
    let first = xml.descendants().find(|node| node.has_tag_name("testcase")).unwrap();
    assert_eq!(totals, ["3", "1", "1"]);
    assert!(first.attribute("name").unwrap().starts_with("<&\"]]>"), "{text}");
    assert_eq!(first.children().map(|node| node.tag_name().name()).collect::<Vec<_>>(), ["failure", "system-out"]);
}

fn edits_leave_the_disk_alone() {
    let scratch =
        suite("test('t', function() pack.write('scripts/b.lua', '') pack.remove('scripts/a.lua') pack.reload() end)");
    scratch.run("test demo", 0);
    assert!(scratch.path("demo/scripts/a.lua").exists() && !scratch.path("demo/scripts/b.lua").exists());
}

fn watch_reruns_on_save() {
    let scratch = suite("test('t', function() assert(false) end)");
    let watching = Watching::start(&scratch, "test demo");
    while !watching.line().starts_with("failed: ") {}
    scratch.write("demo/tests/a.test.lua", "test('mended', function() end)");
    while watching.line() != "  ok   mended" {}
}
