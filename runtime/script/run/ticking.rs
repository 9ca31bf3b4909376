//! Runs `tick` for a batch of entities. Their fields go in as one buffer, since a call into Rust for each field that a
//! script reads would cost more than the rest of the tick.

use super::rows::{Rows, WANDERS, row};
use super::vm::Vm;
use crate::diagnostic::Diagnostic;
use crate::host::Field;
use crate::script::api::world::HostScope;
use mlua::Function;
use std::io::Read;

impl Vm {
    /// `seed` starts `math.random`, so that a tick does not depend on what was drawn before it.
    pub fn tick(
        &mut self,
        callback: usize,
        scope: &mut dyn HostScope,
        ids: &[u64],
        seed: u64,
    ) -> Result<(), Diagnostic> {
        let Rows { mut rows, mut buffer, .. } = std::mem::take(&mut self.rows);
        rows.clear();
        let host = scope.host();
        // An earlier tick may have removed some.
        rows.extend(ids.iter().filter_map(|&id| host.entity(id)).map(row));
        self.rows.running = rows.len();
        let ticked = self.callback(callback, scope, seed, |lua, core, tick| {
            let bytes: &[u8] = bytemuck::cast_slice(&rows);
            let kept = buffer.take().filter(|kept| kept.len() >= bytes.len());
            let buffer = buffer.insert(kept.map_or_else(|| lua.create_buffer_with_capacity(bytes.len()), Ok)?);
            buffer.write_bytes(0, bytes);
            core.raw_get::<Function>("runTicks")?.call::<()>((tick, &*buffer, rows.len()))
        });
        if let Some(buffer) = &buffer {
            buffer.clone().cursor().read_exact(bytemuck::cast_slice_mut(&mut rows)).expect("it was made large enough");
        }
        let host = scope.host();
        let mut wanderers = rows.iter().filter(|row| row[WANDERS] != 0.0).map(|row| row[Field::Id as usize] as u64);
        let wandered = wanderers.try_for_each(|id| if host.entity(id).is_some() { host.wander(id) } else { Ok(()) });
        self.rows = Rows { rows, buffer, running: 0 };
        ticked.and(wandered.map_err(|error| Diagnostic::error(error.to_string()).at(&self.callbacks[callback].1)))
    }
}
