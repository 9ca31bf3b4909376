//! Version 1 of the JSON in a world's file. Blocks and entity types go by their ids.

use crate::block::Side;
use crate::stature::Stature;
use crate::world::population::{MAX_ENTITIES, Mob};
use crate::world::terrain::{CHUNK, CHUNK_CELLS, Cell, Chunk, MAX_CHUNKS, MAX_COORDINATE, Terrain};
use crate::world::{Player, World};
use crate::{Content, EntityData, EntityState, Id, Value};
use glam::{IVec3, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A release drops the keys that it does not know, so even a new key needs a new version.
pub(super) const VERSION: u32 = 1;
/// Lua numbers hold ids exactly only below 2^53, and a world needs room to spawn more.
const MAX_COUNTER: u64 = 1 << 52;

#[derive(Serialize, Deserialize)]
pub(super) struct SavedWorld {
    seed: u64,
    ticks: u64,
    wandering: bool,
    floor: i32,
    radius: i32,
    /// Cell 0 is air, and cell n is the nth of these.
    palette: Vec<(Id, Side)>,
    chunks: Vec<SavedChunk>,
    last_id: u64,
    entities: Vec<SavedEntity>,
    /// It belongs to the first entity.
    player: Option<SavedPlayer>,
}

#[derive(Serialize, Deserialize)]
struct SavedChunk {
    at: [i32; 3],
    /// Pairs of a cell and a count, along x, then z, then y.
    #[serde(serialize_with = "write_runs", deserialize_with = "read_runs")]
    runs: Arc<Chunk>,
}

#[derive(Serialize, Deserialize)]
struct SavedEntity {
    id: u64,
    #[serde(rename = "type")]
    kind: Id,
    position: [f32; 3],
    velocity: [f32; 3],
    yaw: f32,
    age: f64,
    health: f32,
    young: bool,
    riding: bool,
    on_ground: bool,
    data: EntityData,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    last_hit: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stature: Option<Box<Stature>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    variables: BTreeMap<Id, Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    moving_to: Option<[f32; 3]>,
}

#[derive(Serialize, Deserialize)]
struct SavedPlayer {
    home: [f32; 3],
    yaw: f32,
    pitch: f32,
    flying: bool,
    hotbar: [Option<Id>; Player::SLOTS],
    selected: usize,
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

/// JSON has no way to write the others, and one of them must not cost the whole world.
fn finite(number: f32) -> f32 {
    if number.is_finite() { number } else { 0.0 }
}

fn require(condition: bool, fault: &str) -> Result<(), String> {
    if condition { Ok(()) } else { Err(fault.into()) }
}

impl SavedWorld {
    /// Cheap enough for the frame's own thread: chunks and data are shared, not copied.
    pub fn of(world: &World) -> Self {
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
            entities: world.population.iter().map(|(state, mob)| SavedEntity::of(state, mob)).collect(),
            player: world.player.as_ref().map(|player| SavedPlayer {
                home: player.home.into(),
                yaw: player.yaw,
                pitch: player.pitch,
                flying: player.flying,
                hotbar: player.hotbar.clone(),
                selected: player.selected,
            }),
        }
    }

    pub fn restore(self, content: Arc<Content>) -> Result<World, String> {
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
            let errand = entity.moving_to.map(Vec3::from);
            world.population.add(entity.restore(), &world.content);
            world.population.edit(world.population.states.len() - 1).1.steering.errand = errand;
        }
        world.population.last_id = self.last_id;
        if let Some(saved) = self.player {
            let state = world.population.states.first().ok_or("its player has no entity")?;
            let mut player = Player::new(state.id, saved.home.into());
            player.select(saved.selected);
            (player.pitch, player.flying, player.hotbar) = (0.0, saved.flying, saved.hotbar);
            player.look(saved.yaw, saved.pitch);
            world.player = Some(player);
        }
        Ok(world)
    }
}

impl SavedEntity {
    fn of(state: &EntityState, mob: &Mob) -> Self {
        Self {
            id: state.id,
            kind: state.kind.clone(),
            position: state.position.to_array().map(finite),
            velocity: state.velocity.to_array().map(finite),
            yaw: finite(state.yaw),
            age: if state.age.is_finite() { state.exact_age() } else { 0.0 },
            health: if state.death_time > 0.0 { 0.0 } else { finite(state.health) },
            young: state.young,
            riding: state.riding,
            on_ground: state.on_ground,
            data: state.data.clone(),
            name: state.shared_name().cloned(),
            last_hit: state.last_hit().map(Into::into),
            stature: state.stature().cloned().map(Box::new),
            variables: state.variables().iter().cloned().collect(),
            moving_to: mob.steering.errand.map(Into::into),
        }
    }

    fn restore(self) -> EntityState {
        let mut state = EntityState::new(self.id, self.kind);
        (state.position, state.velocity) = (self.position.map(finite).into(), self.velocity.map(finite).into());
        [state.yaw, state.health] = [self.yaw, self.health].map(finite);
        state.set_exact_age(self.age.clamp(0.0, MAX_COUNTER as f64));
        (state.young, state.riding, state.on_ground, state.data) = (self.young, self.riding, self.on_ground, self.data);
        state.set_name(self.name.as_deref());
        state.set_last_hit(self.last_hit.as_deref());
        if let Some(stature) = self.stature {
            *state.stature_mut() = *stature;
        }
        self.variables.into_iter().for_each(|(name, value)| state.set_variable(&name, value));
        state
    }
}
