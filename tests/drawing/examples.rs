//! The programs in `examples/`, which `cargo test` builds beside the binary, and the one on the embedding page.

use super::desktop::Desktop;
use crate::support::{Ran, binary, program};
use std::process::Command;

tests![the_server_example_poses_and_shoots, the_client_follows_the_server, [window] the_game_example_draws_its_crowd_instanced];

fn example(name: &str) -> Command {
    let path =
        binary().with_file_name(format!("examples/{name}")).with_extension(binary().extension().unwrap_or_default());
    assert!(
        path.exists(),
        "{} is not built; run `cargo test` with no `--test`, or `cargo build --examples`",
        path.display()
    );
    program(path)
}

fn the_server_example_poses_and_shoots() {
    let ran = Ran::from(example("server").output().unwrap());
    assert_eq!((ran.status, &*ran.stderr), (0, ""));
    let expected = [
        "the sprout called down 3 mm of rain",
        "an early harvest is refused",
        "tick 10: heard example:ripen",
        "tick 10: heard example:ready",
        // The leaf is 6 pixels long, and leans by sin(6) * 0.3 radians.
        "the tip of its leaf is at [-0.03, 0.94, 0.00]",
        "a shot to the leaf does 5 damage",
    ];
    assert_eq!(Vec::from_iter(ran.stdout.lines()), expected);
}

fn the_client_follows_the_server() {
    let ran = Ran::from(example("multiplayer").output().unwrap());
    assert_eq!((ran.status, &*ran.stderr), (0, ""));
    let ends: Vec<_> = ran.stdout.lines().map(|line| line.trim_start_matches(|c: char| c.is_ascii_digit())).collect();
    let matched = "the packs match the server's";
    assert_eq!(
        ends,
        [
            matched,
            " bytes put the top at 0.9375, leaning by 0.25",
            matched,
            " bytes put the top at 1.9375, leaning by 0.75"
        ]
    );
}

fn the_game_example_draws_its_crowd_instanced() {
    let mut desktop = Desktop::new();
    let ran = Ran::from(desktop.attach(example("game").arg("3")).output().unwrap());
    assert_eq!((ran.status, &*ran.stdout), (0, "24 entities in 3 draw calls\n"), "{}", ran.stderr);

    desktop.open(&mut example("game"), "Sprouts");
    let is_purple = |[r, g, b]: [u8; 3]| r.min(b) > g.saturating_add(40);
    desktop.wait("the sprouts", |desktop| (desktop.count(is_purple) > 1000).then_some(()));
}
