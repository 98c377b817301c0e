//! What a subset of a step does to every state that allows it.
//!
//! A vertex at which the subset has two edges was bare, and is passed through. So the edges make
//! fewer *joins*: taking ab and bc is joining a to c, and filling b. A vertex that the step finishes
//! is full by then, so a fixed change of its bits makes its slot vacant.

use super::key::{Key, Slot, Slots};
use super::rules::Rules;
use super::schedule::{EDGES, EdgeStep, Subset};

pub(super) struct Effect<K> {
    joins: [(Slot, Slot); EDGES],
    join_count: usize,
    /// The bits that fill the vertices that are passed through.
    pub passed: K,
    /// For factors, which make no joins: what it adds to each degree.
    pub gains: K,
    /// For shorter cycles: the mask of the vertices that no longer look bare.
    pub filled: K,
    /// The bits that change at the end of the step, in a state that has closed no cycle.
    flips: K,
    score: i64,
}

/// The bits that make some bare slots full, or full ones bare.
fn fillings<K: Key>(slots: Slots) -> K {
    K::IDENTITY.fill(slots, K::TOP).xor(K::IDENTITY)
}

impl<K: Key> Effect<K> {
    pub fn new(rules: Rules, step: &EdgeStep, subset: Subset) -> Self {
        let mut effect = Self {
            joins: [(0, 0); EDGES],
            join_count: 0,
            passed: K::ZERO,
            gains: K::ZERO,
            filled: K::ZERO,
            flips: K::ZERO,
            score: step.score(subset),
        };
        let leaving = step.occupied & !step.frontier();
        if let Rules::Factors(degree) = rules {
            effect.gains = step.chosen(subset).fold(K::ZERO, |sum, edge| rules.take(sum, edge).0);
            effect.flips = K::ZERO.fill(leaving, degree);
            return effect;
        }
        let passed = step.chosen(subset).fold(0, |passed, edge| passed | effect.add(edge));
        effect.passed = fillings(passed);
        effect.flips = fillings(leaving);
        if let Rules::Cycles(_) = rules {
            effect.filled = K::mask(passed | leaving | step.spent);
        } else {
            effect.flips = effect.flips.xor(effect.passed);
        }
        if let Rules::Tours { parity: Some(field) } = rules {
            effect.flips = effect.flips.with(field, (step.odd >> subset & 1) as u8);
        }
        effect
    }

    /// Adds an edge, into which it merges the joins that it meets, and gives the slots that are
    /// passed through then. A cycle among the edges stays as two joins.
    fn add(&mut self, (mut u, mut v): (Slot, Slot)) -> Slots {
        let mut passed = 0;
        for _ in 0..2 {
            let onward = |&(a, b): &(Slot, Slot)| (a == u && b != v) || (b == u && a != v);
            if let Some(place) = self.joins().iter().position(onward) {
                let (a, b) = self.joins[place];
                passed |= 1 << u;
                u = if a == u { b } else { a };
                self.join_count -= 1;
                self.joins[place] = self.joins[self.join_count];
            }
            (u, v) = (v, u);
        }
        self.joins[self.join_count] = (u, v);
        self.join_count += 1;
        passed
    }

    pub fn joins(&self) -> &[(Slot, Slot)] {
        &self.joins[..self.join_count]
    }

    /// Ends the step for a state to which all else has been done.
    #[inline(always)]
    pub fn end(&self, key: K) -> K {
        key.moved(key.apart().0.xor(self.flips), self.score)
    }
}
