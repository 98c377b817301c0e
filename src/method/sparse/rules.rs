//! What a state means, and what a step does to it.
//!
//! For one cycle, the edges taken so far form disjoint paths, and each field names its slot's
//! *mate*: the slot itself if the vertex is bare, the far end if it ends a path, and
//! [`Key::TOP`] if it has degree 2. A vacant slot looks bare. For factors a field is a degree.
//!
//! Example: in the square abcd, once ab and ad are taken and a has left, the one state is "b and d
//! are mates". Taking bc makes c and d mates, and cd then closes the cycle.

use super::distance::Lack;
use super::key::{Key, Slot, Slots, joined, slots_in};
use super::schedule::{Apex, EdgeSchedule, EdgeStep, Subset};
use crate::problem::{Lengths, Problem, Structure};
use std::hint::select_unpredictable;

#[derive(Clone, Copy)]
pub(super) enum Rules {
    /// One cycle through every vertex. A closed tour is the state in which all degrees are 2. If
    /// it must be odd, the low bit of the field `parity` flips with each odd edge.
    Tours { parity: Option<Slot> },
    /// Any number of cycles that cover the vertices. Each scores 1 when it closes.
    Covers,
    /// One cycle through the apex and some other vertices.
    Cycles(CycleRules),
    /// Sets of edges that give every vertex this degree: cycle covers or perfect matchings.
    Factors(u8),
}

impl Rules {
    pub const TOURS: Self = Self::Tours { parity: None };

    pub fn of(problem: &Problem, schedule: &EdgeSchedule) -> Self {
        let spare = schedule.width as Slot;
        match problem.structure {
            Structure::Tour => Self::TOURS,
            Structure::OddTour => Self::Tours { parity: Some(spare) },
            Structure::Covers | Structure::DirectedCovers => Self::Factors(schedule.goal.degree()),
            Structure::Cycle(_) | Structure::Circuit(_) => {
                Self::Cycles(CycleRules::new(problem, spare))
            }
        }
    }

    /// The fields that a problem's states need after the slots.
    pub fn spare_fields(problem: &Problem) -> usize {
        match problem.structure {
            Structure::OddTour => 1,
            Structure::Cycle(_) | Structure::Circuit(_) => {
                1 + usize::from(CycleRules::new(problem, 0).digits)
            }
            _ => 0,
        }
    }

    /// The same for one readout, with no step that changes the degree of a vertex that it does not
    /// touch. A walk back through the stages relies on that.
    pub fn lingering(self) -> Self {
        let Self::Cycles(cycles) = self else { return self };
        Self::Cycles(CycleRules { lingers: true, ..cycles })
    }

    /// Whether what is complete at one readout may be part of what is complete at the next.
    pub fn goes_on(self) -> bool {
        !matches!(self, Self::Tours { .. })
    }

    /// Whether a bound on the length may leave far fewer states than the frontier could have.
    pub fn prune_by_distance(self) -> bool {
        matches!(self, Self::Cycles(rules) if rules.lengths.longest().is_some())
    }

    /// The state before any edge is decided.
    pub fn start<K: Key>(self) -> K {
        match self {
            // The field starts flipped, so that an odd tour sets it right.
            Self::Tours { parity: Some(field) } => K::IDENTITY.with(field, field ^ 1),
            Self::Tours { parity: None } | Self::Covers => K::IDENTITY,
            Self::Cycles(cycles) => cycles.with_edges(K::IDENTITY, 0),
            Self::Factors(_) => K::ZERO,
        }
    }

    /// The state that a readout counts, if there can be one. A vertex that the sweep has not seen
    /// has no edge.
    pub fn complete<K: Key>(self, frontier: Slots, all_seen: bool) -> Option<K> {
        match self {
            Self::Cycles(cycles) => Some(cycles.closed()),
            _ if !all_seen => None,
            Self::Factors(degree) => Some(K::ZERO.fill(frontier, degree)),
            Self::Tours { .. } | Self::Covers => Some(K::IDENTITY.fill(frontier, K::TOP)),
        }
    }

    #[inline(always)]
    pub fn degree<K: Key>(self, key: K, slot: Slot) -> u8 {
        if let Self::Factors(_) = self { key.get(slot) } else { degree(key, slot) }
    }

    /// All the degrees, field by field, in some code.
    #[inline(always)]
    pub fn pattern<K: Key>(self, key: K) -> K {
        if let Self::Factors(_) = self { key.apart().0 } else { key.lacks() }
    }

    /// Takes an edge between two vertices of degree below 2, and says whether it closes a cycle.
    #[inline(always)]
    pub fn take<K: Key>(self, key: K, (u, v): (Slot, Slot)) -> (K, bool) {
        if let Self::Factors(_) = self {
            return (key.with(u, key.get(u) + 1).with(v, key.get(v) + 1), false);
        }
        joined(key, u, v)
    }

    /// Ends a step whose chosen edges have been taken and have closed this many cycles. Gives the
    /// new state, and whether it is allowed.
    #[inline(always)]
    pub fn finish<K: Key>(self, step: &EdgeStep, subset: Subset, key: K, cycles: u8) -> (K, bool) {
        let (mut state, _) = key.apart();
        let (state, allowed) = match self {
            Self::Tours { parity } => {
                if let Some(field) = parity.filter(|_| step.odd >> subset & 1 == 1) {
                    state = state.with(field, state.get(field) ^ 1);
                }
                let may_be_whole = step.all_seen && cycles == 1;
                let is_whole = || state == K::IDENTITY.fill(step.occupied, K::TOP);
                (vacate(step, state), if may_be_whole { is_whole() } else { cycles == 0 })
            }
            Self::Covers => (vacate(step, state), true),
            Self::Cycles(rules) => rules.finish(step, subset, state, cycles),
            Self::Factors(_) => (step.finished().fold(state, |key, slot| key.with(slot, 0)), true),
        };
        let gain = if let Self::Covers = self { cycles.into() } else { step.score(subset) };
        (key.moved(state, gain), allowed)
    }

    /// Hands `next` each subset that is allowed, and the state that it leads to.
    pub fn advance<K: Key>(self, step: &EdgeStep, key: K, next: &mut dyn FnMut(Subset, K)) {
        let mut subsets = step.subsets;
        for vertex in step.vertices() {
            subsets &= vertex.subsets[usize::from(self.degree(key, vertex.slot))];
        }
        for subset in slots_in(subsets.into()) {
            let (key, cycles) = step.chosen(subset).fold((key, 0), |(key, cycles), edge| {
                let (key, closes) = self.take(key, edge);
                (key, cycles + u8::from(closes))
            });
            if let (key, true) = self.finish(step, subset, key, cycles) {
                next(subset, key);
            }
        }
    }
}

#[inline(always)]
fn degree<K: Key>(mates: K, slot: Slot) -> u8 {
    let mate = mates.get(slot);
    u8::from(mate != slot) + u8::from(mate == K::TOP)
}

#[inline(always)]
fn vacate<K: Key>(step: &EdgeStep, mates: K) -> K {
    step.finished().fold(mates, |mates, slot| mates.with(slot, slot))
}

/// For a cycle that may leave vertices out. Once closed, all cycles share one state.
#[derive(Clone, Copy)]
pub(super) struct CycleRules {
    /// The first field after the slots. It marks the closed state.
    flag: Slot,
    /// So many fields after that hold the number of edges taken, in base 16.
    digits: u8,
    lengths: Lengths,
    /// The edges are counted only so far: to the greatest length, or if none binds, to the least.
    counted: usize,
    /// Whether a closed cycle keeps its degrees until their vertices are finished.
    lingers: bool,
}

impl CycleRules {
    fn new(problem: &Problem, flag: Slot) -> Self {
        let Lengths { least, most } = problem.lengths();
        // Any length that is too long is as good as another, and no cycle has fewer than two edges.
        let least = if least > 2 { least.min(problem.vertices() + 1) } else { 0 };
        let lengths =
            Lengths { least, most: if most < problem.vertices() { most } else { usize::MAX } };
        let counted = lengths.longest().unwrap_or(least);
        let digits = counted.checked_ilog(16).map_or(0, |log| log as u8 + 1);
        Self { flag, digits, lengths, counted, lingers: false }
    }

    /// Whether a state says how many edges it has taken.
    pub fn hold_length(self) -> bool {
        self.lengths != Lengths::ANY
    }

    /// Whether a step does no more to an open state than to fill the bare vertices that it finishes
    /// or spends, unless it closes a cycle.
    pub fn are_plain_in(self, step: &EdgeStep) -> bool {
        !self.hold_length() && step.links == 0 && step.unlinked == 0 && !step.finishes_apex()
    }

    #[inline(always)]
    pub fn is_closed<K: Key>(self, key: K) -> bool {
        key.get(self.flag) != self.flag
    }

    fn closed<K: Key>(self) -> K {
        K::IDENTITY.with(self.flag, self.flag ^ 1)
    }

    /// The state after a step in which the cycle is closed.
    fn close<K: Key>(self, step: &EdgeStep, key: K) -> K {
        let kept = slots_in(if self.lingers { step.frontier() } else { 0 });
        kept.fold(self.closed(), |closed, slot| closed.with(slot, key.get(slot)))
    }

    fn edges<K: Key>(self, key: K) -> usize {
        let digits = (0..self.digits).map(|place| key.get(self.flag + 1 + place));
        digits.rev().fold(0, |edges, digit| 16 * edges + usize::from(digit))
    }

    fn with_edges<K: Key>(self, key: K, edges: usize) -> K {
        let digit = |place: u8| (edges >> (4 * place)) as u8 & 15;
        (0..self.digits).fold(key, |key, place| key.with(self.flag + 1 + place, digit(place)))
    }

    #[inline(always)]
    fn finish<K: Key>(&self, step: &EdgeStep, subset: Subset, mut key: K, cycles: u8) -> (K, bool) {
        if self.is_closed(key) {
            return (self.close(step, key), subset == 0);
        }
        // A vertex keeps room for its link. If that is left out, so is the vertex: it looks full.
        let mut is_linked = slots_in(step.unlinked).all(|slot| degree(key, slot) < 2);
        for slot in step.chosen(step.links & !subset).flat_map(<[Slot; 2]>::from) {
            is_linked &= degree(key, slot) == 0;
            key = key.with(slot, K::TOP);
        }
        if !is_linked {
            return (key, false);
        }
        let edges = self.edges(key) + subset.count_ones() as usize;
        let has_apex = match step.apex {
            Apex::Ahead => false,
            Apex::At(slot) => degree(key, slot) == 2,
            Apex::Gone => true,
        };
        if cycles > 0 {
            let is_alone = || slots_in(step.occupied).all(|slot| degree(key, slot) != 1);
            let is_whole = cycles == 1 && self.lengths.contains(edges) && has_apex && is_alone();
            return (self.close(step, key), is_whole);
        }
        if step.finishes_apex() && !has_apex {
            return (key, false);
        }
        // A bare vertex that can no longer be used has the same future as a full one.
        for slot in slots_in(step.spent) {
            let mate = key.get(slot);
            key = key.with(slot, select_unpredictable(mate == slot, K::TOP, mate));
        }
        let may_count = !self.hold_length() || self.may_have_its_length(step, key, edges);
        (self.with_edges(vacate(step, key), edges.min(self.counted)), may_count)
    }

    /// False only if no cycle of the right length grows from a state that has so many edges.
    fn may_have_its_length<K: Key>(&self, step: &EdgeStep, key: K, edges: usize) -> bool {
        let mut ends: Slots = 0;
        let mut bare = step.unseen;
        for slot in slots_in(step.frontier()) {
            let mate = key.get(slot);
            ends |= Slots::from((mate != slot) & (mate != K::TOP)) << slot;
            bare += usize::from(mate == slot);
        }
        // Each path needs one more edge at least, and each bare vertex allows another.
        let fewest = edges + ends.count_ones() as usize / 2;
        if fewest > self.lengths.most || fewest + bare < self.lengths.least {
            return false;
        }
        let Some(distances) = &step.distances else { return true };
        let lack = match step.apex {
            Apex::At(slot) if degree(key, slot) == 1 => Lack::OneEdge(slot),
            Apex::At(slot) if degree(key, slot) == 0 => Lack::BothEdges,
            Apex::Ahead => Lack::BothEdges,
            _ => Lack::Nothing,
        };
        distances.may_close(key, ends, lack, self.lengths.most - edges)
    }
}
