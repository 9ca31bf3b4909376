//! The real window, on a virtual display.

use super::desktop::Desktop;
use super::stage::{WHITE, plain};
use crate::support::{Ran, Scratch, mob};
use mobsmith::glam::IVec3;
use mobsmith::world::{SaveFile, World};
use mobsmith::{Host, Runtime, Value};

tests![
    [window] a_saved_script_changes_the_picture_and_a_broken_one_does_not,
    [window] the_window_survives_resizing_hiding_and_a_lost_device,
    [window] a_world_keeps_everything_through_edits_and_an_absent_pack,
    [window] the_mouse_turns_the_view_and_places_a_block,
    [window] an_interruption_saves_the_world,
    [window] the_inspector_is_live_and_takes_a_screenshot,
    [window] a_dropped_pack_is_played_and_a_dropped_model_inspected,
    [window] a_pack_with_a_bundled_id_leaves_out_that_pack_and_its_dependents,
    [gpu] with_no_display_the_world_runs_off_screen,
    a_missing_display_says_what_to_install,
];

const MAGENTA: [u8; 3] = [1, 0, 1];
const CYAN: [u8; 3] = [0, 1, 1];
const YELLOW: [u8; 3] = [1, 1, 0];
const BLUE: [u8; 3] = [0, 0, 1];

/// A mob that stands still, tinted by a Lua expression. It says when the player comes near.
fn statue(tint: &str) -> String {
    let material = format!("0.4):setMaterial{{ tint = function(entity) return {tint} end }})");
    mob("a", "", "").replace("0.4))", &material)
        + "Entities.define('a', { tick = function(entity)
            if not entity.data.met and #world.near(entity, 3) > 0 then entity.data.met = true print('someone is near') end
        end })"
}

fn pack_with_statue() -> Scratch {
    let scratch = Scratch::new();
    scratch.pack("demo", &[("scripts/a.lua", &statue("{ 1, 0, 1 }"))]);
    scratch.write("demo/textures/entity/a.png", plain(WHITE));
    scratch
}

fn open(scratch: &Scratch, arguments: &str) -> Desktop {
    let mut desktop = Desktop::new();
    desktop.open(scratch.command().args(arguments.split(' ')), "mobsmith");
    desktop
}

fn a_saved_script_changes_the_picture_and_a_broken_one_does_not() {
    let scratch = pack_with_statue();
    let mut desktop = open(&scratch, "play demo");
    desktop.wait_to_see(MAGENTA);
    scratch.write("demo/scripts/a.lua", statue("{ 0, 1, 1 }"));
    desktop.wait_to_see(CYAN);
    assert_eq!(desktop.count_pure(MAGENTA), 0);

    let error_text =
        |desktop: &Desktop| desktop.count(|[r, g, b]| r > 200 && (90..130).contains(&g) && g.abs_diff(b) < 14);
    let before = error_text(&desktop);
    scratch.write("demo/scripts/a.lua", "local = 1");
    desktop.wait("the error on screen", |desktop| (error_text(desktop) > before + 50).then_some(()));
    desktop.wait_for_log("demo/scripts/a.lua:1", 1);
    desktop.wait_to_see(CYAN);

    scratch.write("demo/scripts/a.lua", statue("{ 1, 1, 1 }"));
    scratch.write("demo/textures/entity/a.png", plain([0, 0, 255, 255]));
    desktop.wait_to_see(BLUE);
}

fn the_window_survives_resizing_hiding_and_a_lost_device() {
    let scratch = pack_with_statue();
    let mut desktop = open(&scratch, "play demo");
    desktop.xdotool("windowsize --sync WINDOW 1 1");
    desktop.xdotool("windowunmap --sync WINDOW");
    scratch.write("demo/scripts/a.lua", statue("{ 0, 1, 1 }"));
    desktop.wait_for_log("Reloaded demo in", 1);
    desktop.xdotool("windowsize WINDOW 400 300 windowmap --sync WINDOW windowfocus --sync WINDOW");
    desktop.wait_to_see(CYAN);

    // With no window manager, only a click gives wine the keyboard back.
    desktop.xdotool("click 1 key F9");
    desktop.wait_for_log("opening it again", 1);
    scratch.write("demo/scripts/a.lua", statue("{ 1, 0, 1 }"));
    desktop.wait_to_see(MAGENTA);
    let grass = desktop.count(|[r, g, b]| g > r && u16::from(g) > u16::from(b) + 30);
    assert!(grass > 20_000, "the ground did not come back: {grass} green pixels");
    desktop.xdotool("key F10");
    desktop.wait_for_exit();
    assert!(!desktop.log().contains("panicked"), "{}", desktop.log());
}

fn block_model(slot: &str) -> String {
    let faces =
        ["north", "south", "east", "west", "top"].map(|side| format!(r#""{side}": {{"texture": "{slot}"}}"#)).join(",");
    format!(
        r#"{{"textures": ["old", "new"], "elements": [{{"min": [0, 0, 0], "max": [16, 4, 16], "faces": {{{faces}}}}}]}}"#
    )
}

/// A block that is yellow until its model takes the new texture.
fn pack_with_tile() -> Scratch {
    let scratch = Scratch::new();
    let block =
        "Blocks.define('tile', { model = 'demo:tile', textures = { old = 'demo:block/old', new = 'demo:block/new' } })";
    scratch.write("packs/demo/pack.json", r#"{"id": "demo"}"#);
    scratch.write("packs/demo/scripts/tile.lua", block);
    scratch.write("packs/demo/models/block/tile.json", block_model("old"));
    scratch.write("packs/demo/textures/block/old.png", plain([255, 255, 0, 255]));
    scratch.write("packs/demo/textures/block/new.png", plain([0, 0, 255, 255]));
    scratch
}

/// More of the colour than a block's icon in the hotbar could account for.
fn in_world(desktop: &Desktop, color: [u8; 3]) -> Option<()> {
    (desktop.count_pure(color) > 1500).then_some(())
}

fn quit_and_load(mut desktop: Desktop, scratch: &Scratch) -> World {
    desktop.xdotool("key F10");
    desktop.wait_for_exit();
    let mut no_packs = Runtime::builder().build().unwrap();
    SaveFile::new(scratch.path("saved")).load(&mut no_packs).unwrap().unwrap()
}

fn is_tile(world: &World, at: IVec3) -> bool {
    world.block(at).unwrap().is_some_and(|(id, _)| &*id == "demo:tile")
}

fn the_mouse_turns_the_view_and_places_a_block() {
    let scratch = pack_with_tile();
    let mut desktop = open(&scratch, "play packs --world saved");
    desktop.give_pointer();
    // The pointer is centred before it is held. A reload is taken up between frames, so by then both are done.
    scratch.write("packs/demo/scripts/empty.lua", "");
    desktop.wait_for_log("Reloaded demo", 1);
    desktop.xdotool("mousemove_relative 50 200");
    desktop.run_command("tp 0.5 0 1.5", "moved");
    desktop.xdotool("click 3 key 9");
    desktop.wait("the placed block", |desktop| in_world(desktop, YELLOW));
    let world = quit_and_load(desktop, &scratch);
    let player = world.player().unwrap();
    // 0.12 degrees for each count, on every system, from a first pitch of 4.
    assert_eq!((player.yaw().round(), player.pitch().round()), (6.0, 28.0));
    assert!(is_tile(&world, IVec3::new(0, 0, 4)));
}

fn a_world_keeps_everything_through_edits_and_an_absent_pack() {
    let scratch = pack_with_tile();
    let lucky = |tint: &str| statue(&format!("entity.data.luck == 7 and {tint} or {{ 0.5, 0.5, 0.5 }}"));
    scratch.write("packs/other/pack.json", r#"{"id": "other"}"#);
    scratch.write("packs/demo/scripts/a.lua", lucky("{ 1, 0, 1 }"));
    scratch.write("packs/demo/textures/entity/a.png", plain(WHITE));

    let mut desktop = open(&scratch, "play packs --world saved");
    desktop.xdotool("keydown w");
    desktop.wait_for_log("someone is near", 1);
    desktop.xdotool("keyup w");
    desktop.run_command("tp 0.5 0 1.5", "moved");
    desktop.run_command(r#"spawn demo:a 1 2 0 4.5 {"luck": 7}"#, "spawned");
    // The block in the hand would count as one in the world.
    desktop.xdotool("key 9");
    desktop.run_command("setblock 0 1 3 demo:tile", "set 0 1 3");
    desktop.wait("the placed block", |desktop| in_world(desktop, YELLOW));
    desktop.wait_to_see(MAGENTA);

    scratch.write("packs/demo/scripts/a.lua", lucky("{ 0, 1, 1 }"));
    scratch.write("packs/demo/models/block/tile.json", block_model("new"));
    desktop.wait("the block's new look", |desktop| in_world(desktop, BLUE));
    desktop.wait_to_see(CYAN);

    std::fs::rename(scratch.path("packs/demo"), scratch.path("away")).unwrap();
    desktop.wait("placeholders", |desktop| (desktop.count_pure(CYAN) + desktop.count_pure(BLUE) == 0).then_some(()));
    let world = quit_and_load(desktop, &scratch);
    assert!(world.entities().next().unwrap().position.z > 1.0);
    assert_eq!(world.entities().filter(|mob| mob.data.get("luck") == Some(&Value::Number(7.0))).count(), 1);
    assert!(is_tile(&world, IVec3::new(0, 1, 3)));

    let mut desktop = open(&scratch, "play packs --world saved");
    std::fs::rename(scratch.path("away"), scratch.path("packs/demo")).unwrap();
    desktop.wait("the block to come back", |desktop| in_world(desktop, BLUE));
    desktop.wait_to_see(CYAN);
}

fn an_interruption_saves_the_world() {
    // Ctrl+C, and what a closing terminal and a shutdown send.
    // Wine passes on only the first; `windows.rs` has the rest for Windows.
    let is_for_windows = crate::support::binary().extension().is_some_and(|end| end == "exe");
    for signals in ["INT", "HUP TERM"].into_iter().take(if is_for_windows { 1 } else { 2 }) {
        let scratch = pack_with_statue();
        let mut desktop = open(&scratch, "play demo --world saved");
        desktop.wait_to_see(MAGENTA);
        assert!(scratch.run("play demo --world saved", 1).stderr.contains("open in another mobsmith"));
        desktop.signal(signals);
        desktop.wait_for_exit();
        assert!(scratch.path("saved").exists());
    }
}

fn the_inspector_is_live_and_takes_a_screenshot() {
    let scratch = pack_with_statue();
    let mut desktop = open(&scratch, "view demo");
    desktop.xdotool("windowsize --sync WINDOW 900 320");
    desktop.wait_to_see(MAGENTA);
    scratch.write("demo/scripts/a.lua", statue("{ 0, 1, 1 }"));
    desktop.wait_to_see(CYAN);

    let ran = Ran::from(
        desktop
            .attach(scratch.command().args("view demo --frames 3 --screenshot out.png".split(' ')))
            .output()
            .unwrap(),
    );
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let image = image::open(scratch.path("out.png")).unwrap().into_rgba8();
    assert!(matches!(image.get_pixel(image.width() / 2, image.height() / 2).0, [0, 150..=255, 150..=255, 255]));
}

fn a_dropped_pack_is_played_and_a_dropped_model_inspected() {
    let scratch = pack_with_statue();
    open(&scratch, "demo").run_command("pause", "paused");

    let bones = r#"[{"name": "a", "cubes": [{"origin": [0, 0, 0], "size": [8, 8, 8], "uv": [0, 0]}]}]"#;
    scratch.write("A.geo.json", format!(r#"{{"geometry.a": {{"bones": {bones}}}}}"#));
    let desktop = open(&scratch, "A.geo.json");
    assert_eq!(desktop.xdotool("getwindowname WINDOW").trim(), "mobsmith view");
    assert!(scratch.run("paly", 2).stderr.contains("'play'"));
}

fn a_pack_with_a_bundled_id_leaves_out_that_pack_and_its_dependents() {
    let scratch = Scratch::new();
    scratch.pack("barrow", &[("scripts/a.lua", "print('my own barrow')")]);
    let mut desktop = open(&scratch, "play barrow");
    desktop.run_command("pause", "paused");
    let log = desktop.log();
    assert!(log.contains("my own barrow"), "{log}");
    let said: Vec<_> = log.lines().filter(|line| line.contains("barrow_frost")).collect();
    let warning = "warning: the bundled `barrow_frost` is left out: it depends on `barrow`, which your pack replaces";
    assert_eq!(said, [warning], "{log}");
}

fn with_no_display(scratch: &Scratch, arguments: &[&str]) -> Ran {
    let mut command = scratch.command();
    command.args(arguments).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command.output().unwrap().into()
}

fn with_no_display_the_world_runs_off_screen() {
    if cfg!(target_os = "linux") {
        let scratch = Scratch::new();
        let ran = with_no_display(&scratch, &[]);
        assert!(ran.status == 0 && (ran.stdout + &ran.stderr).contains("mobsmith.png"), "{}", ran.stderr);
        let image = image::open(scratch.path("mobsmith.png")).unwrap().into_rgba8();
        let ([r, _, b, alpha], [_, g, ground_blue, _]) = (image.get_pixel(640, 2).0, image.get_pixel(100, 700).0);
        assert!(b > r && alpha == 255 && g > ground_blue, "there is no sky above or no grass below");
    }
}

fn a_missing_display_says_what_to_install() {
    if cfg!(target_os = "linux") {
        let scratch = pack_with_statue();
        for arguments in [&["play", "demo", "--world", "saved"][..], &["view", "demo"]] {
            let ran = with_no_display(&scratch, arguments);
            assert!(
                ran.status == 2 && ran.stderr.contains("apt install xvfb") && !ran.stderr.contains("panicked"),
                "{ran:?}"
            );
        }
        assert!(!scratch.path("saved").exists());
    }
}
