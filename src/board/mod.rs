//! Boards: cells, the piece that moves on them, holes and wrapped edges. A board yields a graph.

use crate::{Error, Graph, Result};

/// A cell, counted from 0 at the top left. It prints as `ROW,COL` counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    pub(crate) row: usize,
    pub(crate) col: usize,
}

/// A leaper, or a sum of leapers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    leaps: Vec<(usize, usize)>,
}

impl Piece {
    /// The (1, 2)-leaper.
    pub fn knight() -> Self {
        Self { leaps: vec![(1, 2)] }
    }

    /// Every move as (rows, columns), once each.
    pub(crate) fn moves(&self) -> Vec<(isize, isize)> {
        let turned = self
            .leaps
            .iter()
            .flat_map(|&(a, b)| [(a as isize, b as isize), (b as isize, a as isize)]);
        let mut moves: Vec<_> =
            turned.flat_map(|(a, b)| [(a, b), (-a, b), (a, -b), (-a, -b)]).collect();
        moves.sort_unstable();
        moves.dedup();
        moves
    }
}

/// Which opposite edges of a board are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// A flat board.
    #[default]
    None,
    /// The last row joins the first.
    Rows,
    /// The last column joins the first.
    Cols,
    /// A torus.
    Both,
}

/// A symmetry that a tour may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symmetry {
    /// Rotation by 180 degrees.
    HalfTurn,
    /// Rotation by 90 degrees.
    QuarterTurn,
    /// The mirror that swaps top and bottom.
    FlipRows,
    /// The mirror that swaps left and right.
    FlipCols,
    /// Any symmetry of the board but the identity.
    Any,
}

/// A rectangle of cells, perhaps with holes or wrapped edges, and the piece that moves on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    rows: usize,
    cols: usize,
    piece: Piece,
    wrap: Wrap,
    holes: std::collections::BTreeSet<Cell>,
}

impl Board {
    /// A flat board for the knight. Nothing is allocated, however large it is.
    ///
    /// # Errors
    /// If a side is 0.
    pub fn new(rows: usize, cols: usize) -> Result<Self> {
        if rows == 0 || cols == 0 {
            return Err(Error::Invalid(format!(
                "a {rows}x{cols} board has no cells; both sides must be at least 1"
            )));
        }
        Ok(Self { rows, cols, piece: Piece::knight(), wrap: Wrap::None, holes: Default::default() })
    }

    /// The same cells for another piece.
    #[must_use]
    pub fn with_piece(self, piece: Piece) -> Self {
        Self { piece, ..self }
    }

    /// The same cells with some edges joined.
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    pub(crate) fn piece(&self) -> &Piece {
        &self.piece
    }

    pub(crate) fn wrap(&self) -> Wrap {
        self.wrap
    }

    pub(crate) fn has_holes(&self) -> bool {
        !self.holes.is_empty()
    }

    /// Whether `cell` lies on the board and is no hole.
    pub(crate) fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.col < self.cols && !self.holes.contains(&cell)
    }

    /// The cells column by column, each from the top. Vertex `i` of the graph is the `i`th of them.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        let all = (0..self.cols).flat_map(|col| (0..self.rows).map(move |row| Cell { row, col }));
        all.filter(|&cell| self.contains(cell))
    }

    /// The cell that a move leads to, if it stays on the board.
    pub(crate) fn step(&self, from: Cell, (down, right): (isize, isize)) -> Option<Cell> {
        let shift = |at: usize, by: isize, side: usize, wraps: bool| match wraps {
            true => Some((at as i128 + by as i128).rem_euclid(side as i128) as usize),
            false => at.checked_add_signed(by),
        };
        let row = shift(from.row, down, self.rows, matches!(self.wrap, Wrap::Rows | Wrap::Both))?;
        let col = shift(from.col, right, self.cols, matches!(self.wrap, Wrap::Cols | Wrap::Both))?;
        Some(Cell { row, col }).filter(|&to| to != from && self.contains(to))
    }

    /// The graph of the piece's moves, with the cells numbered column by column.
    ///
    /// # Errors
    /// If the board has too many cells.
    pub fn graph(&self) -> Result<Graph> {
        if self.rows.saturating_mul(self.cols) > Graph::MAX_VERTICES {
            return Err(Error::Limit(format!(
                "a board may have at most {} cells",
                Graph::MAX_VERTICES
            )));
        }
        let cells: Vec<Cell> = self.cells().collect();
        let vertex = |cell: Cell| cells.partition_point(|c| (c.col, c.row) < (cell.col, cell.row));
        let moves = self.piece.moves();
        let edges = cells.iter().enumerate().flat_map(|(u, &from)| {
            moves
                .iter()
                .filter_map(move |&step| self.step(from, step))
                .map(move |to| (u, vertex(to)))
        });
        Graph::new(cells.len(), edges)
    }
}
