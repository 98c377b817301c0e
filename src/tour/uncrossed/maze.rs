//! What is left of the board for a path to go on in, and how much further it can get at most.
//!
//! An edge is *live* while no move of the path bars it. The future of a path depends only on its
//! head and on the live edges that the head can reach, so those two are its *position*, a
//! [`MazeState`].
//!
//! The cells are numbered so that each direction of the piece adds a constant. An edge is then a
//! bit, at its smaller end, in the set for its direction: on 8x8 a position is four words.

use super::bits::Bits;
use crate::board::segment::bars;
use crate::{Board, Cell, Graph, Result};
use std::array::from_fn;

/// For each of `D` directions, the smaller ends of some edges.
type Edges<const W: usize, const D: usize> = [Bits<W>; D];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct MazeState<const W: usize, const D: usize> {
    pub head: usize,
    pub live: Edges<W, D>,
}

/// One way to leave a cell.
pub(super) struct Exit<const W: usize, const D: usize> {
    pub to: usize,
    direction: usize,
    smaller_end: usize,
    spares: Edges<W, D>,
}

impl<const W: usize, const D: usize> MazeState<W, D> {
    pub fn allows(&self, step: &Exit<W, D>) -> bool {
        self.live[step.direction].has(step.smaller_end)
    }

    pub fn after(&self, step: &Exit<W, D>) -> Self {
        Self { head: step.to, live: from_fn(|d| self.live[d] & step.spares[d]) }
    }
}

/// A board made ready for the search. Its vertices number the whole rectangle, holes included.
pub(super) struct Maze<const W: usize, const D: usize> {
    rows: usize,
    /// The vertices that are no holes.
    pub vertices: Vec<usize>,
    /// The board's shorter side, which sets how hard the search is.
    pub breadth: usize,
    /// The board's symmetries, as permutations of the vertices.
    pub symmetries: Vec<Vec<usize>>,
    /// The moves from each vertex.
    pub moves: Vec<Vec<Exit<W, D>>>,
    /// What each direction adds.
    shifts: [usize; D],
    edges: Edges<W, D>,
    /// The cells of one colour, if every move changes colour.
    dark: Option<Bits<W>>,
}

impl<const W: usize, const D: usize> Maze<W, D> {
    pub fn new(board: &Board) -> Result<Self> {
        let rows = board.rows();
        let area = rows * board.cols();
        let vertex = |cell: Cell| cell.col() * rows + cell.row();
        let cell = |vertex: usize| Cell::new(vertex % rows, vertex / rows);
        let vertices: Vec<usize> = board.cells().map(vertex).collect();
        let graph =
            Graph::new(area, board.graph()?.edges().map(|(u, v)| (vertices[u], vertices[v])))?;

        let mut shifts: Vec<usize> = graph.edges().map(|(u, v)| v - u).collect();
        shifts.sort_unstable();
        shifts.dedup();
        let shifts: [usize; D] = from_fn(|d| shifts.get(d).copied().unwrap_or(0));
        let smaller_ends: [Vec<usize>; D] =
            shifts.map(|shift| (0..area).filter(|&u| graph.adjacent(u, u + shift)).collect());
        let edges_where = |keep: &dyn Fn([Cell; 2]) -> bool| -> Edges<W, D> {
            from_fn(|d| {
                let ends = smaller_ends[d].iter().copied();
                ends.filter(|&u| keep([cell(u), cell(u + shifts[d])])).collect()
            })
        };
        let step = |from: usize, to: usize| Exit {
            to,
            direction: shifts.iter().take_while(|&&shift| shift != from.abs_diff(to)).count(),
            smaller_end: from.min(to),
            spares: edges_where(&|edge| !bars([cell(from), cell(to)], edge)),
        };
        let permutation = |map: &crate::board::CellMap| {
            (0..area)
                .map(|v| if board.contains(cell(v)) { vertex(map.apply(cell(v))) } else { v })
                .collect()
        };
        Ok(Self {
            rows,
            vertices,
            breadth: rows.min(board.cols()),
            symmetries: board.symmetries().iter().map(permutation).collect(),
            moves: (0..area)
                .map(|u| graph.neighbours(u).iter().map(|&v| step(u, v)).collect())
                .collect(),
            shifts,
            edges: edges_where(&|_| true),
            dark: graph.two_colouring().map(|dark| (0..area).filter(|&v| dark[v]).collect()),
        })
    }

    pub fn cell(&self, vertex: usize) -> Cell {
        Cell::new(vertex % self.rows, vertex / self.rows)
    }

    /// The position at the end of an uncrossed path.
    pub fn position(&self, path: &[usize]) -> MazeState<W, D> {
        path[1..].iter().fold(MazeState { head: path[0], live: self.edges }, |position, &next| {
            let step = self.moves[position.head].iter().find(|step| step.to == next);
            position.after(step.expect("the path is made of moves"))
        })
    }

    /// The positions one move on.
    pub fn onward(&self, from: MazeState<W, D>) -> impl Iterator<Item = MazeState<W, D>> {
        let allowed = self.moves[from.head].iter().filter(move |step| from.allows(step));
        allowed.map(move |step| from.after(step))
    }

    /// Drops the edges that the head cannot reach, and returns a bound on the moves to come.
    ///
    /// Each of those moves lands on a new cell within reach. Every such cell but the last has two
    /// live edges, and if the moves change colour, they take the two colours in turn.
    #[inline]
    pub fn narrow(&self, position: &mut MazeState<W, D>) -> usize {
        let head = Bits::only(position.head);
        let mut reach = head;
        let mut before = Bits::EMPTY;
        while reach != before {
            before = reach;
            for (&live, &shift) in position.live.iter().zip(&self.shifts) {
                reach = reach | (reach & live) << shift | (reach >> shift) & live;
            }
        }
        // The cells that have at least one live edge, and at least two.
        let mut once = Bits::EMPTY;
        let mut twice = Bits::EMPTY;
        for (live, &shift) in position.live.iter_mut().zip(&self.shifts) {
            *live = *live & reach;
            for ends in [*live, *live << shift] {
                twice = twice | once & ends;
                once = once | ends;
            }
        }
        let passable = twice & !head;
        let passed = match self.dark {
            None => passable.len(),
            Some(dark) => {
                let own = if dark.has(position.head) { dark } else { !dark };
                (2 * (passable & !own).len()).min(2 * (passable & own).len() + 1)
            }
        };
        (passed + 1).min(reach.len() - 1)
    }
}
