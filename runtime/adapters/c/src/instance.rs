//! All that one handle stands for.

use crate::batches::Batches;
use crate::pointers::Callbacks;
use crate::status::{Failure, MobsmithStatus, Result, bad_argument, c_text, not_found};
use crate::types::MobsmithOptions;
use crate::world::World;
use mobsmith::{Effect, EffectKind, EntityState, Event, Host, HostModule, ParticleSystem, Reload, Runtime, Watch};
use std::collections::{BTreeMap, VecDeque};
use std::ffi::{CString, c_char};
use std::sync::Arc;

pub struct Instance {
    pub runtime: Runtime,
    pub world: World,
    pub particles: ParticleSystem,
    pub batches: Batches,
    /// What C is reading, one at a time.
    pub events: VecDeque<Event>,
    pub sounds: VecDeque<Effect>,
    pub printed: VecDeque<String>,
    /// What the last call lent to C.
    pub texts: Vec<CString>,
    pub sound_bytes: Option<Arc<[u8]>>,
}

impl Instance {
    pub fn new(options: &MobsmithOptions, packs: &[&str], actions: &[&str], callbacks: Callbacks) -> Result<Self> {
        let mut modules = BTreeMap::<_, Vec<_>>::new();
        for action in actions {
            let (module, name) = action
                .split_once('.')
                .ok_or_else(|| bad_argument(format!("write the action `{action}` as `module.name`")))?;
            modules.entry(module).or_default().push(name);
        }
        let modules = modules
            .into_iter()
            .map(|(module, names)| names.into_iter().fold(HostModule::new(module), HostModule::action));
        let builder = Runtime::builder().seed(options.seed).threads(options.threads as usize);
        let builder = modules
            .fold(builder.watch(if options.watch { Watch::Events } else { Watch::Off }), |builder, module| {
                builder.module(module)
            });
        let built = packs.iter().fold(builder, |builder, pack| builder.pack(*pack)).build();
        let runtime = built.map_err(|error| Failure(MobsmithStatus::NotFound, error.to_string()))?;
        let (particles, batches, events, sounds, printed, texts, sound_bytes) = Default::default();
        Ok(Self {
            world: World::new(runtime.content().clone(), callbacks),
            runtime,
            particles,
            batches,
            events,
            sounds,
            printed,
            texts,
            sound_bytes,
        })
    }

    pub fn lend(&mut self, text: &str) -> *const c_char {
        self.texts.push(c_text(text));
        self.texts[self.texts.len() - 1].as_ptr()
    }

    pub fn entity(&mut self, id: u64) -> Result<&mut EntityState> {
        self.world.entity_mut(id).ok_or_else(|| not_found(format!("entity with the id {id}")))
    }

    /// True when there was a reload, even one that was refused, since the diagnostics are then new.
    pub fn take_up(&mut self, reload: Option<Reload>) -> bool {
        if reload.is_some() {
            self.world.content = self.runtime.content().clone();
            self.world.states.iter_mut().for_each(|state| self.world.content.refresh(state));
            let ids = self.world.ids.clone();
            self.runtime.refresh(&mut self.world, &ids);
        }
        reload.is_some()
    }

    pub fn tick(&mut self) {
        // As in the runtime, nothing that a game leaves unread is kept for long.
        self.events.clear();
        self.sounds.clear();
        let World { content, states, .. } = &self.world;
        let runs = states
            .chunk_by(|a, b| a.kind == b.kind)
            .filter(|run| content.entity_type(&run[0].kind).is_some_and(|kind| kind.has_tick()));
        let ids: Vec<_> = runs.flatten().filter(|state| state.health > 0.0).map(|state| state.id).collect();
        self.runtime.tick(&mut self.world, &ids);
        self.runtime.seat_riders(&mut self.world);
        for state in
            self.world.states.iter_mut().filter(|state| state.stature().is_some_and(|stature| stature.is_easing()))
        {
            state.stature_mut().advance(1.0);
        }
        self.start_effects();
    }

    /// Particles are drawn, and sounds wait for the game.
    pub fn start_effects(&mut self) {
        for effect in self.runtime.take_effects() {
            if matches!(effect.kind, EffectKind::Sound { .. }) {
                self.sounds.push_back(effect);
            } else if !self.particles.add(self.runtime.content(), &effect) && self.printed.is_empty() {
                self.printed.push_back(format!(
                    "some particles were left out: the limit is {} at once",
                    self.world.content.limits().particles
                ));
            }
        }
    }
}
