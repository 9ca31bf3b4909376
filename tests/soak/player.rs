//! A player who mostly goes for the adventure's mobs, since random keys alone would seldom meet them.

use fastrand::Rng;
use mobsmith::glam::Vec3;
use mobsmith::world::{Action, Button, PlayerInput, World};

/// Past this many entities the oldest go, so that the world itself does not grow.
const CROWD: usize = 24;
const COMMANDS: [&str; 9] = [
    "give berries 1",
    "give berries -1",
    "daytime 0",
    "daytime 0.5",
    "daytime run",
    "set difficulty gentle",
    "set difficulty grim",
    "spawn barrow:gloamling",
    "stature set @n 1.5 20",
];
const GONG: Vec3 = Vec3::new(2.5, 1.5, -4.5);
const BUSH: Vec3 = Vec3::new(-2.5, 0.5, -3.5);

/// Stands two blocks from a point, looks at it and presses a button.
fn go_for(target: Vec3, feet: f32, button: Button) -> Vec<Action> {
    let pitch = (feet + 1.6 - target.y).atan2(2.0).to_degrees();
    let go = Action::Command(format!("tp {} {feet} {}", target.x, target.z + 2.0));
    vec![go, Action::Look(180.0, pitch), Action::Press(button)]
}

pub fn choose(world: &World, random: &mut Rng) -> Vec<Action> {
    let command = |text: &str| Action::Command(text.into());
    let find = |kind: &str| world.entities().find(|entity| entity.kind.path() == kind);
    let visit = |kind: &str, button| match find(kind) {
        Some(mob) if mob.position.length() < 20.0 => go_for(mob.position + Vec3::Y, mob.position.y, button),
        Some(mob) => vec![command(&format!("tp {} 0.5 2 -10", mob.id))],
        None => vec![command(&format!("spawn barrow:{kind} 1 0.5 0 -11.5"))],
    };
    let berries = world.player().and_then(|player| player.slot_of(&"barrow:berries".into()));
    // The keys that are held down are no part of a save, so each step says what they are.
    let [forward, right] = [(); 2].map(|()| random.f32() * 2.0 - 1.0);
    let [jump, descend, sprint] = [(); 3].map(|()| random.u8(..6) == 0);
    let mut actions = vec![Action::Steer(PlayerInput { forward, right, jump, descend, sprint })];
    actions.extend(match random.u8(..100) {
        _ if world.entity_count() > CROWD => vec![command(&format!("kill {}", world.entities().nth(1).unwrap().id))],
        0..2 => [vec![command("setblock 2 1 -5 barrow:gong")], go_for(GONG, 0.0, Button::Use)].concat(),
        2..4 => go_for(BUSH, 0.0, Button::Use),
        4..12 => visit("king", if random.bool() { Button::Attack } else { Button::Shoot }),
        12..16 => [vec![Action::Select(berries.unwrap_or(0))], visit("brambuck", Button::Use)].concat(),
        16..19 => vec![command(random.choice(COMMANDS).unwrap())],
        19..24 => vec![Action::Press(random.choice(Button::ALL).unwrap().0)],
        24..27 => vec![Action::Select(random.usize(..9))],
        27..40 => vec![Action::Look(random.f32() * 360.0, random.f32() * 90.0 - 60.0)],
        _ => Vec::new(),
    });
    actions
}
