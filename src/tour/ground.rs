//! Boards and graphs seen alike, as numbered sites and the moves between them.
//!
//! No graph is built for a board unless a search asks for one, so a tour of 25 million cells
//! costs four bytes a cell.

use crate::count::question::Place;
use crate::{Board, Cell, Error, Graph, Result, Subject, Wrap};
use std::borrow::Cow;

/// A vertex of a graph, or a cell of a board's rectangle numbered column by column, holes included.
pub(crate) type Site = u32;

/// The board or graph that a tour runs on.
#[derive(Debug)]
pub(crate) struct Ground<'s> {
    subject: &'s Subject,
    moves: Vec<(isize, isize)>,
    /// The rows of a board. A graph is one column.
    rows: Site,
    span: usize,
    size: usize,
    chess_names: bool,
}

impl<'s> Ground<'s> {
    /// The most sites that a tour may have.
    pub const MAX_SITES: usize = 4_000_000_000;

    pub fn new(subject: &'s Subject) -> Result<Self> {
        let (rows, cols, moves) = match subject {
            Subject::Board(board) => (board.rows(), board.cols(), board.piece().moves()),
            Subject::Graph(graph) => (graph.vertex_count(), 1, Vec::new()),
        };
        let span = rows.saturating_mul(cols);
        if span > Self::MAX_SITES {
            return Err(Error::Limit(format!(
                "a tour may have at most {} cells; choose a smaller board",
                Self::MAX_SITES
            )));
        }
        let size = match subject {
            Subject::Board(board) if board.has_holes() => board.cells().count(),
            _ => span,
        };
        Ok(Self { subject, moves, rows: rows as Site, span, size, chess_names: false })
    }

    /// Makes messages name a cell by its chess square too.
    pub fn with_chess_names(self) -> Self {
        Self { chess_names: true, ..self }
    }

    pub fn subject(&self) -> &'s Subject {
        self.subject
    }

    pub fn board(&self) -> Option<&'s Board> {
        match self.subject {
            Subject::Board(board) => Some(board),
            Subject::Graph(_) => None,
        }
    }

    /// The graph of the moves. Its vertex `i` is the `i`th of [`sites`](Self::sites).
    pub fn graph(&self) -> Result<Cow<'s, Graph>> {
        match self.subject {
            Subject::Board(board) => board.graph().map(Cow::Owned),
            Subject::Graph(graph) => Ok(Cow::Borrowed(graph)),
        }
    }

    /// The number of sites that a tour visits.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Every site is below this number.
    pub fn span(&self) -> usize {
        self.span
    }

    /// The sites that a tour visits, ascending.
    pub fn sites(&self) -> impl Iterator<Item = Site> + '_ {
        (0..self.span as Site).filter(|&site| self.contains(site))
    }

    pub fn contains(&self, site: Site) -> bool {
        (site as usize) < self.span
            && (self.size == self.span
                || self.board().is_some_and(|on| on.contains(self.cell(site))))
    }

    pub fn cell(&self, site: Site) -> Cell {
        Cell { row: (site % self.rows) as usize, col: (site / self.rows) as usize }
    }

    /// The site of a cell of the board's rectangle.
    pub fn site(&self, cell: Cell) -> Site {
        cell.col as Site * self.rows + cell.row as Site
    }

    /// A site as a question names it.
    pub fn place(&self, site: Site) -> Place {
        if self.board().is_some() {
            Place::Cell(self.cell(site))
        } else {
            Place::Vertex(site as usize)
        }
    }

    /// What the user calls a site.
    pub fn name(&self, site: Site) -> String {
        match self.subject {
            Subject::Board(board) => match self.cell(site) {
                cell if self.chess_names && cell.col < 26 => {
                    format!(
                        "{}{} ({cell})",
                        char::from(b'a' + cell.col as u8),
                        board.rows() - cell.row
                    )
                }
                cell => cell.to_string(),
            },
            Subject::Graph(graph) => graph.label(site as usize),
        }
    }

    /// The words for one site and for several.
    pub fn nouns(&self) -> (&'static str, &'static str) {
        if self.board().is_some() { ("cell", "cells") } else { ("vertex", "vertices") }
    }

    /// Replaces the contents of `sites` by those that are one move away, each once.
    pub fn neighbours(&self, site: Site, sites: &mut Vec<Site>) {
        sites.clear();
        match self.subject {
            Subject::Graph(graph) => {
                sites.extend(graph.neighbours(site as usize).iter().map(|&v| v as Site))
            }
            Subject::Board(board) => {
                let from = self.cell(site);
                sites.extend(
                    self.moves
                        .iter()
                        .filter_map(|&step| board.step(from, step))
                        .map(|to| self.site(to)),
                );
                if board.wrap() != Wrap::None {
                    sites.sort_unstable();
                    sites.dedup();
                }
            }
        }
    }

    /// Whether one move leads from one site to the other.
    pub fn joins(&self, from: Site, to: Site) -> bool {
        match self.subject {
            Subject::Board(_) => self.leap(from, to).is_some(),
            Subject::Graph(graph) => graph.adjacent(from as usize, to as usize),
        }
    }

    /// A move of the piece between two cells, as (rows, columns). It crosses a wrapped edge only
    /// if it has to.
    pub fn leap(&self, from: Site, to: Site) -> Option<(isize, isize)> {
        let (board, from, to) = (self.board()?, self.cell(from), self.cell(to));
        let direct = (to.row as isize - from.row as isize, to.col as isize - from.col as isize);
        match self.moves.contains(&direct) {
            true => Some(direct),
            false => self.moves.iter().copied().find(|&step| board.step(from, step) == Some(to)),
        }
    }
}
