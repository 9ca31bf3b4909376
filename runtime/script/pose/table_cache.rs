//! Lua tables kept by a key of Rust's, where a posing loop can reach them by a small index.
//!
//! Native code reads an array several times as fast as it looks up a large number.

use foldhash::HashMap;
use mlua::{Result, Table};

pub struct TableCache {
    /// False at each place that holds nothing.
    pub table: Table,
    /// By key: its place in `table` and `entries`.
    places: HashMap<u64, u32>,
    /// By place: its key, and the era in which that was last asked for. Places start from 1.
    entries: Vec<Option<(u64, u32)>>,
    free: Vec<u32>,
    /// A crowd comes in the same order each frame, so the next key is nearly always here or one on.
    last: u32,
    era: u32,
    asked_this_era: usize,
}

impl TableCache {
    pub fn new(table: Table) -> Self {
        let (places, entries, free) = (HashMap::default(), vec![None], Vec::new());
        Self { table, places, entries, free, last: 0, era: 0, asked_this_era: 0 }
    }

    /// The key's place. For a new key, `make` gives what goes there.
    #[inline]
    pub fn place(&mut self, key: u64, make: impl FnOnce() -> Result<mlua::Value>) -> Result<u32> {
        let holds_it = |&place: &u32| matches!(self.entries.get(place as usize), Some(Some((own, _))) if *own == key);
        let known = [self.last + 1, self.last].into_iter().find(holds_it).or_else(|| self.places.get(&key).copied());
        self.last = known.map_or_else(|| self.add(key, make()?), Ok)?;
        let entry = Some((key, self.era));
        self.asked_this_era += usize::from(std::mem::replace(&mut self.entries[self.last as usize], entry) != entry);
        Ok(self.last)
    }

    fn add(&mut self, key: u64, value: mlua::Value) -> Result<u32> {
        let place = self.free.last().copied().unwrap_or(self.entries.len() as u32);
        self.table.raw_set(place, value)?;
        if self.free.pop().is_none() {
            self.entries.push(None);
        }
        self.places.insert(key, place);
        Ok(place)
    }

    /// What a key holds, or false.
    pub fn get(&self, key: u64) -> Result<mlua::Value> {
        self.places.get(&key).map_or(Ok(mlua::Value::Boolean(false)), |place| self.table.raw_get(*place))
    }

    /// Each key, and what it holds.
    pub fn entries(&self) -> impl Iterator<Item = Result<(u64, mlua::Value)>> {
        let keys = self.entries.iter().enumerate().filter_map(|(place, entry)| Some((place, entry.as_ref()?.0)));
        keys.map(|(place, key)| Ok((key, self.table.raw_get(place)?)))
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// Forgets what has been asked for so far.
    pub fn begin_era(&mut self) {
        (self.era, self.asked_this_era) = (self.era.wrapping_add(1), 0);
    }

    /// Drops whatever was not asked for in this era.
    pub fn sweep(&mut self) -> Result<()> {
        if self.asked_this_era == self.places.len() {
            return Ok(());
        }
        // Backwards, so that places are given out again in order.
        for (place, entry) in self.entries.iter_mut().enumerate().rev() {
            if let Some((key, _)) = entry.take_if(|(_, era)| *era != self.era) {
                self.places.remove(&key);
                self.free.push(place as u32);
                self.table.raw_set(place, false)?;
            }
        }
        Ok(())
    }
}
