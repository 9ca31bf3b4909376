//! Writes the Lua loop that runs one renderer's callbacks over a packet of entities.
//!
//! The loop names each field that it moves, so native code needs no lookups by variable key and no inner loops. Its
//! source holds only numbers and names of ours, never a pack's text.

use super::plan::{AnimatedModel, LiveField, Slot, SlotKind};
use crate::host::EntityState;
use crate::host::{Access, Field};
use crate::model::{FIELD_NAMES, PACKET, PartPose};
use bytemuck::{Pod, Zeroable};
use std::collections::BTreeMap;
use std::fmt::Write;

/// Bytes in one column of the loop's output.
pub const COLUMN_BYTES: usize = PACKET * size_of::<f32>();
/// Luau allows a function 200 locals.
const MAX_LOCAL_PARTS: usize = 100;

/// What every callback gets for one entity. The offsets in the loop's source follow this layout.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Inputs {
    /// `time`, `r`, `yRot`, `xRot` and `attackTime`.
    numbers: [f32; 5],
    young: u8,
    riding: u8,
    clips: u16,
    bob: f64,
}

impl From<&EntityState> for Inputs {
    #[inline]
    fn from(entity: &EntityState) -> Self {
        let EntityState { limb_swing, limb_amount, head_yaw, head_pitch, attack_time, .. } = *entity;
        Self {
            numbers: [limb_swing, limb_amount, head_yaw, head_pitch, attack_time],
            young: entity.young.into(),
            riding: entity.riding.into(),
            clips: entity.clips().len().try_into().unwrap_or(u16::MAX),
            bob: entity.exact_age(),
        }
    }
}

pub struct Plan<'a> {
    pub animated: Option<&'a AnimatedModel>,
    pub slots: &'a [Slot],
    /// Their columns follow those of the slots.
    pub live: &'a [LiveField],
    /// The entity fields that are set in advance. Each has a column of doubles after the inputs.
    pub wanted: &'a [Field],
    pub slot_columns: usize,
}

/// Where the columns of wanted fields start in the input buffer.
pub fn wanted_offset(index: usize) -> usize {
    PACKET * (size_of::<Inputs>() + index * size_of::<f64>())
}

fn read_wanted(index: usize) -> String {
    format!("readf64(inputs, i * 8 + {})", wanted_offset(index))
}

fn value_of(index: usize, field: Field) -> String {
    match field.access() {
        Access::Table => format!("data[{}]", read_wanted(index)),
        Access::Flag(..) => format!("{} ~= 0", read_wanted(index)),
        _ => read_wanted(index),
    }
}

macro_rules! line {
    ($out:expr, $($format:tt)*) => {
        writeln!($out, $($format)*).expect("a String accepts any write")
    };
}

impl Plan<'_> {
    /// A chunk that returns `pose(first, last)` and `advance(count, seconds, step)`.
    pub fn source(&self) -> String {
        let mut out = String::from(
            "local core, loop, model, renderer, calls, slots, parts, inputs, out, data, anims, intern, coerce = ...
            local readu8, readu16, readf32, readf64 = buffer.readu8, buffer.readu16, buffer.readf32, buffer.readf64
            local writef32, floor = buffer.writef32, math.floor
            local function reset()\n",
        );
        for live in self.live {
            line!(out, "parts[{}].{} = {}", live.part + 1, FIELD_NAMES[live.field], live.rest_source());
        }
        out += "end\nloop.reset = reset\n";
        self.pose(&mut out);
        if self.animated.is_some_and(|animated| animated.advance.is_some()) {
            self.advance(&mut out);
            out + "return pose, advance"
        } else {
            out + "return pose"
        }
    }

    fn open(&self, out: &mut String, signature: &str) {
        line!(out, "local function {signature}");
        *out += "local inputs, out, slots, parts, data, anims = inputs, out, slots, parts, data, anims
            local posing, entity, names, colours = core.posing, loop.entity, loop.names, loop.colours
            local self = model and model.instance
            local prepare, setup, step = calls.prepare, calls.setup, calls.advance
            posing.grew, posing.unseeded = false, false
            reset()\n";
    }

    fn load(&self, out: &mut String) {
        line!(out, "local at = i * {}\nposing.lane = i", size_of::<Inputs>());
        if self.animated.is_some() {
            *out += "self.attackTime = readf32(inputs, at + 16)
                self.young, self.riding = readu8(inputs, at + 20) ~= 0, readu8(inputs, at + 21) ~= 0\n";
        }
        for (index, field) in self.wanted.iter().enumerate() {
            match field {
                Field::Anim => line!(out, "local place = {}", read_wanted(index)),
                _ => line!(out, "local e{index} = {} entity.{} = e{index}", value_of(index, *field), field.name()),
            }
        }
    }

    /// A field that is set in advance is a plain member of `entity`, so a write to it can only be found afterwards.
    fn refuse_writes(&self, out: &mut String) {
        for (index, field) in self.wanted.iter().enumerate().filter(|(_, field)| **field != Field::Anim) {
            // The second test lets a host's NaN pass.
            let name = field.name();
            line!(out, "if entity.{name} ~= e{index} and e{index} == e{index} then core.refuseWrite('{name}') end");
        }
    }

    fn close(&self, out: &mut String) {
        *out += "end\nposing.lane, posing.unseeded = -1, false\n";
        if self.animated.is_some() {
            *out += "core.guardParts(model)\n";
        }
        *out += "end\n";
    }

    /// `pose` returns nothing when it is done, or the lane at which a callback first used a field that it lacks.
    fn pose(&self, out: &mut String) {
        self.open(out, "pose(first, last)");
        let mut locals = BTreeMap::new();
        for live in self.live {
            if locals.len() < MAX_LOCAL_PARTS && locals.insert(live.part, format!("p{}", live.part)).is_none() {
                line!(out, "local p{} = parts[{}]", live.part, live.part + 1);
            }
        }
        *out += "for i = first, last do\n";
        self.load(out);
        if self.wanted.contains(&Field::Anim) {
            *out += "local anim = anims[place] or loop.freshAnim(place) entity.anim = anim\n";
        }
        *out +=
            "local o, time, r, bob = i * 4, readf32(inputs, at), readf32(inputs, at + 4), readf64(inputs, at + 24)\n";
        if let Some(animated) = self.animated {
            *out += "local clips = readu16(inputs, at + 22) if clips ~= 0 then core.applyHostClips(model, clips) end\n";
            if animated.prepare.is_some() {
                *out += "prepare(self, entity, time, r, bob - floor(bob))\n";
            }
            if animated.setup.is_some() {
                *out += "setup(self, time, r, bob, readf32(inputs, at + 8), readf32(inputs, at + 12), entity)\n";
            }
        }
        self.slots(out);
        for (column, live) in (self.slot_columns..).zip(self.live) {
            let part = locals.get(&live.part).cloned().unwrap_or_else(|| format!("parts[{}]", live.part + 1));
            let field = format!("{part}.{}", FIELD_NAMES[live.field]);
            let value =
                if live.field < PartPose::VISIBLE { field.clone() } else { format!("if {field} then 1 else 0") };
            line!(out, "writef32(out, o + {}, {value}) {field} = {}", column * COLUMN_BYTES, live.rest_source());
        }
        self.refuse_writes(out);
        if self.wanted.contains(&Field::Anim) {
            *out += "if entity.anim ~= anim then core.refuseWrite('anim') end\n";
        }
        *out += "if posing.grew then return i end\n";
        self.close(out);
    }

    /// Each result has a local of its own. Native code takes a reused local to hold what it held before, and leaves the
    /// rest of the loop to the interpreter when it does not.
    fn slots(&self, out: &mut String) {
        for (index, slot) in self.slots.iter().enumerate() {
            let (call, at) = (format!("slots[{}]", index + 1), |offset| (slot.column + offset) * COLUMN_BYTES);
            match slot.when {
                Some(when) => line!(out, "if readf32(out, o + {}) ~= 0 then", when * COLUMN_BYTES),
                None => *out += "do\n",
            }
            match slot.kind {
                SlotKind::GetTexture => line!(out, "local v = {call}(renderer, entity)"),
                SlotKind::Armor(layer) => line!(out, "local v = {call}(renderer, entity, {layer}, bob - floor(bob))"),
                _ => line!(out, "local v = {call}(entity, bob)"),
            }
            match slot.kind {
                SlotKind::When => line!(out, "writef32(out, o + {}, if v then 1 else 0)", at(0)),
                SlotKind::Tint | SlotKind::Overlay | SlotKind::UvOffset => {
                    let needed = slot.kind.width().min(3);
                    let valid: Vec<_> = (1..=needed).map(|n| format!("type(v[{n}]) == 'number'")).collect();
                    line!(out, "if not (type(v) == 'table' and {}) then", valid.join(" and "));
                    let nothing = if slot.kind == SlotKind::Tint { "white" } else { "zeros" };
                    line!(out, "v = if v then colours[v] or coerce({index}, v) else loop.{nothing} end");
                    for offset in 0..slot.kind.width() {
                        // Reading past the end of a list is slow.
                        let value = if offset < 3 { &format!("v[{}]", offset + 1) } else { "#v > 3 and v[4] or 1" };
                        line!(out, "writef32(out, o + {}, {value})", at(offset));
                    }
                }
                _ => line!(out, "writef32(out, o + {}, if v then names[v] or intern({index}, v) else 0)", at(0)),
            }
            *out += "end\n";
        }
    }

    fn advance(&self, out: &mut String) {
        self.open(out, "advance(count, seconds, turn)");
        *out += "for i = 0, count - 1 do\n";
        self.load(out);
        *out += "entity.anim, posing.unseeded = anims[place] or {}, turn
            step(self, entity, seconds)
            anims[place] = entity.anim\n";
        self.refuse_writes(out);
        self.close(out);
    }
}
