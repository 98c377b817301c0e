//! Refusing a recurrence that would take too long.

use crate::base::units::duration;
use crate::count::lower::strip;
use crate::method::matrix::likely_states;
use crate::{Error, Family, Options, Question, Result, Wrap};

/// A strip of more rows is no less hopeless than one of this many, and no longer cycle is short.
const WIDE: usize = 200;

/// What a recurrence is wanted of, and how long finding it may be expected to take.
#[derive(Clone, Copy)]
pub(super) struct StripTask<'a> {
    pub family: &'a Family,
    pub question: &'a Question,
    pub options: &'a Options,
    /// An hour, unless the caller has another way and does not show the refusal.
    pub most_seconds: f64,
}

impl StripTask<'_> {
    /// Refuses a recurrence of about this order that would take too long, even if the forecast is
    /// `doubt` times too high.
    pub fn admit(self, order: f64, seconds: f64, doubt: f64) -> Result<()> {
        /// An infinite forecast is shown as this.
        const HUGE: f64 = 1e300;

        if seconds <= doubt * self.most_seconds {
            return Ok(());
        }
        let order =
            if order < 1e4 { format!("{order:.0}") } else { format!("{:.0e}", order.min(HUGE)) };
        let modular = if self.options.modulus.is_none() { "`modulus=P` or " } else { "" };
        Err(Error::Limit(format!(
            "the recurrence of {} is out of reach: its order would be roughly {order} and take \
             about {} to find, and the limit is an hour; try {modular}fewer rows",
            self.family,
            duration(seconds.min(HUGE))
        )))
    }
}

/// A rough order for the recurrence of any strip, with a matrix or without, and the additions in
/// a column of its sweep.
pub(super) fn likely_order(family: &Family, question: &Question) -> Result<(f64, f64)> {
    if let Some(length @ ..=WIDE) = question.kind.longest() {
        // The count of short cycles or paths soon grows by the same amount in every column.
        return Ok((length as f64, 1.0));
    }
    let rows = family.rows().unwrap_or(WIDE).min(WIDE);
    let flat = family.clone().with_rows(rows).with_wrap(Wrap::None);
    let plain =
        Question { kind: question.kind, directed: question.directed, ..Question::default() };
    let states = likely_states(&strip::lower(&flat, 1..=1, &plain)?);
    // Both are rules of thumb. A band remembers its seam, and a symmetric tour its middle.
    let order_per_state = if family.wrap.cols() {
        5.0
    } else if question.by_symmetry() {
        1.5
    } else {
        0.5
    };
    let additions_per_state = 10.0;
    Ok((order_per_state * states, additions_per_state * states))
}
