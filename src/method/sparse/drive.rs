//! Takes a sweep from the first stage to the last, and back again.

use super::filter::Filter;
use super::key::Key;
use super::rules::Rules;
use super::schedule::{EdgeSchedule, EdgeStage, EdgeStep};
use super::setup::{SparseSetup, most_limbs, planning_bytes};
use super::step::Environment;
use super::sweep::{HashSweep, States};
use crate::base::{Account, Budget, Context, Halt};
use crate::method::{Emit, Histogram};
use crate::problem::Problem;
use crate::{Error, Method, Modulus, Progress, Report, Result};
use num_bigint::BigUint;
use std::cell::Cell;
use std::ops::Range;

/// Going back through a stage takes about as long as this many sweeps of it.
const BACK_COST: usize = 3;

pub(super) struct Driver<'a> {
    pub problem: &'a Problem,
    pub setup: &'a SparseSetup,
    pub env: Environment<'a>,
}

pub(super) fn budget(context: &Context) -> Budget {
    let advice = "ask for less, or raise `memory` on a machine that has more";
    Budget::new(context.memory_budget(), "the sparse sweep", advice)
}

/// Is shown the steps of a stage, and the states at its start.
type VisitStage<'a, 'm, K> = &'a mut dyn FnMut(&[EdgeStep], &States<'m, K>) -> Result<(), Halt>;

impl<'a> Driver<'a> {
    /// Says why the sweep stopped after this many stages.
    pub fn stopped(&self, stages: usize) -> impl Fn(Halt) -> Error {
        let Environment { modulus, context, budget, .. } = self.env;
        move |halt| match halt {
            Halt::Interrupted(why) => why.error(),
            Halt::Full(bytes) => {
                let EdgeSchedule { stages: all, steps, .. } = &self.setup.schedule;
                let edges = self.problem.edges.len();
                let done = steps.get(all[stages].steps.start).map_or(edges, |step| step.first);
                let what = format!("the sparse sweep, stopped after {done} of {edges} edges,");
                // The allocator or the forecast may know of a greater need than the last request.
                let forecast =
                    self.setup.estimate(most_limbs(modulus, None), context, 1.0).memory_bytes;
                budget.refusal(what, bytes.max(forecast))
            }
        }
    }

    fn show_progress(&self, steps_done: usize, fraction: f64) {
        let steps = self.setup.schedule.steps.len();
        let columns =
            if self.problem.columns.is_empty() { steps } else { self.problem.columns.len() };
        let column = (columns * steps_done).checked_div(steps).unwrap_or(columns);
        let memory_bytes = self.env.budget.held();
        let progress = Progress {
            column,
            columns,
            pass: 1,
            passes: 1,
            fraction,
            memory_bytes,
            ..Progress::default()
        };
        self.env.context.report(&progress);
    }

    pub fn report(&self, states: usize, additions: u64) -> Report {
        Report::of_one_pass(Method::Sparse, states as u64, additions, self.env.budget.peak())
    }

    /// Claims the memory of the schedule, and makes the filters for the results of the last steps.
    fn begin<K: Key>(&self) -> Result<(Account<'a>, Vec<Filter<'a, K>>), Halt> {
        let budget = self.env.budget;
        let mut account = budget.account();
        account.hold(planning_bytes(self.setup.edges.len()))?;
        // The counts of the covers are not used, and residues never need a second limb.
        let modulus = Modulus::new(2).ok();
        let covers = Environment { rules: Rules::Factors(2), charges: None, modulus, ..self.env };
        let mut sweep = HashSweep::new(covers, States::start(covers)?);
        let steps = &self.setup.schedule.steps[self.setup.forecast.filter_from..];
        let mut filters = Vec::with_capacity(steps.len());
        for (number, step) in steps.iter().enumerate().rev() {
            let patterns = &sweep.states;
            let frontier = K::mask(step.frontier());
            filters.push(Filter::new(patterns.keys(), patterns.len(), frontier, budget)?);
            if let Some(next) = steps[..number].last() {
                sweep.stage(&[step.backwards()], &[], next.frontier() & !next.touched())?;
            }
        }
        filters.reverse();
        Ok((account, filters))
    }

    /// Which of the filters belong to a stage.
    fn filters_of(&self, stage: &EdgeStage) -> Range<usize> {
        let first = self.setup.forecast.filter_from;
        stage.steps.start.saturating_sub(first)..stage.steps.end.saturating_sub(first)
    }

    /// Takes the stage with this number.
    pub fn stage<K: Key>(
        &self,
        sweep: &mut HashSweep<K>,
        number: usize,
        filters: &[Filter<K>],
    ) -> Result<()> {
        let EdgeSchedule { stages, steps, .. } = &self.setup.schedule;
        let passive = stages.get(number + 1).map_or(0, |next| next.passive);
        let steps = &steps[stages[number].steps.clone()];
        sweep.stage(steps, filters, passive).map_err(self.stopped(number))?;
        if let Some(width) = self.env.charges.and_then(|charges| charges.beam) {
            sweep.states.keep_cheapest(width);
        }
        Ok(())
    }

    /// The state that is complete at a stage's readout, if there can be one.
    fn complete_after<K: Key>(&self, stage: &EdgeStage) -> Option<K> {
        let rules = self.env.rules;
        // With no steps yet, the start would pass for a closed tour.
        let begun = rules.goes_on() || stage.steps.end > 0;
        rules.complete(stage.frontier, stage.readout?.all_seen).filter(|_| begun)
    }

    /// The state that the last readout counts, if there can be one.
    pub fn complete<K: Key>(&self) -> Option<K> {
        let last = self.setup.schedule.stages.last()?;
        if last.readout?.all_forced { self.complete_after(last) } else { None }
    }

    /// The counts of the readout after a stage, by their scores.
    fn read<K: Key>(&self, states: &mut States<K>, stage: &EdgeStage) -> Histogram {
        let Some(complete) = self.complete_after(stage) else { return Histogram::default() };
        let next = self.setup.schedule.steps.get(stage.steps.end);
        let edges = next.map_or(self.problem.edges.len(), |step| step.first);
        let score = |key: K| match self.env.charges {
            Some(charges) => charges.score(key, edges),
            None => Some(key.apart().1),
        };
        let counts = states.read(self.env.rules, complete, &score);
        let is_counted = stage.readout.is_some_and(|readout| readout.all_forced);
        if is_counted { counts } else { Histogram::default() }
    }

    pub fn read_last<K: Key>(&self, states: &mut States<K>) -> Histogram {
        self.read(states, self.setup.schedule.stages.last().expect("there is a readout"))
    }

    /// Hands `emit` the readouts.
    pub fn sweep<K: Key>(&self, emit: Emit<Histogram>) -> Result<Report> {
        let SparseSetup { schedule, forecast, .. } = self.setup;
        let (_account, mut filters) = self.begin::<K>().map_err(self.stopped(0))?;
        let start = States::start(self.env).map_err(self.stopped(0))?;
        let mut sweep = HashSweep::new(self.env, start);
        let work: f64 = forecast.states.iter().sum();
        let mut work_done = 0.0;
        let mut readouts = 0;
        for (number, stage) in schedule.stages.iter().enumerate() {
            self.env.context.proceed()?;
            // A filter is freed once it has served.
            let due = self.filters_of(stage).len();
            self.stage(&mut sweep, number, filters.drain(..due).as_slice())?;
            if stage.readout.is_some() {
                if emit(readouts, self.read(&mut sweep.states, stage))?.is_break() {
                    break;
                }
                readouts += 1;
            }
            work_done += forecast.states[stage.steps.clone()].iter().sum::<f64>();
            self.show_progress(
                stage.steps.end,
                if work_done < work { work_done / work } else { 1.0 },
            );
        }
        Ok(self.report(sweep.most_states, sweep.additions))
    }

    /// Counts the last readout. Unless the count is 0, it then shows `visit` each stage
    /// that has steps, from the last to the first. There must be no modulus. The counts between
    /// stages may be [`rounded`](States::round_up) to so many bits, and then so is the last.
    pub fn rewind<K: Key>(
        &self,
        rounded: Option<u32>,
        visit: VisitStage<'_, 'a, K>,
    ) -> Result<BigUint> {
        let EdgeSchedule { stages, steps, .. } = &self.setup.schedule;
        let context = self.env.context;
        let (_account, filters) = self.begin::<K>().map_err(self.stopped(0))?;
        let rewind = self.setup.rewind(most_limbs(None, rounded), context);
        let work = (rewind.sweeps as usize + BACK_COST) * stages.len();
        let done = Cell::new(0);
        let advance = |sweeps: usize, stage: &EdgeStage| {
            done.set(done.get() + sweeps);
            self.show_progress(stage.steps.end, done.get() as f64 / work as f64);
            context.proceed()
        };
        let mut sweep_again = |states: &States<'a, K>, from: usize, wanted: &[usize]| {
            let mut sweep =
                HashSweep::new(self.env, states.try_clone().map_err(self.stopped(from))?);
            let mut kept = Vec::new();
            for (number, stage) in (from..).zip(&stages[from..wanted[wanted.len() - 1]]) {
                self.stage(&mut sweep, number, &filters[self.filters_of(stage)])?;
                // What is complete at an earlier readout is no part of the last.
                if number + 1 < stages.len() {
                    self.read(&mut sweep.states, stage);
                }
                if let Some(bits) = rounded.filter(|_| stage.steps.end < steps.len()) {
                    sweep.states.round_up(bits);
                }
                if wanted[kept.len()] == number + 1 {
                    kept.push(sweep.states.try_clone().map_err(self.stopped(number))?);
                }
                advance(1, stage)?;
            }
            Ok(kept)
        };
        let mut count = BigUint::ZERO;
        let mut each = |boundary: usize, mut states: States<'a, K>| {
            let Some(stage) = stages.get(boundary) else {
                count = self.read_last(&mut states).total();
                return Ok(());
            };
            if count != BigUint::ZERO && !stage.steps.is_empty() {
                visit(&steps[stage.steps.clone()], &states).map_err(self.stopped(boundary))?;
            }
            advance(BACK_COST, stage)
        };
        let start = States::start(self.env).map_err(self.stopped(0))?;
        rewind.run(0..stages.len() + 1, start, &mut sweep_again, &mut each)?;
        Ok(count)
    }
}
