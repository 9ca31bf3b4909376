//! Stops runaway scripts from another thread, so that a script which behaves pays nothing for it.
//!
//! Luau polls an interrupt callback at every call and loop. It is null until a deadline passes.

#![allow(unsafe_code)]

use mlua::{Lua, ffi};
use parking_lot::{Condvar, Mutex};
use std::ffi::{c_int, c_void};
use std::marker::PhantomData;
use std::sync::Once;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::time::{Duration, Instant};

/// What the script is stopped with. The host words its own message, from [`Deadline::passed`].
const STOPPED: &std::ffi::CStr = c"stopped at its time limit";

/// The address of one VM's interrupt callback.
#[derive(Clone, Copy, PartialEq)]
struct Interrupt(*mut *mut c_void);

// SAFETY: the address is only written through an atomic, and only while a `Deadline` borrows its VM.
unsafe impl Send for Interrupt {}

impl Interrupt {
    fn atomic(&self) -> &AtomicPtr<c_void> {
        // SAFETY: the field is pointer-sized and aligned, and lives as long as its VM. An `Interrupt` is listed in
        // `WATCHED` only while a `Deadline` borrows that VM. Luau allows this field to be set from any thread.
        unsafe { AtomicPtr::from_ptr(self.0) }
    }
}

struct Watched {
    /// `None` while paused, and once stopped.
    deadlines: Vec<(Interrupt, Option<Instant>)>,
    /// When the thread will look next. `None` while it waits for work.
    wake: Option<Instant>,
}

static WATCHED: Mutex<Watched> = Mutex::new(Watched { deadlines: Vec::new(), wake: None });
static CHANGED: Condvar = Condvar::new();

/// mlua's own interrupt overwrites the locals of the interrupted function and gives no traceback, so this is raw.
unsafe extern "C-unwind" fn stop(state: *mut ffi::lua_State, gc: c_int) {
    // An error cannot be raised in the middle of a collection.
    if gc >= 0 {
        return;
    }
    // SAFETY: Luau calls this on the VM's thread, at a point where an error may be raised. The stack is grown first.
    unsafe {
        ffi::lua_rawcheckstack(state, 2);
        ffi::luaL_where(state, 0);
        ffi::lua_pushstring(state, STOPPED.as_ptr());
        ffi::lua_concat(state, 2);
        ffi::lua_error(state);
    }
}

fn watch() {
    let mut watched = WATCHED.lock();
    loop {
        let now = Instant::now();
        for (interrupt, deadline) in &mut watched.deadlines {
            if deadline.take_if(|deadline| *deadline <= now).is_some() {
                interrupt.atomic().store(stop as *mut c_void, Ordering::Release);
            }
        }
        watched.wake = watched.deadlines.iter().filter_map(|(_, deadline)| *deadline).min();
        match watched.wake {
            Some(wake) => drop(CHANGED.wait_until(&mut watched, wake)),
            None => CHANGED.wait(&mut watched),
        }
    }
}

impl Watched {
    /// Replaces a VM's deadline, and gives the old one.
    fn set(&mut self, interrupt: Interrupt, deadline: Option<Instant>) -> Option<Instant> {
        if deadline.is_some_and(|deadline| self.wake.is_none_or(|wake| deadline < wake)) {
            self.wake = deadline;
            CHANGED.notify_one();
        }
        let (_, slot) = self.deadlines.iter_mut().find(|(watched, _)| *watched == interrupt)?;
        std::mem::replace(slot, deadline)
    }
}

fn interrupt_of(lua: &Lua) -> Interrupt {
    // SAFETY: `state` is a live Lua state, whose callbacks are part of its global state. No reference is made.
    Interrupt(unsafe { &raw mut (*ffi::lua_callbacks(lua.state())).interrupt }.cast())
}

/// While it lives, a script that runs past its time is stopped at every step, so `pcall` cannot swallow the error.
pub struct Deadline<'vm> {
    interrupt: Interrupt,
    /// The VM already had one, which goes on as it was.
    is_nested: bool,
    vm: PhantomData<&'vm Lua>,
}

impl<'vm> Deadline<'vm> {
    pub fn start(lua: &'vm Lua, now: Instant, limit: Duration) -> Self {
        static THREAD: Once = Once::new();
        THREAD.call_once(|| {
            let thread = std::thread::Builder::new().name("mobsmith watchdog".into());
            thread.spawn(watch).expect("scripts cannot run safely without the watchdog thread");
        });
        let interrupt = interrupt_of(lua);
        let mut watched = WATCHED.lock();
        let is_nested = watched.deadlines.iter().any(|(watched, _)| *watched == interrupt);
        if !is_nested {
            watched.deadlines.push((interrupt, None));
            watched.set(interrupt, now.checked_add(limit));
        }
        Self { interrupt, is_nested, vm: PhantomData }
    }

    /// Ask even when the script returned normally: it may have caught the error on its last step.
    pub fn passed(&self) -> bool {
        !self.interrupt.atomic().load(Ordering::Acquire).is_null()
    }
}

impl Drop for Deadline<'_> {
    fn drop(&mut self) {
        if self.is_nested {
            return;
        }
        let mut watched = WATCHED.lock();
        watched.deadlines.retain(|(interrupt, _)| *interrupt != self.interrupt);
        self.interrupt.atomic().store(std::ptr::null_mut(), Ordering::Release);
    }
}

/// Runs `work` without counting its time against the VM's deadline.
pub fn paused<R>(lua: &Lua, work: impl FnOnce() -> R) -> R {
    let interrupt = interrupt_of(lua);
    let left = WATCHED.lock().set(interrupt, None).map(|deadline| deadline.saturating_duration_since(Instant::now()));
    let result = work();
    WATCHED.lock().set(interrupt, left.map(|left| Instant::now() + left));
    result
}
