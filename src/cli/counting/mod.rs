//! The commands that count.

mod combine;
mod count;
mod estimate;
mod pass;
mod span;
mod table;

use super::args::{How, What, Where};
use super::console::unwritten;
use super::{Cli, Console, Status};
use crate::{Options, Question, Report, Result};
use clap::CommandFactory;
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Count the tours of a board or graph
    Count(count::Args),
    /// Count on boards of growing length, from one sweep
    Table(table::Args),
    /// Say what a count or a table would cost
    Estimate(estimate::Args),
    /// Merge the shares that --pass wrote
    #[command(display_order = 90)]
    Combine(combine::Args),
    /// Print a script that completes commands in a shell
    #[command(display_order = 100)]
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub fn run(self, console: &Console) -> Result<Status> {
        match self {
            Self::Count(args) => args.run(console),
            Self::Table(args) => args.run(console),
            Self::Estimate(args) => args.run(console),
            Self::Combine(args) => args.run(console),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "tourcount", &mut script);
                console.output(None, |out| out.write_all(&script).map_err(unwritten))
            }
        }?;
        Ok(Status::Done)
    }
}

// The options of `count`, which `estimate` takes too.
#[derive(clap::Args)]
struct Request {
    /// json adds the question, the method, the checks passed and the cost
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Write to this file, which appears only when it is complete
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    place: Where,
    #[command(flatten)]
    what: What,
    #[command(flatten)]
    how: How,
}

/// How one result is printed.
#[derive(clap::ValueEnum, Clone, Copy, Default)]
enum Format {
    #[default]
    Text,
    Json,
}

/// A JSON object with what was asked, and of which version, added.
fn with_question(mut object: Value, question: &Question, options: &Options) -> Value {
    object["question"] = json!(question.to_string());
    if let Some(modulus) = options.modulus {
        object["modulus"] = json!(modulus.get().to_string());
    }
    object["version"] = json!(env!("CARGO_PKG_VERSION"));
    object
}

/// A JSON object with the checks that a run passed, and its cost, added.
fn with_report(mut object: Value, report: &Report) -> Value {
    object["checks"] = json!(report.checks);
    object["notes"] = json!(report.notes);
    object["seconds"] = json!(report.seconds);
    object["memory_bytes"] = json!(report.memory_bytes);
    object
}
