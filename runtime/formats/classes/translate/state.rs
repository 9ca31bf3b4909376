//! What is known while one class is translated, and the Lua written so far.

use super::super::dialects::{self, Base, is_one_of};
use super::super::index::Index;
use super::super::syntax::{Class, Field, Method, Type};
use super::value::{Kind, Result, Value, comment, identifier};
use crate::diagnostic::{Diagnostic, SourceFile, Span};
use foldhash::{HashMap, HashSet};
use std::ops::Range;
use std::ptr;
use std::sync::Arc;

/// What a script names without `self`.
const GLOBALS: &str = "self math table bit32 ipairs require mth java citadel more subject Model ModelPart Humanoid Quadruped \
    Clips MobRenderer EntityRenderDispatcher model renderer";
const MODEL_MEMBERS: &str = "new extend className init advance prepareMobModel setupAnim render drawParts applyClip part parts \
    setMapTex texWidth texHeight young riding attackTime babyHeadScale yHeadOffs zHeadOffs headParts movementScale";
/// Luau allows 200 in a function. Further ones go in a table.
const MAX_LOCALS: usize = 150;

/// When the code in hand runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Init,
    Prepare,
    SetupAnim,
    Render,
}

pub struct Translator<'a> {
    pub index: &'a Index<'a>,
    /// The entity's.
    pub name: &'a str,
    /// The class, then each parent that was given.
    pub lineage: Vec<&'a Class>,
    /// The game's class above those, and what stands in for it.
    pub game_parent: &'a str,
    pub base: Base,
    pub phase: Phase,
    pub frame: Frame<'a>,
    /// Each comes after those that it uses.
    pub items: Vec<Item>,
    /// By class and method. A constructor that is not written has a null one.
    pub functions: HashMap<(*const Class, *const Method), Signature>,
    pub constants: HashMap<*const Field, Result<Value>>,
    /// The objects among the fields of `self` that have been given a value.
    pub assigned: HashMap<String, Kind>,
    /// Each class that has a table in the script, and the table's name.
    pub tables: Vec<(&'a Class, String)>,
    pub seen: Seen,
    pub warnings: Vec<Diagnostic>,
    /// Expressions and statements so far, and how many of them are open.
    pub steps: usize,
    pub depth: usize,
    names: Names,
}

/// What earlier code has done, where later code depends on it.
#[derive(Default)]
pub struct Seen {
    pub boxes: bool,
    pub mirror: bool,
    pub named_offsets: bool,
    pub layer: bool,
    /// Parts that have the sheet's present size.
    pub parts_on_sheet: bool,
    /// The names that builders gave, and whether there are others that are not written out.
    pub children: HashSet<String>,
    pub other_children: bool,
    pub base_animation: bool,
    pub movement_scale: bool,
    /// Citadel's parts that are scaled, and those whose children follow.
    pub scaled: Vec<String>,
    pub scaled_whole: HashSet<String>,
    /// What `render` draws, as `init` would name it, and whether it may draw more.
    pub drawn: Vec<String>,
    pub drawn_otherwise: bool,
    pub clips: HashSet<String>,
}

/// A function or a constant.
pub struct Item {
    pub head: Vec<String>,
    /// `None` for a constant.
    pub body: Option<Vec<String>>,
    /// The callback that it is.
    pub role: Option<Phase>,
}

#[derive(Clone)]
pub struct Signature {
    pub name: String,
    /// An unknown one is not passed.
    pub parameters: Vec<Kind>,
    pub returns: Kind,
}

/// The function in hand.
pub struct Frame<'a> {
    pub class: &'a Class,
    pub file: &'a Arc<SourceFile>,
    pub has_self: bool,
    pub returns: Kind,
    pub lines: Vec<String>,
    pub indent: usize,
    /// How many of its lines are not comments.
    pub effects: usize,
    /// The statement in hand.
    pub bytes: Range<usize>,
    /// The names of a callback's numbers, in mobsmith's order.
    pub inputs: Vec<String>,
    /// Its source has a render state in place of those.
    pub has_state: bool,
    pub entity: Option<String>,
    pub stack: Option<String>,
    /// What `break` and `continue` would leave, innermost last.
    pub exits: Vec<Exit>,
    /// The names that its source reads or writes.
    pub mentioned: HashSet<&'a str>,
    /// The parts that have had a box since they were last assigned.
    pub boxed: HashSet<String>,
    /// The list that each loop variable goes through.
    pub origins: HashMap<String, String>,
    pub locals: usize,
    bindings: HashMap<&'a str, Vec<Value>>,
    bound: Vec<&'a str>,
}

pub enum Exit {
    /// With the lines that must run before each further lap.
    Loop(Vec<String>),
    Switch {
        is_broken: bool,
        is_continued: bool,
    },
}

/// Lua has one name for what Java tells apart: a field and a method, overloads, and a parent's private members.
#[derive(Default)]
struct Names {
    given: HashMap<(*const Class, String), String>,
    /// Each with the last number that was put after it.
    taken: HashMap<(*const Class, String), usize>,
}

impl<'a> Frame<'a> {
    pub fn new(class: &'a Class, span: &'a Span) -> Self {
        Self {
            class,
            file: &span.file,
            has_self: false,
            returns: Kind::Void,
            lines: Vec::new(),
            indent: 0,
            effects: 0,
            bytes: span.bytes(),
            inputs: Vec::new(),
            has_state: false,
            entity: None,
            stack: None,
            exits: Vec::new(),
            mentioned: HashSet::default(),
            boxed: HashSet::default(),
            origins: HashMap::default(),
            locals: 0,
            bindings: HashMap::default(),
            bound: Vec::new(),
        }
    }

    pub fn local(&self, name: &str) -> Option<&Value> {
        self.bindings.get(name)?.last()
    }

    pub fn bind(&mut self, name: &'a str, value: Value) {
        self.bindings.entry(name).or_default().push(value);
        self.bound.push(name);
    }

    /// The Lua name of a parameter or a local.
    pub fn variable_name(&self, name: &str) -> String {
        let (name, own) = (identifier(name), self.inputs.iter().chain(&self.entity).chain(&self.stack));
        let is_taken = is_one_of(GLOBALS, &name) || name == self.class.name || own.into_iter().any(|own| *own == name);
        if is_taken { name + "_" } else { name }
    }

    pub fn has_many_locals(&self) -> bool {
        self.locals > MAX_LOCALS
    }
}

impl<'a> Translator<'a> {
    pub fn new(index: &'a Index<'a>, class: &'a Class, name: &'a str) -> Self {
        let lineage = index.lineage(class);
        let game_parent = lineage.last().and_then(|top| top.parent.as_deref()).unwrap_or_default();
        let (base, mut names) = (Base::of(game_parent).0, Names::default());
        let members = MODEL_MEMBERS.split(' ').chain(base.parts(game_parent).iter().map(|(ours, _)| *ours));
        names.taken.extend(members.map(|name| ((ptr::from_ref(class), name.into()), 1)));
        names.taken.extend(GLOBALS.split(' ').map(|name| ((ptr::null(), name.into()), 1)));
        Self {
            index,
            name,
            lineage,
            game_parent,
            base,
            phase: Phase::Init,
            frame: Frame::new(class, &class.span),
            items: Vec::new(),
            functions: HashMap::default(),
            constants: HashMap::default(),
            assigned: HashMap::default(),
            tables: Vec::new(),
            seen: Seen::default(),
            warnings: Vec::new(),
            steps: 0,
            depth: 0,
            names,
        }
    }

    /// How many classes lie below it, when it is the model or one of its parents.
    pub fn rank(&self, class: &Class) -> Option<usize> {
        self.lineage.iter().position(|own| ptr::eq(*own, class))
    }

    /// The Lua name of a member of `class`. Those with the same `key` share one.
    pub fn member_name(&mut self, class: &Class, key: String, name: &str) -> String {
        let table = if self.rank(class).is_some() { self.lineage[0] } else { class };
        self.claim(table, key, name)
    }

    fn claim(&mut self, table: *const Class, key: String, name: &str) -> String {
        let Names { given, taken } = &mut self.names;
        let claim = || {
            let (wanted, mut free) = (identifier(name), identifier(name));
            while taken.contains_key(&(table, free.clone())) {
                let last = taken.entry((table, wanted.clone())).and_modify(|last| *last += 1).or_default();
                free = format!("{wanted}_{last}");
            }
            taken.insert((table, free.clone()), 1);
            free
        };
        given.entry((table, key)).or_insert_with(claim).clone()
    }

    pub fn table(&mut self, class: &'a Class) -> String {
        let known = self.names.given.len();
        let name = self.claim(ptr::null(), format!("{class:p}"), &class.name);
        self.tables.extend((self.names.given.len() > known).then(|| (class, name.clone())));
        name
    }

    pub fn emit(&mut self, code: impl AsRef<str>) {
        let indent = "  ".repeat(self.frame.indent);
        self.frame.effects += usize::from(!code.as_ref().starts_with("--"));
        self.frame.lines.push(format!("{indent}{}", code.as_ref().replace('\n', &format!("\n{indent}"))));
    }

    /// At the statement in hand.
    pub fn warn(&mut self, message: impl AsRef<str>) {
        let (bytes, text) = (self.frame.bytes.clone(), &self.frame.file.text);
        let end = text[bytes.clone()].find('\n').map_or(bytes.end, |length| bytes.start + length);
        self.warnings.push(Diagnostic::warning(message).at(&Span::new(self.frame.file, bytes.start..end)));
    }

    pub fn source(&self, bytes: &Range<usize>) -> &'a str {
        &self.frame.file.text[bytes.clone()]
    }

    /// Keeps some of the source as a comment, less the indent of its first line.
    pub fn keep_as_comment(&mut self, bytes: &Range<usize>) {
        let source = self.source(bytes);
        let margin = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let least = source.lines().skip(1).filter(|line| !line.trim().is_empty()).map(margin).min().unwrap_or(0);
        source.lines().for_each(|line| self.emit(comment(&line[margin(line).min(least)..])));
    }

    /// Runs `inside` with a scope of its own for locals.
    pub fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.bound.len();
        let result = inside(self);
        let Frame { bound, bindings, .. } = &mut self.frame;
        bound.drain(outer..).for_each(|name| _ = bindings.get_mut(name).and_then(Vec::pop));
        result
    }

    /// Runs `inside` as if in another function, and gives that back.
    pub fn within<T>(&mut self, frame: Frame<'a>, inside: impl FnOnce(&mut Self) -> T) -> (T, Frame<'a>) {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = inside(self);
        (result, std::mem::replace(&mut self.frame, outer))
    }

    pub fn model(&self) -> Result<Value> {
        let model = self.frame.has_self.then(|| Value::new("self", Kind::Model, super::value::Level::Name));
        model.ok_or_else(|| "there is no model to hand here".into())
    }

    /// What a declared type comes to.
    pub fn kind_of(&self, written: &Type) -> Kind {
        use dialects::{CLIPS, CUBE_LISTS, DEFORMATIONS, LAYERS, MESHES, PART_DEFINITIONS, PARTS, POSES, STACKS};
        let name = &*written.name;
        let is = |lists: &[&str]| lists.iter().any(|list| is_one_of(list, name));
        let is_yarn_clip = name == "Animation"
            && self.frame.class.imports.get(name).is_some_and(|from| from.starts_with("net.minecraft"));
        let element = match name {
            "int" | "long" | "short" | "byte" | "unsigned" | "size_t" | "Integer" => Kind::Int,
            "float" | "double" | "Float" | "Double" => Kind::Float,
            "boolean" | "bool" | "Boolean" => Kind::Flag,
            "String" | "string" | "wstring" => Kind::Text,
            "void" => Kind::Void,
            "ModelAnimator" => Kind::Animator,
            _ if is(&[PARTS, PART_DEFINITIONS, MESHES, LAYERS]) => Kind::Part,
            _ if is(&[CUBE_LISTS, POSES]) => Kind::Recipe,
            _ if is(&[DEFORMATIONS]) => Kind::Grow,
            _ if is(&[CLIPS]) || is_yarn_clip => Kind::Clip,
            _ if is(&[STACKS]) => Kind::Stack,
            _ => Kind::Object,
        };
        (0..written.dimensions).fold(element, |inner, _| Kind::List(Box::new(inner)))
    }
}
