//! Merges a geometry with those that it inherits from, and makes a model of it.

use super::repair::repair;
use super::{GeometryBone, Source, radians, to_model};
use crate::diagnostic::Diagnostic;
use crate::model::{LocatorDef, ModelDef, PartDef, PartPose, PolygonDef, SlotDef};
use foldhash::{HashMap, HashSet};
use glam::{Vec2, Vec3};

const DEFAULT_SHEET_SIDE: f32 = 64.0;

#[derive(Default)]
pub struct Skeleton {
    sheet: [Option<f32>; 2],
    bones: Vec<GeometryBone>,
    /// The first of each name, in lower case.
    indices: HashMap<String, usize>,
    /// The same by names as they are written.
    exact_indices: HashMap<String, usize>,
}

impl GeometryBone {
    /// Takes the fields that `child` states, and adds its shapes.
    fn extend(&mut self, child: GeometryBone) {
        if child.reset {
            self.cubes.clear();
            self.polygons.clear();
        }
        (self.name, self.span) = (child.name, child.span);
        self.parent = child.parent.or(self.parent.take());
        self.pivot = child.pivot.or(self.pivot);
        self.rotation = child.rotation.or(self.rotation);
        self.bind_pose = child.bind_pose.or(self.bind_pose);
        self.inflate = child.inflate.or(self.inflate);
        self.mirror = child.mirror.or(self.mirror);
        self.never_render = child.never_render.or(self.never_render);
        self.cubes.extend(child.cubes);
        self.polygons.extend(child.polygons);
        self.locators.extend(child.locators);
    }

    fn pivot(&self) -> Vec3 {
        to_model(self.pivot.unwrap_or_default())
    }
}

impl Skeleton {
    /// Lays `source` over what is there, so call it from the oldest ancestor down. Returns the repairs that it made.
    pub fn add(&mut self, source: &Source, repairs: bool) -> Vec<Diagnostic> {
        self.sheet = [0, 1].map(|side| source.sheet[side].or(self.sheet[side]));
        for bone in source.bones.iter().cloned() {
            let first = *self.indices.entry(bone.name.to_lowercase()).or_insert(self.bones.len());
            let index = if source.joins_bones { first } else { self.bones.len() };
            self.exact_indices.entry(bone.name.clone()).or_insert(index);
            match self.bones.get_mut(index) {
                Some(inherited) => inherited.extend(bone),
                None => self.bones.push(bone),
            }
        }
        if repairs { repair(&source.id, &mut self.bones) } else { Vec::new() }
    }

    pub fn build(&self, source: &Source, out: &mut Vec<Diagnostic>) -> ModelDef {
        let sheet = Vec2::from(self.sheet.map(|side| side.unwrap_or(DEFAULT_SHEET_SIDE)));
        let mut orphans = Vec::new();
        let mut parent_of = |index: usize, bone: &GeometryBone| {
            let name = bone.parent.as_deref().filter(|name| !name.is_empty())?;
            let parent = self.exact_indices.get(name).or_else(|| self.indices.get(&name.to_lowercase())).copied();
            orphans.extend(parent.is_none().then_some(&self.bones[index]));
            parent.filter(|parent| *parent != index)
        };
        let parts = self.bones.iter().enumerate().map(|(i, bone)| self.part(bone, parent_of(i, bone), sheet)).collect();
        out.extend(Diagnostic::first_few(1, orphans.into_iter(), |bone| {
            let name = bone.parent.as_deref().unwrap_or_default();
            let message = format!("`{}` has no bone `{name}`, so `{}` has no parent", source.id, bone.name);
            let help = crate::id::did_you_mean(name, self.bones.iter().map(|bone| bone.name.as_str()));
            Diagnostic::warning(message).at(&bone.span).or_help(help)
        }));
        ModelDef {
            name: source.id.to_string(),
            slots: vec![SlotDef { sheet, texture: None }],
            parts,
            span: Some(source.span.clone()),
            ..ModelDef::default()
        }
    }

    fn part(&self, bone: &GeometryBone, parent: Option<usize>, sheet: Vec2) -> PartDef {
        let pivot = bone.pivot();
        let polygon = |(polygon, normalized): &(PolygonDef, bool)| PolygonDef {
            corners: polygon.corners.map(|corner| corner - pivot),
            uvs: polygon.uvs.map(|uv| if *normalized { uv * sheet } else { uv }).map(|uv| uv.with_y(sheet.y - uv.y)),
            ..polygon.clone()
        };
        // A locator replaces an earlier one of its name.
        let mut names = HashSet::default();
        let latest: Vec<_> = bone.locators.iter().rev().filter(|own| names.insert(&own.name)).collect();
        PartDef {
            name: bone.name.clone(),
            parent,
            rest: PartPose {
                position: pivot - parent.map_or(Vec3::ZERO, |parent| self.bones[parent].pivot()),
                rotation: radians(bone.rotation.unwrap_or_default()),
                skip_draw: f32::from(bone.never_render.unwrap_or(false)),
                ..PartPose::default()
            },
            // Some files state one turn under both keys, and mean it once.
            bind_rotation: radians(bone.bind_pose.filter(|_| bone.bind_pose != bone.rotation).unwrap_or_default()),
            cubes: bone.cubes.iter().map(|cube| cube.build(pivot, bone.inflate, bone.mirror)).collect(),
            polygons: bone.polygons.iter().map(polygon).collect(),
            locators: latest
                .into_iter()
                .rev()
                .map(|own| LocatorDef { offset: own.offset - pivot, ..own.clone() })
                .collect(),
            span: Some(bone.span.clone()),
            ..PartDef::default()
        }
    }
}
