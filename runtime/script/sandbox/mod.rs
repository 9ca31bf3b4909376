//! What any script needs in order to run safely: its code, its limits, its errors, and plain values in and out.
//! It defines none of the Lua API.

pub mod args;
pub mod code;
pub mod context;
pub mod convert;
pub mod coverage;
pub mod environment;
pub mod errors;
pub mod guard;
pub mod hints;
pub mod mentions;
pub mod native_code;
pub mod print;
pub mod raise;
pub mod registrations;
pub mod snapshot;
pub mod upvalues;
pub mod watchdog;
