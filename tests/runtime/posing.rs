//! The batched pose path: a crowd must look exactly as its members do alone.

use super::fixture::*;
use crate::support::{mob, seeded};
use mobsmith::glam::{Mat4, Vec3};
use mobsmith::{DrawList, EntityState, NativeCode, Runtime, View};
use proptest::prelude::*;

tests![
    a_pose_in_a_mixed_crowd_equals_the_pose_alone,
    vector_matrices_equal_scalar_ones,
    threads_and_native_code_give_the_same_poses,
    threads_that_take_over_work_leave_the_list_the_same,
    threads_draw_each_entity_once_in_a_list_of_any_order,
    a_reused_id_does_not_inherit_anim,
    a_drawing_callback_cannot_write_a_field_that_it_has_read,
    a_field_first_written_in_mid_batch_runs_no_callback_twice,
    an_idle_mob_is_not_disturbed_by_a_walking_one,
    drawing_twice_gives_the_same_pose_and_moves_no_time,
    anim_is_kept_by_id_and_dropped_with_its_entity,
    entities_out_of_view_are_not_posed,
    a_crowd_that_differs_stays_in_one_batch,
    callbacks_see_data_as_it_changes,
    an_unknown_type_is_a_placeholder,
];

const PARTS: [&str; 5] = ["self.body", "self.head", "self.jaw", "self.legs[2]", "self:part('')"];
const FIELDS: [&str; 9] = ["x", "y", "z", "xRot", "yRot", "zRot", "xScale", "yScale", "zScale"];
const CONDITIONS: [&str; 6] = ["true", "r > 0.5", "time < 9", "self.young", "entity.data.mood == 2", "entity.x > 0"];
const VALUES: [&str; 6] =
    ["math.cos(time) * r", "yRot / 60", "1.5", "self.head.xRot + 0.3", "entity.anim.n / 9", "bob * 0.01"];

fn statement() -> impl Strategy<Value = String> {
    (0..CONDITIONS.len(), 0..PARTS.len(), 0..FIELDS.len() + 2, 0..VALUES.len()).prop_map(
        |(when, part, field, value)| {
            let (part, value) = (PARTS[part], VALUES[value]);
            let write = match FIELDS.get(field) {
                Some(field) => format!("{part}.{field} = {part}.{field} + {value}"),
                None => format!("{part}.{} = {value} > 0.4", ["visible", "skipDraw"][field - FIELDS.len()]),
            };
            format!("if {} then {write} end\n", CONDITIONS[when])
        },
    )
}

/// Two types that share one model instance, and a third with a layer and a tint.
fn branching_script() -> impl Strategy<Value = String> {
    prop::collection::vec(statement(), 1..12).prop_map(|statements| {
        format!(
            "local M = Model:extend('M')
            function M:init()
              self.body = ModelPart.new(self, 0, 0):addBox(-4, -8, -4, 8, 8, 8):setPos(0, 18, 0):setRot(0.1, 0, 0)
              self.head = ModelPart.new(self, 0, 0):addBox(-2, -4, -2, 4, 4, 4):setPos(0, 9, -3)
              self.jaw = ModelPart.new(self, 0, 0):addBox(-1, 0, -5, 2, 1, 2):setRot(0, 0.2, 0.3)
              self.head:addChild(self.jaw)
              self.legs = {{}}
              for i = 1, 2 do self.legs[i] = ModelPart.new(self, 0, 0):addBox(0, 0, 0, 1, 6, 1):setPos(i * 2, 18, 0) end
            end
            function M:advance(entity, dt) entity.anim.n = (entity.anim.n or entity.id % 7) + dt end
            function M:setupAnim(time, r, bob, yRot, xRot, entity) {} end
            local shared = M.new()
            EntityRenderDispatcher.register('a', MobRenderer.new(shared))
            EntityRenderDispatcher.register('b', MobRenderer.new(shared))
            EntityRenderDispatcher.register('c', MobRenderer.new(M.new()):addLayer {{
              model = M.new(), when = function(e) return e.data.mood ~= 0 end,
              tint = function(e, bob) return {{ e.data.mood / 3, bob % 1, 1 }} end }})",
            statements.concat()
        )
    })
}

fn crowd(sizes: std::ops::Range<usize>) -> impl Strategy<Value = Vec<EntityState>> {
    let one = (0..3usize, prop::array::uniform6(0f32..1.0), any::<bool>(), 0..3u8);
    prop::collection::vec(one, sizes).prop_map(|all| {
        let build = |(index, (kind, [a, b, c, d, e, f], young, mood)): (usize, (usize, [f32; 6], bool, u8))| {
            let mut entity = EntityState::new(index as u64, ["demo:a", "demo:b", "demo:c"][kind]);
            (entity.limb_swing, entity.limb_amount, entity.age, entity.head_yaw) =
                (a * 20.0, b, c * 300.0, d * 90.0 - 45.0);
            (entity.position, entity.yaw, entity.young) = (Vec3::new(e * 20.0 - 10.0, f, a), f * 720.0, young);
            entity.death_time = if mood == 1 { d * 20.0 } else { 0.0 };
            entity.data.set("mood", f64::from(mood));
            entity
        };
        all.into_iter().enumerate().map(build).collect()
    })
}

fn a_pose_in_a_mixed_crowd_equals_the_pose_alone() {
    let check = |(text, crowd): (String, Vec<EntityState>)| {
        let (mut together, mut apart) = (script(&text), script(&text));
        let drawn = by_entity(&draw(&mut together, &crowd), crowd.len());
        for (entity, in_crowd) in crowd.iter().zip(&drawn).rev().take(40) {
            prop_assert_eq!(&by_entity(&draw(&mut apart, std::slice::from_ref(entity)), 1)[0], in_crowd);
        }
        assert_no_errors(&together);
        Ok(())
    };
    seeded(24).run(&(branching_script(), crowd(1..900).prop_shuffle()), check).unwrap();
}

pub fn vector_matrices_equal_scalar_ones() {
    let check = |(text, crowd): (String, Vec<EntityState>)| {
        let mut runtime = script(&text);
        for (entity, layers) in crowd.iter().zip(by_entity(&draw(&mut runtime, &crowd), crowd.len())) {
            let scalar = runtime.pose(entity).unwrap();
            for (part, vector) in scalar.parts().zip(&layers[0].3) {
                if part.visible && !part.pose.skip_draw() {
                    prop_assert!(vector.to_affine().abs_diff_eq(part.matrix, 2e-4), "{}: {vector:?}", part.path);
                } else {
                    prop_assert_eq!(*vector, Default::default());
                }
            }
        }
        assert_no_errors(&runtime);
        Ok(())
    };
    seeded(32).run(&(branching_script(), crowd(1..30)), check).unwrap();
}

fn threads_and_native_code_give_the_same_poses() {
    let check = |(text, crowd): (String, Vec<EntityState>)| {
        let rolling = text.replace("+ dt", "+ dt * math.random()");
        let pack =
            demo(&[("scripts/a.lua", &rolling.replace("xRot, entity)", "xRot, entity) self.jaw.x = entity.anim.n"))]);
        let [plain, threaded, native] =
            [(1, NativeCode::Never), (3, NativeCode::Auto), (1, NativeCode::Always)].map(|(threads, when)| {
                let mut runtime = builder(&[&pack]).threads(threads).native_code(when).build().unwrap();
                runtime.advance(0.5, &crowd);
                runtime.advance(0.25, &crowd);
                let drawn = by_entity(&draw(&mut runtime, &crowd), crowd.len());
                assert_no_errors(&runtime);
                assert_ne!(runtime.pose(&crowd[1]).unwrap().part("jaw").unwrap().pose.position.x, 0.0);
                drawn
            });
        prop_assert!(plain == threaded && plain == native);
        Ok(())
    };
    seeded(2).run(&(branching_script(), crowd(3500..3600)), check).unwrap();
}

/// Every id falls to the first thread, so whatever the others draw they have taken over, `anim` and all.
fn threads_that_take_over_work_leave_the_list_the_same() {
    let advance = "function self:advance(entity, dt) entity.anim.t = (entity.anim.t or entity.id % 97) + dt end";
    let pack = demo(&[("scripts/a.lua", &mob("a", advance, "self.body.x = entity.anim.t"))]);
    let crowd: Vec<_> = (0..17_000).map(|index| EntityState::new(index * 2048 + index % 7, "demo:a")).collect();
    let [alone, shared] = [1, 2].map(|threads| {
        let mut runtime = builder(&[&pack]).threads(threads).build().unwrap();
        runtime.advance(0.5, &crowd);
        let list = draw(&mut runtime, &crowd);
        assert_eq!(list.batches().count() > 1, threads > 1);
        let instances: Vec<_> = list.batches().flat_map(|batch| batch.instances().to_vec()).collect();
        (instances, by_entity(&list, crowd.len()), list.shadows().to_vec())
    });
    assert!(alone == shared);
}

fn threads_draw_each_entity_once_in_a_list_of_any_order() {
    let advance = "function self:advance(entity, dt) entity.anim.t = (entity.anim.t or entity.id % 97) + dt end";
    let pack = demo(&[("scripts/a.lua", &mob("a", advance, "self.body.x = entity.anim.t"))]);
    let scattered = |index: u64| index * 7919 % 13_001;
    let with_strangers = |index: u64| if index % 50 == 20 { 20_000 + index * 31 } else { index };
    for id_at in [scattered, with_strangers] {
        let crowd: Vec<_> = (0..13_001).map(|index| EntityState::new(id_at(index), "demo:a")).collect();
        let [alone, shared] = [1, 3].map(|threads| {
            let mut runtime = builder(&[&pack]).threads(threads).build().unwrap();
            runtime.advance(0.5, &crowd);
            let list = draw(&mut runtime, &crowd);
            assert_eq!(list.batches().map(|batch| batch.instances().len()).sum::<usize>(), crowd.len());
            by_entity(&list, crowd.len())
        });
        assert!(alone == shared);
    }
}

fn numbered(runtime: &Runtime, count: u64) -> Vec<EntityState> {
    (0..count).map(|id| spawn(runtime, id, "demo:a")).collect()
}

fn a_field_first_written_in_mid_batch_runs_no_callback_twice() {
    let mut runtime = script(&mob("a", "", "print(entity.id) if entity.id == 2 then self.body.x = 16 end"));
    let crowd = numbered(&runtime, 5);
    let offsets: Vec<_> =
        draw(&mut runtime, &crowd).batches().flat_map(|b| b.matrices().to_vec()).map(|m| m.0[0][3]).collect();
    assert_eq!(offsets, [0.0, 0.0, 1.0, 0.0, 0.0]);
    let printed: Vec<_> = runtime.take_printed().into_iter().map(|line| line.text).collect();
    assert_eq!(printed, ["0", "1", "2", "3", "4"]);
}

fn an_idle_mob_is_not_disturbed_by_a_walking_one() {
    let mut runtime = script(&mob("a", "", "if r > 0 then self.body.xRot = self.body.xRot + r end"));
    let mut pair = numbered(&runtime, 2);
    pair[0].limb_amount = 1.0;
    let alone = by_entity(&draw(&mut runtime, &pair[1..]), 1).remove(0);
    assert_eq!(by_entity(&draw(&mut runtime, &pair), 2)[1], alone);
    pair.reverse();
    let drawn = by_entity(&draw(&mut runtime, &pair), 2);
    assert!(drawn[0] == alone && drawn[1] != alone);
    assert_no_errors(&runtime);
}

fn clock() -> Runtime {
    let advance = "function self:advance(entity, dt) entity.anim.seconds = (entity.anim.seconds or 0) + dt end";
    script(&mob("a", advance, "self.body.x = entity.anim.seconds"))
}

fn seconds(runtime: &mut Runtime, entity: &EntityState) -> f32 {
    runtime.pose(entity).unwrap().part("body").unwrap().pose.position.x
}

fn drawing_twice_gives_the_same_pose_and_moves_no_time() {
    let mut runtime = clock();
    let crowd = numbered(&runtime, 1);
    runtime.advance(0.5, &crowd);
    assert_eq!(by_entity(&draw(&mut runtime, &crowd), 1), by_entity(&draw(&mut runtime, &crowd), 1));
    runtime.advance(0.25, &crowd);
    assert_eq!(seconds(&mut runtime, &crowd[0]), 0.75);
}

fn anim_is_kept_by_id_and_dropped_with_its_entity() {
    let mut runtime = clock();
    let crowd = numbered(&runtime, 2);
    assert_eq!(seconds(&mut runtime, &crowd[1]), 0.0, "an entity may be drawn before its first advance");
    runtime.advance(1.0, &crowd);
    runtime.advance(1.0, &crowd[..1]);
    runtime.advance(1.0, &[crowd[1].clone(), crowd[0].clone()]);
    assert_eq!([seconds(&mut runtime, &crowd[0]), seconds(&mut runtime, &crowd[1])], [3.0, 1.0]);
}

fn a_reused_id_does_not_inherit_anim() {
    let mut runtime = clock();
    let crowd = numbered(&runtime, 1);
    runtime.advance(1.0, &crowd);
    runtime.advance(1.0, &[]);
    runtime.advance(0.5, &crowd);
    assert_eq!(seconds(&mut runtime, &crowd[0]), 0.5);
}

fn a_drawing_callback_cannot_write_a_field_that_it_has_read() {
    let mut runtime = script(&mob("a", "", "if entity.health < 5 then entity.health = 9 end"));
    let mut crowd = numbered(&runtime, 2);
    draw(&mut runtime, &crowd);
    crowd[1].health = 1.0;
    draw(&mut runtime, &crowd);
    assert!(report(&runtime).contains("`entity.health` cannot be set while drawing"), "{}", report(&runtime));
}

fn entities_out_of_view_are_not_posed() {
    let mut runtime = script(&mob("a", "", "print(entity.id)"));
    let mut crowd = numbered(&runtime, 4);
    // Ahead, behind, just past the edge but reaching in, and too far.
    for (entity, at) in
        crowd.iter_mut().zip([[0.0, 0.0, -10.0], [0.0, 0.0, 10.0], [10.4, 0.0, -10.0], [0.0, 0.0, -90.0]])
    {
        entity.position = at.into();
    }
    let camera: Mat4 = mobsmith::glam::camera::rh::proj::directx::perspective(90f32.to_radians(), 1.0, 0.1, 500.0);
    runtime.draw(&crowd, &View::frustum(camera).within(Vec3::ZERO, 50.0), &mut DrawList::default());
    assert_eq!(runtime.take_printed().into_iter().map(|line| line.text).collect::<Vec<_>>(), ["0", "2"]);
}

fn a_crowd_that_differs_stays_in_one_batch() {
    let material = "EntityRenderDispatcher.get('a'):setMaterial {
      texture = function(e) return e.id % 2 == 0 and 'even' or 'odd' end,
      tint = function(e) return { e.id % 2, 0, 0 } end }";
    let pack = demo(&[("scripts/a.lua", &(mob("a", "", "self.body.visible = entity.id % 3 ~= 0") + material))]);
    for name in ["even", "odd"] {
        pack.write(format!("textures/{name}.png"), crate::support::png(64, 32, |_, _| [255; 4]));
    }
    let mut runtime = load(&[&pack]);
    let crowd = numbered(&runtime, 1000);
    let list = draw(&mut runtime, &crowd);
    assert_eq!(list.batches().count(), 1);
    let drawn = by_entity(&list, 1000);
    assert_eq!((drawn[998][0].1.as_str(), drawn[998][0].2), ("demo:even", [0, 0, 0, 255]));
    assert_eq!((drawn[999][0].1.as_str(), drawn[999][0].2), ("demo:odd", [255, 0, 0, 255]));
    assert_eq!(drawn[999][0].3, [Default::default()]);
}

fn callbacks_see_data_as_it_changes() {
    let mut runtime = script(&mob("a", "", "self.body.x = entity.data.x"));
    let mut entity = spawn(&runtime, 1, "demo:a");
    // More revisions than the cache of tables holds.
    for x in 0..3000 {
        entity.data.set("x", f64::from(x));
        assert_eq!(seconds(&mut runtime, &entity), x as f32);
    }
}

fn an_unknown_type_is_a_placeholder() {
    let mut runtime = load(&[]);
    let ghost = [EntityState::new(1, "gone:mob")];
    assert_eq!(by_entity(&draw(&mut runtime, &ghost), 1)[0][0].1, "std:missing");
    assert!(runtime.pose(&ghost[0]).is_none());
}
