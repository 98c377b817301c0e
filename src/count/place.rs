//! The cells and vertices that a question names.

use crate::base::excerpt;
use crate::graph::within;
use crate::problem::Spot;
use crate::{Board, Cell, Error, Graph, Lattice, Result, Subject};
use serde::{Deserialize, Serialize};
use std::fmt;

/// A cell or a vertex: an end of an open tour, or of a move.
///
/// It parses from `ROW,COL`, counted from 1 or back from −1, or from a chess square.
///
/// ```
/// use tourcount::{Board, Cell, Place};
///
/// let top_right: Place = "1,-1".parse()?;
/// assert_eq!(top_right, Place::Signed(0, -1));
/// assert_eq!(top_right.on(&Board::new(3, 10)?), Some(Cell::new(0, 9)));
/// # Ok::<(), tourcount::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Place {
    /// A cell of a board.
    Cell(Cell),
    /// A cell whose row is counted from the bottom, as in chess. Only a family of squares needs
    /// it, since there the number of rows varies.
    Square(Cell),
    /// A vertex of a graph.
    Vertex(usize),
    /// A row and a column, each counted from 0 or, if it is negative, back from the far edge, where
    /// −1 is the last. In a family of boards such a cell moves with that edge.
    Signed(isize, isize),
}

impl Place {
    /// The cell that it names on this board, if there is one.
    pub fn on(self, board: &Board) -> Option<Cell> {
        let Spot { row, column, far } = self.spot(board.rows())?;
        let col = if far { (board.cols() - 1).checked_sub(column)? } else { column };
        Some(Cell::new(row, col)).filter(|&cell| board.contains(cell))
    }

    /// The same place on every board of so many rows, with its row counted from the top. There is
    /// none if they lack that row.
    pub fn in_rows(self, rows: usize) -> Option<Self> {
        let Spot { row, column, far } = self.spot(rows)?;
        if far {
            // The last column is −1, the one before it −2, and so on.
            Some(Self::Signed(row.try_into().ok()?, -1 - isize::try_from(column).ok()?))
        } else {
            Some(Self::Cell(Cell::new(row, column)))
        }
    }

    /// The cell that stands for the vertex with this label, however many columns there are.
    pub(crate) fn in_lattice(lattice: &Lattice, label: &str) -> Option<Self> {
        let (row, column) = lattice.find(label)?;
        let near = usize::try_from(column).map(|column| Cell::new(row, column).into());
        Some(near.unwrap_or(Self::Signed(row as isize, column)))
    }

    /// The vertex with this label. In the columns of a lattice it is a cell, so that in a table one
    /// that is counted from the last column moves with it.
    pub(crate) fn in_graph(graph: &Graph, label: &str) -> Option<Self> {
        let cell = graph.origin().and_then(|(lattice, _)| Self::in_lattice(lattice, label));
        cell.or_else(|| graph.vertex_named(label).map(Self::Vertex))
    }

    /// Where it lies on a strip of so many rows.
    pub(crate) fn spot(self, rows: usize) -> Option<Spot> {
        let (row, column, far) = match self {
            Self::Cell(Cell { row, col }) => (row, col, false),
            Self::Square(Cell { row, col }) => (rows.checked_sub(1)?.checked_sub(row)?, col, false),
            Self::Signed(row, col @ 0..) => (within(row, rows)?, col.unsigned_abs(), false),
            Self::Signed(row, col) => (within(row, rows)?, col.unsigned_abs() - 1, true),
            Self::Vertex(_) => return None,
        };
        (row < rows).then_some(Spot { row, column, far })
    }

    /// The vertex that it names, if it is no cell.
    pub(crate) fn vertex(self) -> Option<usize> {
        if let Self::Vertex(vertex) = self { Some(vertex) } else { None }
    }
}

impl Subject {
    /// The plain cell or vertex that a place names here, if there is one.
    pub(crate) fn find(&self, place: Place) -> Option<Place> {
        match self {
            Self::Board(board) => place.on(board).map(Place::Cell),
            Self::Graph(graph) => {
                place.vertex().filter(|&v| v < graph.vertex_count()).map(Place::Vertex)
            }
        }
    }

    /// The vertex that a cell stands for, if this is the columns of a lattice and has that cell.
    /// Any other place stays as it is.
    pub(crate) fn in_columns(&self, place: Place) -> Place {
        let vertex = || {
            let Self::Graph(graph) = self else { return None };
            let (lattice, columns) = graph.origin()?;
            let cell = place.on(&Board::new(lattice.rows(), columns).ok()?)?;
            Some(Place::Vertex(cell.col * lattice.rows() + cell.row))
        };
        vertex().unwrap_or(place)
    }

    /// All its cells or vertices.
    pub(crate) fn places(&self) -> Box<dyn Iterator<Item = Place> + '_> {
        match self {
            Self::Board(board) => Box::new(board.cells().map(Place::Cell)),
            Self::Graph(graph) => Box::new((0..graph.vertex_count()).map(Place::Vertex)),
        }
    }

    /// The move from one place to another, if there is one. However it is named, it comes out the
    /// same.
    pub(crate) fn find_move(&self, [from, to]: [Place; 2]) -> Option<[Place; 2]> {
        match (self, self.find(from)?, self.find(to)?) {
            (Self::Board(board), Place::Cell(a), Place::Cell(b)) => {
                let leads = |step| board.step(a, step) == Some(b);
                board.moves().into_iter().any(leads).then(|| [a.min(b), a.max(b)].map(Place::Cell))
            }
            (Self::Graph(graph), Place::Vertex(u), Place::Vertex(v)) => {
                let ends = if self.is_digraph() { [u, v] } else { [u.min(v), u.max(v)] };
                graph.leads(u, v).then(|| ends.map(Place::Vertex))
            }
            _ => None,
        }
    }

    /// Each of its moves once, or each arc of a digraph.
    pub(crate) fn moves(&self) -> Result<Vec<[Place; 2]>> {
        let vertices = |(u, v)| [u, v].map(Place::Vertex);
        Ok(match self {
            Self::Board(board) => {
                let graph = board.graph()?;
                let cells = Vec::from_iter(board.cells().map(Place::Cell));
                graph.edges().map(|(u, v)| [cells[u], cells[v]]).collect()
            }
            Self::Graph(graph) => match graph.arcs() {
                Some(arcs) => arcs.iter().copied().map(vertices).collect(),
                None => graph.edges().map(vertices).collect(),
            },
        })
    }

    /// What the user calls a place.
    pub(crate) fn name(&self, place: Place) -> String {
        match (self, self.find(place)) {
            (Self::Graph(graph), Some(Place::Vertex(vertex))) => excerpt(&graph.label(vertex)),
            _ => place.to_string(),
        }
    }
}

impl From<Cell> for Place {
    fn from(cell: Cell) -> Self {
        Self::Cell(cell)
    }
}

/// A number is a vertex.
impl From<usize> for Place {
    fn from(vertex: usize) -> Self {
        Self::Vertex(vertex)
    }
}

impl std::str::FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let from_one = |digits: &str| digits.trim().parse::<usize>().ok()?.checked_sub(1);
        let bare = text.trim().trim_matches(['(', ')']).to_ascii_lowercase().replace('−', "-");
        let place = || match (bare.split_once(','), bare.as_bytes()) {
            (Some((row, col)), _) if bare.contains('-') => {
                Some(Self::Signed(signed(row)?, signed(col)?))
            }
            (Some((row, col)), _) => Some(Self::Cell(Cell::new(from_one(row)?, from_one(col)?))),
            (None, [file @ b'a'..=b'z', ..]) => {
                Some(Self::Square(Cell::new(from_one(&bare[1..])?, usize::from(file - b'a'))))
            }
            (None, _) => None,
        };
        place().ok_or_else(|| {
            Error::Invalid(format!(
                "{} is no cell; write ROW,COL counted from 1 or back from -1, or a chess square \
                 such as a1",
                excerpt(text)
            ))
        })
    }
}

/// Reads a row or a column that is counted from 1 or back from −1, as in [`Place::Signed`].
pub(super) fn signed(digits: &str) -> Option<isize> {
    match digits.trim().replace('−', "-").parse::<isize>().ok()? {
        0 => None,
        number => Some(number - isize::from(number > 0)),
    }
}

/// The inverse of [`signed`].
pub(super) fn from_one(signed: isize) -> i128 {
    signed as i128 + i128::from(signed >= 0)
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Cell(cell) => write!(f, "{cell}"),
            Self::Square(cell) => write!(f, "{cell} (rows counted from the bottom)"),
            Self::Vertex(vertex) => write!(f, "vertex {vertex}"),
            Self::Signed(row, col) => write!(f, "{},{}", from_one(row), from_one(col)),
        }
    }
}
