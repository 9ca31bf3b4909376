#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| mobsmith_fuzz::try_file("textures/entity/dry.png.mcmeta", bytes));
