//! Boards: cells, the piece that moves on them, holes and wrapped edges. A board yields a graph.

pub(crate) mod boxes;
mod cell;
mod piece;
pub(crate) mod segment;
mod shape;
mod symmetry;

pub use cell::Cell;
pub use piece::Piece;
pub(crate) use shape::variant;
pub use symmetry::Symmetry;
pub(crate) use symmetry::{CellMap, Motion};

use crate::base::reserve;
use crate::{Error, Graph, Result};
use num_integer::Integer;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fmt;

/// The most times that a rook or a bishop repeats its leap in one move. A line of more cells would
/// alone have more moves than a graph may have edges.
const LONGEST_RIDE: usize = 10_000;

/// Which opposite edges of a board are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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
    /// A Möbius band: the last column joins the first upside down.
    Mobius,
}

impl Wrap {
    /// Every way to join some edges.
    pub const JOINED: &[Self] = &[Self::Rows, Self::Cols, Self::Both, Self::Mobius];

    /// Whether the last row joins the first.
    pub(crate) fn rows(self) -> bool {
        matches!(self, Self::Rows | Self::Both)
    }

    /// Whether the last column joins the first, either way up.
    pub(crate) fn cols(self) -> bool {
        matches!(self, Self::Cols | Self::Both | Self::Mobius)
    }
}

impl fmt::Display for Wrap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::None => "none",
            Self::Rows => "rows",
            Self::Cols => "cols",
            Self::Both => "both",
            Self::Mobius => "mobius",
        })
    }
}

/// A rectangle of cells, perhaps with holes or wrapped edges, and the piece that moves on it.
///
/// ```
/// use tourcount::{Board, Cell, Wrap};
///
/// let torus = Board::new(4, 6)?.with_piece("king".parse()?).with_wrap(Wrap::Both);
/// assert_eq!(torus.graph()?.edges().count(), 4 * 24);
///
/// let notched = "8x8".parse::<Board>()?.with_holes([Cell::new(0, 0), Cell::new(0, 7)])?;
/// assert_eq!(notched.to_string(), "8x8 with 2 holes");
/// # Ok::<(), tourcount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "UncheckedBoard")]
pub struct Board {
    rows: usize,
    cols: usize,
    piece: Piece,
    wrap: Wrap,
    holes: BTreeSet<Cell>,
}

/// A board as serde reads it.
#[derive(Deserialize)]
struct UncheckedBoard {
    rows: usize,
    cols: usize,
    piece: Piece,
    wrap: Wrap,
    holes: Vec<Cell>,
}

impl TryFrom<UncheckedBoard> for Board {
    type Error = Error;

    fn try_from(UncheckedBoard { rows, cols, piece, wrap, holes }: UncheckedBoard) -> Result<Self> {
        let full = Self::new(rows, cols)?;
        let board = if holes.is_empty() { full } else { full.with_holes(holes)? };
        Ok(board.with_piece(piece).with_wrap(wrap))
    }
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

    /// The same board less these cells.
    ///
    /// # Errors
    /// If a hole lies outside the board, no cell is left, or the board has too many cells.
    pub fn with_holes(mut self, holes: impl IntoIterator<Item = Cell>) -> Result<Self> {
        self.check_size()?;
        for hole in holes {
            if hole.row >= self.rows || hole.col >= self.cols {
                let why = format!("the hole {hole} lies outside {}x{}", self.rows, self.cols);
                return Err(Error::Invalid(why));
            }
            self.holes.insert(hole);
        }
        match self.cell_count() {
            0 => Err(Error::Invalid("the holes leave no cell".into())),
            _ => Ok(self),
        }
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

    pub(crate) fn cell_count(&self) -> u128 {
        self.rows as u128 * self.cols as u128 - self.holes.len() as u128
    }

    /// Every move of its piece as (rows, columns), once each. Those of a rook or a bishop are all
    /// there only if the board passes [`check_moves`](Self::check_moves).
    pub(crate) fn moves(&self) -> Vec<(isize, isize)> {
        self.piece.moves(|leap| self.longest_ride(leap).min(LONGEST_RIDE as u128) as usize)
    }

    /// How often a step can be repeated before it leaves the board or comes back to its start.
    fn longest_ride(&self, (down, right): (isize, isize)) -> u128 {
        let sides = [
            (down, self.rows as u128, self.wrap.rows()),
            (right, self.cols as u128, self.wrap.cols()),
        ];
        let crossed = || sides.iter().filter(|(by, ..)| *by != 0);
        // On a Möbius band a row takes two laps, which is one in each direction.
        let lap = || crossed().fold(1, |lap, (_, side, _)| side.lcm(&lap));
        let to_an_edge = crossed().filter(|(.., wraps)| !wraps).map(|(_, side, _)| side - 1);
        to_an_edge.min().unwrap_or_else(lap)
    }

    /// Fails if its piece rides, and has too many moves to list.
    pub(crate) fn check_moves(&self) -> Result<()> {
        let is_cut_short = || {
            let most = |leap| self.longest_ride(leap).min(LONGEST_RIDE as u128 + 1) as usize;
            self.piece.moves(most) != self.moves()
        };
        if self.piece.rides()
            && (self.rough_edge_count() > Graph::MAX_EDGES as f64 || is_cut_short())
        {
            return Err(Error::Limit(format!(
                "{self} is beyond the limit of {} moves, each of at most {LONGEST_RIDE} cells; \
                 choose a smaller board",
                Graph::MAX_EDGES
            )));
        }
        Ok(())
    }

    /// About how many edges its graph has, found without listing them.
    pub(crate) fn rough_edge_count(&self) -> f64 {
        let inside = |by: isize, side: usize, wraps: bool| {
            if wraps { 1.0 } else { side.saturating_sub(by.unsigned_abs()) as f64 / side as f64 }
        };
        let share = |(down, right)| {
            inside(down, self.rows, self.wrap.rows()) * inside(right, self.cols, self.wrap.cols())
        };
        self.moves().into_iter().map(share).sum::<f64>() * self.cell_count() as f64 / 2.0
    }

    /// Whether its image in the main diagonal is a board, which that of a Möbius band is not.
    pub(crate) fn can_turn(&self) -> bool {
        self.wrap != Wrap::Mobius
    }

    /// Its image in the main diagonal. Unless it [`can_turn`](Self::can_turn), that has the right
    /// cells but not the right moves.
    pub(crate) fn transposed(&self) -> Self {
        let wrap = match self.wrap {
            Wrap::Rows => Wrap::Cols,
            Wrap::Cols => Wrap::Rows,
            alike => alike,
        };
        let holes = self.holes.iter().map(|hole| hole.transposed()).collect();
        Self { rows: self.cols, cols: self.rows, piece: self.piece.clone(), wrap, holes }
    }

    /// Fails if there are too many cells or moves to list.
    pub(crate) fn check_size(&self) -> Result<()> {
        if self.rows.saturating_mul(self.cols) > Graph::MAX_VERTICES {
            return Err(Error::Limit(format!(
                "{self} is beyond the limit of {} cells; choose a smaller board",
                Graph::MAX_VERTICES
            )));
        }
        self.check_moves()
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
        let shift = |at: usize, by: isize, side: usize, wraps: bool| {
            if wraps {
                return Some((at as i128 + by as i128).rem_euclid(side as i128) as usize);
            }
            at.checked_add_signed(by)
        };
        let mut row = shift(from.row, down, self.rows, self.wrap.rows())?;
        let col = shift(from.col, right, self.cols, self.wrap.cols())?;
        if self.is_twisted(from, right) {
            row = (self.rows - 1).checked_sub(row)?;
        }
        Some(Cell { row, col }).filter(|&to| to != from && self.contains(to))
    }

    /// Whether going so many columns to the `right` turns one upside down.
    pub(crate) fn is_twisted(&self, from: Cell, right: isize) -> bool {
        let laps = || (from.col as i128 + right as i128).div_euclid(self.cols as i128);
        self.wrap == Wrap::Mobius && laps() % 2 != 0
    }

    /// Whether every move changes colour, if the board is chequered.
    pub(crate) fn is_chequered(&self) -> bool {
        // Past the seam of a Möbius band lies the first column, read from its last row.
        let twist = self.wrap == Wrap::Mobius && self.rows.is_multiple_of(2);
        let odd_seam = self.wrap.rows() && self.rows % 2 == 1
            || self.wrap.cols() && (self.cols % 2 == 1) != twist;
        !odd_seam && self.piece.changes_colour()
    }

    /// The graph of the piece's moves, with the cells numbered column by column.
    ///
    /// # Errors
    /// If the board has too many cells, or the machine lacks the memory.
    pub fn graph(&self) -> Result<Graph> {
        self.check_size()?;
        let mut cells = Vec::new();
        reserve(&mut cells, self.cell_count() as usize, "the graph")?;
        cells.extend(self.cells());
        let vertex = |cell: Cell| cells.partition_point(|c| (c.col, c.row) < (cell.col, cell.row));
        let moves = self.moves();
        let edges = cells.iter().enumerate().flat_map(|(u, &from)| {
            moves
                .iter()
                .filter_map(move |&step| self.step(from, step))
                .filter(move |to| (to.col, to.row) > (from.col, from.row))
                .map(move |to| (u, vertex(to)))
        });
        Graph::new(cells.len(), edges)
    }
}
