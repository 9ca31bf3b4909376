//! Gives each constant and name of a program its register.

use super::inputs::{self, END_OF_FIELDS, FIRST_FIELD, Register};
use super::math::UNSET;
use super::program::{Program, text_value};
use crate::diagnostic::{Diagnostic, Span};
use crate::host::Field;
use crate::id::Id;
use foldhash::HashMap;
use std::collections::BTreeMap;

/// Holds 0, for arguments that a function does not take.
pub(super) const ZERO: Register = END_OF_FIELDS;
/// Stands in for every register past the last.
const OVERFLOW: Register = END_OF_FIELDS + 1;
/// Structs that copy into themselves would otherwise have no end of members.
const MAX_MEMBER_DEPTH: usize = 8;
/// A few such copies multiply the members in each round, so the work is held in step with the text.
const COPIED_FOR_EACH_NAME: usize = 256;

#[derive(Default)]
struct Symbol {
    register: Register,
    assigned: bool,
    /// Read with no `??` to fall back on.
    needed: bool,
    has_default: bool,
}

/// An `a = b`, whose sides may be structs.
struct StructCopy {
    to: Box<str>,
    from: Box<str>,
    span: Option<Span>,
}

pub(super) struct Symbols {
    pub program: Program,
    pub overflowed: bool,
    constants: HashMap<u32, Register>,
    /// Sorted, so that a struct's members stand together.
    names: BTreeMap<Box<str>, Symbol>,
    copies: Vec<StructCopy>,
}

impl Symbols {
    pub fn new(steps: u32) -> Self {
        let registers = vec![0.0; usize::from(OVERFLOW) + 1];
        let program = Program { key: crate::value::next_revision(), registers, steps, ..Program::default() };
        let constants = [(0, ZERO)].into_iter().collect();
        Self { program, overflowed: false, constants, names: BTreeMap::new(), copies: Vec::new() }
    }

    pub fn fresh(&mut self, value: f32) -> Register {
        let Ok(register) = Register::try_from(self.program.registers.len()) else {
            self.overflowed = true;
            return OVERFLOW;
        };
        self.program.registers.push(value);
        register
    }

    pub fn constant(&mut self, value: f32) -> Register {
        self.constants.get(&value.to_bits()).copied().unwrap_or_else(|| {
            let register = self.fresh(value);
            self.constants.insert(value.to_bits(), register);
            register
        })
    }

    pub fn text(&mut self, text: &str) -> Register {
        let Program { texts, text_indices, .. } = &mut self.program;
        if text.is_empty() || self.overflowed {
            return ZERO;
        }
        let index = *text_indices.entry(text.into()).or_insert_with_key(|text| {
            texts.push(text.clone());
            texts.len() as u32 - 1
        });
        self.constant(text_value(index))
    }

    fn symbol(&mut self, name: &str) -> &mut Symbol {
        if !self.names.contains_key(name) {
            let register = inputs::register_of(name).unwrap_or_else(|| self.fresh(UNSET));
            let field = Field::ALL.get(usize::from(register.wrapping_sub(FIRST_FIELD)));
            if let Some(field) =
                field.filter(|field| !inputs::is_common(**field) && !self.program.rare_fields.contains(field))
            {
                self.program.rare_fields.push(*field);
            }
            self.names.insert(name.into(), Symbol { register, ..Symbol::default() });
        }
        self.names.get_mut(name).expect("it was just inserted")
    }

    pub fn read(&mut self, name: &str, needed: bool) -> Register {
        let symbol = self.symbol(name);
        symbol.needed |= needed;
        symbol.register
    }

    pub fn write(&mut self, name: &str) -> Register {
        let symbol = self.symbol(name);
        symbol.assigned = true;
        symbol.register
    }

    /// Notes that `to = from` must also copy members. They are known only when every expression is in.
    pub fn copy(&mut self, to: &str, from: &str, span: Option<&Span>) -> u32 {
        self.copies.push(StructCopy { to: to.into(), from: from.into(), span: span.cloned() });
        self.copies.len() as u32 - 1
    }

    /// What a name, in all its forms with arguments, holds until something else is given.
    pub fn set_default(&mut self, name: &str, value: impl Fn(&Program) -> f32) {
        let value = value(&self.program);
        let forms = self.names.iter_mut().filter(|(known, _)| ***known == *name || inputs::bare(known) == name);
        for (_, symbol) in forms.filter(|(_, symbol)| symbol.register > OVERFLOW) {
            self.program.registers[usize::from(symbol.register)] = value;
            symbol.has_default = true;
        }
    }

    /// What follows the name of `parent` in each of its members, such as `.x`.
    fn members(&self, parent: &str) -> Vec<Box<str>> {
        let prefix: Box<str> = format!("{parent}.").into();
        let inside = self.names.range(prefix.clone()..).take_while(|(name, _)| name.starts_with(&*prefix));
        inside.map(|(name, _)| name[parent.len()..].into()).collect()
    }

    /// A member matters only if it is named under the destination, so the sources gain those, a level each round.
    /// Returns a warning when some were still to come.
    fn copy_members(&mut self) -> Option<Diagnostic> {
        let copies = std::mem::take(&mut self.copies);
        let written = self.names.len() + copies.len();
        let mut allowance = (written * COPIED_FOR_EACH_NAME).min(usize::from(Register::MAX) * MAX_MEMBER_DEPTH);
        let (had_room, mut is_settled) = (!self.overflowed, false);
        for _ in 0..MAX_MEMBER_DEPTH {
            let (known, mut round) = (self.names.len(), Vec::new());
            for StructCopy { to, from, .. } in &copies {
                let mut members = if allowance == 0 { Vec::new() } else { self.members(to) };
                // Where one side lies inside the other, each member must be read before it is written.
                members
                    .sort_by_key(|member| if to.len() < from.len() { member.len() } else { usize::MAX - member.len() });
                allowance = allowance.saturating_sub(members.len());
                let pair =
                    |member: &str| (self.write(&format!("{to}{member}")), self.read(&format!("{from}{member}"), false));
                let pairs = members.iter().map(|member| &**member).map(pair).collect();
                round.push(pairs);
            }
            // The last whole round copies more than one that was cut short.
            if allowance == 0 && !self.program.copies.is_empty() {
                break;
            }
            self.program.copies = round;
            is_settled = self.names.len() == known;
            if is_settled {
                break;
            }
        }
        let mut structs = copies.iter().zip(&self.program.copies).filter(|(_, pairs)| !pairs.is_empty());
        let (reason, (copy, _)) = if allowance == 0 || had_room && self.overflowed {
            ("have too many members for one entity".into(), structs.next()?)
        } else {
            // `v.a = v.a.next` never settles, but by itself it puts nothing in the members that it cannot reach.
            let unwraps = |copy: &StructCopy| copy.from.starts_with(&format!("{}.", copy.to));
            let reason = format!("pass through more than {MAX_MEMBER_DEPTH} copies");
            (reason, structs.find(|(copy, _)| !is_settled && !unwraps(copy))?)
        };
        Some(Diagnostic::warning(format!("the structs here {reason}, so some of their members give 0")).at(&copy.span))
    }

    /// Completes the program. Returns the variables that are read but that nothing sets.
    pub fn finish(&mut self, warnings: &mut Vec<Diagnostic>) -> Vec<Id> {
        warnings.extend(self.copy_members());
        let mut unset = Vec::new();
        for (name, symbol) in &self.names {
            let (register, program) = (symbol.register, &mut self.program);
            if name.starts_with("temp.") || register < FIRST_FIELD {
                continue;
            }
            program.given.entry(Id::new(name)).or_default().push(register);
            if name.contains('(') {
                program.given.entry(Id::new(inputs::bare(name))).or_default().push(register);
            }
            if register <= OVERFLOW {
                continue;
            } else if symbol.assigned {
                program.kept.push((Id::new(name), register));
                continue;
            }
            program.given_only.push(register);
            if symbol.needed && !symbol.has_default && name.starts_with("variable.") {
                unset.push(Id::new(name));
            }
        }
        unset
    }
}
