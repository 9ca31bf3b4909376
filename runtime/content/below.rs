//! What the packs that have been built so far offer to the scripts of the next.

use super::version::{Files, Version};
use crate::formats::import::Imports;
use crate::id::Id;
use crate::pack::STANDARD;
use crate::script::{Environment, PackCode, Scripts, Settings};
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) struct Below {
    imports: Arc<Imports>,
    packs: HashMap<Arc<str>, (PackCode, Scripts)>,
    /// The ids of each pack's client entities.
    clients: HashMap<Arc<str>, Vec<Id>>,
}

impl Below {
    pub fn new(imports: &Arc<Imports>) -> Self {
        let mut clients: HashMap<_, Vec<_>> = HashMap::default();
        imports.entities.values().for_each(|own| clients.entry(own.pack.clone()).or_default().push(own.id.clone()));
        Self { imports: imports.clone(), packs: HashMap::default(), clients }
    }

    pub fn add(&mut self, version: &Version) {
        self.packs.insert(version.files.pack.manifest.id.clone(), (self.code(&version.files), version.scripts.clone()));
    }

    fn code(&self, files: &Files) -> PackCode {
        let present = named_by(files).filter_map(|id| Some(self.packs.get_key_value(id)?.0.clone()));
        PackCode { files: files.lua.clone(), dependencies: present.collect() }
    }

    /// What the scripts of `files` can see.
    pub fn environment(&self, files: &Files, settings: &Arc<Settings>) -> Arc<Environment> {
        let (id, own) = (&files.pack.manifest.id, self.code(files));
        let registered = own.dependencies.iter().flat_map(|id| &self.packs[id].1.registrations().renderers);
        let registered = registered.filter(|def| def.model.is_some()).map(|def| &def.entity);
        let clients = named_by(files).chain([&**id]).filter_map(|id| self.clients.get(id)).flatten();
        let renderers = registered.chain(clients).cloned().collect();
        // A dependency's library may require that pack's own dependencies.
        let (mut waiting, mut packs) = (own.dependencies.clone(), BTreeMap::from([(id.clone(), own)]));
        while let Some(id) = waiting.pop() {
            let code = &self.packs[&id].0;
            if packs.insert(id, code.clone()).is_none() {
                waiting.extend_from_slice(&code.dependencies);
            }
        }
        Arc::new(Environment {
            pack: id.clone(),
            packs,
            imports: self.imports.clone(),
            renderers,
            settings: settings.clone(),
        })
    }
}

/// The ids of the packs that one may use.
fn named_by(files: &Files) -> impl Iterator<Item = &str> {
    let manifest = &files.pack.manifest;
    manifest.depends.iter().chain(&manifest.optional).map(|wanted| &*wanted.id).chain([STANDARD])
}
