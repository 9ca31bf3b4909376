//! Turns a renderer's drawing callbacks into one graph of expressions, by partial evaluation of their bytecode.
//!
//! The callbacks are run once, on an entity whose fields are nodes of a graph. Whatever does not depend on the entity is
//! worked out there and then, which inlines calls and unrolls loops. A branch on the entity is followed both ways, and
//! the two ways are merged where they meet again.
//!
//! The compiler never has to word an error, nor to copy a rare rule of Lua's. It marks the entities that get there as
//! failed, and Lua runs those. What would leave a mark outside the pose refuses the whole renderer.

mod arithmetic;
mod budget;
mod bytecode;
pub mod callbacks;
mod calls;
mod closures;
mod conditions;
mod entity;
mod execute;
#[cfg(feature = "cli")]
pub mod formulas;
pub mod guards;
mod instruction;
pub mod library;
mod loaded;
mod math;
pub mod memory;
mod path;
pub mod ports;
mod standard;
mod tables;
pub mod tracer;
mod value;
