//! Mobs that appear by themselves, round the players, as their `spawning` says.

use super::World;
use super::collide::cell_of;
use super::nature::Spawns;
use super::physics::{self, Collider};
use super::steering::heading_of;
use crate::random::Random;
use crate::{EntityType, Host, Id, Spawning};
use foldhash::HashMap;
use glam::Vec3;

/// Ticks between two tries for each type.
const INTERVAL: u64 = 20;
/// Blocks from a player: too far to be seen to appear, and near enough to be met.
const DISTANCE: (f32, f32) = (14.0, 28.0);
/// Blocks above and below a player within which ground is looked for.
const HEIGHT: f32 = 16.0;
/// Blocks from the first of a group to the others, on each axis.
const SCATTER: f32 = 3.0;

impl World {
    pub(super) fn spawn_naturally(&mut self) {
        if self.spawning == Spawns::Nothing || !self.clock.ticks.is_multiple_of(INTERVAL) {
            return;
        }
        let content = self.content.clone();
        let may_spawn = |kind: &&EntityType| self.spawning == Spawns::AllPacks || !content.is_dependency(kind.pack());
        let kinds = content.entity_ids().filter_map(|id| content.entity_type(id)).filter(may_spawn);
        let rules = kinds.filter_map(|kind| Some((kind, kind.spawning()?)));
        let due: Vec<_> = rules.filter(|(_, rule)| rule.is_due(self.day.time())).collect();
        let mut counts: HashMap<&Id, u32> = due.iter().map(|(kind, _)| (kind.id(), 0)).collect();
        for state in self.entities().take_while(|_| !due.is_empty()) {
            counts.get_mut(&state.kind).into_iter().for_each(|count| *count += 1);
        }
        for (kind, rule) in due {
            self.spawn_group(kind, rule, rule.limit.saturating_sub(counts[kind.id()]));
        }
    }

    fn spawn_group(&mut self, kind: &EntityType, rule: &Spawning, room: u32) {
        let mut random = Random::keyed(self.seed, [self.clock.ticks, Random::key_of(kind.id())]);
        let player = self.players.get(random.below(self.players.len().max(1) as u32) as usize);
        let centre = player.and_then(|player| self.entity(player.id)).map_or(Vec3::ZERO, |state| state.position);
        let first = centre + heading_of(random.between(-180.0, 180.0)) * random.between(DISTANCE.0, DISTANCE.1);
        let [least, most] = rule.group;
        let wanted = (least + random.below(most.saturating_sub(least).saturating_add(1))).min(room) as usize;
        let mut scatter = || Vec3::new(random.between(-SCATTER, SCATTER), 0.0, random.between(-SCATTER, SCATTER));
        let tried = (0..4 * wanted).filter_map(|_| self.spawning_place(kind, rule, first + scatter()));
        let places: Vec<_> = tried.take(wanted).collect();
        if places.len() < wanted.min(least as usize) {
            return;
        }
        for place in places {
            // A world that is full has no more come by themselves.
            let Ok(id) = self.summon(kind.id(), place) else { return };
            self.entity_mut(id).into_iter().for_each(|state| state.yaw = random.between(-180.0, 180.0));
        }
    }

    /// The ground at a point, when it suits the type.
    fn spawning_place(&mut self, kind: &EntityType, rule: &Spawning, point: Vec3) -> Option<Vec3> {
        let feet = point.with_y(self.terrain.ground_below(point + Vec3::Y * HEIGHT, 2.0 * HEIGHT)?);
        let ground = self.terrain.get(cell_of(feet - Vec3::Y * 0.01));
        let is_suitable = rule.on.is_empty() || ground.is_some_and(|placed| rule.on.contains(&placed.id));
        let is_inside = feet.x.abs().max(feet.z.abs()) < self.terrain.radius as f32;
        let collider = Collider::new(kind.size(), 0.0, 0.0);
        let is_free =
            !self.terrain.is_fluid(feet) && physics::fits(&self.terrain, &collider, feet, &mut self.obstacles);
        (is_suitable && is_inside && is_free).then_some(feet)
    }
}
