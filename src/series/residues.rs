//! Polynomials modulo a word, multiplied by the number-theoretic transform.
//!
//! The transform works modulo one of [`Primes`]. Under any other modulus each residue is cut into
//! digits of 16 bits, which are spread out as a longer polynomial (Kronecker's substitution). Its
//! product has coefficients below that prime, so they come back exactly.

use super::ring::Ring;
use super::transform::Transform;
use crate::arith::modular::Modular;
use crate::arith::primes::Primes;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::array::from_fn;
use std::cell::OnceCell;
use std::ops::Range;

const DIGIT_BITS: usize = 16;
/// A factor of no more coefficients than this is multiplied by the definition.
const SHORT: usize = 32;

/// The residues modulo a number from 2 to 2^64.
pub(crate) struct ResidueRing {
    pub modular: Modular,
    /// The transforms' modulus.
    prime: u64,
    /// The digits in a residue, unless the two moduli are one.
    digits: Option<usize>,
    /// By the logarithm of their length. Up to 2^25, sums of products of digits stay under 2^58.
    transforms: [OnceCell<Transform>; 26],
}

impl ResidueRing {
    pub fn new(modulus: impl Into<u128>) -> Self {
        let modulus = modulus.into();
        let own = u64::try_from(modulus).ok().filter(|&modulus| Primes::includes(modulus));
        Self {
            modular: Modular::new(modulus),
            prime: own.unwrap_or_else(|| Primes::default().fresh()),
            digits: own.is_none().then(|| (modulus - 1).ilog2() as usize / DIGIT_BITS + 1),
            transforms: Default::default(),
        }
    }

    /// The coefficients of these powers in the product of two matrices of polynomials.
    pub(super) fn products<const I: usize, const J: usize, const K: usize>(
        &self,
        a: [[&[u64]; J]; I],
        b: [[&[u64]; K]; J],
        powers: Range<usize>,
    ) -> [[Vec<u64>; K]; I] {
        let longest = |all: &[&[u64]]| all.iter().map(|each| each.len()).max().unwrap_or(0);
        let [left, right] = [longest(a.as_flattened()), longest(b.as_flattened())];
        let stride = self.digits.map_or(1, |digits| 2 * digits - 1);
        if left.min(right).min(powers.len()) <= SHORT * stride {
            let entry = |i: usize, k: usize, power| {
                let summands = (0..J).map(|j| self.coefficient(a[i][j], b[j][k], power));
                summands.fold(0, |sum, summand| self.modular.add(sum, summand))
            };
            return from_fn(|i| from_fn(|k| powers.clone().map(|n| entry(i, k, n)).collect()));
        }

        // Higher powers of a factor change nothing, and what wraps round may spoil lower ones.
        let whole = left.min(powers.end) + right.min(powers.end) - 1;
        let length =
            (stride * powers.end.max(whole.saturating_sub(powers.start))).next_power_of_two();
        let transform = self.transforms[length.ilog2() as usize]
            .get_or_init(|| Transform::new(length, self.prime));
        let values = |polynomial: &[u64]| {
            let mut values = self.spread(&polynomial[..polynomial.len().min(powers.end)], stride);
            values.resize(length, 0);
            transform.evaluate(&mut values);
            values
        };
        let b = b.map(|row| row.map(values));
        a.map(|row| {
            let row = row.map(values);
            from_fn(|k| {
                let sum = transform.sum_of_products::<J>(from_fn(|j| [&row[j][..], &b[j][k]]));
                self.collect(&sum[stride * powers.start..stride * powers.end], stride)
            })
        })
    }

    /// Gives each coefficient `stride` places, and puts its digits in the first of them.
    fn spread(&self, polynomial: &[u64], stride: usize) -> Vec<u64> {
        let Some(digits) = self.digits else { return polynomial.to_vec() };
        let mut spread = vec![0; stride * polynomial.len()];
        for (places, coefficient) in spread.chunks_mut(stride).zip(polynomial) {
            for (i, place) in places[..digits].iter_mut().enumerate() {
                *place = coefficient >> (DIGIT_BITS * i) & ((1 << DIGIT_BITS) - 1);
            }
        }
        spread
    }

    /// Makes a residue of every `stride` digits, which may be as large as the prime.
    fn collect(&self, spread: &[u64], stride: usize) -> Vec<u64> {
        if self.digits.is_none() {
            return spread.to_vec();
        }
        let shift = |high: u128, &digit: &u64| {
            ((high << DIGIT_BITS) + u128::from(digit)) % self.modular.modulus()
        };
        spread.chunks(stride).map(|digits| digits.iter().rfold(0, shift) as u64).collect()
    }
}

impl Ring for ResidueRing {
    type Number = u64;

    const GROWS: bool = false;

    fn number(&self, integer: &BigInt) -> u64 {
        integer.mod_floor(&self.modular.modulus().into()).to_u64().expect("a residue is below 2^64")
    }

    fn subtract(&self, &a: &u64, &b: &u64) -> u64 {
        self.modular.sub(a, b)
    }

    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a u64, &'a u64)>) -> u64 {
        let mut low = 0u128;
        let mut high = 0u64;
        for (&a, &b) in pairs {
            let (sum, carry) = low.overflowing_add(u128::from(a) * u128::from(b));
            low = sum;
            high = high.wrapping_add(carry.into());
        }
        let upper = (u128::from(high) << 64 | low >> 64) % self.modular.modulus();
        ((upper << 64 | u128::from(low as u64)) % self.modular.modulus()) as u64
    }

    fn product(&self, a: &[u64], b: &[u64], powers: Range<usize>) -> Vec<u64> {
        let [[product]] = self.products([[a]], [[b]], powers);
        product
    }

    /// By Newton's iteration: if b·r = 1 + xᵏ·e, then r − xᵏ·r·e is 1/b to twice as many terms.
    fn quotient(&self, a: &[u64], b: &[u64], length: usize) -> Vec<u64> {
        let mut reciprocal = vec![1];
        while reciprocal.len() < length {
            let right = reciprocal.len();
            let error = self.product(b, &reciprocal, right..length.min(2 * right));
            let excess = self.product(&reciprocal, &error, 0..error.len());
            reciprocal.extend(excess.into_iter().map(|term| self.modular.sub(0, term)));
        }
        self.product(a, &reciprocal, 0..length)
    }
}
