//! Finds the problems that only show when entities are posed.

use super::Runtime;
use crate::diagnostic::Diagnostic;
use crate::dispatch::{DrawList, View};
use crate::host::EntityState;
use std::collections::{BTreeMap, BTreeSet};

/// Each is tried on an entity of every type, so that both sides of the usual branches run.
const SITUATIONS: [fn(&mut EntityState); 4] = [
    |_| {},
    |entity| {
        (entity.limb_swing, entity.limb_amount, entity.age) = (7.3, 1.0, 41.5);
        (entity.head_yaw, entity.head_pitch, entity.velocity.z) = (35.0, -20.0, 0.2);
    },
    |entity| {
        (entity.young, entity.limb_swing, entity.limb_amount, entity.age, entity.attack_time) =
            (true, 2.1, 0.4, 310.25, 0.4)
    },
    |entity| {
        (entity.riding, entity.on_ground, entity.age, entity.hurt_time, entity.head_yaw) =
            (true, false, 5.0, 6.0, -50.0)
    },
];

impl Runtime {
    /// Poses an entity of every type in several situations, and again in the opposite order. The errors that this
    /// meets, and a warning for each type whose pose depends on the order, join [`diagnostics`](Self::diagnostics).
    ///
    /// It uses VMs of its own, so it does not disturb a running game.
    pub fn check(&mut self) {
        let mut fork = self.fork_into(self.options.printer.clone(), false);
        let content = fork.content().clone();
        let mut crowd = Vec::new();
        for kind in content.entity_ids() {
            for situation in SITUATIONS {
                crowd.extend(content.spawn(crowd.len() as u64, kind).map(|mut entity| {
                    situation(&mut entity);
                    entity
                }));
            }
        }
        fork.advance(0.0, &crowd);
        fork.advance(0.05, &crowd);
        let forward = fork.drawn(&crowd);
        crowd.reverse();
        let backward = fork.drawn(&crowd);

        let met: Vec<_> = fork.diagnostics().skip(self.load.diagnostics.len()).cloned().collect();
        let stopped: BTreeSet<_> = met.iter().filter(|problem| problem.is_error()).map(Diagnostic::pack).collect();
        for entity in crowd.iter().filter(|entity| forward.get(&entity.id) != backward.get(&entity.id)) {
            let Some(kind) = content.entity_type(&entity.kind).filter(|kind| !stopped.contains(kind.pack())) else {
                continue;
            };
            let warning =
                Diagnostic::warning(format!("the pose of `{}` depends on what was drawn before it", entity.kind));
            let help = "drawing callbacks may only write to parts: keep state in `entity.anim`, from `advance`, and leave \
                        `math.random` to `tick`";
            self.report(
                warning.in_pack(kind.pack()).at(kind.model().and_then(|model| model.def.span.as_ref())).with_help(help),
            );
        }
        met.into_iter().for_each(|problem| self.report(problem));
    }

    /// By entity id: all the bytes that draw it.
    fn drawn(&mut self, crowd: &[EntityState]) -> BTreeMap<u64, Vec<u8>> {
        let (mut list, mut bytes) = (DrawList::default(), BTreeMap::<u64, Vec<u8>>::new());
        self.draw(crowd, &View::all(), &mut list);
        for batch in list.batches() {
            for (instance, matrices) in
                batch.instances().iter().zip(batch.matrices().chunks(batch.mesh().part_count().max(1)))
            {
                let own = bytes.entry(crowd[instance.entity as usize].id).or_default();
                own.extend_from_slice(bytemuck::bytes_of(&crate::Instance { entity: 0, ..*instance }));
                own.extend_from_slice(bytemuck::cast_slice(matrices));
            }
        }
        bytes
    }
}
