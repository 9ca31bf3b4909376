//! The files that `render` writes.

use super::assert_says;
use crate::support::{Ran, Scratch, mob, png};
use image::AnimationDecoder;
use image::codecs::{gif::GifDecoder, png::PngDecoder};
use std::io::Cursor;

tests![[gpu] an_animation_moves_and_loops, [gpu] a_sheet_has_a_labelled_card_for_each];
tests![[gpu] a_sheet_of_blocks_has_no_blank_frames, [gpu] a_picture_that_becomes_a_texture_says_so];
tests![a_single_files_texture_is_never_written_over, [gpu] a_back_end_that_fails_gives_way];
#[cfg(target_os = "linux")]
tests![[gpu] with_no_display_the_world_runs_off_screen, a_missing_gpu_is_status_2_and_only_when_it_is_needed];

fn a_single_files_texture_is_never_written_over() {
    let (scratch, art) = (Scratch::new(), png(64, 32, |_, _| [7; 4]));
    scratch.write("a.lua", mob("a", "", ""));
    let texture = scratch.write("a.png", &art);
    for command in ["render a.lua", "export a.lua", "render .", "export ."] {
        assert_says(scratch.run(&format!("{command} -o ./a.png"), 2).stderr, &["is the texture of", "a.lua"]);
    }
    assert_eq!(std::fs::read(texture).unwrap(), art);
}

/// Which of them fail depends on the machine. Under wine, Direct3D cannot compile the shaders.
fn a_back_end_that_fails_gives_way() {
    let scratch = Scratch::new();
    scratch.write("a.lua", mob("a", "", ""));
    let draws = |back_ends: &str| {
        let mut command = scratch.command();
        command.args("render a.lua --size 8 -o b.png".split(' ')).env("WGPU_BACKEND", back_ends);
        let ran = Ran::from(command.output().unwrap());
        assert!(matches!(ran.status, 0 | 2) && !ran.stderr.contains("panicked"), "{back_ends}: {ran:?}");
        assert!(cfg!(target_os = "linux") || !ran.stderr.contains("apt"), "{ran:?}");
        ran.status == 0
    };
    let (working, failing): (Vec<_>, Vec<_>) =
        ["vulkan", "dx12", "metal", "gl"].into_iter().partition(|one| draws(one));
    assert!(!working.is_empty());
    for one in working {
        assert!(draws(&[&failing[..], &[one]].concat().join(",")), "{failing:?} did not give way to {one}");
    }
}

fn a_picture_that_becomes_a_texture_says_so() {
    let scratch = Scratch::new();
    scratch.write("a.lua", mob("a", "", ""));
    let warns = |file: &str| scratch.run(&format!("render a.lua --size 8 -o {file}"), 0).stderr.contains("will wear");
    assert_eq!(["b.png", "out/a.png", "a.png"].map(warns), [false, false, true]);
}

fn an_animation_moves_and_loops() {
    let scratch = Scratch::new();
    scratch.write("a.lua", mob("a", "", "self.body.x = math.cos(time * 0.6662) * r * 8"));
    let render = |file: &str| {
        scratch.run(&format!("render a.lua --frames 4 --size 48x32 --view front -o {file}"), 0);
        Cursor::new(std::fs::read(scratch.path(file)).unwrap())
    };
    let (gif, apng) =
        (GifDecoder::new(render("a.gif")).unwrap(), PngDecoder::new(render("a.png")).unwrap().apng().unwrap());
    for frames in [gif.into_frames(), apng.into_frames()] {
        let left_edge = |frame: &image::Frame| (0..48).find(|&x| frame.buffer()[(x, 16)][3] > 127).unwrap();
        let edges: Vec<_> = frames.collect_frames().unwrap().iter().map(left_edge).collect();
        assert!(edges.len() == 4 && edges[0] > edges[1] && edges[1] > edges[2] && edges[3] == edges[1], "{edges:?}");
    }
}

fn a_sheet_has_a_labelled_card_for_each() {
    let scratch = Scratch::new();
    let colours = [("red", [255, 0, 0, 255]), ("green", [0, 255, 0, 255]), ("blue", [0, 0, 255, 255])];
    for (name, colour) in colours {
        scratch.write(&format!("demo/textures/entity/{name}.png"), png(64, 32, |_, _| colour));
    }
    for name in ["red", "green"] {
        let bones = r#"[{"name": "a", "cubes": [{"origin": [0, 0, 0], "size": [8, 8, 8], "uv": [0, 0]}]}]"#;
        let file = format!(r#"{{"geometry.{name}": {{"texturewidth": 64, "textureheight": 32, "bones": {bones}}}}}"#);
        scratch.write(&format!("demo/models/entity/{name}.geo.json"), file);
    }
    let uses_red = "local Red = Model:extend('Red', { geometry = 'geometry.red' })
        EntityRenderDispatcher.register('red', MobRenderer.new(Red.new()))";
    scratch.write("demo/scripts/a.lua", mob("blue", "", "") + uses_red);
    scratch.write("demo/scripts/b.lua", mob("ghost", "", "") + "Entities.define('ghost', { hidden = true })");
    scratch.run("render demo --all --view front --size 384x150 -o sheet.png", 0);
    let sheet = image::open(scratch.path("sheet.png")).unwrap().to_rgb8();
    for (card, channel) in [2, 0, 1].into_iter().enumerate() {
        let x = 64 + 128 * card as u32;
        assert!((0..3).all(|other| (sheet[(x, 60)][other] > 100) == (other == channel)), "{:?}", sheet[(x, 60)]);
        assert!((x - 12..x + 12).any(|x| (122..132).any(|y| sheet[(x, y)].0.iter().all(|c| *c < 80))), "a label");
    }
}

fn a_sheet_of_blocks_has_no_blank_frames() {
    let scratch = Scratch::new();
    scratch.write("a.lua", "Blocks.define('slab', {})");
    scratch.run("render a.lua --all --frames 3 -o sheet.gif", 0);
    let gif = GifDecoder::new(Cursor::new(std::fs::read(scratch.path("sheet.gif")).unwrap())).unwrap();
    assert_eq!(gif.into_frames().count(), 1);
}

#[cfg(target_os = "linux")]
fn with_no_display_the_world_runs_off_screen() {
    let scratch = Scratch::new();
    let ran = Ran::from(scratch.command().env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap());
    assert_eq!(ran.status, 0, "{ran:?}");
    assert_says(ran.stdout, &["Saved mobsmith.png"]);
    let picture = image::open(scratch.path("mobsmith.png")).unwrap().to_rgb8();
    assert!(picture.pixels().collect::<std::collections::HashSet<_>>().len() > 100);
}

#[cfg(target_os = "linux")]
fn a_missing_gpu_is_status_2_and_only_when_it_is_needed() {
    let scratch = Scratch::new();
    let tests = "test('plain', function() world.spawn('a'):pose() end) test('drawn', function() world.spawn('a') snapshot('a') end)";
    scratch.pack("demo", &[("scripts/a.lua", &mob("a", "", "")), ("tests/a.test.lua", tests)]);
    let cases = [("render demo -o a.png", 2), ("test demo", 2), ("test demo --filter plain", 0), ("check demo", 0)];
    for (arguments, status) in cases {
        // Linux has no Metal.
        let ran =
            Ran::from(scratch.command().args(arguments.split(' ')).env("WGPU_BACKEND", "metal").output().unwrap());
        assert_eq!((ran.status, ran.stderr.contains("install")), (status, status == 2), "{arguments}: {ran:?}");
    }
}
