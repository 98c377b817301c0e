//! The model of what a [shortcut](Shortcut) adds to the columns that it sweeps.
//!
//! *Time.* A far half costs a fixed number of columns of its own state. A product reads both of its
//! factors, and multiplies each limb of one by each limb of the other.
//!
//! *Memory.* The completions by every far half are taken to be held until the sweep ends.

use super::{ENTRY_BYTES, FEW_BLOCKS, StageSpeed, StageWork, TABLE_SECONDS, stage_seconds};
use crate::method::dense::schedule::shortcut::{Meeting, Shortcut};
use crate::method::dense::setup::{SweepSetup, planes_for};

/// The bytes of the lists that pair a far half, for each of its blocks. A state that meets its own image
/// has half the couples, and the room of the lists that its stages no longer need.
pub(crate) const COUPLE_BYTES: usize = 80;
pub(crate) const OWN_COUPLE_BYTES: usize = 32;

/// What one meeting of a shortcut adds to a pass.
struct MeetingLoad {
    /// The seconds to make the far half and its completions, and for each product with them.
    first_seconds: f64,
    product_seconds: f64,
    /// The bytes that are kept for the products, and those that are needed only at first.
    kept_bytes: f64,
    passing_bytes: f64,
}

impl MeetingLoad {
    /// A far half and its completions take as long as so many columns of the sweep, and a state's
    /// whole meeting with its own image so many. Measured at widths 7 and 8.
    const FAR_HALF_COLUMNS: f64 = 2.2;
    const OWN_IMAGE_COLUMNS: f64 = 0.9;
    /// The seconds to set out, however narrow the strip is.
    const START: f64 = 5e-4;
    /// A product with the store takes so many seconds to start, to read a byte, to multiply two words,
    /// to find a block, and to add up a product of two of its limbs.
    const PRODUCT_START: f64 = 3e-5;
    const BYTE: f64 = 1.5e-10;
    const WORDS: f64 = 4e-10;
    const BLOCK: f64 = 5e-8;
    const LIMBS: f64 = 5e-9;
    /// The pool of a far half, over the state that it is copied from.
    const SWELLING: f64 = 1.15;
    /// A far half's counts have about this many bits more than that state's.
    const INNER_BITS: f32 = 4.0;

    fn new(
        setup: &SweepSetup,
        shortcut: &Shortcut,
        meeting: &Meeting,
        weights: PassWeights,
        cores: f64,
    ) -> Self {
        let PassWeights { word_bytes, limbs, replayed } = weights;
        let strip = &shortcut.strip;
        let work = |stage| StageWork::new(setup, stage, word_bytes, limbs);
        let stage = strip.last_stage(meeting.far);
        let planes = if limbs { planes_for(setup.bits[stage] + Self::INNER_BITS) } else { 1 };
        let count_bytes = (planes * word_bytes) as f64;
        let far = StageWork { planes: planes as f64, count_bytes, ..work(stage) };
        let mut column = 0.0;
        let mut start = Self::START;
        for next in stage + 1..=strip.last_stage(meeting.far + 1) {
            let steps = work(next).steps;
            column += StageSpeed::FRESH.seconds(StageWork { steps, ..far }, cores);
            // The inner stages need plans, much like those of the column.
            start += setup.schedule.shape(next).plan_bytes() * TABLE_SECONDS / cores;
        }
        let price = setup.tuning.meeting_price;
        if meeting.is_own_image {
            let further_planes = far.planes - work(stage).planes;
            return Self {
                first_seconds: price * (start + Self::OWN_IMAGE_COLUMNS * column),
                product_seconds: 0.0,
                kept_bytes: Self::SWELLING * far.counts * further_planes * word_bytes as f64,
                passing_bytes: far.blocks * OWN_COUPLE_BYTES as f64,
            };
        }

        let near = work(strip.last_stage(meeting.nears[meeting.nears.len() / 2]));
        let reading = (far.counts * far.count_bytes + near.counts * near.count_bytes) * Self::BYTE;
        let limb_pairs = far.planes * near.planes;
        let multiplying = far.counts * limb_pairs * Self::WORDS;
        let finding = near.blocks * Self::BLOCK + far.blocks * limb_pairs * Self::LIMBS;
        let cores = if near.blocks > FEW_BLOCKS as f64 { cores } else { 1.0 };
        let product_seconds = if replayed {
            StageSpeed::REPLAYED.seconds(StageWork { steps: 1.0, blocks: 0.0, ..near }, cores)
        } else {
            Self::PRODUCT_START + (reading + multiplying + finding) / cores
        };
        // A replay has the completions once more for each column of its period, which is often two.
        let copies = Self::SWELLING + if replayed { 2.0 } else { 0.0 };
        Self {
            first_seconds: price * (start + Self::FAR_HALF_COLUMNS * column),
            product_seconds: price * product_seconds,
            kept_bytes: copies * far.counts * far.count_bytes
                + far.blocks * ENTRY_BYTES as f64 / 2.0,
            passing_bytes: far.blocks * COUPLE_BYTES as f64,
        }
    }
}

/// How a pass holds its counts.
#[derive(Clone, Copy)]
pub(crate) struct PassWeights {
    pub word_bytes: usize,
    pub limbs: bool,
    /// Whether its steady stages are replayed.
    pub replayed: bool,
}

/// The seconds and the bytes that a shortcut's meetings add to a pass.
pub(crate) fn meetings(
    setup: &SweepSetup,
    shortcut: &Shortcut,
    weights: PassWeights,
    cores: f64,
) -> (f64, f64) {
    let mut seconds = 0.0;
    let mut kept_bytes = 0.0;
    let mut passing_bytes = 0.0_f64;
    for meeting in &shortcut.meetings {
        let load = MeetingLoad::new(setup, shortcut, meeting, weights, cores);
        seconds += load.first_seconds + load.product_seconds * meeting.nears.len() as f64;
        kept_bytes += load.kept_bytes;
        passing_bytes = passing_bytes.max(load.passing_bytes);
    }
    (seconds, kept_bytes + passing_bytes)
}

/// A far half and its completions make about as many counts as so many states, and a state's meeting
/// with its own image so many.
const FAR_HALF_STATES: f64 = 3.0;
pub(crate) const OWN_IMAGE_STATES: f64 = 2.0;

/// The forecast seconds of each part of a pass on one core, by which its progress is measured.
pub(crate) struct PassSeconds {
    /// Each stage that is run, with the far halves and the products that follow it.
    pub stages: Vec<f64>,
    /// The stage after which each far half is made.
    far_halves: Vec<usize>,
    pub own_image: f64,
}

impl PassSeconds {
    pub fn new(setup: &SweepSetup, shortcut: Option<&Shortcut>, weights: PassWeights) -> Self {
        let stages = stage_seconds(setup, weights.word_bytes, weights.limbs);
        let mut all = Self { stages, far_halves: Vec::new(), own_image: 0.0 };
        let Some(shortcut) = shortcut else { return all };
        all.stages.truncate(shortcut.last_stage() + 1);
        for meeting in &shortcut.meetings {
            let load = MeetingLoad::new(setup, shortcut, meeting, weights, 1.0);
            if meeting.is_own_image {
                all.own_image = load.first_seconds;
                continue;
            }
            let stage = shortcut.strip.last_stage(meeting.far);
            all.far_halves.push(stage);
            all.stages[stage] += load.first_seconds;
            for &near in &meeting.nears {
                all.stages[shortcut.strip.last_stage(near)] += load.product_seconds;
            }
        }
        all
    }

    pub fn total(&self) -> f64 {
        self.stages.iter().sum::<f64>() + self.own_image
    }

    /// The counts that a stage makes, with the far halves that follow it.
    pub fn counts(&self, setup: &SweepSetup, stage: usize) -> f64 {
        let far_halves = self.far_halves.iter().filter(|&&far| far == stage).count();
        setup.expected_counts(stage) * (1.0 + FAR_HALF_STATES * far_halves as f64)
    }
}
