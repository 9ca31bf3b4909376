//! The steps that every kind of model shares, from a packet of poses to matrices.

use super::PartMatrix;
use crate::diagnostic::Diagnostic;
use crate::host::{Crowd, EntityState};
use crate::model::{Kernel, Lanes, Model, PACKET, PartPose, Placement, PosePacket, Visibility};
use foldhash::HashMap;
use glam::{Quat, Vec3};
use std::f32::consts::FRAC_PI_2;
use std::ops::Range;
use std::sync::Arc;

/// Working memory for one packet of entities.
#[derive(Default)]
pub(super) struct Poser {
    pub packet: PosePacket,
    kernel: Kernel,
    /// After [`Poser::solve`]: for each part, then the root.
    pub shown: Vec<Visibility>,
    /// The packet's are `parts` for each entity, from `first` on.
    matrices: Vec<PartMatrix>,
    first: usize,
    parts: usize,
    /// Two for each entity.
    roots: Vec<PartMatrix>,
    /// What is taken from every position.
    pub origin: Vec3,
    /// Where each path that an entity has named is, by the key of a model's first mesh.
    parts_by_path: HashMap<u64, HashMap<Arc<str>, Option<usize>>>,
}

#[inline]
pub(super) fn placement(entity: &EntityState, origin: Vec3) -> Placement {
    let dying = (entity.death_time - 1.0).max(0.0);
    Placement {
        position: entity.position - origin,
        yaw: entity.yaw.to_radians(),
        roll: if dying > 0.0 { FRAC_PI_2 * (1.6 * dying / EntityState::DEATH_TICKS).sqrt().min(1.0) } else { 0.0 },
        scale: entity.stature().map_or(1.0, |stature| stature.model_scale()),
        young: entity.young,
    }
}

/// The root's pose that shows a body at `rotation`, where the kernel will apply a yaw. Few have one, so the kernel
/// knows nothing of it.
fn turned(mut root: PartPose, placement: Placement, rotation: Quat) -> PartPose {
    // A model's own axes are the world's, turned half round X.
    let inner = Quat::from_rotation_z(placement.roll) * Quat::from_xyzw(1.0, 0.0, 0.0, 0.0);
    let turn = (Quat::from_rotation_y(-placement.yaw) * inner).inverse() * rotation.normalize() * inner;
    root.position = turn * root.position;
    root.set_quaternion(turn * root.quaternion());
    root
}

impl Poser {
    /// Call when the content has changed.
    pub fn forget(&mut self) {
        self.parts_by_path.clear();
    }

    /// Stands the crowd where its states say, in the model's rest pose.
    pub fn begin(&mut self, model: &Model, crowd: Crowd) {
        self.packet.begin(model, crowd.len());
        for (lane, entity) in (0..PACKET).zip(crowd.iter()) {
            self.packet.place(lane, &placement(entity, self.origin));
        }
    }

    /// Multiplies each part's scale by its entity's factors, and then poses what the host holds.
    pub fn apply_extras(&mut self, model: &Model, crowd: Crowd, pack: &str, warnings: &mut Vec<Diagnostic>) {
        let known = self.parts_by_path.entry(model.meshes[0].key()).or_default();
        // A path that the model lacks is warned of once.
        let mut find = |path: &Arc<str>, what: &str| {
            known.get(path).copied().unwrap_or_else(|| {
                let part = model.find(path);
                if part.is_none() {
                    let warning =
                        Diagnostic::warning(format!("{what} names `{path}`, which `{}` does not have", model.def.name));
                    warnings.push(warning.in_pack(pack).at(&model.def.span).or_help(model.suggest_part(path)));
                }
                known.insert(path.clone(), part);
                part
            })
        };
        for (lane, entity) in crowd.iter().enumerate().filter(|(_, entity)| entity.has_extras()) {
            for (path, factor) in entity.stature().into_iter().flat_map(|stature| stature.factors()) {
                let Some(part) = find(path, "a part factor") else { continue };
                for axis in 0..3 {
                    self.packet.column_mut(model, part, PartPose::SCALE + axis)[lane] *= factor[axis];
                }
            }
            for held in entity.held_parts() {
                let Some(part) = find(&held.path, "the host's `set_part`") else { continue };
                self.packet.set_pose(
                    model,
                    part,
                    lane,
                    self.packet.pose(model, part, lane).blend(held.pose, held.weight),
                );
            }
            if let Some(rotation) = entity.rotation() {
                let root = turned(self.packet.pose(model, model.root(), lane), self.packet.placement(lane), rotation);
                self.packet.set_pose(model, model.root(), lane, root);
            }
        }
    }

    /// For a model that is drawn once: writes its matrices straight to their batch, hidden parts as zero.
    pub fn solve_into(&mut self, model: &Model, out: &mut [PartMatrix]) {
        self.packet.visibility(model, &mut self.shown);
        self.kernel.run(model, &self.packet, bytemuck::cast_slice_mut(out), &mut []);
        self.hide(model, out, 0..self.packet.count());
    }

    /// Keeps the matrices, for [`Poser::matrices`].
    pub fn solve(&mut self, model: &Model) {
        self.solve_from(model, 0, true);
    }

    fn solve_from(&mut self, model: &Model, first: usize, with_roots: bool) {
        let count = self.packet.count();
        (self.first, self.parts) = (first, model.parts.len());
        self.packet.visibility(model, &mut self.shown);
        self.matrices.resize(self.matrices.len().max(first + self.parts * count), PartMatrix::default());
        self.roots.resize(2 * PACKET, PartMatrix::default());
        let roots = &mut self.roots[..if with_roots { 2 * count } else { 0 }];
        self.kernel.run(
            model,
            &self.packet,
            bytemuck::cast_slice_mut(&mut self.matrices[first..]),
            bytemuck::cast_slice_mut(roots),
        );
    }

    /// Solves in the memory of the base model's batch, from `first` on, so that layers can read the matrices there and
    /// the base model needs no copy. Gives that memory back once `layers` has run, with hidden parts as zero.
    pub fn solve_in(
        &mut self,
        model: &Model,
        mut memory: Vec<PartMatrix>,
        first: usize,
        with_roots: bool,
        layers: impl FnOnce(&Self),
    ) -> Vec<PartMatrix> {
        std::mem::swap(&mut self.matrices, &mut memory);
        self.solve_from(model, first, with_roots);
        layers(self);
        std::mem::swap(&mut self.matrices, &mut memory);
        self.hide(model, &mut memory[first..], 0..self.packet.count());
        memory
    }

    /// The matrices of these entities, hidden or not.
    #[inline]
    pub fn matrices(&self, lanes: Range<usize>) -> &[PartMatrix] {
        &self.matrices[self.first + lanes.start * self.parts..self.first + lanes.end * self.parts]
    }

    /// One and two past the last part are the body's root and the head's.
    #[inline]
    pub fn matrix(&self, lane: usize, part: usize) -> &PartMatrix {
        match part.checked_sub(self.parts) {
            None => &self.matrices[self.first + lane * self.parts + part],
            Some(root) => &self.roots[lane * 2 + root],
        }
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
