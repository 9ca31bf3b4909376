//! The functions of the sandbox, other than `math`, that a callback may call and still compile.

use super::library::Known;
use super::tracer::{Place, Step, Tracer};
use super::value::{Atom, Builtin, NIL, Symbol};
use mlua::{Function, MultiValue};

/// Values that `unpack` may give.
const MAX_UNPACKED: usize = 256;

impl Tracer<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, given: Vec<Symbol>) -> Step<Vec<Symbol>> {
        let padded: [Symbol; 4] = std::array::from_fn(|index| self.logic.present(given.get(index)));
        let [first, second, third, _] = &padded;
        let result = match builtin {
            Builtin::Math(function) => return self.math(function, &given),
            Builtin::Part => self.find_part(first, second)?,
            Builtin::ApplyClip => self.apply_clip(&padded)?,
            Builtin::Channel => self.channel(second)?,
            // These tell nil from an argument that is not there.
            _ if !self.are_present(&given)? => return self.fail(),
            Builtin::Error => return self.fail(),
            Builtin::Assert => {
                let holds = self.logic.is_true(first);
                return self.require(holds).map(|()| given);
            }
            Builtin::Type => self.map_value(first, |tracer, atom| match atom.type_name() {
                Some(name) => tracer.text(name.as_bytes()).map(Symbol::One),
                None => tracer.refuse_opaque(),
            })?,
            Builtin::ToNumber if given.len() == 1 => self.map_value(first, Self::read_number)?,
            Builtin::Select => match self.only(first, "what `select` picks")? {
                which if self.name(which) == b"#" => self.logic.number(given.len() as f64 - 1.0).into(),
                which => return self.position(which).map(|from| given.into_iter().skip(from).collect()),
            },
            Builtin::Unpack => return self.unpack(first, second, third),
            Builtin::Insert if given.len() == 2 => {
                let list = self.only(first, "the list that `table.insert` is given")?;
                let end = self.count_items(list).map(|count| self.logic.number(count as f64 + 1.0))?;
                return self.assign_by_constant(list, end, second).map(|()| Vec::new());
            }
            Builtin::SetMetatable => match (self.only(first, "a table")?, self.only(second, "a metatable")?) {
                (table @ Atom::NewTable(new), Atom::Table(_) | Atom::NewTable(_))
                    if self.metatable(table)? == Atom::Nil =>
                {
                    self.store(Place::Entry(new, Atom::Nil), second.clone());
                    first.clone()
                }
                _ => return self.refuse("it changes the metatable of a table that is not new"),
            },
            Builtin::Ipairs | Builtin::Pairs => {
                let is_table = self.logic.is(first, |atom| matches!(atom.type_name(), Some("table") | None));
                self.require(is_table)?;
                let (step, start) = match builtin {
                    Builtin::Ipairs => (Builtin::NextItem, self.logic.number(0.0)),
                    _ => (Builtin::Next, Atom::Nil),
                };
                return Ok(vec![Atom::Builtin(step).into(), first.clone(), start.into()]);
            }
            Builtin::NextItem | Builtin::Next => {
                let (tables, key) = (self.possible(first), self.only(second, "the length of a loop")?);
                let step = if builtin == Builtin::Next { Self::next_entry } else { Self::next_item };
                return self.split(tables, |tracer, table| step(tracer, table, key));
            }
            Builtin::ToNumber | Builtin::Insert => {
                return self.refuse("it calls a function with more arguments than compile");
            }
        };
        Ok(vec![result])
    }

    /// Leaves to Lua the entities for which an argument is missing. False when there are no arguments.
    fn are_present(&mut self, arguments: &[Symbol]) -> Step<bool> {
        for argument in arguments.iter().filter(|value| value.cases().iter().any(|(_, atom)| *atom == Atom::Absent)) {
            let is_present = self.logic.is(argument, |atom| atom != Atom::Absent);
            self.require(is_present)?;
        }
        Ok(!arguments.is_empty())
    }

    fn position(&mut self, atom: Atom) -> Step<usize> {
        match self.logic.constant(atom) {
            Some(position) if (1.0..1e9).contains(&position) => Ok(position as usize),
            _ => self.refuse("a position in a list depends on the entity, or counts from the end"),
        }
    }

    fn read_number(&mut self, atom: Atom) -> Step<Symbol> {
        match atom {
            Atom::Number(_) => Ok(atom.into()),
            Atom::Text(_) | Atom::SomeText(_) => {
                let function = self.job.lua.globals().get("tonumber")?;
                Ok(self.call_on_constants(&function, &[atom.into()])?.remove(0))
            }
            _ => Ok(NIL),
        }
    }

    fn unpack(&mut self, list: &Symbol, from: &Symbol, to: &Symbol) -> Step<Vec<Symbol>> {
        let lists = self.possible(list);
        self.split(lists, |tracer, list| {
            if list.type_name().is_some_and(|name| name != "table") {
                return tracer.fail();
            }
            let mut bound = |value: &Symbol| match tracer.only(value, "a position in a list")? {
                Atom::Nil => Ok(None),
                atom => tracer.position(atom).map(Some),
            };
            let (from, to) = (bound(from)?.unwrap_or(1), bound(to)?);
            let to = to.map_or_else(|| tracer.count_items(list), Ok)?;
            if to >= from + MAX_UNPACKED {
                return tracer.refuse(format!("it unpacks more than {MAX_UNPACKED} values"));
            }
            tracer.spend((to + 1).saturating_sub(from))?;
            let keys: Vec<_> = (from..=to).map(|index| tracer.logic.number(index as f64)).collect();
            keys.into_iter().map(|key| tracer.raw_entry(list, key)).collect()
        })
    }

    /// A key and its value, or nothing for the entities whose value there is nil.
    fn entry_unless_nil(&mut self, table: Atom, key: Atom) -> Step<Vec<Symbol>> {
        let value = self.raw_entry(table, key)?;
        let (is_nil, absent) = (self.logic.is(&value, |atom| atom == Atom::Nil), Atom::Absent.into());
        Ok(vec![self.logic.either(is_nil, &absent, &key.into()), self.logic.either(is_nil, &absent, &value)])
    }

    fn next_item(&mut self, list: Atom, index: Atom) -> Step<Vec<Symbol>> {
        match (list, self.logic.constant(index)) {
            (Atom::Table(_) | Atom::NewTable(_), Some(index)) => {
                let key = self.logic.number(index + 1.0);
                self.entry_unless_nil(list, key)
            }
            (Atom::Nil | Atom::Flag(_) | Atom::Number(_) | Atom::Text(_) | Atom::SomeText(_), _) => self.fail(),
            _ => self.refuse("the length of a loop depends on the entity"),
        }
    }

    fn next_entry(&mut self, table: Atom, key: Atom) -> Step<Vec<Symbol>> {
        match self.next_key(table, key)? {
            Atom::Nil => Ok(vec![NIL]),
            next => Ok(vec![next.into(), self.raw_entry(table, next)?]),
        }
    }

    fn call_on_constants(&mut self, function: &Function, arguments: &[Symbol]) -> Step<Vec<Symbol>> {
        /// A call into the VM takes about as long as this many instructions.
        const STEPS_A_CALL: usize = 16;
        self.for_each_value(arguments, &[], &|tracer, atoms| {
            let mut values = MultiValue::new();
            for &atom in atoms {
                let is_plain = matches!(atom, Atom::Nil | Atom::Flag(_) | Atom::Number(_) | Atom::Text(_));
                let Some(value) = tracer.in_lua(atom)?.filter(|_| is_plain) else { return tracer.fail() };
                values.push_back(value);
            }
            let Ok(results) = function.call::<MultiValue>(values) else { return tracer.fail() };
            tracer.spend(STEPS_A_CALL + results.len())?;
            results.iter().map(|result| tracer.atom(result).map(Symbol::One)).collect()
        })
    }

    /// Calls a function that is not written in Lua.
    pub(super) fn call_native(&mut self, object: usize, arguments: &[Symbol]) -> Step<Vec<Symbol>> {
        let function: Function = self.job.lua.unpack(self.objects[object].clone())?;
        let is_open = |(_, atom): &(_, Atom)| matches!(atom, Atom::Number(_)) && self.logic.constant(*atom).is_none();
        match self.job.library.functions.get(&function.to_pointer().addr()) {
            Some(&Known::Pure { takes_few_values })
                if takes_few_values || !arguments.iter().any(|value| value.cases().iter().any(is_open)) =>
            {
                self.call_on_constants(&function, arguments)
            }
            _ => match function.info().name {
                Some(name) => self.refuse(format!("it calls `{name}`")),
                None => self.refuse("it prints, or calls the host"),
            },
        }
    }
}
