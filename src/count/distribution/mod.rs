//! Distributions: how many of the things counted have each value of a statistic.
//!
//! The question is lowered as for a count, and [`scoring`] turns the [`statistic`] into a score for
//! each edge, or for [`pairs`] of them. A sweep then tallies the sets of edges by their scores, or
//! finds the best score alone.

mod best;
mod measure;
mod pairs;
mod scoring;
mod statistic;
mod weights;

pub(crate) use best::{BestSets, Optimal};
pub(crate) use scoring::Scorer;
pub use statistic::Statistic;
pub use weights::Weights;

use crate::{Error, Estimate, Family, Options, Question, Report, Result, Subject};
use measure::Measure;
use num_bigint::BigUint;
use std::collections::BTreeMap;
use std::ops::{ControlFlow, RangeInclusive};

/// A count, divided by the values of a statistic.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Distribution {
    /// The count of each value, reduced if the options have a modulus. Those that are 0 are left out,
    /// but for that of a least or greatest value.
    pub counts: BTreeMap<i64, BigUint>,
    /// How it was obtained.
    pub report: Report,
}

/// Counts on one board or graph, apart for each value of a statistic.
///
/// ```
/// use tourcount::{Board, Options, Question, Statistic, distribution};
///
/// let board = Board::new(4, 4)?;
/// let options = Options::default();
/// let cycles = distribution(board, &Question::cycles(), &Statistic::Length, &options)?;
/// assert_eq!(cycles.counts[&4], 4u8.into());
/// # Ok::<(), tourcount::Error>(())
/// ```
///
/// # Errors
/// As for [`count`](crate::count), or if the statistic has no meaning for this question or subject.
/// If memory or time runs out before one wanted value is proved, the error gives its bounds.
/// The options may name only the dense or the sparse method, and no checkpoint or cluster.
pub fn distribution(
    subject: impl Into<Subject>,
    question: &Question,
    statistic: &Statistic,
    options: &Options,
) -> Result<Distribution> {
    let measure = Measure::new(statistic, question, options);
    let subject = subject.into();
    let sum = measure.sum(&subject, question)?;
    let (tally, mut report) = match measure.of_tours(&subject, question)? {
        Some(found) => found,
        None => measure.race(&sum)?,
    };
    if tally.0.is_empty() && report.notes.is_empty() {
        report.notes.push("the count is 0, so no value occurs".into());
    }
    Ok(Distribution { counts: measure.by_value(tally), report })
}

/// Hands `each` the [`distribution`] on each board of a family, in order. Where the boards are
/// nested, they share their sweeps.
///
/// ```
/// use tourcount::{Family, Options, Question, Statistic, distribution_table};
///
/// let family = Family::strip(3);
/// let covers = Question::covers();
/// let options = Options::default();
/// let mut tours = Vec::new();
/// distribution_table(&family, 10..=12, &covers, &Statistic::Cycles, &options, |n, counts| {
///     tours.extend(counts.get(&1).map(|count| format!("{n} {count}")));
///     Ok(())
/// })?;
/// assert_eq!(tours, ["10 16", "12 176"]);
/// # Ok::<(), tourcount::Error>(())
/// ```
///
/// # Errors
/// As for [`distribution`], or whatever `each` returns. Weights must lie on moves of the last board.
pub fn distribution_table(
    family: &Family,
    terms: RangeInclusive<usize>,
    question: &Question,
    statistic: &Statistic,
    options: &Options,
    mut each: impl FnMut(usize, BTreeMap<i64, BigUint>) -> Result<()>,
) -> Result<Report> {
    let measure = Measure::new(statistic, question, options);
    let mut due = *terms.start();
    let report = measure.table(family, terms, question)?.run_for(&measure, &mut |n, tally, _| {
        due = n.saturating_add(1);
        each(n, measure.by_value(tally)).map(ControlFlow::Continue)
    });
    report.map_err(|why| match why {
        // It may give the bounds of one term.
        Error::Limit(why) if statistic.extreme().is_some() => {
            Error::Limit(format!("the table ends before n = {due}: {why}"))
        }
        other => other,
    })
}

/// What [`distribution`] would cost.
///
/// # Errors
/// As for [`estimate`](crate::estimate), or if the statistic has no meaning here or asks for
/// [only](Statistic::only) one value.
pub fn estimate_distribution(
    subject: impl Into<Subject>,
    question: &Question,
    statistic: &Statistic,
    options: &Options,
) -> Result<Estimate> {
    let options = options.supposed();
    let measure = Measure::new(statistic, question, &options);
    measure.check_forecast()?;
    measure.sum(&subject.into(), question)?.estimate(&measure)
}

/// What [`distribution_table`] would cost.
///
/// # Errors
/// As for [`estimate_distribution`].
pub fn estimate_distribution_table(
    family: &Family,
    terms: RangeInclusive<usize>,
    question: &Question,
    statistic: &Statistic,
    options: &Options,
) -> Result<Estimate> {
    let options = options.supposed();
    let measure = Measure::new(statistic, question, &options);
    measure.check_forecast()?;
    measure.table(family, terms, question)?.estimate_of(&measure)
}
