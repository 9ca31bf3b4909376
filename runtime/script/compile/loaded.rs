//! Reads the tables and functions that scripts left in the VM. Each read that could later give something else is guarded.

use super::guards::Reading;
use super::library::Known;
use super::memory::{Cell, Read};
use super::ports::Source;
use super::tracer::{Closure, PartFacts, Step, Tracer, Upvalue};
use super::value::{Atom, Builtin, Symbol};
use crate::script::sandbox::{args, upvalues};
use mlua::{Function, Table, Value};
use std::rc::Rc;

/// Every guard is checked again after each tick.
const MAX_GUARDS: usize = 4096;
/// A read of the VM takes about as long as this many instructions.
const STEPS_A_READ: usize = 4;

impl Tracer<'_> {
    pub(super) fn atom(&mut self, value: &Value) -> Step<Atom> {
        match value {
            Value::Nil => return Ok(Atom::Nil),
            Value::Boolean(flag) => return Ok(Atom::Flag(*flag)),
            Value::String(text) => return self.text(&text.as_bytes()),
            Value::Table(_) | Value::Function(_) => {}
            _ => return Ok(args::as_f64(value).map_or(Atom::Opaque, |number| self.logic.number(number))),
        }
        let (address, object) = (value.to_pointer().addr(), self.objects.len());
        if let Some(known) = self.atoms.get(&address) {
            return Ok(*known);
        }
        let (core, model) = (self.job.core, self.job.program.animated().map(|animated| &animated.record));
        let is = |table: &Table, key: &str| table.raw_get::<Value>(key).map(|other| other == *value);
        let atom = match (value, self.job.library.functions.get(&address)) {
            (_, Some(Known::Builtin(builtin))) => Atom::Builtin(*builtin),
            (Value::Function(_), _) if model.map_or(Ok(false), |model| is(model, "find"))? => {
                Atom::Builtin(Builtin::Part)
            }
            (Value::Function(_), _) => Atom::Function(object),
            // It says which entity the Lua loop is at, and a graph is at all of them.
            _ if is(core, "posing")? => Atom::Opaque,
            _ => match core.raw_get::<Table>("partRecords")?.raw_get::<Option<Table>>(value)? {
                None => Atom::Table(object),
                Some(record) if Some(&record.raw_get::<Table>("model")?) != model => Atom::Opaque,
                Some(record) => {
                    let (index, rest) = (record.raw_get("index")?, record.raw_get("rest")?);
                    self.parts.insert(object, PartFacts { index, rest, values: record.raw_get("values")? });
                    Atom::Part(object)
                }
            },
        };
        self.objects.push(value.clone());
        self.atoms.insert(address, atom);
        self.spend(STEPS_A_READ).map(|()| atom)
    }

    /// `None` for what the VM does not hold.
    pub(super) fn in_lua(&self, atom: Atom) -> Step<Option<Value>> {
        Ok(match atom {
            Atom::Nil => Some(Value::Nil),
            Atom::Flag(flag) => Some(Value::Boolean(flag)),
            Atom::Text(number) => Some(self.job.memory.texts.to_lua(self.job.lua, number)?),
            Atom::Table(object) | Atom::Function(object) | Atom::Part(object) => Some(self.objects[object].clone()),
            _ => self.logic.constant(atom).map(Value::Number),
        })
    }

    /// Reads from a table of the VM, with no metamethods.
    pub(super) fn read(&mut self, how: Read, object: usize, key: Atom) -> Step<Symbol> {
        if let Some(known) = self.reads.get(&(how, object, key)) {
            return Ok(known.clone());
        }
        let (Value::Table(table), Some(lua_key)) = (&self.objects[object], self.in_lua(key)?) else {
            return self.refuse("it looks something up by a key that the compiler cannot follow");
        };
        let metatable = || table.metatable().map_or(Value::Nil, Value::Table);
        let (value, can_change) = match how {
            Read::Entry | Read::Upvalue => (table.raw_get(&lua_key)?, true),
            Read::Length => (Value::Number(table.raw_len() as f64), true),
            Read::NextKey => {
                let next: Function = self.job.core.raw_get::<Table>("readers")?.raw_get(how as usize + 1)?;
                let Ok(next) = next.call((table, &lua_key)) else { return self.fail() };
                (next, true)
            }
            // A metatable with that field cannot be replaced, and hides from the guard.
            Read::Metatable => {
                let lock = table.metatable().map(|metatable| metatable.raw_get::<Value>("__metatable")).transpose()?;
                (metatable(), lock.is_none_or(|lock| lock.is_nil()))
            }
        };
        let can_change = can_change && !table.is_readonly();
        self.note(Reading { how, owner: self.objects[object].clone(), key: lua_key, value }, object, key, can_change)
    }

    pub(super) fn read_upvalue(&mut self, function: usize, index: usize, can_change: bool) -> Step<Symbol> {
        let key = self.logic.number(index as f64);
        if let Some(known) = self.reads.get(&(Read::Upvalue, function, key)) {
            return Ok(known.clone());
        }
        let owner = self.objects[function].clone();
        let mut all = upvalues::get(self.job.lua, &self.job.lua.unpack(owner.clone())?)?;
        self.spend(all.len())?;
        let value = all.remove(index).unwrap_or_default();
        self.note(
            Reading { how: Read::Upvalue, owner, key: Value::Number(index as f64), value },
            function,
            key,
            can_change,
        )
    }

    fn note(&mut self, reading: Reading, object: usize, key: Atom, can_change: bool) -> Step<Symbol> {
        self.spend(STEPS_A_READ)?;
        if self.guards.count() == MAX_GUARDS {
            return self.refuse(format!("it reads more than {MAX_GUARDS} values from tables that could change"));
        }
        let (how, core) = (reading.how, self.job.core);
        let named = self.key_of_atom(key).filter(|_| matches!(how, Read::Entry | Read::Upvalue));
        let location = named.map(|key| (how, reading.owner.to_pointer().addr(), key));
        let has_changed = can_change && location.is_some_and(|place| self.job.memory.changing.contains(&place));
        let symbol = match has_changed.then(|| Cell::from_lua(&reading.value, &mut self.job.memory.texts)).flatten() {
            Some(now) => {
                let variable = self.guards.add_variable(core, reading, now)?;
                self.any_value(Source::Variable(variable), None)
            }
            None => {
                let atom = self.atom(&reading.value)?;
                if can_change {
                    self.guards.add_constant(core, reading, location)?;
                }
                atom.into()
            }
        };
        self.reads.insert((how, object, key), symbol.clone());
        Ok(symbol)
    }

    /// The code of a function of the VM. `None` for one that is not written in Lua.
    pub(super) fn closure(&mut self, object: usize) -> Step<Option<Rc<Closure>>> {
        if let Some(known) = self.closures.get(&Atom::Function(object)) {
            return Ok(Some(known.clone()));
        }
        let (lua, function) = (self.job.lua, self.job.lua.unpack::<Function>(self.objects[object].clone())?);
        let (Some(index), Some(globals)) = (upvalues::place_in_chunk(lua, &function)?, function.environment()) else {
            return Ok(None);
        };
        let name = function.info().source.unwrap_or_default();
        let chunk = self.job.library.chunk(lua, name.strip_prefix('=').unwrap_or(&name));
        let Some(chunk) = chunk.filter(|chunk| index < chunk.functions.len()) else {
            return self.refuse("it calls a function whose code the compiler cannot read");
        };
        let loaded = |(index, &can_change)| Upvalue::Loaded { function: object, index, can_change };
        let upvalues = chunk.functions[index].changing.iter().enumerate().map(loaded).collect();
        let closure =
            Rc::new(Closure { chunk, function: index, globals: self.atom(&Value::Table(globals))?, upvalues });
        self.closures.insert(Atom::Function(object), closure.clone());
        Ok(Some(closure))
    }
}
