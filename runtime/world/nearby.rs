//! A grid over the entities, so that `world.near` does not look at all of them. It costs nothing until it is asked.

use crate::EntityState;
use glam::{IVec2, Vec3, Vec3Swizzles};

/// Blocks along the side of a square.
const SQUARE: f32 = 4.0;
const NONE: u32 = u32::MAX;

/// A hash table of squares, each bucket a doubly linked list of indices.
#[derive(Default)]
pub(super) struct Nearby {
    /// Empty while the grid is out of date as a whole.
    heads: Vec<u32>,
    links: Vec<Link>,
    /// Entities that may have moved, or been added, since the last search.
    touched: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Link {
    square: IVec2,
    before: u32,
    after: u32,
}

fn square_of(point: Vec3) -> IVec2 {
    (point.to_vec3a() / SQUARE).floor().xz().as_ivec2()
}

impl Nearby {
    pub fn forget(&mut self) {
        self.heads.clear();
        self.touched.clear();
    }

    #[inline]
    pub fn touch(&mut self, index: usize) {
        if self.touched.len() > self.heads.len() {
            self.forget();
        }
        if !self.heads.is_empty() {
            self.touched.push(index as u32);
        }
    }

    /// Gives `visit` the index of every entity within `radius` of `centre`, once, and perhaps of others.
    pub fn visit(&mut self, states: &[EntityState], centre: Vec3, radius: f32, mut visit: impl FnMut(usize)) {
        if !(0.0..states.len() as f32).contains(&(2.0 * radius / SQUARE + 1.0).powi(2)) {
            return (0..states.len()).for_each(visit);
        }
        self.update(states);
        let (low, high) = (square_of(centre - radius), square_of(centre + radius));
        for square in (low.y..=high.y).flat_map(|z| (low.x..=high.x).map(move |x| IVec2::new(x, z))) {
            let mut index = self.heads[self.bucket(square)] as usize;
            while let Some(link) = self.links.get(index) {
                if link.square == square {
                    visit(index);
                }
                index = link.after as usize;
            }
        }
    }

    fn update(&mut self, states: &[EntityState]) {
        if self.heads.len() < states.len() {
            self.forget();
            self.heads.resize((2 * states.len()).next_power_of_two(), NONE);
            self.links.clear();
        }
        for (index, state) in states.iter().enumerate().skip(self.links.len()) {
            let link = self.enter(index as u32, square_of(state.position));
            self.links.push(link);
        }
        while let Some(index) = self.touched.pop() {
            let (link, square) = (self.links[index as usize], square_of(states[index as usize].position));
            if link.square != square {
                self.leave(link);
                self.links[index as usize] = self.enter(index, square);
            }
        }
    }

    fn bucket(&self, square: IVec2) -> usize {
        let mixed = (square.x as u32).wrapping_mul(0x9e37_79b1) ^ (square.y as u32).wrapping_mul(0x85eb_ca6b);
        (mixed ^ mixed >> 15) as usize & (self.heads.len() - 1)
    }

    fn enter(&mut self, index: u32, square: IVec2) -> Link {
        let bucket = self.bucket(square);
        let after = std::mem::replace(&mut self.heads[bucket], index);
        if let Some(next) = self.links.get_mut(after as usize) {
            next.before = index;
        }
        Link { square, before: NONE, after }
    }

    fn leave(&mut self, link: Link) {
        let bucket = self.bucket(link.square);
        match self.links.get_mut(link.before as usize) {
            Some(earlier) => earlier.after = link.after,
            None => self.heads[bucket] = link.after,
        }
        if let Some(later) = self.links.get_mut(link.after as usize) {
            later.before = link.before;
        }
    }
}
