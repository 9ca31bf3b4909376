//! Forks a path where entities differ, and merges paths where they meet again.

use super::conditions::NEVER;
use super::memory::Cell;
use super::ports::{Key, Output};
use super::tracer::{Path, Place, Step, Stop, Tracer};
use super::value::{Atom, Cases, NIL, Symbol};
use crate::expr::{Binary, Unary};
use std::rc::Rc;

/// Values that one variable may have, for different entities.
const MAX_CASES: usize = 256;
/// Copying or comparing this many values costs about as much as one instruction.
const VALUES_A_STEP: usize = 8;

/// A path, with the values that it has worked out.
pub(super) type Outcome = (Path, Vec<Symbol>);

impl Tracer<'_> {
    pub(super) fn fork(&mut self) -> Step<Path> {
        self.spend((self.path.stack.len() + self.path.written.len()) / VALUES_A_STEP)?;
        Ok(self.path.clone())
    }

    /// What a place holds on a path that has not written to it.
    fn at_first(&mut self, place: Place) -> Step<Symbol> {
        match place {
            Place::Pose(part, field) => self.rest_pose(part, field),
            Place::Anim(key) => Ok(self.kept_anim(key)),
            Place::Entry(..) | Place::Variable(_) => Ok(NIL),
        }
    }

    pub(super) fn load(&mut self, place: Place) -> Step<Symbol> {
        self.path.written.get(&place).cloned().map_or_else(|| self.at_first(place), Ok)
    }

    pub(super) fn store(&mut self, place: Place, value: Symbol) {
        Rc::make_mut(&mut self.path.written).insert(place, value);
    }

    /// Merges two outcomes that no entity shares.
    pub(super) fn join(&mut self, first: Option<Outcome>, (other, others): Outcome) -> Step<Outcome> {
        let Some((mut path, mut values)) = first else { return Ok((other, others)) };
        let both = self.logic.conditions.or(path.when, other.when);
        let is_first = self.logic.conditions.simplify(std::mem::replace(&mut path.when, both), both);
        let merge = |tracer: &mut Self, own: &mut Symbol, theirs: &Symbol| {
            if own != theirs {
                *own = tracer.logic.either(is_first, own, theirs);
                let cases = own.cases().len();
                tracer.spend(1 + cases * cases / (4 * VALUES_A_STEP))?;
                if cases > MAX_CASES {
                    return tracer.refuse(format!("a variable can hold more than {MAX_CASES} different things"));
                }
            }
            Ok(())
        };
        let absent = Symbol::One(Atom::Absent);
        values.resize(values.len().max(others.len()), absent.clone());
        let results = values.iter_mut().zip(others.iter().chain(std::iter::repeat(&absent)));
        for (own, theirs) in results.chain(path.stack.iter_mut().zip(&other.stack)) {
            merge(self, own, theirs)?;
        }
        path.open.extend(&other.open);
        path.open.sort_unstable();
        path.open.dedup();
        self.spend((path.stack.len() + path.open.len()) / VALUES_A_STEP)?;
        if Rc::ptr_eq(&path.written, &other.written) {
            return Ok((path, values));
        }
        self.spend((path.written.len() + other.written.len()) / VALUES_A_STEP)?;
        // What was made on one path alone cannot be reached from the other, and so needs no choice.
        let is_on = |path: &Path, place: Place| match place {
            Place::Entry(table, _) => path.written.contains_key(&Place::Entry(table, Atom::Nil)),
            Place::Variable(_) => path.written.contains_key(&place),
            Place::Pose(..) | Place::Anim(_) => true,
        };
        let mut written = (*path.written).clone();
        for (&place, own) in &mut written {
            match other.written.get(&place) {
                Some(theirs) => merge(self, own, theirs)?,
                None if is_on(&other, place) => self.at_first(place).and_then(|theirs| merge(self, own, &theirs))?,
                None => {}
            }
        }
        for (&place, theirs) in other.written.iter().filter(|(place, _)| !path.written.contains_key(place)) {
            let mut own = if is_on(&path, place) { self.at_first(place)? } else { theirs.clone() };
            merge(self, &mut own, theirs)?;
            written.insert(place, own);
        }
        Ok((Path { written: Rc::new(written), ..path }, values))
    }

    /// The cases of a value that some entity on this path can have.
    pub(super) fn possible(&mut self, value: &Symbol) -> Cases {
        let mut cases = value.cases();
        cases.retain(|(when, _)| self.logic.conditions.and(*when, self.path.when) != NEVER);
        cases
    }

    /// Follows each case on a path of its own, and merges what comes of them.
    pub(super) fn split(
        &mut self,
        cases: Cases,
        mut follow: impl FnMut(&mut Self, Atom) -> Step<Vec<Symbol>>,
    ) -> Step<Vec<Symbol>> {
        if let [(_, only)] = cases[..] {
            return follow(self, only);
        }
        let (start, mut merged) = (std::mem::take(&mut self.path), None);
        for (when, atom) in cases {
            self.path = Path { when: self.logic.conditions.and(when, start.when), ..start.clone() };
            self.spend(1 + (start.stack.len() + start.written.len()) / VALUES_A_STEP)?;
            if self.path.when == NEVER {
                continue;
            }
            match follow(self, atom) {
                Ok(values) => {
                    let outcome = (std::mem::take(&mut self.path), values);
                    merged = Some(self.join(merged, outcome)?);
                }
                Err(Stop::Failed) => {}
                Err(refusal) => return Err(refusal),
            }
        }
        let Some((path, values)) = merged else {
            self.path = start;
            return self.fail();
        };
        self.path = path;
        Ok(values)
    }

    /// The same for work that gives one value.
    pub(super) fn map(&mut self, cases: Cases, mut work: impl FnMut(&mut Self, Atom) -> Step<Symbol>) -> Step<Symbol> {
        if let [(_, only)] = cases[..] {
            return work(self, only);
        }
        Ok(self.split(cases, |tracer, atom| Ok(vec![work(tracer, atom)?]))?.remove(0))
    }

    pub(super) fn map_value(
        &mut self,
        value: &Symbol,
        work: impl FnMut(&mut Self, Atom) -> Step<Symbol>,
    ) -> Step<Symbol> {
        let cases = self.possible(value);
        self.map(cases, work)
    }

    /// A value's cases, with no number or text left open: one for each that entities have had at this instruction.
    /// An entity with any other value fails and reports it, so that the renderer can be compiled again for that too.
    pub(super) fn settle(&mut self, value: &Symbol) -> Step<Cases> {
        let (site, mut cases) = (self.site(), Cases::new());
        for (mut when, atom) in self.possible(value) {
            let (node, is_text) = match atom {
                Atom::SomeText(node) => (node, true),
                Atom::Number(node) if self.logic.constant(atom).is_none() => (node, false),
                _ => {
                    cases.push((when, atom));
                    continue;
                }
            };
            let seen = self.job.memory.seen.get(&site).cloned().unwrap_or_default();
            for key in seen.into_iter().filter(|key| matches!(key, Key::Text(_)) == is_text) {
                let is_it = self.logic.compare_with(Binary::Identical, node, Cell::from(key).content);
                cases.push((self.logic.conditions.and(is_it, when), self.atom_of_key(key)));
                when = self.logic.conditions.choose(is_it, NEVER, when);
            }
            let is_unseen = self.logic.conditions.and(when, self.path.when);
            let (is_unseen, graph) = (self.logic.node(is_unseen), &mut self.logic.graph);
            let (is_running, nothing) = (graph.unary(Unary::Not, self.failed), graph.constant(f64::NAN));
            let reports = graph.binary(Binary::And, is_unseen, is_running);
            self.outputs.push((Output::Unseen { site, is_text }, graph.select(reports, node, nothing)));
            self.failed = graph.binary(Binary::Or, self.failed, is_unseen);
        }
        self.spend(cases.len())?;
        Ok(cases)
    }

    pub(super) fn atom_of_key(&mut self, key: Key) -> Atom {
        match key {
            Key::Text(number) => Atom::Text(number),
            Key::Number(bits) => self.logic.number(f64::from_bits(bits)),
        }
    }

    pub(super) fn key_of_atom(&self, atom: Atom) -> Option<Key> {
        match atom {
            Atom::Text(number) => Some(Key::Text(number)),
            _ => self.logic.constant(atom).map(|number| Key::Number(number.to_bits())),
        }
    }
}
