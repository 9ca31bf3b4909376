//! Results as JUnit XML, which CI services show.

use super::{Case, Outcome};
use crate::diagnostic::printable;

/// One `testsuite` for each file.
pub(crate) fn to_junit(cases: &[Case]) -> String {
    let mut xml =
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"mobsmith\" {}>\n", totals(cases));
    for file in cases.chunk_by(|a, b| (&a.pack, &a.file) == (&b.pack, &b.file)) {
        xml += &format!("  <testsuite name=\"{}\" {}>\n", attribute(&file[0].place()), totals(file));
        xml.extend(file.iter().map(element));
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn totals(cases: &[Case]) -> String {
    let failures = cases.iter().filter(|case| matches!(case.outcome, Outcome::Failed(_))).count();
    let skipped = cases.iter().filter(|case| matches!(case.outcome, Outcome::Skipped)).count();
    let (tests, time) = (cases.len(), cases.iter().map(|case| case.time.as_secs_f64()).sum::<f64>().abs());
    format!(r#"tests="{tests}" failures="{failures}" errors="0" skipped="{skipped}" time="{time:.3}""#)
}

fn element(case: &Case) -> String {
    let mut inside = match &case.outcome {
        Outcome::Passed => String::new(),
        Outcome::Skipped => "<skipped/>".into(),
        Outcome::Failed(problems) => {
            let message = attribute(problems.first().map_or("", |problem| problem.message()));
            let details: Vec<_> = problems.iter().map(|problem| text(&problem.to_string())).collect();
            format!("<failure message=\"{message}\">{}</failure>", details.join("\n\n"))
        }
    };
    if !case.printed.is_empty() {
        inside += &format!("<system-out>{}</system-out>", text(&case.printed.join("\n")));
    }
    let [name, class, file] = [&*case.name, &case.place(), &case.file].map(attribute);
    let time = case.time.as_secs_f64();
    format!(
        "    <testcase name=\"{name}\" classname=\"{class}\" file=\"{file}\" time=\"{time:.3}\">{inside}</testcase>\n"
    )
}

/// XML cannot hold most control characters, even escaped, nor the last two code points of the first plane.
fn text(raw: &str) -> String {
    let safe = printable(raw).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    safe.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn attribute(raw: &str) -> String {
    text(raw).replace('"', "&quot;").replace('\n', "&#10;").replace('\t', "&#9;")
}
