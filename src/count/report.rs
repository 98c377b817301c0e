//! What a count is expected to cost, and what it did cost.

use super::Method;
use num_bigint::BigUint;

/// What a count is expected to cost.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Estimate {
    /// The method that would run.
    pub method: Method,
    /// How many times it would sweep the board.
    pub passes: usize,
    /// The most counts held at once.
    pub states: f64,
    /// The peak memory.
    pub memory_bytes: u64,
    /// The peak use of disk.
    pub disk_bytes: u64,
    /// A rough time.
    pub seconds: f64,
    /// Whether it fits in the memory allowed.
    pub fits: bool,
}

/// How a count was obtained.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The method that ran.
    pub method: Method,
    /// How many times it swept the board.
    pub passes: usize,
    /// The most counts held at once.
    pub states: u64,
    /// The additions made, or the nodes searched.
    pub additions: u64,
    /// The most bytes that the method held.
    pub memory_bytes: u64,
    /// The wall time.
    pub seconds: f64,
    /// The redundant checks that passed, in words.
    pub checks: Vec<String>,
    /// Anything else that the user should be told.
    pub notes: Vec<String>,
}

/// A count and its provenance.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Count {
    /// The number, reduced if the options have a modulus.
    pub value: BigUint,
    /// How it was obtained.
    pub report: Report,
}
