//! The cut and the stages for a way back, and their price.

use crate::base::{Budget, Context};
use crate::method::dense::cost::BASE_BYTES;
use crate::method::dense::gauge::Gauge;
use crate::method::dense::halves::cut::search::candidates;
use crate::method::dense::halves::cut::{Cut, VertexMap};
use crate::method::dense::halves::forecast::HalfSetup;
use crate::method::dense::halves::limits::unsupported;
use crate::method::dense::schedule::stages::Schedule;
use crate::method::dense::tuning::Tuning;
use crate::problem::{Problem, Structure};
use crate::{Error, Estimate, Method, Progress, Report, Result};
use hashbrown::HashMap;
use std::cell::Cell;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The cells that a stage may touch: half the middle, within these bounds.
const ACTIVE_CELLS: RangeInclusive<usize> = 4..=10;
/// What is allowed for setting out, however small the board is.
const FIXED_SECONDS: f64 = 2e-3;

/// A problem that is cut in two.
pub(super) struct CutProblem<'p> {
    pub problem: &'p Problem,
    pub cut: Cut,
    pub halves: Vec<HalfSetup>,
    pub tuning: Tuning,
    /// The place among the problem's edges of the one between two vertices, the lower first.
    edges: HashMap<(usize, usize), usize>,
}

/// The cut on which to go back.
pub(super) fn best_cut(problem: &Problem, tuning: Tuning) -> Result<Cut> {
    if problem.structure != Structure::Tour {
        return Err(unsupported("goes back only through the tours of one board"));
    }
    Ok(candidates(problem, tuning.other_order)?.swap_remove(0))
}

impl<'p> CutProblem<'p> {
    /// In stages that may touch so many `more_cells` than usual.
    pub fn new(
        problem: &'p Problem,
        cut: Cut,
        more_cells: usize,
        tuning: Tuning,
        context: &Context,
    ) -> Result<Self> {
        let wanted_cells = cut.halves[0].extent.middle.len() / 2 + more_cells;
        let most_active = wanted_cells.clamp(*ACTIVE_CELLS.start(), *ACTIVE_CELLS.end());
        let halves = HalfSetup::all(&cut, most_active, tuning, context)?;
        let edges = problem.edges.iter().map(|edge| (edge.u, edge.v)).zip(0..).collect();
        Ok(Self { problem, cut, halves, tuning, edges })
    }

    pub fn schedule(&self, half: usize) -> &Schedule<'_> {
        &self.halves[half].setup.schedule
    }

    /// The problem's edge for an edge of one half, or for its image under a symmetry.
    pub fn edge(&self, half: usize, edge: usize, symmetry: Option<&VertexMap>) -> usize {
        let half = &self.cut.halves[half];
        let edge = half.adjacency.problem.edges[edge];
        let named = |end: usize| symmetry.map_or(half.names[end], |map| map[half.names[end]]);
        let [u, v] = [edge.u, edge.v].map(named);
        self.edges[&(u.min(v), u.max(v))]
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

/// The budget of a run that does `what` is named.
pub(super) fn back_budget(what: &'static str, context: &Context) -> Result<Arc<Budget>> {
    let advice = "take a smaller board, or raise `memory` if the machine has more";
    let budget = Budget::new(context.memory_budget(), what, advice);
    budget.claim(BASE_BYTES as usize)?;
    Ok(Arc::new(budget))
}

/// How far a run has got.
pub(super) struct BackRun<'a> {
    pub gauge: Gauge<'a>,
    budget: &'a Budget,
    most_counts: Cell<usize>,
    /// The forecast for all of it.
    seconds: f64,
}

impl<'a> BackRun<'a> {
    pub fn new(budget: &'a Budget, seconds: f64, context: &'a Context) -> Self {
        let gauge = Gauge::new(context, Progress::default());
        Self { gauge, budget, most_counts: Cell::new(0), seconds }
    }

    /// Begins a stage that is forecast to take so long, and has this `amount` to get through.
    pub fn begin(&self, seconds: f64, amount: usize) {
        self.gauge.begin(seconds / self.seconds, amount as f64);
    }

    /// Ends a stage that has left so many counts.
    pub fn end(&self, counts: usize) {
        self.most_counts.set(self.most_counts.get().max(counts));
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
