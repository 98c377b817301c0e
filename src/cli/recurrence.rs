//! `tourcount recurrence`.

use super::{Console, Status};
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(hide = true)]
pub(super) struct Args {}

impl Args {
    pub fn run(self, _console: &Console) -> Result<Status> {
        Err(Error::Unsupported("this build has no recurrence command".into()))
    }
}
