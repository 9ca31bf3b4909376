//! A mob as a model class, in Java or C++.

mod boxes;
mod cpp;
mod java;

pub(crate) use cpp::to_cpp;
pub(crate) use java::to_java;

use super::code::{Code, Language, print};
use super::losses::Losses;
use super::names::{Names, identifier};
use super::shipment::Shipment;
use crate::defs::Blend;
use crate::model::{FIELD_NAMES, PartPose};
use boxes::BoxModel;

/// A class's text, and the files that go beside it, by their extensions.
pub(crate) struct Class {
    pub source: String,
    pub beside: Vec<(&'static str, Vec<u8>)>,
}

/// What the two languages' classes are made of.
struct Draft {
    name: String,
    model: BoxModel,
    /// The name of each part's member.
    members: Vec<String>,
    code: Code,
    /// A part, a field of its pose, and its value: those that never change and are no part of its place, and the rest.
    settled: Vec<(usize, usize, String)>,
    moving: Vec<(usize, usize, String)>,
}

impl Draft {
    /// `has_field` says which fields of a pose the language's parts have.
    fn new(
        mob: &Shipment,
        (name, language): (&str, Language),
        reserved: &str,
        has_field: fn(usize) -> bool,
        losses: &mut Losses,
    ) -> Self {
        let (model, mut names) = (BoxModel::of(mob, language == Language::Cpp, losses), Names::without(reserved));
        let name = names.claim(&identifier(name, "Model"));
        let members: Vec<_> = model.parts.iter().map(|part| names.claim(&identifier(&part.name, "part"))).collect();
        let mut formulas = mob.moving_formulas();
        let mut fields = std::collections::BTreeMap::new();
        for (index, part) in model.parts.iter().enumerate() {
            let unplaced = (PartPose::SCALE..=PartPose::SKIP_DRAW).map(|field| (field, part.rest.fields()[field]));
            let changed = unplaced.filter(|&(field, rest)| rest != PartPose::default().fields()[field]);
            fields.extend(changed.map(|(field, rest)| ((index, field), formulas.constant(rest))));
        }
        fields.extend(formulas.pose.iter().map(|&(bone, field, node)| ((bone, field), node)));
        for (index, part) in model.parts.iter().enumerate().filter(|(_, part)| part.is_helper) {
            let skips = part.parent.and_then(|bone| fields.get(&(bone, PartPose::SKIP_DRAW)).copied());
            fields.extend(skips.map(|node| ((index, PartPose::SKIP_DRAW), node)));
        }
        for ((part, _), _) in fields.extract_if(.., |(_, field), _| !has_field(*field)) {
            losses.add("this language's parts have no scale or `skipDraw`, so these lose theirs", &members[part]);
        }
        let is_settled: Vec<_> = fields.values().map(|node| formulas.graph.value(*node).is_some()).collect();
        let outputs: Vec<_> = fields.iter().map(|(&(_, field), &node)| (node, field >= PartPose::VISIBLE)).collect();
        let mut code = print(formulas, language, &outputs, &mut names);
        let (mut settled, mut moving) = (Vec::new(), Vec::new());
        for (((part, field), value), is_settled) in fields.into_keys().zip(code.outputs.drain(..)).zip(is_settled) {
            if is_settled { &mut settled } else { &mut moving }.push((part, field, value));
        }
        code.unreachable_fields()
            .for_each(|field| losses.add("these are fields of the class, for your renderer to set", field));
        mob.warn_of_further_clips(losses);
        let is_plain = |skin: &&super::shipment::Skin| {
            !skin.material.emissive && matches!(skin.material.blend, Blend::Cutout | Blend::Opaque)
        };
        if mob.skins.iter().any(|skin| skin.layer == 0 && !is_plain(&skin)) {
            losses.note("the class is drawn as a lit cut-out; choose another material in your renderer");
        }
        Self { name, model, members, code, settled, moving }
    }

    /// `access` goes between a member and its field.
    fn assignments(&self, fields: &[(usize, usize, String)], access: &str) -> Vec<String> {
        fields
            .iter()
            .map(|(part, field, value)| format!("{}{access}{} = {value};", self.members[*part], FIELD_NAMES[*field]))
            .collect()
    }
}

/// Runs of lines, indented by so many levels, with an empty line between runs. Each line ends with a line break.
fn block<const N: usize>(levels: usize, runs: [Vec<String>; N]) -> String {
    let indent = |line: &str| if line.is_empty() { "\n".into() } else { format!("{}{line}\n", "    ".repeat(levels)) };
    let run = |lines: &Vec<String>| lines.iter().flat_map(|text| text.split('\n')).map(indent).collect::<String>();
    runs.iter().filter(|lines| !lines.is_empty()).map(run).collect::<Vec<_>>().join("\n")
}

fn numbers<const N: usize>(language: Language, values: [f32; N]) -> String {
    values.map(|value| language.number(super::shapes::tidy(value))).join(", ")
}

/// A curve's times and values, by turns.
fn curve_numbers(language: Language, curve: &[(f32, f32)]) -> String {
    curve.iter().map(|&(time, value)| numbers(language, [time, value])).collect::<Vec<_>>().join(", ")
}
