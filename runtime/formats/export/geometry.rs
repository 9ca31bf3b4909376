//! A model as a Bedrock `.geo.json`.

use super::json::{degrees, number, numbers, to_file};
use super::losses::Losses;
use super::names::{Names, bone_name};
use super::shapes::{
    bedrock_face, box_offset, faces, inflated, sheet_ratio, warn_of_extra_textures, with_bind_rotation,
};
use crate::model::{CubeDef, Face, FaceUv, GROUND, Model, PartDef, PartPose, rotation_matrix};
use glam::{Vec2, Vec3};
use serde_json::{Map, Value, json};

/// The model's rest pose as the geometry `geometry.NAME`. `has_root` gives it a bone above all others, for clips to move.
pub(crate) fn to_geometry(model: &Model, name: &str, has_root: bool, losses: &mut Losses) -> Vec<u8> {
    warn_of_extra_textures(model, losses);
    geometry_file(model, &format!("geometry.{name}"), (model.rest_bounds(), has_root), losses)
}

/// The game draws it while `bounds` are in view.
pub(super) fn geometry_file(
    model: &Model,
    id: &str,
    (bounds, has_root): (Option<(Vec3, Vec3)>, bool),
    losses: &mut Losses,
) -> Vec<u8> {
    let mut writer = GeometryWriter { model, losses, turns_faces: false };
    let bones = writer.bones(has_root);
    let (sheet, (low, high)) = (model.def.slots[0].sheet, bounds.unwrap_or_default());
    let reach = low.abs().max(high.abs());
    let description = json!({
        "identifier": id,
        "texture_width": number(sheet.x),
        "texture_height": number(sheet.y),
        "visible_bounds_width": number((2.0 * reach.x.max(reach.z)).ceil() + 1.0),
        "visible_bounds_height": number((high.y - low.y).ceil() + 1.0),
        "visible_bounds_offset": numbers([0.0, (2.0 * (low.y + high.y)).round() / 4.0, 0.0]),
    });
    to_file(&json!({
        "format_version": if writer.turns_faces { "1.21.0" } else { "1.12.0" },
        "minecraft:geometry": [{ "description": description, "bones": bones }],
    }))
}

struct GeometryWriter<'a> {
    model: &'a Model,
    losses: &'a mut Losses,
    /// `uv_rotation` needs a newer format.
    turns_faces: bool,
}

impl GeometryWriter<'_> {
    fn bones(&mut self, has_root: bool) -> Vec<Value> {
        let (def, mut taken) = (&self.model.def, Names::default());
        let names: Vec<_> = def.parts.iter().map(|part| taken.claim(&bone_name(&part.name))).collect();
        let feet = GROUND + def.root.position;
        let root = has_root.then(|| taken.claim("root"));
        let turned_root = |name| json!({ "name": name, "pivot": point(feet), "rotation": degrees(def.root.rotation) });
        let mut bones: Vec<_> = root.iter().map(turned_root).collect();
        self.warn_of_scale("root", &def.root);
        // Each part's pivot in the model before any turn, and whether it is hidden.
        let mut placed: Vec<(Vec3, bool)> = Vec::new();
        for (index, part) in def.parts.iter().enumerate() {
            let (above, hidden_above) = part.parent.map_or((def.root.position, false), |parent| placed[parent]);
            let (pivot, hidden) =
                (above + part.rest.position, hidden_above || part.never_render || !part.rest.visible());
            placed.push((pivot, hidden));
            self.warn_of_scale(&names[index], &part.rest);
            if names[index] != part.name {
                self.losses.add("bones cannot share a name or have a `*` in one, so these are renamed", &names[index]);
            }
            if !part.rest.visible() {
                self.losses.add("a part that is hidden at rest gets `neverRender`, with its children", &names[index]);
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
            self.losses.add("Bedrock geometry cannot hold a part that is scaled at rest", what);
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
                self.losses.add("of two locators with one name on a bone, only the later is kept", &locator.name);
            }
        }
        if !locators.is_empty() {
            bone.insert("locators".into(), locators.into());
        }
    }

    fn cube(&mut self, part: &PartDef, pivot: Vec3, cube: &CubeDef) -> Value {
        let cube = &with_bind_rotation(cube, part.bind_rotation);
        let (corner, size, grow) = inflated(cube);
        let even = grow.is_some();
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

    fn face(&mut self, face: Face, uv: FaceUv, mirror: bool) -> (String, Value) {
        let (name, FaceUv { from, to, quarter_turns, .. }) = bedrock_face(face, uv, mirror);
        let mut fields = json!({ "uv": numbers(from.to_array()), "uv_size": numbers((to - from).to_array()) });
        if quarter_turns != 0 {
            fields["uv_rotation"] = json!(90 * u32::from(quarter_turns));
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

/// From model space to the file's, where y runs up from the feet.
fn point(at: Vec3) -> Value {
    numbers([at.x, GROUND.y - at.y, at.z])
}
