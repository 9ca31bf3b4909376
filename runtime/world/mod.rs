//! The bundled world: a host like any other, and a place to try mobs. It needs no window.
//!
//! It does not own the runtime. Whatever may run a script borrows one, and first takes up that runtime's content.

mod access;
mod action;
mod clock;
mod collide;
mod combat;
mod console;
mod control;
mod generate;
mod hotbar;
mod interact;
mod interpolate;
mod nature;
mod noise;
mod physics;
mod pickup;
mod player;
mod population;
mod pushing;
mod queries;
mod roll;
mod save;
mod search;
mod spawning;
mod steering;
mod terrain;
mod tick;
mod traits;
mod using;

pub use action::{Action, Button};
pub use collide::BlockHit;
pub use console::LuaCommand;
pub use player::{Player, PlayerInput};
pub use population::MAX_ENTITIES;
pub use save::{Keyframe, SaveError, SaveFile};
pub use terrain::CHUNK;

use crate::block::{Bounds, ChunkMesh};
use crate::memory::MemoryPool;
use crate::stature::Body;
use crate::{Content, EntityState, Hit, Host, HostError, Id, Runtime};
use glam::{IVec3, Vec3};
use population::Population;
use std::collections::VecDeque;
use std::sync::Arc;
use terrain::Terrain;

/// Blocks, mobs and players. The same seed and the same calls give the same world.
pub struct World {
    content: Arc<Content>,
    /// The count of the runtime that it last ran with.
    memory: MemoryPool,
    seed: u64,
    terrain: Terrain,
    population: Population,
    /// In the order of their ids. The first is the window's.
    players: Vec<Player>,
    day: nature::Day,
    spawning: nature::Spawns,
    /// Whether types with no `tick` stroll about.
    wandering: bool,
    clock: clock::WorldClock,
    /// What scripts have set off, to run once they have returned.
    queue: VecDeque<clock::Deferred>,
    /// The entities that the world itself has added, and that the runtime has yet to hear of.
    arrivals: Vec<u64>,
    /// Whether scripts have been reloaded since it last ran any.
    is_relinked: bool,
    /// Each with the tick that it landed in.
    recent_hits: VecDeque<(Hit, u64)>,
    interpolated: population::Interpolated,
    /// Kept so that a tick allocates nothing.
    roll: roll::Roll,
    obstacles: Vec<Bounds>,
}

impl World {
    fn new(content: Arc<Content>, seed: u64, terrain: Terrain) -> Self {
        Self {
            memory: MemoryPool::new(content.limits().entity_memory),
            content,
            seed,
            terrain,
            population: Population::default(),
            players: Vec::new(),
            day: nature::Day::default(),
            spawning: nature::Spawns::Nothing,
            wandering: false,
            clock: clock::WorldClock::default(),
            queue: VecDeque::new(),
            arrivals: Vec::new(),
            is_relinked: false,
            recent_hits: VecDeque::new(),
            interpolated: population::Interpolated::default(),
            roll: roll::Roll::default(),
            obstacles: Vec::new(),
        }
    }

    /// A bare floor at y = 0 with no player, where types that have no `tick` stand still, and it stays noon.
    pub fn flat(content: Arc<Content>) -> Self {
        Self::new(content, 0, Terrain::new(0, terrain::MAX_COORDINATE))
    }

    /// Hills, trees and a pond, with the player in a glade at the origin. Its blocks are those of the pack `meadow`.
    pub fn meadow(content: Arc<Content>, seed: u64) -> Self {
        let terrain = generate::meadow(seed, content.blocks());
        let mut world = Self::new(content, seed, terrain);
        (world.wandering, world.day.runs, world.spawning) = (true, true, nature::Spawns::OwnPacks);
        world.add_player(Vec3::new(0.5, 0.0, 0.5));
        world
    }

    /// Sets whether types with no `tick` stroll about.
    pub fn set_wandering(&mut self, wandering: bool) {
        self.wandering = wandering;
    }

    /// Takes up reloaded packs. Blocks and entities whose types are gone stay as they are until those return.
    pub fn set_content(&mut self, content: &Arc<Content>) {
        if !Arc::ptr_eq(&self.content, content) {
            self.content = content.clone();
            self.terrain.relink(content.blocks());
            self.population.relink(content, &self.memory);
            self.is_relinked = true;
        }
    }

    /// Call before running any of a runtime's scripts.
    fn join(&mut self, runtime: &mut Runtime) {
        let is_new = !self.memory.is(runtime.memory());
        if is_new {
            self.memory = runtime.memory().clone();
            self.population.states.iter_mut().for_each(|state| state.charge(&self.memory));
        }
        self.set_content(runtime.content());
        if is_new || self.is_relinked {
            self.shadowed_commands().for_each(|warning| runtime.report(warning));
        }
        if std::mem::take(&mut self.is_relinked) {
            let living = self.population.iter().filter(|(state, mob)| mob.traits.has_tick && state.is_alive());
            let ids: Vec<_> = living.map(|(state, _)| state.id).collect();
            runtime.refresh(self, &ids);
        }
        for id in std::mem::take(&mut self.arrivals) {
            runtime.spawned(self, id);
        }
    }

    /// Adds an entity as the game itself does, so that its `spawn` event follows.
    pub fn summon(&mut self, kind: &Id, position: Vec3) -> Result<u64, HostError> {
        self.spawn(kind, position).inspect(|id| self.arrivals.push(*id))
    }

    /// Every entity as the last tick left it, oldest first.
    pub fn entities(&self) -> impl Iterator<Item = &EntityState> {
        self.population.iter().map(|(state, _)| state)
    }

    /// How many there are, the player included.
    pub fn entity_count(&self) -> usize {
        self.population.len()
    }

    /// The box and hurt regions of one of this world's entities.
    pub fn body<'a>(&self, state: &'a EntityState) -> Body<'a> {
        let traits = self.population.index_of(state.id).map(|index| self.population.mobs[index].traits);
        traits.unwrap_or_default().body(state)
    }

    /// Every chunk that holds a block, or once did.
    pub fn chunks(&self) -> impl Iterator<Item = IVec3> {
        self.terrain.chunks().map(|(at, _)| at)
    }

    /// The chunks whose meshes have changed since the last call, nearest to the player first.
    pub fn take_dirty_chunks(&mut self) -> Vec<IVec3> {
        let mut dirty = self.terrain.take_dirty();
        let centre = self.origin().as_ivec3().div_euclid(IVec3::splat(CHUNK));
        dirty.sort_by_key(|chunk| (chunk.distance_squared(centre), chunk.to_array()));
        dirty
    }

    /// Meshes a chunk. Its vertices are relative to `chunk * CHUNK`.
    pub fn mesh_chunk(&self, chunk: IVec3, mesh: &mut ChunkMesh) {
        self.terrain.mesh(chunk, mesh);
    }

    /// The height of the first thing to stand on below `point`, within `max_drop` blocks.
    pub fn ground_below(&self, point: Vec3, max_drop: f32) -> Option<f32> {
        self.terrain.ground_below(point, max_drop)
    }

    /// How far a ray of unit `direction` gets before a block or the floor stops it, up to `range`.
    pub fn clip(&self, from: Vec3, direction: Vec3, range: f32) -> f32 {
        self.terrain.clip(from, direction, range)
    }

    /// Whether `point` is in a fluid.
    pub fn is_under_water(&self, point: Vec3) -> bool {
        self.terrain.is_fluid(point)
    }

    /// What commands measure from: the player's feet, else the world's origin.
    fn origin(&self) -> Vec3 {
        self.player_entity().map_or(Vec3::ZERO, |(state, _)| state.position)
    }
}
