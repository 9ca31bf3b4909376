//! [mobsmith]'s mobs in Bevy: written in Lua, lit and shadowed by Bevy, and reloaded as they are saved.
//!
//! Add the [`MobsmithPlugin`] after Bevy's own, and spawn a [`Mob`](struct@Mob) with a `Transform`.
//!
//! | To | Use |
//! |---|---|
//! | Move a mob with your own physics | [`OwnMovement`] and [`Mobs::destination`] |
//! | Let scripts see the player, and the ground | [`MobPlayer`] and [`Mobs::set_terrain`] |
//! | Tell scripts of something | Trigger [`ToScripts`] or [`Hurt`] |
//! | Hear from them | Observe [`FromScripts`], [`Died`] and [`EffectStarted`] |
//! | Hang something on a mob | A child with [`OnLocator`] |
//! | Read or change a mob's health and data | [`Mobs::state`] and [`Mobs::state_mut`] |

mod components;
mod convert;
mod draw;
mod events;
mod host;
mod lifecycle;
mod locators;
mod mobs;
mod movement;
mod plugin;
mod population;
mod tick;

pub use components::{Mob, MobPlayer, OnLocator, OwnMovement};
pub use events::{Died, EffectStarted, FromScripts, Hurt, ToScripts};
pub use mobs::Mobs;
pub use mobsmith;
pub use plugin::{MobSystems, MobsmithPlugin};

/// Compiles the Rust on the plugin's page.
#[cfg(doctest)]
#[allow(rustdoc::invalid_codeblock_attributes, reason = "its Lua blocks name their files")]
#[doc = include_str!("../../../../docs/bevy.md")]
struct BevyPage;
