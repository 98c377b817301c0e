//! Counts knight's tours exactly.

mod board;
#[doc(hidden)]
pub mod cli;
mod count;
mod error;
mod format;
mod graph;
mod primes;
mod sequence;
mod tour;

pub use board::{Board, Cell, Piece, Symmetry, Wrap};
pub use count::{
    Cancel, Count, Estimate, Family, Method, Modulus, Options, Progress, Question, Report, Subject,
    count, estimate, estimate_table, table,
};
pub use error::{Error, Result};
pub use graph::Graph;
pub use num_bigint::BigUint;
