//! A problem cut in two.
//!
//! A cut leaves some cells in the *middle*, with no edge from the left half to the right one. Each
//! edge inside the middle is dealt to one half. If a symmetry swaps the halves, one sweep serves for
//! both; an edge that it fixes is then *shared*: each half takes it at half weight, and no tour can
//! have it twice.
//!
//! A cycle that may leave cells out is a tour on which a cell may take a *loop*, an edge to itself, in
//! place of two edges. The loop of a middle cell is dealt like any other edge.
//!
//! Checkpoints and shares are filed under what is decided here: the cuts of a problem and their order
//! ([`search`]), the number of each pattern ([`numbers`]) and where slices end ([`boundaries`]). So all
//! that depends on nothing but the problem, and must not change from one version to the next.

pub(super) mod boundaries;
mod half;
pub(super) mod numbers;
pub(super) mod scoring;
pub(super) mod search;

use crate::method::dense::facts::Digest;
use half::Lead;
pub(super) use half::{Half, VertexMap};
use scoring::Scoring;
use std::cmp::Reverse;
use std::ops::Range;

/// The most cells whose degrees tell slices apart. A slice has a table of all their patterns.
pub(super) const MOST_DIGITS: usize = 12;

/// Which half gets each edge inside the middle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dealing {
    /// Each goes where it costs less.
    Usual,
    /// Each goes to the other half, for a second opinion.
    Opposite,
    /// Only the inner edge with this number does, with its images, and is decided last. That too
    /// changes every block, and it may cost far less.
    AllBut(usize),
}

#[derive(Clone)]
pub(super) struct Cut {
    /// The left half, and then the right unless it is the left's image. The left is the longer.
    pub halves: Vec<Half>,
    /// The symmetry that swaps the halves.
    pub swap: Option<VertexMap>,
    /// The top-to-bottom mirror, if both halves keep it.
    pub mirror: Option<VertexMap>,
    pub dealing: Dealing,
    /// The vertices in the middle, those whose degrees are settled soonest first.
    pub middle: Vec<usize>,
    /// The first so many of them tell slices apart.
    pub digits: usize,
    /// Whether enough degrees are settled early for slices to cost little.
    pub slices_well: bool,
    /// The pairing gives 2^shift times the count, because of the shared edges.
    pub shift: u32,
    pub scoring: Scoring,
    pub cost: f64,
}

impl Cut {
    /// Whether any edge has a score.
    pub fn is_scored(&self) -> bool {
        !self.halves[0].extent.scores.is_empty()
    }

    /// A vertex and its images.
    pub fn orbit(&self, vertex: usize) -> Vec<usize> {
        let mut orbit = vec![vertex];
        for map in self.mirror.iter().chain(&self.swap) {
            orbit.extend(orbit.clone().into_iter().map(|vertex| map[vertex]));
        }
        orbit.sort_unstable();
        orbit.dedup();
        orbit
    }

    /// Fills in `middle`, `digits` and `slices_well`, and puts the inner edges in the order of the
    /// middle. The sooner the leading digits are settled, the less work a slice repeats.
    fn order_middle(&mut self) {
        let left = &self.halves[0];
        let leads: Vec<Vec<Lead>> = self.halves.iter().map(Half::leads).collect();
        // An orbit counts as its last cell does, and ties go by its first.
        let lead = |orbit: &[usize]| {
            let all = leads.iter().flat_map(|leads| orbit.iter().map(|&cell| leads[cell]));
            (all.clone().map(|(later, _)| later).min(), all.max())
        };
        let cells = &left.names[left.extent.middle.clone()];
        let mut orbits: Vec<_> = cells.iter().map(|&cell| self.orbit(cell)).collect();
        orbits.sort_by_key(|orbit| (Reverse(lead(orbit)), orbit[0]));
        orbits.dedup();
        for orbit in &orbits {
            self.middle.extend(orbit);
            if self.middle.len() <= MOST_DIGITS {
                self.digits = self.middle.len();
            }
        }
        // It slices well if a third of the middle is settled before the last column.
        let early = orbits.iter().filter(|orbit| lead(orbit).0 >= Some(2)).flatten();
        self.slices_well = 3 * early.count() >= cells.len();
        self.middle.extend(left.adjacency.problem.apex.then_some(left.adjacency.problem.cells));
        for Half { adjacency, names, extent, .. } in &mut self.halves {
            extent.inner.sort_by_key(|inner| {
                let edge = adjacency.problem.edges[inner.edge];
                self.middle.iter().position(|&cell| cell == names[edge.u] || cell == names[edge.v])
            });
        }
    }

    /// The leading digits that decide whether a number lies in a slice. They are whole orbits.
    pub fn deciding(&self, slice: &Range<u64>) -> &[usize] {
        let decide = |digits: &&[usize]| {
            let unit = 3u64.pow((self.digits - digits.len()) as u32);
            let mut images = digits.iter().flat_map(|&cell| self.orbit(cell));
            slice.start.is_multiple_of(unit)
                && slice.end.is_multiple_of(unit)
                && images.all(|image| digits.contains(&image))
        };
        let mut prefixes = (0..=self.digits).map(|length| &self.middle[..length]);
        prefixes.find(decide).expect("all the digits decide")
    }

    /// The end of the numbers that its slices share out.
    pub fn end(&self) -> u64 {
        3u64.pow(self.digits as u32)
    }

    /// The number 11…1, in which every digit is an end. Its patterns have the largest blocks.
    pub fn all_ends(&self) -> u64 {
        self.end() / 2
    }

    /// The cells that its left half finishes.
    pub fn left(&self) -> Vec<usize> {
        let mut cells = self.halves[0].names[..self.halves[0].extent.middle.start].to_vec();
        cells.sort_unstable();
        cells
    }

    /// A hash of all that the sum of a slice depends on.
    pub fn digest(&self) -> Digest {
        let left = &self.halves[0];
        let mut edges = Vec::new();
        let mut scores = Vec::new();
        for (place, edge) in left.adjacency.problem.edges.iter().enumerate() {
            let [u, v] = [edge.u, edge.v].map(|end| left.names[end]);
            let dealt = left.inner(place).map_or(0, |inner| 1 + usize::from(inner.shared));
            edges.push([u.min(v), u.max(v), edge.forced.into(), dealt]);
            let score = left.extent.scores.get(place);
            scores.extend(score.map(|&score| [u.min(v), u.max(v), score as u32 as usize]));
        }
        edges.sort_unstable();
        scores.sort_unstable();
        let Scoring { moves, are_asked, .. } = &self.scoring;
        let bounds = moves.iter().map(|moves| [*moves.start(), *moves.end(), (*are_asked).into()]);
        scores.extend(bounds.map(|bounds| bounds.map(|bound| bound as u32 as usize)));
        let lists = [
            edges.as_flattened(),
            &self.left(),
            &self.middle[..self.digits],
            &[self.middle.len(), left.names.len()],
            self.swap.as_deref().unwrap_or_default(),
            self.mirror.as_deref().unwrap_or_default(),
        ];
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        for list in lists.into_iter().chain(self.is_scored().then_some(scores.as_flattened())) {
            for &word in [list.len()].iter().chain(list) {
                hasher.update(&(word as u64).to_le_bytes());
            }
        }
        hasher.digest128()
    }
}
