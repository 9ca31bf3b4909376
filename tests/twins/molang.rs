//! Random client entities that keep no state, which are the ones that are posed by a graph.

use super::grammar::{Choices, Rule, expand, noise};
use super::{Twins, stir};
use mobsmith::EntityState;

#[rustfmt::skip]
const RULES: [Rule; 6] = [
    (
        'n',
        &[
            "1", "0", "90", "0.25", "3e25", "'text'", "this", "q.anim_time", "v.given", "t.a", "q.life_time",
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
    ('l', &["true", "false", r#""hold_on_last_frame""#], &[]),
];

/// A clip that reads its own time needs a clock, unless that time follows from the entity.
const CLIPS: &str = r#"{"format_version": "1.8.0", "animations": {
  "animation.one": {"anim_time_update": "$q", "bones": {"body": {$c}, "head": {$c}}},
  "animation.two": {$o, "bones": {"head": {"rotation": ["$q", "this * $q", 5]}, "body": {"scale": "$q"}}},
  "animation.three": {"anim_time_update": "$q", "loop": $l, "animation_length": 2, "bones": {"head": {$c}}}}}"#;

const ENTITY: &str = r#"{"format_version": "1.10.0", "minecraft:client_entity": {"description": {
  "identifier": "demo:a", "geometry": {"default": "geometry.a"},
  "animations": {"one": "animation.one", "two": "animation.two", "three": "animation.three"},
  "scripts": {"scaleY": "1 + $q", "animate": ["one", {"two": "$q"}, {"three": "$q"}]}}}}"#;

const GEOMETRY: &str = r#"{"format_version": "1.12.0", "minecraft:geometry": [{
  "description": {"identifier": "geometry.a", "texture_width": 64, "texture_height": 32},
  "bones": [
    {"name": "body", "pivot": [0, 8, 0], "rotation": [5, 0, 0], "cubes": [{"origin": [0, 0, 0], "size": [4, 4, 4], "uv": [0, 0]}]},
    {"name": "head", "pivot": [1, 9, 2], "cubes": [{"origin": [0, 9, 0], "size": [2, 2, 2], "uv": [0, 0]}]}]}]}"#;

/// Makes an entity and a crowd of these bytes, and requires the very same matrices.
pub fn try_bytes(bytes: &[u8]) -> Result<Twins, String> {
    let choices = &mut Choices(bytes.iter());
    let noise = noise(choices, 4000);
    let [clips, entity] = [CLIPS, ENTITY].map(|form| expand(form, &RULES.each_ref(), 4, choices));
    let files = [("animations/a.json", &*clips), ("entity/a.json", &entity), ("models/entity/a.geo.json", GEOMETRY)];
    let mut twins = Twins { tolerance: 0.0, ..Twins::new(&files) };
    let (choices, mut crowd) =
        (&mut Choices(noise.iter()), Vec::from_iter((0..90).map(|id| EntityState::new(id, "demo:a"))));
    crowd.iter_mut().for_each(|entity| stir(entity, choices));
    crowd.iter_mut().step_by(11).for_each(|entity| entity.set_variable("given", entity.limb_amount));
    twins.advance(0.05, &crowd);
    twins.compare(&crowd).map_err(|difference| format!("{clips}\n{entity}\n{difference}")).map(|()| twins)
}
