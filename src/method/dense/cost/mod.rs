//! The model of what one pass takes, worked out before anything is allocated.
//!
//! *Time.* A stage pays to start, to take each byte of the state through each of its steps, and to
//! file each block. Threads share the last two.
//!
//! *Memory.* The pool reuses a block only for another of its size. So it holds each size at the
//! greatest number that it has had, until pruning has left so little that the pool is compacted.

pub(super) mod shortcut;

use super::setup::SweepSetup;
use super::state::frontier::{PerBlockSize, counts};

/// The program itself, its stacks and its small tables.
pub(crate) const BASE_BYTES: f64 = 6e6;
/// The second largest job, over the largest. With no more scratch than that, large jobs lose lanes.
pub(crate) const LEAN: f64 = 1.0 / 3.0;
/// A run this long makes one more pass, modulo a spare prime.
pub(crate) const GUARDED_SECONDS: f64 = 1200.0;
/// Measured on one core: the seconds for one byte to pass through a disk, and through a network.
pub(crate) const DISK_SECONDS: f64 = 2e-9;
pub(crate) const NETWORK_SECONDS: f64 = 5e-10;
/// The time to make one byte of plans or of the mirror's tables.
pub(crate) const TABLE_SECONDS: f64 = 1e-8;
/// A stage with fewer blocks is run by one thread.
pub(crate) const FEW_BLOCKS: usize = 1000;

/// The bytes that it takes to file a block before a stage and after it, with room to spare.
pub(crate) const ENTRY_BYTES: usize = 48;
/// The pool is compacted once pruning has left less than one part in this many.
pub(crate) const SHRUNK: usize = 8;
/// A thread takes blocks from the pool in lots of about this many counts.
pub(crate) const LOT: usize = 2048;
/// The files of a spilled state that are read at once, each by its own thread.
pub(crate) const FILES_AT_ONCE: usize = 2;
/// The files of two boundaries are open together, and a process may usually be allowed 1024.
pub(crate) const MOST_PARTITIONS: usize = 400 / FILES_AT_ONCE;

/// The size of each of the two buffers of an exchange among ranks: 2 MiB, or 64 KiB for each rank.
pub(crate) fn exchange_bytes(ranks: usize) -> usize {
    ranks * ((2 << 20) / ranks).max(64 << 10)
}

/// The seconds that one core takes for each part of a stage.
pub(crate) struct StageSpeed {
    start: f64,
    /// For one step on one byte of state.
    step: f64,
    /// For filing one block, and for each byte of its counts' width, since limbs are moved apart.
    block: f64,
    block_byte: f64,
}

impl StageSpeed {
    /// Measured on one core, for a stage that is run afresh and for one that is played from a tape.
    pub const FRESH: Self = Self { start: 2e-5, step: 3e-10, block: 1.2e-7, block_byte: 7.5e-9 };
    const REPLAYED: Self = Self { start: 1e-6, step: 1.5e-10, block: 1e-8, block_byte: 0.0 };

    pub fn seconds(&self, load: StageWork, cores: f64) -> f64 {
        let adding = load.counts * load.count_bytes * load.steps * self.step;
        let filing = load.blocks * (self.block + load.count_bytes * self.block_byte);
        let cores = if load.blocks > FEW_BLOCKS as f64 { cores } else { 1.0 };
        self.start + (adding + filing) / cores
    }
}

/// What a stage works on.
#[derive(Clone, Copy)]
pub(crate) struct StageWork {
    pub steps: f64,
    pub blocks: f64,
    pub counts: f64,
    /// The words of one count, and their bytes.
    pub planes: f64,
    pub count_bytes: f64,
}

impl StageWork {
    /// By the state that is expected after it. A count is one word, unless it has `limbs`.
    pub fn new(setup: &SweepSetup, stage: usize, word_bytes: usize, limbs: bool) -> Self {
        Self::on(&setup.expected(stage), setup, stage, word_bytes, limbs)
    }

    fn on(
        blocks: &PerBlockSize,
        setup: &SweepSetup,
        stage: usize,
        word_bytes: usize,
        limbs: bool,
    ) -> Self {
        let planes = if limbs { setup.likely_planes(stage) } else { 1 };
        Self {
            steps: setup.schedule.stages[stage].cells.len() as f64,
            blocks: blocks.iter().sum(),
            counts: counts(blocks, setup.matchings),
            planes: planes as f64,
            count_bytes: (planes * word_bytes) as f64,
        }
    }
}

/// The peaks and the totals of one pass, over all the ranks.
#[derive(Clone, Copy, Default)]
pub(crate) struct PassLoad {
    pub word_bytes: f64,
    pub most_counts: f64,
    pub most_blocks: f64,
    /// The largest state, and the words of a count in it.
    pub state_bytes: f64,
    pub planes: f64,
    pub pool_bytes: f64,
    /// The sum of all the states, each of which a disk or a network would carry once.
    pub moved_bytes: f64,
    pub seconds: f64,
    /// The seconds that a replay would save.
    pub replay_saving: f64,
}

impl PassLoad {
    /// For a pass that stops after no column, after one, and so on to the whole pass.
    pub fn by_columns(setup: &SweepSetup, word_bytes: usize, limbs: bool, cores: f64) -> Vec<Self> {
        let replayed = setup.replayed();
        // The first state is one count.
        let mut pass = Self {
            word_bytes: word_bytes as f64,
            most_counts: 1.0,
            most_blocks: 1.0,
            state_bytes: 1.0,
            planes: 1.0,
            ..Self::default()
        };
        let mut loads = vec![pass];
        let mut counts_before = 1.0;
        let mut pooled = PerBlockSize::default();
        for stage in 0..setup.stages() {
            let blocks = setup.expected(stage);
            let after = StageWork::on(&blocks, setup, stage, word_bytes, limbs);
            let bytes = after.counts * after.count_bytes;
            if bytes > pass.state_bytes {
                pass.state_bytes = bytes;
                pass.planes = after.planes;
            }
            pass.most_counts = pass.most_counts.max(after.counts);
            pass.most_blocks = pass.most_blocks.max(after.blocks);
            pass.moved_bytes += bytes;

            pooled = greater(pooled, &blocks);
            let pooled_counts = counts(&pooled, setup.matchings);
            pass.pool_bytes = pass.pool_bytes.max(pooled_counts * after.count_bytes);
            if setup.sieve(stage).prunes() && after.counts * (SHRUNK as f64) < pooled_counts {
                pooled = blocks;
            }

            let mean = StageWork { counts: (counts_before + after.counts) / 2.0, ..after };
            let seconds = StageSpeed::FRESH.seconds(mean, cores);
            pass.seconds += seconds;
            if replayed.contains(&stage) {
                pass.replay_saving += seconds - StageSpeed::REPLAYED.seconds(mean, cores);
            }
            counts_before = after.counts;
            if setup.schedule.ends_column(stage) {
                loads.push(pass);
            }
        }
        loads
    }
}

/// The forecast seconds of each stage on one core.
pub(crate) fn stage_seconds(setup: &SweepSetup, word_bytes: usize, limbs: bool) -> Vec<f64> {
    let work = (0..setup.stages()).map(|stage| StageWork::new(setup, stage, word_bytes, limbs));
    work.map(|work| StageSpeed::FRESH.seconds(work, 1.0)).collect()
}

/// The greater number of blocks of each size.
pub(crate) fn greater(a: PerBlockSize, b: &PerBlockSize) -> PerBlockSize {
    std::array::from_fn(|pairs| a[pairs].max(b[pairs]))
}

/// The counts in the largest job. Near the edges the whole state may be less than a shape admits.
pub(crate) fn largest_job(setup: &SweepSetup) -> f64 {
    let shapes = &setup.schedule.shapes;
    let mut largest_states = vec![0.0_f64; shapes.len()];
    let mut before = 1.0;
    for (stage, outline) in setup.schedule.stages.iter().enumerate() {
        let after = setup.expected_counts(stage);
        largest_states[outline.shape] = largest_states[outline.shape].max(before).max(after);
        before = after;
    }
    let jobs = shapes.iter().map(|shape| shape.largest_job(setup.matchings));
    jobs.zip(largest_states).map(|(job, state)| job.min(state)).fold(1.0, f64::max)
}

/// The time to count the covers by the same sweep, with one exact count in each block.
pub(crate) fn cover_seconds(setup: &SweepSetup, cores: f64) -> f64 {
    let loads = (0..setup.stages()).map(|stage| StageWork::new(setup, stage, 8, true));
    loads.map(|it| StageSpeed::FRESH.seconds(StageWork { counts: it.blocks, ..it }, cores)).sum()
}
