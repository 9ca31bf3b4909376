//! A frame of 10,000 birds through the C API, beside the library's own.
#![allow(unsafe_code, reason = "it calls as C does")]

#[path = "../../race.rs"]
mod race;

use mobsmith_c::*;
use race::{BIRDS, COUNT};
use std::time::Instant;

fn main() {
    let (path, mut handle) = (std::ffi::CString::new(BIRDS).expect("a path has no NUL"), MobsmithRuntime { id: 0 });
    let packs = [path.as_ptr(), std::ptr::null()];
    let options = MobsmithOptions { size: size_of::<MobsmithOptions>(), packs: packs.as_ptr(), ..Default::default() };
    let mut birds = Vec::from_iter((1..=COUNT).map(|id| MobsmithEntity {
        size: size_of::<MobsmithEntity>(),
        id,
        ..Default::default()
    }));
    let succeed = |status| assert_eq!(status, MobsmithStatus::Ok);
    // SAFETY: every pointer is to a local that outlives the call.
    unsafe {
        succeed(mobsmith_new(&options, Some(&mut handle)));
        birds.iter_mut().for_each(|bird| succeed(mobsmith_spawn(handle, c"birds:lua".as_ptr(), bird)));
    }
    let mut through_c = || {
        for bird in &mut birds {
            (bird.limb_swing, bird.limb_amount, bird.age, bird.yaw) =
                (bird.limb_swing + 0.27, 0.8, bird.age + 0.33, bird.yaw + 0.5);
        }
        let mut frame = MobsmithFrame { size: size_of::<MobsmithFrame>(), ..Default::default() };
        let (mut batch, start) =
            (MobsmithBatch { size: size_of::<MobsmithBatch>(), ..Default::default() }, Instant::now());
        // SAFETY: the same.
        unsafe {
            succeed(mobsmith_set(handle, birds.as_ptr(), birds.len()));
            succeed(mobsmith_advance(handle, 1.0 / 60.0));
            succeed(mobsmith_draw(handle, std::ptr::null(), &mut frame));
            succeed(mobsmith_batch(handle, 0, &mut batch));
        }
        assert_eq!(batch.instance_count, birds.len());
        start.elapsed()
    };
    race::report("the C API", &mut through_c);
}
