//! Scripts, posing, reloading and the sandbox.
