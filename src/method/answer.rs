//! What a method may be asked for in place of a count, and what it is given for that.

use crate::{Extreme, Modulus, Result};
use num_bigint::BigUint;
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeMap;

/// What a [`Setup`](super::Setup) finds for one readout.
pub(crate) trait Answer: Clone + PartialEq {
    /// The same with each count in it replaced by its image.
    fn map(self, image: &dyn Fn(BigUint) -> BigUint) -> Self;

    fn agrees_with(&self, other: &Self) -> bool {
        self == other
    }

    /// The count, if it is nothing but a count.
    fn as_count(&self) -> Option<&BigUint> {
        None
    }
}

impl Answer for BigUint {
    fn map(self, image: &dyn Fn(BigUint) -> BigUint) -> Self {
        image(self)
    }

    fn as_count(&self) -> Option<&BigUint> {
        Some(self)
    }
}

impl Answer for Histogram {
    fn map(self, image: &dyn Fn(BigUint) -> BigUint) -> Self {
        self.0.into_iter().map(|(value, count)| (value, image(count))).collect()
    }
}

impl Answer for EdgeTotals {
    fn map(self, image: &dyn Fn(BigUint) -> BigUint) -> Self {
        Self { sets: image(self.sets), through: self.through.into_iter().map(image).collect() }
    }

    fn agrees_with(&self, other: &Self) -> bool {
        self == other || self.sets == BigUint::ZERO && other.sets == BigUint::ZERO
    }
}

/// What tells the counted sets apart in a [`Histogram`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum By {
    /// The sum of their edges' scores.
    Score,
    /// The number of their cycles. The problem must ask for undirected covers.
    Cycles,
}

/// Asks for the one entry of a [`Histogram`] that has the least or the greatest value. It goes with
/// no modulus, since a count that is 0 would take its value with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Best {
    pub by: By,
    pub extreme: Extreme,
    /// What the user's value is more than the score, for the bounds that are shown meanwhile.
    pub offset: i64,
}

/// How many of the counted sets have each value. No count in it is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Histogram(pub BTreeMap<i64, BigUint>);

/// The counts of equal values are added.
impl FromIterator<(i64, BigUint)> for Histogram {
    fn from_iter<I: IntoIterator<Item = (i64, BigUint)>>(counts: I) -> Self {
        let mut tally = Self::default();
        for (value, count) in counts.into_iter().filter(|(_, count)| *count != BigUint::ZERO) {
            *tally.0.entry(value).or_default() += count;
        }
        tally
    }
}

impl Histogram {
    pub fn total(&self) -> BigUint {
        self.0.values().sum()
    }

    /// Its first entry or its last.
    pub fn only(self, extreme: Extreme) -> Self {
        self.0.into_iter().min_by_key(|(value, _)| extreme.sign() * value).into_iter().collect()
    }

    pub fn reduced(self, modulus: Option<Modulus>) -> Self {
        let Some(modulus) = modulus else { return self };
        self.map(&|count| count % modulus.get())
    }
}

/// Gives a bound on the number of sets, for a method that finds [`EdgeTotals`] modulo primes. It
/// may take as long as a count, so it is called in `run`, before any memory is taken.
pub(crate) type Bound<'p> = &'p dyn Fn() -> Result<BigUint>;

/// How many sets a problem with one readout counts, and how many of them hold each of its edges.
/// All are exact.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct EdgeTotals {
    pub sets: BigUint,
    /// It is empty if an obstacle has shown that there are no sets.
    pub through: Vec<BigUint>,
}

/// How many sets a [`Sample`] is to have, and the source of its randomness.
#[derive(Clone, Debug)]
pub(crate) struct Draw {
    pub samples: usize,
    pub random: ChaCha8Rng,
}

/// Sets that were drawn uniformly and independently, from a problem with one readout.
pub(crate) struct Sample {
    /// Each as its places among the problem's edges. There are none if the problem counts none.
    pub sets: Vec<Vec<usize>>,
    /// The [`Draw`]'s source, as drawing them left it.
    pub random: ChaCha8Rng,
}
