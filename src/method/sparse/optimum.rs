//! The least score of a problem with one readout, and the sets that have it.
//!
//! The [factors](super::factors) give a lower bound. A *round* sweeps for the sets that score at
//! most some aim, and drops every state that the bound rules out. A round that finds none raises the
//! bound above its aim, and the first that finds any has found all the best. Each round takes
//! several times as long as the one before, so the last is most of the work.
//!
//! Between the rounds, a *beam* keeps only the cheapest states at each step. It proves nothing, but
//! any set that it finds bounds the optimum from the other side.

use super::aimed::{AimedSweep, Attempt, Find, Outcome};
use super::factors::{Charges, Factors};
use super::order::EdgeOrder;
use super::schedule::{Condition, MAX_SLOTS};
use super::setup::too_wide;
use crate::base::Context;
use crate::base::units::bytes;
use crate::method::{Best, Mode};
use crate::problem::{Problem, Scores};
use crate::{Bounds, Error, Method, Report, Result};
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

pub(crate) struct Optimiser {
    problem: Problem,
    goal: Best,
    rounds: AimedSweep,
    /// There are none if the problem is too small to be worth a bound.
    beams: Option<AimedSweep>,
    /// No set scores less than the floor, or more than the ceiling.
    floor: i64,
    ceiling: i64,
    best: Option<Find>,
    /// All scores differ from the floor by multiples of this.
    stride: i64,
    /// How many scores the next round is to rule out.
    rise: i64,
    widest_beam: usize,
    hides_bounds: bool,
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
        let (charges, beams) = if is_bounded {
            let (of_a_round, of_a_beam) = Charges::bounded(&factors, context)?;
            (of_a_round, Some(AimedSweep::new(problem, &order, of_a_beam).stepwise()))
        } else {
            (Charges::unbounded(&factors, false)?, None)
        };

        let scores = Scores::of(problem);
        let stride = scores.stride as i64;
        let rounded_up = |score: i64| score + (sign * scores.least - score).rem_euclid(stride);
        let first_rise = (factors.typical_score() / FIRST_RISE / stride).max(1);
        Ok(Self {
            problem: problem.clone(),
            goal,
            floor: rounded_up(charges.bound()),
            ceiling: rounded_up(factors.ceiling()),
            rounds: AimedSweep::new(problem, &order, charges),
            beams,
            best: None,
            stride,
            rise: if is_bounded { first_rise } else { i64::MAX },
            widest_beam: 0,
            hides_bounds: mode.hides_bounds,
            report: Report { method: Method::Sparse, ..Report::default() },
        })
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
        outcome.map_err(|why| self.unsettled(why, "counting all that have it", context))?;
        let Some(best) = &self.best else { return Ok(None) };
        self.beams
            .as_mut()
            .filter(|_| best.beam.is_some())
            .unwrap_or(&mut self.rounds)
            .retrace(best);
        Ok(Some((self.goal.extreme.sign() * best.score, best.count.clone())))
    }

    /// Those of the sets that [`solve`](Self::solve) has found that have these numbers, each as its
    /// places among the problem's edges. They are numbered from 0.
    pub fn sets(&self, numbers: Vec<BigUint>, context: &Context) -> Result<Vec<Vec<usize>>> {
        let is_from_a_beam = self.best.as_ref().is_some_and(|best| best.beam.is_some());
        let sweep = self.beams.as_ref().filter(|_| is_from_a_beam).unwrap_or(&self.rounds);
        let sets = sweep.sets(&self.problem, numbers, context);
        sets.map_err(|why| self.unsettled(why, "writing out the tours that have it", context))
    }

    fn close_in(&mut self, all: bool, context: &Context) -> Result<()> {
        let mut last_peak = 0;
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
            let limit = self.aim_of_a_beam().map_or(usize::MAX, |_| width * BEAM_PART * PATIENCE);
            let attempt = Attempt { aim, beam: None, limit, bounds: self.bounds() };
            let (outcome, cost) = self.rounds.run(&self.problem, attempt, context)?;
            self.report.absorb(cost);
            match outcome {
                Outcome::Found(found) => {
                    // A halved round that has aimed too high knows the score, but not the count. The
                    // next round aims at that score.
                    let is_counted = found.score == aim || !self.rounds.is_halved();
                    self.floor = found.score;
                    self.best = Some(found);
                    if is_counted {
                        return Ok(());
                    }
                }
                Outcome::Empty(peak) => {
                    self.floor = aim + self.stride;
                    self.pace(peak as f64 / last_peak as f64);
                    width = width.max(peak / BEAM_PART);
                    last_peak = peak;
                }
                Outcome::Outgrown => width *= BEAM_PART,
            }
        }
    }

    /// Sets the rise by how many times as many states a round had as the one before.
    fn pace(&mut self, growth: f64) {
        if growth < SLOW_GROWTH {
            self.rise = self.rise.saturating_mul(2);
        } else if growth > FAST_GROWTH {
            self.rise = (self.rise / 2).max(1);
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
        (self.beams.is_some() && aim >= self.floor).then_some(aim)
    }

    /// Looks for a better set, unless so wide a beam has been tried.
    fn beam(&mut self, width: usize, context: &Context) -> Result<()> {
        let bounds = self.bounds();
        let aim = self.aim_of_a_beam().filter(|_| width > self.widest_beam);
        let Some((aim, beams)) = aim.zip(self.beams.as_mut()) else { return Ok(()) };
        self.widest_beam = width;
        let attempt = Attempt { aim, beam: Some(width), limit: usize::MAX, bounds };
        let (outcome, cost) = beams.run(&self.problem, attempt, context)?;
        self.report.absorb(cost);
        if let Outcome::Found(found) = outcome {
            self.best = Some(found);
        }
        Ok(())
    }

    /// What is known of the optimum, in the user's terms.
    fn bounds(&self) -> Option<Bounds> {
        let Best { extreme, offset, .. } = self.goal;
        let value = |score: i64| extreme.sign() * score + offset;
        let attained = self.best.as_ref().map(|best| value(best.score));
        (!self.hides_bounds).then(|| Bounds { extreme, proved: value(self.floor), attained })
    }

    /// Adds the bounds to the reason why a sweep has stopped. If they meet, only the `rest` was left.
    fn unsettled(&self, why: Error, rest: &str, context: &Context) -> Error {
        let Some(bounds) = self.bounds() else { return why };
        let left = if bounds.attained == Some(bounds.proved) { rest } else { "settling it" };
        match why {
            Error::OutOfMemory { available, advice, .. } => Error::Limit(format!(
                "{bounds}, but {left} needs more than the {} of memory that is available; {advice}",
                bytes(available)
            )),
            Error::Limit(_) if context.has_timed_out() => {
                Error::Limit(format!("{bounds}, but {left} needs a longer `timeout`"))
            }
            other => other,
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
