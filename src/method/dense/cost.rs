//! What a sweep will take, worked out before anything is allocated, and how best to arrange it.

use super::kernel::lanes::VECTOR_BYTES;
use super::partition::Partitions;
use super::schedule::shortcut::Shortcut;
use super::setup::Setup;
use super::state::frontier::{ByPairs, counts};
use super::state::matching::{MOST_PAIRS, size};
use crate::arith::weight::ROUNDED_BITS;
use crate::base::{Context, free_space};
use crate::{Estimate, Method};
use std::ops::Range;

/// The program itself, its stacks and its small tables.
pub(crate) const BASE_BYTES: f64 = 6e6;
/// A job's scratch, over the job. Results leave it as soon as they are made.
const SCRATCH_PER_JOB: f64 = 0.8;
/// The second largest job, over the largest. With no more scratch than that, large jobs lose lanes.
pub(crate) const LEAN: f64 = 1.0 / 3.0;
/// With this many bytes of scratch, nearly all the work of width 8 runs in every lane.
const AMPLE_SCRATCH: f64 = 1e8;
/// A run this long makes one more pass, modulo a spare prime.
pub(crate) const GUARDED_SECONDS: f64 = 1200.0;

/// Measured on one core: the seconds for a step on one byte of state, for filing one block, and for
/// one byte to pass through a disk or a network.
const STEP_SECONDS: f64 = 3e-10;
const BLOCK_SECONDS: f64 = 1.2e-7;
pub(crate) const DISK_SECONDS: f64 = 2e-9;
const NETWORK_SECONDS: f64 = 5e-10;
/// The first two in a replay.
const REPLAY_STEP_SECONDS: f64 = 1.5e-10;
const REPLAY_BLOCK_SECONDS: f64 = 1e-8;

/// Disks differ in speed, so one is preferred to memory only where that is so many times quicker.
const DISK_GAIN: f64 = 2.0;

/// The bytes that it takes to file a block before a stage and after it, with room to spare.
pub(crate) const ENTRY_BYTES: usize = 48;

/// The bytes of a tape for each block.
const TAPE_BYTES: f64 = 110.0;
/// A larger state spends its time in the kernel, so a replay would only double its memory.
const MOST_REPLAYED: f64 = 4e8;

/// The far half of a shortcut, before and after one of its stages, over a state that the mirror has not halved.
const FAR_HALF: f64 = 5.0;

/// The pool is compacted once pruning has left less than one part in this many.
pub(crate) const SHRUNK: usize = 8;

/// A thread takes blocks from the pool in lots of about this many counts.
pub(crate) const LOT: usize = 2048;

/// The files that are read at once, each by its own thread.
pub(crate) const TOGETHER: usize = 2;
/// Each has so many files for two boundaries, and a process may usually be allowed 1024.
pub(crate) const MOST_PARTITIONS: usize = 400 / TOGETHER;

/// The size of each of the two buffers of an exchange among ranks.
pub(crate) fn exchange_bytes(ranks: usize) -> usize {
    ranks * ((2 << 20) / ranks).max(1 << 16)
}

/// The modulus of a pass; none if it is exact.
pub(crate) type Pass = Option<u128>;

/// How the counts are held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scheme {
    /// One pass, with as many limbs as it takes.
    Limbs,
    /// One pass, modulo the number that was asked for.
    Modulus(u128),
    /// A pass for each of several primes below 2^bits.
    Residues { bits: u32 },
    /// One pass, in floating point.
    Rounded,
}

impl Scheme {
    /// Whether a pass is one of this system's.
    pub fn makes(self, pass: Pass) -> bool {
        match self {
            Self::Limbs | Self::Rounded => pass.is_none(),
            Self::Modulus(modulus) => pass == Some(modulus),
            Self::Residues { bits } => pass.is_some_and(|prime| prime.ilog2() + 1 == bits),
        }
    }

    fn word_bytes(self) -> usize {
        match self {
            Self::Limbs | Self::Rounded => 8,
            Self::Modulus(modulus) => {
                crate::arith::weight::WeightKind::Modulo(modulus).word_bytes()
            }
            Self::Residues { bits } => (bits as usize + 1) / 8,
        }
    }
}

/// One way to run a sweep.
#[derive(Clone, Debug)]
pub(crate) struct Arrangement {
    pub scheme: Scheme,
    /// Whether a pass modulo a spare prime checks the others.
    pub guarded: bool,
    /// If the state is kept on disk, the bytes of it to hold at once.
    pub partition_bytes: Option<f64>,
    /// The bytes of scratch that a thread may fill with more than one lane.
    pub scratch_bytes: usize,
    /// If the steady stages are to be replayed, the bytes that their tapes are expected to take.
    pub tape_bytes: Option<usize>,
    /// If the replay is to stop early, how.
    pub shortcut: Option<Shortcut>,
    /// The bytes that the budget does not see being taken.
    pub fixed_bytes: usize,
    /// More words than a plane of the pool can ever need.
    pub most_words: f64,
    /// The most bytes of state, over all the ranks.
    pub state_bytes: f64,
    pub estimate: Estimate,
}

/// The arrangements that fit, best first; if none does, the one that comes nearest.
pub(crate) fn arrangements(setup: &Setup, context: &Context) -> Vec<Arrangement> {
    let mut schemes =
        Vec::from_iter(setup.wish.modulus.map(|modulus| Scheme::Modulus(modulus.get())));
    // The forecast of bits is no bound, so it gets a margin, and the pass checks every count.
    let in_range = setup.bits.last().is_some_and(|&bits| bits < 0.95 * ROUNDED_BITS as f32);
    schemes.extend((setup.wish.rounded && in_range).then_some(Scheme::Rounded));
    if schemes.is_empty() {
        schemes.push(Scheme::Limbs);
        schemes.extend(setup.matchings.then_some(Scheme::Residues { bits: 63 }));
    }
    if setup.matchings && schemes[0].word_bytes() == 8 {
        schemes.push(Scheme::Residues { bits: 31 });
    }
    let survey = Survey::new(setup, context);
    let spills =
        [false].into_iter().chain((context.spill.is_some() && survey.ranks == 1.0).then_some(true));
    let mut all = Vec::new();
    for (spill, &scheme) in
        spills.flat_map(|spill| schemes.iter().map(move |scheme| (spill, scheme)))
    {
        let roomy = (!spill)
            .then(|| survey.arrange(scheme, spill, 1.0))
            .filter(|roomy| roomy.estimate.fits);
        all.push(roomy.unwrap_or_else(|| survey.arrange(scheme, spill, LEAN)));
    }
    if all.iter().any(|each| each.estimate.fits) {
        all.retain(|each| each.estimate.fits);
        // One pass through a disk may be quicker than many passes in memory.
        let (usual, free) =
            (all[0].estimate.seconds, context.spill.as_deref().and_then(free_space));
        let gains = |Arrangement { partition_bytes, estimate, .. }: &Arrangement| {
            partition_bytes.is_some()
                && DISK_GAIN * estimate.seconds < usual
                && free.is_some_and(|free| estimate.disk_bytes <= free)
        };
        all.sort_by_key(|each| !gains(each));
        return all;
    }
    let mut nearest =
        all.into_iter().min_by_key(|each| each.estimate.memory_bytes).expect("there is a system");
    if context.spill.is_none() && survey.ranks == 1.0 {
        nearest.estimate.spilling_bytes =
            Some(survey.arrange(nearest.scheme, true, LEAN).estimate.memory_bytes);
    }
    vec![nearest]
}

/// What every arrangement of a setup has in common.
struct Survey<'a> {
    setup: &'a Setup<'a>,
    context: &'a Context,
    ranks: f64,
    /// The fullest rank's share of the state, over the mean.
    imbalance: f64,
    largest_job: f64,
    /// The bytes of the problem, the schedule and the buffers.
    fixed_bytes: f64,
    /// The bytes of the plans and the mirror's tables.
    table_bytes: f64,
    most_words: f64,
    /// The stages that a replay is expected to play.
    replayed: Range<usize>,
    shortcut: Option<Shortcut>,
}

impl<'a> Survey<'a> {
    fn new(setup: &'a Setup, context: &'a Context) -> Self {
        let (schedule, ranks) = (&setup.schedule, context.team().ranks);
        let distinct = || (0..setup.stages()).filter(|&stage| schedule.is_first_of_shape(stage));
        let most = |blocks: &dyn Fn(usize) -> ByPairs| -> ByPairs {
            distinct().map(blocks).fold(ByPairs::default(), |a, b| {
                std::array::from_fn(|pairs| a[pairs].max(b[pairs]))
            })
        };
        let admitted = most(&|stage| *setup.admitted(stage));
        let size = |stage: usize| counts(setup.admitted(stage), setup.matchings);
        let peak = distinct().map(size).fold(1.0, f64::max);
        let mut partitions = Partitions::default();
        let imbalance = distinct().filter(|&stage| {
            ranks > 1 && size(stage.saturating_sub(1)).max(size(stage)) > peak / 2.0
        });
        let imbalance = imbalance
            .map(|stage| partitions.get(setup, stage, ranks).imbalance)
            .fold(1.0, f64::max);
        let problem = &schedule.adjacency.problem;
        let graph_bytes =
            (48 * problem.edges.len() + 64 * problem.cells + 96 * setup.stages()) as f64;
        let buffers = if ranks > 1 { 2 * exchange_bytes(ranks) } else { 0 };
        Self {
            setup,
            context,
            ranks: ranks as f64,
            imbalance,
            largest_job: setup.largest_job(),
            fixed_bytes: BASE_BYTES + graph_bytes + buffers as f64,
            table_bytes: setup.table_bytes(),
            replayed: if ranks == 1 { setup.replayed() } else { 0..0 },
            // A checkpoint holds no completions, and keeps the last state for a longer table.
            shortcut: (ranks == 1 && setup.matchings && context.checkpoint.is_none())
                .then(|| Shortcut::of(schedule, &setup.steady, &setup.tuning))
                .flatten(),
            // A size of block never has more in use than the inputs and the results of a stage.
            most_words: 2.0 * counts(&admitted, setup.matchings)
                + (LOT * MOST_PAIRS * (context.thread_count() + ranks + 2)) as f64,
        }
    }

    /// The time to count the covers, which have one exact count in each block.
    fn bound_seconds(&self) -> f64 {
        let (setup, cores) = (self.setup, self.context.thread_count() as f64 * self.ranks);
        let stage = |stage: usize| {
            let blocks = setup.expected(stage).iter().sum();
            let bytes = 8.0 * setup.likely_planes(stage) as f64;
            stage_seconds(setup, stage, blocks, blocks, bytes, cores)
        };
        (0..setup.stages()).map(stage).sum()
    }

    /// `scratch` is the lanes' share of scratch, as a part of the largest job's.
    fn arrange(&self, scheme: Scheme, spill: bool, scratch: f64) -> Arrangement {
        let (setup, word) = (self.setup, scheme.word_bytes() as f64);
        let threads = self.context.thread_count() as f64;
        let planes = |stage: usize| {
            if scheme == Scheme::Limbs { setup.likely_planes(stage) as f64 } else { 1.0 }
        };
        // The pool keeps each size of block at its greatest number, until the state has shrunk.
        let (mut pooled, mut pool_bytes) = (ByPairs::default(), 0.0_f64);
        let [mut states, mut state_bytes, mut most_blocks, mut most_planes] = [1.0_f64; 4];
        let [mut seconds, mut moved] = [0.0; 2];
        let (mut before, mut saving) = (1.0, 0.0);
        for stage in 0..setup.stages() {
            let expected = setup.expected(stage);
            let (now, blocks) = (counts(&expected, setup.matchings), expected.iter().sum::<f64>());
            pooled = std::array::from_fn(|pairs| pooled[pairs].max(expected[pairs]));
            pool_bytes = pool_bytes.max(counts(&pooled, setup.matchings) * planes(stage) * word);
            if setup.sieve(stage).prunes()
                && now * (SHRUNK as f64) < counts(&pooled, setup.matchings)
            {
                pooled = expected;
            }
            if now * planes(stage) * word > state_bytes {
                (state_bytes, most_planes) = (now * planes(stage) * word, planes(stage));
            }
            (states, most_blocks) = (states.max(now), most_blocks.max(blocks));
            let (mean, bytes, cores) =
                ((before + now) / 2.0, planes(stage) * word, threads * self.ranks);
            let usual = stage_seconds(setup, stage, mean, blocks, bytes, cores);
            seconds += usual;
            if self.replayed.contains(&stage) {
                saving += usual - replay_seconds(setup, stage, mean, blocks, bytes, cores);
            }
            moved += now * planes(stage) * word;
            before = now;
        }

        let job_scratch = SCRATCH_PER_JOB * self.largest_job * word;
        let scratch_bytes = scratch * job_scratch.max(AMPLE_SCRATCH);
        // Scratch that no batch fills costs nothing, and only limbs fill the largest job's lanes.
        let filled =
            |bytes: f64| bytes.min(most_planes.min(VECTOR_BYTES as f64 / word) * job_scratch);
        let all_scratch =
            filled(scratch_bytes.max(job_scratch)) + (threads - 1.0) * filled(scratch_bytes);
        let overhead = self.fixed_bytes + self.table_bytes + all_scratch;
        let held = (pool_bytes + most_blocks * ENTRY_BYTES as f64) * self.imbalance / self.ranks;
        let budget = self.context.memory_budget() as f64;
        let (mut memory, mut partition_bytes) =
            (overhead + held + (LOT * size(2)) as f64 * word * most_planes, None);
        let period = self.replayed.clone().take(setup.steady.period);
        let taped: f64 = period.map(|stage| setup.expected(stage).iter().sum::<f64>()).sum();
        let tape_bytes = TAPE_BYTES * taped;
        let replays = !(self.replayed.is_empty() || spill || scheme == Scheme::Limbs)
            && state_bytes <= MOST_REPLAYED
            && memory + tape_bytes + state_bytes <= budget;
        if replays {
            (memory, seconds) = (memory + tape_bytes + state_bytes, seconds - saving);
        }
        let unfolded = state_bytes * if setup.schedule.mirrored { 2.0 } else { 1.0 };
        let phases = self.replayed.clone().take(setup.steady.period);
        let phases = phases.filter(|&stage| setup.schedule.ends_column(stage)).count();
        let shortcut_bytes = |shortcut: &Shortcut| {
            FAR_HALF * unfolded + (shortcut.meetings.len() * phases) as f64 * state_bytes
        };
        let shortcut = self.shortcut.as_ref().filter(|shortcut| {
            replays && scheme != Scheme::Rounded && memory + shortcut_bytes(shortcut) <= budget
        });
        if let Some(shortcut) = shortcut {
            (memory, seconds) = (memory + shortcut_bytes(shortcut), seconds * shortcut.share);
        }
        if spill {
            // A share swells while its jobs run, and one share has the largest job on top.
            let (swell, job) =
                (1.6 * held / state_bytes, 1.2 * self.largest_job * word * most_planes);
            let share = ((0.95 * budget - overhead - job) / swell)
                .clamp(state_bytes / MOST_PARTITIONS as f64, state_bytes);
            (memory, partition_bytes) = (overhead + job + swell * share, Some(share));
            seconds += moved * DISK_SECONDS;
        }
        let sent = moved * (1.0 - 1.0 / self.ranks);
        seconds = (seconds + sent / self.ranks * NETWORK_SECONDS) * self.imbalance;
        let mut passes = match scheme {
            Scheme::Residues { bits } => (setup.cover_bits() / f64::from(bits)).ceil().max(1.0),
            _ => 1.0,
        };
        seconds *= passes;
        let exact = !matches!(scheme, Scheme::Modulus(_) | Scheme::Rounded);
        // A second opinion catches all that the guard would.
        let long = seconds >= GUARDED_SECONDS && !setup.wish.double_checked;
        let guarded = exact && setup.matchings && (long || setup.tuning.always_guard);
        if guarded {
            seconds += seconds / passes * 4.0 / (word * (most_planes + 1.0) / 2.0);
            passes += 1.0;
        }
        if matches!(scheme, Scheme::Residues { .. }) {
            seconds += self.bound_seconds();
        }
        let saved = if self.context.checkpoint.is_some() { 3.0 } else { 0.0 };
        let per_column = setup.stages() as f64 / setup.columns() as f64;
        let estimate = Estimate {
            method: Method::Dense,
            passes: passes as usize,
            slices: 0,
            states,
            memory_bytes: memory as u64,
            disk_bytes: (state_bytes * (saved + if spill { 1.2 } else { 0.0 })) as u64,
            traffic_bytes: (state_bytes * per_column * (1.0 - 1.0 / self.ranks)) as u64,
            seconds: seconds + self.table_bytes * 1e-8 / threads,
            spilling_bytes: None,
            fits: memory <= budget,
        };
        let (scratch_bytes, fixed_bytes) = (scratch_bytes as usize, self.fixed_bytes as usize);
        Arrangement {
            scheme,
            guarded,
            partition_bytes,
            scratch_bytes,
            tape_bytes: replays.then_some(tape_bytes as usize),
            shortcut: shortcut.cloned(),
            fixed_bytes,
            most_words: self.most_words,
            state_bytes,
            estimate,
        }
    }
}

/// The time for a stage on a state of so many counts and blocks, with so many bytes to a count.
pub(crate) fn stage_seconds(
    setup: &Setup,
    stage: usize,
    counts: f64,
    blocks: f64,
    bytes: f64,
    cores: f64,
) -> f64 {
    let steps = setup.schedule.stages[stage].cells.len() as f64;
    let work =
        counts * bytes * steps * STEP_SECONDS + blocks * (1.0 + bytes / 16.0) * BLOCK_SECONDS;
    2e-5 + work / if blocks > 1000.0 { cores } else { 1.0 }
}

/// The same, when the stage is played from a tape.
fn replay_seconds(
    setup: &Setup,
    stage: usize,
    counts: f64,
    blocks: f64,
    bytes: f64,
    cores: f64,
) -> f64 {
    let steps = setup.schedule.stages[stage].cells.len() as f64;
    let work = counts * bytes * steps * REPLAY_STEP_SECONDS + blocks * REPLAY_BLOCK_SECONDS;
    1e-6 + work / if blocks > 1000.0 { cores } else { 1.0 }
}
