//! World files.

use super::stage::{GIANT, Stage, assert_near, places};
use crate::support::{Scratch, wait_for};
use mobsmith::block::Side;
use mobsmith::glam::IVec3;
use mobsmith::world::{SaveError, SaveFile, World};
use mobsmith::{Host, Id, Value};
use std::io::{Read, Write};
use std::path::Path;
use std::time::Duration;

tests![
    a_version_1_save_loads,
    a_meadow_comes_back_as_it_was,
    a_load_lands_on_the_targets_of_easing,
    what_belongs_to_absent_packs_is_kept,
    a_damaged_or_newer_file_is_refused_and_left_alone,
    nonsense_under_a_good_checksum_is_refused,
    a_kill_or_a_full_disk_leaves_the_old_save_whole,
    a_save_that_cannot_be_written_says_so,
    autosave_writes_when_it_is_due,
    a_claimed_world_cannot_be_claimed_again,
    a_read_only_world_is_left_alone,
    a_save_goes_through_a_link,
    a_last_save_that_fails_goes_elsewhere,
    what_would_not_load_never_replaces_a_save,
    an_entity_with_the_most_factors_loads,
];

const VERSION_1: &[u8] = include_bytes!("../fixtures/saves/version-1.world");
const PACK: [(&str, &str); 3] = [
    GIANT,
    ("scripts/b.lua", "Blocks.define('b', { textures = { default = 'block/a' } })"),
    ("data/demo/stature/frames/f.json", r#"{"size": [1, 2], "scale": 2, "parts": {"torso": [2, 1, 1]}}"#),
];

fn load(stage: &mut Stage, path: &Path) -> Result<World, SaveError> {
    SaveFile::new(path).load(&mut stage.runtime).map(|world| world.expect("no file"))
}

fn saved_bytes(stage: &Stage) -> Vec<u8> {
    let scratch = Scratch::new();
    SaveFile::new(scratch.path("w")).save(&stage.world, &stage.runtime).unwrap();
    std::fs::read(scratch.path("w")).unwrap()
}

fn restored(stage: &mut Stage, bytes: &[u8]) -> Result<World, SaveError> {
    load(stage, &Scratch::new().write("w", bytes))
}

fn reopened(stage: &mut Stage) -> World {
    let bytes = saved_bytes(stage);
    restored(stage, &bytes).unwrap()
}

fn save(stage: &Stage, path: impl Into<std::path::PathBuf>) -> Result<(), SaveError> {
    SaveFile::new(path).save(&stage.world, &stage.runtime)
}

/// What the fixture holds.
fn assert_is_the_fixture(world: &World) {
    let (player, giant) = (world.player().unwrap(), world.entity(2).unwrap());
    assert_eq!((player.yaw(), player.is_flying(), player.selected()), (90.0, true, 2));
    assert_eq!(player.hotbar()[2], Some(Id::new("demo:b")));
    assert_eq!(world.block(IVec3::new(-1, 17, 3)), Ok(Some(("demo:b".into(), Side::West))));
    assert_near(giant.position, [4.0, 0.0, -6.5]);
    assert_eq!((giant.kind.as_str(), giant.health, giant.young), ("demo:giant", 98.0, true));
    assert_eq!((giant.name(), giant.data.get("mood")), (Some("Gog"), Some(&"sulky".into())));
    assert_eq!(giant.variables(), [("variable.awake".into(), true.into())]);
    let stature = giant.stature().unwrap();
    assert_near([stature.scale(), stature.factor("hat").y, stature.factor("body").x], [3.0, 4.0, 2.0]);
    assert_eq!(stature.held_item_scale(), 0.5);
}

fn a_version_1_save_loads() {
    let mut stage = Stage::with_player(&PACK);
    let mut world = restored(&mut stage, VERSION_1).unwrap();
    assert!(world.ticks() > 1 && stage.runtime.time() == world.ticks());
    assert_is_the_fixture(&world);
    assert_eq!(world.spawn(&"demo:giant".into(), Default::default()), Ok(4), "the id of the dead is not used again");
}

fn a_meadow_comes_back_as_it_was() {
    let mut stage = Stage::meadow(5, &PACK);
    stage.run("spawn giant 20");
    stage.run("setblock 3 30 3 b top");
    stage.tick(50);
    let bytes = saved_bytes(&stage);
    let mut loaded = restored(&mut stage, &bytes).unwrap();
    assert!(places(IVec3::new(-80, -16, 3), IVec3::new(79, 47, 3)).all(|at| loaded.block(at) == stage.world.block(at)));
    assert!(loaded.entities().map(|state| state.position).eq(stage.world.entities().map(|state| state.position)));
    assert_eq!(loaded.take_dirty_chunks().len(), stage.world.chunks().count());
    stage.world = loaded;
    assert!(saved_bytes(&stage) == bytes);
}

fn a_load_lands_on_the_targets_of_easing() {
    let mut stage = Stage::new(&PACK);
    let giant = stage.spawn("giant", [0.0; 3]);
    for rest in ["set @e 3 100", "part @e head 2 2 2 100", "frame apply @e f 100"] {
        stage.run(&format!("stature {rest}"));
    }
    stage.tick(5);
    stage.world = reopened(&mut stage);
    let stature = stage.stature(giant);
    assert_eq!((stature.scale(), stature.factor("head").x, stature.is_easing()), (6.0, 2.0, false));
}

fn what_belongs_to_absent_packs_is_kept() {
    let mut bare = Stage::new(&[]);
    bare.world = restored(&mut bare, VERSION_1).unwrap();
    let age = bare.world.entity(2).unwrap().age;
    bare.tick(40);
    assert_eq!(bare.world.entity(2).unwrap().age, age);
    assert_is_the_fixture(&restored(&mut Stage::with_player(&PACK), &saved_bytes(&bare)).unwrap());
}

fn a_damaged_or_newer_file_is_refused_and_left_alone() {
    let (mut stage, scratch) = (Stage::new(&[]), Scratch::new());
    let mut flipped = VERSION_1.to_vec();
    flipped[VERSION_1.len() / 2] ^= 4;
    let newer = [b"mobsmith world 3\n", &VERSION_1[17..]].concat();
    for (bytes, words) in [
        (&flipped[..], "damaged"),
        (&VERSION_1[..VERSION_1.len() - 1], "damaged"),
        (&VERSION_1[..17], "damaged"),
        (b"", "empty"),
        (b"my diary\n", "not a world"),
        (&newer, "version 3"),
    ] {
        let path = scratch.write("w", bytes);
        let errors = [load(&mut stage, &path).err(), SaveFile::new(&path).save(&stage.world, &stage.runtime).err()];
        assert!(errors.iter().all(|error| error.as_ref().is_some_and(|e| e.to_string().contains(words))), "{errors:?}");
        assert_eq!(std::fs::read(path).unwrap(), bytes);
    }
}

fn nonsense_under_a_good_checksum_is_refused() {
    let (mut stage, mut json) = (Stage::new(&[]), Vec::new());
    flate2::read::GzDecoder::new(&VERSION_1[17..]).read_to_end(&mut json).unwrap();
    for (pointer, value) in [
        ("/palette", "[]"),
        ("/radius", "-1"),
        ("/last_id", "18446744073709551615"),
        ("/chunks/0/at/0", "2147483647"),
        ("/chunks/0/runs", "[[0, 99999999999999]]"),
        ("/entities", "[]"),
        ("/entities/1/id", "1"),
        ("/entities/1/stature/scale", "0"),
    ] {
        let mut saved: serde_json::Value = serde_json::from_slice(&json).unwrap();
        *saved.pointer_mut(pointer).unwrap() = value.parse().unwrap();
        let mut zipped = flate2::write::GzEncoder::new(VERSION_1[..17].to_vec(), Default::default());
        write!(zipped, "{saved}").unwrap();
        assert!(matches!(restored(&mut stage, &zipped.finish().unwrap()), Err(SaveError::Damaged(..))), "{pointer}");
    }
}

/// Runs itself again under a limit on the size of files. Passing it kills a process, or fails its write as a full disk
/// would when the signal is ignored.
fn a_kill_or_a_full_disk_leaves_the_old_save_whole() {
    const TARGET: &str = "MOBSMITH_TEST_SAVE_TO";
    if let Some(path) = std::env::var_os(TARGET) {
        return assert!(matches!(save(&Stage::meadow(1, &[]), path), Err(SaveError::Write(..))));
    }
    for (trap, survives) in [("", false), ("trap '' XFSZ;", true)].into_iter().filter(|_| cfg!(unix)) {
        let scratch = Scratch::new();
        let path = scratch.write("w", VERSION_1);
        let script = format!("{trap} ulimit -c 0; ulimit -f 8; exec \"$@\" a_kill_or_a_full_disk_leaves");
        let mut child = std::process::Command::new("sh");
        child.args(["-c", &script, "sh"]).args(crate::support::starting(std::env::current_exe().unwrap()));
        let ran = child.env(TARGET, &path).env("MOBSMITH_TEST_ALL", "1").output().unwrap();
        assert_eq!(ran.status.code(), survives.then_some(0), "{ran:?}");
        assert_eq!(std::fs::read(&path).unwrap(), VERSION_1);
        let files = std::fs::read_dir(scratch.path("")).unwrap().count();
        assert_eq!(files, if survives { 1 } else { 2 }, "only a kill leaves the unfinished file behind");
    }
}

fn a_save_that_cannot_be_written_says_so() {
    let scratch = Scratch::new();
    let error = save(&Stage::new(&[]), scratch.write("file", "").join("w")).unwrap_err();
    assert!(error.to_string().starts_with("cannot "), "{error}");
}

fn autosave_writes_when_it_is_due() {
    let (mut stage, scratch) = (Stage::new(&PACK), Scratch::new());
    let path = scratch.path("new/w");
    let mut file = SaveFile::new(&path);
    file.autosave(&stage.world, &stage.runtime).unwrap();
    assert!(file.load(&mut stage.runtime).unwrap().is_none());
    stage.spawn("giant", [0.0; 3]);
    let mut file = file.every(Duration::ZERO);
    file.autosave(&stage.world, &stage.runtime).unwrap();
    assert_eq!(wait_for("the autosave", || file.load(&mut stage.runtime).unwrap()).entity_count(), 1);
}

fn a_claimed_world_cannot_be_claimed_again() {
    let (stage, scratch) = (Stage::new(&[]), Scratch::new());
    let mut first = SaveFile::claim(scratch.path("new/w")).unwrap();
    first.save(&stage.world, &stage.runtime).unwrap();
    assert!(matches!(SaveFile::claim(scratch.path("new/../new/w")), Err(SaveError::InUse(_))));
    assert!(SaveFile::claim(scratch.path("new/other")).is_ok());
    first.close(&stage.world, &stage.runtime).unwrap();
    assert_eq!(std::fs::read_dir(scratch.path("new")).unwrap().count(), 1);
    scratch.write("new/.w.lock", "");
    assert!(SaveFile::claim(scratch.path("new/w")).is_ok(), "the lock file that a crash leaves is no lock");
    assert!(matches!(SaveFile::claim(scratch.path("new/w/under")), Err(SaveError::Write(..))));
}

fn a_read_only_world_is_left_alone() {
    let scratch = Scratch::new();
    let path = scratch.write("w", VERSION_1);
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    for error in [SaveFile::claim(&path).err(), save(&Stage::new(&[]), &path).err()] {
        assert!(error.unwrap().to_string().contains("read-only"));
    }
    assert_eq!(std::fs::read(path).unwrap(), VERSION_1);
}

fn a_save_goes_through_a_link() {
    #[cfg(unix)]
    {
        let (mut stage, scratch) = (Stage::new(&PACK), Scratch::new());
        std::os::unix::fs::symlink("worlds/w", scratch.path("link")).unwrap();
        for count in [1, 2] {
            stage.spawn("giant", [0.0; 3]);
            SaveFile::new(scratch.path("link")).save(&stage.world, &stage.runtime).unwrap();
            assert_eq!(load(&mut stage, &scratch.path("worlds/w")).unwrap().entity_count(), count);
        }
    }
}

fn a_last_save_that_fails_goes_elsewhere() {
    let (mut stage, scratch) = (Stage::new(&PACK), Scratch::new());
    let file = SaveFile::claim(scratch.path("w")).unwrap();
    stage.spawn("giant", [0.0; 3]);
    scratch.write("w", "my diary\n");
    let Err(SaveError::Rescued(_, copy)) = file.close(&stage.world, &stage.runtime) else {
        panic!("it was not rescued")
    };
    let rescued = load(&mut stage, &copy);
    std::fs::remove_file(&copy).and_then(|()| std::fs::remove_dir(copy.parent().unwrap())).unwrap();
    assert_eq!(rescued.unwrap().entity_count(), 1);
    assert_eq!(std::fs::read(scratch.path("w")).unwrap(), b"my diary\n");
}

fn what_would_not_load_never_replaces_a_save() {
    let (mut stage, scratch) = (Stage::new(&PACK), Scratch::new());
    let (giant, path) = (stage.spawn("giant", [0.0; 3]), scratch.write("w", VERSION_1));
    let deep = (0..200).fold(Value::Nil, |inner, _| Value::List(vec![inner]));
    stage.world.entity_mut(giant).unwrap().data.set("deep", deep);
    assert!(matches!(SaveFile::new(&path).save(&stage.world, &stage.runtime), Err(SaveError::Write(..))));
    assert_eq!(std::fs::read(path).unwrap(), VERSION_1);
}

fn an_entity_with_the_most_factors_loads() {
    let mut stage = Stage::new(&PACK);
    let giant = stage.spawn("giant", [0.0; 3]);
    (0..1024).for_each(|n| drop(stage.run(&format!("stature part @e part{n} 2 2 2"))));
    stage.run("stature frame apply @e f");
    stage.refuses("stature part @e torso 2 2 2", "limit of 1024");
    stage.run("stature part @e part7 3 3 3");
    stage.world = reopened(&mut stage);
    assert_eq!(stage.stature(giant).factor("part7").x, 3.0);
}
