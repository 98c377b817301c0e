//! How many states a plan will hold at each step, found without running it.
//!
//! The order's model gives the shape of the curve, and a few *probes* give its height. At a probe,
//! a [`census`] says how many states there could be, and a [`trial`] how many partial solutions
//! there are to reach them. No count depends on any of this: it only guides choices.

mod census;
mod flow;
mod trial;

use super::key::{Key, Wide};
use super::plan::{Goal, Plan, Step};
use super::rules::Rules;
use crate::count::problem::Structure;
use census::{Census, census};
use flow::Side;
use rand::SeedableRng;
use trial::Trial;

/// A plan whose levels sum to less than this is over before probes would be.
pub(super) const WORTH_PROBES: f64 = 5e5;

const PROBES: usize = 12;

/// A long plan is probed only this many steps past the start of its wide part.
const REACH: usize = 300;

/// Two constants fitted to sweeps of knights, kings, grids and cubes: how slowly the states fill up
/// as the paths multiply, and how often a trial sees all three pairings where paths cross freely.
const UNEVENNESS: f64 = 0.42;
const ALL_THREE: f64 = 0.4;

pub(super) struct Forecast {
    /// The states after each step.
    pub states: Vec<f64>,
    /// The bits that a count gains in a step.
    pub bits_per_step: f64,
    /// The transitions from a state in a step.
    pub branching: f64,
    /// The first step whose results are worth filtering.
    pub filter_from: usize,
    /// The patterns in the backward sweep: at most, and summed over its steps.
    pub backward: (f64, f64),
}

/// What was seen after one step.
struct Probe {
    step: usize,
    census: Census,
    /// The partial solutions, and the share of them that is alive; unknown if the trial died.
    paths: Option<(f64, f64)>,
    /// The number of states, if the trial had dropped none.
    exact: Option<f64>,
}

impl Probe {
    /// The states without the filter and with it.
    fn states(&self, states_of: impl Fn(&census::ByPairs) -> f64) -> (f64, f64) {
        /// Counts are spread so unevenly that paths must far outnumber states to reach them all.
        fn reached(states: f64, paths: f64) -> f64 {
            (states.powf(-UNEVENNESS) + paths.powf(-UNEVENNESS)).powf(-1.0 / UNEVENNESS)
        }
        let (all, alive) = (states_of(&self.census.reachable), states_of(&self.census.alive));
        let (paths, share) = self.paths.unwrap_or((f64::INFINITY, 1.0));
        let all = self.exact.unwrap_or_else(|| reached(all, paths));
        (all, reached(alive, paths * share.max(1e-3)).min(all))
    }
}

/// Steps that divide the sum of the levels into equal parts.
fn places(levels: &[f64]) -> Vec<usize> {
    let peak = levels.iter().copied().fold(0.0, f64::max);
    let wide = levels.iter().position(|&level| level > 0.7 * peak).unwrap_or(0);
    let levels = &levels[..levels.len().min(wide + REACH)];
    let (part, mut sum) = (levels.iter().sum::<f64>() / PROBES as f64, 0.0);
    let passes_a_mark = |&step: &usize| {
        let before = (sum / part).round();
        sum += levels[step];
        (sum / part).round() > before
    };
    (0..levels.len()).filter(passes_a_mark).collect()
}

impl Forecast {
    /// Takes the model at its word. `levels` has its states after each step.
    pub fn rough(levels: Vec<f64>) -> Self {
        let states: Vec<_> = levels.into_iter().map(|level| 1.0 + level / 8.0).collect();
        let filter_from = states.len();
        Self { states, bits_per_step: 1.0, branching: 2.5, filter_from, backward: (0.0, 0.0) }
    }

    /// `can_filter_from` is the first step after the last readout but one.
    pub fn probed(
        plan: &Plan,
        structure: Structure,
        rules: &impl Rules<Key = Wide>,
        levels: Vec<f64>,
        can_filter_from: usize,
    ) -> Self {
        let cost: f64 = levels.iter().sum();
        // What is far out of reach need not be known well.
        let care = if cost < 1e13 { cost } else { 1e8 };
        let (work, kept) =
            ((care / 1500.0).min(1e6) as u64, (care / 1e5).clamp(50.0, 500.0) as usize);
        let paired = !matches!(structure, Structure::Covers | Structure::DirectedCovers);
        let places = places(&levels);
        let filters = paired && plan.goal == Goal::Two && levels.len() <= 2 * REACH;
        let backwards: Vec<_> =
            plan.steps.iter().rev().filter(|_| filters).map(Step::backwards).collect();

        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(0);
        let (mut trial, mut done) = (Trial::new(rules.start()), 0);
        let (mut bits_per_step, mut branchings, mut crossings) = (1.0, Vec::new(), (0, 0));
        let mut probe = |step: usize| {
            for next in &plan.steps[done..=step] {
                trial.step(rules, next, kept, &mut random);
                done += 1;
                if !trial.states.is_empty() {
                    bits_per_step = trial.bits / done as f64;
                    branchings.push((trial.branching, levels[done - 1]));
                }
            }
            if paired {
                let (two, three) = trial.crossings(plan.steps[step].frontier());
                crossings = (crossings.0 + two, crossings.1 + three);
            }
            let filtered = filters && step >= can_filter_from;
            let mut later = filtered.then(|| Side::new(&backwards[..levels.len() - done], 2));
            let census = census(plan, done, later.as_mut(), paired, work, &mut random);
            let some = || trial.states.iter().step_by(trial.states.len() / 40 + 1);
            let mut is_alive = |key: Wide| {
                let lacks = key.lacks();
                later.as_mut().is_none_or(|side| side.allows(|slot| lacks.get(slot)))
            };
            let alive: f64 = some().map(|&(key, weight)| weight * f64::from(is_alive(key))).sum();
            let share = alive / some().map(|(_, weight)| weight).sum::<f64>();
            let paths = (!trial.states.is_empty()).then(|| (trial.bits.exp2(), share));
            Probe { step, census, paths, exact: trial.exact.then_some(trial.states.len() as f64) }
        };
        let probes: Vec<_> = places.into_iter().map(&mut probe).collect();

        let all_three = (f64::from(crossings.1) + ALL_THREE) / f64::from(crossings.0 + 1);
        let freedom = (all_three / ALL_THREE).sqrt().min(1.0);
        let tags = match structure {
            Structure::OddTour => 1.5,
            Structure::Cycle(Some(length)) => 1.0 + length.min(levels.len()) as f64 / 8.0,
            _ => 1.0,
        };
        let states_of = |patterns: &census::ByPairs| match paired {
            true => tags * census::states(patterns, freedom),
            false => patterns.iter().sum(),
        };
        let heights: Vec<_> = probes.iter().map(|probe| probe.states(states_of)).collect();
        let curve = |height: &dyn Fn(usize) -> f64| {
            let points =
                probes.iter().enumerate().map(|(place, probe)| (probe.step, height(place)));
            interpolate(&levels, &points.collect::<Vec<_>>())
        };
        let (mut states, alive) =
            (curve(&|place| heights[place].0), curve(&|place| heights[place].1));
        let patterns = curve(&|place| probes[place].census.completable);

        // Filtering a step costs a step of the backward sweep and a look-up for each transition.
        let (mut filter_from, mut gain, mut best) = (levels.len(), 0.0, 0.0);
        for step in (can_filter_from..levels.len()).rev().filter(|_| filters) {
            gain += states[step] - 1.15 * alive[step] - 2.0 * patterns[step];
            if gain > best {
                (filter_from, best) = (step, gain);
            }
        }
        states[filter_from..].copy_from_slice(&alive[filter_from..]);
        let patterns = patterns[filter_from..].iter();
        let backward = patterns.fold((0.0, 0.0), |(most, sum), &now| (now.max(most), sum + now));
        let weights: f64 = branchings.iter().map(|(_, level)| level).sum();
        let branching = branchings.iter().map(|(ways, level)| ways * level / weights).sum();
        Self { states, bits_per_step, branching, filter_from, backward }
    }

    /// The transitions in the whole sweep, with those of the backward sweep.
    pub fn transitions(&self) -> f64 {
        self.branching.max(1.0) * (self.states.iter().sum::<f64>() + 2.0 * self.backward.1)
    }
}

/// A curve through some points, in between them a smoothly changing multiple of `levels`.
fn interpolate(levels: &[f64], points: &[(usize, f64)]) -> Vec<f64> {
    let ratio = |&(step, height): &(usize, f64)| height.max(1.0) / levels[step];
    let at = |(step, &level): (usize, &f64)| {
        let next = points.partition_point(|point| point.0 < step);
        let (left, right) = (&points[next.saturating_sub(1)], &points[next.min(points.len() - 1)]);
        let way =
            if left.0 < right.0 { (step - left.0) as f64 / (right.0 - left.0) as f64 } else { 0.0 };
        (level * ratio(left) * (ratio(right) / ratio(left)).powf(way)).max(1.0)
    };
    levels.iter().enumerate().map(at).collect()
}
