//! The commands that take a place: `spawn`, `tp` and `setblock`.

use super::data::{check_limits, parse_json};
use super::{Reply, entities, usage};
use crate::block::Side;
use crate::host::Previous;
use crate::random::Random;
use crate::senses::yaw_of;
use crate::world::World;
use crate::world::collide::cell_of;
use crate::world::steering::{GOLDEN_ANGLE, heading_of};
use crate::world::terrain::MAX_COORDINATE;
use crate::{EntityData, Host, HostError, Value};
use glam::Vec3;

impl World {
    /// Each word is a number, or `~` and an optional offset from the player.
    fn point(&self, words: [&str; 3]) -> Result<Vec3, HostError> {
        let mut point = self.origin();
        for (axis, word) in words.into_iter().enumerate() {
            let value = match word.strip_prefix('~') {
                Some("") => Some(point[axis]),
                Some(offset) => offset.parse::<f32>().ok().map(|offset| point[axis] + offset),
                None => word.parse().ok(),
            };
            let invalid =
                || HostError::new(format!("`{word}` is not a coordinate from -{MAX_COORDINATE} to {MAX_COORDINATE}"));
            point[axis] = value.filter(|value| value.abs() <= MAX_COORDINATE as f32).ok_or_else(invalid)?;
        }
        Ok(point)
    }

    pub(super) fn setblock(&mut self, words: &[&str]) -> Reply {
        let (&[x, y, z, name] | &[x, y, z, name, _]) = words else { return Err(usage("setblock")) };
        let at = cell_of(self.point([x, y, z])?);
        let facing = words.get(4).map(|word| {
            let sides = Side::ALL.map(Side::name).join(", ");
            Side::from_name(word)
                .ok_or_else(|| HostError::new(format!("`{word}` is not a facing: write one of {sides}")))
        });
        let block = (name != "air").then(|| self.resolve("block", name, self.content.blocks().ids()).cloned());
        let block = block.transpose()?;
        self.set_block(at, block.as_ref(), facing.transpose()?)?;
        Ok(format!("set {} {} {} to {}", at.x, at.y, at.z, block.as_deref().unwrap_or("air")))
    }

    pub(super) fn teleport(&mut self, words: &[&str]) -> Reply {
        let (targets, place) =
            if words.len().is_multiple_of(2) { words.split_at(words.len().min(1)) } else { (&["@s"][..], words) };
        let to = match *place {
            [x, y, z] => self.point([x, y, z])?,
            [destination] => self.population.states[self.select(destination)?[0]].position,
            _ => return Err(usage("tp")),
        };
        let selected = self.select(targets[0])?;
        for &index in &selected {
            let (state, mob) = self.population.edit(index);
            (state.position, state.velocity) = (to, Vec3::ZERO);
            mob.previous = Previous::of(state);
        }
        Ok(format!("moved {} to {:.1} {:.1} {:.1}", entities(selected.len()), to.x, to.y, to.z))
    }

    pub(super) fn spawn_command(&mut self, text: &str) -> Reply {
        let (words, json) = text.split_at(text.find('{').unwrap_or(text.len()));
        let (name, count, place) = match words.split_whitespace().collect::<Vec<_>>()[..] {
            [name] => (name, "1", None),
            [name, count] => (name, count, None),
            [name, x, y, z] => (name, "1", Some(self.point([x, y, z])?)),
            [name, count, x, y, z] => (name, count, Some(self.point([x, y, z])?)),
            _ => return Err(usage("spawn")),
        };
        let invalid = || HostError::new(format!("the count must be a whole number above 0, not `{count}`"));
        let count: usize = count.parse().ok().filter(|&count| count > 0).ok_or_else(invalid)?;
        self.population.check_room(count)?;
        let kind = self.resolve("entity type", name, self.content.entity_ids())?.clone();
        let (mut data, mut width) = (EntityData::default(), 1.0);
        if let Some(kind) = self.content.entity_type(&kind) {
            (data, width) = (kind.data().clone(), kind.size().x.max(kind.size().z));
        }
        if let Some(Value::Map(entries)) = (!json.is_empty()).then(|| parse_json(json)).transpose()? {
            entries.into_iter().for_each(|(key, value)| data.set(&key, value));
            check_limits(&data, self.content.limits())?;
            if self.memory.is_full() {
                return Err(HostError::new(self.memory.refusal()));
            }
            data.charge(&self.memory);
        }

        let walls = self.terrain.radius as f32 - 1.0;
        let spacing = (width * 0.6 + 0.4).min(walls / (count as f32).sqrt());
        let centre = place.unwrap_or_else(|| self.spot_ahead(width + (spacing * (count as f32).sqrt()).min(6.0)));
        let mut last = 0;
        for n in 0..count {
            let mut position = centre + heading_of(n as f32 * GOLDEN_ANGLE) * spacing * (n as f32).sqrt();
            if n > 0 {
                let inside = |along: f32| (along + walls).rem_euclid(2.0 * walls) - walls;
                position = self.terrain.standing_place(Vec3::new(inside(position.x), position.y, inside(position.z)));
            }
            last = self.summon(&kind, position)?;
            let yaw = match self.player() {
                _ if n > 0 => Random::keyed(self.seed, [last]).between(-180.0, 180.0),
                Some(_) => yaw_of(self.origin() - position),
                None => 0.0,
            };
            let (state, mob) = self.population.edit(self.population.require(last)?);
            (state.yaw, state.data) = (yaw, data.clone());
            mob.previous = Previous::of(state);
        }
        Ok(if count == 1 { format!("spawned {kind}, id {last}") } else { format!("spawned {count} of {kind}") })
    }

    /// The ground in front of the player, with room for something this wide. With no player, the origin.
    fn spot_ahead(&self, room: f32) -> Vec3 {
        let Some((player, eye)) = self.player().zip(self.eye(1.0)) else { return Vec3::ZERO };
        let ahead = heading_of(player.yaw());
        let distance = (self.terrain.clip(eye, ahead, 3.0 + room.min(24.0)) - 0.5).max(0.0);
        self.terrain.standing_place(eye + ahead * distance)
    }
}
