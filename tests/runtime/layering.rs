//! The source keeps to the table of rows in docs/architecture.md.

use std::path::{Path, PathBuf};

tests![modules_import_only_from_before_them, libraries_stay_in_their_modules];

fn root() -> &'static Path {
    env!("CARGO_MANIFEST_DIR").as_ref()
}

/// The modules in the page's order, each with the text of its files.
fn modules() -> Vec<(String, Vec<(PathBuf, String)>)> {
    fn read(path: PathBuf, files: &mut Vec<(PathBuf, String)>) {
        match path.read_dir() {
            Ok(entries) => entries.for_each(|entry| read(entry.unwrap().path(), files)),
            Err(_) => files.push((path.clone(), std::fs::read_to_string(path).unwrap())),
        }
    }
    let page = std::fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let rows = page
        .lines()
        .filter_map(|line| line.strip_prefix("| ")?.split_once(" | "))
        .filter(|(row, _)| row.parse::<u8>().is_ok());
    let names =
        rows.flat_map(|(_, rest)| rest.split(" | ").next().unwrap().split(", ")).map(|name| name.trim_matches('`'));
    let module = |name: &str| {
        let (folder, mut files) = (root().join("runtime").join(name), Vec::new());
        read(if folder.is_dir() { folder } else { folder.with_extension("rs") }, &mut files);
        (name.to_owned(), files)
    };
    let modules: Vec<_> = names.map(module).collect();
    assert_eq!(modules.len() + ["lib.rs", "main.rs"].len(), root().join("runtime").read_dir().unwrap().count());
    modules
}

fn names(text: &str, path: &str) -> bool {
    text.lines().any(|line| !line.trim_start().starts_with("//") && line.contains(path))
}

fn modules_import_only_from_before_them() {
    let modules = modules();
    for (index, (_, files)) in modules.iter().enumerate() {
        for ((file, text), (later, _)) in
            files.iter().flat_map(|file| modules[index + 1..].iter().map(move |later| (file, later)))
        {
            assert!(!names(text, &format!("crate::{later}::")), "{} imports {later}", file.display());
        }
    }
}

fn libraries_stay_in_their_modules() {
    let homes: [(&str, &[&str]); 5] = [
        ("mlua::", &["script"]),
        ("wgpu::", &["render", "app"]),
        ("winit::", &["app"]),
        ("egui::", &["app"]),
        ("anyhow::", &["app", "cli"]),
    ];
    for (module, files) in modules() {
        for (library, _) in homes.iter().filter(|(_, homes)| !homes.contains(&&*module)) {
            files.iter().for_each(|(file, text)| assert!(!names(text, library), "{} names {library}", file.display()));
        }
    }
}
