//! Drawing callbacks: the loop that is written for each renderer, and what that loop reads and collects.

pub mod clips;
pub mod drawn;
pub mod generate;
pub mod names;
pub mod plan;
pub mod program;
pub mod renderer;
pub mod table_cache;
pub mod trace;
