//! A hash table that finds the states of a layer while it is being filled.
//!
//! Whether a state is new is as good as random, so the table does not branch on it. A new state is
//! given the next place and a count of 0, and is then added to like an old one. The table is kept
//! so empty that the only branch, on a bucket that another state holds, is seldom taken.

use super::key::Key;
use super::layer::Layer;
use crate::Modulus;
use crate::base::{Account, Budget, Halt};
use std::hint::select_unpredictable;

/// The most states that are added at once. A place among them fits in a byte.
pub(super) const BATCH: usize = 256;

/// What an empty bucket holds, in place of a state's place.
const EMPTY: u32 = u32::MAX;

/// The table grows when it has fewer buckets than this for each state.
const FEWEST_BUCKETS: usize = 2;
/// It starts with so many spare ones for each state, but no more in all than stay in the cache.
const SPARE: usize = 5;
const MOST_SPARE: usize = 1 << 17;

pub(super) struct Index<'m> {
    buckets: Vec<u32>,
    /// The place in the layer of each state of a batch.
    places: [u32; BATCH],
    modulus: Option<Modulus>,
    account: Account<'m>,
}

/// The bucket at which the search for a key begins. The high half of the hash is a fraction.
#[inline(always)]
fn home<K: Key>(key: K, buckets: usize) -> usize {
    ((key.mix() >> 32).wrapping_mul(buckets as u64) >> 32) as usize
}

/// The bucket that is searched after this one.
#[inline(always)]
fn after(bucket: usize, buckets: usize) -> usize {
    bucket.checked_sub(1).unwrap_or(buckets - 1)
}

impl<'m> Index<'m> {
    pub fn new(budget: &'m Budget, modulus: Option<Modulus>) -> Self {
        Self { buckets: Vec::new(), places: [0; BATCH], modulus, account: budget.account() }
    }

    /// Forgets all states, and gets ready for about so many.
    pub fn reset(&mut self, states: usize) -> Result<(), Halt> {
        let buckets = (FEWEST_BUCKETS + 1) * states + (SPARE * states).min(MOST_SPARE);
        self.buckets.clear();
        if buckets > self.buckets.capacity() {
            self.buckets = Vec::new();
            self.account.hold(size_of::<u32>() as u64 * buckets as u64)?;
            if buckets >= EMPTY as usize {
                return Err(Halt::Full(self.account.budget.held()));
            }
            self.account.reserve(&mut self.buckets, buckets)?;
        }
        self.buckets.resize(buckets, EMPTY);
        Ok(())
    }

    /// Makes a larger table of these keys, with room for so many `more`.
    #[cold]
    fn enlarge<K: Key>(&mut self, keys: &[K], more: usize) -> Result<(), Halt> {
        self.reset(keys.len() + more)?;
        for (place, &key) in (0..).zip(keys) {
            let mut bucket = home(key, self.buckets.len());
            while self.buckets[bucket] != EMPTY {
                bucket = after(bucket, self.buckets.len());
            }
            self.buckets[bucket] = place;
        }
        Ok(())
    }

    /// Adds to some states of `layer`, which are made if they are new. The moves are keys, and the
    /// places of their counts in `counts`, which have this many limbs each.
    #[inline(never)]
    pub fn add<K: Key>(
        &mut self,
        layer: &mut Layer<K>,
        (keys, sources): (&[K], &[u8]),
        counts: &[u64],
        limbs: usize,
    ) -> Result<(), Halt> {
        let known = layer.len();
        if FEWEST_BUCKETS * (known + keys.len()) > self.buckets.len() {
            self.enlarge(layer.keys(), keys.len())?;
        }
        let places = &mut self.places[..keys.len()];
        layer.extend(keys, |all| find(&mut self.buckets, all, known, keys, places))?;
        if !K::HAS_EXCESS {
            return layer.add((places, sources), counts, limbs, self.modulus);
        }
        for ((&key, &place), &source) in keys.iter().zip(&*places).zip(sources) {
            let least = layer.keys()[place as usize].excess();
            if key.excess() < least {
                layer.replace(place as usize, key);
            }
            if key.excess() <= least {
                layer.add((&[place], &[source]), counts, limbs, self.modulus)?;
            }
        }
        Ok(())
    }
}

/// Finds the places of some `keys` among `all`, of which so many are `known`. It puts the new ones
/// after those, and says how many are known then.
#[inline(never)]
fn find<K: Key>(
    buckets: &mut [u32],
    all: &mut [K],
    known: usize,
    keys: &[K],
    places: &mut [u32],
) -> usize {
    let mut next = known as u32;
    // Hashing first shortens the wait after a branch that was foreseen wrongly.
    for (&key, place) in keys.iter().zip(&mut *places) {
        *place = home(key, buckets.len()) as u32;
    }
    for (&key, place) in keys.iter().zip(places) {
        all[next as usize] = key;
        let mut bucket = *place as usize;
        loop {
            let is_new = buckets[bucket] == EMPTY;
            *place = select_unpredictable(is_new, next, buckets[bucket]);
            if all[*place as usize].is_like(key) {
                buckets[bucket] = *place;
                next = next.wrapping_add(is_new.into());
                break;
            }
            bucket = after(bucket, buckets.len());
        }
    }
    next as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::method::sparse::layer::to_number;
    use num_bigint::BigUint;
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
