//! The bundled adventure, played in the real window.

use super::desktop::Desktop;
use crate::support::Scratch;
use std::path::Path;

tests![[window] the_pet_is_fed_and_ridden_and_the_boss_is_edited_in_mid_attack];

/// Says what happens, and stops time early in the boss's first slam.
const WATCHER: &str = r#"
  Events.on("interact", function(event)
    print(("the pet is %s, and %d are left"):format(event.entity.state, event.player:count("barrow:berries")))
  end)
  Events.on("hurt", function(hit)
    print(("a blow of %d, from the %s"):format(hit.damage, hit.attacker.state))
  end)
  local said = {}
  local function once(text) if not said[text] then said[text] = true print(text) return true end end
  Events.on("tick", function()
    local player = world.players()[1]
    local king = world.near(player, 99, { type = "barrow:king" })[1]
    if player.vehicle and player.z > 6 then once("ridden far") end
    if said["ridden far"] and not player.vehicle then once("on foot") end
    if king.state == "slam" and king.stateTicks > 2 and once("winding up") then world.command("pause") end
  end)"#;

fn copy(from: &Path, scratch: &Scratch, to: &str) {
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        let to = format!("{to}/{}", entry.file_name().display());
        match std::fs::read(entry.path()) {
            Ok(bytes) => drop(scratch.write(&to, bytes)),
            Err(_) => copy(&entry.path(), scratch, &to),
        }
    }
}

fn the_pet_is_fed_and_ridden_and_the_boss_is_edited_in_mid_attack() {
    let (scratch, mut desktop) = (Scratch::new(), Desktop::new());
    copy(concat!(env!("CARGO_MANIFEST_DIR"), "/packs/barrow").as_ref(), &scratch, "barrow");
    scratch.pack("watcher", &[("scripts/a.lua", WATCHER)]);
    desktop.open(scratch.command().args(["play", "barrow", "watcher"]), "mobsmith");
    desktop.xdotool("click 1");
    desktop.run_command("pause", "paused");
    desktop.run_command("tp -4.5 0 -3.5", "moved");
    desktop.run_command("setblock -5 1 -2 bush", "set -5");
    desktop.xdotool("click 3 key 9");
    desktop.run_command("tp 0.5 0 0.5", "moved");
    desktop.run_command("tp @e[type=brambuck] 0.5 0 2.5", "moved");
    for said in ["wild, and 2", "wild, and 1", "tame, and 0"] {
        desktop.xdotool("click 3");
        desktop.wait_for_log(said, 1);
    }
    desktop.xdotool("click 3");
    desktop.run_command("pause", "running");
    desktop.xdotool("keydown w");
    desktop.wait_for_log("ridden far", 1);
    desktop.xdotool("keyup w key Shift_L");
    desktop.wait_for_log("on foot", 1);

    desktop.run_command("tp 2.5 0 -7", "moved");
    desktop.xdotool("click 3");
    desktop.wait_for_log("winding up", 1);
    let boss = std::fs::read_to_string(scratch.path("barrow/scripts/king.lua")).unwrap();
    scratch.write("barrow/scripts/king.lua", boss.replace("SLAM_DAMAGE = 5", "SLAM_DAMAGE = 7"));
    desktop.wait_for_log("Reloaded barrow", 1);
    assert!(!desktop.log().contains("a blow"));
    desktop.run_command("step 14", "a blow of 7, from the slam");
    // The copy of `barrow` replaces the bundled one, which earns the only warning.
    let log = desktop.log();
    assert!(log.contains("warning: the bundled `barrow_frost` is left out"), "{log}");
    assert!(log.matches("warning").count() == 1 && !log.contains("ALSA"), "{log}");
}
