//! The command line: arguments and output, one file for each command.
//!
//! A command returns its `Status`. An `Err` is wrong usage, or a missing GPU, display or file.

mod animate;
mod bench;
mod check;
mod coverage;
mod dropped;
mod dump;
mod export;
mod font;
mod grouped;
mod import;
mod list;
mod load;
mod motion;
mod new;
mod output;
mod package;
mod play;
mod pose;
mod render;
mod sheet;
mod spare;
mod subject;
mod test;
mod types;
mod view;
mod wardrobe;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use output::Status;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  mobsmith                     Play the bundled world
  mobsmith new my_mobs         Start a pack
  mobsmith play my_mobs        Watch it walk; saving a file reloads it
  mobsmith my_mobs             The same; a model file opens in the inspector
  mobsmith check my_mobs       Report every problem in it
  mobsmith test my_mobs        Run its tests

A PACK is a pack folder, a mod or its repository, an archive, a folder of packs, or one file:
.lua, .geo.json, .bbmodel, .java or .cpp.
Exit status: 0 success; 1 a content error or a failed test; 2 wrong usage, or a missing GPU, display or file.";

/// Mobs and blocks in Lua, reloaded live and tested headless.
#[derive(Parser)]
#[command(name = "mobsmith", version, after_help = EXAMPLES, max_term_width = 120)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Play),
    View(view::View),
    New(new::New),
    Types(types::Types),
    Import(import::Import),
    List(list::List),
    Check(check::Check),
    Test(test::Test),
    Dump(dump::Dump),
    Render(render::Render),
    Export(export::Export),
    Package(package::Package),
    Bench(bench::Bench),
    /// Print a script that completes commands in a shell
    #[command(after_help = "Examples:\n  source <(mobsmith completions bash)\n  \
                            mobsmith completions fish > ~/.config/fish/completions/mobsmith.fish")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let (arguments, has_no_command) = match Arguments::try_parse() {
        Ok(arguments) => {
            let is_alone = arguments.command.is_none();
            (arguments, is_alone)
        }
        Err(error) if error.kind() == ErrorKind::InvalidSubcommand => {
            (Arguments::parse_from(dropped::with_command().unwrap_or_else(|| error.exit())), true)
        }
        Err(error) => error.exit(),
    };
    output::start_logging();
    let result = match arguments.command {
        None => play::without_arguments(),
        Some(Command::Play(command)) => command.run(),
        Some(Command::View(command)) => command.run(),
        Some(Command::New(command)) => command.run(),
        Some(Command::Types(command)) => command.run(),
        Some(Command::Import(command)) => command.run(),
        Some(Command::List(command)) => command.run(),
        Some(Command::Check(command)) => command.run(),
        Some(Command::Test(command)) => command.run(),
        Some(Command::Dump(command)) => command.run(),
        Some(Command::Render(command)) => command.run(),
        Some(Command::Export(command)) => command.run(),
        Some(Command::Package(command)) => command.run(),
        Some(Command::Bench(command)) => command.run(),
        Some(Command::Completions { shell }) => completions(shell),
    };
    let code = output::exit_code(result);
    if has_no_command {
        dropped::keep_error_in_view(code);
    }
    code
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "mobsmith", &mut script);
    output::result(String::from_utf8_lossy(&script).trim_end())?;
    Ok(Status::Success)
}
