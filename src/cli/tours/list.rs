//! `list`: every tour, once each.

use super::args::{Prefix, Show, Timeout, impossible};
use crate::Result;
use crate::cli::args::{What, Where};
use crate::cli::{Console, Status};
use crate::format::tour::{Format, Style};
use crate::tour::{Deadline, Ground, Listing, Request};
use std::num::NonZeroU64;
use std::ops::ControlFlow;

/// List every tour that `count` counts, one per line
#[derive(clap::Args)]
#[command(mut_args = super::args::hide_all_but_tours)]
pub(in crate::cli) struct Args {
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
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let subject = self.place.subject(console)?;
        let ground = Ground::new(&subject)?;
        let request = Request::new(&ground, &self.what.question(&subject)?)?;
        let request = self.prefix.narrow(&ground, request)?;
        let Some(limit) = NonZeroU64::new(self.limit.unwrap_or(u64::MAX)) else {
            return Ok(Status::Done);
        };
        print(console, &ground, &request, &self.show, limit, &self.timeout.deadline(console))
    }
}

/// Prints the first `limit` tours that meet a request, or why there are none.
pub(super) fn print(
    console: &Console,
    ground: &Ground,
    request: &Request,
    show: &Show,
    limit: NonZeroU64,
    deadline: &Deadline,
) -> Result<Status> {
    let style = Style { given: request.prefix.len(), ..show.style(ground, Format::Moves)? };
    let listing = match Listing::new(ground, request, deadline)? {
        Ok(listing) => listing,
        Err(reason) => return Ok(impossible(console, ground, request, &reason)),
    };
    let mut left = limit.get();
    show.many(console, style, |writer| {
        listing.visit(deadline, |tour| {
            writer.write(tour)?;
            left -= 1;
            Ok(if left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })
    })?;
    Ok(Status::Done)
}
