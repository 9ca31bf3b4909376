//! A mob as binary glTF: one node for each bone, in metres, a block to a metre, facing +Z.

use super::baked::{Baked, channels};
use super::losses::Losses;
use super::shapes::warn_of_unscaled_locators;
use super::shipment::{Shipment, Skin};
use crate::defs::{AlphaUse, Blend};
use crate::model::{GROUND, Quad, Sides, rotation_matrix};
use crate::texture::Image;
use glam::{Quat, Vec3, Vec4};
use serde_json::{Value, json};

/// From model space to glTF's, less the change of unit.
const FLIP: Vec3 = Vec3::new(1.0, -1.0, -1.0);
/// Pixels by which each side of a plane stands clear of the other.
const PLANE_LIFT: f32 = 0.005;
/// The same for each layer over the one before, which a viewer would otherwise show through it in patches.
const LAYER_LIFT: f32 = 0.01;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;
const NEAREST: u32 = 9728;

pub(crate) fn to_glb(mob: &Shipment, losses: &mut Losses) -> Vec<u8> {
    warn_of_unscaled_locators(&mob.model, losses);
    let mut writer = GlbWriter::new(mob, losses);
    let nodes = writer.nodes();
    let animations: Vec<_> = mob.clips.iter().filter_map(|clip| writer.animation(clip)).collect();
    let mut document = json!({
        "asset": { "version": "2.0", "generator": concat!("mobsmith ", env!("CARGO_PKG_VERSION")) },
        "scene": 0,
        "scenes": [{ "nodes": [mob.bones.len()] }],
    });
    let count = writer.images.len();
    let lists = [
        ("nodes", nodes),
        ("meshes", writer.meshes),
        ("materials", writer.materials),
        ("textures", (0..count).map(|image| json!({ "source": image, "sampler": 0 })).collect()),
        ("samplers", (0..count.min(1)).map(|_| json!({ "magFilter": NEAREST, "minFilter": NEAREST })).collect()),
        ("images", writer.images),
        ("animations", animations),
        ("accessors", writer.accessors),
        ("buffers", writer.views.iter().take(1).map(|_| json!({ "byteLength": writer.binary.len() })).collect()),
        ("bufferViews", writer.views),
    ];
    // glTF forbids empty lists.
    for (name, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
        document[name] = list.into();
    }
    container(document.to_string().into_bytes(), writer.binary)
}

fn container(mut text: Vec<u8>, binary: Vec<u8>) -> Vec<u8> {
    text.resize(text.len().next_multiple_of(4), b' ');
    let mut chunks = Vec::new();
    for (kind, data) in [(b"JSON", text), (b"BIN\0", binary)].iter().filter(|(_, data)| !data.is_empty()) {
        chunks.extend([&(data.len() as u32).to_le_bytes(), *kind, data.as_slice()].concat());
    }
    [b"glTF", &2u32.to_le_bytes(), &(chunks.len() as u32 + 12).to_le_bytes(), chunks.as_slice()].concat()
}

struct GlbWriter<'a> {
    mob: &'a Shipment,
    losses: &'a mut Losses,
    binary: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    meshes: Vec<Value>,
    materials: Vec<Value>,
    images: Vec<Value>,
}

impl<'a> GlbWriter<'a> {
    fn new(mob: &'a Shipment, losses: &'a mut Losses) -> Self {
        let (binary, views, accessors, meshes, materials, images) = Default::default();
        Self { mob, losses, binary, views, accessors, meshes, materials, images }
    }

    /// A node for each bone, then the mob's own, then one for each locator.
    fn nodes(&mut self) -> Vec<Value> {
        let (mob, mut primitives) = (self.mob, vec![Vec::new(); self.mob.bones.len()]);
        for (order, skin) in
            mob.worn_skins(self.losses).into_iter().filter(|skin| skin.model.quads().next().is_some()).enumerate()
        {
            let (material, lift) = (self.material(skin), if skin.layer == 0 { 0.0 } else { LAYER_LIFT * order as f32 });
            for quads in skin.model.meshes[0].quads().chunk_by(|one, other| one.part == other.part) {
                let bone = skin.bones[quads[0].part];
                if !mob.still[bone].skip_draw() {
                    primitives[bone].push(self.primitive(quads, material, lift));
                }
            }
        }
        let placed =
            |bone: usize| std::array::from_fn(|channel| self.value(bone, channel, channels(&mob.still[bone])[channel]));
        let mut nodes: Vec<_> =
            mob.bones.iter().enumerate().map(|(bone, own)| node(&own.own_name, placed(bone))).collect();
        nodes.push(node(&mob.id, [Vec4::ZERO, Vec4::W, Vec4::ONE]));
        for (index, (bone, primitives)) in mob.bones.iter().zip(primitives).enumerate() {
            adopt(&mut nodes[bone.parent.unwrap_or(mob.bones.len())], index);
            if !primitives.is_empty() {
                nodes[index]["mesh"] = json!(self.meshes.len());
                self.meshes.push(json!({ "name": bone.own_name, "primitives": primitives }));
            }
            for locator in mob.locators(index) {
                let (child, place) = (nodes.len(), [locator.offset, locator.rotation, Vec3::ONE]);
                nodes.push(node(&locator.name, std::array::from_fn(|channel| converted(channel, place[channel]))));
                adopt(&mut nodes[index], child);
            }
        }
        nodes
    }

    fn value(&self, bone: usize, channel: usize, value: Vec3) -> Vec4 {
        converted(channel, if channel == 0 && self.mob.bones[bone].parent.is_none() { value - GROUND } else { value })
    }

    fn primitive(&mut self, quads: &[Quad], material: usize, lift: f32) -> Value {
        let (mut positions, mut normals, mut uvs, mut indices) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (first, quad) in (0u32..).step_by(4).zip(quads) {
            let lift = quad.normal * (lift + if quad.sides == Sides::Plane { PLANE_LIFT } else { 0.0 });
            positions.extend(quad.corners.iter().flat_map(|&corner| ((corner + lift) * FLIP / 16.0).to_array()));
            normals.extend([(quad.normal * FLIP).to_array(); 4].as_flattened());
            uvs.extend(quad.uvs.iter().flat_map(|uv| uv.to_array()));
            let corners = if quad.corners[2] == quad.corners[3] { &[0, 1, 2][..] } else { &[0, 1, 2, 0, 2, 3] };
            indices.extend(corners.iter().flat_map(|corner| (first + corner).to_le_bytes()));
        }
        let attributes = json!({
            "POSITION": self.floats(&positions, 3, Some(VERTEX_BUFFER)),
            "NORMAL": self.floats(&normals, 3, Some(VERTEX_BUFFER)),
            "TEXCOORD_0": self.floats(&uvs, 2, Some(VERTEX_BUFFER)),
        });
        let (view, count) = (self.view(&indices, Some(INDEX_BUFFER)), indices.len() / 4);
        self.accessors
            .push(json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": count, "type": "SCALAR" }));
        json!({ "attributes": attributes, "indices": self.accessors.len() - 1, "material": material })
    }

    fn material(&mut self, skin: &Skin) -> usize {
        let (image, look, index) = (self.mob.first_image(skin, self.losses), skin.material, self.materials.len());
        let view = self.view(&with_opacity(&image, look.alpha).to_png(), None);
        let has_outline = skin.model.quads().any(|(_, quad)| quad.sides == Sides::FrontOnly);
        let mut material = json!({
            "name": if skin.layer == 0 { self.mob.id.as_str() } else { &skin.name },
            "pbrMetallicRoughness": { "baseColorTexture": { "index": index }, "metallicFactor": 0 },
            "doubleSided": !look.cull && !has_outline,
            "alphaMode": match look.blend {
                Blend::Opaque => "OPAQUE",
                Blend::Cutout => "MASK",
                Blend::Translucent | Blend::Additive => "BLEND",
            },
        });
        if look.emissive {
            material["emissiveTexture"] = json!({ "index": index });
            material["emissiveFactor"] = json!([1, 1, 1]);
        }
        if look.blend == Blend::Additive {
            self.losses.add("glTF has no additive blending, so these are translucent instead", &skin.name);
        }
        self.images.push(json!({ "bufferView": view, "mimeType": "image/png" }));
        self.materials.push(material);
        index
    }

    /// `None` when nothing in it leaves the scene's pose.
    fn animation(&mut self, clip: &Baked) -> Option<Value> {
        let (mob, mut samplers, mut targets) = (self.mob, Vec::new(), Vec::new());
        for track in clip.changes(&mob.still) {
            // A lone key is given twice, so that the clip still lasts as long.
            let end = (track.keys.len() == 1).then(|| (clip.seconds, track.keys[0].1));
            let (path, width) = PATHS[track.channel];
            let (mut times, mut values, mut last) = (Vec::new(), Vec::new(), Vec4::ZERO);
            for &(time, value) in track.keys.iter().chain(&end) {
                let key = self.value(track.part, track.channel, value);
                // A quaternion and its negative are one turn. Viewers go the long way between the two.
                last = if path == "rotation" && key.dot(last) < 0.0 { -key } else { key };
                values.extend(&last.to_array()[..width]);
                times.push(time);
            }
            targets.push(json!({ "sampler": samplers.len(), "target": { "node": track.part, "path": path } }));
            samplers
                .push(json!({ "input": self.floats(&times, 1, None), "output": self.floats(&values, width, None) }));
        }
        (!samplers.is_empty()).then(|| json!({ "name": clip.name, "samplers": samplers, "channels": targets }))
    }

    fn floats(&mut self, values: &[f32], width: usize, target: Option<u32>) -> usize {
        let view = self.view(&values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>(), target);
        let ends = |pick: fn(f32, f32) -> f32| -> Vec<_> {
            (0..width).map(|axis| values.iter().copied().skip(axis).step_by(width).reduce(pick)).collect()
        };
        self.accessors.push(json!({
            "bufferView": view,
            "componentType": FLOAT,
            "count": values.len() / width,
            "type": (["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1]),
            "min": ends(f32::min),
            "max": ends(f32::max),
        }));
        self.accessors.len() - 1
    }

    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = json!(target);
        }
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.views.push(view);
        self.views.len() - 1
    }
}

/// In glTF alpha is always opacity, which would cut out what only glows or takes no dye.
fn with_opacity(image: &Image, alpha: AlphaUse) -> Image {
    Image::from_fn(image.width(), image.height(), |x, y| {
        let pixel @ [r, g, b, a] = image.pixel(x, y);
        let is_there = match alpha {
            AlphaUse::Opacity => return pixel,
            AlphaUse::Glow => pixel != [0; 4],
            AlphaUse::Presence | AlphaUse::TintMask => a != 0,
        };
        [r, g, b, if is_there { 255 } else { 0 }]
    })
}

/// The field of a node for each channel, and how many numbers it has.
const PATHS: [(&str, usize); 3] = [("translation", 3), ("rotation", 4), ("scale", 3)];

fn converted(channel: usize, value: Vec3) -> Vec4 {
    match channel {
        0 => (value * FLIP / 16.0).extend(0.0),
        1 => Vec4::from(Quat::from_mat3(&rotation_matrix(value)).normalize()) * FLIP.extend(1.0),
        _ => value.extend(0.0),
    }
}

fn node(name: &str, transform: [Vec4; 3]) -> Value {
    let mut node = json!({ "name": name });
    for ((path, width), value) in PATHS.into_iter().zip(transform) {
        node[path] = json!(value.to_array()[..width]);
    }
    node
}

fn adopt(parent: &mut Value, child: usize) {
    match &mut parent["children"] {
        Value::Array(children) => children.push(json!(child)),
        none => *none = json!([child]),
    }
}
