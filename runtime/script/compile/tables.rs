//! Indexing, assignment, `#` and the order of keys, for every kind of table.

use super::conditions::NEVER;
use super::instruction::Comparison;
use super::memory::Read;
use super::tracer::{Place, Step, Tracer};
use super::value::{Atom, NIL, Symbol};
use mlua::Value;

/// A table of up to this many keys is indexed by an entity's value with one comparison for each key.
const MAX_COMPARED_KEYS: usize = 32;
/// Tables that one lookup may pass through by `__index`.
const MAX_ANCESTORS: usize = 16;

impl Tracer<'_> {
    pub(super) fn new_table(&mut self) -> usize {
        let table = self.new_number();
        self.store(Place::Entry(table, Atom::Nil), NIL);
        table
    }

    /// The one thing that a value is, for every entity on this path.
    pub(super) fn only(&mut self, value: &Symbol, what: &str) -> Step<Atom> {
        match self.possible(value)[..] {
            [(_, only)] => Ok(only),
            _ => self.refuse(format!("{what} depends on the entity")),
        }
    }

    pub(super) fn metatable(&mut self, table: Atom) -> Step<Atom> {
        let metatable = match table {
            Atom::Table(object) => self.read(Read::Metatable, object, Atom::Nil)?,
            Atom::NewTable(table) => self.load(Place::Entry(table, Atom::Nil))?,
            _ => NIL,
        };
        self.only(&metatable, "a metatable")
    }

    pub(super) fn metamethod(&mut self, table: Atom, name: &str) -> Step<Atom> {
        let metatable = self.metatable(table)?;
        if metatable == Atom::Nil {
            return Ok(Atom::Nil);
        }
        let method = self.text(name.as_bytes()).and_then(|name| self.raw_entry(metatable, name))?;
        self.only(&method, "a metamethod")
    }

    /// -0 is the same key as 0.
    fn as_key(&mut self, key: Atom) -> Atom {
        self.logic.constant(key).map_or(key, |number| self.logic.number(number + 0.0))
    }

    /// With no metamethods. `key` is a constant.
    pub(super) fn raw_entry(&mut self, table: Atom, key: Atom) -> Step<Symbol> {
        match table {
            Atom::Table(_) | Atom::NewTable(_) | Atom::Data(_) if key == Atom::Nil => Ok(NIL),
            Atom::Table(_) if matches!(key, Atom::NewTable(_)) => Ok(NIL),
            // Any value of `entity.data` might be a table, though one that is used as a key hardly ever is.
            Atom::Table(_) if matches!(key, Atom::Data(_)) => self.fail(),
            Atom::Table(object) => {
                self.model_field(table, key)?.map_or_else(|| self.read(Read::Entry, object, key), Ok)
            }
            Atom::NewTable(_) if key == Atom::Opaque => self.refuse_opaque(),
            Atom::NewTable(table) => self.load(Place::Entry(table, key)),
            Atom::Data(table) => self.data_entry(table, key),
            Atom::Anim => self.anim_place(key).and_then(|place| self.load(place)),
            _ => self.refuse("it looks inside a part, an entity or something that is no table"),
        }
    }

    pub(super) fn refuse_opaque<T>(&self) -> Step<T> {
        self.refuse("it uses `math.random`, the world, a vector, a buffer or another model's part")
    }

    pub(super) fn index(&mut self, table: &Symbol, key: &Symbol) -> Step<Symbol> {
        self.map_value(table, |tracer, table| match table {
            Atom::Nil | Atom::Flag(_) | Atom::Number(_) => tracer.fail(),
            _ => tracer.map_value(key, |tracer, key| tracer.index_by_any(table, key)),
        })
    }

    fn index_by_any(&mut self, table: Atom, key: Atom) -> Step<Symbol> {
        if !matches!(key, Atom::Number(_) | Atom::SomeText(_)) || self.logic.constant(key).is_some() {
            return self.index_by_constant(table, key);
        }
        let is_listable = match table {
            Atom::Table(object) => {
                let count = |table: &mlua::Table| table.pairs::<Value, Value>().take(MAX_COMPARED_KEYS + 1).count();
                self.objects[object].as_table().map_or(0, count) <= MAX_COMPARED_KEYS
            }
            _ => matches!(table, Atom::NewTable(_)),
        };
        if !is_listable || self.metatable(table)? != Atom::Nil {
            let keys = self.settle(&key.into())?;
            return self.map(keys, |tracer, key| tracer.index_by_constant(table, key));
        }
        let mut found = NIL;
        for known in self.keys(table)?.into_iter().filter(|known| known.type_name() == key.type_name()) {
            let is_it = self.compare(Comparison::Equal, &key.into(), &known.into())?;
            let value = self.raw_entry(table, known)?;
            found = self.logic.either(is_it, &value, &found);
            self.spend(found.cases().len())?;
        }
        Ok(found)
    }

    pub(super) fn index_by_constant(&mut self, table: Atom, key: Atom) -> Step<Symbol> {
        let key = self.as_key(key);
        self.look_up(table, key, 0)
    }

    /// `passed` counts the tables that have lacked the key so far.
    fn look_up(&mut self, table: Atom, key: Atom, passed: usize) -> Step<Symbol> {
        let own = match table {
            _ if passed == MAX_ANCESTORS => {
                return self.refuse(format!("a lookup passes through more than {MAX_ANCESTORS} classes"));
            }
            Atom::Entity => return self.entity_field(key),
            Atom::Part(part) => return self.part_entry(part, key),
            Atom::Opaque => return self.refuse_opaque(),
            Atom::Text(_) | Atom::SomeText(_) => {
                let library = self.atom(&self.job.lua.globals().get("string")?)?;
                return self.raw_entry(library, key);
            }
            Atom::Table(_) | Atom::NewTable(_) | Atom::Data(_) | Atom::Anim => self.raw_entry(table, key)?,
            _ => return self.fail(),
        };
        let is_missing = self.logic.is(&own, |atom| atom == Atom::Nil);
        let parent = if is_missing == NEVER { Atom::Nil } else { self.metamethod(table, "__index")? };
        if parent == Atom::Nil {
            return Ok(own);
        }
        let is_missing = self.logic.flag(is_missing);
        self.map_value(&is_missing, |tracer, is_missing| match parent.type_name() {
            _ if !is_missing.is_true() => Ok(own.clone()),
            Some("function") => tracer.call_for_one(parent, vec![table.into(), key.into()]),
            _ => tracer.look_up(parent, key, passed + 1),
        })
    }

    pub(super) fn assign(&mut self, table: &Symbol, key: &Symbol, value: &Symbol) -> Step<()> {
        let assigned = self.map_value(table, |tracer, table| {
            match table {
                Atom::Part(_) | Atom::Anim | Atom::NewTable(_) => {}
                Atom::Table(_) => return tracer.refuse("it writes to a table that outlives the call"),
                Atom::Entity => return tracer.refuse("it writes to `entity`"),
                Atom::Opaque => return tracer.refuse_opaque(),
                _ => return tracer.fail(),
            }
            let keys = tracer.settle(key)?;
            tracer.map(keys, |tracer, key| tracer.assign_by_constant(table, key, value).map(|()| NIL))
        });
        assigned.map(drop)
    }

    pub(super) fn assign_by_constant(&mut self, table: Atom, key: Atom, value: &Symbol) -> Step<()> {
        match (table, self.as_key(key)) {
            (_, key) if key == Atom::Nil || self.logic.constant(key).is_some_and(f64::is_nan) => self.fail(),
            (_, Atom::Opaque) => self.refuse_opaque(),
            (Atom::Part(part), key) => self.set_part_entry(part, key, value),
            (Atom::Anim, key) => self.set_anim(key, value),
            (Atom::NewTable(_), _) if self.metamethod(table, "__newindex")? != Atom::Nil => {
                self.refuse("it writes to a table that has a `__newindex`")
            }
            (Atom::NewTable(table), key) => {
                self.store(Place::Entry(table, key), value.clone());
                Ok(())
            }
            _ => self.refuse("it writes to a table that outlives the call"),
        }
    }

    /// Those that some entity may find a value under.
    fn keys(&mut self, table: Atom) -> Step<Vec<Atom>> {
        let mut keys = Vec::new();
        if let Atom::NewTable(table) = table {
            let entries =
                self.path.written.range(Place::Entry(table, Atom::Absent)..Place::Entry(table + 1, Atom::Nil));
            let key = |(place, _): (&Place, _)| if let Place::Entry(_, key) = place { Some(*key) } else { None };
            keys.extend(entries.filter(|(_, value)| **value != NIL).filter_map(key));
        } else {
            while let key = self.next_key(table, keys.last().copied().unwrap_or(Atom::Nil))?
                && key != Atom::Nil
            {
                keys.push(key);
            }
        }
        self.spend(keys.len() / 8).map(|()| keys)
    }

    /// The key that `pairs` visits after this one.
    pub(super) fn next_key(&mut self, table: Atom, key: Atom) -> Step<Atom> {
        match table {
            Atom::Table(object) if self.as_model(table)?.is_none() => {
                let next = self.read(Read::NextKey, object, key)?;
                match self.only(&next, "the order of a table")? {
                    // It may be an entity, and those have an order of their own.
                    Atom::Table(_) | Atom::Opaque => self.refuse("it walks a table whose keys are tables"),
                    next => Ok(next),
                }
            }
            Atom::NewTable(_) if self.keys(table)?.len() == self.count_items(table)? => {
                let (next, count) = (self.logic.constant(key).unwrap_or(0.0) + 1.0, self.count_items(table)?);
                Ok(if next <= count as f64 { self.logic.number(next) } else { Atom::Nil })
            }
            Atom::Nil | Atom::Flag(_) | Atom::Number(_) | Atom::Text(_) | Atom::SomeText(_) => self.fail(),
            _ => self.refuse("it walks a table whose keys, or their order, the compiler cannot know"),
        }
    }

    /// The length of a list that has the same one for every entity.
    pub(super) fn count_items(&mut self, table: Atom) -> Step<usize> {
        if let Atom::Table(object) = table {
            let length = self.read(Read::Length, object, Atom::Nil)?;
            return Ok(self.only(&length, "a length").map(|atom| self.logic.constant(atom))?.unwrap_or(0.0) as usize);
        } else if !matches!(table, Atom::NewTable(_)) {
            return self.refuse("the length of a list depends on the entity");
        }
        let count = self.keys(table)?.into_iter().filter(|key| matches!(key, Atom::Number(_))).count();
        self.spend(count / 4)?;
        for index in 1..=count {
            let key = self.logic.number(index as f64);
            let item = self.raw_entry(table, key)?;
            let cases = self.possible(&item);
            // Only a value of any type, as from `entity.data`, can be some text. That is nil by accident, not by design.
            let is_open = cases.iter().any(|(_, atom)| matches!(atom, Atom::SomeText(_)));
            if !is_open && cases.iter().any(|(_, atom)| *atom == Atom::Nil) {
                return self.refuse("it needs the length of a list that may have gaps");
            }
            let is_there = self.logic.is(&item, |atom| atom != Atom::Nil);
            self.require(is_there)?;
        }
        Ok(count)
    }

    pub(super) fn length(&mut self, value: &Symbol) -> Step<Symbol> {
        self.map_value(value, |tracer, atom| match atom {
            Atom::Data(table) => tracer.data_length(table),
            Atom::Text(_) | Atom::SomeText(_) => {
                let texts = tracer.settle(&atom.into())?;
                tracer.map(texts, |tracer, text| Ok(tracer.logic.number(tracer.name(text).len() as f64).into()))
            }
            Atom::Nil | Atom::Flag(_) | Atom::Number(_) => tracer.fail(),
            _ => match tracer.metamethod(atom, "__len")? {
                Atom::Nil => tracer.count_items(atom).map(|count| tracer.logic.number(count as f64).into()),
                _ => tracer.refuse("it uses a `__len`"),
            },
        })
    }
}
