#![no_main]

use mobsmith::Limits;
use mobsmith::pack::ReceivedPacks;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let packs = ReceivedPacks::new();
    if packs.receive(bytes, &Limits::default()).is_ok() {
        mobsmith_fuzz::exercise(&mut mobsmith_fuzz::load(packs.into()).unwrap());
    }
});
