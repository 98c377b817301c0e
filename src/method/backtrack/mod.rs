//! Pruned search, which meets nearly everything that it counts, one at a time.
//!
//! [`factors`] searches for tours and covers, and [`cycles`] for shorter cycles and paths. Both are
//! trees that one can walk down and back up, so one routine [explores](explore) them and one
//! forecasts their [`cost`]. A distribution [`by_length`] is a search for each length.

mod by_length;
mod classes;
mod cost;
mod cycles;
mod explore;
mod factors;
pub(crate) mod partial;
mod search;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use by_length::prepare_tally;

use super::{BoxedSetup, Emit, Mode, Setup};
use crate::base::Context;
use crate::problem::Problem;
use crate::{Estimate, Report, Result};
use cost::Forecast;
use search::search;

/// The method made ready for one problem.
struct Backtrack<'p> {
    problem: &'p Problem,
    mode: Mode,
    forecast: Forecast,
    estimate: Estimate,
}

pub(crate) fn prepare<'p>(
    problem: &'p Problem,
    mode: Mode,
    context: &Context,
) -> Result<BoxedSetup<'p>> {
    let forecast = Forecast::new(problem)?;
    let estimate = forecast.estimate(problem, context);
    Ok(Box::new(Backtrack { problem, mode, forecast, estimate }))
}

impl Setup for Backtrack<'_> {
    fn estimate(&self) -> Estimate {
        self.estimate.clone()
    }

    fn measure(&mut self, seconds: f64, context: &Context) {
        self.forecast = self.forecast.refined(self.problem, seconds);
        self.estimate = self.forecast.estimate(self.problem, context);
    }

    fn run(&self, context: &Context, each: Emit) -> Result<Report> {
        search(self.problem, self.forecast, context, &mut |place, count| {
            each(place, self.mode.reduce(count))
        })
    }
}
