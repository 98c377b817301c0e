//! What every method promises, whatever it is asked for. A setup is made once, priced, admitted by
//! its caller, and run.
//!
//! For each kind of answer that it gives, a method has a function `prepare…` that returns its
//! [`Setup`]. That is quick, and allocates little however large the problem is. A method declines
//! with [`Error::Unsupported`](crate::Error::Unsupported).

use super::{Estimate, Report};
use crate::base::Context;
use crate::{Modulus, Result};
use num_bigint::BigUint;
use std::ops::ControlFlow;

/// A method made ready for one problem. `A` is what it finds for each readout: a count, or one of
/// the other [answers](super::answer).
pub(crate) trait Setup<A = BigUint> {
    /// What [`run`](Self::run) would cost.
    fn estimate(&self) -> Estimate;

    /// Makes an unsure estimate surer, by work that would take one core about so long. That is
    /// counted and not timed, so the result is the same on every machine.
    fn measure(&mut self, _seconds: f64, _: &Context) {}

    /// Answers every readout. It stays within the context's budget, or fails.
    fn run(&self, context: &Context, each: Emit<A>) -> Result<Report>;

    /// The answer to a problem with one readout.
    fn answer(&self, context: &Context) -> Result<(A, Report)> {
        only_answer(|each| self.run(context, each))
    }

    /// Whether the methods after this one need not be asked, provided that it fits.
    fn is_unbeatable(&self) -> bool {
        false
    }

    /// Whether it may need far less memory than it estimates, so that only trying will tell.
    fn is_doubtful(&self) -> bool {
        false
    }

    /// Whether its estimate may be any number of times too high, so that it is always measured.
    fn may_be_far_quicker(&self) -> bool {
        false
    }
}

/// What a method's `prepare…` returns.
pub(crate) type BoxedSetup<'p, A = BigUint> = Box<dyn Setup<A> + 'p>;

/// Takes each answer as soon as it is certain: its place among the problem's readouts, in ascending
/// order, and its value, reduced by the mode's modulus. After a break the run ends with its report.
pub(crate) type Emit<'a, A = BigUint> = &'a mut dyn FnMut(usize, A) -> Result<ControlFlow<()>>;

/// The answer that a run emits, where it has one readout.
pub(crate) fn only_answer<A>(run: impl FnOnce(Emit<A>) -> Result<Report>) -> Result<(A, Report)> {
    let mut found = None;
    let report = run(&mut |_, answer| {
        found = Some(answer);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok((found.expect("there is a readout"), report))
}

/// Why a method is asked. It may decline what it could answer, unless it was named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Named,
    /// In case it is the quickest.
    Candidate,
    /// In case it is the quickest of those that may check another method, or take over from it.
    Alternative,
}

/// How a problem is to be counted, whichever method counts it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mode {
    pub role: Role,
    pub modulus: Option<Modulus>,
    /// Asks a sweep for another order than its usual one, to get a second opinion.
    pub other_order: bool,
    /// Whether there is a second opinion, which catches all that a guard pass would.
    pub double_checked: bool,
    /// Whether the count is one of so many passes that none should keep a state once it is over.
    pub one_of_many: bool,
    /// Whether the sums may be rounded to 53 bits, so that one word holds a count of any length.
    /// It goes with no modulus and no checkpoint, and a method is free to be exact all the same.
    pub rounded: bool,
    /// Whether nearly every state of a sweep is known to be reachable, as for the tours of a
    /// knight's flat rectangle. Then nothing beats plain arrays.
    pub all_reachable: bool,
    /// Whether a bound on its best score may be none on the answer, since other problems have a say.
    pub hides_bounds: bool,
    pub label: Label,
}

/// What the user asked, for a checkpoint to name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Label {
    pub question: String,
    /// The user's modulus. A second opinion may have another of its own.
    pub modulus: Option<Modulus>,
}

impl Mode {
    /// Reduces an exact count by the modulus, if there is one.
    pub fn reduce(&self, count: BigUint) -> BigUint {
        match self.modulus {
            Some(modulus) => count % modulus.get(),
            None => count,
        }
    }
}
