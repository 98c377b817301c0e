//! A table: which terms come from one sweep, and which are counted one by one.
//!
//! The boards of a strip are nested, so a sweep along the longest passes the end of every other.
//! That fails for squares, folded boards and sets of ends, and it is wasteful where even the longest
//! board is better swept the other way round. If cells are given at both ends of the strip, or its
//! ends are joined, only a transfer matrix can follow the far end.

use super::lower::{obstacle, strip};
use super::part::{Nest, Part, Purpose};
use super::sum::{Quantity, Sum, conventions};
use crate::method::PlainCount;
use crate::{Error, Estimate, Family, Method, Options, Question, Report, Result, Subject};
use num_bigint::BigUint;
use std::ops::{ControlFlow, Range, RangeInclusive};
use std::time::Instant;

/// Takes each term: its n, its value and the method that counted it. After a break the table ends
/// with its report.
pub(crate) type EachTerm<'a, A = BigUint> =
    &'a mut dyn FnMut(usize, A, Method) -> Result<ControlFlow<()>>;

/// A table that is yet to be counted.
pub(crate) struct Table<'a> {
    family: &'a Family,
    all: RangeInclusive<usize>,
    question: &'a Question,
    purpose: Purpose,
    options: &'a Options,
    /// The terms that one sweep gives, and the last of their boards.
    nested: Option<(RangeInclusive<usize>, Subject)>,
}

impl<'a> Table<'a> {
    pub fn new(
        family: &'a Family,
        all: RangeInclusive<usize>,
        question: &'a Question,
        options: &'a Options,
    ) -> Result<Self> {
        let first = *all.start();
        let last = *all.end();
        if first > last {
            return Err(Error::Invalid(format!(
                "the table is empty: it would run from term {first} to term {last}"
            )));
        }
        question.without_ends().check(&family.subject(first)?)?;
        // The ends need only fit one board, and by antidiagonals or rows the last may be a thin one.
        let fits = |n| question.check_term(&family.subject(n)?);
        let mut fit = fits(last);
        for n in family.dearest(all.clone()) {
            fit = fit.or_else(|_| fits(n));
        }
        fit?;
        let mut table =
            Self { family, all, question, purpose: Purpose::Answer, options, nested: None };
        if let Some(nested) = table.nested_range() {
            let longest = family.subject(*nested.end())?;
            table.nested = Some((nested, longest));
        }
        let has_far_end = family.wrap.cols() || !strip::given_columns(question).contains(&0);
        if table.nested.is_some() && (has_far_end || !table.is_lengthwise(last)) {
            table.keep_nest_if_it_pays();
        }
        Ok(table)
    }

    /// Counts one by one, unless the nested boards can be counted, and sooner.
    fn keep_nest_if_it_pays(&mut self) {
        /// A count this quick is not worth another estimate.
        const QUICK_SECONDS: f64 = 0.1;
        let seconds =
            |table: &Self| table.estimate().ok().filter(|cost| cost.fits).map(|cost| cost.seconds);
        let Some(together) = seconds(self) else {
            self.nested = None;
            return;
        };
        if together > QUICK_SECONDS {
            let nested = self.nested.take();
            self.nested = nested.filter(|_| seconds(self).is_none_or(|apart| together < apart));
        }
    }

    pub fn wanted_for(self, purpose: Purpose) -> Self {
        Self { purpose, ..self }
    }

    fn nested_range(&self) -> Option<RangeInclusive<usize>> {
        self.family
            .height()
            .filter(|_| !self.question.by_symmetry() && !self.question.has_summands())?;
        let (mut first, mut last) = self.all.clone().into_inner();
        // The sweep need not reach a last board that its colours rule out.
        let is_zero = |n| {
            let board = self.family.board(n);
            board.is_ok_and(|board| obstacle::by_chequering(&board, self.question).is_some())
        };
        if self.options.method == Method::Auto && is_zero(last) {
            last = last.checked_sub(1).filter(|&n| !is_zero(n))?;
        }
        // Nor one on which the cycles or paths are tours, which are far cheaper to count.
        if self.asks_for_tours(last) {
            last = last.checked_sub(1)?;
        }
        first = first.max(strip::first_term(self.family, self.question));
        // The shape of a column of a lattice is unknown, so there the estimates decide.
        let may_pay = self.is_lengthwise(last) || self.family.rows().is_none();
        (first <= last && may_pay).then_some(first..=last)
    }

    /// Whether it asks for a least length that is the number of cells in term `n` of a strip.
    fn asks_for_tours(&self, n: usize) -> bool {
        let cells = || self.family.size(n as i128).ok()?.checked_mul(self.family.height()?);
        self.question.kind.lengths().is_some_and(|lengths| cells() == Some(lengths.least))
    }

    /// Whether term `n` of a strip is to be swept along its columns, and not the other way round.
    fn is_lengthwise(&self, n: usize) -> bool {
        // Swept the other way round, wrapped rows double the frontier.
        let columns = self.family.size(n as i128).unwrap_or(0);
        let across = columns.saturating_mul(if self.family.wrap.rows() { 2 } else { 1 });
        self.family.height().is_some_and(|rows| across >= rows)
            || matches!(self.options.method, Method::Matrix | Method::Recurrence)
    }

    /// The same table, with each term counted by itself.
    pub(super) fn one_by_one(self) -> Self {
        Self { nested: None, ..self }
    }

    fn nested_sum(&self, quantity: &impl Quantity) -> Result<Option<Sum<'_>>> {
        let Some((terms, longest)) = &self.nested else { return Ok(None) };
        let family = self.family.unshifted();
        let term = |&n: &usize| self.family.size(n as i128).map(|size| size / family.step);
        let terms = term(terms.start())?..=term(terms.end())?;
        let nest = Nest { terms, family, question: self.question.clone() };
        let part = Part::nested(longest, nest, self.purpose);
        Sum::of(part, self.purpose, self.options)?.posed_for(quantity).map(Some)
    }

    /// Uses the sum for one term. There is none if its board has no room for what is demanded.
    fn alone<T>(
        &self,
        n: usize,
        quantity: &impl Quantity,
        with: impl FnOnce(&Sum) -> Result<T>,
    ) -> Result<Option<T>> {
        let board = self.family.subject(n)?;
        let Some(question) = self.question.for_term(&board) else { return Ok(None) };
        with(&Sum::new(&board, &question, self.purpose, self.options)?.posed_for(quantity)?)
            .map(Some)
    }

    /// The dearest of the terms that are counted one by one.
    fn dearest(&self) -> Vec<usize> {
        let last = *self.all.end();
        match &self.nested {
            // Those before the nest are tiny.
            Some((terms, _)) => (*terms.end()..last).map(|n| n + 1).collect(),
            None => self.family.dearest(self.all.clone()),
        }
    }

    pub fn estimate(&self) -> Result<Estimate> {
        self.estimate_of(&PlainCount)
    }

    pub(super) fn estimate_of(&self, quantity: &impl Quantity) -> Result<Estimate> {
        let mut parts = Vec::new();
        if let Some(sum) = self.nested_sum(quantity)? {
            parts.push(sum.estimate(quantity)?);
        }
        for n in self.dearest() {
            parts.extend(self.alone(n, quantity, |sum| sum.estimate(quantity))?);
        }
        let mut total = Estimate::total(parts);
        if self.nested.is_none() && !self.asks_for_tours(*self.all.end()) {
            total.seconds *= self.cost_in_dearest_terms();
        }
        Ok(total)
    }

    /// What all the terms cost, one by one, in units of the dearest. Along a strip the cost grows
    /// with the length, and across it the last terms are all of it.
    fn cost_in_dearest_terms(&self) -> f64 {
        /// The dearest terms are two, and the others average half their length.
        const TERMS_PER_UNIT: f64 = 4.0;
        let Some(rows) = self.family.height() else { return 1.0 };
        let first_along = self.family.reaching(rows).max(*self.all.start());
        (self.all.end().saturating_sub(first_along) as f64 / TERMS_PER_UNIT).max(1.0)
    }

    /// Refuses the table, before any work is done, if it is beyond a limit.
    pub fn admit(&self) -> Result<()> {
        if let Some(sum) = self.nested_sum(&PlainCount)? {
            sum.admitted(&PlainCount)?;
        }
        self.admit_dearest(&PlainCount).map(drop)
    }

    /// It gives each of those terms with the seconds that it is expected to take.
    fn admit_dearest(&self, quantity: &impl Quantity) -> Result<Vec<(usize, f64)>> {
        let seconds = |sum: &Sum| {
            Ok(sum.admitted(quantity)?.iter().map(|part| part.estimate().seconds).sum())
        };
        let mut forecasts = Vec::new();
        for n in self.dearest() {
            forecasts.extend(self.alone(n, quantity, seconds)?.map(|seconds| (n, seconds)));
        }
        Ok(forecasts)
    }

    /// The shares of the work that are done before and after term `n`, given the seconds of the
    /// sweep and of the dearest terms. Beside those the others cost nothing, except along a strip.
    fn shares_around(&self, n: usize, forecasts: &[(usize, f64)]) -> Range<f64> {
        let (first, last) = self.all.clone().into_inner();
        let grows_with_n = self.nested.is_none() && self.is_lengthwise(last);
        let work_before = |term: f64| {
            if grows_with_n {
                (term - first as f64) * (term + first as f64)
            } else {
                forecasts.iter().filter(|&&(n, _)| (n as f64) < term).map(|(_, time)| time).sum()
            }
        };
        let total = work_before(last as f64 + 1.0).max(f64::MIN_POSITIVE);
        work_before(n as f64) / total..work_before(n as f64 + 1.0) / total
    }

    pub fn run(&self, each: EachTerm) -> Result<Report> {
        self.run_for(&PlainCount, each)
    }

    pub(super) fn run_for<Q: Quantity>(
        &self,
        quantity: &Q,
        each: EachTerm<Q::Answer>,
    ) -> Result<Report> {
        let began = Instant::now();
        let nested = self.nested_sum(quantity)?;
        let mut sweep = match &nested {
            Some(sum) => sum.admitted(quantity)?.pop(),
            None => None,
        };
        let mut forecasts = self.admit_dearest(quantity)?;
        if let (Some((terms, _)), Some(sweep)) = (&self.nested, &sweep) {
            forecasts.push((*terms.start(), sweep.estimate().seconds));
        }
        // The sweep of a shifted family also reads the boards between its terms.
        let stride = self.family.step / self.family.unshifted().step;

        let mut report = Report::default();
        let mut flow = ControlFlow::Continue(());
        let mut rest = self.all.clone();
        while let Some(n) = rest.next().filter(|_| flow.is_continue()) {
            let context = &self.options.context.during(self.shares_around(n, &forecasts));
            context.proceed()?;
            if let Some((terms, _)) = self.nested.as_ref().filter(|(terms, _)| terms.contains(&n))
                && let Some(sweep) = sweep.take()
            {
                let method = sweep.first.method();
                let mut cost = sweep.run(context, &mut |place, answer| {
                    if place % stride == 0 {
                        flow = each(n + place / stride, answer, method)?;
                    }
                    Ok(flow)
                })?;
                if method == Method::Auto {
                    // The obstacle may not hold for a term outside the nest.
                    cost.notes.clear();
                }
                report.absorb(cost);
                rest = *terms.end()..=*self.all.end();
                rest.next();
            } else {
                let found = self.alone(n, quantity, |sum| sum.run_in(quantity, context))?;
                let (answer, cost) =
                    found.unwrap_or_else(|| (quantity.goal().nothing(), Report::default()));
                flow = each(n, answer, cost.method)?;
                // A remark on one term is none on the table.
                report.absorb(Report { notes: Vec::new(), ..cost });
            }
        }
        report.notes.extend(conventions(self.question, self.family.wrap));
        Ok(Report { seconds: began.elapsed().as_secs_f64(), ..report })
    }
}
