//! The least score of a problem with one readout, and the sets that have it.
//!
//! The [factors](super::factors) give a lower bound. A *round* sweeps for the sets that score at
//! most some aim, and drops every state that the bound rules out. A round that finds none raises the
//! bound above its aim, and the first that finds any has found all the best. Each round takes
//! several times as long as the one before, so the last is most of the work.
//!
//! Between the rounds, a *beam* keeps only the cheapest states at each step. It proves nothing, but
//! any set that it finds bounds the optimum from the other side.

use super::drive::{self, Driver};
use super::factors::{Charges, Factors, LongLabelled, WideLabelled};
use super::key::Key;
use super::order::EdgeOrder;
use super::rules::Rules;
use super::sample::{self, Picks};
use super::schedule::{Condition, EdgeStage, MAX_SLOTS};
use super::setup::{KeySize, SparseSetup, too_wide};
use super::step::Environment;
use super::sweep::{HashSweep, States};
use crate::base::units::bytes;
use crate::base::{Budget, Context};
use crate::method::{Best, Mode};
use crate::problem::{Problem, Scores};
use crate::{Bounds, Error, Method, Progress, Report, Result};
use num_bigint::BigUint;

/// With fewer states than this at an average edge, a sweep takes less time than finding prices does.
const WORTH_A_BOUND: f64 = 3000.0;
/// The aim rises faster if a round had less than this many times the states of the one before.
const SLOW_GROWTH: f64 = 2.0;
/// It rises slower again if it had more than this many times.
const FAST_GROWTH: f64 = 8.0;
/// The first aims are about this part of a typical score apart.
const FIRST_RISE: i64 = 16;
/// A beam keeps this part of the last round's peak, so that it costs less than the round did.
const BEAM_PART: usize = 16;
/// A round waits for a wider beam if it has grown this many times more than that. The beam may make
/// it needless, and gives the user a bound if it cannot be finished.
const PATIENCE: usize = 32;
/// A narrower beam than this seldom gets to the end.
const NARROWEST_BEAM: usize = 500;
/// The widest beam to follow a lack of memory, which takes some seconds on a knight's board.
const LAST_BEAM: u64 = 100_000;
/// What a beam may hold for each state that it keeps, with those that one step makes of it.
const BEAM_BYTES: u64 = 2000;

#[cfg(test)]
thread_local! {
    /// Gives small problems a bound too.
    pub(super) static ALWAYS_BOUNDED: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// A sweep that has found some sets, and can be made again to name them.
struct Find {
    aim: i64,
    /// Its width, if it was a beam.
    beam: Option<usize>,
    /// The least score, and how many of the sets have it.
    score: i64,
    count: BigUint,
    /// The states after each stage.
    states: Vec<usize>,
}

enum Outcome {
    Found(Find),
    Empty {
        most_states: usize,
    },
    /// It was given up, since it had too many states.
    Outgrown,
}

pub(crate) struct Optimiser {
    problem: Problem,
    goal: Best,
    setup: SparseSetup,
    charges: Charges,
    /// The stages and charges that are not in use: a beam's, or a round's. Without a bound there are
    /// no beams.
    spare: Option<(Vec<EdgeStage>, Charges)>,
    /// No set scores less than this, and none scores more than the ceiling.
    floor: i64,
    ceiling: i64,
    best: Option<Find>,
    /// All scores differ from the floor by multiples of this.
    stride: i64,
    /// How many scores the next round is to rule out.
    rise: i64,
    widest_beam: usize,
    /// Whether the bounds are those of the user's question.
    tells_bounds: bool,
    pub report: Report,
}

impl Optimiser {
    pub fn new(problem: &Problem, goal: Best, mode: &Mode, context: &Context) -> Result<Self> {
        let condition = Condition::of(problem);
        let order = order(problem, condition, mode.other_order)?;
        let sign = goal.extreme.sign();
        let factors = Factors::new(problem, &order.edges, sign, context)?;
        let crowded = order.levels.iter().zip(factors.crowding());
        let states: f64 =
            crowded.map(|(&level, crowding)| condition.states(level) * crowding).sum();
        let is_bounded = states > WORTH_A_BOUND * order.edges.len() as f64;
        #[cfg(test)]
        let is_bounded = is_bounded || ALWAYS_BOUNDED.get() && !order.edges.is_empty();
        let (charges, guide) = if is_bounded {
            let (of_a_round, of_a_beam) = Charges::bounded(&factors, context)?;
            (of_a_round, Some(of_a_beam))
        } else {
            (Charges::unbounded(&factors, false)?, None)
        };

        let unknown = EdgeOrder { levels: vec![1.0; order.edges.len()], ..order };
        let setup = SparseSetup::along(problem, condition, &unknown);
        let scores = Scores::of(problem);
        let stride = scores.stride as i64;
        let rounded_up = |score: i64| score + (sign * scores.least - score).rem_euclid(stride);
        let first_rise = (factors.typical_score() / FIRST_RISE / stride).max(1);
        Ok(Self {
            problem: problem.clone(),
            goal,
            spare: guide.map(|guide| (setup.schedule.stepwise(), guide)),
            setup,
            floor: rounded_up(charges.bound()),
            ceiling: rounded_up(factors.ceiling()),
            charges,
            best: None,
            stride,
            rise: if is_bounded { first_rise } else { i64::MAX },
            widest_beam: 0,
            tells_bounds: !mode.is_summand,
            report: Report { method: Method::Sparse, ..Report::default() },
        })
    }

    fn has_short_keys(&self) -> bool {
        self.setup.key < KeySize::Wide && self.charges.are_short()
    }

    /// The best score, unless there is no set, and how many sets with that score were found. If `all`
    /// of them are wanted, that is their count.
    pub fn solve(&mut self, all: bool, context: &Context) -> Result<Option<(i64, BigUint)>> {
        let outcome = self.close_in(all, context);
        if matches!(outcome, Err(Error::OutOfMemory { .. })) {
            // The message is worth one more beam, and stands without it too.
            let fitting = context.memory_budget() / BEAM_BYTES;
            let _ = self.beam(fitting.min(LAST_BEAM) as usize, context);
        }
        outcome.map_err(|why| self.unsettled(why, context))?;
        let sign = self.goal.extreme.sign();
        Ok(self.best.as_ref().map(|best| (sign * best.score, best.count.clone())))
    }

    fn close_in(&mut self, all: bool, context: &Context) -> Result<()> {
        let mut peak = 0;
        let mut width = NARROWEST_BEAM;
        loop {
            self.beam(width, context)?;
            // One set is enough if none is better.
            let spared = if all { 0 } else { self.stride };
            let highest = self.best.as_ref().map_or(self.ceiling, |best| best.score - spared);
            if self.floor > highest {
                return self.check_bounds();
            }
            let rise = (self.rise - 1).saturating_mul(self.stride);
            let aim = self.floor.saturating_add(rise).min(highest);
            let has_beams = self.aim_of_a_beam().is_some();
            let most_states =
                if has_beams { width.saturating_mul(BEAM_PART * PATIENCE) } else { usize::MAX };
            match self.sweep(aim, None, most_states, context)? {
                Outcome::Found(found) => {
                    let is_counted = found.score == aim || !self.charges.is_halved();
                    self.floor = found.score;
                    self.best = Some(found);
                    if is_counted {
                        return Ok(());
                    }
                }
                Outcome::Empty { most_states } => {
                    self.floor = aim + self.stride;
                    let growth = most_states as f64 / peak as f64;
                    if growth < SLOW_GROWTH {
                        self.rise = self.rise.saturating_mul(2);
                    } else if growth > FAST_GROWTH {
                        self.rise = (self.rise / 2).max(1);
                    }
                    peak = most_states;
                    width = width.max(peak / BEAM_PART);
                }
                Outcome::Outgrown => width *= BEAM_PART,
            }
        }
    }

    fn check_bounds(&self) -> Result<()> {
        if self.best.as_ref().is_some_and(|best| best.score < self.floor) {
            let why =
                "a sweep has ruled out a value that another has found; report this as a fault";
            return Err(Error::CheckFailed(why.into()));
        }
        Ok(())
    }

    /// The highest score that would be better than any so far, if a beam could find one.
    fn aim_of_a_beam(&self) -> Option<i64> {
        let aim = self.best.as_ref().map_or(self.ceiling, |best| best.score - self.stride);
        (self.spare.is_some() && aim >= self.floor).then_some(aim)
    }

    /// Looks for a better set, unless so wide a beam has been tried.
    fn beam(&mut self, width: usize, context: &Context) -> Result<()> {
        let Some(aim) = self.aim_of_a_beam().filter(|_| width > self.widest_beam) else {
            return Ok(());
        };
        self.widest_beam = width;
        if let Outcome::Found(found) = self.sweep(aim, Some(width), usize::MAX, context)? {
            self.best = Some(found);
        }
        Ok(())
    }

    /// Gets ready for a round, or for a beam of some width.
    fn aim_at(&mut self, aim: i64, beam: Option<usize>) {
        if let Some((stages, charges)) = &mut self.spare
            && beam.is_some() != self.charges.beam.is_some()
        {
            std::mem::swap(&mut self.setup.schedule.stages, stages);
            std::mem::swap(&mut self.charges, charges);
        }
        self.charges.aim_at(aim, beam);
    }

    fn driver<'a>(&'a self, context: &'a Context, budget: &'a Budget) -> Driver<'a> {
        let rules = Rules::of(&self.problem, &self.setup.schedule);
        let env =
            Environment { rules, charges: Some(&self.charges), modulus: None, context, budget };
        Driver { problem: &self.problem, setup: &self.setup, env }
    }

    fn sweep(
        &mut self,
        aim: i64,
        beam: Option<usize>,
        most_states: usize,
        context: &Context,
    ) -> Result<Outcome> {
        self.aim_at(aim, beam);
        let budget = &drive::budget(context);
        let driver = self.driver(context, budget);
        let (outcome, cost) = if self.has_short_keys() {
            self.sweep_with::<LongLabelled>(&driver, aim, most_states)?
        } else {
            self.sweep_with::<WideLabelled>(&driver, aim, most_states)?
        };
        self.report.absorb(cost);
        Ok(outcome)
    }

    fn sweep_with<K: Key>(
        &self,
        driver: &Driver,
        aim: i64,
        most_states: usize,
    ) -> Result<(Outcome, Report)> {
        let Environment { context, budget, .. } = driver.env;
        let start = States::<K>::start(driver.env).map_err(driver.stopped(0))?;
        let mut sweep = HashSweep::new(driver.env, start);
        let mut states = Vec::new();
        for stage in 0..self.setup.schedule.stages.len() {
            context.proceed()?;
            driver.stage(&mut sweep, stage, &[])?;
            if sweep.most_states > most_states {
                return Ok((Outcome::Outgrown, driver.report(sweep.most_states, sweep.additions)));
            }
            states.push(sweep.states.len());
            let memory_bytes = budget.held();
            context.report(&Progress {
                optimum: self.bounds(),
                memory_bytes,
                ..Progress::default()
            });
        }
        let beam = self.charges.beam;
        let outcome = match driver.read_last(&mut sweep.states).0.pop_first() {
            Some((score, count)) => Outcome::Found(Find { aim, beam, score, count, states }),
            None => Outcome::Empty { most_states: sweep.most_states },
        };
        Ok((outcome, driver.report(sweep.most_states, sweep.additions)))
    }

    /// What is known of the optimum, in the user's terms.
    fn bounds(&self) -> Option<Bounds> {
        let value = |score: i64| self.goal.extreme.sign() * score + self.goal.offset;
        let attained = self.best.as_ref().map(|best| value(best.score));
        let bounds = Bounds { extreme: self.goal.extreme, proved: value(self.floor), attained };
        self.tells_bounds.then_some(bounds)
    }

    /// Adds the bounds to the reason why a sweep has stopped.
    fn unsettled(&self, why: Error, context: &Context) -> Error {
        let Some(bounds) = self.bounds() else { return why };
        let rest = if bounds.attained == Some(bounds.proved) {
            "counting what has it"
        } else {
            "settling it"
        };
        match why {
            Error::OutOfMemory { available, advice, .. } => Error::Limit(format!(
                "{bounds}, but {rest} needs more than the {} of memory that is available; {advice}",
                bytes(available)
            )),
            Error::Limit(_) if context.has_timed_out() => {
                Error::Limit(format!("{bounds}, but {rest} needs a longer `timeout`"))
            }
            other => other,
        }
    }

    /// Gets ready to name the [`sets`](Self::sets) that [`solve`](Self::solve) has found.
    pub fn retrace(&mut self) {
        let Some(Find { aim, beam, score, states, .. }) = self.best.take() else { return };
        self.aim_at(aim, beam);
        self.charges.end_at(score);
        // The way back is planned by the states that the sweep had.
        let bytes = if self.has_short_keys() {
            size_of::<LongLabelled>()
        } else {
            size_of::<WideLabelled>()
        };
        let SparseSetup { schedule, forecast, key, score_bytes, .. } = &mut self.setup;
        for (stage, states) in schedule.stages.iter().zip(states) {
            forecast.states[stage.steps.clone()].fill(states.max(1) as f64);
        }
        *score_bytes = bytes - *key as usize;
    }

    /// The sets that have these numbers, each as its places among the problem's edges. They are
    /// numbered from 0.
    pub fn sets(&self, numbers: Vec<BigUint>, context: &Context) -> Result<Vec<Vec<usize>>> {
        let budget = &drive::budget(context);
        let driver = self.driver(context, budget);
        if self.has_short_keys() {
            sample::draw::<LongLabelled>(driver, Picks::Ranked(numbers))
        } else {
            sample::draw::<WideLabelled>(driver, Picks::Ranked(numbers))
        }
    }
}

/// A board is swept column by column, unless the search finds a narrower order. The other order of
/// a second opinion is then the search's, since on a board the first one backwards is its image.
pub(super) fn order(problem: &Problem, condition: Condition, is_other: bool) -> Result<EdgeOrder> {
    let searched = EdgeOrder::search(problem, condition, MAX_SLOTS, 0)
        .map_err(|found| too_wide(MAX_SLOTS, found))?;
    let mut edges = Vec::from_iter(0..problem.edges.len());
    edges.sort_by_key(|&edge| problem.last_cell(edge));
    let by_columns = EdgeOrder::of(problem, edges);
    let is_as_good = !problem.columns.is_empty()
        && by_columns.frontier <= (searched.frontier + 1).min(MAX_SLOTS);
    Ok(match (is_as_good, is_other) {
        (true, false) => by_columns,
        (false, false) => searched,
        (_, true) => searched.other(problem),
    })
}
