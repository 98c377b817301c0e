//! Counts knight's tours exactly, and Hamiltonian cycles and paths in other graphs.
//!
//! [`count`] takes three things: where ([`Board`] or [`Graph`]), what ([`Question`]) and how
//! ([`Options`]).
//!
//! ```
//! use tourcount::{Board, Options, Question, count};
//!
//! let board = Board::new(6, 6)?;
//! let options = Options::default();
//! assert_eq!(count(&board, &Question::closed(), &options)?.to_string(), "9862");
//! assert_eq!(count(&board, &Question::closed().distinct(), &options)?.to_string(), "1245");
//! # Ok::<(), tourcount::Error>(())
//! ```
//!
//! [`table`] counts on a [`Family`] of boards, from one sweep where it can. [`estimate`] and
//! [`estimate_table`] say what either would cost. A count that cannot fit in the memory allowed is
//! an [`Error`], and nothing here prints.
//!
//! [`distribution`] and [`distribution_table`] divide a count by the values of a [`Statistic`].
//!
//! [`tour`] finds, lists and judges single tours. [`sequence`] derives recurrences and checks terms.
//! [`mod@format`] reads and writes files, and [`request`] is for front ends, which take a user's own
//! words. The default feature `cli` adds only the program.

#![deny(unsafe_code)]
#![warn(missing_docs)]

mod arith;
mod base;
mod board;
mod count;
pub mod format;
mod graph;
mod method;
mod problem;
pub mod request;
pub mod sequence;
mod series;
pub mod tour;

pub use arith::Modulus;
pub use base::{Bounds, Cancel, Error, Extreme, Progress, Result, Setting};
pub use board::{Board, Cell, Piece, Symmetry, Wrap};
pub use count::{Advice, advise};
pub use count::{
    Combined, Gap, Grid, GridEntry, GridReport, Share, combine, combine_with, share, share_table,
};
pub use count::{Distribution, Statistic, Weights, distribution, distribution_table};
pub use count::{
    Family, Options, Place, Question, Region, Subject, approximate, count, estimate,
    estimate_table, table,
};
pub use count::{Heat, heat};
pub use count::{estimate_distribution, estimate_distribution_table};
pub use graph::{Graph, Lattice};
pub use method::{Approximation, Count, Estimate, Method, Report};
pub use num_bigint::BigUint;

/// Runs the examples of the manual's page on the library.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
