//! Animation inputs by the names that scripts know them by, for `entity:pose` and `--set`.

use crate::id::did_you_mean;
use crate::{Content, EntityState, Value};

const NAMES: [&str; 10] = ["time", "r", "bob", "yRot", "xRot", "attackTime", "young", "riding", "state", "stateTicks"];

/// Call once the inputs are set.
pub(crate) fn check_inputs(state: &EntityState, content: &Content) -> Result<(), String> {
    let checked = state.state().map_or(Ok(()), |name| content.assets.check_state(&state.kind, name));
    checked.map_err(|error| format!("{}; {}", error.message(), error.help().unwrap_or_default()))
}

/// The error is a message for the author.
pub(crate) fn set_input(state: &mut EntityState, name: &str, value: Value) -> Result<(), String> {
    let number =
        || value.as_number().map(|n| n as f32).filter(|n| n.is_finite()).ok_or(format!("`{name}` is a number"));
    let flag = || value.as_bool().or(value.as_number().map(|n| n != 0.0)).ok_or(format!("`{name}` is true or false"));
    match name.split_once('.').unwrap_or((name, "")) {
        ("time", "") => state.limb_swing = number()?,
        ("r", "") => state.limb_amount = number()?,
        ("bob", "") => state.age = number()?,
        ("yRot", "") => state.head_yaw = number()?,
        ("xRot", "") => state.head_pitch = number()?,
        ("attackTime", "") => state.attack_time = number()?,
        ("young", "") => state.young = flag()?,
        ("riding", "") => state.riding = flag()?,
        ("state", "") => state.set_state(Some(&value.as_str().ok_or("`state` is a name")?.into()), state.state_ticks()),
        ("stateTicks", "") => state.set_state(state.state().cloned().as_ref(), number()? as u32),
        ("data", key) if !key.is_empty() => state.data.set(key, value),
        ("query" | "q" | "variable" | "v", key) if !key.is_empty() => state.set_variable(name, value),
        _ => {
            let all = || format!("there are {}, data.NAME, query.NAME and variable.NAME", NAMES.join(", "));
            return Err(format!("unknown input `{name}`; {}", did_you_mean(name, NAMES).unwrap_or_else(all)));
        }
    }
    Ok(())
}
