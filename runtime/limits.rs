//! The limits on pack content that a host may set.

use std::time::Duration;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// For each thread that reads pack files. Luau's parser and Molang's recurse, and the nesting that they allow overflows
/// the usual stack.
pub(crate) const STACK_BYTES: usize = 16 * MIB;

/// How much a pack may use. Start from [`Limits::default`] and change the fields that matter to you.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// Script time for one pack's load.
    pub load_time: Duration,
    /// Script time for one batch of callbacks.
    pub callback_time: Duration,
    /// Script time for all the handlers and commands of one pack between two ticks.
    pub queue_time: Duration,
    /// Bytes of Lua heap for one copy of a pack's VM, garbage included. The models and definitions that its
    /// scripts make may take as much again.
    pub lua_heap: usize,
    /// Bytes in one script.
    pub script_bytes: usize,
    /// Bytes in one JSON file.
    pub json_bytes: usize,
    /// Levels of nesting in a JSON file.
    pub json_depth: usize,
    /// Values and keys in one JSON file. Each takes about 100 bytes while the file is read.
    pub json_values: usize,
    /// Parts in one model.
    pub parts: usize,
    /// Levels of nesting among a model's parts.
    pub part_depth: usize,
    /// Cubes and polygons in one model.
    pub cubes: usize,
    /// Cuboids in one block model.
    pub block_cuboids: usize,
    /// Pixels along one side of a texture.
    pub texture_side: u32,
    /// Bytes of decoded textures in one pack.
    pub texture_bytes: usize,
    /// Bytes that one archive inflates to.
    pub archive_bytes: u64,
    /// Entries in one archive.
    pub archive_entries: usize,
    /// Bytes in one entity's `data`, or one event's.
    pub entity_data: usize,
    /// Bytes of memory that scripts and commands may make all entities hold, in data, variables and part factors,
    /// together with that of timers and waiting events.
    pub entity_memory: usize,
    /// Bytes of matrices and instances in one [`DrawList`](crate::DrawList). Entities past it are left out, with a warning.
    pub draw_bytes: usize,
    /// Animation events that wait for the next tick.
    pub queued_events: usize,
    /// Events that one pack has emitted and that wait for their handlers.
    pub emitted_events: usize,
    /// Timers that one pack has set and that are still running.
    pub timers: usize,
    /// Bytes in one pack's `world.data`.
    pub pack_data: usize,
    /// Blocks that all path searches together may look at in one tick. A search that needs more goes on in the next.
    pub path_steps: usize,
    /// Places that one path search may reach before it gives up.
    pub path_places: usize,
    /// Sounds and bursts of particles that may start in one tick.
    pub effects: usize,
    /// Particles that one [`ParticleSystem`](crate::ParticleSystem) holds.
    pub particles: usize,
    /// Bytes in one sound file.
    pub sound_bytes: usize,
    /// Warnings that callbacks may cause between two reloads, and as many errors. A last one says that there were more.
    pub diagnostics: usize,
    /// Bytes that one pack may print in a second. The rest is dropped, with a note that says so.
    pub printed_bytes: usize,
    /// Bytes in one message of entities from a [network](crate::net).
    pub message_bytes: usize,
    /// Entities that such messages may add up to.
    pub message_entities: usize,
    /// Steps in one evaluation of a Molang expression.
    pub molang_steps: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            load_time: Duration::from_secs(5),
            callback_time: Duration::from_millis(250),
            queue_time: Duration::from_secs(5),
            lua_heap: 256 * MIB,
            script_bytes: 2 * MIB,
            json_bytes: 64 * MIB,
            json_depth: 128,
            json_values: 1 << 23,
            parts: 4096,
            part_depth: 256,
            cubes: 65_536,
            block_cuboids: 256,
            texture_side: 8192,
            texture_bytes: 1024 * MIB,
            archive_bytes: 1 << 30,
            archive_entries: 100_000,
            entity_data: 64 * KIB,
            entity_memory: 1024 * MIB,
            draw_bytes: 512 * MIB,
            queued_events: 1 << 18,
            emitted_events: 1 << 16,
            timers: 1 << 20,
            pack_data: MIB,
            path_steps: 1 << 15,
            path_places: 1 << 14,
            effects: 4096,
            particles: 1 << 16,
            sound_bytes: 16 * MIB,
            diagnostics: 1000,
            printed_bytes: 64 * KIB,
            message_bytes: 32 * MIB,
            message_entities: 1 << 20,
            molang_steps: 100_000,
        }
    }
}

/// A size as a message should give it: `64 KiB`, `11.4 MiB`.
pub(crate) fn show_bytes(bytes: u64) -> String {
    let (unit, name) = [(1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")]
        .into_iter()
        .find(|u| bytes >= u.0)
        .unwrap_or((1, "bytes"));
    if bytes.is_multiple_of(unit) {
        format!("{} {name}", bytes / unit)
    } else {
        format!("{:.1} {name}", bytes as f64 / unit as f64)
    }
}
