//! Every integration test, in one binary. Each file lists its tests with [`tests!`].

/// Registers test functions. One marked `[gpu]` or `[window]` is listed as ignored on a machine that cannot run it,
/// unless `MOBSMITH_TEST_ALL` is set.
macro_rules! tests {
    ($($([$needs:ident])? $test:ident),* $(,)?) => {
        $(inventory::submit!($crate::Test {
            name: concat!(module_path!(), "::", stringify!($test)),
            needs: stringify!($($needs)?),
            run: $test,
        });)*
    };
}

mod bedrock;
mod bestiary;
mod drawing;
mod game;
mod runtime;
mod support;
mod tools;

use libtest_mimic::{Arguments, Trial};

struct Test {
    name: &'static str,
    needs: &'static str,
    run: fn(),
}

inventory::collect!(Test);

fn main() {
    let must_run = std::env::var_os("MOBSMITH_TEST_ALL").is_some();
    let gpu = must_run || support::has_gpu();
    let window = must_run || gpu && ["Xvfb", "xdotool"].into_iter().all(support::has_program);
    let trial = |test: &'static Test| {
        let can_run = match test.needs {
            "" => true,
            "gpu" => gpu,
            "window" => window,
            other => panic!("{} needs `{other}`, which is neither `gpu` nor `window`", test.name),
        };
        let run = || {
            (test.run)();
            Ok(())
        };
        Trial::test(test.name.trim_start_matches("integration::"), run).with_ignored_flag(!can_run)
    };
    let mut trials: Vec<_> = inventory::iter::<Test>().map(trial).collect();
    trials.sort_by(|a, b| a.name().cmp(b.name()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
