//! One count, as a weighted sum of jobs over a divisor. Without symmetry there is one job.

use super::job::Job;
use super::task::{Task, check_room};
use super::{argument, burnside, fold, probe};
use crate::{
    Count, Error, Estimate, Method, Modulus, Options, Question, Report, Result, Subject, Symmetry,
    Wrap,
};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use std::borrow::Cow;
use std::time::Instant;

pub(super) struct Plan<'a> {
    subject: &'a Subject,
    question: &'a Question,
    jobs: Vec<(i64, Job<'a>)>,
    divisor: u8,
    /// The caller's options.
    options: &'a Options,
    /// The jobs' options, whose modulus leaves room for the division.
    widened: Cow<'a, Options>,
}

impl<'a> Plan<'a> {
    pub fn new(subject: &'a Subject, question: &'a Question, options: &'a Options) -> Result<Self> {
        question.check(subject)?;
        let widened = Cow::Borrowed(options);
        let mut plan = Self { subject, question, jobs: Vec::new(), divisor: 1, options, widened };
        let plain = || Task::single(subject, question);
        let Subject::Board(board) = subject else {
            return plan.add(1, plain()).map(|()| plan);
        };
        if options.method == Method::Auto && argument::rules_out(subject, question).is_some() {
            // With no tours at all there are no symmetric ones.
            plan.add(1, plain())?;
        } else if let Some(job) = probe::hopeless(subject, question, options)? {
            plan.jobs.push((1, job));
        } else if !question.by_symmetry() {
            plan.add(1, plain())?;
        } else {
            let sum = burnside::sum(board, question);
            plan.divide_by(sum.divisor);
            for (weight, subgroup) in sum.subgroups {
                if subgroup.len() == 1 {
                    plan.add(weight, plain())?;
                    continue;
                }
                check_room(board, options)?;
                for folded in fold::fixed_by(board, &subgroup, question)? {
                    plan.add(weight, Task::folded(subject, question, folded))?;
                }
            }
        }
        Ok(plan)
    }

    fn add(&mut self, weight: i64, task: Task<'a>) -> Result<()> {
        self.jobs.push((weight, Job::new(task, &self.widened)?));
        Ok(())
    }

    /// A sum modulo dM gives its dth part modulo M. If dM is too large, the jobs count exactly.
    fn divide_by(&mut self, divisor: u8) {
        self.divisor = divisor;
        let widen = |modulus: Modulus| Modulus::new(modulus.get() * u128::from(divisor)).ok();
        self.widened.to_mut().modulus = self.options.modulus.and_then(widen);
    }

    pub fn estimate(&self) -> Estimate {
        Estimate::total(self.jobs.iter().map(|(_, job)| job.estimate()))
    }

    /// The first job that [`admit`](Self::admit) would refuse.
    pub fn refused(self) -> Option<Job<'a>> {
        self.jobs.into_iter().map(|(_, job)| job).find(Job::is_refused)
    }

    /// Refuses it, before any work is done, if it is beyond a limit.
    pub fn admit(&self) -> Result<()> {
        self.jobs.iter().try_for_each(|(_, job)| job.admit(&self.widened))
    }

    pub fn run(&self) -> Result<Count> {
        self.admit()?;
        let (began, mut sum, mut report) = (Instant::now(), BigInt::ZERO, Report::default());
        for (weight, job) in &self.jobs {
            report.absorb(job.run(&self.widened, &mut |_, value| {
                sum += BigInt::from(value) * weight;
                Ok(())
            })?);
        }
        if self.divisor > 1 {
            report.checks.push(format!("Burnside's sum is a multiple of {}", self.divisor));
        }
        if self.jobs.is_empty() {
            report.notes.push("the count is 0 because no tour here can have that symmetry".into());
        }
        if let Subject::Board(board) = self.subject {
            report.notes.extend(conventions(self.question, board.wrap()));
        }
        report.seconds = began.elapsed().as_secs_f64();
        Ok(Count { value: self.divide(sum)?, report })
    }

    fn divide(&self, mut sum: BigInt) -> Result<BigUint> {
        if let Some(modulus) = self.widened.modulus {
            sum = sum.mod_floor(&modulus.get().into());
        }
        let (quotient, remainder) = sum.div_rem(&self.divisor.into());
        let value = BigUint::try_from(quotient).ok().filter(|_| remainder == BigInt::ZERO);
        value.map(|value| self.options.reduce(value)).ok_or_else(|| {
            Error::CheckFailed(format!(
                "the counts by symmetry add up to {sum}, which is not {} times a count; \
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
