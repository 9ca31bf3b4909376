//! Animation controller files.

use super::animation::time_of;
use super::reader::{Reader, as_number, entries};
use super::script::is_command;
use crate::anim::{Actions, Controller, EventKind, Fade, Playing, State};
use crate::diagnostic::Diagnostic;
use crate::id::{Id, did_you_mean};
use crate::json::{Json, Member};
use foldhash::HashMap;

const STATE_KEYS: [&str; 9] = [
    "animations",
    "transitions",
    "blend_transition",
    "blend_via_shortest_path",
    "on_entry",
    "on_exit",
    "variables",
    "particle_effects",
    "sound_effects",
];

/// The index of each state, by lower-case name.
type StateNames = HashMap<String, usize>;

pub(super) fn read(json: &Json, reader: &mut Reader) -> Vec<Controller> {
    reader.section(json, "animation_controllers").iter().filter_map(|member| controller(member, reader)).collect()
}

fn controller(Member { key, key_span, value: json }: &Member, reader: &mut Reader) -> Option<Controller> {
    reader.object(json, "a controller").then_some(())?;
    reader.known_keys(json, &["initial_state", "states"]);
    let members = reader.members(json, "states");
    let Some(first) = members.first() else {
        reader.report(Diagnostic::warning(format!("`{key}` has no `states`")).at(key_span));
        return None;
    };
    let names: StateNames = members.iter().map(|state| state.key.to_lowercase()).zip(0..).collect();
    let named = reader.text(json, "initial_state");
    let initial = names.get(&named.unwrap_or("default").to_lowercase()).copied().unwrap_or_else(|| {
        if let (Some(name), Some(place)) = (named, json.get("initial_state")) {
            let warning = place.warning(format!("there is no state `{name}`, so `{key}` starts in `{}`", first.key));
            reader.report(warning.or_help(did_you_mean(name, names.keys().map(String::as_str))));
        }
        0
    });
    let states = members.iter().map(|member| state(member, &names, reader)).collect();
    Some(Controller { id: Id::new(key), span: key_span.clone(), initial, states })
}

/// A list of `name` and `{name: Molang}`, as `animate`, a state's `animations` and `render_controllers` all are.
pub(super) fn plays(json: &Json, key: &str, reader: &mut Reader) -> Vec<Playing> {
    let mut plays = Vec::new();
    for entry in entries(json, key) {
        match entry.as_str() {
            Some(name) => plays.push(Playing { name: name.to_lowercase(), weight: None, span: entry.span.clone() }),
            None if !entry.is_object() => {
                reader.report(entry.error(format!("each of `{key}` must be a name or `{{name: Molang}}`")))
            }
            None => plays.extend(entry.members().iter().map(|Member { key, key_span, value }| Playing {
                name: key.to_lowercase(),
                weight: Some(reader.molang(value)),
                span: key_span.clone(),
            })),
        }
    }
    plays
}

fn state(Member { key: name, value: json, .. }: &Member, names: &StateNames, reader: &mut Reader) -> State {
    reader.object(json, "a state");
    reader.known_keys(json, &STATE_KEYS);
    let mut state = State {
        name: name.clone(),
        plays: plays(json, "animations", reader),
        on_entry: actions(json, "on_entry", reader),
        on_exit: actions(json, "on_exit", reader),
        fade: fade(json, reader),
        ..State::default()
    };
    let dialect = reader.dialect_lowering_before([1, 17, 30]);
    for Member { key, key_span, value } in reader.pairs(json, "transitions") {
        match names.get(&key.to_lowercase()) {
            Some(&to) => state.transitions.push((to, reader.molang_in(value, dialect))),
            None if reader.has_said_enough() => {}
            None => {
                let warning =
                    Diagnostic::warning(format!("there is no state `{key}`, so this transition is never taken"));
                reader.report(warning.at(key_span).or_help(did_you_mean(key, names.keys().map(String::as_str))));
            }
        }
    }
    for (key, kind) in [("sound_effects", EventKind::Sound), ("particle_effects", EventKind::Particle)] {
        state
            .on_entry
            .cues
            .extend(reader.list(json, key).iter().filter_map(|effect| reader.listed_effect(effect, kind, 0.0)));
    }
    for Member { key, value, .. } in reader.members(json, "variables") {
        let input = reader.molang(value.get("input").unwrap_or(value));
        let curve = curve(reader.members(value, "remap_curve"), reader);
        state.each_frame.push(input.remapped(&curve).assigned_to(&key.to_lowercase()));
    }
    state
}

fn actions(json: &Json, key: &str, reader: &mut Reader) -> Actions {
    let entries = entries(json, key).iter().cloned();
    let (commands, statements): (Vec<_>, Vec<_>) = entries.partition(|entry| entry.as_str().is_some_and(is_command));
    let cues = commands.iter().filter_map(|command| reader.instruction(command, 0.0)).collect();
    Actions { scripts: reader.script(&statements, reader.dialect()), cues }
}

fn curve(points: &[Member], reader: &mut Reader) -> Vec<(f32, f32)> {
    let point = |point: &Member| {
        let value = as_number(&point.value).unwrap_or_else(|| {
            reader.report(point.value.error("each point of a curve must be a number"));
            0.0
        });
        (time_of(point, reader), value)
    };
    let mut curve: Vec<_> = points.iter().map(point).collect();
    curve.sort_by(|a, b| a.0.total_cmp(&b.0));
    curve
}

fn fade(json: &Json, reader: &mut Reader) -> Fade {
    let curve = match json.get("blend_transition").filter(|value| value.is_object()) {
        Some(points) => curve(points.members(), reader),
        None => reader.number(json, "blend_transition").map(|seconds| (seconds, 0.0)).into_iter().collect(),
    };
    Fade { curve, shortest_path: reader.flag(json, "blend_via_shortest_path").unwrap_or(false) }
}
