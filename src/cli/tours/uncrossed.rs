//! `uncrossed`: a longest path that never crosses itself.

use crate::cli::{Console, Status};
use crate::{Error, Result};

/// Find a longest knight's path that never crosses itself
#[derive(clap::Args)]
pub(in crate::cli) struct Args {}

impl Args {
    pub fn run(self, _console: &Console) -> Result<Status> {
        Err(Error::Unsupported("no search for uncrossed paths is built in".into()))
    }
}
