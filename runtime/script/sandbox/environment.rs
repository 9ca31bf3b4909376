//! What a pack's scripts can see while they load, and the record of what they looked at.

use super::code::{LuaFile, LuaFiles};
use super::native_code::NativeCode;
use crate::diagnostic::Span;
use crate::formats::import::{Geometry, Imports};
use crate::host::HostModule;
use crate::id::Id;
use crate::limits::Limits;
use crate::pack::STANDARD;
use parking_lot::Mutex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// What a host chose for all of its packs.
#[derive(Clone, Default)]
pub struct Settings {
    pub limits: Limits,
    pub modules: Vec<HostModule>,
    pub native_code: NativeCode,
    /// Drawing callbacks stay in Lua, and Molang runs for one entity at a time.
    pub never_compiles: bool,
    /// Bytecode keeps the names of locals, for exported code to reuse. It then runs a little slower.
    pub names_locals: bool,
    /// Counts the runs of each line of Lua.
    pub coverage: Option<Arc<Coverage>>,
    /// Takes every write to a part's pose.
    pub trace: Option<Arc<Mutex<Vec<PoseWrite>>>>,
    /// For `math.random` in ticks, handlers and commands.
    pub seed: u64,
    /// A script that returns stand-ins for a host's modules, by name.
    pub stand_ins: Option<Arc<LuaFile>>,
}

/// One write of a drawing callback to a part.
#[derive(Clone)]
#[cfg_attr(not(feature = "app"), expect(dead_code, reason = "only the inspector traces"))]
pub struct PoseWrite {
    /// Its place among the model's parts.
    pub part: usize,
    pub field: usize,
    pub value: f32,
    /// The clip that the value is from.
    pub clip: Option<String>,
    /// The line that wrote it and, when that is the standard library's, the author's line that led there.
    pub lines: Vec<Span>,
}

/// The runs of each line that has code, by its file's name and hash.
#[derive(Default)]
pub struct Coverage(pub(super) Mutex<BTreeMap<(String, u64), BTreeMap<usize, u64>>>);

/// All that one pack's scripts can see while they load.
#[derive(Clone)]
pub struct Environment {
    pub pack: Arc<str>,
    /// This pack, and those that it may require directly or through their libraries, by id.
    pub packs: BTreeMap<Arc<str>, PackCode>,
    pub imports: Arc<Imports>,
    /// The entities that its dependencies gave a renderer.
    pub renderers: BTreeSet<Id>,
    pub settings: Arc<Settings>,
}

/// A pack's Lua files.
#[derive(Clone)]
pub struct PackCode {
    pub files: Arc<LuaFiles>,
    /// The ids of the packs that they may require.
    pub dependencies: Vec<Arc<str>>,
}

impl Environment {
    pub fn own_files(&self) -> &LuaFiles {
        &self.packs[&self.pack].files
    }

    pub fn file(&self, pack: &str, path: &str) -> Option<&Arc<LuaFile>> {
        self.packs.get(pack)?.files.get(path)
    }

    fn may_require(&self, from: &str, pack: &str) -> bool {
        let depends = |code: &PackCode| code.dependencies.iter().any(|known| **known == *pack);
        pack == from || pack == STANDARD || self.packs.get(from).is_some_and(depends)
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Question {
    File {
        pack: Arc<str>,
        path: String,
    },
    MayRequire {
        from: Arc<str>,
        pack: Arc<str>,
    },
    Geometry(Id),
    Renderer(Id),
    /// Stands for those that were not kept. Its answer was no, and is always yes.
    TooMany,
}

enum Answer {
    File(Arc<LuaFile>),
    Geometry(Geometry),
    Yes,
    No,
}

impl Question {
    fn ask(&self, env: &Environment) -> Answer {
        let answer = match self {
            Self::File { pack, path } => env.file(pack, path).cloned().map(Answer::File),
            Self::MayRequire { from, pack } => env.may_require(from, pack).then_some(Answer::Yes),
            Self::Geometry(id) => env.imports.geometries.get(id).cloned().map(Answer::Geometry),
            Self::TooMany => Some(Answer::Yes),
            Self::Renderer(id) => env.renderers.contains(id).then_some(Answer::Yes),
        };
        answer.unwrap_or(Answer::No)
    }
}

/// Every question that a pack's VMs put to their environment, failed ones included. While the answers stay the same,
/// the VMs need no rebuilding.
#[derive(Clone, Default)]
pub struct Lookups(Arc<Mutex<BTreeMap<Question, Answer>>>);

impl Lookups {
    /// Past this a script is making names up.
    const MAX_MISSES: usize = 10_000;

    /// Whether the thing exists.
    pub fn note(&self, question: Question, env: &Environment) -> bool {
        let answer = question.ask(env);
        let exists = !matches!(answer, Answer::No);
        let mut noted = self.0.lock();
        // One that is left out could be the next to change, so the scripts then run again at every load.
        let question = if exists || noted.len() < Self::MAX_MISSES { question } else { Question::TooMany };
        noted.entry(question).or_insert(answer);
        exists
    }

    /// Whether any question was about geometries or renderers, which other packs' data files can change.
    pub fn involve_imports(&self) -> bool {
        self.0.lock().keys().any(|question| !matches!(question, Question::File { .. } | Question::MayRequire { .. }))
    }

    pub fn hold_in(&self, env: &Environment) -> bool {
        self.0.lock().iter().all(|(question, answer)| match (question.ask(env), answer) {
            (Answer::File(now), Answer::File(then)) => now.file == then.file,
            (Answer::Geometry(now), Answer::Geometry(then)) => {
                Arc::ptr_eq(&now.model, &then.model) && now.texture == then.texture
            }
            (Answer::Yes, Answer::Yes) | (Answer::No, Answer::No) => true,
            _ => false,
        })
    }
}
