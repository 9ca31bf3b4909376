//! Blocks, rigs and the bundled world.

mod blocks;
mod console;
mod effects;
mod factors;
mod meshing;
mod mobs;
mod paths;
mod player;
mod queries;
mod regions;
mod replay;
mod rigs;
mod saved_behaviour;
mod saves;
mod stage;
mod suites;
mod using;
