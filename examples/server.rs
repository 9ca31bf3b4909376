//! A server with no GPU: it runs a pack's mob, finds its parts and shoots it.
//!
//! `cargo run --example server --no-default-features`

use mobsmith::glam::Vec3;
use mobsmith::stature::Body;
use mobsmith::{EntityState, Hit, Host, HostModule, Runtime, Value};

/// This world holds one entity. Scripts reach it through `Host`.
struct World(EntityState);

impl Host for World {
    fn entity(&self, id: u64) -> Option<&EntityState> {
        (self.0.id == id).then_some(&self.0)
    }
    fn entity_mut(&mut self, id: u64) -> Option<&mut EntityState> {
        (self.0.id == id).then_some(&mut self.0)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let weather = HostModule::new("weather").function("wind", |_| Ok(Value::Number(0.5)));
    let mut runtime =
        Runtime::builder().pack(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/pack")).module(weather).build()?;
    runtime.diagnostics().for_each(|problem| eprintln!("{problem}"));
    let content = runtime.content().clone();
    let kind = content.entity_type("example:sprout").ok_or("the pack has no sprout")?;
    let mut world = World(content.spawn(1, kind.id()).ok_or("the sprout did not spawn")?);

    for _ in 0..20 {
        world.0.age += 1.0;
        runtime.tick(&mut world, &[1]);
        runtime.advance(0.05, std::slice::from_ref(&world.0));
    }
    let posed = runtime.pose(&world.0).ok_or("the sprout has no model")?;
    println!("the tip of its leaf is at {:.2}", posed.locator("tip").ok_or("no such locator")?.translation);

    let body = Body::new(world.0.position, world.0.yaw, kind.size(), world.0.stature());
    let region = body.cast(Vec3::new(0.0, 0.7, 5.0), Vec3::NEG_Z, 10.0).and_then(|hit| hit.region).ok_or("missed")?;
    let (tag, mut hit) = (region.tag().clone(), Hit::new(1, 2.0 * region.multiplier()));
    runtime.hurt(&mut world, &mut hit);
    println!("a shot to the {tag} does {} damage", hit.damage);
    Ok(())
}
