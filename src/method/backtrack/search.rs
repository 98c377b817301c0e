//! Searches one readout after another, each in the tree that suits it.

use super::cost::Forecast;
use super::cycles::CycleSearch;
use super::explore::{Found, explore};
use super::factors::FactorTree;
use super::tree::Cursor;
use crate::base::{Budget, Context};
use crate::method::Emit;
use crate::problem::Problem;
use crate::{Method, Progress, Report, Result};

/// Hands `each` the exact counts.
pub(super) fn search(
    problem: &Problem,
    forecast: Forecast,
    context: &Context,
    each: Emit,
) -> Result<Report> {
    let memory_bytes = forecast.estimate(problem, context).memory_bytes;
    let budget = Budget::new(context.memory_budget(), "backtracking", "raise `memory`");
    budget.claim(memory_bytes as usize)?;
    let threads = forecast.threads(problem, context);
    let cycle = problem.structure.cycle();
    // With no apex, a readout has the cycles of the one before, and those rooted at its new cells.
    let rooted = cycle.filter(|_| !problem.apex).map(|_| CycleSearch::new(problem));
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
            let progress = Progress { column, columns, pass: 1, passes: 1, ..Progress::default() };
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
                (Some(part), Some(_)) => {
                    let search = CycleSearch::new(&part);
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
        if each(column, count.into())?.is_break() {
            break;
        }
    }
    Ok(Report::of_one_pass(Method::Backtrack, 1, all.nodes, memory_bytes))
}
