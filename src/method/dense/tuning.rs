//! The switches of the fast paths. None changes a count, and the tests throw them all.

use super::kernel::lanes::MOST_NARROW_LANES;
use crate::method::{Mode, Role};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    /// The instruction set of the kernel.
    pub arch: pulp::Arch,
    /// The most jobs or limbs that run side by side.
    pub most_lanes: usize,
    /// The counts that a job may have however small the state is.
    pub largest_job: f64,
    /// The share of the work that the mirror is expected to save; 0 turns it off.
    pub mirror_saving: f64,
    pub prune: bool,
    /// The counts in a state below which pruning and the mirror are not worth setting up.
    pub worthwhile: f64,
    /// A period of stages is recorded if it can then be played so many times; `usize::MAX` is never.
    pub least_plays: usize,
    /// Multiplies the forecast time of a shortcut's meetings; infinity turns the shortcut off.
    pub meeting_price: f64,
    /// Takes the shortcut only if the whole sweep does not fit, for a second opinion.
    pub prefers_whole: bool,
    /// Narrows the limbs as if a stage could multiply a count by this.
    pub least_growth: u128,
    /// Residues are taken modulo primes of at most this many bits.
    pub prime_bits: u32,
    /// Makes the guard pass however short the run is.
    pub always_guard: bool,
    /// A count that is forecast to take this long says what it saves, and the halves save theirs in
    /// the spill folder.
    pub long_seconds: f64,
    /// Takes the rows in another order, for a second opinion.
    pub other_order: bool,
    /// A half first tries the narrowest word that has so many bits beyond those of its inputs.
    pub spare_bits: u8,
    /// Whether a half skips the tiles that are zero.
    pub skip_zeros: bool,
    /// The halves are paired in at least this many slices, as far as they can be.
    pub least_slices: usize,
    /// The bytes of state in a group, where memory is ample. Smaller ones leave lanes empty.
    pub group_bytes: f64,
    /// Makes the halves do a faulty machine's work.
    #[cfg(test)]
    pub fault: Option<FlippedBit>,
}

/// Where a bit flips.
#[cfg(test)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FlippedBit {
    Page,
    Scratch,
    Pairing,
}

impl Tuning {
    pub fn new(mode: &Mode) -> Self {
        Self {
            arch: pulp::Arch::new(),
            most_lanes: MOST_NARROW_LANES,
            largest_job: 5e7,
            mirror_saving: 0.4,
            prune: true,
            worthwhile: 1e5,
            least_plays: 3,
            meeting_price: 1.0,
            prefers_whole: mode.other_order || mode.role == Role::Alternative,
            least_growth: 1,
            prime_bits: 63,
            always_guard: false,
            long_seconds: 600.0,
            other_order: mode.other_order,
            spare_bits: 1,
            skip_zeros: true,
            least_slices: 1,
            group_bytes: 2e8,
            #[cfg(test)]
            fault: None,
        }
    }
}
