//! Scores on pairs of edges, and a bound on them.
//!
//! The score of a set is a sum of *factors*, each of which sees only a few edges. A vertex is a
//! factor, which scores the pair of edges that it has. The pairs that share no vertex are scored by
//! one factor for each district. A state of the sweep remembers of each unfinished factor only what
//! that factor's [`diagram`] does.
//!
//! An edge's own score may be dealt out to its factors in any way, as [`prices`] that add up to it.
//! Whatever they are, each factor scores at least its own minimum, so the sum of the minima is a
//! lower bound. What a set pays above those minima is its *excess*, which never falls as the sweep
//! goes on. So a sweep for the sets that score at most K drops each state whose excess is over K
//! less the bound. [`charges`] does that, and [`mirror`] halves the excess that is allowed early on.

mod charges;
mod diagram;
mod key;
mod mirror;
mod prices;
mod sum;
#[cfg(test)]
mod tests;

pub(super) use charges::{Charges, MIRRORED};
pub(super) use key::{LongLabelled, WideLabelled};
pub(super) use sum::Factors;
