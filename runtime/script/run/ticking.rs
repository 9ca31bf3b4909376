//! Runs `tick` for a batch of entities. Their fields go in as one buffer, since a call into Rust for each field that a
//! script reads would cost more than the rest of the tick.

use super::rows::{Rows, WANDERS, row};
use super::runner::Runner;
use crate::diagnostic::Diagnostic;
use crate::host::Field;
use crate::script::api::scope::{HostScope, if_present};
use std::io::Read;

impl Runner {
    /// `seed` starts `math.random`, so that a tick does not depend on what was drawn before it.
    pub fn tick(&self, index: usize, scope: &mut dyn HostScope, ids: &[u64], seed: u64) -> Result<(), Diagnostic> {
        let Rows { mut rows, mut buffer } = std::mem::take(&mut self.callbacks().rows);
        rows.clear();
        let host = scope.host();
        // An earlier tick may have removed some.
        rows.extend(ids.iter().filter_map(|&id| host.entity(id)).map(row));
        let mut has_run = false;
        let ticked = self.callback(index, scope, rows.len(), seed, |tick| {
            let bytes: &[u8] = bytemuck::cast_slice(&rows);
            let kept = buffer.take().filter(|kept| kept.len() >= bytes.len());
            let buffer = buffer.insert(kept.map_or_else(|| self.lua.create_buffer_with_capacity(bytes.len()), Ok)?);
            buffer.write_bytes(0, bytes);
            has_run = true;
            self.call_core::<()>("runTicks", (tick, &*buffer, rows.len()))
        });
        if let Some(buffer) = buffer.as_ref().filter(|_| has_run) {
            buffer.clone().cursor().read_exact(bytemuck::cast_slice_mut(&mut rows)).expect("it was made large enough");
        }
        let mut wanderers = rows.iter().filter(|row| row[WANDERS] != 0.0).map(|row| row[Field::Id as usize] as u64);
        let host = scope.host();
        let wandered = wanderers.try_for_each(|id| if_present(host, id, |host| host.wander(id)));
        let mut callbacks = self.callbacks();
        callbacks.rows = Rows { rows, buffer };
        ticked.and(wandered.map_err(|error| Diagnostic::error(error.to_string()).at(&callbacks.functions[&index].1)))
    }
}
