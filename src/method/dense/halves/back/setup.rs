//! The cut and the stages for a way back, and their price.

use crate::base::{Budget, Context};
use crate::method::dense::cost::BASE_BYTES;
use crate::method::dense::gauge::Gauge;
use crate::method::dense::halves::cut::search::candidates;
use crate::method::dense::halves::cut::{Cut, VertexMap};
use crate::method::dense::halves::forecast::HalfSetup;
use crate::method::dense::halves::limits::unsupported;
use crate::method::dense::schedule::stages::Schedule;
use crate::method::dense::stage::stepwise::{KeptState, MOST_SUMMANDS, Middle, Stepwise};
use crate::method::dense::state::frontier::counts;
use crate::method::dense::tuning::Tuning;
use crate::problem::{Problem, Structure};
use crate::{Error, Estimate, Method, Progress, Report, Result};
use hashbrown::HashMap;
use std::cell::Cell;
use std::ops::RangeInclusive;

/// The cells that a stage may touch: half the middle, within these bounds.
const ACTIVE_CELLS: RangeInclusive<usize> = 4..=10;
/// What a block takes beyond its counts, at most.
const BLOCK_BYTES: f64 = 90.0;
/// The large blocks hold counts far below the largest: by this many bits for each doubling of the
/// counts in the state.
const DILUTION: f64 = 0.4;
/// A block's words are rounded up to 1, 2, 4 or 8 bytes, and hold its largest count. So the mean
/// word is taken to have this many bytes, and one more for each so many bits.
const LEAST_WORD_BYTES: f64 = 0.7;
const BITS_PER_BYTE: f64 = 6.0;
/// Measured on one core: the seconds for a step on one count, and on one block.
const COUNT_SECONDS: f64 = 2.5e-9;
const BLOCK_SECONDS: f64 = 2e-7;
/// What is allowed for setting out, however small the board is.
const FIXED_SECONDS: f64 = 2e-3;

/// A problem that is cut in two.
pub(super) struct CutProblem<'p> {
    pub problem: &'p Problem,
    pub cut: Cut,
    pub halves: Vec<HalfSetup>,
    /// For each half, the forecast for each of its stages.
    pub loads: Vec<Vec<StageLoad>>,
    pub tuning: Tuning,
    /// The place among the problem's edges of the one between two vertices, the lower first.
    edges: HashMap<(usize, usize), usize>,
}

/// A forecast for the state after a stage, and for the time that it takes to go forth through it.
#[derive(Clone, Copy)]
pub(super) struct StageLoad {
    pub counts: f64,
    pub bytes: f64,
    /// The part of the bytes that each further lane adds.
    pub lane_bytes: f64,
    pub seconds: f64,
}

fn loads(half: &HalfSetup) -> Vec<StageLoad> {
    let mut loads = Vec::new();
    let mut step_seconds_before = 0.0;
    for stage in 0..half.setup.stages() {
        let expected = half.setup.expected(stage);
        let counts = counts(&expected, true);
        let blocks = expected.iter().sum::<f64>();
        let bits = f64::from(half.setup.bits[stage]) - DILUTION * counts.max(1.0).log2();
        let word_bytes = (LEAST_WORD_BYTES + bits / BITS_PER_BYTE).clamp(1.0, 8.0);
        let step_seconds = counts * COUNT_SECONDS + blocks * BLOCK_SECONDS;
        let steps = half.setup.schedule.shape(stage).steps.len() as f64;
        loads.push(StageLoad {
            counts,
            bytes: counts * word_bytes + blocks * BLOCK_BYTES,
            lane_bytes: counts * word_bytes,
            seconds: steps * (step_seconds + step_seconds_before) / 2.0,
        });
        step_seconds_before = step_seconds;
    }
    loads
}

impl<'p> CutProblem<'p> {
    pub fn new(problem: &'p Problem, tuning: Tuning, context: &Context) -> Result<Self> {
        if problem.structure != Structure::Tour {
            return Err(unsupported("goes back only through the tours of one board"));
        }
        let cut = candidates(problem, tuning.other_order)?.swap_remove(0);
        Self::with_cut(problem, cut, tuning, context)
    }

    pub fn with_cut(
        problem: &'p Problem,
        cut: Cut,
        tuning: Tuning,
        context: &Context,
    ) -> Result<Self> {
        let half_the_middle = cut.halves[0].extent.middle.len() / 2;
        let most_active = half_the_middle.clamp(*ACTIVE_CELLS.start(), *ACTIVE_CELLS.end());
        let halves = HalfSetup::all(&cut, most_active, tuning, context)?;
        // A block is the sum of one term for each set of up to two choices, and a join has a summand
        // for each end.
        for shape in halves.iter().flat_map(|half| &half.setup.schedule.shapes) {
            let choices = shape.steps.iter().map(|step| step.choices.len()).max().unwrap_or(0);
            let terms = 1 + choices * (choices + 1) / 2;
            let ends = shape.slots_before.len().max(shape.slots_after.len()) + choices;
            if terms * ends > MOST_SUMMANDS {
                let why = "the halves method cannot go back through cells with so many moves";
                return Err(Error::Unsupported(format!("{why}; try `method=sparse`")));
            }
        }
        let loads = halves.iter().map(loads).collect();
        let edges = problem.edges.iter().map(|edge| (edge.u, edge.v)).zip(0..).collect();
        Ok(Self { problem, cut, halves, loads, tuning, edges })
    }

    pub fn schedule(&self, half: usize) -> &Schedule<'_> {
        &self.halves[half].setup.schedule
    }

    /// The problem's edge for an edge of one half, after some of the cut's symmetries.
    pub fn edge(&self, half: usize, edge: usize, maps: &[Option<&VertexMap>]) -> usize {
        let half = &self.cut.halves[half];
        let edge = half.adjacency.problem.edges[edge];
        let [u, v] = [edge.u, edge.v]
            .map(|end| maps.iter().flatten().fold(half.names[end], |vertex, map| map[vertex]));
        self.edges[&(u.min(v), u.max(v))]
    }

    /// Where one half meets the last state of the `other`, which may be its own image.
    pub fn middle<'a>(&self, half: usize, other: &'a KeptState) -> Middle<'a> {
        let vertices = |half: usize| -> Vec<usize> {
            let frontier = self.schedule(half).frontier(self.halves[half].setup.stages());
            frontier.into_iter().map(|cell| self.cut.halves[half].names[cell]).collect()
        };
        let others = vertices(self.halves.len() - 1 - half);
        let slot = |vertex: usize| {
            let seen = self.cut.swap.as_ref().map_or(vertex, |swap| swap[vertex]);
            let slot = others.iter().position(|&other| other == seen);
            slot.expect("both halves end in the middle") as u8
        };
        Middle { other, slots: vertices(half).into_iter().map(slot).collect() }
    }

    /// The counts after a stage of a half.
    pub fn forth<'a>(
        &'a self,
        sweep: &'a Stepwise<'a>,
        half: usize,
        stage: usize,
        before: &KeptState,
        run: &BackRun,
    ) -> Result<KeptState<'a>> {
        let after = sweep.forth(self.schedule(half).shape(stage), before)?;
        run.passed(self.loads[half][stage].seconds, &after);
        Ok(after)
    }

    /// For a run that holds so many bytes of blocks, and takes so long on one core. It fits only
    /// if there is room for the `safe` bytes, in which it can be trusted to finish.
    pub fn estimate(&self, bytes: f64, safe: f64, seconds: f64, context: &Context) -> Estimate {
        let safe_bytes = (BASE_BYTES + safe) as u64;
        let fits = safe_bytes <= context.memory_budget();
        let memory_bytes = if fits { (BASE_BYTES + bytes) as u64 } else { safe_bytes };
        Estimate {
            method: Method::Halves,
            passes: 1,
            states: HalfSetup::most_counts(&self.halves),
            memory_bytes,
            seconds: FIXED_SECONDS + seconds / context.speedup(),
            fits,
            ..Estimate::default()
        }
    }
}

/// Does some work, and if memory runs out does it again as its last resort: on one thread, and with
/// `true` to ask for whatever else saves memory.
pub(super) fn or_leanest<T>(
    context: &Context,
    work: impl Fn(&Context, bool) -> Result<T>,
) -> Result<T> {
    match work(context, false) {
        Err(Error::OutOfMemory { .. }) => work(&context.clone().with_threads(1), true),
        outcome => outcome,
    }
}

/// The budget of a run, and how far it has got.
pub(super) struct BackRun<'a> {
    gauge: Gauge<'a>,
    pub budget: Budget,
    most_counts: Cell<usize>,
    /// The forecast for all of it.
    seconds: f64,
}

impl<'a> BackRun<'a> {
    pub fn new(what: &'static str, seconds: f64, context: &'a Context) -> Result<Self> {
        let advice = "take a smaller board, or raise `memory` if the machine has more";
        let budget = Budget::new(context.memory_budget(), what, advice);
        budget.claim(BASE_BYTES as usize)?;
        let gauge = Gauge::new(context, Progress::default());
        Ok(Self { gauge, budget, most_counts: Cell::new(0), seconds })
    }

    /// Reports a stage that was forecast to take so long, and that left this state.
    pub fn passed(&self, seconds: f64, state: &KeptState) {
        self.most_counts.set(self.most_counts.get().max(state.counts()));
        self.gauge.begin(seconds / self.seconds, 0.0);
        self.gauge.end(|progress| progress.memory_bytes = self.budget.held());
    }

    pub fn report(&self, passes: usize, additions: u64) -> Report {
        Report {
            method: Method::Halves,
            passes,
            states: self.most_counts.get() as u64,
            additions,
            memory_bytes: self.budget.peak(),
            ..Report::default()
        }
    }
}
