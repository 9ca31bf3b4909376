//! An entity type's drawing callbacks as formulas, for export.

use super::Runtime;
use crate::defs::Look;
use crate::formats::export::{Formulas, Losses};
use crate::host::{Crowd, EntityState};
use crate::model::PACKET;
use crate::script::Drawing;

impl Runtime {
    /// The formulas of an entity that has been drawn, and why they do not move it, when they do not. What a callback that
    /// does not compile gives the look is then fixed as it is for `start`.
    pub(crate) fn formulas(&self, look: &Look, start: &EntityState, losses: &mut Losses) -> (Formulas, Option<String>) {
        let (assets, mut formulas, mut why_not) = (&*self.content().assets, Formulas::new(start.clone()), None);
        formulas.columns = look.neutral_columns.iter().map(|value| formulas.constant(*value)).collect();
        for program in &look.programs {
            let (index, first) = (program.def.index, program.first_column);
            let Ok(mut vm) = self.load.scripts[program.pack].enter(0, index) else { continue };
            let mut attempt = formulas.clone();
            let Err(reason) = vm.export(index, assets, (&mut attempt, first), losses) else {
                formulas = attempt;
                continue;
            };
            let place = vm
                .why_interpreted(index, assets)
                .map(|(_, at)| format!(" ({}/{}:{})", at.file.pack, at.file.path, at.line_number()));
            let reason = reason + &place.unwrap_or_default();
            if program.poses {
                why_not = Some(reason);
            } else {
                losses.note(format!("a layer of `{}` is fixed as the mob starts, because {reason}", start.kind));
            }
            let drawing = Drawing { crowd: Crowd::of_one(start), assets };
            let mut columns = vec![[0.0; PACKET]; program.def.columns];
            if vm.pose(index, drawing, None, &mut columns, &mut Vec::new()).is_ok() {
                (first..)
                    .zip(columns)
                    .for_each(|(at, column)| formulas.columns[at] = formulas.graph.constant(column[0].into()));
            }
        }
        (formulas, why_not)
    }
}
