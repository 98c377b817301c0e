//! An approximate count of tours, by sequential importance sampling with resampling.
//!
//! A particle is a partial tour ([`paths`]). The vertices are finished in order: each particle
//! branches into every way to give the vertex its edges, and the children are weighed by a [`guide`]
//! and thinned at random, so that the expected weight of each is kept. The weight that is left at the
//! end is then an unbiased estimate ([`batch`]). Independent batches give its standard error.
//!
//! It shares no code with the exact methods, so it checks them.

mod batch;
mod guide;
mod paths;

use crate::base::{Budget, Context};
use crate::method::Approximation;
use crate::problem::Problem;
use crate::{Error, Progress, Result};
use guide::{Decision, Guide};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// The relative standard error at which it is content.
pub(crate) const GOAL: f64 = 0.01;
/// On more cells than this, a few lucky batches would make up the whole estimate.
pub(crate) const MOST_CELLS: usize = 500;
/// The batches between two looks at the error.
const ROUND: usize = 32;
/// The most children that all batches together may have.
const MOST_CHILDREN: usize = 2_500_000_000;
/// The most batches, however slowly the error falls.
const MOST_BATCHES: usize = 200 * ROUND;
/// The fewest particles in a batch. Large boards get more, since more of theirs die.
const LEAST_PARTICLES: usize = 256;

/// The tours of a problem without parallel edges, or none if no particle came through. The result
/// depends on the problem and the goal alone.
pub(crate) fn approximate(
    problem: &Problem,
    goal: f64,
    context: &Context,
) -> Result<Option<Approximation>> {
    let Some(start) = paths::forced(problem) else { return Ok(Some(Approximation::exactly(0.0))) };
    let guide = Guide::new(problem, &start);
    let branches = || guide.decisions.iter().map(Decision::most_children);
    let affordable = MOST_CHILDREN / branches().sum::<usize>();
    let size = (start.len().pow(2) / 2).max(LEAST_PARTICLES).min(affordable / ROUND);
    if size < LEAST_PARTICLES {
        let why = "there are too many moves from each cell to sample tours; ask for fewer";
        return Err(Error::Limit(why.into()));
    }
    let children = 2 * branches().max().unwrap_or(1) * size_of::<batch::Child>();
    let bytes = size * (2 * size_of_val(&start[..]) + children);
    Budget::new(context.memory_budget(), "sampling tours", "raise `memory`").claim(bytes)?;
    let at_once = (context.memory_budget() / bytes as u64).min(ROUND as u64) as usize;

    let batch = |seed: usize| {
        let mut random = ChaCha8Rng::seed_from_u64(seed as u64);
        context.proceed().map(|()| batch::log_estimate(&guide, &start, size, &mut random))
    };
    let most = (affordable / size).min(MOST_BATCHES);
    let mut logs = Vec::new();
    let mut fraction = 0.0;
    loop {
        let end = logs.len() + ROUND;
        while logs.len() < end {
            for log in context.map_in_parallel((logs.len()..end).take(at_once), batch)? {
                logs.push(log?);
            }
        }
        let found = Approximation::mean(&logs);
        let error = found.as_ref().map_or(0.0, |found| found.relative_error);
        // The error may rise for a while, but the share done does not fall.
        fraction = (goal / error).powi(2).max(logs.len() as f64 / most as f64).max(fraction);
        context.report(&Progress { fraction, ..Progress::default() });
        if error <= goal || logs.len() + ROUND > most {
            return Ok(found);
        }
    }
}
