//! What a real engine asks of posing and of content, and tests in a host's own world.

use super::fixture::{List, assert_reports, builder, by_entity, demo, draw, script, spawn};
use crate::support::{mob, seeded};
use mobsmith::glam::{Affine3A, EulerRot, Mat4, Quat, Vec3};
use mobsmith::{DrawList, EntityState, Host, HostError, HostModule, Id, PartPose, Runtime, TestWorld, Value, View};
use proptest::prelude::*;
use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

tests![
    a_held_part_comes_after_scripts_and_factors,
    a_rotation_turns_the_whole_body,
    a_ray_meets_a_swung_leg,
    far_mobs_keep_their_state_and_their_list,
    a_mob_far_out_keeps_its_shape,
    content_tells_of_clips_and_parts,
    tests_run_in_a_hosts_own_world,
    the_threads_of_tests_have_ended_when_their_results_come,
];

const LEG: &str = "self.leg = ModelPart.new(self, 32, 0):addBox(-1, 0, -1, 2, 16, 2):setPos(0, -8, 0):addLocator('toe', 0, 16, 0) self.body:addChild(self.leg)";

fn a_held_part_comes_after_scripts_and_factors() {
    let mut runtime = script(&mob("a", LEG, "self.leg.xRot = 3 self.leg.x = 4"));
    let (free, mut held, mut pose) = (spawn(&runtime, 1, "demo:a"), spawn(&runtime, 2, "demo:a"), PartPose::default());
    held.stature_mut().set_factor("body.leg", Vec3::splat(3.0), Default::default()).unwrap();
    pose.rotation.x = -3.0;
    held.set_part("leg", pose, 1.0);
    assert_eq!(runtime.pose(&held).unwrap().part("leg").unwrap().pose, pose);
    held.set_part("leg", pose, 0.5);
    let half = runtime.pose(&held).unwrap().part("leg").unwrap().pose;
    assert!(
        (half.rotation.x.abs() - std::f32::consts::PI).abs() < 1e-3 && (half.position.x, half.scale.x) == (2.0, 2.0),
        "{half:?}"
    );
    assert_eq!(
        by_entity(&draw(&mut runtime, &[free.clone(), held.clone()]), 2)[0],
        by_entity(&draw(&mut runtime, &[free]), 1)[0]
    );
    held.set_part("leg", pose, 0.0);
    held.set_part("lag", pose, 1.0);
    assert_eq!(runtime.pose(&held).unwrap().part("leg").unwrap().pose.rotation.x, 3.0);
    assert_reports(&runtime, "`set_part` names `lag`");
}

fn a_rotation_turns_the_whole_body() {
    let runtime = std::cell::RefCell::new(script(&mob("a", LEG, "self:part('').zRot, self:part('').x = 0.3, 2")));
    let check = |(angles, yaw, young, death_time): ([f32; 3], f32, bool, f32)| {
        let (runtime, rotation) =
            (&mut *runtime.borrow_mut(), Quat::from_euler(EulerRot::XYZ, angles[0], angles[1], angles[2]));
        let mut upright = spawn(runtime, 1, "demo:a");
        (upright.young, upright.death_time) = (young, death_time);
        let mut turned = upright.clone();
        turned.yaw = yaw;
        turned.set_rotation(Some(rotation));
        let [upright, turned] =
            [upright, turned].map(|entity| by_entity(&draw(runtime, &[entity]), 1)[0][0].3[1].to_affine());
        prop_assert!(turned.abs_diff_eq(Affine3A::from_quat(rotation) * upright, 2e-3));
        Ok(())
    };
    seeded(100).run(&([-4f32..4.0, -4.0..4.0, -4.0..4.0], -180f32..180.0, any::<bool>(), 0f32..4.0), check).unwrap();
}

fn a_ray_meets_a_swung_leg() {
    let mut runtime = script(&mob("a", LEG, "self.leg.zRot = -r * math.pi / 2 self.leg.visible = bob == 0"));
    let mut entity = spawn(&runtime, 1, "demo:a");
    let mut cast = |entity: &EntityState, range| {
        let posed = runtime.pose(entity).unwrap();
        posed
            .cast(Vec3::new(0.9, 0.5, 5.0), Vec3::NEG_Z * 2.0, range)
            .map(|hit| (hit.part.path.to_owned(), hit.distance, hit.point, hit.normal))
    };
    assert_eq!(cast(&entity, 10.0), None);
    entity.limb_amount = 1.0;
    let (path, distance, point, normal) = cast(&entity, 10.0).unwrap();
    assert!(
        path == "body.leg" && (distance - 4.9375).abs() < 1e-4 && (point.z - 0.0625).abs() < 1e-4 && normal.z > 0.999
    );
    assert_eq!(cast(&entity, 4.0), None);
    entity.age = 1.0;
    assert_eq!(cast(&entity, 10.0), None);
}

fn far_mobs_keep_their_state_and_their_list() {
    let text = mob("a", "", "self.body.x = entity.anim.seconds or 0").replace(
        "EntityRender",
        "function Mob:advance(entity, dt) entity.anim.seconds = (entity.anim.seconds or 0) + dt end EntityRender",
    );
    for compiles in [true, false] {
        let mut runtime = builder(&[&demo(&[("scripts/a.lua", &text)])]).compile(compiles).build().unwrap();
        let crowd: Vec<_> = (0..2000).map(|id| spawn(&runtime, id, "demo:a")).collect();
        let (near, far) = crowd.split_at(1500);
        let seconds =
            |runtime: &mut Runtime, entity| runtime.pose(entity).unwrap().part("body").unwrap().pose.position.x;
        runtime.advance(1.0, &crowd);
        let (mut list, far_list) = (DrawList::default(), draw(&mut runtime, far));
        for _ in 0..4 {
            runtime.advance_some(1.0, near);
            runtime.draw(near, &View::all(), &mut list);
            list.append(&far_list);
            assert_eq!(
                (list.batches().map(|batch| batch.instances().len()).sum::<usize>(), list.shadows().len()),
                (2000, 2000)
            );
        }
        assert_eq!(list.batches().last().unwrap().matrices(), far_list.batches().next().unwrap().matrices());
        runtime.advance_some(4.0, far);
        assert_eq!([&near[0], &far[0]].map(|entity| seconds(&mut runtime, entity)), [5.0, 5.0]);
        runtime.advance(0.0, near);
        assert_eq!([&near[0], &far[0]].map(|entity| seconds(&mut runtime, entity)), [5.0, 0.0]);
    }
}

fn a_mob_far_out_keeps_its_shape() {
    let mut runtime = script(&mob("a", LEG, ""));
    let (mut here, origin, mut list) = (spawn(&runtime, 1, "demo:a"), Vec3::new(1e7, 0.0, -1e7), DrawList::default());
    here.set_name(Some("Far"));
    here.position.x = 2.0;
    let (mut far, wanted) = (here.clone(), draw(&mut runtime, &[here]));
    far.position += origin;
    let view = View::frustum(Mat4::from_scale(Vec3::splat(0.2))).within(Vec3::ZERO, 9.0).with_origin(origin);
    runtime.draw(std::slice::from_ref(&far), &view, &mut list);
    assert_eq!(
        (by_entity(&list, 1), list.shadows(), list.name_tags()),
        (by_entity(&wanted, 1), wanted.shadows(), wanted.name_tags())
    );
    assert_eq!(runtime.pose(&far).unwrap().part("body").unwrap().matrix.translation.x, far.position.x);
}

fn content_tells_of_clips_and_parts() {
    let runtime = script(&(mob("a", LEG, "") + "Clips.define('nod', { length = 1.5, loop = true })"));
    let (content, kind) = (runtime.content(), runtime.content().entity_type("demo:a").unwrap());
    assert_eq!(
        (content.clip("demo:nod").map(|clip| (clip.seconds, clip.loops)), content.clip("nod")),
        (Some((1.5, true)), None)
    );
    let parts: Vec<_> = kind.parts().map(|part| (part.path, part.parent, part.pose.position.y)).collect();
    assert_eq!(
        (parts, Vec::from_iter(kind.locators())),
        (vec![("body", None, 24.0), ("body.leg", Some(0), -8.0)], vec!["toe"])
    );
}

/// Everything in it floats up.
struct Sky(List, std::sync::Arc<mobsmith::Content>);

impl Host for Sky {
    fn entity(&self, id: u64) -> Option<&EntityState> {
        self.0.entity(id)
    }
    fn entity_mut(&mut self, id: u64) -> Option<&mut EntityState> {
        self.0.entity_mut(id)
    }
    fn spawn(&mut self, kind: &Id, _: Vec3) -> Result<u64, HostError> {
        let id = self.0.0.len() as u64;
        self.0.0.push(self.1.spawn(id, kind).ok_or(HostError::new("no such type"))?);
        Ok(id)
    }
    fn command(&mut self, text: &str) -> Result<String, HostError> {
        Ok(format!("the host's {text}"))
    }
}

impl TestWorld for Sky {
    fn tick(&mut self, runtime: &mut Runtime) {
        let ids: Vec<_> = self.0.0.iter().map(|entity| entity.id).collect();
        runtime.tick(self, &ids);
        self.0.0.iter_mut().for_each(|entity| entity.position.y += 1.0);
    }
    fn entities(&self) -> Vec<EntityState> {
        self.0.0.clone()
    }
}

fn tests_run_in_a_hosts_own_world() {
    let script = mob("a", "", "self.body.x = entity.y")
        + "local air = require('host:air') Commands.register('ping', { run = function() return 'pong' end })
           Entities.define('a', { tick = function(a) a.data.wind = air.wind() end, on = { ['demo:poke'] = function(a) a.health = 3 end } })";
    let tests = "for i = 1, 2 do test('floats', function()
          local a = world.spawn('a')
          world.tick(3)
          a:emit('demo:poke')
          expect({ a.id, a:pose().body.x, a.data.wind, a.health }):toEqual({ 0, 3, 7, 3 })
          expect({ world.command('ping'), world.command('rain') }):toEqual({ 'pong', \"the host's rain\" })
        end) end
        test.skip('later', function() end)
        test('restarts', function() print('here goes') world.restart() end)";
    let air = HostModule::new("air").function("wind", |_| Ok(Value::Number(7.0)));
    let runtime =
        builder(&[&demo(&[("scripts/a.lua", &script), ("tests/a.test.lua", tests)])]).module(air).build().unwrap();
    let results =
        runtime.run_tests(Duration::from_secs(60), |runtime| Sky(List(Vec::new()), runtime.content().clone()));
    let outcomes: Vec<_> =
        results.iter().map(|result| (&*result.name, result.skipped, result.failures.len())).collect();
    assert_eq!(
        outcomes,
        [("floats", false, 0), ("floats", false, 0), ("later", true, 0), ("restarts", false, 1)],
        "{results:#?}"
    );
    assert!(
        results[3].failures[0].message().contains("needs mobsmith's own world") && results[3].printed == ["here goes"]
    );
}

/// A graphics driver keeps something for each thread too, and crashes if the program exits before that is freed.
fn the_threads_of_tests_have_ended_when_their_results_come() {
    thread_local!(static KEPT: Cell<Option<Arc<()>>> = const { Cell::new(None) });
    let runtime = builder(&[&demo(&[("tests/a.test.lua", "test('t', function() end)")])]).build().unwrap();
    // A thread that nobody waits for may still end in time, but not this often.
    for _ in 0..20 {
        let kept = Arc::new(());
        let results = runtime.run_tests(Duration::from_secs(60), |runtime| {
            KEPT.set(Some(kept.clone()));
            Sky(List(Vec::new()), runtime.content().clone())
        });
        KEPT.set(None);
        assert_eq!((results.len(), Arc::strong_count(&kept)), (1, 1));
    }
}
