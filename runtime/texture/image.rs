//! An image in memory, and its file formats.

use super::tga;
use crate::limits::Limits;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageFormat, ImageReader};
use std::borrow::Cow;
use std::io::Cursor;

/// sRGB pixels with straight alpha, row by row from the top. Never empty.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    pixels: Vec<[u8; 4]>,
}

impl Image {
    pub(crate) fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        let pixels = (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).map(|(x, y)| pixel(x, y)).collect();
        Self { width, height, pixels }
    }

    pub(crate) fn clear(width: u32, height: u32) -> Self {
        Self::from_fn(width, height, |_, _| [0; 4])
    }

    /// The pattern that stands in for a texture that is absent.
    pub(crate) fn missing() -> Self {
        Self::from_fn(16, 16, |x, y| if (x / 8 + y / 8) % 2 == 0 { [248, 0, 248, 255] } else { [24, 24, 24, 255] })
    }

    /// Pixels across.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Pixels down.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Red, green, blue and alpha for each pixel.
    pub fn rgba(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// One pixel. Panics outside the image.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels[self.index(x, y)]
    }

    pub(crate) fn pixel_mut(&mut self, x: u32, y: u32) -> &mut [u8; 4] {
        let index = self.index(x, y);
        &mut self.pixels[index]
    }

    fn index(&self, x: u32, y: u32) -> usize {
        assert!(x < self.width && y < self.height, "pixel ({x}, {y}) is outside {self:?}");
        y as usize * self.width as usize + x as usize
    }

    /// The width and height in an image's header, refused when past the limit.
    pub(crate) fn measure(bytes: &[u8], limits: &Limits) -> Result<(u32, u32), String> {
        let (width, height) = reader(bytes).0.into_dimensions().map_err(|error| unreadable(bytes, &error))?;
        if width.max(height) > limits.texture_side {
            let limit = limits.texture_side;
            return Err(format!("this image is {width}x{height}, past the limit of {limit} pixels a side"));
        }
        if width.min(height) == 0 {
            return Err("this image has no pixels".into());
        }
        Ok((width, height))
    }

    /// Reads a PNG, TGA or JPEG. The error is a message for the file's author.
    pub(crate) fn decode(bytes: &[u8], limits: &Limits) -> Result<Self, String> {
        let (width, height) = Self::measure(bytes, limits)?;
        let (reader, is_packed) = reader(bytes);
        let decoded = reader.decode().map_err(|error| unreadable(bytes, &error))?;
        let mut pixels = decoded.into_rgba8().as_raw().as_chunks().0.to_vec();
        if is_packed {
            tga::unpack(&mut pixels);
        }
        Ok(Self { width, height, pixels })
    }

    /// The image as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        PngEncoder::new(&mut bytes)
            .write_image(self.rgba(), self.width, self.height, ExtendedColorType::Rgba8)
            .expect("an image that is not empty encodes into memory");
        bytes
    }
}

/// People rename images freely, so the bytes decide the format. TGA has no signature. With [`tga::Mended::is_packed`].
fn reader(bytes: &[u8]) -> (ImageReader<Cursor<Cow<'_, [u8]>>>, bool) {
    let (format, tga::Mended { bytes, is_packed }) = match image::guess_format(bytes) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => {
            (format, tga::Mended { bytes: Cow::Borrowed(bytes), is_packed: false })
        }
        _ => (ImageFormat::Tga, tga::mend(bytes)),
    };
    (ImageReader::with_format(Cursor::new(bytes), format), is_packed)
}

fn unreadable(bytes: &[u8], error: &image::ImageError) -> String {
    match image::guess_format(bytes) {
        Ok(ImageFormat::Png) => format!("this PNG is damaged: {error}"),
        Ok(ImageFormat::Jpeg) => format!("this JPEG is damaged: {}", error.to_string().trim()),
        Ok(other) if !matches!(other, ImageFormat::Ico) => format!("this is a {other:?} image; save it as PNG or TGA"),
        _ => "this is not a readable PNG or TGA image".into(),
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "a {}x{} image", self.width, self.height)
    }
}
