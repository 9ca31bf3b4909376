//! The variables that a Lua function has captured, which mlua does not show.

#![allow(unsafe_code)]

use mlua::{Function, Lua, MultiValue, Result, Value, ffi};

pub fn get(lua: &Lua, function: &Function) -> Result<MultiValue> {
    // SAFETY: the function is the one value on the stack, which is grown before each push. It is taken off at the end,
    // so that the upvalues alone are the results.
    unsafe {
        lua.exec_raw(function, |state| {
            for index in 1.. {
                ffi::lua_rawcheckstack(state, 1);
                if ffi::lua_getupvalue(state, 1, index).is_null() {
                    break;
                }
            }
            ffi::lua_remove(state, 1);
        })
    }
}

/// `index` is a place in what [`get`] gave, and `value` is what that place once held.
pub fn put_back(lua: &Lua, function: &Function, index: usize, value: &Value) -> Result<()> {
    // SAFETY: the stack holds the function and then the value. Luau ignores an index that is out of range, and a
    // function written in C gets back a value that it had itself put there.
    unsafe { lua.exec_raw((function, value), |state| _ = ffi::lua_setupvalue(state, 1, index as i32 + 1)) }
}
