//! What one test acts on, and the Rust half of `scripts/harness/scope.lua`.

use super::arguments::{entries, text};
use super::edits::Edits;
use super::host::{Stage, TestHost};
use super::inputs::{check_inputs, set_input};
use super::{outputs, players, poses};
use crate::defs::Assets;
use crate::diagnostic::Repeats;
use crate::id::resolve_id;
use crate::ledger::Ledger;
use crate::memory::MemoryPool;
use crate::pack::Pack;
use crate::script::{Answer, HostScope, TimeLimit};
use crate::{Diagnostic, Effect, EntityState, Hit, Host, HostError, Id, PlayingClip, Runtime, Shot, Value};
use foldhash::HashSet;
use glam::Vec3;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Every error here is a message for the test's author.
type Reply = Result<Value, String>;

const INPUTS: &str = "the inputs of a pose";

/// What tests on every thread share.
pub(super) struct Rules<'a> {
    pub new_world: &'a (dyn Fn(&Runtime) -> Stage + Sync),
    #[cfg(feature = "cli")]
    pub snapshots: parking_lot::Mutex<super::snapshots::Snapshots>,
    /// For one test, the world's work included.
    pub timeout: Duration,
    /// Restarts the world after every tick.
    pub churn: bool,
}

pub(super) struct TestScope<'a> {
    host: TestHost,
    edits: Edits,
    rules: &'a Rules<'a>,
    started: Instant,
    /// Errors that have been reported elsewhere, or that are in `failures`.
    known: HashSet<u64>,
    /// The load that it started with, whose errors are not the test's.
    first_load: Arc<crate::Content>,
    failures: Vec<Diagnostic>,
    no_gpu: Option<String>,
    /// Whether Lua has reached for the world or the pack at all.
    pub was_used: bool,
}

/// What is left once a test has run.
pub(super) struct Remains {
    /// The errors of callbacks.
    pub problems: Vec<Diagnostic>,
    pub printed: Vec<String>,
    /// Why a snapshot could not be taken.
    pub no_gpu: Option<String>,
    pub host: TestHost,
}

impl HostScope for TestScope<'_> {
    fn host(&mut self) -> &mut dyn Host {
        self.was_used = true;
        self.host.world.host()
    }

    fn assets(&self) -> Arc<Assets> {
        self.host.runtime.assets()
    }

    fn memory(&self) -> MemoryPool {
        self.host.runtime.memory().clone()
    }

    fn ledger(&mut self) -> &mut Ledger {
        self.was_used = true;
        self.host.runtime.ledger()
    }

    fn seed(&self) -> u64 {
        self.host.runtime.seed()
    }

    fn set_state(&mut self, id: u64, name: &str) -> Result<(), Diagnostic> {
        self.host.runtime.scope(self.host.world.host()).set_state(id, name)
    }

    fn spawned(&mut self, id: u64) {
        self.host.runtime.scope(self.host.world.host()).spawned(id);
    }

    fn removed(&mut self, id: u64) {
        self.host.runtime.despawned(self.host.world.host(), id);
    }

    fn locate(&mut self, id: u64, name: &str) -> Option<Vec3> {
        self.host.caught_up();
        self.host.runtime.scope(self.host.world.host()).locate(id, name)
    }

    fn start_effect(&mut self, effect: Effect) {
        self.host.runtime.scope(self.host.world.host()).start_effect(effect);
    }

    fn report(&mut self, problem: Diagnostic) {
        self.host.runtime.report(problem);
    }

    // A test runs outside the packs' VMs, so what it sets off runs at once.

    fn command(&mut self, text: &str) -> Answer<String> {
        self.was_used = true;
        let (reply, steps) = self.host.command(text, &self.edits.pack.manifest.id);
        self.tick(&Value::Number(steps.into())).map_err(HostError::new)?;
        reply
    }

    fn shoot(&mut self, shot: &Shot) -> Answer<Option<Hit>> {
        self.was_used = true;
        self.host.shoot(shot)
    }

    fn settle(&mut self) {
        self.host.settle();
    }

    /// Once its time is up the test's own clock runs again, so that catching the error cannot keep it going.
    fn pauses_deadline(&self) -> bool {
        self.check_time().is_ok()
    }

    fn request(&mut self, name: &str, arguments: &[Value]) -> Result<Value, HostError> {
        self.was_used = true;
        let [first, second] = [0, 1].map(|index| arguments.get(index).unwrap_or(&Value::Nil));
        let path = || text(first, "a path in the pack");
        let reply = self.check_time().and_then(|()| match name {
            "tick" => self.tick(first),
            "pose" => {
                self.state(first, entries(second, INPUTS)?).and_then(|state| poses::pose(self.host.caught_up(), &state))
            }
            "bounds" => self.bounds(first, second),
            "motion" => self.motion(first, second),
            "load" => {
                let player = self.host.load(&self.edits.pack, text(first, "the name of a save")?)?;
                Ok(player.map_or(Value::Nil, |id| Value::Number(id as f64)))
            }
            "snapshot" => self.snapshot(text(first, "a snapshot's name")?, second),
            "read" => self.edits.read(path()?).map(|text| text.map_or(Value::Nil, Value::String)),
            "write" => self.edits.write(path()?, text(second, "what `pack.write` writes")?).map(|()| Value::Nil),
            "remove" => self.edits.remove(path()?).map(|()| Value::Nil),
            "restart" => self.host.restart().map(|()| Value::Nil),
            "reload" => self.reload(),
            "settle" => {
                self.settle();
                Ok(Value::Nil)
            }
            "effects" => Ok(outputs::effects(self.host.take_effects())),
            "hud" => Ok(outputs::hud(&self.host.runtime)),
            _ => players::request(&mut self.host, &self.edits.pack.manifest.id, name, arguments),
        });
        reply.map_err(HostError::new)
    }
}

impl<'a> TestScope<'a> {
    pub fn new(runtime: Runtime, pack: Arc<Pack>, rules: &'a Rules<'a>) -> Self {
        let (first_load, world) = (runtime.content().clone(), (rules.new_world)(&runtime));
        let host = TestHost::new(runtime, world);
        let scope = Self {
            host,
            edits: Edits::new(pack),
            rules,
            started: Instant::now(),
            known: HashSet::default(),
            first_load,
            failures: Vec::new(),
            no_gpu: None,
            was_used: false,
        };
        scope.start_clock();
        scope
    }

    pub fn finish(mut self) -> Remains {
        TimeLimit::lift_from_thread();
        let failures = self.new_errors();
        self.failures.extend(failures);
        let printed = Repeats::fold(self.host.runtime.take_printed().into_iter().map(|line| line.text));
        Remains { problems: self.failures, printed, no_gpu: self.no_gpu, host: self.host }
    }

    fn new_errors(&mut self) -> Vec<Diagnostic> {
        let runtime = &self.host.runtime;
        let old = if Arc::ptr_eq(runtime.content(), &self.first_load) { runtime.load_diagnostics().len() } else { 0 };
        let errors = runtime.diagnostics().skip(old).filter(|problem| problem.is_error());
        errors.filter(|problem| self.known.insert(problem.identity())).cloned().collect()
    }

    /// One tick can outlast the limit by far, so the scripts in it are held to the limit too.
    fn start_clock(&self) {
        TimeLimit { duration: self.rules.timeout, covers: "one test, which `--timeout` sets" }
            .impose_on_thread(self.started);
    }

    fn check_time(&self) -> Result<(), String> {
        let message = || {
            format!("this test was stopped: it ran past the limit of {:?} that `--timeout` sets", self.rules.timeout)
        };
        if self.started.elapsed() > self.rules.timeout { Err(message()) } else { Ok(()) }
    }

    fn tick(&mut self, count: &Value) -> Reply {
        let count = count.as_number().filter(|count| *count >= 0.0 && count.fract() == 0.0);
        for _ in 0..count.ok_or("`world.tick` takes a whole number of ticks, 0 or more")? as u64 {
            self.check_time()?;
            self.host.tick();
            if self.rules.churn {
                self.host.restart()?;
            }
        }
        Ok(Value::Nil)
    }

    /// A copy of an entity, with some of its inputs replaced.
    fn state(&mut self, id: &Value, inputs: Vec<(&str, &Value)>) -> Result<EntityState, String> {
        let state = id.as_number().and_then(|id| self.host.world.host().entity(id as u64));
        let mut state = state.ok_or("this entity has been removed")?.clone();
        let (content, mut clip, mut at) = (self.host.runtime.content(), None, None);
        for (name, value) in inputs {
            match name {
                "clip" => clip = Some(text(value, "`clip`")?),
                "at" => at = Some(value.as_number().filter(|at| at.is_finite()).ok_or("`at` is a number of seconds")?),
                _ => set_input(&mut state, name, value.clone())?,
            }
            if name == "state" {
                check_inputs(&state, content)?;
            }
        }
        if let Some(name) = clip {
            let (clips, own) = (&content.assets.clips, Id::qualified(name, &self.edits.pack.manifest.id));
            let id = if clips.contains_key(&own) { &own } else { resolve_id("clip", name, clips.all_ids())? };
            state.clips_mut().push(PlayingClip::new(id.clone(), at.unwrap_or(0.0) as f32));
        } else if at.is_some() {
            return Err("`at` needs a `clip`".into());
        }
        Ok(state)
    }

    fn bounds(&mut self, id: &Value, options: &Value) -> Reply {
        let (part, inputs): (Vec<_>, _) = entries(options, INPUTS)?.into_iter().partition(|(name, _)| *name == "part");
        let part = part.first().map(|(_, name)| text(name, "`part`")).transpose()?;
        let state = self.state(id, inputs)?;
        poses::bounds(self.host.caught_up(), &state, part)
    }

    fn motion(&mut self, id: &Value, inputs: &Value) -> Reply {
        let state = self.state(id, [vec![("r", &Value::Number(1.0))], entries(inputs, INPUTS)?].concat())?;
        let mut fork = self.host.runtime.fork_again();
        fork.set_animation(&self.host.caught_up().animation());
        let motion = poses::motion(&mut fork, state, || self.check_time().is_err());
        fork.callback_diagnostics().iter().for_each(|problem| self.host.runtime.report(problem.clone()));
        self.check_time().and(motion)
    }

    #[cfg(not(feature = "cli"))]
    fn snapshot(&mut self, _name: &str, _options: &Value) -> Reply {
        Err("`snapshot` needs mobsmith's feature `cli`".into())
    }

    #[cfg(feature = "cli")]
    fn snapshot(&mut self, name: &str, options: &Value) -> Reply {
        use super::camera::{Framing, scene};
        let name = name.strip_suffix(".png").unwrap_or(name);
        super::files::check_name(name, "a snapshot", crate::pack::SNAPSHOTS)?;
        let (framing, mut frames) = (Framing::read(options)?, vec![scene(&mut self.host)]);
        for _ in 1..framing.frames {
            self.tick(&Value::Number(framing.every))?;
            frames.push(scene(&mut self.host));
        }
        let camera = framing
            .camera(&frames)
            .ok_or("there is nothing to take a snapshot of; spawn an entity or set a block first")?;
        // Opening a GPU can take seconds, which are not the test's.
        let before = Instant::now();
        let headless = crate::render::headless::Headless::shared();
        self.started += before.elapsed();
        self.start_clock();
        let picture = headless.and_then(|headless| framing.picture(headless, &frames, &camera));
        let picture = picture.map_err(|error| self.no_gpu.insert(error.to_string()).clone())?;
        self.rules.snapshots.lock().check(&self.edits.pack, name, &picture, framing.tolerance).map(|()| Value::Nil)
    }

    fn reload(&mut self) -> Reply {
        // A reload forgets the errors of callbacks, which must still fail the test.
        let failures = self.new_errors();
        self.failures.extend(failures);
        self.known.extend(self.host.runtime.diagnostics().map(Diagnostic::identity));
        let reload = self.host.runtime.reload_edited(&self.edits.pack.manifest.id, &self.edits.changed)?;
        let refused = reload.is_some_and(|reload| !reload.refused.is_empty());
        self.host.settle();
        let standing = self.host.runtime.diagnostics().filter(|problem| refused && problem.is_error()).last().cloned();
        let Some(error) = self.new_errors().into_iter().next().or(standing) else { return Ok(Value::Nil) };
        let line = error.line().map(|line| format!(", line {line}")).unwrap_or_default();
        Err(format!("the reload met an error in {}{line}: {}", error.file().unwrap_or(error.pack()), error.message()))
    }
}
