//! Runs drawing callbacks in a VM, with the crowd and the assets lent to them.

use super::runner::Runner;
use super::vm::Vm;
use crate::diagnostic::Diagnostic;
use crate::host::TimeStep;
use crate::model::{Column, Model, PosePacket};
use crate::script::pose::clips;
use crate::script::pose::drawn::{self, Drawing, drawn};
use crate::script::pose::program::PoseProgram;
use crate::script::sandbox::context::context;
use crate::script::sandbox::convert;
use crate::script::sandbox::errors::diagnose;
use crate::script::sandbox::guard::guarded;
use crate::value::Value;
use mlua::{Lua, Table};
use std::time::Duration;

impl Vm {
    fn counted_drawing(
        &mut self,
        program: usize,
        drawing: Drawing,
        work: impl FnOnce(&mut PoseProgram, &Lua, &Table) -> mlua::Result<()>,
    ) -> Result<(), Diagnostic> {
        let took = self.run_drawing(program, drawing, work)?;
        self.runner.count_batch(took, drawing.crowd.len());
        Ok(())
    }

    fn run_drawing(
        &mut self,
        program: usize,
        drawing: Drawing,
        work: impl FnOnce(&mut PoseProgram, &Lua, &Table) -> mlua::Result<()>,
    ) -> Result<Duration, Diagnostic> {
        let (limit, mut spent) = (self.runner.batch_limit(), Duration::ZERO);
        let Self { runner: Runner { lua, core }, programs, bound_to, .. } = self;
        let result = guarded(lua, limit, &mut spent, || {
            if std::mem::replace(bound_to, drawing.assets.revision) != drawing.assets.revision {
                clips::forget(lua, core)?;
                programs.values().for_each(|program| program.names.forget());
            }
            drawn(lua).drop_unused_data()?;
            drawn::lend(drawing, || work(programs.get_mut(&program).expect("its script has run"), lua, core))
        });
        result.map(|()| spent).map_err(|error| self.programs[&program].explain(&self.runner.lua, error))
    }

    /// Runs a renderer's callbacks. Its model's pose goes into `pose`, which has been begun, and the results of its
    /// material functions into `looks`.
    pub fn pose(
        &mut self,
        program: usize,
        drawing: Drawing,
        pose: Option<(&Model, &mut PosePacket)>,
        looks: &mut [Column],
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(), Diagnostic> {
        self.counted_drawing(program, drawing, |program, lua, core| program.pose(lua, core, drawing.crowd))?;
        clips::take_warnings(&self.runner.lua, warnings);
        let program = &self.programs[&program];
        pose.map_or(Ok(()), |(model, packet)| program.collect(&self.runner.lua, model, packet))?;
        program.collect_looks(looks, drawing, warnings)
    }

    /// Runs a model's `advance`.
    pub fn advance(&mut self, program: usize, drawing: Drawing, step: TimeStep) -> Result<(), Diagnostic> {
        self.counted_drawing(program, drawing, |program, lua, core| program.advance(lua, core, drawing.crowd, step))
    }

    /// Drops the `anim` of each entity that was not advanced in this turn. False when none is left.
    pub fn end_turn(&mut self, program: usize, turn: u32) -> Result<bool, Diagnostic> {
        let ended = self.programs.get_mut(&program).map_or(Ok(false), |program| program.end_turn(turn));
        ended.map_err(|error| diagnose(&self.runner.lua, &error))
    }

    /// Each entity's `anim` as plain data. One that is not plain is left out, with a warning.
    pub fn anims(&self, program: usize, warnings: &mut Vec<Diagnostic>) -> Result<Vec<(u64, Value)>, Diagnostic> {
        let (lua, program, mut anims) = (&self.runner.lua, &self.programs[&program], Vec::new());
        let limit = context(lua).env.settings.limits.pack_data;
        for entry in program.anims() {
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
        program: usize,
        turn: u32,
        anims: impl Iterator<Item = &'a (u64, Value)>,
    ) -> Result<(), Diagnostic> {
        let (Runner { lua, core }, program) =
            (&self.runner, self.programs.get_mut(&program).expect("its script has run"));
        let tables = anims.map(|(id, anim)| Ok((*id, convert::to_lua(lua, anim, false)?))).collect::<mlua::Result<_>>();
        tables.and_then(|tables| program.set_anims(lua, core, turn, tables)).map_err(|error| diagnose(lua, &error))
    }

    /// Runs a renderer's callbacks only for the loop that they make it compile. Their output and errors are dropped.
    pub fn rehearse(&mut self, program: usize, drawing: Drawing) {
        self.mute(true);
        _ = self.run_drawing(program, drawing, |program, lua, core| program.pose(lua, core, drawing.crowd));
        self.mute(false);
    }

    /// Sizes the cache of `entity.data` tables for a crowd this large.
    pub fn expect_entities(&self, count: usize) {
        drawn(&self.runner.lua).expected_entities = count;
    }
}
