//! The pairing of counts that are longer than a word.
//!
//! Completions are sums, so each limb of a block can be completed by itself, in plain words. A
//! completion adds up many more counts than a stage does, so the block is first cut into narrower
//! limbs. The pairing is then a sum of scalar products, one for each two limbs.
//!
//! A residue is treated as the whole number that it is, so one kernel serves every modulus.

use crate::arith::weight::Word;
use num_bigint::BigUint;

/// The bits of a limb that can be completed in a block of so many pairs.
pub(crate) fn limb_bits(pairs: usize) -> usize {
    // So many matchings make one cycle with a given one.
    let summands: u64 = (1..pairs as u64).map(|joined| 2 * joined).product();
    // The spare bits of an old limb overlap the next, so a new limb may reach twice its bound.
    (u64::BITS - 1 - summands.next_power_of_two().ilog2()) as usize
}

/// Adds each of the `words`, whose unit is 2^`shift`, to counts in limbs of so many `bits`. The limbs
/// lie row after row, and those that are missing would be 0.
#[inline(always)]
pub(crate) fn add_to_limbs<W: Word>(limbs: &mut [u64], bits: usize, words: &[W], shift: usize) {
    let mask = (1 << bits) - 1;
    let end = shift + 8 * size_of::<W>();
    let rows = limbs.chunks_exact_mut(words.len()).enumerate();
    for (limb, row) in rows.take(end.div_ceil(bits)).skip(shift / bits) {
        let up = shift.saturating_sub(limb * bits);
        let down = (limb * bits).saturating_sub(shift);
        for (sum, &word) in row.iter_mut().zip(words) {
            *sum = sum.wrapping_add((word.into() >> down << up) & mask);
        }
    }
}

/// A long sum, in digits of 64 bits whose carries are left for the end.
#[derive(Default)]
pub(crate) struct ProductSum(Vec<u128>);

impl ProductSum {
    /// Adds the scalar product of two rows, times 2^`shift`.
    #[inline(always)]
    pub fn add<A: Word, B: Word>(&mut self, a: &[A], b: &[B], shift: usize) {
        let mut low = 0u128;
        let mut high = 0u64;
        for (&a, &b) in a.iter().zip(b) {
            let (sum, carry) = low.overflowing_add(u128::from(a.into()) * u128::from(b.into()));
            low = sum;
            high = high.wrapping_add(carry.into());
        }
        let words = [low as u64, (low >> 64) as u64, high];
        let first = shift / 64;
        if self.0.len() <= first + words.len() {
            self.0.resize(first + words.len() + 1, 0);
        }
        let digits = &mut self.0[first..=first + words.len()];
        for (place, word) in words.into_iter().enumerate() {
            let shifted = u128::from(word) << (shift % 64);
            digits[place] += u128::from(shifted as u64);
            digits[place + 1] += shifted >> 64;
        }
    }

    pub fn value(&self) -> BigUint {
        let mut bytes = Vec::new();
        let mut carry = 0;
        for digit in &self.0 {
            carry += digit;
            bytes.extend((carry as u64).to_le_bytes());
            carry >>= 64;
        }
        bytes.extend(carry.to_le_bytes());
        BigUint::from_bytes_le(&bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arith::limbs::value;
    use crate::method::dense::kernel::pairing::is_one_cycle;
    use crate::method::dense::state::matching::{MOST_PAIRS, size, unrank};

    #[test]
    fn the_fullest_limbs_keep_their_value_and_leave_room_for_their_completions() {
        for pairs in 1..=MOST_PAIRS {
            let bits = limb_bits(pairs);
            for old_bits in [33, 48, 63] {
                let mut limbs = [0; 40];
                for limb in 0..5 {
                    add_to_limbs(&mut limbs, bits, &[u64::MAX], 2 + limb * old_bits);
                }
                let expected = value([u64::MAX; 5], old_bits as u32) << 2;
                assert_eq!(value(limbs, bits as u32), expected);
                assert!(limbs.iter().all(|limb| limb >> bits < 2));
            }
        }
        for pairs in 1..=6 {
            let closes = |&x: &usize| is_one_cycle(pairs, &unrank(pairs, x), &unrank(pairs, 0));
            let summands = (0..size(pairs)).filter(closes).count() as u128;
            assert_eq!(((summands << (limb_bits(pairs) + 1)) - 1).ilog2(), 63);
        }
    }

    #[test]
    fn products_of_the_largest_words_lose_no_carry_at_any_shift() {
        let mut sum = ProductSum::default();
        let mut expected = BigUint::ZERO;
        for shift in 0..130 {
            sum.add(&[u64::MAX; 9], &[u64::MAX; 9], shift);
            expected += (BigUint::from(u64::MAX).pow(2) * 9u8) << shift;
            assert_eq!(sum.value(), expected);
        }
    }
}
