//! Loading packs, reloading them, and their problems.

use crate::handles::{self, with};
use crate::instance::Instance;
use crate::pointers::{Callbacks, Structs, texts};
use crate::status::{END, MobsmithStatus, bad_argument, guard, last_error};
use crate::types::{MobsmithDiagnostic, MobsmithOptions, MobsmithRuntime, MobsmithType};
use std::ffi::c_char;

/// The library's version, such as `0.1.0`.
#[unsafe(no_mangle)]
pub extern "C" fn mobsmith_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Why this thread's latest error happened. It lasts until the next, and is never null.
#[unsafe(no_mangle)]
pub extern "C" fn mobsmith_last_error() -> *const c_char {
    last_error()
}

/// Loads packs. It fails when a path leads nowhere. A fault in a pack is only a diagnostic.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mobsmith_new(
    options: *const MobsmithOptions,
    out: Option<&mut MobsmithRuntime>,
) -> MobsmithStatus {
    guard(|| {
        let out = out.ok_or_else(|| bad_argument("`out` is null"))?;
        out.id = 0;
        // SAFETY: the header's rules, which hold for the pointers in the options too.
        let (options, packs, actions, host) = unsafe {
            let options = Structs::one(options)?.read(0);
            let host = if options.host.is_null() { Default::default() } else { Structs::one(options.host)?.read(0) };
            (options, texts(options.packs)?, texts(options.actions)?, host)
        };
        *out = handles::add(Instance::new(&options, &packs, &actions, Callbacks(host))?);
        Ok(())
    })
}

/// Frees a runtime and all that it has lent.
#[unsafe(no_mangle)]
pub extern "C" fn mobsmith_free(runtime: MobsmithRuntime) -> MobsmithStatus {
    guard(|| handles::remove(runtime))
}

/// Takes up packs that have been saved. Call it between frames; it never waits. A save with an error leaves the last good
/// version running. The optional `changed` says whether the types and diagnostics are new.
#[unsafe(no_mangle)]
pub extern "C" fn mobsmith_update(runtime: MobsmithRuntime, changed: Option<&mut bool>) -> MobsmithStatus {
    with(runtime, |instance| {
        let reload = instance.runtime.update();
        *changed.unwrap_or(&mut false) = instance.take_up(reload);
        Ok(())
    })
}

/// The same, but looks for changes now and waits until they are in. It needs no `watch`.
#[unsafe(no_mangle)]
pub extern "C" fn mobsmith_reload(runtime: MobsmithRuntime, changed: Option<&mut bool>) -> MobsmithStatus {
    with(runtime, |instance| {
        let reload = instance.runtime.reload();
        *changed.unwrap_or(&mut false) = instance.take_up(reload);
        Ok(())
    })
}

/// One of the problems that stand, from 0 until `MOBSMITH_STATUS_END`. Between reloads the list only grows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mobsmith_diagnostic(
    runtime: MobsmithRuntime,
    index: usize,
    out: *mut MobsmithDiagnostic,
) -> MobsmithStatus {
    with(runtime, |instance| {
        // SAFETY: the header's rules.
        let out = unsafe { Structs::one(out) }?;
        let problem = instance.runtime.diagnostics().nth(index).ok_or(END)?.clone();
        let [pack, message, text] =
            [problem.pack(), problem.message(), &problem.to_string()].map(|text| instance.lend(text));
        let (file, line) =
            (problem.file().map_or(std::ptr::null(), |file| instance.lend(file)), problem.line().unwrap_or(0) as u32);
        out.write(0, MobsmithDiagnostic { size: 0, pack, file, message, text, line, is_error: problem.is_error() });
        Ok(())
    })
}

/// Takes the next line that a script has printed, until `MOBSMITH_STATUS_END`.
#[unsafe(no_mangle)]
pub extern "C" fn mobsmith_next_printed(runtime: MobsmithRuntime, out: Option<&mut *const c_char>) -> MobsmithStatus {
    with(runtime, |instance| {
        let out = out.ok_or_else(|| bad_argument("`out` is null"))?;
        if instance.printed.is_empty() {
            instance
                .printed
                .extend(instance.runtime.take_printed().iter().map(|line| format!("[{}] {}", line.pack, line.text)));
        }
        let line = instance.printed.pop_front().ok_or(END)?;
        *out = instance.lend(&line);
        Ok(())
    })
}

/// One of the types of entity, in the order of their ids, from 0 until `MOBSMITH_STATUS_END`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mobsmith_type(
    runtime: MobsmithRuntime,
    index: usize,
    out: *mut MobsmithType,
) -> MobsmithStatus {
    with(runtime, |instance| {
        // SAFETY: the header's rules.
        let (out, content) = (unsafe { Structs::one(out) }?, instance.world.content.clone());
        let kind = content.entity_ids().nth(index).and_then(|id| content.entity_type(id)).ok_or(END)?;
        let (id, box_size) = (instance.lend(kind.id()), kind.size().into());
        out.write(
            0,
            MobsmithType {
                size: 0,
                id,
                box_size,
                speed: kind.speed(),
                gravity: kind.gravity(),
                is_listed: kind.is_listed(),
            },
        );
        Ok(())
    })
}
