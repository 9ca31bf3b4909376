//! What the player can do.

use super::stage::{GIANT, Stage, assert_near};
use mobsmith::block::Side;
use mobsmith::glam::{IVec3, Vec3};
use mobsmith::world::{Player, PlayerInput, World};
use mobsmith::{Host, Id};

tests![
    scripts_hear_of_blocks_and_can_keep_them,
    it_walks_where_it_looks_and_stops_at_walls,
    it_steps_onto_a_slab_and_jumps_onto_a_block,
    it_flies,
    it_looks_the_same_way_after_a_restart,
    it_swims_out_of_a_pond,
    it_places_turns_picks_and_breaks_blocks,
    it_cannot_place_a_block_in_itself,
    it_hits_what_is_near_and_shoots_what_is_far,
    a_giant_steps_higher_and_reaches_further,
    it_comes_back_after_dying,
    it_gets_about_with_no_packs,
];

const STILL: PlayerInput = PlayerInput { forward: 0.0, right: 0.0, jump: false, descend: false, sprint: false };
const FORWARD: PlayerInput = PlayerInput { forward: 1.0, ..STILL };

fn player(stage: &mut Stage) -> &mut Player {
    stage.world.player_mut().unwrap()
}

/// Holds keys for some ticks, and gives where the player is then.
fn press(stage: &mut Stage, input: PlayerInput, ticks: usize) -> Vec3 {
    player(stage).set_input(input);
    stage.tick(ticks);
    stage.entity(1).position
}

fn it_walks_where_it_looks_and_stops_at_walls() {
    let mut stage = Stage::with_player(&[]);
    stage.fill([-3, 0, 3], [3, 1, 3], "meadow:stone");
    stage.fill([-3, 0, 0], [-3, 1, 3], "meadow:stone");
    assert_near(press(&mut stage, FORWARD, 30), [0.5, 0.0, 2.7]);
    assert_near(press(&mut stage, PlayerInput { right: 1.0, ..STILL }, 30), [-1.7, 0.0, 2.7]);
    player(&mut stage).look(-90.0, 0.0);
    let walked = press(&mut stage, FORWARD, 20).x + 1.7;
    let ran = press(&mut stage, PlayerInput { sprint: true, ..FORWARD }, 20).x + 1.7 - walked;
    assert!((4.0..4.5).contains(&walked) && ran > 1.5 * walked, "{walked} {ran}");
}

fn it_steps_onto_a_slab_and_jumps_onto_a_block() {
    let mut stage = Stage::with_player(&[]);
    stage.run("setblock 0 0 2 slab");
    stage.fill([0, 0, 3], [0, 0, 5], "meadow:stone");
    stage.fill([0, 1, 5], [0, 1, 12], "meadow:stone");
    assert_near(press(&mut stage, FORWARD, 40), [0.5, 1.0, 4.7]);
    // A tap between two ticks.
    player(&mut stage).set_input(PlayerInput { jump: true, ..FORWARD });
    assert_eq!(press(&mut stage, FORWARD, 20).y, 2.0);
}

fn it_flies() {
    let mut stage = Stage::with_player(&[]);
    player(&mut stage).toggle_flying();
    press(&mut stage, PlayerInput { jump: true, ..STILL }, 20);
    let height = press(&mut stage, STILL, 20).y;
    assert!(height > 5.0 && press(&mut stage, FORWARD, 20).y == height);
    assert!(press(&mut stage, PlayerInput { descend: true, ..STILL }, 5).y < height - 1.0);
    player(&mut stage).toggle_flying();
    assert_eq!(press(&mut stage, STILL, 30).y, 0.0);
}

fn it_swims_out_of_a_pond() {
    let mut stage = Stage::with_player(&[]);
    stage.fill([0, 0, 0], [0, 3, 2], "meadow:water");
    stage.fill([0, 0, 3], [0, 3, 30], "meadow:sand");
    assert!(stage.world.is_under_water(stage.world.eye(1.0).unwrap()));
    press(&mut stage, PlayerInput { jump: true, ..FORWARD }, 70);
    assert_eq!(press(&mut stage, STILL, 20).y, 4.0);
}

fn it_places_turns_picks_and_breaks_blocks() {
    let mut stage = Stage::with_player(&[]);
    stage.run("setblock 0 1 4 sand");
    stage.run("setblock 0 1 3 daisy");
    let block = |stage: &Stage, z| stage.world.block(IVec3::new(0, 1, z)).unwrap();
    player(&mut stage).hold(Id::new("meadow:log"));
    assert!(stage.world.place(&mut stage.runtime));
    assert_eq!(block(&stage, 3), Some(("meadow:log".into(), Side::Top)), "in place of the daisy");
    (0..3).for_each(|_| player(&mut stage).turn_held());
    assert!(stage.world.place(&mut stage.runtime));
    assert_eq!(block(&stage, 2), Some(("meadow:log".into(), Side::East)));
    (0..2).for_each(|_| drop(stage.world.attack(&mut stage.runtime)));
    assert_eq!([2, 3].map(|z| block(&stage, z)), [None, None]);
    stage.world.pick_block();
    stage.tick(1);
    assert_eq!(stage.entity(1).data.get("held"), Some(&"meadow:sand".into()));
    assert!(stage.entity(1).attack_time > 0.0);
    stage.tick(6);
    assert_eq!(stage.entity(1).attack_time, 0.0);
}

fn it_cannot_place_a_block_in_itself() {
    let mut stage = Stage::with_player(&[]);
    stage.run("setblock 0 1 1 stone");
    assert!(!stage.world.place(&mut stage.runtime));
    player(&mut stage).hold(Id::new("meadow:poppy"));
    assert!(stage.world.place(&mut stage.runtime), "a flower is in no one's way");
}

fn it_hits_what_is_near_and_shoots_what_is_far() {
    let mut stage = Stage::with_player(&[GIANT]);
    let giant = stage.spawn("giant", [0.5, 0.0, 20.0]);
    assert_eq!(stage.world.attack(&mut stage.runtime), None);
    assert_eq!(stage.world.fire(&mut stage.runtime).map(|hit| (hit.entity, hit.attacker)), Some((giant, Some(1))));
    stage.run("tp @n 0.5 0 3");
    stage.world.attack(&mut stage.runtime).unwrap();
    stage.tick(20);
    assert!(stage.entity(giant).health == 93.0 && stage.entity(giant).position.z > 3.5);
}

fn a_giant_steps_higher_and_reaches_further() {
    let mut stage = Stage::with_player(&[]);
    stage.fill([-2, 0, 3], [2, 1, 12], "meadow:stone");
    stage.fill([-2, 0, 13], [2, 12, 13], "meadow:stone");
    assert_eq!(press(&mut stage, FORWARD, 20).y, 0.0);
    stage.run("tp 0.5 0 0");
    stage.run("stature set @s 4");
    assert_near(stage.world.eye(1.0).unwrap(), [0.5, 4.0 * 1.9 * 0.85, 0.0]);
    assert_eq!(stage.world.aimed_block().map(|aimed| (aimed.at.z, aimed.side)), Some((13, Side::North)));
    assert_eq!(press(&mut stage, FORWARD, 20).y, 2.0);
}

fn it_comes_back_after_dying() {
    let mut stage = Stage::with_player(&[]);
    stage.run("tp 9 0 9");
    stage.run("kill @s");
    assert_near(press(&mut stage, FORWARD, 19), [9.0, 0.0, 9.0]);
    assert_near(press(&mut stage, STILL, 2), [0.5, 0.0, 0.5]);
    assert_eq!(stage.entity(1).health, 20.0);
    assert!(stage.world.remove(1).is_err());
}

fn it_gets_about_with_no_packs() {
    let mut stage = Stage::new(&[]);
    stage.world = World::meadow(stage.runtime.content().clone(), 1);
    let end = press(&mut stage, FORWARD, 6);
    assert!(end.z > 1.0 && end.y == 0.0, "{end}");
}

fn scripts_hear_of_blocks_and_can_keep_them() {
    let script = "Blocks.define('ward', { textures = { default = 'block/a' }, on = { blockBreak = function(id, event)
        event.player.data.tried = id .. event.x .. event.y .. event.z event.cancelled = true end } })
      Events.on('blockPlace', { block = 'ward' }, function(event) event.cancelled = event.y > 0 end)";
    let Stage { mut world, mut runtime, .. } = Stage::with_player(&[("scripts/a.lua", script)]);
    let [low, high] = [0, 1].map(|y| IVec3::new(3, y, 4));
    let placed = [low, high].map(|at| world.place_block(&mut runtime, 1, at, (&"demo:ward".into(), None)));
    assert_eq!((placed, world.break_block(&mut runtime, 1, low)), ([Ok(true), Ok(false)], false));
    assert_eq!([low, high].map(|at| world.block(at).unwrap().is_some()), [true, false]);
    assert_eq!(world.entity(1).unwrap().data.get("tried"), Some(&"demo:ward304".into()));
}

fn it_looks_the_same_way_after_a_restart() {
    let Stage { mut world, mut runtime, .. } = Stage::meadow(1, &[]);
    for yaw in [226.17365, -1000.0, f32::NAN] {
        world.act(&mut runtime, &mobsmith::world::Action::Look(yaw, 100.0)).unwrap();
        let again = World::from_json(&world.to_json(&runtime).unwrap(), &mut runtime).unwrap();
        assert_eq!(again.player().unwrap().direction(), world.player().unwrap().direction());
    }
}
