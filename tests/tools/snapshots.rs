//! `snapshot`: what it lets pass, and what it writes.

use super::assert_says;
use crate::support::{Scratch, mob, png};
use image::RgbaImage;

tests![
    [gpu] a_changed_part_fails,
    [gpu] another_gpu_passes,
    [gpu] update_writes_only_what_differs,
    [gpu] blocks_and_options_show,
    [gpu] a_zipped_pack_is_tested_against_its_snapshots,
    a_name_stays_in_the_folder,
];

const NOSE: &str = "self.nose = ModelPart.new(self, 40, 0):addBox(-1, -1, -1, 2, 2, 1):setPos(0, 20, -4)";
const TAKE: &str = "test('t', function() world.spawn('a') snapshot('a') end)";
const FILE: &str = "demo/tests/snapshots/a.png";

fn skin(nose: [u8; 4]) -> Vec<u8> {
    png(64, 32, |x, y| if x >= 40 { nose } else { [60, 120 + 40 * ((x + y) % 2) as u8, 200, 255] })
}

fn pack(tests: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.pack("demo", &[("scripts/a.lua", &mob("a", NOSE, "")), ("tests/a.test.lua", tests)]);
    scratch.write("demo/textures/entity/a.png", skin([220, 60, 60, 255]));
    scratch
}

fn a_changed_part_fails() {
    let scratch = pack(TAKE);
    assert_says(scratch.run("test demo", 1).stdout, &["there is no snapshot tests/snapshots/a.png"]);
    scratch.run("test demo --update", 0);
    let extras = || ["actual", "diff"].map(|kind| scratch.path(format!("demo/tests/snapshots/a.{kind}.png")).exists());
    for (change, status) in [("self.nose.x = 0.5", 1), ("self.nose.visible = false", 1), ("", 0)] {
        scratch.write("demo/scripts/a.lua", mob("a", NOSE, change));
        scratch.run("test demo", status);
        assert_eq!(extras(), [status == 1; 2], "{change}");
    }
    scratch.write("demo/textures/entity/a.png", skin([220, 90, 60, 255]));
    assert_says(scratch.run("test demo", 1).stdout, &["differs from", "a.diff.png"]);
}

fn another_gpu_passes() {
    let scratch = pack(TAKE);
    scratch.run("test demo --update", 0);
    let ours = image::open(scratch.path(FILE)).unwrap().to_rgba8();
    let theirs = RgbaImage::from_fn(ours.width(), ours.height(), |x, y| {
        let [r, g, b, a] = ours[(x.saturating_sub(y % 2), y)].0;
        image::Rgba([r.saturating_add(2), g.saturating_sub(3), b, a])
    });
    theirs.save(scratch.path(FILE)).unwrap();
    assert!(!scratch.run("test demo --update", 0).stdout.contains("wrote"));
}

fn update_writes_only_what_differs() {
    let scratch = pack("test('t', function() world.spawn('a') snapshot('a') snapshot('deep/b', { size = 32 }) end)");
    scratch.run("test demo --update", 0);
    scratch.write("demo/tests/snapshots/deep/b.png", "damaged");
    scratch.write("demo/tests/snapshots/deep/old.png", "");
    let stdout = scratch.run("test demo --update", 0).stdout;
    let notes: Vec<_> =
        stdout.lines().filter(|line| line.ends_with(".png")).map(|line| line.replace('\\', "/")).collect();
    assert_eq!(notes.len(), 2, "{stdout}");
    assert_says(&notes[0], &["wrote", "deep/b.png"]);
    assert_says(&notes[1], &["unused", "deep/old.png"]);

    let twice = "test('t', function() local a = world.spawn('a') snapshot('a') a.yaw = 180 snapshot('a') end)";
    pack(twice).run("test demo --update", 1);
}

fn blocks_and_options_show() {
    let scratch = pack(
        "test('t', function() world.setBlock(-3, 0, -20, 'red')
           snapshot('a', { from = { -2.5, 0.5, -16 }, at = { -2.5, 0.5, -20 }, size = { 40, 20 } }) end)",
    );
    scratch.write("demo/scripts/b.lua", "Blocks.define('red', { textures = { default = 'block/red' } })");
    scratch.write("demo/textures/block/red.png", png(16, 16, |_, _| [255, 0, 0, 255]));
    scratch.run("test demo --update", 0);
    let picture = image::open(scratch.path(FILE)).unwrap().to_rgba8();
    assert!(picture.dimensions() == (40, 20) && picture[(20, 10)][0] > 100 && picture[(1, 10)][3] == 0);
}

fn a_zipped_pack_is_tested_against_its_snapshots() {
    let scratch = pack(TAKE);
    scratch.run("test demo --update", 0);
    let names = ["pack.json", "scripts/a.lua", "tests/a.test.lua", "tests/snapshots/a.png", "textures/entity/a.png"];
    let files = names.map(|name| std::fs::read(scratch.path("demo").join(name)).unwrap());
    let entries: Vec<_> = names.into_iter().zip(files.iter().map(Vec::as_slice)).collect();
    scratch.write("whole.zip", super::archives::zip(&entries));
    scratch.write("bare.zip", super::archives::zip(&entries[..4]));
    scratch.run("test whole.zip", 0);
    assert_says(scratch.run("test bare.zip --update", 1).stdout, &["unzip the pack"]);
}

fn a_name_stays_in_the_folder() {
    let scratch = pack(
        r"for _, name in ipairs({ '../a', '/a', 'x/../../a', '..\\a', 'C:a', '', 'a.actual' }) do
            test(name, function() world.spawn('a') expect(function() snapshot(name) end):toThrow('cannot name') end)
          end",
    );
    assert_says(scratch.run("test demo --update", 0).stdout, &["7 passed"]);
}
