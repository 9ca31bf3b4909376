//! Bedrock and Blockbench content.

mod caps;
mod clips;
mod controllers;
mod entities;
mod floods;
mod geometry;
mod molang;
mod mutation;
mod projects;
mod stage;
