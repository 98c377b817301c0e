//! `find`: one tour.

use super::args::{Prefix, Show, impossible};
use crate::cli::args::values::named;
use crate::cli::args::{Conditions, Limits, Statistics, Timeout, Where, request};
use crate::cli::{Console, Status};
use tourcount::Result;
use tourcount::format::tour::Format;
use tourcount::request::formats::STRATEGIES;
use tourcount::tour::Strategy;

/// Find one tour, or the reason why there is none
#[derive(clap::Args)]
#[command(mut_arg("start", |arg| arg.help("Make this vertex or cell move 1, which leaves a closed tour closed: ROW,COL from 1 at the top left, or a chess square")))]
#[command(mut_arg("by", super::args::by_help))]
pub(crate) struct Args {
    #[command(flatten)]
    prefix: Prefix,
    /// How to look for it
    #[arg(long, value_name = "M", value_parser = named(STRATEGIES), default_value = "auto")]
    method: Strategy,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    show: Show,
    #[command(flatten)]
    place: Where,
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    statistics: Statistics,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let request = request(&[&self.place, &self.conditions, &self.statistics, &self.prefix]);
        let tours = request.tours_to_find(&console.listener())?;
        let format = self.show.choose_for(&tours, 1, Format::Grid)?;
        match tours.find_by(self.method, &self.timeout.start(self.limits.options(console)?))? {
            Ok(tour) => {
                self.show.write(console, format, |writer| writer.write(&tour))?;
                if let Some(value) = tour.value() {
                    console
                        .note(format_args!("its value is {value}, and no tour has a better one"));
                }
            }
            Err(none) => return Ok(impossible(console, &none)),
        }
        Ok(Status::Done)
    }
}
