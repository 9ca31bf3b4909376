//! A pack's data files, each read once for as long as its bytes stay the same.

use super::LoadOptions;
use super::sound_events::{self, SoundEvents};
use crate::block::BlockModel;
use crate::diagnostic::Diagnostic;
use crate::formats::import::{self, Context, Imported, ModelFile};
use crate::json::Json;
use crate::pack::{Pack, PackFile, stem};
use crate::stature::StatureFile;
use std::collections::BTreeMap;
use std::sync::Arc;

/// By key in the pack's files.
#[derive(Default)]
pub(super) struct DataFiles(BTreeMap<Arc<str>, Arc<DataFile>>);

pub(super) struct DataFile {
    file: PackFile,
    /// What else its reading depended on.
    context: Context,
    pub parsed: Option<Parsed>,
    pub diagnostics: Vec<Diagnostic>,
}

pub(super) enum Parsed {
    BlockModel(Arc<BlockModel>),
    Stature(Arc<StatureFile>),
    Imported(Box<Imported>),
    SoundEvents(SoundEvents),
    /// A block or item model of Java Edition.
    JavaModel,
}

impl DataFiles {
    pub fn read(pack: &Pack, previous: Option<&Self>, options: &LoadOptions) -> Self {
        let (usual, mut stems) = (context_of(pack), foldhash::HashSet::default());
        let is_data = |key: &str| StatureFile::is_path(key) || import::reads(key) || key == sound_events::EVENTS_FILE;
        let files = pack.files.iter().filter(|(key, _)| is_data(key)).map(|(key, file)| {
            let repeats_a_stem = key.ends_with(".bbmodel") && !stems.insert(stem(key).to_lowercase());
            let context = Context { repeats_a_stem, ..usual.clone() };
            let kept = previous
                .and_then(|previous| previous.0.get(key))
                .filter(|old| old.file == *file && old.context == context);
            let read = || {
                let mut diagnostics = Vec::new();
                let parsed = parse(key, file, &context, options, &mut diagnostics);
                Arc::new(DataFile { file: file.clone(), context: context.clone(), parsed, diagnostics })
            };
            (key.clone(), kept.cloned().unwrap_or_else(read))
        });
        Self(files.collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Arc<str>, &DataFile)> {
        self.0.iter().map(|(key, file)| (key, &**file))
    }

    pub fn parsed(&self) -> impl Iterator<Item = &Parsed> {
        self.0.values().filter_map(|file| file.parsed.as_ref())
    }

    /// One warning for all of a pack's Java models, of which a mod has hundreds.
    pub fn java_models(&self) -> Option<Diagnostic> {
        let models = self.0.values().filter(|file| matches!(file.parsed, Some(Parsed::JavaModel)));
        let warning = |DataFile { file, .. }: &DataFile| {
            let warning = Diagnostic::warning("this is a Java Edition block or item model, which is not read");
            warning.in_file(&file.pack, &file.path).with_help("its Blockbench project loads, if you have one")
        };
        Diagnostic::first_few(1, models.map(|file| &**file), warning).pop()
    }
}

fn context_of(pack: &Pack) -> Context {
    let has =
        |prefix: &str| pack.files.range(Arc::from(prefix)..).next().is_some_and(|(key, _)| key.starts_with(prefix));
    let has_entities = has("entity/") || has("attachables/");
    let is_geckolib = (has("geo/") || has("geckolib/")) && !(has_entities || has("pack.json") || has("manifest.json"));
    Context {
        namespace: pack.manifest.id.clone(),
        engine_version: pack.manifest.engine_version,
        is_mod: pack.is_mod || is_geckolib,
        is_geckolib,
        ids_matter: has_entities || has("pack.json") || has("scripts/"),
        repeats_a_stem: false,
    }
}

fn parse(
    key: &str,
    file: &PackFile,
    context: &Context,
    options: &LoadOptions,
    out: &mut Vec<Diagnostic>,
) -> Option<Parsed> {
    let limits = &options.settings.limits;
    // The game's own files are often loosely written, and nothing here may need them.
    let is_java_folder = key.starts_with("models/item/") || key.starts_with("models/block/") && context.is_mod;
    let is_optional =
        key == sound_events::EVENTS_FILE || is_java_folder && key.ends_with(".json") && !key.ends_with(".geo.json");
    let mut fault = |error: Diagnostic| out.push(if is_optional { error.into_warning() } else { error });
    let source = file.text(limits.json_bytes, "JSON file").map_err(&mut fault).ok()?;
    if key == sound_events::EVENTS_FILE {
        return sound_events::read_events(&source, limits, out).map(Parsed::SoundEvents);
    }
    if StatureFile::is_path(key) {
        return StatureFile::read(&source, key, limits, out).map(Parsed::Stature);
    }
    let is_compressed = key.ends_with(".bbmodel") && source.text.starts_with("<lz>");
    let help = is_compressed.then(|| "this project is compressed; open it in Blockbench and save it again".into());
    let mut warnings = Vec::new();
    let json = Json::parse(&source, limits, &mut warnings).map_err(|error| fault(error.or_help(help))).ok()?;
    let kind =
        (key.starts_with("models/") && key.ends_with(".json")).then(|| import::kind_of_model(key, &json, context));
    out.extend(warnings.into_iter().filter(|_| !matches!(kind, Some(ModelFile::Java))));
    match kind {
        Some(ModelFile::Java) => Some(Parsed::JavaModel),
        Some(ModelFile::Block) => BlockModel::read(&json, &context.namespace, key, limits, out).map(Parsed::BlockModel),
        Some(ModelFile::Geometry) | None => {
            let (imported, mut diagnostics) = import::read(&json, key, context, limits);
            out.append(&mut diagnostics);
            Some(Parsed::Imported(Box::new(imported)))
        }
    }
}
