//! The number of tours through each edge, from both halves or from the one that serves as both.
//!
//! A half is swept forth to the middle, where the other half gives the *completions* of its states:
//! the ways to make a tour of each. The transposes of its stages take those back to the start. At
//! each boundary, counts times completions give the sum of every cell's degree over all the tours.
//! Across a stage that sum rises by the tours through the cell's edges. The stages are short enough
//! for those rises to tell each edge apart.
//!
//! Each pass finds the numbers modulo one prime. Where the states are small, each thread makes passes
//! of its own.
//!
//! - the order of the work, and its price: [`plan`];
//! - one pass: [`pass`], which is made of [`stages`] and the [`middle`];
//! - from degrees to edges: [`edges`].

mod edges;
mod middle;
mod pass;
mod plan;
mod stages;

use super::setup::{BackRun, CutProblem, back_budget, best_cut, or_leanest};
use crate::arith::crt::{Congruence, enough_primes};
use crate::arith::modular::Modular;
use crate::arith::primes::primes_below;
use crate::base::Context;
use crate::method::dense::halves::cut::Cut;
use crate::method::dense::halves::weigh::PRIME_BITS;
use crate::method::dense::setup::SweepSetup;
use crate::method::dense::tuning::Tuning;
use crate::method::{Bound, BoxedSetup, EdgeTotals, Emit, Mode, Setup};
use crate::problem::Problem;
use crate::{Estimate, Report, Result};
use num_bigint::BigUint;
use plan::HeatPlan;
use stages::StageRunner;

/// On a knight's board with a middle of this many cells or more, the sparse sweep is always slower.
const UNBEATABLE_MIDDLE: usize = 8;
/// A stage makes completions about so many bits longer, and counts only one.
const COMPLETION_GROWTH: u8 = 3;
/// On a middle of this many cells or more, stages that touch so many more cells are quicker. Their
/// scratch is larger, so they are taken only if the pass then holds no more than so many bytes.
const WIDE_MIDDLE: usize = 14;
const MORE_CELLS: usize = 3;
const LONGER_STAGE_BYTES: u64 = 1_500_000_000;

pub(super) struct HalvesHeat<'p> {
    problem: CutProblem<'p>,
    /// The way back through each half.
    reversed: Vec<SweepSetup<'static>>,
    bound: Bound<'p>,
    /// The pass that is planned, and the one that holds the least.
    pub plan: HeatPlan,
    leanest: HeatPlan,
    estimate: Estimate,
    is_unbeatable: bool,
}

pub(crate) fn prepare_heat<'p>(
    problem: &'p Problem,
    bound: Bound<'p>,
    mode: Mode,
    context: &Context,
) -> Result<BoxedSetup<'p, EdgeTotals>> {
    let tuning = Tuning::new(&mode);
    let cut = best_cut(problem, tuning)?;
    let with =
        |more_cells| HalvesHeat::new(problem, cut.clone(), more_cells, bound, tuning, context);
    let middle = cut.halves[0].extent.middle.len();
    let most_bytes = LONGER_STAGE_BYTES.min(context.memory_budget());
    let longer = (middle >= WIDE_MIDDLE).then(|| with(MORE_CELLS).ok()).flatten();
    let mut heat = match longer {
        Some(longer) if longer.estimate.memory_bytes <= most_bytes => longer,
        _ => with(0)?,
    };
    heat.is_unbeatable = mode.all_reachable && middle >= UNBEATABLE_MIDDLE;
    Ok(Box::new(heat))
}

impl<'p> HalvesHeat<'p> {
    pub fn new(
        problem: &'p Problem,
        mut cut: Cut,
        more_cells: usize,
        bound: Bound<'p>,
        tuning: Tuning,
        context: &Context,
    ) -> Result<Self> {
        for half in &mut cut.halves {
            half.extent.tells_edges = true;
        }
        let problem = CutProblem::new(problem, cut, more_cells, tuning, context)?;
        let mut reversed = Vec::from_iter(problem.halves.iter().map(|half| half.setup.reversed()));
        for setup in &mut reversed {
            setup.tuning.spare_bits += COMPLETION_GROWTH;
        }
        let plan = HeatPlan::new(&problem, context.thread_count(), context.memory_budget() as f64);
        let leanest = HeatPlan::new(&problem, 1, 0.0);
        let seconds = plan.passes as f64 * plan.seconds;
        let estimate = problem.estimate(plan.bytes, leanest.bytes, seconds, context);
        let estimate = Estimate { passes: plan.passes, ..estimate };
        Ok(Self { problem, reversed, bound, plan, leanest, estimate, is_unbeatable: false })
    }

    /// The tours through each edge, modulo the product of some primes.
    fn through(
        &self,
        plan: &HeatPlan,
        primes: &[u64],
        context: &Context,
    ) -> Result<(Vec<BigUint>, Report)> {
        let Self { problem, reversed, .. } = self;
        let lots = Vec::from_iter(primes.chunks(primes.len().div_ceil(plan.at_once)));
        let seconds = lots[0].len() as f64 * plan.seconds;
        let budget = back_budget("going back from the middle", context)?;
        let pager = plan.pager(&budget, context)?;
        // The first lot of passes is the longest, and tells the progress of them all.
        let mut silent = context.clone();
        silent.on_progress = None;
        let passes = |(place, primes): (usize, &[u64])| -> Result<(Vec<Vec<u64>>, Report)> {
            let run = BackRun::new(&budget, seconds, if place == 0 { context } else { &silent });
            let mut runner = StageRunner::new(problem, reversed, plan, &run, &pager);
            let mut residues = Vec::new();
            for &prime in primes {
                runner.use_prime(prime);
                let degrees = (0..problem.halves.len()).map(|half| runner.degrees(half));
                let degrees = degrees.collect::<Result<Vec<_>>>()?;
                residues.push(edges::through(problem, &degrees, Modular::new(prime))?);
            }
            Ok((residues, run.report(primes.len(), runner.additions())))
        };
        let outcomes = match lots[..] {
            [only] => vec![passes((0, only))],
            _ => context.map_in_parallel(lots.iter().copied().enumerate(), passes)?,
        };
        let mut through = Congruence::of(problem.problem.edges.len());
        let mut report = Report::default();
        for (primes, outcome) in lots.iter().zip(outcomes) {
            let (residues, more) = outcome?;
            for (residues, &prime) in residues.iter().zip(*primes) {
                through.learn_each(residues, prime);
            }
            let passes = report.passes + more.passes;
            report = Report { passes, additions: report.additions + more.additions, ..more };
        }
        Ok((through.value, Report { memory_bytes: budget.peak(), ..report }))
    }
}

impl Setup<EdgeTotals> for HalvesHeat<'_> {
    fn estimate(&self) -> Estimate {
        self.estimate.clone()
    }

    fn run(&self, context: &Context, each: Emit<EdgeTotals>) -> Result<Report> {
        // Even if there is no tour, one pass has to find that.
        let bound = (self.bound)()?.max(1u8.into());
        let primes = enough_primes(primes_below(1 << PRIME_BITS), &bound);
        let (through, report) = or_leanest(context, |context, is_leanest| {
            self.through(if is_leanest { &self.leanest } else { &self.plan }, &primes, context)
        })?;
        // Every tour has as many edges as there are vertices.
        let sets = through.iter().sum::<BigUint>() / self.problem.problem.vertices();
        each(0, EdgeTotals { sets, through }).map(|_| report)
    }

    fn is_unbeatable(&self) -> bool {
        self.is_unbeatable
    }
}
