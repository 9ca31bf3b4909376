#![no_main]

use flate2::{Compression, write::GzEncoder};
use mobsmith::pack::PackSource;
use mobsmith::world::SaveFile;
use std::io::Write;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    // Bare JSON is wrapped as a save is, or the checksum would stop every mutation before the reader.
    if bytes.starts_with(b"{") {
        file.write_all(b"mobsmith world 1\n").unwrap();
        GzEncoder::new(&mut file, Compression::none()).write_all(bytes).unwrap();
    } else {
        file.write_all(bytes).unwrap();
    }
    let mut runtime = mobsmith_fuzz::load(PackSource::memory("demo", mobsmith_fuzz::pack(false))).unwrap();
    if let Ok(Some(mut world)) = SaveFile::new(file.path()).load(&mut runtime) {
        mobsmith_fuzz::live(&mut world, &mut runtime);
    }
});
