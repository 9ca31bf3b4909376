//! Which block is where. Blocks are kept by id, so they outlast their packs.

use crate::block::{Block, Blocks, Bounds, ChunkMesh, Shape, Side};
use crate::{HostError, Id};
use foldhash::{HashMap, HashSet};
use glam::{IVec3, UVec3};
use std::sync::Arc;

/// Blocks along each side of a chunk.
pub const CHUNK: i32 = 16;
pub(super) const CHUNK_CELLS: usize = (CHUNK * CHUNK * CHUNK) as usize;
/// Blocks from the origin, on any axis. Further out, 32-bit positions grow too coarse to collide well.
pub(super) const MAX_COORDINATE: i32 = 8192;
/// 64 MiB of them, so that a script cannot fill the memory with blocks.
pub(super) const MAX_CHUNKS: usize = 8192;

/// 0 is air. Any other is one more than an index into the palette.
pub(super) type Cell = u16;
pub(super) type Chunk = [Cell; CHUNK_CELLS];

/// What moving through a cell is like.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fill {
    Open,
    Fluid,
    Partial,
    Full,
}

/// A block in one facing.
pub(super) struct Placed {
    pub id: Id,
    pub facing: Side,
    /// The placeholder while no pack defines the id.
    pub block: Arc<Block>,
    pub fill: Fill,
}

impl Placed {
    fn new(id: Id, facing: Side, blocks: &Blocks) -> Self {
        let block = blocks.get(&id).unwrap_or(Block::placeholder()).clone();
        let fill = match block.shape(facing).boxes() {
            _ if block.is_fluid() => Fill::Fluid,
            [] => Fill::Open,
            boxes if boxes.contains(&Bounds::UNIT) => Fill::Full,
            _ => Fill::Partial,
        };
        Self { id, facing, block, fill }
    }

    pub fn shape(&self) -> &Shape {
        self.block.shape(self.facing)
    }
}

pub(super) struct Terrain {
    /// The height of an endless floor that nothing passes or breaks.
    pub floor: i32,
    /// Blocks from the origin to the unseen walls on x and z.
    pub radius: i32,
    /// Changes whenever what an entity stands on may have.
    pub revision: u32,
    palette: Vec<Placed>,
    /// Shared with a save that is being written.
    chunks: HashMap<IVec3, Arc<Chunk>>,
    dirty: HashSet<IVec3>,
}

#[inline]
fn chunk_of(at: IVec3) -> IVec3 {
    at >> CHUNK.ilog2()
}

#[inline]
pub(super) fn index_of(at: IVec3) -> usize {
    (at & (CHUNK - 1)).dot(IVec3::new(1, CHUNK * CHUNK, CHUNK)) as usize
}

/// Every place from `min` to `max`, both included.
pub(super) fn places(min: IVec3, max: IVec3) -> impl Iterator<Item = IVec3> {
    (min.y..=max.y)
        .flat_map(move |y| (min.z..=max.z).flat_map(move |z| (min.x..=max.x).map(move |x| IVec3::new(x, y, z))))
}

impl Terrain {
    pub fn new(floor: i32, radius: i32) -> Self {
        Self { floor, radius, revision: 1, palette: Vec::new(), chunks: HashMap::default(), dirty: HashSet::default() }
    }

    pub fn palette(&self) -> &[Placed] {
        &self.palette
    }

    pub fn chunks(&self) -> impl Iterator<Item = (IVec3, &Arc<Chunk>)> {
        self.chunks.iter().map(|(&at, chunk)| (at, chunk))
    }

    /// Adds a whole chunk, whose cells came from [`Terrain::cell_for`].
    pub fn insert_chunk(&mut self, at: IVec3, chunk: Arc<Chunk>) {
        self.chunks.insert(at, chunk);
        self.dirty.insert(at);
    }

    pub fn cell_for(&mut self, id: &Id, facing: Side, blocks: &Blocks) -> Result<Cell, HostError> {
        let known = self.palette.iter().position(|placed| placed.facing == facing && placed.id == *id);
        let cell = Cell::try_from(known.unwrap_or(self.palette.len()) + 1)
            .map_err(|_| HostError::new(format!("this world is at the limit of {} kinds of block", Cell::MAX)))?;
        if known.is_none() {
            self.palette.push(Placed::new(id.clone(), facing, blocks));
        }
        Ok(cell)
    }

    #[inline]
    fn placed(&self, cell: Cell) -> Option<&Placed> {
        self.palette.get(usize::from(cell).wrapping_sub(1))
    }

    #[inline]
    pub fn get(&self, at: IVec3) -> Option<&Placed> {
        self.placed(self.chunks.get(&chunk_of(at))?[index_of(at)])
    }

    #[inline]
    pub fn fill(&self, at: IVec3) -> Fill {
        self.get(at).map_or(Fill::Open, |placed| placed.fill)
    }

    /// Visits each block from `min` to `max`, both included. It looks each chunk up once.
    #[inline]
    pub fn each_block(&self, min: IVec3, max: IVec3, mut visit: impl FnMut(IVec3, &Placed)) {
        places(chunk_of(min), chunk_of(max)).for_each(|chunk| {
            let Some(cells) = self.chunks.get(&chunk) else { return };
            let (low, high) = (min.max(chunk * CHUNK), max.min(chunk * CHUNK + CHUNK - 1));
            for y in low.y..high.y + 1 {
                for z in low.z..high.z + 1 {
                    for x in low.x..high.x + 1 {
                        let at = IVec3::new(x, y, z);
                        if let Some(placed) = self.placed(cells[index_of(at)]) {
                            visit(at, placed);
                        }
                    }
                }
            }
        });
    }

    pub fn set(&mut self, at: IVec3, cell: Cell) -> Result<(), HostError> {
        let reach = IVec3::new(self.radius, MAX_COORDINATE, self.radius);
        if at.cmplt(-reach).any() || at.cmpge(reach).any() {
            let (place, radius) = (format!("{} {} {}", at.x, at.y, at.z), self.radius);
            return Err(HostError::new(format!("{place} is outside the world, which ends {radius} blocks out")));
        }
        if self.chunks.get(&chunk_of(at)).map_or(0, |cells| cells[index_of(at)]) == cell {
            return Ok(());
        }
        if self.chunks.len() >= MAX_CHUNKS && !self.chunks.contains_key(&chunk_of(at)) {
            return Err(HostError::new(format!("this world is at the limit of {MAX_CHUNKS} chunks")));
        }
        let cells = self.chunks.entry(chunk_of(at)).or_insert_with(|| Arc::new([0; CHUNK_CELLS]));
        Arc::make_mut(cells)[index_of(at)] = cell;
        self.revision = self.revision.wrapping_add(1);
        self.touch(at, at);
        Ok(())
    }

    /// Marks the chunks whose meshes depend on the blocks from `min` to `max`.
    fn touch(&mut self, min: IVec3, max: IVec3) {
        self.dirty.extend(places(chunk_of(min - 1), chunk_of(max + 1)).filter(|chunk| self.chunks.contains_key(chunk)));
    }

    /// Takes the place of a terrain that has been meshed, so that only where the two differ is meshed again.
    pub fn take_meshes_from(&mut self, old: &mut Self) {
        let is_same = |at: &IVec3| self.chunks.get(at).zip(old.chunks.get(at)).is_some_and(|(a, b)| Arc::ptr_eq(a, b));
        let changed: Vec<_> = self.chunks.keys().chain(old.chunks.keys()).filter(|at| !is_same(at)).copied().collect();
        self.dirty = std::mem::take(&mut old.dirty);
        for at in changed {
            self.dirty.insert(at);
            self.touch(at * CHUNK, (at + 1) * CHUNK - 1);
        }
    }

    pub fn take_dirty(&mut self) -> Vec<IVec3> {
        self.dirty.drain().collect()
    }

    /// Takes up reloaded blocks, and marks only the chunks that hold or touch one whose look has changed.
    pub fn relink(&mut self, blocks: &Blocks) {
        self.revision = self.revision.wrapping_add(1);
        let mut changed = vec![false];
        for placed in &mut self.palette {
            let before = std::mem::replace(placed, Placed::new(placed.id.clone(), placed.facing, blocks));
            changed.push(before.block.fingerprint() != placed.block.fingerprint());
        }
        if !changed.contains(&true) {
            return;
        }
        let extent = |(&chunk, cells): (&IVec3, &Arc<Chunk>)| {
            let all = places(chunk * CHUNK, chunk * CHUNK + CHUNK - 1).zip(cells.iter());
            let found = all.filter(|(_, cell)| changed[usize::from(**cell)]).map(|(at, _)| (at, at));
            found.reduce(|(min, max), (at, _)| (min.min(at), max.max(at)))
        };
        let extents: Vec<_> = self.chunks.iter().filter_map(extent).collect();
        extents.into_iter().for_each(|(min, max)| self.touch(min, max));
    }

    pub fn mesh(&self, chunk: IVec3, mesh: &mut ChunkMesh) {
        let around: Vec<_> = places(chunk - 1, chunk + 1).map(|at| self.chunks.get(&at)).collect();
        let floor = self.floor - chunk.y * CHUNK;
        mesh.build(UVec3::splat(CHUNK as u32), |at| {
            // Nothing can get under the layer that is set into the floor, so its underside is left out.
            if at.y == -1 && floor == 1 {
                return Some((&**Block::placeholder(), Side::North));
            }
            let cells = around[(chunk_of(at) + 1).dot(IVec3::new(1, 9, 3)) as usize]?;
            self.placed(cells[index_of(at)]).map(|placed| (&*placed.block, placed.facing))
        });
    }
}
