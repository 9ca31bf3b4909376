//! Runs only the scripts whose callbacks a test needs, so that its cost does not grow with its pack.
//!
//! Scripts share nothing but their libraries. Those that change a library as they load all run, in order. Any other
//! runs when it is first needed, and finds the libraries as they were before any callback ran.

use super::first_load::FirstLoad;
use super::vm::Vm;
use crate::diagnostic::Diagnostic;
use crate::script::api::modules::{Key, Tracking, modules};
use crate::script::sandbox::errors::diagnose;
use crate::script::sandbox::snapshot::Snapshot;
use mlua::Lua;
use std::sync::Arc;

fn tracking<R>(lua: &Lua, work: impl FnOnce(&mut Tracking) -> R) -> R {
    work(modules(lua).tracking.get_or_insert_default())
}

fn take_again(lua: &Lua, key: Key) -> mlua::Result<()> {
    let value = modules(lua).get(&key);
    let snapshot = Arc::new(Snapshot::take(lua, value)?);
    tracking(lua, |tracking| tracking.snapshots.insert(key, snapshot));
    Ok(())
}

/// Whether the script that has just run left a mark on the libraries that it required. `None` when it required none.
fn left_a_mark(lua: &Lua) -> mlua::Result<Option<bool>> {
    let (required, mut marked) =
        tracking(lua, |tracking| (std::mem::take(&mut tracking.required), std::mem::take(&mut tracking.had_effects)));
    for key in &required {
        let Some(snapshot) = tracking(lua, |tracking| tracking.snapshots.get(key).cloned()) else { continue };
        if !snapshot.is_whole || snapshot.changes(lua)?.is_some() {
            marked = true;
            take_again(lua, key.clone())?;
        }
    }
    Ok((!required.is_empty()).then_some(marked))
}

/// Runs every script in `vm`, and gives those that cannot wait: each that uses a library, up to the last to change one.
pub(super) fn find_eager(load: &FirstLoad, mut vm: Vm) -> Result<Vec<usize>, Diagnostic> {
    let (lua, mut users, mut eager) = (vm.runner.lua.clone(), Vec::new(), 0);
    tracking(&lua, |_| ());
    for script in load.loaded() {
        load.replay(&mut vm, [script])?;
        if let Some(marked) = left_a_mark(&lua).map_err(|error| diagnose(&lua, &error))? {
            users.push(script);
            eager = if marked { users.len() } else { eager };
        }
    }
    users.truncate(eager);
    Ok(users)
}

/// Readies a new VM for [`load_late`].
pub(super) fn begin(load: &FirstLoad, vm: &mut Vm, eager: &[usize]) -> Result<(), Diagnostic> {
    load.replay(vm, eager.iter().copied())?;
    let lua = &vm.runner.lua;
    let keys: Vec<_> = modules(lua).loaded().map(|(key, _)| key.clone()).collect();
    tracking(lua, |_| ());
    keys.into_iter().try_for_each(|key| take_again(lua, key)).map_err(|error| diagnose(lua, &error))
}

pub(super) fn load_late(load: &FirstLoad, vm: &mut Vm, script: usize) -> Result<(), Diagnostic> {
    let lua = vm.runner.lua.clone();
    let rewind = || {
        let as_loaded: Vec<_> = tracking(&lua, |tracking| tracking.snapshots.values().cloned().collect());
        let mut as_they_are = Vec::new();
        for snapshot in &as_loaded {
            as_they_are.extend(snapshot.changes(&lua)?);
        }
        as_loaded.iter().try_for_each(|snapshot| snapshot.restore(&lua).map(drop))?;
        Ok(as_they_are)
    };
    let as_they_are = rewind().map_err(|error: mlua::Error| diagnose(&lua, &error))?;
    let loaded = load.replay(vm, [script]);
    as_they_are
        .iter()
        .try_for_each(|snapshot| snapshot.restore(&lua).map(drop))
        .map_err(|error| diagnose(&lua, &error))?;
    loaded
}
