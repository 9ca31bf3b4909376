//! A model as binary glTF: one node for each part, in metres, a block to a metre, facing +Z.

use super::{Exported, warn_of_unscaled_locators};
use crate::defs::{AlphaUse, Blend, Material};
use crate::model::{GROUND, Model, PartPose, Quad, Sides, rotation_matrix};
use crate::texture::Image;
use glam::{Quat, Vec3, Vec4};
use serde_json::{Value, json};

/// From model space to glTF's, less the change of unit.
const FLIP: Vec3 = Vec3::new(1.0, -1.0, -1.0);
/// Pixels by which each side of a plane stands clear of the other.
const PLANE_LIFT: f32 = 0.005;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;
const NEAREST: u32 = 9728;

/// What goes into the file.
pub(crate) struct GlbSubject<'a> {
    pub name: &'a str,
    pub model: &'a Model,
    /// Shaped like [`Model::rest`].
    pub pose: &'a [PartPose],
    /// One for each of the model's slots.
    pub looks: Vec<(Image, Material)>,
    pub motions: Vec<Motion>,
}

/// An animation, as poses at even steps from its start to its end.
pub(crate) struct Motion {
    pub name: String,
    /// Whether it was asked for by name, so that it would be missed.
    pub is_wanted: bool,
    pub seconds: f32,
    /// Each shaped like [`Model::rest`].
    pub poses: Vec<Vec<PartPose>>,
}

pub(crate) fn to_glb(subject: &GlbSubject) -> Exported {
    let mut writer = GlbWriter::new(subject);
    let nodes = writer.nodes();
    warn_of_unscaled_locators(subject.model, &mut writer.warnings);
    let animations: Vec<_> = subject.motions.iter().filter_map(|motion| writer.animation(motion)).collect();
    let mut document = json!({
        "asset": { "version": "2.0", "generator": concat!("mobsmith ", env!("CARGO_PKG_VERSION")) },
        "scene": 0,
        "scenes": [{ "nodes": [subject.model.root()] }],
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
    Exported { bytes: container(document.to_string().into_bytes(), writer.binary), warnings: writer.warnings }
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
    subject: &'a GlbSubject<'a>,
    binary: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    meshes: Vec<Value>,
    materials: Vec<Value>,
    images: Vec<Value>,
    /// The slot of each material.
    slots: Vec<usize>,
    warnings: Vec<String>,
}

impl<'a> GlbWriter<'a> {
    fn new(subject: &'a GlbSubject<'a>) -> Self {
        let (binary, views, accessors, meshes, materials, images, slots, warnings) = Default::default();
        Self { subject, binary, views, accessors, meshes, materials, images, slots, warnings }
    }

    /// A node for each part, then the root's, then one for each locator.
    fn nodes(&mut self) -> Vec<Value> {
        let GlbSubject { model, pose, .. } = *self.subject;
        let mut quads = vec![vec![Vec::new(); model.meshes.len()]; model.parts.len()];
        model.quads().for_each(|(slot, quad)| quads[quad.part][slot].push(quad));
        let names = model.def.parts.iter().map(|part| part.name.as_str()).chain([self.subject.name]);
        let mut nodes: Vec<_> =
            names.enumerate().map(|(part, name)| node(name, self.transform(part, &pose[part]))).collect();
        for (index, part) in model.def.parts.iter().enumerate() {
            adopt(&mut nodes[part.parent.unwrap_or(model.root())], index);
            if let Some(mesh) = self.mesh(&part.name, &quads[index], pose[index].skip_draw()) {
                nodes[index]["mesh"] = json!(mesh);
            }
            for locator in &part.locators {
                let place = PartPose { position: locator.offset, rotation: locator.rotation, ..PartPose::default() };
                let child = nodes.len();
                nodes.push(node(&locator.name, transform(&place)));
                adopt(&mut nodes[index], child);
            }
        }
        nodes
    }

    /// glTF has no visibility, so a hidden part has no size.
    fn transform(&self, part: usize, pose: &PartPose) -> [Vec4; 3] {
        let (mut pose, part) = (*pose, self.subject.model.parts.get(part));
        if part.is_some_and(|part| part.parent.is_none()) {
            pose.position -= GROUND;
        }
        if !pose.visible() || part.is_some_and(|part| part.never_render) {
            pose.scale = Vec3::ZERO;
        }
        transform(&pose)
    }

    fn mesh(&mut self, name: &str, by_slot: &[Vec<&Quad>], skipped: bool) -> Option<usize> {
        if skipped || by_slot.iter().all(Vec::is_empty) {
            return None;
        }
        let slots = by_slot.iter().enumerate().filter(|(_, quads)| !quads.is_empty());
        let primitives: Vec<_> = slots.map(|(slot, quads)| self.primitive(slot, quads)).collect();
        self.meshes.push(json!({ "name": name, "primitives": primitives }));
        Some(self.meshes.len() - 1)
    }

    fn primitive(&mut self, slot: usize, quads: &[&Quad]) -> Value {
        let (mut positions, mut normals, mut uvs, mut indices) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (first, quad) in (0u32..).step_by(4).zip(quads) {
            let lift = quad.normal * if quad.sides == Sides::Plane { PLANE_LIFT } else { 0.0 };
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
        json!({ "attributes": attributes, "indices": self.accessors.len() - 1, "material": self.material(slot) })
    }

    fn material(&mut self, slot: usize) -> usize {
        if let Some(known) = self.slots.iter().position(|&known| known == slot) {
            return known;
        }
        let ((image, look), index) = (&self.subject.looks[slot], self.slots.len());
        let view = self.view(&with_opacity(image, look.alpha).to_png(), None);
        let has_outline = self.subject.model.meshes[slot].quads().iter().any(|quad| quad.sides == Sides::FrontOnly);
        let mut material = json!({
            "name": self.subject.name,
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
            self.warnings.push("glTF has no additive blending, so the model is translucent instead".into());
        }
        self.images.push(json!({ "bufferView": view, "mimeType": "image/png" }));
        self.materials.push(material);
        self.slots.push(slot);
        index
    }

    /// `None` when nothing in it leaves the scene's pose.
    fn animation(&mut self, motion: &Motion) -> Option<Value> {
        let (mut samplers, mut channels, mut times) = (Vec::new(), Vec::new(), None);
        let step = motion.seconds / (motion.poses.len().max(2) - 1) as f32;
        for (part, still) in self.subject.pose.iter().enumerate() {
            let still = self.transform(part, still);
            let moving: Vec<_> = motion.poses.iter().map(|pose| self.transform(part, &pose[part])).collect();
            for (field, (path, width)) in PATHS.into_iter().enumerate() {
                if moving.iter().all(|key| key[field].abs_diff_eq(still[field], 1e-6)) {
                    continue;
                }
                let (mut values, mut last) = (Vec::new(), still[field]);
                for key in moving.iter().map(|key| key[field]) {
                    // A quaternion and its negative are one turn. Viewers go the long way between the two.
                    last = if path == "rotation" && key.dot(last) < 0.0 { -key } else { key };
                    values.extend(&last.to_array()[..width]);
                }
                let clock = || (0..moving.len()).map(|key| key as f32 * step).collect::<Vec<_>>();
                let input = *times.get_or_insert_with(|| self.floats(&clock(), 1, None));
                channels.push(json!({ "sampler": samplers.len(), "target": { "node": part, "path": path } }));
                samplers.push(json!({ "input": input, "output": self.floats(&values, width, None) }));
            }
        }
        if times.is_none() && motion.is_wanted {
            self.warnings.push(format!("the clip `{}` moves nothing in this model, so it is left out", motion.name));
        }
        times.map(|_| json!({ "name": motion.name, "samplers": samplers, "channels": channels }))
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

/// The fields of a node that [`transform`] gives, and how many numbers each has.
const PATHS: [(&str, usize); 3] = [("translation", 3), ("rotation", 4), ("scale", 3)];

fn transform(pose: &PartPose) -> [Vec4; 3] {
    let turn = Vec4::from(Quat::from_mat3(&rotation_matrix(pose.rotation)).normalize());
    [(pose.position * FLIP / 16.0).extend(0.0), turn * FLIP.extend(1.0), pose.scale.extend(0.0)]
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
