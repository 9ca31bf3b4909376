//! The `mobsmith` command.

fn main() -> std::process::ExitCode {
    mobsmith::cli::main()
}
