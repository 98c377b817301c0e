//! What is counted, and on what.

use crate::{Board, Cell, Graph, Piece, Result, Symmetry, Wrap};

/// The kind of thing that is counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    #[default]
    Closed,
    Open,
    Covers,
    /// Simple cycles of this length, or of any.
    Cycles(Option<usize>),
}

/// A place where an open tour must begin or end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Cell(Cell),
    Vertex(usize),
}

/// What is counted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Question {
    pub(crate) kind: Kind,
    pub(crate) directed: bool,
    pub(crate) start: Option<Place>,
    pub(crate) end: Option<Place>,
    pub(crate) distinct: bool,
    pub(crate) symmetry: Option<Symmetry>,
}

impl Question {
    /// Closed tours, as sets of edges.
    pub fn closed() -> Self {
        Self::default()
    }

    /// Open tours: all Hamiltonian paths, closable or not.
    pub fn open() -> Self {
        Self { kind: Kind::Open, ..Self::default() }
    }

    /// Counts each direction.
    #[must_use]
    pub fn directed(self) -> Self {
        Self { directed: true, ..self }
    }
}

/// What tours are counted on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// A board and its piece.
    Board(Board),
    /// Any graph.
    Graph(Graph),
}

/// A sequence of boards, indexed by n from 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Family {
    /// The rows of a strip; none for squares.
    pub(crate) rows: Option<usize>,
    pub(crate) step: usize,
    pub(crate) piece: Piece,
    pub(crate) wrap: Wrap,
}

impl Family {
    /// The boards of `rows` rows and n columns.
    pub fn strip(rows: usize) -> Self {
        Self { rows: Some(rows), ..Self::squares() }
    }

    /// The squares of side n.
    pub fn squares() -> Self {
        Self { rows: None, step: 1, piece: Piece::knight(), wrap: Wrap::None }
    }

    /// Makes term n the board with `step`·n columns.
    #[must_use]
    pub fn step(self, step: usize) -> Self {
        Self { step, ..self }
    }

    /// The board of term `n`.
    ///
    /// # Errors
    /// If it has no cells.
    pub fn board(&self, n: usize) -> Result<Board> {
        let cols = n.saturating_mul(self.step);
        Ok(Board::new(self.rows.unwrap_or(cols), cols)?
            .with_piece(self.piece.clone())
            .with_wrap(self.wrap))
    }
}
