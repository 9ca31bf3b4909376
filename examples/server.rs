//! A server with no GPU: it runs a pack's mob, trades events with it, finds its parts and shoots it.
//!
//! `cargo run --example server --no-default-features`

use mobsmith::glam::Vec3;
use mobsmith::stature::Body;
use mobsmith::{Call, EntityState, Event, Hit, Host, HostError, HostModule, HostValue, Runtime, Value};

/// This world holds one entity. Scripts reach it through `Host`.
struct World {
    sprout: EntityState,
    rainfall: f64,
}

impl Host for World {
    fn entity(&self, id: u64) -> Option<&EntityState> {
        (self.sprout.id == id).then_some(&self.sprout)
    }
    fn entity_mut(&mut self, id: u64) -> Option<&mut EntityState> {
        (self.sprout.id == id).then_some(&mut self.sprout)
    }
    /// Answers `weather.rain(millimetres)`. With more actions, match on `call.name`.
    fn call(&mut self, call: &Call) -> Result<HostValue, HostError> {
        let amount = call.arguments.first().and_then(|amount| amount.as_plain()?.as_number());
        self.rainfall += amount.ok_or_else(|| HostError::new("`weather.rain` takes a number"))?;
        Ok(self.rainfall.into())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let weather = HostModule::new("weather").function("wind", |_| Ok(Value::Number(0.5))).action("rain");
    let mut runtime =
        Runtime::builder().pack(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/pack")).module(weather).build()?;
    runtime.diagnostics().for_each(|problem| eprintln!("{problem}"));
    let content = runtime.content().clone();
    let kind = content.entity_type("example:sprout").ok_or("the pack has no sprout")?;
    let mut world = World { sprout: content.spawn(1, kind.id()).ok_or("the sprout did not spawn")?, rainfall: 0.0 };
    runtime.spawned(&mut world, 1);
    println!("the sprout called down {} mm of rain", world.rainfall);

    let mut harvest = Event::new("host:harvest").about(1);
    runtime.emit(&mut world, &mut harvest);
    println!("an early harvest is {}", if harvest.cancelled { "refused" } else { "allowed" });

    for _ in 0..20 {
        world.sprout.age += 1.0;
        runtime.tick(&mut world, &[1]);
        runtime.advance(0.05, std::slice::from_ref(&world.sprout));
        for event in runtime.take_emitted() {
            println!("tick {}: heard {}", runtime.time(), event.name);
        }
    }
    let posed = runtime.pose(&world.sprout).ok_or("the sprout has no model")?;
    println!("the tip of its leaf is at {:.2}", posed.locator("tip").ok_or("no such locator")?.translation);

    let body = Body::new(world.sprout.position, world.sprout.yaw, kind.size(), world.sprout.stature());
    let region = body.cast(Vec3::new(0.0, 0.7, 5.0), Vec3::NEG_Z, 10.0).and_then(|hit| hit.region).ok_or("missed")?;
    let (tag, mut hit) = (region.tag().clone(), Hit::new(1, 2.0 * region.multiplier()));
    runtime.hurt(&mut world, &mut hit);
    println!("a shot to the {tag} does {} damage", hit.damage);
    Ok(())
}
