//! Every `entity.anim` of one renderer, as a column for each key.
//!
//! An entity that Lua must run has its table made for that call, and read back afterwards. One whose table no longer
//! fits the columns, as when it holds a list, lives in Lua for as long as that is so.

use crate::host::Crowd;
use crate::script::compile::memory::{Cell, Memory};
use crate::script::compile::ports::Kind;
use crate::script::pose::program::PoseProgram;
use foldhash::HashMap;
use mlua::{Lua, Result, Table, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    /// It has never been advanced.
    Nowhere,
    Columns,
    Lua,
}

#[derive(Clone, Copy)]
pub struct Header {
    id: u64,
    /// When it was last advanced.
    turn: u32,
    pub home: Home,
}

#[derive(Default)]
pub struct Anims {
    rows: HashMap<u64, usize>,
    pub headers: Vec<Header>,
    /// By key, then by row.
    pub cells: Vec<Vec<Cell>>,
    /// The row after the last one found. Hosts mostly give entities in the same order each frame.
    expected: usize,
    turn: u32,
    /// How many rows belong to that turn.
    current: usize,
}

/// A renderer's side in Lua.
pub struct InLua<'a> {
    pub lua: &'a Lua,
    pub core: &'a Table,
    pub program: &'a mut PoseProgram,
}

impl Anims {
    pub fn make_room_for_keys(&mut self, count: usize) {
        self.cells.resize_with(count, || vec![Cell::default(); self.headers.len()]);
    }

    #[inline]
    fn row(&mut self, id: u64) -> usize {
        let row = match self.headers.get(self.expected) {
            Some(header) if header.id == id => self.expected,
            _ => self.search(id),
        };
        self.expected = row + 1;
        row
    }

    fn search(&mut self, id: u64) -> usize {
        *self.rows.entry(id).or_insert_with(|| {
            self.headers.push(Header { id, turn: self.turn, home: Home::Nowhere });
            self.cells.iter_mut().for_each(|column| column.push(Cell::default()));
            self.current += 1;
            self.headers.len() - 1
        })
    }

    /// Each entity's row, made if need be. With a turn, they are marked as alive in it.
    pub fn find(&mut self, crowd: Crowd, turn: Option<u32>, rows: &mut [usize]) {
        turn.into_iter().for_each(|turn| self.begin_turn(turn));
        for (row, entity) in rows.iter_mut().zip(crowd.iter()) {
            *row = self.row(entity.id);
            if let Some(turn) = turn {
                self.current += usize::from(std::mem::replace(&mut self.headers[*row].turn, turn) != turn);
            }
        }
    }

    fn begin_turn(&mut self, turn: u32) {
        if std::mem::replace(&mut self.turn, turn) != turn {
            self.current = 0;
        }
    }

    /// Forgets the entities that had no part in the turn. False when none is left.
    pub fn end_turn(&mut self, turn: u32) -> bool {
        self.begin_turn(turn);
        let mut row = self.headers.len();
        while self.headers.len() > self.current {
            row -= 1;
            if self.headers[row].turn != turn {
                self.rows.remove(&self.headers.swap_remove(row).id);
                self.cells.iter_mut().for_each(|column| _ = column.swap_remove(row));
                self.rows.extend(self.headers.get(row).map(|moved| (moved.id, row)));
            }
        }
        self.expected = 0;
        !self.headers.is_empty()
    }

    /// What the Lua loop keeps for a row: its table, or false before its first `advance`.
    fn to_lua(&self, row: usize, lua: &Lua, program: &PoseProgram, memory: &Memory) -> Result<Value> {
        match self.headers[row].home {
            Home::Nowhere => return Ok(Value::Boolean(false)),
            Home::Lua => return program.anim(self.headers[row].id),
            Home::Columns => {}
        }
        let table = lua.create_table()?;
        for (&key, column) in memory.anim_keys.iter().zip(&self.cells).filter(|(_, cells)| cells[row].kind != Kind::Nil)
        {
            table.raw_set(Cell::from(key).to_lua(lua, &memory.texts)?, column[row].to_lua(lua, &memory.texts)?)?;
        }
        Ok(Value::Table(table))
    }

    /// Each entity's id, and its `anim`.
    pub fn all(&self, lua: &Lua, program: &PoseProgram, memory: &Memory) -> impl Iterator<Item = Result<(u64, Value)>> {
        (0..self.headers.len()).map(move |row| Ok((self.headers[row].id, self.to_lua(row, lua, program, memory)?)))
    }

    /// Call before Lua runs these entities.
    pub fn lend(&mut self, crowd: Crowd, InLua { lua, core, program }: InLua, memory: &Memory) -> Result<()> {
        crowd.iter().try_for_each(|entity| {
            let row = self.search(entity.id);
            let anim = self.to_lua(row, lua, program, memory)?;
            program.set_anim(lua, core, self.turn, entity.id, anim)
        })
    }

    /// Call after that, for each of them.
    pub fn take_back(&mut self, id: u64, anim: &Value, memory: &mut Memory) -> Result<()> {
        let row = self.search(id);
        self.headers[row].home = if *anim == Value::Boolean(false) { Home::Nowhere } else { Home::Lua };
        self.cells.iter_mut().for_each(|column| column[row] = Cell::default());
        let Some(table) = anim.as_table().filter(|table| !table.has_metatable() && !table.is_readonly()) else {
            return Ok(());
        };
        for entry in table.pairs::<Value, Value>() {
            let [key, value] = <[Value; 2]>::from(entry?).map(|value| Cell::from_lua(&value, &mut memory.texts));
            let Some((key, value)) = key.and_then(Cell::as_key).and_then(|key| memory.anim_key(key)).zip(value) else {
                return Ok(());
            };
            self.make_room_for_keys(memory.anim_keys.len());
            self.cells[key][row] = value;
        }
        self.headers[row].home = Home::Columns;
        Ok(())
    }

    /// Starts from every `anim` that the Lua loop holds.
    pub fn adopt(program: &PoseProgram, memory: &mut Memory) -> Result<Self> {
        let mut anims = Self { turn: program.turn(), ..Self::default() };
        anims.make_room_for_keys(memory.anim_keys.len());
        program.anims().try_for_each(|entry| entry.and_then(|(id, anim)| anims.take_back(id, &anim, memory)))?;
        Ok(anims)
    }

    /// Hands every `anim` to the Lua loop, for a renderer that is to stay there.
    pub fn evict(self, InLua { lua, core, program }: InLua, memory: &Memory) -> Result<()> {
        // In the middle of a turn, those that it has not reached go first, so that they are still dropped if it never does.
        for is_current in [false, true] {
            for (row, header) in self.headers.iter().enumerate() {
                if (header.turn == self.turn) == is_current {
                    let anim = self.to_lua(row, lua, program, memory)?;
                    program.set_anim(lua, core, header.turn, header.id, anim)?;
                }
            }
        }
        Ok(())
    }
}
