//! The same commands give the same world, whatever the restarts, the frame rate and the threads.

use super::stage::{cube_mob, meadow_pack};
use crate::support::{mob, seeded};
use mobsmith::glam::Vec3;
use mobsmith::pack::{MemoryFiles, PackSource};
use mobsmith::world::{PlayerInput, World};
use mobsmith::{DrawList, Event, Host, Runtime, View};
use proptest::prelude::*;

tests![restarts_frames_and_threads_change_nothing, a_snapshot_rolls_back_behaviour_and_animation];

const BRAWLER: &str = r#"health = 12, state = 'roam', data = { blows = 0 },
  states = {
    roam = {
      enter = function(e) e:after(math.random(3, 15), 'demo:bored') end,
      tick = function(e) e:wander() end,
      leave = function(e) e:cancel('demo:bored') end,
      on = { ['demo:bored'] = function(e) e:setState('hunt') end },
    },
    hunt = { tick = function(e)
      local prey = world.near(e, 9, { limit = 1 })[1]
      if prey then e:moveTo(prey.x, prey.y, prey.z) e.headPitch = math.random() end
      if prey and math.random() < 0.3 then prey:damage(Settings.get('might'), e) e.data.blows += 1 end
      if e.stateTicks > 8 then e:setState('roam') end
    end },
  },
  on = {
    hurt = function(e, hit) if hit.attacker and math.random(3) == 1 then hit.attacker:damage(0.1, e) end end,
    death = function(e) Events.emit('demo:fell', { x = e.x, z = e.z }) end,
  }"#;
const HOUND: &str = r#"health = 6, width = 0.7, speed = 0.2, seats = { 'body' }, spawning = { limit = 3 },
  goals = {
    { name = 'chase', when = function(e) return e.age % 40 < 30 end, tick = function(e)
      e.pace = 1 + e.id % 2
      e:pathTo(world.players()[1])
    end },
    { name = 'spit', tick = function(e) if not e:isPlaying('spit') then e:play('spit', { fade = 0.1 }) end end },
  },
  on = {
    arrive = function(e) if not e.vehicle then world.players()[1]:mount(e) end end,
    cue = function(e) world.launch('spittle', { from = { e:locate('body') }, at = { 0, 1, 4 }, owner = e }) end,
    death = function(e) world.drop('bone', e.x, e.y, e.z) end,
  }"#;
const RULES: &str = "Settings.define('might', { default = 1 })
  Events.on('demo:fell', function(event) world.after(math.random(10), 'demo:rise', event.data) end)
  Events.on('demo:rise', function(event) world.spawn('brawler', { x = event.data.x, y = 3, z = event.data.z }) end)
  Events.on('spawn', function(event) world.data.sum = (world.data.sum or 0) + event.entity.id * math.random() end)
  Events.on('host:echo', function() Events.emit('demo:echo', 30) end)
  Events.on('demo:echo', function(event) world.data.echo = math.random() if event.data > 0 then Events.emit('demo:echo', event.data - 1) end end)
  Clips.define('spit', { length = 0.3, bones = { body = { position = { 0, -4, 0 } } }, cues = { [0.2] = 'spit' } })
  Items.define('bone', { block = 'meadow:planks' })
  Events.on('tick', function() world.data.luck = math.random() end)";
const COMMANDS: [&str; 12] = [
    "spawn hound 4 3 0 7",
    "kill @n[type=hound]",
    "wildlife on",
    "daytime run",
    "spawn brawler 3",
    "spawn brawler 2 1 4 3",
    "spawn swayer 2",
    "kill @n",
    "set might 5",
    "setblock 1 0 4 meadow:planks",
    "setblock 0 0 3 meadow:water",
    "stature set @n 2 6",
];

fn runtime(threads: usize) -> Runtime {
    let files = MemoryFiles::new();
    files.write("scripts/a.lua", cube_mob("brawler", BRAWLER) + RULES);
    files.write("scripts/c.lua", cube_mob("hound", HOUND));
    files.write("scripts/d.lua", cube_mob("spittle", "projectile = { damage = 1 }"));
    let advance = "function self:advance(e, dt) e.anim.sway = (e.anim.sway or 0) + math.random() end";
    files.write("scripts/b.lua", mob("swayer", advance, "self.body.x = entity.anim.sway"));
    Runtime::builder().pack(meadow_pack()).pack(PackSource::memory("demo", files)).threads(threads).build().unwrap()
}

/// Ids that lie either side of where one posing thread's entities end.
fn world(runtime: &mut Runtime) -> World {
    let mut world = World::flat(runtime.content().clone());
    world.add_player(Vec3::ZERO);
    world.set_wandering(true);
    for _ in 0..1020 {
        world.spawn(&"demo:swayer".into(), Vec3::ZERO).and_then(|id| world.remove(id)).unwrap();
    }
    world.command(runtime, "spawn brawler 4").unwrap();
    world.command(runtime, "spawn hound 3 -2 0 5").unwrap();
    world
}

/// Each step is an action, the ticks that follow it, and after which of those there may be a restart.
fn play(steps: &[(usize, u64, u64)], restarts: bool, frames_a_second: f32, threads: usize) -> String {
    let (mut runtime, mut list) = (runtime(threads), DrawList::default());
    let mut world = world(&mut runtime);
    for &(action, ticks, restart_after) in steps {
        match (COMMANDS.get(action), action % 3) {
            (Some(command), _) => drop(world.command(&mut runtime, command)),
            (None, 0) => drop(runtime.emit(&mut world, &mut Event::new("host:echo"))),
            (None, 1) => drop(world.attack(&mut runtime)),
            (None, _) => {
                world.player_mut().unwrap().set_input(PlayerInput { forward: 0.3, jump: true, ..Default::default() })
            }
        }
        let start = world.ticks();
        for (end, may_restart) in [(start + restart_after.min(ticks), true), (start + ticks, false)] {
            while world.ticks() < end {
                let seconds = (1.0 / frames_a_second).min((end - world.ticks()) as f32 / 21.0 - 0.02);
                world.advance(&mut runtime, seconds);
                let shown = world.interpolated(world.partial());
                runtime.advance(seconds, shown);
                runtime.draw(shown, &View::all(), &mut list);
            }
            if restarts && may_restart {
                let (json, old) = (world.to_json(&runtime).unwrap(), world);
                runtime = self::runtime(threads);
                world = World::from_json(&json, &mut runtime).unwrap();
                world.carry_on_from(&old);
            }
        }
        assert_eq!(runtime.diagnostics().next(), None);
    }
    String::from_utf8(world.to_json(&runtime).unwrap()).unwrap()
}

fn restarts_frames_and_threads_change_nothing() {
    let steps = proptest::collection::vec((0..COMMANDS.len() + 3, 1..14u64, 0..14u64), 6..12);
    let agree = |(steps, frames_a_second, threads): (Vec<_>, f32, usize)| {
        let plain = play(&steps, false, 20.0, 1);
        prop_assert!(plain.contains("\"luck\""));
        prop_assert_eq!(&plain, &play(&steps, true, 20.0, 1));
        prop_assert_eq!(&plain, &play(&steps, false, frames_a_second, threads));
        Ok(())
    };
    seeded(8).run(&(steps, 5.0..90.0f32, 2..4usize), agree).unwrap();
}

fn a_snapshot_rolls_back_behaviour_and_animation() {
    let run = |world: &mut World, runtime: &mut Runtime| {
        for _ in 0..20 {
            world.tick(runtime);
            runtime.advance(0.05, world.settled());
        }
        let swayers = world.entities().filter(|state| state.kind.path() == "swayer");
        let sways: Vec<_> =
            swayers.map(|state| runtime.pose(state).unwrap().part("body").unwrap().pose.position.x).collect();
        (sways, world.to_json(runtime).unwrap())
    };
    let mut runtime = runtime(1);
    let mut world = world(&mut runtime);
    world.command(&mut runtime, "spawn swayer 3").unwrap();
    let (earlier, json) = run(&mut world, &mut runtime);
    let snapshot = runtime.snapshot(world.entities());
    let later = run(&mut world, &mut runtime);
    assert!(earlier.len() == 3 && earlier != later.0);
    for runtime in [&mut runtime, &mut self::runtime(2)] {
        let mut world = World::from_json(&json, runtime).unwrap();
        runtime.restore(&mut world, &snapshot);
        assert!(run(&mut world, runtime) == later);
    }
}
