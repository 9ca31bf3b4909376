//! The runner reuses a file's VM, and loads only the scripts that a test needs. No test may be able to tell.

use super::assert_says;
use crate::support::{Scratch, mob};

tests![a_test_leaves_no_mark_on_its_file, scripts_find_libraries_as_a_whole_load_leaves_them, the_timeout_stops_a_step];

/// On one thread, so that each test follows the last in the same VM.
#[track_caller]
fn passes(scratch: &Scratch, count: usize) {
    let ran = crate::support::Ran::from(
        scratch.command().args(["test", "demo"]).env("RAYON_NUM_THREADS", "1").output().unwrap(),
    );
    assert_says(ran.stdout, &[&format!("ok: {count} passed")]);
}

fn a_test_leaves_no_mark_on_its_file() {
    let marks = [
        ("local n = 0", "n += 1 return n == 1"),
        ("local t = { deep = { 0 } }", "t.deep[1] += 1 return t.deep[1] == 1"),
        ("", "seen = (seen or 0) + 1 return seen == 1"),
        ("local t = {}", "local was = getmetatable(t) setmetatable(t, {}) return not was"),
        ("local t = {}", "local was = table.isfrozen(t) table.freeze(t) return not was"),
        ("local b = buffer.create(1)", "buffer.writeu8(b, 0, buffer.readu8(b, 0) + 1) return buffer.readu8(b, 0) == 1"),
        ("local go = coroutine.wrap(function() for i = 1, 9 do coroutine.yield(i) end end)", "return go() == 1"),
        ("local go = ('a b'):gmatch('%a')", "return go() == 'a'"),
        ("local shared = require('shared')", "shared.n += 1 return shared.n == 1"),
        ("", "local shared = require('shared') shared.n += 1 return shared.n == 1"),
        ("local a = world.spawn('a')", "a.health -= 1 return a.health == 19"),
        ("", "local a = world.spawn('a') local was = a.data.n a.data.n = 1 return not was"),
    ];
    let scratch = Scratch::new();
    scratch.pack("demo", &[("scripts/a.lua", &mob("a", "", "")), ("lib/shared.lua", "return { n = 0 }")]);
    for (index, (before, mark)) in marks.iter().enumerate() {
        let tests = "for i = 1, 3 do test('run ' .. i, function() assert(isFirst()) end) end";
        scratch.write(
            &format!("demo/tests/{index}.test.lua"),
            format!("{before}\nlocal function isFirst() {mark} end\n{tests}"),
        );
    }
    passes(&scratch, 3 * marks.len());
}

fn scripts_find_libraries_as_a_whole_load_leaves_them() {
    let script = |id: &str, at_load: &str| {
        let tick =
            "tick = function(e) shared.ticks += 1 e.data.seen = { names, ticks, #shared.names, shared.ticks } end";
        let start =
            format!("local shared = require('shared') {at_load} local names, ticks = #shared.names, shared.ticks");
        format!("{start}\n{}Entities.define('{id}', {{ {tick} }})", mob(id, "", ""))
    };
    let tests = "test('the first alone', function()
        local a = world.spawn('a') world.tick() expect(a.data.seen):toEqual({ 0, 0, 1, 1 }) end)
      test('one that loads after a tick', function()
        world.spawn('a') world.tick(2) local c = world.spawn('c') world.tick() expect(c.data.seen):toEqual({ 1, 0, 1, 4 }) end)";
    let (scratch, [a, b, c]) =
        (Scratch::new(), [script("a", ""), script("b", "shared.names[1] = 'b'"), script("c", "")]);
    let library = ("lib/shared.lua", "return { names = {}, ticks = 0 }");
    scratch.pack(
        "demo",
        &[("scripts/a.lua", &a), ("scripts/b.lua", &b), ("scripts/c.lua", &c), library, ("tests/a.test.lua", tests)],
    );
    passes(&scratch, 2);
}

fn the_timeout_stops_a_step() {
    let slow = mob("a", "", "") + "Entities.define('a', { tick = function() for _ = 1, 2e6 do end end })";
    let test = "test('steps', function() world.spawn('a') while true do world.command('step 1200') end end)";
    let scratch = Scratch::new();
    scratch.pack("demo", &[("scripts/a.lua", &slow), ("tests/a.test.lua", test)]);
    assert_says(scratch.run("test demo --timeout 1", 1).stdout, &["`--timeout` sets"]);
}
