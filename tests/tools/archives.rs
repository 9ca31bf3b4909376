//! Zip archives, as archivers really write them, and past their limits.

use super::{Report, assert_says, cube};
use crate::support::Scratch;
use mobsmith::{Limits, Runtime};
use std::io::{Cursor, Write};

tests![
    every_way_of_zipping_a_pack,
    an_archive_may_hold_several_packs,
    the_packs_of_an_archive_keep_running_while_it_is_broken,
    entries_that_leave_the_pack_are_errors,
    limits_are_named,
    an_entry_cannot_inflate_past_what_it_declares,
    a_damaged_archive_spares_the_other_packs,
];

pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn every_way_of_zipping_a_pack() {
    let (scratch, script) = (Scratch::new(), cube("a"));
    for (prefix, separator) in [("", "/"), ("./", "/"), ("Wrapper/", "/"), ("two/deep/", "/"), ("Windows\\", "\\")] {
        let [manifest, lua] =
            ["pack.json", "scripts/a.lua"].map(|name| prefix.to_owned() + &name.replace('/', separator));
        let entries =
            [(&*manifest, &br#"{"id": "demo"}"#[..]), (&lua, script.as_bytes()), ("__MACOSX/scripts/._a.lua", b"\0")];
        scratch.write("any.MCPACK", zip(&entries));
        assert_eq!(Report::of(&scratch, "any.MCPACK --deny-warnings", 0).entities, ["demo:a"], "{prefix}");
    }
}

fn an_archive_may_hold_several_packs() {
    let (scratch, script) = (Scratch::new(), cube("a"));
    scratch
        .write("both.zip", zip(&[("one/scripts/a.lua", script.as_bytes()), ("two/scripts/a.lua", script.as_bytes())]));
    assert_eq!(Report::of(&scratch, "both.zip", 0).entities, ["one:a", "two:a"]);
}

fn the_packs_of_an_archive_keep_running_while_it_is_broken() {
    let (scratch, script) = (Scratch::new(), cube("a"));
    let both = |manifest: &str| {
        let scripts = ["one/scripts/a.lua", "two/scripts/a.lua"].map(|name| (name, script.as_bytes()));
        zip(&[&scripts[..], &[("two/pack.json", manifest.as_bytes())]].concat())
    };
    let valid = both(r#"{"id": "two"}"#);
    let path = scratch.write("both.mcaddon", &valid);
    let mut runtime = Runtime::builder().pack(&path).build().unwrap();
    let saves: [(&[u8], &[&str]); 4] =
        [(&both("{"), &["two"]), (&valid[..50], &["one", "two"]), (&zip(&[]), &["one", "two"]), (&valid, &[])];
    for (bytes, refused) in saves {
        scratch.write("both.mcaddon", bytes);
        assert_eq!(runtime.reload().unwrap().refused, refused);
        assert_eq!((runtime.content().entity_ids().count(), runtime.diagnostics().count()), (2, refused.len()));
    }
    std::fs::remove_file(path).unwrap();
    runtime.reload();
    assert_eq!(runtime.content().entity_ids().count(), 0);
}

fn entries_that_leave_the_pack_are_errors() {
    let (scratch, good, bad) = (Scratch::new(), cube("a"), cube("bad"));
    let outside = ["scripts/../../b.lua", "/scripts/c.lua", "C:\\scripts\\d.lua"].map(|name| (name, bad.as_bytes()));
    scratch.write("demo.zip", zip(&[&[("scripts/a.lua", good.as_bytes())], &outside[..]].concat()));
    let report = Report::of(&scratch, "demo.zip", 1);
    assert_eq!((report.entities.len(), report.errors.len()), (1, 3), "{report:?}");
    report.errors.iter().for_each(|error| assert_says(error, &["leads outside the pack"]));

    let names: Vec<_> = (0..13).map(|index| format!("../{index}.lua")).chain(["scripts/a.lua".into()]).collect();
    scratch.write("many.zip", zip(&names.iter().map(|name| (&**name, good.as_bytes())).collect::<Vec<_>>()));
    assert_says(&Report::of(&scratch, "many.zip", 1).errors[9], &["and 3 more"]);
}

fn limits_are_named() {
    let scratch = Scratch::new();
    let path = scratch.write("demo.zip", zip(&[("scripts/a.lua", &[b' '; 3072]), ("a", b""), ("b", b"")]));
    let error = |change: fn(&mut Limits)| {
        let mut limits = Limits::default();
        change(&mut limits);
        let runtime = Runtime::builder().pack(&path).limits(limits).build().unwrap();
        runtime.diagnostics().map(|problem| problem.message()).collect::<String>()
    };
    assert_eq!(error(|_| {}), "");
    assert_says(error(|limits| limits.archive_entries = 2), &["3 entries", "limit of 2"]);
    assert_says(error(|limits| limits.archive_bytes = 2048), &["3 KiB", "limit of 2 KiB"]);
    assert_says(error(|limits| limits.script_bytes = 1024), &["3 KiB", "limit of 1 KiB for one script"]);
}

fn an_entry_cannot_inflate_past_what_it_declares() {
    const SIZE: u32 = 0x01_2345;
    let mut bytes = zip(&[("scripts/a.lua", &vec![b' '; SIZE as usize])]);
    while let Some(at) = bytes.windows(4).position(|window| window == SIZE.to_le_bytes()) {
        bytes[at..at + 4].copy_from_slice(&10u32.to_le_bytes());
    }
    let scratch = Scratch::new();
    scratch.write("demo.zip", bytes);
    assert_says(&Report::of(&scratch, "demo.zip", 1).errors[0], &["scripts/a.lua", "cannot read this file"]);
}

fn a_damaged_archive_spares_the_other_packs() {
    let (scratch, whole) = (Scratch::new(), zip(&[("scripts/a.lua", cube("a").as_bytes())]));
    scratch.write("mods/whole.zip", &whole);
    scratch.write("mods/cut.zip", &whole[..whole.len() / 2]);
    scratch.write("mods/empty.zip", "");
    scratch.write("mods/photos.zip", zip(&[("cat.jpg", b"")]));
    let report = Report::of(&scratch, "mods", 1);
    assert_eq!(report.entities, ["whole:a"]);
    assert_says(report.errors.join("\n"), &["cut.zip", "empty.zip", "there is no pack in"]);
}
