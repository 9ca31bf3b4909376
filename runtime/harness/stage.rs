//! What one test acts on, and the Rust half of `scripts/harness/stage.lua`.

use super::camera::Framing;
use super::host::TestHost;
use super::set_input;
use super::snapshots::{Snapshots, check_name};
use crate::defs::Assets;
use crate::limits::show_bytes;
use crate::model::{FIELD_NAMES, PartPose};
use crate::pack::{Pack, key_of};
use crate::render::headless::{Bounds, GpuError, Headless};
use crate::script::Stage;
use crate::world::{CHUNK, World};
use crate::{Diagnostic, DrawList, EntityState, Host, HostError, Runtime, Value, View};
use glam::{Affine3A, IVec3, Vec3};
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::{Duration, Instant};

const TICK_SECONDS: f32 = 1.0 / 20.0;
/// Edits are held outside the Lua heap, whose limit does not see them.
const MOST_EDITED_BYTES: usize = 128 << 20;
const MOST_EDITED_FILES: usize = 4096;

/// Every error here is a message for the test's author.
type Reply = Result<Value, String>;

pub(super) struct TestStage<'a> {
    host: TestHost,
    pack: Arc<Pack>,
    /// The files that the test has written or removed.
    edits: Vec<(String, Option<Vec<u8>>)>,
    snapshots: &'a Mutex<Snapshots>,
    started: Instant,
    timeout: Duration,
    /// Errors that have been reported elsewhere, or that are in `failures`.
    known: Vec<Diagnostic>,
    failures: Vec<Diagnostic>,
    no_gpu: Option<GpuError>,
}

impl Stage for TestStage<'_> {
    fn host(&mut self) -> &mut dyn Host {
        &mut self.host
    }

    fn assets(&self) -> Arc<Assets> {
        self.host.runtime.assets()
    }

    /// Once its time is up the test's own clock runs again, so that catching the error cannot keep it going.
    fn pauses_deadline(&self) -> bool {
        self.check_time().is_ok()
    }

    fn request(&mut self, name: &str, arguments: &[Value]) -> Result<Value, HostError> {
        let [first, second] = [0, 1].map(|index| arguments.get(index).unwrap_or(&Value::Nil));
        let reply = self.check_time().and_then(|()| match name {
            "tick" => self.tick(first),
            "pose" => self.pose(&self.state(first, second)?),
            "bounds" => Ok(self.bounds(&self.state(first, second)?)),
            "snapshot" => self.snapshot(text(first, "a snapshot's name")?, second),
            "read" => self.read(&key(first)?),
            "write" => self.edit(&key(first)?, Some(text(second, "what `pack.write` writes")?)),
            "remove" => self.edit(&key(first)?, None),
            "reload" => self.reload(),
            _ => Err(format!("there is no request `{name}`")),
        });
        reply.map_err(HostError::new)
    }
}

impl<'a> TestStage<'a> {
    pub fn new(runtime: Runtime, pack: Arc<Pack>, snapshots: &'a Mutex<Snapshots>, timeout: Duration) -> Self {
        let known = runtime.diagnostics().filter(|problem| problem.is_error()).cloned().collect();
        let host = TestHost { world: World::flat(runtime.content().clone()), runtime };
        Self {
            host,
            pack,
            edits: Vec::new(),
            snapshots,
            started: Instant::now(),
            timeout,
            known,
            failures: Vec::new(),
            no_gpu: None,
        }
    }

    /// The errors of callbacks, what was printed, and whether a snapshot lacked a GPU.
    pub fn finish(mut self) -> (Vec<Diagnostic>, Vec<String>, Option<GpuError>) {
        let failures = self.new_errors();
        self.failures.extend(failures);
        (self.failures, self.host.runtime.take_printed().into_iter().map(|line| line.text).collect(), self.no_gpu)
    }

    fn new_errors(&mut self) -> Vec<Diagnostic> {
        let errors =
            self.host.runtime.diagnostics().filter(|problem| problem.is_error() && !self.known.contains(problem));
        let errors: Vec<_> = errors.cloned().collect();
        self.known.extend_from_slice(&errors);
        errors
    }

    fn check_time(&self) -> Result<(), String> {
        let message =
            || format!("this test was stopped: it ran past the limit of {:?} that `--timeout` sets", self.timeout);
        if self.started.elapsed() > self.timeout { Err(message()) } else { Ok(()) }
    }

    fn tick(&mut self, count: &Value) -> Reply {
        let count = count.as_number().filter(|count| *count >= 0.0 && count.fract() == 0.0);
        for _ in 0..count.ok_or("`world.tick` takes a whole number of ticks, 0 or more")? as u64 {
            self.check_time()?;
            let TestHost { runtime, world } = &mut self.host;
            world.tick(runtime);
            runtime.advance(TICK_SECONDS, world.settled());
        }
        Ok(Value::Nil)
    }

    /// A copy of an entity, with some of its inputs replaced.
    fn state(&self, id: &Value, inputs: &Value) -> Result<EntityState, String> {
        let state = id.as_number().and_then(|id| self.host.entity(id as u64));
        let mut state = state.ok_or("this entity has been removed")?.clone();
        for (name, value) in entries(inputs, "the inputs of a pose")? {
            set_input(&mut state, name, value.clone())?;
        }
        Ok(state)
    }

    /// Gives animation state to the entities that have been spawned since the last tick.
    fn catch_up(&mut self) {
        self.host.runtime.advance(0.0, self.host.world.settled());
    }

    fn pose(&mut self, state: &EntityState) -> Reply {
        self.catch_up();
        let posed = self.host.runtime.pose(state).ok_or_else(|| format!("`{}` has no model to pose", state.kind))?;
        let paths = posed.model.parts.iter().map(|part| &*part.path).chain([""]);
        Ok(Value::Map(paths.zip(&posed.poses).map(|(path, pose)| (path.into(), pose_fields(pose))).collect()))
    }

    fn bounds(&mut self, state: &EntityState) -> Value {
        self.catch_up();
        let mut list = DrawList::default();
        self.host.runtime.draw(std::slice::from_ref(state), &View::all(), &mut list);
        let point = |at: Vec3| table([("x", number(at.x)), ("y", number(at.y)), ("z", number(at.z))]);
        let fields =
            |Bounds { low, high }| table([("min", point(low)), ("max", point(high)), ("size", point(high - low))]);
        Bounds::of(&list).map_or(Value::Nil, fields)
    }

    fn snapshot(&mut self, name: &str, options: &Value) -> Reply {
        let name = name.strip_suffix(".png").unwrap_or(name);
        check_name(name)?;
        let (framing, list) = (Framing::read(options)?, self.scene());
        let bounds =
            Bounds::of(&list).ok_or("there is nothing to take a snapshot of; spawn an entity or set a block first")?;
        // Opening a GPU can take seconds, which are not the test's.
        let before = Instant::now();
        let headless = Headless::shared();
        self.started += before.elapsed();
        match headless.and_then(|headless| headless.picture(&list, &framing.camera(&list, bounds), framing.size)) {
            Ok(picture) => {
                self.snapshots.lock().check(&self.pack, name, &picture, framing.tolerance).map(|()| Value::Nil)
            }
            Err(error) => Err(self.no_gpu.insert(error).to_string()),
        }
    }

    fn scene(&mut self) -> DrawList {
        self.catch_up();
        let (TestHost { runtime, world }, mut list) = (&mut self.host, DrawList::default());
        runtime.draw(world.settled(), &View::all(), &mut list);
        let mut chunks: Vec<_> = world.chunks().collect();
        chunks.sort_by_key(IVec3::to_array);
        let cells = |chunk: IVec3| {
            (0..CHUNK.pow(3)).map(move |at| chunk * CHUNK + IVec3::new(at, at / CHUNK, at / CHUNK.pow(2)) % CHUNK)
        };
        for at in chunks.into_iter().flat_map(cells) {
            if let Ok(Some((id, facing))) = world.block(at) {
                runtime.draw_block(&id, facing, Affine3A::from_translation(at.as_vec3()), &mut list);
            }
        }
        list
    }

    fn read(&self, key: &str) -> Reply {
        if let Some((_, bytes)) = self.edits.iter().rfind(|(edited, _)| edited == key) {
            return Ok(bytes.as_ref().map_or(Value::Nil, |bytes| String::from_utf8_lossy(bytes).into_owned().into()));
        }
        let Some(file) = self.pack.files.get(key) else { return Ok(Value::Nil) };
        file.text(usize::MAX, "file").map(|file| file.text.as_str().into()).map_err(|problem| problem.message().into())
    }

    fn edit(&mut self, key: &str, text: Option<&str>) -> Reply {
        if text.is_none() && self.read(key)? == Value::Nil {
            return Err(format!("this pack has no {key}"));
        }
        self.edits.retain(|(edited, _)| edited != key);
        let held: usize = self.edits.iter().map(|(key, bytes)| key.len() + bytes.as_ref().map_or(0, Vec::len)).sum();
        if held + text.map_or(0, str::len) > MOST_EDITED_BYTES || self.edits.len() >= MOST_EDITED_FILES {
            let bytes = show_bytes(MOST_EDITED_BYTES as u64);
            return Err(format!("a test may change at most {MOST_EDITED_FILES} files, of {bytes} in all"));
        }
        self.edits.push((key.into(), text.map(Into::into)));
        Ok(Value::Nil)
    }

    fn reload(&mut self) -> Reply {
        // A reload forgets the errors of callbacks, which must still fail the test.
        let failures = self.new_errors();
        self.failures.extend(failures);
        let reload = self.host.runtime.reload_edited(&self.pack.manifest.id, &self.edits)?;
        let refused = reload.is_some_and(|reload| !reload.refused.is_empty());
        self.host.world.settle(&mut self.host.runtime);
        let standing = self.host.runtime.diagnostics().filter(|problem| refused && problem.is_error()).last().cloned();
        let Some(error) = self.new_errors().into_iter().next().or(standing) else { return Ok(Value::Nil) };
        let line = error.line().map(|line| format!(", line {line}")).unwrap_or_default();
        Err(format!("the reload met an error in {}{line}: {}", error.file().unwrap_or(error.pack()), error.message()))
    }
}

/// The fields of a table that may be left out.
pub(super) fn entries<'a>(value: &'a Value, what: &str) -> Result<Vec<(&'a str, &'a Value)>, String> {
    match value {
        Value::Map(entries) => Ok(entries.iter().map(|(name, value)| (name.as_str(), value)).collect()),
        Value::List(items) if items.is_empty() => Ok(Vec::new()),
        Value::Nil => Ok(Vec::new()),
        _ => Err(format!("{what} must be a table of named values")),
    }
}

fn text<'a>(value: &'a Value, what: &str) -> Result<&'a str, String> {
    value.as_str().ok_or_else(|| format!("{what} must be a string"))
}

fn key(path: &Value) -> Result<String, String> {
    let path = text(path, "a path in the pack")?;
    let key = key_of(path).filter(|key| key.contains('/'));
    key.ok_or_else(|| format!("`{path}` is not a content file of a pack, such as scripts/crab.lua"))
}

fn table<const N: usize>(fields: [(&str, Value); N]) -> Value {
    Value::Map(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
}

/// The number that the author wrote: 0.1, not 0.10000000149.
fn number(value: f32) -> Value {
    Value::Number(value.to_string().parse::<f64>().unwrap_or_default() + 0.0)
}

fn pose_fields(pose: &PartPose) -> Value {
    let field = |index: usize| {
        if index < PartPose::VISIBLE { number(pose.fields()[index]) } else { (pose.fields()[index] != 0.0).into() }
    };
    table::<{ FIELD_NAMES.len() }>(std::array::from_fn(|index| (FIELD_NAMES[index], field(index))))
}
