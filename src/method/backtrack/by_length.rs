//! Short cycles or paths by their length, from one search for each length.
//!
//! A search takes several times as long as the one before, so all of them cost little more than the
//! last.

use super::cost::Forecast;
use super::search::search;
use crate::base::Context;
use crate::method::{BoxedSetup, By, Emit, Histogram, Mode, Setup};
use crate::problem::{Lengths, Problem, Structure};
use crate::{Error, Estimate, Report, Result};
use num_bigint::BigUint;
use std::ops::ControlFlow;

/// No more lengths than this are forecast one by one.
const MOST_LENGTHS: usize = 64;

struct ByLength<'p> {
    problem: &'p Problem,
    mode: Mode,
    /// Each length, with the forecast and the estimate for it.
    searches: Vec<(usize, Forecast, Estimate)>,
}

fn of_length(problem: &Problem, length: usize) -> Problem {
    Problem { structure: Structure::Cycle(Some(Lengths::exactly(length))), ..problem.clone() }
}

pub(crate) fn prepare_tally<'p>(
    problem: &'p Problem,
    by: By,
    mode: Mode,
    context: &Context,
) -> Result<BoxedSetup<'p, Histogram>> {
    let Lengths { least, most } = problem.lengths();
    let lengths = least..=most.min(problem.vertices()).max(least);
    let is_short = matches!(problem.structure, Structure::Cycle(Some(_)))
        && lengths.end() - least < MOST_LENGTHS;
    if !(by == By::Score && is_short && problem.is_scored_by_length()) {
        return Err(Error::Unsupported(format!(
            "the only distribution that backtracking gives is `by=length`, for a range of up to \
             {MOST_LENGTHS} lengths and on no digraph; try `method=auto`"
        )));
    }
    let mut searches = Vec::new();
    for length in lengths {
        context.proceed()?;
        let problem = &of_length(problem, length);
        let forecast = Forecast::new(problem)?;
        searches.push((length, forecast, forecast.estimate(problem, context)));
    }
    Ok(Box::new(ByLength { problem, mode, searches }))
}

impl Setup<Histogram> for ByLength<'_> {
    fn estimate(&self) -> Estimate {
        let total = Estimate::total(self.searches.iter().map(|(.., estimate)| estimate.clone()));
        Estimate { passes: 1, ..total }
    }

    fn run(&self, context: &Context, each: Emit<Histogram>) -> Result<Report> {
        let Self { problem, mode, searches } = self;
        let seconds = Vec::from_iter(searches.iter().map(|(.., estimate)| estimate.seconds));
        let mut tallies = vec![Histogram::default(); problem.readouts.len()];
        let mut report = Report::default();
        for (&(length, forecast, _), context) in searches.iter().zip(context.divided(&seconds)) {
            // The two edges at the apex score nothing.
            let score = length.min(problem.vertices()) as i64 - 2 * i64::from(problem.apex);
            let mut note = |place: usize, count| {
                if count != BigUint::ZERO {
                    tallies[place].0.insert(score, count);
                }
                Ok(ControlFlow::Continue(()))
            };
            report.absorb(search(&of_length(problem, length), forecast, &context, &mut note)?);
        }
        for (place, tally) in tallies.into_iter().enumerate() {
            if each(place, tally.reduced(mode.modulus))?.is_break() {
                break;
            }
        }
        Ok(report)
    }
}
