//! Image formats, and the frames of animated textures.

use super::stage::*;
use crate::support::png;
use serde_json::{Value, json};

tests![
    an_mcmeta_times_the_frames,
    a_fade_mixes_each_tick,
    a_crowd_shows_each_its_own_frame,
    a_bad_mcmeta_is_a_warning_at_its_line,
    a_block_says_that_it_stands_still,
    a_16_bit_tga_keeps_its_alpha,
    a_jpeg_is_read_whatever_its_name,
    a_damaged_image_is_an_error_only_when_it_is_worn,
];

const IMAGE: &str = "textures/entity/mob.png";
const METADATA: &str = "textures/entity/mob.png.mcmeta";

/// Three square frames, whose red is 0, 100 and 200.
pub fn strip() -> Vec<u8> {
    png(8, 24, |_, y| [y as u8 / 8 * 100, 0, 0, 255])
}

pub fn jpeg() -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(8, 8, image::Rgb([128; 3])).write_to(&mut bytes, image::ImageFormat::Jpeg).unwrap();
    bytes.into_inner()
}

fn animated(animation: Value) -> Stage {
    Stage::of_mod(&[two_bones(), (METADATA, json!({ "animation": animation }))], &[(IMAGE, strip())])
}

fn reds<const N: usize>(stage: &mut Stage, ages: [f32; N]) -> [u8; N] {
    ages.map(|age| stage.colour_at("demo:mob", age)[0])
}

fn an_mcmeta_times_the_frames() {
    let mut stage = animated(json!({ "frametime": 2 }));
    assert_eq!(reds(&mut stage, [0.0, 1.9, 2.0, 5.0, 6.0, -1.0]), [0, 0, 100, 200, 0, 200]);
    stage.reload(&[(METADATA, json!({ "animation": { "frames": [2, { "index": 0, "time": 10 }, 2, 1] } }))]);
    assert_eq!(reds(&mut stage, [0.0, 1.0, 10.5, 11.0, 12.0, 13.0]), [200, 0, 0, 200, 100, 200]);
    stage.reload(&[(METADATA, json!({ "animation": { "width": 4, "height": 8 } }))]);
    assert_eq!(reds(&mut stage, [0.0, 1.0, 2.0, 4.0]), [0, 0, 100, 200], "frames run along each row");
    let textures = stage.runtime.content().textures();
    let first = textures.get(textures.find("demo:entity/mob").unwrap()).image();
    assert_eq!((first.width(), first.height(), &*stage.report()), (4, 8, ""));
}

fn a_fade_mixes_each_tick() {
    let mut stage = animated(json!({ "frametime": 4, "interpolate": true }));
    assert_eq!(reds(&mut stage, [0.0, 1.0, 2.5, 4.0, 10.0]), [0, 25, 50, 100, 100]);
}

fn a_crowd_shows_each_its_own_frame() {
    let mut stage = animated(json!({}));
    let crowd = [2u8, 0, 1].map(|age| {
        let mut entity = stage.spawn("demo:mob");
        (entity.id, entity.age) = (age.into(), age.into());
        entity
    });
    let list = stage.draw(&crowd);
    let instances = list.batches().flat_map(|batch| batch.instances());
    let reds: Vec<_> = instances.map(|own| list.textures().get(own.texture).image().pixel(0, 0)[0]).collect();
    assert_eq!(reds, [200, 0, 100]);
}

fn a_bad_mcmeta_is_a_warning_at_its_line() {
    let cases = [
        (json!({ "frames": [0, 3] }), "no frame 3 among the image's 3"),
        (json!({ "frames": ["first"] }), "a frame is its number"),
        (json!({ "width": 9 }), "holds no frame of 9x24"),
        (json!({ "height": 0 }), "holds no frame of 8x0"),
        (json!({ "frametime": 0 }), "at least 1 tick"),
        (json!({ "frames": vec![0; 5000] }), "past the limit of 4096 steps"),
    ];
    for (animation, message) in cases {
        let mut stage = animated(animation);
        let said = stage.said(message);
        assert!(!said.is_error() && said.file() == Some(METADATA) && said.line() > Some(1), "{said}");
        assert_eq!(reds(&mut stage, [0.0]), [0]);
    }
    let unread = json!({ "texture": { "blur": true }, "glowsections": {} });
    let stage = Stage::of_mod(&[(METADATA, unread)], &[(IMAGE, strip())]);
    assert_eq!(["`blur`", "`glowsections`"].map(|key| stage.said(key).file()), [Some(METADATA); 2]);
}

fn a_block_says_that_it_stands_still() {
    let mut stage = animated(json!({}));
    stage.reload(&[("scripts/a.lua", "Blocks.define('lava', { textures = { default = 'entity/mob' } })".into())]);
    assert_eq!(stage.said("`demo:lava` shows the first frame").file(), Some("scripts/a.lua"));
}

fn a_16_bit_tga_keeps_its_alpha() {
    let file = |kind: u8, palette: &[u16], bits: u8, alpha_bits: u8, data: &[u8]| {
        let (has_palette, entry_bits) = if palette.is_empty() { (0, 0) } else { (1, 16) };
        let header =
            [0, has_palette, kind, 0, 0, palette.len() as u8, 0, entry_bits, 0, 0, 0, 0, 2, 0, 1, 0, bits, alpha_bits];
        [&header[..], &palette.iter().flat_map(|entry| entry.to_le_bytes()).collect::<Vec<_>>(), data].concat()
    };
    let (red, clear_green, green) = ([255, 0, 0, 255], [0, 255, 0, 0], [0, 255, 0, 255]);
    let cases = [
        (file(2, &[], 16, 1, &[0x00, 0xfc, 0xe0, 0x03]), [red, clear_green]),
        (file(10, &[], 16, 1, &[0x80, 0x00, 0xfc, 0x80, 0xe0, 0x03]), [red, clear_green]),
        (file(1, &[0x03e0, 0xfc00], 8, 1, &[1, 0]), [red, clear_green]),
        // The bit is not declared, and then is declared but never set.
        (file(2, &[], 16, 0, &[0x00, 0xfc, 0xe0, 0x03]), [red, green]),
        (file(2, &[], 16, 1, &[0x00, 0x7c, 0xe0, 0x03]), [red, green]),
    ];
    for (index, (bytes, pixels)) in cases.into_iter().enumerate() {
        let stage = Stage::of_mod(&[], &[("textures/a.tga", bytes)]);
        let textures = stage.runtime.content().textures();
        assert_eq!(
            textures.get(textures.find("demo:a").unwrap()).image().rgba(),
            pixels.as_flattened(),
            "case {index}"
        );
    }
}

fn a_jpeg_is_read_whatever_its_name() {
    let mut stage = Stage::of_mod(&[two_bones()], &[(IMAGE, jpeg())]);
    assert_eq!((stage.colour_at("demo:mob", 0.0), &*stage.report()), ([128, 128, 128, 255], ""));
}

fn a_damaged_image_is_an_error_only_when_it_is_worn() {
    let block = ("scripts/a.lua", "Blocks.define('a', { textures = { default = 'block/a' } })".into());
    for (path, is_error) in [("textures/gui/splash.png", false), (IMAGE, true), ("textures/block/a.png", true)] {
        let stage = Stage::of_mod(&[two_bones(), block.clone()], &[(path, jpeg()[..20].to_vec())]);
        assert_eq!(stage.said("this JPEG is damaged").is_error(), is_error, "{path}");
    }
}
