//! A distribution by halves.
//!
//! Each block holds the counts of one score, and the pairing takes a product for each two scores.
//! The sum over a slice is then a polynomial in the score. It is kept as one integer, its value at a
//! large power of 2, so that slices are saved, added and checked as those of a plain count are.

use super::cut::scoring::Scoring;
use crate::problem::Scores;
use num_bigint::BigUint;

/// The bits of a coefficient. No count of a problem that the halves take comes near them: it is a
/// sum of fewer than 2^100 terms, each below 2^130.
const COEFFICIENT_BITS: usize = 256;

/// A sum of terms for each score.
pub(super) struct ScoreSums<'a> {
    scoring: &'a Scoring,
    /// From the least score on, the low 128 bits of each sum and the rest.
    sums: Vec<(u128, u64)>,
}

impl<'a> ScoreSums<'a> {
    pub fn new(scoring: &'a Scoring) -> Self {
        let Scores { terms, stride, .. } = scoring.scores;
        Self { scoring, sums: vec![(0, 0); ((terms - 1) * stride + 1) as usize] }
    }

    /// Adds a term so many times. Unless it is 0, some counted set has its score.
    #[inline]
    pub fn add(&mut self, score: i32, term: u128, times: u8) {
        if term == 0 {
            return;
        }
        let (low, high) = &mut self.sums[(i64::from(score) - self.scoring.scores.least) as usize];
        for _ in 0..times {
            let (sum, carry) = low.overflowing_add(term);
            *low = sum;
            *high += u64::from(carry);
        }
    }

    /// The polynomial of the scores that count, as one integer. Unless they are asked for, it is
    /// their plain sum.
    pub fn packed(&self) -> BigUint {
        let Scoring { scores, are_asked, .. } = *self.scoring;
        let shift = if are_asked { COEFFICIENT_BITS } else { 0 };
        let mut packed = BigUint::ZERO;
        for (place, score) in scores.iter().enumerate() {
            let (low, high) = self.sums[place * scores.stride as usize];
            if self.scoring.counts(score) {
                packed += ((BigUint::from(high) << u128::BITS) + low) << (place * shift);
            }
        }
        packed
    }
}

/// Each score with its coefficient, from a sum of [packed](ScoreSums::packed) polynomials.
pub(super) fn coefficients(scoring: &Scoring, packed: BigUint) -> Vec<(i64, BigUint)> {
    if !scoring.are_asked {
        return vec![(0, packed)];
    }
    let bytes = packed.to_bytes_le();
    let coefficients = bytes.chunks(COEFFICIENT_BITS / 8).map(BigUint::from_bytes_le);
    scoring.scores.iter().zip(coefficients).collect()
}
