//! Puts mobs where the player will see them: at the start, and when a saved script registers a new one.

use crate::app::lens::direction;
use crate::app::subject::is_own;
use crate::world::World;
use crate::{Content, Event, Host, Id, Runtime, Value};
use glam::Vec3;
use std::collections::BTreeSet;

/// The company of a new world when the user names no pack: each type, its x and z, and whether it is young.
const COMPANY: &[(&str, f32, f32, bool)] = &[
    ("bestiary:trufflet", 1.9, 4.6, false),
    ("bestiary:trufflet", 1.1, 3.9, true),
    ("bestiary:pipwick", -0.6, 4.4, false),
    ("bestiary:pipwick", -0.1, 3.8, true),
    ("bestiary:cinderpup", -2.0, 5.6, false),
    ("bestiary:marmalump", 3.7, 5.0, false),
    ("bestiary:pomplama", 4.8, 8.2, false),
    ("bestiary:pomplama", 5.9, 6.5, true),
    ("bestiary:sporemonger", -4.0, 7.2, false),
    ("bestiary:cotsnail", 0.9, 7.0, false),
    ("bestiary:jadewing", 1.6, 12.5, false),
    ("bestiary:cairnwarden", -3.6, 13.0, false),
    ("bestiary:birchstrider", 9.6, 13.0, false),
    ("bestiary:drizzler", -1.0, 10.0, false),
    ("bestiary:tatterjack", -8.0, 10.5, false),
    ("bestiary:waypost", -6.4, 7.6, false),
    ("bestiary:chimewisp", 4.6, 12.0, false),
    ("bestiary:inchling", 0.3, 5.6, false),
];
/// A large pack would fill the glade. The picker has the rest.
const MAX_NEWCOMERS: usize = 40;

pub(super) struct Welcome {
    /// Types that have had their turn, so that one which was killed stays away.
    met: BTreeSet<Id>,
}

impl Welcome {
    pub fn new(world: &mut World, content: &Content, own_packs: bool, is_new_world: bool) -> Self {
        let welcome = Self { met: if own_packs { BTreeSet::new() } else { own_kinds(content).into_iter().collect() } };
        if is_new_world && !own_packs {
            for &(kind, x, z, young) in COMPANY {
                put(world, &kind.into(), Vec3::new(x, 0.0, z), young);
            }
        }
        if let Some(player) = world.player_mut().filter(|_| is_new_world && own_packs) {
            for (slot, block) in (0..player.hotbar().len()).zip(content.blocks().ids().filter(|id| is_own(content, id)))
            {
                player.select(slot);
                player.hold(block.clone());
            }
            player.select(0);
        }
        welcome
    }

    /// Lines up one of each of the user's types that the world has never had, in rows ahead of the player. Gives what
    /// to tell the user, when there were too many.
    pub fn greet_newcomers(&mut self, world: &mut World, content: &Content) -> Option<String> {
        let mut kinds = own_kinds(content);
        kinds.retain(|kind| self.met.insert(kind.clone()));
        let present: BTreeSet<_> = world.entities().map(|state| state.kind.clone()).collect();
        // Those that a saved world already has count too, or each launch would bring the next lot.
        let room = MAX_NEWCOMERS.saturating_sub(kinds.extract_if(.., |kind| present.contains(kind)).count());
        let left_out = kinds.drain(room.min(kinds.len())..).count();
        let size = |kind: &Id| content.entity_type(kind).map_or(Vec3::ONE, |kind| kind.size());
        let width = |kind: &Id| size(kind).x.max(size(kind).z) + 0.9;
        kinds.sort_by(|a, b| size(a).y.total_cmp(&size(b).y));

        let (player, feet) = world.player().zip(world.entities().next().map(|state| state.position))?;
        let (ahead, right) = (direction(player.yaw(), 0.0), direction(player.yaw() + 90.0, 0.0));
        let (mut waiting, mut distance) = (&kinds[..], 2.5f32);
        while let Some(first) = waiting.first() {
            distance = (distance + width(first)).max(2.0 * size(first).y);
            let mut across = 0.0;
            let fits = |kind: &&Id| {
                across += width(kind);
                across < 1.4 * distance
            };
            let (row, rest) = waiting.split_at(waiting.iter().take_while(fits).count().max(1));
            let mut offset = -row.iter().map(width).sum::<f32>() / 2.0;
            for kind in row {
                put(world, kind, feet + ahead * distance + right * (offset + width(kind) / 2.0), false);
                offset += width(kind);
            }
            waiting = rest;
        }
        (left_out > 0).then(|| format!("{left_out} more of your mobs are in the picker: press E"))
    }
}

/// Emits `host:newWorld`, so that a pack can set its scene. `data.packs` are those that are played, and not just
/// depended on.
pub(super) fn announce_new_world(world: &mut World, runtime: &mut Runtime) {
    let content = runtime.content().clone();
    let played = content.packs().filter(|pack| !content.is_dependency(&pack.id)).map(|pack| Value::from(&*pack.id));
    world.settle(runtime);
    let data = Value::Map([("packs".into(), Value::List(played.collect()))].into());
    runtime.emit(world, &mut Event::new("host:newWorld").with_data(data));
}

/// The user's mobs or, when they have none, their bare geometries.
fn own_kinds(content: &Content) -> Vec<Id> {
    let is_listed = |id: &&Id| content.entity_type(id).is_some_and(|kind| kind.is_listed());
    let mut kinds: BTreeSet<_> = content.entity_ids().filter(is_listed).filter(|id| is_own(content, id)).collect();
    if kinds.is_empty() {
        let geometries = content.geometry_ids().filter(|id| id.contains(':') && is_own(content, id));
        kinds.extend(geometries.filter_map(|id| content.geometry_kind(id)));
    }
    kinds.into_iter().cloned().collect()
}

/// Stands a mob on the ground near `at`, turned a little aside from the player so that its shape shows.
fn put(world: &mut World, kind: &Id, at: Vec3, young: bool) {
    let at = at.with_y(world.ground_below(at + 3.0 * Vec3::Y, 64.0).unwrap_or(at.y));
    let to_player = world.eye(1.0).unwrap_or_default() - at;
    if let Some(state) = world.summon(kind, at).ok().and_then(|id| world.entity_mut(id)) {
        state.yaw = (-to_player.x).atan2(to_player.z).to_degrees() + 30f32.copysign(-to_player.x);
        state.young = young;
    }
}
