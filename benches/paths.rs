//! What paths cost a tick.

use crate::measure::{Table, assert_no_errors, birds, percentile, time};
use mobsmith::glam::{IVec2, Vec3};
use mobsmith::pack::PackSource;
use mobsmith::world::World;
use mobsmith::{Host, Runtime};

/// Rooms along each side of the maze. Each is 2 blocks wide, within walls of 1.
const ROOMS: i32 = 16;
const CHASERS: usize = 500;
const TICKS: usize = 2400;
/// Blocks a tick. The chasers are a little slower.
const PLAYER_SPEED: f32 = 0.2;

fn middle(room: IVec2) -> Vec3 {
    Vec3::new(room.x as f32, 0.0, room.y as f32) * 3.0 + Vec3::new(2.0, 0.0, 2.0)
}

/// Digs a maze with one way between any two rooms. Gives the digger's walk, which passes through them all.
fn dig(world: &mut World) -> Vec<IVec2> {
    let mut fill = |from: Vec3, to: Vec3, block: Option<&str>| {
        let (min, max) = ((from.min(to) - 1.0).as_ivec3(), from.max(to).as_ivec3());
        for (x, z) in (min.x..=max.x).flat_map(|x| (min.z..=max.z).map(move |z| (x, z))) {
            (0..3).for_each(|y| {
                world.set_block([x, y, z].into(), block.map(Into::into).as_ref(), None).expect("it exists")
            });
        }
    };
    fill(Vec3::ONE, Vec3::splat(3.0 * ROOMS as f32), Some("meadow:stone"));
    let (mut walk, mut way_back) = (vec![IVec2::ZERO], vec![IVec2::ZERO]);
    while let Some(&room) = way_back.last() {
        let next = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|way| room + way).into_iter();
        let fresh: Vec<_> =
            next.filter(|next| next.min_element() >= 0 && next.max_element() < ROOMS && !walk.contains(next)).collect();
        match fresh.get(((walk.len() * 2_654_435_761) >> 13) % fresh.len().max(1)) {
            Some(&next) => {
                fill(middle(room), middle(next), None);
                way_back.push(next);
            }
            None => drop(way_back.pop()),
        }
        walk.extend(way_back.last());
    }
    walk
}

/// The time of each tick, and the blocks that a chaser has walked on average.
fn chase(runtime: &mut Runtime) -> (Vec<f64>, f32) {
    let mut world = World::flat(runtime.content().clone());
    let (walk, player) = (dig(&mut world), world.add_player(middle(IVec2::ZERO)));
    for at in (0..CHASERS).map(|index| index * walk.len() / CHASERS) {
        world.summon(&"birds:chaser".into(), middle(walk[at])).expect("the pack has it");
    }
    let tick = |tick: usize| {
        let rooms = tick as f32 * PLAYER_SPEED / 3.0;
        let place = middle(walk[rooms as usize]).lerp(middle(walk[rooms as usize + 1]), rooms.fract());
        world.entity_mut(player).expect("it stays").position = place;
        time(|| world.tick(runtime))
    };
    let times = (0..TICKS).map(tick).collect();
    // Limbs swing by 4 for each block walked.
    (times, world.entities().skip(1).map(|chaser| chaser.limb_swing / 4.0).sum::<f32>() / CHASERS as f32)
}

fn runtime() -> Runtime {
    birds()
        .pack(PackSource::path(concat!(env!("CARGO_MANIFEST_DIR"), "/packs/meadow")))
        .build()
        .expect("the packs are there")
}

pub fn run(table: &mut Table) {
    // Every run does the same work in the same tick, so a tick's least time is free of the machine's own stalls.
    let (mut times, mut walked) = (vec![f64::MAX; TICKS], 0.0);
    for mut runtime in [(); 3].map(|()| runtime()) {
        let run = chase(&mut runtime);
        assert_no_errors(&runtime);
        times.iter_mut().zip(run.0).for_each(|(least, time)| *least = least.min(time));
        walked = run.1;
    }
    let (mean, [median, worst]) =
        (times.iter().sum::<f64>() / TICKS as f64, [0.5, 1.0].map(|share| percentile(times.clone(), share)));
    let work = "500 mobs chase a moving player through a maze for 2 minutes";
    let measured = format!("**{:.0}** times as fast ({mean:.2} ms a tick; each walks {walked:.0} blocks)", 50.0 / mean);
    table.row(work, "Real time", measured, "At least 10");
    table.row(
        "Their slowest tick",
        "The median",
        format!("**{:.1}** times ({worst:.2} ms, {median:.2} ms)", worst / median),
        "At most 5",
    );
}
