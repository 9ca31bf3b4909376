//! What states, timers and events cost a tick.

use crate::measure::{Table, alternate, assert_no_errors, birds, time};
use mobsmith::world::World;
use mobsmith::{Event, Runtime};

const ROUNDS: usize = 300;

struct Game(World, Runtime);

impl Game {
    /// A flat world, a while after these commands.
    fn after(commands: &[&str]) -> Self {
        let mut runtime = birds().build().expect("the pack is there");
        let mut world = World::flat(runtime.content().clone());
        commands.iter().for_each(|command| drop(world.command(&mut runtime, command).expect("the command is right")));
        (0..600).for_each(|_| world.tick(&mut runtime));
        Self(world, runtime)
    }

    fn tick(&mut self) -> f64 {
        time(|| self.0.tick(&mut self.1))
    }
}

fn times(ours: f64, theirs: f64) -> String {
    format!("**{:.2}** times ({ours:.3} ms, {theirs:.3} ms)", ours / theirs)
}

pub fn run(table: &mut Table) {
    let mut plain = Game::after(&["spawn birds:ticking 1000"]);
    for (patience, interval) in [(1, "2 s"), (10, "20 s")] {
        let mut stateful = Game::after(&[&format!("spawn birds:stateful 1000 {{\"patience\": {patience}}}")]);
        let [ours, theirs] = alternate(ROUNDS, [&mut || stateful.tick(), &mut || plain.tick()]);
        let work = format!("A tick of 1,000 mobs with states, which a timer changes every {interval}");
        table.row(&work, "The same mobs with a plain `tick`", times(ours, theirs), "At most 1.5");
        assert_no_errors(&stateful.1);
    }

    let mut waiting = Game::after(&[&["spawn birds:ticking 1000"][..], &["wait 10000"; 10]].concat());
    let [ours, theirs] = alternate(ROUNDS, [&mut || waiting.tick(), &mut || plain.tick()]);
    table.row("A tick of the plain mobs while 100,000 timers wait", "With none", times(ours, theirs), "1");

    let (Game(world, runtime), mut event) = (&mut plain, Event::new("host:unheard").about(1));
    let before = runtime.usage();
    let each = time(|| (0..1_000_000).for_each(|_| _ = runtime.emit(world, &mut event)));
    let in_lua = runtime.usage()[0].script_time - before[0].script_time;
    table.row("An event that has no handler", "", format!("**{each:.0}** ns; {in_lua:?} in Lua"), "Never enters Lua");
    [plain, waiting].iter().for_each(|game| assert_no_errors(&game.1));
}
