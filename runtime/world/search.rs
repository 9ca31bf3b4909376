//! Finds the entities nearest to a point or along a ray without looking at them all, however they are heaped.
//!
//! It costs nothing until it has been asked several times. Then it sorts the entities into a tree of boxes. Those that
//! move or arrive afterwards go into further, smaller trees, so that none is ever built again for the sake of a few.

use crate::block::Bounds;
use glam::Vec3;

const LEAF_SIZE: usize = 8;
/// Building a tree costs about as much as this many searches without one.
const SCANS_BEFORE_BUILDING: usize = 8;

/// Where an entity is, and how far from there its body can reach.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Place {
    pub position: Vec3,
    pub reach: f32,
}

/// What one search wants. Entities rank by a distance, and then by their index.
pub(super) trait Query {
    /// No entity within `bounds` whose body reaches no further than `reach` has a smaller distance than this.
    fn least_distance(&self, bounds: Bounds, reach: f32) -> f32;

    /// The rank past which nothing is of use any more.
    fn cut_off(&self) -> (f32, usize);

    fn visit(&mut self, index: usize);
}

#[derive(Default)]
pub(super) struct Search {
    /// By index: where each was when it last went into a tree, and how many times it has. Empty until there is a tree.
    placed: Vec<(Place, u32)>,
    /// The largest first.
    trees: Vec<Tree>,
    /// Those that may have moved since the last search.
    touched: Vec<usize>,
    scans: usize,
}

#[derive(Clone, Copy)]
struct Item {
    place: Place,
    index: usize,
    /// It is out of date once [`Search::placed`] has a higher one.
    version: u32,
}

struct Tree {
    items: Vec<Item>,
    /// The node at `n` holds a run of the items, whose halves are at `2n + 1` and `2n + 2`.
    nodes: Vec<Option<Node>>,
}

#[derive(Clone, Copy)]
struct Node {
    bounds: Bounds,
    reach: f32,
    first_index: usize,
}

impl Search {
    /// Call when many have moved, or their indices have changed.
    pub fn forget(&mut self) {
        self.placed.clear();
        self.trees.clear();
        self.touched.clear();
        self.scans = 0;
    }

    #[inline]
    pub fn touch(&mut self, index: usize) {
        if self.touched.len() > self.placed.len() {
            self.forget();
        } else if index < self.placed.len() {
            self.touched.push(index);
        }
    }

    /// Visits, once each, at least every one of `count` entities that ranks within the query's cut-off.
    pub fn run(&mut self, count: usize, place_of: impl Fn(usize) -> Place, query: &mut impl Query) {
        self.scans += 1;
        if self.scans <= SCANS_BEFORE_BUILDING {
            return (0..count).for_each(|index| query.visit(index));
        }
        self.update(count, place_of);
        self.trees.iter().for_each(|tree| tree.search(0, &tree.items, &self.placed, query));
    }

    fn update(&mut self, count: usize, place_of: impl Fn(usize) -> Place) {
        let mut items = Vec::new();
        for index in self.touched.drain(..) {
            let (place, (known, version)) = (place_of(index), &mut self.placed[index]);
            if std::mem::replace(known, place) != place {
                *version += 1;
                items.push(Item { place, index, version: *version });
            }
        }
        for index in self.placed.len()..count {
            self.placed.push((place_of(index), 0));
            items.push(Item { place: place_of(index), index, version: 0 });
        }
        while let Some(tree) = self.trees.pop_if(|tree| tree.items.len() <= 2 * items.len()) {
            items.extend(tree.items.into_iter().filter(|item| item.version == self.placed[item.index].1));
        }
        if !items.is_empty() {
            let mut nodes = Vec::new();
            build(0, &mut items, &mut nodes);
            self.trees.push(Tree { items, nodes });
        }
    }
}

fn build(at: usize, items: &mut [Item], nodes: &mut Vec<Option<Node>>) {
    let mut node = Node { bounds: Bounds { min: Vec3::MAX, max: Vec3::MIN }, reach: 0.0, first_index: usize::MAX };
    for Item { place, index, .. } in &*items {
        node.bounds = node.bounds.union(Bounds { min: place.position, max: place.position });
        (node.reach, node.first_index) = (node.reach.max(place.reach), node.first_index.min(*index));
    }
    nodes.resize(nodes.len().max(at + 1), None);
    nodes[at] = Some(node);
    if items.len() > LEAF_SIZE {
        let (axis, half) = ((node.bounds.max - node.bounds.min).max_position(), items.len() / 2);
        items.select_nth_unstable_by(half, |a, b| {
            a.place.position[axis].total_cmp(&b.place.position[axis]).then(a.index.cmp(&b.index))
        });
        let (low, high) = items.split_at_mut(half);
        build(2 * at + 1, low, nodes);
        build(2 * at + 2, high, nodes);
    }
}

impl Tree {
    fn search(&self, at: usize, items: &[Item], placed: &[(Place, u32)], query: &mut impl Query) {
        if items.len() <= LEAF_SIZE {
            return items
                .iter()
                .filter(|item| item.version == placed[item.index].1)
                .for_each(|item| query.visit(item.index));
        }
        let (low, high) = items.split_at(items.len() / 2);
        let [mut first, mut second] = [(2 * at + 1, low), (2 * at + 2, high)].map(|(at, items)| {
            let node = self.nodes[at].expect("a node with this many items has both halves");
            ((query.least_distance(node.bounds, node.reach), node.first_index), at, items)
        });
        // What the nearer half finds often rules the other out.
        if second.0 < first.0 {
            std::mem::swap(&mut first, &mut second);
        }
        for (rank, at, items) in [first, second] {
            if rank <= query.cut_off() {
                self.search(at, items, placed, query);
            }
        }
    }
}
