//! A sweep whose states hold the labels of some [factors](super::factors).

use super::drive::Driver;
use super::factors::{Charges, LongLabelled, WideLabelled};
use super::rules::Rules;
use super::setup::{KeySize, SparseSetup};
use super::step::Environment;
use crate::Modulus;
use crate::base::{Budget, Context};
use crate::problem::Problem;

pub(super) struct LabelledSweep {
    pub setup: SparseSetup,
    pub charges: Charges,
}

impl LabelledSweep {
    /// Gives the setup the shorter of the two keys that has room for both mates and labels.
    pub fn new(mut setup: SparseSetup, charges: Charges) -> Self {
        let (key, bytes) = if setup.key < KeySize::Wide && charges.are_short() {
            (KeySize::Long, size_of::<LongLabelled>())
        } else {
            (KeySize::Wide, size_of::<WideLabelled>())
        };
        setup.key = key;
        setup.score_bytes = bytes - key as usize;
        Self { setup, charges }
    }

    pub fn driver<'a>(
        &'a self,
        problem: &'a Problem,
        modulus: Option<Modulus>,
        context: &'a Context,
        budget: &'a Budget,
    ) -> Driver<'a> {
        let rules = Rules::of(problem, &self.setup.schedule);
        let env = Environment { rules, charges: Some(&self.charges), modulus, context, budget };
        Driver { problem, setup: &self.setup, env }
    }
}
