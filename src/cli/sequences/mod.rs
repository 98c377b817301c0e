//! The commands that work on sequences.

mod check;
mod findings;
mod oeis;
mod verify;

use super::{Console, Status};
use crate::Result;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Recompute published values and cross-check the methods
    Verify(verify::Args),
    /// Compute an OEIS entry and write its b-file
    Oeis(oeis::Args),
    /// Recompute the counts that a file or --value claims
    Check(Box<check::Args>),
}

impl Command {
    pub fn run(self, console: &Console) -> Result<Status> {
        match self {
            Self::Verify(args) => args.run(console),
            Self::Oeis(args) => args.run(console),
            Self::Check(args) => args.run(console),
        }
    }
}

/// How verdicts are printed.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    Text,
    Json,
}

/// Reads `--max-seconds`.
fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&seconds| seconds > 0.0).ok_or("write a number of seconds above 0")
}
