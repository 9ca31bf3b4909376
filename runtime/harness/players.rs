//! The players of `world.addPlayer`, and what a test can have them do.

use super::arguments::{entries, text};
use super::host::TestHost;
use crate::id::{Id, unknown};
use crate::world::{Action, Button, Player, PlayerInput, World};
use crate::{Content, Host, HostError, Value};
use glam::Vec3;

/// `pack` is what an id with no namespace belongs to.
pub(super) fn request(host: &mut TestHost, pack: &str, name: &str, arguments: &[Value]) -> Result<Value, String> {
    let (runtime, world) = (&mut host.runtime, host.world.bundled(name)?);
    let argument = |index: usize| arguments.get(index).unwrap_or(&Value::Nil);
    let point = |first: usize| {
        let [x, y, z] = [0, 1, 2].map(|axis| argument(first + axis).as_number().map(|number| number as f32));
        let point = (|| Some(Vec3::new(x?, y?, z?)))().filter(|point| point.is_finite());
        point.ok_or_else(|| format!("`{name}` needs the numbers x, y and z"))
    };
    let refused = |error: HostError| error.to_string();
    if name == "addPlayer" {
        return world.add_puppet(point(0)?).map(|id| Value::Number(id as f64)).map_err(refused);
    }
    let [player, other] = [0, 1].map(|index| argument(index).as_number().unwrap_or_default() as u64);
    world.player_with_id(player).map_err(|_| format!("`{name}` is only for the players of `world.addPlayer`"))?;
    let cell = || point(1).map(|point| point.floor().as_ivec3());
    let id =
        |index: usize| text(argument(index), &format!("the id given to `{name}`")).map(|id| Id::qualified(id, pack));
    Ok(match name {
        "interact" => world.interact(runtime, player, other).into(),
        "attack" => world.strike(runtime, player, other).is_some_and(|hit| !hit.cancelled).into(),
        "useBlock" => world.use_block(runtime, player, cell()?).into(),
        "useItem" => world.use_item(runtime, player).into(),
        "breakBlock" => world.break_block(runtime, player, cell()?).into(),
        "placeBlock" => world.place_block(runtime, player, cell()?, (&id(4)?, None)).map_err(refused)?.into(),
        "look" | "press" | "select" if world.player().map(Player::id) != Some(player) => {
            return Err(format!("`{name}` is only for the world's first player"));
        }
        "look" | "press" | "select" => {
            world.act(runtime, &action(name, argument(1), argument(2))?).map(|_| Value::Nil).map_err(refused)?
        }
        "input" => input(argument(1)).map(|input| steer(world, player, input))?,
        "held" => {
            let held = (*argument(1) != Value::Nil).then(|| id(1)).transpose()?;
            hold(world, runtime.content(), player, held).map(|()| Value::Nil).map_err(refused)?
        }
        _ => return Err(format!("there is no request `{name}`")),
    })
}

/// What the window's mouse and keys do.
fn action(name: &str, first: &Value, second: &Value) -> Result<Action, String> {
    match (name, first, second) {
        ("look", &Value::Number(yaw @ -1e6..=1e6), &Value::Number(pitch @ -90.0..=90.0)) => {
            Ok(Action::Look(yaw as f32, pitch as f32))
        }
        ("look", ..) => Err("`look` takes a yaw, and a pitch from -90 to 90, in degrees".into()),
        ("select", &Value::Number(slot @ 1.0..=9.0), _) => Ok(Action::Select(slot as usize - 1)),
        ("select", ..) => Err("`select` takes a slot from 1 to 9".into()),
        _ => {
            let pressed = text(first, "the button given to `press`")?;
            let button = Button::ALL.into_iter().find(|(_, known)| *known == pressed);
            button
                .map(|(button, _)| Action::Press(button))
                .ok_or_else(|| unknown("button", pressed, Button::ALL.map(|(_, known)| known)))
        }
    }
}

fn steer(world: &mut World, player: u64, input: PlayerInput) -> Value {
    world.player_with_id_mut(player).into_iter().for_each(|player| player.set_input(input));
    Value::Nil
}

fn input(keys: &Value) -> Result<PlayerInput, String> {
    let mut input = PlayerInput::default();
    for (key, value) in entries(keys, "a player's `input`")? {
        match (key, value) {
            ("forward", Value::Number(share @ -1.0..=1.0)) => input.forward = *share as f32,
            ("strafe", Value::Number(share @ -1.0..=1.0)) => input.right = *share as f32,
            ("jump", Value::Bool(is_down)) => input.jump = *is_down,
            ("sneak", Value::Bool(is_down)) => input.descend = *is_down,
            ("sprint", Value::Bool(is_down)) => input.sprint = *is_down,
            ("forward" | "strafe", _) => return Err(format!("`input.{key}` must be a number from -1 to 1")),
            ("jump" | "sneak" | "sprint", _) => return Err(format!("`input.{key}` must be true or false")),
            _ => return Err(unknown("input", key, ["forward", "strafe", "jump", "sneak", "sprint"])),
        }
    }
    Ok(input)
}

/// A player who has none of the item is given one.
fn hold(world: &mut World, content: &Content, id: u64, held: Option<Id>) -> Result<(), HostError> {
    let item = held.as_ref().filter(|id| content.item_kind(id).is_some());
    if let Some(item) = item.filter(|item| world.count_items(id, item) == Ok(0)) {
        world.add_items(id, item, 1)?;
    }
    let player = world.player_with_id_mut(id)?;
    let slot = match (&held, item) {
        (_, Some(item)) => player.slot_of(item),
        (None, _) => player.hotbar().iter().position(Option::is_none),
        (Some(block), _) if content.blocks().get(block).is_some() => {
            player.hold(block.clone()).then(|| player.selected())
        }
        (Some(other), _) => {
            let known = content.item_ids().chain(content.blocks().ids()).map(Id::as_str);
            return Err(HostError::new(unknown("item or block", other, known)));
        }
    };
    slot.map(|slot| player.select(slot)).ok_or_else(|| HostError::new("this player's hotbar is full"))
}
