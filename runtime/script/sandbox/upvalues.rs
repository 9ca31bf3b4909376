//! What mlua does not show of a Lua function: the variables that it has captured, and where its code is.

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

/// Its index among the functions of its chunk's bytecode. `None` for a function that is not written in Lua.
pub fn place_in_chunk(lua: &Lua, function: &Function) -> Result<Option<usize>> {
    let mut place = -1;
    // SAFETY: the function is the one value on the stack, which is what a level of -1 asks about. The record holds only
    // numbers and pointers, so zeros are a valid one, and "p" writes two of its numbers.
    unsafe {
        lua.exec_raw::<()>(function, |state| {
            let mut record: ffi::lua_Debug = std::mem::zeroed();
            if ffi::lua_getinfo(state, -1, c"p".as_ptr(), &mut record) != 0 {
                place = record.bytecodeid;
            }
        })?;
    }
    Ok(place.try_into().ok())
}
