//! A multigraph, and which sets of its edges to count.
//!
//! An open tour has become a cycle through the *apex*, one more vertex that is joined to every cell.
//! A given end is a forced edge to it, and a symmetric tour is a cycle in the folded board.

use super::lengths::Lengths;
use crate::base::Lists;
use std::borrow::Cow;

/// An edge between two different vertices, `u < v`. Edges may be parallel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Edge {
    pub u: usize,
    pub v: usize,
    /// Every counted set contains it.
    pub forced: bool,
    /// It crosses the seam of a folded board; see [`Structure::OddTour`].
    pub odd: bool,
    /// What it adds to the value of a set, in a distribution. A count ignores it.
    pub score: i32,
}

impl Edge {
    pub fn new(u: usize, v: usize) -> Self {
        Self { u: u.min(v), v: u.max(v), forced: false, odd: false, score: 0 }
    }

    pub fn other_end(&self, end: usize) -> usize {
        self.u + self.v - end
    }
}

/// Two edges that add to the value of any set that holds them both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pair {
    /// Their places among the problem's edges, ascending.
    pub edges: [usize; 2],
    pub score: i32,
    /// Pairs that lie close together have the same number here. Any numbers give the same answer.
    pub district: usize,
}

/// The sets of edges that are counted. Two parallel edges form a cycle; one edge does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Structure {
    /// One cycle through every vertex.
    #[default]
    Tour,
    /// One cycle through every vertex, with an odd number of `odd` edges.
    OddTour,
    /// Disjoint cycles that cover the vertices: every degree is 2.
    Covers,
    /// Permutations that move each vertex along an edge: the permanent of the adjacency matrix.
    DirectedCovers,
    /// One cycle through so many vertices, or through any number. If there is an apex, it is
    /// among them.
    Cycle(Option<Lengths>),
    /// The same in a [split](crate::graph::digraph) digraph, where the cycle takes the link of each
    /// cell that it visits. A cycle of any length through the apex takes two links at least.
    Circuit(Option<Lengths>),
}

impl Structure {
    /// If it is one cycle that may leave vertices out, its lengths, as far as they are given.
    pub fn cycle(self) -> Option<Option<Lengths>> {
        if let Self::Cycle(length) | Self::Circuit(length) = self { Some(length) } else { None }
    }
}

/// A counting problem, or a nested sequence of them that one sweep answers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Problem {
    /// The ordinary vertices are `0..cells`.
    pub cells: usize,
    /// Whether there is one more vertex, numbered `cells`, that belongs to every readout.
    pub apex: bool,
    pub edges: Vec<Edge>,
    /// Only a distribution has any. A problem that is derived from this one has none.
    pub pairs: Vec<Pair>,
    pub structure: Structure,
    /// Where each column ends, ascending to `cells`: a good order to sweep in, but for the order
    /// within each column. Empty if the numbering of the vertices means nothing.
    pub columns: Vec<usize>,
    /// The counts wanted, strictly ascending to `cells`. Readout `t` is the count on the subgraph
    /// induced by `0..t` and the apex; it is 0 if a forced edge lies outside. Each but the last is
    /// the end of a column.
    pub readouts: Vec<usize>,
}

impl Problem {
    /// The tours of a graph whose numbering means nothing, with no apex and one readout.
    pub fn on(cells: usize, edges: Vec<Edge>) -> Self {
        Self { cells, edges, readouts: vec![cells], ..Self::default() }
    }

    /// The number of vertices, the apex included.
    pub fn vertices(&self) -> usize {
        self.cells + usize::from(self.apex)
    }

    /// The numbers of the edges at each vertex, ascending.
    pub fn stars(&self) -> Lists<u32> {
        let edges = self.edges.iter().zip(0..);
        let pairs = edges.flat_map(|(edge, number)| [(edge.u, number), (edge.v, number)]);
        Lists::grouped(self.vertices(), pairs)
    }

    /// Whether an edge is a link, if the problem is on a split digraph.
    pub fn is_link(&self, edge: &Edge) -> bool {
        edge.v < self.cells && edge.u / 2 == edge.v / 2
    }

    /// The numbers of edges that a cycle may have. Where any will do, the shortest path in a digraph
    /// still has an arc, two links and two edges to the apex.
    pub fn lengths(&self) -> Lengths {
        match self.structure {
            Structure::Circuit(None) if self.apex => Lengths { least: 5, ..Lengths::ANY },
            structure => structure.cycle().flatten().unwrap_or(Lengths::ANY),
        }
    }

    /// Whether the score of a set is the number of its edges between cells.
    pub fn is_scored_by_length(&self) -> bool {
        let has_its_score = |edge: &Edge| edge.score == i32::from(edge.v < self.cells);
        self.pairs.is_empty() && self.edges.iter().all(has_its_score)
    }

    /// If it is a problem on a split digraph, the same on the digraph itself: each edge is an arc, and
    /// the list says which of them lead from `v` down to `u`.
    pub fn joined(&self) -> Option<(Self, Vec<bool>)> {
        let cells = self.cells / 2;
        let (links, arcs): (Vec<&Edge>, Vec<_>) =
            self.edges.iter().partition(|edge| self.is_link(edge));
        let has_links =
            self.readouts == [2 * cells] && links.iter().map(|link| link.u / 2).eq(0..cells);
        let is_split =
            has_links && arcs.iter().all(|arc| arc.v == self.cells || arc.u % 2 != arc.v % 2);
        if !is_split {
            return None;
        }
        let structure = match self.structure {
            Structure::Circuit(lengths) => {
                Structure::Cycle(lengths.map(|lengths| lengths.map(|edges| edges.div_ceil(2))))
            }
            Structure::Tour | Structure::Covers if links.iter().all(|link| link.forced) => {
                self.structure
            }
            _ => return None,
        };
        let edges = arcs.iter().map(|&&arc| Edge { u: arc.u / 2, v: arc.v / 2, ..arc }).collect();
        let descends = arcs.iter().map(|arc| arc.u % 2 == 0).collect();
        Some((Self { structure, ..self.with_edges(cells, edges) }, descends))
    }

    /// The highest cell on an edge. The edge belongs to the readouts that hold this cell.
    pub fn last_cell(&self, edge: usize) -> usize {
        let edge = self.edges[edge];
        if edge.v == self.cells { edge.u } else { edge.v }
    }

    /// The problem of one readout, or none if a forced edge lies outside it.
    pub fn induced(&self, cells: usize) -> Option<Cow<'_, Self>> {
        if cells == self.cells {
            return Some(Cow::Borrowed(self));
        }
        let is_outside = |edge: usize| self.edges[edge].forced && self.last_cell(edge) >= cells;
        if (0..self.edges.len()).any(is_outside) {
            return None;
        }
        Some(Cow::Owned(self.with_edges(cells, self.edges_within(cells))))
    }

    /// The edges among the first cells and the apex, which is then numbered `cells`.
    pub fn edges_within(&self, cells: usize) -> Vec<Edge> {
        let inside = (0..self.edges.len()).filter(|&edge| self.last_cell(edge) < cells);
        inside.map(|edge| Edge { v: self.edges[edge].v.min(cells), ..self.edges[edge] }).collect()
    }

    /// The same kind of problem on another graph, with one readout and no columns.
    fn with_edges(&self, cells: usize, edges: Vec<Edge>) -> Self {
        Self { apex: self.apex, structure: self.structure, ..Self::on(cells, edges) }
    }
}
