//! What authors are told when something is wrong.

use super::fixture::*;
use crate::support::{mob, png};
use mobsmith::{Runtime, Severity};

tests![
    a_misspelt_part_suggests_the_part,
    mistakes_are_reported_at_their_line_with_advice,
    bad_pose_values_name_the_part_and_field_even_on_a_later_write,
    doubtful_models_get_warnings,
    a_valid_model_gets_none,
    a_texture_of_another_shape_is_a_warning,
    every_problem_is_reported_in_one_run,
    a_traceback_goes_through_the_authors_files,
    terminal_escapes_do_not_get_through,
    a_byte_order_mark_moves_no_line,
    a_callback_error_is_reported_once_and_stops_only_its_type,
    an_error_in_another_packs_addition_leaves_the_mob_moving,
    a_definition_that_loses_out_is_a_warning,
    a_field_with_the_name_of_a_missing_global_gets_no_hint_about_the_sandbox,
    a_json_key_that_is_given_twice_is_a_warning_when_a_value_is_lost,
];

fn checked(text: &str) -> Runtime {
    let mut runtime = load(&[&demo(&[("scripts/a.lua", text), ("lib/legs.lua", "return {}")])]);
    runtime.check();
    runtime
}

/// The script must give exactly one diagnostic, at `line`, whose message or help has each of `words`.
#[track_caller]
fn assert_says(text: &str, severity: Severity, line: usize, words: &[&str]) {
    let runtime = checked(text);
    let (all, said): (Vec<_>, _) = (runtime.diagnostics().collect(), report(&runtime));
    assert_eq!(all.len(), 1, "{text}\n{said}");
    assert_eq!(
        (all[0].severity(), all[0].file(), all[0].line()),
        (severity, Some("scripts/a.lua"), Some(line)),
        "{said}"
    );
    let told = format!("{} {}", all[0].message(), all[0].help().unwrap_or_default());
    assert!(words.iter().all(|word| told.contains(word)), "wanted {words:?} in\n{said}");
}

fn mistakes_are_reported_at_their_line_with_advice() {
    let in_init: &[(&str, &[&str])] = &[
        ("self.body:addBox(1, 2)", &["addBox", "6 numbers"]),
        ("self.body:addBox(0, 0, 0, 0 / 0, 1, 1)", &["`width`", "finite"]),
        ("self.body:addbox(0, 0, 0, 1, 1, 1)", &["`addBox`"]),
        ("self.body.addBox(0, 0, 0, 1, 1, 1)", &["colon"]),
        ("self.body:addBox(0, 0, 0, 1, 1, 1, { mirorr = true })", &["`mirror`"]),
        ("self.body:addBoxWithMask(0, 0, 0, 1, 1, 1, 0, 64)", &["mask", "63"]),
        ("self.body:setPos(1, 2)", &["`z`", "body", "nil"]),
        ("self.body:addChild(self.body)", &["body", "own ancestor"]),
        ("self.bdoy:setPos(0, 0, 0)", &["`body`"]),
        ("ModelPart.new(0, 0)", &["model first"]),
        ("ModlePart.new(self)", &["`ModelPart`"]),
        ("self:part('bodi')", &["`body`"]),
        ("self:applyClip('x', 0)", &["setupAnim"]),
        ("require('./leggs')", &["leggs.lua"]),
        ("require('legz')", &["`lib/legs`"]),
        ("require('other:x')", &["depends"]),
        ("require('host:weather')", &["--host"]),
        ("io.open('x')", &["sandbox"]),
        ("local x = os.time()", &["clock"]),
        ("goto done", &["goto"]),
        ("local x <const> = 1", &["<const>"]),
        ("local x = 1 & 2", &["bit32"]),
        ("if 1 != 2 then end", &["~="]),
        ("Entities.define('a', { helth = 3 })", &["`health`"]),
        ("Entities.define('a', { data = { f = print } })", &["data.f", "function"]),
        ("Entities.define('a', { seats = { 'x', nil, 'y' } })", &["`seats`", "no gaps"]),
        ("Sounds.define('s', { notes = { 0, nil, 7 } })", &["`notes`", "no gaps"]),
        ("Sounds.define('s', { vibrato = { 1, 300 } })", &["`vibrato`", "to 100"]),
        ("Settings.define('s', { default = 1, choices = { 1, more = 2 } })", &["`choices`", "no gaps or names"]),
        ("os.execute('x')", &["sandbox"]),
        ("Blocks.define('b', { facing = 'up' })", &["top"]),
        ("Model:extend('X', { geometry = 'geometry.nope' })", &["geometry.nope"]),
        ("world.spawn('a')", &["tick"]),
    ];
    let in_anim: &[(&str, &[&str])] = &[
        ("self.body.xrot = 1", &["`xRot`", "body"]),
        ("local x = self.body.yrot", &["`yRot`"]),
        ("self.body.x = math.coss(1)", &["`cos`"]),
        ("self.body.x = entity.helth", &["`health`"]),
        ("entity.data.x = 1", &["read-only"]),
        ("entity.health = 1", &["tick"]),
        ("entity:wander()", &["while drawing"]),
        ("self.body:addBox(0, 0, 0, 1, 1, 1)", &["init"]),
        ("self.body = 1", &["self.body", "replaced"]),
        ("self:applyClip('nope', 0)", &["no clip"]),
        ("Entities.define('b')", &["load"]),
    ];
    let after: &[(&str, &[&str])] = &[
        ("EntityRenderDispatcher.register('b', Mob.new())", &["MobRenderer.new"]),
        ("MobRenderer.new(Mob)", &[".new()"]),
        ("EntityRenderDispatcher.register('a b', MobRenderer.new(Mob.new()))", &["spaces"]),
        ("EntityRenderDispatcher.get('aa')", &["`demo:a`"]),
        ("EntityRenderDispatcher.get('a'):attach('bodu', { model = Mob.new() })", &["`body`"]),
        ("EntityRenderDispatcher.get('a'):addLayer { blend = 'translucnt' }", &["`translucent`"]),
        ("EntityRenderDispatcher.get('a'):setMaterial { tint = { 255, 0, 0 } }", &["0 to 1"]),
        ("EntityRenderDispatcher.get('a'):setMaterial { tint = function() return 3 end }", &["colour"]),
        ("EntityRenderDispatcher.get('a'):setMaterial { tint = function() return { 0 / 0, 0, 0 } end }", &["finite"]),
        ("EntityRenderDispatcher.get('a'):setTexture(function() return 3 end)", &["string"]),
    ];
    in_init.iter().for_each(|(code, words)| assert_says(&mob("a", code, ""), Severity::Error, 4, words));
    in_anim.iter().for_each(|(code, words)| assert_says(&mob("a", "", code), Severity::Error, 6, words));
    after.iter().for_each(|(code, words)| assert_says(&(mob("a", "", "") + code), Severity::Error, 8, words));
}

fn bad_pose_values_name_the_part_and_field_even_on_a_later_write() {
    for value in ["0 / 0", "math.huge", "1e300", "'up'", "{}", "nil"] {
        for first in ["", "self.body.xRot = 1", "if r == 0 then self.body.xRot = 1 return end"] {
            assert_says(
                &mob("a", "", &format!("{first} self.body.xRot = {value}")),
                Severity::Error,
                6,
                &["body", "xRot"],
            );
        }
    }
}

fn doubtful_models_get_warnings() {
    let warns = |init: &str, anim: &str, after: &str, line, words: &[&str]| {
        assert_says(&(mob("a", init, anim) + after), Severity::Warning, line, words);
    };
    warns("self.body:texOffs(0, 28):addBox(9, 0, 0, 2, 6, 2)", "", "", 4, &["leaves the 64x32 sheet", "64x36"]);
    warns("self.body:addBox(-2, -6, -4, 2, 2, 2)", "", "", 4, &["front face", "flicker"]);
    warns("ModelPart.new(self, 'jaw'):addBox('lip', 9, 0, 0, 1, 1, 1)", "", "", 4, &["setMapTex", "jaw.lip"]);
    warns("function self:render() end", "", "", 4, &["`render`", "never called"]);
    warns("function self:setupanim() end", "", "", 4, &["`setupAnim`"]);
    warns("self.n = 0", "self.n = self.n + 1 self.body.x = self.n", "", 7, &["drawn before it"]);
    warns("", "", "EntityRenderDispatcher.get('a'):setTexture('entity/nope')", 8, &["demo:entity/nope"]);
    warns("", "", "Entities.define('aa')", 8, &["no renderer", "`demo:a`"]);
    warns("", "", "EntityRenderDispatcher.register('a', MobRenderer.new(Mob.new()))", 8, &["replaces"]);
    warns(
        "",
        "",
        "local m = Mob.new() m.body.x = 3 EntityRenderDispatcher.register('b', MobRenderer.new(m))",
        8,
        &["after `init`"],
    );
}

fn a_valid_model_gets_none() {
    // Faces that touch, that are a hair apart, and that overlap only inside another box.
    let boxes = "self.body:addBox(4, -8, -4, 2, 2, 2):addBox(-2, -6, -4, 2, 2, 2, 0.01):addBox(-3, -3, -1, 2, 2, 2):addBox(-2, -3, -1, 2, 2, 2)";
    let standard = "EntityRenderDispatcher.register('b', MobRenderer.new(require('std:quadruped').new(6, 0)))
      EntityRenderDispatcher.register('c', HumanoidMobRenderer.new(require('std:humanoid').new(0)))";
    assert_eq!(report(&checked(&(mob("a", boxes, "") + standard))), "");
}

fn a_texture_of_another_shape_is_a_warning() {
    let pack = demo(&[("scripts/a.lua", &mob("a", "", ""))]);
    pack.write("textures/entity/a.png", png(64, 64, |_, _| [255; 4]));
    let mut runtime = load(&[&pack]);
    assert!(report(&runtime).contains("is 64x64, which is not the shape of the 64x32 sheet"));
    pack.write("textures/entity/a.png", png(256, 128, |_, _| [255; 4]));
    runtime.reload();
    assert_eq!(report(&runtime), "");
}

fn every_problem_is_reported_in_one_run() {
    let half = mob("half", "", "") + "error('no')";
    let files = [
        ("scripts/a.lua", "local = 1"),
        ("scripts/b.lua", &half),
        ("scripts/c.lua", &mob("c", "", "")),
        ("lib/d.lua", "end"),
    ];
    let runtime = load(&[demo(&files).write("textures/entity/c.png", "not a picture")]);
    let mut files: Vec<_> = errors(&runtime).iter().map(|error| error.file().unwrap()).collect();
    files.sort();
    assert_eq!(files, ["lib/d.lua", "scripts/a.lua", "scripts/b.lua", "textures/entity/c.png"]);
    assert_eq!(entities(&runtime), ["demo:c"]);
}

fn a_traceback_goes_through_the_authors_files() {
    let library = "local legs = {}\nfunction legs.add(part)\n  part:addBox('one')\nend\nreturn legs";
    let runtime = load(&[&demo(&[
        ("scripts/a.lua", &mob("a", "require('legs').add(self.body)", "")),
        ("lib/legs.lua", library),
    ])]);
    let error = errors(&runtime)[0];
    assert_eq!(
        error.traceback(),
        ["demo/lib/legs.lua:3 in add", "demo/scripts/a.lua:4 in init", "demo/scripts/a.lua:7"]
    );
    assert!(error.to_string().contains("3 |   part:addBox('one')"), "{error}");
}

fn terminal_escapes_do_not_get_through() {
    let mut runtime =
        load(&[&demo(&[("scripts/\x1b[2J.lua", "print('\\27[31m\\r\u{9b}') error('\\27]0;x\\7') -- \x1b[1m")])]);
    let shown = report(&runtime) + &runtime.take_printed()[0].text;
    assert!(shown.contains("]0;x") && shown.contains("[31m"));
    assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{shown:?}");
}

fn a_byte_order_mark_moves_no_line() {
    assert_says("\u{feff}\n\nerror('here')", Severity::Error, 3, &["here"]);
}

fn a_callback_error_is_reported_once_and_stops_only_its_type() {
    let pack = demo(&[
        ("scripts/a.lua", &mob("a", "", "print('a') self.body.x = 5 if entity.id == 2 then error('no') end")),
        ("scripts/b.lua", &mob("b", "", "self.body.x = 7")),
    ]);
    let mut runtime = load(&[&pack]);
    let crowd = [spawn(&runtime, 1, "demo:a"), spawn(&runtime, 2, "demo:a"), spawn(&runtime, 3, "demo:b")];
    for _ in 0..3 {
        let offsets: Vec<_> =
            by_entity(&draw(&mut runtime, &crowd), 3).iter().map(|drawn| drawn[0].3[0].0[0][3] * 16.0).collect();
        assert_eq!(offsets, [0.0, 0.0, 7.0]);
    }
    assert_eq!((errors(&runtime).len(), runtime.take_printed().len()), (1, 2));

    pack.write("textures/other.png", png(1, 1, |_, _| [0; 4]));
    runtime.reload().unwrap();
    assert_no_errors(&runtime);
    assert_eq!(body_x(&mut runtime, "demo:a"), 5.0);
}

fn an_error_in_another_packs_addition_leaves_the_mob_moving() {
    let base = demo(&[("scripts/a.lua", &mob("a", "", "self.body.x = 5"))]);
    let layer = "EntityRenderDispatcher.get('demo:a'):addLayer { when = function() error('no') end }";
    let mut runtime = load(&[&base, &files_of("hats", r#""depends": {"demo": "*"}"#, &[("scripts/hat.lua", layer)])]);
    assert_eq!(body_x(&mut runtime, "demo:a"), 5.0);
    let crowd = [spawn(&runtime, 1, "demo:a")];
    assert_eq!(draw(&mut runtime, &crowd).batches().count(), 1);
    assert_eq!(errors(&runtime).iter().map(|error| error.pack()).collect::<Vec<_>>(), ["hats"]);
}

fn a_misspelt_part_suggests_the_part() {
    let mut runtime = script(&crate::support::mob("a", "self.head = ModelPart.new(self, 0, 0)", "self.haed.xRot = 1"));
    runtime.check();
    assert!(errors(&runtime)[0].help().unwrap().contains("did you mean `head`"), "{}", report(&runtime));
}

fn a_definition_that_loses_out_is_a_warning() {
    let cases = [
        ("Entities.define('a', { tags = { hostile = true } })", "`tags` is a list"),
        ("Entities.define('a', { state = 's', states = { s = { ticks = 2, next = 's' } } })", "follows itself"),
    ];
    cases.iter().for_each(|(code, words)| assert_says(&(mob("a", "", "") + code), Severity::Warning, 8, &[words]));
    assert_reports(&checked("Particles.define('p', {}) Particles.define('p', {})"), "`demo:p` is defined twice");
}

fn a_field_with_the_name_of_a_missing_global_gets_no_hint_about_the_sandbox() {
    let said = report(&checked("local t = {} local x = t.load + 1 -- io"));
    assert!(said.contains("attempt to") && !said.contains("sandbox"), "{said}");
}

fn a_json_key_that_is_given_twice_is_a_warning_when_a_value_is_lost() {
    let clip = |bones: &str| format!("{{ \"animations\": {{ \"animation.a\": {{ \"bones\": {{\n{bones} }} }} }} }}");
    let (turn, shift) = (r#""body": { "rotation": [1, 0, 0] }"#, r#""body": { "position": [1, 0, 0] }"#);
    let runtime = load(&[&demo(&[("animations/a.json", &clip(&format!("{turn},\n{shift}")))])]);
    assert_reports(&runtime, "the key \"body\" is given again later");
    assert_eq!(Vec::from_iter(runtime.diagnostics().map(|said| (said.is_error(), said.line()))), [(false, Some(2))]);
    assert_eq!(report(&load(&[&demo(&[("animations/a.json", &clip(&format!("{turn}, {turn}")))])])), "");
}
