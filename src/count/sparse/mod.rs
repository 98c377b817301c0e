//! The sweep over hash tables.

use super::problem::{Emit, Problem};
use crate::{Error, Estimate, Options, Report, Result};

/// What [`run`] would cost. It is quick, and allocates little however large the problem is.
pub(crate) fn estimate(_problem: &Problem, _options: &Options) -> Result<Estimate> {
    Err(Error::Unsupported("this method does not answer the question".into()))
}

/// Counts every readout of the problem.
pub(crate) fn run(_problem: &Problem, _options: &Options, _emit: Emit) -> Result<Report> {
    Err(Error::Unsupported("this method does not answer the question".into()))
}

/// Draws `samples` tours uniformly and independently, each as its places in `problem.edges`.
/// There are none if the problem has no tour.
pub(crate) fn sample(
    _problem: &Problem,
    _options: &Options,
    _samples: usize,
    _random: &mut rand_chacha::ChaCha8Rng,
) -> Result<Vec<Vec<usize>>> {
    Err(Error::Unsupported("this method does not draw tours".into()))
}
