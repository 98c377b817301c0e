//! The command line. A command parses its options, makes one call to the library, and prints.
//!
//! The Python package compiles this folder too, so that its wheel brings the program.

pub(crate) mod args;
mod cluster;
pub(crate) mod console;
mod counting;
mod record;
mod sequences;
mod status;
#[cfg(test)]
mod tests;
mod tours;
mod usage;

use clap::{CommandFactory, FromArgMatches, Parser};
pub(crate) use console::Console;
use console::unwritten;
use status::Status;
use std::ffi::OsString;
use tourcount::{Error, Result};

/// Counts knight's tours exactly, and the Hamiltonian cycles and paths of any other graph.
///
/// It also counts cycle covers, simple cycles and simple paths. It does so on boards, boxes,
/// cylinders and tori for any leaping piece, on strips of any length, and on graphs from files. With
/// --piece wazir, which steps one cell up, down, left or right, the board is the grid graph.
#[derive(Parser)]
#[command(name = "tourcount", version)]
#[command(after_help = "Examples:
  tourcount count 6x6                     closed knight's tours
  tourcount count 8x8 --piece wazir       Hamiltonian cycles of the grid graph
  tourcount count --graph FILE --open     Hamiltonian paths of your own graph
  tourcount table 3 --to 12               closed tours of 3 x n, for each n
  tourcount find 8x8                      one tour")]
struct Cli {
    /// Print no notes and no progress
    #[arg(long, short, global = true, display_order = 900)]
    quiet: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Count(counting::count::Args),
    Table(counting::table::Args),
    Estimate(counting::estimate::Args),
    Heat(counting::heat::Args),
    Recurrence(sequences::recurrence::Args),
    Growth(sequences::growth::Args),
    Oeis(sequences::oeis::Args),
    Check(sequences::check::Args),
    Verify(sequences::verify::Args),
    Find(tours::find::Args),
    List(tours::list::Args),
    Sample(tours::sample::Args),
    Inspect(tours::inspect::Args),
    Info(tours::info::Args),
    Uncrossed(tours::uncrossed::Args),
    Icosian(tours::icosian::Args),
    Combine(counting::combine::Args),
    /// Print a script that completes commands in a shell
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the program on these arguments, the first being its name, and gives its exit status.
pub fn main(arguments: &[OsString]) -> u8 {
    let mut program = Cli::command();
    let parsed = program.try_get_matches_from_mut(arguments);
    let (cli, matches) = match parsed.and_then(|all| Ok((Cli::from_arg_matches(&all)?, all))) {
        Ok(parsed) => parsed,
        Err(error) => return usage::explain(&error, arguments),
    };
    let mut console = Console::new(cli.quiet);
    console.command = record::command(&program, &matches);
    console.catch_interrupts();
    let outcome = match cli.command {
        Command::Count(args) => args.run(&console),
        Command::Table(args) => args.run(&console),
        Command::Estimate(args) => args.run(&console),
        Command::Heat(args) => args.run(&console),
        Command::Recurrence(args) => args.run(&console),
        Command::Growth(args) => args.run(&console),
        Command::Oeis(args) => args.run(&console),
        Command::Check(args) => args.run(&console),
        Command::Verify(args) => args.run(&console),
        Command::Find(args) => args.run(&console),
        Command::List(args) => args.run(&console),
        Command::Sample(args) => args.run(&console),
        Command::Inspect(args) => args.run(&console),
        Command::Info(args) => args.run(&console),
        Command::Uncrossed(args) => args.run(&console),
        Command::Icosian(args) => args.run(&console),
        Command::Combine(args) => args.run(&console),
        Command::Completions { shell } => completions(shell, &console),
    };
    console.clear_progress();
    let status = match &outcome {
        Ok(status) => *status as u8,
        Err(Error::Io { source, .. }) if source.kind() == std::io::ErrorKind::BrokenPipe => {
            Status::Done as u8
        }
        Err(error) => {
            console.say(format_args!("error: {error}"));
            match error {
                Error::CheckFailed(_) => Status::Failed as u8,
                Error::Invalid(_) | Error::Unsupported(_) => Status::Refused as u8,
                Error::Cancelled => console::INTERRUPTED,
                // A limit on size, time or memory, or a failure of input or output.
                _ => Status::Undecided as u8,
            }
        }
    };
    cluster::leave(outcome.as_ref().err().map(|error| (error, status)), &console);
    status
}

fn completions(shell: clap_complete::Shell, console: &Console) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "tourcount", &mut script);
    console.output(None, |out| out.write_all(&script).map_err(unwritten))?;
    Ok(Status::Done)
}
