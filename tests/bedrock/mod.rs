//! Bedrock and Blockbench content.

mod caps;
mod clips;
mod controllers;
mod entities;
mod floods;
mod geckolib;
mod geometry;
mod images;
mod molang;
mod mutation;
mod project_formats;
mod projects;
mod stage;
