//! Molang evaluation, beside npm's `molang` on the same expressions.

use crate::measure::{Table, percentile, time};
use mobsmith::molang::Calculator;
use std::path::Path;
use std::process::Command;

const PASSES: usize = 100_000;
const EXPRESSIONS: [&str; 6] = [
    "math.cos(query.life_time * 38.17) * 80.2 * query.modified_move_speed",
    "math.sin(query.life_time * 90 + 45) * 2.5 + 5",
    "math.clamp(query.modified_move_speed * 1.4 - query.life_time * 0.1, 0, 1)",
    "query.life_time > 4 && query.modified_move_speed > 0.5 ? query.life_time * 2 : 0 - query.life_time",
    "math.lerp(10, 50, math.abs(math.sin(query.life_time * 20))) + math.mod(query.life_time, 3)",
    "temp.a = query.life_time * 3; temp.b = temp.a * temp.a; return math.min(temp.b, 100) + temp.a;",
];

/// Nanoseconds for one evaluation, and the sum of all the results.
fn ours() -> (f64, f64) {
    let mut calculator = Calculator::new(&EXPRESSIONS, None).expect("the expressions parse");
    let [life_time, speed] =
        ["query.life_time", "query.modified_move_speed"].map(|name| calculator.slot(name).expect("it is read"));
    let mut sum = 0.0;
    let took = time(|| {
        for pass in 0..PASSES {
            calculator.set(life_time, (pass % 1000) as f32 * 0.01);
            calculator.set(speed, 0.7);
            sum += (0..EXPRESSIONS.len()).map(|index| f64::from(calculator.evaluate(index))).sum::<f64>();
        }
    });
    (took * 1e6 / (PASSES * EXPRESSIONS.len()) as f64, sum)
}

fn theirs(folder: &Path) -> Option<(f64, f64)> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/molang.js");
    let arguments = [script.into(), serde_json::to_string(&EXPRESSIONS).ok()?, PASSES.to_string()];
    let output = Command::new("node").args(arguments).env("NODE_PATH", folder.join("node_modules")).output().ok()?;
    let (nanoseconds, sum) = str::from_utf8(&output.stdout).ok()?.trim().split_once(' ')?;
    Some((nanoseconds.parse().ok()?, sum.parse().ok()?))
}

pub fn run(table: &mut Table) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("molang");
    if !folder.join("node_modules/molang").exists() {
        _ = Command::new("npm")
            .args(["install", "--silent", "--ignore-scripts", "molang@2.0.1", "--prefix"])
            .arg(&folder)
            .output();
    }
    let rounds: Option<Vec<_>> = (0..5).map(|_| Some((ours(), theirs(&folder)?))).collect();
    let measured = rounds.map_or("not measured: it needs node and npm".into(), |rounds| {
        let ((_, our_sum), (_, their_sum)) = rounds[0];
        assert!((our_sum / their_sum - 1.0).abs() < 1e-3, "the results differ: {our_sum} and {their_sum}");
        let (ours, theirs) = rounds.into_iter().map(|(ours, theirs)| (ours.0, theirs.0)).unzip();
        let [ours, theirs] = [ours, theirs].map(|times| percentile(times, 0.5));
        format!("**{:.1}** times as fast ({ours:.1} ns, {theirs:.1} ns)", theirs / ours)
    });
    table.row("Molang evaluation", "npm's `molang` 2.0.1, parsed in advance", measured, "At least 5");
}
