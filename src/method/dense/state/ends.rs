//! How the ends of two blocks meet, where the blocks are paired.

use super::matching::Matching;
use super::pattern::Pattern;

/// Which end of the far block each end of the near one is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct EndOrder([u64; 2]);

impl EndOrder {
    /// The bits for each end. They leave room for 12 pairs, and no memory holds a larger block.
    const END_BITS: usize = 5;

    /// The order, given the far slot that each near slot meets. More ends make a greater one.
    pub fn new(far: Pattern, slots_met: &[u8]) -> Self {
        let slots = slots_met.iter().rev().map(|&slot| usize::from(slot));
        let ends = slots.filter(|&slot| far.degree(slot) == 1).map(|slot| far.ends_below(slot));
        let digits = ends.fold(1, |digits: u128, end| digits << Self::END_BITS | end as u128);
        Self([(digits >> 64) as u64, digits as u64])
    }

    pub fn ends(self, pairs: usize) -> Matching {
        let digits = u128::from(self.0[0]) << 64 | u128::from(self.0[1]);
        let mut order = Matching::default();
        for (end, place) in order[..2 * pairs].iter_mut().enumerate() {
            *place = ((digits >> (Self::END_BITS * end)) % (1 << Self::END_BITS)) as u8;
        }
        order
    }
}
