//! The bundled packs, the painter and the Lua libraries.

mod creatures;
mod libraries;
mod painter;
mod reference;
mod tutorial;

use crate::support::{Ran, Scratch};
use std::path::{Path, PathBuf};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(path: &str) -> String {
    std::fs::read_to_string(in_repository(path)).unwrap()
}

/// Runs a command on a pack of this repository, and requires it to succeed.
#[track_caller]
fn run_on(pack: &str, arguments: &str) -> Ran {
    let output = Scratch::new().command().args(arguments.split_whitespace()).arg(in_repository(pack)).output();
    let ran = Ran::from(output.unwrap());
    assert_eq!(ran.status, 0, "mobsmith {arguments} {pack}\n{}{}", ran.stdout, ran.stderr);
    ran
}
