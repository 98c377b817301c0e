//! Goes ahead of the sweep with a trial, and stops here and there to take a census.

use super::census::{self, PatternsByPairs, Poll, census};
use super::side::DecidedSide;
use super::trial::Trial;
use crate::method::sparse::key::Key;
use crate::method::sparse::rules::Rules;
use crate::method::sparse::schedule::{EdgeSchedule, EdgeStep};
use crate::problem::Structure;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// A long schedule is probed only this many steps past the start of its wide part.
pub(super) const REACH: usize = 300;

/// Two constants fitted to sweeps of knights, kings, grids and cubes: how slowly the states fill up
/// as the paths multiply, and how often a trial sees all three pairings where paths cross freely.
const UNEVENNESS: f64 = 0.42;
const ALL_THREE: f64 = 0.4;

/// What was seen after one step.
pub(super) struct Probe {
    pub step: usize,
    pub census: Poll,
    /// The vertices that are finished by then.
    finished: usize,
    /// The partial solutions, and the share of them that is alive; unknown if the trial died.
    paths: Option<(f64, f64)>,
    /// The number of states, if the trial had dropped none.
    exact: Option<f64>,
}

/// Counts are spread so unevenly that paths must far outnumber states to reach them all.
fn reached(states: f64, paths: f64) -> f64 {
    (states.powf(-UNEVENNESS) + paths.powf(-UNEVENNESS)).powf(-1.0 / UNEVENNESS)
}

pub(super) struct Scout<'a> {
    schedule: &'a EdgeSchedule,
    structure: Structure,
    rules: Rules,
    /// The first step whose results a filter may judge, and the steps from the far end.
    pub can_filter_from: usize,
    backwards: Vec<EdgeStep>,
    /// The work for each census, and the states that the trial keeps.
    work: u64,
    kept: usize,
    trial: Trial,
    done: usize,
    /// The trial's branching in each step that it survived.
    branchings: Vec<f64>,
    /// The sum of [`Trial::crossings`] over the probes.
    crossings: [usize; 2],
    random: ChaCha8Rng,
}

impl<'a> Scout<'a> {
    /// Within limits, it takes the `care` that suits a sweep with so many states over all its steps.
    pub fn new(structure: Structure, rules: Rules, schedule: &'a EdgeSchedule, care: f64) -> Self {
        let steps = &schedule.steps;
        let filters = matches!(rules, Rules::Tours { .. }) && steps.len() <= 2 * REACH;
        Self {
            schedule,
            structure,
            rules,
            can_filter_from: if filters { schedule.last_stretch() } else { steps.len() },
            backwards: steps.iter().rev().filter(|_| filters).map(EdgeStep::backwards).collect(),
            work: (care / 1500.0).min(1e6) as u64,
            kept: (care / 1e5).clamp(50.0, 500.0) as usize,
            trial: Trial::new(rules.start()),
            done: 0,
            branchings: Vec::new(),
            crossings: [0, 0],
            random: ChaCha8Rng::seed_from_u64(0),
        }
    }

    /// Goes on to the end of a step, and looks around.
    pub fn probe(&mut self, step: usize) -> Probe {
        /// About so many of the trial's states are asked whether they are alive.
        const ASKED: usize = 40;
        let Self { schedule, trial, random, .. } = self;
        let steps = &schedule.steps;
        for next in &steps[std::mem::replace(&mut self.done, step + 1)..=step] {
            trial.step(self.rules, next, self.kept, random);
            self.branchings.extend((!trial.states.is_empty()).then_some(trial.branching));
        }
        let paired = !matches!(self.rules, Rules::Factors(_));
        if paired {
            let [two, three] = trial.crossings(steps[step].frontier());
            self.crossings = [self.crossings[0] + two, self.crossings[1] + three];
        }
        let mut later = (step >= self.can_filter_from)
            .then(|| DecidedSide::new(&self.backwards[..steps.len() - self.done], 2));
        let census = census(schedule, self.done, later.as_mut(), paired, self.work, random);
        let mut alive = 0.0;
        let mut all = 0.0;
        for (key, weight) in trial.states.iter().step_by(trial.states.len() / ASKED + 1) {
            let lacks = key.lacks();
            let is_alive = later.as_mut().is_none_or(|side| side.allows(|slot| lacks.get(slot)));
            alive += weight * f64::from(is_alive);
            all += weight;
        }
        let paths = (all > 0.0).then(|| (trial.bits.exp2(), alive / all));
        let finished = steps[..=step].iter().flat_map(EdgeStep::finished).count();
        let exact = trial.exact.then_some(trial.states.len() as f64);
        Probe { step, census, finished, paths, exact }
    }

    /// The states after a probe's step without the filter and with it.
    pub fn states(&self, probe: &Probe) -> (f64, f64) {
        /// The trial is too small to show that a smaller share of the paths is alive.
        const LEAST_ALIVE: f64 = 1e-3;
        let possible = |patterns| self.possible(patterns, probe.finished);
        let (paths, share) = probe.paths.unwrap_or((f64::INFINITY, 1.0));
        let all = reached(possible(&probe.census.reachable), paths);
        let all = probe.exact.unwrap_or(all);
        let alive = reached(possible(&probe.census.alive), paths * share.max(LEAST_ALIVE));
        (all, alive.min(all))
    }

    /// The states that some patterns could have, judged by all the probes together.
    fn possible(&self, patterns: &PatternsByPairs, finished: usize) -> f64 {
        let [two, three] = self.crossings;
        let all_three = (three as f64 + ALL_THREE) / (two + 1) as f64;
        let pairings = census::states(patterns, (all_three / ALL_THREE).sqrt().min(1.0));
        // Where a state also holds a parity or a number of edges, only some of the values occur.
        match self.structure {
            Structure::Tour | Structure::Cycle(None) | Structure::Circuit(None) => pairings,
            Structure::OddTour => 1.5 * pairings,
            Structure::Cycle(Some(lengths)) | Structure::Circuit(Some(lengths)) => {
                let k = lengths.longest().unwrap_or(lengths.least);
                (1.0 + k.min(finished) as f64 / 4.0) * pairings
            }
            Structure::Covers | Structure::DirectedCovers => patterns.iter().sum(),
        }
    }

    /// The bits that a count gains in a step, and the transitions from a state.
    pub fn growth(&self, levels: &[f64]) -> (f64, f64) {
        let weights: f64 = levels[..self.branchings.len()].iter().sum();
        let shares = self.branchings.iter().zip(levels).map(|(ways, level)| ways * level / weights);
        (self.trial.bits / self.branchings.len().max(1) as f64, shares.sum())
    }
}
