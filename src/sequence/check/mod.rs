//! Checks of published terms: recompute each, compare, and look for the cause of a mismatch.
//!
//! A term is called right only if it was computed, and a cause is offered only if it fits.

mod cause;
mod divisor;
mod misreading;

pub(crate) use cause::Cause;

use super::recount::{self, Outcome, strip_of};
use super::series::{Boards, Case, Series};
use crate::{Options, Question, Report, Result, Subject};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

/// The claim that a(n) is `value`.
#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub n: i64,
    pub value: BigInt,
    /// Where a file makes it.
    pub line: Option<usize>,
}

/// Claims about the terms of one series, by ascending n.
#[derive(Clone, Debug)]
pub(crate) struct Claims {
    pub series: Series,
    pub terms: Vec<Claim>,
}

impl Claims {
    /// One number. A rectangle becomes a term of its strip, so that its neighbours can be tried.
    pub fn single(subject: Subject, question: Question, value: BigInt) -> Self {
        let in_strip = match &subject {
            Subject::Board(board) if !board.has_holes() => {
                i64::try_from(board.cols()).ok().map(|n| (Boards::of(&strip_of(board)), n))
            }
            _ => None,
        };
        let (boards, n) = in_strip.unwrap_or((Boards::Only(subject), 1));
        Self { series: Series::new(boards, question), terms: vec![Claim { n, value, line: None }] }
    }
}

/// How a claim fared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Agrees,
    /// It is the value that the sequence fixes by definition.
    Conventional,
    /// It is not this, the computed value.
    Differs(BigUint),
    /// It could not be computed, for this reason, but cannot be right.
    Impossible(String),
    /// It could not be computed, for this reason.
    NotChecked(String),
}

impl Verdict {
    /// Compares a claim with an outcome, modulo the options' modulus if there is one.
    pub fn of(claimed: &BigInt, outcome: Outcome, options: &Options) -> Self {
        let claimed = match options.modulus {
            Some(modulus) => claimed.mod_floor(&modulus.get().into()),
            None => claimed.clone(),
        };
        match outcome {
            Outcome::Missed(why) => Self::NotChecked(why),
            Outcome::Counted(value) if claimed == value.clone().into() => Self::Agrees,
            Outcome::Convention(value) if claimed == value.clone().into() => Self::Conventional,
            Outcome::Counted(value) | Outcome::Convention(value) => Self::Differs(value),
        }
    }

    pub fn is_wrong(&self) -> bool {
        matches!(self, Self::Differs(_) | Self::Impossible(_))
    }
}

/// How many verdicts there are of each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub agree: usize,
    pub conventional: usize,
    pub wrong: usize,
    pub not_checked: usize,
}

impl Tally {
    pub fn add(&mut self, verdict: &Verdict) {
        *match verdict {
            Verdict::Agrees => &mut self.agree,
            Verdict::Conventional => &mut self.conventional,
            Verdict::Differs(_) | Verdict::Impossible(_) => &mut self.wrong,
            Verdict::NotChecked(_) => &mut self.not_checked,
        } += 1;
    }

    pub fn of<'a>(verdicts: impl IntoIterator<Item = &'a Verdict>) -> Self {
        let mut tally = Self::default();
        verdicts.into_iter().for_each(|verdict| tally.add(verdict));
        tally
    }

    pub fn total(self) -> usize {
        self.agree + self.conventional + self.wrong + self.not_checked
    }
}

/// A claim and what became of it.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub claim: Claim,
    pub verdict: Verdict,
    pub causes: Vec<Cause>,
}

/// The findings about one series.
#[derive(Clone, Debug)]
pub(crate) struct Checked {
    pub series: Series,
    pub findings: Vec<Finding>,
    /// What the terms count instead, in words, if they all count something else.
    pub misreading: Option<String>,
}

/// Checks every claim whose sweep should take at most `limit` seconds.
pub(crate) fn check(
    lists: Vec<Claims>,
    options: &Options,
    limit: f64,
) -> Result<(Vec<Checked>, Report)> {
    let claims =
        lists.iter().flat_map(|list| list.terms.iter().map(|claim| list.series.case(claim.n)));
    let cases: Vec<Case> = claims.collect();
    let (outcomes, report) = recount::outcomes(&cases, options, limit)?;
    let mut results = cases.iter().zip(outcomes);
    let mut all = Vec::new();
    for Claims { series, terms } in lists {
        let judged = terms.into_iter().zip(&mut results);
        let findings = judged.map(|(claim, (case, outcome))| judge(claim, case, outcome, options));
        let mut checked = Checked { series, findings: findings.collect(), misreading: None };
        let is_unexplained = |finding: &Finding| {
            finding.verdict.is_wrong() && !finding.causes.iter().any(Cause::yields_the_claim)
        };
        if options.modulus.is_none() && checked.findings.iter().any(is_unexplained) {
            misreading::explain(&mut checked, options, limit)?;
        }
        all.push(checked);
    }
    Ok((all, report))
}

fn judge(claim: Claim, case: &Case, outcome: Outcome, options: &Options) -> Finding {
    let verdict = Verdict::of(&claim.value, outcome, options);
    let (Case::Count { subject, question, factor }, None) = (case, options.modulus) else {
        return Finding { claim, verdict, causes: Vec::new() };
    };
    let divisor = divisor::by_symmetry(subject, question).map(|divisor| divisor * factor);
    let forbidden =
        divisor.filter(|&d| !claim.value.is_multiple_of(&d.into())).map(Cause::Forbidden);
    let (verdict, cause) = match verdict {
        Verdict::Differs(computed) => {
            let slip = Cause::of_slip(&claim.value, &computed, subject.size(), question.directed);
            (Verdict::Differs(computed), slip.into_iter().chain(forbidden).collect())
        }
        Verdict::NotChecked(why) if forbidden.is_some() => {
            (Verdict::Impossible(why), Vec::from_iter(forbidden))
        }
        verdict => (verdict, Vec::new()),
    };
    Finding { claim, verdict, causes: cause }
}
