//! Computes many cases at once, in as few sweeps as will do, and leaves out what is beyond reach.
//!
//! `oeis`, `check` and `verify` all come here. The cases on one strip form a group. The longest
//! prefix of a group's lengths that the estimates allow is swept; the rest is reported as missed.

mod call;
mod group;
#[cfg(test)]
mod tests;

pub(super) use group::{same_counts, strip_of};

use super::definition::Case;
use crate::{Error, Estimate, Method, Options, Report, Result};
use call::Call;
use group::CaseGroup;
use num_bigint::BigUint;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

/// With no more seconds than this for a sweep, estimates of far larger ones would be the main cost.
const HASTE: f64 = 5.0;

/// What became of a case. A value is reduced if the options have a modulus.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Counted(BigUint),
    /// Not computed: it holds by definition.
    Convention(BigUint),
    /// Not computed, and why.
    Missed(String),
}

impl Outcome {
    pub fn value(&self) -> Option<&BigUint> {
        match self {
            Self::Counted(value) | Self::Convention(value) => Some(value),
            Self::Missed(_) => None,
        }
    }
}

/// How long one sweep may be expected to take. A value that needs longer is left unchecked. The
/// default is an hour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patience {
    /// The seconds for the closed or open tours of a knight on rectangles.
    pub(super) plain: f64,
    /// The seconds for any other piece, shape or question.
    pub(super) other: f64,
}

impl Patience {
    /// About a second for a knight's tours on rectangles, and much less for anything else.
    pub const QUICK: Self = Self { plain: 1.2, other: 0.05 };

    /// So many seconds for any sweep.
    pub const fn seconds(seconds: f64) -> Self {
        Self { plain: seconds, other: seconds }
    }

    pub(super) fn at_most(self, seconds: f64) -> Self {
        Self { plain: self.plain.min(seconds), other: self.other.min(seconds) }
    }
}

impl Default for Patience {
    fn default() -> Self {
        Self::seconds(3600.0)
    }
}

/// Takes the outcome of a case, after its place among the cases.
type OnOutcome<'a> = &'a mut dyn FnMut(usize, Outcome) -> Result<ControlFlow<()>>;

/// The seconds that all the cases are expected to take. It is an error if one is beyond reach, or
/// if they would take more than `limit`.
pub(crate) fn cost(cases: &[Case], options: &Options, limit: f64) -> Result<f64> {
    refuse_void(cases)?;
    let mut seconds = 0.0;
    for group in &group::gather(cases) {
        seconds += Call { group, lengths: &group.lengths() }.plan(options, limit - seconds)?.1;
    }
    Ok(seconds)
}

/// What all the cases would cost, whether or not they fit.
pub(crate) fn estimate(cases: &[Case], options: &Options) -> Result<Estimate> {
    refuse_void(cases)?;
    // The last groups are the largest, and the first to be refused.
    let groups = group::gather(cases);
    let cost = |group| Call { group, lengths: &group.lengths() }.estimate(options);
    Ok(Estimate::total(groups.iter().rev().map(cost).collect::<Result<Vec<_>>>()?))
}

fn refuse_void(cases: &[Case]) -> Result<()> {
    match cases.iter().find(|case| matches!(case, Case::Void(_))) {
        Some(Case::Void(why)) => Err(Error::Limit(why.clone())),
        _ => Ok(()),
    }
}

/// Hands `each` the outcome of every case in order, as soon as it is known, until it breaks.
pub(crate) fn recount(
    cases: &[Case],
    options: &Options,
    patience: Patience,
    each: OnOutcome,
) -> Result<Report> {
    let mut queue = InOrder {
        next: 0,
        waiting: BTreeMap::new(),
        each,
        has_failed: false,
        flow: ControlFlow::Continue(()),
    };
    for (place, case) in cases.iter().enumerate() {
        match case {
            Case::Count { .. } => {}
            Case::Void(why) => queue.offer(place, Outcome::Missed(why.clone()))?,
            Case::Convention(value) => {
                queue.offer(place, Outcome::Convention(options.reduce((*value).into())))?;
            }
        }
    }
    let groups = group::gather(cases);
    let mut report = Report::default();
    let mut failures: Vec<Failure> = Vec::new();
    for group in &groups {
        if queue.flow.is_break() {
            break;
        }
        let limit = if group.is_plain() { patience.plain } else { patience.other };
        // One failure proves little, since colours may rule out every tour on the next board.
        let failures_to_believe = if limit <= HASTE { 1 } else { 2 };
        let mut smaller = failures.iter().filter(|failure| failure.rules_out(group, limit));
        let inherited = smaller.nth(failures_to_believe - 1).map(|failure| failure.why.clone());
        let (last_counted, why) = match &inherited {
            Some(why) => (0, why.clone()),
            None => count_group(group, options, limit, &mut queue, &mut report)?,
        };
        let missed = || group.members.iter().filter(|(length, _)| **length > last_counted);
        for member in missed().flat_map(|(_, members)| members) {
            queue.offer(member.case, Outcome::Missed(why.clone()))?;
        }
        if inherited.is_none()
            && let Some((&length, _)) = missed().next()
        {
            failures.push(Failure { group, length, limit, why });
        }
    }
    Ok(report)
}

/// The outcomes of the cases, all together.
pub(crate) fn outcomes(
    cases: &[Case],
    options: &Options,
    patience: Patience,
) -> Result<(Vec<Outcome>, Report)> {
    let mut all = Vec::new();
    let report = recount(cases, options, patience, &mut |_, outcome| {
        all.push(outcome);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok((all, report))
}

/// Counts what is within reach. Returns the last length counted, or 0, and why no more were.
fn count_group(
    group: &CaseGroup,
    options: &Options,
    limit: f64,
    queue: &mut InOrder,
    total: &mut Report,
) -> Result<(usize, String)> {
    let lengths = group.lengths();
    let mut calls = Vec::new();
    let mut why = String::new();
    longest_prefix(lengths.len(), limit, |taken| {
        match (Call { group, lengths: &lengths[..taken] }).plan(options, limit) {
            Ok(plan) => calls = plan.0,
            Err(error) => {
                why = excuse(error)?;
                return Ok(false);
            }
        }
        Ok(true)
    })?;
    let mut last_counted = 0;
    for call in calls {
        let ran = call.run(options, |length, count| {
            last_counted = length;
            for member in group.members.get(&length).into_iter().flatten() {
                queue
                    .offer(member.case, Outcome::Counted(options.reduce(&count * member.factor)))?;
            }
            Ok(queue.flow)
        });
        match ran {
            // Why one board has no tour is no remark on them all.
            Ok(report) if report.method == Method::Auto => {}
            Ok(report) => total.absorb(report),
            // What fails after the last term is a check on the terms, and must be heard.
            Err(error)
                if queue.has_failed
                    || queue.flow.is_break()
                    || call.lengths.last() == Some(&last_counted) =>
            {
                return Err(error);
            }
            Err(error) => return Ok((last_counted, excuse(error)?)),
        }
        if queue.flow.is_break() {
            break;
        }
    }
    Ok((last_counted, why))
}

/// The message of an error that only means "beyond reach"; any other error is passed on.
pub(super) fn excuse(error: Error) -> Result<String> {
    match error {
        Error::Limit(_) | Error::OutOfMemory { .. } | Error::Unsupported(_) => {
            Ok(error.to_string())
        }
        _ => Err(error),
    }
}

/// The largest k up to `most` that passes a test which small k pass and large k fail, or 0.
/// The last k to pass is the answer, and the last to fail is the next one. Unless the `limit` in
/// seconds is short, `most` is likely to pass and is tried first.
pub(super) fn longest_prefix(
    most: usize,
    limit: f64,
    mut passes: impl FnMut(usize) -> Result<bool>,
) -> Result<usize> {
    let mut good = 0;
    let mut bad = most + 1;
    if limit > HASTE && most > 0 {
        if passes(most)? { good = most } else { bad = most }
    }
    while good + 1 < bad {
        // Growing from below keeps the questions cheap.
        let next = (2 * good + 1).min(good.midpoint(bad));
        if passes(next)? { good = next } else { bad = next }
    }
    Ok(good)
}

/// The first length of a group that was beyond reach within `limit` seconds.
struct Failure<'a> {
    group: &'a CaseGroup,
    length: usize,
    limit: f64,
    why: String,
}

impl Failure<'_> {
    /// Whether all of a group asks the same about subjects at least as large, in no more time.
    fn rules_out(&self, group: &CaseGroup, limit: f64) -> bool {
        self.group.question == group.question
            && limit <= self.limit
            && (self.has_smaller_board(group, limit) || self.has_smaller_graph(group, limit))
    }

    fn has_smaller_board(&self, group: &CaseGroup, limit: f64) -> bool {
        let shortest = group.members.keys().next().and_then(|&length| group.board(length));
        let Some((small, large)) = self.group.board(self.length).zip(shortest) else {
            return false;
        };
        small.piece() == large.piece()
            && small.wrap() == large.wrap()
            && small.rows() <= large.rows()
            && small.cols() <= large.cols()
            // Holes may make a board far easier, so a thorough run tries each shape.
            && (limit <= HASTE || !large.has_holes())
    }

    /// A larger graph may be easier too, but to price it takes a search for an order.
    fn has_smaller_graph(&self, group: &CaseGroup, limit: f64) -> bool {
        let Some((small, large)) = self.group.graph().zip(group.graph()) else { return false };
        limit <= HASTE
            && small.vertex_count() <= large.vertex_count()
            && small.edge_count() <= large.edge_count()
    }
}

/// Puts outcomes back in the order of their cases.
struct InOrder<'a> {
    next: usize,
    waiting: BTreeMap<usize, Outcome>,
    each: OnOutcome<'a>,
    /// Whether `each` has returned an error, which must not pass for a method's.
    has_failed: bool,
    /// What `each` last said. After a break it hears no more.
    flow: ControlFlow<()>,
}

impl InOrder<'_> {
    fn offer(&mut self, case: usize, outcome: Outcome) -> Result<()> {
        self.waiting.insert(case, outcome);
        while self.flow.is_continue()
            && let Some(outcome) = self.waiting.remove(&self.next)
        {
            self.flow = (self.each)(self.next, outcome).inspect_err(|_| self.has_failed = true)?;
            self.next += 1;
        }
        Ok(())
    }
}
