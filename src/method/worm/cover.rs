//! A cover by cycles of a bipartite graph, and the worm that changes it.
//!
//! A black *root* drops one of its edges. The white vertex that has lost it takes an edge that it
//! lacked before, and the black end of that drops one of its other two. So it goes on until a white
//! vertex takes an edge to the root.
//!
//! The worm that undoes all this makes as many choices at the same vertices, so it is just as likely.
//! Two covers differ by cycles whose edges belong to each in turn, and each such cycle is a worm. So
//! in the long run all covers are equally likely. A forced edge is never dropped.

use crate::base::Lists;
use crate::graph::colour::{colours, shades};
use crate::graph::flow::Network;
use crate::problem::{Edge, Problem, Structure};
use rand::RngCore;
use std::mem::replace;

/// Vertices keep the numbers of the problem.
#[derive(Clone)]
pub(super) struct Cover {
    /// For each vertex, its two neighbours in the cover, those by forced edges first. Only those of
    /// the black vertices are kept up to date.
    held: Vec<[u32; 2]>,
    /// For each vertex, how many of its edges are forced.
    forced: Vec<u8>,
    /// For each white vertex, where its part of `lacked` begins, and how long that is.
    lacks: Vec<[u32; 2]>,
    /// The neighbours of the white vertices that are not so in the cover.
    lacked: Vec<u32>,
    /// The black vertices, of which the first `roots` have an edge to drop.
    blacks: Vec<u32>,
    roots: usize,
    /// Scratch: for each white vertex, the exclusive or of its two neighbours in the cover.
    both: Vec<u32>,
}

impl Cover {
    /// Some cover, if the problem asks for the tours of a bipartite graph and there is one.
    pub fn of(problem: &Problem) -> Option<Self> {
        let (is_black, edges) = bipartite(problem)?;
        let vertices = is_black.len();
        let ends = |edge: &Edge| if is_black[edge.u] { (edge.u, edge.v) } else { (edge.v, edge.u) };
        let (fixed, free): (Vec<Edge>, Vec<Edge>) = edges.iter().partition(|edge| edge.forced);
        let mut forced = vec![0u8; vertices];
        for vertex in fixed.iter().flat_map(|edge| [edge.u, edge.v]) {
            forced[vertex] = Some(forced[vertex] + 1).filter(|&edges| edges <= 2)?;
        }
        let mut network = Network::new(vertices, free.iter().map(ends), 2, 0..vertices);
        if !network.allows(|vertex| 2 - forced[vertex]) {
            return None;
        }
        let free = || free.iter().map(ends).enumerate();
        let taken = free().filter(|&(edge, _)| network.carries(edge)).map(|(_, ends)| ends);
        let held = fixed.iter().map(ends).chain(taken).map(|(black, white)| (black, white as u32));
        let held = Lists::grouped(vertices, held);
        // A black vertex with two forced edges can take no other.
        let left = free().filter(|&(edge, (black, _))| !network.carries(edge) && forced[black] < 2);
        let lacked =
            Lists::grouped(vertices, left.map(|(_, (black, white))| (white, black as u32)));
        let part = |white| [lacked.places(white).start as u32, lacked.get(white).len() as u32];
        let (roots, bound): (Vec<_>, Vec<_>) =
            (0..vertices).filter(|&vertex| is_black[vertex]).partition(|&black| forced[black] < 2);
        if roots.is_empty() {
            return None;
        }
        Some(Self {
            held: held.iter().map(|two| two.try_into().unwrap_or_default()).collect(),
            lacks: (0..vertices).map(part).collect(),
            lacked: lacked.iter().flatten().copied().collect(),
            blacks: roots.iter().chain(&bound).map(|&black| black as u32).collect(),
            roots: roots.len(),
            both: vec![0; vertices],
            forced,
        })
    }

    /// Lets one worm run, and gives its steps. If it is not home after `most`, no cover is left.
    pub fn change(&mut self, most: u64, random: &mut impl RngCore) -> Option<u64> {
        let root = self.blacks[below(self.roots as u32, random.next_u32())] as usize;
        let gap = self.droppable(root, random.next_u32());
        let mut white = self.held[root][gap];
        let mut black = root;
        for steps in 1..=most {
            let bits = random.next_u32();
            // A white vertex that lacked no edge takes the same one again.
            let [first, lacks] = self.lacks[white as usize];
            if lacks > 0 {
                let place = first as usize + below(lacks, bits);
                black = replace(&mut self.lacked[place], black as u32) as usize;
            }
            if black == root {
                self.held[root][gap] = white;
                return Some(steps);
            }
            let dropped = self.droppable(black, bits);
            white = replace(&mut self.held[black][dropped], white);
        }
        None
    }

    /// The place of an edge that is not forced, by the lowest of these bits.
    #[inline(always)]
    fn droppable(&self, black: usize, bits: u32) -> usize {
        usize::from(self.forced[black] | bits as u8) & 1
    }

    pub fn is_one_cycle(&mut self) -> bool {
        self.both.fill(0);
        for &black in &self.blacks {
            for white in self.held[black as usize] {
                self.both[white as usize] ^= black;
            }
        }
        let start = self.blacks[0];
        let mut black = start;
        let mut white = self.held[start as usize][0];
        for _ in 1..self.blacks.len() {
            black ^= self.both[white as usize];
            if black == start {
                return false;
            }
            let [one, other] = self.held[black as usize];
            white ^= one ^ other;
        }
        true
    }
}

/// A number below the bound, by the highest of these bits. Its chance is right to within 2^−31.
#[inline(always)]
fn below(bound: u32, bits: u32) -> usize {
    ((u64::from(bound) * u64::from(bits)) >> 32) as usize
}

/// Whether each vertex is black, and the edges, of a bipartite graph with the problem's covers.
///
/// The colours of the cells settle which colours the apex is joined to. If it takes a cell of each,
/// it becomes a forced edge between two vertices.
fn bipartite(problem: &Problem) -> Option<(Vec<bool>, Vec<Edge>)> {
    let apex = problem.cells;
    let (mut edges, to_apex): (Vec<Edge>, Vec<Edge>) =
        problem.edges.iter().partition(|edge| edge.v < apex);
    let neighbours =
        Lists::grouped(apex, edges.iter().flat_map(|edge| [(edge.u, edge.v), (edge.v, edge.u)]));
    let shades = shades(apex, |cell| neighbours.get(cell).iter().copied());
    if problem.structure != Structure::Tour || shades.iter().any(|shade| shade.component > 0) {
        return None;
    }
    let colours = colours(&shades)?;
    let mut is_black = Vec::from_iter(colours.iter().map(|&colour| colour > 0));
    let excess: i32 = colours.iter().map(|&colour| i32::from(colour)).sum();
    if problem.apex && excess == 0 {
        is_black.extend([true, false]);
        edges.push(Edge { forced: true, ..Edge::new(apex, apex + 1) });
        edges.extend(
            to_apex.iter().map(|&edge| Edge { v: apex + usize::from(is_black[edge.u]), ..edge }),
        );
    } else if problem.apex {
        is_black.push(excess < 0);
        for edge in to_apex {
            if is_black[edge.u] != is_black[apex] {
                edges.push(edge);
            } else if edge.forced {
                return None;
            }
        }
    }
    Some((is_black, edges))
}
