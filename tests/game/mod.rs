//! Blocks, rigs and the bundled world.
