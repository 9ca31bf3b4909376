//! Entities and packs, from a server to a client.

use super::fixture::{builder, demo, files_of, limits, load, script, spawn};
use crate::support::{Scratch, mob, seeded};
use mobsmith::glam::{Quat, Vec3};
use mobsmith::net::{DecodeError, decode_entities, encode_entities, encode_packs};
use mobsmith::pack::{MemoryFiles, PackSource, ReceivedPacks};
use mobsmith::stature::Transition;
use mobsmith::world::World;
use mobsmith::{EntityState, PartPose, PlayingClip, Runtime, Value};
use proptest::prelude::*;
use std::io::Write;

tests![
    a_client_follows_a_whole_world,
    every_detail_arrives,
    a_walking_entity_takes_under_24_bytes,
    a_bad_message_is_an_error,
    a_message_of_this_release_stays_readable,
    a_client_runs_what_the_server_runs,
    single_files_and_overrides_arrive_as_they_run,
    an_archive_in_memory_loads,
    lerp_goes_the_short_way,
];

/// Apart from rounding, as it is drawn.
#[track_caller]
fn assert_alike(runtime: &mut Runtime, sent: &[EntityState], got: &[EntityState]) {
    assert_eq!(sent.len(), got.len());
    for (sent, got) in sent.iter().zip(got) {
        assert_eq!(
            (sent.id, &sent.kind, &sent.data, sent.state(), sent.name()),
            (got.id, &got.kind, &got.data, got.state(), got.name())
        );
        assert!(sent.position.abs_diff_eq(got.position, 0.001) && sent.stature() == got.stature());
        let [sent, got] = [sent, got].map(|entity| runtime.pose(entity).unwrap());
        for (sent, got) in sent.parts().zip(got.parts()) {
            assert!(sent.matrix.abs_diff_eq(got.matrix, 0.03), "{sent:?}\n{got:?}");
        }
    }
}

fn a_client_follows_a_whole_world() {
    let [mut server, mut client] = [(); 2].map(|()| Runtime::builder().pack(PackSource::bundled()).build().unwrap());
    let mut world = World::meadow(server.content().clone(), 1);
    let commands = [
        (0, "spawn king 1 0 0 6"),
        (1, "spawn cairnwarden 2"),
        (2, "spawn pipwick 3"),
        (3, "lua @barrow world.near(player, 99, { type = 'king' })[1]:emit('barrow:gong', { player = player.id })"),
        (20, "stature set @e[type=cairnwarden] 2 30"),
        (50, "kill @e[type=pipwick]"),
    ];
    // What both ends have had, by tick. Two of three messages are lost, and each is made against the last to arrive.
    let (mut acknowledged, mut known) = (Vec::new(), Vec::new());
    for tick in 0..120 {
        commands
            .iter()
            .filter(|(at, _)| *at == tick)
            .for_each(|(_, command)| drop(world.command(&mut server, command).unwrap()));
        world.tick(&mut server);
        let message = encode_entities(world.settled(), &acknowledged);
        if tick % 3 == 0 {
            (known, acknowledged) =
                (decode_entities(&message, &known, client.content()).unwrap(), world.settled().to_vec());
            assert_alike(&mut client, &acknowledged, &known);
        }
    }
}

fn detailed(runtime: &Runtime) -> EntityState {
    let mut entity = spawn(runtime, EntityState::MAX_ID, "demo:a");
    (entity.position, entity.health, entity.young) = (Vec3::new(1e7, -0.5, 3.25), 0.125, true);
    entity.set_exact_age(1e9 + 1.0);
    entity.set_state(Some(&"cross".into()), 9);
    entity.set_name(Some("Ünal"));
    entity.set_last_hit(Some("head"));
    entity.data.set("list", vec![Value::from(0.1), "two".into()]);
    entity.set_variable("query.is_sitting", true);
    entity.stature_mut().set_factor("body", Vec3::splat(2.0), Transition::over(10)).unwrap();
    entity.stature_mut().advance(4.0);
    entity.clips_mut().push(PlayingClip::new("demo:nod", 0.3));
    entity.set_part("body", PartPose::default(), 0.5);
    entity.set_rotation(Some(Quat::from_xyzw(0.0, 0.0, 1.0, 0.0)));
    entity
}

fn every_detail_arrives() {
    let runtime = script(&mob("a", "", ""));
    let full = vec![detailed(&runtime)];
    let steps = [
        vec![],
        full.clone(),
        vec![EntityState::new(full[0].id, "demo:a")],
        full,
        vec![EntityState::new(0, "no:such")],
        vec![],
    ];
    for pair in steps.windows(2) {
        assert_eq!(
            decode_entities(&encode_entities(&pair[1], &pair[0]), &pair[0], runtime.content()).unwrap(),
            pair[1]
        );
    }
}

fn a_walking_entity_takes_under_24_bytes() {
    let clip = "Clips.define('nod', { loop = true, length = 1 })
        Entities.define('a', { speed = 0.2, state = 'idle', states = { idle = {} }, data = { name = 'long enough' },
          on = { spawn = function(a) a:play('nod') end }, tick = function(a) a:moveTo(a.id * 1000, 0, 99999) end })";
    let mut runtime = script(&(mob("a", "", "") + clip));
    let mut world = World::flat(runtime.content().clone());
    world.command(&mut runtime, "spawn a 100").unwrap();
    for tick in 0..20 {
        let before = world.settled().to_vec();
        world.tick(&mut runtime);
        let bytes = encode_entities(world.settled(), &before).len();
        assert!(tick == 0 || (500..2400).contains(&bytes), "{bytes}");
    }
    let still = world.settled();
    assert_eq!(encode_entities(still, still).len(), 8);
}

fn a_bad_message_is_an_error() {
    let mut runtime = script(&mob("a", "", ""));
    let (content, entities) = (runtime.content().clone(), [detailed(&runtime), EntityState::new(2, "demo:a")]);
    let message = encode_entities(&entities, &[]);
    let decode = |bytes: &[u8]| decode_entities(bytes, &[], &content);
    (0..message.len())
        .for_each(|end| assert!(matches!(decode(&message[..end]), Err(DecodeError::Damaged(_))), "{end}"));
    assert!(matches!(decode(&[&message[..], &[0]].concat()), Err(DecodeError::Damaged(_))));
    assert_eq!(decode(&[&[message[0], 2], &message[2..]].concat()), Err(DecodeError::Newer(2)));
    assert!(decode(&encode_packs(&content, None)).unwrap_err().to_string().contains("another kind"));
    assert_eq!(decode_entities(&message, &entities, &content), Err(DecodeError::WrongBaseline));
    let tight: [fn(&mut mobsmith::Limits); 3] =
        [|l| l.message_bytes = 100, |l| l.message_entities = 1, |l| l.entity_data = 8];
    for change in tight {
        let small = Runtime::builder().limits(limits(change)).build().unwrap();
        assert!(matches!(decode_entities(&message, &[], small.content()), Err(DecodeError::TooLarge(_))));
    }

    let runtime = std::cell::RefCell::new(&mut runtime);
    let changes = prop::collection::vec((6..message.len(), any::<u8>()), 1..4);
    let check = |changes: Vec<(usize, u8)>| {
        let mut bytes = message.clone();
        changes.into_iter().for_each(|(at, byte)| bytes[at] = byte);
        for entity in decode(&bytes).unwrap_or_default() {
            prop_assert!(entity.position.is_finite() && entity.id <= EntityState::MAX_ID);
            runtime.borrow_mut().pose(&entity);
        }
        Ok(())
    };
    seeded(2000).run(&changes, check).unwrap();
}

fn a_message_of_this_release_stays_readable() {
    let runtime = script(&mob("a", "", ""));
    let stored = include_bytes!("../fixtures/entities-1.bin");
    assert_eq!(decode_entities(stored, &[], runtime.content()).unwrap(), [detailed(&runtime)]);
}

fn a_client_runs_what_the_server_runs() {
    let padding = format!("--{}", "x".repeat(10_000));
    let files = demo(&[("scripts/a.lua", &mob("a", "", "")), ("lib/long.lua", &padding), ("tests/a.test.lua", "")]);
    let (mut server, packs) = (load(&[&files]), ReceivedPacks::new());
    let mut client = Runtime::builder().pack(packs.clone()).build().unwrap();
    let send = |client: &mut Runtime, message: &[u8]| {
        let digest = packs.receive(message, client.content().limits())?;
        client.reload();
        assert_eq!(client.content().digest(), digest);
        Ok::<_, DecodeError>(Vec::from_iter(client.content().entity_ids().map(ToString::to_string)))
    };
    let first = server.content().clone();
    assert_ne!(first.digest(), client.content().digest());

    // A save that the server refuses is not what it runs, or sends.
    files.write("scripts/a.lua", "syntax error");
    assert!(!server.reload().unwrap().refused.is_empty());
    assert_eq!(server.content().digest(), first.digest());
    assert_eq!(send(&mut client, &encode_packs(server.content(), None)).unwrap(), ["demo:a"]);

    files.write("scripts/a.lua", mob("b", "", ""));
    server.reload();
    let change = encode_packs(server.content(), Some(&first));
    assert!(change.len() < 1000 && server.content().digest() != first.digest());
    assert!(send(&mut client, &change[..change.len() - 1]).is_err());
    assert_eq!(send(&mut client, &change).unwrap(), ["demo:b"]);
    assert_eq!(send(&mut client, &change), Err(DecodeError::WrongBaseline));
    let names: Vec<_> = client.content().packs().last().unwrap().files().map(|(path, _)| path).collect();
    assert_eq!(names, ["lib/long.lua", "pack.json", "scripts/a.lua"]);

    let mut climbs = encode_packs(server.content(), None);
    let at = climbs.windows(8).position(|bytes| bytes == b"lib/long").unwrap();
    climbs[at..at + 8].copy_from_slice(b"lib/../a");
    assert!(send(&mut client, &climbs).unwrap_err().to_string().contains("path"));
}

fn single_files_and_overrides_arrive_as_they_run() {
    let scratch = Scratch::new();
    let (base, top) = (
        demo(&[("scripts/a.lua", &mob("a", "", ""))]),
        files_of("top", "", &[("overrides/demo/scripts/a.lua", &mob("b", "", ""))]),
    );
    let model = include_bytes!("../fixtures/every-format/models/entity/kite.bbmodel");
    let singles = [scratch.write("one.lua", mob("c", "", "")), scratch.write("kite.bbmodel", model)];
    let server =
        builder(&[&base, &top]).pack(&singles[0]).pack(&singles[1]).pack(PackSource::bundled()).build().unwrap();
    let packs = ReceivedPacks::new();
    packs.receive(&encode_packs(server.content(), None), server.content().limits()).unwrap();
    let client = Runtime::builder().pack(packs).build().unwrap();
    assert_eq!(client.content().digest().to_string(), server.content().digest().to_string());
    assert!(
        client.content().entity_ids().eq(server.content().entity_ids())
            && client.content().entity_type("demo:b").is_some()
    );
    assert!(client.content().geometry_ids().eq(server.content().geometry_ids()));
}

fn an_archive_in_memory_loads() {
    let zip = |id: &str| {
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        zip.start_file("scripts/a.lua", zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(mob(id, "", "").as_bytes()).unwrap();
        zip.finish().unwrap().into_inner()
    };
    let files = MemoryFiles::new();
    files.write("two.mcpack", zip("b"));
    let sources =
        Runtime::builder().pack(PackSource::archive("one", zip("a"))).pack(PackSource::memory("more", files.clone()));
    let mut runtime = sources.build().unwrap();
    assert_eq!(super::fixture::entities(&runtime), ["one:a", "two:b"]);
    files.write("two.mcpack", &zip("c")[..40]);
    assert_eq!(runtime.reload().unwrap().refused, ["two"]);
    super::fixture::assert_reports(&runtime, "cannot read the archive");
    files.write("two.mcpack", zip("c"));
    runtime.reload();
    assert_eq!(super::fixture::entities(&runtime), ["one:a", "two:c"]);
}

fn lerp_goes_the_short_way() {
    let (mut before, mut next) = (EntityState::new(1, "demo:a"), EntityState::new(1, "demo:a"));
    (before.yaw, next.yaw, next.position.x, next.age, next.health) = (170.0, -170.0, 1.0, 1.0, 5.0);
    let shown = before.lerp(&next, 0.25);
    assert_eq!((shown.yaw.rem_euclid(360.0), shown.position.x, shown.age, shown.health), (175.0, 0.25, 0.25, 5.0));
    next.position.x = 50.0;
    assert_eq!(before.lerp(&next, 0.25).position.x, 50.0);
}
