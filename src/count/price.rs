//! Whether a setup may run. Memory and time are admitted here and nowhere else.

use crate::base::Context;
use crate::base::units::duration;
use crate::method::Role;
use crate::{Error, Estimate, Method, Result, Subject};

/// A search fits in any memory, so `auto` limits its time to an hour.
const LONGEST_SEARCH: f64 = 3600.0;
/// Nor does `auto` begin anything else that would take over a year.
const LONGEST_SWEEP: f64 = 3e7;
/// Even so, a sweep that fits and takes under a century is the nearest thing to an answer.
const THINKABLE_SWEEP: f64 = 100.0 * LONGEST_SWEEP;
/// A doubtful estimate of memory may be this many times too high.
const DOUBT: u64 = 30;

/// Whether it takes longer than `auto` accepts.
pub(super) fn is_endless(Estimate { method, seconds, .. }: &Estimate) -> bool {
    let longest = if *method == Method::Backtrack { LONGEST_SEARCH } else { LONGEST_SWEEP };
    seconds.is_nan() || *seconds > longest
}

/// What an estimate means, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Feasibility {
    Runs,
    /// It is expected not to fit, but only trying will tell. It stops itself if it does not.
    MayFit,
    /// A sweep that fits, and would run if it were named.
    Slow,
    TooLarge,
    TooSlow,
}

/// An estimate, and what it means within the limits.
#[derive(Clone)]
pub(super) struct Price {
    pub estimate: Estimate,
    feasibility: Feasibility,
}

impl Price {
    /// A method that was named may take any time.
    pub fn new(estimate: Estimate, role: Role, is_doubtful: bool, context: &Context) -> Self {
        let budget = context.memory_budget();
        let feasibility = if estimate.fits && (role == Role::Named || !is_endless(&estimate)) {
            Feasibility::Runs
        } else if estimate.fits {
            let is_thinkable =
                estimate.method != Method::Backtrack && estimate.seconds <= THINKABLE_SWEEP;
            if is_thinkable { Feasibility::Slow } else { Feasibility::TooSlow }
        } else if is_doubtful && estimate.memory_bytes / DOUBT <= budget {
            Feasibility::MayFit
        } else if estimate.memory_bytes > budget {
            Feasibility::TooLarge
        } else {
            Feasibility::TooSlow
        };
        Self { estimate, feasibility }
    }

    pub fn is_refused(&self) -> bool {
        self.feasibility > Feasibility::MayFit
    }

    /// Whether it is expected to fit, and to take no longer than this.
    pub fn runs_within(&self, seconds: f64) -> bool {
        self.feasibility == Feasibility::Runs && self.estimate.seconds <= seconds
    }

    /// Less is better. What does not fit is ranked by its memory first.
    pub fn rank(&self) -> impl PartialOrd + use<> {
        let lacks_memory = matches!(self.feasibility, Feasibility::MayFit | Feasibility::TooLarge);
        let bytes = if lacks_memory { self.estimate.memory_bytes } else { 0 };
        (self.feasibility, bytes, self.estimate.seconds)
    }

    /// Refuses a count that is beyond the memory allowed, or would not end.
    pub fn admit(&self, subject: &Subject, context: &Context) -> Result<()> {
        if !self.is_refused() {
            return Ok(());
        }
        let Estimate { method, memory_bytes, seconds, fits, spilling_bytes, .. } = self.estimate;
        let what = format!("counting on {subject} by the {method} method");
        if self.feasibility != Feasibility::TooLarge {
            let insist =
                if fits { format!(", or insist with `method={method}`") } else { String::new() };
            return Err(Error::Limit(format!(
                "{what} would take about {}, which is beyond the limit; ask for a smaller count{insist}",
                duration(seconds)
            )));
        }
        let available = context.memory_budget();
        let first = if spilling_bytes.is_none_or(|bytes| bytes > available) {
            "ask for a smaller count"
        } else if context.may_spill() {
            "give `spill` a folder with more room"
        } else {
            "keep the state on disk with `spill=DIR`"
        };
        let advice = format!("{first}, or raise `memory` if the machine has more");
        Err(Error::OutOfMemory { what, needed: memory_bytes, available, advice })
    }
}
