//! One clip played on one model at a time that the caller gives: `applyClip`, a host's clips, and export.

use crate::anim::{Binding, Clip, ClipCode, Driven};
use crate::diagnostic::Diagnostic;
use crate::host::EntityState;
use crate::limits::Limits;
use crate::model::{Model, PartPose};
use crate::molang::{Compiler, Machine, Program};
use std::sync::Arc;

#[derive(Debug)]
pub(crate) struct BoundClip {
    model: Arc<Model>,
    program: Program,
    pub code: ClipCode,
    binding: Binding,
    driven: Vec<(usize, usize)>,
}

impl BoundClip {
    pub fn new(clip: &Arc<Clip>, model: &Arc<Model>, limits: &Limits, out: &mut Vec<Diagnostic>) -> Self {
        let (mut compiler, mut driven) = (Compiler::new(limits), Driven::new());
        let code = ClipCode::new(clip, &mut compiler);
        let binding = Binding::new(&code, model, &mut driven);
        let mut program = compiler.finish(out).0;
        program.describe_bones(model);
        Self { model: model.clone(), program, code, binding, driven: driven.into_iter().collect() }
    }

    /// Each part and field of its pose that [`BoundClip::apply`] may change, sorted.
    pub fn driven(&self) -> &[(usize, usize)] {
        &self.driven
    }

    /// False when the model has none of the clip's bones.
    pub fn fits(&self) -> bool {
        self.binding.bones_found > 0
    }

    /// Adds the clip to `poses`, which is shaped like [`Model::rest`]. `seconds` is its whole clock, so its delays and
    /// its `anim_time_update` play no part.
    #[inline]
    pub fn apply(
        &self,
        seconds: f32,
        weight: f32,
        entity: &EntityState,
        machine: &mut Machine,
        poses: &mut [PartPose],
    ) {
        let mut run = if self.code.has_molang() {
            let mut run = machine.start_on(&self.program, entity);
            run.restore(self.program.initial_variables());
            run.give(entity.variables());
            run
        } else {
            machine.start(&self.program, 0)
        };
        if self.binding.apply(&self.code, &self.model, seconds, weight, &mut run, poses) {
            self.binding.finish(&self.model, poses);
        }
    }
}
