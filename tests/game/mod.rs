//! Blocks, rigs and the bundled world.

mod blocks;
mod console;
mod factors;
mod meshing;
mod mobs;
mod player;
mod queries;
mod regions;
mod replay;
mod rigs;
mod saves;
mod stage;
mod suites;
