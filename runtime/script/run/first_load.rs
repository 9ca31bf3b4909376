//! What a pack's scripts gave when they first ran, and running them again to the same effect.

use super::loading::{Counts, Loading, Script, lint};
use super::vm::Vm;
use crate::diagnostic::Diagnostic;
use crate::id::Id;
use crate::script::sandbox::context::{Context, context};
use crate::script::sandbox::environment::{Environment, Lookups};
use crate::script::sandbox::print::Printer;
use crate::script::sandbox::registrations::Registrations;
use foldhash::HashMap;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct FirstLoad {
    /// Each in path order. For one that loaded: where the programs and callbacks of the next start.
    pub scripts: Vec<(Script, Option<Counts>)>,
    pub registrations: Registrations,
    /// Each with the script that it stopped.
    pub errors: Vec<(Arc<str>, Diagnostic)>,
    pub lookups: Lookups,
    renderer_scripts: Arc<HashMap<Id, usize>>,
}

impl FirstLoad {
    /// Runs every script. A pack that has none gets no VM.
    pub fn new(env: &Arc<Environment>, printer: &Printer) -> (Self, Option<Vm>) {
        let (mut load, mut loading, mut vm, mut first) = (Self::default(), Loading::default(), None, Counts::default());
        for (index, (path, file)) in env.own_files().under("scripts/").enumerate() {
            let script = Script { path: path.clone(), file: file.clone(), index, first };
            let vm = vm.get_or_insert_with(|| load.new_vm(env, printer));
            let next = match vm.as_mut().map_err(|error| error.clone()).and_then(|vm| loading.run(vm, &script)) {
                Ok((registrations, next)) => {
                    for def in &registrations.renderers {
                        Arc::make_mut(&mut loading.renderer_scripts).entry(def.entity.clone()).or_insert(index);
                    }
                    load.registrations.append(registrations);
                    Some(next)
                }
                Err(error) => {
                    load.errors.push((path.clone(), error));
                    None
                }
            };
            first = next.unwrap_or(first);
            load.scripts.push((script, next));
        }
        lint(&mut load.registrations);
        vm.iter().flatten().for_each(|vm| crate::script::sandbox::coverage::collect(&vm.runner.lua));
        (Self { renderer_scripts: loading.renderer_scripts, ..load }, vm.and_then(Result::ok))
    }

    pub fn new_vm(&self, env: &Arc<Environment>, printer: &Printer) -> Result<Vm, Diagnostic> {
        Vm::new(Context::new(env.clone(), self.lookups.clone(), printer.clone()), |_, _, _| Ok(()))
    }

    /// The indices of the scripts that loaded.
    pub fn loaded(&self) -> impl Iterator<Item = usize> {
        self.scripts.iter().filter(|(_, next)| next.is_some()).map(|(script, _)| script.index)
    }

    /// The index of the script that made a program or a callback. `count` picks which of the two.
    pub fn maker_of(&self, index: usize, count: fn(&Counts) -> usize) -> usize {
        self.scripts.partition_point(|(script, _)| count(&script.first) <= index) - 1
    }

    /// Runs some of the scripts that loaded in another VM, where they print nothing.
    pub fn replay(&self, vm: &mut Vm, scripts: impl IntoIterator<Item = usize>) -> Result<(), Diagnostic> {
        let mut loading = Loading { renderer_scripts: self.renderer_scripts.clone(), ..Loading::default() };
        for (script, next) in scripts.into_iter().map(|index| &self.scripts[index]) {
            vm.mute(true);
            let result = loading.run(vm, script);
            vm.mute(false);
            let (again, counts) = result?;
            let originals = &self.registrations.renderers[script.first.programs..];
            if Some(counts) != *next
                || again.renderers.iter().zip(originals).any(|(now, then)| now.program != then.program)
            {
                let error = Diagnostic::error("this pack's scripts registered something different when they ran again");
                let help = "they run once for each posing thread and each test, and must do the same every time";
                return Err(error.in_pack(&context(&vm.runner.lua).env.pack).with_help(help));
            }
        }
        Ok(())
    }
}
