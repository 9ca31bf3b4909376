//! Scripts, posing, reloading and the sandbox.

mod fixture;
mod posing;
