//! Plays the adventure headless through random edits, breakages, restarts and actions of the player.
//!
//! Two games get the same edits and actions. Only one is broken, mended and restarted, so any difference between their
//! worlds is state that was lost. So is any change that a reload makes to a world.

mod game;
mod player;

use clap::Parser;
use fastrand::Rng;
use game::{Game, Sources};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<std::alloc::System> = &INSTRUMENTED_SYSTEM;

/// Steps between two comparisons of the worlds, and measurements of the heap.
const ROUND: u32 = 100;
/// How much larger the heap may be in the second half of the run than in the first. Garbage in Lua comes and goes.
const GROWTH: f64 = 1.1;

#[derive(Parser)]
struct Arguments {
    #[arg(long, default_value = "1")]
    seed: u64,
    /// At least 400
    #[arg(long, default_value = "100000", value_parser = clap::value_parser!(u32).range(4 * i64::from(ROUND)..))]
    steps: u32,
}

struct Soak {
    random: Rng,
    sources: Sources,
    calm: Game,
    troubled: Game,
    /// The file that is broken in the troubled game.
    broken: Option<String>,
}

impl Soak {
    /// Gives the kind of step that it took.
    fn step(&mut self) -> &'static str {
        match self.random.u32(..100) {
            0..3 => {
                self.mend();
                let (path, bytes) = self.sources.edit(&mut self.random);
                [&mut self.calm, &mut self.troubled].into_iter().for_each(|game| game.save(&path, &bytes));
                "edits"
            }
            3..6 if self.broken.is_none() => {
                let (path, bytes) = self.sources.breakage(&mut self.random);
                self.troubled.save_broken(&path, &bytes);
                self.calm.reload_in_vain();
                self.broken = Some(path);
                "breakages"
            }
            3..6 => {
                self.mend();
                "mendings"
            }
            6 => {
                self.mend();
                self.troubled.restart(self.random.bool(), self.random.usize(1..=2));
                "restarts"
            }
            _ => {
                let (actions, ticks) = (player::choose(&self.calm.world, &mut self.random), self.random.u32(..4));
                [&mut self.calm, &mut self.troubled].into_iter().for_each(|game| game.play(&actions, ticks));
                "actions"
            }
        }
    }

    fn mend(&mut self) {
        if let Some(path) = self.broken.take() {
            self.troubled.save(&path, &self.sources.0[&path]);
            self.calm.reload_in_vain();
        }
    }

    fn compare(&self, step: u32) {
        let [calm, troubled] = [&self.calm, &self.troubled].map(Game::to_json);
        if let Some(at) = (0..calm.len().max(troubled.len())).find(|&at| calm.get(at) != troubled.get(at)) {
            let around = |json: &[u8]| {
                String::from_utf8_lossy(&json[at.saturating_sub(400)..json.len().min(at + 200)]).into_owned()
            };
            panic!("by step {step} the worlds differ\ncalm:     {}\ntroubled: {}", around(&calm), around(&troubled));
        }
    }
}

fn heap_mib() -> f64 {
    let stats = ALLOCATOR.stats();
    (stats.bytes_allocated - stats.bytes_deallocated) as f64 / f64::from(1 << 20)
}

fn main() {
    let (Arguments { seed, steps }, start, sources) = (Arguments::parse(), Instant::now(), Sources::bundled());
    let (calm, troubled) = (Game::new(&sources, seed), Game::new(&sources, seed));
    let mut soak = Soak { random: Rng::with_seed(seed), sources, calm, troubled, broken: None };
    let (mut counts, mut states, mut heaps) = (BTreeMap::<_, u32>::new(), BTreeSet::new(), [0.0f64; 4]);
    for step in 1..=steps {
        let kind = soak.step();
        *counts.entry(kind).or_default() += 1;
        for (calm, troubled) in soak.calm.world.entities().zip(soak.troubled.world.entities()) {
            assert_eq!(
                (calm.position, calm.velocity),
                (troubled.position, troubled.velocity),
                "step {step}, of {kind}: {calm:?}"
            );
        }
        states.extend(soak.calm.states());
        if step % ROUND == 0 {
            soak.compare(step);
            let quarter = &mut heaps[((step - 1) as usize * 4 / steps as usize).min(3)];
            *quarter = quarter.max(heap_mib());
        }
    }
    println!("seed {seed}: {counts:?}, and {} ticks, in {:.0?}", soak.calm.world.ticks(), start.elapsed());
    println!("states that were reached: {states:?}\nthe heap's peak in each quarter: {heaps:.1?} MiB");
    assert!(heaps[2].max(heaps[3]) <= heaps[0].max(heaps[1]) * GROWTH, "the heap grows");
}
