//! How large the packed state of a half will be, and how long its stages will take. No count and no
//! boundary of a share depends on these figures. Their constants were fitted to the knight's boards.
//!
//! The setup of the sweep tells the blocks after each stage, and the bits of the largest count.
//!
//! - **Bytes.** The more counts a state has, the further a typical one lies below the largest. Its
//!   logarithm, which may be negative, gives the mean width at which counts are packed. A state takes
//!   that for each count, and a record for each block.
//! - **Seconds.** A stage takes so many steps on each count, and files each block. Counts and blocks
//!   are the means of those before it and after it.
//! - **Scratch.** That of a stage's largest job, in the word that the largest count calls for.

use super::cut::boundaries::draw;
use super::cut::scoring::Scoring;
use super::cut::{Cut, Half};
use super::filter::SliceFilter;
use crate::base::Context;
use crate::method::Mode;
use crate::method::dense::kernel::pairing;
use crate::method::dense::schedule::listing::{InnerEdge, ListedStage, StageList};
use crate::method::dense::schedule::order::CellOrderSearch;
use crate::method::dense::schedule::potential::Potential;
use crate::method::dense::schedule::stages::Schedule;
use crate::method::dense::setup::SweepSetup;
use crate::method::dense::state::frontier::{PerBlockSize, counts};
use crate::method::dense::state::matching::size;
use crate::method::dense::state::pattern::Pattern;
use crate::method::dense::tuning::Tuning;
use crate::problem::Problem;
use crate::{Error, Result};
use std::sync::OnceLock;

/// What a record takes beyond its packed counts.
const RECORD_BYTES: f64 = 32.0;
/// A typical count has this many bits less than the largest for each doubling of the counts, in a
/// state or in a block, and then this many more.
const DILUTION: f64 = 0.62;
const SPREAD: f64 = 5.2;
/// What is added to those bits for a closed tour, and for each inner edge: between two cells, to the
/// apex, which takes only two of its many, and besides if it is shared, since it doubles the counts.
const CLOSED_BITS: f64 = 1.5;
const EDGE_BITS: f64 = 0.3;
const APEX_EDGE_BITS: f64 = 0.05;
const SHARED_EDGE_BITS: f64 = 1.0;
/// The mean width of counts that are nearly all 0, and the bits over which it turns to grow with them.
const LEAST_WIDTH: f64 = 0.3;
const BEND_BITS: f64 = 2.0;

/// Measured on one core: the seconds for a step on one short count, for one block in a stage, and
/// for one addition of the pairing.
const STEP_SECONDS: f64 = 6.5e-10;
const BLOCK_SECONDS: f64 = 2.5e-7;
const PAIRING_SECONDS: f64 = 2e-10;
/// The seconds to make one byte of a stage's plans.
const PLAN_SECONDS: f64 = 1e-8;
/// Longer counts need wider words, so a step takes that time once more for each so many bits.
const STEP_BITS: f64 = 16.0;
/// From this mean width on, the pairing needs words of 8 bytes, and takes twice as long.
const WIDE_PAIRING_BITS: f64 = 14.0;
/// Each step of a stage beyond two makes the states inside it this much larger than its ends.
const SWELL: f64 = 0.15;
/// Unpacking and packing a count, and an inner edge, in steps.
const PASS_STEPS: f64 = 0.5;
const EDGE_STEPS: f64 = 0.3;

/// The scratch of the largest job, over its counts.
pub(super) const SCRATCH_PER_JOB: f64 = 1.2;
/// That job needs words of 4 bytes and of 8 once the largest count of all has so many bits.
const WIDER_WORDS: [f32; 2] = [16.0, 34.0];
/// The narrowest word of the pairing.
const PAIRING_WORD_BYTES: f64 = 4.0;

/// The bytes that a half takes.
#[derive(Clone)]
pub(super) struct HalfBytes {
    /// The state at each boundary.
    pub state: Vec<f64>,
    /// The scratch of each stage's largest job, in one lane. The last allows for the pairing too.
    pub scratch: Vec<f64>,
}

/// The state at one boundary.
#[derive(Default)]
pub(super) struct StateForecast {
    pub counts: f64,
    /// Its blocks of each size, and the bytes of one, in proportion.
    blocks: PerBlockSize,
    block_bytes: PerBlockSize,
    /// The mean bits of a packed count.
    pub width: f64,
    /// The share of its bytes in which a given cell is an end.
    pub end_share: f64,
    samples: OnceLock<Vec<Pattern>>,
}

impl StateForecast {
    /// There is one way to do nothing.
    fn start() -> Self {
        let mut start = Self { counts: 1.0, end_share: 1.0, ..Self::default() };
        start.blocks[0] = 1.0;
        start
    }

    /// The state after a stage, where the inner edges so far have added so many bits, and a pattern
    /// has blocks for so many scores.
    fn after(setup: &SweepSetup, stage: usize, edge_bits: f64, scores: f64) -> Self {
        let mut blocks = setup.expected(stage).map(|blocks| blocks * scores);
        // The setup allows for the mirror only where another stage follows.
        if setup.schedule.mirrored && stage + 1 == setup.stages() {
            blocks = blocks.map(|blocks| blocks / 2.0);
        }
        let doublings = (counts(setup.admitted(stage), true).max(1.0) * scores).log2();
        let typical_bits = f64::from(setup.bits[stage]) + edge_bits + SPREAD - DILUTION * doublings;
        let length = |pairs: usize| size(pairs) as f64;
        let typical_doublings = mean(&blocks, length, |pairs| length(pairs).log2());
        let block_bytes: PerBlockSize = std::array::from_fn(|pairs| {
            let bits = typical_bits - DILUTION * (length(pairs).log2() - typical_doublings);
            length(pairs) * packed_width(bits) / 8.0 + RECORD_BYTES
        });
        let ends = mean(&blocks, |pairs| block_bytes[pairs], |pairs| 2.0 * pairs as f64);
        Self {
            counts: counts(&blocks, true),
            blocks,
            block_bytes,
            width: packed_width(typical_bits),
            end_share: (ends / setup.schedule.frontier_after(stage).len() as f64).min(1.0),
            samples: OnceLock::new(),
        }
    }

    fn all_blocks(&self) -> f64 {
        self.blocks.iter().sum()
    }

    /// Its bytes, if its counts were packed to this mean width.
    pub fn bytes(&self, width: f64) -> f64 {
        self.counts * width / 8.0 + self.all_blocks() * RECORD_BYTES
    }

    /// Pairing takes about k² additions for each count of a block of k pairs.
    fn pairing_seconds(&self) -> f64 {
        let additions = |(k, blocks): (usize, &f64)| blocks * (size(k) as f64 * (k * k) as f64);
        let additions: f64 = self.blocks.iter().enumerate().map(additions).sum();
        let word_cost = if self.width < WIDE_PAIRING_BITS { 1.0 } else { 2.0 };
        additions * PAIRING_SECONDS * word_cost + self.all_blocks() * BLOCK_SECONDS
    }
}

/// A half made ready to run.
pub(super) struct HalfSetup {
    pub setup: SweepSetup<'static>,
    /// That of each stage.
    pub potentials: Vec<Potential>,
    /// The state at each boundary.
    pub states: Vec<StateForecast>,
    pub bytes: HalfBytes,
    /// The seconds of each stage on one core.
    pub seconds: Vec<f64>,
    /// The seconds to pair every block of its last state.
    pub pairing_seconds: f64,
}

impl HalfSetup {
    /// The halves of a cut, in stages that touch up to so many cells.
    pub fn all(
        cut: &Cut,
        most_active: usize,
        tuning: Tuning,
        context: &Context,
    ) -> Result<Vec<Self>> {
        let mirrored = cut.mirror.is_some() && tuning.mirror_saving > 0.0;
        let all = |mirrored| {
            let search = CellOrderSearch::new(mirrored, most_active as u32, &tuning);
            let setup = |half| Self::new(half, &cut.scoring, search, tuning, context);
            cut.halves.iter().map(setup).collect()
        };
        match all(mirrored) {
            // A cell by itself always has a potential, though with its mirror image it may have none.
            Err(Error::Unsupported(_)) if mirrored => all(false),
            halves => halves,
        }
    }

    fn new(
        half: &Half,
        scoring: &Scoring,
        search: CellOrderSearch,
        tuning: Tuning,
        context: &Context,
    ) -> Result<Self> {
        let listing = StageList::half(&half.adjacency, &half.extent, search)?;
        let listed = listing.stages.clone();
        let schedule = Schedule::assemble(half.adjacency.clone(), listing)?;
        let potential = |(stage, listed): (usize, &ListedStage)| {
            let values = listed.potential(&half.adjacency, &half.extent.scores);
            let frontiers = [stage, stage + 1].map(|boundary| schedule.frontier(boundary));
            Potential::new(&values.expect("it was listed with one"), &listed.cells, frontiers)
        };
        let potentials = listed.iter().enumerate().map(potential).collect();
        let mut setup = SweepSetup::of(schedule, true, Mode::default(), tuning, context)?;
        setup.goes_back = half.extent.tells_edges;
        let problem = &half.adjacency.problem;
        let mut states = vec![StateForecast::start()];
        let mut bytes = HalfBytes { state: vec![0.0], scratch: Vec::new() };
        let mut seconds = Vec::new();
        let mut edge_bits = if problem.apex { 0.0 } else { CLOSED_BITS };
        for (stage, outline) in setup.schedule.stages.iter().enumerate() {
            edge_bits += outline.inner.iter().map(|&inner| added_bits(problem, inner)).sum::<f64>();
            let finished = outline.cells.end as f64 / problem.cells as f64;
            let scores = scoring.per_pattern(finished);
            let after = StateForecast::after(&setup, stage, edge_bits, scores);
            seconds.push(stage_seconds(&setup, stage, &states[stage], &after));
            bytes.scratch.push(scratch_bytes(
                &setup,
                stage,
                after.counts.max(states[stage].counts),
            ));
            bytes.state.push(after.bytes(after.width));
            states.push(after);
        }
        let last = setup.stages() - 1;
        let most_pairs = setup.admitted(last).iter().rposition(|&blocks| blocks > 0.0).unwrap_or(0);
        let pairing_bytes = PAIRING_WORD_BYTES * pairing::length(most_pairs) as f64;
        bytes.scratch[last] = bytes.scratch[last].max(pairing_bytes);
        let pairing_seconds = states[last + 1].pairing_seconds();
        Ok(Self { setup, potentials, states, bytes, seconds, pairing_seconds })
    }

    /// The most counts in any state of these halves.
    pub fn most_counts(halves: &[Self]) -> f64 {
        halves.iter().flat_map(|half| &half.states).map(|state| state.counts).fold(1.0, f64::max)
    }

    /// Patterns at a boundary after the first, each as likely as its block takes room.
    pub fn samples(&self, boundary: usize) -> &[Pattern] {
        let StateForecast { counts, block_bytes, samples, .. } = &self.states[boundary];
        let frontier = &self.setup.schedule.shape(boundary - 1).after;
        samples.get_or_init(|| draw(frontier, *counts, &|pairs| block_bytes[pairs]))
    }

    /// The share of the state at a boundary that a filter keeps. It is never 0.
    pub fn share(&self, boundary: usize, filter: Option<&SliceFilter>) -> f64 {
        let Some(filter) = filter.filter(|_| boundary > 0) else { return 1.0 };
        let samples = self.samples(boundary);
        let kept = samples.iter().filter(|&&pattern| filter.keeps(pattern)).count();
        (1 + kept) as f64 / (1 + samples.len()) as f64
    }
}

fn stage_seconds(
    setup: &SweepSetup,
    stage: usize,
    before: &StateForecast,
    after: &StateForecast,
) -> f64 {
    let outline = &setup.schedule.stages[stage];
    let cells = outline.cells.len() as f64;
    let cell_steps = cells * (1.0 + SWELL * (cells - 2.0));
    let steps = cell_steps + EDGE_STEPS * outline.inner.len() as f64 + PASS_STEPS;
    let step_seconds = STEP_SECONDS * (1.0 + after.width.min(u64::BITS.into()) / STEP_BITS);
    let adding = (before.counts + after.counts) * steps * step_seconds;
    let filing = (before.all_blocks() + after.all_blocks()) * BLOCK_SECONDS;
    (adding + filing) / 2.0 + PLAN_SECONDS * setup.schedule.shape(stage).plan_bytes()
}

/// No job has more counts than the whole state has.
fn scratch_bytes(setup: &SweepSetup, stage: usize, state_counts: f64) -> f64 {
    let job_counts = setup.schedule.shape(stage).largest_job(true).min(state_counts);
    let word_bytes = 2 << WIDER_WORDS.partition_point(|&bits| bits < setup.bits[stage]);
    SCRATCH_PER_JOB * job_counts * f64::from(word_bytes)
}

fn added_bits(problem: &Problem, inner: InnerEdge) -> f64 {
    let bits = if problem.edges[inner.edge].v < problem.cells { EDGE_BITS } else { APEX_EDGE_BITS };
    if inner.shared { SHARED_EDGE_BITS + bits } else { bits }
}

/// The mean width of packed counts whose typical logarithm is `bits`: a smooth `max(bits, 0)`.
fn packed_width(bits: f64) -> f64 {
    LEAST_WIDTH + BEND_BITS * (bits / BEND_BITS).exp().ln_1p()
}

/// The mean `value` of some blocks, each with the `weight` of its pairs.
fn mean(blocks: &PerBlockSize, weight: impl Fn(usize) -> f64, value: impl Fn(usize) -> f64) -> f64 {
    let weights = blocks.iter().enumerate().map(|(pairs, blocks)| (pairs, blocks * weight(pairs)));
    let total: f64 = weights.clone().map(|(_, weight)| weight).sum();
    weights.map(|(pairs, weight)| weight * value(pairs)).sum::<f64>() / total.max(f64::MIN_POSITIVE)
}
