//! Every integration test, in one binary. Each file lists its tests with [`tests!`].

/// Registers test functions. One marked `[gpu]` or `[window]` is listed as ignored on a machine that cannot run it,
/// unless `MOBSMITH_TEST_ALL` is set, and whenever `MOBSMITH_TEST_WITHOUT` names its mark. One marked `[alone]` gets a
/// process of its own.
macro_rules! tests {
    ($($([$($needs:ident)+])? $test:ident),* $(,)?) => {
        $(inventory::submit!($crate::Test {
            name: concat!(module_path!(), "::", stringify!($test)),
            needs: &[$($(stringify!($needs)),+)?],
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
mod twins;

use libtest_mimic::{Arguments, Trial};

struct Test {
    name: &'static str,
    needs: &'static [&'static str],
    run: fn(),
}

inventory::collect!(Test);

const ALONE: &str = "MOBSMITH_TEST_ALONE";

fn run_alone(name: &str) {
    let mut again = support::program(std::env::current_exe().unwrap());
    again.args(["--exact", "--test-threads=1", name]).env(ALONE, "1").env("MOBSMITH_TEST_ALL", "1");
    let ran = support::Ran::from(again.output().unwrap());
    assert!(ran.stdout.contains(" 1 passed"), "{}{}", ran.stdout, ran.stderr);
}

fn main() {
    let must_run = std::env::var_os("MOBSMITH_TEST_ALL").is_some();
    let without = std::env::var("MOBSMITH_TEST_WITHOUT").unwrap_or_default();
    let gpu = !without.contains("gpu") && (must_run || support::has_gpu());
    let has_display = must_run || ["Xvfb", "xdotool"].into_iter().all(support::has_program);
    let window = !without.contains("window") && gpu && has_display;
    let trial = |test: &'static Test| {
        let can_run = test.needs.iter().all(|need| match *need {
            "alone" => true,
            "gpu" => gpu,
            "window" => window,
            other => panic!("{} needs `{other}`, which is not `alone`, `gpu` or `window`", test.name),
        });
        let name = test.name.trim_start_matches("integration::");
        let run = move || {
            if test.needs.contains(&"alone") && std::env::var_os(ALONE).is_none() {
                run_alone(name)
            } else {
                // Joined, because a graphics driver crashes if the program exits while a thread that used it is ending.
                std::thread::spawn(test.run).join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            }
            Ok(())
        };
        Trial::test(name, run)
            .with_kind(if test.needs.contains(&"window") { "window" } else { "" })
            .with_ignored_flag(!can_run)
    };
    let mut trials: Vec<_> = inventory::iter::<Test>().map(trial).collect();
    trials.sort_by(|a, b| a.name().cmp(b.name()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
