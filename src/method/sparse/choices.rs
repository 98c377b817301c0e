//! Which states of a batch allow each subset of a step.
//!
//! It is a matrix of bits, which is written state by state and read subset by subset. So it is held
//! as 16 squares of side 16, which are transposed side by side.

use super::key::Key;
use super::rules::Rules;
use super::schedule::{EdgeStep, Subset, Subsets};
use crate::base::members;

#[derive(Default)]
pub(super) struct Choices([[Subsets; 16]; 16]);

impl Choices {
    /// Finds the subsets that the degrees of each state allow, and gives their union.
    pub fn narrow<K: Key>(&mut self, rules: Rules, step: &EdgeStep, keys: &[K]) -> Subsets {
        /// The low bits of a field tell every slot from the others, and from `TOP`.
        const VALUES: usize = 64;
        let new = step.vertices().iter().filter(|vertex| vertex.is_new());
        let (subsets, unused) = self.0.as_flattened_mut().split_at_mut(keys.len());
        subsets.fill(new.fold(step.subsets, |subsets, vertex| subsets & vertex.subsets[0]));
        unused.fill(0);
        for vertex in step.vertices().iter().filter(|vertex| !vertex.is_new()) {
            let mut by_field = [vertex.subsets[1]; VALUES];
            let (bare, full) =
                if let Rules::Factors(_) = rules { (0, 2) } else { (vertex.slot, K::TOP) };
            by_field[usize::from(bare) % VALUES] = vertex.subsets[0];
            by_field[usize::from(full) % VALUES] = vertex.subsets[2];
            for (subsets, key) in subsets.iter_mut().zip(keys) {
                *subsets &= by_field[usize::from(key.peek(vertex.slot)) % VALUES];
            }
        }
        let union = subsets.iter().fold(0, |any, some| any | some);
        self.transpose::<8>(0x00ff);
        self.transpose::<4>(0x0f0f);
        self.transpose::<2>(0x3333);
        self.transpose::<1>(0x5555);
        union
    }

    /// One round of transposing the squares: it swaps the blocks of this side that lie off the
    /// diagonal. `low` has the columns of the left blocks.
    #[inline(always)]
    fn transpose<const SIDE: usize>(&mut self, low: Subsets) {
        for rows in self.0.chunks_exact_mut(2 * SIDE) {
            let (upper, lower) = rows.split_at_mut(SIDE);
            for (upper, lower) in upper.as_flattened_mut().iter_mut().zip(lower.as_flattened_mut())
            {
                let difference = (*upper >> SIDE ^ *lower) & low;
                *upper ^= difference << SIDE;
                *lower ^= difference;
            }
        }
    }

    /// Hands `each` the place of each state that has this subset.
    #[inline(always)]
    pub fn having(&self, subset: Subset, mut each: impl FnMut(u8)) {
        for (quarter, words) in (0u8..4).zip(self.0[usize::from(subset)].as_chunks::<4>().0) {
            let word = words.iter().rev().fold(0, |word, &bits| word << 16 | u64::from(bits));
            // Bit i of square j stands for the state at 16i + j.
            for bit in members(word) {
                each(((64 * quarter) | bit as u8).rotate_left(4));
            }
        }
    }
}
