//! A project's outliner: each group becomes a part that holds its elements.

use super::super::reader::Reader;
use super::shapes;
use super::space::{point, rotation};
use super::textures::Sheets;
use crate::json::Json;
use crate::model::{GROUND, LocatorDef, PartDef, PartPose};
use foldhash::{HashMap, HashSet};
use glam::Vec3;

/// The part that holds the elements that are in no group.
const UNGROUPED: &str = "ungrouped";

struct Outline<'a, 'j, 'r> {
    /// What has not been placed yet, by uuid.
    elements: HashMap<&'j str, &'j Json>,
    groups: HashMap<&'j str, &'j Json>,
    parts: Vec<PartDef>,
    /// Each part's pivot, in model space.
    pivots: Vec<Vec3>,
    by_uuid: HashMap<&'j str, usize>,
    ungrouped: Option<usize>,
    /// The parts that were made for hidden elements.
    hidden: HashSet<usize>,
    sheets: &'a mut Sheets<'j>,
    reader: &'a mut Reader<'r>,
}

fn uuid(json: &Json) -> Option<&str> {
    json.get("uuid")?.as_str()
}

/// The parts, and which part each group's uuid became.
pub(super) fn read<'j>(
    project: &'j Json,
    sheets: &mut Sheets<'j>,
    reader: &mut Reader,
) -> (Vec<PartDef>, HashMap<&'j str, usize>) {
    let [listed, groups, top] = ["elements", "groups", "outliner"].map(|key| reader.list(project, key));
    let [elements, groups] =
        [listed, groups].map(|all| all.iter().filter_map(|json| Some((uuid(json)?, json))).collect());
    let (parts, pivots, by_uuid, hidden) = Default::default();
    let mut outline = Outline { elements, groups, parts, pivots, by_uuid, ungrouped: None, hidden, sheets, reader };
    top.iter().for_each(|node| outline.visit(node, None));
    if project.get("outliner").is_none() {
        listed.iter().for_each(|element| outline.element(element, None));
    }
    outline.leave_groups_their_names();
    (outline.parts, outline.by_uuid)
}

impl<'j> Outline<'_, 'j, '_> {
    /// Recursion is bounded by the limit on JSON's nesting.
    fn visit(&mut self, node: &'j Json, parent: Option<usize>) {
        let id = node.as_str().or(uuid(node));
        if let Some(element) = id.and_then(|id| self.elements.remove(id)) {
            self.element(element, parent);
            return node
                .get("children")
                .map_or(&[][..], Json::items)
                .iter()
                .for_each(|child| self.visit(child, parent));
        }
        // From format 5.0 the outliner keeps only a group's uuid and children.
        let Some(group) = id.and_then(|id| self.groups.remove(id)).or(node.is_object().then_some(node)) else {
            return self
                .reader
                .report_once(node.warning("the outliner lists an element that the project does not have"));
        };
        if self.reader.flag(group, "export") == Some(false) {
            return;
        }
        let (pivot, turn) = (point(group, "origin", self.reader), rotation(group, self.reader));
        let part = self.add_part(group, parent, pivot, turn);
        self.by_uuid.extend(id.map(|id| (id, part)));
        self.reader.list(node, "children").iter().for_each(|child| self.visit(child, Some(part)));
    }

    fn add_part(&mut self, json: &Json, parent: Option<usize>, pivot: Vec3, rotation: Vec3) -> usize {
        let position = pivot - parent.map_or(Vec3::ZERO, |parent| self.pivots[parent]);
        let visible = f32::from(self.reader.flag(json, "visibility").unwrap_or(true));
        self.parts.push(PartDef {
            name: self.reader.text(json, "name").unwrap_or_default().into(),
            parent,
            rest: PartPose { position, rotation, visible, ..PartPose::default() },
            span: Some(json.get("name").unwrap_or(json).span.clone()),
            ..PartDef::default()
        });
        self.pivots.push(pivot);
        self.parts.len() - 1
    }

    /// Cubes are often named after their group, and a name that two parts share finds neither.
    fn leave_groups_their_names(&mut self) {
        let (elements, groups): (Vec<_>, Vec<_>) =
            self.parts.iter_mut().enumerate().partition(|(index, _)| self.hidden.contains(index));
        let taken: HashSet<_> = groups.iter().map(|(_, group)| group.name.to_lowercase()).collect();
        for (_, part) in elements.into_iter().filter(|(_, part)| taken.contains(&part.name.to_lowercase())) {
            part.name += "_hidden";
        }
    }

    fn ungrouped(&mut self) -> usize {
        *self.ungrouped.get_or_insert_with(|| {
            let rest = PartPose { position: GROUND, ..PartPose::default() };
            self.parts.push(PartDef { name: UNGROUPED.into(), rest, ..PartDef::default() });
            self.pivots.push(GROUND);
            self.parts.len() - 1
        })
    }

    fn element(&mut self, json: &Json, parent: Option<usize>) {
        if self.reader.flag(json, "export") == Some(false) {
            return;
        }
        let kind = self.reader.text(json, "type").unwrap_or("cube");
        let mut part = parent.unwrap_or_else(|| self.ungrouped());
        if matches!(kind, "cube" | "mesh") && self.reader.flag(json, "visibility") == Some(false) {
            // Only a part can be hidden, so a hidden element gets one of its own.
            part = self.add_part(json, Some(part), self.pivots[part], Vec3::ZERO);
            self.hidden.insert(part);
        }
        let (pivot, part, reader) = (self.pivots[part], &mut self.parts[part], &mut *self.reader);
        match kind {
            "cube" => part.cubes.push(shapes::cube(json, pivot, self.sheets, reader)),
            "mesh" => part.polygons.extend(shapes::mesh(json, pivot, self.sheets, reader)),
            "locator" | "null_object" => {
                if json.get("ik_target").and_then(Json::as_str).is_some_and(|target| !target.is_empty()) {
                    reader.unsupported(&json.span, "inverse kinematics", "bake it into keyframes in Blockbench");
                }
                part.locators.push(LocatorDef {
                    name: reader.text(json, "name").unwrap_or_default().into(),
                    offset: point(json, if json.get("position").is_some() { "position" } else { "from" }, reader)
                        - pivot,
                    rotation: rotation(json, reader),
                    inherits_scale: !reader.flag(json, "ignore_inherited_scale").unwrap_or(false),
                });
            }
            other => reader.unsupported(&json.span, &format!("an element of type `{other}`"), "it is left out"),
        }
    }
}
