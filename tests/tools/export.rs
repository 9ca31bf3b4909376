//! Exported files hold the quads that the model draws.

use super::assert_says;
use crate::support::{Scratch, mob, png, seeded};
use mobsmith::glam::{Mat4, Quat, Vec2, Vec3};
use proptest::prelude::*;
use serde_json::{Value, json};

tests![
    random_models_survive_bedrock_lua_and_gltf,
    names_from_a_file_stay_text,
    gltf_has_the_walk_the_clips_and_a_texture,
    what_a_format_cannot_hold_is_a_warning,
    the_template_and_a_painted_texture_are_saved,
    gltf_shows_the_texels_whose_alpha_is_not_opacity,
    a_nameless_group_still_carries_its_children,
];

/// Corners and their UVs, counter-clockwise.
type Quad = [(Vec3, Vec2); 4];

fn floats<const N: usize>(value: &Value) -> [f32; N] {
    std::array::from_fn(|index| value[index].as_f64().unwrap() as f32)
}

fn dumped(scratch: &Scratch, file: &str) -> Vec<Quad> {
    let quad =
        |quad: &Value| std::array::from_fn(|at| (floats(&quad["pos"][at]).into(), floats(&quad["uv"][at]).into()));
    scratch.run(&format!("dump {file} --rest"), 0).json()["quads"].as_array().unwrap().iter().map(quad).collect()
}

#[track_caller]
fn assert_same(mut got: Vec<Quad>, want: &[Quad], what: &str) {
    let near = |a: (Vec3, Vec2), b: (Vec3, Vec2)| a.0.distance(b.0) < 1e-3 && a.1.distance(b.1) < 1e-4;
    for wanted in want {
        let same = |quad: &Quad| (0..4).any(|shift| (0..4).all(|at| near(quad[(at + shift) % 4], wanted[at])));
        got.swap_remove(got.iter().position(same).unwrap_or_else(|| panic!("{what} has no quad like {wanted:?}")));
    }
    assert!(got.is_empty(), "{what} has {} quads too many", got.len());
}

struct Glb {
    json: Value,
    binary: Vec<u8>,
}

impl Glb {
    fn read(scratch: &Scratch, file: &str) -> Self {
        let bytes = std::fs::read(scratch.path(file)).unwrap();
        let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        Self { json: serde_json::from_slice(&bytes[20..end]).unwrap(), binary: bytes[end + 8..].into() }
    }

    fn item(&self, list: &str, index: &Value) -> &Value {
        &self.json[list][index.as_u64().unwrap() as usize]
    }

    fn bytes(&self, owner: &Value) -> &[u8] {
        let view = self.item("bufferViews", &owner["bufferView"]);
        &self.binary[view["byteOffset"].as_u64().unwrap() as usize..][..view["byteLength"].as_u64().unwrap() as usize]
    }

    fn floats(&self, accessor: &Value) -> Vec<f32> {
        self.bytes(self.item("accessors", accessor))
            .as_chunks()
            .0
            .iter()
            .map(|bytes| f32::from_le_bytes(*bytes))
            .collect()
    }

    fn quads(&self, node: &Value, above: Mat4) -> Vec<Quad> {
        let (node, mut quads) = (self.item("nodes", node), Vec::new());
        let (scale, translation) = (floats(&node["scale"]).into(), floats(&node["translation"]).into());
        let matrix = above
            * Mat4::from_scale_rotation_translation(scale, Quat::from_array(floats(&node["rotation"])), translation);
        if let Some(mesh) = node.get("mesh") {
            let attributes = &self.item("meshes", mesh)["primitives"][0]["attributes"];
            let [positions, uvs] = ["POSITION", "TEXCOORD_0"].map(|name| self.floats(&attributes[name]));
            let corner = |(at, uv)| (matrix.transform_point3(Vec3::from_slice(at)), Vec2::from_slice(uv));
            quads.extend(positions.chunks(3).zip(uvs.chunks(2)).map(corner).collect::<Vec<_>>().as_chunks().0);
        }
        let children = node["children"].as_array().into_iter().flatten();
        quads.extend(children.flat_map(|child| self.quads(child, matrix)));
        quads
    }
}

fn triple(limit: i32) -> impl Strategy<Value = String> {
    let number = (-limit * 10..limit * 10).prop_map(|tenths| (f64::from(tenths) / 10.0).to_string());
    prop::collection::vec(number, 3).prop_map(|numbers| numbers.join(", "))
}

/// A call that adds a shape to a part, or changes how its shapes are laid out.
fn shape() -> impl Strategy<Value = String> {
    let size =
        prop::collection::vec(prop::sample::select(&["0", "1", "2.5", "4", "7"][..]), 3).prop_map(|s| s.join(", "));
    let faces = (0..4, 0..4).prop_map(|(a, b)| {
        let face =
            |name: &str, turns: i32| format!("{name} = {{ {}, 2, 9, 7, rotation = {} }}", name.len(), turns * 90);
        format!("uv = {{ {} }}", [face("left", a), face("top", b), face("bottom", a), face("front", b)].join(", "))
    });
    let option = prop_oneof![
        Just("grow = 0.25".to_owned()),
        Just("grow = { 0.5, 0, 1 }".to_owned()),
        (1..63).prop_map(|mask| format!("mask = {mask}")),
        triple(3).prop_map(|angles| format!("rotation = {{ {angles} }}")),
        triple(3).prop_map(|angles| format!("rotation = {{ {angles} }}, pivot = {{ 1, 2, 3 }}")),
        faces,
    ];
    prop_oneof![
        8 => (triple(6), size, option, any::<bool>()).prop_map(|(at, size, option, mirror)| {
            format!("addBox({at}, {size}, {{ {option}, mirror = {mirror} }})")
        }),
        1 => triple(6).prop_map(|at| format!("addHumanoidBox({at}, 4, 5, 6)")),
        1 => triple(3).prop_map(|angles| format!("setBindRot({angles})")),
        1 => triple(6).prop_map(|at| format!("addQuad({{ {at}, 0, 0 }}, {{ 9, 0, 0, 8, 0 }}, {{ 9, 9, 0, 8, 8 }}, {{ 0, 9, 1, 0, 8 }})")),
        1 => Just("setTexSize(128, 64)".to_owned()),
    ]
}

/// Its position, angles, shapes and parent.
type RandomPart = (String, String, Vec<String>, prop::sample::Index);

fn random_models_survive_bedrock_lua_and_gltf() {
    let part = (triple(12), triple(3), prop::collection::vec(shape(), 1..6), any::<prop::sample::Index>());
    let test = |(parts, root): (Vec<RandomPart>, Option<String>)| {
        let mut init = root.map_or(String::new(), |root| format!("self:part(''):setPos(1, 2, 3):setRot({root})"));
        for (index, (position, angles, shapes, parent)) in parts.iter().enumerate() {
            let shapes = shapes.join(":");
            init +=
                &format!("\nself.p{index} = ModelPart.new(self, 3, 5):setPos({position}):setRot({angles}):{shapes}");
            let parent = parent.index(index + 1);
            init.extend((parent < index).then(|| format!(" self.p{parent}:addChild(self.p{index})")));
        }
        let scratch = Scratch::new();
        scratch.write("a.lua", mob("a", &init, ""));
        let want = dumped(&scratch, "a.lua");
        for (from, to) in [
            ("a.lua", "b.geo.json"),
            ("b.geo.json", "c.lua"),
            ("a.lua", "d.lua"),
            ("a.lua", "f.bbmodel"),
            ("a.lua", "g.mcaddon"),
        ] {
            scratch.run(&format!("export {from} -o {to}"), 0);
            assert_same(dumped(&scratch, to), &want, to);
        }
        scratch.run("export a.lua -o e.glb", 0);
        let glb = Glb::read(&scratch, "e.glb");
        assert_same(glb.quads(&glb.json["scenes"][0]["nodes"][0], Mat4::IDENTITY), &want, "e.glb");
        Ok(())
    };
    seeded(8).run(&(prop::collection::vec(part, 3..9), prop::option::of(triple(3))), test).unwrap();
}

fn geometry(bones: &[&str]) -> String {
    let bone =
        |name: &&str| json!({ "name": name, "cubes": [{ "origin": [0, 0, 0], "size": [1, 2, 3], "uv": [0, 0] }] });
    let bones: Vec<_> = bones.iter().map(bone).collect();
    json!({ "minecraft:geometry": [{ "description": { "identifier": "geometry.odd" }, "bones": bones }] }).to_string()
}

fn names_from_a_file_stay_text() {
    let names = ["\") error(\"ran", "]]\nerror('ran')--\\", "end", "young", "parts", "2nd leg", "2nd-leg", "頭"];
    let scratch = Scratch::new();
    scratch.write("odd.geo.json", geometry(&names));
    scratch.run("export odd.geo.json -o 9-Lives.lua", 0);
    let [before, after] = ["odd.geo.json", "9-Lives.lua"].map(|file| scratch.run(&format!("dump {file}"), 0).json());
    assert_eq!((&after["id"], &after["parts"]), (&json!("local:9-lives"), &before["parts"]));
}

fn gltf_has_the_walk_the_clips_and_a_texture() {
    let clip = |bone: &str| json!({ "animation_length": 2, "bones": { bone: { "position": { "0": [0, 0, 0], "2": [0, 16, 0] } } } });
    let clips = json!({ "animations": { "animation.rise": clip("body"), "animation.other": clip("wing") } });
    let scratch = Scratch::new();
    let script = mob("a", "", "self.body.z = math.cos(time * 0.6662) * r * 16");
    scratch.pack("demo", &[("scripts/a.lua", &script), ("animations/a.json", &clips.to_string())]);
    scratch.write("demo/textures/entity/a.png", png(64, 32, |_, _| [9, 8, 7, 255]));
    scratch.run("export demo -o a.glb", 0);
    let glb = Glb::read(&scratch, "a.glb");
    let animations = glb.json["animations"].as_array().unwrap();
    assert_eq!(animations.iter().map(|found| &found["name"]).collect::<Vec<_>>(), ["walk", "animation.rise"]);
    let [walk, rise] = [0, 1].map(|index| glb.floats(&animations[index]["samplers"][0]["output"]));
    assert!((walk[2] + 1.0).abs() < 1e-3 && (walk[walk.len() - 1] + 1.0).abs() < 1e-3, "a whole stride: {walk:?}");
    assert!(walk.iter().any(|z| *z > 0.95) && (rise[rise.len() - 2] - 1.0).abs() < 1e-3, "{rise:?}");
    assert_eq!(
        image::load_from_memory(glb.bytes(&glb.json["images"][0])).unwrap().to_rgba8()[(0, 0)].0,
        [9, 8, 7, 255]
    );
}

fn what_a_format_cannot_hold_is_a_warning() {
    let scratch = Scratch::new();
    let script = mob("a", "self.body.xScale = 2 self.body:addChild(ModelPart.new(self, 'body'))", "");
    scratch.write("a.lua", script.replace("0.4)", "0.4):addLayer({ emissive = true })"));
    assert_says(
        scratch.run("export a.lua -o b.geo.json", 0).stderr,
        &["scaled at rest", "`body_2`", "only the base model"],
    );
}

fn the_template_and_a_painted_texture_are_saved() {
    let scratch = Scratch::new();
    scratch.write(
        "a.lua",
        mob("a", "", "") + "Textures.paint('block/red', function(p) p:fill('#ff0000', { grain = 0 }) end)",
    );
    scratch.run("export a.lua -o out/uv.png", 0);
    scratch.run("export a.lua --texture block/red -o red.png", 0);
    let [template, red] = ["out/uv.png", "red.png"].map(|file| image::open(scratch.path(file)).unwrap().to_rgba8());
    assert_eq!((template.dimensions(), template[(12, 12)][3], template[(2, 2)][3]), ((64, 32), 255, 0));
    assert_eq!((red.dimensions(), red[(8, 8)].0), ((16, 16), [255, 0, 0, 255]));
}

fn gltf_shows_the_texels_whose_alpha_is_not_opacity() {
    let scratch = Scratch::new();
    scratch.write("demo/geo/odd.json", geometry(&["body"]));
    scratch.write("demo/textures/a.png", png(3, 1, |x, _| [[0; 4], [9, 0, 0, 0], [9, 0, 0, 3]][x as usize]));
    for (material, wanted) in [("entity_alphatest", [0, 0, 3]), ("sheep", [0, 0, 255]), ("spider", [0, 255, 255])] {
        let description = json!({ "identifier": "demo:a", "geometry": { "default": "geometry.odd" },
            "textures": { "default": "textures/a" }, "materials": { "default": material } });
        let entity = json!({ "minecraft:client_entity": { "description": description } });
        scratch.write("demo/entity/a.json", entity.to_string());
        scratch.run("export demo --entity demo:a -o a.glb", 0);
        let glb = Glb::read(&scratch, "a.glb");
        let image = image::load_from_memory(glb.bytes(&glb.json["images"][0])).unwrap().to_rgba8();
        assert_eq!([0, 1, 2].map(|x| image[(x, 0)][3]), wanted, "{material}");
    }
}

fn a_nameless_group_still_carries_its_children() {
    let project = json!({ "meta": {}, "elements": [{ "uuid": "a", "from": [1, 0, 0], "to": [3, 2, 2] }],
        "outliner": [{ "name": "", "rotation": [0, 0, 90], "children": [{ "name": "arm", "children": ["a"] }] }] });
    let scratch = Scratch::new();
    scratch.write("a.bbmodel", project.to_string());
    scratch.run("export a.bbmodel -o b.geo.json", 0);
    assert_same(dumped(&scratch, "b.geo.json"), &dumped(&scratch, "a.bbmodel"), "b.geo.json");
}
