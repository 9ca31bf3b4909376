//! Posing, and the draw list.

use crate::handles::with;
use crate::pointers::{Structs, text};
use crate::status::{END, MobsmithStatus, bad_argument, not_found};
use crate::types::{MobsmithBatch, MobsmithFrame, MobsmithRuntime, MobsmithTexture};
use mobsmith::glam::Mat4;
use mobsmith::{PartMatrix, View};
use std::ffi::c_char;

/// Moves animation and particles on. Call it once a frame.
#[unsafe(no_mangle)]
pub extern "C" fn mobsmith_advance(runtime: MobsmithRuntime, seconds: f32) -> MobsmithStatus {
    with(runtime, |instance| {
        if !(0.0..f32::INFINITY).contains(&seconds) {
            return Err(bad_argument("`seconds` must be finite, and 0 or more"));
        }
        instance.runtime.advance(seconds, &instance.world.states);
        instance.start_effects();
        instance.particles.advance(instance.runtime.content(), seconds);
        Ok(())
    })
}

/// Poses the entities. It never moves time, so it may be called for several cameras. The optional `view_projection` is
/// 16 floats in columns, and leaves out those that it cannot see.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mobsmith_draw(
    runtime: MobsmithRuntime,
    view_projection: *const f32,
    out: *mut MobsmithFrame,
) -> MobsmithStatus {
    with(runtime, |instance| {
        // SAFETY: the header's rules.
        let (camera, out) = unsafe { (view_projection.cast::<[f32; 16]>().as_ref(), Structs::one(out)?) };
        let (view, list) = (
            camera.map_or(View::all(), |camera| View::frustum(Mat4::from_cols_array(camera))),
            &mut instance.batches.list,
        );
        instance.runtime.draw(&instance.world.states, &view, list);
        instance.particles.draw(instance.runtime.content(), list);
        let (batch_count, ids) = (list.batches().count(), &instance.world.ids);
        instance.batches.gather();
        out.write(0, MobsmithFrame { size: 0, batch_count, ids: ids.as_ptr(), entity_count: ids.len() });
        Ok(())
    })
}

/// One batch of the last `mobsmith_draw`, from 0 until `MOBSMITH_STATUS_END`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mobsmith_batch(
    runtime: MobsmithRuntime,
    index: usize,
    out: *mut MobsmithBatch,
) -> MobsmithStatus {
    with(runtime, |instance| {
        // SAFETY: the header's rules.
        unsafe { Structs::one(out) }?.write(0, instance.batches.get(index).ok_or(END)?);
        Ok(())
    })
}

/// The texture of an instance of the last `mobsmith_draw`. An id means one name for the life of a runtime.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mobsmith_texture(
    runtime: MobsmithRuntime,
    id: u32,
    out: *mut MobsmithTexture,
) -> MobsmithStatus {
    with(runtime, |instance| {
        // SAFETY: the header's rules.
        let (out, texture) = (unsafe { Structs::one(out) }?, instance.batches.texture(id));
        let (revision, image) = (texture.revision(), texture.image());
        out.write(
            0,
            MobsmithTexture {
                size: 0,
                revision,
                rgba: image.rgba().as_ptr(),
                width: image.width(),
                height: image.height(),
            },
        );
        Ok(())
    })
}

/// Where a locator or a part is, as posed. `matrix` gets three rows of four, from its pixels to the world's blocks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mobsmith_locate(
    runtime: MobsmithRuntime,
    id: u64,
    name: *const c_char,
    matrix: *mut f32,
) -> MobsmithStatus {
    with(runtime, |instance| {
        // SAFETY: the header's rules.
        let (name, out) = unsafe { (text(name)?, matrix.cast::<[[f32; 4]; 3]>().as_mut()) };
        let state = instance.entity(id)?.clone();
        let found = instance
            .runtime
            .pose(&state)
            .and_then(|posed| posed.locator(name).or_else(|| Some(posed.part(name)?.matrix)));
        let found = found.ok_or_else(|| not_found(format!("locator or part `{name}` in `{}`", state.kind)))?;
        *out.ok_or_else(|| bad_argument("`matrix` is null"))? = PartMatrix::from(found).0;
        Ok(())
    })
}

/// Turns a part from outside, by radians about X, Y and Z, after all that scripts do. `weight` blends from their pose to
/// this one, in which the part is otherwise at rest, and 0 lets it go.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mobsmith_turn_part(
    runtime: MobsmithRuntime,
    id: u64,
    path: *const c_char,
    x: f32,
    y: f32,
    z: f32,
    weight: f32,
) -> MobsmithStatus {
    with(runtime, |instance| {
        // SAFETY: the header's rules.
        let (path, content) = (unsafe { text(path) }?, instance.world.content.clone());
        let state = instance.entity(id)?;
        let part = content.entity_type(&state.kind).and_then(|kind| kind.parts().find(|part| part.path == path));
        let mut pose = part.ok_or_else(|| not_found(format!("part with the path `{path}` in `{}`", state.kind)))?.pose;
        pose.rotation = [x, y, z].into();
        state.set_part(path, pose, weight);
        Ok(())
    })
}
