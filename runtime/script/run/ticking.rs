//! Runs `tick` for a batch of entities. Their fields go in as one buffer, since a call into Rust for each field that a
//! script reads would cost more than the rest of the tick.
//!
//! Exports `refreshRows` to `scripts/core`.

use super::rows::{AGREES, Row, Rows, WANDERS, row};
use super::runner::{Callbacks, Runner};
use crate::diagnostic::{Cause, Diagnostic};
use crate::host::Field;
use crate::id::Id;
use crate::script::api::scope::{HostScope, if_present, in_scope};
use mlua::{Buffer, Lua, Table};
use std::io::Read;

/// The entities that one call into Lua ticks.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub ids: &'a [u64],
    /// For a state's `tick`.
    pub state: Option<&'a Id>,
}

pub struct Interruption {
    /// The place in the batch of the entity whose tick failed. Those after it have not had theirs. `None` for an
    /// error that is no one entity's.
    pub at: Option<usize>,
    pub error: Diagnostic,
}

pub fn install(lua: &Lua, native: &Table) -> mlua::Result<()> {
    native.set("refreshRows", lua.create_function(refresh_rows)?)
}

/// Writes a few rows again once a tick may have changed other entities, and gives the first that it did not write.
fn refresh_rows(lua: &Lua, (buffer, first): (Buffer, usize)) -> mlua::Result<usize> {
    /// The next tick may well do the same, so more would be wasted.
    const AT_ONCE: usize = 8;
    let Rows { rows, state, .. } = &mut lua.app_data_mut::<Callbacks>().expect("every VM has them").rows;
    let end = rows.len().min(first + AT_ONCE);
    in_scope(|scope| {
        let host = scope.host();
        for own in rows[first..end].iter_mut().filter(|own| own[Field::Id as usize] >= 0.0) {
            *own = row(host.entity(own[Field::Id as usize] as u64), state.as_ref());
        }
        Ok(())
    })?;
    buffer.write_bytes(first * size_of::<Row>(), bytemuck::cast_slice(&rows[first..end]));
    Ok(end)
}

impl Runner {
    /// The entities for which the callback gives a true value are added to `agreed`.
    pub fn tick(
        &self,
        index: usize,
        scope: &mut dyn HostScope,
        batch: Batch,
        agreed: Option<&mut Vec<u64>>,
    ) -> Result<(), Interruption> {
        let mut callbacks = self.callbacks();
        let (Rows { rows, state, .. }, host) = (&mut callbacks.rows, scope.host());
        rows.clear();
        rows.extend(batch.ids.iter().map(|&id| row(host.entity(id), batch.state)));
        *state = batch.state.cloned();
        let (mut buffer, mut has_begun) = (callbacks.rows.buffer.take(), false);
        drop(callbacks);

        let ticked = self.callback(index, scope, batch.ids.len(), None, |tick| {
            let size = batch.ids.len() * size_of::<Row>();
            let kept = buffer.take().filter(|kept| kept.len() >= size);
            let buffer = buffer.insert(kept.map_or_else(|| self.lua.create_buffer_with_capacity(size), Ok)?);
            buffer.write_bytes(0, bytemuck::cast_slice(&self.callbacks().rows.rows));
            has_begun = true;
            self.call_core::<()>("runTicks", (tick, &*buffer, batch.ids.len(), agreed.is_some()))
        });
        let wandered =
            buffer.clone().filter(|_| has_begun).map_or(Ok(()), |buffer| self.send_wanders(index, scope, buffer));
        self.callbacks().rows.buffer = buffer;
        if let Some(agreed) = agreed {
            agreed.extend(
                batch
                    .ids
                    .iter()
                    .zip(&self.callbacks().rows.rows)
                    .filter(|(_, row)| row[AGREES] < 0.0)
                    .map(|(id, _)| id),
            );
        }
        let reached =
            || self.call_core::<usize>("tickedIndex", ()).ok().filter(|at| has_begun && *at < batch.ids.len());
        ticked.map_err(|error| Interruption { at: reached(), error })?;
        wandered.map_err(|error| Interruption { at: None, error })
    }

    fn send_wanders(&self, index: usize, scope: &mut dyn HostScope, buffer: Buffer) -> Result<(), Diagnostic> {
        let (mut callbacks, host) = (self.callbacks(), scope.host());
        let rows = &mut callbacks.rows.rows;
        buffer.cursor().read_exact(bytemuck::cast_slice_mut(rows)).expect("it was made large enough");
        let mut wanderers = rows.iter().filter(|row| row[WANDERS] != 0.0).map(|row| row[Field::Id as usize] as u64);
        let sent = wanderers.try_for_each(|id| if_present(host, id, |host| host.wander(id)));
        sent.map_err(|error| {
            Diagnostic::error(error.to_string()).at(&callbacks.functions[&index].1).caused_by(Cause::Refusal)
        })
    }
}
