//! Computes an entry's terms in order, until enough are known or they grow too long.
//!
//! A sweep must know its length in advance, but the limit is on digits. So a short first round
//! measures the growth, and the next aims a little past the term that should break the limit.

use super::Entry;
use crate::sequence::recount::{self, Outcome, Patience};
use crate::sequence::series::Case;
use crate::{Error, Options, Report, Result};
use num_bigint::BigUint;
use num_traits::Zero;

/// The most terms that one request may ask for.
pub(crate) const MAX_TERMS: usize = 1_000_000;
/// The terms given if none are asked for and time allows; the usual length of a b-file.
const USUAL_TERMS: usize = 10_000;
/// The seconds that those may take.
const USUAL_SECONDS: f64 = 2.0;
/// The terms of the first round.
const PILOT_TERMS: usize = 24;

/// How far to go.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    /// The number of terms; if none, as many as are quick.
    pub terms: Option<usize>,
    pub max_digits: u32,
}

/// Why there are no more terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// All that were asked for are there.
    Complete,
    /// This term has too many digits.
    TooLong(i64),
    /// This term would not be quick.
    TooSlow(i64),
}

impl Entry {
    /// Hands `each` the terms from the offset on.
    pub fn extend(
        &self,
        extent: Extent,
        options: &Options,
        each: &mut dyn FnMut(i64, &BigUint) -> Result<()>,
    ) -> Result<(Ending, Report)> {
        let wanted = extent.terms.unwrap_or(USUAL_TERMS);
        let most_bits = f64::from(extent.max_digits) * std::f64::consts::LOG2_10;
        let is_too_long = |value: &BigUint| {
            value.bits() as f64 > most_bits && value.to_string().len() > extent.max_digits as usize
        };
        // The size of each term so far, in bits.
        let mut sizes: Vec<u64> = Vec::new();
        let mut report = Report::default();
        let mut ending = Ending::Complete;
        while sizes.len() < wanted && ending == Ending::Complete {
            let first = self.offset + sizes.len() as i64;
            let goal = match self.may_be_too_long(wanted, extent.max_digits) {
                true => aim(&sizes, most_bits).min(wanted),
                false => wanted,
            };
            let cases: Vec<Case> =
                (first..).take(goal - sizes.len()).map(|n| self.series.case(n)).collect();
            let taken = self.affordable(&cases, first, extent, options)?;
            if taken < cases.len() {
                ending = Ending::TooSlow(first + taken as i64);
            }
            let round = recount::recount(
                &cases[..taken],
                options,
                Patience::seconds(f64::INFINITY),
                &mut |place, outcome| {
                    let n = first + place as i64;
                    match outcome {
                        Outcome::Missed(why) => {
                            Err(Error::Limit(format!("a({n}) is beyond reach: {why}")))
                        }
                        Outcome::Counted(value) if is_too_long(&value) => {
                            ending = Ending::TooLong(n);
                            Err(Error::Cancelled)
                        }
                        Outcome::Counted(value) | Outcome::Convention(value) => {
                            sizes.push(value.bits());
                            each(n, &value)
                        }
                    }
                },
            );
            match round {
                Err(Error::Cancelled) if matches!(ending, Ending::TooLong(_)) => {}
                round => report.absorb(round?),
            }
        }
        Ok((ending, report))
    }

    /// Whether a first round is called for. The counts in the catalogue gain less than a digit per cell.
    fn may_be_too_long(&self, terms: usize, max_digits: u32) -> bool {
        let last = self.series.boards.subject(self.offset + terms as i64 - 1);
        terms > USUAL_TERMS / 2 || last.map_or(true, |last| last.size() > max_digits.into())
    }

    /// How many of the cases, which start at a(`first`), to count. Terms that were asked for are
    /// all counted or all refused.
    fn affordable(
        &self,
        cases: &[Case],
        first: i64,
        extent: Extent,
        options: &Options,
    ) -> Result<usize> {
        let limit = if extent.terms.is_some() { f64::INFINITY } else { USUAL_SECONDS };
        let mut why = String::new();
        let taken = recount::longest_prefix(cases.len(), limit, |taken| {
            match recount::cost(&cases[..taken], options, limit) {
                Ok(_) => return Ok(true),
                Err(error @ Error::Unsupported(_)) if extent.terms.is_some() => return Err(error),
                Err(error) => why = recount::excuse(error)?,
            }
            Ok(false)
        })?;
        let n = first + taken as i64;
        if taken == cases.len() || extent.terms.is_none() && n > self.offset {
            return Ok(taken);
        }
        let advice = if n > self.offset {
            format!("; --to {} is within reach", n - 1)
        } else {
            String::new()
        };
        Err(Error::Limit(format!("a({n}) of {} is beyond reach: {why}{advice}", self.id)))
    }
}

/// How many terms should surely include one of more than `most_bits`, from the sizes so far.
fn aim(sizes: &[u64], most_bits: f64) -> usize {
    let known = sizes.len();
    if known < PILOT_TERMS {
        return PILOT_TERMS;
    }
    let last_nonzero = |end: usize| sizes[..end].iter().rposition(|size| !size.is_zero());
    let slope = last_nonzero(known / 2).zip(last_nonzero(known)).and_then(|(early, late)| {
        let gain = sizes[late].checked_sub(sizes[early]).filter(|&gain| gain > 0)?;
        Some(gain as f64 / (late - early) as f64)
    });
    // Early growth overstates the later, and a round that falls short costs a whole sweep more.
    slope.map_or(2 * known, |slope| ((1.25 * most_bits / slope) as usize).max(known + PILOT_TERMS))
}
