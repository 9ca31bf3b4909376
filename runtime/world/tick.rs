//! Time passing: scripts, then movement, then whatever the scripts set off.

use super::World;
use super::clock::Deferred;
use super::physics;
use super::population::Mob;
use super::steering::TickContext;
use super::traits::Role;
use crate::host::TICKS_A_SECOND;
use crate::{EntityState, HostError, Runtime};
use std::collections::VecDeque;

/// A frame that is later than this slows the world down, rather than making the next frame later still.
const MAX_TICKS_A_FRAME: f32 = 5.0;
const MAX_QUEUED: usize = 4096;

impl World {
    /// Ticks since the world was made.
    pub fn ticks(&self) -> u64 {
        self.clock.ticks
    }

    /// How far drawing should be from the tick before the last to the last: 0 to 1.
    pub fn partial(&self) -> f32 {
        if self.clock.paused { 1.0 } else { self.clock.partial }
    }

    /// 0 is midnight, and 0.5 noon.
    pub fn time_of_day(&self) -> f32 {
        self.day.time()
    }

    /// Whether `pause` has stopped time.
    pub fn is_paused(&self) -> bool {
        self.clock.paused
    }

    /// Stops time, or lets it run.
    pub fn set_paused(&mut self, paused: bool) {
        self.clock.paused = paused;
    }

    /// Runs the ticks that fall due in this many seconds. Call it once a frame.
    pub fn advance(&mut self, runtime: &mut Runtime, seconds: f32) {
        self.pass_time(runtime, seconds);
        self.run_steps(runtime);
    }

    /// The same, but leaves the ticks to [`World::take_steps`].
    pub(crate) fn pass_time(&mut self, runtime: &mut Runtime, seconds: f32) {
        self.join(runtime);
        let passed = if self.clock.paused { 0.0 } else { (seconds * TICKS_A_SECOND).max(0.0) };
        let due = self.clock.partial + passed.min(MAX_TICKS_A_FRAME);
        self.clock.partial = due.fract();
        self.clock.steps += due as u32;
    }

    /// The ticks that are due, which the caller must now run.
    pub(crate) fn take_steps(&mut self) -> u32 {
        std::mem::take(&mut self.clock.steps)
    }

    pub(super) fn run_steps(&mut self, runtime: &mut Runtime) {
        (0..self.take_steps()).for_each(|_| self.tick(runtime));
    }

    /// Runs one tick, paused or not.
    pub fn tick(&mut self, runtime: &mut Runtime) {
        self.join(runtime);
        self.clock.ticks += 1;
        self.day.pass_tick();
        let mut roll = std::mem::take(&mut self.roll);
        roll.call(&mut self.population);
        runtime.tick(self, &roll.ticking);
        for (rider, _) in runtime.riders() {
            self.population.index_of(rider).into_iter().for_each(|index| self.population.mobs[index].is_carried = true);
        }
        let on_paths = runtime.on_paths().filter_map(|id| self.population.index_of(id));
        roll.pushers.extend(on_paths.filter(|&index| self.population.mobs[index].traits.pushes.is_none()));
        roll.crowding.push_apart(&mut self.population, &roll.pushers);
        (0..self.players.len()).for_each(|place| self.move_player(runtime, place));
        self.move_mobs(runtime);
        runtime.seat_riders(self);
        roll.items.iter().for_each(|&item| self.offer_item(runtime, item));
        self.roll = roll;
        self.spawn_naturally();
        self.settle(runtime);
        self.population.sweep();
    }

    fn move_mobs(&mut self, runtime: &mut Runtime) {
        let player_eye = self.eye(1.0);
        let (terrain, catalog, obstacles) = (&self.terrain, self.content.stature(), &mut self.obstacles);
        let mut context =
            TickContext { terrain, catalog, seed: self.seed, tick: self.clock.ticks, player_eye, obstacles };
        let mut fallen = false;
        for (state, mob) in self.population.edit_all().filter(|(_, mob)| mob.traits.role != Role::Player) {
            let start = state.position;
            note_death(state, mob, &mut self.queue);
            let is_carried = std::mem::take(&mut mob.is_carried);
            if !state.is_alive() || mob.traits.role == Role::Item {
                let collider = mob.traits.collider(state, catalog);
                physics::travel(terrain, &collider, state, &mut mob.footing, context.obstacles);
                physics::coast(state, &collider);
            } else if !mob.traits.known {
                continue;
            } else if mob.traits.role == Role::Mob && !is_carried {
                mob.steering.wandering |= self.wandering && !mob.traits.has_tick;
                mob.steering.live(&mut context, &mob.traits, state, &mut mob.footing);
            }
            grow_older(state, (state.position - start).with_y(0.0).length());
            fallen |= state.death_time >= EntityState::DEATH_TICKS;
        }
        for index in (0..self.population.states.len()).take_while(|_| fallen) {
            let (state, mob) = (&self.population.states[index], &self.population.mobs[index]);
            if state.death_time >= EntityState::DEATH_TICKS && mob.traits.role != Role::Player && !mob.removed {
                let id = state.id;
                self.population.remove(index);
                runtime.despawned(self, id);
            }
        }
    }

    pub(super) fn defer(&mut self, task: Deferred) -> Result<(), HostError> {
        // Room for one blow to everyone.
        if self.queue.len() >= MAX_QUEUED + self.population.len() {
            return Err(HostError::new(format!("{} hits and commands are already waiting to run", self.queue.len())));
        }
        self.queue.push_back(task);
        Ok(())
    }

    /// Runs the hits, deaths, pack commands and events that scripts have set off.
    pub fn settle(&mut self, runtime: &mut Runtime) {
        for _ in 0..Runtime::ROUNDS {
            self.join(runtime);
            for _ in 0..self.queue.len() {
                match self.queue.pop_front() {
                    Some(Deferred::Hit(hit)) => drop(self.land(runtime, hit)),
                    Some(Deferred::Death(id)) => self.announce_death(runtime, id, None),
                    Some(Deferred::Command(text)) => self.run_queued_command(runtime, &text),
                    Some(Deferred::Reload) => runtime.request_reload(),
                    None => {}
                }
            }
            if !runtime.deliver(self) && self.queue.is_empty() && self.arrivals.is_empty() {
                break;
            }
        }
        self.population.sweep_if_many();
    }
}

/// Finds a death that came of a script's setting `health`.
#[inline]
pub(super) fn note_death(state: &EntityState, mob: &mut Mob, queue: &mut VecDeque<Deferred>) {
    if state.is_alive() {
        mob.has_died = false;
    } else if !mob.has_died {
        queue.push_back(Deferred::Death(state.id));
    }
}

/// Moves on every clock of an entity that has just covered `distance` blocks of ground.
#[inline]
pub(super) fn grow_older(state: &mut EntityState, distance: f32) {
    state.set_exact_age(state.exact_age() + 1.0);
    state.hurt_time = (state.hurt_time - 1.0).max(0.0);
    state.walk(distance);
    if state.limb_amount < 1e-4 {
        // It would fade into subnormal numbers, which are slow.
        state.limb_amount = 0.0;
    }
    if !state.is_alive() {
        state.death_time += 1.0;
    }
    if state.stature().is_some_and(|stature| stature.is_easing()) {
        state.stature_mut().advance(1.0);
        if state.stature_mut().is_empty() {
            state.clear_stature();
        }
    }
}
