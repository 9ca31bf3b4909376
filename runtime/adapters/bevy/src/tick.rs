//! Scripts' time: 20 ticks to a second of Bevy's virtual clock.

use crate::convert::to_mobsmith;
use crate::events::{note_death, settle};
use crate::mobs::Mobs;
use crate::movement::{ask_for_step, steer};
use bevy::prelude::*;
use mobsmith::EntityState;

pub const TICKS_A_SECOND: f32 = 20.0;
/// A frame that is later than this slows the mobs down, rather than making the next frame later still.
const MAX_TICKS_A_FRAME: f32 = 5.0;

pub fn run_ticks(time: Res<Time>, mut mobs: ResMut<Mobs>, mut commands: Commands) {
    mobs.frame_ticks = (time.delta_secs() * TICKS_A_SECOND).min(MAX_TICKS_A_FRAME);
    let due = mobs.partial + mobs.frame_ticks;
    mobs.partial = due.fract();
    (0..due as u32).for_each(|_| tick(&mut mobs, &mut commands));
}

fn tick(mobs: &mut Mobs, commands: &mut Commands) {
    let content = mobs.runtime.content().clone();
    let (mut ticking, mut dying, mut kind) = (Vec::new(), Vec::new(), None::<&mobsmith::EntityType>);
    let mut before = Vec::with_capacity(mobs.population.states.len());
    for (state, body) in mobs.population.states.iter_mut().zip(&mut mobs.population.bodies) {
        body.age += 1.0;
        state.set_exact_age(body.age);
        state.hurt_time = (state.hurt_time - 1.0).max(0.0);
        if state.stature().is_some_and(|stature| stature.is_easing()) {
            state.stature_mut().advance(1.0);
        }
        // Scripts see it where the last tick put it, which frames may not have reached.
        if body.step_left != Vec4::ZERO {
            (state.position, state.yaw) =
                (state.position + to_mobsmith(body.step_left.xyz()), state.yaw + body.step_left.w);
            body.rotation = Quat::NAN;
        }
        before.push((state.id, state.position, state.yaw));
        kind = kind.filter(|kind| *kind.id() == state.kind).or_else(|| content.entity_type(&state.kind));
        if state.health > 0.0 {
            (body.has_died, state.death_time) = (false, 0.0);
            ticking.extend(kind.filter(|kind| kind.has_tick()).map(|_| state.id));
        } else {
            state.death_time = (state.death_time + 1.0).min(EntityState::DEATH_TICKS);
            dying.push((
                state.id,
                (state.death_time >= EntityState::DEATH_TICKS && !body.is_player).then_some(body.entity),
            ));
        }
    }
    mobs.with_host(commands, |runtime, host| runtime.tick(host, &ticking));
    for (state, body) in mobs
        .population
        .states
        .iter_mut()
        .zip(&mut mobs.population.bodies)
        .filter(|(_, body)| body.destination.is_some())
    {
        steer(state, body, content.entity_type(&state.kind).map_or(0.0, |kind| kind.speed()));
    }
    mobs.with_host(commands, |runtime, host| runtime.seat_riders(host));
    for (id, fallen) in dying {
        note_death(mobs, commands, id, None);
        fallen.into_iter().for_each(|entity| commands.entity(entity).try_despawn());
    }
    settle(mobs, commands);

    let population = &mut mobs.population;
    for (place, (id, position, yaw)) in before.into_iter().enumerate() {
        // It is where it was in the list, unless a script has removed another.
        let index = population
            .states
            .get(place)
            .filter(|state| state.id == id)
            .map(|_| place)
            .or_else(|| population.index_of_id(id));
        index
            .into_iter()
            .for_each(|index| ask_for_step(&population.states[index], &mut population.bodies[index], position, yaw));
    }
}
