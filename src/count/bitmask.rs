//! Dynamic programming over sets of vertices.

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
