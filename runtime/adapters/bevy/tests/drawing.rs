//! Mobs as Bevy draws them, off screen. It needs a GPU adapter, for which a software one serves.

mod support;

use bevy::camera::{RenderTarget, ScalingMode};
use bevy::core_pipeline::core_3d::{AlphaMask3d, Transparent3d};
use bevy::core_pipeline::prepass::{DepthPrepass, MotionVectorPrepass, NormalPrepass};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::render_phase::{ViewBinnedRenderPhases, ViewSortedRenderPhases};
use bevy::render::render_resource::{TextureFormat, TextureUsages};
use bevy::render::{RenderApp, RenderPlugin};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_mobsmith::Mob;
use support::{Game, mob};

/// Pixels a side, which show 4 blocks from above. The sun is low in the west, so shadows fall to the right.
const SIDE: usize = 64;

#[derive(Resource, Default)]
struct Picture(Vec<u8>);

fn studio(script: &str) -> (Game, Entity) {
    let mut app = App::new();
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
    app.add_plugins(plugins.disable::<WinitPlugin>()).init_resource::<Picture>();
    let mut game = Game::new(app, script);
    let world = game.app.world_mut();
    let mut target = Image::new_target_texture(SIDE as u32, SIDE as u32, TextureFormat::Rgba8UnormSrgb, None);
    target.texture_descriptor.usage |= TextureUsages::COPY_SRC;
    let target = world.add_asset(target);
    world
        .spawn(Readback::texture(target.clone()))
        .observe(|read: On<ReadbackComplete>, mut picture: ResMut<Picture>| picture.0.clone_from(&read.data));
    let lens = OrthographicProjection {
        scaling_mode: ScalingMode::Fixed { width: 4.0, height: 4.0 },
        far: 20.0,
        ..OrthographicProjection::default_3d()
    };
    let above = Transform::from_xyz(0.0, 8.0, 0.0).looking_at(Vec3::ZERO, Vec3::NEG_Z);
    let plain = (Tonemapping::None, DebandDither::Disabled, Msaa::Off);
    let camera = world
        .spawn((Camera3d::default(), Projection::from(lens), RenderTarget::Image(target.into()), above, plain))
        .id();
    let sun = DirectionalLight { shadow_maps_enabled: true, illuminance: 3000.0, ..default() };
    world.insert_resource(bevy::light::DirectionalLightShadowMap { size: 512 });
    let cascades = bevy::light::CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 10.0, ..default() };
    world.spawn((sun, cascades.build(), Transform::from_xyz(-2.45, 1.0, 0.0).looking_at(Vec3::ZERO, Vec3::Y)));
    let (ground, chalk) =
        (world.add_asset(Plane3d::new(Vec3::Y, Vec2::splat(4.0))), world.add_asset::<StandardMaterial>(Color::WHITE));
    world.spawn((Mesh3d(ground), MeshMaterial3d(chalk)));
    (game, camera)
}

/// The middle row, with a letter for each quarter of a block: `r`, `g` or `b` for a strong colour, `p` for a pale red, `.`
/// for lit ground and `#` for shadow.
fn row(game: &Game) -> String {
    let picture = &game.app.world().resource::<Picture>().0;
    let letter = |at: usize| match *picture.get(4 * (SIDE * SIDE / 2 + 4 * at + 2)..)?.first_chunk()? {
        [120..=255, ..40, ..40] => Some('r'),
        [..40, 120..=255, ..40] => Some('g'),
        [..40, ..40, 120..=255] => Some('b'),
        [r, g, _] if r > g.saturating_add(25) => Some('p'),
        [120..=255, _, _] => Some('.'),
        _ => Some('#'),
    };
    (0..SIDE / 4).filter_map(letter).collect()
}

#[track_caller]
fn assert_shows(game: &mut Game, wanted: &str) {
    let mut last = String::new();
    game.run_until(wanted, |game| {
        if std::mem::replace(&mut last, row(game)) != last {
            println!("{last}");
        }
        last == wanted
    });
}

/// Of the camera's main passes. Bevy draws each bin, and each run of equal items that blend, with one call.
fn draw_calls(game: &Game) -> usize {
    let world = game.app.sub_app(RenderApp).world();
    let bins = world.resource::<ViewBinnedRenderPhases<AlphaMask3d>>().values().map(|phase| {
        let sets = phase.multidrawable_meshes.len();
        sets + phase.batchable_meshes.len()
            + phase.unbatchable_meshes.values().map(|bin| bin.entities.len()).sum::<usize>()
    });
    let runs = world.resource::<ViewSortedRenderPhases<Transparent3d>>().values().map(|phase| {
        let (mut calls, mut next) = (0, 0);
        while let Some((_, item)) = phase.items.get_index(next) {
            (calls, next) = (calls + usize::from(!item.batch_range.is_empty()), next + item.batch_range.len().max(1));
        }
        calls
    });
    bins.chain(runs).sum()
}

/// One test, since each app opens the device and compiles every shader.
#[test]
fn a_mob_is_lit_shadowed_layered_instanced_and_reloaded() {
    let red = "paint('entity/a', '#ff0000')";
    let (mut game, camera) = studio(&mob("", red));
    let first = game.app.world_mut().spawn((Mob("demo:a"), Transform::from_xyz(-0.25, 0.0, 0.0))).id();
    assert_shows(&mut game, "......rr####....");

    game.save(&mob("self.body.x = 8", "paint('entity/a', '#00ff00')"));
    assert_shows(&mut game, "....gg####......");
    game.app.world_mut().entity_mut(first).insert(Transform::from_xyz(-0.25, 0.0, 0.0).looking_to(Vec3::Z, Vec3::Y));
    assert_shows(&mut game, "........gg####..");

    game.app.world_mut().entity_mut(camera).insert((DepthPrepass, NormalPrepass, MotionVectorPrepass));
    game.save(&mob("", &format!("{red} renderer:addLayer({{ texture = paint('entity/coat', '#0000ff') }})")));
    assert_shows(&mut game, "......bb####....");
    game.app.world_mut().entity_mut(first).insert(Visibility::Hidden);
    assert_shows(&mut game, "................");

    game.app.world_mut().entity_mut(first).insert(Visibility::Inherited);
    game.save(&mob("", "paint('entity/a', '#ff000060') renderer:setMaterial({ blend = 'translucent', cull = true })"));
    assert_shows(&mut game, "......pp........");

    game.save(&mob(
        "",
        &format!("{red} renderer:addLayer({{ texture = paint('entity/coat', '#ff000060'), blend = 'translucent' }})"),
    ));
    assert_shows(&mut game, "......rr####....");
    let alone = draw_calls(&game);
    let crowd = (0..10_000)
        .map(|index| (Mob("demo:a"), Transform::from_xyz(if index == 9_999 { 1.75 } else { 50.0 }, 0.0, 0.0)));
    game.app.world_mut().spawn_batch(crowd);
    assert_shows(&mut game, "......rr####..rr");
    assert_eq!((alone, draw_calls(&game)), (2, 2));
}
