//! Takes a sweep from the first stage to the last, to count or to draw tours.

use super::filter::{Filter, filters};
use super::layer::{Halt, Meter};
use super::plan::Plan;
use super::rules::Rules;
use super::sample::{Walk, walk_back};
use super::sweep::{States, Sweep};
use crate::count::problem::{Emit, Problem};
use crate::{Error, Method, Options, Progress, Report, Result};
use num_bigint::BigUint;
use rand_chacha::ChaCha8Rng;

/// What a stage is expected to hold and to cost.
#[derive(Clone, Copy, Default)]
pub(super) struct Outlook {
    /// The share of the work that is done at its end.
    pub fraction: f64,
    /// The most patterns that it is worth sweeping backwards to filter its results.
    pub filter_up_to: f64,
}

pub(super) struct Driver<'a, R> {
    pub problem: &'a Problem,
    pub options: &'a Options,
    pub plan: &'a Plan,
    pub outlook: &'a [Outlook],
    pub meter: &'a Meter,
    pub rules: R,
}

impl<R: Rules> Driver<'_, R> {
    /// Says why the sweep stopped after this many stages.
    fn stopped(&self, stages: usize) -> impl Fn(Halt) -> Error {
        move |halt| match halt {
            Halt::Cancelled => Error::Cancelled,
            Halt::Full(bytes) => {
                let step = self.plan.stages.get(stages).map(|stage| stage.steps.start);
                let step = step.and_then(|step| self.plan.steps.get(step));
                let edges = self.problem.edges.len();
                let done = step.map_or(edges, |step| step.first);
                let what =
                    format!("after {done} of {edges} edges, the next step of the sparse sweep");
                super::out_of_memory(what, bytes, self.meter.budget)
            }
        }
    }

    fn report(&self, stage: usize) {
        let (done, steps) = (self.plan.stages[stage].steps.end, self.plan.steps.len());
        let columns =
            if self.problem.columns.is_empty() { steps } else { self.problem.columns.len() };
        self.options.report(&Progress {
            column: (columns * done).checked_div(steps).unwrap_or(columns),
            columns,
            pass: 1,
            passes: 1,
            fraction: self.outlook[stage].fraction,
            memory_bytes: self.meter.held(),
        });
    }

    /// Shows `before` the states at the start of each stage, and hands `emit` the readouts.
    fn sweep<'s>(
        &'s self,
        modulus: Option<crate::Modulus>,
        mut before: impl FnMut(&States<'s, R::Key>) -> Result<(), Halt>,
        emit: Emit,
    ) -> Result<Report> {
        let (plan, options) = (self.plan, self.options);
        let mut account = self.meter.account();
        account.hold(plan.bytes()).map_err(self.stopped(0))?;
        let worthwhile =
            |stage: usize, patterns| patterns as f64 <= self.outlook[stage].filter_up_to;
        let filters: Vec<Option<Filter<R::Key>>> =
            filters(plan, options, self.meter, worthwhile).map_err(self.stopped(0))?;
        let mut sweep =
            Sweep::new(&self.rules, options, self.meter, modulus).map_err(self.stopped(0))?;
        let mut readouts = 0;
        for (number, (stage, filter)) in plan.stages.iter().zip(filters).enumerate() {
            options.proceed()?;
            let alive = |pattern| filter.as_ref().is_none_or(|filter| filter.admits(pattern));
            let passive = plan.stages.get(number + 1).map_or(0, |next| next.passive);
            before(&sweep.states)
                .and_then(|()| sweep.stage(&plan.steps[stage.steps.clone()], alive, passive))
                .map_err(self.stopped(number))?;
            if let Some(readout) = stage.readout {
                // With no steps yet, the start would pass for a closed tour.
                let begun = R::GOES_ON || stage.steps.end > 0;
                let complete = self.rules.complete(stage.frontier, readout).filter(|_| begun);
                let count = complete.map(|key| sweep.read(key)).filter(|_| readout.all_forced);
                emit(readouts, count.unwrap_or_default())?;
                readouts += 1;
            }
            self.report(number);
        }
        Ok(Report {
            method: Method::Sparse,
            passes: 1,
            states: sweep.most_states as u64,
            additions: sweep.additions,
            memory_bytes: self.meter.peak(),
            ..Report::default()
        })
    }

    pub fn count(&self, emit: Emit) -> Result<Report> {
        self.sweep(self.options.modulus, |_| Ok(()), emit)
    }

    /// Draws from the last readout. Each result lists places in the order of the edges.
    pub fn sample(&self, samples: usize, random: &mut ChaCha8Rng) -> Result<Vec<Vec<usize>>> {
        let (mut kept, mut count) = (Vec::new(), BigUint::ZERO);
        let keep = |states: &_| States::try_clone(states).map(|states| kept.push(states));
        self.sweep(None, keep, &mut |_, last| {
            count = last;
            Ok(())
        })?;
        let readout = self.plan.stages.last().and_then(|stage| stage.readout);
        let complete = readout.and_then(|readout| self.rules.complete(0, readout));
        let Some(state) = complete.filter(|_| count != BigUint::ZERO) else {
            return Ok(Vec::new());
        };
        let (mut account, edges) = (self.meter.account(), self.problem.vertices());
        let each = size_of::<Walk<R::Key>>() + size_of::<usize>() * (edges + 8);
        let bytes = (samples as u64).saturating_mul(each as u64);
        account.hold(bytes).map_err(|_| {
            let needed = bytes.saturating_add(self.meter.peak());
            super::out_of_memory(format!("drawing {samples} tours"), needed, self.meter.budget)
        })?;
        let mut walks: Vec<_> =
            (0..samples).map(|_| Walk { state, edges: Vec::with_capacity(edges) }).collect();
        for (number, (stage, before)) in self.plan.stages.iter().zip(kept).enumerate().rev() {
            self.options.proceed()?;
            let steps = &self.plan.steps[stage.steps.clone()];
            walk_back((&self.rules, self.options, self.meter), steps, &before, &mut walks, random)
                .map_err(self.stopped(number))?;
        }
        Ok(walks.into_iter().map(|walk| walk.edges).collect())
    }
}
