//! Runs the examples in the README and in `docs/`, and follows their links.
//!
//! A fenced block marked `lua file=scripts/x.lua` or `json file=...` is written into one pack for its page, where a
//! later block replaces an earlier one. That pack must pass `check`, and `test` when it has tests. A block marked
//! `lua file=host.lua` gives stand-ins for host modules. A bare `lua` block must parse. Lines of shell that write
//! the pack `demo` to `out/` must succeed.

use super::in_repository;
use super::suites::{assert_none, failure};
use crate::support::Scratch;
use std::path::PathBuf;

tests![examples_run, links_lead_somewhere];

fn pages() -> Vec<(PathBuf, String)> {
    let docs = in_repository("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|end| end == "md")).chain([in_repository("README.md")]);
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// The line, info string and text of each fenced block.
fn blocks(page: &str) -> Vec<(usize, &str, String)> {
    let (mut lines, mut blocks) = (page.lines().zip(1..), Vec::new());
    while let Some((line, number)) = lines.next() {
        if let Some(info) = line.trim_start().strip_prefix("```") {
            let inside = lines.by_ref().map(|(line, _)| line).take_while(|line| line.trim() != "```");
            blocks.push((number, info.trim(), inside.flat_map(|line| [line, "\n"]).collect()));
        }
    }
    blocks
}

fn examples_run() {
    let (scratch, bundled, mut failures, mut examples) = (Scratch::new(), in_repository("packs"), Vec::new(), 0);
    for (path, page) in pages() {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let pack = scratch.write(&format!("{name}/pack.json"), r#"{"id": "demo"}"#).with_file_name("");
        let (host, mut options) = (format!("{name}/host.lua"), Vec::new());
        for (line, info, text) in blocks(&page) {
            let file = match info.split_once(" file=") {
                Some((_, file)) => file.into(),
                // A library that nothing requires is parsed, and never run.
                None if info == "lua" => format!("lib/block_at_line_{line}.lua"),
                None => continue,
            };
            match &*file {
                // It must come to the block that follows it.
                _ if file.ends_with(".java") => {
                    scratch.write(&file, &text);
                    scratch.run(&format!("import {file} -o {name}_imported"), 0);
                    let script = scratch.path(format!("{name}_imported/scripts")).read_dir().unwrap().next().unwrap();
                    let lua = std::fs::read_to_string(script.unwrap().path()).unwrap();
                    assert!(page.contains(&lua), "{file} is imported as:\n{lua}");
                }
                "host.lua" => options.extend(["--host", &host]),
                "pack.json" if text.contains("\"depends\"") => options.extend(["--with", bundled.to_str().unwrap()]),
                _ => {}
            }
            scratch.write(&format!("{name}/{file}"), text);
            examples += 1;
        }
        failures.extend(failure(&scratch, &[&["check"], &options[..]].concat(), &pack));
        for line in page.lines().filter(|line| line.starts_with("mobsmith ") && line.contains(" -o out/")) {
            scratch.run(&line["mobsmith ".len()..].replacen("demo", name, 1), 0);
        }
        if pack.join("tests").exists() {
            failures.extend(failure(&scratch, &[&["test", "--update"], &options[..]].concat(), &pack));
        }
    }
    assert!(examples > 0);
    assert_none(failures);
}

fn links_lead_somewhere() {
    assert_none(pages().iter().flat_map(|(path, page)| {
        let prose = page.split("```").step_by(2);
        let targets = prose.flat_map(|text| text.split("](").skip(1)).filter_map(|rest| rest.split([')', '#']).next());
        let broken = targets.filter(|target| !target.contains("://") && !path.with_file_name(target).exists());
        broken.map(|target| format!("{} links to {target}", path.display())).collect::<Vec<_>>()
    }));
}
