//! The runtimes that C holds by number. No number is used twice, so a stale one finds nothing.

use crate::instance::Instance;
use crate::status::{Failure, MobsmithStatus, Result, guard};
use crate::types::MobsmithRuntime;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};

type Table = (u64, BTreeMap<u64, Arc<Mutex<Instance>>>);

/// The last number that was given out, and those that are live.
fn table() -> MutexGuard<'static, Table> {
    static TABLE: Mutex<Table> = Mutex::new((0, BTreeMap::new()));
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn find(handle: MobsmithRuntime) -> Result<Arc<Mutex<Instance>>> {
    let found = table().1.get(&handle.id).cloned();
    found.ok_or_else(|| Failure(MobsmithStatus::BadHandle, "this runtime is null, or has been freed".into()))
}

fn busy() -> Failure {
    Failure(MobsmithStatus::Busy, "this runtime is in the middle of another call".into())
}

pub fn add(instance: Instance) -> MobsmithRuntime {
    let (last, live) = &mut *table();
    *last += 1;
    live.insert(*last, Arc::new(Mutex::new(instance)));
    MobsmithRuntime { id: *last }
}

pub fn remove(handle: MobsmithRuntime) -> Result {
    let instance = find(handle)?;
    if matches!(instance.try_lock(), Err(TryLockError::WouldBlock)) {
        return Err(busy());
    }
    table().1.remove(&handle.id);
    Ok(())
}

pub fn with(handle: MobsmithRuntime, work: impl FnOnce(&mut Instance) -> Result) -> MobsmithStatus {
    guard(|| match find(handle)?.try_lock() {
        Ok(mut instance) => {
            // The text that the last call gave may be one of this call's arguments, so it goes afterwards.
            let _earlier = std::mem::take(&mut instance.texts);
            work(&mut instance)
        }
        Err(TryLockError::WouldBlock) => Err(busy()),
        Err(TryLockError::Poisoned(_)) => {
            Err(Failure(MobsmithStatus::Panic, "this runtime has panicked; free it".into()))
        }
    })
}
