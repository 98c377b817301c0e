//! The commands that work on single tours.

pub(super) mod args;
mod uncrossed;

use super::{Console, Status};
use crate::Result;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Uncrossed(uncrossed::Args),
}

impl Command {
    pub fn run(self, console: &Console) -> Result<Status> {
        match self {
            Self::Uncrossed(args) => args.run(console),
        }
    }
}
