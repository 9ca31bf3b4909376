//! Advances and poses client entities, one at a time.

use super::states::digest;
use super::{ClientEntity, ClientStates, Draws};
use crate::anim::{AnimationEvent, BlendMemory, Blender, Clock, EventKind, MAX_EVENTS, MAX_LAPS, Step};
use crate::diagnostic::Diagnostic;
use crate::host::{EntityState, TimeStep};
use crate::id::Id;
use crate::model::PartPose;
use crate::molang::{AnimInput, Machine, Run};
use glam::Vec3;

/// One thread's working memory.
#[derive(Default)]
pub(crate) struct Animator {
    machine: Machine,
    /// A clip or a controller that has lost events, and has not been warned of.
    overflowed: Option<Id>,
    warnings: Vec<Diagnostic>,
    pub blend: BlendMemory,
    events: Vec<AnimationEvent>,
    /// The row of an entity that is posed before it was ever advanced.
    variables: Vec<f32>,
    clocks: Vec<Clock>,
}

/// One entity in one frame. Nothing done through it changes the entity's state.
pub(crate) struct Performance<'a> {
    client: &'a ClientEntity,
    run: Run<'a>,
    clocks: &'a [Clock],
    blend: &'a mut BlendMemory,
}

/// Loads an entity's variables and runs its scripts.
#[inline]
fn prepare(client: &ClientEntity, entity: &EntityState, is_initialized: bool, variables: &[f32], run: &mut Run) {
    run.restore(variables.iter().copied());
    if !is_initialized {
        run.give(entity.variables());
        client.initialize.iter().for_each(|script| _ = run.value(*script));
        // After a reload this gives new variables their first values, and leaves the old ones as they were.
        run.restore_set(variables);
    }
    run.give(entity.variables());
    client.pre_animation.iter().for_each(|script| _ = run.value(*script));
}

impl Animator {
    /// Moves one entity on by `seconds`. Call [`ClientStates::sweep`] once all of a turn's entities have been through.
    #[inline]
    pub fn advance(
        &mut self,
        client: &ClientEntity,
        states: &mut ClientStates,
        entity: &EntityState,
        TimeStep { seconds, turn }: TimeStep,
        events: &mut Vec<AnimationEvent>,
    ) {
        states.seconds = seconds;
        let (header, variables, clocks) = states.row_mut(entity.id, turn);
        let run = &mut self.machine.start_on(&client.program, entity);
        run.reseed(u64::from(turn) + 1);
        run.set(AnimInput::DeltaTime, seconds);
        run.set(AnimInput::AnimTime, header.anim_time);
        prepare(client, entity, header.is_initialized, variables, run);
        let mut step = Step {
            run,
            clocks,
            seconds,
            entity: entity.id,
            last_time: 0.0,
            events: &mut self.events,
            overflowed: &mut self.overflowed,
        };
        client.graph.advance(&mut step);
        header.anim_time = step.last_time;
        run.keep(variables);
        (header.is_initialized, header.inputs) = (true, digest(entity));
        if !self.events.is_empty() {
            self.warnings.extend(self.overflowed.take().map(|source| {
                let limit = format!("the limit of {MAX_EVENTS} events, or {MAX_LAPS} times round a loop, in one step");
                Diagnostic::warning(format!("`{source}` passed {limit}, so the rest were left out"))
                    .in_pack(&client.pack)
            }));
            events.extend(self.events.drain(..).map(|event| with_effect(event, client)));
        }
    }

    pub fn take_warnings(&mut self, out: &mut Vec<Diagnostic>) {
        out.append(&mut self.warnings);
        out.extend(self.machine.take_warnings());
    }

    /// Starts on one entity. One that was never advanced gets fresh state, advanced by zero.
    #[inline]
    pub fn begin<'a>(&'a mut self, states: &'a ClientStates, entity: &EntityState) -> Performance<'a> {
        let client = &*states.entity;
        let mut run = self.machine.start_on(&client.program, entity);
        let clocks = match client.has_state.then(|| states.row(entity.id)) {
            None => {
                run.restore(client.program.initial_variables());
                run.give(entity.variables());
                &[][..]
            }
            Some(Some((header, variables, clocks))) => {
                run.give(entity.variables());
                run.restore(variables.iter().copied());
                if header.is_stale(client, entity) {
                    run.set(AnimInput::AnimTime, header.anim_time);
                    prepare(client, entity, header.is_initialized, variables, &mut run);
                }
                clocks
            }
            Some(None) => {
                self.variables.clear();
                self.variables.extend(client.program.initial_variables());
                self.clocks.clear();
                self.clocks.resize(client.graph.clock_count(), Clock::default());
                prepare(client, entity, false, &self.variables, &mut run);
                let (clocks, events) = (&mut self.clocks[..], &mut self.events);
                client.graph.advance(&mut Step {
                    run: &mut run,
                    clocks,
                    seconds: 0.0,
                    entity: entity.id,
                    last_time: 0.0,
                    events,
                    overflowed: &mut None,
                });
                self.events.clear();
                &self.clocks[..]
            }
        };
        run.set(AnimInput::DeltaTime, states.seconds);
        Performance { client, run, clocks, blend: &mut self.blend }
    }
}

pub(crate) fn with_effect(event: AnimationEvent, client: &ClientEntity) -> AnimationEvent {
    let effect = match event.kind {
        EventKind::Sound => client.sounds.get(&*event.name),
        EventKind::Particle => client.particles.get(&*event.name),
        EventKind::Timeline => None,
    };
    AnimationEvent { effect: effect.unwrap_or(&event.name).clone(), ..event }
}

impl Performance<'_> {
    /// Sets the root's scale in `poses`, which is shaped like a model's rest pose.
    #[inline]
    pub fn scale(&mut self, poses: &mut [PartPose]) {
        if let (true, Some(root)) = (self.client.scale.iter().any(Option::is_some), poses.last_mut()) {
            let [all, x, y, z] = self.client.scale.map(|code| code.map_or(1.0, |code| self.run.number(code)));
            let most = Vec3::splat(ClientEntity::MAX_SCALE);
            root.scale = (Vec3::new(x, y, z) * all).clamp(-most, most);
        }
    }

    /// Adds all that it plays to the pose of one of its geometries.
    #[inline]
    pub fn animate(&mut self, figure: usize, poses: &mut [PartPose]) {
        let (client, clocks) = (self.client, self.clocks);
        let (model, bindings) = (&*client.figures[figure].model, &client.bound(figure).bindings[..]);
        Blender { graph: &client.graph, model, bindings, clocks, run: &mut self.run, memory: self.blend }.apply(poses);
    }

    /// Appends what its render controllers draw.
    pub fn draws(&mut self, out: &mut Draws) {
        for (index, pass) in self.client.passes.iter().enumerate() {
            pass.evaluate(index, self.client, &mut self.run, out);
        }
    }
}
