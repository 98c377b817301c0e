//! States with their counts, in plain arrays that are charged to the budget.
//!
//! The counts of a layer all have the same number of 64-bit limbs. A sum that carries out of the
//! last limb gives every count one more, so no count can overflow.

use super::key::Key;
use crate::Modulus;
use crate::arith::limbs;
use crate::arith::weight::{Modulo64, Weight};
use crate::base::{Account, Budget, Halt};
use num_bigint::BigUint;

/// The value of a count, whose lowest limb comes first.
pub(super) fn to_number(count: &[u64]) -> BigUint {
    limbs::value(count.iter().copied(), u64::BITS)
}

pub(super) struct Layer<'m, K> {
    keys: Vec<K>,
    words: Vec<u64>,
    limbs: usize,
    account: Account<'m>,
}

impl<'m, K: Key> Layer<'m, K> {
    pub fn new(budget: &'m Budget) -> Self {
        Self { keys: Vec::new(), words: Vec::new(), limbs: 1, account: budget.account() }
    }

    pub fn with_capacity(budget: &'m Budget, states: usize, limbs: usize) -> Result<Self, Halt> {
        let mut layer = Self::new(budget);
        layer.enlarge(states, limbs).map(|()| layer)
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.len() == self.keys.capacity()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, &[u64])> {
        self.keys.iter().copied().zip(self.words.chunks_exact(self.limbs))
    }

    /// The keys and the limbs of their counts, for some states at a time.
    pub fn batches(&self, states: usize) -> impl Iterator<Item = (&[K], &[u64])> {
        self.keys.chunks(states).zip(self.words.chunks(states * self.limbs))
    }

    /// Makes room for `capacity` states of `limbs` limbs.
    #[cold]
    fn enlarge(&mut self, capacity: usize, limbs: usize) -> Result<(), Halt> {
        let capacity = capacity.max(self.keys.capacity());
        let limbs = limbs.max(self.limbs);
        let states = capacity * (size_of::<K>() + 8 * limbs);
        // The layer itself lies in a list that may be half empty.
        self.account.hold((states + 2 * size_of::<Self>()) as u64)?;
        self.account.reserve(&mut self.keys, capacity)?;
        self.account.reserve(&mut self.words, capacity * limbs)?;
        let old = std::mem::replace(&mut self.limbs, limbs);
        if limbs > old {
            self.words.resize(self.len() * limbs, 0);
            for state in (0..self.len()).rev() {
                self.words.copy_within(state * old..(state + 1) * old, state * limbs);
                self.words[state * limbs + old..(state + 1) * limbs].fill(0);
            }
        }
        Ok(())
    }

    /// Adds a state at the end.
    #[inline(always)]
    pub fn push(&mut self, key: K, count: &[u64]) -> Result<(), Halt> {
        let full = self.is_full();
        if full || count.len() > self.limbs {
            let more = if full { self.len() / 2 + 32 } else { 0 };
            self.enlarge(self.len() + more, count.len())?;
        }
        self.keys.push(key);
        match (self.limbs, count) {
            (1, &[only]) => self.words.push(only),
            (2, &[low, high]) => self.words.extend([low, high]),
            (3, &[low, middle, high]) => self.words.extend([low, middle, high]),
            _ => {
                self.words.extend_from_slice(count);
                self.words.resize(self.len() * self.limbs, 0);
            }
        }
        Ok(())
    }

    #[inline]
    pub fn keys(&self) -> &[K] {
        &self.keys
    }

    /// Lends `place` the keys, with some `more` after them. It says how many of all are to be kept.
    /// The new states have a count of 0.
    #[inline(always)]
    pub fn extend(
        &mut self,
        more: &[K],
        place: impl FnOnce(&mut [K]) -> usize,
    ) -> Result<(), Halt> {
        if self.len() + more.len() > self.keys.capacity() {
            self.enlarge(self.len() + self.len() / 2 + more.len(), 0)?;
        }
        self.keys.extend_from_slice(more);
        let len = place(&mut self.keys);
        self.keys.truncate(len);
        self.words.resize(len * self.limbs, 0);
        Ok(())
    }

    /// Adds to the state at each of `places` one of the `counts`, which have this many limbs each.
    /// Residues have one limb.
    pub fn add(
        &mut self,
        (places, sources): (&[u32], &[u8]),
        counts: &[u64],
        limbs: usize,
        modulus: Option<Modulus>,
    ) -> Result<(), Halt> {
        if limbs > self.limbs {
            self.enlarge(0, limbs)?;
        }
        let mut done = 0;
        loop {
            let moves = (&places[done..], &sources[done..]);
            let words = &mut self.words[..];
            // The usual lengths get loops of their own.
            let carried = match (modulus, self.limbs, limbs) {
                (Some(modulus), ..) => {
                    add_residues(words, moves, counts, modulus);
                    None
                }
                (None, 1, 1) => add_rows::<1>(words, moves, counts),
                (None, 2, 2) => add_rows::<2>(words, moves, counts),
                (None, 3, 3) => add_rows::<3>(words, moves, counts),
                (None, 4, 4) => add_rows::<4>(words, moves, counts),
                (None, length, _) => moves.0.iter().zip(moves.1).position(|(&place, &source)| {
                    let count = &counts[limbs * usize::from(source)..][..limbs];
                    limbs::add(&mut words[length * place as usize..][..length], count)
                }),
            };
            let Some(carried) = carried else { return Ok(()) };
            done += carried + 1;
            self.enlarge(0, self.limbs + 1)?;
            self.words[(places[done - 1] as usize + 1) * self.limbs - 1] = 1;
        }
    }

    /// Puts another state in a place, with a count of 0.
    pub fn replace(&mut self, place: usize, key: K) {
        self.keys[place] = key;
        self.words[place * self.limbs..][..self.limbs].fill(0);
    }

    /// The bits of its largest count.
    pub fn bits(&self) -> u32 {
        let bits = |limb: usize| {
            let ones =
                self.words.iter().skip(limb).step_by(self.limbs).fold(0, |all, word| all | word);
            Some(u64::BITS * limb as u32 + ones.checked_ilog2()? + 1)
        };
        (0..self.limbs).rev().find_map(bits).unwrap_or(0)
    }

    /// Divides each count by 2^`shift`, and rounds up. The results must fit in two limbs.
    pub fn round_up(&mut self, shift: u32) {
        let old = self.limbs;
        self.limbs = old.min(2);
        let first = (shift / u64::BITS) as usize;
        let bits = shift % u64::BITS;
        for state in 0..self.len() {
            let count = &self.words[state * old..][..old];
            let limb = |place: usize| count.get(first + place).map_or(0, |&limb| u128::from(limb));
            let floor = limb(0) >> bits | (limb(1) | limb(2) << u64::BITS) << (u64::BITS - bits);
            let is_exact =
                limb(0) % (1 << bits) == 0 && count.iter().take(first).all(|&limb| limb == 0);
            let ceiling = floor + u128::from(!is_exact);
            let limbs = [ceiling as u64, (ceiling >> u64::BITS) as u64];
            self.words[state * self.limbs..][..self.limbs].copy_from_slice(&limbs[..self.limbs]);
        }
        self.words.truncate(self.len() * self.limbs);
    }

    /// Removes the states that are not to be `kept`.
    pub fn retain(&mut self, kept: impl Fn(K) -> bool) {
        for place in (0..self.len()).rev() {
            if kept(self.keys[place]) {
                continue;
            }
            self.keys.swap_remove(place);
            let last = self.len() * self.limbs;
            self.words.copy_within(last.., place * self.limbs);
            self.words.truncate(last);
        }
    }

    pub fn try_clone(&self) -> Result<Self, Halt> {
        let mut copy = Self::with_capacity(self.account.budget, self.len(), self.limbs)?;
        copy.keys.extend_from_slice(&self.keys);
        copy.words.extend_from_slice(&self.words);
        Ok(copy)
    }

    /// Empties it, and keeps its room.
    pub fn clear(&mut self) {
        self.keys.clear();
        self.words.clear();
    }
}

/// Makes the additions of [`Layer::add`] up to the first that carries, and says which that is.
#[inline(never)]
fn add_rows<const LIMBS: usize>(
    words: &mut [u64],
    (places, sources): (&[u32], &[u8]),
    counts: &[u64],
) -> Option<usize> {
    let sums = words.as_chunks_mut::<LIMBS>().0;
    let counts = counts.as_chunks::<LIMBS>().0;
    let carries = |(&place, &source): (&u32, &u8)| {
        limbs::add(&mut sums[place as usize], &counts[usize::from(source)])
    };
    places.iter().zip(sources).position(carries)
}

#[inline(never)]
fn add_residues(
    words: &mut [u64],
    (places, sources): (&[u32], &[u8]),
    residues: &[u64],
    modulus: Modulus,
) {
    // A modulus of 2^64 becomes 0, with which these sums simply wrap around.
    let weight = Modulo64(modulus.get() as u64);
    for (&place, &source) in places.iter().zip(sources) {
        let sum = &mut words[place as usize];
        *sum = weight.add(*sum, residues[usize::from(source)]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use num_integer::Integer;
    use rand::{Rng, SeedableRng};

    #[test]
    fn counts_are_rounded_up() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(3);
        let budget = Budget::new(1 << 20, "", "");
        for limbs in (1..6).cycle().take(300) {
            let mut layer = Layer::<u64>::new(&budget);
            for key in 0..4 {
                let limb = |_| [0, u64::MAX, random.random()][random.random_range(0..3)];
                layer.push(key, &Vec::from_iter((0..limbs).map(limb))).unwrap();
            }
            let counts = Vec::from_iter(layer.iter().map(|(_, count)| to_number(count)));
            assert_eq!(counts.iter().map(BigUint::bits).max(), Some(layer.bits().into()));
            let shift = layer.bits().saturating_sub(random.random_range(1..128));
            layer.round_up(shift);
            let expected =
                counts.iter().map(|count| count.div_ceil(&(BigUint::from(1u8) << shift)));
            assert!(layer.iter().map(|(_, count)| to_number(count)).eq(expected));
        }
    }
}
