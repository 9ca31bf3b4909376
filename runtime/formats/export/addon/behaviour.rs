//! A mob's half of the behaviour pack. Lua does not run there, so it gets the game's nearest goals.

use super::super::json::number;
use super::super::losses::Losses;
use super::super::names::snake_case;
use super::super::shipment::Shipment;
use crate::value::EntityData;
use serde_json::{Map, Value, json};

/// The game's mobs cover this many blocks a tick, times the square of their `movement`.
const GAME_SPEED: f32 = 2.16;

pub(super) fn entity(mob: &Shipment, id: &str, losses: &mut Losses) -> Value {
    let (def, floats) = (&mob.def, mob.def.gravity == 0.0);
    let families: Vec<_> =
        ["mob", &mob.name].into_iter().chain(def.tags.iter().map(String::as_str)).map(snake_case).collect();
    let mut components = vec![
        ("type_family", json!({ "family": families })),
        ("physics", json!({ "has_gravity": !floats })),
        ("collision_box", json!({ "width": number(mob.size.x.max(mob.size.z)), "height": number(mob.size.y) })),
        ("health", json!({ "value": number(def.health.ceil()), "max": number(def.health.ceil()) })),
        ("movement", json!({ "value": number((def.speed / GAME_SPEED).sqrt()) })),
        ("jump.static", json!({})),
        ("nameable", json!({})),
        ("pushable", json!({ "is_pushable": def.speed > 0.0 })),
    ];
    components.extend(match floats {
        true => [
            ("movement.hover", json!({})),
            ("navigation.hover", json!({ "can_path_from_air": true })),
            ("can_fly", json!({})),
        ],
        false => [
            ("movement.basic", json!({})),
            ("navigation.walk", json!({ "avoid_water": true })),
            ("behavior.float", json!({ "priority": 0 })),
        ],
    });
    let (behaviour, stroll) = (&def.behaviour, if floats { "behavior.random_hover" } else { "behavior.random_stroll" });
    for (priority, goal) in (1..).zip(&behaviour.goals) {
        match nearest(&goal.properties, mob, stroll) {
            Some(nearest) => components.extend(nearest.into_iter().map(|(name, mut fields)| {
                if name.starts_with("behavior.") {
                    fields["priority"] = json!(priority);
                }
                (name, fields)
            })),
            None => losses.add("the game has nothing like these goals", format!("{} {}", mob.id, goal.name)),
        }
    }
    let last = behaviour.goals.len() + 1;
    components
        .extend([(stroll, json!({ "priority": last })), ("behavior.look_at_player", json!({ "priority": last + 1 }))]);
    let has_lua = behaviour.tick.len() + behaviour.hurt.len() + behaviour.states.len() > 0
        || behaviour.all_handlers().any(|handlers| !handlers.0.is_empty());
    if has_lua || def.projectile.is_some() || def.spawning.is_some() {
        losses.add(
            "ticks, states, handlers, `projectile` and `spawning` stay behind, since the game runs no Lua",
            &mob.id,
        );
    }
    let mut by_name = Map::new();
    for (name, fields) in components {
        by_name.entry(format!("minecraft:{name}")).or_insert(fields);
    }
    let description = json!({ "identifier": id, "is_spawnable": !def.hidden, "is_summonable": true });
    json!({ "format_version": "1.21.0", "minecraft:entity": { "description": description, "components": by_name } })
}

/// The components for one of `std:goals`.
fn nearest(goal: &EntityData, mob: &Shipment, stroll: &'static str) -> Option<Vec<(&'static str, Value)>> {
    let (text, amount) = (
        |key| goal.get(key)?.as_str(),
        |key, usual| number(goal.get(key).and_then(|own| own.as_number()).unwrap_or(usual) as f32),
    );
    let family = text("type").or(text("tag")).map(|name| snake_case(name.rsplit(':').next().unwrap_or(name)));
    let filters = json!({ "test": "is_family", "subject": "other", "value": family.as_deref().unwrap_or("player") });
    let targets = |range| json!([{ "filters": filters, "max_dist": amount("range", range) }]);
    Some(match text("goal")? {
        "wander" => vec![(stroll, json!({}))],
        "lookAt" if family.is_none() => {
            vec![("behavior.look_at_player", json!({ "look_distance": amount("range", 6.0) }))]
        }
        "lookAt" => {
            vec![("behavior.look_at_entity", json!({ "look_distance": amount("range", 6.0), "filters": filters }))]
        }
        "follow" => {
            let fields = json!({ "search_range": amount("range", 16.0), "stop_distance": amount("distance", 2.0), "filters": filters });
            vec![("behavior.follow_mob", fields)]
        }
        "flee" => vec![("behavior.avoid_mob_type", json!({ "entity_types": targets(6.0) }))],
        "attack" => vec![
            ("attack", json!({ "damage": amount("damage", 2.0) })),
            ("behavior.melee_attack", json!({})),
            ("behavior.nearest_attackable_target", json!({ "entity_types": targets(16.0) })),
        ],
        // The pack's items are not in the add-on.
        "tempt" => {
            vec![("behavior.tempt", json!({ "items": ["minecraft:wheat"], "within_radius": amount("range", 8.0) }))]
        }
        "steer" => {
            let seats = json!({ "position": [0, number(mob.size.y * 0.75), 0] });
            let rideable = json!({ "seat_count": 1, "family_types": ["player"], "seats": seats });
            vec![("rideable", rideable), ("input_ground_controlled", json!({}))]
        }
        _ => return None,
    })
}
