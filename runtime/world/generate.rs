//! The meadow: a glade, a pond and a cottage in a bowl of wooded hills.

use super::noise::noise;
use super::terrain::{CHUNK, CHUNK_CELLS, Cell, Chunk, Terrain, index_of, places};
use crate::block::{Blocks, Side};
use crate::random::Random;
use glam::{IVec2, IVec3, Vec2, Vec3Swizzles};
use std::sync::Arc;

/// Blocks from the origin to the edge. This and the two heights are whole chunks.
const RADIUS: i32 = 80;
const BOTTOM: i32 = -16;
const TOP: i32 = 48;
const CHUNKS: IVec3 = IVec3::new(2 * RADIUS / CHUNK, (TOP - BOTTOM) / CHUNK, 2 * RADIUS / CHUNK);
const LEAST: IVec3 = IVec3::new(-RADIUS, BOTTOM, -RADIUS);
const POND: Vec2 = Vec2::new(10.0, 19.0);
const COTTAGE: IVec3 = IVec3::new(-11, 0, 20);
/// Blocks along the side of a plot, which has at most one tree.
const PLOT: i32 = 8;

struct Meadow<'a> {
    seed: u64,
    blocks: &'a Blocks,
    terrain: Terrain,
    chunks: Vec<Option<Box<Chunk>>>,
}

pub(super) fn meadow(seed: u64, blocks: &Blocks) -> Terrain {
    let chunks = vec![None; CHUNKS.element_product() as usize];
    let mut meadow = Meadow { seed, blocks, terrain: Terrain::new(BOTTOM + 1, RADIUS), chunks };
    meadow.lay_ground();
    meadow.plant_trees();
    meadow.build_cottage();
    for (at, cells) in places(IVec3::ZERO, CHUNKS - 1).zip(meadow.chunks) {
        if let Some(cells) = cells {
            meadow.terrain.insert_chunk(at + LEAST / CHUNK, Arc::from(cells));
        }
    }
    meadow.terrain
}

/// 0 up to `from`, 1 from `to`, and a smooth slope between.
fn ramp(value: f32, from: f32, to: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

impl Meadow<'_> {
    fn cell(&mut self, name: &str, facing: Side) -> Cell {
        self.terrain.cell_for(&format!("meadow:{name}").into(), facing, self.blocks).unwrap_or(0)
    }

    fn cells<const N: usize>(&mut self, names: [&str; N]) -> [Cell; N] {
        names.map(|name| self.cell(name, Side::North))
    }

    fn put(&mut self, at: IVec3, cell: Cell) {
        let chunk = (at - LEAST).div_euclid(IVec3::splat(CHUNK));
        if chunk.cmpge(IVec3::ZERO).all() && chunk.cmplt(CHUNKS).all() {
            let cells = &mut self.chunks[((chunk.y * CHUNKS.z + chunk.z) * CHUNKS.x + chunk.x) as usize];
            cells.get_or_insert_with(|| Box::new([0; CHUNK_CELLS]))[index_of(at)] = cell;
        }
    }

    fn fill(&mut self, origin: IVec3, min: [i32; 3], max: [i32; 3], cell: Cell) {
        places(origin + IVec3::from(min), origin + IVec3::from(max)).for_each(|at| self.put(at, cell));
    }

    /// Below 1 in the pond, and growing with the distance from its shore.
    fn pond_distance(&self, at: Vec2) -> f32 {
        let offset = (at - POND) / Vec2::new(8.0, 6.5);
        if offset.length() > 4.0 { offset.length() } else { offset.length() + 0.16 * noise(self.seed, 0, at / 5.0) }
    }

    /// The height that one stands at. It is 0 in the glade, at the cottage and on the shore.
    fn height(&self, column: IVec2) -> i32 {
        let (at, pond) = (column.as_vec2(), self.pond_distance(column.as_vec2()));
        if pond < 1.0 {
            return -1 - (ramp(pond, 0.9, 0.3) * 2.6) as i32;
        }
        let hills = 3.0 + 5.0 * noise(self.seed, 1, at / 22.0) + 1.4 * noise(self.seed, 2, at / 10.0);
        let rim = ramp(at.length(), 44.0, 84.0) * (9.0 + 6.0 * noise(self.seed, 3, at / 30.0));
        let wild =
            ramp(at.length(), 12.0, 34.0) * ramp(pond, 1.3, 3.2) * ramp(at.distance(COTTAGE.xz().as_vec2()), 7.0, 20.0);
        (hills.max(0.0) * wild + rim) as i32
    }

    fn lay_ground(&mut self) {
        let [stone, dirt, grass, sand, water] = self.cells(["stone", "dirt", "grass", "sand", "water"]);
        let [tuft, reeds, lily, toadstool] = self.cells(["tall_grass", "reeds", "lily_pad", "toadstool"]);
        let flowers = self.cells(["poppy", "buttercup", "cornflower", "daisy"]);
        for column in places(LEAST.with_y(0), (-LEAST - 1).with_y(0)) {
            let (at, height) = (column.xz().as_vec2(), self.height(column.xz()));
            let pond = self.pond_distance(at);
            let (top, under) = if pond < 1.2 { (sand, sand) } else { (grass, dirt) };
            for y in BOTTOM..height.max(0) {
                let cell = match height - y {
                    ..=0 => water,
                    1 => top,
                    2..=3 => under,
                    _ => stone,
                };
                self.put(column.with_y(y), cell);
            }
            let mut random = Random::keyed(self.seed, [4, column.x as u64, column.z as u64]);
            // The glade is kept nearly bare, so that small mobs show.
            let lush = 0.1 + 0.9 * ramp(at.length(), 6.0, 15.0);
            let patch = noise(self.seed, 5, at / 7.0);
            let plant = match pond {
                ..0.85 => random.chance(0.06).then_some(lily),
                ..1.0 => None,
                ..1.2 => (at.y > POND.y - 2.0 && random.chance(0.3)).then_some(reeds),
                _ if at.length() < 3.0 => None,
                _ if random.chance(lush * (0.012 + 0.2 * ramp(patch, 0.3, 0.8))) => {
                    let drift = (noise(self.seed, 6, at / 9.0) + 1.0) * 3.0 + random.between(0.0, 1.2);
                    Some(flowers[drift as usize % flowers.len()])
                }
                _ if random.chance(lush * 0.002) => Some(toadstool),
                _ => random.chance(lush * (0.03 + 0.14 * ramp(patch, 0.0, -0.7))).then_some(tuft),
            };
            if let Some(plant) = plant {
                self.put(column.with_y(height.max(0)), plant);
            }
        }
    }

    fn plant_trees(&mut self) {
        let (log, [leaves, blossom]) = (self.cell("log", Side::Top), self.cells(["leaves", "blossom"]));
        for plot in places((LEAST / PLOT).with_y(0), (-LEAST / PLOT - 1).with_y(0)) {
            let mut random = Random::keyed(self.seed, [7, plot.x as u64, plot.z as u64]);
            let column = plot.xz() * PLOT + IVec2::new(random.below(5) as i32, random.below(5) as i32) + 2;
            let at = column.as_vec2();
            let has_room =
                at.length() > 16.0 && self.pond_distance(at) > 1.5 && at.distance(COTTAGE.xz().as_vec2()) > 9.5;
            if !has_room || !random.chance(0.5 + 0.4 * noise(self.seed, 8, at / 24.0)) {
                continue;
            }
            let foot = IVec3::new(column.x, self.height(column), column.y);
            let (trunk, spread) = (3 + random.below(3) as i32, random.between(2.5, 3.3));
            let crown = if random.chance(0.18) { blossom } else { leaves };
            for offset in places(IVec3::new(-3, -1, -3), IVec3::new(3, 2, 3)) {
                let reach = (offset.as_vec3() * glam::Vec3::new(1.0, 1.2, 1.0)).length();
                if reach < spread + random.between(-0.25, 0.25) {
                    self.put(foot + IVec3::Y * trunk + offset, crown);
                }
            }
            self.fill(foot, [0, 0, 0], [0, trunk, 0], log);
        }
    }

    /// Its door is in its north gable, toward the glade.
    fn build_cottage(&mut self) {
        let [planks, cobbles, glass, lantern, post] = self.cells(["planks", "cobbles", "glass", "lantern", "post"]);
        let (upright, beam, ridge) =
            (self.cell("log", Side::Top), self.cell("log", Side::East), self.cell("slab", Side::Bottom));
        let mut fill = |min, max, cell| self.fill(COTTAGE, min, max, cell);
        fill([-4, 0, -7], [4, 7, 4], 0);
        fill([-3, -1, -3], [3, -1, 3], cobbles);
        fill([0, -1, -7], [0, -1, -4], cobbles);
        fill([-3, 0, -3], [3, 2, 3], planks);
        fill([-2, 0, -2], [2, 2, 2], 0);
        fill([0, 0, -3], [0, 1, -3], 0);
        for side in [-3, 3] {
            fill([side, 1, -1], [side, 1, 1], glass);
            fill([-2, 1, side], [-2, 1, side], glass);
            fill([2, 1, side], [2, 1, side], glass);
            fill([-3, 3, side], [3, 3, side], beam);
            (4..7).for_each(|y| fill([y - 6, y, side], [6 - y, y, side], planks));
            fill([0, 4, side], [0, 4, side], glass);
            fill([-3, 0, side], [-3, 2, side], upright);
            fill([3, 0, side], [3, 2, side], upright);
        }
        fill([-2, 0, -6], [-2, 0, -6], post);
        fill([-2, 1, -6], [-2, 1, -6], lantern);
        fill([0, 7, -4], [0, 7, 4], ridge);
        fill([0, 6, -4], [0, 6, 4], planks);
        for (side, facing) in [(1, Side::East), (-1, Side::West)] {
            let stairs = self.cell("roof", facing);
            (3..7).for_each(|y| self.fill(COTTAGE, [side * (7 - y), y, -4], [side * (7 - y), y, 4], stairs));
        }
        self.fill(COTTAGE, [-2, 4, 1], [-2, 7, 1], cobbles);
        // A fallen log to sit on, by the pond.
        self.fill(IVec3::new(POND.x as i32 + 3, 0, POND.y as i32 - 9), [-1, 0, 0], [1, 0, 0], beam);
    }
}
