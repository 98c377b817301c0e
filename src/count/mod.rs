//! Counting: the question, the choice of method, limits and progress.

mod backtrack;
mod bitmask;
pub(crate) mod dense;
pub(crate) mod lower;
pub(crate) mod machine;
mod options;
pub(crate) mod problem;
pub(crate) mod question;
mod report;
pub(crate) mod sparse;
mod subject;
pub(crate) mod transfer;

pub use options::{Cancel, Method, Modulus, Options, Progress};
pub use question::Question;
pub use report::{Count, Estimate, Report};
pub use subject::{Family, Subject};

use crate::{Error, Result};
use num_bigint::BigUint;
use std::ops::RangeInclusive;

type Run = fn(&problem::Problem, &Options, problem::Emit) -> Result<Report>;

fn choose(problem: &problem::Problem, options: &Options) -> Result<(Estimate, Run)> {
    type Guess = fn(&problem::Problem, &Options) -> Result<Estimate>;
    let methods: [(Method, Guess, Run); 4] = [
        (Method::Dense, dense::estimate, dense::run),
        (Method::Sparse, sparse::estimate, sparse::run),
        (Method::Bitmask, bitmask::estimate, bitmask::run),
        (Method::Backtrack, backtrack::estimate, backtrack::run),
    ];
    let allowed = methods.into_iter().filter(|m| [m.0, Method::Auto].contains(&options.method));
    let offers = allowed.filter_map(|(_, guess, run)| Some((guess(problem, options).ok()?, run)));
    offers
        .min_by(|(a, _), (b, _)| b.fits.cmp(&a.fits).then(a.seconds.total_cmp(&b.seconds)))
        .ok_or_else(|| Error::Unsupported("no method answers this question".into()))
}

/// Counts on one board or graph.
pub fn count(subject: impl Into<Subject>, question: &Question, options: &Options) -> Result<Count> {
    let lowered = lower::problem(&subject.into(), question)?;
    let mut value = BigUint::ZERO;
    let report =
        choose(&lowered.problem, options)?.1(&lowered.problem, options, &mut |_, count| {
            value = options.reduce(count * lowered.directions);
            Ok(())
        })?;
    Ok(Count { value, report })
}

/// Counts on each board of a family, and hands `each` the terms in order as they become certain.
pub fn table(
    family: &Family,
    terms: RangeInclusive<usize>,
    question: &Question,
    options: &Options,
    mut each: impl FnMut(usize, BigUint) -> Result<()>,
) -> Result<Report> {
    let mut report = Report::default();
    for n in terms {
        let term = count(family.board(n)?, question, options)?;
        each(n, term.value)?;
        report = term.report;
    }
    Ok(report)
}

/// What [`count`] would cost.
pub fn estimate(
    subject: impl Into<Subject>,
    question: &Question,
    options: &Options,
) -> Result<Estimate> {
    Ok(choose(&lower::problem(&subject.into(), question)?.problem, options)?.0)
}

/// What [`table`] would cost.
pub fn estimate_table(
    family: &Family,
    terms: RangeInclusive<usize>,
    question: &Question,
    options: &Options,
) -> Result<Estimate> {
    estimate(family.board(*terms.end())?, question, options)
}
