//! The contact sheet: a grid of cards, each with a picture and a label.

use super::font;
use crate::{Id, Image};
use anyhow::{Result, ensure};

const PAPER: [u8; 4] = [250, 249, 246, 255];
const CARD: [u8; 4] = [214, 224, 232, 255];
const INK: [u8; 4] = [40, 48, 60, 255];
const FAINT_INK: [u8; 4] = [104, 118, 134, 255];
const GAP: u32 = 6;

pub struct Sheet {
    size: (u32, u32),
    columns: u32,
    card: (u32, u32),
    /// Pixels to each dot of the font.
    dot: u32,
}

impl Sheet {
    /// Fits `count` cards into `size`, or chooses a size that suits them.
    pub fn new(count: usize, size: Option<(u32, u32)>) -> Result<Self> {
        let count = count as u32;
        let size = size.unwrap_or_else(|| {
            let columns = ((count as f32 * 1.6).sqrt().ceil() as u32).min(count);
            let rows = count.div_ceil(columns);
            let (columns, side) = (count.div_ceil(rows), (4096 / columns).clamp(64, 224));
            (columns * (side + GAP) + GAP, rows * (side + side / 8 + GAP) + GAP)
        });
        let card = |columns: u32| {
            let along = |length: u32, cards: u32| (length.saturating_sub(GAP) / cards).saturating_sub(GAP);
            (along(size.0, columns), along(size.1, count.div_ceil(columns)))
        };
        let roominess = |(width, height): (u32, u32)| (width.min(height * 8 / 9), width * height);
        let columns = (1..=count).max_by_key(|&columns| roominess(card(columns))).unwrap_or(1);
        let sheet = Self { size, columns, card: card(columns), dot: (roominess(card(columns)).0 / 100).clamp(1, 4) };
        ensure!(sheet.card.0.min(sheet.card.1) >= 32, "{}x{} is too small for {count} pictures", size.0, size.1);
        Ok(sheet)
    }

    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    pub fn picture_size(&self) -> (u32, u32) {
        (self.card.0, self.card.1 - self.label_height())
    }

    fn label_height(&self) -> u32 {
        font::LINE * (self.dot + 1) + 4
    }

    pub fn blank(&self) -> Image {
        Image::from_fn(self.size.0, self.size.1, |_, _| PAPER)
    }

    /// Lays the card at `index` on `sheet`.
    pub fn place(&self, sheet: &mut Image, index: usize, picture: &Image, id: &Id) {
        let (column, row) = (index as u32 % self.columns, index as u32 / self.columns);
        let (left, top) = (GAP + column * (self.card.0 + GAP), GAP + row * (self.card.1 + GAP));
        for (x, y) in (0..self.card.1).flat_map(|y| (0..self.card.0).map(move |x| (x, y))) {
            let colour = if y < picture.height() { over(picture.pixel(x, y), CARD) } else { CARD };
            *sheet.pixel_mut(left + x, top + y) = colour;
        }
        let (group, name) = id.split_once([':', '.']).unwrap_or(("", id));
        let (name, group) = if id.namespace().is_empty() { (name, group) } else { (id.path(), id.namespace()) };
        let mut y = top + picture.height();
        for (text, largest, ink) in [(name, self.dot, INK), (group, 1, FAINT_INK)] {
            let room = self.card.0 - 4;
            let dot = (room / (font::ADVANCE * text.chars().count().max(1) as u32)).clamp(1, largest);
            let text = shortened(text, (room / font::ADVANCE) as usize);
            let x = left + (self.card.0 - text.chars().count() as u32 * font::ADVANCE * dot + dot) / 2;
            font::write(sheet, (x, y + (largest - dot) * font::LINE / 2), dot, ink, &text);
            y += largest * font::LINE;
        }
    }
}

/// Names in one pack tend to differ at their ends, so the middle goes. Paths tend to start alike, so their start does.
fn shortened(text: &str, most: usize) -> String {
    let characters: Vec<_> = text.chars().collect();
    if characters.len() <= most {
        return text.into();
    }
    let head = if text.contains('/') { 0 } else { (most - 2) / 2 };
    let tail = most - 2 - head;
    characters[..head].iter().chain(&['.'; 2]).chain(&characters[characters.len() - tail..]).collect()
}

fn over(top: [u8; 4], below: [u8; 4]) -> [u8; 4] {
    let alpha = u32::from(top[3]);
    let mix = |channel: usize| {
        ((u32::from(top[channel]) * alpha + u32::from(below[channel]) * (255 - alpha) + 127) / 255) as u8
    };
    [mix(0), mix(1), mix(2), 255]
}
