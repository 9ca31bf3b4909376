//! `Textures.paint`, judged by its pixels.

use crate::support::{Scratch, png};
use mobsmith::pack::{MemoryFiles, PackSource};
use mobsmith::{Image, Runtime};
use std::collections::HashSet;

tests![
    each_face_has_its_own_rectangle,
    stamps_are_upright_and_flanks_run_from_the_front,
    a_quarter_turn_renames_faces_and_a_tilt_does_not,
    a_stamp_follows_a_turned_uv,
    parts_and_boxes_are_picked_by_name_pattern_and_number,
    a_band_is_a_slab_of_the_box,
    stripes_run_on_round_an_edge,
    shared_texels_are_painted_once,
    flat_strokes,
    noise_covers_its_amount_and_follows_its_seed,
    grain_varies_a_colour_a_little,
    odd_shapes_paint_without_trouble,
    a_file_replaces_a_painted_texture_live,
    mistakes_name_their_line,
    a_runaway_stops_alone,
];

const PALETTE: [(char, [u8; 4]); 6] = [
    ('.', [0; 4]),
    ('r', [255, 0, 0, 255]),
    ('g', [0, 255, 0, 255]),
    ('b', [0, 0, 255, 255]),
    ('k', [0, 0, 0, 255]),
    ('h', [255, 0, 0, 128]),
];
/// Its sheet is 12x5: a top and a bottom of 4x2, then walls of 2, 4, 2 and 4 by 3.
const BOX: &str = "self.body = ModelPart.new(self, 0, 0):addBox(0, 0, 0, 4, 3, 2)";

/// `strokes` is line 5.
fn script(subject: &str, init: &str, strokes: &str) -> String {
    format!(
        "local r, g, b, flat, M = '#ff0000', '#00ff00', {{ 0, 0, 1 }}, {{ grain = 0 }}, Model:extend('M')
local ink = {{ r = r, g = g, b = b }}
function M:init() self.texWidth, self.texHeight = 12, 5 {init} end
Textures.paint('t', {subject}, function(p)
{strokes}
end)"
    )
}

fn load(script: &str) -> (MemoryFiles, Runtime) {
    let files = MemoryFiles::default();
    files.write("pack.json", r#"{"id": "demo"}"#);
    files.write("scripts/a.lua", script);
    let runtime = Runtime::builder().pack(PackSource::memory("demo", files.clone())).build().unwrap();
    (files, runtime)
}

#[track_caller]
fn image_of(runtime: &Runtime) -> Image {
    let textures = runtime.content().textures();
    let found = textures.find("demo:t").unwrap_or_else(|| panic!("{:?}", runtime.diagnostics().collect::<Vec<_>>()));
    textures.get(found).image().clone()
}

#[track_caller]
fn paint(subject: &str, init: &str, strokes: &str) -> Image {
    image_of(&load(&script(subject, init, strokes)).1)
}

/// Rows of letters from [`PALETTE`], with spaces between them.
fn letters(image: &Image) -> String {
    let letter = |x, y| PALETTE.iter().find(|(_, rgba)| *rgba == image.pixel(x, y)).map_or('?', |(letter, _)| *letter);
    let rows: Vec<String> = (0..image.height()).map(|y| (0..image.width()).map(|x| letter(x, y)).collect()).collect();
    rows.join(" ")
}

#[track_caller]
fn check(init: &str, strokes: &str, expected: &str) {
    assert_eq!(letters(&paint("M.new()", init, strokes)), expected, "{strokes}");
}

fn each_face_has_its_own_rectangle() {
    let strokes = "p:face('top', 'left'):fill(r, flat) p:face('front'):fill(g, flat) p:face('back'):fill(b, flat)";
    check(BOX, strokes, "..rrrr...... ..rrrr...... ..ggggrrbbbb ..ggggrrbbbb ..ggggrrbbbb");
    let strokes = "p:fill(r, flat):face('around'):fill(g, flat):face('sides'):erase()";
    check(BOX, strokes, "..rrrrrrrr.. ..rrrrrrrr.. ..gggg..gggg ..gggg..gggg ..gggg..gggg");
}

fn stamps_are_upright_and_flanks_run_from_the_front() {
    check(
        BOX,
        "p:stamp('rg\\nb', ink, { x = 0, y = 0 })",
        "..rg..rg.... ..b...b..... grrg..rgrg.. .bb...b.b... ............",
    );
    let strokes = "p:face('front'):stamp({ 'r' }, ink, { x = -1, y = -1, mirror = true }):stamp('gg', ink)";
    check(BOX, strokes, "............ ............ ............ ...gg....... ..r..r......");
}

fn a_quarter_turn_renames_faces_and_a_tilt_does_not() {
    let strokes = "p:face('top'):fill(r, flat):rect(0, -1, 1, 1):fill(g, flat)";
    // Laid on its face, its back is on top, and its own top is at the front.
    let laid = "............ ............ ........rrrg ........rrrr ........rrrr";
    check(&format!("{BOX}:setRot(math.pi / 2, 0, 0)"), strokes, laid);
    check(&format!("{BOX}:setBindRot(math.pi / 2, 0, 0)"), strokes, laid);
    let upright = "..rrrr...... ..grrr...... ............ ............ ............";
    check(&format!("{BOX}:setRot(1.2, 0, 0):setBindRot(0, 1, 0)"), strokes, upright);
    check(&BOX.replace("3, 2)", "3, 2, { rotation = { 1.2, 0, 0 }, grow = 2 })"), strokes, upright);
}

fn a_stamp_follows_a_turned_uv() {
    let init = BOX.replace("3, 2)", "3, 2, { uv = { front = { 0, 0, 3, 4, rotation = 90 } } })");
    check(
        &init,
        "p:stamp('rg', ink, { x = 0, y = 0 })",
        "............ ............ g........... r........... ............",
    );
}

fn parts_and_boxes_are_picked_by_name_pattern_and_number() {
    let init = "self:setMapTex('head.nose', 4, 0)
        self.head = ModelPart.new(self, 'head', 0, 0):addBox(0, 0, 0, 1, 1, 1):addBox('nose', 2, 0, 0, 1, 1, 1)
        self.ear = ModelPart.new(self, 8, 0):addBox(4, 0, 0, 1, 1, 1) self.head:addChild(self.ear)";
    let cases = [
        ("part('HEAD')", "rrrrrrrr...."),
        ("part('head.*')", "........rrrr"),
        ("part('*a*r', 'head'):box(1)", "rrrr....rrrr"),
        ("box('nose')", "....rrrr...."),
    ];
    for (brush, row) in cases {
        assert_eq!(letters(&paint("M.new()", init, &format!("p:{brush}:fill(r, flat)"))).split(' ').nth(1), Some(row));
    }
}

fn a_band_is_a_slab_of_the_box() {
    let foot = "......rrrr.. ......rrrr.. ............ gggggggggggg rrrrrrrrrrrr";
    let strokes = "p:band('bottom', 1):fill(r, flat) p:band('top', 1, { skip = 1 }):fill(g, flat)";
    check(BOX, strokes, foot);
    check(&BOX.replace("3, 2)", "3, 2, 1)"), strokes, foot);
    let frayed = letters(&paint("{ 32, 5 }", "", "p:band('top', 1, { ragged = 2 }):fill(r, flat)"));
    let painted: Vec<_> = frayed.split(' ').map(|row| row.matches('r').count()).collect();
    assert!(matches!(painted[..], [32, 12..32, 1..20, 0, 0]), "{frayed}");
}

fn stripes_run_on_round_an_edge() {
    let strokes = "p:stripes(r, { axis = 'x', gap = 1, grain = 0 })";
    check(BOX, strokes, "..r.r.r.r... ..r.r.r.r... rrr.r....r.r rrr.r....r.r rrr.r....r.r");
}

fn shared_texels_are_painted_once() {
    let twins = format!("{BOX} self.twin = ModelPart.new(self, 0, 0):mirror():addBox(9, 0, 0, 4, 3, 2)");
    let strokes = "p:face('front'):stripes('#ff000080', { axis = 'x', gap = 1, grain = 0 })";
    check(&twins, strokes, "............ ............ ..h.h....... ..h.h....... ..h.h.......");
}

fn flat_strokes() {
    let cases = [
        ("p:border():fill(r, flat)", "rrrrrr r....r r....r rrrrrr"),
        ("p:fill(r, flat):bricks(g, { width = 3, height = 2, grain = 0 })", "rrgrrg gggggg rgrrgr gggggg"),
        ("p:gradient(r, b, { toward = 'left', grain = 0 }):rect(0, 0, 1, 1):shade(-1)", "k????b r????b r????b r????b"),
        ("p:stamp({ ' r', 'rrr' }, ink, { x = 0, y = 0 })", ".r.... rrr... ...... ......"),
        ("p:stamp('\\n  .r\\n  rrr\\n', ink, { x = 0, y = 0 })", ".r.... rrr... ...... ......"),
        ("p:eyes({ style = 'dot', iris = b, y = 1 })", "...... .b..b. ...... ......"),
    ];
    for (strokes, expected) in cases {
        assert_eq!(letters(&paint("{ 6, 4 }", "", strokes)), expected, "{strokes}");
    }
    let spots = letters(&paint("{ 20, 20 }", "", "p:spots(r, { size = 1, spacing = 5, grain = 0 })"));
    assert_eq!(spots.matches('r').count(), 16, "{spots}");
}

fn noise_covers_its_amount_and_follows_its_seed() {
    let noise = |seed| paint("{ 64, 64 }", "", &format!("p:noise(r, {{ amount = 0.3, seed = {seed}, grain = 0 }})"));
    let share = letters(&noise(1)).matches('r').count() as f32 / 4096.0;
    assert!((0.24..0.36).contains(&share), "{share}");
    assert!(noise(1) == noise(1) && noise(1) != noise(2));
}

fn grain_varies_a_colour_a_little() {
    let image = paint("{ 16, 16 }", "", "p:fill('#808080')");
    let tones: HashSet<_> = image.rgba().chunks(4).collect();
    assert!((3..=5).contains(&tones.len()), "{tones:?}");
    assert!(tones.iter().all(|tone| tone[..3].iter().all(|channel| channel.abs_diff(128) < 20) && tone[3] == 255));
}

fn odd_shapes_paint_without_trouble() {
    let init = "self.a = ModelPart.new(self, -7, 1e9):addBox(0, 0, 0, 1e30, 0.1, -3, -0.05):addBox(0, 0, 0, 0, 2, 2)
        self.b = ModelPart.new(self, 10, 4):addBox(1e20, 0, 0, -2, -2, -2):addBox(0, 0, 0, 3, 3, 3, -1.5)
        self.b:addQuad({ 0, 0, 0, 0, 0 }, { 0, 4, 0, 0, 5 }, { 4, 0, 0, 12, 0 })
        self.b:addQuad({ 0, 0, 0, 1, 1 }, { 0, 4, 0, 1, 1 }, { 4, 0, 0, 1, 1 })";
    let strokes = "p:noise(r):gradient(r, g):stripes(b, { width = 1e-30, gap = 1e30, wobble = 1e38 })
        p:spots(g, { size = 16384 }):spots(g, { size = 1, spacing = 1 }):bricks(b, { width = 1, height = 1 }):eyes()
        p:band('top', 1e38, { ragged = 1e38 }):rect(-16384, -1, 16384, 1):fill(b) p:fill(r, flat)";
    assert!(letters(&paint("M.new()", init, strokes)).starts_with("rrrrrr"));
}

fn a_file_replaces_a_painted_texture_live() {
    let (files, mut runtime) = load(&script("{ 1, 1 }", "", "p:fill(r, flat)"));
    let mut after_reload = || {
        runtime.reload().unwrap();
        letters(&image_of(&runtime))
    };
    files.write("scripts/a.lua", script("{ 1, 1 }", "", "p:fill(g, flat)"));
    assert_eq!(after_reload(), "g");
    files.write("textures/t.png", png(1, 1, |_, _| [0, 0, 255, 255]));
    assert_eq!(after_reload(), "b");
    files.remove("textures/t.png");
    assert_eq!(after_reload(), "g");
}

/// The message, help and line of each diagnostic, for one script a case.
fn reports(scripts: &[String]) -> Vec<(String, u64)> {
    let scratch = Scratch::new();
    for (number, script) in scripts.iter().enumerate() {
        scratch.write(&format!("demo/scripts/{number:02}.lua"), script);
    }
    let report = scratch.run("check demo --json", 1).json();
    let all = report["diagnostics"].as_array().unwrap();
    all.iter()
        .map(|found| (format!("{} {}", found["message"], found["help"]), found["line"].as_u64().unwrap()))
        .collect()
}

fn mistakes_name_their_line() {
    let cases = [
        ("M.new()", "p:part('bdy')", "did you mean `body`?", 5),
        ("M.new()", "p:box(2)", "the last is 1", 5),
        ("M.new()", "p:box('nose')", "no box `nose`", 5),
        ("M.new()", "p:face('frnt')", "did you mean `front`?", 5),
        ("M.new()", "p:fil(r)", "did you mean `fill`?", 5),
        ("M.new()", "p.fill(r)", "with a colon", 5),
        ("M.new()", "p:fill('red')", "must be a colour", 5),
        ("M.new()", "p:spots(r, { sise = 1 })", "did you mean `size`?", 5),
        ("M.new()", "p:bricks(r, { width = 0 })", "`width` must be from 1", 5),
        ("M.new()", "p:stamp('rx', ink)", "uses `x`", 5),
        ("M.new()", "p:stamp(' ', ink)", "empty", 5),
        ("M.new()", "kept = p end) kept:fill(r) print(function()", "has returned", 5),
        ("{ 4, 4 }", "p:part('body')", "without a model", 5),
        ("{ 0, 1e9 }", "", "1 to 8192 pixels a side", 4),
        ("M", "", "`.new()`", 4),
    ];
    let found = reports(&cases.map(|(subject, strokes, ..)| script(subject, BOX, strokes)));
    assert_eq!(found.len(), cases.len(), "{found:#?}");
    for ((_, strokes, says, line), found) in cases.into_iter().zip(found) {
        assert!(found.0.contains(says) && found.1 == line, "{strokes}: {found:?}");
    }
}

fn a_runaway_stops_alone() {
    let found =
        reports(&["while true do p:fill(r) end", "p:fill(r)"].map(|strokes| script("{ 512, 512 }", "", strokes)));
    assert!(matches!(&found[..], [(message, 5)] if message.contains("past the limit")), "{found:?}");
}
