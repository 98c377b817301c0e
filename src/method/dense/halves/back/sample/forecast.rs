//! What the plain sweep of a half holds, and how long it takes.

use crate::method::dense::halves::forecast::HalfSetup;
use crate::method::dense::state::frontier::counts;

/// What a block takes beyond its counts, at most.
const BLOCK_BYTES: f64 = 90.0;
/// The large blocks hold counts far below the largest: by this many bits for each doubling of the
/// counts in the state.
const DILUTION: f64 = 0.4;
/// A block's words are rounded up to 1, 2, 4 or 8 bytes, and hold its largest count. So the mean
/// word is taken to have this many bytes, and one more for each so many bits.
const LEAST_WORD_BYTES: f64 = 0.7;
const BITS_PER_BYTE: f64 = 6.0;
/// Measured on one core: the seconds for a step on one count, and on one block.
const COUNT_SECONDS: f64 = 2.5e-9;
const BLOCK_SECONDS: f64 = 2e-7;

/// A forecast for the state after a stage, and for the time that it takes to make it.
#[derive(Clone, Copy)]
pub(super) struct StageLoad {
    pub bytes: f64,
    pub seconds: f64,
}

pub(super) fn loads(half: &HalfSetup) -> Vec<StageLoad> {
    let mut loads = Vec::new();
    let mut step_seconds_before = 0.0;
    for stage in 0..half.setup.stages() {
        let expected = half.setup.expected(stage);
        let counts = counts(&expected, true);
        let blocks = expected.iter().sum::<f64>();
        let bits = f64::from(half.setup.bits[stage]) - DILUTION * counts.max(1.0).log2();
        let word_bytes = (LEAST_WORD_BYTES + bits / BITS_PER_BYTE).clamp(1.0, 8.0);
        let step_seconds = counts * COUNT_SECONDS + blocks * BLOCK_SECONDS;
        let steps = half.setup.schedule.shape(stage).steps.len() as f64;
        loads.push(StageLoad {
            bytes: counts * word_bytes + blocks * BLOCK_BYTES,
            seconds: steps * (step_seconds + step_seconds_before) / 2.0,
        });
        step_seconds_before = step_seconds;
    }
    loads
}
