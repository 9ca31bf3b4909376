//! What `Entities.define` and `Commands.register` say.

use crate::diagnostic::Span;
use crate::id::Id;
use crate::value::EntityData;

#[derive(Clone, Debug)]
pub(crate) struct EntityDef {
    pub id: Id,
    /// Blocks. `None` takes it from the model.
    pub width: Option<f32>,
    pub height: Option<f32>,
    pub health: f32,
    /// Blocks a tick.
    pub speed: f32,
    /// Multiplies the world's gravity.
    pub gravity: f32,
    pub hidden: bool,
    pub tags: Vec<String>,
    pub data: EntityData,
    /// Indices into the callbacks of the pack's VM.
    pub tick: Option<usize>,
    pub hurt: Option<usize>,
    pub event: Option<usize>,
    pub span: Option<Span>,
}

impl EntityDef {
    pub fn new(id: Id) -> Self {
        Self {
            id,
            width: None,
            height: None,
            health: 20.0,
            speed: 0.08,
            gravity: 1.0,
            hidden: false,
            tags: Vec::new(),
            data: EntityData::default(),
            tick: None,
            hurt: None,
            event: None,
            span: None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct CommandDef {
    pub name: String,
    pub help: String,
    /// An index into the callbacks of the pack's VM.
    pub run: usize,
    pub span: Option<Span>,
}
