//! The command line: arguments and output, one file for each command.

/// Runs the command that the process was started with.
pub fn main() -> std::process::ExitCode {
    std::process::ExitCode::from(2)
}
