//! Everything that is decided before a sweep starts: its order, its schedule and what it should
//! cost.

use super::forecast::Forecast;
use super::key::Key;
use super::order::EdgeOrder;
use super::rules::Rules;
use super::schedule::{Condition, EdgeSchedule, MAX_SLOTS};
use super::sweep::{SWOLLEN, WORTH_THREADS};
use crate::base::{Context, Rewind};
use crate::problem::Problem;
use crate::{Error, Estimate, Method, Modulus, Result};

/// The bytes of a key.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum KeySize {
    Short = 8,
    Long = 16,
    Wide = 64,
}

pub(super) struct SparseSetup {
    pub condition: Condition,
    /// The places in the problem of the edges, in the order of the sweep.
    pub edges: Vec<usize>,
    pub schedule: EdgeSchedule,
    pub key: KeySize,
    /// What a key takes for its score, if it has one.
    pub score_bytes: usize,
    pub forecast: Forecast,
}

/// The most that the order and the schedule for so many edges take.
pub(super) fn planning_bytes(edges: usize) -> u64 {
    160 * edges as u64
}

/// The most limbs in a count, which may be a residue or be rounded to so many bits.
pub(super) fn most_limbs(modulus: Option<Modulus>, rounded: Option<u32>) -> f64 {
    match (modulus, rounded) {
        (Some(_), _) => 1.0,
        (None, Some(bits)) => bits.div_ceil(u64::BITS).into(),
        (None, None) => f64::INFINITY,
    }
}

pub(super) fn too_wide(widest: usize, found: usize) -> Error {
    Error::Limit(format!(
        "the sparse sweep takes a frontier of at most {widest} vertices, and the narrowest that it \
         found has {found}; ask for a smaller board or graph"
    ))
}

impl SparseSetup {
    /// The best setup found. It depends on neither the threads nor the memory.
    pub fn new(problem: &Problem, other_order: bool, context: &Context) -> Result<Self> {
        /// Sweeps with this many transitions are worth another order to choose from.
        const WORTH_ANOTHER: [f64; 3] = [2e7, 3e8, 6e8];
        /// No other order will bring a sweep with more transitions than this within reach.
        const HOPELESS: f64 = 1e11;

        let condition = Condition::of(problem);
        let widest = MAX_SLOTS / condition.copies;
        let search = |seed| {
            EdgeOrder::search(problem, condition, widest, seed)
                .map_err(|found| too_wide(widest, found))
        };
        let free = problem.readouts.len() == 1;
        let mut order = search(0)?;
        let mut best = Self::along(problem, condition, &order);
        // The model sees neither the direction nor the graph at large, but the forecast does.
        for (attempt, worth) in (1..).zip(WORTH_ANOTHER).filter(|_| free) {
            context.proceed()?;
            if !(worth..HOPELESS).contains(&best.forecast.transitions()) {
                break;
            }
            let rival = if attempt % 2 == 1 { Ok(order.other(problem)) } else { search(attempt) };
            let Ok(rival) = rival else { break };
            let setup = Self::along(problem, condition, &rival);
            if setup.forecast.transitions() < best.forecast.transitions() {
                best = setup;
            }
            order = rival;
        }
        if other_order {
            let other = EdgeOrder::of(problem, best.edges.clone()).other(problem);
            if other.frontier <= widest {
                best = Self::along(problem, condition, &other);
            }
        }
        Ok(best)
    }

    pub fn along(problem: &Problem, condition: Condition, order: &EdgeOrder) -> Self {
        let extra = Rules::spare_fields(problem);
        // Spare slots let more edges share a step, but are not worth a longer key.
        let least = order.frontier * condition.copies;
        let keys = [(KeySize::Short, u64::slots(extra)), (KeySize::Long, u128::slots(extra))];
        let fitting = keys.into_iter().find(|&(_, slots)| least <= slots);
        let (key, slots) = fitting.unwrap_or((KeySize::Wide, least));
        let schedule = EdgeSchedule::new(problem, condition, &order.edges, slots);
        let ends = schedule.steps.iter().skip(1).map(|step| step.first).chain([order.edges.len()]);
        let level = |end: usize| condition.states(order.levels[end - 1]);
        let levels: Vec<_> = ends.take(schedule.steps.len()).map(level).collect();
        let forecast = Forecast::new(problem, &schedule, &levels);
        Self { condition, edges: order.edges.clone(), schedule, key, score_bytes: 0, forecast }
    }

    /// The last step of each stage. The states after it are all held at once.
    fn last_steps(&self) -> impl Iterator<Item = usize> {
        self.schedule.stages.iter().filter_map(|stage| stage.steps.clone().last())
    }

    /// The way to go back through its stages, in half of the memory.
    pub fn rewind(&self, most_limbs: f64, context: &Context) -> Rewind {
        let Estimate { memory_bytes, states, .. } = self.estimate(most_limbs, context, 1.0);
        let largest = memory_bytes.saturating_sub(planning_bytes(self.edges.len())) as f64;
        let all = self.last_steps().map(|step| self.forecast.states[step]).sum::<f64>() * largest
            / states;
        Rewind::new(self.schedule.stages.len() + 1, all, context.memory_budget() as f64 / 2.0)
    }

    /// The seconds for a transition with counts of so many limbs. The figures are nanoseconds, and
    /// were measured on one core with grids, kings, knights and giraffes.
    fn transition_seconds(&self, limbs: f64) -> f64 {
        const TOURS: f64 = 13.0;
        const SHORTER_CYCLES: f64 = 14.0;
        /// Where a state holds its length, the rules themselves end every step.
        const GIVEN_LENGTH: f64 = 24.0;
        /// With a bound they weigh the distances too, and most of that is for states that are dropped.
        const BOUNDED_LENGTH: f64 = 100.0;
        const KEY_BYTE: f64 = 0.3;
        const SCORE_BYTE: f64 = 0.6;
        const LIMB: f64 = 1.0;
        let rules = match self.forecast.rules() {
            rules if rules.prune_by_distance() => BOUNDED_LENGTH,
            Rules::Cycles(rules) if rules.hold_length() => GIVEN_LENGTH,
            Rules::Cycles(_) => SHORTER_CYCLES,
            _ => TOURS,
        };
        let key = KEY_BYTE * f64::from(self.key as u8) + SCORE_BYTE * self.score_bytes as f64;
        (rules + key + LIMB * limbs) * 1e-9
    }

    /// The seconds to take one state through an early step.
    pub fn state_seconds(&self) -> f64 {
        self.forecast.branching.max(1.0) * self.transition_seconds(1.0)
    }

    /// The cost of a sweep like this one, but `stretch` times as long, whose counts have at most
    /// so many limbs.
    pub fn estimate(&self, most_limbs: f64, context: &Context, stretch: f64) -> Estimate {
        /// What a count holds beside its states, as a share of them: the spare room in their
        /// slabs, and those that wait for the next stage.
        const SLACK: f64 = 1.55;
        /// A shard that swells within a stage may be this share of all the states.
        const LARGEST_SHARD: f64 = 0.3;
        /// What a thread's tables hold for each of their states, beside two copies of it.
        const INDEX_BYTES: f64 = 20.0;
        /// The bytes of a pattern in a filter.
        const FILTER_BYTES: f64 = 1.5;
        /// The seconds for starting, and for a step that has no states.
        const START: f64 = 1e-5;
        const EACH_STEP: f64 = 1e-6;
        let Self { schedule, forecast, .. } = self;
        let limbs = |step: usize| {
            // The largest count is well below the sum of them all.
            let sum = stretch * forecast.bits_per_step * step as f64;
            let bits = sum - 0.4 * forecast.states[step].log2();
            (bits / 64.0).ceil().clamp(1.0, most_limbs)
        };
        let key = (self.key as usize + self.score_bytes) as f64;
        let mut states = 1.0;
        let bytes_after = |step: usize| forecast.states[step] * (key + 8.0 * limbs(step));
        let within_stages = (0..schedule.steps.len()).map(|step| LARGEST_SHARD * bytes_after(step));
        let mut bytes = within_stages.fold((key + 8.0) * forecast.most_patterns, f64::max);
        for step in self.last_steps() {
            states = forecast.states[step].max(states);
            bytes = bytes.max(bytes_after(step));
        }
        let threads = (states / WORTH_THREADS as f64).clamp(1.0, context.thread_count() as f64);
        let in_tables = (threads * SWOLLEN as f64).min(states);
        let tables = in_tables * (2.0 * bytes / states + INDEX_BYTES);
        let planning = stretch * planning_bytes(self.edges.len()) as f64;
        let memory_bytes =
            (SLACK * bytes + tables + FILTER_BYTES * forecast.all_patterns + planning) as u64;

        let mean_limbs = schedule.steps.len().checked_sub(1).map_or(1.0, |last| limbs(last / 2));
        let each_transition = self.transition_seconds(mean_limbs);
        let transitions = each_transition * forecast.transitions() / Context::speedup_of(threads);
        let seconds = START + stretch * (EACH_STEP * schedule.steps.len() as f64 + transitions);
        Estimate::of_one_pass(
            Method::Sparse,
            states,
            memory_bytes,
            seconds,
            context.memory_budget(),
        )
    }
}
