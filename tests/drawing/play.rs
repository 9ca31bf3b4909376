//! The world's keys and panels, with no window or device.

use super::game::{Game, still};
use crate::support::Scratch;
use egui::Key;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use mobsmith::Runtime;
use mobsmith::app::{Play, PlayOptions, Screen};

tests![
    the_settings_panel_changes_a_setting,
    a_packs_mobs_start_in_view_and_new_ones_join_when_saved,
    the_bundled_world_starts_with_company,
    the_console_completes_recalls_and_shows_print,
    keys_that_arrive_in_one_slow_frame_all_count,
    the_picker_searches_and_spawns,
    an_error_stays_on_screen_until_it_is_mended,
    the_overlays_list_keys_and_packs,
    first_person_shows_only_the_arm,
    names_and_hits_are_labelled,
    a_panic_saves_the_world,
    a_pack_of_many_types_adds_no_more_at_each_launch,
];

fn a_packs_mobs_start_in_view_and_new_ones_join_when_saved() {
    let mut game = Game::new(Some(&(0..12).map(|at| still(&format!("mob{at}"))).collect::<Vec<_>>().join("\n")));
    assert_eq!((game.in_view(), game.ui.state().world().entity_count()), (12, 13));
    game.save("late", &still("late"), |game| game.count("demo:late") == 1);
    assert_eq!(game.in_view(), 13);

    game.run_command("kill @e");
    game.ui.run_steps(25);
    game.save("later", &still("later"), |game| game.count("demo:later") == 1);
    assert_eq!(game.ui.state().world().entity_count(), 2);
}

fn the_bundled_world_starts_with_company() {
    let game = Game::new(None);
    assert!(game.in_view() >= 12, "{}", game.in_view());
}

fn the_console_completes_recalls_and_shows_print() {
    let command =
        "Commands.register('greet', { help = 'Says hello', run = function(name) print('hello, ' .. name) end })";
    let mut game = Game::new(Some(&[still("apple"), still("apricot"), command.into()].join("\n")));
    game.press(&[Key::T]);
    game.type_text("spa");
    game.press(&[Key::Tab]);
    game.type_text("demo:ap");
    game.press(&[Key::Tab]);
    assert_eq!(game.typed(), "spawn demo:apple");
    game.press(&[Key::Tab]);
    game.type_text(" 2");
    game.press(&[Key::Enter]);
    assert_eq!(game.count("demo:apricot"), 3);

    game.type_text("greet Ada");
    game.press(&[Key::Enter]);
    assert!(game.shows("[demo] hello, Ada"));
    game.type_text("draft");
    game.press(&[Key::ArrowUp, Key::ArrowUp]);
    assert_eq!(game.typed(), "spawn demo:apricot 2");
    game.press(&[Key::ArrowDown, Key::ArrowDown]);
    assert_eq!(game.typed(), "draft");

    game.press(&[Key::Enter, Key::F]);
    assert!(game.shows("unknown command `draft`") && !game.ui.state().world().player().unwrap().is_flying());
    game.press(&[Key::Escape, Key::F]);
    assert!(game.ui.state().world().player().unwrap().is_flying());
}

fn keys_that_arrive_in_one_slow_frame_all_count() {
    let mut game = Game::new(Some(&still("a")));
    let key = |key| {
        [true, false].map(|pressed| egui::Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Default::default(),
        })
    };
    let text = |text: &str| egui::Event::Text(text.into());
    let [down, up] = key(Key::T);
    let events = &mut game.ui.input_mut().events;
    events.extend([down, text("t"), up, text("spawn demo:a")].into_iter().chain(key(Key::Enter)));
    events.extend(
        [text("spawn demo:a 3")].into_iter().chain([Key::Enter, Key::Escape, Key::F].into_iter().flat_map(key)),
    );
    game.ui.run_steps(12);
    assert_eq!(game.count("demo:a"), 5);
    assert!(game.ui.state().world().player().unwrap().is_flying());
}

fn the_picker_searches_and_spawns() {
    let mut game = Game::new(Some(&[still("apple"), still("pear")].join("\n")));
    game.press(&[Key::E]);
    game.type_text("DEMO pe");
    assert!(game.ui.query_by_label("demo:apple").is_none());
    game.ui.get_by_label("demo:pear").click();
    game.ui.run_steps(3);
    assert_eq!(game.count("demo:pear"), 2);

    game.press(&[Key::Num3, Key::E]);
    game.type_text("sand");
    game.press(&[Key::Enter]);
    assert_eq!(game.ui.state().world().player().unwrap().hotbar()[2].as_deref(), Some("meadow:sand"));
}

fn an_error_stays_on_screen_until_it_is_mended() {
    let mut game = Game::new(Some(&still("a")));
    game.save("a", "\nlocal broken = = 1", |game| game.shows("local broken = = 1"));
    game.ui.run_steps(200);
    assert!(game.shows("demo/scripts/a.lua:2") && game.in_view() == 1);
    game.save("a", &(still("a") + " "), |game| !game.shows("local broken"));
    assert!(game.shows("Reloaded demo in"));
}

fn the_overlays_list_keys_and_packs() {
    let mut game = Game::new(Some(&still("a").replace("entity)  end", "entity) self.last = r end")));
    game.press(&[Key::F1, Key::F3]);
    assert!(game.shows("`demo:a` stays in Lua: it writes to a table that outlives the call (demo/scripts/a.lua:6)"));
    for text in ["Choose from the hotbar", "is not saved", "ms a frame", "2 entities", "draw calls", "demo", "MiB"] {
        assert!(game.shows(text), "{text}");
    }
    assert!(!game.shows("F1 lists the keys"));
    game.press(&[Key::F1, Key::F3]);
    assert!(game.shows("F1 lists the keys") && !game.shows("Choose from the hotbar") && !game.shows("draw calls"));
}

fn first_person_shows_only_the_arm() {
    let mut game = Game::new(Some(&still("a")));
    let own_corners = |game: &Game| {
        let quads = game.ui.state().list().batches().flat_map(|batch| batch.world_quads());
        quads.filter(|(instance, ..)| instance.entity == 0).flat_map(|(.., corners)| corners).collect::<Vec<_>>()
    };
    let (arm, eye) = (own_corners(&game), game.ui.state().world().eye(1.0).unwrap());
    assert!(arm.len() >= 48 && arm.iter().all(|corner| corner.distance(eye) < 0.3), "{arm:?}");
    game.press(&[Key::F5]);
    assert!(own_corners(&game).len() > arm.len() && own_corners(&game).iter().any(|corner| corner.y < 0.05));
}

fn names_and_hits_are_labelled() {
    let mut game =
        Game::new(Some(&still("a").replace("function() end", "function(entity) entity.name = 'Rosalind' end")));
    let frame =
        r#"{"size": [1, 2], "entities": ["demo:a"], "regions": [{"part": "all", "multiplier": 1.5, "tag": "soft"}]}"#;
    game.scratch.write("demo/data/demo/stature/frames/a.json", frame);
    game.press(&[Key::B]);
    game.save("b", "", |game| game.shows("soft ×1.5"));
    game.press(&[Key::R]);
    assert!(game.shows("Rosalind") && game.shows("4.5 soft"));
}

fn a_panic_saves_the_world() {
    let scratch = Scratch::new();
    let options = PlayOptions { world: Some(scratch.path("saved")), ..Default::default() };
    let crashed = std::panic::catch_unwind(|| {
        let play = Play::new(Runtime::builder().build().unwrap(), &options).unwrap();
        let mut ui = Harness::builder().build_ui_state(|ui, play: &mut Play| play.frame(ui, 0.05), play);
        ui.step();
        std::panic::resume_unwind(Box::new("on purpose"))
    });
    assert!(crashed.is_err_and(|panic| panic.is::<&str>()) && scratch.path("saved").exists());
}

fn a_pack_of_many_types_adds_no_more_at_each_launch() {
    let scratch = Scratch::new();
    let pack = scratch
        .pack("demo", &[("scripts/a.lua", &(0..50).map(|index| still(&format!("m{index}"))).collect::<String>())]);
    let options = PlayOptions { world: Some(scratch.path("saved")), own_packs: true, ..Default::default() };
    let launch = |()| {
        let play = Play::new(Runtime::builder().pack(&pack).build().unwrap(), &options).unwrap();
        let mut ui = Harness::builder().build_ui_state(|ui, play: &mut Play| play.frame(ui, 0.05), play);
        ui.step();
        mobsmith::world::SaveFile::new(scratch.path("saved")).save(ui.state().world(), ui.state().runtime()).unwrap();
        ui.state().world().entity_count()
    };
    assert_eq!([(); 2].map(launch), [41; 2]);
}

fn the_settings_panel_changes_a_setting() {
    let mut game = Game::new(Some("Settings.define('loud', { default = false, help = 'Makes a din' })"));
    game.press(&[Key::O]);
    assert!(game.shows("Makes a din"));
    game.ui.get_by_role(egui::Role::CheckBox).click();
    game.ui.run_steps(2);
    assert_eq!(game.ui.state().runtime().setting("demo:loud"), Some(&true.into()));
}
