//! The setups whose states hold labels: for a distribution of scores on pairs, and for the best score.

use super::drive;
use super::factors::{Charges, Factors, LongLabelled, WideLabelled};
use super::labelled::LabelledSweep;
use super::optimum::{Optimiser, order};
use super::schedule::Condition;
use super::setup::{KeySize, SparseSetup, most_limbs};
use crate::base::Context;
use crate::method::{Best, BoxedSetup, By, Emit, Histogram, Mode, Setup};
use crate::problem::{Problem, Structure};
use crate::{Error, Estimate, Extreme, Method, Report, Result};

/// One sweep through all the states.
struct Unbounded<'p> {
    problem: &'p Problem,
    /// None if every score is wanted.
    extreme: Option<Extreme>,
    mode: Mode,
    sweep: LabelledSweep,
    estimate: Estimate,
}

pub(super) fn prepare<'p>(
    problem: &'p Problem,
    extreme: Option<Extreme>,
    mode: Mode,
    context: &Context,
) -> Result<BoxedSetup<'p, Histogram>> {
    /// A state has about so many scores for each root of the edges so far, as in a random walk.
    const SPREAD: f64 = 0.5;
    let condition = Condition::of(problem);
    let mut setup = match problem.readouts.len() {
        1 => SparseSetup::along(problem, condition, &order(problem, condition, mode.other_order)?),
        _ => SparseSetup::new(problem, mode.other_order, context)?,
    };
    let factors = Factors::new(problem, &setup.edges, extreme.map_or(1, Extreme::sign), context)?;
    let charges = Charges::unbounded(&factors, extreme.is_none())?;
    let crowding = factors.crowding();
    let bits_per_step = setup.forecast.bits_per_step;
    for (number, step) in setup.schedule.steps.iter().enumerate() {
        let edges = step.first + step.edges().len();
        let scores = if extreme.is_none() { SPREAD * (edges as f64).sqrt() } else { 1.0 };
        let sets = (bits_per_step * (number + 1) as f64).exp2();
        let states = &mut setup.forecast.states[number];
        *states = (*states * crowding[edges - 1] * scores.max(1.0)).min(sets.max(*states));
    }
    let sweep = LabelledSweep::new(setup, charges);
    let estimate = sweep.setup.estimate(most_limbs(mode.modulus, None), context, 1.0);
    Ok(Box::new(Unbounded { problem, extreme, mode, sweep, estimate }))
}

impl Setup<Histogram> for Unbounded<'_> {
    fn estimate(&self) -> Estimate {
        self.estimate.clone()
    }

    fn run(&self, context: &Context, each: Emit<Histogram>) -> Result<Report> {
        let Self { problem, extreme, mode, sweep, .. } = self;
        let budget = &drive::budget(context);
        let driver = sweep.driver(problem, mode.modulus, context, budget);
        let each = &mut |place, Histogram(counts)| {
            let signed = |(score, count)| (extreme.map_or(1, Extreme::sign) * score, count);
            let wanted = if extreme.is_some() { 1 } else { counts.len() };
            each(
                place,
                Histogram::from_iter(counts.into_iter().take(wanted).map(signed))
                    .reduced(mode.modulus),
            )
        };
        match sweep.setup.key {
            KeySize::Wide => driver.sweep::<WideLabelled>(each),
            _ => driver.sweep::<LongLabelled>(each),
        }
    }

    fn is_doubtful(&self) -> bool {
        true
    }
}

/// The rounds of an [`Optimiser`].
struct Bounded<'p> {
    problem: &'p Problem,
    goal: Best,
    mode: Mode,
}

/// Several readouts have no bound in common, so they take one sweep without any.
pub(crate) fn prepare_best<'p>(
    problem: &'p Problem,
    goal: Best,
    mode: Mode,
    context: &Context,
) -> Result<BoxedSetup<'p, Histogram>> {
    if goal.by == By::Cycles || problem.structure == Structure::DirectedCovers {
        return Err(Error::Unsupported("no factors score these covers".into()));
    }
    if problem.readouts.len() > 1 {
        return prepare(problem, Some(goal.extreme), mode, context);
    }
    Ok(Box::new(Bounded { problem, goal, mode }))
}

impl Setup<Histogram> for Bounded<'_> {
    /// How much the bound will prune is not known before the rounds. They stop if they must.
    fn estimate(&self) -> Estimate {
        /// A whole distribution that takes less than this is as good a way.
        const SECONDS: f64 = 1.0;
        Estimate::of_one_pass(Method::Sparse, 0.0, 0, SECONDS, 0)
    }

    fn run(&self, context: &Context, each: Emit<Histogram>) -> Result<Report> {
        let mut optimiser = Optimiser::new(self.problem, self.goal, &self.mode, context)?;
        let best = optimiser.solve(true, context)?;
        each(0, best.into_iter().collect()).map(|_| optimiser.report)
    }
}
