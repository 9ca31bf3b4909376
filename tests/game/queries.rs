//! Who is near, and whom a shot meets, in crowds that are large enough to be indexed.

use super::stage::{Stage, cube_mob};
use crate::support::seeded;
use mobsmith::glam::Vec3;
use mobsmith::{Host, Shot};
use proptest::prelude::*;

tests![answers_equal_those_of_a_search_through_all, age_counts_on_after_ten_days];

/// An entity, a place, a radius, and which change to make first.
type Step = (prop::sample::Index, Vec3, f32, u8);

/// On a coarse grid, so that many entities share a place or a distance.
fn place() -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(0..12u8).prop_map(|cell| cell.map(|n| f32::from(n) * 0.75).into())
}

fn answers_equal_those_of_a_search_through_all() {
    let step = (any::<prop::sample::Index>(), place(), 0f32..5.0, 0..8u8);
    let check = |(places, steps): (Vec<Vec3>, Vec<Step>)| {
        let mut stage = Stage::new(&[("scripts/a.lua", &cube_mob("a", ""))]);
        let mut ids: Vec<_> = places.iter().map(|at| stage.spawn("a", at.to_array())).collect();
        for (pick, at, radius, change) in steps {
            match change {
                0 => ids.push(stage.spawn("a", at.to_array())),
                1 => stage.world.remove(ids.remove(pick.index(ids.len()))).unwrap(),
                2 => stage.world.entity_mut(*pick.get(&ids)).unwrap().position = at,
                _ => {}
            }
            let (id, world) = (*pick.get(&ids), &mut stage.world);
            let nearest_first = |mut found: Vec<(f32, u64)>| {
                found.sort_by(|a, b| a.partial_cmp(b).unwrap());
                found.into_iter().map(|(_, id)| id).collect::<Vec<_>>()
            };
            let centre = world.entity(id).unwrap().position;
            let others = world.entities().map(|other| (other.position.distance(centre), other.id));
            let near = nearest_first(others.filter(|other| other.0 <= radius && other.1 != id).collect());
            prop_assert_eq!(world.near(id, radius).unwrap(), near);

            let shot = Shot::new(at + Vec3::new(-20.0, 0.2, radius), Vec3::new(20.0, 0.1, -radius), 0.0);
            let met = |other| Some((world.body(other).cast(shot.from, shot.direction, shot.range)?.distance, other.id));
            let first = nearest_first(world.entities().filter_map(met).collect()).first().copied();
            prop_assert_eq!(Host::shoot(world, &shot).unwrap().map(|hit| hit.entity), first);
        }
        Ok(())
    };
    seeded(12).run(&(prop::collection::vec(place(), 100..600), prop::collection::vec(step, 80)), check).unwrap();
}

fn age_counts_on_after_ten_days() {
    let mut stage = Stage::new(&[("scripts/a.lua", &cube_mob("a", "tick = function(e) e.data.age = e.age end"))]);
    let (id, old) = (stage.spawn("a", [0.0; 3]), 2f64.powi(26));
    stage.world.entity_mut(id).unwrap().set_exact_age(old);
    stage.tick(4);
    assert_eq!(stage.entity(id).data.get("age"), Some(&(old + 3.0).into()));
}
