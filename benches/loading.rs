//! Reloading, testing and starting up. These have limits of their own, and nothing to stand beside.

use crate::measure::{BESTIARY, BIRDS, Table, assert_no_errors, birds, percentile, resident_bytes, time};
use mobsmith::block::ChunkMesh;
use mobsmith::pack::PackSource;
use mobsmith::world::World;
use mobsmith::{DrawList, Runtime, RuntimeBuilder, View, Watch};
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

pub fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().expect("it is in a folder"))
        .and_then(|()| fs::write(path, text))
        .expect("the folder is ours");
}

/// The birds' script, which is 60 lines and three mobs, under names of its own.
fn script(index: usize) -> String {
    let text = include_str!("packs/birds/scripts/birds.lua");
    ["lua", "dyed", "ticking"]
        .iter()
        .fold(text.into(), |text, name| text.replace(&format!("\"{name}\""), &format!("\"{name}{index}\"")))
}

fn pack_of(scripts: usize) -> tempfile::TempDir {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    write(&folder.path().join("pack.json"), r#"{"id": "many"}"#);
    (0..scripts).for_each(|index| write(&folder.path().join(format!("scripts/{index}.lua")), &script(index)));
    folder
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).expect("the folder is ours");
    for entry in fs::read_dir(from).expect("the pack is there").flatten() {
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name())),
            false => _ = fs::copy(entry.path(), to.join(entry.file_name())).expect("the folder is ours"),
        }
    }
}

/// Saves a pack's first script again and again, and draws one of each mob after each save.
fn saves(table: &mut Table, work: &str, builder: RuntimeBuilder, pack: &Path, count: usize, target: &str) {
    let file = fs::read_dir(pack.join("scripts"))
        .expect("it has scripts")
        .flatten()
        .map(|entry| entry.path())
        .min()
        .expect("it has one");
    let text = fs::read_to_string(&file).expect("it is text");
    let mut runtime = builder.pack(pack).watch(Watch::Events).build().expect("the pack is there");
    let content = runtime.content().clone();
    let crowd: Vec<_> =
        (0..).zip(content.entity_ids().take(200)).filter_map(|(id, kind)| content.spawn(id, kind)).collect();
    drop(content);
    let (mut list, mut live, mut swaps, mut frames, mut settled) =
        (DrawList::default(), Vec::new(), Vec::new(), Vec::new(), None);
    for save in 0..count {
        live.push(time(|| {
            write(&file, &format!("{text}-- {save}\n"));
            swaps.push(runtime.wait(Duration::from_secs(30)).expect("a save reloads").swap_time.as_secs_f64() * 1e3);
        }));
        frames.push(time(|| {
            runtime.advance(0.016, &crowd);
            runtime.draw(&crowd, &View::all(), &mut list);
        }));
        assert_no_errors(&runtime);
        if save == count / 10 {
            settled = resident_bytes();
        }
    }
    let growth = resident_bytes()
        .zip(settled)
        .map_or(String::new(), |(now, then)| format!("; memory {:+.1} MiB", (now - then) / 1048576.0));
    let [live, swap, frame] = [live, swaps, frames].map(|times| percentile(times, 0.95));
    table.row(
        &format!("{work}, {count} saves"),
        "",
        format!("save to live **{live:.0} ms**, swap **{swap:.3} ms**, next frame {frame:.1} ms{growth}"),
        target,
    );
}

pub fn reloading(table: &mut Table) {
    saves(table, "Reloading 20 scripts", Runtime::builder(), pack_of(20).path(), 1000, "100 ms; 2 ms; flat");
    let copy = tempfile::tempdir().expect("there is a temporary folder");
    copy_folder(BESTIARY.as_ref(), copy.path());
    saves(table, "Reloading the bestiary", Runtime::builder(), copy.path(), 60, "100 ms; 2 ms");
    saves(table, "The same with two posing threads", Runtime::builder().threads(2), copy.path(), 60, "");
    if let Some(samples) = std::env::var_os("BEDROCK_PACK") {
        saves(
            table,
            "The same beside Mojang's sample pack",
            Runtime::builder().pack(Path::new(&samples)),
            copy.path(),
            20,
            "",
        );
    }
    let [small, large] = [20, 200].map(|scripts| {
        let folder = pack_of(scripts);
        let (took, runtime) = loads(|| Runtime::builder().pack(folder.path()));
        (took, runtime.usage().iter().map(|pack| pack.memory).sum::<usize>() as f64 / 1048576.0)
    });
    let measured = format!(
        "**{:.1}** times ({:.0} ms, {:.0} ms); heap {:.1} MiB and {:.1} MiB",
        large.0 / small.0,
        large.0,
        small.0,
        large.1,
        small.1
    );
    table.row("Loading 200 scripts", "20 scripts", measured, "In step");
}

/// The median time of a few loads, and the last of them.
fn loads(builder: impl Fn() -> RuntimeBuilder) -> (f64, Runtime) {
    let mut loaded = Vec::new();
    let times = (0..5).map(|_| time(|| loaded.push(builder().build().expect("the pack is there")))).collect();
    loaded.iter().for_each(assert_no_errors);
    (percentile(times, 0.5), loaded.pop().expect("five were made"))
}

pub fn mobsmith(arguments: &[&str], folder: &Path) -> Option<f64> {
    let mut succeeded = false;
    let mut command = Command::new(env!("CARGO_BIN_EXE_mobsmith"));
    let took = time(|| {
        succeeded = command.args(arguments).current_dir(folder).output().is_ok_and(|output| output.status.success())
    });
    succeeded.then_some(took)
}

pub fn testing(table: &mut Table) {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    copy_folder(BIRDS.as_ref(), folder.path());
    let test = |index| {
        format!(
            "test('{index}', function()\n  local bird = world.spawn('ticking')\n  world.tick(5)\n  expect(bird.data.steps):toBeGreaterThan(0)\n  expect(bird:pose({{ r = 1 }}).leftLeg.xRot):toBeCloseTo(-1.4)\nend)\n"
        )
    };
    write(&folder.path().join("tests/many.test.lua"), &(0..1000).map(test).collect::<String>());
    let took = mobsmith(&["test", "."], folder.path()).expect("the tests pass");
    table.row("1,000 small tests, each in a fresh world", "", format!("**{:.2} s**", took / 1e3), "Under 5 s");

    let seconds = 100;
    let crowd =
        format!("test('crowd', function() world.command('spawn birds:ticking 1000') world.tick({}) end)", seconds * 20);
    write(&folder.path().join("tests/many.test.lua"), &crowd);
    let took = mobsmith(&["test", "."], folder.path()).expect("the test passes") / 1e3;
    let measured = format!("**{:.0}** times as fast ({took:.2} s for {seconds} s)", f64::from(seconds) / took);
    table.row("1,000 Lua-ticked mobs in a test, animation and start-up included", "Real time", measured, "At least 50");

    let mut runtime = birds().build().expect("the pack is there");
    let mut world = World::flat(runtime.content().clone());
    world.command(&mut runtime, "spawn birds:ticking 1000").expect("the world has room");
    let tick = percentile((0..600).map(|_| time(|| world.tick(&mut runtime))).collect(), 0.5);
    assert_no_errors(&runtime);
    table.row(
        "A world of 1,000 Lua-ticked mobs",
        "Real time",
        format!("**{:.0}** times as fast ({tick:.2} ms a tick)", 50.0 / tick),
        "At least 50",
    );
}

pub fn starting(table: &mut Table) {
    let (took, runtime) = loads(|| Runtime::builder().pack(PackSource::bundled()));
    table.row("Loading the bundled packs", "", format!("{took:.0} ms"), "");
    let mut world = None;
    let generating = time(|| world = Some(World::meadow(runtime.content().clone(), 1)));
    let (world, mut mesh) = (world.expect("it was just made"), ChunkMesh::default());
    let meshing = time(|| world.chunks().for_each(|chunk| world.mesh_chunk(chunk, &mut mesh)));
    let chunks = world.chunks().count();
    table.row(
        "Generating the bundled world, then meshing it",
        "",
        format!("{generating:.0} ms, then {meshing:.0} ms for {chunks} chunks"),
        "",
    );
    if let Some(samples) = std::env::var_os("BEDROCK_PACK") {
        let (took, runtime) = loads(|| Runtime::builder().pack(Path::new(&samples)));
        table.row(
            "Loading Mojang's whole sample pack",
            "",
            format!("{took:.0} ms for {} entities", runtime.content().entity_ids().count()),
            "",
        );
    }
    let first_frame = || mobsmith(&["play", "--frames", "1"], &std::env::temp_dir());
    let measured =
        (0..3).map(|_| first_frame()).collect::<Option<_>>().map(|times| format!("{:.0} ms", percentile(times, 0.5)));
    table.row(
        "`mobsmith play --frames 1`, start to exit",
        "",
        measured.unwrap_or("not measured: no display".into()),
        "",
    );
}
