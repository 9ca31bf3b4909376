//! Runs one renderer's drawing callbacks for a packet of entities, in one call into Lua.

use super::drawn::drawn;
use super::generate::{COLUMN_BYTES, Inputs, Plan, wanted_offset};
use super::names::Names;
use super::plan::{AnimatedModel, LiveField, Slot};
use super::table_cache::TableCache;
use crate::defs::Assets;
use crate::diagnostic::{Diagnostic, Span};
use crate::host::Field;
use crate::host::{Crowd, TimeStep};
use crate::model::{Column, FIELD_COUNT, FIELD_NAMES, Model, PACKET, PosePacket};
use crate::script::sandbox::code::Bytecode;
use crate::script::sandbox::errors::{bad_pose_value, start_of};
use crate::script::sandbox::hints::line_that_sets;
use crate::script::sandbox::raise::refuse;
use crate::script::sandbox::{args, native_code};
use crate::value::widen;
use mlua::{Buffer, Function, IntoLuaMulti, Lua, Result, Table, Value};
use std::io::{Read, Seek, SeekFrom};

pub struct PoseProgram {
    index: usize,
    renderer: Table,
    animated: Option<AnimatedModel>,
    slots: Vec<Slot>,
    span: Option<Span>,
    live: Vec<LiveField>,
    pub names: Names,
    /// Made on first use, and made again whenever callbacks turn out to need more.
    written: Option<Loop>,
}

struct Loop {
    state: Table,
    /// Each entity's `anim`, by its id.
    anims: TableCache,
    /// The turn that last advanced them.
    turn: u32,
    wanted_bits: u64,
    wanted: Vec<Field>,
    inputs: Buffer,
    out: Buffer,
    pose: Function,
    advance: Option<Function>,
}

fn read_column(buffer: &Buffer, index: usize, into: &mut [f32]) {
    let mut cursor = buffer.clone().cursor();
    let read = cursor
        .seek(SeekFrom::Start((index * COLUMN_BYTES) as u64))
        .and_then(|_| cursor.read_exact(bytemuck::cast_slice_mut(into)));
    read.expect("the buffer was made with this column");
}

fn scatter(values: &[f32], lanes: &[u16], column: &mut Column) {
    lanes.iter().zip(values).for_each(|(&lane, value)| column[usize::from(lane)] = *value);
}

fn all_finite(values: &[f32]) -> bool {
    // No early exit, so that it vectorises.
    values.iter().fold(true, |all, value| all & value.is_finite())
}

impl PoseProgram {
    pub fn new(
        index: usize,
        renderer: Table,
        animated: Option<AnimatedModel>,
        slots: Vec<Slot>,
        span: Option<Span>,
    ) -> Self {
        Self { index, renderer, animated, slots, span, live: Vec::new(), names: Names::default(), written: None }
    }

    pub fn renderer(&self) -> &Table {
        &self.renderer
    }

    pub fn animated(&self) -> Option<&AnimatedModel> {
        self.animated.as_ref()
    }

    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    /// Where its first callback starts. `None` for a renderer that has none.
    pub fn start(&self, lua: &Lua) -> Option<Span> {
        self.callback_starts(lua).into_iter().chain(self.slots.iter().filter_map(|slot| slot.span.clone())).next()
    }

    fn slot_columns(&self) -> usize {
        self.slots.last().map_or(0, |slot| slot.column + slot.kind.width())
    }

    /// Rewrites the loop if it is out of date. Output so far is kept.
    fn update(&mut self, lua: &Lua, core: &Table) -> Result<&mut Loop> {
        let advances = self.animated.as_ref().is_some_and(|animated| animated.advance.is_some());
        let wanted_bits = drawn(lua).wanted(self.index) | u64::from(advances) << Field::Anim as u32;
        let live_count = self.animated.as_ref().map_or(0, |animated| animated.live.raw_len());
        if self.written.as_ref().is_none_or(|old| old.wanted_bits != wanted_bits) || live_count != self.live.len() {
            self.read_new_live_fields()?;
            let new = self.write_loop(lua, core, wanted_bits)?;
            self.written = Some(match self.written.take() {
                Some(old) => Loop { anims: old.anims, turn: old.turn, ..new },
                None => new,
            });
        }
        Ok(self.written.as_mut().expect("it was just made"))
    }

    fn read_new_live_fields(&mut self) -> Result<()> {
        let Some(animated) = &self.animated else { return Ok(()) };
        for entry in animated.live.sequence_values::<Table>().skip(self.live.len()) {
            let entry = entry?;
            let (part, field): (usize, usize) = (entry.raw_get("index")?, entry.raw_get("field")?);
            let rest: Value = entry.raw_get("rest")?;
            let rest = args::as_f64(&rest).unwrap_or(f64::from(rest == Value::Boolean(true)));
            if part > animated.model.root() || field >= FIELD_COUNT {
                return refuse("this model's parts have been tampered with");
            }
            self.live.push(LiveField { part, field, table: entry.raw_get("part")?, rest });
        }
        Ok(())
    }

    fn write_loop(&self, lua: &Lua, core: &Table, wanted_bits: u64) -> Result<Loop> {
        let animated = self.animated.as_ref();
        let record = animated.map(|animated| &animated.record);
        let state = match &self.written {
            Some(old) => old.state.clone(),
            None => core
                .raw_get::<Function>("newLoop")?
                .call((self.index, record.filter(|_| animated.is_some_and(|p| p.advance.is_some()))))?,
        };
        let wanted: Vec<_> =
            Field::in_lua().map(|(_, field)| field).filter(|field| wanted_bits >> *field as u32 & 1 != 0).collect();
        let entity: Table = state.raw_get("entity")?;
        wanted.iter().try_for_each(|field| entity.raw_set(field.name(), false))?;

        let slot_columns = self.slot_columns();
        let inputs = lua.create_buffer_with_capacity(wanted_offset(wanted.len()))?;
        let out = lua.create_buffer_with_capacity((slot_columns + self.live.len()) * COLUMN_BYTES)?;
        if let Some(old) = &self.written {
            out.write_bytes(0, &old.out.to_vec());
        }
        let calls = lua.create_table()?;
        if let Some(animated) = animated {
            calls.raw_set("prepare", animated.prepare.as_ref())?;
            calls.raw_set("setup", animated.setup.as_ref())?;
            calls.raw_set("advance", animated.advance.as_ref())?;
        }
        let slots = lua.create_sequence_from(self.slots.iter().map(|slot| &slot.function))?;
        let parts = lua.create_table_with_capacity(self.live.iter().map(|live| live.part + 1).max().unwrap_or(0), 0)?;
        self.live.iter().try_for_each(|live| parts.raw_set(live.part + 1, &live.table))?;
        let (intern, coerce) = self.names.functions(lua, &self.slots, &state)?;
        let (data, anims) = (drawn(lua).data_tables(), state.raw_get::<Table>("anims")?);

        let source = Plan { animated, slots: &self.slots, live: &self.live, wanted: &wanted, slot_columns }.source();
        let chunk = Bytecode::compile(&source).map_err(mlua::Error::runtime)?.load(lua, "core/loop", None)?;
        let name = format!("core/loop {}", self.index);
        if self.written.is_some() {
            native_code::cancel(lua, &name);
        }
        native_code::queue(lua, &name, &chunk);
        let shared =
            (core, &state, record, &self.renderer, calls, slots, parts, &inputs, &out, data, &anims, intern, coerce);
        let (pose, advance) = chunk.call(shared.into_lua_multi(lua)?)?;
        Ok(Loop { state, anims: TableCache::new(anims), turn: 0, wanted_bits, wanted, inputs, out, pose, advance })
    }

    pub fn pose(&mut self, lua: &Lua, core: &Table, crowd: Crowd) -> Result<()> {
        let (mut first, mut known) = (0, usize::MAX);
        loop {
            self.update(lua, core)?.write_inputs(lua, crowd)?;
            self.catch_up(known, first)?;
            known = self.live.len();
            let written = self.written.as_ref().expect("`update` made it");
            match written.pose.call::<Option<usize>>((first, crowd.len() as i64 - 1))? {
                Some(stopped) => first = stopped + 1,
                None => return Ok(()),
            }
        }
    }

    /// Fills the columns of fields that the entity before `next` was the first to use. Its callback is not run again.
    fn catch_up(&self, known: usize, next: usize) -> Result<()> {
        let (Some(written), Some(lane)) = (&self.written, next.checked_sub(1)) else { return Ok(()) };
        for (column, live) in (self.slot_columns()..).zip(&self.live).skip(known) {
            let mut values = [live.rest as f32; PACKET];
            values[lane] = live.value()?.map_err(|_| mlua::Error::runtime("a pose value is not a number"))?;
            written.out.write_bytes(column * COLUMN_BYTES, bytemuck::cast_slice(&values));
        }
        Ok(())
    }

    fn callback_starts(&self, lua: &Lua) -> Vec<Span> {
        let callbacks =
            self.animated.iter().flat_map(|animated| [&animated.setup, &animated.prepare, &animated.advance]);
        callbacks.flatten().filter_map(|callback| start_of(lua, callback)).collect()
    }

    /// Points at the line that most likely wrote a bad value, which the loop only meets afterwards.
    fn blame(&self, lua: &Lua, live: &LiveField, value: &str) -> Diagnostic {
        let animated = self.animated.as_ref().expect("only a model has live fields");
        let name = animated.model.def.parts.get(live.part).map(|part| part.name.as_str());
        let field = FIELD_NAMES[live.field];
        let starts = self.callback_starts(lua);
        let find = |text: String| {
            starts.iter().find_map(|start| {
                let found = start.bytes().start + start.file.text[start.bytes().start..].find(&text)?;
                Some(Span::line(&start.file, start.file.line_of(found)))
            })
        };
        let line = find(format!("{}.{field}", name.unwrap_or(")"))).or_else(|| find(format!(".{field}")));
        let part = name.map_or("the root part".into(), |name| format!("the part `{name}`"));
        bad_pose_value(&part, field, value).at(&self.span).at(starts.first()).at(&line)
    }

    /// Gives a place to an error that the loop itself raised.
    pub fn explain(&self, lua: &Lua, error: Diagnostic) -> Diagnostic {
        if error.file().is_some() {
            return error;
        }
        if let Some((field, _)) = error.message().strip_prefix('`').and_then(|rest| rest.split_once("` cannot be set"))
        {
            let slots = self.slots.iter().filter_map(|slot| slot.span.clone());
            let mut starts = self.callback_starts(lua).into_iter().chain(slots);
            let name = field.trim_start_matches("entity.");
            let line = starts.find_map(|start| line_that_sets(&start, field).or_else(|| line_that_sets(&start, name)));
            return error.at(&self.span).at(&line);
        }
        let bad = self.live.iter().find_map(|live| Some((live, live.value().ok()?.err()?)));
        match bad {
            Some((live, value)) => self.blame(lua, live, &args::describe(&value)),
            None => error.at(&self.span).at(self.callback_starts(lua).first()),
        }
    }

    /// Copies the last run's pose into `packet`: into these lanes of it, when that run was for only some.
    pub fn collect(
        &self,
        lua: &Lua,
        (model, packet): (&Model, &mut PosePacket),
        lanes: Option<&[u16]>,
    ) -> std::result::Result<(), Diagnostic> {
        let (Some(written), count) = (&self.written, lanes.map_or(packet.count(), <[u16]>::len)) else { return Ok(()) };
        let mut column = [0.0; PACKET];
        for (index, live) in (self.slot_columns()..).zip(&self.live).filter(|(_, live)| live.part <= model.root()) {
            let column = &mut column[..count];
            read_column(&written.out, index, column);
            if !all_finite(column) {
                let bad = column.iter().find(|value| !value.is_finite()).copied().unwrap_or(f32::NAN);
                return Err(self.blame(lua, live, &bad.to_string()));
            }
            match lanes {
                Some(lanes) => scatter(column, lanes, packet.column_mut(model, live.part, live.field)),
                // A field that is only read, or seldom written, then costs the matrices nothing.
                None => packet.set_unless_at_rest(model, live.part, live.field, column),
            }
        }
        Ok(())
    }

    /// The same for what its material functions gave, for `count` entities.
    pub fn collect_looks(
        &self,
        looks: &mut [Column],
        count: usize,
        lanes: Option<&[u16]>,
    ) -> std::result::Result<(), Diagnostic> {
        let Some(written) = &self.written else { return Ok(()) };
        let values = &mut [0.0; PACKET][..count];
        for slot in &self.slots {
            for (index, column) in looks.iter_mut().enumerate().skip(slot.column).take(slot.kind.width()) {
                read_column(&written.out, index, values);
                if !all_finite(values) {
                    let error = Diagnostic::error("this function returned a number that is not finite");
                    return Err(error.at(&self.span).at(&slot.span));
                }
                match lanes {
                    Some(lanes) => scatter(values, lanes, column),
                    None => column[..count].copy_from_slice(values),
                }
            }
        }
        Ok(())
    }

    /// Turns the numbers that stand for ids in `looks` into textures and blocks.
    pub fn resolve_names(&self, looks: &mut [Column], count: usize, assets: &Assets, warnings: &mut Vec<Diagnostic>) {
        self.slots.iter().for_each(|slot| self.names.resolve(slot, &mut looks[slot.column][..count], assets, warnings));
    }

    pub fn advance(&mut self, lua: &Lua, core: &Table, crowd: Crowd, step: TimeStep) -> Result<()> {
        let TimeStep { seconds, turn } = step;
        let written = self.update(lua, core)?;
        written.begin_turn(turn);
        written.write_inputs(lua, crowd)?;
        written.advance.as_ref().map_or(Ok(()), |advance| advance.call((crowd.len(), widen(seconds), turn)))
    }

    /// Each entity's id, and its `anim`.
    pub fn anims(&self) -> impl Iterator<Item = Result<(u64, Value)>> {
        self.written.iter().flat_map(|written| written.anims.entries())
    }

    /// One entity's `anim`, or false.
    pub fn anim(&self, id: u64) -> Result<Value> {
        self.written.as_ref().map_or(Ok(Value::Boolean(false)), |written| written.anims.get(id))
    }

    /// Replaces one entity's `anim`, as though `turn` had left it so.
    pub fn set_anim(&mut self, lua: &Lua, core: &Table, turn: u32, id: u64, anim: Value) -> Result<()> {
        let written = self.update(lua, core)?;
        written.begin_turn(turn);
        let place = written.anims.place(id, || Ok(Value::Boolean(false)))?;
        written.anims.table.raw_set(place, anim)
    }

    /// The turn that last advanced them.
    pub fn turn(&self) -> u32 {
        self.written.as_ref().map_or(0, |written| written.turn)
    }

    /// Replaces every `anim`, as though `turn` had left them so.
    pub fn set_anims(&mut self, lua: &Lua, core: &Table, turn: u32, anims: Vec<(u64, Value)>) -> Result<()> {
        let written = self.update(lua, core)?;
        written.turn = turn;
        written.anims.begin_era();
        written.anims.sweep()?;
        anims.into_iter().try_for_each(|(id, anim)| written.anims.place(id, || Ok(anim)).map(drop))
    }

    pub fn end_turn(&mut self, turn: u32) -> Result<bool> {
        let Some(written) = &mut self.written else { return Ok(false) };
        written.begin_turn(turn);
        written.anims.sweep().map(|()| !written.anims.is_empty())
    }
}

impl Loop {
    fn begin_turn(&mut self, turn: u32) {
        if std::mem::replace(&mut self.turn, turn) != turn {
            self.anims.begin_era();
        }
    }

    fn write_inputs(&mut self, lua: &Lua, crowd: Crowd) -> Result<()> {
        let mut inputs = [Inputs::default(); PACKET];
        inputs.iter_mut().zip(crowd.iter()).for_each(|(slot, entity)| *slot = entity.into());
        self.inputs.write_bytes(0, bytemuck::cast_slice(&inputs[..crowd.len()]));
        let (mut column, mut drawn) = ([0.0; PACKET], drawn(lua));
        for (index, field) in self.wanted.iter().enumerate() {
            let mut lanes = column.iter_mut().zip(crowd.iter());
            match field {
                Field::Data => lanes
                    .try_for_each(|(slot, entity)| drawn.place_of(lua, &entity.data).map(|at| *slot = at.into()))?,
                Field::Anim => lanes.try_for_each(|(slot, entity)| {
                    self.anims.place(entity.id, || Ok(Value::Boolean(false))).map(|at| *slot = at.into())
                })?,
                _ => {
                    let access = field.access();
                    lanes.for_each(|(slot, entity)| *slot = access.as_f64(entity));
                }
            }
            self.inputs.write_bytes(wanted_offset(index), bytemuck::cast_slice(&column[..crowd.len()]));
        }
        Ok(())
    }
}
