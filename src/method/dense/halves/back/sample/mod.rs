//! Uniformly random tours, from the two halves.
//!
//! The tours are numbered by their pattern in the middle, then by the left half's matching, and then
//! by the right half's. From those two states, each half is walked back.

mod crossing;
mod forecast;

use super::setup::{BackRun, CutProblem, back_budget, best_cut, or_leanest};
use crate::base::Context;
use crate::method::dense::halves::limits::{
    decline_unless_promising, decline_unless_short, too_long,
};
use crate::method::dense::schedule::shape::StageShape;
use crate::method::dense::stage::stepwise::{MOST_SUMMANDS, Stepwise};
use crate::method::dense::state::mirror::Tables;
use crate::method::dense::tuning::Tuning;
use crate::method::{BoxedSetup, Draw, Emit, Mode, Sample, Setup};
use crate::problem::Problem;
use crate::{Error, Estimate, Report, Result};
use crossing::Crossing;
use forecast::{StageLoad, loads};
use rand::Rng;
use rand_chacha::ChaCha8Rng;

/// The forecast bits of a half's largest count, beyond which its completions may outgrow a word.
const MOST_BITS: f32 = 36.0;
/// The share of the largest state that the jobs of a stage hold between them.
const JOB_SHARE: f64 = 0.5;
/// The blocks may take this share more than their forecast, up to so many bytes. They were measured
/// at up to 1.5 times a forecast below 100 MB, and at up to 0.8 times a larger one.
const SLACK: f64 = 0.6;
const MOST_SLACK_BYTES: f64 = 2e8;
/// The time with the numbering of the tours, over that of the sweeps alone.
const NUMBERING_COST: f64 = 1.5;
/// What a tour takes while it is drawn: two lists of its edges, and its seed and its two walks.
const VERTEX_BYTES: usize = 16;
const TOUR_BYTES: usize = 400;

pub(super) struct HalvesSampler<'p> {
    problem: CutProblem<'p>,
    draw: &'p Draw,
    /// For each half, the forecast for each of its stages.
    loads: Vec<Vec<StageLoad>>,
    /// The forecast for one core.
    seconds: f64,
    estimate: Estimate,
}

pub(crate) fn prepare_sample<'p>(
    problem: &'p Problem,
    draw: &'p Draw,
    mode: Mode,
    context: &Context,
) -> Result<BoxedSetup<'p, Sample>> {
    decline_unless_promising(problem, &mode)?;
    decline_unless_short(problem)?;
    let tuning = Tuning::new(&Mode::default());
    let problem = CutProblem::new(problem, best_cut(problem, tuning)?, 0, tuning, context)?;
    let mut shapes = problem.halves.iter().flat_map(|half| &half.setup.schedule.shapes);
    if shapes.any(|shape| most_summands(shape) > MOST_SUMMANDS) {
        let why = "the halves method cannot go back through cells with so many moves";
        return Err(Error::Unsupported(format!("{why}; try `method=sparse`")));
    }
    if problem.halves.iter().flat_map(|half| &half.setup.bits).any(|&bits| bits > MOST_BITS) {
        return Err(too_long());
    }
    Ok(Box::new(HalvesSampler::new(problem, draw, context)))
}

/// The most counts that a step adds up. A block is the sum of one term for each set of up to two
/// choices, and a join has a summand for each end.
fn most_summands(shape: &StageShape) -> usize {
    let choices = shape.steps.iter().map(|step| step.choices.len()).max().unwrap_or(0);
    let terms = 1 + choices * (choices + 1) / 2;
    let ends = shape.slots_before.len().max(shape.slots_after.len()) + choices;
    terms * ends
}

/// What all the tours take. A claim must be small enough to be rounded up.
fn tour_bytes(problem: &CutProblem, draw: &Draw) -> usize {
    let each = VERTEX_BYTES * problem.problem.vertices() + TOUR_BYTES;
    draw.samples.saturating_mul(each).min(usize::MAX / 4)
}

impl<'p> HalvesSampler<'p> {
    pub fn new(problem: CutProblem<'p>, draw: &'p Draw, context: &Context) -> Self {
        let loads = Vec::from_iter(problem.halves.iter().map(loads));
        let all = || loads.iter().flatten();
        let kept_bytes: f64 = all().map(|load| load.bytes).sum();
        let largest_bytes = all().map(|load| load.bytes).fold(0.0, f64::max);
        let seconds = NUMBERING_COST * all().map(|load| load.seconds).sum::<f64>();
        let block_bytes = kept_bytes + JOB_SHARE * largest_bytes;
        let tour_bytes = tour_bytes(&problem, draw) as f64;
        let safe_bytes = block_bytes + (SLACK * block_bytes).min(MOST_SLACK_BYTES) + tour_bytes;
        let estimate = problem.estimate(block_bytes + tour_bytes, safe_bytes, seconds, context);
        Self { problem, draw, loads, seconds, estimate }
    }

    fn tours(
        &self,
        sweep: &Stepwise,
        run: &BackRun,
        random: &mut ChaCha8Rng,
    ) -> Result<Vec<Vec<usize>>> {
        let problem = &self.problem;
        let mut account = sweep.budget.account();
        account.add(tour_bytes(problem, self.draw))?;
        let mut states = Vec::new();
        for (half, loads) in self.loads.iter().enumerate() {
            let mut kept = vec![sweep.start()?];
            for (stage, load) in loads.iter().enumerate() {
                run.begin(load.seconds, 0);
                let after = sweep.forth(problem.schedule(half).shape(stage), &kept[stage])?;
                run.end(after.counts());
                kept.push(after);
            }
            states.push(kept);
        }
        // One half may serve as both.
        let halves = [0, states.len() - 1];
        let [left, right] = halves.map(|half| &states[half][states[half].len() - 1]);
        let crossing = Crossing::new(problem, sweep, left, right);
        let patterns = crossing.number_patterns(&mut account)?;
        let Some(&(_, all_tours)) = patterns.last() else { return Ok(Vec::new()) };
        let choose = |turn: usize| {
            let number = random.random_range(0..all_tours);
            let (pattern, _) = patterns[patterns.partition_point(|&(_, end)| end <= number)];
            (pattern, turn, random.random())
        };
        let both_walks = crossing.walks((0..self.draw.samples).map(choose).collect())?;

        let mut tours = vec![Vec::new(); self.draw.samples];
        let swaps = [None, problem.cut.swap.as_ref()];
        for ((half, swap), mut walks) in halves.into_iter().zip(swaps).zip(both_walks) {
            let schedule = problem.schedule(half);
            for stage in (0..schedule.stages.len()).rev() {
                sweep.walk_back(&mut walks, schedule, stage, &states[half][stage], u64::BITS)?;
            }
            let edges = 0..schedule.adjacency.problem.edges.len();
            let names: Vec<usize> = edges.map(|edge| problem.edge(half, edge, swap)).collect();
            for (tour, walk) in tours.iter_mut().zip(walks) {
                tour.extend(walk.edges.into_iter().map(|edge| names[edge]));
            }
        }
        Ok(tours)
    }
}

impl Setup<Sample> for HalvesSampler<'_> {
    fn estimate(&self) -> Estimate {
        self.estimate.clone()
    }

    fn run(&self, context: &Context, each: Emit<Sample>) -> Result<Report> {
        let (sample, report) = or_leanest(context, |context, _| {
            let budget = back_budget("keeping the states of the halves", context)?;
            let run = BackRun::new(&budget, self.seconds, context);
            let tables = Tables::default();
            let sweep = Stepwise::new(self.problem.tuning.arch, &tables, &budget, context);
            let mut random = self.draw.random.clone();
            let sets = self.tours(&sweep, &run, &mut random)?;
            Ok((Sample { sets, random }, run.report(1, sweep.additions.into_inner())))
        })?;
        each(0, sample).map(|_| report)
    }

    /// The halves keep a small part of the whole sweep's states.
    fn is_unbeatable(&self) -> bool {
        true
    }
}
