//! The entities that the library holds for a game.

use crate::handles::with;
use crate::pointers::{Structs, optional_text, text};
use crate::status::{MobsmithStatus, bad_argument, guard, not_found};
use crate::types::{MobsmithEntity, MobsmithRuntime};
use mobsmith::{EntityState, Value};
use std::ffi::c_char;

/// Adds an entity of a type, with the `id`, `position`, `yaw` and `is_player` in `entity`, and raises `spawn`. Then it fills
/// `entity` in, as `mobsmith_get` does. A player need not be of any pack's type: its instance is then a placeholder, to
/// pass over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mobsmith_spawn(
    runtime: MobsmithRuntime,
    kind: *const c_char,
    entity: *mut MobsmithEntity,
) -> MobsmithStatus {
    with(runtime, |instance| {
        // SAFETY: the header's rules.
        let (kind, entity) = unsafe { (text(kind)?, Structs::one(entity)?) };
        let (MobsmithEntity { id, position, yaw, is_player, .. }, world) = (entity.read(0), &mut instance.world);
        let state = world.content.spawn(id, kind).or_else(|| is_player.then(|| EntityState::new(id, kind)));
        world.add(state.ok_or_else(|| not_found(format!("type `{kind}`")))?).map_err(bad_argument)?;
        let index = world.states.len() - 1;
        world.write(index, &MobsmithEntity { position, yaw, is_player, ..world.read(index) });
        instance.runtime.spawned(world, id);
        world.index_of(id, index).into_iter().for_each(|index| entity.write(0, world.read(index)));
        Ok(())
    })
}

/// Removes an entity, with its timers and animation.
#[unsafe(no_mangle)]
pub extern "C" fn mobsmith_despawn(runtime: MobsmithRuntime, id: u64) -> MobsmithStatus {
    with(runtime, |instance| {
        instance.world.forget(id).ok_or_else(|| not_found(format!("entity with the id {id}")))?;
        instance.runtime.despawned(&mut instance.world, id);
        Ok(())
    })
}

/// Calls `each` for the struct at one index of a caller's array, and the entity at another of the library's.
unsafe fn for_each(
    runtime: MobsmithRuntime,
    (entities, count): (*const MobsmithEntity, usize),
    each: impl Fn(&mut crate::world::World, usize, &Structs<MobsmithEntity>, usize),
) -> MobsmithStatus {
    with(runtime, |instance| {
        // SAFETY: the header's rules.
        let (entities, mut next, mut missing) = (unsafe { Structs::many(entities, count) }?, 0, None);
        for place in 0..count {
            let id = entities.read(place).id;
            match instance.world.index_of(id, next) {
                Some(index) => {
                    each(&mut instance.world, index, &entities, place);
                    next = index + 1;
                }
                None => missing = Some(id),
            }
        }
        missing.map_or(Ok(()), |id| Err(not_found(format!("entity with the id {id}"))))
    })
}

/// Gives the library the numbers of `count` entities, by their ids: before a tick, and again before drawing. An id that
/// it does not have is an error, and the rest are still set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mobsmith_set(
    runtime: MobsmithRuntime,
    entities: *const MobsmithEntity,
    count: usize,
) -> MobsmithStatus {
    // SAFETY: the header's rules, and nothing is written.
    unsafe { for_each(runtime, (entities, count), |world, index, given, place| world.write(index, &given.read(place))) }
}

/// Fills `count` entities in, by their ids, with what scripts have made of them. The same goes for an unknown id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mobsmith_get(
    runtime: MobsmithRuntime,
    entities: *mut MobsmithEntity,
    count: usize,
) -> MobsmithStatus {
    // SAFETY: the header's rules.
    unsafe { for_each(runtime, (entities, count), |world, index, given, place| given.write(place, world.read(index))) }
}

/// Moves an entity's walk on by one tick in which it covered `distance` blocks of ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mobsmith_walk(entity: *mut MobsmithEntity, distance: f32) -> MobsmithStatus {
    thread_local! {
        static WALKER: std::cell::RefCell<EntityState> = EntityState::new(0, "").into();
    }
    guard(|| {
        // SAFETY: the header's rules.
        let entity = unsafe { Structs::one(entity) }?;
        let given = entity.read(0);
        WALKER.with_borrow_mut(|walker| {
            (walker.limb_swing, walker.limb_amount, walker.young) = (given.limb_swing, given.limb_amount, given.young);
            walker.walk(distance);
            entity.write(0, MobsmithEntity { limb_swing: walker.limb_swing, limb_amount: walker.limb_amount, ..given });
        });
        Ok(())
    })
}

/// Gives all of `entity.data`, as a JSON object.
#[unsafe(no_mangle)]
pub extern "C" fn mobsmith_get_data(
    runtime: MobsmithRuntime,
    id: u64,
    json: Option<&mut *const c_char>,
) -> MobsmithStatus {
    with(runtime, |instance| {
        let text = serde_json::to_string(&instance.entity(id)?.data).map_err(bad_argument)?;
        *json.ok_or_else(|| bad_argument("`json` is null"))? = instance.lend(&text);
        Ok(())
    })
}

/// Sets one key of `entity.data`. `json` is optional, and without it the key is removed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mobsmith_set_data(
    runtime: MobsmithRuntime,
    id: u64,
    key: *const c_char,
    json: *const c_char,
) -> MobsmithStatus {
    with(runtime, |instance| {
        // SAFETY: the header's rules.
        let (key, json) = unsafe { (text(key)?, optional_text(json)?) };
        let value: Value = serde_json::from_str(json.unwrap_or("null")).map_err(bad_argument)?;
        instance.entity(id).map(|entity| entity.data.set(key, value))
    })
}
