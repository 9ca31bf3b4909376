//! The size of what a server sends.

use crate::measure::Table;
use mobsmith::pack::PackSource;
use mobsmith::world::World;
use mobsmith::{Runtime, net};

pub fn run(table: &mut Table) {
    let mut runtime = Runtime::builder().pack(PackSource::bundled()).build().expect("they are embedded");
    let mut world = World::meadow(runtime.content().clone(), 1);
    for kind in ["trufflet", "pipwick", "cinderpup", "pomplama", "tatterjack"] {
        world.command(&mut runtime, &format!("spawn {kind} 100")).expect("the world has room");
    }
    let (mut bytes, mut walkers) = (0, 0);
    for _ in 0..400 {
        let before = world.settled().to_vec();
        world.tick(&mut runtime);
        let was_there = |id: u64| before.binary_search_by_key(&id, |old| old.id).ok().map(|at| before[at].clone());
        let walking = world.entities().filter(|now| now.limb_amount > 0.1);
        let (before, now): (Vec<_>, Vec<_>) = walking.filter_map(|now| Some((was_there(now.id)?, now.clone()))).unzip();
        (bytes, walkers) = (bytes + net::encode_entities(&now, &before).len(), walkers + now.len());
    }
    table.row(
        "A tick's delta for a walking entity, among 500 of the bestiary",
        "",
        format!("**{:.1}** bytes", bytes as f64 / walkers as f64),
        "Under 24",
    );
}
