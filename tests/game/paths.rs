//! Paths, against a plain flood fill over a map of heights.

use super::stage::{Stage, cube_mob};
use crate::support::seeded;
use mobsmith::glam::{IVec3, Vec3};
use mobsmith::navigation::{Mover, find_path};
use mobsmith::{Host, Value};
use proptest::prelude::*;
use std::collections::BTreeSet;

tests![a_path_is_found_where_a_flood_fill_gets_and_can_be_walked, searches_share_a_budget_of_steps];

const SIDE: i32 = 9;
const WALL: i32 = 9;
const WALKER: &str = "height = 1.8, speed = 0.2,
  tick = function(e) if e.age == 0 then e:pathTo(e.data.to) end end,
  on = { arrive = function(e) e.data.ended = 'arrive' end, stuck = function(e) e.data.ended = 'stuck' end }";

/// Each column's height, and whether water lies on it. Beyond them is a wall.
#[derive(Debug)]
struct Land(Vec<(i32, bool)>);

impl Land {
    fn column(&self, x: i32, z: i32) -> (i32, bool) {
        if (0..SIDE).contains(&x) && (0..SIDE).contains(&z) { self.0[(x * SIDE + z) as usize] } else { (WALL, false) }
    }

    /// The lowest and the highest ground under a body, unless some of it is wet.
    fn under(&self, (x, z): (i32, i32), span: i32) -> Option<(i32, i32)> {
        let columns = (0..span * span).map(|at| self.column(x + at % span, z + at / span));
        { columns }.try_fold((WALL, 0), |(low, high), (y, is_wet)| (!is_wet).then_some((low.min(y), high.max(y))))
    }

    /// Every corner and height that a body gets to from the origin, a block up or three down at a time.
    fn flood(&self, span: i32) -> BTreeSet<(i32, i32, i32)> {
        let (mut reached, mut open) = (BTreeSet::new(), vec![(0, 0, self.column(0, 0).0)]);
        while let Some((x, z, y)) = open.pop() {
            for to in
                [(x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)].into_iter().filter(|_| !reached.contains(&(x, z, y)))
            {
                let ground = self.under(to, span).filter(|&(low, high)| high - y <= 1 && high.max(y) - low <= 3);
                open.extend(ground.map(|(_, high)| (to.0, to.1, high)));
            }
            reached.insert((x, z, y));
        }
        reached
    }

    fn build(&self, stage: &mut Stage) {
        for at in super::stage::places(IVec3::new(-1, 0, -1), IVec3::new(SIDE, 0, SIDE)) {
            let (height, is_wet) = self.column(at.x, at.z);
            stage.fill(at.into(), at.with_y(height - 1).into(), "meadow:stone");
            if is_wet {
                stage.fill(at.with_y(height).into(), at.with_y(height).into(), "meadow:water");
            }
        }
    }
}

fn a_path_is_found_where_a_flood_fill_gets_and_can_be_walked() {
    let height = prop_oneof![12 => Just(1), 4 => Just(2), 1 => Just(0), 1 => 3..6, 2 => Just(WALL)];
    let columns = proptest::collection::vec((height, proptest::bool::weighted(0.05)), (SIDE * SIDE) as usize);
    let outcomes = std::cell::Cell::new([0; 2]);
    let agrees = |(mut columns, span, (x, z)): (Vec<(i32, bool)>, i32, (i32, i32))| {
        [0, 1, SIDE, SIDE + 1].into_iter().for_each(|start| columns[start as usize] = (1, false));
        let (land, width) = (Land(columns), span as f32 - 0.4);
        let script = cube_mob("walker", &format!("width = {width}, {WALKER}"));
        let mut stage = Stage::with_player(&[("scripts/a.lua", &script)]);
        stage.run("tp 40 0 40");
        land.build(&mut stage);

        let (from, top) = (Vec3::new(span as f32 / 2.0, 1.0, span as f32 / 2.0), land.column(x, z).0);
        let to = Vec3::new(x as f32 + 0.5, top as f32, z as f32 + 0.5);
        let covers = |corner: i32, column: i32| (corner..corner + span).contains(&column);
        let flood = land.flood(span);
        let is_reachable =
            flood.iter().any(|place| covers(place.0, x) && covers(place.1, z) && (top - place.2).abs() <= 1);
        let path = find_path(stage.world.voxels().unwrap(), Mover::walking(width, 1.8), from, to, 10_000);
        prop_assert_eq!(path.is_some(), is_reachable);
        for place in path.iter().flatten().map(|feet| (*feet - from.with_y(0.0)).as_ivec3()) {
            prop_assert!(flood.contains(&(place.x, place.z, place.y)), "{place}");
        }

        let walker = stage.spawn("walker", from.into());
        stage.world.entity_mut(walker).unwrap().data.set("to", Value::from(to));
        let ended = (0..1200).find_map(|_| {
            stage.tick(1);
            stage.entity(walker).data.get("ended").cloned()
        });
        let (feet, expected) = (stage.entity(walker).position, if is_reachable { "arrive" } else { "stuck" });
        prop_assert_eq!(ended, Some(expected.into()), "at {}, on {:?}", feet, path);
        prop_assert!(!is_reachable || (feet - to).with_y(0.0).length() < 1.5);
        outcomes.update(|[no, yes]| [no + i32::from(!is_reachable), yes + i32::from(is_reachable)]);
        Ok(())
    };
    seeded(120).run(&(columns, 1..3, (3..SIDE, 3..SIDE)), agrees).unwrap();
    assert!(outcomes.get().iter().all(|count| *count > 20), "{outcomes:?}");
}

fn searches_share_a_budget_of_steps() {
    let script = cube_mob("walker", &format!("width = 0.6, {WALKER}"));
    let mut stage = Stage::with_player(&[("scripts/a.lua", &script)]);
    // On an endless floor, a search for a point in the air only ends at its limit.
    let [hopeless, near] = [[0.5, 9.0, 9.5], [0.5, 0.0, 3.5]].map(|to| {
        let walker = stage.spawn("walker", [0.5, 0.0, 0.5]);
        stage.world.entity_mut(walker).unwrap().data.set("to", Value::from(Vec3::from(to)));
        walker
    });
    stage.tick(4);
    assert!(stage.entity(near).position.z > 0.9, "it has not waited for the long search");
    assert!(stage.entity(hopeless).position.z < 0.9 && stage.entity(hopeless).data.get("ended").is_none());
    stage.tick(120);
    assert_eq!(stage.entity(hopeless).data.get("ended"), Some(&"stuck".into()));
    assert!(stage.entity(hopeless).position.z > 8.0, "it went as near as it could");
}
