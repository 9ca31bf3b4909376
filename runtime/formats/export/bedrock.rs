//! A model as a Bedrock `.geo.json`.

use super::{Exported, box_offset, faces, sheet_ratio, tidy, unique, warn_of_extra_textures};
use crate::model::{CubeDef, Face, FaceUv, GROUND, Model, PartDef, PartPose, rotation_matrix};
use foldhash::HashSet;
use glam::{EulerRot, Vec2, Vec3};
use serde_json::{Map, Value, json};

/// The model's rest pose as the geometry `geometry.NAME`.
pub(crate) fn to_geometry(model: &Model, name: &str) -> Exported {
    let mut writer = GeometryWriter { model, warnings: Vec::new(), turns_faces: false };
    let bones = writer.bones();
    warn_of_extra_textures(model, &mut writer.warnings);
    let (sheet, (low, high)) = (model.def.slots[0].sheet, model.rest_bounds().unwrap_or_default());
    let reach = low.abs().max(high.abs());
    let description = json!({
        "identifier": format!("geometry.{name}"),
        "texture_width": number(sheet.x),
        "texture_height": number(sheet.y),
        "visible_bounds_width": number((2.0 * reach.x.max(reach.z)).ceil() + 1.0),
        "visible_bounds_height": number((high.y - low.y).ceil() + 1.0),
        "visible_bounds_offset": numbers([0.0, (2.0 * (low.y + high.y)).round() / 4.0, 0.0]),
    });
    let file = json!({
        "format_version": if writer.turns_faces { "1.21.0" } else { "1.12.0" },
        "minecraft:geometry": [{ "description": description, "bones": bones }],
    });
    let mut text = String::new();
    lay_out(&file, 0, &mut text);
    Exported { bytes: (text + "\n").into_bytes(), warnings: writer.warnings }
}

struct GeometryWriter<'a> {
    model: &'a Model,
    warnings: Vec<String>,
    /// `uv_rotation` needs a newer format.
    turns_faces: bool,
}

impl GeometryWriter<'_> {
    fn bones(&mut self) -> Vec<Value> {
        let (def, mut taken) = (&self.model.def, HashSet::default());
        let names: Vec<_> = def.parts.iter().map(|part| unique(&part.name, &mut taken)).collect();
        let feet = GROUND + def.root.position;
        let root = (def.root.rotation != Vec3::ZERO).then(|| unique("root", &mut taken));
        let turned_root = |name| json!({ "name": name, "pivot": point(feet), "rotation": degrees(def.root.rotation) });
        let mut bones: Vec<_> = root.iter().map(turned_root).collect();
        self.warn_of_scale("the root", &def.root);
        // Each part's pivot in the model before any turn, and whether it is hidden.
        let mut placed: Vec<(Vec3, bool)> = Vec::new();
        for (index, part) in def.parts.iter().enumerate() {
            let (above, hidden_above) = part.parent.map_or((def.root.position, false), |parent| placed[parent]);
            let (pivot, hidden) =
                (above + part.rest.position, hidden_above || part.never_render || !part.rest.visible());
            placed.push((pivot, hidden));
            let path = format!("`{}`", self.model.parts[index].path);
            self.warn_of_scale(&path, &part.rest);
            if names[index] != part.name {
                self.warnings.push(format!("{path} becomes `{}`, because bones cannot share a name", names[index]));
            }
            if !part.rest.visible() {
                self.warnings.push(format!("{path} is hidden at rest, so it and its children get `neverRender`"));
            }
            let mut bone = Map::new();
            bone.insert("name".into(), json!(names[index]));
            let parent = part.parent.map(|parent| &names[parent]).or(root.as_ref());
            bone.extend(parent.map(|parent| ("parent".into(), json!(parent))));
            bone.insert("pivot".into(), point(pivot));
            if part.rest.rotation != Vec3::ZERO {
                bone.insert("rotation".into(), degrees(part.rest.rotation));
            }
            if hidden || part.rest.skip_draw() {
                bone.insert("neverRender".into(), json!(true));
            }
            self.add_shapes(part, pivot, &mut bone);
            bones.push(bone.into());
        }
        bones
    }

    fn warn_of_scale(&mut self, what: &str, pose: &PartPose) {
        if pose.scale != Vec3::ONE {
            self.warnings.push(format!("{what} is scaled at rest, which Bedrock geometry cannot hold"));
        }
    }

    fn add_shapes(&mut self, part: &PartDef, pivot: Vec3, bone: &mut Map<String, Value>) {
        if !part.cubes.is_empty() {
            bone.insert("cubes".into(), part.cubes.iter().map(|cube| self.cube(part, pivot, cube)).collect());
        }
        if !part.polygons.is_empty() {
            bone.insert("poly_mesh".into(), self.poly_mesh(part, pivot));
        }
        let mut locators = Map::new();
        for locator in &part.locators {
            let (offset, rotation) = (point(pivot + locator.offset), degrees(locator.rotation));
            let value = match (locator.rotation, locator.inherits_scale) {
                (Vec3::ZERO, true) => offset,
                (_, inherits) => json!({ "offset": offset, "rotation": rotation, "ignore_inherited_scale": !inherits }),
            };
            if locators.insert(locator.name.clone(), value).is_some() {
                let (bone, name) = (&part.name, &locator.name);
                self.warnings.push(format!("`{bone}` has two locators named `{name}`, and keeps only the later one"));
            }
        }
        if !locators.is_empty() {
            bone.insert("locators".into(), locators.into());
        }
    }

    fn cube(&mut self, part: &PartDef, pivot: Vec3, cube: &CubeDef) -> Value {
        let cube = &with_bind_rotation(cube, part.bind_rotation);
        let even = cube.grow == Vec3::splat(cube.grow.x);
        let (corner, size) =
            if even { (cube.corner, cube.size) } else { (cube.corner - cube.grow, cube.size + 2.0 * cube.grow) };
        let mut fields = json!({ "origin": point(pivot + corner + size * Vec3::Y), "size": numbers(size.to_array()) });
        if even && cube.grow.x != 0.0 {
            fields["inflate"] = number(cube.grow.x);
        }
        if cube.rotation != Vec3::ZERO {
            fields["pivot"] = point(pivot + cube.pivot_or_centre());
            fields["rotation"] = degrees(cube.rotation);
        }
        match box_offset(self.model, part, cube, true).filter(|_| even && cube.mask == CubeDef::ALL_FACES) {
            Some(offset) => {
                fields["uv"] = numbers(offset.to_array());
                if cube.mirror {
                    fields["mirror"] = json!(true);
                }
            }
            None => {
                let faces = faces(self.model, part, cube).into_iter();
                fields["uv"] = Value::Object(faces.map(|(face, uv)| self.face(face, uv, cube.mirror)).collect());
            }
        }
        fields
    }

    /// Bedrock ignores `mirror` beside per-face UVs, so the reflection goes into the rectangles.
    fn face(
        &mut self,
        face: Face,
        FaceUv { mut from, mut to, quarter_turns, .. }: FaceUv,
        mirror: bool,
    ) -> (String, Value) {
        let name = match (face, mirror) {
            (Face::Left, false) | (Face::Right, true) => "west",
            (Face::Right, false) | (Face::Left, true) => "east",
            (Face::Top, _) => "up",
            (Face::Bottom, _) => "down",
            (Face::Front, _) => "north",
            (Face::Back, _) => "south",
        };
        if mirror {
            std::mem::swap(&mut from.x, &mut to.x);
        }
        if face == Face::Bottom {
            std::mem::swap(&mut from.y, &mut to.y);
        }
        let mut fields = json!({ "uv": numbers(from.to_array()), "uv_size": numbers((to - from).to_array()) });
        let turns = u32::from(if mirror { 4 - quarter_turns % 4 } else { quarter_turns } % 4);
        if turns != 0 {
            fields["uv_rotation"] = json!(90 * turns);
            self.turns_faces = true;
        }
        (name.into(), fields)
    }

    fn poly_mesh(&self, part: &PartDef, pivot: Vec3) -> Value {
        let (bind, sheet) = (rotation_matrix(part.bind_rotation), self.model.def.slots[0].sheet);
        let (mut positions, mut normals, mut uvs) = (Vec::new(), Vec::new(), Vec::new());
        for polygon in &part.polygons {
            let [a, b, c, d] = polygon.corners.map(|corner| bind * corner);
            let normal = (c - a).cross(d - b).normalize_or_zero() * Vec3::new(1.0, -1.0, 1.0);
            for (corner, uv) in [a, b, c, d].into_iter().zip(polygon.uvs) {
                let Vec2 { x: u, y: v } = uv * sheet_ratio(self.model, part, polygon.slot);
                positions.push(point(pivot + corner));
                normals.push(numbers(normal.to_array()));
                uvs.push(numbers([u, sheet.y - v]));
            }
        }
        json!({ "normalized_uvs": false, "positions": positions, "normals": normals, "uvs": uvs, "polys": "quad_list" })
    }
}

/// The game and Blockbench ignore `bind_pose_rotation` in this format, so each cube takes the turn itself.
fn with_bind_rotation(cube: &CubeDef, bind: Vec3) -> CubeDef {
    if bind == Vec3::ZERO {
        return cube.clone();
    }
    if cube.rotation == Vec3::ZERO {
        return CubeDef { rotation: bind, pivot: Some(Vec3::ZERO), ..cube.clone() };
    }
    let (turn, pivot) = (rotation_matrix(bind), cube.pivot_or_centre());
    let (z, y, x) = (turn * rotation_matrix(cube.rotation)).to_euler(EulerRot::ZYX);
    let corner = cube.corner + turn * pivot - pivot;
    CubeDef { corner, rotation: Vec3::new(x, y, z), pivot: Some(turn * pivot), ..cube.clone() }
}

fn number(value: f32) -> Value {
    let value = tidy(value);
    if value.fract() == 0.0 && value.abs() < 1e15 { json!(value as i64) } else { json!(value) }
}

fn numbers<const N: usize>(values: [f32; N]) -> Value {
    values.into_iter().map(number).collect()
}

/// From model space to the file's, where y runs up from the feet.
fn point(at: Vec3) -> Value {
    numbers([at.x, GROUND.y - at.y, at.z])
}

fn degrees(radians: Vec3) -> Value {
    numbers(radians.to_array().map(f32::to_degrees))
}

/// Indented JSON in which vectors, faces and box-unwrapped cubes each keep to one line.
fn lay_out(value: &Value, depth: usize, text: &mut String) {
    let (ends, entries): (_, Vec<_>) = match value {
        Value::Array(items) => (['[', ']'], items.iter().map(|item| (String::new(), item)).collect()),
        Value::Object(fields) => (['{', '}'], fields.iter().map(|(key, v)| (format!("{}: ", json!(key)), v)).collect()),
        plain => return text.push_str(&plain.to_string()),
    };
    let is_simple =
        |inner: &Value| inner.as_array().map_or(!inner.is_object(), |items| items.iter().all(Value::is_number));
    let one_line = is_simple(value) || value.get("uv").is_some() && entries.iter().all(|(_, inner)| is_simple(inner));
    let line = |depth: usize| if one_line { String::new() } else { format!("\n{}", "  ".repeat(depth)) };
    text.push(ends[0]);
    for (index, (key, inner)) in entries.into_iter().enumerate() {
        if index > 0 {
            text.push_str(if one_line { ", " } else { "," });
        }
        text.push_str(&(line(depth + 1) + &key));
        lay_out(inner, depth + 1, text);
    }
    text.push_str(&line(depth));
    text.push(ends[1]);
}
