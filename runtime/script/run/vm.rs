//! One sandboxed Lua VM, with the whole API in it.

use super::runner::{Callbacks, Runner};
use super::ticking;
use crate::diagnostic::Diagnostic;
use crate::script::api::{self, bindings, definitions, paint};
use crate::script::columns::renderer::{CompiledRenderer, Shared};
use crate::script::compile::guards;
use crate::script::pose::program::PoseProgram;
use crate::script::pose::{clips, drawn, renderer, trace};
use crate::script::sandbox::code::{Bytecode, LoadedChunks};
use crate::script::sandbox::context::{Context, context};
use crate::script::sandbox::coverage;
use crate::script::sandbox::{errors, native_code};
use foldhash::{HashMap, HashSet};
use mlua::{Lua, Table, Value};
use std::sync::LazyLock;
use std::time::Duration;

macro_rules! core_file {
    ($name:literal, native_code: $native:literal) => {
        (concat!("core/", $name), include_str!(concat!("../../../scripts/core/", $name)), $native)
    };
}

/// In the order that they run. Native code is slow to make, so only files that run for each entity get it.
const CORE: &[(&str, &str, bool)] = &[
    core_file!("sandbox.lua", native_code: false),
    core_file!("show.lua", native_code: false),
    core_file!("class.lua", native_code: false),
    core_file!("drawing.lua", native_code: true),
    core_file!("shortcuts.lua", native_code: true),
    core_file!("part.lua", native_code: false),
    core_file!("model.lua", native_code: false),
    core_file!("renderer.lua", native_code: false),
    core_file!("humanoid_renderer.lua", native_code: true),
    core_file!("items.lua", native_code: false),
    core_file!("data.lua", native_code: true),
    core_file!("kept.lua", native_code: true),
    core_file!("fetched.lua", native_code: true),
    core_file!("handles.lua", native_code: true),
    core_file!("world_data.lua", native_code: false),
    core_file!("random.lua", native_code: true),
    core_file!("order.lua", native_code: true),
];

/// Each adds its functions to `native`, the table that the files of [`CORE`] are given.
const INSTALLERS: &[fn(&Lua, &Table) -> mlua::Result<()>] = &[
    errors::install,
    api::modules::install,
    api::print::install,
    api::model::install,
    api::shapes::install,
    api::handles::install,
    api::fields::install,
    api::data::install,
    |lua, native| bindings::export(lua, native, api::all::bindings()),
    api::items::install,
    api::rolls::install,
    ticking::install,
    renderer::install,
    drawn::install,
    trace::install,
    clips::install,
    guards::install,
];

pub(crate) struct Vm {
    /// By their index in the pack. Where scripts load on demand, some are not here yet.
    pub(super) programs: HashMap<usize, PoseProgram>,
    /// The same programs as graphs, once they have been used.
    pub(super) compiled: HashMap<usize, CompiledRenderer>,
    pub(super) shared: Shared,
    /// The indices of the scripts that have run in it.
    pub(super) scripts: HashSet<usize>,
    /// The revision of the assets that clips and names were last bound against.
    pub(super) bound_to: u64,
    /// Last, because it holds the VM itself, and the handles above must go first.
    pub(super) runner: Runner,
}

impl Drop for Vm {
    fn drop(&mut self) {
        coverage::collect(&self.runner.lua);
    }
}

impl Vm {
    /// `extend` may add to `core.api` before it is frozen.
    pub(super) fn new(
        context: Context,
        extend: impl FnOnce(&Lua, &Table, &Table) -> mlua::Result<()>,
    ) -> Result<Self, Diagnostic> {
        static COMPILED: LazyLock<Vec<Bytecode>> = LazyLock::new(|| {
            CORE.iter().map(|(name, text, _)| Bytecode::compile(text).unwrap_or_else(|e| panic!("{name}{e}"))).collect()
        });
        let (compiled, settings) = (&*COMPILED, context.env.settings.clone());
        let lua = Lua::new();
        lua.set_app_data(context);
        lua.set_app_data(Callbacks::default());
        lua.set_app_data(LoadedChunks::default());
        // Setting up makes next to no garbage, and each test pays for it anew.
        lua.gc_stop();
        native_code::install(&lua, settings.native_code);
        let set_up = || {
            let (core, api, native) = (lua.create_table()?, lua.create_table()?, lua.create_table()?);
            core.set("api", &api)?;
            INSTALLERS.iter().try_for_each(|install| install(&lua, &native))?;
            definitions::install(&lua, &api)?;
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
            lua.set_memory_limit(settings.limits.lua_heap)?;
            lua.gc_restart();
            Ok(core)
        };
        let core = set_up().map_err(|error: mlua::Error| errors::diagnose(&lua, &error))?;
        Ok(Self {
            programs: HashMap::default(),
            compiled: HashMap::default(),
            shared: Shared::default(),
            scripts: HashSet::default(),
            bound_to: 0,
            runner: Runner { core, lua },
        })
    }

    /// Time spent in scripts so far, and bytes of Lua heap.
    pub fn usage(&self) -> (Duration, usize) {
        (self.runner.callbacks().busy, self.runner.lua.used_memory())
    }

    /// Drops what scripts print from now on, or stops doing so.
    pub fn mute(&self, muted: bool) {
        context(&self.runner.lua).muted = muted;
    }
}
