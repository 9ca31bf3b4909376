//! A frame of 10,000 birds through the plugin, beside the library's own. Bevy's rendering is left out.

#[path = "../../race.rs"]
mod race;

use bevy::prelude::*;
use bevy_mobsmith::mobsmith::Runtime;
use bevy_mobsmith::{Mob, MobSystems, MobsmithPlugin};
use race::{BIRDS, COUNT};
use std::time::{Duration, Instant};

/// When the plugin's systems last started, and their time so far.
#[derive(Resource)]
struct Stopwatch(Instant, Duration);

fn main() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default())).init_asset::<Mesh>().init_asset::<Image>();
    app.add_plugins(MobsmithPlugin::from(Runtime::builder().pack(BIRDS)));
    app.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)));
    let walk = |mut birds: Query<&mut Transform, With<Mob>>| {
        for mut bird in &mut birds {
            bird.translation.z += 0.06;
            bird.rotate_y(0.01);
        }
    };
    let (start, stop) = (
        |mut watch: ResMut<Stopwatch>| watch.0 = Instant::now(),
        |mut watch: ResMut<Stopwatch>| watch.1 = watch.0.elapsed(),
    );
    app.insert_resource(Stopwatch(Instant::now(), Duration::ZERO)).add_systems(Update, walk);
    app.add_systems(PostUpdate, (start.before(MobSystems::Scripts), stop.after(MobSystems::Posing)));
    app.world_mut().spawn_batch((0..COUNT).map(|_| (Mob("birds:lua"), InheritedVisibility::VISIBLE)));
    let mut in_bevy = || {
        app.update();
        app.world().resource::<Stopwatch>().1
    };

    race::report("Bevy", &mut in_bevy);
}
