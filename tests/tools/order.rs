//! Dependencies, conflicts, rank and overrides.

use super::{Report, assert_says, cube};
use crate::support::{Scratch, png};
use mobsmith::Runtime;

tests![
    dependencies_move_down_and_the_rest_keep_their_order,
    an_unmet_need_skips_that_pack_and_its_dependents,
    a_cycle_is_spelt_out,
    conflicts_and_duplicates_skip_one_side,
    the_highest_override_wins,
    an_override_that_matches_nothing_is_a_warning,
];

/// Packs of version 1.0.0 with one entity each, from their ids and the rest of their manifests.
fn packs(manifests: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    for (id, rest) in manifests {
        scratch.write(&format!("{id}/pack.json"), format!(r#"{{"id": "{id}", "version": "1.0.0", {rest}}}"#));
        scratch.write(&format!("{id}/scripts/a.lua"), cube("a"));
    }
    scratch
}

fn load(scratch: &Scratch, ids: &[&str]) -> Runtime {
    ids.iter().fold(Runtime::builder(), |builder, id| builder.pack(scratch.path(id))).build().unwrap()
}

fn dependencies_move_down_and_the_rest_keep_their_order() {
    let scratch = packs(&[
        ("patch", r#""depends": {"base": "^1"}, "optional": {"absent": "*", "friend": "*"}"#),
        ("friend", r#""optional": {"patch": "*"}"#),
        ("base", ""),
        ("first", ""),
        ("other", ""),
    ]);
    let runtime = load(&scratch, &["first", "patch", "other", "base", "friend"]);
    let order: Vec<_> = runtime.content().packs().map(|pack| pack.id.to_string()).filter(|id| id != "std").collect();
    assert_eq!(order, ["first", "base", "friend", "patch", "other"]);
}

fn an_unmet_need_skips_that_pack_and_its_dependents() {
    let scratch = packs(&[
        ("base", ""),
        ("typo", r#""depends": {"bsae": "*"}"#),
        ("newer", r#""depends": {"base": "^2"}"#),
        ("picky", r#""optional": {"base": "<1"}"#),
        ("child", r#""depends": {"newer": "*"}"#),
    ]);
    let report = Report::of(&scratch, "child .", 1);
    assert_eq!((report.entities.join(" "), report.errors.len()), ("base:a".into(), 4), "{report:?}");
    let said =
        ["did you mean `base`", "`newer` needs `base` ^2, but found version 1.0.0", "`picky` needs", "was skipped"];
    assert_says(report.errors.join("\n"), &said);
}

fn a_cycle_is_spelt_out() {
    let needs = |id| format!(r#""depends": {{"{id}": "*"}}"#);
    let scratch = packs(&[("hen", &needs("egg")), ("egg", &needs("hen")), ("me", &needs("me")), ("fine", "")]);
    let report = Report::of(&scratch, ".", 1);
    assert_eq!(report.entities, ["fine:a"]);
    assert_says(report.errors.join("\n"), &["hen -> egg -> hen", "egg -> hen -> egg", "me -> me"]);
}

fn conflicts_and_duplicates_skip_one_side() {
    let scratch = packs(&[
        ("cat", r#""conflicts": {"dog": "*"}"#),
        ("dog", r#""conflicts": {"cat": "^1"}"#),
        ("eel", r#""conflicts": {"cat": "^2"}"#),
    ]);
    scratch.write("twin/pack.json", r#"{"id": "eel"}"#);
    let report = Report::of(&scratch, ".", 1);
    assert_eq!(report.entities, ["cat:a", "eel:a"]);
    assert_says(report.errors.join("\n"), &["`dog` conflicts with `cat`", "two packs have the id `eel`", "twin"]);
}

fn the_highest_override_wins() {
    let scratch = packs(&[("base", ""), ("low", ""), ("high", "")]);
    scratch.write("base/textures/entity/a.png", png(64, 32, |_, _| [1, 0, 0, 255]));
    scratch.write("low/overrides/base/textures/entity/a.png", png(64, 32, |_, _| [2, 0, 0, 255]));
    scratch.write("high/overrides/base/textures/entity/a.png", png(64, 32, |_, _| [3, 0, 0, 255]));
    scratch.write("low/overrides/base/scripts/a.lua", cube("replaced"));
    let runtime = load(&scratch, &["base", "low", "high"]);
    let textures = runtime.content().textures();
    assert_eq!(textures.get(textures.find("base:entity/a").unwrap()).image().pixel(0, 0)[0], 3);
    assert!(runtime.content().entity_type("base:replaced").is_some());

    scratch.write("low/overrides/base/scripts/a.lua", "\nerror('mine')");
    assert_says(&Report::of(&scratch, "base low", 1).errors[0], &["low/overrides/base/scripts/a.lua:2"]);
}

fn an_override_that_matches_nothing_is_a_warning() {
    let scratch = packs(&[("base", ""), ("skin", r#""optional": {"maybe": "*"}"#), ("top", "")]);
    for path in
        ["base/scripts/aa.lua", "bass/scripts/a.lua", "top/scripts/a.lua", "maybe/lib/a.lua", "std/lib/gait.lua"]
    {
        scratch.write(&format!("skin/overrides/{path}"), "error('must not run')");
    }
    let warnings = Report::of(&scratch, "base skin top", 0).warnings;
    assert_eq!(warnings.len(), 4, "{warnings:?}");
    let said = ["has no file `scripts/aa.lua`", "did you mean `base`", "does not rank below", "standard library"];
    assert_says(warnings.join("\n"), &said);
}
