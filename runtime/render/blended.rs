//! Puts every translucent and additive quad in one list, the farthest first, whatever its mesh.

use super::geometry::PackedQuad;
use super::job::Job;
use crate::dispatch::{Batch, PartMatrix};
use crate::model::Quad;
use glam::Vec3;

/// How many quads of the nearest instances are sorted one by one. Farther instances are sorted whole.
const FINELY_SORTED: usize = 1 << 15;

#[derive(Default)]
pub(super) struct Blended {
    instances: Vec<BlendedInstance>,
    /// Remoteness, then an index into `loose`, so that quads in one place keep the order of their layers.
    keys: Vec<u64>,
    loose: Vec<Job>,
    sorted: Vec<Job>,
}

struct BlendedInstance {
    /// Remoteness, then the order of arrival.
    key: u64,
    batch: u32,
    index: u32,
    /// For its first quad.
    job: Job,
}

impl Blended {
    pub fn clear(&mut self) {
        self.instances.clear();
        self.keys.clear();
        self.loose.clear();
        self.sorted.clear();
    }

    /// Adds the instances of `batches[at]`. `first` is for the first quad of the first of them.
    pub fn add_batch(&mut self, batches: &[Batch], at: usize, first: Job, remoteness: impl Fn(Vec3) -> f32) {
        let batch = &batches[at];
        let parts = batch.mesh.part_count();
        for (index, matrices) in (0..).zip(batch.matrices().chunks(parts.max(1))) {
            let Some(shown) = matrices.iter().find(|matrix| !is_hidden(matrix)) else { continue };
            let key = sort_key(remoteness(shown.0.map(|row| row[3]).into()), self.instances.len());
            let job = Job {
                instance: first.instance + 2 * index,
                matrices: first.matrices + 3 * parts as u32 * index,
                ..first
            };
            self.instances.push(BlendedInstance { key, batch: at as u32, index, job });
        }
    }

    pub fn add_quad(&mut self, job: Job, remoteness: f32) {
        self.keys.push(sort_key(remoteness, self.loose.len()));
        self.loose.push(job);
    }

    pub fn sort(&mut self, batches: &[Batch], remoteness: impl Fn(Vec3) -> f32) -> &[Job] {
        let mut instances = std::mem::take(&mut self.instances);
        instances.sort_unstable_by_key(|member| member.key);
        let mut quads = 0;
        let is_past_budget = |member: &BlendedInstance| {
            let past = quads > FINELY_SORTED;
            quads += batches[member.batch as usize].mesh.quads().len();
            past
        };
        let far_count = instances.iter().rposition(is_past_budget).map_or(0, |last| last + 1);
        let (far, near) = instances.split_at_mut(far_count);

        near.sort_unstable_by_key(|member| member.key as u32);
        for (job, quad, matrix) in near.iter().flat_map(|member| member.quads(batches)) {
            let centre = quad.corners.iter().sum::<Vec3>() / 4.0;
            self.add_quad(job, remoteness(matrix.to_affine().transform_point3(centre)));
        }
        self.keys.sort_unstable();

        let mut loose = self.keys.iter().peekable();
        for member in &*far {
            while let Some(key) = loose.next_if(|key| **key < member.key) {
                self.sorted.push(self.loose[*key as u32 as usize]);
            }
            self.sorted.extend(member.quads(batches).map(|(job, ..)| job));
        }
        self.sorted.extend(loose.map(|key| self.loose[*key as u32 as usize]));
        self.instances = instances;
        &self.sorted
    }
}

impl BlendedInstance {
    fn quads<'a>(&self, batches: &'a [Batch]) -> impl Iterator<Item = (Job, &'a Quad, &'a PartMatrix)> + use<'a> {
        let (batch, first) = (&batches[self.batch as usize], self.job);
        let matrices = &batch.matrices()[self.index as usize * batch.mesh.part_count()..];
        (0..)
            .zip(batch.mesh.quads())
            .map(move |(at, quad)| {
                (Job { quad: first.quad + at * PackedQuad::TEXELS, ..first }, quad, &matrices[quad.part])
            })
            .filter(|(.., matrix)| !is_hidden(matrix))
    }
}

fn is_hidden(matrix: &PartMatrix) -> bool {
    *matrix == PartMatrix::default()
}

/// Least for the most remote.
fn sort_key(remoteness: f32, index: usize) -> u64 {
    let bits = remoteness.to_bits();
    let ascending = if remoteness.is_sign_negative() { !bits } else { bits | 1 << 31 };
    u64::from(!ascending) << 32 | index as u64
}
