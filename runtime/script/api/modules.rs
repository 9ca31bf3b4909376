//! What each library returned. These values are all that one script can share with another.

use crate::script::sandbox::context::context;
use crate::script::sandbox::raise::refuse;
use crate::script::sandbox::snapshot::Snapshot;
use mlua::{AppDataRefMut, Lua, Result, Table, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A pack, and the path of a file in it.
pub type Key = (Arc<str>, String);

#[derive(Default)]
pub struct Modules {
    /// `None` marks one that is still loading.
    values: BTreeMap<Key, Option<Value>>,
    pub tracking: Option<Tracking>,
}

/// Kept only where scripts may load out of order.
#[derive(Default)]
pub struct Tracking {
    /// Each module as it was when it had loaded.
    pub snapshots: BTreeMap<Key, Arc<Snapshot>>,
    /// Those that have been required since this was last taken.
    pub required: BTreeSet<Key>,
    /// Whether one made a model or registered something as it loaded, since this was last taken.
    pub had_effects: bool,
}

pub fn modules(lua: &Lua) -> AppDataRefMut<'_, Modules> {
    lua.app_data_mut().expect("`install` has run")
}

pub fn install(lua: &Lua, _: &Table) -> Result<()> {
    lua.set_app_data(Modules::default());
    Ok(())
}

impl Modules {
    pub fn loaded(&self) -> impl Iterator<Item = (&Key, &Value)> {
        self.values.iter().filter_map(|(key, value)| Some((key, value.as_ref()?)))
    }

    pub fn get(&self, key: &Key) -> Option<Value> {
        self.values.get(key)?.clone()
    }

    /// The others load again when they are next required.
    pub fn keep_only(&mut self, keys: &BTreeSet<Key>) {
        self.values.retain(|key, _| keys.contains(key));
    }
}

pub fn cached(lua: &Lua, key: Key, make: impl FnOnce() -> Result<Value>) -> Result<Value> {
    if let Some(tracking) = &mut modules(lua).tracking {
        tracking.required.insert(key.clone());
    }
    match modules(lua).values.get(&key) {
        Some(Some(value)) => return Ok(value.clone()),
        Some(None) => return refuse(format!("`{}` requires itself, through the files in this traceback", key.1)),
        None => {}
    }
    modules(lua).values.insert(key.clone(), None);
    let charged = context(lua).charged;
    // A failure is not kept, so each script that requires the library fails with a traceback of its own.
    let value = make().inspect_err(|_| _ = modules(lua).values.remove(&key))?;
    let Modules { values, tracking } = &mut *modules(lua);
    values.insert(key.clone(), Some(value.clone()));
    if let Some(tracking) = tracking {
        tracking.snapshots.insert(key, Arc::new(Snapshot::take(lua, [value.clone()])?));
        tracking.had_effects |= context(lua).charged != charged;
    }
    Ok(value)
}
