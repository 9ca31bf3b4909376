//! One pack's scripts once they have run, and the copies of the VM that they run in.

use super::first_load::FirstLoad;
use super::on_demand;
use super::runner::Runner;
use super::vm::Vm;
use crate::diagnostic::Diagnostic;
use crate::script::sandbox::context::context;
use crate::script::sandbox::environment::Environment;
use crate::script::sandbox::print::Printer;
use crate::script::sandbox::registrations::Registrations;
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// Cheap to clone, and clones share their VMs.
#[derive(Clone)]
pub(crate) struct Scripts {
    env: Arc<Environment>,
    first: Arc<FirstLoad>,
    /// The scripts that a VM must run even when it loads the rest on demand.
    eager: Arc<OnceLock<Result<Vec<usize>, Diagnostic>>>,
    copies: Arc<Copies>,
}

/// One VM for each posing thread. The first also runs ticks.
struct Copies {
    vms: Vec<Mutex<Option<Result<Vm, Diagnostic>>>>,
    printer: Printer,
    load_on_demand: bool,
}

impl Scripts {
    /// Runs every script. The copies after the first are made when they are first entered.
    pub fn load(env: Arc<Environment>, copies: usize, printer: &Printer) -> Self {
        let (first, mut vm) = FirstLoad::new(&env, printer);
        let vms = (0..copies).map(|_| Mutex::new(vm.take().map(Ok))).collect();
        let copies = Arc::new(Copies { vms, printer: printer.clone(), load_on_demand: false });
        Self { env, first: Arc::new(first), eager: Arc::default(), copies }
    }

    /// The same VMs, unless a script or something that one looked up is different in `env`.
    pub fn reused_in(&self, env: &Arc<Environment>) -> Option<Self> {
        let now = env.own_files().under("scripts/").map(|(path, script)| (path, &script.file));
        let then = self.first.scripts.iter().map(|(script, _)| (&script.path, &script.file.file));
        let holds = env.pack == self.env.pack && now.eq(then) && self.first.lookups.hold_in(env);
        holds.then(|| Self { env: env.clone(), ..self.clone() })
    }

    /// The same registrations with a VM of their own, made when it is first entered.
    pub fn fork(&self, printer: &Printer, load_on_demand: bool) -> Self {
        let copies = Copies { vms: vec![Mutex::new(None)], printer: printer.clone(), load_on_demand };
        Self { copies: Arc::new(copies), ..self.clone() }
    }

    /// The same scripts under other settings, for VMs that have yet to be made.
    #[cfg(feature = "app")]
    pub fn with_settings(self, settings: &Arc<crate::script::sandbox::environment::Settings>) -> Self {
        Self { env: Arc::new(Environment { settings: settings.clone(), ..Environment::clone(&self.env) }), ..self }
    }

    pub fn registrations(&self) -> &Registrations {
        &self.first.registrations
    }

    /// Each with the script that it stopped.
    pub fn errors(&self) -> &[(Arc<str>, Diagnostic)] {
        &self.first.errors
    }

    /// Whether other packs' data files can change what they do.
    pub fn use_imports(&self) -> bool {
        self.first.lookups.involve_imports()
    }

    pub fn environment(&self) -> &Arc<Environment> {
        &self.env
    }

    /// The same for two that share their VMs.
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.copies).addr()
    }

    /// Locks one copy of the VM, in which this program can then run.
    pub fn enter(&self, copy: usize, program: usize) -> Result<MappedMutexGuard<'_, Vm>, Diagnostic> {
        self.enter_for(copy, || Some(self.first.maker_of(program, |counts| counts.programs)))
    }

    /// The VM that runs ticks, in which this callback can then run.
    pub fn runner(&self, callback: usize) -> Result<Runner, Diagnostic> {
        self.enter_for(0, || Some(self.first.maker_of(callback, |counts| counts.callbacks))).map(|vm| vm.runner.clone())
    }

    /// The same VM, for code that is none of its callbacks.
    pub fn console(&self) -> Result<Runner, Diagnostic> {
        self.enter_for(0, || None).map(|vm| vm.runner.clone())
    }

    /// The same VM, if it has been made.
    pub fn existing_runner(&self) -> Option<Runner> {
        Some(self.copies.vms[0].lock().as_ref()?.as_ref().ok()?.runner.clone())
    }

    /// `needed` gives the script that must have run, where they load on demand.
    fn enter_for(
        &self,
        copy: usize,
        needed: impl FnOnce() -> Option<usize>,
    ) -> Result<MappedMutexGuard<'_, Vm>, Diagnostic> {
        let mut slot = self.copies.vms[copy].lock();
        let vm = slot.get_or_insert_with(|| self.new_copy()).as_mut().map_err(|error| error.clone())?;
        let mut context = context(&vm.runner.lua);
        if !Arc::ptr_eq(&context.env, &self.env) {
            context.env = self.env.clone();
        }
        drop(context);
        let script = self.copies.load_on_demand.then(needed).flatten();
        if let Some(script) = script.filter(|script| !vm.scripts.contains(script)) {
            // What it left half done may have taken the places of other scripts' callbacks.
            on_demand::load_late(&self.first, vm, script).inspect_err(|error| *slot = Some(Err(error.clone())))?;
        }
        Ok(MutexGuard::map(slot, |slot| slot.as_mut().and_then(|vm| vm.as_mut().ok()).expect("it was just checked")))
    }

    fn new_copy(&self) -> Result<Vm, Diagnostic> {
        let new_vm = || self.first.new_vm(&self.env, &self.copies.printer);
        let mut vm = new_vm()?;
        if !self.copies.load_on_demand {
            return self.first.replay(&mut vm, self.first.loaded()).map(|()| vm);
        }
        let eager = self.eager.get_or_init(|| on_demand::find_eager(&self.first, new_vm()?));
        match eager {
            Ok(eager) => on_demand::begin(&self.first, &mut vm, eager),
            // It may have been one test's time that ran out, and that must not fail the others.
            Err(_) => self.first.replay(&mut vm, self.first.loaded()),
        }
        .map(|()| vm)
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
