//! How a call went, and the boundary that no panic crosses.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// How a call went. Errors are below zero, and later releases may add more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum MobsmithStatus {
    /// It worked.
    Ok = 0,
    /// There is nothing more in the list that was being read.
    End = 1,
    /// A pointer is null, a struct's size is too small, or some text or number is not valid.
    BadArgument = -1,
    /// The runtime is null, or has been freed.
    BadHandle = -2,
    /// The runtime is in another call: on another thread, or the one that is running this callback.
    Busy = -3,
    /// There is no such path, type, entity, part, key or sound.
    NotFound = -4,
    /// A fault in mobsmith. Free the runtime, which refuses all other calls.
    Panic = -5,
}

pub struct Failure(pub MobsmithStatus, pub String);

pub type Result<T = ()> = std::result::Result<T, Failure>;

pub const END: Failure = Failure(MobsmithStatus::End, String::new());

pub fn bad_argument(reason: impl ToString) -> Failure {
    Failure(MobsmithStatus::BadArgument, reason.to_string())
}

pub fn not_found(what: impl std::fmt::Display) -> Failure {
    Failure(MobsmithStatus::NotFound, format!("there is no {what}"))
}

/// A pack's text may hold a NUL, which would cut it short in C.
pub fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

pub fn last_error() -> *const c_char {
    LAST_ERROR.with_borrow(|text| text.as_ptr())
}

pub fn guard(work: impl FnOnce() -> Result) -> MobsmithStatus {
    let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Failure(MobsmithStatus::Panic, format!("mobsmith panicked: {}", message.unwrap_or("for no known reason"))))
    });
    let Err(Failure(status, reason)) = result else { return MobsmithStatus::Ok };
    if status != MobsmithStatus::End {
        LAST_ERROR.set(c_text(&reason));
    }
    status
}
