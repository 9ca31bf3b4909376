//! The JSON in a world's file. Blocks and entity types go by their ids.
//!
//! Version 2 only added keys, so one of version 1 is read with their defaults.

use super::entity::{MAX_COUNTER, SavedEntity, finite};
use super::player::SavedPlayer;
use crate::block::Side;
use crate::world::World;
use crate::world::clock::Deferred;
use crate::world::nature::Day;
use crate::world::nature::Spawns;
use crate::world::population::MAX_ENTITIES;
use crate::world::terrain::{CHUNK, CHUNK_CELLS, Cell, Chunk, MAX_CHUNKS, MAX_COORDINATE, Terrain};
use crate::{Hit, Id, Runtime, SavedState};
use glam::{IVec3, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::sync::Arc;

/// A release drops the keys that it does not know, so even a new key needs a new version.
pub(super) const VERSION: u32 = 2;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedWorld {
    seed: u64,
    pub ticks: u64,
    wandering: bool,
    floor: i32,
    radius: i32,
    /// Cell 0 is air, and cell n is the nth of these.
    palette: Vec<(Id, Side)>,
    chunks: Vec<SavedChunk>,
    last_id: u64,
    entities: Vec<SavedEntity>,
    player: Option<SavedPlayer>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    other_players: Vec<SavedPlayer>,
    #[serde(default)]
    day: Option<Day>,
    #[serde(default)]
    spawning: Option<Spawns>,
    #[serde(default)]
    queue: Vec<SavedTask>,
    #[serde(default)]
    arrivals: Vec<u64>,
    #[serde(default)]
    scripts: Option<SavedState>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum SavedTask {
    Hit { entity: u64, damage: f32, tag: Option<Arc<str>>, point: Option<Vec3>, attacker: Option<u64> },
    Death(u64),
    Command(String),
}

#[derive(Clone, Serialize, Deserialize)]
struct SavedChunk {
    at: [i32; 3],
    /// Pairs of a cell and a count, along x, then z, then y.
    #[serde(serialize_with = "write_runs", deserialize_with = "read_runs")]
    runs: Arc<Chunk>,
}

fn write_runs<S: Serializer>(cells: &Arc<Chunk>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(cells.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())))
}

fn read_runs<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<Chunk>, D::Error> {
    let runs = Vec::<(Cell, usize)>::deserialize(deserializer)?;
    let cells = runs.into_iter().flat_map(|(cell, count)| std::iter::repeat_n(cell, count)).take(CHUNK_CELLS + 1);
    let cells = Chunk::try_from(cells.collect::<Vec<_>>());
    cells.map(Arc::new).map_err(|_| serde::de::Error::custom(format!("a chunk does not have {CHUNK_CELLS} cells")))
}

fn require(condition: bool, fault: &str) -> Result<(), String> {
    if condition { Ok(()) } else { Err(fault.into()) }
}

impl SavedWorld {
    /// Cheap enough for the frame's own thread: chunks and data are shared, not copied.
    pub fn of(world: &World, runtime: &Runtime) -> Self {
        let terrain = &world.terrain;
        let mut chunks: Vec<_> =
            terrain.chunks().map(|(at, c)| SavedChunk { at: at.into(), runs: c.clone() }).collect();
        chunks.sort_by_key(|chunk| chunk.at);
        Self {
            seed: world.seed,
            ticks: world.clock.ticks,
            wandering: world.wandering,
            floor: terrain.floor,
            radius: terrain.radius,
            palette: terrain.palette().iter().map(|placed| (placed.id.clone(), placed.facing)).collect(),
            chunks,
            last_id: world.population.last_id,
            entities: world.population.iter().map(|(state, mob)| SavedEntity::of(world, state, mob)).collect(),
            player: world.player().map(SavedPlayer::of),
            other_players: world.players.iter().skip(1).map(SavedPlayer::of).collect(),
            day: Some(world.day),
            spawning: Some(world.spawning),
            queue: world.queue.iter().filter_map(SavedTask::of).collect(),
            arrivals: world.arrivals.clone(),
            scripts: Some(runtime.save(world.entities())),
        }
    }

    /// The memory of what scripts have under way, and of the chunks that no earlier copy holds.
    pub fn unshared_bytes(&self) -> usize {
        let fresh = self.chunks.iter().filter(|chunk| Arc::strong_count(&chunk.runs) <= 2).count();
        let scripts = self.scripts.as_ref().map_or(0, |scripts| scripts.ledger.bytes());
        size_of_val(&self.chunks[..]) + fresh * size_of::<Chunk>() + scripts
    }

    /// The runtime is only changed once all of the world has been read.
    pub fn restore(self, runtime: &mut Runtime) -> Result<World, String> {
        let content = runtime.content().clone();
        require(
            (1..=MAX_COORDINATE).contains(&self.radius) && (-MAX_COORDINATE..MAX_COORDINATE).contains(&self.floor),
            "its bounds are out of range",
        )?;
        require(self.last_id < MAX_COUNTER && self.ticks < MAX_COUNTER, "its counters are out of range")?;
        require(self.chunks.len() <= MAX_CHUNKS && self.entities.len() <= MAX_ENTITIES, "it is past a world's limits")?;
        let mut terrain = Terrain::new(self.floor, self.radius);
        for (index, (id, facing)) in self.palette.iter().enumerate() {
            let cell = terrain.cell_for(id, *facing, content.blocks()).map_err(|error| error.to_string())?;
            require(usize::from(cell) == index + 1, "its palette repeats a block")?;
        }
        for SavedChunk { at, runs } in self.chunks {
            require(
                at.iter().all(|n| (-MAX_COORDINATE / CHUNK..MAX_COORDINATE / CHUNK).contains(n)),
                "a chunk is out of range",
            )?;
            require(runs.iter().all(|&cell| usize::from(cell) <= self.palette.len()), "a block is not in its palette")?;
            terrain.insert_chunk(IVec3::from(at), runs);
        }

        let mut world = World::new(content, self.seed, terrain);
        (world.clock.ticks, world.wandering) = (self.ticks, self.wandering);
        for entity in self.entities {
            require(
                world.population.last_id < entity.id && entity.id <= self.last_id,
                "its entities are out of order",
            )?;
            entity.add_to(&mut world);
        }
        world.population.last_id = self.last_id;
        self.player.into_iter().chain(self.other_players).try_for_each(|player| player.add_to(&mut world))?;
        // Version 1 had neither, and gets what a new world of its sort has.
        world.day.runs = self.wandering;
        world.day = self.day.unwrap_or(world.day);
        world.spawning = self.spawning.unwrap_or(if self.wandering { Spawns::OwnPacks } else { Spawns::Nothing });
        (world.queue, world.arrivals) = (self.queue.into_iter().map(SavedTask::restore).collect(), self.arrivals);
        runtime.load(&mut world, self.scripts.unwrap_or_else(|| SavedState::at_time(self.ticks)));
        // The packs may have changed while it lay on disk.
        world.is_relinked = true;
        Ok(world)
    }
}

impl SavedTask {
    fn of(task: &Deferred) -> Option<Self> {
        Some(match task {
            Deferred::Hit(hit) => Self::Hit {
                entity: hit.entity,
                damage: finite(hit.damage.min(f32::MAX)),
                tag: hit.tag.clone(),
                point: hit.point.map(|point| point.map(finite)),
                attacker: hit.attacker,
            },
            Deferred::Death(id) => Self::Death(*id),
            Deferred::Command(text) => Self::Command(text.clone()),
            Deferred::Reload => return None,
        })
    }

    fn restore(self) -> Deferred {
        match self {
            Self::Hit { entity, damage, tag, point, attacker } => {
                Deferred::Hit(Hit { tag, point, attacker, ..Hit::new(entity, damage) })
            }
            Self::Death(id) => Deferred::Death(id),
            Self::Command(text) => Deferred::Command(text),
        }
    }
}
