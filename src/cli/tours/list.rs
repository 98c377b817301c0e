//! `list`: every tour, once each.

use super::args::{Prefix, Show};
use crate::cli::args::{Limits, Statistics, Timeout, What, Where, request};
use crate::cli::{Console, Status};
use tourcount::Result;
use tourcount::format::tour::Format;

/// List every tour that `count` counts, one per line
#[derive(clap::Args)]
#[command(mut_args = super::args::hide_all_but_tours)]
#[command(mut_arg("by", super::args::by_help))]
pub(crate) struct Args {
    /// Stop after K tours
    #[arg(long, value_name = "K")]
    limit: Option<u64>,
    #[command(flatten)]
    prefix: Prefix,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    show: Show,
    #[command(flatten)]
    place: Where,
    #[command(flatten)]
    what: What,
    #[command(flatten)]
    statistics: Statistics,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let tours = request(&[&self.place, &self.what, &self.statistics, &self.prefix])
            .tours(&console.listener())?;
        if self.limit == Some(0) {
            return Ok(Status::Done);
        }
        let format = self.show.choose_for(&tours, 1, Format::Moves)?;
        let listed = tours.list(&self.timeout.start(self.limits.options(console)?))?;
        let limit = self.limit.unwrap_or(u64::MAX);
        self.show.stream(console, format, listed.map(|all| all.limit(limit)))
    }
}
