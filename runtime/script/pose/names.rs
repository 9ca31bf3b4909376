//! The results of material functions that are not plain numbers: texture and block ids, and colours as text.
//!
//! A loop writes an id as a small number, which stands for that text for the life of the VM.

use super::plan::{Slot, SlotKind};
use crate::defs::{Assets, NO_NAME};
use crate::diagnostic::Diagnostic;
use crate::id::Id;
use crate::script::sandbox::args;
use crate::script::sandbox::errors::diagnose;
use crate::script::sandbox::raise::{raise, refuse};
use mlua::{Function, Lua, Result, Table, Value};
use parking_lot::Mutex;
use std::sync::Arc;

const MAX_NAMES: usize = 65_536;

#[derive(Clone, Default)]
pub struct Names(Arc<Mutex<Vec<Name>>>);

struct Name {
    id: Id,
    /// What it means as a texture and as a block, once asked.
    meanings: [Option<f32>; 2],
}

impl Names {
    /// The number that stands for an id from now on. `None` past the limit.
    pub fn add(&self, id: Id) -> Option<usize> {
        let mut names = self.0.lock();
        (names.len() < MAX_NAMES).then(|| {
            names.push(Name { id, meanings: [None; 2] });
            names.len()
        })
    }

    /// The loop's `intern` and `coerce`. Each takes the index of a slot, and what that slot's function returned.
    pub fn functions(&self, lua: &Lua, slots: &[Slot], state: &Table) -> Result<(Function, Function)> {
        let (numbers, colours): (Table, Table) = (state.raw_get("names")?, state.raw_get("colours")?);
        let slots: Arc<[_]> = slots.iter().map(|slot| (slot.kind, slot.span.clone())).collect();
        let (names, interned_slots) = (self.clone(), slots.clone());
        let intern = move |lua: &Lua, (slot, name): (usize, Value)| {
            let span = interned_slots.get(slot).and_then(|(_, span)| span.as_ref());
            let id = args::id(lua, &name, "the id that this function returns")
                .or_else(|e| raise(diagnose(lua, &e).at(span)))?;
            let Some(number) = names.add(id) else {
                return refuse(format!("this renderer's functions have returned more than {MAX_NAMES} different ids"));
            };
            numbers.raw_set(name, number).map(|()| number)
        };
        let coerce = move |lua: &Lua, (slot, value): (usize, Value)| {
            let what = "what this function returns";
            let (kind, span) = slots.get(slot).cloned().unwrap_or((SlotKind::Tint, None));
            let numbers = match kind {
                SlotKind::UvOffset => args::numbers(&value, what).map(|[u, v]| [u, v, 0.0, 0.0]),
                _ => args::colour(&value, what),
            };
            let list = lua.create_sequence_from(numbers.or_else(|error| raise(diagnose(lua, &error).at(&span)))?)?;
            if value.is_string() {
                colours.raw_set(value, &list)?;
            }
            Ok(list)
        };
        Ok((lua.create_function(intern)?, lua.create_function(coerce)?))
    }

    /// Call when the assets have changed.
    pub fn forget(&self) {
        self.0.lock().iter_mut().for_each(|name| name.meanings = [None; 2]);
    }

    /// Turns the numbers that a slot wrote into texture handles or indices of blocks, and nil into [`NO_NAME`].
    pub fn resolve(&self, slot: &Slot, column: &mut [f32], assets: &Assets, warnings: &mut Vec<Diagnostic>) {
        let is_block = match slot.kind {
            SlotKind::Texture | SlotKind::GetTexture | SlotKind::Armor(_) => false,
            SlotKind::Block => true,
            _ => return,
        };
        let mut names = self.0.lock();
        for value in column {
            *value = match names.get_mut((*value as usize).wrapping_sub(1)) {
                None => NO_NAME,
                Some(Name { id, meanings }) => *meanings[usize::from(is_block)].get_or_insert_with(|| {
                    let span = slot.span.as_ref();
                    let index = if is_block {
                        assets.block_index(id, span, warnings)
                    } else {
                        assets.textures.find_or_warn(id, span, warnings).index()
                    };
                    index as f32
                }),
            };
        }
    }
}
