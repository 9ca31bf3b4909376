//! Small pictures written as text.

use super::Colour;
use super::brush::anchored;
use super::surface::Texel;
use glam::IVec2;

/// Each is drawn for the left of the face, with `o` the iris, `k` a lid or pupil, and `w` a white or glint.
pub(crate) const EYE_STYLES: [(&str, &str); 5] =
    [("round", "wo\noo"), ("dot", "o"), ("wide", "wo\nwo"), ("sleepy", "kk\nwo"), ("angry", "kk.\nwok")];

pub(crate) struct Stamp {
    rows: Vec<Vec<Option<Colour>>>,
    size: IVec2,
    /// Texels from the face's left edge, or from its right when negative. `None` centres it.
    pub x: Option<i32>,
    pub y: Option<i32>,
    /// Also draws its reflection about the middle of the face.
    pub mirror: bool,
}

impl Stamp {
    pub const MAX_LETTERS: usize = 1 << 16;

    /// One row a line. `.` or a space leaves a texel as it is.
    pub fn parse(art: &str, palette: impl Fn(char) -> Option<Colour>) -> Result<Self, String> {
        if art.len() > Self::MAX_LETTERS {
            return Err(format!("this stamp is past the limit of {} characters", Self::MAX_LETTERS));
        }
        let texel = |letter| match palette(letter) {
            None if letter != '.' && letter != ' ' => {
                Err(format!("the stamp uses `{letter}`, which its palette lacks; `.` leaves a texel as it is"))
            }
            colour => Ok(colour),
        };
        let rows = art.lines().map(|line| line.chars().map(texel).collect());
        let rows: Vec<Vec<_>> = rows.collect::<Result<_, _>>()?;
        let width = rows.iter().map(Vec::len).max().filter(|width| *width > 0).ok_or("this stamp is empty")?;
        Ok(Self { size: IVec2::new(width as i32, rows.len() as i32), rows, x: None, y: None, mirror: false })
    }

    /// `style` is an index into [`EYE_STYLES`].
    pub fn eyes(style: usize, iris: Option<Colour>) -> Self {
        let dark = Colour::from_bytes([36, 26, 44, 255]);
        let stamp = Self::parse(EYE_STYLES[style].1, |letter| match letter {
            'o' => Some(iris.unwrap_or(dark)),
            'k' => Some(dark),
            'w' => Some(Colour::from_bytes([255, 253, 245, 255])),
            _ => None,
        });
        Self { x: Some(1), mirror: true, ..stamp.expect("the palette covers every style") }
    }

    pub(super) fn texel_count(&self) -> u64 {
        self.rows.iter().map(|row| row.len() as u64 + 1).sum()
    }

    pub(super) fn colour_at(&self, texel: &Texel) -> Option<Colour> {
        let face = texel.patch.size;
        let start = |place: Option<i32>, size: i32, face: i32| {
            place.map_or((face - size).div_euclid(2), |place| anchored(place, size, face))
        };
        let corner = IVec2::new(start(self.x, self.size.x, face.x), start(self.y, self.size.y, face.y));
        let row = self.rows.get(usize::try_from(texel.cell.y - corner.y).ok()?)?;
        let at = |column: i32| usize::try_from(column - corner.x).ok().and_then(|column| *row.get(column)?);
        at(texel.cell.x).or_else(|| at(face.x - 1 - texel.cell.x).filter(|_| self.mirror))
    }
}
