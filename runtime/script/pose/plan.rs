//! What a renderer's loop has to run and collect: its model's callbacks, its material functions, and the pose fields
//! that they use.

use crate::diagnostic::Span;
use crate::model::{FIELD_NAMES, Model, PartPose};
use crate::script::sandbox::args;
use mlua::{Function, Result, Table, Value};
use std::sync::Arc;

/// A function whose result is part of an entity's look.
#[derive(Clone)]
pub struct Slot {
    pub kind: SlotKind,
    pub function: Function,
    pub column: usize,
    /// The column of the condition that it is called under.
    pub when: Option<usize>,
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SlotKind {
    When,
    Texture,
    GetTexture,
    Armor(u32),
    Block,
    Tint,
    Overlay,
    UvOffset,
}

impl SlotKind {
    /// The columns that it writes.
    pub fn width(self) -> usize {
        match self {
            Self::Tint | Self::Overlay => 4,
            Self::UvOffset => 2,
            _ => 1,
        }
    }
}

/// The model whose callbacks a program runs.
pub struct AnimatedModel {
    pub model: Arc<Model>,
    /// Its record in `scripts/core/model.lua`, and that record's list of live fields.
    pub record: Table,
    pub live: Table,
    pub prepare: Option<Function>,
    pub setup: Option<Function>,
    pub advance: Option<Function>,
}

/// A pose field that some callback has used.
pub struct LiveField {
    pub part: usize,
    pub field: usize,
    pub table: Table,
    /// As Lua held it, which is more exact than the model's.
    pub rest: f64,
}

impl LiveField {
    pub fn rest_source(&self) -> String {
        if self.field < PartPose::VISIBLE { format!("{:?}", self.rest) } else { (self.rest != 0.0).to_string() }
    }

    /// What the part holds now, or the value that is no number.
    pub fn value(&self) -> Result<std::result::Result<f32, Value>> {
        // Not a raw read, since a VM that traces keeps the fields behind the metatable.
        Ok(match self.table.get(FIELD_NAMES[self.field])? {
            flag if self.field >= PartPose::VISIBLE => {
                Ok(f32::from(!matches!(flag, Value::Nil | Value::Boolean(false))))
            }
            value => args::as_f64(&value).map(|number| number as f32).ok_or(value),
        })
    }
}
