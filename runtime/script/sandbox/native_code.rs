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

/// When scripts get native code. They give the same results with it and without.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum NativeCode {
    /// Once they have spent a while on crowds, so the moment depends on the clock.
    #[default]
    Auto,
    /// As they load, which makes loading several times as slow.
    Always,
    /// They stay interpreted.
    Never,
}

struct Chunks {
    when: NativeCode,
    /// Those that are still interpreted, by name.
    waiting: Vec<(String, Function)>,
    /// Time that scripts have run for, less the time spent compiling. So compiling at most doubles a frame.
    credit: f64,
}

fn chunks(lua: &Lua) -> AppDataRefMut<'_, Chunks> {
    lua.app_data_mut().expect("`install` has run")
}

pub fn install(lua: &Lua, when: NativeCode) {
    lua.enable_jit(false);
    lua.set_app_data(Chunks { when, waiting: Vec::new(), credit: -PATIENCE.as_secs_f64() });
}

pub fn queue(lua: &Lua, name: &str, chunk: &Function) {
    let when = chunks(lua).when;
    match when {
        NativeCode::Auto => chunks(lua).waiting.push((name.into(), chunk.clone())),
        NativeCode::Always => compile(lua, chunk),
        NativeCode::Never => {}
    }
}

/// Takes a chunk that has been replaced off the queue.
pub fn cancel(lua: &Lua, name: &str) {
    chunks(lua).waiting.retain(|(known, _)| known != name);
}

/// Call after each batch of callbacks, when no script is running in the VM.
pub fn after_batch(lua: &Lua, took: Duration, entities: usize) {
    if entities < MIN_CROWD {
        return;
    }
    let Chunks { waiting, credit, .. } = &mut *chunks(lua);
    *credit = credit.min(0.0) + took.as_secs_f64();
    // The newest go first: they are the posing loops, which are certain to be in use.
    while let Some((_, chunk)) = waiting.pop_if(|_| *credit > 0.0) {
        let start = Instant::now();
        compile(lua, &chunk);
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
