//! A frame in a world: the CPU's share of it, and all of it where there is a real GPU.

use crate::crowds::{Plain, times};
use crate::game::{FRAMES_A_TICK, Game, Gpu};
use crate::measure::{BESTIARY, Table, alternate, birds, percentile, time};
use crate::native;
use mobsmith::{Runtime, wgpu};

const WORK: &str = "A world's whole CPU frame with 100,000 wandering birds, two threads";
const BESIDE: &str = "100,000 Rust birds, posed only";

fn is_bird(id: &str) -> bool {
    id == "birds:lua"
}

/// Only the uploads are submitted: on a software rasteriser the drawing would take the benchmark's own cores.
fn cpu_frame(gpu: &Gpu, game: &mut Game) -> f64 {
    let took = game.frame().on_cpu();
    gpu.wait(Some(gpu.queue.submit([])));
    game.assert_all_were_drawn();
    took
}

pub fn on_cpu(table: &mut Table) {
    let Some(gpu) = &Gpu::open() else {
        return table.row(WORK, BESIDE, "not measured: no GPU adapter", "At most 1");
    };
    let [mut game, mut small] = [100_000, 100].map(|count| Game::new(gpu, birds(), is_bird, count, [64; 2]));
    let mut plain = Plain::new(100_000);
    cpu_frame(gpu, &mut small);
    let mut mean_frame =
        || (0..FRAMES_A_TICK).map(|_| cpu_frame(gpu, &mut game)).sum::<f64>() / f64::from(FRAMES_A_TICK);
    let [whole, posing] = alternate(8, [&mut mean_frame, &mut || plain.frame(&native::pose)]);
    let [calls, few] = [&game, &small].map(|game| game.renderer.draw_calls());
    let measured = format!("{}; {calls} draw calls, and {few} for 100 birds", times(whole, posing));
    table.row(WORK, BESIDE, measured, "At most 1; no more draw calls");

    small.world.command(&mut small.runtime, "moult 10000").expect("the pack has it");
    assert!(small.runtime.take_effects().iter().all(|effect| small.particles.add(small.runtime.content(), effect)));
    let took = (0..5).map(|_| cpu_frame(gpu, &mut small)).fold(f64::MAX, f64::min);
    let measured = format!("**{}** more draw call, in a frame of {took:.2} ms", small.renderer.draw_calls() - few);
    table.row("10,000 particles among 100 birds", "The birds alone", measured, "1");
}

pub fn on_gpu(table: &mut Table) {
    const SIZE: [u32; 2] = [1920, 1080];
    let Some(gpu) = &Gpu::open().filter(|gpu| gpu.info.device_type != wgpu::DeviceType::Cpu) else {
        return table.row("Whole frames", "", "not measured: no real GPU", "");
    };
    let beside = format!("{}, {}", gpu.info.name, gpu.info.backend);
    for count in [10_000, 100_000] {
        let measured = whole_frames(gpu, Game::new(gpu, birds(), is_bird, count, SIZE));
        table.row(&format!("Whole frames of {count} birds"), &beside, measured, "");
        let bestiary = Runtime::builder().pack(BESTIARY);
        let measured = whole_frames(gpu, Game::new(gpu, bestiary, |id| id.starts_with("bestiary:"), count, SIZE));
        table.row(&format!("Whole frames of {count} mobs of the bestiary"), &beside, measured, "");
    }
}

/// The median over ticks of each figure's mean over a tick's frames.
fn typical<const N: usize>(mut frame: impl FnMut() -> [f64; N]) -> [f64; N] {
    let mut tick = || Vec::from_iter((0..FRAMES_A_TICK).map(|_| frame()));
    let ticks: Vec<_> = (0..30).map(|_| tick()).collect();
    std::array::from_fn(|at| {
        let means = ticks.iter().map(|frames| frames.iter().map(|frame| frame[at]).sum::<f64>() / frames.len() as f64);
        percentile(means.collect(), 0.5)
    })
}

fn whole_frames(gpu: &Gpu, mut game: Game) -> String {
    let [world, posing, uploading, device] = typical(|| {
        let frame = game.frame();
        let device = time(|| gpu.wait(Some(gpu.queue.submit([frame.commands]))));
        [frame.world, frame.posing, frame.uploading, device]
    });
    // As a window does it: the next frame is made while the device draws this one.
    let mut last = gpu.queue.submit([]);
    let [whole] = typical(|| {
        [time(|| {
            let next = gpu.queue.submit([game.frame().commands]);
            gpu.wait(Some(std::mem::replace(&mut last, next)));
        })]
    });
    game.assert_all_were_drawn();
    format!(
        "**{whole:.1} ms**: world {world:.1}, posing {posing:.1}, uploading {uploading:.1}, device {device:.1}; {} draw calls",
        game.renderer.draw_calls()
    )
}
