//! The fewest edges that a state still needs, judged by the distances between its ends.
//!
//! The undecided edges must join the ends in pairs, and no end to its own mate unless that closes the
//! cycle. Give each end a *radius*, so that the radii of two that may be joined add up to no more than
//! their distance. The sum of the radii is then a lower bound: this is the dual of a cheapest matching.
//! The apex counts once for each edge that it lacks, and no distance is measured through it.
//!
//! Example: paths ab and cd lie along a line in that order, with gaps of 1, 5 and 1. Then a takes the
//! radius 6, b takes 5, and c and d take 0 and 1. The cycle needs 12 more edges at least.

use super::key::{Key, Slot, Slots, slots_in};
use std::hint::select_unpredictable;

/// A greater distance is taken for this, and so is none.
const FAR: u8 = u8::MAX;

/// The distances between the slots of a frontier, and from each to the apex, along undecided edges.
#[derive(Clone)]
pub(super) struct Distances {
    /// The number that stands for the apex. The slots come before it.
    apex: usize,
    table: Box<[u8]>,
    /// The greatest distance between two that are connected.
    farthest: u8,
}

/// What the apex lacks in some state.
#[derive(Clone, Copy)]
pub(super) enum Lack {
    /// It is full, or there is none.
    Nothing,
    /// It ends a path in this slot.
    OneEdge(Slot),
    BothEdges,
}

impl Distances {
    /// For so many slots, with no edges.
    pub fn new(width: usize) -> Self {
        let mut distances =
            Self { apex: width, table: vec![FAR; (width + 1).pow(2)].into(), farthest: FAR };
        for slot in 0..=width {
            distances.set(slot, slot, 0);
        }
        distances
    }

    #[inline(always)]
    fn get(&self, a: usize, b: usize) -> u8 {
        self.table[a * (self.apex + 1) + b]
    }

    fn set(&mut self, a: usize, b: usize, distance: u8) {
        self.table[a * (self.apex + 1) + b] = distance;
        self.table[b * (self.apex + 1) + a] = distance;
    }

    /// Adds an edge from a slot to another, or to the apex.
    pub fn connect(&mut self, u: Slot, v: Option<Slot>) {
        let apex = self.apex;
        let from = |slot: Slot| Vec::from_iter((0..=apex).map(|to| self.get(slot.into(), to)));
        let from_u = from(u);
        // A way that has reached the apex goes no further.
        let from_v =
            v.map_or_else(|| (0..=apex).map(|to| if to == apex { 0 } else { FAR }).collect(), from);
        for (a, to_u) in from_u.into_iter().enumerate().filter(|&(_, to_u)| to_u < FAR) {
            for (b, &beyond) in from_v.iter().enumerate() {
                self.set(a, b, self.get(a, b).min((to_u + 1).saturating_add(beyond)));
            }
        }
    }

    /// Forgets the vertex in a slot, but not the ways through it.
    pub fn vacate(&mut self, slot: Slot) {
        let slot = usize::from(slot);
        for other in 0..=self.apex {
            self.set(slot, other, if other == slot { 0 } else { FAR });
        }
    }

    /// A copy that is ready to be asked.
    pub fn settled(&self) -> Self {
        let farthest = self.table.iter().copied().filter(|&distance| distance < FAR).max();
        Self { farthest: farthest.unwrap_or(0), ..self.clone() }
    }

    /// False only if a state with these `ends` cannot be closed by so many `edges`.
    pub fn may_close<K: Key>(&self, mates: K, ends: Slots, lack: Lack, edges: usize) -> bool {
        // Where every pairing is short enough, the bound is not worth its time.
        let connections = ends.count_ones() as usize / 2 + 1;
        connections * usize::from(self.farthest) <= edges
            || self.edges_needed(mates, ends, lack).max(0) as usize <= edges
    }

    /// A lower bound on the edges that it takes to close a state, which has these `ends`.
    fn edges_needed<K: Key>(&self, mates: K, ends: Slots, lack: Lack) -> i32 {
        /// It exceeds every distance, even less a radius.
        const NONE: i32 = 1 << 16;
        let ends = if let Lack::OneEdge(apex) = lack { ends & !(1 << apex) } else { ends };
        // Each end, with its radius so far.
        let mut circles = [(0, 0u8); Slots::BITS as usize];
        let circles = &mut circles[..ends.count_ones() as usize];
        let mut rest = slots_in(ends);
        for (end, _) in &mut *circles {
            *end = rest.next().unwrap_or_default();
        }
        // The most that the radius of a vertex may be, if it may be joined to any end but two.
        let room = |circles: &[(Slot, u8)], vertex: usize, shunned: [Slot; 2]| {
            let row = &self.table[vertex * (self.apex + 1)..];
            let mut room = NONE;
            for &(end, radius) in circles {
                let gap = i32::from(row[usize::from(end)]) - i32::from(radius);
                let is_shunned = (end == shunned[0]) | (end == shunned[1]);
                room = room.min(select_unpredictable(is_shunned, NONE, gap));
            }
            room
        };
        let mut sum = 0;
        for place in 0..circles.len() {
            let (end, _) = circles[place];
            let radius = match (room(circles, end.into(), [end, mates.get(end)]), lack) {
                (NONE, Lack::Nothing) => room(circles, end.into(), [end; 2]),
                (NONE, _) => self.get(end.into(), self.apex).into(),
                (radius, _) => radius,
            };
            circles[place].1 = radius as u8;
            sum += radius;
        }
        // The radius of the apex may be negative, since it takes exactly so many edges.
        match (lack, circles.len()) {
            (Lack::Nothing, _) | (_, 0..=1) => sum,
            (Lack::OneEdge(apex), _) => sum + room(circles, self.apex, [mates.get(apex); 2]),
            (Lack::BothEdges, _) => sum + 2 * room(circles, self.apex, [Slot::MAX; 2]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_paths_on_a_line_need_twelve_edges() {
        let mut line = Distances::new(8);
        for slot in 0..7 {
            line.connect(slot, Some(slot + 1));
        }
        let mates = u64::IDENTITY.with(0, 1).with(1, 0).with(6, 7).with(7, 6);
        assert_eq!(line.edges_needed(mates, 0b1100_0011, Lack::Nothing), 12);
    }
}
