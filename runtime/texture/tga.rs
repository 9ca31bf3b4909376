//! The TGA files that the `image` crate refuses, or reads without their alpha.

use std::borrow::Cow;

// Places in the header.
const ID_LENGTH: usize = 0;
const HAS_PALETTE: usize = 1;
const IMAGE_TYPE: usize = 2;
const PALETTE_LENGTH: usize = 5;
const PALETTE_BITS: usize = 7;
const PIXEL_BITS: usize = 16;
/// Its low four bits count the bits of alpha.
const DESCRIPTOR: usize = 17;
const HEADER: usize = 18;

/// A file as the decoder can take it.
pub(super) struct Mended<'a> {
    pub bytes: Cow<'a, [u8]>,
    /// Its 16-bit pixels are passed off as grey and alpha, which keeps all their bits for [`unpack`].
    pub is_packed: bool,
}

pub(super) fn mend(file: &[u8]) -> Mended<'_> {
    let (mut bytes, mut is_packed) = (Cow::Borrowed(file), false);
    let Some(header) = file.first_chunk::<HEADER>() else { return Mended { bytes, is_packed } };
    let (has_alpha_bit, with_alpha) = (header[DESCRIPTOR] & 0x0f == 1, |bits: u8| header[DESCRIPTOR] & 0xf0 | bits);
    // Run-length encoding adds 8 to the type.
    match (header[IMAGE_TYPE] & !8, header[HAS_PALETTE], header[PALETTE_BITS]) {
        (2, ..) if has_alpha_bit && header[PIXEL_BITS] == 16 => {
            let own = bytes.to_mut();
            (own[IMAGE_TYPE], own[DESCRIPTOR], is_packed) = (header[IMAGE_TYPE] + 1, with_alpha(8), true);
        }
        (1, 1, 16) if has_alpha_bit => {
            let start = HEADER + usize::from(header[ID_LENGTH]);
            let end = start + 2 * usize::from(u16::from_le_bytes([header[PALETTE_LENGTH], header[PALETTE_LENGTH + 1]]));
            if let Some(palette) = file.get(start..end) {
                let mut colours: Vec<_> = palette.as_chunks().0.iter().map(|&[low, high]| [low, 0, 0, high]).collect();
                unpack(&mut colours);
                let own = bytes.to_mut();
                own.splice(start..end, colours.into_iter().flat_map(|[r, g, b, a]| [b, g, r, a]));
                (own[PALETTE_BITS], own[DESCRIPTOR]) = (32, with_alpha(8));
            }
        }
        // Some tools give a 24-bit palette 8 bits of alpha that it does not have.
        (_, 1, 24) => bytes.to_mut()[DESCRIPTOR] = with_alpha(0),
        _ => {}
    }
    Mended { bytes, is_packed }
}

/// Makes colours of pixels that hold the low byte of 16 bits in red, and the high byte in alpha.
pub(super) fn unpack(pixels: &mut [[u8; 4]]) {
    // Some tools declare the alpha bit and never set it. Nobody means a wholly clear image.
    let is_alpha_unused = pixels.iter().all(|pixel| pixel[3] < 0x80);
    for pixel in pixels {
        let bits = u16::from_le_bytes([pixel[0], pixel[3]]);
        let [r, g, b] = [10, 5, 0].map(|shift| (((bits >> shift & 31) * 255 + 15) / 31) as u8);
        *pixel = [r, g, b, if is_alpha_unused || bits >= 0x8000 { 255 } else { 0 }];
    }
}
