//! Lua tables kept by a key of Rust's, where a posing loop can reach them by a small index.
//!
//! Native code reads an array several times as fast as it looks up a large number.

use foldhash::HashMap;
use mlua::{Result, Table};

pub(super) struct Shelf {
    /// False at each place that holds nothing.
    pub table: Table,
    /// By key: its place, from 1, and the era in which it was last asked for.
    places: HashMap<u64, (u32, u32)>,
    free: Vec<u32>,
    era: u32,
    asked_this_era: usize,
}

impl Shelf {
    pub fn new(table: Table) -> Self {
        Self { table, places: HashMap::default(), free: Vec::new(), era: 0, asked_this_era: 0 }
    }

    /// The key's place. For a new key, `make` gives what goes there.
    #[inline]
    pub fn place(&mut self, key: u64, make: impl FnOnce() -> Result<mlua::Value>) -> Result<u32> {
        if let Some((place, era)) = self.places.get_mut(&key) {
            self.asked_this_era += usize::from(std::mem::replace(era, self.era) != self.era);
            return Ok(*place);
        }
        let place = self.free.last().copied().unwrap_or(self.places.len() as u32 + 1);
        self.table.raw_set(place, make()?)?;
        self.free.pop();
        self.places.insert(key, (place, self.era));
        self.asked_this_era += 1;
        Ok(place)
    }

    /// Drops whatever was not asked for since the last call.
    pub fn sweep(&mut self) -> Result<()> {
        let (ended, asked) = (self.era, std::mem::take(&mut self.asked_this_era));
        self.era = ended.wrapping_add(1);
        if asked == self.places.len() {
            return Ok(());
        }
        self.places.extract_if(|_, (_, era)| *era != ended).try_for_each(|(_, (place, _))| {
            self.free.push(place);
            self.table.raw_set(place, false)
        })
    }
}
