//! Lua source to bytecode. A file is compiled once, however many VMs and reloads use it.

use super::hints;
use super::mentions::{self, Mention};
use crate::diagnostic::{Diagnostic, SourceFile, Span};
use crate::limits::Limits;
use crate::pack::{Pack, PackFile};
use foldhash::HashMap;
use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, Lua, Table};
use std::collections::BTreeMap;
use std::sync::{Arc, Once, OnceLock};

/// Bytecode that this process compiled from text. No other bytecode is ever loaded.
pub struct Bytecode(Arc<[u8]>);

/// The bytecode of every chunk in one VM, by its name. `None` for a name that several have had.
#[derive(Default)]
pub struct LoadedChunks(HashMap<String, Option<Arc<[u8]>>>);

impl LoadedChunks {
    pub fn get(lua: &Lua, name: &str) -> Option<Arc<[u8]>> {
        lua.app_data_ref::<Self>().expect("every VM has them").0.get(name)?.clone()
    }

    fn add(lua: &Lua, name: &str, bytes: &Arc<[u8]>) {
        let is_other = |known: &mut Option<Arc<[u8]>>| _ = known.take_if(|known| known != bytes);
        let mut all = lua.app_data_mut::<Self>().expect("every VM has them");
        all.0.entry(name.into()).and_modify(is_other).or_insert_with(|| Some(bytes.clone()));
    }
}

impl Bytecode {
    /// The error is Luau's: a line, a colon and a message.
    pub fn compile(text: &str) -> Result<Self, String> {
        Self::compile_with(text, Compiler::new())
    }

    /// The same for a pack's script.
    fn of_script(text: &str, compiler: Compiler) -> Result<Self, String> {
        let text = if text.starts_with("#!") { &text.replacen("#!", "--", 1) } else { text };
        // The sandbox replaces `next`, and Luau would not call it for `for key in next, map`.
        // It would also read `world.data.count` once, as the file loads, and never again.
        Self::compile_with(text, compiler.set_mutable_globals(["next", "world"]))
    }

    fn compile_with(text: &str, compiler: Compiler) -> Result<Self, String> {
        static FLAGS: Once = Once::new();
        // Without it, `table.move` over a huge range cannot be interrupted.
        FLAGS.call_once(|| Lua::set_fflag("LuauTableMoveTimeoutFix", true).expect("the pinned Luau has this flag"));
        // Level 2 inlines functions out of tracebacks, so a file must ask for it. The sandbox replaces `math.atan`.
        let compiler = compiler.set_optimization_level(1).set_type_info_level(1).add_disabled_builtin("math.atan");
        compiler.compile(text).map(|bytes| Self(bytes.into())).map_err(|error| match error {
            mlua::Error::SyntaxError { message, .. } => message,
            other => other.to_string(),
        })
    }

    pub fn load(&self, lua: &Lua, name: &str, globals: Option<Table>) -> mlua::Result<Function> {
        LoadedChunks::add(lua, name, &self.0);
        let chunk = lua.load(&self.0[..]).set_mode(ChunkMode::Binary).set_name(format!("={name}"));
        match globals {
            Some(globals) => chunk.set_environment(globals).into_function(),
            None => chunk.into_function(),
        }
    }
}

pub struct CompiledFile {
    pub source: Arc<SourceFile>,
    pub bytecode: Bytecode,
    mentions: Vec<Mention>,
}

impl CompiledFile {
    /// `None` for a function with more constants than registers, since each needs one when it has a name.
    pub fn with_names_of_locals(&self) -> Option<Bytecode> {
        Bytecode::of_script(&self.source.text, Compiler::new().set_debug_level(2)).ok()
    }

    pub fn counting_lines(&self) -> Option<Bytecode> {
        Bytecode::of_script(&self.source.text, Compiler::new().set_coverage_level(1)).ok()
    }
}

/// A `.lua` file of a pack.
pub struct LuaFile {
    pub file: PackFile,
    code: OnceLock<Result<CompiledFile, Diagnostic>>,
}

impl LuaFile {
    pub fn new(file: PackFile) -> Arc<Self> {
        Arc::new(Self { file, code: OnceLock::new() })
    }

    /// What tracebacks call it.
    pub fn chunk_name(&self) -> String {
        format!("{}/{}", self.file.pack, self.file.path)
    }

    pub fn code(&self, limits: &Limits) -> Result<&CompiledFile, Diagnostic> {
        self.code.get_or_init(|| self.compile(limits)).as_ref().map_err(Clone::clone)
    }

    fn compile(&self, limits: &Limits) -> Result<CompiledFile, Diagnostic> {
        let source = self.file.text(limits.script_bytes, "script")?;
        if source.text.starts_with(|first: char| first.is_control() && !first.is_whitespace()) {
            let error = Diagnostic::error("this is not Lua source; compiled scripts are never loaded");
            return Err(error.in_file(&source.pack, &source.path));
        }
        // Luau would stop reading at a NUL, and the rest of the file would vanish in silence.
        if let Some(at) = source.text.find('\0') {
            return Err(Diagnostic::error("this script holds a NUL character").at(&Span::new(&source, at..at + 1)));
        }
        match Bytecode::of_script(&source.text, Compiler::new()) {
            Ok(bytecode) => Ok(CompiledFile { mentions: mentions::find(&source), source, bytecode }),
            Err(error) => {
                let (line, message) = error.trim_start_matches(':').split_once(": ").unwrap_or(("1", &error));
                let span = Span::line(&source, line.parse().unwrap_or(1));
                Err(Diagnostic::error(format!("syntax error: {message}"))
                    .or_help(hints::for_syntax(span.text()))
                    .at(&span))
            }
        }
    }
}

/// The Lua files of one pack, by their path in it.
#[derive(Default)]
pub struct LuaFiles(BTreeMap<Arc<str>, Arc<LuaFile>>);

impl LuaFiles {
    /// `translated` are scripts that stand for other files of the pack. Files that are as they were in `previous` keep
    /// their bytecode, and their identity.
    pub fn new(pack: &Pack, translated: &BTreeMap<Arc<str>, PackFile>, previous: Option<&Self>) -> Self {
        let files =
            pack.files.iter().filter(|(path, _)| path.ends_with(".lua")).chain(translated).map(|(path, file)| {
                let kept = previous.and_then(|previous| previous.get(path)).filter(|old| old.file == *file);
                (path.clone(), kept.cloned().unwrap_or_else(|| LuaFile::new(file.clone())))
            });
        Self(files.collect())
    }

    pub fn get(&self, path: &str) -> Option<&Arc<LuaFile>> {
        self.0.get(path)
    }

    /// Those under `folder`, in path order.
    pub fn under<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = (&'a Arc<str>, &'a Arc<LuaFile>)> {
        self.0.iter().filter(move |(path, _)| path.starts_with(folder))
    }

    /// Those of its scripts and libraries.
    pub fn mentions<'a>(&'a self, limits: &'a Limits) -> impl Iterator<Item = &'a Mention> {
        let files = self.under("scripts/").chain(self.under("lib/"));
        files.filter_map(|(_, file)| file.code(limits).ok()).flat_map(|code| &code.mentions)
    }

    /// The syntax errors of its libraries, which its dependents would otherwise be the first to meet.
    pub fn library_errors<'a>(&'a self, limits: &'a Limits) -> impl Iterator<Item = (&'a Arc<str>, Diagnostic)> {
        self.under("lib/").filter_map(|(path, file)| Some((path, file.code(limits).err()?)))
    }
}
