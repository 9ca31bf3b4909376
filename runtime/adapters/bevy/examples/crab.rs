//! A crab that walks about. Edit `examples/demo/scripts/crab.lua` while it runs.

use bevy::prelude::*;
use bevy_mobsmith::{Mob, MobsmithPlugin};

fn main() {
    let packs = MobsmithPlugin::new(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/demo"));
    App::new().add_plugins((DefaultPlugins, packs)).add_systems(Startup, setup).run();
}

fn setup(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>) {
    commands.spawn((Mob("demo:crab"), Transform::default()));

    let sand = materials.add(Color::srgb(0.85, 0.75, 0.55));
    commands.spawn((Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(30.0)))), MeshMaterial3d(sand)));
    let sun = DirectionalLight { shadow_maps_enabled: true, illuminance: 4000.0, ..default() };
    commands.spawn((sun, Transform::from_xyz(3.0, 5.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y)));
    let ambient = AmbientLight { brightness: 400.0, ..default() };
    commands.spawn((Camera3d::default(), ambient, Transform::from_xyz(0.0, 2.2, 3.6).looking_at(Vec3::ZERO, Vec3::Y)));
}
