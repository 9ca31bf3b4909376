//! Scripts, posing, reloading and the sandbox.

mod allocation;
mod compiling;
mod diagnostics;
mod engines;
mod events;
mod fixture;
mod hosting;
mod imports;
mod layering;
mod modelpart;
mod network;
mod posing;
mod reloading;
mod renderers;
mod requiring;
mod sandbox;
mod spelling;
mod stops;
mod totals;
mod watching;
