//! The commands that work on sequences.

use super::{Console, Status};
use crate::Result;

#[derive(clap::Subcommand)]
pub(super) enum Command {}

impl Command {
    pub fn run(self, _console: &Console) -> Result<Status> {
        match self {}
    }
}
