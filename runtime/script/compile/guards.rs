//! What the compiler read from tables and upvalues, so that it can notice when a tick or an event changes one.
//!
//! The values lie in one Lua table, where `core.findChanged` checks them with no call into Rust for each.

use super::memory::{Cell, Location, Memory, Read};
use crate::script::sandbox::upvalues;
use mlua::{Function, Lua, Result, Table, Value};

/// Slots of the list for each guard: a function, its two arguments, and what it gave.
const WIDTH: usize = 4;

pub struct Guards {
    list: Table,
    /// For each guard: its place, where that can be named.
    locations: Vec<Option<Location>>,
    /// The same list for places that are known to change. They are inputs of the graph, and not its constants.
    variables: Table,
    /// What each of those held when it was last read.
    pub values: Vec<Cell>,
}

/// Exports `upvalue` to `scripts/core`.
pub fn install(lua: &Lua, native: &Table) -> Result<()> {
    let upvalue = |lua: &Lua, (function, index): (Function, usize)| Ok(upvalues::get(lua, &function)?.remove(index));
    native.set("upvalue", lua.create_function(upvalue)?)
}

/// One read of the VM.
pub struct Reading {
    pub how: Read,
    pub owner: Value,
    pub key: Value,
    pub value: Value,
}

fn push(list: &Table, index: usize, core: &Table, Reading { how, owner, key, value }: Reading) -> Result<()> {
    let reader = core.raw_get::<Table>("readers")?.raw_get(how as usize + 1)?;
    (index * WIDTH + 1..).zip([reader, owner, key, value]).try_for_each(|(slot, value)| list.raw_set(slot, value))
}

impl Guards {
    pub fn new(lua: &Lua) -> Result<Self> {
        Ok(Self {
            list: lua.create_table()?,
            locations: Vec::new(),
            variables: lua.create_table()?,
            values: Vec::new(),
        })
    }

    pub fn count(&self) -> usize {
        self.locations.len() + self.values.len()
    }

    pub fn add_constant(&mut self, core: &Table, reading: Reading, location: Option<Location>) -> Result<()> {
        push(&self.list, self.locations.len(), core, reading).map(|()| self.locations.push(location))
    }

    /// Gives its place among the variables.
    pub fn add_variable(&mut self, core: &Table, reading: Reading, now: Cell) -> Result<usize> {
        push(&self.variables, self.values.len(), core, reading)?;
        self.values.push(now);
        Ok(self.values.len() - 1)
    }

    /// Reads the variables again. False when the graph no longer holds, and `memory` then knows which places changed.
    pub fn refresh(&mut self, core: &Table, memory: &mut Memory) -> Result<bool> {
        let (find_changed, mut holds, mut from) = (core.raw_get::<Function>("findChanged")?, true, 0);
        // `next` raises an error once the key that it was to start from has left its table.
        while let Some(index) = find_changed.call((&self.list, from, self.locations.len())).unwrap_or_else(|_| {
            holds = false;
            None::<usize>
        }) {
            (holds, from) = (false, index + 1);
            memory.changing.extend(self.locations[index]);
        }
        for (index, cell) in self.values.iter_mut().enumerate() {
            let slot = |offset| self.variables.raw_get::<Value>(index * WIDTH + offset);
            let value = self.variables.raw_get::<Function>(index * WIDTH + 1)?.call((slot(2)?, slot(3)?))?;
            match Cell::from_lua(&value, &mut memory.texts) {
                Some(now) => *cell = now,
                None => holds = false,
            }
        }
        Ok(holds)
    }
}
