//! Ten times the work should cost about ten times as much.

use crate::loading::{mobsmith, write};
use crate::measure::{Table, assert_no_errors, percentile, time};
use mobsmith::pack::{MemoryFiles, PackSource};
use mobsmith::world::World;
use mobsmith::{DrawList, Runtime, View};

fn mob(id: &str, options: &str) -> String {
    format!(
        "local Mob = Model:extend('Mob')
        function Mob:init() self.body = ModelPart.new(self, 0, 0):addBox(-4, -8, -4, 8, 8, 8):setPos(0, 24, 0) end
        EntityRenderDispatcher.register('{id}', MobRenderer.new(Mob.new()))
        Entities.define('{id}', {{ {options} }})\n"
    )
}

fn pack(id: &str, depends: &str, path: &str, text: &str) -> (MemoryFiles, PackSource) {
    let files = MemoryFiles::new();
    files.write("pack.json", format!(r#"{{"id": "{id}", "version": "1.0.0", "depends": {{{depends}}}}}"#));
    files.write(path, text);
    (files.clone(), PackSource::memory(id, files))
}

fn of_script(text: &str) -> Runtime {
    Runtime::builder().pack(pack("demo", "", "scripts/a.lua", text).1).build().expect("it is in memory")
}

/// `work` gives the milliseconds that a count takes. The two counts take turns.
fn row(table: &mut Table, what: &str, count: usize, work: impl Fn(usize) -> f64) {
    let (small, large): (Vec<_>, Vec<_>) = (0..5).map(|_| (work(count / 10), work(count))).unzip();
    let [small, large] = [small, large].map(|times| percentile(times, 0.5));
    let measured = format!("**{:.1}** times ({large:.0} ms, {small:.1} ms)", large / small);
    table.row(&what.replace('N', &count.to_string()), &(count / 10).to_string(), measured, "At most 15");
}

fn breaking_save(count: usize) -> f64 {
    let (base, source) = pack("base", "", "lib/n.lua", "return 1");
    let script = mob("a", "health = require('base:n') + 1");
    let users = (0..count).map(|index| pack(&format!("p{index}"), r#""base": "^1""#, "scripts/a.lua", &script).1);
    let mut runtime = users.fold(Runtime::builder().pack(source), |all, one| all.pack(one)).build().expect("they load");
    base.write("lib/n.lua", "return {}");
    time(|| assert_eq!(runtime.reload().map(|reload| reload.refused.len()), Some(count)))
}

fn misspelt_ids(count: usize) -> f64 {
    let one = |index| mob(&format!("creature{index}"), "") + &format!("Entities.define('craeture{index}', {{}})");
    let script: String = (0..count).map(|index| format!("do {} end\n", one(index))).collect();
    time(|| assert!(of_script(&script).diagnostics().count() >= count))
}

fn missing_textures(count: usize) -> f64 {
    let material = "EntityRenderDispatcher.get('a'):setMaterial { texture = function(e) return 'lost' .. e.id end }";
    let mut runtime = of_script(&(mob("a", "") + material));
    let crowd: Vec<_> = (0..count as u64).filter_map(|id| runtime.content().spawn(id, "demo:a")).collect();
    time(|| runtime.draw(&crowd, &View::all(), &mut DrawList::default()))
}

fn tests(count: usize, in_one_file: bool) -> f64 {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let test = |index| {
        format!("test('{index}', function() local m = world.spawn('m{index}') world.tick() assert(m.data.n) end)\n")
    };
    let script = |index| mob(&format!("m{index}"), "tick = function(e) e.data.n = 1 end");
    if in_one_file {
        write(&folder.path().join("demo/scripts/m.lua"), &script(0));
        write(&folder.path().join("demo/tests/m.test.lua"), &test(0).repeat(count));
    }
    for index in (0..count).filter(|_| !in_one_file) {
        write(&folder.path().join(format!("demo/scripts/m{index}.lua")), &script(index));
        write(&folder.path().join(format!("demo/tests/m{index}.test.lua")), &test(index));
    }
    mobsmith(&["test", "demo"], folder.path()).expect("the tests pass")
}

/// One tick of entities that each change their data, and then make this call.
fn calls(count: usize, call: &str) -> f64 {
    let mut runtime =
        of_script(&mob("a", &format!("tick = function(e) e.data.n = e.age if e.age > 1 then {call} end end")));
    let mut world = World::flat(runtime.content().clone());
    world.command(&mut runtime, &format!("spawn demo:a {count}")).expect("the world has room");
    (0..2).for_each(|_| world.tick(&mut runtime));
    let took = time(|| world.tick(&mut runtime));
    assert_no_errors(&runtime);
    took
}

pub fn run(table: &mut Table) {
    row(table, "One save that breaks N packs", 300, breaking_save);
    row(table, "Loading N misspelt ids", 2000, misspelt_ids);
    row(table, "A frame that names N missing textures", 10_000, missing_textures);
    row(table, "N mobs with a test each", 300, |count| tests(count, false));
    row(table, "N tests in one file", 3000, |count| tests(count, true));
    for (name, call) in [
        ("world.command", "world.command('data ' .. e.id .. ' n')"),
        ("entity:damage", "e:damage(1)"),
        ("entity:remove", "e:remove()"),
        ("world.near", "world.near(e, 3)"),
        ("world.shoot", "world.shoot({ from = { e.x, 0.2, e.z }, direction = { 1, 0, 0 }, attacker = e })"),
    ] {
        row(table, &format!("N entities that call `{name}`"), 10_000, |count| calls(count, call));
    }
}
