//! A state as a row of small fields, one for each slot of the frontier.
//!
//! The sweep takes the shortest key that has a field for every slot and can name every slot in a
//! field: 8 bytes for 15 slots, 16 bytes for 25, and 64 bytes for the rest.

use std::hash::Hash;
use std::hint::select_unpredictable;

/// A place on the frontier. It is used again once its vertex is finished.
pub(super) type Slot = u8;

/// A set of slots, one bit each.
pub(super) type Slots = u64;

/// The members of a set, numbered as slots are.
#[inline(always)]
pub(super) fn slots_in(set: Slots) -> impl Iterator<Item = Slot> {
    crate::base::members(set).map(|slot| slot as Slot)
}

/// What a key holds for the [factors](super::factors) of a score, if it has any.
pub(super) struct Tab<'k> {
    pub labels: &'k mut [u64],
    pub score: &'k mut i64,
    pub excess: &'k mut i64,
}

pub(super) trait Key: Copy + Ord + Hash + Send + Sync {
    const FIELDS: usize;
    /// The largest value of a field. No slot has this number.
    const TOP: u8;
    const ZERO: Self;
    /// Each field holds its own number.
    const IDENTITY: Self;
    /// Whether its [`excess`](Self::excess) can be other than 0.
    const HAS_EXCESS: bool = false;

    fn get(self, slot: Slot) -> u8;
    fn with(self, slot: Slot, value: u8) -> Self;
    fn and(self, mask: Self) -> Self;
    /// In each field, 2 if it holds its own number, 0 if it holds `TOP`, and else 1.
    fn lacks(self) -> Self;
    /// The same key with the bits of `flips` changed in its fields.
    fn xor(self, flips: Self) -> Self;
    /// The same key with `gains` added to its fields, none of which may overflow.
    fn plus(self, gains: Self) -> Self;
    /// The same key with `TOP` in each field of `mask` that holds its own number.
    fn fill_bare(self, mask: Self) -> Self;
    /// A hash whose high and low bits are both well mixed.
    fn mix(self) -> u64;

    /// [`get`](Self::get), for a key that lies in memory.
    #[inline(always)]
    fn peek(&self, slot: Slot) -> u8 {
        self.get(slot)
    }

    /// Joins the paths that end at two slots, and says whether that closes a cycle. The fields must
    /// be [mates](super::rules).
    #[inline(always)]
    fn join(&mut self, u: Slot, v: Slot) -> bool {
        let closes;
        (*self, closes) = joined(*self, u, v);
        closes
    }

    /// The state by itself, and the score that the key holds beside it.
    #[inline(always)]
    fn apart(self) -> (Self, i64) {
        (self, 0)
    }

    /// This key, moved to another state and with so much more score, if it holds one.
    #[inline(always)]
    fn moved(self, state: Self, _gain: i64) -> Self {
        state
    }

    /// Whether the two differ at most in their excess. Then [`mix`](Self::mix) is the same.
    #[inline(always)]
    fn is_like(self, other: Self) -> bool {
        self == other
    }

    /// Of keys that are alike, a sweep keeps only the one in which this is least.
    #[inline(always)]
    fn excess(self) -> i64 {
        0
    }

    #[inline(always)]
    fn tab(&mut self) -> Option<Tab<'_>> {
        None
    }

    /// How many slots there is room for, with `extra` fields after them.
    fn slots(extra: usize) -> usize {
        usize::from(Self::TOP).min(Self::FIELDS - extra)
    }

    /// The same key with `value` in each of `slots`.
    fn fill(self, slots: Slots, value: u8) -> Self {
        slots_in(slots).fold(self, |key, slot| key.with(slot, value))
    }

    /// The mask that keeps only `slots`.
    fn mask(slots: Slots) -> Self {
        Self::ZERO.fill(slots, Self::TOP)
    }
}

/// [`Key::join`], one field at a time.
#[inline(always)]
pub(super) fn joined<K: Key>(mates: K, u: Slot, v: Slot) -> (K, bool) {
    let far_u = mates.get(u);
    let far_v = mates.get(v);
    let closes = far_u == v;
    let (mate_u, mate_v) = select_unpredictable(closes, (K::TOP, K::TOP), (far_v, far_u));
    // A bare vertex is its own far end, so for it the last two changes undo the first two.
    (mates.with(u, K::TOP).with(v, K::TOP).with(far_u, mate_u).with(far_v, mate_v), closes)
}

/// Absorbs one word into a hash: the two halves of a wide product, folded together. The constants
/// are the first bits of the fractions of π and of the golden ratio.
#[inline(always)]
pub(super) fn absorb(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

macro_rules! packed_key {
    ($word:ty, $bits:literal) => {
        const _: () = {
            const FIELDS: usize = <$word>::BITS as usize / $bits;
            const TOP: $word = (1 << $bits) - 1;
            const ONES: $word = (<$word>::MAX >> (<$word>::BITS % $bits)) / TOP;
            /// For each number, the mask of the field with that number, and the key with that
            /// number in every field. Looking them up is quicker than shifting two words.
            static TABLE: [($word, $word); 1 << $bits] = {
                let mut table = [(0, 0); 1 << $bits];
                let mut number = 0;
                while number < table.len() {
                    let mask = if number < FIELDS { TOP << ($bits * number) } else { 0 };
                    table[number] = (mask, ONES * number as $word);
                    number += 1;
                }
                table
            };

            /// For two slots, the bits that a join changes. `CUT[u][far]` empties the field of the
            /// far end of u, and fills that of u if it is another. `TIE[a][b]` then writes each of
            /// two far ends in the other's field.
            static CUT: Changes = changes(true);
            static TIE: Changes = changes(false);
            type Changes = [[$word; 1 << $bits]; 1 << $bits];

            const fn changes(cuts: bool) -> Changes {
                let mut table = [[0; 1 << $bits]; 1 << $bits];
                let mut pair = 0;
                while pair < FIELDS * FIELDS {
                    let (a, b) = (pair / FIELDS, pair % FIELDS);
                    let at_a = match (cuts, a == b) {
                        (true, true) => 0,
                        (true, false) => b as $word ^ TOP,
                        (false, _) => b as $word,
                    };
                    table[a][b] = at_a << ($bits * a) ^ (a as $word) << ($bits * b);
                    pair += 1;
                }
                table
            }

            /// 1 in each field that is not 0.
            #[inline(always)]
            fn nonzero(key: $word) -> $word {
                const LOW: $word = ONES * (TOP >> 1);
                (((key & LOW).wrapping_add(LOW) | key) >> ($bits - 1)) & ONES
            }

            impl Key for $word {
                const FIELDS: usize = FIELDS;
                const TOP: u8 = TOP as u8;
                const ZERO: Self = 0;
                const IDENTITY: Self = {
                    let mut key = 0;
                    let mut slot = 0;
                    while slot < FIELDS {
                        key |= (slot as $word) << ($bits * slot);
                        slot += 1;
                    }
                    key
                };

                #[inline(always)]
                fn get(self, slot: Slot) -> u8 {
                    self.wrapping_shr($bits * u32::from(slot)) as u8 & Self::TOP
                }

                #[inline(always)]
                fn with(self, slot: Slot, value: u8) -> Self {
                    let (mask, _) = TABLE[usize::from(slot & Self::TOP)];
                    let (_, everywhere) = TABLE[usize::from(value & Self::TOP)];
                    self ^ ((self ^ everywhere) & mask)
                }

                #[inline(always)]
                fn and(self, mask: Self) -> Self {
                    self & mask
                }

                #[inline(always)]
                fn lacks(self) -> Self {
                    nonzero(!self).wrapping_add(nonzero(self ^ Self::IDENTITY) ^ ONES)
                }

                #[inline(always)]
                fn xor(self, flips: Self) -> Self {
                    self ^ flips
                }

                #[inline(always)]
                fn plus(self, gains: Self) -> Self {
                    self.wrapping_add(gains)
                }

                #[inline(always)]
                fn fill_bare(self, mask: Self) -> Self {
                    let bare = !nonzero(self ^ Self::IDENTITY) & ONES & mask;
                    self | (bare << $bits).wrapping_sub(bare)
                }

                /// Reading the two bytes that hold a field is quicker than shifting two words.
                #[inline(always)]
                fn peek(&self, slot: Slot) -> u8 {
                    if size_of::<Self>() == 8 || cfg!(target_endian = "big") {
                        return self.get(slot);
                    }
                    let bytes = bytemuck::bytes_of(self);
                    let bit = $bits * usize::from(slot);
                    let byte = (bit / 8).min(bytes.len() - 2);
                    let two = u16::from_le_bytes([bytes[byte], bytes[byte + 1]]);
                    u32::from(two).wrapping_shr((bit - 8 * byte) as u32) as u8 & Self::TOP
                }

                /// If it closes a cycle, the tie undoes what the cuts did to the far ends.
                #[inline(always)]
                fn join(&mut self, u: Slot, v: Slot) -> bool {
                    let far_u = usize::from(self.peek(u));
                    let far_v = usize::from(self.peek(v));
                    let u = usize::from(u & Self::TOP);
                    let v = usize::from(v & Self::TOP);
                    *self ^= CUT[u][far_u] ^ CUT[v][far_v] ^ TIE[far_u][far_v];
                    far_u == v
                }

                #[inline(always)]
                fn mix(self) -> u64 {
                    let words = 0..<$word>::BITS / 64;
                    words.fold(0, |hash, word| absorb(hash, (self >> (64 * word)) as u64))
                }
            }
        };
    };
}

packed_key!(u64, 4);
packed_key!(u128, 5);

/// A byte for each field.
pub(super) type Wide = [u8; 64];

impl Key for Wide {
    const FIELDS: usize = 64;
    const TOP: u8 = u8::MAX;
    const ZERO: Self = [0; 64];
    const IDENTITY: Self = {
        let mut key = [0; 64];
        let mut slot = 0;
        while slot < 64 {
            key[slot] = slot as u8;
            slot += 1;
        }
        key
    };

    fn get(self, slot: Slot) -> u8 {
        self[usize::from(slot)]
    }

    fn with(mut self, slot: Slot, value: u8) -> Self {
        self[usize::from(slot)] = value;
        self
    }

    fn and(self, mask: Self) -> Self {
        std::array::from_fn(|slot| self[slot] & mask[slot])
    }

    fn lacks(self) -> Self {
        std::array::from_fn(|slot| {
            u8::from(self[slot] != Self::TOP) + u8::from(self[slot] == slot as u8)
        })
    }

    fn xor(self, flips: Self) -> Self {
        std::array::from_fn(|slot| self[slot] ^ flips[slot])
    }

    fn plus(self, gains: Self) -> Self {
        std::array::from_fn(|slot| self[slot].wrapping_add(gains[slot]))
    }

    fn fill_bare(self, mask: Self) -> Self {
        std::array::from_fn(|slot| {
            self[slot] | if self[slot] == slot as u8 { mask[slot] } else { 0 }
        })
    }

    fn mix(self) -> u64 {
        self.as_chunks().0.iter().fold(0, |hash, &word| absorb(hash, u64::from_le_bytes(word)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{Rng, SeedableRng};

    fn behaves_as_an_array<K: Key>() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let slots = K::FIELDS.min(K::TOP.into()) as u8;
        let mut key = K::IDENTITY;
        let mut array = Wide::IDENTITY;
        for _ in 0..2000 {
            let slot = random.random_range(0..slots);
            let value = [slot, K::TOP, random.random_range(0..slots)][random.random_range(0..3)];
            key = key.with(slot, value);
            array[usize::from(slot)] = value;
            for (slot, value) in (0..slots).zip(array) {
                let lack = if value == slot { 2 } else { u8::from(value != K::TOP) };
                assert_eq!((key.get(slot), key.lacks().get(slot)), (value, lack));
                assert_eq!(key.peek(slot), value);
            }
        }
    }

    fn joins_as_its_fields_do<K: Key>() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(2);
        let slots = K::FIELDS.min(K::TOP.into()) as u8;
        let mut key = K::IDENTITY;
        for _ in 0..4000 {
            let [u, v] = [(); 2].map(|()| random.random_range(0..slots));
            if key.get(u) == K::TOP {
                key = key.with(u, u);
            } else if u != v && key.get(v) != K::TOP {
                let (expected, closes) = joined(key, u, v);
                assert!(key.join(u, v) == closes && key == expected);
            }
            let filled = if key.get(v) == v { key.with(v, K::TOP) } else { key };
            assert!(key.fill_bare(K::mask(1 << v)) == filled);
        }
    }

    #[test]
    fn every_key_joins_as_its_fields_do() {
        joins_as_its_fields_do::<u64>();
        joins_as_its_fields_do::<u128>();
        joins_as_its_fields_do::<Wide>();
    }

    #[test]
    fn every_key_behaves_as_an_array() {
        behaves_as_an_array::<u64>();
        behaves_as_an_array::<u128>();
        behaves_as_an_array::<Wide>();
    }
}
