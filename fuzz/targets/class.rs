#![no_main]

use mobsmith::pack::PackSource;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(if bytes.starts_with(b"#") { "NewtModel.cpp" } else { "NewtModel.java" });
    std::fs::write(&path, bytes).unwrap();
    let mut runtime = mobsmith_fuzz::load(PackSource::path(path)).unwrap();
    // Whatever the source was, what it is translated to is Lua.
    for diagnostic in
        runtime.diagnostics().filter(|diagnostic| diagnostic.file().is_some_and(|file| file.ends_with("(as Lua)")))
    {
        assert!(!diagnostic.message().starts_with("syntax error: Expected"), "{diagnostic}");
    }
    mobsmith_fuzz::exercise(&mut runtime);
});
