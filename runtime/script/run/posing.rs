//! Runs drawing callbacks in a VM, with the crowd and the assets lent to them.

use super::vm::Vm;
use crate::defs::Assets;
use crate::diagnostic::Diagnostic;
use crate::host::Crowd;
use crate::model::{Column, Model, PosePacket};
use crate::script::pose::clips;
use crate::script::pose::drawn::{self, drawn};
use crate::script::pose::program::PoseProgram;
use mlua::{Lua, Table};
use std::time::Duration;

/// At most one packet of entities, and what their callbacks may name.
type Subjects<'a> = (Crowd<'a>, &'a Assets);

impl Vm {
    fn drawing(
        &mut self,
        program: usize,
        subjects: Subjects,
        work: impl FnOnce(&mut PoseProgram, &Lua, &Table) -> mlua::Result<()>,
    ) -> Result<(), Diagnostic> {
        let took = self.run_drawing(program, subjects, work)?;
        self.count_batch(took, subjects.0.len());
        Ok(())
    }

    fn run_drawing(
        &mut self,
        program: usize,
        (crowd, assets): Subjects,
        work: impl FnOnce(&mut PoseProgram, &Lua, &Table) -> mlua::Result<()>,
    ) -> Result<Duration, Diagnostic> {
        let (limit, mut spent) = (self.batch_limit(), Duration::ZERO);
        let Self { lua, core, programs, bound_to, .. } = self;
        let result = Self::guarded(lua, limit, &mut spent, || {
            if std::mem::replace(bound_to, assets.revision) != assets.revision {
                clips::forget(lua, core)?;
                programs.iter().for_each(|program| program.names.forget());
            }
            drawn(lua).drop_unused_data()?;
            drawn::lend(crowd, assets, || work(&mut programs[program], lua, core))
        });
        result.map(|()| spent).map_err(|error| self.programs[program].explain(&self.lua, error))
    }

    /// Runs a renderer's callbacks. Its model's pose goes into `pose`, which has been begun, and the results of its
    /// material functions into `looks`.
    pub fn pose(
        &mut self,
        program: usize,
        subjects: Subjects,
        pose: Option<(&Model, &mut PosePacket)>,
        looks: &mut [Column],
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(), Diagnostic> {
        self.drawing(program, subjects, |program, lua, core| program.pose(lua, core, subjects.0))?;
        clips::take_warnings(&self.lua, warnings);
        let program = &self.programs[program];
        pose.map_or(Ok(()), |(model, packet)| program.collect(&self.lua, model, packet))?;
        program.collect_looks(looks, subjects, warnings)
    }

    /// Runs a model's `advance`. Every packet of one frame has the same `turn`.
    pub fn advance(&mut self, program: usize, subjects: Subjects, seconds: f32, turn: u32) -> Result<(), Diagnostic> {
        self.drawing(program, subjects, |program, lua, core| program.advance(lua, core, subjects.0, seconds, turn))
    }

    /// Runs a renderer's callbacks only for the loop that they make it compile. Their output and errors are dropped.
    pub fn rehearse(&mut self, program: usize, subjects: Subjects) {
        self.mute(true);
        _ = self.run_drawing(program, subjects, |program, lua, core| program.pose(lua, core, subjects.0));
        self.mute(false);
    }

    /// Sizes the cache of `entity.data` tables for a crowd this large.
    pub fn expect_entities(&self, count: usize) {
        drawn(&self.lua).expected_entities = count;
    }
}
