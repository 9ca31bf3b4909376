//! `mobsmith bench`

use super::load::{Loaded, Packs};
use super::output::{self, Status};
use super::subject::find;
use crate::diagnostic::printable;
use crate::embed::MAX_THREADS;
use crate::{DrawList, EntityState, Runtime, View};
use anyhow::{Context, Result};
use clap::value_parser;
use glam::Vec3;
use serde_json::json;
use std::time::Instant;

const FRAME_SECONDS: f32 = 1.0 / 60.0;
/// Frames in which buffers grow and scripts are compiled. They are not timed.
const WARM_UP: u32 = 3;

/// Measure the CPU cost of a frame, from the entities' states to the bytes ready for the GPU
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mobsmith bench my_mobs --entity my_mobs:crab --count 10000\n  \
                        mobsmith bench my_mobs --entity crab --count 100000 --threads 4 --json")]
pub struct Bench {
    #[command(flatten)]
    packs: Packs,
    /// The entity type
    #[arg(long, value_name = "ID")]
    entity: String,
    /// How many of it walk about
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000_000))]
    count: u32,
    /// Frames to time
    #[arg(long, value_name = "N", default_value = "200", value_parser = value_parser!(u32).range(1..))]
    frames: u32,
    /// Threads that pose them
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u16).range(1..=MAX_THREADS as i64))]
    threads: u16,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Bench {
    pub fn run(self) -> Result<Status> {
        // The size of this crowd is the user's own choice, and all of it must be drawn.
        let limits = crate::Limits { draw_bytes: usize::MAX, ..crate::Limits::default() };
        let mut loaded = Loaded::new(self.packs.build(Runtime::builder().limits(limits).threads(self.threads.into()))?);
        let content = loaded.runtime.content().clone();
        let kind = find(&loaded, "entity", &self.entity, content.entity_ids())?;
        let crowd: Option<Vec<_>> = (1..=self.count).map(|id| content.spawn(id.into(), &kind)).collect();
        let mut crowd = crowd.with_context(|| format!("`{kind}` cannot be spawned"))?;
        let (mut list, mut times) = (DrawList::default(), Vec::new());
        let progress = output::progress("timing", self.frames as usize);
        for frame in 0..self.frames.saturating_add(WARM_UP) {
            walk(&mut crowd, frame);
            let start = Instant::now();
            loaded.runtime.advance(FRAME_SECONDS, &crowd);
            loaded.runtime.draw(&crowd, &View::all(), &mut list);
            let elapsed = start.elapsed();
            std::hint::black_box(&list);
            if frame >= WARM_UP {
                times.push(elapsed.as_nanos() as f64 / 1e6);
                progress.inc(1);
            }
        }
        drop(progress);
        loaded.settle(&kind)?;
        times.sort_by(f64::total_cmp);
        let [min, median, p99] = [0.0, 0.5, 0.99].map(|share| times[(times.len() as f64 * share) as usize]);
        let Self { count, frames, .. } = self;
        output::result(if self.json {
            json!({ "count": count, "frames": frames, "frame_ms": { "min": min, "median": median, "p99": p99 } })
                .to_string()
        } else {
            let (kind, each) = (printable(&kind), median * 1e6 / f64::from(count));
            format!(
                "{count} of {kind}, {frames} frames: min {min:.3} ms, median {median:.3} ms, p99 {p99:.3} ms ({each:.0} ns each)"
            )
        })?;
        Ok(Status::Success)
    }
}

/// Gives each entity inputs of its own, which change every frame.
fn walk(crowd: &mut [EntityState], frame: u32) {
    let (ticks, side) = (frame as f32 * FRAME_SECONDS * 20.0, crowd.len().isqrt().max(1));
    for (index, entity) in crowd.iter_mut().enumerate() {
        let own = (index as f64 * 0.618_033_988_75).fract() as f32;
        let sway = (ticks * 0.05 + own * 40.0).sin();
        entity.yaw = own * 360.0 + ticks;
        entity.velocity = Vec3::new(-entity.yaw.to_radians().sin(), 0.0, entity.yaw.to_radians().cos()) * 0.15;
        entity.position = Vec3::new((index % side) as f32, 0.0, (index / side) as f32) * 2.0 + entity.velocity * ticks;
        entity.limb_amount = 0.6 + 0.3 * sway;
        entity.limb_swing = own * 40.0 + ticks * 0.6;
        entity.age = own * 200.0 + ticks;
        (entity.head_yaw, entity.head_pitch) = (sway * 50.0, sway * (own * 60.0 - 30.0));
    }
}
