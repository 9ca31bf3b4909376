//! A message of entities: those that have gone, and the changes to the rest.

use super::details::{self, Detail};
use super::numbers;
use crate::content::Content;
use crate::host::EntityState;
use crate::limits::show_bytes;
use crate::message::{self, DecodeError, Kind};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Both lists are in id order, and give each id as the step from the one before.
#[derive(Serialize, Deserialize)]
struct Message {
    baseline: [u8; 4],
    gone: Vec<u64>,
    changed: Vec<Change>,
}

#[derive(Serialize, Deserialize)]
struct Change {
    id_step: u64,
    mask: u32,
    numbers: Vec<i64>,
    details: Vec<Detail>,
}

fn by_id(entities: &[EntityState]) -> BTreeMap<u64, &EntityState> {
    entities.iter().map(|entity| (entity.id, entity)).collect()
}

/// A message that turns `baseline`, which a client already has, into `entities`. With an empty one, it holds them whole.
///
/// Numbers are rounded: places to 1/1024 of a block, and a body's yaw to 1/16 of a degree. All else is exact.
pub fn encode_entities(entities: &[EntityState], baseline: &[EntityState]) -> Vec<u8> {
    let (new, old, mut last) = (by_id(entities), by_id(baseline), 0);
    let gone = old.keys().filter(|id| !new.contains_key(id)).map(|&id| id - std::mem::replace(&mut last, id)).collect();
    let (mut changed, mut last) = (Vec::new(), 0);
    for (&id, entity) in &new {
        let (blank, mut details);
        let old = match old.get(&id).filter(|old| old.kind == entity.kind) {
            Some(old) => {
                details = Vec::new();
                old
            }
            None => {
                (blank, details) = (EntityState::new(id, entity.kind.clone()), vec![Detail::Kind(entity.kind.clone())]);
                &blank
            }
        };
        details::changes(old, entity, &mut details);
        let (mask, numbers) = numbers::changes(old, entity);
        if mask != 0 || !details.is_empty() {
            changed.push(Change { id_step: id - std::mem::replace(&mut last, id), mask, numbers, details });
        }
    }
    message::seal(Kind::Entities, &Message { baseline: numbers::checksum(baseline), gone, changed })
}

/// The entities of a message, in id order. `baseline` is what this gave for the encoder's baseline, unchanged.
pub fn decode_entities(
    message: &[u8],
    baseline: &[EntityState],
    content: &Content,
) -> Result<Vec<EntityState>, DecodeError> {
    let limits = content.limits();
    let Message { baseline: checksum, gone, changed } =
        message::open(Kind::Entities, message, limits.message_bytes as u64)?;
    if checksum != numbers::checksum(baseline) {
        return Err(DecodeError::WrongBaseline);
    }
    let next = |id: &mut u64, step: u64| {
        *id = id
            .checked_add(step)
            .filter(|id| *id <= EntityState::MAX_ID)
            .ok_or(DecodeError::damaged("an id is too high"))?;
        Ok(*id)
    };
    let (mut kept, mut id) = (by_id(baseline), 0);
    for step in gone {
        kept.remove(&next(&mut id, step)?).ok_or(DecodeError::WrongBaseline)?;
    }
    let (mut entities, mut id) = (Vec::<EntityState>::new(), 0);
    for change in changed {
        if change.id_step == 0 && !entities.is_empty() {
            return Err(DecodeError::damaged("an entity comes twice"));
        }
        let id = next(&mut id, change.id_step)?;
        entities.push(change.apply(id, kept.remove(&id), content)?);
        if entities.len() + kept.len() > limits.message_entities {
            return Err(DecodeError::TooLarge(format!("{} entities", limits.message_entities)));
        }
    }
    entities.extend(kept.into_values().cloned());
    entities.sort_by_key(|entity| entity.id);
    Ok(entities)
}

impl Change {
    fn apply(self, id: u64, old: Option<&EntityState>, content: &Content) -> Result<EntityState, DecodeError> {
        let mut details = self.details.into_iter().peekable();
        let (old, mut entity) = match details.next_if(|detail| matches!(detail, Detail::Kind(_))) {
            // The content's own copy of the id finds its type more quickly.
            Some(Detail::Kind(kind)) => {
                (None, EntityState::new(id, content.entity_type(&kind).map_or(&kind, |known| known.id()).clone()))
            }
            _ => (old, old.cloned().ok_or(DecodeError::WrongBaseline)?),
        };
        numbers::apply(&mut entity, self.mask, &self.numbers)
            .ok_or(DecodeError::damaged("an entity's numbers do not add up"))?;
        if let Some(old) = old.filter(|old| !old.played().is_empty()) {
            *entity.played_mut() = details::played_on(old, &entity);
        }
        let revision = entity.data.revision();
        details.try_for_each(|detail| detail.apply(&mut entity, content))?;
        match content.limits().entity_data {
            most if entity.data.revision() != revision && entity.data.size() > most => {
                Err(DecodeError::TooLarge(format!("{} of data for one entity", show_bytes(most as u64))))
            }
            _ => Ok(entity),
        }
    }
}
