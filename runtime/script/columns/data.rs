//! Gathers what a graph reads from `entity.data`, and looks at an entity's data again only once that has changed.

use crate::host::Crowd;
use crate::model::PACKET;
use crate::script::compile::memory::{Cell, Texts};
use crate::script::compile::ports::{Facet, Key, Kind};
use crate::value::Value;

/// The most that one cache takes. A larger crowd costs more lookups, and no more memory.
const MAX_CACHE_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Default)]
struct Header {
    id: u64,
    /// 0 for a slot that is empty.
    revision: u64,
}

/// Each entity has one slot, chosen by its id, so the cache needs no hashing and no sweeping.
#[derive(Default)]
pub struct DataCache {
    /// What a row holds.
    pub wanted: Vec<(Vec<Key>, Facet)>,
    /// A power of two of them.
    headers: Vec<Header>,
    rows: Vec<f64>,
    /// How often an entity has taken the slot of another since the cache last grew.
    clashes: usize,
}

/// One packet's values. Neighbours that share their data share a row.
pub struct Gathered {
    rows: Vec<f64>,
    /// By lane: where its row starts.
    starts: [usize; PACKET],
}

impl Default for Gathered {
    fn default() -> Self {
        Self { rows: Vec::new(), starts: [0; PACKET] }
    }
}

impl Gathered {
    /// `index` is a place in [`DataCache::wanted`].
    pub fn copy(&self, index: usize, column: &mut [f64]) {
        if self.starts[column.len() - 1] == 0 {
            return column.fill(self.rows[index]);
        }
        column.iter_mut().zip(&self.starts).for_each(|(value, start)| *value = self.rows[start + index]);
    }
}

fn facet_of(value: &Value, facet: Facet, texts: &mut Texts) -> f64 {
    match (facet, value) {
        (Facet::Kind, Value::Nil) => Kind::Nil.as_number(),
        (Facet::Kind, Value::Bool(flag)) => Cell::flag(*flag).kind.as_number(),
        (Facet::Kind, Value::Number(_)) => Kind::Number.as_number(),
        (Facet::Kind, Value::String(_)) => Kind::Text.as_number(),
        // The length of a list with gaps is Luau's to say. The graph leaves a lane with NaN for one to Lua.
        (Facet::Length, Value::List(items)) if items.contains(&Value::Nil) => f64::NAN,
        (Facet::Kind, Value::List(_) | Value::Map(_)) => Kind::Table.as_number(),
        (Facet::Content, Value::Number(number)) => *number,
        (Facet::Content, Value::String(text)) => texts.number(text.as_bytes()).into(),
        (Facet::Length, Value::List(items)) => items.len() as f64,
        (Facet::Content | Facet::Length, _) => 0.0,
    }
}

impl DataCache {
    pub fn gather(&mut self, crowd: Crowd, texts: &mut Texts, out: &mut Gathered) {
        let width = self.wanted.len();
        if width == 0 {
            return;
        }
        let slot_bytes = size_of::<Header>() + width * size_of::<f64>();
        if self.clashes >= self.headers.len() && 4 * self.headers.len() * slot_bytes <= MAX_CACHE_BYTES {
            let slots = (4 * self.headers.len()).max(16);
            (self.headers, self.rows, self.clashes) = (vec![Header::default(); slots], vec![0.0; slots * width], 0);
        }
        out.rows.clear();
        let mut previous = 0;
        for (start, entity) in out.starts.iter_mut().zip(crowd.iter()) {
            let (id, revision) = (entity.id, entity.data.revision());
            if std::mem::replace(&mut previous, revision) != revision {
                // Some hosts keep a generation in the high bits of an id, and an index in the low ones, or the reverse.
                let slot = (id ^ id >> 32) as usize & (self.headers.len() - 1);
                let (header, row) = (&mut self.headers[slot], &mut self.rows[slot * width..][..width]);
                if header.revision != revision {
                    self.clashes += usize::from(header.revision != 0 && header.id != id);
                    *header = Header { id, revision };
                    for (value, (keys, facet)) in row.iter_mut().zip(&self.wanted) {
                        *value = facet_of(texts.follow(&entity.data, keys).unwrap_or(&Value::Nil), *facet, texts);
                    }
                }
                out.rows.extend_from_slice(row);
            }
            *start = out.rows.len() - width;
        }
    }
}
