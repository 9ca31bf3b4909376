//! A user's files are never cut short, littered or given up on.

use super::cube;
use crate::support::Scratch;
#[cfg(unix)]
use {
    super::assert_says,
    crate::support::{Ran, binary, starting},
};

tests![a_write_clears_away_what_a_killed_one_left];
#[cfg(unix)]
tests![a_failed_export_leaves_the_old_file, a_file_that_was_locked_is_read_again];

fn a_write_clears_away_what_a_killed_one_left() {
    let scratch = Scratch::new();
    scratch.pack("demo", &[("scripts/a.lua", &cube("a"))]);
    let [dead, live, other] =
        [".mobsmith-dead.tmp", ".mobsmith-live.tmp", "notes.tmp"].map(|name| scratch.write(name, "half"));
    let writing = std::fs::File::open(&live).unwrap();
    writing.lock().unwrap();
    scratch.run("export demo --entity a -o a.glb", 0);
    assert_eq!([dead, live, other].map(|path| path.exists()), [false, true, true]);
}

#[cfg(unix)]
fn a_failed_export_leaves_the_old_file() {
    let scratch = Scratch::new();
    scratch.pack("demo", &[("scripts/a.lua", &cube("a"))]);
    let old = scratch.write("a.glb", "the old one");
    // A limit on the size of files stands in for a full disk.
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$@\" export demo --entity a -o a.glb";
    let mut shell = std::process::Command::new("sh");
    let ran = Ran::from(
        shell.args(["-c", script, "sh"]).args(starting(binary())).current_dir(scratch.path("")).output().unwrap(),
    );
    assert_says(&ran.stderr, &["a.glb"]);
    assert!(ran.status != 0 && std::fs::read(old).unwrap() == b"the old one", "{ran:?}");
    assert_eq!(scratch.path("").read_dir().unwrap().count(), 2);
}

#[cfg(unix)]
fn a_file_that_was_locked_is_read_again() {
    use super::{Report, Watching};
    use std::fs;
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    const NOBODY: u32 = 65534;

    let scratch = Scratch::new();
    let script = scratch.pack("demo", &[("scripts/a.lua", &cube("a"))]).join("scripts/a.lua");
    // A change through a link outside the pack raises no event there, as the end of a lock does not.
    fs::hard_link(&script, scratch.path("link")).unwrap();
    let allow = |path, mode| fs::set_permissions(scratch.path(path), fs::Permissions::from_mode(mode)).unwrap();
    allow("link", 0o000);
    let mut command = scratch.command();
    // Nothing is locked to root.
    if script.metadata().unwrap().uid() == 0 {
        allow("", 0o755);
        fs::copy(binary(), scratch.path("mobsmith")).unwrap();
        command = std::process::Command::new("sh");
        let once_it_is_closed = "until $MOBSMITH_TEST_RUNNER ./mobsmith --version >/dev/null 2>&1; do :; done
            exec $MOBSMITH_TEST_RUNNER ./mobsmith \"$@\"";
        command.args(["-c", once_it_is_closed, "sh"]).current_dir(scratch.path("")).uid(NOBODY);
    }
    let watching = Watching::spawn(&scratch, command, "check demo --json");
    assert_says(Report::parse(&watching.line()).errors.concat(), &["scripts/a.lua"]);
    allow("link", 0o644);
    watching.until_live(&["demo:a"]);
}
