//! From the states of a crowd to the bytes ready for the GPU.

use crate::measure::{BIRDS, Table, alternate, assert_no_errors, birds, percentile, resident_bytes, time};
use crate::native::{self, PARTS};
use crate::userdata::Bound;
use mobsmith::glam::Vec3;
use mobsmith::pack::PackSource;
use mobsmith::{DrawList, EntityState, Runtime, RuntimeBuilder, Value, View};
use std::hint::black_box;
use std::process::{Command, Stdio};

const COUNT: usize = 10_000;
const ROUNDS: usize = 30;

/// Writes the matrices of a crowd.
pub type Contender<'a> = dyn Fn(&[EntityState], &mut [[f32; 12]]) + 'a;

/// Entities that each walk with inputs of their own, which change every frame.
struct Walkers(Vec<EntityState>);

impl Walkers {
    fn step(&mut self) -> &[EntityState] {
        for entity in &mut self.0 {
            entity.limb_swing += 0.27;
            entity.age += 0.33;
            entity.yaw += 0.5;
        }
        &self.0
    }
}

pub struct Crowd {
    runtime: Runtime,
    walkers: Walkers,
    list: DrawList,
}

impl Crowd {
    /// The kinds take turns, so that no two neighbours are alike.
    pub fn new(builder: RuntimeBuilder, kinds: impl Fn(&str) -> bool, count: usize) -> Self {
        let runtime = builder.build().expect("the packs are there");
        let content = runtime.content();
        let kinds: Vec<_> = content.entity_ids().filter(|id| kinds(id)).collect();
        let spawn = |index: usize| {
            let mut entity = content.spawn(index as u64, kinds[index % kinds.len()]).expect("it is listed");
            let own = (index as f64 * 0.618_034).fract() as f32;
            entity.position = Vec3::new((index % 100) as f32, 0.0, (index / 100) as f32);
            (entity.yaw, entity.limb_swing, entity.limb_amount, entity.age) =
                (own * 360.0, own * 50.0, 0.5 + own / 2.0, own * 100.0);
            (entity.head_yaw, entity.head_pitch) = (own * 60.0 - 30.5, own * 30.0 - 15.5);
            entity
        };
        Self { walkers: Walkers((0..count).map(spawn).collect()), runtime, list: DrawList::default() }
    }

    pub fn of_birds(kind: &str, count: usize) -> Self {
        Self::new(birds(), |id| id == kind, count)
    }

    fn of_lua_birds(builder: RuntimeBuilder, count: usize) -> Self {
        Self::new(builder, |id| id == "birds:lua", count)
    }

    pub fn frame(&mut self) -> f64 {
        let entities = self.walkers.step();
        let took = time(|| {
            self.runtime.advance(1.0 / 60.0, entities);
            self.runtime.draw(entities, &View::all(), black_box(&mut self.list));
        });
        assert_no_errors(&self.runtime);
        took
    }

    /// Those of the base models. Layers and attachments are paid for, and not counted.
    fn parts(&mut self) -> usize {
        self.walkers.0.iter().map(|entity| self.runtime.pose(entity).expect("it is loaded").parts().count()).sum()
    }

    fn assert_equals(&mut self, pose: impl FnOnce(&[EntityState], &mut [[f32; 12]])) {
        self.frame();
        let mut theirs = vec![[0.0; 12]; self.walkers.0.len() * PARTS];
        pose(&self.walkers.0, &mut theirs);
        native::assert_same(self.list.batches().next().expect("birds were drawn").matrices(), &theirs);
    }
}

pub fn times(ours: f64, theirs: f64) -> String {
    format!("**{:.2}** times ({ours:.2} ms, {theirs:.2} ms)", ours / theirs)
}

fn as_fast(ours: f64, theirs: f64) -> String {
    format!("**{:.2}** times as fast ({ours:.2} ms, {theirs:.2} ms)", theirs / ours)
}

/// Birds that are posed without the runtime.
pub struct Plain {
    walkers: Walkers,
    out: Vec<[f32; 12]>,
}

impl Plain {
    pub fn new(count: usize) -> Self {
        Self { walkers: Crowd::of_birds("birds:lua", count).walkers, out: vec![[0.0; 12]; count * PARTS] }
    }

    pub fn frame(&mut self, pose: &Contender) -> f64 {
        let entities = self.walkers.step();
        time(|| pose(black_box(entities), black_box(&mut self.out)))
    }
}

pub fn run(table: &mut Table) {
    // First, while no freed memory is there to be used again.
    let mut lua = Crowd::of_birds("birds:lua", COUNT);
    lua.frame();
    let before = resident_bytes();
    let mut large = Crowd::of_birds("birds:lua", 10 * COUNT);
    large.frame();
    let each = resident_bytes().zip(before).map(|(after, before)| (after - before) / (10 * COUNT) as f64);

    let mut plain = Plain::new(COUNT);
    let mut beside_rust =
        |crowd: &mut Crowd| alternate(ROUNDS, [&mut || crowd.frame(), &mut || plain.frame(&native::pose)]);
    lua.assert_equals(native::pose);
    let [ours, theirs] = beside_rust(&mut lua);
    table.row(
        "10,000 Lua birds, one thread",
        "The same bird in plain Rust with glam",
        times(ours, theirs),
        "At most 0.5",
    );

    let [ours, theirs] = beside_rust(&mut large);
    let memory = each.map_or("memory not measured".into(), |bytes| format!("**{bytes:.0}** bytes an entity"));
    let measured = format!("{}; {memory}", times(ours / 10.0, theirs));
    table.row("100,000 Lua birds, for each 10,000", "The Rust bird", measured, "At most 0.75; under 1 KiB");

    let mut bestiary =
        Crowd::new(Runtime::builder().pack(PackSource::bundled()), |id| id.starts_with("bestiary:"), COUNT);
    let [ours, theirs] = beside_rust(&mut bestiary);
    let (ours, theirs) = (ours * 1e6 / bestiary.parts() as f64, theirs * 1e6 / (COUNT * PARTS) as f64);
    let measured = format!("**{:.2}** times ({ours:.1} ns, {theirs:.1} ns)", ours / theirs);
    table.row("10,000 mobs across the whole bestiary, per part", "The Rust bird, per part", measured, "At most 1");

    let mut bedrock = Crowd::of_birds("birds:bedrock", COUNT);
    bedrock.assert_equals(native::pose);
    let [ours, theirs] = beside_rust(&mut bedrock);
    table.row("The bird as a Bedrock entity with Molang clips", "The Rust bird", times(ours, theirs), "At most 0.75");

    let mut dyed = Crowd::of_birds("birds:dyed", COUNT);
    for entity in &mut dyed.walkers.0 {
        let own = f64::from(entity.limb_amount);
        entity.data.set("dye", Value::List(vec![own.into(), 0.5.into(), (1.0 - own).into()]));
    }
    let [ours, theirs] = beside_rust(&mut dyed);
    let work = "Lua birds that each have their own `entity.data`, and a layer tinted by it";
    table.row(work, "The Rust bird", times(ours, theirs), "At most 1");

    let mut interpreted = Crowd::of_lua_birds(birds().compile(false), COUNT);
    interpreted.assert_equals(native::pose);
    let [ours, theirs] = beside_rust(&mut interpreted);
    table.row("10,000 Lua birds that are not compiled", "The Rust bird", times(ours, theirs), "At most 2");

    let bound = Bound::new().expect("the script compiles");
    let usual = |birds: &[EntityState], out: &mut [[f32; 12]]| bound.pose(birds, out).expect("the script runs");
    lua.assert_equals(usual);
    let [ours, theirs] = alternate(ROUNDS, [&mut || lua.frame(), &mut || plain.frame(&usual)]);
    table.row("10,000 Lua birds", "mlua userdata parts, one call per entity", as_fast(ours, theirs), "At least 4");
}

/// Runs `mobsmith bench` in several processes at once, and gives the median frame of the slowest.
fn in_processes(processes: usize, threads: usize) -> f64 {
    let arguments =
        format!("--entity birds:lua --frames 100 --json --count {} --threads {threads}", 10 * COUNT / processes);
    let start = |_| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mobsmith"));
        command
            .args(["bench", BIRDS])
            .args(arguments.split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("it is built")
    };
    let running: Vec<_> = (0..processes).map(start).collect();
    let median = |process: std::process::Child| {
        let report: serde_json::Value = serde_json::from_slice(&process.wait_with_output().ok()?.stdout).ok()?;
        report["frame_ms"]["median"].as_f64()
    };
    running.into_iter().map(|process| median(process).expect("it reports its frames")).fold(0.0, f64::max)
}

pub fn threads(table: &mut Table) {
    let (ours, theirs): (Vec<_>, Vec<_>) = (0..7).map(|_| (in_processes(1, 2), in_processes(2, 1))).unzip();
    let measured = times(percentile(ours, 0.5), percentile(theirs, 0.5));
    table.row("100,000 birds on two threads", "Two processes with half the crowd each", measured, "At most 1.25");

    let [mut one, mut two] = [1, 2].map(|threads| Crowd::of_lua_birds(birds().threads(threads), 10 * COUNT));
    let [ours, theirs] = alternate(ROUNDS, [&mut || two.frame(), &mut || one.frame()]);
    table.row("The same", "One thread", as_fast(ours, theirs), "At least 1.5");

    // All that the second thread then does, it has taken over from the first, as it would from a slow core.
    two.walkers.0.iter_mut().for_each(|entity| entity.id *= 2048);
    let [ours, theirs] = alternate(ROUNDS, [&mut || two.frame(), &mut || one.frame()]);
    table.row("The same when every id falls to one of the two", "One thread", as_fast(ours, theirs), "");
}
