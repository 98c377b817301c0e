//! What a state means, and what a step does to it.
//!
//! For one cycle, the edges taken so far form disjoint paths, and each field names its slot's
//! *mate*: the slot itself if the vertex is bare, the far end if it ends a path, and
//! [`Key::TOP`] if it has degree 2. A vacant slot looks bare. For covers a field is a degree.
//!
//! Example: in the square abcd, once ab and ad are taken and a has left, the one state is "b and d
//! are mates". Taking bc makes c and d mates, and cd then closes the cycle.

use super::key::{Key, Slot, Slots, members};
use super::plan::{Choice, Choices, Goal, Readout, Step};
use std::hint::select_unpredictable;
use std::marker::PhantomData;

pub(super) trait Rules: Sync {
    type Key: Key;

    /// Whether what is complete at one readout may be part of what is complete at the next.
    const GOES_ON: bool;

    /// The state before any edge is decided.
    fn start(&self) -> Self::Key;

    /// The choices that a state's degrees leave open.
    fn choices(&self, step: &Step, key: Self::Key) -> Choices;

    /// The state that one of those choices leads to, and whether it is allowed after all.
    fn apply(&self, step: &Step, choice: Choice, key: Self::Key) -> (Self::Key, bool);

    /// Hands `next` each choice that is allowed, and the state that it leads to.
    fn advance(&self, step: &Step, key: Self::Key, mut next: impl FnMut(Choice, Self::Key)) {
        for choice in members(self.choices(step, key).into()) {
            if let (key, true) = self.apply(step, choice, key) {
                next(choice, key);
            }
        }
    }

    /// The degrees alone, in some code, field by field.
    fn pattern(&self, key: Self::Key) -> Self::Key;

    /// The state that a readout counts, if there can be one.
    fn complete(&self, frontier: Slots, readout: Readout) -> Option<Self::Key>;
}

/// The choices that every vertex of the step accepts.
#[inline(always)]
fn accepted(step: &Step, degree: impl Fn(Slot) -> u8) -> Choices {
    let each = step.sites().iter().map(|site| site.choices[usize::from(degree(site.slot))]);
    each.fold(step.choices, |all, some| all & some)
}

/// The slots that each chosen edge joins.
#[inline(always)]
fn chosen(step: &Step, choice: Choice) -> impl Iterator<Item = (Slot, Slot)> {
    members(choice.into()).map(|edge| step.ends[usize::from(edge)])
}

#[inline(always)]
fn degree<K: Key>(mates: K, slot: Slot) -> u8 {
    let mate = mates.get(slot);
    u8::from(mate != slot) + u8::from(mate == K::TOP)
}

/// Takes the chosen edges, and counts the cycles that they close.
#[inline(always)]
fn link<K: Key>(step: &Step, choice: Choice, mut mates: K) -> (K, u8) {
    let mut cycles = 0;
    for (u, v) in chosen(step, choice) {
        let (far_u, far_v) = (mates.get(u), mates.get(v));
        let closes = far_u == v;
        let [mate_u, mate_v] = select_unpredictable(closes, [K::TOP; 2], [far_v, far_u]);
        // A bare vertex is its own far end, so for it the last two changes undo the first two.
        mates = mates.with(u, K::TOP).with(v, K::TOP).with(far_u, mate_u).with(far_v, mate_v);
        cycles += u8::from(closes);
    }
    (mates, cycles)
}

#[inline(always)]
fn vacate<K: Key>(step: &Step, mates: K) -> K {
    step.finished().fold(mates, |mates, slot| mates.with(slot, slot))
}

/// One cycle through every vertex. A closed tour is the state in which all degrees are 2.
pub(super) struct Tours<K> {
    /// The field whose low bit flips with each odd edge, if the tour must be odd.
    parity: Option<Slot>,
    key: PhantomData<K>,
}

impl<K> Tours<K> {
    pub fn new(parity: Option<Slot>) -> Self {
        Self { parity, key: PhantomData }
    }
}

impl<K: Key> Rules for Tours<K> {
    type Key = K;
    const GOES_ON: bool = false;

    fn start(&self) -> K {
        // The field starts flipped, so that an odd tour sets it right.
        self.parity.map_or(K::IDENTITY, |field| K::IDENTITY.with(field, field ^ 1))
    }

    #[inline(always)]
    fn choices(&self, step: &Step, key: K) -> Choices {
        accepted(step, |slot| degree(key, slot))
    }

    #[inline(always)]
    fn apply(&self, step: &Step, choice: Choice, key: K) -> (K, bool) {
        let (mut key, cycles) = link(step, choice, key);
        if let Some(field) = self.parity.filter(|_| step.odd >> choice & 1 == 1) {
            key = key.with(field, key.get(field) ^ 1);
        }
        let allowed = match step.all_seen && cycles == 1 {
            true => key == K::IDENTITY.fill(step.occupied, K::TOP),
            false => cycles == 0,
        };
        (vacate(step, key), allowed)
    }

    #[inline(always)]
    fn pattern(&self, key: K) -> K {
        key.lacks()
    }

    fn complete(&self, frontier: Slots, readout: Readout) -> Option<K> {
        readout.all_seen.then(|| K::IDENTITY.fill(frontier, K::TOP))
    }
}

/// One cycle through some of the vertices. Once closed, all cycles share one state.
pub(super) struct Cycles<K> {
    /// The first field after the slots. It marks the closed state, and the fields after it hold
    /// the number of edges taken, in base 16.
    flag: Slot,
    length: Option<usize>,
    closed: K,
}

/// The fields that [`Cycles`] needs after the slots.
pub(super) fn cycle_fields(length: Option<usize>) -> usize {
    1 + length.map_or(0, |length| length.max(1).ilog(16) as usize + 1)
}

impl<K: Key> Cycles<K> {
    pub fn new(width: usize, length: Option<usize>) -> Self {
        let flag = width as Slot;
        Self { flag, length, closed: K::IDENTITY.with(flag, flag ^ 1) }
    }

    fn digits(&self) -> impl DoubleEndedIterator<Item = Slot> {
        self.flag + 1..self.flag + cycle_fields(self.length) as Slot
    }

    fn edges(&self, key: K) -> usize {
        self.digits().rev().fold(0, |edges, field| 16 * edges + usize::from(key.get(field)))
    }

    fn with_edges(&self, key: K, edges: usize) -> K {
        let digits = self.digits().enumerate();
        digits.fold(key, |key, (place, field)| key.with(field, (edges >> (4 * place)) as u8 & 15))
    }
}

impl<K: Key> Rules for Cycles<K> {
    type Key = K;
    const GOES_ON: bool = true;

    fn start(&self) -> K {
        self.with_edges(K::IDENTITY, 0)
    }

    fn choices(&self, step: &Step, key: K) -> Choices {
        match key == self.closed {
            // It can only take nothing.
            true => step.choices & 1,
            false => accepted(step, |slot| degree(key, slot)),
        }
    }

    fn apply(&self, step: &Step, choice: Choice, key: K) -> (K, bool) {
        if key == self.closed {
            return (key, true);
        }
        let edges = self.edges(key) + choice.count_ones() as usize;
        let (key, cycles) = link(step, choice, key);
        let paths = || members(step.occupied).filter(|&slot| degree(key, slot) == 1).count() / 2;
        if cycles > 0 {
            return (
                self.closed,
                cycles == 1 && self.length.is_none_or(|k| edges == k) && paths() == 0,
            );
        }
        // Each path needs one more edge at least.
        let in_time = self.length.is_none_or(|length| edges + paths() <= length);
        (self.with_edges(vacate(step, key), edges), in_time)
    }

    fn pattern(&self, key: K) -> K {
        key.lacks()
    }

    fn complete(&self, _: Slots, _: Readout) -> Option<K> {
        Some(self.closed)
    }
}

/// Sets of edges that give every vertex the same degree: cycle covers or perfect matchings.
pub(super) struct Factors<K> {
    degree: u8,
    key: PhantomData<K>,
}

impl<K> Factors<K> {
    pub fn new(goal: Goal) -> Self {
        Self { degree: goal.degree(), key: PhantomData }
    }
}

impl<K: Key> Rules for Factors<K> {
    type Key = K;
    const GOES_ON: bool = true;

    fn start(&self) -> K {
        K::ZERO
    }

    #[inline(always)]
    fn choices(&self, step: &Step, key: K) -> Choices {
        accepted(step, |slot| key.get(slot))
    }

    #[inline(always)]
    fn apply(&self, step: &Step, choice: Choice, key: K) -> (K, bool) {
        let raise = |key: K, slot| key.with(slot, key.get(slot) + 1);
        let key = chosen(step, choice).fold(key, |key, (u, v)| raise(raise(key, u), v));
        (step.finished().fold(key, |key, slot| key.with(slot, 0)), true)
    }

    fn pattern(&self, key: K) -> K {
        key
    }

    fn complete(&self, frontier: Slots, readout: Readout) -> Option<K> {
        readout.all_seen.then(|| K::ZERO.fill(frontier, self.degree))
    }
}
