//! One sandboxed Lua VM, and the one way to run code in it: under a deadline, with errors turned into diagnostics.

use super::rows::Rows;
use crate::diagnostic::{Diagnostic, Span};
use crate::script::api::{data, definitions, model, paint, require, shapes, world};
use crate::script::pose::program::PoseProgram;
use crate::script::pose::{clips, drawn, renderer};
use crate::script::sandbox::code::Bytecode;
use crate::script::sandbox::context::{Context, context};
use crate::script::sandbox::watchdog::{Deadline, TimeLimit};
use crate::script::sandbox::{errors, native_code};
use mlua::{Function, Lua, Table, Value, Variadic};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

macro_rules! core_file {
    ($name:literal, native_code: $native:literal) => {
        (concat!("core/", $name), include_str!(concat!("../../../scripts/core/", $name)), $native)
    };
}

/// In the order that they run. Native code is slow to make, so only files that run for each entity get it.
const CORE: [(&str, &str, bool); 10] = [
    core_file!("sandbox.lua", native_code: false),
    core_file!("class.lua", native_code: false),
    core_file!("drawing.lua", native_code: true),
    core_file!("shortcuts.lua", native_code: true),
    core_file!("part.lua", native_code: false),
    core_file!("model.lua", native_code: false),
    core_file!("renderer.lua", native_code: false),
    core_file!("humanoid_renderer.lua", native_code: true),
    core_file!("data.lua", native_code: true),
    core_file!("world.lua", native_code: true),
];

pub(crate) struct Vm {
    pub(super) core: Table,
    pub(super) programs: Vec<PoseProgram>,
    pub(super) callbacks: Vec<(Function, Option<Span>)>,
    pub(super) rows: Rows,
    /// The revision of the assets that clips and names were last bound against.
    pub(super) bound_to: u64,
    /// Time spent in scripts so far.
    busy: Duration,
    /// Last, so that the handles above go first.
    pub(super) lua: Lua,
}

impl Vm {
    /// `extend` may add to `core.api` before it is frozen.
    pub(super) fn new(
        context: Context,
        extend: impl FnOnce(&Lua, &Table, &Table) -> mlua::Result<()>,
    ) -> Result<Self, Diagnostic> {
        static COMPILED: LazyLock<[Bytecode; CORE.len()]> = LazyLock::new(|| {
            CORE.map(|(name, text, _)| Bytecode::compile(text).unwrap_or_else(|e| panic!("{name}{e}")))
        });
        let (compiled, heap) = (&*COMPILED, context.env.settings.limits.lua_heap);
        let lua = Lua::new();
        lua.set_app_data(context);
        // Setting up makes next to no garbage, and each test pays for it anew.
        lua.gc_stop();
        native_code::install(&lua);
        let set_up = || {
            let (core, api, native) = (lua.create_table()?, lua.create_table()?, lua.create_table()?);
            core.set("api", &api)?;
            for install in [errors::install, require::install, model::install, shapes::install, renderer::install] {
                install(&lua, &native)?;
            }
            drawn::install(&lua, &native)?;
            clips::install(&lua, &native)?;
            data::install(&lua, &native)?;
            world::install(&lua, &native)?;
            definitions::install(&lua, &api)?;
            lua.globals().set("print", lua.create_function(print)?)?;
            for ((name, _, is_hot), bytecode) in CORE.iter().zip(compiled) {
                let chunk = bytecode.load(&lua, name, None)?;
                chunk.call::<()>((&core, &native))?;
                if *is_hot {
                    native_code::queue(&lua, name, &chunk);
                }
            }
            paint::install(&lua, &core)?;
            extend(&lua, &core, &native)?;
            api.for_each(|name: Value, value: Value| lua.globals().set(name, value))?;
            // Each file gets a `_G` of its own.
            lua.globals().raw_remove("_G")?;
            lua.sandbox(true)?;
            lua.set_memory_limit(heap)?;
            lua.gc_restart();
            Ok(core)
        };
        let core = set_up().map_err(|error: mlua::Error| errors::diagnose(&lua, &error))?;
        Ok(Self {
            core,
            programs: Vec::new(),
            callbacks: Vec::new(),
            rows: Default::default(),
            bound_to: 0,
            busy: Duration::ZERO,
            lua,
        })
    }

    /// Runs `work`, which may call scripts, for at most `limit` of which `spent` has gone.
    pub(super) fn guarded<R>(
        lua: &Lua,
        limit: TimeLimit,
        spent: &mut Duration,
        work: impl FnOnce() -> mlua::Result<R>,
    ) -> Result<R, Diagnostic> {
        let start = Instant::now();
        let deadline = Deadline::start(lua, start, limit.duration.saturating_sub(*spent));
        let result = work();
        let stopped = deadline.passed();
        drop(deadline);
        *spent += start.elapsed();
        match result {
            _ if stopped => Err(errors::out_of_time(lua, result.err().as_ref(), limit)),
            Ok(value) => Ok(value),
            Err(error) => Err(errors::diagnose(lua, &error)),
        }
    }

    /// Call after each batch of callbacks.
    pub(super) fn count_batch(&mut self, took: Duration, entities: usize) {
        self.busy += took;
        native_code::after_batch(&self.lua, took, entities);
    }

    pub(super) fn batch_limit(&self) -> TimeLimit {
        TimeLimit { duration: context(&self.lua).env.settings.limits.callback_time, covers: "a batch of callbacks" }
    }

    /// Makes what follows independent of whatever drew random numbers before it.
    pub(super) fn seed(core: &Table, seed: u64) -> mlua::Result<()> {
        core.raw_get::<Function>("randomseed")?.call(seed as i32)
    }

    /// Time spent in scripts so far, and bytes of Lua heap.
    pub fn usage(&self) -> (Duration, usize) {
        (self.busy, self.lua.used_memory())
    }

    /// Drops what scripts print from now on, or stops doing so.
    pub fn mute(&self, muted: bool) {
        context(&self.lua).muted = muted;
    }
}

fn print(lua: &Lua, values: Variadic<Value>) -> mlua::Result<()> {
    const MAX_LINE_BYTES: usize = 8000;
    let mut line = String::new();
    for (index, value) in values.iter().enumerate() {
        if line.len() <= MAX_LINE_BYTES {
            line.extend((index > 0).then_some('\t'));
            match value.as_string() {
                Some(text) => {
                    line += &String::from_utf8_lossy(&text.as_bytes()[..text.as_bytes().len().min(MAX_LINE_BYTES + 1)])
                }
                None => line += &value.to_string()?,
            }
        }
    }
    let context = context(lua);
    if !context.muted {
        context.printer.print(&context.env.pack, &line, context.env.settings.limits.printed_bytes);
    }
    Ok(())
}
