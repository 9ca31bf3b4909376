//! The Lua tests of what scripts do in a world, as they are and with a restart after every tick.

use crate::support::Scratch;

tests![events_timers_and_states, paths_clips_players_and_items];

fn passes(folder: &str) {
    let (scratch, pack) = (Scratch::new(), format!("{}/tests/game/{folder}", env!("CARGO_MANIFEST_DIR")));
    for flags in [&["--native-code", "always"][..], &["--churn"]] {
        let output = scratch.command().args(["test", &pack]).args(flags).output().unwrap();
        assert!(output.status.success(), "{flags:?}: {}", String::from_utf8_lossy(&output.stdout));
    }
}

fn events_timers_and_states() {
    passes("events");
}

fn paths_clips_players_and_items() {
    passes("acting");
}
