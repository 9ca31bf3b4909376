//! What `entity:pose`, `entity:bounds` and `entity:motion` give a test.

use super::motion::{self, Worst};
use super::outputs::table;
use crate::block::Bounds;
use crate::model::{FIELD_NAMES, PartPose};
use crate::{DrawList, EntityState, Runtime, Value, View};
use glam::Vec3;

pub(super) fn pose(runtime: &mut Runtime, state: &EntityState) -> Result<Value, String> {
    let posed = runtime.pose(state).ok_or_else(|| format!("`{}` has no model to pose", state.kind))?;
    let paths = posed.model.parts.iter().map(|part| &*part.path).chain([""]);
    Ok(Value::Map(paths.zip(&posed.poses).map(|(path, pose)| (path.into(), pose_fields(pose))).collect()))
}

/// `runtime` is a fork, whose animation it moves on.
pub(super) fn motion(runtime: &mut Runtime, state: EntityState, is_late: impl Fn() -> bool) -> Result<Value, String> {
    let kind = state.kind.clone();
    let found = motion::measure(runtime, state, is_late).ok_or_else(|| format!("`{kind}` has no model to move"))?;
    let measures = [("slide", found.slide), ("sink", found.sink), ("pop", found.pop), ("overlap", found.overlap)];
    let fields = measures.into_iter().flat_map(|(name, Worst { value, parts, .. })| {
        let parts = ["Part", "OtherPart"]
            .into_iter()
            .zip(parts)
            .map(move |(end, path)| (format!("{name}{end}"), Value::from(&*path)));
        parts.chain([(name.into(), number(value))])
    });
    Ok(Value::Map(fields.collect()))
}

/// The box round a part's own cubes or, when it has none, round those below it.
fn part_bounds(runtime: &mut Runtime, state: &EntityState, name: &str) -> Result<Option<Bounds>, String> {
    let posed = runtime.pose(state).ok_or_else(|| format!("`{}` has no model to pose", state.kind))?;
    let (model, parts) = (&posed.model, posed.parts().collect::<Vec<_>>());
    let help = || model.suggest_part(name).map(|help| format!("; {help}")).unwrap_or_default();
    let index = model.find(name).ok_or_else(|| format!("`{}` has no part `{name}`{}", state.kind, help()))?;
    let has_cubes = model.quads().any(|(_, quad)| quad.part == index);
    let is_below = |part| {
        std::iter::successors(Some(part), |&part: &usize| Some(model.parts.get(part)?.parent.unwrap_or(model.root())))
            .any(|above| above == index)
    };
    let quads = model
        .quads()
        .map(|(_, quad)| quad)
        .filter(|quad| parts[quad.part].visible && !parts[quad.part].pose.skip_draw());
    let quads = quads.filter(|quad| if has_cubes { quad.part == index } else { is_below(quad.part) });
    let corners = quads.flat_map(|quad| quad.corners.map(|corner| parts[quad.part].matrix.transform_point3(corner)));
    Ok(corners.map(|at| Bounds { min: at, max: at }).reduce(Bounds::union))
}

pub(super) fn bounds(runtime: &mut Runtime, state: &EntityState, part: Option<&str>) -> Result<Value, String> {
    let bounds = match part {
        Some(part) => part_bounds(runtime, state, part)?,
        None => {
            let mut list = DrawList::default();
            runtime.draw(std::slice::from_ref(state), &View::all(), &mut list);
            list.bounds()
        }
    };
    let point = |at: Vec3| table([("x", number(at.x)), ("y", number(at.y)), ("z", number(at.z))]);
    let fields = |Bounds { min, max }| table([("min", point(min)), ("max", point(max)), ("size", point(max - min))]);
    Ok(bounds.map_or(Value::Nil, fields))
}

/// The number that the author wrote: 0.1, not 0.10000000149.
fn number(value: f32) -> Value {
    Value::Number(value.to_string().parse::<f64>().unwrap_or_default() + 0.0)
}

fn pose_fields(pose: &PartPose) -> Value {
    let field = |index: usize| {
        if index < PartPose::VISIBLE { number(pose.fields()[index]) } else { (pose.fields()[index] != 0.0).into() }
    };
    table(FIELD_NAMES.into_iter().enumerate().map(|(index, name)| (name, field(index))))
}
