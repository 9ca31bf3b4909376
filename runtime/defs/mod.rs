//! Assets, entity types and their renderers, as data, and what plays their clips.

mod assets;
mod behaviour;
pub(crate) mod client;
mod clip_player;
mod entity;
mod entity_type;
mod look;
mod material;
mod renderer;
mod setting;

pub(crate) use assets::{Assets, BlockLook, NO_NAME};
pub(crate) use behaviour::{Behaviour, Callback, Filter, GoalDef, Handlers, Listener, OwnHandlers, State};
pub(crate) use clip_player::{ClipMoment, ClipPlayer};
pub use entity::Spawning;
pub(crate) use entity::{CommandDef, EntityDef, EntityOptions, Projectile};
pub(crate) use entity_type::Appearance;
pub use entity_type::{EntityType, RestPart};
pub(crate) use look::{Anchor, Look, LookProgram, Paint, Pass, PassShape};
pub use material::{AlphaUse, Blend, Material};
pub(crate) use renderer::{
    ARMOR_LAYERS, Dynamic, LayerDef, LayerShape, MaterialDef, Mount, PoseProgramDef, RendererDef,
};
pub use setting::Setting;
pub(crate) use setting::show_value;
