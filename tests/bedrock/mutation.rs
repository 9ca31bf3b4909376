//! Seeded mutations of a valid file of every format, through the entry points of the targets in `fuzz/`.

use super::stage::*;
use crate::support::{Scratch, seeded};
use mobsmith::block::Side;
use mobsmith::molang::Calculator;
use mobsmith::world::SaveFile;
use mobsmith::{EntityState, PlayingClip, Runtime};
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};
use std::io::{Read, Write};

tests![
    the_valid_pack_is_clean,
    mutated_files_never_panic,
    mutated_molang_is_refused_or_finite,
    mutated_archives_and_saves_never_panic
];

/// A place, a second place, and a byte that chooses what to do there.
type Edit = (Index, Index, u8);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec(any::<Edit>(), 1..4)
}

fn scramble(bytes: &mut Vec<u8>, (at, other, choice): Edit) {
    let (at, other) = (at.index(bytes.len() + 1), other.index(bytes.len() + 1));
    match choice % 4 {
        0 => bytes.truncate(at.max(other)),
        1 => drop(bytes.splice(at..at, bytes[other..].iter().copied().take(12).collect::<Vec<_>>())),
        2 => drop(bytes.drain(at..bytes.len().min(at + 3))),
        _ => bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte ^= choice),
    }
}

fn pointers(value: &Value, path: String, out: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| pointers(item, format!("{path}/{index}"), out))
        }
        Value::Object(members) => {
            members.iter().for_each(|(key, item)| pointers(item, format!("{path}/{}", key.replace('/', "~1")), out))
        }
        _ => {}
    }
    out.push(path);
}

/// Most edits of JSON swap one value for another, since random bytes would seldom get past the parser.
fn mutate(valid: &[u8], edits: Vec<Edit>) -> Vec<u8> {
    let awkward = json!([
        null,
        0,
        -1,
        3e38,
        -3e38,
        1e-40,
        1e300,
        "",
        "1/0",
        "math.exp(80)",
        "é'(",
        [],
        {},
        [[]],
        [3e38, 3e38, 3e38],
        true
    ]);
    edits.into_iter().fold(valid.to_vec(), |mut bytes, edit @ (at, other, choice)| {
        let (Ok(mut json), 32..) = (serde_json::from_slice::<Value>(&bytes), choice) else {
            scramble(&mut bytes, edit);
            return bytes;
        };
        let mut places = Vec::new();
        pointers(&json, String::new(), &mut places);
        let value = if choice < 96 {
            json.pointer(other.get::<String>(&places)).unwrap()
        } else {
            other.get(awkward.as_array().unwrap())
        };
        *json.pointer_mut(at.get::<String>(&places)).unwrap() = value.clone();
        json.to_string().into_bytes()
    })
}

/// Plays and draws everything that loaded. Each error must name its pack.
fn exercise(stage: &mut Stage) {
    assert!(stage.runtime.diagnostics().all(|said| !said.pack().is_empty() && !said.to_string().is_empty()));
    let content = stage.runtime.content().clone();
    let kinds = content.entity_ids().chain(content.geometry_ids().filter_map(|id| content.geometry_kind(id)));
    let mut crowd: Vec<_> = (0..).zip(kinds).map(|(id, kind)| EntityState::new(id, kind.clone())).collect();
    for seconds in [0.0, 0.45, 2.5] {
        for entity in &mut crowd {
            entity.walk(seconds);
            *entity.clips_mut() = content.clip_ids().map(|clip| PlayingClip::new(clip.clone(), seconds)).collect();
        }
        stage.runtime.advance(seconds, &crowd);
        let mut list = stage.draw(&crowd);
        content
            .blocks()
            .ids()
            .for_each(|block| assert!(stage.runtime.draw_block(block, Side::Top, Default::default(), &mut list)));
    }
}

fn the_valid_pack_is_clean() {
    let mut stage = Stage::of(in_memory(&every_format()));
    assert_eq!(stage.report(), "");
    assert_eq!(["demo:newt", "demo:kite"].map(|id| stage.faces(id).len()), [18, 2]);
}

fn mutated_files_never_panic() {
    let files = every_format();
    for (path, valid) in files.iter().filter(|(path, _)| !path.ends_with(".lua")) {
        let pack = in_memory(&files);
        if !path.starts_with("models/block") {
            pack.remove("scripts/post.lua");
        }
        let survives = |edits| {
            pack.write(path, mutate(valid, edits));
            exercise(&mut Stage::of(pack.clone()));
            Ok(())
        };
        seeded(40).run(&edits(), survives).unwrap_or_else(|failure| panic!("{path}: {failure}"));
    }
}

fn mutated_molang_is_refused_or_finite() {
    for valid in include_str!("../fixtures/molang.txt").lines() {
        assert!(Calculator::new(&[valid], None).is_ok(), "{valid}");
        let survives = |edits| {
            let source = String::from_utf8_lossy(&mutate(valid.as_bytes(), edits)).into_owned();
            prop_assert!(Calculator::new(&[&source], None).map_or(true, |mut own| own.evaluate(0).is_finite()));
            Ok(())
        };
        seeded(400).run(&edits(), survives).unwrap();
    }
}

fn mutated_archives_and_saves_never_panic() {
    let (scratch, mut archive) = (Scratch::new(), zip::ZipWriter::new(std::io::Cursor::new(Vec::new())));
    for (path, bytes) in every_format().iter().filter(|(path, _)| path.starts_with(['p', 'e'])) {
        archive.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    let archive = archive.finish().unwrap().into_inner();
    let (header, body) = include_bytes!("../fixtures/saves/version-1.world").split_at("mobsmith world 1\n".len());
    let mut save = Vec::new();
    flate2::read::GzDecoder::new(body).read_to_end(&mut save).unwrap();
    let survives = |edits: Vec<Edit>| {
        let runtime = Runtime::builder().pack(scratch.write("a.zip", mutate(&archive, edits.clone()))).build().unwrap();
        let mut stage = Stage { files: Default::default(), runtime };
        exercise(&mut stage);
        let mut zipped = flate2::write::GzEncoder::new(header.to_vec(), flate2::Compression::none());
        zipped.write_all(&mutate(&save, edits)).unwrap();
        if let Ok(Some(mut world)) =
            SaveFile::new(scratch.write("a.world", zipped.finish().unwrap())).load(&mut stage.runtime)
        {
            world.tick(&mut stage.runtime);
        }
        Ok(())
    };
    seeded(40).run(&edits(), survives).unwrap();
}
