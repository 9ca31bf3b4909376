//! A steady frame allocates nothing.

use super::fixture::*;
use crate::support::allocations::{allocated_in, allocated_on_all_threads_in};
use crate::support::mob;
use mobsmith::glam::Vec3;
use mobsmith::stature::Transition;
use mobsmith::world::World;
use mobsmith::{DrawList, EntityState, NativeCode, Runtime, RuntimeBuilder, View};

tests![
    [alone] a_steady_frame_allocates_nothing,
    [alone] with_threads_only_the_pool_allocates,
    [alone] a_steady_frame_of_a_ticking_world_allocates_nothing,
    [alone] a_steady_frame_of_the_bundled_mobs_allocates_nothing
];

/// Native code is otherwise made at a moment that depends on the clock, and making it allocates.
fn settled(builder: RuntimeBuilder) -> Runtime {
    builder.native_code(NativeCode::Always).build().unwrap()
}

fn script(text: &str) -> Runtime {
    settled(builder(&[&demo(&[("scripts/a.lua", text)])]))
}

/// Luau takes and frees whole pages as its collector goes round, at moments that any change moves.
fn allocations_in_rust(work: impl FnOnce()) -> u64 {
    const LUAU_PAGE: u64 = 16_360;
    let allocated = allocated_in(work);
    if allocated.bytes == allocated.count * LUAU_PAGE { 0 } else { allocated.count }
}

fn walk_for_frames(count: u64, runtime: &mut Runtime, crowd: &mut [EntityState], list: &mut DrawList) {
    for _ in 0..count {
        for entity in crowd.iter_mut() {
            entity.walk(0.1);
            entity.age += 0.33;
        }
        runtime.update();
        runtime.advance(1.0 / 60.0, crowd);
        runtime.draw(crowd, &View::all(), list);
    }
}

fn allocations_in_steady_frames(runtime: &mut Runtime, crowd: &mut [EntityState]) -> u64 {
    let mut list = DrawList::default();
    walk_for_frames(10, runtime, crowd, &mut list);
    let counted = allocations_in_rust(|| walk_for_frames(20, runtime, crowd, &mut list));
    assert_no_errors(runtime);
    counted
}

fn a_steady_frame_allocates_nothing() {
    let init = "function self:advance(entity, dt) entity.anim.t = (entity.anim.t or 0) + dt end";
    let rest = "Blocks.define('stone', { textures = { default = 'std:missing' } })
      Entities.define('a', { data = { colour = { 1, 0, 0 } } })
      EntityRenderDispatcher.get('a'):addLayer { tint = function(e) return e.data.colour end }
        :attach('body', { block = 'stone', when = function(e) return e.id % 2 == 0 end })";
    let mut runtime = script(&(mob("a", init, "self.body.xRot = math.cos(time) * entity.anim.t + entity.y") + rest));
    let mut crowd: Vec<_> = (0..700).map(|id| spawn(&runtime, id, "demo:a")).collect();
    crowd[3].set_name(Some("Pip"));
    crowd[4].stature_mut().set_factor("body", Vec3::splat(2.0), Transition::AT_ONCE).unwrap();
    assert_eq!(allocations_in_steady_frames(&mut runtime, &mut crowd), 0);
}

fn a_steady_frame_of_the_bundled_mobs_allocates_nothing() {
    let mut runtime = settled(Runtime::builder().pack(mobsmith::pack::PackSource::bundled()));
    let kinds: Vec<_> = entities(&runtime);
    assert!(kinds.len() > 18);
    let allocating = kinds.iter().filter(|kind| {
        let mut crowd: Vec<_> = (0..10).map(|id| spawn(&runtime, id, kind)).collect();
        allocations_in_steady_frames(&mut runtime, &mut crowd) > 0
    });
    assert_eq!(allocating.collect::<Vec<_>>(), [""; 0]);
}

fn a_steady_frame_of_a_ticking_world_allocates_nothing() {
    let rest = "Entities.define('a', { data = { roams = true },
        tick = function(entity) if entity.data.roams and entity.onGround then entity:wander() end end })
      EntityRenderDispatcher.get('a'):addLayer { emissive = true }";
    let mut runtime = script(&(mob("a", "", "self.body.xRot = math.cos(time)") + rest));
    let (mut world, mut list) = (World::flat(runtime.content().clone()), DrawList::default());
    world.command(&mut runtime, "spawn demo:a 300").unwrap();
    let mut frames = |count| {
        for _ in 0..count {
            world.advance(&mut runtime, 1.0 / 60.0);
            let shown = world.interpolated(world.partial());
            runtime.advance(1.0 / 60.0, shown);
            runtime.draw(shown, &View::all(), &mut list);
        }
    };
    frames(120);
    assert_eq!(allocations_in_rust(|| frames(60)), 0);
    assert_no_errors(&runtime);
    assert!(world.ticks() > 50);
}

/// A frame hands the pool two jobs. Each is boxed, and its queue takes a new block for every 63. A thread that starts
/// late allocates too, but only once, so the quietest of three counts is the steady one.
fn with_threads_only_the_pool_allocates() {
    let init = "function self:advance(entity, dt) entity.anim.t = dt end";
    let pack = demo(&[("scripts/a.lua", &mob("a", init, "self.body.xRot = math.cos(time)"))]);
    let mut runtime = settled(builder(&[&pack]).threads(2));
    let mut crowd: Vec<_> = (0..3000).map(|id| spawn(&runtime, id, "demo:a")).collect();
    let mut list = DrawList::default();
    walk_for_frames(10, &mut runtime, &mut crowd, &mut list);
    let count = |()| allocated_on_all_threads_in(|| walk_for_frames(60, &mut runtime, &mut crowd, &mut list)).count;
    let counts = [(); 3].map(count);
    assert_no_errors(&runtime);
    assert!(counts.iter().all(|count| (2 * 60..3 * 60).contains(count)), "{counts:?} allocations in 60 frames");
    assert!(counts.iter().any(|&count| count <= 2 * 60 + 3), "{counts:?} allocations in 60 frames");
}
