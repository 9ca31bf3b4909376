//! Particles, from effects to instances in a [`DrawList`].

use super::list::{BatchKey, Draw};
use super::{Batch, DrawList, Instance, PartMatrix};
use crate::block::{Block, Side};
use crate::content::Content;
use crate::defs::{Blend, Material};
use crate::effects::{Effect, EffectKind};
use crate::id::Id;
use crate::model::{Mesh, Quad, Sides};
use crate::random::Random;
use crate::texture::TextureId;
use glam::Vec3;
use std::sync::{Arc, LazyLock};

/// The bursts of particles that are in the air. They are no entities, and nothing in the world depends on them.
#[derive(Default)]
pub struct ParticleSystem {
    bursts: Vec<Burst>,
    count: usize,
    started: u64,
}

struct Burst {
    id: Id,
    position: Vec3,
    count: u32,
    seed: u64,
    /// Ticks.
    age: f32,
}

/// One block on each side, about its middle.
static CUBE: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
    let faces = Block::placeholder().shape(Side::North).quads().iter();
    let quads = faces.filter_map(|face| Quad::new(0, face.corners.map(|corner| corner - 0.5), face.uvs, Sides::Solid));
    Arc::new(Mesh::new(quads.collect(), 1))
});

impl ParticleSystem {
    /// Starts an effect's burst, and passes over a sound. False when that would pass
    /// [`Limits::particles`](crate::Limits::particles), so that it is left out.
    pub fn add(&mut self, content: &Content, effect: &Effect) -> bool {
        let EffectKind::Particles { count: count @ 1.. } = effect.kind else { return true };
        if self.count + count as usize > content.limits().particles {
            return false;
        }
        (self.count, self.started) = (self.count + count as usize, self.started + 1);
        self.bursts.push(Burst {
            id: effect.id.clone(),
            position: effect.position,
            count,
            seed: self.started,
            age: 0.0,
        });
        true
    }

    /// Moves them on, and drops the bursts that are over.
    pub fn advance(&mut self, content: &Content, seconds: f32) {
        self.bursts.retain_mut(|burst| {
            burst.age += seconds.max(0.0) * 20.0;
            content.assets.particles.get(&burst.id).is_some_and(|def| burst.age < def.lifetime)
        });
        self.count = self.bursts.iter().map(|burst| burst.count as usize).sum();
    }

    /// Adds them to a list that [`Runtime::draw`](crate::Runtime::draw) has filled: one batch, and one more for those
    /// that glow. Their instances belong to no entity, and have `u32::MAX` for one.
    pub fn draw(&self, content: &Content, list: &mut DrawList) {
        for (burst, def) in
            self.bursts.iter().filter_map(|burst| Some((burst, content.assets.particles.get(&burst.id)?)))
        {
            let centre = burst.position - list.origin;
            let (batch, mut random) = (batch(list, def.emissive), Random::keyed(burst.seed, []));
            for particle in (0..burst.count).filter_map(|_| def.particle(&mut random, burst.age)) {
                let ([x, y, z], size) = ((centre + particle.offset).to_array(), particle.size);
                batch.next_matrices(1)[0] = PartMatrix([[size, 0.0, 0.0, x], [0.0, size, 0.0, y], [0.0, 0.0, size, z]]);
                // An overlay at full strength leaves nothing of the texture.
                let overlay = particle.colour.with_w(1.0).to_array().map(|share| (share * 255.0) as u8);
                batch.instances.push(Instance { overlay, ..Instance::plain(u32::MAX, TextureId::MISSING) });
            }
        }
    }
}

fn batch(list: &mut DrawList, emissive: bool) -> &mut Batch {
    let material = Material { blend: Blend::Opaque, emissive, cull: true, ..Material::default() };
    let draw = Draw { kind: usize::MAX, pass: 1 + usize::from(emissive), layer: 0, material };
    let key = BatchKey { kind: draw.kind, pass: draw.pass, mesh: CUBE.key(), share: 0 };
    let index = list.batches.binary_search_by_key(&key, |batch| batch.key).unwrap_or_else(|index| {
        list.batches.insert(index, Batch::new(key, draw, CUBE.clone(), None));
        index
    });
    &mut list.batches[index]
}
