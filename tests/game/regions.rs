//! Where hits land.

use super::stage::{GIANT, Stage, assert_near};
use crate::support::seeded;
use mobsmith::glam::Vec3;
use mobsmith::stature::{Body, Stature, Transition};
use mobsmith::{Host, Shot};
use proptest::prelude::*;
use std::cell::Cell;

tests![
    casts_match_a_march_along_the_ray,
    a_region_multiplies_damage_before_hurt_sees_it,
    regions_turn_with_the_body,
    the_first_region_in_the_file_wins_an_overlap,
    a_factor_grows_a_region_but_not_the_box,
    without_a_frame_there_are_no_regions,
    the_last_of_two_hits_in_a_tick_is_recorded,
    a_swing_takes_its_region_from_the_view,
    a_swing_through_a_wall_or_from_afar_is_a_normal_hit,
];

const FRAME: (&str, &str) = (
    "data/demo/stature/frames/f.json",
    r#"{"size": [1, 2], "entities": ["giant"], "regions": [
        {"part": "head", "multiplier": 3, "tag": "head"}, {"part": "torso", "multiplier": 0.5, "tag": "torso"},
        {"part": "arm.left", "multiplier": 2, "tag": "arm"}, {"part": "leg.right", "multiplier": 0, "tag": "leg"}]}"#,
);
/// The same regions, with their first paths and their boxes in the humanoid rig.
const REGIONS: [(&str, &str, [f32; 3], [f32; 3]); 4] = [
    ("head", "head", [0.0, 0.72, 0.0], [1.0, 1.0, 1.0]),
    ("torso", "body", [0.2, 0.35, 0.2], [0.8, 0.72, 0.8]),
    ("arm", "left_arm", [0.8, 0.35, 0.3], [1.0, 0.7, 0.7]),
    ("leg", "right_leg", [0.2, 0.0, 0.3], [0.45, 0.35, 0.7]),
];

fn framed_giant() -> (Stage, u64) {
    let mut stage = Stage::new(&[GIANT, FRAME]);
    let giant = stage.spawn("giant", [0.0; 3]);
    (stage, giant)
}

fn tag_at(stage: &mut Stage, x: f32, y: f32) -> Option<String> {
    stage.shoot(x, y).expect("a miss").tag.as_deref().map(Into::into)
}

fn casts_match_a_march_along_the_ray() {
    const STEP: f32 = 0.002;
    let runtime = Stage::new(&[FRAME]).runtime;
    let vector = |low: f32, high: f32| prop::array::uniform3(low..high).prop_map(Vec3::from);
    let body = (vector(-5.0, 5.0), -360.0..360.0f32, vector(0.5, 3.0), prop::array::uniform4(vector(0.3, 2.5)));
    let (in_regions, plain, missed) = (Cell::new(0), Cell::new(0), Cell::new(0));
    let strategy = (body, vector(-3.0, 3.0), vector(-0.7, 0.7), 1.0..8.0f32);
    let outcome = seeded(300).run(&strategy, |((feet, yaw, size, factors), offset, aim, range)| {
        let mut stature = Stature::default();
        stature.set_frame(runtime.content().stature(), Some("demo:f"), Transition::AT_ONCE).unwrap();
        for (region, factor) in REGIONS.iter().zip(factors) {
            stature.set_factor(region.1, factor, Transition::AT_ONCE).unwrap();
        }
        let centre = feet + Vec3::Y * size.y / 2.0;
        let (from, direction) = (centre + offset, (aim * size - offset).normalize());
        let (sin, cos) = yaw.to_radians().sin_cos();
        let fractions_at = |distance: f32| {
            let away = from + direction * distance - centre;
            Vec3::new(away.dot(Vec3::new(cos, 0.0, sin)), away.y, away.dot(Vec3::new(-sin, 0.0, cos))) / size + 0.5
        };
        let holds = |at: Vec3, min: Vec3, max: Vec3, factor: Vec3| {
            (at - (min + max) / 2.0).abs().cmple((max - min) / 2.0 * factor).all()
        };
        let steps = (0..=(range / STEP) as usize).map(|step| step as f32 * STEP);
        let in_box: Vec<_> = steps.filter(|&at| holds(fractions_at(at), Vec3::ZERO, Vec3::ONE, Vec3::ONE)).collect();
        let region_at = |at: f32| {
            let mut regions = REGIONS.iter().zip(factors);
            Some((at, regions.find(|(r, factor)| holds(fractions_at(at), r.2.into(), r.3.into(), *factor))?.0.0))
        };
        let marched = in_box.iter().find_map(|&at| region_at(at));

        let cast = Body::new(feet, yaw, size, Some(&stature)).cast(from, direction, range);
        prop_assert_eq!(cast.is_some(), !in_box.is_empty());
        let Some(cast) = cast else {
            missed.update(|count| count + 1);
            return Ok(());
        };
        prop_assert!((cast.distance - in_box[0]).abs() < 2.0 * STEP);
        prop_assert_eq!(cast.region.map(|region| &**region.tag()), marched.map(|(_, tag)| tag));
        prop_assert!((cast.point.distance(from) - marched.map_or(in_box[0], |(at, _)| at)).abs() < 2.0 * STEP);
        if marched.is_some() { &in_regions } else { &plain }.update(|count| count + 1);
        Ok(())
    });
    outcome.unwrap();
    assert!([in_regions, plain, missed].iter().all(|count| count.get() > 20), "the rays miss a kind of case");
}

fn a_region_multiplies_damage_before_hurt_sees_it() {
    let hurt =
        "hurt = function(entity, hit) entity.data.saw = entity.lastHit .. hit.damage; hit.damage = hit.damage - 1 end,";
    let mut stage = Stage::new(&[(GIANT.0, &GIANT.1.replace("width", &format!("{hurt} width"))), FRAME]);
    let giant = stage.spawn("giant", [0.0; 3]);
    let hit = stage.shoot(0.0, 1.8).unwrap();
    assert_near(hit.point.unwrap(), [0.0, 1.8, 0.5]);
    assert_eq!((hit.damage, stage.entity(giant).health), (5.0, 95.0));
    assert_eq!(stage.entity(giant).data.get("saw"), Some(&"head6".into()));
    assert_eq!(stage.shoot(-0.2, 0.3).unwrap().damage, 0.0, "a hit never heals");
}

fn regions_turn_with_the_body() {
    let (mut stage, giant) = framed_giant();
    assert_eq!([0.4, -0.4].map(|x| tag_at(&mut stage, x, 1.0)), [Some("arm".into()), None]);
    stage.world.entity_mut(giant).unwrap().yaw = 90.0;
    assert_eq!(tag_at(&mut stage, 0.0, 1.0).as_deref(), Some("arm"), "facing -X, its left is +Z");
}

fn the_first_region_in_the_file_wins_an_overlap() {
    let (mut stage, _) = framed_giant();
    let any = r#"{"part": "all", "multiplier": 1, "tag": "any"}"#;
    stage.edit(FRAME.0, Some(FRAME.1.replace("\"leg\"}", &format!("\"leg\"}}, {any}")).as_bytes()));
    assert_eq!(tag_at(&mut stage, 0.0, 1.8).as_deref(), Some("head"));
    stage.edit(FRAME.0, Some(FRAME.1.replace("\"regions\": [", &format!("\"regions\": [{any},")).as_bytes()));
    assert_eq!(tag_at(&mut stage, 0.0, 1.8).as_deref(), Some("any"));
}

fn a_factor_grows_a_region_but_not_the_box() {
    let (mut stage, _) = framed_giant();
    assert_eq!(tag_at(&mut stage, 0.0, 1.25).as_deref(), Some("torso"));
    stage.run("stature part @e head 2 2 2");
    assert_eq!(tag_at(&mut stage, 0.0, 1.25).as_deref(), Some("head"));
    assert_eq!(stage.shoot(0.0, 2.1), None);
}

fn without_a_frame_there_are_no_regions() {
    let mut stage = Stage::new(&[GIANT]);
    stage.spawn("giant", [0.0; 3]);
    stage.run("stature part @e head 2 2 2");
    assert_eq!(stage.shoot(0.0, 1.8).map(|hit| (hit.damage, hit.tag)), Some((2.0, None)));
}

fn the_last_of_two_hits_in_a_tick_is_recorded() {
    let (mut stage, giant) = framed_giant();
    for (heights, last, health) in [([1.8, 1.0], Some("torso"), 93.0), ([1.8, 0.2], None, 85.0)] {
        for y in heights {
            Host::shoot(&mut stage.world, &Shot::new(Vec3::new(0.0, y, 9.0), Vec3::NEG_Z, 2.0)).unwrap();
        }
        stage.tick(1);
        assert_eq!((stage.entity(giant).last_hit(), stage.entity(giant).health), (last, health));
    }
}

fn a_swing_takes_its_region_from_the_view() {
    let mut stage = Stage::with_player(&[GIANT, FRAME]);
    stage.spawn("giant", [0.5, 0.0, 2.5]);
    assert_eq!(stage.world.attack(&mut stage.runtime).unwrap().tag.as_deref(), Some("head"));
    stage.world.player_mut().unwrap().look(0.0, 20.0);
    assert_eq!(stage.world.attack(&mut stage.runtime).unwrap().tag.as_deref(), Some("torso"));
}

fn a_swing_through_a_wall_or_from_afar_is_a_normal_hit() {
    let mut stage = Stage::with_player(&[GIANT, FRAME]);
    let [near, far] = [5.25, 5.75].map(|z| stage.spawn("giant", [0.5, 0.0, z]));
    let swing = |stage: &mut Stage, victim| stage.world.swing_at(&mut stage.runtime, victim).unwrap().damage;
    assert_eq!(stage.world.attack(&mut stage.runtime), None, "past reach, nothing is aimed at");
    assert_eq!([near, far].map(|victim| swing(&mut stage, victim)), [12.0, 4.0], "reach and one block more");
    stage.run("setblock 0 1 2 glass");
    assert_eq!(swing(&mut stage, near), 4.0);
}
