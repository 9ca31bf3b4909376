//! A world's file from the middle of the action.

use super::stage::{Stage, cube_mob};
use crate::support::Scratch;
use mobsmith::world::{SaveFile, World};
use mobsmith::{Host, Value};
use serde_json::{Value as Json, json};

tests![a_version_2_save_goes_on_where_it_stopped, no_number_in_a_save_can_crash_the_world];

const VERSION_2: &[u8] = include_bytes!("../fixtures/saves/version-2.world");
const OGRE: &str = "width = 0.6, speed = 0.1, seats = { 'body' }, state = 'idle', states = { idle = {}, angry = {} },
  on = {
    arrive = function(e) print('arrived') end,
    cue = function(e, event) print(event.name) end,
    ['demo:ring'] = function(e, event) print('rang ' .. event.data .. ' for ' .. world.data.lord) end,
  }";
/// The fixture is this pack's world, 5 ticks after `set might 3`, `daytime 0.75` and `begin`.
const RULES: &str = "Settings.define('might', { default = 1 })
  Clips.define('swing', { length = 1, cues = { [0.5] = 'swung' } })
  Items.define('bone', { block = 'meadow:planks' })
  Commands.register('begin', { run = function()
    local ogre, player = world.spawn('ogre', { pace = 2 }), world.players()[1]
    ogre:setState('angry') ogre:play('swing') ogre:after(8, 'demo:ring', 'twice') ogre:pathTo(4.5, 0, 4.5)
    player:mount(ogre) player:give('bone', 7)
    world.launch('bolt', { from = { 0, 9, 0 }, velocity = { 1, 0, 0 }, owner = ogre })
    world.data.lord = 'Gog'
    Hud.bar('rage', { text = 'Rage', value = 0.5 })
  end })";

fn stage() -> Stage {
    let bolt = cube_mob("bolt", "gravity = 0, projectile = { lifetime = 9 }");
    Stage::with_player(&[("scripts/a.lua", &(cube_mob("ogre", OGRE) + RULES)), ("scripts/b.lua", &bolt)])
}

fn restored() -> Stage {
    let (mut stage, scratch) = (stage(), Scratch::new());
    stage.world = SaveFile::new(scratch.write("w", VERSION_2)).load(&mut stage.runtime).unwrap().unwrap();
    stage
}

fn a_version_2_save_goes_on_where_it_stopped() {
    let mut stage = restored();
    let ogre = stage.entity(2);
    assert_eq!((ogre.state().unwrap().as_str(), ogre.state_ticks(), ogre.pace()), ("angry", 5, 2.0));
    assert_eq!(stage.runtime.setting("demo:might"), Some(&Value::Number(3.0)));
    assert_eq!(stage.runtime.hud().map(|item| (&*item.text, item.value)).collect::<Vec<_>>(), [("Rage", Some(0.5))]);
    assert_eq!((stage.world.time_of_day(), stage.world.count_items(1, &"demo:bone".into())), (0.75, Ok(7)));
    let mut said_in = |ticks| {
        stage.tick(ticks);
        let said: Vec<_> = stage.runtime.take_printed().into_iter().map(|line| line.text).collect();
        (said.join(", "), stage.world.entity_count())
    };
    let expected = [("", 3), ("rang twice for Gog", 3), ("", 2), ("swung", 2), ("arrived", 2)];
    assert_eq!([2, 1, 1, 1, 60].map(&mut said_in), expected.map(|(said, count)| (said.to_string(), count)));
    assert!(stage.entity(1).position.x > 4.0, "the rider came along");
}

fn pointers_to_numbers(json: &Json, at: String, out: &mut Vec<String>) {
    match json {
        Json::Number(_) => out.push(at),
        // The start of a long list stands for the rest.
        Json::Array(items) => {
            (0..items.len().min(4)).for_each(|index| pointers_to_numbers(&items[index], format!("{at}/{index}"), out));
        }
        Json::Object(members) => {
            members.iter().for_each(|(key, value)| pointers_to_numbers(value, format!("{at}/{key}"), out))
        }
        _ => {}
    }
}

fn no_number_in_a_save_can_crash_the_world() {
    let (mut stage, mut pointers, mut opened) = (restored(), Vec::new(), 0);
    let saved: Json = serde_json::from_slice(&stage.world.to_json(&stage.runtime).unwrap()).unwrap();
    pointers_to_numbers(&saved, String::new(), &mut pointers);
    for pointer in &pointers {
        for number in [json!(0), json!(1), json!(-1), json!(1e38), json!(i32::MIN), json!(u32::MAX), json!(u64::MAX)] {
            let mut changed = saved.clone();
            *changed.pointer_mut(pointer).unwrap() = number.clone();
            let mut play = || {
                let mut world = World::from_json(changed.to_string().as_bytes(), &mut stage.runtime).ok()?;
                (0..5).for_each(|_| world.tick(&mut stage.runtime));
                Some(())
            };
            let played = std::panic::catch_unwind(std::panic::AssertUnwindSafe(&mut play));
            opened += played.unwrap_or_else(|_| panic!("{pointer} = {number}")).iter().count();
        }
    }
    assert!(pointers.len() > 100 && opened > pointers.len(), "{opened} of {}", pointers.len());
}
