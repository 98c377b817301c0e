//! Counting: the question, the choice of method, limits and progress.
//!
//! A question on one subject becomes a weighted `sum` of `part`s, with one part unless symmetry
//! comes into it. A part is `lower`ed to a problem, which is all that a method sees. `choose` has
//! the methods prepare their setups and keeps the one with the best `price`. That is admitted and
//! run, and `confirm` sets a second opinion against it. A `table` gets many terms from one part
//! where it can. A `distribution`, `heat` and `sampling` take the same path with another goal.

mod advice;
mod approximate;
mod choose;
mod cluster;
mod confirm;
mod covers;
mod distribution;
pub(crate) mod ends;
mod family;
mod grid;
mod guards;
mod heat;
mod listing;
pub(crate) mod lower;
mod options;
mod part;
mod place;
mod price;
pub(crate) mod question;
mod sampling;
pub(crate) mod share;
pub(crate) mod slices;
mod subject;
mod sum;
mod table;

pub use advice::{Advice, advise};
pub use approximate::approximate;
pub(crate) use distribution::{BestSets, Optimal, Scorer};
pub use distribution::{Distribution, Statistic, Weights, distribution, distribution_table};
pub use distribution::{estimate_distribution, estimate_distribution_table};
pub use ends::Region;
pub use family::Family;
pub use grid::{Gap, Grid, GridEntry, GridReport};
pub use heat::{Heat, heat};
pub use options::Options;
pub use place::Place;
pub use question::Question;
pub(crate) use sampling::Sampling;
pub use share::{Combined, Share, combine, combine_with, share, share_table};
pub use subject::Subject;
pub(crate) use table::Table;

use crate::method::PlainCount;
use crate::{Count, Estimate, Report, Result};
use num_bigint::BigUint;
pub(crate) use part::Purpose;
use std::ops::{ControlFlow, RangeInclusive};
use sum::Sum;

/// Counts on one board or graph.
///
/// ```
/// use tourcount::{Board, Graph, Options, Question, count};
///
/// let options = Options::default();
/// let tours = count(Board::new(6, 6)?, &Question::closed(), &options)?;
/// assert_eq!(tours.value, 9862u32.into());
/// let paths = count(Graph::petersen(), &Question::open(), &options)?;
/// assert_eq!(paths.value, 120u32.into());
/// # Ok::<(), tourcount::Error>(())
/// ```
///
/// # Errors
/// If the question has no meaning on this subject, the method does not answer it, it is beyond
/// the memory allowed or another limit, a double check fails, or the count is cancelled.
pub fn count(subject: impl Into<Subject>, question: &Question, options: &Options) -> Result<Count> {
    let (value, report) =
        Sum::new(&subject.into(), question, Purpose::Answer, options)?.run(&PlainCount)?;
    Ok(Count { value, report })
}

/// Counts on each board of a family, and hands `each` the terms in order as they become certain.
///
/// Where the boards are nested, one sweep gives all the terms. A board that lacks the question's
/// start or end cell, or a move that must be used, counts 0. [`Grid::count`] also tells the method of each term, and can stop
/// early.
///
/// ```
/// use tourcount::{Family, Options, Question, table};
///
/// let mut terms = Vec::new();
/// table(&Family::strip(3).step(2), 4..=7, &Question::closed(), &Options::default(), |n, count| {
///     terms.push(format!("{n} {count}"));
///     Ok(())
/// })?;
/// assert_eq!(terms, ["4 0", "5 16", "6 176", "7 1536"]);
/// # Ok::<(), tourcount::Error>(())
/// ```
///
/// # Errors
/// As for [`count`], or whatever `each` returns. A table whose last terms are beyond a limit is
/// refused before the first is counted.
pub fn table(
    family: &Family,
    terms: RangeInclusive<usize>,
    question: &Question,
    options: &Options,
    mut each: impl FnMut(usize, BigUint) -> Result<()>,
) -> Result<Report> {
    Table::new(family, terms, question, options)?
        .run(&mut |n, value, _| each(n, value).map(ControlFlow::Continue))
}

/// What [`count`] would cost. A count that does not fit in memory has an estimate too.
///
/// ```
/// use tourcount::{Board, Options, Question, estimate};
///
/// let cost = estimate(Board::new(12, 12)?, &Question::closed(), &Options::default())?;
/// assert!(!cost.fits);
/// # Ok::<(), tourcount::Error>(())
/// ```
///
/// # Errors
/// If the question has no meaning on this subject, the method does not answer it, or the subject
/// is beyond a limit on size.
pub fn estimate(
    subject: impl Into<Subject>,
    question: &Question,
    options: &Options,
) -> Result<Estimate> {
    Sum::new(&subject.into(), question, Purpose::Answer, &options.supposed())?.estimate(&PlainCount)
}

/// What [`table`] would cost.
///
/// # Errors
/// As for [`estimate`].
pub fn estimate_table(
    family: &Family,
    terms: RangeInclusive<usize>,
    question: &Question,
    options: &Options,
) -> Result<Estimate> {
    Table::new(family, terms, question, &options.supposed())?.estimate()
}
