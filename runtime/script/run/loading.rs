//! Runs one script in a VM, and keeps what it registered only if all of it worked.

use super::vm::Vm;
use crate::defs::LayerShape;
use crate::diagnostic::Diagnostic;
use crate::id::Id;
use crate::model::{Model, Quad};
use crate::script::api::require;
use crate::script::pose::renderer;
use crate::script::sandbox::code::LuaFile;
use crate::script::sandbox::context::context;
use crate::script::sandbox::errors::start_of;
use crate::script::sandbox::guard::{TimeLimit, guarded};
use crate::script::sandbox::registrations::{Draft, Registrations};
use foldhash::{HashMap, HashSet};
use std::hash::BuildHasher;
use std::sync::Arc;
use std::time::Duration;

/// One file of a pack's `scripts` folder.
pub(super) struct Script {
    pub path: Arc<str>,
    pub file: Arc<LuaFile>,
    /// Its place among its pack's, which run in path order.
    pub index: usize,
    /// Where its own programs and callbacks start among its pack's. Every VM numbers them alike.
    pub first: Counts,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Counts {
    pub programs: usize,
    pub callbacks: usize,
}

/// One run of some of a pack's scripts.
#[derive(Default)]
pub(super) struct Loading {
    pub spent: Duration,
    /// For each entity that the pack gives a renderer: the index of the first script that does.
    pub renderer_scripts: Arc<HashMap<Id, usize>>,
}

impl Loading {
    /// Gives what the script registered, and where the next one's programs and callbacks start.
    pub fn run(&mut self, vm: &mut Vm, script: &Script) -> Result<(Registrations, Counts), Diagnostic> {
        let (Script { path, file, index, first }, runner) = (script, &vm.runner);
        let (lua, env) = (&runner.lua, context(&runner.lua).env.clone());
        let limits = &env.settings.limits;
        let in_script = |error: Diagnostic| {
            if error.file().is_some() { error } else { error.in_file(&file.file.pack, &file.file.path) }
        };
        if self.spent > limits.load_time.saturating_mul(2) {
            let message =
                format!("this script was not run: its pack is past the limit of {:?} for a load", limits.load_time);
            return Err(in_script(Diagnostic::error(message)));
        }
        let renderer_scripts = self.renderer_scripts.clone();
        context(lua).draft =
            Some(Draft { renderer_scripts, script: *index, first_callback: first.callbacks, ..Draft::default() });
        // After one script has used up the pack's time, each of the others still gets a moment.
        let before = self.spent.min(limits.load_time.saturating_sub(limits.callback_time));
        let mut spent = before;
        let result =
            guarded(lua, TimeLimit { duration: limits.load_time, covers: "a pack's load" }, &mut spent, || {
                runner.seed(foldhash::fast::FixedState::default().hash_one(&**path))?;
                require::load(lua, &env.pack, path, file)?.call::<()>(())?;
                let Draft { mut registrations, renderers, callbacks, places, .. } =
                    context(lua).draft.take().unwrap_or_default();
                let mut programs = Vec::new();
                for (index, entry) in (first.programs..).zip(renderers) {
                    let (def, program) =
                        renderer::read(lua, &runner.core, entry, &places, index, &mut registrations.warnings)?;
                    registrations.renderers.push(def);
                    programs.push(program);
                }
                Ok((registrations, programs, callbacks))
            });
        self.spent += spent - before;
        context(lua).draft = None;
        let (registrations, programs, functions) = result.map_err(in_script)?;
        let next = Counts { programs: first.programs + programs.len(), callbacks: first.callbacks + functions.len() };
        for (index, function) in (first.callbacks..).zip(functions) {
            let start = start_of(lua, &function);
            runner.callbacks().functions.insert(index, (function, start));
        }
        vm.programs.extend((first.programs..).zip(programs));
        vm.scripts.insert(*index);
        Ok((registrations, next))
    }
}

/// Geometry from a file is its own author's business, so only faces that Lua made are looked at.
pub(super) fn lint(registrations: &mut Registrations) {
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
