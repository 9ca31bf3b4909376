//! Random client entities, with and without state.

use super::grammar::{Choices, Rule, expand, noise};
use super::{Twins, stir};
use mobsmith::EntityState;

#[rustfmt::skip]
const RULES: [Rule; 9] = [
    (
        'n',
        &[
            "1", "0", "90", "0.25", "3e25", "'text'", "this", "q.anim_time", "v.given", "v.kept", "q.delta_time", "t.a", "q.life_time",
            "q.is_baby", "q.modified_move_speed", "q.modified_distance_moved", "q.target_y_rotation", "q.position(0)",
            "q.health",
        ],
        &[
            "($n + $n)", "($n - $n)", "($n * $n)", "($n * $n + $n)", "($n * $n * $n)", "($n / $n)", "(-$n)", "(!$n)",
            "($n < $n)", "($n >= $n)", "($n == $n)", "($n != $n)", "($n && $n)", "($n || $n)", "($n ? $n : $n)",
            "($n ? $n)", "(v.given ?? $n)", "(($n / $n) ?? $n)", "math.sin($n * $n)", "math.cos($n)", "math.abs($n)",
            "math.floor($n)", "math.min($n, $n)", "math.max($n, $n)", "math.clamp($n, $n, $n)", "math.lerp($n, $n, $n)",
            "math.mod($n, $n)", "math.sqrt($n)", "math.pow($n, $n)", "math.ease_in_quad($n, $n, $n)",
        ],
    ),
    (
        'x',
        &["$n"],
        &["$n", "t.a = $n; ($n) ? { return $n; }; return t.a + $n;", "($n) ? { t.a = $n; }; return t.a ?? 3;"],
    ),
    ('q', &["q.modified_move_speed", "q.is_baby", "q.position(0)", "q.modified_distance_moved - 3", "1"], &[]),
    (
        'c',
        &[
            r#""rotation": ["$x", 10, "$x"]"#, r#""position": [0, "$x", 0]"#, r#""scale": ["$x", 1, 2]"#,
            r#""scale": 0.5"#,
        ],
        &[],
    ),
    (
        'o',
        &[
            r#""loop": true"#, r#""override_previous_animation": true"#, r#""blend_weight": "$q""#,
            r#""loop": $l, "animation_length": 1.5, "anim_time_update": "$q""#,
        ],
        &[],
    ),
    ('u', &["", r#", "relative_to": {"rotation": "entity"}"#], &[]),
    ('k', &[r#"{"0": [0, 0, 0], "1": [9, "$x", 0]}"#, r#"["math.random(0, 9)", "v.kept = 4; return 1;", 0]"#], &[]),
    (
        's',
        &[
            r#""animate": ["one", {"two": "$q"}, {"three": "$q"}]"#,
            r#""pre_animation": ["v.kept = (v.kept ?? 0) + $q;"], "animate": ["timed", {"states": "$q"}, {"three": "$x"}]"#,
            r#""animate": ["two", "states", {"odd": "q.is_riding"}, "one"]"#,
        ],
        &[],
    ),
    ('l', &["true", "false", r#""hold_on_last_frame""#], &[]),
];

const CLIPS: &str = r#"{"format_version": "1.8.0", "animations": {
  "animation.one": {"anim_time_update": "$q", "bones": {"body": {$c}, "head": {$c}}},
  "animation.two": {$o, "bones": {"head": {"rotation": ["$q", "this * $q", 5]$u}, "body": {"scale": "$q"}}},
  "animation.three": {"anim_time_update": "$q", "loop": $l, "animation_length": 2, "bones": {"head": {$c}}},
  "animation.timed": {"loop": $l, "animation_length": 0.5, "start_delay": "q.is_baby * 0.3", "bones": {"body": {$c}}},
  "animation.odd": {"loop": true, "bones": {"body": {"rotation": $k}}}}}"#;

const CONTROLLERS: &str = r#"{"format_version": "1.10.0", "animation_controllers": {"controller.animation.a": {"states": {
  "default": {"animations": ["one", {"timed": "$x"}], "transitions": [{"other": "$q > 0.5"}], "blend_transition": 0.2},
  "other": {"animations": [{"odd": "q.is_riding"}, {"two": "q.state_time + q.all_animations_finished"}],
            "transitions": [{"default": "q.is_on_ground"}]}}}}}"#;

const ENTITY: &str = r#"{"format_version": "1.10.0", "minecraft:client_entity": {"description": {
  "identifier": "demo:a", "geometry": {"default": "geometry.a"},
  "animations": {"one": "animation.one", "two": "animation.two", "three": "animation.three", "timed": "animation.timed",
                 "odd": "animation.odd", "states": "controller.animation.a"},
  "scripts": {"scaleY": "1 + $q", $s}}}}"#;

const GEOMETRY: &str = r#"{"format_version": "1.12.0", "minecraft:geometry": [{
  "description": {"identifier": "geometry.a", "texture_width": 64, "texture_height": 32},
  "bones": [
    {"name": "body", "pivot": [0, 8, 0], "rotation": [5, 0, 0], "cubes": [{"origin": [0, 0, 0], "size": [4, 4, 4], "uv": [0, 0]}]},
    {"name": "head", "parent": "body", "pivot": [1, 9, 2], "cubes": [{"origin": [0, 9, 0], "size": [2, 2, 2], "uv": [0, 0]}]}]}]}"#;

/// Makes an entity and a crowd of these bytes, and requires the very same matrices.
pub fn try_bytes(bytes: &[u8]) -> Result<Twins, String> {
    let choices = &mut Choices(bytes.iter());
    let noise = noise(choices, 12_000);
    let [clips, controllers, entity] =
        [CLIPS, CONTROLLERS, ENTITY].map(|form| expand(form, &RULES.each_ref(), 4, choices));
    let files = [
        ("animations/a.json", &*clips),
        ("animation_controllers/a.json", &controllers),
        ("entity/a.json", &entity),
        ("models/entity/a.geo.json", GEOMETRY),
    ];
    let mut twins = Twins { tolerance: 0.0, ..Twins::new(&files) };
    let (choices, mut crowd) =
        (&mut Choices(noise.iter()), Vec::from_iter((0..90).map(|id| EntityState::new(id, "demo:a"))));
    crowd.iter_mut().step_by(11).for_each(|entity| entity.set_variable("given", 2.5));
    for seconds in [0.05, 0.1, 0.25, 0.3] {
        crowd.iter_mut().for_each(|entity| stir(entity, choices));
        // Some are drawn with no state, and some with other inputs than they were advanced with.
        twins.advance(seconds, &crowd[5..]);
        crowd[80..].iter_mut().for_each(|entity| entity.limb_swing += 1.0);
        twins.compare(&crowd).map_err(|difference| format!("{clips}\n{controllers}\n{entity}\n{difference}"))?;
    }
    Ok(twins)
}
