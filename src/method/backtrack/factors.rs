//! The search for sets of edges that give every vertex the same degree.
//!
//! A node takes or bans one edge at a vertex with the fewest ways to go on, and a [`Partial`] draws
//! every consequence.

use super::partial::{Fate, Partial, Ties};
use super::tree::Tree;
use crate::problem::{Problem, Structure};

/// Measured on one core: the seconds to decide an edge and undo that, and to look at a vertex while
/// choosing an edge.
const DECISION_SECONDS: f64 = 3e-8;
const LOOK_SECONDS: f64 = 1e-9;

#[derive(Clone)]
pub(super) struct FactorTree {
    structure: Structure,
    partial: Partial,
    /// The edges that [`Tree::count`] looks at: the odd ones, or one arc of each forced edge.
    marked: Vec<usize>,
    /// For each node above this one, how to return to it.
    marks: Vec<usize>,
    /// How many branches it has tried.
    tried: u64,
}

impl FactorTree {
    /// The root, unless it is a dead end.
    pub fn new(problem: &Problem) -> Option<Self> {
        let structure = problem.structure;
        let edges = problem.edges.iter().enumerate();
        let marked = match structure {
            Structure::DirectedCovers => {
                edges.filter(|(_, edge)| edge.forced).map(|(e, _)| 2 * e).collect()
            }
            _ => edges.filter(|(_, edge)| edge.odd).map(|(e, _)| e).collect(),
        };
        let partial = Partial::new(problem, Ties::default())?;
        Some(Self { structure, partial, marked, marks: Vec::new(), tried: 0 })
    }

    fn next_edge(&self) -> Option<usize> {
        let vertices = self.partial.vertices().iter().enumerate();
        let unfinished = vertices.filter(|(_, vertex)| vertex.wants > 0);
        let (vertex, _) = unfinished.min_by_key(|(_, vertex)| vertex.open * vertex.wants)?;
        self.partial.edges_at(vertex, Fate::Open).next().map(|(_, edge)| edge)
    }
}

impl Tree for FactorTree {
    fn branches(&self) -> usize {
        if self.partial.taken == self.partial.size { 0 } else { 2 }
    }

    fn descend(&mut self, branch: usize) -> bool {
        self.tried += 1;
        let Some(edge) = self.next_edge() else { return false };
        self.marks.push(self.partial.mark());
        let alive = self.partial.decide(edge, if branch == 0 { Fate::Taken } else { Fate::Banned });
        if !alive {
            self.ascend();
        }
        alive
    }

    fn ascend(&mut self) {
        self.partial.undo(self.marks.pop().unwrap_or(0));
    }

    fn count(&mut self) -> u128 {
        let taken = |edge: usize| self.partial.fate(edge) == Fate::Taken;
        let counts = match self.structure {
            Structure::OddTour => self.marked.iter().filter(|&&edge| taken(edge)).count() % 2 == 1,
            Structure::DirectedCovers => {
                self.marked.iter().all(|&arc| taken(arc) || taken(arc + 1))
            }
            _ => true,
        };
        counts.into()
    }

    fn seconds(&self) -> f64 {
        let looks = self.tried as f64 * self.partial.vertices().len() as f64;
        DECISION_SECONDS * self.partial.decisions() as f64 + LOOK_SECONDS * looks
    }
}
