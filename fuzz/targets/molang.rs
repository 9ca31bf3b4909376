#![no_main]

use mobsmith::molang::Calculator;

// Each line is one expression, and they share their variables.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let sources: Vec<_> = text.lines().collect();
    for engine_version in [None, Some([1, 16, 0])] {
        let Ok(mut calculator) = Calculator::new(&sources, engine_version) else { continue };
        for index in 0..sources.len() {
            assert!(calculator.evaluate(index).is_finite());
        }
    }
});
