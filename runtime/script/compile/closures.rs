//! Functions that a callback makes as it runs, and the locals that they capture.

use super::instruction::{Capture, Instruction, Register};
use super::tracer::{Closure, Place, Step, Tracer, Upvalue};
use super::value::{Atom, Symbol};
use std::rc::Rc;

impl Tracer<'_> {
    /// `base` is where the registers of `parent` start, and `pc` is where the closure's captures do.
    pub(super) fn new_closure(
        &mut self,
        parent: &Closure,
        base: usize,
        out: Register,
        function: usize,
        mut pc: usize,
    ) -> Step<Symbol> {
        let (atom, mut upvalues) = (Atom::NewFunction(self.new_number()), Vec::new());
        // A local function may capture itself.
        self.path.stack[base + out] = atom.into();
        while let (Instruction::Capture(capture), next) = Instruction::at(&parent.prototype().code, pc) {
            upvalues.push(match capture {
                Capture::Value(register) => Upvalue::Value(self.path.stack[base + register].clone()),
                Capture::Upvalue(index) => parent.upvalues[index].clone(),
                // Each capture gets a number of its own, since another path may have captured the same local.
                Capture::Variable(register) => {
                    let variable = self.new_number();
                    self.path.open.push((variable, base + register));
                    Upvalue::Variable(variable)
                }
            });
            pc = next;
        }
        let closure = Closure { chunk: parent.chunk.clone(), function, globals: parent.globals, upvalues };
        self.closures.insert(atom, Rc::new(closure));
        Ok(atom.into())
    }

    /// Moves the captured locals from this place of the stack on to where they outlive it.
    pub(super) fn close(&mut self, from: usize) {
        let mut closing: Vec<_> = self.path.open.extract_if(.., |(_, slot)| *slot >= from).collect();
        closing.sort_unstable_by_key(|&(_, slot)| slot);
        for sharing in closing.chunk_by(|one, other| one.1 == other.1) {
            // The value lies in a table of its own, which all who captured the local share.
            let (cell, value) = (self.new_table(), self.path.stack[sharing[0].1].clone());
            self.store(Place::Entry(cell, Atom::Absent), value);
            sharing
                .iter()
                .for_each(|&(variable, _)| self.store(Place::Variable(variable), Atom::NewTable(cell).into()));
        }
    }

    /// The place in the stack of a captured local that is still in scope.
    fn open_slot(&mut self, variable: usize) -> Step<Option<usize>> {
        self.spend(self.path.open.len() / 16)?;
        Ok(self.path.open.iter().find(|(open, _)| *open == variable).map(|(_, slot)| *slot))
    }

    fn closed_place(&mut self, variable: usize) -> Step<Place> {
        let cell = self.load(Place::Variable(variable))?;
        match self.only(&cell, "a captured variable")? {
            Atom::NewTable(cell) => Ok(Place::Entry(cell, Atom::Absent)),
            _ => self.fail(),
        }
    }

    pub(super) fn upvalue(&mut self, upvalue: &Upvalue) -> Step<Symbol> {
        match *upvalue {
            Upvalue::Value(ref value) => Ok(value.clone()),
            Upvalue::Loaded { function, index, can_change } => self.read_upvalue(function, index, can_change),
            Upvalue::Variable(variable) => match self.open_slot(variable)? {
                Some(slot) => Ok(self.path.stack[slot].clone()),
                None => self.closed_place(variable).and_then(|place| self.load(place)),
            },
        }
    }

    pub(super) fn set_upvalue(&mut self, upvalue: &Upvalue, value: Symbol) -> Step<()> {
        let Upvalue::Variable(variable) = *upvalue else {
            return self.refuse("it sets a variable that outlives the call");
        };
        match self.open_slot(variable)? {
            Some(slot) => self.path.stack[slot] = value,
            None => self.closed_place(variable).map(|place| self.store(place, value))?,
        }
        Ok(())
    }
}
