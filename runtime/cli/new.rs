//! `mobsmith new`

use super::output::{self, Status};
use crate::block::ModelFile;
use crate::pack::{PackJson, STANDARD_FILES, id_from_name, is_reserved};
use crate::stature::{FrameFile, RigFile};
use anyhow::{Context, Result, ensure};
use schemars::schema_for;
use serde_json::{Value, json};
use std::io::Write;
use std::path::{Path, PathBuf};

/// Where the editor's files go. Loaders pass over a folder whose name starts with a dot.
pub const EDITOR: &str = ".mobsmith";

/// Start a pack: one mob, one test, editor settings and a CI job
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mobsmith new my_mobs && mobsmith play my_mobs")]
pub struct New {
    /// The folder to make. Its name becomes the pack's id
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
}

impl New {
    pub fn run(self) -> Result<Status> {
        let id = id_of(&self.folder);
        let files = [starter(&id), editor_files()].concat();

        // A fresh repository may have these already, and the pack does not need ours.
        let exists = |name: &str| self.folder.join(name).symlink_metadata().is_ok();
        let (present, absent): (Vec<_>, Vec<_>) = files.into_iter().partition(|(name, _)| exists(name));
        let needed = present.iter().map(|(name, _)| &**name).find(|name| !matches!(*name, "README.md" | ".gitignore"));
        let shown = self.folder.display();
        ensure!(needed.is_none(), "{shown} already has {}, so nothing was written", needed.unwrap_or_default());
        for (name, contents) in absent {
            let path = self.folder.join(name);
            create(&path, contents.as_bytes())?;
        }
        let folder = if shown.to_string().contains(' ') { format!("\"{shown}\"") } else { shown.to_string() };
        output::result(format!(
            "Made the pack `{id}` in {shown}. Next:\n\n  mobsmith play {folder}    # then edit scripts/crab.lua, and save\n  \
             mobsmith test {folder}"
        ))?;
        Ok(Status::Success)
    }
}

/// The id for a new pack in `folder`.
pub fn id_of(folder: &Path) -> String {
    let whole = dunce::canonicalize(folder).unwrap_or_else(|_| folder.into());
    let id = id_from_name(&whole.file_name().unwrap_or_default().to_string_lossy());
    if is_reserved(&id) { format!("{id}_pack") } else { id }
}

/// Writes a file that must not exist yet.
pub fn create(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || {
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        std::fs::File::create_new(path)?.write_all(contents)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

fn starter(id: &str) -> Vec<(String, String)> {
    let files = [
        ("pack.json", include_str!("../../scripts/starter/pack.json")),
        ("scripts/crab.lua", include_str!("../../scripts/starter/scripts/crab.lua")),
        ("tests/crab.test.lua", include_str!("../../scripts/starter/tests/crab.test.lua")),
        ("README.md", include_str!("../../scripts/starter/README.md")),
        (".github/workflows/test.yml", include_str!("../../scripts/starter/ci.yml")),
        (".gitignore", "*.actual.png\n*.diff.png\n/results.xml\n/lcov.info\n"),
    ];
    files.map(|(name, text)| (name.into(), text.replace("PACK_ID", id))).into()
}

/// The API's type definitions, the standard library, and JSON Schemas made from the types that read those files.
pub fn editor_files() -> Vec<(String, String)> {
    let pretty = |value: &Value| format!("{value:#}\n");
    // `types/std` leads this repository's editor to `lib`, which a new pack gets a copy of.
    let is_wanted =
        |name: &str| name.starts_with("lib/") || name.starts_with("types/") && !name.starts_with("types/std/");
    let lua = STANDARD_FILES.iter().filter(|(name, _)| is_wanted(name));
    let lua = lua.map(|(name, bytes)| {
        (format!("{EDITOR}/{}", name.replace("lib/", "std/")), String::from_utf8_lossy(bytes).into())
    });
    let mut files: Vec<_> = lua.collect();
    let schemas = [
        ("pack", "/pack.json", schema_for!(PackJson)),
        ("block-model", "/models/block/**/*.json", schema_for!(ModelFile)),
        ("rig", "/data/*/stature/rigs/**/*.json", schema_for!(RigFile)),
        ("frame", "/data/*/stature/frames/**/*.json", schema_for!(FrameFile)),
    ];
    let mut matches = Vec::new();
    for (name, pattern, schema) in schemas {
        let path = format!("{EDITOR}/schemas/{name}.schema.json");
        matches.push(json!({ "fileMatch": [pattern], "url": format!("./{path}") }));
        files.push((path, pretty(schema.as_value())));
    }
    let luarc = json!({
        "runtime.version": "Lua 5.1",
        "runtime.nonstandardSymbol": ["+=", "-=", "*=", "/=", "continue"],
        "diagnostics.globals": ["bit32"],
        "completion.requireSeparator": ":",
        "workspace.library": [format!("{EDITOR}/types"), format!("{EDITOR}/std")],
        "workspace.checkThirdParty": false,
    });
    files.push((".luarc.json".into(), pretty(&luarc)));
    files.push((".vscode/settings.json".into(), pretty(&json!({ "json.schemas": matches }))));
    files.push((".vscode/extensions.json".into(), pretty(&json!({ "recommendations": ["sumneko.lua"] }))));
    files
}
