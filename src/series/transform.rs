//! The number-theoretic transform: the values of a polynomial at the roots of xⁿ − 1 modulo a prime.
//!
//! Since x²ᵐ − r² = (xᵐ − r)(xᵐ + r), the remainder a + xᵐb modulo the first splits into the
//! remainders a + rb and a − rb. Splitting until each remainder is one number gives the values, and
//! joining them again gives the polynomial.
//!
//! Invariant: every word is below 4p, and is reduced no further until the end (D. Harvey, Faster
//! arithmetic for number-theoretic transforms, 2014).

use crate::arith::modular::Modular;

/// For polynomials of one length, modulo one prime p.
pub(super) struct Transform {
    prime: u64,
    /// The inverse of p modulo 2^64.
    prime_inverse: u64,
    /// The r that splits the kth remainder, which is the same whatever their length.
    roots: Vec<Factor>,
    inverse_roots: Vec<Factor>,
    /// 2^64/n. Each joining doubles the coefficients, and a product of values is divided by 2^64.
    scale: Factor,
}

/// A residue that is multiplied by often.
#[derive(Clone, Copy)]
struct Factor {
    value: u64,
    /// 2^64 · value / p, from which Shoup estimates a product's quotient.
    ratio: u64,
}

impl Factor {
    fn new(value: u64, prime: u64) -> Self {
        Self { value, ratio: ((u128::from(value) << 64) / u128::from(prime)) as u64 }
    }

    /// The product with any word, below 2p.
    #[inline(always)]
    fn times(self, word: u64, prime: u64) -> u64 {
        let quotient = high(wide(self.ratio, word));
        self.value.wrapping_mul(word).wrapping_sub(quotient.wrapping_mul(prime))
    }
}

impl Transform {
    /// The length is a power of two that divides p − 1, and p is below 2^59.
    pub fn new(length: usize, prime: u64) -> Self {
        assert!((prime - 1).is_multiple_of(length as u64), "the prime has these roots of unity");
        let field = Modular::new(prime);
        let root_from = |base, order: usize| field.power(base, ((prime - 1) / order as u64) as i64);
        let no_square = (2..prime).find(|&base| root_from(base, 2) != 1).expect("half are none");
        let roots_from = |base| {
            let mut roots = vec![Factor::new(1, prime)];
            while 2 * roots.len() < length {
                let times = field.multiplier(root_from(base, 4 * roots.len()));
                for k in 0..roots.len() {
                    roots.push(Factor::new(times(roots[k].value), prime));
                }
            }
            roots
        };
        // Newton's iteration doubles the bits that are right, and 1 has the first.
        let improve = |x: u64, _| x.wrapping_mul(2u64.wrapping_sub(prime.wrapping_mul(x)));
        let scale = field.mul(field.power(2, 64), field.inverse(length as u64));
        Self {
            prime,
            prime_inverse: (0..u64::BITS.ilog2()).fold(1, improve),
            roots: roots_from(no_square),
            inverse_roots: roots_from(field.inverse(no_square)),
            scale: Factor::new(scale, prime),
        }
    }

    /// Replaces the coefficients of a polynomial by its values.
    pub fn evaluate(&self, words: &mut [u64]) {
        let prime = self.prime;
        let twice = 2 * prime;
        for level in (0..words.len().ilog2()).rev() {
            for_each_pair(words, 1 << level, &self.roots, |a, b, root| {
                let a = reduced(a, twice);
                let rb = root.times(b, prime);
                [a.wrapping_add(rb), a.wrapping_add(twice).wrapping_sub(rb)]
            });
        }
    }

    /// The coefficients, below p, of a sum of products of polynomials that are given by their values.
    pub fn sum_of_products<const N: usize>(&self, pairs: [[&[u64]; 2]; N]) -> Vec<u64> {
        // Each product is below 16p², and their sum must be below 2^64 · p.
        const { assert!(N <= 2) };
        let prime = self.prime;
        let twice = 2 * prime;
        let value = |i: usize| self.over_a_word(pairs.iter().map(|[a, b]| wide(a[i], b[i])).sum());
        let mut words = Vec::from_iter((0..pairs[0][0].len()).map(value));
        // From here on every word is below 2p.
        for level in 0..words.len().ilog2() {
            for_each_pair(&mut words, 1 << level, &self.inverse_roots, |a, b, root| {
                let difference = a.wrapping_add(twice).wrapping_sub(b);
                [reduced(a.wrapping_add(b), twice), root.times(difference, prime)]
            });
        }
        for word in &mut words {
            *word = reduced(self.scale.times(*word, prime), prime);
        }
        words
    }

    /// A number over 2^64 modulo p, below 2p. Montgomery takes off the multiple of p that has the
    /// same low word.
    #[inline(always)]
    fn over_a_word(&self, number: u128) -> u64 {
        let multiple = wide((number as u64).wrapping_mul(self.prime_inverse), self.prime);
        high(number) + self.prime - high(multiple)
    }
}

/// Changes each pair of words that lie `half` apart in one remainder, by that remainder's root.
#[inline(always)]
fn for_each_pair(
    words: &mut [u64],
    half: usize,
    roots: &[Factor],
    change: impl Fn(u64, u64, Factor) -> [u64; 2],
) {
    for (remainder, &root) in words.chunks_exact_mut(2 * half).zip(roots) {
        let (lower, upper) = remainder.split_at_mut(half);
        for (a, b) in lower.iter_mut().zip(upper) {
            [*a, *b] = change(*a, *b, root);
        }
    }
}

/// A word that is below twice the bound, brought below it.
#[inline(always)]
fn reduced(word: u64, bound: u64) -> u64 {
    let (less, borrowed) = word.overflowing_sub(bound);
    std::hint::select_unpredictable(borrowed, word, less)
}

#[inline(always)]
fn wide(a: u64, b: u64) -> u128 {
    u128::from(a) * u128::from(b)
}

#[inline(always)]
fn high(number: u128) -> u64 {
    (number >> 64) as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arith::primes::Primes;
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    #[test]
    fn it_multiplies_modulo_x_to_the_n_minus_1_as_the_definition_does() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut primes = Primes::default();
        for prime in [257, 998_244_353, primes.fresh(), primes.fresh()] {
            let field = Modular::new(prime);
            for (length, least) in (0..=8).flat_map(|bits| [(1 << bits, 0), (1 << bits, prime - 1)])
            {
                let factors @ [a, b, c, d] = &[(); 4].map(|()| {
                    Vec::from_iter((0..length).map(|_| random.random_range(least..prime)))
                });
                let mut defined = vec![0; length];
                for (i, j) in (0..length).flat_map(|i| (0..length).map(move |j| (i, j))) {
                    let term = field.add(field.mul(a[i], b[j]), field.mul(c[i], d[j]));
                    defined[(i + j) % length] = field.add(defined[(i + j) % length], term);
                }
                let transform = Transform::new(length, prime);
                let [a, b, c, d] = &factors.clone().map(|mut words| {
                    transform.evaluate(&mut words);
                    words
                });
                assert_eq!(
                    transform.sum_of_products([[a, b], [c, d]]),
                    defined,
                    "{prime} {length}"
                );
            }
        }
    }
}
