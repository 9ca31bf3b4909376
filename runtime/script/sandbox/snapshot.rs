//! A record of all the Lua state that some values lead to, to find out later whether it has changed and to put it back.
//!
//! It is what lets a test skip work that it would otherwise repeat, and still start from the same state.

use super::upvalues;
use foldhash::HashSet;
use mlua::{Buffer, Function, Lua, MultiValue, Result, Table, Value};

pub struct Snapshot {
    pieces: Vec<Piece>,
    /// False when it leads to state that cannot be seen, such as a coroutine's.
    pub is_whole: bool,
}

enum Piece {
    Table { table: Table, entries: Vec<(Value, Value)>, metatable: Option<Table>, is_frozen: bool },
    Function { function: Function, upvalues: MultiValue },
    Buffer { buffer: Buffer, bytes: Vec<u8> },
}

/// Unlike `==`, this finds a NaN to be itself.
fn is_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Number(one), Value::Number(other)) => one.to_bits() == other.to_bits(),
        _ => one == other,
    }
}

/// What such a function has captured belongs to the VM, and not to a script.
fn is_core(function: &Function) -> bool {
    function.info().source.is_some_and(|source| source.starts_with("=core/"))
}

fn entries_of(table: &Table) -> Result<Vec<(Value, Value)>> {
    table.pairs().collect()
}

impl Snapshot {
    pub fn take(lua: &Lua, roots: impl IntoIterator<Item = Value>) -> Result<Self> {
        let (mut snapshot, mut waiting) = (Self { pieces: Vec::new(), is_whole: true }, Vec::from_iter(roots));
        // Every file's globals lead through this to the API, which is frozen.
        let mut seen: HashSet<_> = lua.globals().metatable().iter().map(Table::to_pointer).collect();
        while let Some(value) = waiting.pop() {
            match value {
                _ if !seen.insert(value.to_pointer()) => {}
                Value::Function(function) if is_core(&function) => {}
                Value::Table(_) | Value::Function(_) | Value::Buffer(_) => {
                    let piece = Piece::of(lua, value)?;
                    waiting.extend(piece.leads_to());
                    snapshot.pieces.push(piece);
                }
                Value::Thread(_) | Value::UserData(_) => snapshot.is_whole = false,
                _ => {}
            }
        }
        Ok(snapshot)
    }

    /// Those of its tables and functions that have changed, as they are now. `None` when there are none.
    pub fn changes(&self, lua: &Lua) -> Result<Option<Self>> {
        let mut pieces = Vec::new();
        for piece in &self.pieces {
            if !piece.holds(lua)? {
                pieces.push(Piece::of(lua, piece.value())?);
            }
        }
        Ok((!pieces.is_empty()).then_some(Self { pieces, is_whole: false }))
    }

    /// Puts everything back. False when a table had other named keys, and may now be walked in another order.
    pub fn restore(&self, lua: &Lua) -> Result<bool> {
        self.pieces.iter().try_fold(true, |all, piece| Ok((piece.holds(lua)? || piece.restore(lua)?) && all))
    }
}

impl Piece {
    fn of(lua: &Lua, value: Value) -> Result<Self> {
        Ok(match value {
            Value::Table(table) => Self::Table {
                entries: entries_of(&table)?,
                metatable: table.metatable(),
                is_frozen: table.is_readonly(),
                table,
            },
            Value::Function(function) => Self::Function { upvalues: upvalues::get(lua, &function)?, function },
            other => lua.unpack(other).map(|buffer: Buffer| Self::Buffer { bytes: buffer.to_vec(), buffer })?,
        })
    }

    fn value(&self) -> Value {
        match self {
            Self::Table { table, .. } => Value::Table(table.clone()),
            Self::Function { function, .. } => Value::Function(function.clone()),
            Self::Buffer { buffer, .. } => Value::Buffer(buffer.clone()),
        }
    }

    fn leads_to(&self) -> Vec<Value> {
        match self {
            Self::Table { entries, metatable, .. } => entries
                .iter()
                .cloned()
                .flat_map(<[Value; 2]>::from)
                .chain(metatable.clone().map(Value::Table))
                .collect(),
            Self::Function { function, upvalues } => match function.environment() {
                Some(globals) => upvalues.iter().cloned().chain([Value::Table(globals)]).collect(),
                // One that is written in Rust keeps its code in a userdata.
                None => upvalues.iter().filter(|value| !value.is_userdata()).cloned().collect(),
            },
            Self::Buffer { .. } => Vec::new(),
        }
    }

    fn holds(&self, lua: &Lua) -> Result<bool> {
        Ok(match self {
            Self::Table { table, entries, metatable, is_frozen } => {
                let now = entries_of(table)?;
                let are_same = |(now, then): (&(_, _), &(_, _))| now.0 == then.0 && is_same(&now.1, &then.1);
                (now.len(), &table.metatable(), table.is_readonly()) == (entries.len(), metatable, *is_frozen)
                    && now.iter().zip(entries).all(are_same)
            }
            Self::Function { function, upvalues } => {
                upvalues::get(lua, function)?.iter().zip(upvalues).all(|(now, then)| is_same(now, then))
            }
            Self::Buffer { buffer, bytes } => buffer.to_vec() == *bytes,
        })
    }

    fn restore(&self, lua: &Lua) -> Result<bool> {
        match self {
            Self::Table { table, entries, metatable, is_frozen } => {
                let now = entries_of(table)?;
                let named = |entries: &[(Value, Value)]| {
                    let is_listed = |(index, (key, _)): &(i64, &(Value, _))| *key == Value::Integer(*index);
                    Vec::from_iter((1..).zip(entries).skip_while(is_listed).map(|(_, (key, _))| key.clone()))
                };
                table.set_readonly(false);
                now.iter().try_for_each(|(key, _)| table.raw_set(key, Value::Nil))?;
                entries.iter().try_for_each(|(key, value)| table.raw_set(key, value))?;
                table.set_metatable(metatable.clone())?;
                table.set_readonly(*is_frozen);
                return Ok(named(&now) == named(entries) && self.holds(lua)?);
            }
            Self::Function { function, upvalues } => {
                for (index, value) in upvalues.iter().enumerate() {
                    upvalues::put_back(lua, function, index, value)?;
                }
            }
            Self::Buffer { buffer, bytes } => buffer.write_bytes(0, bytes),
        }
        Ok(true)
    }
}
