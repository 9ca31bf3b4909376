//! Decides whether a renderer runs as a graph or in Lua, and compiles it again when what it was built from has changed.

use super::anims::{Anims, Home, InLua};
use super::lanes::{PacketPorts, Scratch, Target};
use super::stage::Stage;
use super::subset::{Left, Subset};
use crate::expr::Evaluator;
use crate::host::TimeStep;
use crate::model::PACKET;
use crate::script::compile::callbacks::compile;
use crate::script::compile::guards::Guards;
use crate::script::compile::library::Library;
use crate::script::compile::memory::Memory;
use crate::script::compile::tracer::{Job, Refusal};
use crate::script::pose::drawn::Drawing;
use crate::script::pose::program::PoseProgram;
use crate::script::sandbox::context::context;
use crate::script::sandbox::guard::TimeLimit;
use crate::script::sandbox::raise::raise;
use crate::value::widen;
#[cfg(feature = "cli")]
use crate::{
    formats::export::{Formulas, Losses},
    script::compile::formulas::Exporter,
};
use mlua::{Lua, Result, Table, Value};
use std::time::Instant;

/// Values that one text, key or clip's name may be made from.
const MAX_SEEN: usize = 64;
/// Times that a renderer is compiled again because a script changed a table, and the steps of all its compilations.
const MAX_CHANGES: usize = 32;
const MAX_TOTAL_STEPS: usize = 1_000_000;
/// Past this, the texts of entities that have gone are dropped, by starting afresh.
const MAX_TEXT_BYTES: usize = 8 << 20;

/// What the renderers of one VM share.
#[derive(Default)]
pub struct Shared {
    library: Option<Library>,
    evaluator: Evaluator,
    scratch: Box<Scratch>,
}

/// One call, for one packet.
pub struct Work<'a> {
    pub lua: &'a Lua,
    pub core: &'a Table,
    pub program: &'a mut PoseProgram,
    pub shared: &'a mut Shared,
    pub drawing: Drawing<'a>,
    /// Whether a script of this VM is waiting for the pose, and so may have changed anything.
    pub is_nested: bool,
    pub limit: TimeLimit,
}

struct Ready {
    advance: Stage,
    pose: Stage,
    guards: Guards,
    /// How often scripts had run in the VM when the guards were last checked.
    checked_at: u64,
    anims: Anims,
}

#[derive(Default)]
pub struct CompiledRenderer {
    /// While there is none, the Lua loop holds every `anim`.
    ready: Option<Box<Ready>>,
    pub refusal: Option<Refusal>,
    memory: Memory,
    /// The revision of the assets that it was compiled against.
    assets: u64,
    changes: usize,
    steps: usize,
    /// The bytes of text that it held when it last started afresh.
    first_text_bytes: usize,
}

impl Work<'_> {
    fn in_lua(&mut self) -> InLua<'_> {
        InLua { lua: self.lua, core: self.core, program: self.program }
    }

    fn advances(&self) -> bool {
        self.program.animated().is_some_and(|animated| animated.advance.is_some())
    }

    fn left(&self) -> Left {
        let failed = &self.shared.scratch.failed[..self.drawing.crowd.len()];
        // No early exit, so that it vectorises.
        let has_any = failed.iter().fold(false, |any, failed| any | failed);
        if has_any { Left::Some(Subset::new(self.drawing.crowd, |lane| failed[lane])) } else { Left::Nothing }
    }
}

impl CompiledRenderer {
    /// Compiles it if that is due. False when it stays in Lua.
    pub fn update(&mut self, work: &mut Work) -> Result<bool> {
        let revision = work.drawing.assets.revision;
        let has_new_assets = std::mem::replace(&mut self.assets, revision) != revision;
        let has_too_much_text = self.memory.texts.bytes > MAX_TEXT_BYTES.max(2 * self.first_text_bytes);
        if has_too_much_text && self.ready.is_some() {
            self.leave_to_lua(work)?;
            *self = Self { assets: self.assets, ..Self::default() };
        } else if has_new_assets && self.memory.uses_assets {
            (self.refusal, self.steps) = (None, 0);
            return self.compile(work);
        }
        let Some(ready) = &mut self.ready else { return Ok(self.refusal.is_none() && self.compile(work)?) };
        let runs = context(work.lua).runs;
        let is_unchanged = std::mem::replace(&mut ready.checked_at, runs) == runs && !work.is_nested;
        if is_unchanged || ready.guards.refresh(work.core, &mut self.memory)? {
            return Ok(true);
        }
        self.changes += 1;
        if self.changes > MAX_CHANGES {
            return self
                .give_up(work, format!("the tables that it reads have changed shape more than {MAX_CHANGES} times"));
        }
        self.compile(work)
    }

    fn compile(&mut self, work: &mut Work) -> Result<bool> {
        if context(work.lua).env.settings.never_compiles {
            return self.give_up(work, "compiling is switched off".into());
        } else if self.steps > MAX_TOTAL_STEPS {
            return self.give_up(work, format!("compiling it again and again took more than {MAX_TOTAL_STEPS} steps"));
        }
        let library = match &mut work.shared.library {
            Some(library) => library,
            none => none.insert(Library::new(work.lua)?),
        };
        let (lua, core, assets, memory) = (work.lua, work.core, work.drawing.assets, &mut self.memory);
        let compiled = match compile(Job { lua, core, assets, program: work.program, library, memory }) {
            Ok(compiled) => compiled,
            Err(refusal) => {
                self.refusal = Some(refusal);
                return self.leave_to_lua(work).map(|()| false);
            }
        };
        let mut anims = match self.ready.take() {
            Some(old) => old.anims,
            None => Anims::adopt(work.program, memory).inspect(|_| self.first_text_bytes = memory.texts.bytes)?,
        };
        anims.make_room_for_keys(memory.anim_keys.len());
        let [advance, pose] =
            [&compiled.advance, &compiled.pose].map(|own| Stage::new(&compiled.graph, &compiled.inputs, own));
        self.steps += compiled.steps;
        self.ready =
            Some(Box::new(Ready { advance, pose, guards: compiled.guards, checked_at: context(lua).runs, anims }));
        Ok(true)
    }

    /// Adds its callbacks to an export's formulas. The inner error says why it cannot.
    #[cfg(feature = "cli")]
    pub fn export(
        &mut self,
        work: &mut Work,
        (formulas, first_column): (&mut Formulas, usize),
        losses: &mut Losses,
    ) -> Result<std::result::Result<(), String>> {
        let (lua, core, assets) = (work.lua, work.core, work.drawing.assets);
        let (true, Some(library)) = (self.update(work)?, &mut work.shared.library) else {
            return Ok(Err(self.refusal.as_ref().map(|refusal| refusal.reason.clone()).unwrap_or_default()));
        };
        let compiled = compile(Job { lua, core, assets, program: work.program, library, memory: &mut self.memory });
        Ok(compiled.map_err(|refusal| refusal.reason).and_then(|compiled| {
            let (memory, slots) = (&mut self.memory, work.program.slots());
            Exporter { lua, assets, compiled: &compiled, memory, slots, losses }.export(formulas, first_column)
        }))
    }

    fn give_up(&mut self, work: &mut Work, reason: String) -> Result<bool> {
        self.refusal = Some(Refusal { reason, span: None });
        self.leave_to_lua(work).map(|()| false)
    }

    fn leave_to_lua(&mut self, work: &mut Work) -> Result<()> {
        self.ready.take().map_or(Ok(()), |ready| ready.anims.evict(work.in_lua(), &self.memory))
    }

    /// Runs `advance` when it is given seconds, and otherwise poses. The rows of `anim` have been found. False when
    /// the renderer turns out to belong in Lua.
    fn evaluate(&mut self, work: &mut Work, seconds: Option<f64>, target: &mut Target) -> Result<bool> {
        let (crowd, advances) = (work.drawing.crowd, work.advances());
        while let Some(Ready { advance, pose, guards, anims, .. }) = self.ready.as_deref_mut() {
            let Shared { evaluator, scratch, .. } = &mut *work.shared;
            let (stage, texts) = (if seconds.is_some() { advance } else { pose }, &mut self.memory.texts);
            // A host's clips go on before the callbacks, and may drive any field.
            let has_clips = seconds.is_none() && work.program.animated().is_some();
            crowd.mark_by_extras(&mut scratch.failed, |entity| has_clips && !entity.clips().is_empty());
            for (failed, &row) in scratch.failed[..crowd.len()].iter_mut().zip(&scratch.rows).filter(|_| advances) {
                let home = anims.headers[row].home;
                *failed |= home == Home::Lua || home == Home::Nowhere && seconds.is_none();
            }
            stage.data.gather(crowd, texts, &mut scratch.data);
            scratch.held.resize(scratch.held.len().max(stage.outputs.len()), [0.0; PACKET]);
            let (lua, drawing, inputs, outputs) = (work.lua, work.drawing, &stage.inputs[..], &stage.outputs[..]);
            let (seconds, variables) = (seconds.unwrap_or(0.0), &guards.values[..]);
            let deadline = Instant::now().checked_add(work.limit.duration);
            let mut lanes = PacketPorts {
                lua,
                drawing,
                seconds,
                deadline,
                is_late: false,
                inputs,
                outputs,
                variables,
                texts,
                anims,
                scratch,
                target,
            };
            evaluator.run(&stage.tape, crowd.len(), &mut lanes);
            if lanes.is_late {
                return raise(work.limit.exceeded());
            }
            let Some(most) = stage.learn(crowd.len(), scratch, &mut self.memory) else { return Ok(true) };
            if let Some((model, packet)) = &mut target.pose {
                packet.begin(model, crowd.len());
            }
            if most > MAX_SEEN {
                return self
                    .give_up(work, format!("it makes a text or a key from more than {MAX_SEEN} different values"));
            }
            self.compile(work)?;
        }
        Ok(false)
    }

    /// With no turn, it only gives entities their first state.
    fn step(&mut self, work: &mut Work, seconds: f64, turn: Option<u32>) -> Result<bool> {
        let Some(ready) = &mut self.ready else { return Ok(false) };
        ready.anims.find(work.drawing.crowd, turn, &mut work.shared.scratch.rows);
        let is_compiled = self.evaluate(work, Some(seconds), &mut Target::default())?;
        if let Some(ready) = &mut self.ready {
            ready.advance.keep_anims(work.drawing.crowd.len(), &work.shared.scratch, &mut ready.anims);
        }
        Ok(is_compiled)
    }

    pub fn advance(&mut self, work: &mut Work, TimeStep { seconds, turn }: TimeStep) -> Result<Left> {
        Ok(if self.update(work)? && self.step(work, widen(seconds), Some(turn))? { work.left() } else { Left::All })
    }

    /// An entity that is drawn before its first `advance` gets fresh state, advanced by zero.
    fn find_anims(&mut self, work: &mut Work) -> Result<()> {
        let (Some(ready), crowd) = (&mut self.ready, work.drawing.crowd) else { return Ok(()) };
        ready.anims.find(crowd, None, &mut work.shared.scratch.rows);
        let is_new = |lane: usize| ready.anims.headers[work.shared.scratch.rows[lane]].home == Home::Nowhere;
        if (0..crowd.len()).any(is_new) {
            let (new, rows) = (Subset::new(crowd, is_new), work.shared.scratch.rows);
            let drawing = new.of(work.drawing);
            self.step(&mut Work { program: work.program, shared: work.shared, drawing, ..*work }, 0.0, None)?;
            work.shared.scratch.rows = rows;
        }
        Ok(())
    }

    /// Material functions' ids are left as the numbers that the Lua loop would have written.
    pub fn pose(&mut self, work: &mut Work, target: &mut Target) -> Result<Left> {
        if self.update(work)? && work.advances() {
            self.find_anims(work)?;
        }
        let (true, Some(ready)) = (self.evaluate(work, None, target)?, &mut self.ready) else { return Ok(Left::All) };
        let (count, scratch) = (work.drawing.crowd.len(), &mut work.shared.scratch);
        ready.pose.read_texts((work.lua, work.program, &self.memory.texts), count, scratch, target);
        let left = work.left();
        if let Left::Some(subset) = &left {
            subset.lanes().iter().for_each(|&lane| ready.pose.clear(lane.into(), target));
        }
        Ok(left)
    }

    /// Call before Lua runs the entities that were left to it.
    pub fn lend_anims(&mut self, work: &mut Work) -> Result<()> {
        let ready = self.ready.as_mut().filter(|_| work.advances());
        ready.map_or(Ok(()), |ready| ready.anims.lend(work.drawing.crowd, work.in_lua(), &self.memory))
    }

    /// Call afterwards.
    pub fn take_back_anims(&mut self, work: &mut Work) -> Result<()> {
        let Some(ready) = self.ready.as_mut().filter(|_| work.advances()) else { return Ok(()) };
        let mut ids = work.drawing.crowd.iter().map(|entity| entity.id);
        ids.try_for_each(|id| ready.anims.take_back(id, &work.program.anim(id)?, &mut self.memory))
    }

    /// Forgets the entities that were not advanced in this turn. False when it holds none.
    pub fn end_turn(&mut self, turn: u32) -> bool {
        self.ready.as_mut().is_some_and(|ready| ready.anims.end_turn(turn))
    }

    /// Each entity's id and `anim`. `None` while the Lua loop holds them.
    pub fn anims(&self, lua: &Lua, program: &PoseProgram) -> Option<impl Iterator<Item = Result<(u64, Value)>>> {
        Some(self.ready.as_ref()?.anims.all(lua, program, &self.memory))
    }

    /// Call when every `anim` of the Lua loop has been replaced.
    pub fn adopt_anims(&mut self, program: &PoseProgram) -> Result<()> {
        let Some(ready) = &mut self.ready else { return Ok(()) };
        Anims::adopt(program, &mut self.memory).map(|anims| ready.anims = anims)
    }
}
