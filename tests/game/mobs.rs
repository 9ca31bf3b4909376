//! How mobs move, live and die.

use super::stage::{Stage, assert_near, cube_mob};
use crate::support::seeded;
use mobsmith::glam::Vec3;
use mobsmith::world::MAX_ENTITIES;
use mobsmith::{Host, Id};
use proptest::prelude::*;

tests![
    a_mob_falls_onto_what_is_below_and_again_when_it_goes,
    nothing_is_fast_enough_to_pass_through_a_wall,
    a_mob_walks_to_a_point_over_a_step_but_not_a_wall,
    a_wandering_mob_keeps_off_cliffs_and_out_of_water,
    a_mob_swims_to_the_bank_and_climbs_out,
    a_mob_without_gravity_flies_to_a_point,
    a_mob_looks_at_the_player_unless_its_script_turns_its_head,
    a_hit_flashes_and_a_death_takes_a_second,
    callbacks_that_set_each_other_off_do_not_hang,
    an_entity_whose_type_is_gone_waits_for_it,
    drawing_runs_between_two_ticks,
    near_matches_a_search_of_everyone,
    the_same_seed_gives_the_same_world,
    a_crowd_stays_above_ground_and_inside_the_meadow,
    wild_numbers_do_no_harm,
    spawning_past_the_limit_is_refused,
];

fn stage(fields: &str) -> Stage {
    Stage::with_player(&[("scripts/mob.lua", &cube_mob("mob", fields))])
}

fn a_mob_falls_onto_what_is_below_and_again_when_it_goes() {
    let mut stage = stage("");
    stage.run("setblock 20 3 0 slab");
    let mob = stage.spawn("mob", [20.5, 30.0, 0.5]);
    stage.tick(1);
    assert!(!stage.entity(mob).on_ground);
    stage.tick(60);
    assert_eq!((stage.entity(mob).position.y, stage.entity(mob).on_ground), (3.5, true));
    stage.run("setblock 20 3 0 air");
    stage.tick(20);
    assert_eq!((stage.entity(mob).position, stage.entity(mob).velocity), (Vec3::new(20.5, 0.0, 0.5), Vec3::ZERO));
}

fn nothing_is_fast_enough_to_pass_through_a_wall() {
    let mut stage = stage("tick = function(entity) entity.vx = 50 end");
    stage.fill([20, 0, 0], [20, 2, 0], "meadow:stone");
    let mob = stage.spawn("mob", [0.5, 0.0, 0.5]);
    stage.tick(10);
    assert_near(stage.entity(mob).position, [19.75, 0.0, 0.5]);
}

fn a_mob_walks_to_a_point_over_a_step_but_not_a_wall() {
    for (height, end) in [(0, [26.5, 1.0, 0.5]), (1, [22.75, 0.0, 0.5])] {
        let mut stage = stage("");
        stage.fill([23, 0, -2], [30, height, 2], "meadow:stone");
        let mob = stage.spawn("mob", [20.5, 0.0, 0.5]);
        stage.world.move_to(mob, Vec3::new(26.5, 0.0, 0.5)).unwrap();
        stage.tick(20);
        assert!(stage.entity(mob).limb_amount > 0.1 && stage.entity(mob).yaw == -90.0);
        stage.tick(180);
        let state = stage.entity(mob);
        assert!(state.position.distance(end.into()) < 0.1 && state.limb_amount == 0.0, "{state:?}");
    }
}

fn a_wandering_mob_keeps_off_cliffs_and_out_of_water() {
    let mut stage = stage("speed = 0.25");
    stage.world.set_wandering(true);
    stage.fill([20, 0, 0], [23, 2, 3], "meadow:stone");
    stage.fill([36, 0, -4], [47, 0, 7], "meadow:water");
    stage.fill([40, 0, 0], [43, 0, 3], "meadow:sand");
    let starts = [[22.0, 3.0, 2.0], [42.0, 1.0, 2.0]].repeat(5);
    let mobs: Vec<_> = starts.iter().map(|&start| stage.spawn("mob", start)).collect();
    stage.tick(1500);
    for (mob, start) in mobs.into_iter().zip(starts) {
        assert_eq!(stage.entity(mob).position.y, start[1]);
        assert!(stage.entity(mob).limb_swing > 30.0, "it hardly walked");
    }
}

fn a_mob_swims_to_the_bank_and_climbs_out() {
    for height in [0.4, 1.0, 2.0] {
        let mut stage = stage(&format!("height = {height}"));
        stage.fill([20, 0, 0], [22, 2, 0], "meadow:water");
        stage.fill([23, 0, 0], [26, 2, 0], "meadow:sand");
        let mob = stage.spawn("mob", [20.5, 0.0, 0.5]);
        stage.tick(100);
        stage.world.move_to(mob, Vec3::new(25.0, 3.0, 0.5)).unwrap();
        stage.tick(200);
        assert_eq!(stage.entity(mob).position.y, 3.0, "{height} high");
    }
}

fn a_mob_without_gravity_flies_to_a_point() {
    let mut stage = stage("gravity = 0");
    let mob = stage.spawn("mob", [20.0, 5.0, 0.0]);
    stage.tick(10);
    assert_eq!(stage.entity(mob).position.y, 5.0);
    stage.world.move_to(mob, Vec3::new(22.0, 8.0, 1.0)).unwrap();
    stage.tick(150);
    assert!(stage.entity(mob).position.distance(Vec3::new(22.0, 8.0, 1.0)) < 0.4);
}

fn a_mob_looks_at_the_player_unless_its_script_turns_its_head() {
    let mut stage = stage("tick = function(entity) if entity.young then entity.headYaw = 5 end end");
    let [near, far, stubborn] =
        [[3.5, 0.0, -2.5], [13.5, 0.0, -12.5], [3.5, 0.0, -2.5]].map(|at| stage.spawn("mob", at));
    stage.world.entity_mut(stubborn).unwrap().young = true;
    stage.tick(40);
    assert_near([near, far, stubborn].map(|mob| stage.entity(mob).head_yaw), [45.0, 0.0, 5.0]);
    assert!(stage.entity(near).head_pitch < -10.0, "it looks up");
}

fn a_hit_flashes_and_a_death_takes_a_second() {
    let mut stage = stage("health = 3, data = { ticks = 0 }, tick = function(e) e.data.ticks = e.data.ticks + 1 end");
    let mob = stage.spawn("mob", [5.0, 0.0, 0.0]);
    stage.shoot(5.0, 0.2).unwrap();
    stage.tick(4);
    assert_eq!((stage.entity(mob).health, stage.entity(mob).hurt_time), (1.0, 6.0));
    assert_eq!(stage.world.recent_hits().map(|(hit, age)| (hit.damage, age)).collect::<Vec<_>>(), [(2.0, 4)]);
    stage.shoot(5.0, 0.2).unwrap();
    assert_eq!(stage.shoot(5.0, 0.2), None, "shots pass through the dead");
    stage.tick(19);
    assert_eq!((stage.entity(mob).death_time, stage.entity(mob).data.get("ticks")), (19.0, Some(&4.0.into())));
    stage.tick(1);
    assert_eq!(stage.world.entity(mob), None);
}

fn callbacks_that_set_each_other_off_do_not_hang() {
    let mut stage = stage("health = 1000, hurt = function(entity) entity:damage(1) end");
    let mob = stage.spawn("mob", [5.0, 0.0, 0.0]);
    stage.shoot(5.0, 0.2).unwrap();
    let health = stage.entity(mob).health;
    stage.tick(1);
    assert!(health < 998.0 && (900.0..health).contains(&stage.entity(mob).health));
}

fn an_entity_whose_type_is_gone_waits_for_it() {
    let mut stage = stage("data = { old = 1 }");
    stage.world.set_wandering(true);
    let mob = stage.spawn("mob", [20.0, 9.0, 0.0]);
    stage.run("data @n old 2");
    stage.edit("scripts/mob.lua", None);
    stage.tick(50);
    assert_near(stage.entity(mob).position, [20.0, 9.0, 0.0]);
    stage.edit("scripts/mob.lua", Some(cube_mob("mob", "data = { old = 1, new = 3 }").as_bytes()));
    stage.tick(50);
    assert_eq!(stage.entity(mob).position.y, 0.0);
    assert_eq!(stage.run("data @n"), r#"2 demo:mob: {"new": 3, "old": 2}"#);
}

fn drawing_runs_between_two_ticks() {
    let mut stage =
        stage("tick = function(e) e.x = e.x + 1; e.yaw = -170; e.name = 'n' .. e.age; e.data.age = e.age end");
    let [gone, mob] = [0; 2].map(|_| stage.spawn("mob", [20.0, 0.0, 0.0]));
    stage.world.entity_mut(mob).unwrap().yaw = 170.0;
    stage.world.interpolated(0.0);
    stage.world.remove(gone).unwrap();
    stage.tick(1);
    let shown = &stage.world.interpolated(0.25)[1];
    assert_near([shown.position.x, shown.yaw.rem_euclid(360.0), shown.age], [20.25, 175.0, 0.25]);
    stage.tick(1);
    let now = stage.entity(mob).clone();
    assert_eq!(stage.world.interpolated(1.0)[1..], [now]);
    stage.run("tp @n 22 0 1");
    assert_near(stage.world.interpolated(0.0)[1].position, [22.0, 0.0, 1.0]);
}

fn near_matches_a_search_of_everyone() {
    let content = stage("").runtime.content().clone();
    let point = || prop::array::uniform3(-20.0..20.0f32).prop_map(Vec3::from);
    let changes = prop::collection::vec((0..3u8, 1..=100u64, point(), 0.0..25.0f32), 60);
    let outcome = seeded(20).run(&(prop::collection::vec(point(), 100), changes), |(points, changes)| {
        let (mut world, kind) = (mobsmith::world::World::flat(content.clone()), Id::new("demo:mob"));
        points.into_iter().for_each(|point| drop(world.spawn(&kind, point)));
        for (change, id, point, radius) in changes {
            match (change, world.entity_mut(id)) {
                (0, Some(state)) => state.position = point,
                (1, _) => world.remove(id).unwrap(),
                _ => drop(world.spawn(&kind, point)),
            }
            let (id, centre) = world.entities().last().map(|state| (state.id, state.position)).unwrap();
            let mut expected: Vec<_> =
                world.entities().map(|state| (state.position.distance(centre), state.id)).collect();
            expected.retain(|&(distance, other)| distance <= radius && other != id);
            expected.sort_by(|a, b| a.0.total_cmp(&b.0));
            prop_assert_eq!(world.near(id, radius).unwrap(), expected.iter().map(|found| found.1).collect::<Vec<_>>());
        }
        Ok(())
    });
    outcome.unwrap();
}

fn the_same_seed_gives_the_same_world() {
    let run = |seed, frames: usize| {
        let mut stage = Stage::meadow(seed, &[("scripts/mob.lua", &cube_mob("mob", ""))]);
        stage.run("spawn mob 30 -30 20 -30");
        for _ in 0..frames {
            stage.world.advance(&mut stage.runtime, 8.0 / frames as f32);
            stage.world.interpolated(stage.world.partial());
        }
        assert_eq!(stage.world.ticks(), 160);
        stage.world.entities().cloned().collect::<Vec<_>>()
    };
    let first = run(7, 64);
    assert_eq!(first, run(7, 256), "whatever the frame rate");
    assert_ne!(first, run(8, 64));
}

fn a_crowd_stays_above_ground_and_inside_the_meadow() {
    let mut stage = Stage::meadow(3, &[("scripts/mob.lua", &cube_mob("mob", "speed = 0.3, height = 1.5"))]);
    stage.run("spawn mob 40");
    stage.run("spawn mob 40 76 40 76");
    stage.tick(400);
    for state in stage.world.entities() {
        let ground = stage.world.ground_below(state.position + Vec3::Y * 0.01, 64.0).unwrap();
        assert!(ground <= state.position.y && state.position.abs().max_element() < 80.0, "{state:?}");
    }
}

fn wild_numbers_do_no_harm() {
    let tick =
        "tick = function(e) e.x, e.y, e.vz, e.yaw = 3e38, -3e38, 3e38, 3e38; world.near(e, 3e38); world.near(e, 0)
        e:moveTo(-3e38, 0, 3e38); world.shoot({ from = { 3e38, 1, 0 }, direction = { -1, 0, 0 }, range = 3e38 }) end";
    let mut stage = stage(&format!("width = 1e30, height = 1e30, speed = 1e30, gravity = -1e30, {tick}"));
    let mobs = [0; 3].map(|_| stage.spawn("mob", [0.0; 3]));
    stage.run("stature set @e 16");
    stage.tick(5);
    assert!(!stage.problems().iter().any(|problem| problem.starts_with("error")), "{:#?}", stage.problems());
    assert!(mobs.iter().all(|&mob| stage.entity(mob).position.is_finite()));
    stage.refuses("setblock 8192 0 0 stone", "outside the world");
}

fn spawning_past_the_limit_is_refused() {
    let mut stage = stage("");
    stage.refuses("spawn mob 250000", "limit of 250000");
    assert_eq!(stage.world.entity_count(), 1, "all or none");
    let kind = Id::new("demo:mob");
    let spawned = (0..=MAX_ENTITIES).take_while(|_| stage.world.spawn(&kind, Vec3::ZERO).is_ok()).count();
    assert_eq!(spawned + 1, MAX_ENTITIES);
}
