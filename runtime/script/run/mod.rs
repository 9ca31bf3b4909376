//! Puts the layers together into a VM, and runs scripts and callbacks in it for the rest of the library.

pub mod callbacks;
mod console;
pub mod first_load;
pub mod loading;
pub mod on_demand;
pub mod posing;
pub mod rows;
pub mod runner;
pub mod scripts;
pub mod test_vm;
pub mod ticking;
pub mod vm;
