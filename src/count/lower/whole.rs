//! From a question to a [`Problem`].
//!
//! The cells are numbered column by column, on the transposed board if that makes the frontier
//! narrower. An open tour becomes a cycle through the apex, and a given end a forced edge to it.
//! So does a shorter path, whose cycle leaves some cells out. A move that must be used is a forced
//! edge too, and one that must not is no edge. If the ends lie in a set, only that is joined to the apex.

use super::sets;
use crate::count::question::Kind;
use crate::graph::digraph::{entrance, exit};
use crate::problem::{Edge, Problem, Structure};
use crate::{Board, Cell, Error, Graph, Place, Question, Result, Subject, Wrap};
use std::collections::HashSet;

/// A problem, and the way back to the question.
#[derive(Clone, Debug)]
pub(crate) struct Lowered {
    pub problem: Problem,
    /// The cell of each ordinary vertex. It is empty for a graph, which keeps its own numbers, and
    /// for a digraph, which has those of its [split](crate::graph::digraph) graph.
    pub cells: Vec<Cell>,
    /// Only for a folded board: one of the moves that each edge stands for, if it stands for any.
    pub moves: Vec<Option<[Cell; 2]>>,
    /// How many answers each set of edges stands for: 2 if it counts in both directions, else 1.
    pub directions: u8,
}

/// The problem that answers a question, leaving aside `distinct` and `symmetry`.
///
/// A path of one cell is a pair of parallel edges to the apex.
pub(crate) fn problem(subject: &Subject, question: &Question) -> Result<Lowered> {
    question.check(subject)?;
    if !sets::is_one_problem(subject, question) {
        return Err(Error::Unsupported(
            "only counts and distributions take these sets of ends; give `start` or `end` one \
             place, or both the same set"
                .into(),
        ));
    }
    if question.kind.beyond_one_cell().is_some() {
        return Err(Error::Unsupported(
            "only counts, distributions and lists take paths of one cell together with longer \
             ones; begin the range of `path_length` at 2"
                .into(),
        ));
    }
    match subject {
        Subject::Board(board) => Ok(Numbering::narrowest(board)?.lower(question)),
        Subject::Graph(graph) => Ok(match graph.split()? {
            Some(split) => {
                on_digraph(&split, &Ends::on(subject, question, Place::vertex), question)
            }
            None => on_graph(graph, &Ends::on(subject, question, Place::vertex), question),
        }),
    }
}

/// The vertices at which a path may start, and those at which it may end, unless any will do.
pub(super) struct Ends(pub [Option<HashSet<usize>>; 2]);

impl Ends {
    fn on(subject: &Subject, question: &Question, vertex: impl Fn(Place) -> Option<usize>) -> Self {
        let vertices = |places: HashSet<Place>| places.into_iter().filter_map(&vertex).collect();
        Self([&question.start, &question.end].map(|end| end.on(subject).map(vertices)))
    }

    /// Whether a path may start at a vertex, and whether it may end there.
    pub fn allow(&self, vertex: usize) -> [bool; 2] {
        self.0.each_ref().map(|set| set.as_ref().is_none_or(|set| set.contains(&vertex)))
    }

    /// Whether every path starts at a vertex, and whether every path ends there.
    fn demand(&self, vertex: usize) -> [bool; 2] {
        let is_only = |set: &HashSet<usize>| set.len() == 1 && set.contains(&vertex);
        self.0.each_ref().map(|set| set.as_ref().is_some_and(is_only))
    }
}

fn on_graph(graph: &Graph, ends: &Ends, question: &Question) -> Lowered {
    let mut edges = Vec::with_capacity(graph.edge_count() + graph.vertex_count());
    edges.extend(graph.edges().map(|(u, v)| Edge::new(u, v)));
    restrict(&mut edges, graph.fixed_edges().iter().map(|&(u, v)| (Edge::new(u, v), true)));
    restrict(&mut edges, given_moves(question, Place::vertex));
    let mut lowered = pose(graph.vertex_count(), edges, ends, question);
    if let Some((lattice, columns)) = graph.origin() {
        lowered.problem.columns = (1..=columns).map(|c| c * lattice.rows()).collect();
    }
    lowered
}

/// The problem on a [split](crate::graph::digraph) digraph. The apex leads to each entrance at which
/// a path may start, and from each exit at which it may end.
fn on_digraph(split: &Graph, ends: &Ends, question: &Question) -> Lowered {
    let cells = split.vertex_count();
    let apex = question.kind.has_ends();
    let structure = match question.kind {
        Kind::Closed | Kind::Open => Structure::Tour,
        Kind::Covers => Structure::Covers,
        Kind::Cycles(lengths) | Kind::Paths(lengths) => {
            let edges = |cells: usize| cells.saturating_mul(2).saturating_add(apex.into());
            Structure::Circuit(lengths.map(|lengths| lengths.map(edges)))
        }
    };
    let mut edges: Vec<_> = split.edges().map(|(u, v)| Edge::new(u, v)).collect();
    if !matches!(structure, Structure::Circuit(_)) {
        restrict(&mut edges, split.fixed_edges().iter().map(|&(u, v)| (Edge::new(u, v), true)));
    }
    let arc = |([from, to], used): ([Place; 2], _)| {
        Some((Edge::new(exit(from.vertex()?), entrance(to.vertex()?)), used))
    };
    restrict(&mut edges, question.moves().filter_map(arc));
    for (side, half) in [entrance as fn(_) -> _, exit].into_iter().enumerate() {
        let may_end = (0..cells / 2).filter(|&vertex| apex && ends.allow(vertex)[side]);
        let to_apex = |v| Edge { forced: ends.demand(v)[side], ..Edge::new(half(v), cells) };
        edges.extend(may_end.map(to_apex));
    }
    let problem = Problem { apex, structure, ..Problem::on(cells, edges) };
    Lowered { problem, cells: Vec::new(), moves: Vec::new(), directions: 1 }
}

/// The question's moves as edges between the vertices of their places, each with whether it is used.
fn given_moves(
    question: &Question,
    vertex: impl Fn(Place) -> Option<usize>,
) -> impl Iterator<Item = (Edge, bool)> {
    question
        .moves()
        .filter_map(move |([a, b], used)| Some((Edge::new(vertex(a)?, vertex(b)?), used)))
}

/// Forces each of the `moves` that is to be used and removes the others. The edges ascend.
pub(super) fn restrict(edges: &mut Vec<Edge>, moves: impl Iterator<Item = (Edge, bool)>) {
    let mut avoided = HashSet::new();
    for (given, used) in moves {
        if used {
            let at = edges.partition_point(|edge| (edge.u, edge.v) < (given.u, given.v));
            edges[at].forced = true;
        } else {
            avoided.insert(given);
        }
    }
    if !avoided.is_empty() {
        edges.retain(|edge| !avoided.contains(edge));
    }
}

/// The problem on a simple graph whose numbering means nothing.
pub(super) fn pose(
    cells: usize,
    mut edges: Vec<Edge>,
    ends: &Ends,
    question: &Question,
) -> Lowered {
    let apex = question.kind.has_ends();
    let is_one_cell = question.is_one_cell(cells as u128);
    if is_one_cell {
        let may_be = (0..cells).filter(|&cell| ends.allow(cell) == [true; 2]);
        edges.extend(may_be.flat_map(|u| [Edge::new(u, cells); 2]));
    } else if apex {
        let may_end = (0..cells).filter(|&cell| ends.allow(cell).contains(&true));
        let to_apex = |u| Edge { forced: ends.demand(u).contains(&true), ..Edge::new(u, cells) };
        edges.extend(may_end.map(to_apex));
    }
    let (structure, reversible) = structure(question);
    let reversible = reversible && ends.0[0] == ends.0[1];
    Lowered {
        problem: Problem { apex, structure, ..Problem::on(cells, edges) },
        cells: Vec::new(),
        moves: Vec::new(),
        directions: if question.directed && reversible && !is_one_cell { 2 } else { 1 },
    }
}

/// The sets of edges that a question counts, and whether each can be followed either way.
pub(super) fn structure(question: &Question) -> (Structure, bool) {
    let reversible = question.ends().next().is_none();
    match question.kind {
        Kind::Closed | Kind::Open => (Structure::Tour, reversible),
        Kind::Paths(lengths) => {
            let with_apex = |cells: usize| cells.saturating_add(1);
            (Structure::Cycle(lengths.map(|lengths| lengths.map(with_apex))), reversible)
        }
        Kind::Covers if question.directed => (Structure::DirectedCovers, false),
        Kind::Covers => (Structure::Covers, false),
        Kind::Cycles(lengths) => (Structure::Cycle(lengths), true),
    }
}

/// A board's cells in the order of a sweep, and its moves as edges between their numbers.
pub(crate) struct Numbering<'a> {
    board: &'a Board,
    /// Whether the sweep's columns are the board's rows.
    transposed: bool,
    pub cells: Vec<Cell>,
    /// Where each of the sweep's columns ends.
    pub columns: Vec<usize>,
    /// In ascending order.
    pub edges: Vec<Edge>,
}

impl<'a> Numbering<'a> {
    /// Whichever way round has the narrower frontier.
    pub fn narrowest(board: &'a Board) -> Result<Self> {
        if !board.has_holes() && board.wrap() == Wrap::None {
            return Self::new(board, board.rows() > board.cols());
        }
        let upright = Self::new(board, false)?;
        let transposed = Self::new(board, true)?;
        let cost = |numbering: &Self| frontiers(numbering.cells.len(), &numbering.edges);
        Ok(if cost(&transposed) < cost(&upright) { transposed } else { upright })
    }

    pub fn new(board: &'a Board, transposed: bool) -> Result<Self> {
        board.check_size()?;
        let cells = if transposed {
            board.transposed().cells().map(Cell::transposed).collect()
        } else {
            board.cells().collect()
        };
        let mut numbering = Self { board, transposed, cells, columns: vec![], edges: vec![] };
        let column = |vertex: usize| numbering.cells.get(vertex).map(|&cell| numbering.key(cell).0);
        numbering.columns =
            (1..=numbering.cells.len()).filter(|&t| column(t - 1) != column(t)).collect();
        let moves = board.moves();
        let mut edges = Vec::new();
        let mut later = Vec::new();
        for (u, &from) in numbering.cells.iter().enumerate() {
            let reached = moves.iter().filter_map(|&step| board.step(from, step));
            later.extend(reached.map(|to| numbering.vertex(to)).filter(|&v| u < v));
            later.sort_unstable();
            later.dedup();
            edges.extend(later.drain(..).map(|v| Edge::new(u, v)));
        }
        Ok(Self { edges, ..numbering })
    }

    /// A cell's column and row, as the sweep sees them.
    fn key(&self, cell: Cell) -> (usize, usize) {
        if self.transposed { (cell.row, cell.col) } else { (cell.col, cell.row) }
    }

    /// The number of a cell of the board.
    pub fn vertex(&self, cell: Cell) -> usize {
        let key @ (column, row) = self.key(cell);
        if self.board.has_holes() {
            self.cells.partition_point(|&other| self.key(other) < key)
        } else {
            column * self.columns[0] + row
        }
    }

    /// The vertices at which the question's tours may begin and end.
    pub(super) fn ends(&self, question: &Question) -> Ends {
        Ends::on(&self.board.into(), question, |place| Some(self.vertex(place.on(self.board)?)))
    }

    /// The edges of the question's moves, each with whether it is to be used.
    pub fn moves(&self, question: &Question) -> Vec<(Edge, bool)> {
        given_moves(question, |place| Some(self.vertex(place.on(self.board)?))).collect()
    }

    /// The problem on the whole board, leaving aside `distinct` and `symmetry`.
    pub fn lower(mut self, question: &Question) -> Lowered {
        let ends = self.ends(question);
        let moves = self.moves(question);
        restrict(&mut self.edges, moves.into_iter());
        let mut lowered = pose(self.cells.len(), self.edges, &ends, question);
        lowered.problem.columns = self.columns;
        Lowered { cells: self.cells, ..lowered }
    }
}

/// The size of the frontier after each vertex, largest first. The edges are in ascending order.
pub(super) fn frontiers(vertices: usize, edges: &[Edge]) -> Vec<usize> {
    let mut touched = vec![false; vertices];
    let mut edges = edges.iter().peekable();
    let mut size = 0;
    let mut sizes = Vec::new();
    for u in 0..vertices {
        size -= usize::from(touched[u]);
        while let Some(edge) = edges.next_if(|edge| edge.u == u) {
            size += usize::from(!std::mem::replace(&mut touched[edge.v], true));
        }
        sizes.push(size);
    }
    sizes.sort_unstable();
    sizes.reverse();
    sizes
}
