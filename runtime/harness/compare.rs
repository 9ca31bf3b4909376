//! Comparing two pictures, as loosely as GPUs differ and no more.
//!
//! GPUs disagree about which side of an edge a pixel is on, and by a few levels of colour. So a pixel counts as
//! different only when its colour is outside the range that the other picture has at and around that place.

use crate::Image;

/// Levels out of 255.
const COLOUR_SLACK: u8 = 6;

pub(super) struct Comparison {
    /// The share, of the pixels that either picture covers, that differ.
    pub share: f32,
    /// The new picture faded, with the differences in red.
    pub picture: Image,
}

pub(super) fn compare(expected: &Image, actual: &Image) -> Comparison {
    let (mut covered, mut different) = (0, 0);
    let (width, height) = (expected.width().max(actual.width()), expected.height().max(actual.height()));
    let picture = Image::from_fn(width, height, |x, y| {
        let (old, new) = (colour(expected, x, y), colour(actual, x, y));
        let differs = old != new && !(is_near(old, actual, x, y) && is_near(new, expected, x, y));
        covered += u32::from(old[3] > 0 || new[3] > 0);
        different += u32::from(differs);
        let grey = 255 - new[3] / 3 + (new[0] / 12 + new[1] / 12 + new[2] / 12).min(new[3] / 3);
        if differs { [230, 0, 40, 255] } else { [grey, grey, grey, 255] }
    });
    Comparison { share: different as f32 / covered.max(1) as f32, picture }
}

/// Premultiplied, since the colour of a clear pixel means nothing. Clear outside the image.
fn colour(image: &Image, x: u32, y: u32) -> [u8; 4] {
    if x >= image.width() || y >= image.height() {
        return [0; 4];
    }
    let [r, g, b, alpha] = image.pixel(x, y);
    let [r, g, b] = [r, g, b].map(|channel| (u32::from(channel) * u32::from(alpha) / 255) as u8);
    [r, g, b, alpha]
}

fn is_near(wanted: [u8; 4], image: &Image, x: u32, y: u32) -> bool {
    let around: [_; 9] = std::array::from_fn(|i| {
        colour(image, (x + i as u32 % 3).saturating_sub(1), (y + i as u32 / 3).saturating_sub(1))
    });
    (0..4).all(|channel| {
        around.iter().any(|other| other[channel] <= wanted[channel].saturating_add(COLOUR_SLACK))
            && around.iter().any(|other| other[channel] >= wanted[channel].saturating_sub(COLOUR_SLACK))
    })
}
