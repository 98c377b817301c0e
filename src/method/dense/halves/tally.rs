//! A distribution by halves.
//!
//! Each block holds the counts of one score, and the pairing takes a product for each two scores.
//! The sum over a slice is then a polynomial in the score. It is kept as one integer, its value at a
//! large power of 2, so that slices are saved, added and checked as those of a plain count are.

use crate::problem::Scores;
use num_bigint::BigUint;

/// The bits of a coefficient. No count of a problem that the halves take comes near them: it is a
/// sum of fewer than 2^100 terms, each below 2^130.
const COEFFICIENT_BITS: usize = 256;

/// A sum of terms for each score.
#[derive(Clone)]
pub(super) struct ScoreSums {
    scores: Scores,
    /// From the least score on, the low 128 bits of each sum and the rest.
    sums: Vec<(u128, u64)>,
}

impl ScoreSums {
    pub fn new(scores: Scores) -> Self {
        let span = (scores.terms - 1) * scores.stride + 1;
        Self { scores, sums: vec![(0, 0); span as usize] }
    }

    /// Adds a term so many times. Unless it is 0, some counted set has its score.
    #[inline]
    pub fn add(&mut self, score: i32, term: u128, times: u8) {
        if term == 0 {
            return;
        }
        let (low, high) = &mut self.sums[(i64::from(score) - self.scores.least) as usize];
        for _ in 0..times {
            let (sum, carry) = low.overflowing_add(term);
            *low = sum;
            *high += u64::from(carry);
        }
    }

    /// The polynomial as one integer.
    pub fn packed(&self) -> BigUint {
        let sums = self.sums.iter().step_by(self.scores.stride as usize).rev();
        sums.fold(BigUint::ZERO, |packed, &(low, high)| {
            (packed << COEFFICIENT_BITS) + (BigUint::from(high) << u128::BITS) + low
        })
    }
}

/// Each score with its coefficient, from a sum of [packed](ScoreSums::packed) polynomials.
pub(super) fn coefficients(scores: Scores, packed: &BigUint) -> Vec<(i64, BigUint)> {
    let bytes = packed.to_bytes_le();
    scores.iter().zip(bytes.chunks(COEFFICIENT_BITS / 8).map(BigUint::from_bytes_le)).collect()
}
