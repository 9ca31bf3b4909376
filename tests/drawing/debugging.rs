//! Lua in the console, watching a mob, inspecting it, and rewinding.

use super::desktop::Desktop;
use super::game::{Game, still};
use crate::support::{Scratch, mob};
use egui::Key;
use egui_kittest::kittest::Queryable;

tests![
    lua_completes_and_has_the_mob_in_view,
    a_watched_mob_shows_what_it_is_up_to,
    the_inspector_says_what_set_a_field,
    a_replay_is_the_same_and_the_present_is_kept,
    only_half_a_minute_is_kept,
    [window] a_rewind_an_edit_and_a_saved_test,
    [window] a_failed_test_opens_where_it_failed,
];

/// Counts its ticks, and the blows that it takes.
fn counter() -> String {
    mob("a", "", "")
        + "Entities.define('a', { width = 1, height = 2, health = 99, data = { ticks = 0, blows = 0 },
             tick = function(a) a.data.ticks += 1 end,
             hurt = function(a) a.data.blows += 1 print('blows: ' .. a.data.blows) end })"
}

fn lua_completes_and_has_the_mob_in_view() {
    let mut game = Game::new(Some(&(still("a") + "Events.on('tick', function() print({ 'again' }) end)")));
    game.press(&[Key::T]);
    for typed in ["lua wor", ".entity(it.id).health + it.hea"] {
        game.type_text(typed);
        game.press(&[Key::Tab]);
    }
    assert_eq!(game.typed(), "lua world.entity(it.id).health + it.headPitch");
    game.press(&[Key::Tab, Key::Tab, Key::Enter]);
    assert!(game.shows("40") && game.shows(r#"[demo] { "again" }  ×"#));
    game.type_text("lua @mead");
    game.press(&[Key::Tab]);
    assert_eq!(game.typed(), "lua @meadow");
}

fn a_watched_mob_shows_what_it_is_up_to() {
    let mut game = Game::new(Some(
        &(mob("a", "", "")
            + "Clips.define('nod', { loop = true, length = 1, bones = { body = { rotation = { 1, 0, 0 } } } })
               Entities.define('a', { width = 1, height = 2, speed = 0.01, data = { mood = 'glum' },
                 state = 'idle', states = { idle = {}, cross = {} },
                 goals = { { name = 'roam', tick = function(a) a:pathTo(8, 0, 8) end } },
                 on = { spawn = function(a) a:after(900, 'demo:nap') a:play('nod') end } })"),
    ));
    game.press(&[Key::F6]);
    game.run_command("lua it:damage(2) it:setState('cross')");
    for text in [
        "demo:a #2",
        "cross, for",
        "roam",
        "steps to 8.0",
        "demo:nap in 4",
        "demo:nod at",
        r#"mood = "glum""#,
        "entered cross",
        "hurt",
    ] {
        assert!(game.shows(text), "{text}");
    }
    game.run_command("lua it:remove()");
    assert!(game.shows("#2 is gone"));
}

fn the_inspector_says_what_set_a_field() {
    let script = |turn: &str| {
        mob("a", "", &format!("self.body.yRot = entity.data.turn * {turn} self:applyClip('nod', 0, 1)"))
            + "Clips.define('nod', { bones = { body = { rotation = { 0.25, 0, 0 } } } })
               Entities.define('a', { width = 1, height = 2, data = { turn = 0 }, tick = function() end })"
    };
    let mut game = Game::new(Some(&script("1")));
    game.run_command("lua it.data.turn = 0.5");
    game.press(&[Key::F7]);
    let ticks = game.ui.state().world().ticks();
    game.ui.get_by_label("body").click();
    game.ui.run_steps(2);
    for text in ["yRot = 0.50, set by", "demo/scripts/a.lua:6", "xRot = 0.25, set by the clip"] {
        assert!(game.shows(text), "{text}");
    }
    game.save("a", &script("3"), |game| game.shows("yRot = 1.50, set by"));
    assert_eq!(game.ui.state().world().ticks(), ticks);
    game.press(&[Key::F7]);
    assert!(game.ui.state().world().ticks() > ticks && !game.shows("set by"));
}

fn a_replay_is_the_same_and_the_present_is_kept() {
    let mut game = Game::new(None);
    let saved =
        |game: &Game| String::from_utf8(game.ui.state().world().to_json(game.ui.state().runtime()).unwrap()).unwrap();
    let ticks = |game: &Game| game.ui.state().world().ticks();
    game.ui.key_down(Key::W);
    game.ui.key_down(Key::ArrowRight);
    game.press(&[Key::Space, Key::R, Key::Num3, Key::F]);
    game.ui.key_up(Key::ArrowRight);
    game.run_command("spawn pipwick 3");
    game.run_command("lua player.health = math.random(5, 15)");
    game.press(&[Key::F8]);
    let (present, end) = (saved(&game), ticks(&game));
    assert!(end > 40);

    let to_the_start = |game: &mut Game| {
        while ticks(game) > 1 {
            game.ui.key_press_modifiers(egui::Modifiers::SHIFT, Key::ArrowLeft);
            game.ui.run_steps(1);
        }
    };
    to_the_start(&mut game);
    assert_eq!(game.count("bestiary:pipwick"), 2);
    game.press(&[Key::Space]);
    game.ui.run_steps(end as usize + 5);
    assert!(saved(&game) == present, "the replay went another way");

    to_the_start(&mut game);
    game.run_command("pause");
    game.run_command("kill @e");
    game.press(&[Key::F8, Key::F8]);
    assert!(game.count("bestiary:pipwick") == 5 && (end..end + 6).contains(&ticks(&game)));

    to_the_start(&mut game);
    game.press(&[Key::Enter]);
    game.ui.run_steps(end as usize);
    assert!(game.count("bestiary:pipwick") == 2 && ticks(&game) > end);
}

fn only_half_a_minute_is_kept() {
    let mut game = Game::new(Some(&counter()));
    game.run_command("step 1000");
    game.press(&[Key::F8]);
    assert!(game.shows("30 s are kept"));
    game.press(&[Key::F8]);
    game.run_command("spawn a 10000");
    game.run_command("step");
    game.press(&[Key::F8]);
    assert!(game.shows("at most 10000 entities"));
}

fn a_rewind_an_edit_and_a_saved_test() {
    let (scratch, mut desktop) = (Scratch::new(), Desktop::new());
    scratch.pack("demo", &[("scripts/a.lua", &counter())]);
    desktop.open(scratch.command().args(["play", "demo", "--world", "kept"]), "mobsmith");
    desktop.run_command("pause", "paused");
    desktop.run_command("step 3", "paused");
    desktop.xdotool("key r");
    desktop.wait_for_log("blows: 1", 1);
    desktop.run_command("lua it.data.said = 'a \"b\"' return 6 * 7", "42");
    desktop.run_command("step 5", "paused");

    desktop.xdotool("key F8 shift+Left shift+Left");
    desktop.run_command("lua 'there were ' .. it.data.blows", "there were 0");
    let edited = counter().replace("blows += 1", "blows += 10")
        + "Events.on('tick', function() print(world.near(world.players()[1], 9)[1].data.said) end)";
    scratch.write("demo/scripts/a.lua", &edited);
    desktop.wait_for_log("blows: 10", 1);
    desktop.wait_for_log("a \"b\"", 1);
    desktop.xdotool("key k");
    desktop.wait_for_log("replay_1.test.lua", 1);
    desktop.xdotool("key F10");
    desktop.wait_for_exit();

    let test = std::fs::read_to_string(scratch.path("demo/tests/replay_1.test.lua")).unwrap();
    assert!(test.contains(r#"player:press("shoot")"#) && test.contains(r#"["blows"] = 10"#), "{test}");
    scratch.run("test demo --churn", 0);
    assert!(!scratch.run("check demo", 0).stdout.contains("not read"));
    scratch.write("demo/scripts/a.lua", counter());
    assert!(scratch.run("test demo", 1).stdout.contains("expected 10, got 1"));

    // The window was shut in the past, and saved the present.
    std::fs::rename(scratch.path("kept"), scratch.path("demo/tests/worlds/kept.world")).unwrap();
    let kept = "test('kept', function() world.load('kept') expect(world.entity(2).data.blows):toBe(1) end)";
    scratch.write("demo/tests/kept.test.lua", kept);
    scratch.run("test demo --filter kept", 0);
}

fn a_failed_test_opens_where_it_failed() {
    let (scratch, mut desktop) = (Scratch::new(), Desktop::new());
    let tests = "test('has no mob', function() error('no') end)
                 test('counts', function() world.spawn('a') world.tick(7) error('no') end)";
    scratch.pack("demo", &[("scripts/a.lua", &counter()), ("tests/a.test.lua", tests)]);
    desktop.open(scratch.command().args(["test", "demo", "--open"]), "mobsmith");
    desktop.run_command("lua 'ticks: ' .. it.data.ticks", "ticks: 7");
    desktop.run_command("step 2", "paused");
    desktop.run_command("lua 'ticks: ' .. it.data.ticks", "ticks: 9");
}
