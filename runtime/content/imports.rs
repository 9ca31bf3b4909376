//! The Bedrock and Blockbench files of all the packs, linked again only when one of them or an image has changed.

use super::LoadOptions;
use super::client::{Suggestions, suggestions};
use super::data::{DataFiles, Parsed};
use super::version::Files;
use crate::diagnostic::Diagnostic;
use crate::formats::import::{self, Imported, Imports, PackImports};
use crate::texture::{Texture, Textures};
use std::sync::Arc;

/// Scripts need these before they run.
#[derive(Default)]
pub(super) struct LinkedImports {
    pub imports: Arc<Imports>,
    pub diagnostics: Vec<Diagnostic>,
    pub suggestions: Suggestions,
    inputs: LinkInputs,
    /// Held so that no other file can take the addresses in `inputs`.
    _files: Vec<Arc<DataFiles>>,
    /// The textures that linking adds, such as those inside projects.
    added: Vec<Arc<Texture>>,
}

#[derive(Default, PartialEq)]
struct LinkInputs {
    /// For each pack: its id, its engine version, and the addresses of its files.
    packs: Vec<(String, Option<[u32; 3]>, Vec<usize>)>,
    /// The revision of each image file, sorted.
    images: Vec<u64>,
}

impl LinkedImports {
    /// `textures` holds the image files, and gains those that linking adds.
    pub fn new(packs: &[Files], previous: &Arc<Self>, textures: &mut Textures, options: &LoadOptions) -> Arc<Self> {
        let sources: Vec<_> = packs.iter().map(imports_of).collect();
        let address = |file: &&Imported| std::ptr::from_ref(*file).addr();
        let mut inputs = LinkInputs {
            packs: sources
                .iter()
                .map(|pack| (pack.namespace.into(), pack.engine_version, pack.files.iter().map(address).collect()))
                .collect(),
            images: textures.shared().map(|texture| texture.revision()).collect(),
        };
        inputs.images.sort_unstable();
        if inputs == previous.inputs {
            previous.added.iter().for_each(|texture| _ = textures.insert(texture.clone()));
            return previous.clone();
        }
        let (limits, mut diagnostics) = (&options.settings.limits, Vec::new());
        let imports = import::link(&sources, &previous.imports, textures, options.repair, limits, &mut diagnostics);
        let added = textures.shared().filter(|texture| inputs.images.binary_search(&texture.revision()).is_err());
        Arc::new(Self {
            suggestions: suggestions(&imports, packs, textures),
            imports: Arc::new(imports),
            diagnostics,
            added: added.cloned().collect(),
            _files: packs.iter().map(|files| files.data.clone()).collect(),
            inputs,
        })
    }
}

fn imports_of(Files { pack, data, .. }: &Files) -> PackImports<'_> {
    let files =
        data.parsed().filter_map(|parsed| if let Parsed::Imported(file) = parsed { Some(&**file) } else { None });
    PackImports { namespace: &pack.manifest.id, engine_version: pack.manifest.engine_version, files: files.collect() }
}
