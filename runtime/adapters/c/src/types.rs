//! The structs of the header. Fields are only ever added at the end, where zero keeps the earlier behaviour.

use std::ffi::{c_char, c_void};

/// Loaded packs, their scripts and their entities. All zero is null.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MobsmithRuntime {
    /// Opaque.
    pub id: u64,
}

/// What scripts may ask of the game. Each is optional: without it, the script gets an error.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct MobsmithHost {
    /// `sizeof` this struct.
    pub size: usize,
    /// Passed to each callback.
    pub user: *mut c_void,
    /// `world.spawn`: gives a new id for an entity that the library then adds, or 0 to refuse.
    pub spawn: Option<extern "C" fn(user: *mut c_void, kind: *const c_char, x: f32, y: f32, z: f32) -> u64>,
    /// `entity:remove`: gives whether the library may remove it.
    pub remove: Option<extern "C" fn(user: *mut c_void, id: u64) -> bool>,
    /// `entity:wander`: lets it stroll about for this tick.
    pub wander: Option<extern "C" fn(user: *mut c_void, id: u64)>,
    /// `entity:moveTo`, and each step of a path: sends it walking straight toward a point.
    pub move_to: Option<extern "C" fn(user: *mut c_void, id: u64, x: f32, y: f32, z: f32)>,
    /// `entity:damage`. Queue it, and call `mobsmith_hurt` afterwards. `attacker` is 0 for none.
    pub damage: Option<extern "C" fn(user: *mut c_void, id: u64, damage: f32, attacker: u64)>,
    /// For paths, sight and projectiles: how much of the block at this least corner is solid, from 0 for air to 1.
    pub solid: Option<extern "C" fn(user: *mut c_void, x: i32, y: i32, z: i32) -> f32>,
    /// One of the `actions`, with the calling pack and a JSON array in which an entity is its id. It gives JSON, which
    /// the library copies, or null to raise an error in the script.
    pub call: Option<
        extern "C" fn(
            user: *mut c_void,
            action: *const c_char,
            pack: *const c_char,
            arguments: *const c_char,
        ) -> *const c_char,
    >,
}

/// What a runtime starts with.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct MobsmithOptions {
    /// `sizeof` this struct.
    pub size: usize,
    /// Paths of packs, archives or folders of them, ending with a null. Later ones rank higher.
    pub packs: *const *const c_char,
    /// Optional names such as `weather.rain`, ending with a null. A script calls that as `require("host:weather").rain`.
    pub actions: *const *const c_char,
    /// Optional. It is copied.
    pub host: *const MobsmithHost,
    /// For `math.random`. Give a world the same one each time.
    pub seed: u64,
    /// Threads that pose large crowds. 0 is 1.
    pub threads: u32,
    /// Rebuilds packs as they are saved, for `mobsmith_update` to take up.
    pub watch: bool,
}

/// The numbers of one entity. Distances are in blocks with +Y up, and time is in ticks, 20 to a second.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct MobsmithEntity {
    /// `sizeof` this struct.
    pub size: usize,
    /// The game's number for it, from 1 to below 2^53.
    pub id: u64,
    /// Ticks lived, with a fraction when it is drawn between two.
    pub age: f64,
    /// Its feet.
    pub position: [f32; 3],
    /// Blocks a tick.
    pub velocity: [f32; 3],
    /// Degrees. 0 faces +Z and 90 faces -X.
    pub yaw: f32,
    /// Degrees from the body's yaw.
    pub head_yaw: f32,
    /// Degrees, positive down.
    pub head_pitch: f32,
    /// Where it is in its walk. `mobsmith_walk` moves it on.
    pub limb_swing: f32,
    /// How far its limbs swing, from 0 to 1.
    pub limb_amount: f32,
    /// How far through a blow it is, from 0 to 1.
    pub attack_time: f32,
    /// Ticks left of its red flash, from 10 down to 0.
    pub hurt_time: f32,
    /// Ticks since it died, up to 20, over which it falls on its side.
    pub death_time: f32,
    /// Hit points left.
    pub health: f32,
    /// Whether it has a baby's proportions.
    pub young: bool,
    /// Whether it sits on something.
    pub riding: bool,
    /// Whether it stands on something.
    pub on_ground: bool,
    /// Whether `world.players` lists it.
    pub is_player: bool,
}

/// A kind of entity that the packs define.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct MobsmithType {
    /// `sizeof` this struct.
    pub size: usize,
    /// Such as `demo:crab`.
    pub id: *const c_char,
    /// Its box's width, height and depth.
    pub box_size: [f32; 3],
    /// Blocks a tick.
    pub speed: f32,
    /// What the game's gravity is multiplied by.
    pub gravity: f32,
    /// False for one that a picker should leave out, such as a projectile.
    pub is_listed: bool,
}

/// A problem in a pack.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct MobsmithDiagnostic {
    /// `sizeof` this struct.
    pub size: usize,
    /// The id of the pack.
    pub pack: *const c_char,
    /// Its path in the pack, or null.
    pub file: *const c_char,
    /// One sentence.
    pub message: *const c_char,
    /// All of it, as a terminal should show it.
    pub text: *const c_char,
    /// From 1, or 0 when unknown.
    pub line: u32,
    /// False for a warning.
    pub is_error: bool,
}

/// An event, to scripts or from them.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct MobsmithEvent {
    /// `sizeof` this struct.
    pub size: usize,
    /// A built-in one's is a bare word, a pack's has a namespace, and a game's starts with `host:`.
    pub name: *const c_char,
    /// `event.data` as JSON. Optional.
    pub data: *const c_char,
    /// The entity that it is about, or 0.
    pub entity: u64,
    /// `event.player`, or 0.
    pub player: u64,
    /// Whether a handler has asked for it to be undone.
    pub cancelled: bool,
}

/// A sound that a script has started.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct MobsmithSound {
    /// `sizeof` this struct.
    pub size: usize,
    /// A whole Ogg Vorbis or WAV file. It lasts as text does.
    pub bytes: *const u8,
    /// Of `bytes`.
    pub length: usize,
    /// The same for the same bytes, so decode each once.
    pub fingerprint: u64,
    /// The entity that it follows, or 0.
    pub entity: u64,
    /// Where it is.
    pub position: [f32; 3],
    /// 1 leaves it as it is.
    pub volume: f32,
    /// 1 leaves it as it is.
    pub pitch: f32,
}

/// One corner of a quad, in its part's space. It is for a vertex buffer, so it has no size and will never change.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MobsmithVertex {
    /// Its instance's matrix for `part` moves it into the world.
    pub position: [f32; 3],
    /// Unit length, outward.
    pub normal: [f32; 3],
    /// From 0 to 1, v down. Values outside wrap.
    pub uv: [f32; 2],
    /// Which of an instance's matrices moves it.
    pub part: u32,
    /// 1 when its back is never drawn, whatever the batch's `cull`.
    pub front_only: u32,
}

/// One member of a batch. It is for an instance buffer, so it has no size and will never change.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct MobsmithInstance {
    /// Its index in `MobsmithFrame.ids`, or `UINT32_MAX` for a particle.
    pub entity: u32,
    /// For `mobsmith_texture`.
    pub texture: u32,
    /// sRGB and alpha, which multiply the texture.
    pub tint: [u8; 4],
    /// sRGB, and how far the tinted texture is mixed toward it.
    pub overlay: [u8; 4],
    /// Multiplies the UVs.
    pub uv_scale: [f32; 2],
    /// Added to the scaled UVs.
    pub uv_offset: [f32; 2],
}

/// How a surface combines with what is behind it.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum MobsmithBlend {
    /// Every texel is drawn.
    #[default]
    Opaque,
    /// A texel is drawn whole or not at all.
    Cutout,
    /// Mixed by the texel's alpha times the tint's.
    Translucent,
    /// Added.
    Additive,
}

/// What a texture's alpha means. For all but the first, a cutout drops only the texels that are wholly clear.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum MobsmithAlpha {
    /// A cutout drops texels below one half.
    #[default]
    Opacity,
    /// Nothing more.
    Presence,
    /// The lower it is, the more the texel glows. Only clear black is dropped.
    Glow,
    /// How much of the tint the texel takes.
    TintMask,
}

/// Instances of one mesh with one material. Its arrays last until the next `mobsmith_draw`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct MobsmithBatch {
    /// `sizeof` this struct.
    pub size: usize,
    /// The same for as long as the vertices are, so upload each once.
    pub mesh_key: u64,
    /// Four for each quad, counter-clockwise seen from outside.
    pub vertices: *const MobsmithVertex,
    /// Of the mesh.
    pub quad_count: usize,
    /// Of the mesh.
    pub part_count: usize,
    /// One for each entity in it.
    pub instances: *const MobsmithInstance,
    /// Of `instances`.
    pub instance_count: usize,
    /// For each part of each instance, three rows of four. All zero for a part that is hidden.
    pub matrices: *const f32,
    /// Its blend.
    pub blend: MobsmithBlend,
    /// What its textures' alpha means.
    pub alpha: MobsmithAlpha,
    /// 0 for a base model. Draw in order, and let equal depth pass.
    pub layer: u32,
    /// Whether it ignores lighting.
    pub emissive: bool,
    /// Whether the backs of faces are left out.
    pub cull: bool,
}

/// What `mobsmith_draw` has made.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct MobsmithFrame {
    /// `sizeof` this struct.
    pub size: usize,
    /// For `mobsmith_batch`.
    pub batch_count: usize,
    /// The id of each entity, in view or not. It lasts until one is spawned or removed.
    pub ids: *const u64,
    /// Of `ids`.
    pub entity_count: usize,
}

/// An image. Its pixels last until the next `mobsmith_draw`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct MobsmithTexture {
    /// `sizeof` this struct.
    pub size: usize,
    /// Changes whenever the pixels do.
    pub revision: u64,
    /// Rows from the top, in sRGB, with alpha that is not premultiplied.
    pub rgba: *const u8,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
}
