//! A state with the labels of its factors.

use crate::method::sparse::key::{Key, Slot, Tab, Wide, absorb};

/// The mates of a state, and its [`Tab`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Labelled<K: Copy, const WORDS: usize> {
    mates: K,
    labels: [u64; WORDS],
    score: i64,
    excess: i64,
}

/// It has room for the angles on a knight's board of 12 rows.
pub(crate) type LongLabelled = Labelled<u128, 2>;
pub(crate) type WideLabelled = Labelled<Wide, 8>;

impl<K: Copy, const WORDS: usize> Labelled<K, WORDS> {
    pub const WORDS: usize = WORDS;

    const fn bare(mates: K) -> Self {
        Self { mates, labels: [0; WORDS], score: 0, excess: 0 }
    }
}

impl<K: Key, const WORDS: usize> Key for Labelled<K, WORDS> {
    const FIELDS: usize = K::FIELDS;
    const TOP: u8 = K::TOP;
    const ZERO: Self = Self::bare(K::ZERO);
    const IDENTITY: Self = Self::bare(K::IDENTITY);
    const HAS_EXCESS: bool = true;

    #[inline(always)]
    fn get(self, slot: Slot) -> u8 {
        self.mates.get(slot)
    }

    #[inline(always)]
    fn with(self, slot: Slot, value: u8) -> Self {
        Self { mates: self.mates.with(slot, value), ..self }
    }

    #[inline(always)]
    fn and(self, mask: Self) -> Self {
        Self::bare(self.mates.and(mask.mates))
    }

    #[inline(always)]
    fn lacks(self) -> Self {
        Self::bare(self.mates.lacks())
    }

    #[inline(always)]
    fn xor(self, flips: Self) -> Self {
        Self { mates: self.mates.xor(flips.mates), ..self }
    }

    #[inline(always)]
    fn plus(self, gains: Self) -> Self {
        Self { mates: self.mates.plus(gains.mates), ..self }
    }

    #[inline(always)]
    fn fill_bare(self, mask: Self) -> Self {
        Self { mates: self.mates.fill_bare(mask.mates), ..self }
    }

    #[inline(always)]
    fn join(&mut self, u: Slot, v: Slot) -> bool {
        self.mates.join(u, v)
    }

    #[inline(always)]
    fn mix(self) -> u64 {
        self.mates.mix() ^ self.labels.into_iter().fold(absorb(0, self.score as u64), absorb)
    }

    #[inline(always)]
    fn apart(self) -> (Self, i64) {
        (Self::bare(self.mates), self.score)
    }

    /// The factors score the edges, so the gain is not wanted.
    #[inline(always)]
    fn moved(self, state: Self, _: i64) -> Self {
        Self { mates: state.mates, ..self }
    }

    #[inline(always)]
    fn is_like(self, other: Self) -> bool {
        Self { excess: other.excess, ..self } == other
    }

    #[inline(always)]
    fn excess(self) -> i64 {
        self.excess
    }

    #[inline(always)]
    fn tab(&mut self) -> Option<Tab<'_>> {
        Some(Tab { labels: &mut self.labels, score: &mut self.score, excess: &mut self.excess })
    }
}
