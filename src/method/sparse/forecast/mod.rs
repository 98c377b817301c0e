//! How many states a schedule will hold at each step, found without running it.
//!
//! The order's model gives the shape of the curve, and a few *probes* give its height. At a probe,
//! a [`census`] says how many states there could be, and a [`trial`] how many partial solutions
//! there are to reach them. If the sweep may be chosen, its first steps are measured, and correct
//! the rest. No count depends on any of this: it only guides choices.

mod census;
mod scout;
mod side;
mod trial;

use super::rules::Rules;
use super::schedule::EdgeSchedule;
use crate::problem::{Problem, Structure};
use scout::{Probe, REACH, Scout};

/// A schedule whose levels sum to less than this is over before probes would be.
const WORTH_PROBES: f64 = 5e5;

const PROBES: usize = 12;

/// The cost of a pattern of the backward sweep, which is stepped and put in a filter, in states.
const PATTERN_COST: f64 = 2.0;

/// What a forecast is made from, beside the schedule.
#[derive(Clone)]
struct Model {
    structure: Structure,
    rules: Rules,
    levels: Vec<f64>,
}

pub(super) struct Forecast {
    model: Model,
    /// The states after each step.
    pub states: Vec<f64>,
    /// The same before a caller has multiplied them, as for scores.
    plain: Vec<f64>,
    /// How many times more there would be with no filter, for each step from `filter_from` on.
    pruning: Vec<f64>,
    /// The bits that a count gains in a step.
    pub bits_per_step: f64,
    /// The transitions from a state in a step.
    pub branching: f64,
    /// The first step whose results are worth filtering.
    pub filter_from: usize,
    /// The patterns in the backward sweep: at most, and summed over its steps.
    pub most_patterns: f64,
    pub all_patterns: f64,
}

/// Steps that divide the sum of the levels into equal parts.
fn places(levels: &[f64]) -> Vec<usize> {
    /// The wide part of a sweep begins where it has this share of its peak.
    const WIDE: f64 = 0.7;
    let peak = levels.iter().copied().fold(0.0, f64::max);
    let wide = levels.iter().position(|&level| level > WIDE * peak).unwrap_or(0);
    let levels = &levels[..levels.len().min(wide + REACH)];
    let part = levels.iter().sum::<f64>() / PROBES as f64;
    let mut sum = 0.0;
    let passes_a_mark = |&step: &usize| {
        let before = (sum / part).round();
        sum += levels[step];
        (sum / part).round() > before
    };
    (0..levels.len()).filter(passes_a_mark).collect()
}

impl Forecast {
    /// `levels` has the model's states after each step.
    pub fn new(problem: &Problem, schedule: &EdgeSchedule, levels: &[f64]) -> Self {
        /// What is far out of reach need not be known better than a sweep of some seconds.
        const OUT_OF_REACH: f64 = 1e13;
        const MODEST: f64 = 1e8;
        let model = Model {
            structure: problem.structure,
            rules: Rules::of(problem, schedule),
            levels: levels.into(),
        };
        let sum: f64 = levels.iter().sum();
        if sum >= WORTH_PROBES {
            let care = if sum < OUT_OF_REACH { sum } else { MODEST };
            return Self::probed(model, schedule, care, &places(levels), None);
        }
        // The figures are rough ones, since so short a sweep takes no time anyway.
        let states = Vec::from_iter(levels.iter().map(|level| 1.0 + level / 8.0));
        Self {
            plain: states.clone(),
            states,
            model,
            pruning: Vec::new(),
            bits_per_step: 1.0,
            branching: 2.5,
            filter_from: levels.len(),
            most_patterns: 0.0,
            all_patterns: 0.0,
        }
    }

    /// Scales the model's levels to what probes find after some steps. It chooses where the filter
    /// begins, unless that is given.
    fn probed(
        model: Model,
        schedule: &EdgeSchedule,
        care: f64,
        steps: &[usize],
        filter_from: Option<usize>,
    ) -> Self {
        /// The cost of a state whose transitions are looked up in a filter.
        const FILTERED_COST: f64 = 1.15;
        let levels = &model.levels[..];
        let mut scout = Scout::new(model.structure, model.rules, schedule, care);
        let probes = Vec::from_iter(steps.iter().map(|&step| scout.probe(step)));
        let curve = |height: &dyn Fn(&Probe) -> f64| {
            let points: Vec<_> = probes.iter().map(|probe| (probe.step, height(probe))).collect();
            interpolate(levels, &points)
        };
        let mut states = curve(&|probe| scout.states(probe).0);
        let alive = curve(&|probe| scout.states(probe).1);
        let patterns = curve(&|probe| probe.census.completable);

        let mut best_from = levels.len();
        let mut gain = 0.0;
        let mut best_gain = 0.0;
        for step in (scout.can_filter_from..levels.len()).rev() {
            gain += states[step] - FILTERED_COST * alive[step] - PATTERN_COST * patterns[step];
            if gain > best_gain {
                best_from = step;
                best_gain = gain;
            }
        }
        let filter_from = filter_from.unwrap_or(best_from);
        let pruning = (filter_from..levels.len()).map(|step| states[step] / alive[step]).collect();
        states[filter_from..].copy_from_slice(&alive[filter_from..]);
        let (bits_per_step, branching) = scout.growth(levels);
        Self {
            plain: states.clone(),
            states,
            model,
            pruning,
            bits_per_step,
            branching,
            filter_from,
            most_patterns: patterns[filter_from..].iter().copied().fold(0.0, f64::max),
            all_patterns: patterns[filter_from..].iter().sum(),
        }
    }

    pub fn rules(&self) -> Rules {
        self.model.rules
    }

    /// The states after each step, if there were no filter.
    pub fn unfiltered(&self) -> impl Iterator<Item = f64> {
        let before = std::iter::repeat_n(&1.0, self.states.len() - self.pruning.len());
        self.states.iter().zip(before.chain(&self.pruning)).map(|(states, times)| states * times)
    }

    /// Takes in the unfiltered states that were `measured` after the first steps, and probes again
    /// for about so many seconds. The filter stays where it is, so the sweep is the same.
    pub fn correct(&mut self, schedule: &EdgeSchedule, measured: &[f64], seconds: f64) {
        /// The care that a second buys.
        const CARE: f64 = 1e10;
        /// The probes are often right about the peak when they are wrong about the way to it. So
        /// only this power of their error is carried on, which did best on 47 varied sweeps.
        const CARRIED: f64 = 0.6;
        let steps = self.telling_steps(schedule, measured.len());
        let mut again = Self::probed(
            self.model.clone(),
            schedule,
            CARE * seconds,
            &steps,
            Some(self.filter_from),
        );
        for ((states, old), plain) in again.states.iter_mut().zip(&self.states).zip(&self.plain) {
            *states *= old / plain;
        }
        // A trial that drifts into doomed states sees too little growth, and seldom too much.
        again.bits_per_step = again.bits_per_step.max(self.bits_per_step);
        let expected = Vec::from_iter(again.unfiltered());
        let error = measured.iter().sum::<f64>() / expected[..measured.len()].iter().sum::<f64>();
        // The probes do not see a bound on the length, which prunes no less as the frontier widens.
        let is_pruned = self.model.rules.prune_by_distance() && error < 1.0;
        let carried = if is_pruned { error } else { error.powf(CARRIED) };
        for (step, states) in again.states.iter_mut().enumerate() {
            let factor = measured.get(step).map_or(carried, |it| it / expected[step]);
            *states = (*states * factor).max(1.0);
        }
        *self = again;
    }

    /// The usual places for probes, the last of the steps that were `measured`, and the ends of the
    /// stages that may hold the most.
    fn telling_steps(&self, schedule: &EdgeSchedule, measured: usize) -> Vec<usize> {
        let mut steps = places(&self.model.levels);
        let last = steps.last().map_or(0, |&last| last + PROBES);
        let mut ends =
            Vec::from_iter(schedule.stages.iter().filter_map(|it| it.steps.clone().last()));
        ends.retain(|&end| end <= last);
        ends.sort_by(|&a, &b| self.states[b].total_cmp(&self.states[a]));
        steps.extend(ends.into_iter().take(PROBES));
        steps.extend((0..measured.min(last)).rev().take(PROBES / 2));
        steps.sort_unstable();
        steps.dedup();
        steps
    }

    /// The transitions in the whole sweep, with those of the backward sweep.
    pub fn transitions(&self) -> f64 {
        self.branching.max(1.0)
            * (self.states.iter().sum::<f64>() + PATTERN_COST * self.all_patterns)
    }
}

/// A curve through some points, in between them a smoothly changing multiple of `levels`.
fn interpolate(levels: &[f64], points: &[(usize, f64)]) -> Vec<f64> {
    let ratio = |&(step, height): &(usize, f64)| height.max(1.0) / levels[step];
    // A long way past the last point, the later half of them together say more than it does.
    let later = &points[points.len() / 2..];
    let heights: f64 = later.iter().map(|&(_, height)| height).sum();
    let usual = heights / later.iter().map(|&(step, _)| levels[step]).sum::<f64>();
    let far = later.last().map_or(0, |&(step, _)| step + REACH / 4);
    let at = |(step, &level): (usize, &f64)| {
        if step > far {
            return (level * usual).max(1.0);
        }
        let next = points.partition_point(|point| point.0 < step);
        let left = &points[next.saturating_sub(1)];
        let right = &points[next.min(points.len() - 1)];
        let way =
            if left.0 < right.0 { (step - left.0) as f64 / (right.0 - left.0) as f64 } else { 0.0 };
        (level * ratio(left) * (ratio(right) / ratio(left)).powf(way)).max(1.0)
    };
    levels.iter().enumerate().map(at).collect()
}
