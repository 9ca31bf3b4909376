//! What scripts register. A script's part of it counts only once the whole file has run.

use crate::anim::Clip;
use crate::block::BlockDef;
use crate::defs::{Callback, CommandDef, EntityOptions, Listener, OwnHandlers, RendererDef, Setting};
use crate::diagnostic::{Diagnostic, Span};
use crate::effects::{ParticleDef, Sound};
use crate::id::Id;
use crate::texture::Texture;
use mlua::{Function, Table};
use std::sync::Arc;

/// Plain data, in order of registration.
#[derive(Default)]
pub struct Registrations {
    pub renderers: Vec<RendererDef>,
    pub entities: Vec<EntityOptions>,
    pub blocks: Vec<BlockDef>,
    /// One for each of the blocks.
    pub block_handlers: Vec<OwnHandlers>,
    pub listeners: Vec<Listener>,
    pub settings: Vec<Setting>,
    /// Each with the entity type that it is when dropped.
    pub items: Vec<(OwnHandlers, Id)>,
    pub clips: Vec<Arc<Clip>>,
    pub sounds: Vec<(Id, Sound)>,
    pub particles: Vec<ParticleDef>,
    /// sRGB, 0 to 1.
    pub tints: Vec<(Id, [f32; 3])>,
    /// Each channel's exponent.
    pub channels: Vec<(Id, f32)>,
    pub commands: Vec<CommandDef>,
    /// Painted textures.
    pub textures: Vec<Arc<Texture>>,
    pub warnings: Vec<Diagnostic>,
}

impl Registrations {
    pub fn append(&mut self, mut other: Self) {
        self.renderers.append(&mut other.renderers);
        self.entities.append(&mut other.entities);
        self.blocks.append(&mut other.blocks);
        self.block_handlers.append(&mut other.block_handlers);
        self.listeners.append(&mut other.listeners);
        self.settings.append(&mut other.settings);
        self.items.append(&mut other.items);
        self.clips.append(&mut other.clips);
        self.sounds.append(&mut other.sounds);
        self.particles.append(&mut other.particles);
        self.tints.append(&mut other.tints);
        self.channels.append(&mut other.channels);
        self.commands.append(&mut other.commands);
        self.textures.append(&mut other.textures);
        self.warnings.append(&mut other.warnings);
    }
}

/// The registrations of the script that is running.
#[derive(Default)]
pub struct Draft {
    pub registrations: Registrations,
    /// Still Lua tables, since the script may go on changing them.
    pub renderers: Vec<DraftRenderer>,
    /// For each entity that this pack gives a renderer: the index of the first script that does.
    pub renderer_scripts: Arc<foldhash::HashMap<Id, usize>>,
    /// The index of this script among its pack's.
    pub script: usize,
    /// The index that the first of `callbacks` will have in the VM.
    pub first_callback: usize,
    pub callbacks: Vec<Function>,
    /// Places that Lua holds by index.
    pub places: Vec<Option<Span>>,
}

pub struct DraftRenderer {
    pub entity: Id,
    /// Its record in `scripts/core/renderer.lua`.
    pub record: Table,
    pub span: Option<Span>,
}

impl Draft {
    pub fn keep(&mut self, function: Function) -> Callback {
        self.callbacks.push(function);
        Callback { pack: 0, index: self.first_callback + self.callbacks.len() - 1 }
    }
}
