//! A faulty pack is stopped and told why, and the pack beside it lives.

use super::fixture::*;
use crate::support::{mob, png};
use mobsmith::pack::MemoryFiles;
use mobsmith::{Limits, Runtime};
use std::time::Duration;

tests![
    runaways_are_stopped_at_load,
    runaways_are_stopped_while_drawing,
    memory_hogs_are_stopped,
    the_rest_of_a_pack_loads_after_a_runaway,
    each_limit_is_named_when_it_is_passed,
    textures_past_the_packs_limit_are_refused,
    printing_is_throttled,
    bytecode_is_never_loaded,
    scripts_have_globals_of_their_own_and_cannot_change_the_api,
    random_numbers_are_the_same_on_every_run,
];

const RUNAWAYS: [&str; 10] = [
    "local s = string.rep('a', 2^24) local t = table.create(1e5, s) t[1] = s .. 'b' for i = 2, 1e5, 2 do t[i] = t[1] end table.sort(t)",
    "while true do end",
    "while true do pcall(function() while true do end end) end",
    "pcall(function() while true do end end)",
    "coroutine.wrap(function() while true do end end)()",
    "table.sort({ 3, 2, 1 }, function() while true do end end)",
    "xpcall(error, function() while true do end end)",
    "error(setmetatable({}, { __tostring = function() while true do end end }))",
    "while true do table.move({}, 1, 2^31 - 2, 2) end",
    "string.find(string.rep('a', 5000), string.rep('a-', 50) .. 'b')",
];

/// What the pack `bad` is told, once a good pack beside it has been seen to work.
#[track_caller]
fn told(bad: &MemoryFiles, limits: Limits) -> String {
    let good = files_of("good", "", &[("scripts/a.lua", &mob("a", "", "self.body.x = 3"))]);
    let mut runtime: Runtime = builder(&[&good, bad]).limits(limits).build().unwrap();
    runtime.check();
    assert_eq!(body_x(&mut runtime, "good:a"), 3.0, "{}", report(&runtime));
    let errors = errors(&runtime);
    assert!(!errors.is_empty() && errors.iter().all(|error| error.pack() == "bad"), "{}", report(&runtime));
    errors.iter().map(|error| format!("{:?}:{:?} {}\n", error.file(), error.line(), error.message())).collect()
}

fn bad(script: &str) -> MemoryFiles {
    files_of("bad", "", &[("scripts/a.lua", script)])
}

fn runaways_are_stopped_at_load() {
    for code in RUNAWAYS {
        let said = told(&bad(code), limits(|limits| limits.load_time = Duration::from_millis(300)));
        assert!(said.contains("scripts/a.lua") && said.contains("limit of 300ms for a pack's load"), "{code}: {said}");
    }
}

fn runaways_are_stopped_while_drawing() {
    for code in RUNAWAYS {
        let said = told(&bad(&mob("a", "", code)), Limits::default());
        assert!(said.contains("Some(6)") && said.contains("limit of 250ms for a batch"), "{code}: {said}");
    }
}

fn memory_hogs_are_stopped() {
    for code in [
        "local s = string.rep('x', 2^30)",
        "local s = 'x' while true do s = s .. s end",
        "local t = {} for i = 1, 1e9 do t[i] = { i } end",
    ] {
        for script in [code.into(), mob("a", "", code)] {
            let said = told(
                &bad(&script),
                limits(|limits| (limits.lua_heap, limits.callback_time) = (8 << 20, limits.load_time)),
            );
            assert!(said.contains("scripts/a.lua") && said.contains("8 MiB of Lua heap"), "{code}: {said}");
        }
    }
}

fn the_rest_of_a_pack_loads_after_a_runaway() {
    let pack = demo(&[("scripts/a.lua", "while true do end"), ("scripts/b.lua", &mob("b", "", ""))]);
    let runtime =
        builder(&[&pack]).limits(limits(|limits| limits.load_time = Duration::from_millis(500))).build().unwrap();
    assert_eq!((entities(&runtime), errors(&runtime).len()), (vec!["demo:b".into()], 1));
}

fn each_limit_is_named_when_it_is_passed() {
    let small = limits(|limits| {
        (limits.parts, limits.part_depth, limits.cubes) = (40, 8, 100);
        (limits.script_bytes, limits.entity_data, limits.lua_heap) = (2048, 1024, 8 << 20);
    });
    let cases = [
        ("for i = 1, 1e9 do ModelPart.new(self) end", "40 parts"),
        ("local p = self.body for i = 1, 9 do local c = ModelPart.new(self) p:addChild(c) p = c end", "8 levels"),
        ("for i = 1, 1e9 do self.body:addBox(0, 0, 0, 1, 1, 1) end", "100 cubes"),
        ("Entities.define('a', { data = { s = string.rep('x', 1024) } })", "1 KiB"),
        ("local t = {} t.t = t Entities.define('a', { data = t })", "holds itself"),
        ("for i = 1, 1e9 do Tints.define('t', { 1, 1, 1 }) end", "definitions are past the limit of 8 MiB"),
        ("string.rep('a', 2e6):find(string.rep('a', 1e6) .. 'b', 1, true)", "search"),
        ("local function f() return 1 + f() end f()", "stack overflow"),
        (&"-- padding ".repeat(200), "2 KiB"),
        (&format!("local x = {}1", "(".repeat(1500)), "syntax error"),
    ];
    for (init, limit) in cases {
        let said = told(&bad(&mob("a", init, "")), small.clone());
        assert!(said.contains(limit), "{init}: {said}");
    }
}

fn textures_past_the_packs_limit_are_refused() {
    let pack = bad(&mob("a", "", ""));
    for (name, side) in [("a", 32), ("b", 32), ("entity/a", 100)] {
        pack.write(format!("textures/{name}.png"), png(side, side, |_, _| [0; 4]));
    }
    let said = told(&pack, limits(|limits| (limits.texture_side, limits.texture_bytes) = (64, 6 << 10)));
    let lines: Vec<_> = said.lines().collect();
    assert!(
        lines.len() == 2 && lines[0].contains("b.png") && lines[0].contains("6 KiB") && lines[1].contains("64 pixels"),
        "{said}"
    );
}

fn printing_is_throttled() {
    let noisy = demo(&[("scripts/a.lua", "for i = 1, 2000 do print(string.rep('x', 1000)) end")]);
    let mut runtime = load(&[&noisy, &files_of("quiet", "", &[("scripts/a.lua", "print('heard', 1, nil)")])]);
    let printed = runtime.take_printed();
    assert!(printed.len() < 1000 && printed.iter().any(|line| line.text.contains("64 KiB a second")));
    assert_eq!(printed.last().map(|line| (&*line.pack, line.text.as_str())), Some(("quiet", "heard\t1\tnil")));
}

fn bytecode_is_never_loaded() {
    for start in [b"\x06\x03".as_slice(), b"\x1bLua"] {
        let pack = bad("");
        pack.write("scripts/a.lua", [start, b"\x01\x02\x03"].concat());
        assert!(told(&pack, Limits::default()).contains("compiled"));
    }
}

fn scripts_have_globals_of_their_own_and_cannot_change_the_api() {
    let meddler = "mine = 1 _G.shared = 2
      for _, try in ipairs({
        function() ModelPart.new = nil end, function() math.cos = nil end, function() Model.init = error end,
        function() getmetatable('').__index = {} end, function() getmetatable(_G).__index = {} end,
        function() getmetatable(_G).__index.print = nil end, function() world.spawn = nil end,
        function() getmetatable(HumanoidMobRenderer).__index = {} end,
      }) do assert(not pcall(try), 'the API was changed') end
      for _, name in ipairs({ 'io', 'loadstring', 'load', 'dofile', 'getfenv', 'setfenv', 'package' }) do assert(_G[name] == nil, name) end";
    let user = mob("a", "assert(mine == nil and shared == nil)", "self.body.x = math.cos(0)");
    let mut runtime = load(&[&demo(&[("scripts/a.lua", meddler), ("scripts/b.lua", &user)])]);
    assert_no_errors(&runtime);
    assert_eq!(body_x(&mut runtime, "demo:a"), 1.0);
}

fn random_numbers_are_the_same_on_every_run() {
    let first = |before: &str| {
        let files = [("scripts/a.lua", before), ("scripts/b.lua", "print(math.random(), math.random())")];
        load(&[&demo(&files)]).take_printed().remove(0).text
    };
    assert_eq!(first(""), first("math.random()"));
    assert_ne!(first("").split('\t').next(), first("").split('\t').next_back());
}
