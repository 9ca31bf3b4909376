//! Runs drawing callbacks in a VM, with the crowd and the assets lent to them.

use super::runner::Runner;
use super::vm::Vm;
use crate::defs::Assets;
use crate::diagnostic::{Diagnostic, Span};
#[cfg(feature = "cli")]
use crate::formats::export::{Formulas, Losses};
use crate::host::{Crowd, TimeStep};
use crate::model::{Column, Model, PosePacket};
use crate::script::columns::lanes::Target;
use crate::script::columns::renderer::{CompiledRenderer, Work};
use crate::script::pose::clips;
use crate::script::pose::drawn::{self, Drawing, drawn};
use crate::script::pose::program::PoseProgram;
use crate::script::sandbox::context::context;
use crate::script::sandbox::convert;
use crate::script::sandbox::errors::diagnose;
use crate::script::sandbox::guard::{TimeLimit, guarded};
use crate::value::Value;
use mlua::{Lua, Table};
use std::time::{Duration, Instant};

/// A callback that never ends must not hold up a reload. The first entity to meet it reports it.
const REHEARSAL: TimeLimit = TimeLimit { duration: Duration::from_millis(10), covers: "a rehearsal" };

impl Vm {
    /// Works with a program's graph. No script runs, so it needs no watchdog.
    fn with_graph<R>(
        &mut self,
        index: usize,
        drawing: Drawing,
        run: impl FnOnce(&mut CompiledRenderer, &mut Work) -> mlua::Result<R>,
    ) -> Result<R, Diagnostic> {
        let (start, limit, is_nested) = (Instant::now(), self.runner.batch_limit(), self.runner.callbacks().is_running);
        let Self { runner: Runner { lua, core }, programs, compiled, shared, bound_to, .. } = self;
        let attempt = || {
            if std::mem::replace(bound_to, drawing.assets.revision) != drawing.assets.revision {
                clips::forget(lua, core)?;
                programs.values().for_each(|program| program.names.forget());
            }
            let program = programs.get_mut(&index).expect("its script has run");
            run(compiled.entry(index).or_default(), &mut Work { lua, core, program, shared, drawing, is_nested, limit })
        };
        let result = attempt().map_err(|error| self.programs[&index].explain(lua, diagnose(lua, &error)));
        self.runner.callbacks().busy += start.elapsed();
        result
    }

    /// Runs the Lua loop on the entities that the graph has left to it.
    fn in_lua(
        &mut self,
        program: usize,
        drawing: Drawing,
        limit: TimeLimit,
        work: impl FnOnce(&mut PoseProgram, &Lua, &Table) -> mlua::Result<()>,
    ) -> Result<(), Diagnostic> {
        self.with_graph(program, drawing, CompiledRenderer::lend_anims)?;
        let mut spent = Duration::ZERO;
        let Self { runner: Runner { lua, core }, programs, .. } = self;
        let result = guarded(lua, limit, &mut spent, || {
            drawn(lua).drop_unused_data()?;
            drawn::lend(drawing, || work(programs.get_mut(&program).expect("its script has run"), lua, core))
        });
        result.map_err(|error| self.programs[&program].explain(&self.runner.lua, error))?;
        self.runner.count_batch(spent, drawing.crowd.len());
        self.with_graph(program, drawing, CompiledRenderer::take_back_anims)
    }

    /// Runs a renderer's callbacks. Its model's pose goes into `pose`, which has been begun, and the results of its
    /// material functions into `looks`.
    pub fn pose(
        &mut self,
        index: usize,
        drawing: Drawing,
        pose: Option<(&Model, &mut PosePacket)>,
        looks: &mut [Column],
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let mut target = Target { pose, looks };
        let left = self.with_graph(index, drawing, |renderer, work| renderer.pose(work, &mut target))?;
        if let Some((some, lanes)) = left.of(drawing) {
            self.in_lua(index, some, self.runner.batch_limit(), |program, lua, core| {
                program.pose(lua, core, some.crowd)
            })?;
            let program = &self.programs[&index];
            target.pose.map_or(Ok(()), |pose| program.collect(&self.runner.lua, pose, lanes))?;
            program.collect_looks(target.looks, some.crowd.len(), lanes)?;
        }
        clips::take_warnings(&self.runner.lua, warnings);
        self.programs[&index].resolve_names(target.looks, drawing.crowd.len(), drawing.assets, warnings);
        Ok(())
    }

    /// Runs a model's `advance`.
    pub fn advance(&mut self, index: usize, drawing: Drawing, step: TimeStep) -> Result<(), Diagnostic> {
        let left = self.with_graph(index, drawing, |renderer, work| renderer.advance(work, step))?;
        let Some((some, _)) = left.of(drawing) else { return Ok(()) };
        self.in_lua(index, some, self.runner.batch_limit(), |program, lua, core| {
            program.advance(lua, core, some.crowd, step)
        })
    }

    /// Why a renderer's callbacks run in Lua, and the line that says so. `None` when they compile, or there are none.
    pub fn why_interpreted(&mut self, index: usize, assets: &Assets) -> Option<(String, Span)> {
        let drawing = Drawing { crowd: Crowd::NONE, assets };
        let refusal =
            |renderer: &mut CompiledRenderer, work: &mut Work| renderer.update(work).map(|_| renderer.refusal.clone());
        let refusal = self.with_graph(index, drawing, refusal).ok()??;
        let span = refusal.span.or_else(|| self.programs[&index].start(&self.runner.lua))?;
        Some((refusal.reason, span))
    }

    /// Adds a renderer's callbacks to an export's formulas, with its columns from a given one on. The error says why it
    /// cannot.
    #[cfg(feature = "cli")]
    pub fn export(
        &mut self,
        index: usize,
        assets: &Assets,
        into: (&mut Formulas, usize),
        losses: &mut Losses,
    ) -> Result<(), String> {
        let drawing = Drawing { crowd: Crowd::NONE, assets };
        let exported = self.with_graph(index, drawing, |renderer, work| renderer.export(work, into, losses));
        exported.unwrap_or_else(|error| Err(error.message().into()))
    }

    /// Drops the `anim` of each entity that was not advanced in this turn. False when none is left.
    pub fn end_turn(&mut self, program: usize, turn: u32) -> Result<bool, Diagnostic> {
        let in_columns = self.compiled.get_mut(&program).is_some_and(|renderer| renderer.end_turn(turn));
        let ended = self.programs.get_mut(&program).map_or(Ok(false), |program| program.end_turn(turn));
        ended.map(|in_lua| in_lua || in_columns).map_err(|error| diagnose(&self.runner.lua, &error))
    }

    /// Each entity's `anim` as plain data. One that is not plain is left out, with a warning.
    pub fn anims(&self, index: usize, warnings: &mut Vec<Diagnostic>) -> Result<Vec<(u64, Value)>, Diagnostic> {
        let (lua, program, mut anims) = (&self.runner.lua, &self.programs[&index], Vec::new());
        let limit = context(lua).env.settings.limits.pack_data;
        let in_columns = self.compiled.get(&index).and_then(|renderer| renderer.anims(lua, program));
        let in_lua = in_columns.is_none().then(|| program.anims());
        for entry in in_columns.into_iter().flatten().chain(in_lua.into_iter().flatten()) {
            let (id, anim) = entry.map_err(|error| diagnose(lua, &error))?;
            match convert::from_lua(&anim, "entity.anim", limit) {
                Ok(anim) => anims.push((id, anim)),
                Err(unfit) => {
                    let message = format!("a snapshot or a restart starts this animation afresh: {}", unfit.message);
                    warnings.push(program.explain(lua, Diagnostic::warning(message)));
                }
            }
        }
        Ok(anims)
    }

    /// Replaces every `anim`, as though `turn` had left them so.
    pub fn set_anims<'a>(
        &mut self,
        index: usize,
        turn: u32,
        anims: impl Iterator<Item = &'a (u64, Value)>,
    ) -> Result<(), Diagnostic> {
        let (Runner { lua, core }, program) =
            (&self.runner, self.programs.get_mut(&index).expect("its script has run"));
        let tables = anims.map(|(id, anim)| Ok((*id, convert::to_lua(lua, anim, false)?))).collect::<mlua::Result<_>>();
        let set = tables.and_then(|tables| program.set_anims(lua, core, turn, tables));
        let adopt = |()| self.compiled.get_mut(&index).map_or(Ok(()), |renderer| renderer.adopt_anims(program));
        set.and_then(adopt).map_err(|error| diagnose(lua, &error))
    }

    /// Compiles a renderer ahead of its first frame. One that stays in Lua is run, for the loop that its callbacks make
    /// it write. Their output and errors are dropped.
    pub fn rehearse(&mut self, program: usize, drawing: Drawing) {
        if matches!(self.with_graph(program, drawing, CompiledRenderer::update), Ok(false)) {
            self.mute(true);
            _ = self.in_lua(program, drawing, REHEARSAL, |program, lua, core| program.pose(lua, core, drawing.crowd));
            self.mute(false);
        }
    }

    /// Sizes the cache of `entity.data` tables for a crowd this large.
    pub fn expect_entities(&self, count: usize) {
        drawn(&self.runner.lua).expected_entities = count;
    }
}
