//! `test --coverage`: the lines that no test ran, for a person and as LCOV.

use super::output::{self, count};
use crate::Runtime;
use crate::diagnostic::printable;
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::Path;

/// Writes the LCOV file, and gives the list.
pub fn report(runtime: &Runtime, lcov_path: &Path) -> Result<String> {
    let (mut lcov, mut list, mut total) = (String::new(), String::new(), (0, 0));
    for (pack, file, lines) in runtime.coverage() {
        let run = lines.values().filter(|runs| **runs > 0).count();
        total = (total.0 + run, total.1 + lines.len());
        let folder = pack.root.clone().unwrap_or_else(|| (*pack.manifest.id).into());
        let path = output::shown(&folder.join(&*file.path)).replace('\n', " ");
        let counts: String = lines.iter().map(|(line, runs)| format!("DA:{line},{runs}\n")).collect();
        lcov += &format!("SF:{path}\n{counts}LH:{run}\nLF:{}\nend_of_record\n", lines.len());
        if run < lines.len() {
            list += &format!("  {}: {}\n", printable(&path), unrun(&lines));
        }
    }
    output::save(lcov_path, lcov.as_bytes())?;
    let heading = if list.is_empty() { "" } else { "lines that no test ran:\n" };
    let share = usize::checked_div(100 * total.0, total.1).unwrap_or(100);
    Ok(format!(
        "\n{heading}{list}coverage: {} of {} ({share}%); wrote {}",
        total.0,
        count(total.1, "line"),
        output::shown(lcov_path)
    ))
}

/// Such as `4, 9-12`. A range runs on over lines that have no code.
fn unrun(lines: &BTreeMap<usize, u64>) -> String {
    let lines: Vec<_> = lines.iter().map(|(line, runs)| (*line, *runs > 0)).collect();
    let ranges = lines.chunk_by(|a, b| a.1 == b.1).filter(|range| !range[0].1).map(|range| match range {
        [(first, _), .., (last, _)] => format!("{first}-{last}"),
        _ => range[0].0.to_string(),
    });
    ranges.collect::<Vec<_>>().join(", ")
}
