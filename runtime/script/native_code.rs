//! Native code for a VM that started without it.
//!
//! Each Lua test has fresh VMs, and most end long before native code would repay its making. One that keeps a VM busy
//! gets it then.

#![allow(unsafe_code)]

use mlua::{Function, Lua, ffi};
use std::time::Duration;

/// About what compiling a pack takes.
const WORTH_IT_AFTER: Duration = Duration::from_millis(10);

/// The chunks that are still interpreted. Only a VM without native code has this.
#[derive(Default)]
struct Interpreted(Vec<Function>);

pub(super) fn defer(lua: &Lua) {
    lua.set_app_data(Interpreted::default());
}

pub(super) fn note_loaded(lua: &Lua, chunk: &Function) {
    if let Some(mut interpreted) = lua.app_data_mut::<Interpreted>() {
        interpreted.0.push(chunk.clone());
    }
}

/// Call while no script is running in the VM.
pub(super) fn compile_if_worth_it(lua: &Lua, busy: Duration) {
    let due = (busy > WORTH_IT_AFTER).then(|| lua.remove_app_data::<Interpreted>()).flatten();
    for chunk in due.into_iter().flat_map(|interpreted| interpreted.0) {
        lua.enable_jit(true);
        // SAFETY: the chunk, a Lua function, is the one value on the stack. mlua has made the VM's code generator
        // wherever one is supported, and this is the call that it makes itself when it loads a chunk.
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
}
