//! Blocks, rigs and the bundled world.

mod blocks;
mod console;
mod factors;
mod meshing;
mod mobs;
mod player;
mod queries;
mod regions;
mod rigs;
mod saves;
mod stage;
