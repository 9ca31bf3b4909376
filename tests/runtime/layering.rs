//! The source keeps to the tables of rows and layers in docs/architecture.md.

use super::imports::{Imports, Path};
use std::collections::{BTreeMap, BTreeSet};

tests![
    modules_import_only_from_before_them,
    the_layers_of_script_import_only_from_before_them,
    no_files_import_each_other_in_a_circle,
    libraries_stay_in_their_modules,
    every_form_of_import_is_seen,
];

fn root() -> &'static std::path::Path {
    env!("CARGO_MANIFEST_DIR").as_ref()
}

/// The text of each module of the library.
fn sources() -> BTreeMap<Path, String> {
    fn read(file: &std::path::Path, mut path: Path, sources: &mut BTreeMap<Path, String>) {
        let name = file.file_stem().unwrap().to_string_lossy();
        path.extend((!matches!(&*name, "lib" | "mod")).then(|| name.to_string()));
        match &*name {
            // Crates of their own.
            "adapters" | "main" => {}
            _ if file.is_dir() => {
                file.read_dir().unwrap().for_each(|entry| read(&entry.unwrap().path(), path.clone(), sources))
            }
            _ => {
                assert_eq!(sources.insert(path, std::fs::read_to_string(file).unwrap()), None, "{file:?} hides a file")
            }
        }
    }
    let mut sources = BTreeMap::new();
    root().join("runtime").read_dir().unwrap().for_each(|entry| read(&entry.unwrap().path(), Vec::new(), &mut sources));
    sources
}

/// The names in the second column of the page's table whose first column has this heading.
fn table(heading: &str) -> Vec<String> {
    let page = std::fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with(&format!("| {heading} |"))).skip(2);
    let cells = rows.map_while(|line| line.split(" | ").nth(1));
    cells.flat_map(|cell| cell.split(", ")).map(|name| name.trim_matches('`').into()).collect()
}

/// Each child of `parent` is in `order`, and imports none that comes after it.
#[track_caller]
fn assert_ordered(parent: &[&str], order: &[String]) {
    let child = |path: &Path| path.get(parent.len()).filter(|_| path[..parent.len()] == *parent).cloned();
    let sources = sources();
    assert_eq!(BTreeSet::from_iter(order.iter().cloned()), sources.keys().filter_map(child).collect());
    let rank = |path: &Path| order.iter().position(|name| Some(name) == child(path).as_ref());
    for (from, used) in Imports::new(&sources).graph().into_iter().filter(|(from, _)| rank(from).is_some()) {
        let later: Vec<_> = used.iter().filter(|to| rank(to) > rank(from)).collect();
        assert!(later.is_empty(), "{from:?} imports {later:?}");
    }
}

fn modules_import_only_from_before_them() {
    assert_ordered(&[], &table("Row"));
}

fn the_layers_of_script_import_only_from_before_them() {
    assert_ordered(&["script"], &table("Layer"));
}

fn no_files_import_each_other_in_a_circle() {
    let imports = Imports::new(&sources());
    assert_eq!(imports.with_globs(), Vec::<&Path>::new(), "a `*` could hide a circle");
    assert_eq!(imports.cycles(), BTreeSet::new());
}

fn libraries_stay_in_their_modules() {
    let homes: [(&str, &[&str]); 6] = [
        ("tree_sitter", &["formats"]),
        ("mlua", &["script"]),
        ("wgpu", &["render", "app"]),
        ("winit", &["app"]),
        ("egui", &["app"]),
        ("anyhow", &["cli"]),
    ];
    let sources = sources();
    let imports = Imports::new(&sources);
    for (library, homes) in homes {
        let users = sources.keys().filter(|path| imports.outside_names(path).any(|name| name == library));
        let modules: BTreeSet<_> = users.filter_map(|path| path.first()).map(String::as_str).collect();
        assert!(modules.contains(homes[0]) && modules.iter().all(|own| homes.contains(own)), "{library}: {modules:?}");
    }
}

fn every_form_of_import_is_seen() {
    let has_circle = |form: &str| {
        let files = [
            ("", "mod a; pub use a::Top;"),
            ("a", "mod low; mod top; pub use top::Top;"),
            ("a::top", "use super::low::Low; pub struct Top(Low);"),
            ("a::low", form),
        ];
        let path = |name: &str| name.split_terminator("::").map(String::from).collect();
        let sources: BTreeMap<_, _> = files.into_iter().map(|(name, text)| (path(name), text.into())).collect();
        !Imports::new(&sources).cycles().is_empty()
    };
    let forms = [
        "use crate::Top;",
        "use crate::{a::{top::{self}}};",
        "use super::Top as Other;",
        "use super::{\n    top::Top,\n};",
        "fn f() { use crate::{Top}; }",
        "fn f(_: crate::Top) {}",
        "fn f() { vec![S { ..super::Top::new() }]; }",
        "use crate::a as outer; type T = outer::Top;",
    ];
    forms.into_iter().for_each(|form| assert!(has_circle(form), "{form}"));
    assert!(!has_circle("/// Not [`crate::Top`].\npub(super) struct Low; const NAME: &str = \"crate::Top\";"));
}
