//! One sweep for the sets that score at most some *aim*, which can be made again to name them.

use super::drive::{self, Driver};
use super::factors::{Charges, LongLabelled, WideLabelled};
use super::key::Key;
use super::labelled::LabelledSweep;
use super::order::EdgeOrder;
use super::sample::{self, Picks};
use super::schedule::Condition;
use super::setup::{KeySize, SparseSetup};
use super::step::Environment;
use super::sweep::{HashSweep, States};
use crate::base::{Budget, Context};
use crate::problem::Problem;
use crate::{Bounds, Progress, Report, Result};
use num_bigint::BigUint;

/// The best of the sets that a sweep has found.
pub(super) struct Find {
    pub aim: i64,
    /// The sweep's width, if it was a beam.
    pub beam: Option<usize>,
    pub score: i64,
    pub count: BigUint,
    /// The states after each stage.
    states: Vec<usize>,
}

pub(super) enum Outcome {
    Found(Find),
    /// It found no set, and had at most so many states.
    Empty(usize),
    /// It was given up, since it had too many states.
    Outgrown,
}

/// What one sweep is to do.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub aim: i64,
    /// If it keeps only so many of the cheapest states.
    pub beam: Option<usize>,
    /// It is given up if it has more states than this.
    pub limit: usize,
    /// What its progress shows.
    pub bounds: Option<Bounds>,
}

pub(super) struct AimedSweep(LabelledSweep);

impl AimedSweep {
    pub fn new(problem: &Problem, order: &EdgeOrder, charges: Charges) -> Self {
        // No forecast sees the bound, so none is worth its time, and nor is a filter.
        let levels = vec![1.0; order.edges.len()];
        let unforecast = EdgeOrder { edges: order.edges.clone(), levels, ..*order };
        let setup = SparseSetup::along(problem, Condition::of(problem), &unforecast);
        Self(LabelledSweep::new(setup, charges))
    }

    /// The same for a beam, which is narrowed after every step.
    pub fn stepwise(mut self) -> Self {
        self.0.setup.schedule.stages = self.0.setup.schedule.stepwise();
        self
    }

    /// Whether it counts rightly only the sets whose score is the aim itself.
    pub fn is_halved(&self) -> bool {
        self.0.charges.is_halved()
    }

    fn driver<'a>(
        &'a self,
        problem: &'a Problem,
        context: &'a Context,
        budget: &'a Budget,
    ) -> Driver<'a> {
        let mut driver = self.0.driver(problem, None, context, budget);
        // A walk back needs these rules, and a beam must keep the same states each time that it runs.
        driver.env.rules = driver.env.rules.lingering();
        driver
    }

    pub fn run(
        &mut self,
        problem: &Problem,
        attempt: Attempt,
        context: &Context,
    ) -> Result<(Outcome, Report)> {
        self.0.charges.aim_at(attempt.aim, attempt.beam);
        let budget = &drive::budget(context);
        let driver = &self.driver(problem, context, budget);
        match driver.setup.key {
            KeySize::Wide => sweep::<WideLabelled>(driver, attempt),
            _ => sweep::<LongLabelled>(driver, attempt),
        }
    }

    /// Gets ready to name the [`sets`](Self::sets) that one of its runs has found.
    pub fn retrace(&mut self, found: &Find) {
        self.0.charges.aim_at(found.aim, found.beam);
        self.0.charges.end_at(found.score);
        // The way back is planned by the states that the run had.
        let SparseSetup { schedule, forecast, .. } = &mut self.0.setup;
        for (stage, &states) in schedule.stages.iter().zip(&found.states) {
            forecast.states[stage.steps.clone()].fill(states.max(1) as f64);
        }
    }

    pub fn sets(
        &self,
        problem: &Problem,
        numbers: Vec<BigUint>,
        context: &Context,
    ) -> Result<Vec<Vec<usize>>> {
        let budget = &drive::budget(context);
        let driver = self.driver(problem, context, budget);
        match driver.setup.key {
            KeySize::Wide => sample::draw::<WideLabelled>(driver, Picks::Ranked(numbers)),
            _ => sample::draw::<LongLabelled>(driver, Picks::Ranked(numbers)),
        }
    }
}

fn sweep<K: Key>(driver: &Driver, attempt: Attempt) -> Result<(Outcome, Report)> {
    let Attempt { aim, beam, limit, bounds } = attempt;
    let Environment { context, budget, .. } = driver.env;
    let start = States::<K>::start(driver.env).map_err(driver.stopped(0))?;
    let mut sweep = HashSweep::new(driver.env, start);
    let mut states = Vec::new();
    for stage in 0..driver.setup.schedule.stages.len() {
        context.proceed()?;
        driver.stage(&mut sweep, stage, &[])?;
        if sweep.most_states > limit {
            return Ok((Outcome::Outgrown, driver.report(sweep.most_states, sweep.additions)));
        }
        states.push(sweep.states.len());
        context.report(&Progress {
            optimum: bounds,
            memory_bytes: budget.held(),
            ..Progress::default()
        });
    }
    let outcome = match driver.read_last(&mut sweep.states).0.pop_first() {
        Some((score, count)) => Outcome::Found(Find { aim, beam, score, count, states }),
        None => Outcome::Empty(sweep.most_states),
    };
    Ok((outcome, driver.report(sweep.most_states, sweep.additions)))
}
