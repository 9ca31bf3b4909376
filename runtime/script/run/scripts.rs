//! One pack's scripts: loading them, and the copies of the VM that they loaded into.

use super::vm::Vm;
use crate::defs::LayerShape;
use crate::diagnostic::Diagnostic;
use crate::id::Id;
use crate::model::{Model, Quad};
use crate::script::api::require;
use crate::script::pose::renderer;
use crate::script::sandbox::code::LuaFile;
use crate::script::sandbox::context::{Context, context};
use crate::script::sandbox::environment::{Environment, Lookups};
use crate::script::sandbox::errors::start_of;
use crate::script::sandbox::print::Printer;
use crate::script::sandbox::registrations::{Draft, Registrations};
use crate::script::sandbox::watchdog::TimeLimit;
use foldhash::HashSet;
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use std::hash::BuildHasher;
use std::sync::Arc;
use std::time::Duration;

/// A pack's scripts once they have run. Cheap to clone, and clones share their VMs.
#[derive(Clone)]
pub(crate) struct Scripts {
    env: Arc<Environment>,
    outcome: Arc<LoadedScripts>,
    copies: Arc<Copies>,
}

/// What running the scripts gave.
#[derive(Default)]
struct LoadedScripts {
    /// Each script in path order, and whether it loaded.
    scripts: Vec<(Arc<str>, Arc<LuaFile>, bool)>,
    registrations: Registrations,
    /// Each with the script that it stopped.
    errors: Vec<(Arc<str>, Diagnostic)>,
    lookups: Lookups,
    /// Programs and callbacks, which every copy must have as many of.
    counts: (usize, usize),
}

/// One VM for each posing thread. The first also runs ticks.
struct Copies {
    vms: Vec<Mutex<Option<Result<Vm, Diagnostic>>>>,
    printer: Printer,
}

impl Copies {
    fn new(count: usize, printer: &Printer) -> Arc<Self> {
        Arc::new(Self { vms: (0..count).map(|_| Mutex::new(None)).collect(), printer: printer.clone() })
    }
}

/// A VM that scripts are being run into, one after another.
struct Loading {
    vm: Vm,
    spent: Duration,
    registered: Arc<HashSet<Id>>,
}

impl Loading {
    fn new(env: &Arc<Environment>, lookups: &Lookups, copies: &Copies, muted: bool) -> Result<Self, Diagnostic> {
        let context = Context { muted, ..Context::new(env.clone(), lookups.clone(), copies.printer.clone()) };
        Ok(Self { vm: Vm::new(context, |_, _, _| Ok(()))?, spent: Duration::ZERO, registered: Arc::default() })
    }

    /// Runs a script, and keeps what it registered only if all of it worked.
    fn run(&mut self, path: &str, file: &LuaFile) -> Result<Registrations, Diagnostic> {
        let Vm { lua, core, programs, callbacks, .. } = &mut self.vm;
        let env = context(lua).env.clone();
        let limits = &env.settings.limits;
        let in_script = |error: Diagnostic| {
            if error.file().is_some() { error } else { error.in_file(&file.file.pack, &file.file.path) }
        };
        if self.spent > limits.load_time.saturating_mul(2) {
            let message =
                format!("this script was not run: its pack is past the limit of {:?} for a load", limits.load_time);
            return Err(in_script(Diagnostic::error(message)));
        }
        let earlier_renderers = self.registered.clone();
        context(lua).draft = Some(Draft { earlier_renderers, first_callback: callbacks.len(), ..Draft::default() });
        // After one script has used up the pack's time, each of the others still gets a moment.
        let before = self.spent.min(limits.load_time.saturating_sub(limits.callback_time));
        let mut spent = before;
        let result =
            Vm::guarded(lua, TimeLimit { duration: limits.load_time, covers: "a pack's load" }, &mut spent, || {
                Vm::seed(core, foldhash::fast::FixedState::default().hash_one(path))?;
                require::load(lua, &env.pack, path, file)?.call::<()>(())?;
                let Draft { mut registrations, renderers, callbacks, places, .. } =
                    context(lua).draft.take().unwrap_or_default();
                let mut made = Vec::new();
                for entry in renderers {
                    let (def, program) = renderer::read(
                        lua,
                        core,
                        entry,
                        &places,
                        programs.len() + made.len(),
                        &mut registrations.warnings,
                    )?;
                    registrations.renderers.push(def);
                    made.push(program);
                }
                Ok((registrations, made, callbacks))
            });
        self.spent += spent - before;
        context(lua).draft = None;
        let (registrations, made, functions) = result.map_err(in_script)?;
        programs.extend(made);
        callbacks.extend(functions.into_iter().map(|function| (function.clone(), start_of(lua, &function))));
        Arc::make_mut(&mut self.registered).extend(registrations.renderers.iter().map(|def| def.entity.clone()));
        Ok(registrations)
    }

    fn counts(&self) -> (usize, usize) {
        (self.vm.programs.len(), self.vm.callbacks.len())
    }
}

/// Geometry from a file is its own author's business, so only faces that Lua made are looked at.
fn lint(registrations: &mut Registrations) {
    let mut seen = HashSet::default();
    for def in &registrations.renderers {
        let worn = def
            .layers
            .iter()
            .filter_map(|layer| if let LayerShape::Model(model) = &layer.shape { Some(model) } else { None });
        for model in def.model.iter().chain(worn).filter(|model| seen.insert(Arc::as_ptr(model))) {
            let is_from_lua = |model: &Model, quad: &Quad| {
                model.span_of(quad).is_some_and(|span| span.file.path.to_lowercase().ends_with(".lua"))
            };
            let is_built_in = model.def.name == "HumanoidArmor";
            model.lint(|quad| !is_built_in && is_from_lua(model, quad), &mut registrations.warnings);
        }
    }
}

impl Scripts {
    /// Runs every script. The copies after the first are made when they are first entered.
    pub fn load(env: Arc<Environment>, copies: usize, printer: &Printer) -> Self {
        let (copies, mut outcome) = (Copies::new(copies, printer), LoadedScripts::default());
        let mut loading = None;
        for (path, file) in env.own_files().under("scripts/") {
            let loading = loading.get_or_insert_with(|| Loading::new(&env, &outcome.lookups, &copies, false));
            let result = loading.as_mut().map_err(|error| error.clone()).and_then(|loading| loading.run(path, file));
            outcome.scripts.push((path.clone(), file.clone(), result.is_ok()));
            match result {
                Ok(registrations) => outcome.registrations.append(registrations),
                Err(error) => outcome.errors.push((path.clone(), error)),
            }
        }
        lint(&mut outcome.registrations);
        if let Some(Ok(loading)) = loading {
            outcome.counts = loading.counts();
            *copies.vms[0].lock() = Some(Ok(loading.vm));
        }
        Self { env, outcome: Arc::new(outcome), copies }
    }

    /// The same VMs, unless a script or something that one looked up is different in `env`.
    pub fn reused_in(&self, env: &Arc<Environment>) -> Option<Self> {
        let now = env.own_files().under("scripts/").map(|(path, script)| (path, &script.file));
        let then = self.outcome.scripts.iter().map(|(path, script, _)| (path, &script.file));
        let holds = env.pack == self.env.pack && now.eq(then) && self.outcome.lookups.hold_in(env);
        holds.then(|| Self { env: env.clone(), ..self.clone() })
    }

    /// The same registrations with a VM of their own, made when it is first entered.
    pub fn fork(&self, printer: &Printer) -> Self {
        Self { copies: Copies::new(1, printer), ..self.clone() }
    }

    pub fn registrations(&self) -> &Registrations {
        &self.outcome.registrations
    }

    /// Each with the script that it stopped.
    pub fn errors(&self) -> &[(Arc<str>, Diagnostic)] {
        &self.outcome.errors
    }

    #[cfg(feature = "cli")]
    pub fn environment(&self) -> &Arc<Environment> {
        &self.env
    }

    pub fn shares_vms_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.copies, &other.copies)
    }

    /// Locks one copy of the VM, making it first if need be.
    pub fn enter(&self, copy: usize) -> Result<MappedMutexGuard<'_, Vm>, Diagnostic> {
        let mut slot = self.copies.vms[copy].lock();
        let vm = slot.get_or_insert_with(|| self.replay()).as_ref().map_err(Clone::clone)?;
        let mut context = context(&vm.lua);
        if !Arc::ptr_eq(&context.env, &self.env) {
            context.env = self.env.clone();
        }
        drop(context);
        Ok(MutexGuard::map(slot, |slot| slot.as_mut().and_then(|vm| vm.as_mut().ok()).expect("it was just checked")))
    }

    /// Runs the scripts that loaded again, in a new VM.
    fn replay(&self) -> Result<Vm, Diagnostic> {
        let mut loading = Loading::new(&self.env, &self.outcome.lookups, &self.copies, true)?;
        let mut originals = self.outcome.registrations.renderers.iter();
        let mut is_same = true;
        for (path, file, _) in self.outcome.scripts.iter().filter(|(.., loaded)| *loaded) {
            let again = loading.run(path, file)?;
            is_same &=
                again.renderers.iter().all(|def| originals.next().is_some_and(|first| first.program == def.program));
        }
        if !is_same || loading.counts() != self.outcome.counts {
            let error = Diagnostic::error("this pack's scripts registered something different when they ran again");
            let help = "they run once for each posing thread and each test, and must do the same every time";
            return Err(error.in_pack(&self.env.pack).with_help(help));
        }
        loading.vm.mute(false);
        Ok(loading.vm)
    }

    /// Time spent in callbacks and bytes of Lua heap, over every copy that has been made.
    pub fn usage(&self) -> (Duration, usize) {
        let each = self.copies.vms.iter().filter_map(|slot| Some(slot.lock().as_ref()?.as_ref().ok()?.usage()));
        each.fold((Duration::ZERO, 0), |(time, memory), (more_time, more_memory)| {
            (time + more_time, memory + more_memory)
        })
    }

    /// Sizes the caches of the copies that have been made.
    pub fn expect_entities(&self, count: usize) {
        for slot in &self.copies.vms {
            slot.lock().iter().flatten().for_each(|vm| vm.expect_entities(count));
        }
    }
}
