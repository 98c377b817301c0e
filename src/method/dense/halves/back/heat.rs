//! The number of tours through each edge, from both halves or from the one that serves as both.
//!
//! Each pass finds the numbers modulo a prime in each of its lanes, and one prime is enough up to
//! 2^55 tours.

use super::setup::{BackRun, CutProblem, StageLoad, or_leanest};
use crate::arith::crt::{Congruence, enough_primes};
use crate::arith::modular::Modular;
use crate::base::{Context, Rewind};
use crate::method::dense::cost::BASE_BYTES;
use crate::method::dense::stage::stepwise::{
    AfterStage, Arithmetic, KeptState, MOST_LANES, Residues, Stepwise,
};
use crate::method::dense::state::mirror::Tables;
use crate::method::dense::tuning::Tuning;
use crate::method::{Bound, BoxedSetup, EdgeTotals, Emit, Mode, Setup};
use crate::problem::Problem;
use crate::{Estimate, Report, Result};
use num_bigint::BigUint;
use std::rc::Rc;

/// Going back through a stage takes this many times as long as going forth.
const BACK_COST: f64 = 2.5;
/// The seconds for the completions of one count in the middle.
const MIDDLE_SECONDS: f64 = 2e-8;
/// The bytes of a count's completions at two boundaries and inside the jobs between them.
const COMPLETION_BYTES: f64 = 9.0;
/// The completions in the middle are never held whole, so that state counts for this share of itself.
const MIDDLE_SHARE: f64 = 0.25;
/// The bits of the covers that one prime is forecast to serve. The tours are fewer than the covers.
const COVER_BITS_PER_PRIME: f64 = 60.0;

/// What each further lane adds to the time of a pass, as measured on boards of 6 rows.
const LANE_COST: f64 = 0.3;
/// Lanes repay only where blocks are small. So the widest state may have only this many words in all.
const MOST_WORDS_IN_LANES: f64 = 1e7;

pub(super) struct HalvesHeat<'p> {
    problem: CutProblem<'p>,
    bound: Bound<'p>,
    /// The pass that is planned, and the one that holds the least.
    pub plan: PassPlan,
    leanest: PassPlan,
    estimate: Estimate,
}

#[derive(Clone)]
pub(super) struct PassPlan {
    pub lanes: usize,
    /// The way back through each half.
    pub rewinds: Vec<Rewind>,
    bytes: f64,
    /// On one core, if there were one lane.
    seconds: f64,
}

impl PassPlan {
    /// The quickest with so many lanes that fits in this much `room`, if any does.
    fn new(problem: &CutProblem, lanes: usize, room: f64) -> Self {
        let bytes = |load: &StageLoad| load.bytes + (lanes - 1) as f64 * load.lane_bytes;
        let mut plan = Self { lanes, rewinds: Vec::new(), bytes: 0.0, seconds: 0.0 };
        for (half, loads) in problem.loads.iter().enumerate() {
            let (last, earlier) = loads.split_last().expect("a half has a stage");
            let widest =
                earlier.iter().map(|it| it.counts).fold(MIDDLE_SHARE * last.counts, f64::max);
            let other_half_bytes = if problem.halves.len() == 2 { bytes(last) } else { 0.0 };
            let fixed_bytes = COMPLETION_BYTES * lanes as f64 * widest + other_half_bytes;
            let kept_bytes = loads.iter().map(bytes).sum();
            let rewind = Rewind::new(loads.len() + 1, kept_bytes, room - fixed_bytes);
            plan.bytes = plan.bytes.max(fixed_bytes + rewind.bytes);
            // The right half is swept once more, before the left one can go back.
            let sweeps = f64::from(rewind.sweeps) + half as f64 + BACK_COST;
            let sweep_seconds = loads.iter().map(|load| load.seconds).sum::<f64>();
            plan.seconds += sweeps * sweep_seconds + MIDDLE_SECONDS * last.counts;
            plan.rewinds.push(rewind);
        }
        plan
    }

    /// The seconds on one core for so many primes.
    fn seconds_for(&self, primes: usize) -> f64 {
        primes.div_ceil(self.lanes) as f64
            * self.seconds
            * (1.0 + LANE_COST * (self.lanes - 1) as f64)
    }
}

pub(crate) fn prepare_heat<'p>(
    problem: &'p Problem,
    bound: Bound<'p>,
    mode: Mode,
    context: &Context,
) -> Result<BoxedSetup<'p, EdgeTotals>> {
    let problem = CutProblem::new(problem, Tuning::new(&mode), context)?;
    Ok(Box::new(HalvesHeat::new(problem, bound, context)))
}

impl<'p> HalvesHeat<'p> {
    pub fn new(problem: CutProblem<'p>, bound: Bound<'p>, context: &Context) -> Self {
        let primes =
            (problem.halves[0].setup.cover_bits() / COVER_BITS_PER_PRIME).ceil().max(1.0) as usize;
        let room = context.memory_budget() as f64 - BASE_BYTES;
        let widest = problem.loads.iter().flatten().map(|load| load.counts).fold(0.0, f64::max);
        let mut plan = PassPlan::new(&problem, 1, room);
        for lanes in (1..=MOST_LANES.ilog2()).map(|bits| 1 << bits) {
            let wider = PassPlan::new(&problem, lanes, room);
            let fits = wider.bytes <= room && lanes as f64 * widest <= MOST_WORDS_IN_LANES;
            if fits && wider.seconds_for(primes) < plan.seconds_for(primes) {
                plan = wider;
            }
        }
        let leanest = PassPlan::new(&problem, 1, 0.0);
        // It needs no margin, since the most that was measured is 0.9 of the forecast.
        let estimate =
            problem.estimate(plan.bytes, leanest.bytes, plan.seconds_for(primes), context);
        let estimate = Estimate { passes: primes.div_ceil(plan.lanes), ..estimate };
        Self { problem, bound, plan, leanest, estimate }
    }

    /// The residues of the tours through each of the problem's edges, for each lane. The moduli must
    /// be odd.
    pub fn pass(
        &self,
        rewinds: &[Rewind],
        sweep: &Stepwise,
        run: &BackRun,
    ) -> Result<Vec<Vec<u64>>> {
        let problem = &self.problem;
        let arithmetic = &sweep.arithmetic;
        let mut other = None;
        if let Some(right) = problem.halves.get(1) {
            let mut state = sweep.start()?;
            for stage in 0..right.setup.stages() {
                state = problem.forth(sweep, 1, stage, &state, run)?;
            }
            other = Some(Rc::new(state));
        }
        let mut through = vec![Residues::default(); problem.problem.edges.len()];
        for (half, &rewind) in rewinds.iter().enumerate() {
            // Without the mirror each edge is its own image, and is added twice all the same.
            let mirror = problem.cut.mirror.as_ref().filter(|_| problem.schedule(half).mirrored);
            let mut symmetries = vec![[None, None], [mirror, None]];
            if let swap @ Some(_) = problem.cut.swap.as_ref() {
                symmetries.extend([[None, swap], [mirror, swap]]);
            }
            for (edge, tours) in self.half(half, rewind, &mut other, sweep, run)? {
                for image in symmetries.iter().map(|maps| problem.edge(half, edge, maps)) {
                    arithmetic.add_residues(&mut through[image], &tours);
                }
            }
        }
        // That has doubled every sum, and the shared edges have multiplied it by 2^shift.
        let of_lane = |(lane, ring): (usize, &Modular)| {
            let undo = ring.multiplier(ring.power(2, -1 - i64::from(problem.cut.shift)));
            through.iter().map(|sums| undo(sums[lane])).collect()
        };
        Ok(arithmetic.rings.iter().enumerate().map(of_lane).collect())
    }

    /// Each edge that one half decides, with its sum. `other` is the last state of the other half, if
    /// there is one, and the first half leaves its own there.
    fn half<'a>(
        &'a self,
        half: usize,
        rewind: Rewind,
        other: &mut Option<Rc<KeptState<'a>>>,
        sweep: &'a Stepwise<'a>,
        run: &BackRun,
    ) -> Result<Vec<(usize, Residues)>> {
        let problem = &self.problem;
        let schedule = problem.schedule(half);
        let loads = &problem.loads[half];
        let mut sweep_again = |first: &Rc<KeptState<'a>>, from: usize, wanted: &[usize]| {
            let mut state = first.clone();
            let mut kept = Vec::new();
            for stage in from..wanted[wanted.len() - 1] {
                state = Rc::new(problem.forth(sweep, half, stage, &state, run)?);
                kept.extend(wanted.contains(&(stage + 1)).then(|| state.clone()));
            }
            Ok(kept)
        };
        let mut through = Vec::new();
        // The counts at the last boundary, and then the completions at each earlier one.
        let mut later: Option<Rc<KeptState<'a>>> = None;
        let mut visit = |stage: usize, counts: Rc<KeptState<'a>>| {
            let Some(after) = later.take() else {
                later = Some(counts);
                return Ok(());
            };
            let shape = schedule.shape(stage);
            let mut seconds = BACK_COST * loads[stage].seconds;
            let (earlier, tours) = if stage + 1 == loads.len() {
                let partner = other.take().unwrap_or_else(|| after.clone());
                *other = (half + 1 < problem.halves.len()).then(|| after.clone());
                seconds += MIDDLE_SECONDS * loads[stage].counts;
                let middle = &problem.middle(half, &partner);
                sweep.back(shape, &counts, AfterStage::Middle { counts: &after, middle })?
            } else {
                sweep.back(shape, &counts, AfterStage::Completions(&after))?
            };
            // An inner edge is both choices of its step, and is listed once.
            for (edges, tours) in schedule.edges(stage).into_iter().zip(tours) {
                through.extend(edges.into_iter().zip(tours));
            }
            run.passed(seconds, &earlier);
            later = Some(Rc::new(earlier));
            Ok(())
        };
        let start = Rc::new(sweep.start()?);
        rewind.run(0..loads.len() + 1, start, &mut sweep_again, &mut visit)?;
        Ok(through)
    }
}

impl Setup<EdgeTotals> for HalvesHeat<'_> {
    fn estimate(&self) -> Estimate {
        self.estimate.clone()
    }

    fn run(&self, context: &Context, each: Emit<EdgeTotals>) -> Result<Report> {
        let CutProblem { problem, tuning, .. } = self.problem;
        let needed = enough_primes(Arithmetic::primes(), &(self.bound)()?).len();
        let (through, report) = or_leanest(context, |context, is_leanest| {
            let plan = if is_leanest { &self.leanest } else { &self.plan };
            let passes = needed.div_ceil(plan.lanes);
            let run =
                BackRun::new("going back from the middle", passes as f64 * plan.seconds, context)?;
            let tables = Tables::default();
            let mut through = Congruence::of(problem.edges.len());
            let mut additions = 0;
            let mut primes = Arithmetic::primes();
            for pass in 0..passes {
                // Spare lanes get primes too, which do no harm.
                let lanes = (needed - pass * plan.lanes).next_power_of_two().min(plan.lanes);
                let primes = Vec::from_iter(primes.by_ref().take(lanes));
                let arithmetic = Arithmetic::lazy(&primes, tuning.arch);
                let sweep = Stepwise::new(arithmetic, &tables, &run.budget, context);
                for (residues, prime) in self.pass(&plan.rewinds, &sweep, &run)?.iter().zip(primes)
                {
                    through.learn_each(residues, prime);
                }
                additions += sweep.additions.into_inner();
            }
            Ok((through, run.report(passes, additions)))
        })?;
        // Every tour has as many edges as there are vertices.
        let sets = through.value.iter().sum::<BigUint>() / problem.vertices();
        let totals = EdgeTotals { sets, through: through.value };
        each(0, totals).map(|_| report)
    }
}
