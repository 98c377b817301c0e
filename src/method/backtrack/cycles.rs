//! The search for cycles that need not visit every vertex.
//!
//! A cycle is found from its highest vertex, the *root*, as a path through lower ones. The path
//! never strays so far that it could not return in time, so a short cycle costs the same on a board
//! of any size. It is found in both directions, and so the count is doubled.
//!
//! If there is an apex, it is the only root. A forced edge at it is then the way out, and a second
//! is the way home. The first free step goes to one cell of each [class](super::classes).
//!
//! The last few steps of a cycle of the greatest length are its *tail*. They are no nodes of the tree: a
//! plain recursion counts them, with any shorter ways home, and it counts the last step without
//! taking it.

use super::classes::class_sizes;
use super::tree::Tree;
use crate::problem::{Incidence, Lengths, Problem, Structure};
use std::ops::Range;

/// The distance of a vertex that is on the path, or that no cycle from the root can reach.
const FAR: u32 = u32::MAX;
/// A tail looks at no more edges than this, so that the tree can still be divided and interrupted.
const TAIL_LOOKS: usize = 1 << 16;
/// Shorter cycles are found sooner than the symmetries are.
const WORTH_SYMMETRY: usize = 6;

/// Measured on one core: the seconds to try a branch, to come to a vertex in a tail or while finding
/// the distances, and to look at an edge there.
const BRANCH_SECONDS: f64 = 8e-9;
const VISIT_SECONDS: f64 = 4e-9;
const LOOK_SECONDS: f64 = 7e-10;

/// What all the threads of a search share.
pub(super) struct CycleSearch<'a> {
    problem: &'a Problem,
    lengths: Lengths,
    incidence: Incidence,
    forced: usize,
    way_out: Option<usize>,
    way_home: Option<usize>,
    /// How many cells each stands for, as the end of the first free step; empty if all stand for 1.
    class_sizes: Vec<u32>,
    /// The arcs from the apex to those that stand for any, if they make the first free step.
    starts: Option<Vec<(u32, u32)>>,
    /// The most edges in a tail; 0 if the edges that are taken matter, and not only their number.
    tail: usize,
}

impl<'a> CycleSearch<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let mut search = Self::plain(problem);
        if !matches!(problem.structure, Structure::Cycle(_)) {
            return search;
        }
        if problem.apex && search.lengths.most >= WORTH_SYMMETRY {
            let start = search.way_out.map(|edge| problem.edges[edge].u);
            search.class_sizes = class_sizes(problem, &search.incidence, start);
            let arcs = search.incidence.get(problem.cells).iter().copied();
            let arcs = arcs.filter(|&(to, _)| search.class_sizes[to as usize] > 0);
            search.starts = start.is_none().then(|| arcs.collect());
        }
        if search.forced == search.way_out.iter().chain(&search.way_home).count() {
            let degrees = search.incidence.iter().take(problem.cells).map(<[_]>::len);
            search.tail = 1 + TAIL_LOOKS.ilog(degrees.fold(2, usize::max)).max(1) as usize;
        }
        search
    }

    /// The same without symmetries or tails.
    pub fn plain(problem: &'a Problem) -> Self {
        let ends = problem.edges.iter().map(|edge| [edge.u, edge.v]);
        let forced = (0..problem.edges.len()).filter(|&edge| problem.edges[edge].forced);
        let mut at_apex = forced.clone().filter(|&edge| problem.edges[edge].v == problem.cells);
        Self {
            problem,
            lengths: problem.lengths(),
            incidence: Incidence::of_edges(problem.vertices(), ends),
            forced: forced.count(),
            way_out: at_apex.next(),
            way_home: at_apex.next(),
            class_sizes: Vec::new(),
            starts: None,
            tail: 0,
        }
    }

    /// The tree whose first branches lead to the roots.
    pub fn tree(&self) -> CycleTree<'_> {
        let problem = self.problem;
        CycleTree {
            search: self,
            roots: if problem.apex { problem.cells } else { 0 }..problem.vertices(),
            path: Vec::new(),
            near: Vec::new(),
            distances: vec![FAR; problem.vertices()],
            tail: 0,
            tried: 0,
            visits: 0,
            looks: 0,
        }
    }
}

/// A vertex on the path, the edge that led to it, and its distance.
#[derive(Clone, Copy)]
struct Step {
    vertex: usize,
    edge: usize,
    distance: u32,
}

#[derive(Clone)]
pub(super) struct CycleTree<'a> {
    search: &'a CycleSearch<'a>,
    pub roots: Range<usize>,
    /// It begins with the root, whose edge means nothing.
    path: Vec<Step>,
    /// The vertices that a cycle from this root can reach, and each vertex's distance from home.
    near: Vec<usize>,
    distances: Vec<u32>,
    /// The most edges in a tail from this root.
    tail: usize,
    /// The work so far, in the three kinds that have a price.
    tried: u64,
    visits: u64,
    looks: u64,
}

impl<'a> CycleTree<'a> {
    /// Finds the distances from a root, by a breadth-first search.
    fn start_at(&mut self, root: usize) {
        let CycleSearch { incidence, lengths, way_home, tail, .. } = self.search;
        for vertex in self.near.drain(..) {
            self.distances[vertex] = FAR;
        }
        // Unless the way home is given, a vertex is as far on the way out.
        let farthest = if way_home.is_some() { lengths.most } else { lengths.most / 2 };
        self.tail = *tail;
        for &(to, edge) in incidence.get(root) {
            let to = to as usize;
            if to > root || way_home.is_some_and(|home| home != edge as usize) {
                continue;
            }
            if std::mem::replace(&mut self.distances[to], 1) == FAR {
                self.near.push(to);
            } else {
                // A tail knows of only one way home from a vertex.
                self.tail = 0;
            }
        }
        let mut done = 0;
        while let Some(&from) = self.near.get(done) {
            let distance = self.distances[from] + 1;
            if distance as usize > farthest {
                break;
            }
            for to in incidence.get(from).iter().map(|&(to, _)| to as usize) {
                if to < root && self.distances[to] == FAR {
                    self.distances[to] = distance;
                    self.near.push(to);
                }
            }
            self.looks += incidence.get(from).len() as u64;
            done += 1;
        }
        self.visits += self.near.len() as u64;
        self.path.push(Step { vertex: root, edge: 0, distance: FAR });
    }

    /// The branches from the last vertex of the path.
    fn arcs(&self, last: usize) -> &'a [(u32, u32)] {
        match &self.search.starts {
            Some(starts) if self.path.len() == 1 => starts,
            _ => self.search.incidence.get(last),
        }
    }

    /// Whether two edges may meet at a vertex. In a circuit one of them is its link.
    fn may_meet(&self, vertex: usize, edges: [usize; 2]) -> bool {
        let problem = self.search.problem;
        !matches!(problem.structure, Structure::Circuit(_))
            || vertex == problem.cells
            || edges.iter().any(|&edge| problem.is_link(&problem.edges[edge]))
    }

    /// The place on the path of the vertex that the first free step leads to.
    fn first_free(&self) -> usize {
        1 + usize::from(self.search.way_out.is_some())
    }

    /// Whether the path may go on from its `last` step, by an edge that leads `to` a vertex.
    fn may_take(&self, last: Step, edge: usize, to: usize) -> bool {
        let CycleSearch { lengths, way_out, class_sizes, .. } = self.search;
        let edges = self.path.len();
        let may_leave = match edges {
            1 => way_out.is_none_or(|out| out == edge),
            _ => self.may_meet(last.vertex, [last.edge, edge]),
        };
        if !may_leave || edges == self.first_free() && class_sizes.get(to) == Some(&0) {
            return false;
        }
        if to != self.path[0].vertex {
            let distance = self.distances[to];
            return distance != FAR && edges + distance as usize <= lengths.most;
        }
        let first = self.path[1].edge;
        edge != first && self.may_meet(to, [edge, first]) && lengths.contains(edges)
    }

    fn is_closed(&self) -> bool {
        matches!(self.path[..], [root, .., last] if root.vertex == last.vertex)
    }

    /// The edges that may still be taken, if they are a tail.
    fn tail_left(&self) -> Option<usize> {
        let left = self.search.lengths.most.checked_sub(self.path.len() - 1)?;
        (self.path.len() > self.first_free() && (2..=self.tail).contains(&left)).then_some(left)
    }

    /// The ways home from the `last` vertex of the path, by at most so many edges.
    fn ways_home(&mut self, last: Step, edges: u32) -> u64 {
        let Lengths { least, most } = self.search.lengths;
        let spare = (most - least).min(edges as usize) as u32;
        // A path of one edge cannot go back along it.
        let is_next_door = last.distance == 1 && self.path.len() > 2;
        u64::from(is_next_door && edges - 1 <= spare) + self.tails(last.vertex, edges, spare)
    }

    /// The ways home from a vertex by two edges or more: by so many, or by up to `spare` fewer.
    fn tails(&mut self, from: usize, edges: u32, spare: u32) -> u64 {
        if edges == 2 {
            return self.last_steps(from);
        }
        let mut tails = if edges - 2 <= spare { self.last_steps(from) } else { 0 };
        for &(to, _) in self.visit(from) {
            let to = to as usize;
            let distance = self.distances[to];
            if distance < edges {
                self.distances[to] = FAR;
                tails +=
                    if edges == 3 { self.last_steps(to) } else { self.tails(to, edges - 1, spare) };
                self.distances[to] = distance;
            }
        }
        tails
    }

    /// The neighbours of a vertex that are one edge from home.
    #[inline]
    fn last_steps(&mut self, from: usize) -> u64 {
        let arcs = self.visit(from).iter();
        arcs.map(|&(to, _)| u64::from(self.distances[to as usize] == 1)).sum()
    }

    /// The arcs from a vertex of a tail, whose price is noted.
    #[inline]
    fn visit(&mut self, vertex: usize) -> &'a [(u32, u32)] {
        let arcs = self.search.incidence.get(vertex);
        self.visits += 1;
        self.looks += arcs.len() as u64;
        arcs
    }
}

impl Tree for CycleTree<'_> {
    fn branches(&self) -> usize {
        let Some(last) = self.path.last() else { return self.roots.len() };
        let is_leaf = self.is_closed() || self.tail_left().is_some();
        if is_leaf { 0 } else { self.arcs(last.vertex).len() }
    }

    fn descend(&mut self, branch: usize) -> bool {
        self.tried += 1;
        let Some(&last) = self.path.last() else {
            self.start_at(self.roots.start + branch);
            return true;
        };
        let (to, edge) = self.arcs(last.vertex)[branch];
        let [vertex, edge] = [to as usize, edge as usize];
        let alive = self.may_take(last, edge, vertex);
        if alive {
            let distance = std::mem::replace(&mut self.distances[vertex], FAR);
            self.path.push(Step { vertex, edge, distance });
        }
        alive
    }

    fn ascend(&mut self) {
        if let Some(Step { vertex, distance, .. }) = self.path.pop() {
            self.distances[vertex] = distance;
        }
    }

    fn count(&mut self) -> u128 {
        let CycleSearch { problem, forced, way_out, class_sizes, .. } = self.search;
        let Some(&last) = self.path.last() else { return 0 };
        let cycles = if self.is_closed() {
            let taken = self.path[1..].iter().filter(|step| problem.edges[step.edge].forced);
            u64::from(*forced == 0 || taken.count() == *forced)
        } else {
            self.tail_left().map_or(0, |edges| self.ways_home(last, edges as u32))
        };
        let free = self.path.get(self.first_free());
        let alike = free.and_then(|step| class_sizes.get(step.vertex)).copied().unwrap_or(1);
        let directions = if way_out.is_some() { 2 } else { 1 };
        u128::from(cycles) * u128::from(alike) * directions
    }

    fn seconds(&self) -> f64 {
        BRANCH_SECONDS * self.tried as f64
            + VISIT_SECONDS * self.visits as f64
            + LOOK_SECONDS * self.looks as f64
    }
}
