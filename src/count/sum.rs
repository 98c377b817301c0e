//! One answer, as a weighted sum of parts over a divisor. Without symmetry, sets of ends or a
//! range of paths from one cell up, there is one part.

use super::choose::Task;
use super::confirm::Prepared;
use super::listing::{check_room, corner};
use super::lower::sets::{self, Summands};
use super::lower::{burnside, fold};
use super::part::{Part, Purpose};
use super::price::Price;
use crate::base::Context;
use crate::method::{Answer, Goal, PlainCount};
use crate::{
    Board, Error, Estimate, Method, Modulus, Options, Question, Report, Result, Subject, Symmetry,
    Wrap,
};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::time::Instant;

/// What is found by adding up parts: a count, or the distribution of a statistic.
pub(super) trait Quantity {
    type Answer: Answer;

    fn goal(&self) -> &dyn Goal<Self::Answer>;

    /// Makes the parts of a count into those of this quantity.
    fn pose(&self, _: &mut Sum) -> Result<()> {
        Ok(())
    }

    /// Drops the values that are not wanted from the sum of the parts.
    fn trim(&self, _: &mut BTreeMap<i64, BigInt>) {}

    /// The count of each value. A plain count has one value, which is 0.
    fn split(answer: Self::Answer) -> BTreeMap<i64, BigUint>;

    fn join(counts: BTreeMap<i64, BigUint>) -> Self::Answer;
}

impl Quantity for PlainCount {
    type Answer = BigUint;

    fn goal(&self) -> &dyn Goal<BigUint> {
        self
    }

    fn split(count: BigUint) -> BTreeMap<i64, BigUint> {
        BTreeMap::from([(0, count)])
    }

    fn join(counts: BTreeMap<i64, BigUint>) -> BigUint {
        counts.into_values().sum()
    }
}

pub(super) struct Sum<'a> {
    pub subject: &'a Subject,
    pub question: Question,
    /// The questions that it comes to, of which each is one problem but for its symmetry.
    pub summands: Summands,
    purpose: Purpose,
    /// Each with its weight.
    pub parts: Vec<(i64, Part<'a>)>,
    divisor: u8,
    /// The price at which a large board is refused unseen.
    hopeless: Option<Price>,
    /// The caller's options.
    pub options: &'a Options,
    /// The parts' options, whose modulus leaves room for the division.
    widened: Cow<'a, Options>,
}

impl<'a> Sum<'a> {
    /// The sum for a count on one subject.
    pub fn new(
        subject: &'a Subject,
        question: &Question,
        purpose: Purpose,
        options: &'a Options,
    ) -> Result<Self> {
        question.check(subject)?;
        let mut sum = Self::of(Part::single(subject, question, purpose), purpose, options)?;
        if subject.size() == 0 {
            sum.parts.clear();
        }
        if question.has_summands() && !sum.is_settled() {
            sum.split()?;
        }
        // With no tours at all there are no symmetric ones.
        if let Subject::Board(board) = subject
            && question.by_symmetry()
            && !sum.is_settled()
        {
            sum.divide_by_symmetry(board)?;
        }
        Ok(sum)
    }

    /// The sum of one part.
    pub fn of(part: Part<'a>, purpose: Purpose, options: &'a Options) -> Result<Self> {
        let mut sum = Self {
            subject: part.subject,
            question: part.question.clone(),
            summands: Summands::of(&part.question),
            purpose,
            parts: vec![(1, part)],
            divisor: 1,
            hopeless: None,
            options,
            widened: Cow::Borrowed(options),
        };
        if !sum.is_settled() {
            sum.hopeless = sum.price_of_a_corner()?;
        }
        Ok(sum)
    }

    /// Whether it is 0, or refused, before any move is listed.
    pub fn is_settled(&self) -> bool {
        let is_zero = |(_, part): &(i64, Part)| part.obstacle().is_some();
        let has_obstacle = self.options.method == Method::Auto && self.parts.iter().all(is_zero);
        has_obstacle || self.parts.is_empty() || self.hopeless.is_some()
    }

    /// The same sum for another quantity than the count.
    pub fn posed_for(mut self, quantity: &impl Quantity) -> Result<Self> {
        if !self.is_settled() {
            quantity.pose(&mut self)?;
        }
        Ok(self)
    }

    /// Replaces the question by those that its sets of ends and its lengths come to.
    fn split(&mut self) -> Result<()> {
        check_room(self.subject, &self.options.context)?;
        self.summands = sets::summands(self.subject, &self.question);
        let part = |(sign, question): &(i64, Question)| {
            (*sign, Part::single(self.subject, question, self.purpose))
        };
        self.parts = self.summands.questions.iter().map(part).collect();
        self.divide_by(self.summands.divisor);
        Ok(())
    }

    /// Replaces the whole board by the folded boards of Burnside's sum.
    fn divide_by_symmetry(&mut self, board: &Board) -> Result<()> {
        let weights = burnside::weights(board, &self.question);
        let mut parts = Vec::new();
        for (sign, question) in &self.summands.questions {
            let whole = || Part::single(self.subject, question, self.purpose);
            for (weight, subgroup) in &weights.subgroups {
                if subgroup.len() == 1 {
                    parts.push((sign * weight, whole()));
                    continue;
                }
                check_room(self.subject, &self.options.context)?;
                for folded in fold::fixed_by(board, subgroup, question)? {
                    parts.push((sign * weight, whole().posed_as(folded)));
                }
            }
        }
        self.parts = parts;
        self.divide_by(weights.divisor);
        Ok(())
    }

    /// A sum modulo dM gives its dth part modulo M. If dM is too large, the parts count exactly.
    fn divide_by(&mut self, divisor: u8) {
        self.divisor *= divisor;
        let widen = |modulus: Modulus| Modulus::new(modulus.get() * u128::from(self.divisor)).ok();
        self.widened.to_mut().modulus = self.options.modulus.and_then(widen);
    }

    /// If a corner of a large board is already beyond a limit, so is the board, and its moves need
    /// not be listed. The price is the corner's, with the time scaled up.
    fn price_of_a_corner(&self) -> Result<Option<Price>> {
        /// The corner has about this side.
        const SIDE: usize = 32;
        /// A board of no more cells than this is listed in no time.
        const SMALL_BOARD: u128 = 4096;

        let Self { subject, ref question, purpose, options, .. } = *self;
        let Subject::Board(board) = subject else { return Ok(None) };
        let is_short = question.kind.longest().is_some();
        if board.cell_count() <= SMALL_BOARD || board.has_holes() || is_short {
            return Ok(None);
        }
        // Parity decides which cells a symmetry fixes.
        let cut = |side: usize| side.min(SIDE + side % 2);
        let corner = corner(board, cut(board.rows()), cut(board.cols()))?;
        let refused_price = || {
            let sum = Sum::new(&corner, &question.without_ends(), purpose, options)?;
            let prepared = sum.prepare(&PlainCount)?;
            Ok(prepared.into_iter().map(|part| part.first.price).find(Price::is_refused))
        };
        match refused_price() {
            Ok(Some(mut price)) => {
                price.estimate.seconds *= subject.size() as f64 / corner.size() as f64;
                Ok(Some(price))
            }
            Err(Error::Limit(why)) => {
                options.context.proceed()?;
                Err(Error::Limit(format!("even a corner of {subject} is out of reach: {why}")))
            }
            Ok(None) | Err(_) => Ok(None),
        }
    }

    fn prepare<'s, Q: Quantity>(&'s self, quantity: &'s Q) -> Result<Vec<Prepared<'s, Q::Answer>>> {
        let goal = quantity.goal();
        self.parts
            .iter()
            .map(|(_, part)| Prepared::new(Task { part, goal }, &self.widened))
            .collect()
    }

    pub fn estimate(&self, quantity: &impl Quantity) -> Result<Estimate> {
        Ok(match &self.hopeless {
            Some(price) => price.estimate.clone(),
            None => Estimate::total(self.prepare(quantity)?.iter().map(Prepared::estimate)),
        })
    }

    /// The parts ready to run, unless one is beyond a limit.
    pub fn admitted<'s, Q: Quantity>(
        &'s self,
        quantity: &'s Q,
    ) -> Result<Vec<Prepared<'s, Q::Answer>>> {
        let context = &self.options.context;
        if let Some(price) = &self.hopeless {
            price.admit(self.subject, context)?;
        }
        let prepared = self.prepare(quantity)?;
        for part in &prepared {
            part.admit(context)?;
        }
        Ok(prepared)
    }

    /// The answer on one subject.
    pub fn run<Q: Quantity>(&self, quantity: &Q) -> Result<(Q::Answer, Report)> {
        self.run_in(quantity, &self.options.context)
    }

    /// The same as a part of longer work.
    pub fn run_in<Q: Quantity>(
        &self,
        quantity: &Q,
        context: &Context,
    ) -> Result<(Q::Answer, Report)> {
        let began = Instant::now();
        let mut sums = BTreeMap::<i64, BigInt>::new();
        let mut report = Report::default();
        let prepared = self.admitted(quantity)?;
        let seconds = Vec::from_iter(prepared.iter().map(|part| part.estimate().seconds));
        let parts = prepared.into_iter().zip(context.divided(&seconds));
        for ((part, context), (weight, _)) in parts.zip(&self.parts) {
            let (answer, cost) = part.answer(&context)?;
            for (value, count) in Q::split(answer) {
                *sums.entry(value).or_default() += BigInt::from(count) * weight;
            }
            report.absorb(cost);
        }
        quantity.trim(&mut sums);
        let divided = sums.into_iter().map(|(value, sum)| Ok((value, self.divide(sum)?)));
        let answer = Q::join(divided.collect::<Result<_>>()?);

        if self.divisor > self.summands.divisor {
            report.checks.push(format!("Burnside's sum is a multiple of {}", self.divisor));
        }
        if self.parts.is_empty() {
            let why = match self.subject.size() {
                0 => "there is no vertex",
                _ => "no tour here can have that symmetry",
            };
            report.notes.push(format!("the count is 0 because {why}"));
        }
        if let Subject::Board(board) = self.subject {
            report.notes.extend(conventions(&self.question, board.wrap()));
        }
        Ok((answer, Report { seconds: began.elapsed().as_secs_f64(), ..report }))
    }

    fn divide(&self, mut sum: BigInt) -> Result<BigUint> {
        if let Some(modulus) = self.widened.modulus {
            sum = sum.mod_floor(&modulus.get().into());
        }
        let (quotient, remainder) = sum.div_rem(&self.divisor.into());
        let value = BigUint::try_from(quotient).ok().filter(|_| remainder == BigInt::ZERO);
        value.map(|value| self.options.reduce(value)).ok_or_else(|| {
            Error::CheckFailed(format!(
                "the parts of the count add up to {sum}, which is not {} times a count; \
                 report this as a fault",
                self.divisor
            ))
        })
    }
}

/// The conventions at work in a count by symmetry that a user might not expect.
pub(super) fn conventions(question: &Question, wrap: Wrap) -> impl Iterator<Item = String> {
    let whole_group = question.distinct || question.symmetry == Some(Symmetry::Any);
    let shifts = (whole_group && wrap != Wrap::None)
        .then_some("the symmetries are turns and mirrors; shifts are not among them");
    let reversal = (question.directed && question.symmetry.is_some())
        .then_some("a symmetry that reverses a directed tour does not fix it");
    shifts.into_iter().chain(reversal).map(String::from)
}
