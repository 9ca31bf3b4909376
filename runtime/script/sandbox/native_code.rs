//! Native code, made a chunk at a time once a VM has crowds to run.
//!
//! Making it takes ten times as long as loading does. A reload, a test or a handful of mobs would never repay that.

#![allow(unsafe_code)]

use mlua::{AppDataRefMut, Function, Lua, ffi};
use std::time::{Duration, Instant};

/// A batch of fewer entities than this gains too little to count.
const MIN_CROWD: usize = 16;
/// Counted time before the first chunk is compiled.
const PATIENCE: Duration = Duration::from_millis(2);

#[derive(Default)]
struct Chunks {
    /// By name, with whether each is still interpreted.
    all: Vec<(String, Function, bool)>,
    /// Time that scripts have run for, less the time spent compiling. So compiling at most doubles a frame.
    credit: f64,
}

fn chunks(lua: &Lua) -> AppDataRefMut<'_, Chunks> {
    lua.app_data_mut().expect("`install` has run")
}

pub fn install(lua: &Lua) {
    lua.enable_jit(false);
    lua.set_app_data(Chunks { credit: -PATIENCE.as_secs_f64(), ..Chunks::default() });
}

/// Queues a chunk, in place of any earlier one of its name.
pub fn queue(lua: &Lua, name: &str, chunk: &Function) {
    let all = &mut chunks(lua).all;
    all.retain(|(known, ..)| known != name);
    all.push((name.into(), chunk.clone(), true));
}

/// Call after each batch of callbacks, when no script is running in the VM.
pub fn after_batch(lua: &Lua, took: Duration, entities: usize) {
    if entities < MIN_CROWD {
        return;
    }
    let Chunks { all, credit } = &mut *chunks(lua);
    *credit = credit.min(0.0) + took.as_secs_f64();
    // The newest go first: they are the posing loops, which are certain to be in use.
    for (_, chunk, is_interpreted) in all.iter_mut().rev().filter(|(.., is_interpreted)| *is_interpreted) {
        if *credit <= 0.0 {
            return;
        }
        let start = Instant::now();
        compile(lua, chunk);
        *is_interpreted = false;
        *credit -= start.elapsed().as_secs_f64();
    }
}

fn compile(lua: &Lua, chunk: &Function) {
    // SAFETY: the chunk, a Lua function, is the one value on the stack. mlua has made the VM's code generator wherever
    // one is supported, and this is the call that it would itself make on loading a chunk.
    let compiled = unsafe {
        lua.exec_raw::<()>(chunk, |state| {
            if ffi::luau_codegen_supported() != 0 {
                ffi::luau_codegen_compile(state, -1);
            }
        })
    };
    // Without memory for it, the chunk goes on being interpreted.
    drop(compiled);
}
