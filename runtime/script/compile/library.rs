//! What the compiler knows about one VM: the functions of its sandbox, and the bytecode of its files.

use super::budget::Budget;
use super::bytecode::Chunk;
use super::value::{Builtin, Math};
use crate::expr::{Binary, Unary};
use crate::script::sandbox::code::LoadedChunks;
use foldhash::HashMap;
use mlua::{Lua, Result, Table, Value};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(super) enum Known {
    Builtin(Builtin),
    /// Its results follow from its arguments and come quickly, so the compiler calls it on constants.
    Pure {
        /// Whether its arguments are likely to have only a few values, so that it pays to call it for each.
        takes_few_values: bool,
    },
}

const fn unary(op: Unary) -> Builtin {
    Builtin::Math(Math::Unary(op))
}

const BUILTINS: &[(&str, Builtin)] = &[
    ("math.abs", unary(Unary::Abs)),
    ("math.floor", unary(Unary::Floor)),
    ("math.ceil", unary(Unary::Ceil)),
    ("math.round", unary(Unary::Round)),
    ("math.sqrt", unary(Unary::Sqrt)),
    ("math.sin", unary(Unary::Sin)),
    ("math.cos", unary(Unary::Cos)),
    ("math.tan", unary(Unary::Tan)),
    ("math.asin", unary(Unary::Asin)),
    ("math.acos", unary(Unary::Acos)),
    ("math.sinh", unary(Unary::Sinh)),
    ("math.cosh", unary(Unary::Cosh)),
    ("math.tanh", unary(Unary::Tanh)),
    ("math.exp", unary(Unary::Exp)),
    ("math.log10", unary(Unary::Log10)),
    ("math.atan2", Builtin::Math(Math::Binary(Binary::Atan2))),
    ("math.pow", Builtin::Math(Math::Binary(Binary::Power))),
    ("math.fmod", Builtin::Math(Math::Binary(Binary::Remainder))),
    ("math.min", Builtin::Math(Math::Fold(Binary::Min))),
    ("math.max", Builtin::Math(Math::Fold(Binary::Max))),
    ("math.atan", Builtin::Math(Math::Atan)),
    ("math.log", Builtin::Math(Math::Log)),
    ("math.rad", Builtin::Math(Math::Rad)),
    ("math.deg", Builtin::Math(Math::Deg)),
    ("math.sign", Builtin::Math(Math::Sign)),
    ("math.clamp", Builtin::Math(Math::Clamp)),
    ("math.lerp", Builtin::Math(Math::Lerp)),
    ("math.map", Builtin::Math(Math::Map)),
    ("math.modf", Builtin::Math(Math::Modf)),
    ("assert", Builtin::Assert),
    ("error", Builtin::Error),
    ("type", Builtin::Type),
    ("typeof", Builtin::Type),
    ("tonumber", Builtin::ToNumber),
    ("select", Builtin::Select),
    ("unpack", Builtin::Unpack),
    ("table.unpack", Builtin::Unpack),
    ("table.insert", Builtin::Insert),
    ("setmetatable", Builtin::SetMetatable),
    ("ipairs", Builtin::Ipairs),
    ("pairs", Builtin::Pairs),
    ("next", Builtin::Next),
    ("Model.part", Builtin::Part),
    ("Model.applyClip", Builtin::ApplyClip),
];

const OF_TEXTS: &[&str] =
    &["tostring", "string.format", "string.sub", "string.upper", "string.lower", "string.len", "string.byte"];
const OF_NUMBERS: &[&str] = &[
    "math.noise",
    "math.frexp",
    "math.ldexp",
    "bit32.band",
    "bit32.bor",
    "bit32.bxor",
    "bit32.lshift",
    "bit32.rshift",
];

pub struct Library {
    /// By their addresses. The sandbox's tables are frozen, so these functions live as long as the VM.
    pub(super) functions: HashMap<usize, Known>,
    /// By name. `None` for one that cannot be read.
    chunks: HashMap<String, Option<Arc<Chunk>>>,
    pub(super) budget: Budget,
}

impl Library {
    pub fn new(lua: &Lua) -> Result<Self> {
        let pure = |names: &'static [&str], takes_few_values| {
            names.iter().map(move |name| (*name, Known::Pure { takes_few_values }))
        };
        let builtins = BUILTINS.iter().map(|&(name, builtin)| (name, Known::Builtin(builtin)));
        let (globals, mut functions) = (lua.globals(), HashMap::default());
        for (name, known) in builtins.chain(pure(OF_TEXTS, true)).chain(pure(OF_NUMBERS, false)) {
            let function: Value = match name.split_once('.') {
                Some((table, name)) => globals.get::<Table>(table)?.raw_get(name)?,
                None => globals.get(name)?,
            };
            functions.insert(function.to_pointer().addr(), known);
        }
        Ok(Self { functions, chunks: HashMap::default(), budget: Budget::default() })
    }

    pub(super) fn chunk(&mut self, lua: &Lua, name: &str) -> Option<Arc<Chunk>> {
        let bytes = LoadedChunks::get(lua, name)?;
        self.chunks.entry(name.into()).or_insert_with(|| Chunk::read(name, &bytes).map(Arc::new)).clone()
    }
}
