//! Moving a subject through one loop of its walk or its clips, for animated pictures and baked clips.

use crate::host::{STRIDE, TICKS_A_SECOND};
use crate::{Content, EntityState};

/// Seconds in which the state's motion comes round: its longest clip, or else a stride. `None` when it has neither.
pub fn period(content: &Content, state: &EntityState) -> Option<f32> {
    let clips = state.clips().iter().filter_map(|playing| Some(content.assets.clips.get(&playing.clip)?.length));
    let stride = (state.limb_amount > 0.05).then(|| STRIDE as f32 / state.swing_rate() / TICKS_A_SECOND);
    clips.filter(|seconds| *seconds > 0.0).reduce(f32::max).or(stride)
}

/// Lets `seconds` pass for an entity that walks on the spot.
pub fn step(state: &mut EntityState, seconds: f32) {
    let ticks = seconds * TICKS_A_SECOND;
    if let Some(name) = state.state().cloned() {
        let passed = (state.age + ticks).floor() - state.age.floor();
        state.set_state(Some(&name), state.state_ticks().saturating_add_signed(passed as i32));
    }
    state.age += ticks;
    state.limb_swing += state.swing_rate() * ticks;
    // The speed at which `r` settles on its value. Molang reads it.
    state.velocity.z = state.limb_amount / 4.0;
    if !state.clips().is_empty() {
        state.clips_mut().iter_mut().for_each(|playing| playing.seconds += seconds);
    }
}
