//! The animation state of all the entities of one client type, in rows of plain numbers.

use super::ClientEntity;
use crate::anim::Clock;
use crate::host::EntityState;
use foldhash::HashMap;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct ClientStates {
    pub(super) entity: Arc<ClientEntity>,
    /// Variables and clocks in one row.
    widths: (usize, usize),
    rows: HashMap<u64, usize>,
    headers: Vec<Header>,
    variables: Vec<f32>,
    clocks: Vec<Clock>,
    /// The row after the last one advanced. Hosts mostly give entities in the same order each frame.
    expected: usize,
    /// The length of the last step.
    pub(super) seconds: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Header {
    id: u64,
    /// When it was last advanced.
    turn: u32,
    /// A digest of the inputs that it was last advanced with.
    pub inputs: u32,
    /// The time of the last clip that it played. Some packs read that as `query.anim_time` in `pre_animation`.
    pub anim_time: f32,
    /// False until `initialize` has run, and again after a reload.
    pub is_initialized: bool,
}

/// Tells, nearly always, whether the inputs that a caller sets to pose an entity have changed.
#[inline]
pub(super) fn digest(entity: &EntityState) -> u32 {
    let inputs =
        [entity.limb_swing, entity.limb_amount, entity.age, entity.head_yaw, entity.head_pitch, entity.attack_time];
    let flags = u32::from(entity.young) | u32::from(entity.riding) << 1;
    inputs.iter().fold(flags, |digest, input| digest.rotate_left(7) ^ input.to_bits())
}

impl Header {
    /// Whether its scripts must run before it is posed. Much of a walk is worked out in `pre_animation`, and must
    /// follow the state that is drawn.
    #[inline]
    pub fn is_stale(&self, client: &ClientEntity, entity: &EntityState) -> bool {
        !client.pre_animation.is_empty() && self.inputs != digest(entity) || !self.is_initialized
    }
}

impl ClientStates {
    pub fn new(entity: &Arc<ClientEntity>) -> Self {
        let widths = (entity.program.kept_variables().len(), entity.graph.clock_count());
        let (rows, headers, variables, clocks) = Default::default();
        Self { entity: entity.clone(), widths, rows, headers, variables, clocks, expected: 0, seconds: 0.0 }
    }

    pub fn is_empty(&self) -> bool {
        self.headers.is_empty()
    }

    pub fn entity(&self) -> &Arc<ClientEntity> {
        &self.entity
    }

    /// An entity's header, variables and clocks. `None` for one that was never advanced.
    #[inline]
    pub(super) fn row(&self, id: u64) -> Option<(&Header, &[f32], &[Clock])> {
        let (row, (variables, clocks)) = (*self.rows.get(&id)?, self.widths);
        Some((
            &self.headers[row],
            &self.variables[row * variables..][..variables],
            &self.clocks[row * clocks..][..clocks],
        ))
    }

    /// The variables and clocks of an entity that can be posed from them as they are.
    #[inline]
    pub(super) fn settled_row(&self, entity: &EntityState) -> Option<(&[f32], &[Clock])> {
        let (header, variables, clocks) = self.row(entity.id)?;
        (!header.is_stale(&self.entity, entity)).then_some((variables, clocks))
    }

    /// An entity's row, made if need be, and marked as alive in `turn`.
    #[inline]
    pub(super) fn row_mut(&mut self, id: u64, turn: u32) -> (&mut Header, &mut [f32], &mut [Clock]) {
        let (variables, clocks) = self.widths;
        let row = match self.headers.get(self.expected) {
            Some(header) if header.id == id => self.expected,
            _ => *self.rows.entry(id).or_insert_with(|| {
                self.headers.push(Header { id, turn, inputs: 0, anim_time: 0.0, is_initialized: false });
                self.variables.extend(self.entity.program.initial_variables());
                self.clocks.resize(self.clocks.len() + clocks, Clock::default());
                self.headers.len() - 1
            }),
        };
        (self.expected, self.headers[row].turn) = (row + 1, turn);
        (
            &mut self.headers[row],
            &mut self.variables[row * variables..][..variables],
            &mut self.clocks[row * clocks..][..clocks],
        )
    }

    /// Ends a turn, and forgets the entities that had no part in it.
    pub fn sweep(&mut self, turn: u32) {
        let (variables, clocks) = self.widths;
        self.expected = 0;
        for row in (0..self.headers.len()).rev() {
            if self.headers[row].turn == turn {
                continue;
            }
            self.rows.remove(&self.headers.swap_remove(row).id);
            let last = self.headers.len();
            self.variables.copy_within(last * variables.., row * variables);
            self.variables.truncate(last * variables);
            self.clocks.copy_within(last * clocks.., row * clocks);
            self.clocks.truncate(last * clocks);
            self.rows.extend(self.headers.get(row).map(|moved| (moved.id, row)));
        }
    }

    /// The same entities under a new version of their type. Variables, states and clocks are matched by name.
    pub fn carry_over(self, entity: &Arc<ClientEntity>) -> Self {
        if Arc::ptr_eq(&self.entity, entity) {
            return self;
        }
        let mut new = Self::new(entity);
        new.adopt(&self, |_| true);
        new
    }

    /// Copies in some entities' rows, from this version of the type or another.
    pub fn adopt(&mut self, old: &Self, is_wanted: impl Fn(u64) -> bool) {
        let (entity, old_program) = (self.entity.clone(), &old.entity.program);
        let old_names: HashMap<_, usize> = old_program.kept_variables().zip(0..).collect();
        let sources: Vec<_> = entity.program.kept_variables().map(|name| old_names.get(name).copied()).collect();
        let carry_clocks = entity.graph.carry_over(&old.entity.graph);
        self.seconds = old.seconds;
        for header in old.headers.iter().filter(|header| entity.has_state && is_wanted(header.id)) {
            let Some((_, old_variables, old_clocks)) = old.row(header.id) else { continue };
            let (carried, variables, clocks) = self.row_mut(header.id, header.turn);
            if Arc::ptr_eq(&entity, &old.entity) {
                *carried = *header;
                variables.copy_from_slice(old_variables);
                clocks.clone_from_slice(old_clocks);
                continue;
            }
            carried.anim_time = header.anim_time;
            for (variable, source) in variables.iter_mut().zip(&sources) {
                *variable =
                    source.map_or(*variable, |source| entity.program.carry_over(old_variables[source], old_program));
            }
            carry_clocks(old_clocks, clocks);
        }
    }
}
