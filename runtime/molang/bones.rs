//! The queries that ask about a geometry's bones at rest.

use super::Program;
use crate::model::Model;
use glam::Vec3;

impl Program {
    /// Gives each such query in it the answer for `model`, until a host sets another.
    pub fn describe_bones(&mut self, model: &Model) {
        for (name, registers) in &self.given {
            let Some(value) = answer(name, model) else { continue };
            registers.iter().for_each(|&register| self.registers[usize::from(register)] = value + 0.0);
        }
    }
}

/// For a name such as `query.bone_origin('body').y`. An origin's y runs down from 24, as in a model: only that
/// puts the legs of Mojang's first horse together.
fn answer(name: &str, model: &Model) -> Option<f32> {
    let (query, rest) = name.strip_prefix("query.bone_")?.split_once("('")?;
    let (bone, axis) = rest.split_once("').")?;
    let part = model.first_named(bone)?;
    let vector = match query {
        "origin" => std::iter::successors(Some(part), |&part| model.parts[part].parent)
            .map(|part| model.rest[part].position)
            .sum::<Vec3>(),
        "rotation" => model.rest[part].rotation.map(f32::to_degrees),
        _ => return None,
    };
    Some(vector[["x", "y", "z"].iter().position(|known| *known == axis)?])
}
