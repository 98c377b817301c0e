//! Distributions: how many of the things counted have each value of a statistic.
//!
//! The question is lowered as for a count, and [`scoring`] turns the [`statistic`] into a score for
//! each edge, or for [`pairs`] of them. A sweep then tallies the sets of edges by their scores, or
//! finds the best score alone.

mod best;
mod pairs;
mod scoring;
mod statistic;
mod weights;

pub(crate) use best::{BestSets, Optimal};
pub(crate) use scoring::Scorer;
pub use statistic::Statistic;
pub use weights::Weights;

use super::sum::{Quantity, Sum};
use super::{Purpose, Table};
use crate::method::{Best, By, Goal, Histogram, PlainCount};
use crate::{Error, Estimate, Family, Method, Options, Place, Question, Report, Result, Subject};
use num_bigint::{BigInt, BigUint};
use std::collections::BTreeMap;
use std::ops::{ControlFlow, RangeInclusive};
use std::time::Duration;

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

/// A statistic of what a question counts.
struct Measure<'a> {
    statistic: &'a Statistic,
    by: By,
    best: Option<Best>,
    offset: i64,
    /// The caller's options, and those that the sweeps get.
    options: &'a Options,
    sweeping: Options,
}

impl<'a> Measure<'a> {
    fn new(statistic: &'a Statistic, question: &Question, options: &'a Options) -> Self {
        let by = if *statistic.whole() == Statistic::Cycles { By::Cycles } else { By::Score };
        let offset = statistic.offset(question);
        let best = statistic.extreme().map(|extreme| Best { by, extreme, offset });
        let mut sweeping = options.clone();
        sweeping.modulus.take_if(|_| best.is_some());
        Self { statistic, by, best, offset, options, sweeping }
    }

    /// The count of each value, from that of each score.
    fn by_value(&self, Histogram(tally): Histogram) -> BTreeMap<i64, BigUint> {
        let entry = |(score, count)| (score + self.offset, self.options.reduce(count));
        tally.into_iter().map(entry).collect()
    }

    fn sum<'s>(&'s self, subject: &'s Subject, question: &Question) -> Result<Sum<'s>> {
        self.statistic.check(subject, question, self.options)?;
        Sum::new(subject, question, Purpose::Answer, &self.sweeping)?.posed_for(self)
    }

    /// The longest paths or cycles are the tours if there are any, and those are far cheaper to count.
    fn of_tours(
        &self,
        subject: &Subject,
        question: &Question,
    ) -> Result<Option<(Histogram, Report)>> {
        let Some(tours) = self.statistic.spanning(subject, question) else { return Ok(None) };
        let sum = Sum::new(subject, &tours, Purpose::Answer, &self.sweeping)?;
        if sum.admitted(&PlainCount).is_err() {
            return Ok(None);
        }
        let (count, report) = sum.run(&PlainCount)?;
        let score = subject.size() as i64 - self.offset;
        Ok((count != BigUint::ZERO).then(|| (Histogram::from_iter([(score, count)]), report)))
    }

    /// A bound may prune too little. So where the dense sweep can give the whole distribution, the
    /// search for one value gets only as long as that would take.
    fn race(&self, sum: &Sum) -> Result<(Histogram, Report)> {
        /// A search that ends in this time has cost less than pricing the dense sweep may.
        const BRIEF: Duration = Duration::from_secs(1);
        let Options { method, double_check, ref context, .. } = self.sweeping;
        let is_free = method == Method::Auto && !double_check && context.timeout.is_none();
        if self.best.is_none() || self.statistic.is_geometric() || !is_free {
            return sum.run(self);
        }
        let with = |options: Options| {
            Sum::new(sum.subject, &sum.question, Purpose::Answer, &options)?
                .posed_for(self)?
                .run(self)
        };
        let within = |time| match with(self.sweeping.clone().timeout(time)) {
            Err(Error::Limit(_)) => None,
            outcome => Some(outcome),
        };
        if let Some(outcome) = within(BRIEF) {
            return outcome;
        }
        let dense = self.sweeping.clone().method(Method::Dense);
        let cost = Sum::new(sum.subject, &sum.question, Purpose::Answer, &dense)?
            .posed_for(self)?
            .estimate(self);
        match cost
            .ok()
            .filter(|cost| cost.fits)
            .and_then(|cost| Duration::try_from_secs_f64(cost.seconds).ok())
        {
            Some(time) => within(time).unwrap_or_else(|| with(dense)),
            None => sum.run(self),
        }
    }

    fn table<'s>(
        &'s self,
        family: &'s Family,
        terms: RangeInclusive<usize>,
        question: &'s Question,
    ) -> Result<Table<'s>> {
        let last = *terms.end();
        let table = Table::new(family, terms, question, &self.sweeping)?;
        self.statistic.check(&family.subject(last)?, question, self.options)?;
        // A cell that is counted from the last column is another vertex in each readout, and so is
        // the seam of a band.
        let mut places = Vec::from_iter(question.places());
        if let Statistic::Weight(weights) = self.statistic.whole() {
            places.extend(weights.places());
        }
        let is_far = |place: &Place| place.spot(usize::MAX).is_some_and(|spot| spot.far);
        let is_nested = !places.iter().any(is_far) && !family.wrap.cols();
        let is_shared = is_nested && (self.best.is_none() || self.is_worth_sharing(&table, last));
        Ok(if is_shared { table } else { table.one_by_one() })
    }

    /// Whether the best values of a table should come from one sweep, which has no bound. The bound
    /// of a single board prunes less the longer that is, so it serves a few short ones best.
    fn is_worth_sharing(&self, table: &Table, terms: usize) -> bool {
        /// One sweep may take this long for each term, times the number of terms.
        const SECONDS: f64 = 0.05;
        let affordable = SECONDS * (terms as f64).powi(2);
        table.estimate_of(self).is_ok_and(|cost| cost.fits && cost.seconds <= affordable)
    }

    /// The work for one value depends on how near the bound comes to it, which only the work shows.
    fn check_forecast(&self) -> Result<()> {
        let Some(Best { extreme, .. }) = self.best else { return Ok(()) };
        Err(Error::Unsupported(format!(
            "there is no forecast for `{extreme}`, whose cost shows only as its bounds close in; \
             start the count with a `timeout`, or drop `{extreme}` to price the whole distribution"
        )))
    }
}

impl Quantity for Measure<'_> {
    type Answer = Histogram;

    fn goal(&self) -> &dyn Goal<Histogram> {
        match &self.best {
            Some(best) => best,
            None => &self.by,
        }
    }

    fn pose(&self, sum: &mut Sum) -> Result<()> {
        sum.parts = scoring::parts(sum, self.statistic)?;
        Ok(())
    }

    /// Every tour in a part is one that is asked for, so the best of the parts' values is the best.
    fn trim(&self, sums: &mut BTreeMap<i64, BigInt>) {
        if let Some(Best { extreme, .. }) = self.best {
            let best = sums.keys().copied().min_by_key(|value| extreme.sign() * value);
            sums.retain(|&value, _| Some(value) == best);
        }
    }

    fn split(tally: Histogram) -> BTreeMap<i64, BigUint> {
        tally.0
    }

    fn join(counts: BTreeMap<i64, BigUint>) -> Histogram {
        counts.into_iter().collect()
    }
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
    let (tally, report) = match measure.of_tours(&subject, question)? {
        Some(found) => found,
        None => measure.race(&sum)?,
    };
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
    measure.table(family, terms, question)?.run_for(&measure, &mut |n, tally, _| {
        each(n, measure.by_value(tally)).map(ControlFlow::Continue)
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
