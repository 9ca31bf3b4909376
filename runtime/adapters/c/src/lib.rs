//! mobsmith for C and C++. `include/mobsmith.h` is generated from this crate, and states the rules for its callers.
//!
//! `exports` has the functions, `types` their structs, and `pointers` reads and writes those through a caller's
//! pointer. The rest is safe Rust.

mod batches;
#[allow(unsafe_code, reason = "C passes pointers, and finds functions by their bare names")]
mod exports;
mod handles;
mod instance;
#[allow(unsafe_code, reason = "only the caller can vouch for a pointer")]
mod pointers;
mod status;
mod types;
mod world;

pub use exports::*;
pub use status::MobsmithStatus;
pub use types::*;
