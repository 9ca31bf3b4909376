//! Runs one pack in two runtimes, of which only one compiles, and requires the same pictures and the same errors.
//!
//! The property tests and the fuzz target share this folder, so it uses nothing else of the tests'.

mod grammar;
pub mod lua;
pub mod molang;

use grammar::Choices;
use mobsmith::glam::Vec3;
use mobsmith::pack::{MemoryFiles, PackSource};
use mobsmith::{DrawList, EntityState, Host, Instance, Limits, PartMatrix, Runtime, View};
use std::time::Duration;

pub struct Twins {
    pub compiled: Runtime,
    pub interpreted: Runtime,
    /// How far a matrix may be off, as a share of its largest number.
    pub tolerance: f32,
}

/// A host that has only a list of entities.
struct Crowd<'a>(&'a mut [EntityState]);

impl Host for Crowd<'_> {
    fn entity(&self, id: u64) -> Option<&EntityState> {
        self.0.iter().find(|entity| entity.id == id)
    }

    fn entity_mut(&mut self, id: u64) -> Option<&mut EntityState> {
        self.0.iter_mut().find(|entity| entity.id == id)
    }
}

fn drawn(runtime: &mut Runtime, crowd: &[EntityState]) -> Vec<(u32, Instance, Vec<PartMatrix>)> {
    let (mut list, mut all) = (DrawList::default(), Vec::new());
    runtime.draw(crowd, &View::all(), &mut list);
    for batch in list.batches() {
        let each = batch.instances().iter().zip(batch.matrices().chunks(batch.mesh().part_count()));
        all.extend(each.map(|(instance, matrices)| (batch.layer(), *instance, matrices.to_vec())));
    }
    all
}

pub fn report(runtime: &Runtime) -> String {
    runtime.diagnostics().map(|diagnostic| format!("{diagnostic}\n")).collect()
}

impl Twins {
    /// Of the pack `demo`.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let (pack, mut limits) = (MemoryFiles::new(), Limits::default());
        pack.write("pack.json", r#"{"id": "demo"}"#);
        files.iter().for_each(|(path, text)| _ = pack.write(path, text));
        // A busy machine must not stop only one of the two.
        limits.callback_time = Duration::from_secs(60);
        let builder = || Runtime::builder().pack(PackSource::memory("demo", pack.clone())).limits(limits.clone());
        let [compiled, interpreted] = [true, false].map(|compiles| builder().compile(compiles).build().unwrap());
        Self { compiled, interpreted, tolerance: 1e-5 }
    }

    pub fn advance(&mut self, seconds: f32, crowd: &[EntityState]) {
        self.compiled.advance(seconds, crowd);
        self.interpreted.advance(seconds, crowd);
    }

    /// Runs the first entity's `tick`, and drops what that does to the entity.
    pub fn tick(&mut self, crowd: &[EntityState]) {
        for runtime in [&mut self.compiled, &mut self.interpreted] {
            runtime.tick(&mut Crowd(&mut [crowd[0].clone()]), &[crowd[0].id]);
        }
    }

    /// Draws a crowd with both, and says how they differ.
    pub fn compare(&mut self, crowd: &[EntityState]) -> Result<(), String> {
        let (ours, theirs) = (drawn(&mut self.compiled, crowd), drawn(&mut self.interpreted, crowd));
        let (our_report, their_report) = (report(&self.compiled), report(&self.interpreted));
        if our_report != their_report || ours.len() != theirs.len() {
            return Err(format!("{} instances, and {}\n{our_report}\n---\n{their_report}", ours.len(), theirs.len()));
        }
        let is_near = |(ours, theirs): (&PartMatrix, &PartMatrix)| {
            let (ours, theirs) = (ours.0.as_flattened(), theirs.0.as_flattened());
            let allowed = self.tolerance * theirs.iter().fold(1f32, |most, value| most.max(value.abs()));
            ours.iter().zip(theirs).all(|(a, b)| a == b || (a - b).abs() <= allowed || a.is_nan() && b.is_nan())
        };
        let differs = |(a, b): &(&(_, _, Vec<_>), &(_, _, Vec<_>))| {
            (a.0, a.1) != (b.0, b.1) || !a.2.iter().zip(&b.2).all(is_near)
        };
        ours.iter().zip(&theirs).find(differs).map_or(Ok(()), |(ours, theirs): (&(u32, Instance, _), _)| {
            Err(format!("compiled: {ours:?}\ninterpreted: {theirs:?}\nfor {:?}", crowd[ours.1.entity as usize]))
        })
    }
}

/// Gives an entity new inputs, with many zeros and whole numbers among them, since branches turn on those.
fn stir(entity: &mut EntityState, choices: &mut Choices) {
    let mut number = |most: f32| match choices.below(4) {
        0 => 0.0,
        1 => (choices.fraction() * most).round(),
        _ => choices.fraction() * most,
    };
    (entity.limb_swing, entity.limb_amount, entity.age) = (number(40.0), number(1.0), number(3000.0));
    (entity.head_yaw, entity.head_pitch, entity.yaw) = (number(120.0) - 60.0, -number(40.0), number(360.0));
    (entity.attack_time, entity.health) = (number(1.0), number(20.0));
    entity.position = Vec3::new(number(8.0) - 4.0, number(2.0), 0.0);
    [entity.young, entity.riding, entity.on_ground] = [(); 3].map(|()| choices.below(3) == 0);
}
