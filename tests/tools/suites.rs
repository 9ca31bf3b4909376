//! Runs every suite of Lua tests in the repository.

use super::in_repository;
use crate::support::{Ran, Scratch, has_gpu};
use std::path::Path;

tests![bundled_packs, bundled_packs_churned, the_lua_api, the_world_with_native_code_and_without, the_test_runner];

/// `None` when it passes. A machine without a GPU passes over a suite that takes snapshots.
pub fn failure(scratch: &Scratch, arguments: &[&str], pack: &Path) -> Option<String> {
    let ran = Ran::from(scratch.command().args(arguments).arg(pack).output().unwrap());
    let excused = || {
        ran.status == 2 && ran.stderr.contains("GPU") && std::env::var_os("MOBSMITH_TEST_ALL").is_none() && !has_gpu()
    };
    (ran.status != 0 && !excused()).then(|| format!("{}:\n{}{}", pack.display(), ran.stdout, ran.stderr))
}

#[track_caller]
pub fn assert_none(failures: impl IntoIterator<Item = String>) {
    let failures: Vec<_> = failures.into_iter().collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

/// One at a time, so that a pack with no tests fails.
fn bundled_packs() {
    let (scratch, all) = (Scratch::new(), in_repository("packs"));
    let packs: Vec<_> =
        all.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
    assert!(!packs.is_empty());
    assert_none(packs.iter().filter_map(|pack| failure(&scratch, &["test", "--with", all.to_str().unwrap()], pack)));
}

/// A restart after every tick is slow in a debug build, so this is a test of its own, which runs beside the others.
fn bundled_packs_churned() {
    assert_none(failure(&Scratch::new(), &["test", "--churn"], &in_repository("packs")));
}

fn the_lua_api() {
    assert_none(failure(&Scratch::new(), &["test"], &in_repository("tests/runtime/lua")));
}

fn the_world_with_native_code_and_without() {
    let run = |when| failure(&Scratch::new(), &["test", "--native-code", when], &in_repository("tests/game/lua"));
    assert_none(["always", "never"].into_iter().filter_map(run));
}

fn the_test_runner() {
    assert_none(failure(&Scratch::new(), &["test"], &in_repository("tests/tools/lua")));
}
