//! One model class, its parents and whatever they call, to one Lua script.
//!
//! A method is translated when a call to it is first met, so the script holds only what runs, and the types of its
//! arguments are known. A statement that cannot be translated becomes a comment, and the next one is tried.

mod assignments;
mod callbacks;
mod calls;
mod constructors;
mod drawing;
mod entity;
mod expressions;
mod functions;
mod keyframes;
mod library;
mod loops;
mod members;
mod parents;
mod parts;
mod script;
mod state;
mod statements;
mod substitute;
mod value;

pub(super) use script::{Translation, is_model, translate};
