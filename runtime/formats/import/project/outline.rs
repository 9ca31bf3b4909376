//! A project's outliner: each group becomes a part that holds its elements.

use super::super::reader::Reader;
use super::format::Format;
use super::space::{point, rotation, turned};
use super::textures::Sheets;
use super::{shapes, unread};
use crate::json::Json;
use crate::model::{GROUND, LocatorDef, PartDef, PartPose};
use foldhash::{HashMap, HashSet};
use glam::Vec3;

/// The part that holds the elements that are in no group.
const UNGROUPED: &str = "ungrouped";

/// The part that each group became. `None` for an element, and for a group that is not exported.
type PartsByUuid<'j> = HashMap<&'j str, Option<usize>>;

struct Outline<'a, 'j, 'r> {
    /// What has not been placed yet, by uuid.
    elements: HashMap<&'j str, &'j Json>,
    groups: HashMap<&'j str, &'j Json>,
    parts: Vec<PartDef>,
    /// Each part's pivot, in model space.
    pivots: Vec<Vec3>,
    by_uuid: PartsByUuid<'j>,
    format: Format,
    ungrouped: Option<usize>,
    /// The parts that were made for hidden elements.
    hidden: HashSet<usize>,
    sheets: &'a mut Sheets<'j>,
    reader: &'a mut Reader<'r>,
}

fn children(node: &Json) -> &[Json] {
    node.get("children").or(node.get("content")).map_or(&[], Json::items)
}

fn uuid(json: &Json) -> Option<&str> {
    json.get("uuid")?.as_str()
}

pub(super) fn read<'j>(
    project: &'j Json,
    format: Format,
    sheets: &mut Sheets<'j>,
    reader: &mut Reader,
) -> (Vec<PartDef>, PartsByUuid<'j>) {
    let elements = if project.get("elements").is_some() { "elements" } else { "cubes" };
    let [listed, groups, top] = [elements, "groups", "outliner"].map(|key| reader.list(project, key));
    let [elements, groups] =
        [listed, groups].map(|all| all.iter().filter_map(|json| Some((uuid(json)?, json))).collect());
    let (parts, pivots, hidden) = Default::default();
    let by_uuid = listed.iter().filter_map(|element| Some((uuid(element)?, None))).collect();
    let mut outline =
        Outline { elements, groups, parts, pivots, by_uuid, format, ungrouped: None, hidden, sheets, reader };
    top.iter().for_each(|node| outline.visit(node, None));
    // Blockbench shows an element that the outliner leaves out, too.
    for element in listed {
        if uuid(element).is_none_or(|id| outline.elements.contains_key(id)) {
            outline.element(element, None);
        }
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
            return children(node).iter().for_each(|child| self.visit(child, parent));
        }
        // From format 5.0 the outliner keeps only a group's uuid and children.
        let Some(group) = id.and_then(|id| self.groups.remove(id)).or(node.is_object().then_some(node)) else {
            return self
                .reader
                .report_once(node.warning("the outliner lists an element that the project does not have"));
        };
        if self.reader.flag(group, "export") == Some(false) {
            return self.leave_out(node);
        }
        unread::warn(group, unread::OF_GROUPS, self.reader);
        let mut turn = if self.format.has_bones { rotation(group, self.reader) } else { Vec3::ZERO };
        if self.reader.format < [3, 2, 0] {
            turn.z = -turn.z;
        }
        let pivot = point(group, "origin", self.reader);
        let part = self.add_part(group, parent, pivot, turn);
        self.by_uuid.extend(id.map(|id| (id, Some(part))));
        self.reader.list(node, "children"); // For its error, when it is no list.
        children(node).iter().for_each(|child| self.visit(child, Some(part)));
    }

    fn leave_out(&mut self, node: &'j Json) {
        if let Some(id) = node.as_str().or(uuid(node)) {
            self.elements.remove(id);
            self.by_uuid.entry(id).or_insert(None);
        }
        children(node).iter().for_each(|child| self.leave_out(child));
    }

    /// What a top-level part's position is measured from.
    fn origin(&self) -> Vec3 {
        turned(self.format.centre)
    }

    fn add_part(&mut self, json: &Json, parent: Option<usize>, pivot: Vec3, rotation: Vec3) -> usize {
        let position = pivot - parent.map_or(self.origin(), |parent| self.pivots[parent]);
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
        let pivot = GROUND + self.origin();
        *self.ungrouped.get_or_insert_with(|| {
            let rest = PartPose { position: GROUND, ..PartPose::default() };
            self.parts.push(PartDef { name: UNGROUPED.into(), rest, ..PartDef::default() });
            self.pivots.push(pivot);
            self.parts.len() - 1
        })
    }

    fn element(&mut self, json: &Json, parent: Option<usize>) {
        if self.reader.flag(json, "export") == Some(false) {
            return;
        }
        let kind = self.reader.text(json, "type").unwrap_or("cube");
        unread::warn(json, unread::OF_ELEMENTS, self.reader);
        if !self.format.has_bones {
            unread::warn(json, unread::OF_BLOCK_ELEMENTS, self.reader);
        }
        let mut part = parent.unwrap_or_else(|| self.ungrouped());
        if matches!(kind, "cube" | "mesh") && self.reader.flag(json, "visibility") == Some(false) {
            // Only a part can be hidden, so a hidden element gets one of its own.
            part = self.add_part(json, Some(part), self.pivots[part], Vec3::ZERO);
            self.hidden.insert(part);
        }
        let (pivot, part, reader) = (self.pivots[part], &mut self.parts[part], &mut *self.reader);
        match kind {
            "cube" => part.cubes.push(shapes::cube(json, pivot, self.format, self.sheets, reader)),
            "mesh" => part.polygons.extend(shapes::mesh(json, pivot, self.sheets, reader)),
            "locator" | "null_object" => {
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
