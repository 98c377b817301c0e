//! Pruned search, which meets nearly everything that it counts, one at a time.
//!
//! [`factors`] searches for tours and covers, and [`cycles`] for shorter cycles and paths. Both are
//! trees that one can walk down and back up, so one routine [explores](explore) them and one
//! forecasts their [`cost`].

mod classes;
mod cost;
mod cycles;
mod explore;
mod factors;
pub(crate) mod partial;
#[cfg(test)]
mod tests;
mod tree;

use super::{BoxedSetup, Emit, Mode, Setup};
use crate::base::{Budget, Context};
use crate::problem::Problem;
use crate::{Estimate, Method, Progress, Report, Result};
use cost::Forecast;
use cycles::CycleSearch;
use explore::{Found, explore};
use factors::FactorTree;
use tree::Cursor;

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
        let Self { problem, forecast, .. } = *self;
        let memory_bytes = self.estimate.memory_bytes;
        let budget = Budget::new(context.memory_budget(), "backtracking", "raise `memory`");
        budget.claim(memory_bytes as usize)?;
        let threads = forecast.threads(problem, context);
        let cycle = problem.structure.cycle();
        // With no apex, a readout has the cycles of the one before, and those rooted at its new cells.
        let rooted = cycle.filter(|_| !problem.apex).map(|it| CycleSearch::new(problem, it));
        let mut rooted = rooted.as_ref().map(|search| vec![Cursor::new(search.tree()); threads]);
        let mut roots = 0..0;

        let columns = problem.readouts.len();
        let whole: f64 = forecast.shares(problem).sum();
        let mut done = 0.0;
        let mut all = Found::default();
        for (column, share) in forecast.shares(problem).enumerate() {
            context.proceed()?;
            let cells = problem.readouts[column];
            let advance = &|part: f64| {
                let fraction = (done + share * part) / whole;
                let progress =
                    Progress { column, columns, pass: 1, passes: 1, ..Progress::default() };
                context.report(&Progress { fraction, memory_bytes, ..progress });
            };
            let lots = forecast.lots(share);
            let threads = threads.min(lots);
            let found = if let Some(cursors) = &mut rooted {
                roots = roots.end..cells;
                for cursor in &mut *cursors {
                    cursor.tree.roots = roots.clone();
                }
                explore(&mut cursors[..threads], lots, context, advance)?
            } else {
                all.count = 0;
                match (problem.induced(cells), cycle) {
                    (Some(part), Some(length)) => {
                        let search = CycleSearch::new(&part, length);
                        let cursors = &mut vec![Cursor::new(search.tree()); threads];
                        explore(cursors, lots, context, advance)?
                    }
                    (Some(part), None) if let Some(tree) = FactorTree::new(&part) => {
                        explore(&mut vec![Cursor::new(tree); threads], lots, context, advance)?
                    }
                    _ => Found::default(),
                }
            };
            all.add(found);
            done += share;
            let count = if cycle.is_some() { all.count / 2 } else { all.count };
            if each(column, self.mode.reduce(count.into()))?.is_break() {
                break;
            }
        }
        Ok(Report::of_one_pass(Method::Backtrack, 1, all.nodes, memory_bytes))
    }
}
