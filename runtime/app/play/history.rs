//! The last half minute of play: keyframes, and all that the player did between them. The world is deterministic, so
//! those give any tick again.

use crate::Runtime;
use crate::dispatch::AnimationState;
use crate::world::{Action, Keyframe, World};
use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};

const KEYFRAME_TICKS: u64 = 20;
const MAX_TICKS: u64 = 30 * 20;
/// Past this, the oldest seconds go first.
const MAX_BYTES: usize = 256 << 20;
/// Copying more each second would show as a stutter.
pub(super) const MAX_ENTITIES: usize = 10_000;

/// A world and its mobs' animation, to go back to.
pub(super) struct Moment {
    world: Keyframe,
    animation: AnimationState,
}

impl Moment {
    pub fn of(world: &World, runtime: &mut Runtime) -> Self {
        Self { world: world.keyframe(runtime), animation: runtime.animation() }
    }

    pub fn restore(&self, world: &mut World, runtime: &mut Runtime) -> Result<(), String> {
        world.go_back(&self.world, runtime).map(|()| runtime.set_animation(&self.animation))
    }
}

#[derive(Default)]
pub(super) struct History {
    /// Oldest first. Each is from just after its tick, and before that tick's actions.
    moments: VecDeque<Moment>,
    /// In order, each with the tick that it came after.
    actions: VecDeque<(u64, Action)>,
}

impl History {
    /// Call after each tick.
    pub fn note_tick(&mut self, world: &World, runtime: &mut Runtime) {
        if world.entity_count() > MAX_ENTITIES {
            *self = Self::default();
        } else if self.moments.back().is_none_or(|last| world.ticks() >= last.world.ticks() + KEYFRAME_TICKS) {
            self.moments.push_back(Moment::of(world, runtime));
            let is_old = |moment: &Moment| moment.world.ticks() + MAX_TICKS < world.ticks();
            while self.moments.front().is_some_and(is_old) || self.bytes() > MAX_BYTES {
                self.moments.pop_front();
                let first = self.moments.front().map_or(u64::MAX, |first| first.world.ticks());
                self.actions.retain(|(tick, _)| *tick >= first);
            }
        }
    }

    pub fn note_action(&mut self, tick: u64, action: Action) {
        // The mouse moves in every frame, and only where it ends up counts.
        self.actions
            .pop_back_if(|last| matches!((&*last, &action), ((at, Action::Look(..)), Action::Look(..)) if *at == tick));
        self.actions.extend((!self.moments.is_empty()).then_some((tick, action)));
    }

    /// The ticks that can be gone back to, when the world is at `now`.
    pub fn span(&self, now: u64) -> Option<RangeInclusive<u64>> {
        Some(self.moments.front()?.world.ticks()..=now)
    }

    pub fn bytes(&self) -> usize {
        self.moments.iter().map(|moment| moment.world.bytes()).sum::<usize>()
            + self.actions.len() * size_of::<(u64, Action)>()
    }

    pub fn actions(&self, ticks: Range<u64>) -> impl Iterator<Item = &(u64, Action)> {
        let [from, to] = [ticks.start, ticks.end].map(|end| self.actions.partition_point(|(tick, _)| *tick < end));
        self.actions.range(from..to)
    }

    /// Puts the world as it was after `tick`. The ticks since the keyframe before it run with today's scripts.
    pub fn seek(&self, tick: u64, world: &mut World, runtime: &mut Runtime) -> Result<(), String> {
        let moment = self.moments.iter().rfind(|moment| moment.world.ticks() <= tick);
        moment.ok_or("that moment is no longer kept")?.restore(world, runtime)?;
        while world.ticks() < tick {
            self.replay_actions(world, runtime);
            world.tick(runtime);
            runtime.advance(crate::host::TICK_SECONDS, world.settled());
        }
        // They have been seen and heard once already.
        drop((runtime.take_effects(), runtime.take_printed()));
        Ok(())
    }

    /// Does again what the player did after the world's last tick.
    pub fn replay_actions(&self, world: &mut World, runtime: &mut Runtime) {
        // One that fails now failed the first time too, or the edit that is being tried has made it.
        self.actions(world.ticks()..world.ticks() + 1).for_each(|(_, action)| drop(world.act(runtime, action)));
    }

    /// Forgets the future of a world that has been played again from `mark`, and goes on from where it is now.
    pub fn branch(&mut self, mark: u64, world: &World, runtime: &mut Runtime) {
        self.moments.retain(|moment| moment.world.ticks() <= mark && moment.world.ticks() < world.ticks());
        self.actions.retain(|(tick, _)| *tick < world.ticks());
        self.moments.push_back(Moment::of(world, runtime));
    }
}
