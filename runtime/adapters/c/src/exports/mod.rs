//! The functions of the header.
//!
//! Each that is `unsafe` needs only the header's rules for pointers, and passes that need on to `pointers`.
#![expect(
    clippy::missing_safety_doc,
    reason = "the header states the rules once, and these comments become the header's"
)]

mod drawing;
mod entities;
mod events;
mod loading;

pub use {drawing::*, entities::*, events::*, loading::*};
