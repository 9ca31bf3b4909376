//! What the adapters' benchmarks share: the library's own frame, and taking turns with it.

use mobsmith::{DrawList, Runtime, View};
use std::time::{Duration, Instant};

pub const BIRDS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../benches/packs/birds");
pub const COUNT: u64 = 10_000;
/// Two ticks' worth. The two take turns, so that a slow spell hits both.
const FRAMES_A_TURN: usize = 6;

/// Prints a row of the table. `frame` runs one frame of `COUNT` birds, and gives the time that counts.
pub fn report(adapter: &str, frame: &mut dyn FnMut() -> Duration) {
    let mut runtime = Runtime::builder().pack(BIRDS).build().expect("the pack is there");
    let mut crowd = Vec::from_iter((1..=COUNT).filter_map(|id| runtime.content().spawn(id, "birds:lua")));
    let mut list = DrawList::default();
    let mut alone = || {
        for bird in &mut crowd {
            (bird.limb_swing, bird.limb_amount, bird.age, bird.yaw) =
                (bird.limb_swing + 0.27, 0.8, bird.age + 0.33, bird.yaw + 0.5);
        }
        let start = Instant::now();
        runtime.advance(1.0 / 60.0, &crowd);
        runtime.draw(&crowd, &View::all(), &mut list);
        start.elapsed()
    };
    let turn = |frame: &mut dyn FnMut() -> Duration| {
        // The first frame only brings its memory back into cache.
        frame();
        (0..FRAMES_A_TURN).map(|_| frame().as_secs_f64()).sum::<f64>() * 1e3 / FRAMES_A_TURN as f64
    };
    let times: (Vec<_>, Vec<_>) = (0..100).map(|_| (turn(frame), turn(&mut alone))).unzip();
    let [ours, theirs] = [times.0, times.1].map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    println!(
        "| 10,000 birds through {adapter} | The library's own frame | **{:.2}** times ({ours:.2} ms, {theirs:.2} ms) | At most 2 |",
        ours / theirs
    );
}
