//! Runs the Lua tests of packs.
