//! Every rig, frame and channel of the loaded packs.

use super::frame::FrameDef;
use super::rig::{Groups, HUMANOID, Rig, RigDef};
use super::source::RigOrFrame;
use super::{Frame, StatureFile, channel};
use crate::diagnostic::Diagnostic;
use crate::id::{Id, did_you_mean};
use crate::model::Model;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const MAX_ANCESTORS: usize = 64;
/// Of a rig and its ancestors together. Each rig has its own copy of what it inherits.
const MAX_INHERITED_GROUPS: usize = 4096;

/// The rigs, frames and channels that the packs declare. A reload makes a new one.
#[derive(Clone, Debug)]
pub struct Catalog {
    pub(super) rigs: BTreeMap<Id, Arc<Rig>>,
    frames: BTreeMap<Id, (Arc<Frame>, Arc<FrameDef>)>,
    /// Each one's exponent.
    pub(super) channels: BTreeMap<Id, f32>,
}

impl Default for Catalog {
    /// Only what is built in.
    fn default() -> Self {
        Self {
            rigs: [(Id::new(HUMANOID), Rig::humanoid().clone())].into(),
            frames: BTreeMap::new(),
            channels: channel::BUILT_IN.map(|(id, exponent)| (Id::new(id), exponent)).into(),
        }
    }
}

impl Catalog {
    /// Both lists are in rank order, and a later entry replaces an earlier one with its id. `channels` has exponents.
    pub(crate) fn link<'a>(
        files: impl IntoIterator<Item = &'a Arc<StatureFile>>,
        channels: impl IntoIterator<Item = (&'a Id, f32)>,
        out: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut catalog = Self::default();
        for (id, exponent) in channels.into_iter().filter(|(id, _)| !Self::is_built_in_channel(id)) {
            catalog.channels.insert(id.clone(), exponent);
        }
        let (mut rigs, mut frames) = (BTreeMap::new(), BTreeMap::new());
        for file in files {
            match &file.0 {
                RigOrFrame::Rig(def) => drop(rigs.insert(&def.id, def)),
                RigOrFrame::Frame(def) => drop(frames.insert(&def.id, def)),
            }
        }
        for def in rigs.values() {
            match inherit(def, &rigs) {
                Ok(rig) => drop(catalog.rigs.insert(def.id.clone(), Arc::new(rig))),
                Err(error) => out.push(error),
            }
        }
        for (id, def) in frames {
            let named = Id::qualified(def.written.rig.as_deref().unwrap_or(HUMANOID), id.namespace());
            let rig = catalog.rigs.get(&named).unwrap_or_else(|| {
                let warning = def.at(&["rig"]).warning(format!("unknown rig `{named}`, so this uses `{HUMANOID}`"));
                out.push(warning.or_help(did_you_mean(&named, catalog.rigs.keys().map(Id::as_str))));
                Rig::humanoid()
            });
            catalog.frames.insert(id.clone(), (Arc::new(def.link(rig, &catalog.channels, out)), def.clone()));
        }
        catalog
    }

    /// Whether `Channels.define` must refuse this id.
    pub(crate) fn is_built_in_channel(id: &str) -> bool {
        channel::BUILT_IN.iter().any(|(known, _)| *known == id)
    }

    /// The ids of the rigs, sorted.
    pub fn rig_ids(&self) -> impl Iterator<Item = &Id> {
        self.rigs.keys()
    }

    /// The ids of the frames, sorted.
    pub fn frame_ids(&self) -> impl Iterator<Item = &Id> {
        self.frames.keys()
    }

    /// The ids of the channels, sorted.
    pub fn channel_ids(&self) -> impl Iterator<Item = &Id> {
        self.channels.keys()
    }

    /// The frame with this id.
    pub fn frame(&self, id: &str) -> Option<&Arc<Frame>> {
        self.frames.get(id).map(|(frame, _)| frame)
    }

    /// The frame that claims an entity type by itself: by a tag, else by its id. Ties go to the smallest frame id.
    pub fn claim(&self, kind: &Id, tags: &[impl AsRef<str>]) -> Option<&Arc<Frame>> {
        let by_tag = self.frames.values().find(|(_, def)| tags.iter().any(|tag| def.claims_tag(kind, tag.as_ref())));
        by_tag.or_else(|| self.frames.values().find(|(_, def)| def.claims_type(kind))).map(|(frame, _)| frame)
    }

    /// Warns when the frame that claims an entity type has a rig that names parts which its model lacks. Groups that
    /// the frame never uses and that its rig only inherits do not count: most rigs inherit arms that they do not need.
    pub(crate) fn check_model(&self, kind: &Id, tags: &[impl AsRef<str>], model: &Model) -> Option<Diagnostic> {
        let (frame, def) = &self.frames[self.claim(kind, tags)?.id()];
        let declared = frame.rig.own.iter().map(|name| &**name).filter(|_| def.written.rig.is_some());
        let groups = def.used_groups().chain(declared).filter_map(|name| frame.rig.groups.get(name));
        let paths = groups.flat_map(|group| &group.paths).map(|path| &**path);
        let missing: Vec<_> =
            paths.filter(|path| model.find(path).is_none()).collect::<BTreeSet<_>>().into_iter().collect();
        let help = model
            .suggest_part(missing.first()?)
            .unwrap_or_else(|| "give the frame a `rig` whose groups name the parts that this model has".into());
        let (rig, paths) = (&frame.rig.id, missing.join("`, `"));
        let message = format!("the rig `{rig}` names parts that the model of `{kind}` lacks: `{paths}`");
        Some(def.at(&["rig"]).warning(message).with_help(help))
    }
}

fn inherit(def: &RigDef, rigs: &BTreeMap<&Id, &RigDef>) -> Result<Rig, Diagnostic> {
    let error = |message: String| Diagnostic::error(message).at(def.parent.as_ref().map(|(_, span)| span));
    let mut groups = Groups::new();
    let mut line = vec![def];
    while let Some((parent, _)) = &line[line.len() - 1].parent {
        if parent.as_str() == HUMANOID {
            groups = Rig::humanoid().groups.clone();
            break;
        }
        let Some(found) = rigs.get(parent) else {
            let help = did_you_mean(parent, rigs.keys().map(|id| id.as_str()).chain([HUMANOID]));
            let child = &line[line.len() - 1].id;
            return Err(error(format!("unknown rig `{parent}`, the `parent` of `{child}`")).or_help(help));
        };
        if line.iter().any(|rig| rig.id == *parent) {
            let names: Vec<_> = line.iter().map(|rig| rig.id.as_str()).collect();
            return Err(error(format!("these rigs' parents form a cycle: {} -> {parent}", names.join(" -> "))));
        }
        if line.len() > MAX_ANCESTORS {
            return Err(error(format!("this rig is past the limit of {MAX_ANCESTORS} ancestors")));
        }
        line.push(found);
    }
    if line.iter().map(|rig| rig.groups.len()).sum::<usize>() > MAX_INHERITED_GROUPS {
        return Err(error(format!("this rig and its ancestors are past the limit of {MAX_INHERITED_GROUPS} groups")));
    }
    groups.extend(line.iter().rev().flat_map(|rig| rig.groups.clone()));
    Ok(Rig { id: def.id.clone(), groups, own: def.groups.keys().cloned().collect() })
}
