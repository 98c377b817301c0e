//! States with their counts, in plain arrays that are charged to the budget.
//!
//! The counts of a layer all have the same number of 64-bit limbs. A sum that carries out of the
//! last limb gives every count one more, so no count can overflow.

use super::key::Key;
use crate::Modulus;
use crate::arith::limbs;
use crate::base::{Account, Budget, Halt};
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use num_bigint::BigUint;
use std::cmp::Ordering;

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

    pub fn is_full(&self) -> bool {
        self.len() == self.keys.capacity()
    }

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
            _ => {
                self.words.extend_from_slice(count);
                self.words.resize(self.len() * self.limbs, 0);
            }
        }
        Ok(())
    }

    /// Adds to the count of the state at `place`. Residues have one limb.
    #[inline(always)]
    fn add(&mut self, place: usize, count: &[u64], modulus: Option<Modulus>) -> Result<(), Halt> {
        if let Some(modulus) = modulus {
            let sum = u128::from(self.words[place]) + u128::from(count[0]);
            self.words[place] = sum.checked_sub(modulus.get()).unwrap_or(sum) as u64;
            return Ok(());
        }
        if count.len() > self.limbs {
            self.enlarge(0, count.len())?;
        }
        let length = self.limbs;
        if limbs::add(&mut self.words[place * length..][..length], count) {
            self.enlarge(0, length + 1)?;
            self.words[place * (length + 1) + length] = 1;
        }
        Ok(())
    }

    /// Puts another state in a place, with a count of 0.
    fn replace(&mut self, place: usize, key: K) {
        self.keys[place] = key;
        self.words[place * self.limbs..][..self.limbs].fill(0);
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

/// Finds the states of a layer while it is being filled.
pub(super) struct Index<'m> {
    places: HashTable<u32>,
    modulus: Option<Modulus>,
    account: Account<'m>,
}

impl<'m> Index<'m> {
    pub fn new(budget: &'m Budget, modulus: Option<Modulus>) -> Self {
        Self { places: HashTable::new(), modulus, account: budget.account() }
    }

    /// Forgets all states, and gets ready for those that follow this many.
    pub fn reset(&mut self, sources: usize) -> Result<(), Halt> {
        // Clearing takes time in proportion to the room, and spare room wastes the cache.
        if (2 * sources..=16 * sources + 256).contains(&self.places.capacity()) {
            self.places.clear();
            return Ok(());
        }
        self.places = HashTable::new();
        self.enlarge::<u64>(&[], 3 * sources)
    }

    #[cold]
    fn enlarge<K: Key>(&mut self, keys: &[K], more: usize) -> Result<(), Halt> {
        // A bucket takes 5 bytes, an eighth of the buckets stay empty, and the old table lives
        // until the new one is filled.
        let new = 5 * ((keys.len() + more) * 8 / 7 + 8).next_power_of_two();
        self.account.hold((self.places.allocation_size() + new) as u64)?;
        let hash = |&place: &u32| keys[place as usize].mix();
        let is_too_many = keys.len() + more > i32::MAX as usize;
        if is_too_many || self.places.try_reserve(more, hash).is_err() {
            return Err(Halt::Full(self.account.budget.held()));
        }
        self.account.hold(self.places.allocation_size() as u64)
    }

    /// Adds to some states of `layer`, which are made if they are new. The moves are keys, and the
    /// places of their counts in `counts`, which have this many limbs each.
    #[inline(never)]
    pub fn add<K: Key>(
        &mut self,
        layer: &mut Layer<K>,
        moves: (&[K], &[u8]),
        counts: &[u64],
        limbs: usize,
    ) -> Result<(), Halt> {
        if self.places.len() + moves.0.len() > self.places.capacity() {
            self.enlarge(&layer.keys, layer.len() + moves.0.len())?;
        }
        // The usual lengths get loops of their own.
        match limbs {
            1 => self.add_each(layer, moves, |place| &counts[place..][..1]),
            2 => self.add_each(layer, moves, |place| &counts[2 * place..][..2]),
            _ => self.add_each(layer, moves, |place| &counts[limbs * place..][..limbs]),
        }
    }

    #[inline(always)]
    fn add_each<'c, K: Key>(
        &mut self,
        layer: &mut Layer<K>,
        (keys, sources): (&[K], &[u8]),
        count: impl Fn(usize) -> &'c [u64],
    ) -> Result<(), Halt> {
        for (&key, &source) in keys.iter().zip(sources) {
            let count = count(source.into());
            let keys = &layer.keys;
            let is_it = |&place: &u32| keys[place as usize].is_like(key);
            match self.places.entry(key.mix(), is_it, |&place| keys[place as usize].mix()) {
                Entry::Occupied(place) => {
                    let place = *place.get() as usize;
                    match key.excess().cmp(&keys[place].excess()) {
                        Ordering::Greater => continue,
                        Ordering::Less => layer.replace(place, key),
                        Ordering::Equal => {}
                    }
                    layer.add(place, count, self.modulus)?;
                }
                Entry::Vacant(place) => {
                    place.insert(layer.len() as u32);
                    layer.push(key, count)?;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{Rng, SeedableRng};

    #[test]
    fn sums_carry_into_new_limbs() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(2);
        let budget = Budget::new(1 << 20, "", "");
        let mut layer = Layer::<u64>::new(&budget);
        let mut index = Index::new(&budget, None);
        let mut sums = vec![BigUint::ZERO; 40];
        for round in 0..3000 {
            let limbs = random.random_range(1..=1 + round / 500);
            let count: Vec<u64> = (0..limbs).map(|_| !random.random_range(0..2u64)).collect();
            let key = random.random_range(0..sums.len());
            sums[key] += to_number(&count);
            index.add(&mut layer, (&[key as u64], &[0]), &count, limbs).unwrap();
        }
        layer.retain(|key| key != 7);
        assert_eq!(layer.len(), sums.len() - 1);
        assert!(layer.iter().all(|(key, count)| to_number(count) == sums[key as usize]));
        drop((layer, index));
        assert_eq!(budget.held(), 0);
    }
}
