//! `SUBJECT`: the one entity, geometry or block that a command is about.

use super::load::Loaded;
use crate::block::Side;
use crate::defs::Appearance;
use crate::diagnostic::Span;
use crate::id::{did_you_mean, meanings};
use crate::model::Model;
use crate::{Content, EntityType, Id};
use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::sync::Arc;

#[derive(Args)]
#[command(next_help_heading = "Subject (may be left out when there is only one)")]
pub struct SubjectArgs {
    /// An entity type
    #[arg(long, value_name = "ID", group = "subject")]
    entity: Option<String>,
    /// A Bedrock or Blockbench geometry
    #[arg(long, value_name = "ID", group = "subject")]
    geometry: Option<String>,
    /// A block
    #[arg(long, value_name = "ID", group = "subject")]
    block: Option<String>,
    /// The way that the block faces
    #[arg(long, value_name = "SIDE", conflicts_with_all = ["entity", "geometry"], value_parser = sides())]
    facing: Option<Side>,
}

fn sides() -> impl TypedValueParser<Value = Side> {
    PossibleValuesParser::new(Side::ALL.map(Side::name)).map(|name| Side::from_name(&name).unwrap_or_default())
}

#[derive(Clone)]
pub enum NamedSubject {
    /// An entity or a geometry: the id that the user knows it by, and the kind that draws it.
    Model {
        id: Id,
        kind: Id,
    },
    Block {
        id: Id,
        facing: Side,
    },
}

impl NamedSubject {
    pub fn id(&self) -> &Id {
        match self {
            Self::Model { id, .. } | Self::Block { id, .. } => id,
        }
    }

    /// The id that says most to a person.
    pub fn name<'a>(&'a self, content: &'a Content) -> &'a Id {
        match self {
            Self::Model { kind, .. } => content.name_of(kind),
            Self::Block { id, .. } => id,
        }
    }

    pub fn entity(id: &Id) -> Self {
        Self::Model { id: id.clone(), kind: id.clone() }
    }

    fn geometry(content: &Content, id: &Id) -> Option<Self> {
        Some(Self::Model { id: id.clone(), kind: content.geometry_kind(id)?.clone() })
    }

    fn block(content: &Content, id: &Id, facing: Option<Side>) -> Option<Self> {
        Some(Self::Block { id: id.clone(), facing: facing.unwrap_or(content.blocks().get(id)?.facing()) })
    }
}

impl SubjectArgs {
    /// The subject that was asked for by name, if any.
    pub fn named(&self, loaded: &Loaded) -> Result<Option<NamedSubject>> {
        let content = loaded.runtime.content();
        Ok(match (&self.entity, &self.geometry, &self.block) {
            (Some(name), ..) => Some(NamedSubject::entity(&find(loaded, "entity", name, content.entity_ids())?)),
            (_, Some(name), _) => {
                NamedSubject::geometry(content, &find(loaded, "geometry", name, content.all_geometry_ids())?)
            }
            (.., Some(name)) => {
                NamedSubject::block(content, &find(loaded, "block", name, content.blocks().ids())?, self.facing)
            }
            _ => None,
        })
    }

    /// The subject that was named, or else the only one. An entity comes before the geometry and blocks that it uses.
    pub fn resolve(&self, loaded: &Loaded) -> Result<NamedSubject> {
        if let Some(subject) = self.named(loaded)? {
            return Ok(subject);
        }
        let content = loaded.runtime.content();
        let mut kinds = vec![("entity", entities(content)), ("geometry", geometries(content))];
        kinds.push(("block", blocks(content, self.facing)));
        kinds.retain(|(kind, _)| self.facing.is_none() || *kind == "block");
        let own = kinds.iter().map(|(kind, all)| (*kind, own_only(content, all.clone())));
        match own.chain(kinds.clone()).find(|(_, subjects)| !subjects.is_empty()) {
            None => Err(loaded.missing("these packs have no entity, geometry or block".into())),
            Some((_, subjects)) if subjects.len() == 1 => Ok(subjects[0].clone()),
            Some((kind, subjects)) => {
                let names = subjects.iter().map(|subject| subject.name(content));
                anyhow::bail!("choose one with `--{kind} ID`: {}", some_of(names))
            }
        }
    }
}

/// Hidden types, such as a player or an attachable, count only when there are no others.
pub fn entities(content: &Content) -> Vec<NamedSubject> {
    let is_listed = |id: &Id| content.entity_type(id).is_some_and(EntityType::is_listed);
    let any_listed = content.entity_ids().any(is_listed);
    content.entity_ids().filter(|id| is_listed(id) || !any_listed).map(NamedSubject::entity).collect()
}

/// Each geometry once, however many ids it has.
pub fn geometries(content: &Content) -> Vec<NamedSubject> {
    let mut seen = foldhash::HashSet::default();
    let mut ids: Vec<_> = content.geometry_ids().collect();
    // The id in the file says more than the file's name.
    ids.sort_by_key(|id| !id.namespace().is_empty());
    ids.retain(|id| seen.insert(content.geometry_kind(id)));
    ids.into_iter().filter_map(|id| NamedSubject::geometry(content, id)).collect()
}

/// Those that show something and that no entity uses, in the order of their names.
pub fn unused_geometries(content: &Content) -> Vec<NamedSubject> {
    // A script's model is a copy of its geometry, but its parts still say where in the file they came from.
    let place = |span: &Span| (Arc::as_ptr(&span.file), span.bytes().start);
    let bones = |model: &Model| Vec::from_iter(model.def.parts.iter().filter_map(|part| part.span.as_ref().map(place)));
    let models = content.entity_ids().filter_map(|id| content.entity_type(id)).flat_map(models_of);
    let used: foldhash::HashSet<_> = models.flat_map(bones).collect();
    let is_unused = |subject: &NamedSubject| {
        let NamedSubject::Model { kind, .. } = subject else { return false };
        let Some(model) = content.geometry_of(kind).map(|geometry| &*geometry.model) else { return false };
        let bones = bones(model);
        model.quads().next().is_some() && (bones.is_empty() || !bones.iter().all(|bone| used.contains(bone)))
    };
    let mut unused: Vec<_> = geometries(content).into_iter().filter(is_unused).collect();
    unused.sort_by_cached_key(|subject| subject.name(content).clone());
    unused
}

pub fn blocks(content: &Content, facing: Option<Side>) -> Vec<NamedSubject> {
    content.blocks().ids().filter_map(|id| NamedSubject::block(content, id, facing)).collect()
}

pub fn models_of(kind: &EntityType) -> Vec<&Model> {
    match &kind.appearance {
        Appearance::Passes(look) => vec![&look.model],
        Appearance::Client(look) => look.entity.figures.iter().map(|figure| &*figure.model).collect(),
    }
}

/// Leaves out what came from `--with`.
pub fn own_only(content: &Content, mut subjects: Vec<NamedSubject>) -> Vec<NamedSubject> {
    subjects.retain(|subject| {
        let pack = match subject {
            NamedSubject::Model { id, kind } => content.entity_type(kind).map_or(id.namespace(), |found| found.pack()),
            NamedSubject::Block { id, .. } => id.namespace(),
        };
        !content.is_dependency(pack)
    });
    subjects
}

/// The id that `name` means. The namespace may be left out when only one id has that path.
pub fn find<'a>(loaded: &Loaded, what: &str, name: &str, ids: impl Iterator<Item = &'a Id>) -> Result<Id> {
    let ids: Vec<_> = ids.collect();
    match meanings(name, &ids)[..] {
        [only] => Ok(only.clone()),
        [] => {
            let help = did_you_mean(name, ids.iter().map(|id| id.as_str())).unwrap_or_else(|| match ids.len() {
                0 => "these packs have none".into(),
                _ => format!("there is {}", some_of(ids.iter().copied())),
            });
            Err(loaded.missing(format!("unknown {what} `{name}`; {help}")))
        }
        ref several => anyhow::bail!("`{name}` could be {}", some_of(several.iter().copied())),
    }
}

fn some_of<'a>(ids: impl ExactSizeIterator<Item = &'a Id>) -> String {
    const SHOWN: usize = 12;
    let more = ids.len().saturating_sub(SHOWN);
    let list = ids.take(SHOWN).map(Id::as_str).collect::<Vec<_>>().join(", ");
    if more > 0 { format!("{list} and {more} more") } else { list }
}
