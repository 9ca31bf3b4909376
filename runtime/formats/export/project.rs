//! A mob as a Blockbench project, in the generic format, which holds several textures and free faces.

use super::animations::{changed_keys, geometry_pose, named};
use super::baked::{Baked, CHANNELS};
use super::json::{degrees, number, numbers};
use super::losses::Losses;
use super::names::Names;
use super::shapes::{bedrock_face, box_offset, faces, inflated, sheet_ratio, with_bind_rotation};
use super::shipment::{Shipment, Skin};
use crate::anim::Looping;
use crate::defs::Blend;
use crate::model::{CubeDef, Face, GROUND, PartDef, PartPose, rotation_matrix};
use base64::Engine;
use glam::Vec3;
use serde_json::{Map, Value, json};
use uuid::Uuid;

/// Blockbench's space is a half turn about z from model space.
const TURN: Vec3 = Vec3::new(-1.0, -1.0, 1.0);

fn point(at: Vec3) -> Value {
    numbers(((at - GROUND) * TURN).to_array())
}

struct ProjectWriter<'a> {
    mob: &'a Shipment,
    /// Each bone's pivot in the model, before any turn.
    pivots: Vec<Vec3>,
    elements: Vec<Value>,
    /// By bone: the ids of its elements.
    held: Vec<Vec<Value>>,
}

pub(crate) fn to_project(mob: &Shipment, losses: &mut Losses) -> Vec<u8> {
    let mut writer =
        ProjectWriter { mob, pivots: Vec::new(), elements: Vec::new(), held: vec![Vec::new(); mob.bones.len()] };
    for (index, (bone, still)) in mob.bones.iter().zip(&mob.still).enumerate() {
        writer.pivots.push(bone.rest.position + bone.parent.map_or(Vec3::ZERO, |parent| writer.pivots[parent]));
        if [bone.rest.scale, still.scale] != [Vec3::splat(writer.scale(index)); 2] {
            losses.add("a project has no scale at rest, so these are only scaled in its clips", &bone.name);
        }
    }
    (0..mob.bones.len()).for_each(|bone| writer.add_locators(bone));
    let textures: Vec<_> =
        mob.skins.iter().enumerate().map(|(index, skin)| writer.add_skin(index, skin, losses)).collect();
    let base = geometry_pose(mob, losses);
    let clips = named(&mob.name, &mob.clips, &base, &mut Names::default());
    let animations: Vec<_> = clips.into_iter().map(|(id, clip)| writer.animation(&id, clip, &base)).collect();
    let sheet = mob.model.def.slots[0].sheet;
    let project = json!({
        "meta": { "format_version": "4.10", "model_format": "free", "box_uv": false },
        "name": mob.name,
        "resolution": { "width": number(sheet.x), "height": number(sheet.y) },
        "outliner": writer.outliner(),
        "elements": writer.elements,
        "textures": textures,
        "animations": animations,
    });
    project.to_string().into_bytes()
}

impl ProjectWriter<'_> {
    /// The same for the same mob, so that a new export differs only where the mob does.
    fn uuid(&self, what: &str, which: impl std::fmt::Debug) -> String {
        Uuid::new_v5(&Uuid::NAMESPACE_OID, format!("{} {what} {which:?}", self.mob.id).as_bytes()).to_string()
    }

    /// What a bone's shapes are made larger by. An attachment's bone has no children and never moves by itself, so its
    /// shapes can take an even scale in its place.
    fn scale(&self, bone: usize) -> f32 {
        let scale = self.mob.bones[bone].rest.scale;
        if bone >= self.mob.own_bones() && scale == Vec3::splat(scale.x) && scale.x > 0.0 { scale.x } else { 1.0 }
    }

    fn add(&mut self, bone: usize, mut element: Value) {
        element["uuid"] = self.uuid("element", self.elements.len()).into();
        self.held[bone].push(element["uuid"].clone());
        self.elements.push(element);
    }

    fn add_locators(&mut self, bone: usize) {
        for locator in self.mob.locators(bone) {
            let (position, rotation) = (point(self.pivots[bone] + locator.offset), degrees(locator.rotation * TURN));
            let element = json!({
                "type": "locator", "name": locator.name, "position": position, "rotation": rotation,
                "ignore_inherited_scale": !locator.inherits_scale,
            });
            self.add(bone, element);
        }
    }

    /// Gives its texture. What the mob does not wear as it starts is there, but hidden.
    fn add_skin(&mut self, texture: usize, skin: &Skin, losses: &mut Losses) -> Value {
        for (part, &bone) in skin.model.def.parts.iter().zip(&skin.bones) {
            let cubes = part.cubes.iter().map(|cube| self.cube(skin, part, cube, (bone, texture)));
            let mesh = (!part.polygons.is_empty()).then(|| self.mesh(skin, part, (bone, texture)));
            for mut element in cubes.chain(mesh).collect::<Vec<_>>() {
                element["visibility"] = (skin.is_worn_at_first && !self.mob.bones[bone].rest.skip_draw()).into();
                self.add(bone, element);
            }
        }
        let (image, sheet) = (self.mob.first_image(skin, losses), skin.model.def.slots[0].sheet);
        let mode = if skin.material.blend == Blend::Additive {
            "additive"
        } else if skin.material.emissive {
            "emissive"
        } else {
            "default"
        };
        json!({
            "name": format!("{}.png", skin.name), "uuid": self.uuid("texture", texture), "id": texture.to_string(),
            "width": image.width(), "height": image.height(), "uv_width": number(sheet.x), "uv_height": number(sheet.y),
            "render_mode": mode,
            "source": format!("data:image/png;base64,{}", base64::engine::general_purpose::STANDARD.encode(image.to_png())),
        })
    }

    fn cube(&self, skin: &Skin, part: &PartDef, cube: &CubeDef, (bone, texture): (usize, usize)) -> Value {
        let (cube, pivot) = (&with_bind_rotation(cube, part.bind_rotation), self.pivots[bone]);
        let ((corner, size, grow), scale) = (inflated(cube), self.scale(bone));
        let (corner, size, grow) = (corner * scale, size * scale, grow.map(|grow| grow * scale));
        let absent = |side: &str| (side.to_owned(), json!({ "uv": [0, 0, 0, 0], "texture": null }));
        let mut sides: Map<_, _> = ["north", "east", "south", "west", "up", "down"].map(absent).into_iter().collect();
        for (face, uv) in faces(&skin.model, part, cube) {
            let (side, uv) = bedrock_face(face, uv, cube.mirror);
            let (from, to) = if matches!(face, Face::Top | Face::Bottom) { (uv.to, uv.from) } else { (uv.from, uv.to) };
            let rotation = 90 * u32::from(uv.quarter_turns);
            sides[side] =
                json!({ "uv": numbers([from.x, from.y, to.x, to.y]), "rotation": rotation, "texture": texture });
        }
        let offset = box_offset(&skin.model, part, cube, true)
            .filter(|_| grow.is_some() && scale == 1.0 && cube.mask == CubeDef::ALL_FACES);
        json!({
            "type": "cube", "name": cube.name.as_ref().unwrap_or(&part.name),
            "from": point(pivot + corner + size.with_z(0.0)), "to": point(pivot + corner + size * Vec3::Z),
            "inflate": number(grow.unwrap_or(0.0)),
            "origin": point(pivot + cube.pivot_or_centre() * scale), "rotation": degrees(cube.rotation * TURN),
            "box_uv": offset.is_some(), "uv_offset": numbers(offset.unwrap_or_default().to_array()),
            "mirror_uv": cube.mirror && offset.is_some(), "faces": sides,
        })
    }

    fn mesh(&self, skin: &Skin, part: &PartDef, (bone, texture): (usize, usize)) -> Value {
        let (bind, mut vertices, mut faces) = (rotation_matrix(part.bind_rotation), Map::new(), Map::new());
        for polygon in &part.polygons {
            let mut uvs = Map::new();
            for corner in 0..if polygon.corners[2] == polygon.corners[3] { 3 } else { 4 } {
                let key = format!("v{}", vertices.len());
                uvs.insert(key.clone(), numbers((polygon.uvs[corner] * sheet_ratio(&skin.model, part, 0)).to_array()));
                vertices.insert(key, numbers((bind * polygon.corners[corner] * self.scale(bone) * TURN).to_array()));
            }
            let face = json!({ "vertices": uvs.keys().collect::<Vec<_>>(), "uv": uvs, "texture": texture });
            faces.insert(format!("f{}", faces.len()), face);
        }
        json!({ "type": "mesh", "name": part.name, "origin": point(self.pivots[bone]), "vertices": vertices, "faces": faces })
    }

    fn outliner(&self) -> Vec<Value> {
        let top = self.mob.bones.len();
        let mut groups = vec![Vec::new(); top + 1];
        // From the last, so that each group is whole before its parent takes it.
        for (index, bone) in self.mob.bones.iter().enumerate().rev() {
            let children: Vec<_> = self.held[index].iter().cloned().chain(groups[index].drain(..).rev()).collect();
            let mut group = json!({
                "name": bone.name, "uuid": self.uuid("group", index), "origin": point(self.pivots[index]),
                "rotation": degrees(bone.rest.rotation * TURN), "visibility": bone.rest.visible(), "isOpen": true,
            });
            group["children"] = children.into();
            groups[bone.parent.unwrap_or(top)].push(group);
        }
        groups[top].drain(..).rev().collect()
    }

    fn animation(&self, id: &str, clip: &Baked, base: &[PartPose]) -> Value {
        let mut animators = Map::new();
        for track in clip.changes(base) {
            let keyframe = |(index, (time, value)): (usize, (f32, Vec3))| {
                json!({
                    "channel": CHANNELS[track.channel], "time": number(time), "interpolation": "linear",
                    "uuid": self.uuid(id, (track.part, track.channel, index)),
                    "data_points": [{ "x": number(value.x), "y": number(value.y), "z": number(value.z) }],
                })
            };
            let animator = json!({ "name": self.mob.bones[track.part].name, "type": "bone", "keyframes": [] });
            let keyframes =
                animators.entry(self.uuid("group", track.part)).or_insert(animator)["keyframes"].as_array_mut();
            keyframes.expect("it is a list").extend(changed_keys(track, base).into_iter().enumerate().map(keyframe));
        }
        let looping = match clip.looping {
            Looping::Once => "once",
            Looping::Loop => "loop",
            Looping::Hold => "hold",
        };
        json!({ "name": id, "uuid": self.uuid("animation", id), "loop": looping, "length": number(clip.seconds), "snapping": 120, "animators": animators })
    }
}
