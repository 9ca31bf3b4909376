//! `mobsmith PACK...` with no command, which is what dropping files on the program runs.

use super::output;
use crate::pack::{is_class_source, is_model};
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

/// The arguments with the command that opens them put in, if the first of them is a file or a folder.
pub fn with_command() -> Option<Vec<OsString>> {
    let mut arguments = Vec::from_iter(std::env::args_os());
    let first = Path::new(arguments.get(1)?);
    let name = first.exists().then(|| first.file_name().unwrap_or_default().to_string_lossy())?;
    arguments.insert(1, if is_class_source(&name) || is_model(&name) { "view" } else { "play" }.into());
    Some(arguments)
}

/// A console that Explorer opened closes with the program, and would take the error with it.
pub fn keep_error_in_view(code: ExitCode) {
    use std::io::{IsTerminal, stderr, stdin};
    #[cfg(windows)]
    let has_own_console = crate::app::has_own_console();
    #[cfg(not(windows))]
    let has_own_console = false;
    if code != ExitCode::SUCCESS && has_own_console && stdin().is_terminal() && stderr().is_terminal() {
        output::note("Press Enter to close this window.");
        let _ = stdin().read_line(&mut String::new());
    }
}
