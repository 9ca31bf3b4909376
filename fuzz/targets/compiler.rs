#![no_main]

#[path = "../../tests/twins/mod.rs"]
mod twins;

// The bytes choose among the forms of a grammar, so nearly every input is a pack that loads.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let compared = match bytes.split_first() {
        Some((0..200, rest)) => twins::lua::try_bytes(rest),
        _ => twins::molang::try_bytes(bytes),
    };
    if let Err(difference) = compared {
        panic!("{difference}");
    }
});
