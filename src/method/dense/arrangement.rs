//! The ways to run a sweep, each priced by the [model](super::cost), and which of them to take.

use super::cost::shortcut::{self, PassWeights};
use super::cost::{self, BASE_BYTES, ENTRY_BYTES, LEAN, LOT, MOST_PARTITIONS, PassLoad};
use super::kernel::lanes::VECTOR_BYTES;
use super::partition::Partitions;
use super::schedule::shortcut::Shortcut;
use super::schedule::strip::ReversibleStrip;
use super::setup::SweepSetup;
use super::state::frontier::{PerBlockSize, counts};
use super::state::matching::{MOST_PAIRS, size};
use crate::arith::weight::{ROUNDED_BITS, WeightKind};
use crate::base::Context;
use crate::{Estimate, Method};
use std::sync::Arc;

/// The share of a limit that is planned for, since a forecast is no bound.
const MARGIN: f64 = 0.95;
/// A count is accepted only if one arrangement has room to spare, by these shares of its state, which
/// comes from a census, and of its plans, scratch and lists, which were measured at up to 1.25 times
/// their forecast.
const STATE_SLACK: f64 = 0.05;
const OTHER_SLACK: f64 = 0.4;
/// The bytes of the problem and its schedule, for each edge, each cell and each stage.
const EDGE_BYTES: usize = 48;
const CELL_BYTES: usize = 64;
const STAGE_BYTES: usize = 96;
/// A job's scratch, over the job. Results leave it as soon as they are made.
const SCRATCH_PER_JOB: f64 = 0.8;
/// With this many bytes of scratch, nearly all the work of width 8 runs in every lane.
const AMPLE_SCRATCH: f64 = 1e8;
/// The bytes of a tape for each block.
const TAPE_BYTES: f64 = 110.0;
/// A larger state spends its time in the kernel, so a replay would only double its memory.
const MOST_REPLAYED_BYTES: f64 = 4e8;
/// Among shortcuts, seconds are weighed against this power of the bytes: twice the memory has to save
/// a quarter of the time. So many bytes are added first, since less is of no account.
const MEMORY_EXPONENT: f64 = 0.4;
const TRIFLING_BYTES: f64 = 5e8;
/// Disks differ in speed, so one is preferred to memory only where that is so many times quicker.
const DISK_GAIN: f64 = 2.0;
/// A partition swells by this factor while its jobs run.
const PARTITION_SWELLING: f64 = 1.6;
/// The allowance for a job or a state that is spilled, over its forecast.
pub(crate) const SPILL_ROOM: f64 = 1.2;
/// A checkpoint holds up to so many states: one for a longer board, the latest, and the next.
pub(crate) const SAVED_STATES: f64 = 3.0;
/// The bytes of a residue in the guard pass.
const GUARD_BYTES: f64 = 4.0;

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
    /// Those that can serve a setup, the quickest first and the leanest last.
    fn all(setup: &SweepSetup) -> Vec<Self> {
        let most_bits = MARGIN as f32 * ROUNDED_BITS as f32;
        let rounded = setup.mode.rounded && setup.bits.last().is_some_and(|&bits| bits < most_bits);
        // Residues need the number of covers as a bound, so they cannot count the covers themselves.
        let mut schemes = match setup.mode.modulus {
            Some(modulus) => vec![Self::Modulus(modulus.get())],
            None if rounded => vec![Self::Rounded],
            None if setup.matchings => vec![Self::Limbs, Self::Residues { bits: 63 }],
            None => vec![Self::Limbs],
        };
        if setup.matchings && schemes[0].word_bytes() == 8 {
            schemes.push(Self::Residues { bits: 31 });
        }
        schemes
    }

    /// Whether a pass is one of this scheme's.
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
            Self::Modulus(modulus) => WeightKind::Modulo(modulus).word_bytes(),
            Self::Residues { bits } => (bits as usize).div_ceil(8),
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
    /// If the sweep is to stop early, how.
    pub shortcut: Option<Shortcut>,
    /// The bytes that the budget does not see being taken.
    pub fixed_bytes: usize,
    /// More words than a plane of the pool can ever need.
    pub most_words: f64,
    /// The most bytes of state, over all the ranks.
    pub state_bytes: f64,
    /// The memory in which it can be trusted to finish.
    safe_bytes: u64,
    pub estimate: Estimate,
}

/// The arrangements that fit, best first; if none does, the one that comes nearest.
pub(crate) fn arrangements(setup: &SweepSetup, context: &Context) -> Vec<Arrangement> {
    let pricing = Pricing::new(setup, context);
    let schemes = Scheme::all(setup);
    let alone = context.team().ranks == 1;
    let mut all = Vec::from_iter(schemes.iter().flat_map(|&scheme| pricing.ways_in_memory(scheme)));
    if alone && context.may_spill() {
        let disk = context.disk_budget() as f64;
        let spilled = schemes.iter().map(|&scheme| pricing.spilled(scheme));
        all.extend(spilled.filter(|each| SPILL_ROOM * each.state_bytes <= disk));
    }
    let is_safe = all.iter().any(|each| each.safe_bytes <= context.memory_budget());
    let Some(usual) = all.iter().find(|each| is_safe && each.estimate.fits) else {
        let nearest = all.into_iter().min_by_key(|each| each.safe_bytes);
        let mut nearest = nearest.expect("there is a scheme").refused();
        if alone {
            let spilled = pricing.spilled(nearest.scheme);
            nearest.estimate.spilling_bytes = Some(spilled.estimate.memory_bytes);
        }
        return vec![nearest];
    };
    // One pass through a disk may be quicker than many passes in memory.
    let usual_seconds = usual.estimate.seconds;
    let disk = context.disk_budget();
    let gains = |Arrangement { partition_bytes, estimate, .. }: &Arrangement| {
        partition_bytes.is_some()
            && DISK_GAIN * estimate.seconds < usual_seconds
            && estimate.disk_bytes <= disk
    };
    let fitting = all.into_iter().filter(|each| each.estimate.fits);
    let (mut preferred, others): (Vec<_>, Vec<_>) = fitting.partition(gains);
    preferred.extend(others);
    preferred
}

/// The arrangement of the whole sweep in limbs and in memory, whether or not it fits.
pub(crate) fn in_limbs(setup: &SweepSetup, context: &Context) -> Arrangement {
    let pricing = Pricing::new(setup, context);
    let limbs = pricing.in_memory(Scheme::Limbs, &pricing.loads(Scheme::Limbs), None);
    if limbs.safe_bytes <= context.memory_budget() { limbs } else { limbs.refused() }
}

impl Arrangement {
    /// How its passes hold their counts, but for the guard pass.
    fn weights(&self) -> PassWeights {
        PassWeights {
            word_bytes: self.scheme.word_bytes(),
            limbs: self.scheme == Scheme::Limbs,
            replayed: self.tape_bytes.is_some(),
        }
    }

    /// The same with an estimate that does not fit, and that names enough memory.
    fn refused(self) -> Self {
        let estimate = Estimate { memory_bytes: self.safe_bytes, fits: false, ..self.estimate };
        Self { estimate, ..self }
    }
}

/// How much an arrangement keeps in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Room {
    /// The state, and scratch for the largest job on every thread.
    Ample,
    /// The state, and [`LEAN`] scratch.
    Lean,
    /// One partition of the state, and lean scratch.
    Spilled,
}

/// What the price of every arrangement of a setup depends on.
struct Pricing<'a> {
    setup: &'a SweepSetup<'a>,
    context: &'a Context,
    threads: f64,
    /// The threads of all the ranks, less what they lose by waiting.
    cores: f64,
    ranks: f64,
    budget: f64,
    /// The fullest rank's share of the state, over the mean.
    imbalance: f64,
    largest_job: f64,
    /// The bytes of the program, the problem, the schedule and the buffers.
    fixed_bytes: f64,
    /// The bytes of the plans and the mirror's tables.
    table_bytes: f64,
    most_words: f64,
    /// If the sweep can take a shortcut.
    strip: Option<Arc<ReversibleStrip>>,
}

impl<'a> Pricing<'a> {
    fn new(setup: &'a SweepSetup, context: &'a Context) -> Self {
        let schedule = &setup.schedule;
        let ranks = context.team().ranks;
        let distinct = (0..setup.stages()).filter(|&stage| schedule.is_first_of_shape(stage));
        let size = |stage: usize| counts(setup.admitted(stage), setup.matchings);
        let peak = distinct.clone().map(size).fold(1.0, f64::max);
        let mut admitted = PerBlockSize::default();
        let mut imbalance = 1.0_f64;
        let mut partitions = Partitions::default();
        for stage in distinct {
            admitted = cost::greater(admitted, setup.admitted(stage));
            if ranks > 1 && size(stage.saturating_sub(1)).max(size(stage)) > peak / 2.0 {
                imbalance = imbalance.max(partitions.get(setup, stage, ranks).imbalance);
            }
        }
        let graph_bytes = EDGE_BYTES * setup.problem().edges.len()
            + CELL_BYTES * setup.problem().cells
            + STAGE_BYTES * setup.stages();
        let buffer_bytes = if ranks > 1 { 2 * cost::exchange_bytes(ranks) } else { 0 };
        // A size of block never has more in use than the inputs and the results of a stage, and a
        // lot for each thread that works, each rank that sends, and each file that is read.
        let lots = context.thread_count() + ranks + cost::FILES_AT_ONCE;
        let most_words =
            2.0 * counts(&admitted, setup.matchings) + (LOT * MOST_PAIRS * lots) as f64;
        let may_stop_early =
            ranks == 1 && setup.matchings && setup.tuning.meeting_price.is_finite();
        let strip = may_stop_early.then(|| ReversibleStrip::of(schedule)).flatten();
        Self {
            setup,
            context,
            threads: context.thread_count() as f64,
            cores: context.speedup() * ranks as f64,
            ranks: ranks as f64,
            budget: context.memory_budget() as f64,
            imbalance,
            largest_job: cost::largest_job(setup),
            fixed_bytes: BASE_BYTES + (graph_bytes + buffer_bytes) as f64,
            table_bytes: setup.table_bytes(),
            most_words,
            strip: strip.map(Arc::new),
        }
    }

    fn loads(&self, scheme: Scheme) -> Vec<PassLoad> {
        PassLoad::by_columns(self.setup, scheme.word_bytes(), scheme == Scheme::Limbs, self.cores)
    }

    /// The whole sweep, and the best shortcut if there is one. A second opinion puts them in that order.
    fn ways_in_memory(&self, scheme: Scheme) -> Vec<Arrangement> {
        let loads = self.loads(scheme);
        let whole = self.in_memory(scheme, &loads, None);
        let Some(shortcut) = self.best_shortcut(&whole, &loads) else { return vec![whole] };
        let short = self.in_memory(scheme, &loads, Some(&shortcut));
        if self.setup.tuning.prefers_whole { vec![whole, short] } else { vec![short, whole] }
    }

    /// The shortcut that is the best bargain among those that fit, or else the leanest; none if the
    /// `whole` sweep is better still.
    fn best_shortcut(&self, whole: &Arrangement, loads: &[PassLoad]) -> Option<Shortcut> {
        let strip = self.strip.as_ref().filter(|_| whole.scheme != Scheme::Rounded)?;
        let weights = whole.weights();
        let whole_load = &loads[loads.len() - 1];
        let sweeping = |load: &PassLoad| {
            load.seconds - if weights.replayed { load.replay_saving } else { 0.0 }
        };
        let price = |load: &PassLoad, (more_seconds, more_bytes): (f64, f64)| {
            let seconds = sweeping(load) + more_seconds;
            let further_bytes = load.pool_bytes + more_bytes - whole_load.pool_bytes;
            let bytes = whole.safe_bytes as f64 + (1.0 + STATE_SLACK) * further_bytes;
            let excess = (bytes - self.budget).max(0.0);
            // A short sweep takes less memory than is forecast, so no time is given up to save some.
            let is_slower = seconds > sweeping(whole_load);
            (excess, is_slower, seconds * (bytes + TRIFLING_BYTES).powf(MEMORY_EXPONENT))
        };
        let may_divide = !matches!(whole.scheme, Scheme::Modulus(modulus) if modulus % 2 == 0);
        let mut best = None;
        let mut least = price(whole_load, (0.0, 0.0));
        for shortcut in Shortcut::candidates(&self.setup.schedule, strip, may_divide) {
            // A checkpoint holds no completions.
            let keeps_completions = shortcut.meetings.iter().any(|meeting| !meeting.is_own_image);
            if keeps_completions && self.context.checkpoint.is_some() {
                continue;
            }
            let meetings = shortcut::meetings(self.setup, &shortcut, weights, self.cores);
            let own = price(&loads[shortcut.columns], meetings);
            if own < least {
                least = own;
                best = Some(shortcut);
            }
        }
        best
    }

    fn in_memory(
        &self,
        scheme: Scheme,
        loads: &[PassLoad],
        shortcut: Option<&Shortcut>,
    ) -> Arrangement {
        let load = &loads[shortcut.map_or(loads.len() - 1, |shortcut| shortcut.columns)];
        let roomy = self.arrange(scheme, load, shortcut, Room::Ample);
        if roomy.safe_bytes as f64 <= self.budget {
            roomy
        } else {
            self.arrange(scheme, load, shortcut, Room::Lean)
        }
    }

    fn spilled(&self, scheme: Scheme) -> Arrangement {
        let loads = self.loads(scheme);
        self.arrange(scheme, &loads[loads.len() - 1], None, Room::Spilled)
    }

    /// Prices one plain pass, and then each thing that is added to it.
    fn arrange(
        &self,
        scheme: Scheme,
        load: &PassLoad,
        shortcut: Option<&Shortcut>,
        room: Room,
    ) -> Arrangement {
        let (scratch_bytes, all_scratch) = self.scratch(load, room);
        let mut memory = self.fixed_bytes + self.table_bytes + all_scratch;
        let mut it = Arrangement {
            scheme,
            guarded: false,
            partition_bytes: None,
            scratch_bytes: scratch_bytes as usize,
            tape_bytes: None,
            shortcut: shortcut.cloned(),
            fixed_bytes: self.fixed_bytes as usize,
            most_words: self.most_words,
            state_bytes: load.state_bytes,
            safe_bytes: 0,
            estimate: Estimate {
                method: Method::Dense,
                passes: 1,
                states: load.most_counts,
                seconds: load.seconds,
                ..Estimate::default()
            },
        };
        let mut saved_states = if self.context.checkpoint.is_some() { SAVED_STATES } else { 0.0 };
        let all_blocks = load.pool_bytes + load.most_blocks * ENTRY_BYTES as f64;
        let own_blocks = all_blocks * self.imbalance / self.ranks;
        if room == Room::Spilled {
            self.spill(&mut it, load, own_blocks, &mut memory);
            // Its partitions have a margin of their own.
            it.safe_bytes = memory as u64;
            saved_states += SPILL_ROOM;
        } else {
            let unused_lots = (LOT * size(2)) as f64 * load.word_bytes * load.planes;
            memory += own_blocks.max(self.cover_bytes(scheme, load)) + unused_lots;
            let (_, meeting_bytes) = self.meetings(&it);
            memory += meeting_bytes;
            let state_bytes = load.pool_bytes * self.imbalance / self.ranks + meeting_bytes;
            let other_bytes = memory - self.fixed_bytes - state_bytes;
            it.safe_bytes = (memory + STATE_SLACK * state_bytes + OTHER_SLACK * other_bytes) as u64;
            // A replay that finds no room is given up.
            self.try_replay(&mut it, load, &mut memory);
            it.estimate.seconds += self.meetings(&it).0;
        }
        self.share_among_ranks(&mut it.estimate, load);
        self.add_passes(&mut it, load);
        it.estimate.seconds += self.table_bytes * cost::TABLE_SECONDS / self.context.speedup();
        it.estimate.disk_bytes = (load.state_bytes * saved_states) as u64;
        it.estimate.memory_bytes = memory as u64;
        it.estimate.fits = memory <= self.budget;
        it
    }

    /// One rank's blocks while the covers are counted, which residues need as a bound.
    fn cover_bytes(&self, scheme: Scheme, load: &PassLoad) -> f64 {
        let Scheme::Residues { .. } = scheme else { return 0.0 };
        let limb_bytes = size_of::<u64>() * self.setup.likely_planes(self.setup.stages() - 1);
        load.most_blocks * (ENTRY_BYTES + limb_bytes) as f64 * self.imbalance / self.ranks
    }

    /// The bytes of scratch that one thread may fill with lanes, and those that all threads touch.
    fn scratch(&self, load: &PassLoad, room: Room) -> (f64, f64) {
        let one_lane = SCRATCH_PER_JOB * self.largest_job * load.word_bytes;
        let allowed = one_lane.max(AMPLE_SCRATCH) * if room == Room::Ample { 1.0 } else { LEAN };
        // Scratch that no batch fills costs nothing, and only limbs fill the largest job's lanes.
        let most_filled = one_lane * load.planes.min(VECTOR_BYTES as f64 / load.word_bytes);
        // The largest job goes to the first thread, whatever is allowed.
        let first = allowed.max(one_lane).min(most_filled);
        (allowed, first + (self.threads - 1.0) * allowed.min(most_filled))
    }

    /// Keeps the state on disk, in the largest partitions that fit beside the largest job.
    fn spill(&self, it: &mut Arrangement, load: &PassLoad, block_bytes: f64, memory: &mut f64) {
        *memory += SPILL_ROOM * self.largest_job * load.word_bytes * load.planes;
        let held_per_byte = PARTITION_SWELLING * block_bytes / load.state_bytes;
        let fitting = (MARGIN * self.budget - *memory) / held_per_byte;
        let partition = fitting.clamp(load.state_bytes / MOST_PARTITIONS as f64, load.state_bytes);
        *memory += held_per_byte * partition;
        it.partition_bytes = Some(partition);
        it.estimate.seconds += load.moved_bytes * cost::DISK_SECONDS;
    }

    /// The seconds and the bytes that an arrangement's shortcut adds to a pass.
    fn meetings(&self, it: &Arrangement) -> (f64, f64) {
        let meetings =
            |shortcut| shortcut::meetings(self.setup, shortcut, it.weights(), self.cores);
        it.shortcut.as_ref().map_or((0.0, 0.0), meetings)
    }

    /// Adds a replay, if it applies and there is room for it.
    fn try_replay(&self, it: &mut Arrangement, load: &PassLoad, memory: &mut f64) {
        let setup = self.setup;
        let period = setup.replayed().take(setup.steady.period);
        let taped_blocks: f64 = period.clone().flat_map(|stage| setup.expected(stage)).sum();
        let tape_bytes = TAPE_BYTES * taped_blocks;
        let applies = self.ranks == 1.0 && period.len() > 0 && it.scheme != Scheme::Limbs;
        if !applies || load.state_bytes > MOST_REPLAYED_BYTES {
            return;
        }
        let replaying = Arrangement { tape_bytes: Some(tape_bytes as usize), ..it.clone() };
        let array_bytes = self.meetings(&replaying).1 - self.meetings(it).1;
        let with_replay = *memory + tape_bytes + load.state_bytes + array_bytes;
        if with_replay <= self.budget {
            *memory = with_replay;
            *it = replaying;
            it.estimate.seconds -= load.replay_saving;
        }
    }

    /// After each stage, a block goes to any rank with the same chance. All wait for the fullest.
    fn share_among_ranks(&self, estimate: &mut Estimate, load: &PassLoad) {
        let leaving = 1.0 - 1.0 / self.ranks;
        let sent_by_each = load.moved_bytes * leaving / self.ranks;
        estimate.seconds += sent_by_each * cost::NETWORK_SECONDS;
        estimate.seconds *= self.imbalance;
        let stages_per_column = self.setup.stages() as f64 / self.setup.columns() as f64;
        estimate.traffic_bytes = (load.state_bytes * stages_per_column * leaving) as u64;
    }

    /// Adds the passes for the other primes, the guard pass, and the count of covers.
    fn add_passes(&self, it: &mut Arrangement, load: &PassLoad) {
        let SweepSetup { matchings, mode, tuning, .. } = self.setup;
        let Estimate { passes, seconds, .. } = &mut it.estimate;
        let one_pass = *seconds;
        let mut bound_seconds = 0.0;
        if let Scheme::Residues { bits } = it.scheme {
            *passes = (self.setup.cover_bits() / f64::from(bits)).ceil().max(1.0) as usize;
            *seconds *= *passes as f64;
            bound_seconds = cost::cover_seconds(self.setup, self.cores);
        }
        let exact = !matches!(it.scheme, Scheme::Modulus(_) | Scheme::Rounded);
        // A second opinion catches all that the guard would.
        let long = *seconds >= cost::GUARDED_SECONDS && !mode.double_checked;
        it.guarded = exact && *matchings && (long || tuning.always_guard);
        if it.guarded {
            let mean_count_bytes = load.word_bytes * (load.planes + 1.0) / 2.0;
            *seconds += one_pass * GUARD_BYTES / mean_count_bytes;
            *passes += 1;
        }
        *seconds += bound_seconds;
    }
}
