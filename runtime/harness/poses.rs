//! What `entity:pose` and `entity:bounds` give a test.

use crate::block::Bounds;
use crate::model::{FIELD_NAMES, PartPose};
use crate::render::headless::bounds_of;
use crate::{DrawList, EntityState, Runtime, Value, View};
use glam::Vec3;

pub(super) fn pose(runtime: &mut Runtime, state: &EntityState) -> Result<Value, String> {
    let posed = runtime.pose(state).ok_or_else(|| format!("`{}` has no model to pose", state.kind))?;
    let paths = posed.model.parts.iter().map(|part| &*part.path).chain([""]);
    Ok(Value::Map(paths.zip(&posed.poses).map(|(path, pose)| (path.into(), pose_fields(pose))).collect()))
}

pub(super) fn bounds(runtime: &mut Runtime, state: &EntityState) -> Value {
    let mut list = DrawList::default();
    runtime.draw(std::slice::from_ref(state), &View::all(), &mut list);
    let point = |at: Vec3| table([("x", number(at.x)), ("y", number(at.y)), ("z", number(at.z))]);
    let fields = |Bounds { min, max }| table([("min", point(min)), ("max", point(max)), ("size", point(max - min))]);
    bounds_of(&list).map_or(Value::Nil, fields)
}

fn table<const N: usize>(fields: [(&str, Value); N]) -> Value {
    Value::Map(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
}

/// The number that the author wrote: 0.1, not 0.10000000149.
fn number(value: f32) -> Value {
    Value::Number(value.to_string().parse::<f64>().unwrap_or_default() + 0.0)
}

fn pose_fields(pose: &PartPose) -> Value {
    let field = |index: usize| {
        if index < PartPose::VISIBLE { number(pose.fields()[index]) } else { (pose.fields()[index] != 0.0).into() }
    };
    table::<{ FIELD_NAMES.len() }>(std::array::from_fn(|index| (FIELD_NAMES[index], field(index))))
}
