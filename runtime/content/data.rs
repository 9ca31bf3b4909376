//! A pack's data files, each read once for as long as its bytes stay the same.

use super::LoadOptions;
use super::sound_events::{self, SoundEvents};
use crate::block::BlockModel;
use crate::diagnostic::Diagnostic;
use crate::formats::import::{self, Imported};
use crate::pack::{Pack, PackFile};
use crate::stature::StatureFile;
use std::collections::BTreeMap;
use std::sync::Arc;

/// By key in the pack's files.
#[derive(Default)]
pub(super) struct DataFiles(BTreeMap<Arc<str>, Arc<DataFile>>);

pub(super) struct DataFile {
    file: PackFile,
    /// What else its reading depended on.
    context: (Arc<str>, Option<[u32; 3]>),
    pub parsed: Option<Parsed>,
    pub diagnostics: Vec<Diagnostic>,
}

pub(super) enum Parsed {
    BlockModel(Arc<BlockModel>),
    Stature(Arc<StatureFile>),
    Imported(Box<Imported>),
    SoundEvents(SoundEvents),
}

impl DataFiles {
    pub fn read(pack: &Pack, previous: Option<&Self>, options: &LoadOptions) -> Self {
        let context = (pack.manifest.id.clone(), pack.manifest.engine_version);
        let is_data = |key: &str| {
            BlockModel::is_path(key)
                || StatureFile::is_path(key)
                || import::reads(key)
                || key == sound_events::EVENTS_FILE
        };
        let files = pack.files.iter().filter(|(key, _)| is_data(key)).map(|(key, file)| {
            let kept = previous
                .and_then(|previous| previous.0.get(key))
                .filter(|old| old.file == *file && old.context == context);
            let read = || {
                let mut diagnostics = Vec::new();
                let parsed = parse(pack, key, file, options, &mut diagnostics);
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
}

fn parse(pack: &Pack, key: &str, file: &PackFile, options: &LoadOptions, out: &mut Vec<Diagnostic>) -> Option<Parsed> {
    let (limits, namespace) = (&options.settings.limits, &*pack.manifest.id);
    let source = file.text(limits.json_bytes, "JSON file");
    if key == sound_events::EVENTS_FILE {
        let source = source.map_err(|error| out.push(error.into_warning())).ok()?;
        return sound_events::read_events(&source, limits, out).map(Parsed::SoundEvents);
    }
    let source = source.map_err(|error| out.push(error)).ok()?;
    if import::reads(key) {
        let (imported, mut diagnostics) = import::read(&source, key, namespace, pack.manifest.engine_version, limits);
        out.append(&mut diagnostics);
        Some(Parsed::Imported(Box::new(imported)))
    } else if BlockModel::is_path(key) {
        BlockModel::read(&source, namespace, key, limits, out).map(Parsed::BlockModel)
    } else {
        StatureFile::read(&source, key, limits, out).map(Parsed::Stature)
    }
}
