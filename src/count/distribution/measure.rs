//! A statistic as a quantity that parts add up to, with all its values or only the best.

use super::scoring;
use super::statistic::Statistic;
use crate::count::part::Purpose;
use crate::count::sum::{Quantity, Sum};
use crate::count::table::Table;
use crate::method::{Best, By, Goal, Histogram, PlainCount};
use crate::{Error, Family, Method, Options, Place, Question, Report, Result, Subject};
use num_bigint::{BigInt, BigUint};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

/// A statistic of what a question counts.
pub(super) struct Measure<'a> {
    statistic: &'a Statistic,
    by: By,
    best: Option<Best>,
    /// Whether a part may hold tours that are not asked for, which another part takes away.
    overcounts: bool,
    offset: i64,
    /// The caller's options, and those that the sweeps get.
    options: &'a Options,
    sweeping: Options,
}

impl<'a> Measure<'a> {
    pub fn new(statistic: &'a Statistic, question: &Question, options: &'a Options) -> Self {
        let by = if *statistic.whole() == Statistic::Cycles { By::Cycles } else { By::Score };
        let offset = statistic.offset(question);
        let best = statistic.extreme().map(|extreme| Best { by, extreme, offset });
        let mut sweeping = options.clone();
        sweeping.modulus.take_if(|_| best.is_some());
        Self { statistic, by, best, overcounts: question.has_sets(), offset, options, sweeping }
    }

    /// The count of each value, from that of each score.
    pub fn by_value(&self, Histogram(tally): Histogram) -> BTreeMap<i64, BigUint> {
        let entry = |(score, count)| (score + self.offset, self.options.reduce(count));
        tally.into_iter().map(entry).collect()
    }

    pub fn sum<'s>(&'s self, subject: &'s Subject, question: &Question) -> Result<Sum<'s>> {
        self.statistic.check(subject, question, self.options)?;
        Sum::new(subject, question, Purpose::Answer, &self.sweeping)?.posed_for(self)
    }

    /// The longest paths or cycles are the tours if there are any, and those are far cheaper to count.
    pub fn of_tours(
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

    /// A bound may prune too little. So where the halves or the dense sweep can give the whole
    /// distribution, the search for one value gets only as long as that would take.
    pub fn race(&self, sum: &Sum) -> Result<(Histogram, Report)> {
        /// A search that ends in this time has cost less than pricing those two may.
        const BRIEF: Duration = Duration::from_secs(1);
        let Options { method, double_check, ref context, .. } = self.sweeping;
        let is_free = method == Method::Auto && !double_check && context.timeout.is_none();
        if self.best.is_none() || self.overcounts || self.statistic.is_geometric() || !is_free {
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
        let time_by = |method| {
            let options = self.sweeping.clone().method(method);
            let whole = Sum::new(sum.subject, &sum.question, Purpose::Answer, &options).ok()?;
            let cost = whole.posed_for(self).ok()?.estimate(self).ok().filter(|cost| cost.fits)?;
            Some((Duration::try_from_secs_f64(cost.seconds).ok()?, method))
        };
        let ways = [Method::Halves, Method::Dense].into_iter().filter_map(time_by);
        match ways.min_by_key(|&(time, _)| time) {
            Some((time, method)) => {
                let whole = || match with(self.sweeping.clone().method(method)) {
                    // Its counts have proved too long for it.
                    Err(Error::Limit(_)) => sum.run(self),
                    outcome => outcome,
                };
                within(time).unwrap_or_else(whole)
            }
            None => sum.run(self),
        }
    }

    pub fn table<'s>(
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
    fn is_worth_sharing(&self, table: &Table, last: usize) -> bool {
        /// One sweep may take this long times the square of the last n.
        const SECONDS: f64 = 0.05;
        let affordable = SECONDS * (last as f64).powi(2);
        table.estimate_of(self).is_ok_and(|cost| cost.fits && cost.seconds <= affordable)
    }

    /// The work for one value depends on how near the bound comes to it, which only the work shows.
    pub fn check_forecast(&self) -> Result<()> {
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
            Some(best) if !self.overcounts => best,
            _ => &self.by,
        }
    }

    fn pose(&self, sum: &mut Sum) -> Result<()> {
        sum.parts = scoring::parts(sum, self.statistic)?;
        Ok(())
    }

    /// Where a part gives only its best value, each of its tours is one that is asked for. So the
    /// best value that is left in the sum is the best.
    fn trim(&self, sums: &mut BTreeMap<i64, BigInt>) {
        if let Some(Best { extreme, .. }) = self.best {
            sums.retain(|_, sum| *sum != BigInt::ZERO);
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
