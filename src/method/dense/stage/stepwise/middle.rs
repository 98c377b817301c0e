//! The completions of a state in the middle: the ways in which the other half makes it a tour.

use super::blocks::{StoredBlock, WordBuffer, block_length};
use super::kept::{COUNT_BITS, KeptState, Stepwise, bits_of, too_long_to_draw};
use crate::Result;
use crate::arith::weight::Plain64;
use crate::method::dense::kernel::pairing::{self, Orders, Pairing};
use crate::method::dense::kernel::tiles::Tiler;
use crate::method::dense::state::matching::Matching;
use crate::method::dense::state::mirror::Reversals;
use crate::method::dense::state::pattern::Pattern;

/// So many products of a count and a completion have a sum below 2^127.
const PRODUCTS: usize = 1 << (126 - 2 * COUNT_BITS);

/// The sum of two numbers of tours, unless it is too long.
pub(crate) fn add_tours(some: u128, more: u128) -> Result<u128> {
    some.checked_add(more).filter(|sum| sum >> 127 == 0).ok_or_else(too_long_to_draw)
}

/// The last state of the other half, as one half sees it.
pub(crate) struct Middle<'a> {
    pub other: &'a KeptState<'a>,
    /// The other half's slot for each of its own.
    pub slots: Vec<u8>,
}

impl Middle<'_> {
    /// The pattern that the other half must have, and its end for each end of this one.
    pub fn partner(&self, key: Pattern) -> (Pattern, Matching) {
        let mut partner = Pattern::default();
        for (own, &slot) in self.slots.iter().enumerate() {
            partner = partner.with(slot.into(), 2 - key.degree(own));
        }
        let ends = self.slots.iter().filter(|&&slot| partner.degree(slot.into()) == 1);
        let mut order = Matching::default();
        for (end, &slot) in order.iter_mut().zip(ends) {
            *end = partner.ends_below(slot.into()) as u8;
        }
        (partner, order)
    }
}

/// One thread's means of finding completions.
pub(crate) struct Completer<'a> {
    sweep: &'a Stepwise<'a>,
    tiler: Tiler,
    orders: Orders,
    pub words: WordBuffer<'a>,
    pub reversals: Reversals,
}

impl<'a> Completer<'a> {
    pub fn new(sweep: &'a Stepwise<'a>) -> Self {
        Self {
            sweep,
            tiler: Tiler::default(),
            orders: Orders::default(),
            words: WordBuffer::new(sweep.budget),
            reversals: Reversals::default(),
        }
    }

    /// Writes the `completions` of a pattern and returns its tours, unless the other half lacks its
    /// partner. Where the `counts` are 0, the completions may be left at 0.
    pub fn tours(
        &mut self,
        middle: &Middle,
        key: Pattern,
        counts: StoredBlock,
        completions: &mut [u64],
    ) -> Result<Option<u128>> {
        let Self { sweep, tiler, orders, words, reversals } = self;
        let (partner, order) = middle.partner(key);
        let Some((block, ranks)) = middle.other.find(partner, sweep, reversals)? else {
            return Ok(None);
        };
        let pairs = key.ends() / 2;
        let scratch = words.get(pairing::length(pairs))?;
        block.unpack(ranks, scratch);
        // No word of a pairing exceeds the sum of its block.
        let mut others = scratch[..block_length(key)].iter();
        others.try_fold(0u64, |sum, &count| sum.checked_add(count)).ok_or_else(too_long_to_draw)?;
        let scratch = scratch.as_chunks_mut::<1>().0;
        let is_needed = |start, length| !counts.part(start, length).is_zero();
        let mut pairing =
            Pairing { arch: sweep.arch, weight: Plain64, tiler, orders, scratch, sums: [0] };
        pairing.completions(pairs, &order, &is_needed, completions.as_chunks_mut().0);
        bits_of(completions)?;
        let mut tours = 0;
        for (lot, completions) in completions.chunks(PRODUCTS).enumerate() {
            tours =
                add_tours(tours, counts.part(lot * PRODUCTS, completions.len()).dot(completions))?;
        }
        Ok(Some(tours))
    }
}
