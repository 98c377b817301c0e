//! Counting: the question, the choice of method, limits and progress.

mod backtrack;
mod bitmask;
pub(crate) mod dense;
mod options;
pub(crate) mod problem;
pub(crate) mod question;
mod report;
pub(crate) mod sparse;
pub(crate) mod transfer;

pub use options::{Cancel, Method, Modulus, Options, Progress};
pub use question::{Family, Question, Subject};
pub use report::{Count, Estimate, Report};

use crate::{Error, Result};
use num_bigint::BigUint;
use std::ops::RangeInclusive;

fn unsupported<T>() -> Result<T> {
    Err(Error::Unsupported("no method answers this question".into()))
}

/// Counts on one board or graph.
pub fn count(_subject: &Subject, _question: &Question, _options: &Options) -> Result<Count> {
    unsupported()
}

/// Counts on each board of a family, and hands `each` the terms in order as they become certain.
pub fn table(
    _family: &Family,
    _terms: RangeInclusive<usize>,
    _question: &Question,
    _options: &Options,
    _each: impl FnMut(usize, BigUint) -> Result<()>,
) -> Result<Report> {
    unsupported()
}

/// What [`count`] would cost.
pub fn estimate(_subject: &Subject, _question: &Question, _options: &Options) -> Result<Estimate> {
    unsupported()
}

/// What [`table`] would cost.
pub fn estimate_table(
    _family: &Family,
    _terms: RangeInclusive<usize>,
    _question: &Question,
    _options: &Options,
) -> Result<Estimate> {
    unsupported()
}
