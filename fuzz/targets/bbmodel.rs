#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| mobsmith_fuzz::try_file("models/entity/kite.bbmodel", bytes));
