#![no_main]

use mobsmith::pack::PackSource;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::Builder::new().suffix(".zip").tempfile().unwrap();
    std::fs::write(&file, bytes).unwrap();
    if let Some(mut runtime) = mobsmith_fuzz::load(PackSource::path(file.path())) {
        mobsmith_fuzz::exercise(&mut runtime);
    }
});
