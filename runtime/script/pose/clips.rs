//! The Rust half of `Model:applyClip`.
//!
//! Exports `bindClip`, `applyClip` and `hostClip` to `scripts/core`.

use super::drawn::with_entity;
use crate::defs::{Assets, ClipMoment, ClipPlayer};
use crate::diagnostic::Diagnostic;
use crate::host::EntityState;
use crate::model::{FIELD_NAMES, Model};
use crate::script::api::model::models;
use crate::script::sandbox::args;
use crate::script::sandbox::context::context;
use crate::script::sandbox::raise::raise;
#[cfg(feature = "cli")]
use crate::{expr::NodeId, formats::export::Formulas};
use mlua::{AppDataRefMut, Buffer, Function, Lua, Result, Table, Value};
use std::io::Read;
use std::sync::Arc;

#[derive(Default)]
struct Clips {
    player: ClipPlayer,
    /// The fields on their way between Lua and a clip.
    values: Vec<f32>,
}

fn clips(lua: &Lua) -> AppDataRefMut<'_, Clips> {
    lua.app_data_mut().expect("`install` has run")
}

pub fn install(lua: &Lua, native: &Table) -> Result<()> {
    lua.set_app_data(Clips::default());
    native.set("bindClip", lua.create_function(bind)?)?;
    native.set("applyClip", lua.create_function(apply)?)?;
    native.set("hostClip", lua.create_function(host_clip)?)
}

/// Call when the assets have changed.
pub fn forget(lua: &Lua, core: &Table) -> Result<()> {
    *clips(lua) = Clips::default();
    core.raw_get::<Function>("forgetClips")?.call(())
}

pub fn take_warnings(lua: &Lua, out: &mut Vec<Diagnostic>) {
    clips(lua).player.take_warnings(out);
}

/// A handle to a clip on a model, and each part and field that it drives. `None` when there is no such clip.
pub fn find(lua: &Lua, model: &Arc<Model>, name: &str, assets: &Assets) -> Option<(usize, Vec<(usize, usize)>)> {
    let clip = assets.find_clip(name, &context(lua).env.pack)?;
    let player = &mut clips(lua).player;
    let handle = player.bind(model, &clip.id, assets)?;
    Some((handle, player.driven(handle).into()))
}

/// Adds a clip, at some seconds and with some weight, to the fields that it drives.
pub fn play(lua: &Lua, handle: usize, entity: &EntityState, [seconds, weight]: [f32; 2], mut fields: &mut [f64]) {
    clips(lua).player.play(
        handle,
        ClipMoment { entity, seconds, weight },
        &mut fields,
        |fields, index, _| fields[index] as f32,
        |fields, index, _, value| fields[index] = value.into(),
    );
}

/// What [`play`] does, as formulas. `operands` are those of the compiler's call.
#[cfg(feature = "cli")]
pub fn formulas(
    lua: &Lua,
    handle: usize,
    formulas: &mut Formulas,
    operands: &[NodeId],
) -> std::result::Result<Vec<NodeId>, String> {
    crate::formats::export::apply_clip(&mut clips(lua).player, handle, formulas, operands)
}

/// Gives a handle, and a list that alternates a part and the name of one of its fields.
fn bind(lua: &Lua, (model, name, parts): (usize, Value, Table)) -> Result<(usize, Table)> {
    let (model, name) = (models(lua).baked(model)?, args::text(&name, "the id given to `applyClip`")?);
    with_entity(0.0, |_, assets| {
        let Some((handle, driven)) = find(lua, &model, &name, assets) else { return raise(assets.no_such_clip(&name)) };
        let fields = lua.create_table()?;
        for (part, field) in driven {
            fields.raw_push(parts.raw_get::<Value>(part + 1)?)?;
            fields.raw_push(FIELD_NAMES[field])?;
        }
        Ok((handle, fields))
    })
}

fn apply(lua: &Lua, (handle, lane, buffer, seconds, weight): (usize, f64, Buffer, Value, Value)) -> Result<()> {
    let seconds = args::number(&seconds, "the seconds given to `applyClip`")?;
    let weight = if weight.is_nil() { 1.0 } else { args::number(&weight, "the weight given to `applyClip`")? };
    with_entity(lane, |entity, _| {
        let Clips { player, values } = &mut *clips(lua);
        values.resize(player.driven(handle).len(), 0.0);
        let mut cursor = buffer.cursor();
        cursor.read_exact(bytemuck::cast_slice_mut(values))?;
        player.play(
            handle,
            ClipMoment { entity, seconds, weight },
            values,
            |values, index, _| values[index],
            |values, index, _, value| values[index] = value,
        );
        std::io::Seek::rewind(&mut cursor)?;
        Ok(std::io::Write::write_all(&mut cursor, bytemuck::cast_slice(values))?)
    })
}

/// The id, seconds and weight of one of the clips that the host plays, or nothing when that clip does not exist.
fn host_clip(lua: &Lua, (model, lane, index): (usize, f64, usize)) -> Result<(Option<mlua::LuaString>, f32, f32)> {
    let model = models(lua).baked(model)?;
    with_entity(lane, |entity, assets| {
        let is_valid = |playing: &&crate::PlayingClip| playing.seconds.is_finite() && playing.weight.is_finite();
        match entity.clips().get(index).filter(is_valid) {
            Some(playing) if clips(lua).player.bind_for_host(&model, &playing.clip, assets).is_some() => {
                Ok((Some(lua.create_string(playing.clip.as_str())?), playing.seconds, playing.weight))
            }
            _ => Ok((None, 0.0, 0.0)),
        }
    })
}
