//! A pack in memory, and ways to look at what it draws.

use mobsmith::glam::{Vec2, Vec3};
use mobsmith::pack::{MemoryFiles, PackSource};
use mobsmith::{Diagnostic, DrawList, EntityState, PartPose, PlayingClip, Runtime, View};
use serde_json::{Value, json};

pub struct Stage {
    pub files: MemoryFiles,
    pub runtime: Runtime,
}

/// A drawn quad, in pixels from the feet: +X is the entity's left, +Y up and +Z forward.
#[derive(Debug)]
pub struct Face {
    pub corners: [Vec3; 4],
    pub uvs: [Vec2; 4],
    pub texture: String,
}

impl Face {
    pub fn normal(&self) -> Vec3 {
        (self.corners[2] - self.corners[0]).cross(self.corners[3] - self.corners[1]).normalize()
    }

    /// The texel at a corner, on a square sheet of this side.
    #[track_caller]
    pub fn texel_at(&self, corner: [f32; 3], side: f32) -> [f32; 2] {
        let index = self.corners.iter().position(|own| own.abs_diff_eq(corner.into(), 1e-3));
        (self.uvs[index.unwrap_or_else(|| panic!("no corner at {corner:?} in {self:?}"))] * side).to_array()
    }
}

#[track_caller]
pub fn facing(faces: &[Face], normal: Vec3) -> &Face {
    faces.iter().find(|face| face.normal().dot(normal) > 0.999).unwrap()
}

pub fn bounds(faces: &[Face]) -> (Vec3, Vec3) {
    let corners = || faces.iter().flat_map(|face| face.corners);
    (corners().reduce(Vec3::min).unwrap(), corners().reduce(Vec3::max).unwrap())
}

#[track_caller]
pub fn assert_near(got: impl Into<Vec3>, wanted: [f32; 3]) {
    let got = got.into();
    assert!(got.abs_diff_eq(wanted.into(), 5e-3), "{got} is not {wanted:?}");
}

pub fn degrees(pose: PartPose) -> Vec3 {
    pose.rotation.map(f32::to_degrees)
}

pub fn cube(origin: [f32; 3], size: [f32; 3]) -> Value {
    json!({ "origin": origin, "size": size, "uv": [0, 0] })
}

pub fn geometry(id: &str, bones: Value) -> Value {
    json!({ "minecraft:geometry": [{ "description": { "identifier": id }, "bones": bones }] })
}

/// `geometry.mob`: a body, and a head that is its child.
pub fn two_bones() -> (&'static str, Value) {
    let bones = json!([
        { "name": "body", "pivot": [0, 6, 0], "cubes": [cube([-2.0, 0.0, -2.0], [4.0, 6.0, 4.0])] },
        { "name": "Head", "parent": "body", "pivot": [0, 8, -3], "cubes": [cube([-1.0, 8.0, -5.0], [2.0; 3])] },
    ]);
    ("models/entity/mob.geo.json", geometry("geometry.mob", bones))
}

/// The files of `demo:mob`. Its short names are those of `clips` and `controllers`; `more` adds to its description.
pub fn client(clips: Value, controllers: Value, more: Value) -> Vec<(&'static str, Value)> {
    let mut description =
        json!({ "identifier": "demo:mob", "geometry": { "default": "geometry.mob" }, "animations": {} });
    let mut prefixed = |items: Value, prefix: &str| {
        let named = items.as_object().unwrap().iter().map(|(name, item)| {
            description["animations"][name] = format!("{prefix}.{name}").into();
            (format!("{prefix}.{name}"), item.clone())
        });
        Value::Object(named.collect())
    };
    let (clips, controllers) = (prefixed(clips, "animation"), prefixed(controllers, "controller.animation"));
    description.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    vec![
        two_bones(),
        ("animations/mob.json", json!({ "animations": clips })),
        ("animation_controllers/mob.json", json!({ "format_version": "1.21.0", "animation_controllers": controllers })),
        ("entity/mob.json", json!({ "minecraft:client_entity": { "description": description } })),
    ]
}

/// A clip that holds the head's pitch at a number or an expression.
pub fn nod(angle: impl Into<Value>) -> Value {
    json!({ "loop": true, "bones": { "head": { "rotation": [angle.into(), 0, 0] } } })
}

impl Stage {
    /// A string is written as it is, and anything else as JSON.
    pub fn new(contents: &[(&str, Value)]) -> Self {
        let files = MemoryFiles::new();
        files.write("pack.json", r#"{"id": "demo"}"#);
        write(&files, contents);
        Self::of(files)
    }

    pub fn of(files: MemoryFiles) -> Self {
        Self { runtime: Runtime::builder().pack(PackSource::memory("demo", files.clone())).build().unwrap(), files }
    }

    /// A pack with no manifest, as a Java mod's assets are.
    pub fn of_mod(contents: &[(&str, Value)], images: &[(&str, Vec<u8>)]) -> Self {
        let files = MemoryFiles::new();
        write(&files, contents);
        images.iter().for_each(|(path, bytes)| _ = files.write(path, bytes));
        Self::of(files)
    }

    /// The colour at the top left of what a geometry wears when it is this many ticks old.
    pub fn colour_at(&mut self, id: &str, age: f32) -> [u8; 4] {
        let mut entity = self.spawn(id);
        entity.age = age;
        let list = self.draw(&[entity]);
        list.textures().get(list.batches().next().unwrap().instances()[0].texture).image().pixel(0, 0)
    }

    /// The same as [`Stage::new`], for content that deserves no diagnostic at all.
    #[track_caller]
    pub fn clean(contents: &[(&str, Value)]) -> Self {
        let stage = Self::new(contents);
        assert_eq!(stage.report(), "");
        stage
    }

    #[track_caller]
    pub fn reload(&mut self, contents: &[(&str, Value)]) {
        write(&self.files, contents);
        assert_eq!(self.runtime.reload().unwrap().refused, [""; 0], "{}", self.report());
    }

    pub fn report(&self) -> String {
        self.runtime.diagnostics().map(|diagnostic| format!("{diagnostic}\n")).collect()
    }

    /// The one diagnostic whose message holds `text`.
    #[track_caller]
    pub fn said(&self, text: &str) -> &Diagnostic {
        let found: Vec<_> = self.runtime.diagnostics().filter(|said| said.message().contains(text)).collect();
        assert_eq!(found.len(), 1, "`{text}` in:\n{}", self.report());
        found[0]
    }

    /// An entity of a type, or of a bare geometry.
    #[track_caller]
    pub fn spawn(&self, id: &str) -> EntityState {
        let content = self.runtime.content();
        let kind = content.entity_type(id).map(|kind| kind.id()).or(content.geometry_kind(id));
        EntityState::new(1, kind.unwrap_or_else(|| panic!("no {id}\n{}", self.report())).clone())
    }

    pub fn playing(&self, id: &str, clip: &str, seconds: f32) -> EntityState {
        let mut entity = self.spawn(id);
        entity.clips_mut().push(PlayingClip::new(clip, seconds));
        entity
    }

    pub fn draw(&mut self, crowd: &[EntityState]) -> DrawList {
        let mut list = DrawList::default();
        self.runtime.draw(crowd, &View::all(), &mut list);
        list
    }

    pub fn faces_of(&mut self, entity: &EntityState) -> Vec<Face> {
        let list = self.draw(std::slice::from_ref(entity));
        let face = |(instance, quad, corners): (&mobsmith::Instance, &mobsmith::Quad, [Vec3; 4])| Face {
            corners: corners.map(|corner| corner * 16.0),
            uvs: quad.uvs,
            texture: list.textures().get(instance.texture).name().to_string(),
        };
        list.batches().flat_map(|batch| batch.world_quads()).map(face).collect()
    }

    #[track_caller]
    pub fn faces(&mut self, id: &str) -> Vec<Face> {
        self.faces_of(&self.spawn(id))
    }

    #[track_caller]
    pub fn part(&mut self, entity: &EntityState, name: &str) -> PartPose {
        self.runtime.pose(entity).unwrap().part(name).unwrap().pose
    }

    /// The head's pitch in degrees, to two places.
    pub fn pitch(&mut self, entity: &EntityState) -> f32 {
        (degrees(self.part(entity, "head")).x * 100.0).round() / 100.0
    }

    /// Advances one entity, and gives its head's pitch.
    pub fn step(&mut self, entity: &EntityState, seconds: f32) -> f32 {
        self.runtime.advance(seconds, std::slice::from_ref(entity));
        self.pitch(entity)
    }

    pub fn event_names(&self) -> Vec<String> {
        self.runtime.events().iter().map(|event| event.name.to_string()).collect()
    }
}

fn write(files: &MemoryFiles, contents: &[(&str, Value)]) {
    for (path, value) in contents {
        files.write(path, value.as_str().map_or_else(|| format!("{value:#}"), Into::into));
    }
}

/// The files of tests/fixtures/every-format.
pub fn every_format() -> Vec<(String, Vec<u8>)> {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/every-format");
    let (mut files, mut folders) = (Vec::new(), vec![root.clone()]);
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            match std::fs::read(&path) {
                Ok(bytes) => {
                    files.push((path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/"), bytes))
                }
                Err(_) => folders.push(path),
            }
        }
    }
    files.sort();
    files
}

pub fn in_memory(files: &[(String, Vec<u8>)]) -> MemoryFiles {
    let memory = MemoryFiles::new();
    files.iter().for_each(|(path, bytes)| _ = memory.write(path, bytes));
    memory
}
