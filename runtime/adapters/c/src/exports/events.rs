//! Ticks, blows and events.

use crate::handles::with;
use crate::pointers::{Structs, optional_text, text};
use crate::status::{END, MobsmithStatus, bad_argument, not_found};
use crate::types::{MobsmithEvent, MobsmithRuntime, MobsmithSound};
use mobsmith::{EffectKind, Event, Hit, Value};
use std::ffi::c_char;

fn unless_zero(id: u64) -> Option<u64> {
    (id != 0).then_some(id)
}

/// Runs one tick of scripts, timers, paths and clips. Call it 20 times a second, and read its events and sounds before the
/// next. The game itself adds 1 to each entity's age, and moves it.
#[unsafe(no_mangle)]
pub extern "C" fn mobsmith_tick(runtime: MobsmithRuntime) -> MobsmithStatus {
    with(runtime, |instance| {
        instance.tick();
        Ok(())
    })
}

/// Lets scripts change the `damage` of a blow, or make it 0. The game then lowers the health. `attacker` may be 0.
#[unsafe(no_mangle)]
pub extern "C" fn mobsmith_hurt(
    runtime: MobsmithRuntime,
    id: u64,
    attacker: u64,
    damage: Option<&mut f32>,
) -> MobsmithStatus {
    with(runtime, |instance| {
        let damage = damage.ok_or_else(|| bad_argument("`damage` is null"))?;
        let mut hit = Hit::new(instance.entity(id)?.id, *damage);
        hit.attacker = unless_zero(attacker);
        instance.runtime.hurt(&mut instance.world, &mut hit);
        *damage = hit.damage;
        Ok(())
    })
}

/// Raises `death`. Call it once, after setting the health to 0 and before despawning. `attacker` may be 0.
#[unsafe(no_mangle)]
pub extern "C" fn mobsmith_died(runtime: MobsmithRuntime, id: u64, attacker: u64) -> MobsmithStatus {
    with(runtime, |instance| {
        instance.entity(id)?;
        instance.runtime.died(&mut instance.world, id, unless_zero(attacker));
        Ok(())
    })
}

/// Runs an event's handlers now, and leaves their `data` and `cancelled` in it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mobsmith_emit(runtime: MobsmithRuntime, event: *mut MobsmithEvent) -> MobsmithStatus {
    with(runtime, |instance| {
        // SAFETY: the header's rules, which hold for the pointers in the event too.
        let (out, given, name, data) = unsafe {
            let out = Structs::one(event)?;
            let given = out.read(0);
            (out, given, text(given.name)?, optional_text(given.data)?)
        };
        let data: Value = serde_json::from_str(data.unwrap_or("null")).map_err(bad_argument)?;
        let mut event = Event::new(name).with_data(data).with_entity("player", unless_zero(given.player));
        event.entity = unless_zero(given.entity).map(|id| instance.entity(id).map(|_| id)).transpose()?;
        instance.runtime.emit(&mut instance.world, &mut event);
        let data = instance.lend(&serde_json::to_string(&event.data).map_err(bad_argument)?);
        out.write(0, MobsmithEvent { data, cancelled: event.cancelled, ..given });
        Ok(())
    })
}

/// Takes the next event that scripts have emitted, until `MOBSMITH_STATUS_END`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mobsmith_next_event(runtime: MobsmithRuntime, out: *mut MobsmithEvent) -> MobsmithStatus {
    with(runtime, |instance| {
        // SAFETY: the header's rules.
        let out = unsafe { Structs::one(out) }?;
        instance.events.extend(instance.runtime.take_emitted());
        let Event { name, entity, data, cancelled, .. } = instance.events.pop_front().ok_or(END)?;
        let [name, data] =
            [&*name, &serde_json::to_string(&data).map_err(bad_argument)?].map(|text| instance.lend(text));
        out.write(0, MobsmithEvent { size: 0, name, data, entity: entity.unwrap_or(0), player: 0, cancelled });
        Ok(())
    })
}

/// Takes the next sound that has started, until `MOBSMITH_STATUS_END`. One whose file is bad is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mobsmith_next_sound(runtime: MobsmithRuntime, out: *mut MobsmithSound) -> MobsmithStatus {
    with(runtime, |instance| {
        // SAFETY: the header's rules.
        let out = unsafe { Structs::one(out) }?;
        instance.start_effects();
        let effect = instance.sounds.pop_front().ok_or(END)?;
        let (EffectKind::Sound { volume, pitch, .. }, Some(sound)) =
            (effect.kind, instance.world.content.sound(&effect.id))
        else {
            return Err(not_found(format!("sound `{}`", effect.id)));
        };
        let bytes = instance.sound_bytes.insert(sound.bytes().map_err(bad_argument)?);
        let (entity, position, fingerprint) = (effect.entity.unwrap_or(0), effect.position.into(), sound.fingerprint());
        out.write(
            0,
            MobsmithSound {
                size: 0,
                bytes: bytes.as_ptr(),
                length: bytes.len(),
                fingerprint,
                entity,
                position,
                volume,
                pitch,
            },
        );
        Ok(())
    })
}

/// Runs a command that a pack has registered. The optional `reply` gets its answer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mobsmith_command(
    runtime: MobsmithRuntime,
    line: *const c_char,
    reply: Option<&mut *const c_char>,
) -> MobsmithStatus {
    with(runtime, |instance| {
        // SAFETY: the header's rules.
        let mut words = unsafe { text(line) }?.split_whitespace();
        let name = words.next().unwrap_or_default();
        let answer = instance.runtime.command(&mut instance.world, name, &words.collect::<Vec<_>>());
        let answer = answer.ok_or_else(|| not_found(format!("command `{name}`")))?.map_err(bad_argument)?;
        *reply.unwrap_or(&mut std::ptr::null()) = instance.lend(&answer);
        Ok(())
    })
}
