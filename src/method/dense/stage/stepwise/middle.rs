//! The completions of a state in the middle: the ways in which the other half makes it a tour.

use super::blocks::{StoredBlock, WordBuffer, block_length};
use super::kept::{KeptState, Stepwise};
use crate::Result;
use crate::method::dense::kernel::pairing::{self, Orders};
use crate::method::dense::kernel::tiles::Tiler;
use crate::method::dense::state::matching::Matching;
use crate::method::dense::state::mirror::Reversals;
use crate::method::dense::state::pattern::Pattern;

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

    /// Writes the completions of a pattern, and says so, unless the other half lacks its partner.
    /// Those of states that cannot be reached, as far as its `counts` tell, may be left at 0.
    pub fn complete(
        &mut self,
        middle: &Middle,
        key: Pattern,
        counts: Option<StoredBlock>,
        out: &mut [u64],
    ) -> Result<bool> {
        let Self { sweep, tiler, orders, words, reversals } = self;
        let (partner, order) = middle.partner(key);
        let Some((block, ranks)) = middle.other.find(partner, sweep, reversals)? else {
            return Ok(false);
        };
        let pairs = key.ends() / 2;
        let lanes = sweep.arithmetic.lanes();
        let counts = counts.filter(|_| sweep.arithmetic.is_lazy);
        let is_needed = |start, length| {
            counts.is_none_or(|it| !it.part(lanes * start, lanes * length).is_zero())
        };
        if lanes == 1 {
            let scratch = words.get(pairing::length(pairs))?;
            block.unpack(ranks, scratch);
            sweep.arithmetic.complete((tiler, orders), scratch, pairs, &order, &is_needed, out);
            return Ok(true);
        }
        // A pairing may have to reduce its sums, so each lane has one of its own.
        let words = words.get(pairing::length(pairs) + block_length(key))?;
        let (completions, scratch) = words.split_at_mut(block_length(key));
        block.unpack(ranks, out);
        for lane in 0..lanes {
            for (word, count) in scratch.iter_mut().zip(out.chunks_exact(lanes)) {
                *word = count[lane];
            }
            let arithmetic = sweep.arithmetic.lane(lane);
            arithmetic.complete((tiler, orders), scratch, pairs, &order, &is_needed, completions);
            for (count, &word) in out.chunks_exact_mut(lanes).zip(&*completions) {
                count[lane] = word;
            }
        }
        Ok(true)
    }

    /// The same, but it returns the number of tours that have the pattern. There must be one lane.
    pub fn tours(
        &mut self,
        middle: &Middle,
        key: Pattern,
        counts: StoredBlock,
        out: &mut [u64],
    ) -> Result<Option<u128>> {
        let has_partner = self.complete(middle, key, Some(counts), out)?;
        Ok(has_partner.then(|| self.sweep.arithmetic.dot(counts, out)))
    }
}
