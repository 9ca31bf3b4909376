//! Who is on the way to where.
//!
//! No entity holds a path of its own. Those of one size with one target share a trail, which gives the next step from
//! each place that any of them has found a way from. A search ends as soon as it meets the trail, so a crowd that
//! chases one player costs little more than one mob does.

use crate::navigation::{Mover, Node, NodeMap, Search};
use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Target {
    Entity(u64),
    Point(Vec3),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TrailKey {
    Entity(u64),
    Cell([i32; 3]),
    /// For an entity that cannot reach its target: its way to the nearest place that it can.
    Hopeless(u64),
}

/// The search that a route is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Need {
    /// It has no way. Most find one within a few steps.
    Quick,
    /// It has a way, but one to where the target was, or one that another found.
    Shortcut,
    Long,
    None,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Route {
    pub target: Target,
    /// The latest tick in which a script asked for it.
    pub asked: u64,
    /// The goal that asked for it takes it along when it ends.
    pub is_for_goal: bool,
    pub need: Need,
    pub trail: Option<(Mover, TrailKey)>,
    /// The place that it is heading for, and the ticks that it has been.
    pub waypoint: Option<Node>,
    pub ticks: u32,
    /// The tick of its latest search, and where the target was when one last went all the way.
    pub searched: u64,
    pub searched_for: Option<Vec3>,
    /// The tick that it ended in, and whether it arrived. It is kept while a script goes on asking, so that it ends once.
    pub ended: Option<(u64, bool)>,
}

impl Route {
    pub fn new(target: Target, time: u64) -> Self {
        let (trail, waypoint, searched_for, ended) = Default::default();
        Self {
            target,
            asked: time,
            is_for_goal: false,
            need: Need::None,
            trail,
            waypoint,
            ticks: 0,
            searched: 0,
            searched_for,
            ended,
        }
    }
}

/// The one search that may take several ticks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LongSearch {
    pub entity: u64,
    pub trail: (Mover, TrailKey),
    pub start: Node,
    pub target: Vec3,
    pub search: Search,
}

/// From each place to the next. `None` where a way ends.
type Trail = NodeMap<Option<Node>>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Routes {
    pub by_entity: BTreeMap<u64, Route>,
    #[serde(serialize_with = "write_pairs", deserialize_with = "read_pairs")]
    pub trails: BTreeMap<(Mover, TrailKey), Trail>,
    pub long_search: Option<LongSearch>,
}

fn write_pairs<S: Serializer>(trails: &BTreeMap<(Mover, TrailKey), Trail>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(trails)
}

fn read_pairs<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<(Mover, TrailKey), Trail>, D::Error> {
    Ok(Vec::deserialize(deserializer)?.into_iter().collect())
}

impl Routes {
    /// `entity:pathTo`. Asking again for the same thing changes nothing.
    pub fn ask(&mut self, entity: u64, target: Target, time: u64, is_for_goal: bool) {
        let route = self.by_entity.entry(entity).or_insert_with(|| Route::new(target, time));
        let has_only_moved = match (route.target, target) {
            (Target::Point(old), Target::Point(new)) => {
                old.distance(new) < if route.ended.is_some() { 0.01 } else { 4.0 }
            }
            (old, new) => old == new,
        };
        if !has_only_moved {
            *route = Route::new(target, time);
            self.long_search.take_if(|search| search.entity == entity);
        }
        (route.target, route.asked, route.is_for_goal) = (target, time, is_for_goal);
    }

    pub fn is_under_way(&self, entity: u64) -> bool {
        self.by_entity.get(&entity).is_some_and(|route| route.ended.is_none())
    }
}
