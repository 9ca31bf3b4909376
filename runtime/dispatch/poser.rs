//! The steps that every kind of model shares, from a block of poses to matrices.

use super::PartMatrix;
use crate::diagnostic::Diagnostic;
use crate::host::{Crowd, EntityState};
use crate::model::{Kernel, Lanes, Model, PartPose, Placement, PoseBlock, Shown};
use foldhash::HashMap;
use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

/// Working memory for one block of entities.
#[derive(Default)]
pub(super) struct Poser {
    pub block: PoseBlock,
    kernel: Kernel,
    /// After [`Poser::solve`]: for each part, then the root.
    pub shown: Vec<Shown>,
    matrices: Vec<PartMatrix>,
    stride: usize,
    /// Where each factor's path is, by the key of a model's first mesh.
    factor_parts: HashMap<u64, HashMap<Arc<str>, Option<usize>>>,
}

#[inline]
pub(super) fn placement(entity: &EntityState) -> Placement {
    let dying = (entity.death_time - 1.0).max(0.0);
    Placement {
        position: entity.position,
        yaw: entity.yaw.to_radians(),
        roll: if dying > 0.0 { FRAC_PI_2 * (1.6 * dying / EntityState::DEATH_TICKS).sqrt().min(1.0) } else { 0.0 },
        scale: entity.stature().map_or(1.0, |stature| stature.model_scale()),
        young: entity.young,
    }
}

impl Poser {
    /// Call when the content has changed.
    pub fn forget(&mut self) {
        self.factor_parts.clear();
    }

    /// Stands the crowd where its states say, in the model's rest pose.
    pub fn begin(&mut self, model: &Model, crowd: Crowd) {
        self.block.begin(model, crowd.len());
        for (lane, entity) in crowd.iter().enumerate() {
            self.block.place(lane, &placement(entity));
        }
    }

    /// Multiplies each part's scale by its entity's factors. A path that the model lacks is warned of once.
    pub fn apply_factors(&mut self, model: &Model, crowd: Crowd, pack: &str, warnings: &mut Vec<Diagnostic>) {
        for (lane, stature) in crowd.iter().enumerate().filter_map(|(lane, entity)| Some((lane, entity.stature()?))) {
            let parts = self.factor_parts.entry(model.meshes[0].key()).or_default();
            for (path, factor) in stature.factors() {
                let part = parts.get(path).copied().unwrap_or_else(|| {
                    let part = model.find(path);
                    if part.is_none() {
                        let message = format!("a part factor names `{path}`, which `{}` does not have", model.def.name);
                        warnings.push(
                            Diagnostic::warning(message)
                                .in_pack(pack)
                                .at(&model.def.span)
                                .or_help(model.suggest_part(path)),
                        );
                    }
                    parts.insert(path.clone(), part);
                    part
                });
                let Some(part) = part else { continue };
                for axis in 0..3 {
                    self.block.column_mut(model, part, PartPose::SCALE + axis)[lane] *= factor[axis];
                }
            }
        }
    }

    /// For a model that is drawn once: writes its matrices straight to their batch, hidden parts as zero.
    pub fn solve_into(&mut self, model: &Model, out: &mut [PartMatrix]) {
        self.block.visibility(model, &mut self.shown);
        self.kernel.run(model, &self.block, false, bytemuck::cast_slice_mut(out));
        self.hide(model, out, 0..self.block.count());
    }

    /// Keeps the matrices, for [`Poser::matrices`].
    pub fn solve(&mut self, model: &Model) {
        self.block.visibility(model, &mut self.shown);
        self.stride = model.parts.len() + 2;
        self.matrices.resize(self.matrices.len().max(self.stride * self.block.count()), PartMatrix::default());
        self.kernel.run(model, &self.block, true, bytemuck::cast_slice_mut(&mut self.matrices));
    }

    /// One entity's matrices, hidden or not: each part's, then the body's root and the head's.
    #[inline]
    pub fn matrices(&self, lane: usize) -> &[PartMatrix] {
        &self.matrices[lane * self.stride..][..self.stride]
    }

    /// Zeroes the hidden parts in `out`, which holds the matrices of `lanes` one after another.
    #[inline]
    pub fn hide(&self, model: &Model, out: &mut [PartMatrix], lanes: impl Iterator<Item = usize> + Clone) {
        let parts = model.parts.len();
        for (part, shown) in self.shown[..parts].iter().enumerate().filter(|(_, shown)| shown.cubes != Lanes::ALL) {
            for (row, _) in lanes.clone().enumerate().filter(|(_, lane)| !shown.cubes.has(*lane)) {
                out[row * parts + part] = PartMatrix::default();
            }
        }
    }
}
