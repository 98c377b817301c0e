//! Narrow strips: the transfer matrix written out once, and proved recurrences.

use crate::{Error, Estimate, Family, Options, Question, Report, Result};
use num_bigint::BigUint;
use std::ops::RangeInclusive;

/// What [`run`] would cost: by the matrix for `Method::Sparse`, by a jump for
/// `Method::Recurrence`, and by the quicker for `Method::Auto`. It builds no graph of the whole
/// strip, and returns `Error::Unsupported` at once for a wide strip or an unsuitable question.
pub(crate) fn estimate(
    _family: &Family,
    _terms: RangeInclusive<usize>,
    _question: &Question,
    _options: &Options,
) -> Result<Estimate> {
    Err(Error::Unsupported("this method does not answer the question".into()))
}

/// Hands `each` the final answer for every n in `terms`, in order.
pub(crate) fn run(
    _family: &Family,
    _terms: RangeInclusive<usize>,
    _question: &Question,
    _options: &Options,
    _each: &mut dyn FnMut(usize, BigUint) -> Result<()>,
) -> Result<Report> {
    Err(Error::Unsupported("this method does not answer the question".into()))
}
