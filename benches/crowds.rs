//! From the states of a crowd to the bytes ready for the GPU.

use crate::measure::{Table, alternate, assert_no_errors, birds, resident_bytes, time};
use crate::native::{self, PARTS};
use crate::userdata::Bound;
use mobsmith::glam::Vec3;
use mobsmith::pack::PackSource;
use mobsmith::{DrawList, EntityState, Runtime, RuntimeBuilder, Value, View};
use std::hint::black_box;

const COUNT: usize = 10_000;
const ROUNDS: usize = 30;

/// Writes the matrices of a crowd.
type Contender<'a> = dyn Fn(&[EntityState], &mut [[f32; 12]]) + 'a;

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

    pub fn frame(&mut self) -> f64 {
        let entities = self.walkers.step();
        let took = time(|| {
            self.runtime.advance(1.0 / 60.0, entities);
            self.runtime.draw(entities, &View::all(), black_box(&mut self.list));
        });
        assert_no_errors(&self.runtime);
        took
    }

    /// Every layer's parts count.
    fn parts_drawn(&self) -> usize {
        self.list.batches().map(|batch| batch.matrices().len()).sum()
    }

    fn assert_equals(&mut self, pose: impl FnOnce(&[EntityState], &mut [[f32; 12]])) {
        self.frame();
        let mut theirs = vec![[0.0; 12]; self.walkers.0.len() * PARTS];
        pose(&self.walkers.0, &mut theirs);
        native::assert_same(self.list.batches().next().expect("birds were drawn").matrices(), &theirs);
    }
}

fn times(ours: f64, theirs: f64) -> String {
    format!("**{:.2}** times ({ours:.2} ms, {theirs:.2} ms)", ours / theirs)
}

fn as_fast(ours: f64, theirs: f64) -> String {
    format!("**{:.2}** times as fast ({ours:.2} ms, {theirs:.2} ms)", theirs / ours)
}

pub fn run(table: &mut Table) {
    // First, while no freed memory is there to be used again.
    let mut lua = Crowd::of_birds("birds:lua", COUNT);
    lua.frame();
    let before = resident_bytes();
    let mut large = Crowd::of_birds("birds:lua", 10 * COUNT);
    large.frame();
    let each = resident_bytes().zip(before).map(|(after, before)| (after - before) / (10 * COUNT) as f64);

    let (mut walkers, mut out) = (Walkers(lua.walkers.0.clone()), vec![[0.0; 12]; COUNT * PARTS]);
    let mut other = |pose: &Contender| {
        let entities = walkers.step();
        time(|| pose(black_box(entities), black_box(&mut out)))
    };
    lua.assert_equals(native::pose);
    let [ours, theirs] = alternate(ROUNDS, [&mut || lua.frame(), &mut || other(&native::pose)]);
    table.row(
        "10,000 Lua birds, one thread",
        "The same bird in plain Rust with glam",
        times(ours, theirs),
        "At most 2",
    );

    let bound = Bound::new().expect("the script compiles");
    let usual = |birds: &[EntityState], out: &mut [[f32; 12]]| bound.pose(birds, out).expect("the script runs");
    lua.assert_equals(usual);
    let [ours, theirs] = alternate(ROUNDS, [&mut || lua.frame(), &mut || other(&usual)]);
    table.row("The same", "mlua userdata parts, one call per entity", as_fast(ours, theirs), "At least 4");

    let mut bedrock = Crowd::of_birds("birds:bedrock", COUNT);
    bedrock.assert_equals(native::pose);
    let [ours, theirs] = alternate(ROUNDS, [&mut || bedrock.frame(), &mut || lua.frame()]);
    table.row("The bird as a Bedrock entity with Molang clips", "The Lua bird", times(ours, theirs), "At most 1.5");

    let mut dyed = Crowd::of_birds("birds:dyed", COUNT);
    let [ours, theirs] = alternate(ROUNDS, [&mut || dyed.frame(), &mut || lua.frame()]);
    table.row(
        "The Lua bird reading `entity.data`, with a tinted layer",
        "The Lua bird",
        times(ours, theirs),
        "At most 2",
    );
    for entity in &mut dyed.walkers.0 {
        let own = f64::from(entity.limb_amount);
        entity.data.set("dye", Value::List(vec![own.into(), 0.5.into(), (1.0 - own).into()]));
    }
    let [ours, theirs] = alternate(ROUNDS, [&mut || dyed.frame(), &mut || lua.frame()]);
    table.row("The same when no two birds have the same data", "The Lua bird", times(ours, theirs), "At most 2");

    let mut bestiary =
        Crowd::new(Runtime::builder().pack(PackSource::bundled()), |id| id.starts_with("bestiary:"), COUNT);
    let [ours, theirs] = alternate(ROUNDS, [&mut || bestiary.frame(), &mut || lua.frame()]);
    let [ours, theirs] = [(ours, &bestiary), (theirs, &lua)].map(|(ms, crowd)| ms * 1e6 / crowd.parts_drawn() as f64);
    let measured = format!("**{:.2}** times ({ours:.1} ns, {theirs:.1} ns)", ours / theirs);
    table.row("10,000 mobs across the whole bestiary, per part", "The Lua bird, per part", measured, "At most 2");

    let [ours, theirs] = alternate(ROUNDS / 3, [&mut || large.frame(), &mut || lua.frame()]);
    let memory = each.map_or("memory not measured".into(), |bytes| format!("**{bytes:.0}** bytes an entity"));
    table.row("100,000 birds", "10,000", format!("{}; {memory}", times(ours, theirs)), "At most 13; under 1 KiB");

    let mut threaded = Crowd::new(birds().threads(2), |id| id == "birds:lua", 10 * COUNT);
    let [ours, theirs] = alternate(ROUNDS / 3, [&mut || threaded.frame(), &mut || large.frame()]);
    table.row("100,000 birds on two threads", "One thread", as_fast(ours, theirs), "At least 1.5");
}
