//! The right button, the hotbar's items, and the commands for items and the time of day.

use super::stage::{Stage, cube_mob};
use mobsmith::glam::IVec3;
use mobsmith::world::PlayerInput;
use mobsmith::{Host, Id};

tests![
    the_right_button_places_a_block_only_where_no_script_answers,
    a_mob_that_pushes_keeps_out_of_the_player,
    a_mount_is_never_in_its_riders_way,
    items_take_the_slots_of_blocks_and_keep_them,
    a_packs_command_outranks_a_newer_one,
    the_meadow_has_days_and_a_flat_world_has_none,
];

const THINGS: &str = "local function say(word) return function() print(word) end end
  Blocks.define('bell', { textures = { default = 'block/a' }, on = { blockUse = say('block') } })
  for i = 1, 10 do Items.define('gem' .. i, { block = 'bell', on = i == 1 and { itemUse = say('item') } or nil }) end";

fn stage() -> Stage {
    let pony = "width = 2, height = 3, seats = { 'body' }, tick = function() end,
      on = { interact = function(pony, event) print('mob') event.player:mount(pony) end }";
    Stage::with_player(&[("scripts/a.lua", &(cube_mob("pony", pony) + THINGS))])
}

/// What answered the right button, and whether a block was placed.
fn press(stage: &mut Stage) -> (String, bool) {
    stage.world.use_aimed(&mut stage.runtime);
    let (said, at) = (stage.runtime.take_printed().into_iter().map(|line| line.text).collect(), IVec3::new(0, 1, 3));
    let is_placed = stage.world.block(at).unwrap().is_some();
    stage.world.set_block(at, None, None).unwrap();
    (said, is_placed)
}

fn the_right_button_places_a_block_only_where_no_script_answers() {
    let mut stage = stage();
    stage.run("setblock 0 1 4 planks");
    assert_eq!(press(&mut stage), (String::new(), true));
    stage.run("setblock 0 1 4 bell");
    assert_eq!(press(&mut stage), ("block".into(), false));
    stage.world.player_mut().unwrap().set_input(PlayerInput { descend: true, ..Default::default() });
    assert_eq!(press(&mut stage), (String::new(), true));
    stage.run("give gem1");
    stage.run("give gem2");
    for (slot, said) in [(8, "item"), (7, "")] {
        stage.world.player_mut().unwrap().select(slot);
        assert_eq!(press(&mut stage), (said.into(), false));
    }
}

fn a_mount_is_never_in_its_riders_way() {
    let mut stage = stage();
    let pony = stage.spawn("pony", [0.5, 0.0, 3.0]);
    assert_eq!(press(&mut stage).0, "mob");
    stage.tick(1);
    assert_eq!(stage.runtime.riders().collect::<Vec<_>>(), [(1, pony)]);
    assert_eq!(press(&mut stage).0, "");
    assert_eq!((stage.world.attack(&mut stage.runtime), stage.world.fire(&mut stage.runtime)), (None, None));
}

fn a_mob_that_pushes_keeps_out_of_the_player() {
    let mut stage = Stage::with_player(&[("scripts/a.lua", &cube_mob("ox", "width = 1, pushes = true"))]);
    let ox = stage.spawn("ox", [0.6, 0.0, 0.5]);
    stage.tick(30);
    assert!(stage.entity(ox).position.x > 1.25 && stage.entity(1).position.x == 0.5);
}

fn items_take_the_slots_of_blocks_and_keep_them() {
    let (mut stage, sand) = (stage(), Id::new("meadow:sand"));
    assert_eq!(stage.run("give gem1 5"), "the player has 5 of demo:gem1");
    let player = stage.world.player_mut().unwrap();
    player.select(8);
    assert!(player.hold(sand.clone()));
    assert_eq!((player.selected(), player.counts()[8]), (0, 5));
    (2..10).for_each(|gem| drop(stage.run(&format!("give gem{gem}"))));
    assert!(!stage.world.player_mut().unwrap().hold(sand));
    stage.refuses("give gem10", "no room");
    stage.refuses("give gem1 -6", "only 5");
    stage.refuses("give gem1 lots", "whole number");
    stage.run("give gem1 -5");
    stage.run("give gem10");
}

fn a_packs_command_outranks_a_newer_one() {
    let script = "Commands.register('daytime', { run = function() return 'ours, and ' .. world.command('mobsmith:daytime 0') end })";
    let mut stage = Stage::new(&[("scripts/a.lua", script)]);
    assert!(stage.run("daytime").starts_with("ours, and the time of day is 0.000"));
    stage.refuses("mobsmith:daytime 13000", "write 0 to 1");
    stage.refuses("wildlife maybe", "usage: wildlife on | off");
    assert_eq!(stage.world.complete("wildlife of"), ["wildlife off"]);
}

fn the_meadow_has_days_and_a_flat_world_has_none() {
    let moth = cube_mob("moth", "spawning = { on = { 'meadow:grass' }, limit = 3 }, tick = function() end");
    let files = [("scripts/a.lua", moth.as_str())];
    for (mut stage, time, moths) in [(Stage::meadow(1, &files), 0.51, 3), (Stage::with_player(&files), 0.5, 0)] {
        stage.tick(240);
        assert_eq!((stage.world.time_of_day(), stage.world.entity_count() - 1), (time, moths));
        for moth in stage.world.entities().skip(1) {
            let under = stage.world.block(moth.position.floor().as_ivec3() - IVec3::Y).unwrap();
            assert_eq!(under.unwrap().0.as_str(), "meadow:grass");
        }
    }
}
