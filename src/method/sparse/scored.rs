//! A distribution from one sweep, whose states also hold their score so far.
//!
//! Only the scores that occur are held, so they may lie any distance apart.

use super::drive::{Driver, budget};
use super::key::{Key, Slot, Wide};
use super::rehearsal::rehearse;
use super::rules::Rules;
use super::setup::{KeySize, SparseSetup};
use super::step::Environment;
use crate::base::{Context, Halt};
use crate::method::{By, Emit, Histogram, Mode};
use crate::problem::{Problem, Scores, Structure};
use crate::{Report, Result};
use num_bigint::BigUint;

/// A state, and the score of the edges that lead to it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(Rust, packed(8))]
struct ScoredKey<K: Copy>(K, i64);

impl<K: Key> Key for ScoredKey<K> {
    const FIELDS: usize = K::FIELDS;
    const TOP: u8 = K::TOP;
    const ZERO: Self = Self(K::ZERO, 0);
    const IDENTITY: Self = Self(K::IDENTITY, 0);

    #[inline(always)]
    fn get(self, slot: Slot) -> u8 {
        self.0.get(slot)
    }

    #[inline(always)]
    fn with(self, slot: Slot, value: u8) -> Self {
        Self(self.0.with(slot, value), self.1)
    }

    #[inline(always)]
    fn and(self, mask: Self) -> Self {
        Self(self.0.and(mask.0), 0)
    }

    #[inline(always)]
    fn lacks(self) -> Self {
        Self(self.0.lacks(), 0)
    }

    #[inline(always)]
    fn xor(self, flips: Self) -> Self {
        Self(self.0.xor(flips.0), self.1)
    }

    #[inline(always)]
    fn plus(self, gains: Self) -> Self {
        Self(self.0.plus(gains.0), self.1)
    }

    #[inline(always)]
    fn fill_bare(self, mask: Self) -> Self {
        Self(self.0.fill_bare(mask.0), self.1)
    }

    #[inline(always)]
    fn join(&mut self, u: Slot, v: Slot) -> bool {
        // A packed field cannot be borrowed.
        let mut mates = self.0;
        let closes = mates.join(u, v);
        self.0 = mates;
        closes
    }

    #[inline(always)]
    fn mix(self) -> u64 {
        self.0.mix() ^ (self.1 as u64).mix()
    }

    #[inline(always)]
    fn apart(self) -> (Self, i64) {
        (Self(self.0, 0), self.1)
    }

    #[inline(always)]
    fn moved(self, state: Self, gain: i64) -> Self {
        Self(state.0, self.1 + gain)
    }
}

pub(super) fn setup(
    problem: &Problem,
    by: By,
    mode: &Mode,
    context: &Context,
) -> Result<SparseSetup> {
    let mut setup = match by {
        By::Score => SparseSetup::new(problem, mode.other_order, context)?,
        // A cover's cycles close only in the sight of mates, so its states are those of a tour.
        By::Cycles => {
            let tours = Problem { structure: Structure::Tour, ..problem.clone() };
            SparseSetup::new(&tours, mode.other_order, context)?
        }
    };
    let values = match by {
        // A state that holds its length has only one score.
        By::Score
            if setup.forecast.rules().prune_by_distance() && problem.is_scored_by_length() =>
        {
            0.0
        }
        By::Score => Scores::of(problem).terms as f64,
        By::Cycles => problem.vertices() as f64 / 4.0,
    };
    // A state has two fifths of the values that are possible so far, and no more than it has sets.
    let steps = setup.forecast.states.len() as f64;
    let bits = setup.forecast.bits_per_step;
    for (step, states) in (1u32..).map(f64::from).zip(&mut setup.forecast.states) {
        let spread = (0.4 * values * step / steps).min((bits * step).exp2() / *states);
        *states *= spread.max(1.0);
    }
    // The shortest key is left out, to spare the compiler one more copy of the sweep.
    setup.key = setup.key.max(KeySize::Long);
    setup.score_bytes = size_of::<i64>();
    Ok(setup)
}

/// The [rehearsal](rehearse) of such a setup.
pub(super) fn rehearsal(
    setup: &SparseSetup,
    mut env: Environment,
    states: f64,
) -> Result<Vec<f64>, Halt> {
    // Only to count their cycles do covers have mates.
    if setup.condition.paired && matches!(env.rules, Rules::Factors(_)) {
        env.rules = Rules::Covers;
    }
    match setup.key {
        KeySize::Wide => rehearse::<ScoredKey<Wide>>(setup, env, states),
        _ => rehearse::<ScoredKey<u128>>(setup, env, states),
    }
}

pub(super) fn tally(mut driver: Driver, by: By, each: Emit<Histogram>) -> Result<Report> {
    if by == By::Cycles {
        driver.env.rules = Rules::Covers;
    }
    let Driver { setup, env, .. } = driver;
    let mut each = |place, tally: Histogram| {
        let tally = if setup.condition.squared { square(&tally, env.context)? } else { tally };
        each(place, tally.reduced(env.modulus))
    };
    match setup.key {
        KeySize::Wide => driver.sweep::<ScoredKey<Wide>>(&mut each),
        _ => driver.sweep::<ScoredKey<u128>>(&mut each),
    }
}

/// The tally of the ordered pairs of sets.
fn square(Histogram(counts): &Histogram, context: &Context) -> Result<Histogram> {
    let budget = budget(context);
    let mut claimed = 0;
    let mut pairs = Histogram::default();
    for (a, x) in counts {
        context.proceed()?;
        // An entry takes about three times its own size, with its digits and its part of the tree.
        let entries = pairs.0.len() + counts.len();
        budget.raise(&mut claimed, entries * 3 * size_of::<(i64, BigUint)>())?;
        for (b, y) in counts {
            *pairs.0.entry(a + b).or_default() += x * y;
        }
    }
    Ok(pairs)
}
