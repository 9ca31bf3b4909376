//! Prints the tables of docs/performance.md. Each ratio comes from runs that alternate in this one process.
//!
//! `cargo bench -- NAME...` runs only the groups named.

mod behaviour;
mod crowds;
mod game;
mod loading;
mod measure;
mod molang;
mod native;
mod network;
mod paths;
mod scaling;
mod userdata;
mod window;

use measure::Table;

type Group = (&'static str, fn(&mut Table));

const GROUPS: [Group; 12] = [
    ("crowds", crowds::run),
    ("threads", crowds::threads),
    ("window", window::on_cpu),
    ("gpu", window::on_gpu),
    ("behaviour", behaviour::run),
    ("paths", paths::run),
    ("network", network::run),
    ("molang", molang::run),
    ("reloading", loading::reloading),
    ("testing", loading::testing),
    ("scaling", scaling::run),
    ("starting", loading::starting),
];

fn main() {
    let chosen: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let mut table = Table::start();
    for (_, run) in GROUPS.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|chosen| chosen == name)) {
        run(&mut table);
    }
}
