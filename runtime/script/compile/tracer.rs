//! The state of one compilation, and the two ways in which it gives up: for some entities, or for all.

use super::bytecode::{Chunk, Prototype};
use super::conditions::{ALWAYS, Condition, Conditions, NEVER};
use super::guards::Guards;
use super::library::Library;
use super::memory::{MAX_TEXT_BYTES, Memory, Read};
use super::ports::{Input, Key, Output, Site};
use super::value::{Atom, Logic, Symbol};
use crate::defs::Assets;
use crate::diagnostic::Span;
use crate::expr::{Binary, Graph, Labels, NodeId};
use crate::pack::STANDARD;
use crate::script::pose::program::PoseProgram;
use crate::script::sandbox::context::context;
use foldhash::HashMap;
use mlua::{Lua, Table, Value};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

/// Why a renderer stays in Lua.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// It reads on from "stays in Lua:".
    pub reason: String,
    pub span: Option<Span>,
}

pub(super) enum Stop {
    /// Every entity on this path is left to Lua, which will most likely raise an error. Other paths go on.
    Failed,
    Refused(Box<Refusal>),
}

pub(super) type Step<T> = Result<T, Stop>;

impl From<mlua::Error> for Stop {
    fn from(error: mlua::Error) -> Self {
        Self::Refused(Box::new(Refusal { reason: format!("its values could not be read: {error}"), span: None }))
    }
}

/// All that a compilation is given.
pub struct Job<'a> {
    pub lua: &'a Lua,
    pub core: &'a Table,
    pub assets: &'a Assets,
    pub program: &'a PoseProgram,
    pub library: &'a mut Library,
    pub memory: &'a mut Memory,
}

/// Something that a callback may write to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    /// A part, and one of its fields.
    Pose(usize, usize),
    Anim(usize),
    /// A new table, and a key. The key nil holds its metatable, and is there from the moment that the table is.
    Entry(usize, Atom),
    /// A captured local whose scope has ended.
    Variable(usize),
}

/// The state of the entities that have taken the same branches, or branches that have met again.
#[derive(Clone, Default)]
pub(super) struct Path {
    pub when: Condition,
    /// The registers of every function that is running.
    pub stack: Vec<Symbol>,
    /// The captured locals that are still in scope: each one's number, and its place in the stack.
    pub open: Vec<(usize, usize)>,
    pub written: Rc<BTreeMap<Place, Symbol>>,
}

#[derive(Clone)]
pub(super) enum Upvalue {
    Value(Symbol),
    /// The number of a captured local.
    Variable(usize),
    /// That of a function in the VM.
    Loaded {
        function: usize,
        index: usize,
        can_change: bool,
    },
}

pub(super) struct Closure {
    pub chunk: Arc<Chunk>,
    pub function: usize,
    pub globals: Atom,
    pub upvalues: Vec<Upvalue>,
}

impl Closure {
    pub fn prototype(&self) -> &Prototype {
        &self.chunk.functions[self.function]
    }
}

pub(super) struct PartFacts {
    pub index: usize,
    /// From its record in `scripts/core/part.lua`.
    pub rest: Table,
    pub values: Table,
}

pub(super) struct Tracer<'a> {
    pub job: Job<'a>,
    pub logic: Logic,
    pub path: Path,
    /// The functions that are running, outermost first, each with the instruction that it is at.
    pub frames: Vec<(Rc<Closure>, usize)>,
    pub is_advancing: bool,
    /// Where an entity has been left to Lua so far, and the last line that did so for a whole path.
    pub failed: NodeId,
    pub last_failure: Option<Span>,
    pub outputs: Vec<(Output, NodeId)>,
    pub inputs: HashMap<Input, usize>,
    pub data_paths: Vec<Vec<Key>>,
    pub guards: Guards,
    pub labels: Labels,
    /// The tables and functions of the VM that have been met, and what each is, by its address.
    pub objects: Vec<Value>,
    pub atoms: HashMap<usize, Atom>,
    pub parts: HashMap<usize, PartFacts>,
    pub reads: HashMap<(Read, usize, Atom), Symbol>,
    pub closures: HashMap<Atom, Rc<Closure>>,
    /// How many tables, functions and captured locals the callbacks have made, which numbers the next.
    pub made: usize,
    steps: usize,
    budget: usize,
}

impl<'a> Tracer<'a> {
    pub fn new(job: Job<'a>, budget: usize) -> mlua::Result<Self> {
        let mut logic = Logic { graph: Graph::default(), conditions: Conditions::new(budget) };
        Ok(Self {
            failed: logic.graph.constant(0.0),
            guards: Guards::new(job.lua)?,
            job,
            logic,
            path: Path { when: ALWAYS, ..Path::default() },
            frames: Vec::new(),
            is_advancing: false,
            last_failure: None,
            outputs: Vec::new(),
            labels: Labels::default(),
            inputs: HashMap::default(),
            data_paths: vec![Vec::new()],
            objects: Vec::new(),
            atoms: HashMap::default(),
            parts: HashMap::default(),
            reads: HashMap::default(),
            closures: HashMap::default(),
            made: 0,
            steps: 0,
            budget,
        })
    }

    pub fn steps_taken(&self) -> usize {
        self.steps + self.logic.conditions.work() + self.logic.graph.nodes().len()
    }

    pub fn spend(&mut self, steps: usize) -> Step<()> {
        self.steps += steps;
        if self.steps_taken() > self.budget {
            return self.refuse(format!("it is past the limit of {} steps for compiling", self.budget));
        } else if self.logic.conditions.is_exhausted() {
            return self.refuse("it makes too many different comparisons");
        }
        Ok(())
    }

    /// The innermost line that is running, of those that the author wrote if there are any.
    fn here(&self) -> Option<Span> {
        let context = context(self.job.lua);
        let lines = self.frames.iter().rev().filter_map(|(closure, pc)| {
            Some((context.sources.get(&closure.chunk.name)?, *closure.prototype().lines.get(*pc)?))
        });
        lines.min_by_key(|(file, _)| *file.pack == *STANDARD).map(|(file, line)| Span::line(file, line))
    }

    pub fn site(&self) -> Site {
        self.frames.last().map_or((0, 0), |(closure, pc)| (closure.prototype().code.as_ptr().addr(), *pc))
    }

    pub fn refuse<T>(&self, reason: impl Into<String>) -> Step<T> {
        Err(Stop::Refused(Box::new(Refusal { reason: reason.into(), span: self.here() })))
    }

    /// Leaves the entities of this path to Lua.
    pub fn fail<T>(&mut self) -> Step<T> {
        let when = self.logic.node(self.path.when);
        self.failed = self.logic.graph.binary(Binary::Or, self.failed, when);
        // Finding a line takes a search of its file, and only a failure that ends the last path is ever shown.
        if self.path.when == ALWAYS {
            self.last_failure = self.here();
        }
        Err(Stop::Failed)
    }

    /// Leaves those of them to Lua for which `holds` does not. The rest need never ask again.
    pub fn require(&mut self, holds: Condition) -> Step<()> {
        let failing = self.logic.conditions.choose(holds, NEVER, self.path.when);
        if failing == self.path.when {
            return self.fail();
        } else if failing != NEVER {
            let failing = self.logic.node(failing);
            self.failed = self.logic.graph.binary(Binary::Or, self.failed, failing);
        }
        Ok(())
    }

    pub fn text(&mut self, text: &[u8]) -> Step<Atom> {
        if text.len() > MAX_TEXT_BYTES {
            return self.refuse(format!("it uses a text of more than {MAX_TEXT_BYTES} bytes"));
        }
        self.steps += text.len() / 32;
        Ok(Atom::Text(self.job.memory.texts.number(text)))
    }

    /// The text of a key, which is empty for one that is no text.
    pub fn name(&self, key: Atom) -> &[u8] {
        if let Atom::Text(number) = key { self.job.memory.texts.get(number) } else { &[] }
    }

    pub fn new_number(&mut self) -> usize {
        self.made += 1;
        self.made
    }
}
