//! Raising a Lua error from Rust.

use crate::diagnostic::Diagnostic;
use mlua::Error;

/// A diagnostic on its way through Lua. `tostring` gives the message alone.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.message())]
pub struct Raised(pub Diagnostic);

/// Raises a Lua error. It takes the place of the script's call unless it has a place of its own.
pub fn raise<T>(diagnostic: Diagnostic) -> mlua::Result<T> {
    Err(Error::external(Raised(diagnostic)))
}

pub fn refuse<T>(message: impl AsRef<str>) -> mlua::Result<T> {
    raise(Diagnostic::error(message))
}
