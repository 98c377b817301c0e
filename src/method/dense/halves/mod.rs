//! One board from its two halves. docs/internals/halves.md explains it.
//!
//! Sweep from each side up to the same frontier, the *middle*. If `L[p]` and `R[p]` are the two sweeps'
//! blocks for the pattern p, then
//!
//! ```text
//! tours = Σ_p pair(L[p], R[2 − p]).
//! ```
//!
//! Half way, counts have a few bits each, so one exact pass in narrow words does, and the state can
//! be packed. The sum falls into slices, which need only a part of the state.
//!
//! - what is summed: [`limits`], [`cut`], [`filter`];
//! - its price, and the way to fit it in memory: [`forecast`], [`segments`], [`memory`], [`slicing`];
//! - one stage, and the pairing: [`filing`], [`worker`], [`rows`], [`round`], [`stage`], [`meeting`], [`couple`];
//! - all the slices: [`run`], [`sums`], [`tally`], [`saving`], [`setup`];
//! - the way back from the middle: [`back`], [`weigh`].

mod back;
mod couple;
mod cut;
mod filing;
mod filter;
mod forecast;
mod limits;
mod meeting;
mod memory;
mod round;
mod rows;
mod run;
mod saving;
mod segments;
mod setup;
mod slicing;
mod stage;
mod sums;
mod tally;
#[cfg(test)]
mod tests;
mod weigh;
mod worker;

pub(crate) use back::{prepare_heat, prepare_sample};
pub(crate) use setup::{Halves, Portion, prepare, prepare_tally};
