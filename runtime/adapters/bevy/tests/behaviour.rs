//! Scripts and Bevy's entities, with nothing drawn.

mod support;

use bevy::prelude::*;
use bevy_mobsmith::mobsmith::navigation::{Voxel, Voxels};
use bevy_mobsmith::mobsmith::{Value, glam};
use bevy_mobsmith::{Died, FromScripts, Hurt, Mob, MobPlayer, Mobs, OnLocator, OwnMovement, ToScripts};
use support::{Game, mob};

fn server(script: &str) -> Game {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin));
    Game::new(app, script)
}

fn place(game: &Game, entity: Entity) -> Transform {
    game.app.world().get::<GlobalTransform>(entity).unwrap().compute_transform()
}

#[test]
fn a_mob_walks_smoothly_to_where_its_script_sends_it() {
    let script =
        "Entities.define('a', { speed = 0.15, tick = function(a) assert(a.age % 1 == 0) a:moveTo(3, 0, 0) end })";
    let mut game = server(&mob("", script));
    let [walker, held] =
        [game.app.world_mut().spawn(Mob("demo:a")).id(), game.app.world_mut().spawn((Mob("demo:a"), OwnMovement)).id()];
    game.run(20);
    for _ in 0..9 {
        let before = place(&game, walker).translation.x;
        game.run(1);
        assert!((place(&game, walker).translation.x - before - 0.05).abs() < 0.005);
    }
    assert!((game.mobs().state(walker).unwrap().limb_amount - 0.6).abs() < 0.05);
    game.run(90);
    assert!(
        place(&game, walker).translation.abs_diff_eq(Vec3::X * 3.0, 0.02) && place(&game, walker).forward().x > 0.99
    );
    assert_eq!((place(&game, held), game.mobs().destination(held)), (Transform::IDENTITY, Some(Vec3::X * 3.0)));
    assert_eq!(game.mobs().state(held).unwrap().limb_amount, 0.0);
}

#[test]
fn a_goal_chases_the_player_round_the_games_wall() {
    struct Wall;
    impl Voxels for Wall {
        fn voxel(&self, at: glam::IVec3) -> Voxel {
            if at.y < 0 || at.x == 2 && at.z.abs() < 3 && at.y < 4 { Voxel::FULL } else { Voxel::Open }
        }
    }
    let script = "Entities.define('a', { speed = 0.2, tick = function(a)
        local player = world.players()[1]
        if #world.near(a, 1.6) > 0 then player:damage(30, a) else a:pathTo(player) end
      end })";
    let mut game = server(&mob("", script));
    game.app.world_mut().resource_mut::<Mobs>().set_terrain(Wall);
    let chaser = game.app.world_mut().spawn((Mob("demo:a"), Transform::from_xyz(0.5, 0.0, 0.5))).id();
    let player = game.app.world_mut().spawn((MobPlayer, Transform::from_xyz(5.5, 0.0, 0.5))).id();
    game.app.add_observer(move |died: On<Died>, mut commands: Commands| {
        assert_eq!((died.entity, died.attacker), (player, Some(chaser)));
        commands.entity(player).insert(Name::new("fallen"));
    });
    let mut widest = 0f32;
    game.run_until("the player's death", |game| {
        widest = widest.max(place(game, chaser).translation.z.abs());
        game.app.world().get::<Name>(player).is_some()
    });
    assert!(widest > 2.0);
    game.run(90);
    assert_eq!(game.mobs().state(player).unwrap().health, 0.0);
}

#[test]
fn events_and_calls_cross_both_ways() {
    #[derive(Resource, Default)]
    struct Heard(Vec<(String, Option<Entity>, Value)>);
    let script = "local game = require('host:game')
      Entities.define('a', { hurt = function(a, hit) hit.damage *= 2 end, on = {
        ['host:poke'] = function(a, event) a:emit('demo:ouch', event.data + event.player.x + game.shout()) end,
        death = function(a) world.spawn('a', { x = 7, yaw = 90 }) end } })";
    let mut game = server(&mob("", script));
    game.app.init_resource::<Heard>().add_observer(|event: On<FromScripts>, mut heard: ResMut<Heard>| {
        heard.0.push((event.name.to_string(), event.entity, event.data.clone()));
    });
    let world = game.app.world_mut();
    world.resource_mut::<Mobs>().on_call(|call, commands| {
        commands.spawn(Name::new(call.name.to_owned()));
        Ok(100.into())
    });
    let (first, player) =
        (world.spawn(Mob("demo:a")).id(), world.spawn((MobPlayer, Transform::from_xyz(20.0, 0.0, 0.0))).id());
    world.trigger(ToScripts::new("host:poke").about(first).with_data(3).with_entity("player", player));
    world.trigger(Hurt::new(first, 10.0).by(player));
    game.run(75);
    let world = game.app.world_mut();
    assert_eq!(world.resource::<Heard>().0, [("demo:ouch".into(), Some(first), 123.into())]);
    assert!(world.query::<&Name>().iter(world).any(|name| name.as_str() == "shout"));
    let (second, at) = world
        .query_filtered::<(Entity, &Transform), With<Mob>>()
        .single(world)
        .map(|(entity, at)| (entity, *at))
        .unwrap();
    assert!(second != first && at.translation.x == 7.0 && at.forward().x < -0.99, "{at:?}");
    world.despawn(second);
    assert!(game.mobs().state(second).is_none() && game.mobs().state(player).is_some());
}

#[test]
fn a_child_rides_on_a_locator_through_a_reload() {
    let mut game = server(&mob("", ""));
    let transform = Transform::from_xyz(10.0, 0.0, 0.0).looking_to(Vec3::X, Vec3::Y).with_scale(Vec3::splat(2.0));
    let platform = game.app.world_mut().spawn(Transform::from_xyz(0.0, 5.0, 0.0)).id();
    let carrier = game.app.world_mut().spawn((Mob(String::from("demo:a")), transform, ChildOf(platform))).id();
    let rider = game.app.world_mut().spawn((OnLocator("nose"), ChildOf(carrier))).id();
    game.run(1);
    assert!(
        place(&game, rider).translation.abs_diff_eq(Vec3::new(10.5, 6.0, 0.0), 1e-4)
            && place(&game, rider).forward().x > 0.999
    );
    assert_eq!(game.mobs().state(carrier).unwrap().position.y, 5.0);

    game.save(&mob("self.body.xRot = math.pi / 2", "Entities.define('a', { data = { new = true } })"));
    game.run_until("the reload", |game| place(game, rider).forward().y < -0.999);
    assert!(place(&game, rider).translation.abs_diff_eq(Vec3::new(11.0, 4.5, 0.0), 1e-4));
    assert_eq!(game.mobs().state(carrier).unwrap().data.get("new"), Some(&true.into()));
}

#[test]
fn a_mob_faces_and_tilts_as_its_transform_does() {
    let mut game = server(&mob("", ""));
    let entity = game.app.world_mut().spawn(Mob("demo:a")).id();
    for degrees in (-175..180).step_by(10).chain([-90, 0, 90]) {
        let is_tilted = degrees % 3 == 1;
        let tilt = Quat::from_rotation_x(if is_tilted { 0.5 } else { 0.0 });
        game.app.world_mut().get_mut::<Transform>(entity).unwrap().rotation =
            Quat::from_rotation_y((180.0 - degrees as f32).to_radians()) * tilt;
        game.run(1);
        let state = game.mobs().state(entity).unwrap();
        assert!((state.yaw - degrees as f32).abs() < 1e-3, "{} for {degrees}", state.yaw);
        assert_eq!(state.rotation().is_some(), is_tilted);
    }
}

#[test]
fn a_player_that_stops_being_a_mob_is_still_a_player() {
    let mut game = server(&mob("", "Events.on('tick', function() Events.emit('demo:count', #world.players()) end)"));
    #[derive(Resource, Default)]
    struct Count(Value);
    game.app.init_resource::<Count>();
    game.app.add_observer(|event: On<FromScripts>, mut count: ResMut<Count>| count.0 = event.data.clone());
    let player = game.app.world_mut().spawn((Mob("demo:a"), MobPlayer)).id();
    game.run(10);
    game.app.world_mut().entity_mut(player).remove::<Mob>();
    game.run(10);
    assert_eq!(game.app.world().resource::<Count>().0, 1.into());
    game.app.world_mut().entity_mut(player).insert(Mob("demo:a"));
    game.app.world_mut().despawn(player);
    game.run(10);
    assert_eq!(game.app.world().resource::<Count>().0, 0.into());
}
