//! A problem's graph as the sweep meets it, one cell at a time.

use super::order::Column;
use crate::method::dense::state::frontier::{Frontier, FrontierCell};
use crate::method::dense::state::pattern::MOST_SLOTS;
use crate::problem::{Adjacency, Structure};
use hashbrown::HashMap;
use std::ops::Range;

/// Numbers the distinct items in the order in which they come.
pub(super) struct Distinct<T> {
    pub items: Vec<T>,
    numbers: HashMap<T, usize>,
}

impl<T: Clone + Eq + std::hash::Hash> Distinct<T> {
    pub fn new() -> Self {
        Self { items: Vec::new(), numbers: HashMap::new() }
    }

    pub fn number(&mut self, item: T) -> usize {
        *self.numbers.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }
}

/// The columns of a problem, with those that look alike described once.
pub(crate) struct Columns {
    pub kinds: Vec<Column>,
    /// The kind of each column.
    pub sequence: Vec<usize>,
    /// The most cells on the frontier between two columns.
    pub widest: usize,
}

/// The frontier, as the cells are finished.
pub(crate) struct Cursor<'a> {
    adjacency: &'a Adjacency<'a>,
    /// Each vertex's edges to finished cells, up to 2; none once it is finished itself.
    caps: Vec<Option<u8>>,
    cells: Vec<usize>,
    pub balance: i32,
    pub tagged: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(adjacency: &'a Adjacency) -> Self {
        let caps = vec![Some(0); adjacency.problem.vertices()];
        Self { adjacency, caps, cells: Vec::new(), balance: 0, tagged: false }
    }

    /// The apex, and the cells on the frontier.
    pub fn frontier(&self) -> Vec<usize> {
        let problem = &self.adjacency.problem;
        let apex = problem.apex.then_some(problem.cells);
        [apex.as_slice(), &self.cells].concat()
    }

    pub fn cap(&self, vertex: usize) -> u8 {
        self.caps[vertex].unwrap_or(2)
    }

    pub fn is_unfinished(&self, vertex: usize) -> bool {
        self.caps[vertex].is_some()
    }

    /// The edges from a cell to other unfinished vertices, and their other ends.
    pub fn choices(&self, cell: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
        let edges = self.adjacency.edges_at(cell);
        edges.filter(move |&(_, other)| other != cell && self.is_unfinished(other))
    }

    /// Brings an unfinished vertex to the frontier, and decides so many more of its edges.
    pub fn reach(&mut self, vertex: usize, edges: u8) {
        if self.cap(vertex) == 0 && vertex < self.adjacency.problem.cells {
            self.cells.push(vertex);
        }
        self.caps[vertex] = Some((self.cap(vertex) + edges).min(2));
    }

    /// The sign that makes a cell black. To swap black and white changes nothing, and so all the
    /// columns of a board can look alike.
    pub fn sign(&self, cell: usize) -> i8 {
        if self.adjacency.colour(cell) < 0 { -1 } else { 1 }
    }

    /// What is known of these frontier cells. With a `sign` of −1 black and white change places.
    pub fn describe(&self, cells: &[usize], sign: i8) -> Frontier {
        let slot = |&cell: &usize| FrontierCell {
            cap: self.cap(cell),
            colour: sign * self.adjacency.colour(cell),
        };
        Frontier {
            slots: cells.iter().map(slot).collect(),
            apex: self.adjacency.has_free_apex(),
            balance: i32::from(sign) * self.balance,
            tagged: self.tagged,
        }
    }

    pub fn finish(&mut self, cell: usize) {
        let problem = &self.adjacency.problem;
        self.caps[cell] = None;
        self.cells.retain(|&other| other != cell);
        self.balance -= 2 * i32::from(self.adjacency.colour(cell));
        for (edge, other) in self.adjacency.edges_at(cell) {
            if self.is_unfinished(other) {
                self.reach(other, 1);
                self.tagged |= problem.edges[edge].odd && problem.structure == Structure::OddTour;
            }
        }
    }

    /// The next column, unless more cells are near it than a word has bits.
    fn column(&self, column: Range<usize>) -> Option<Column> {
        let problem = &self.adjacency.problem;
        let neighbours = |cell: usize| self.choices(cell).map(|(_, other)| other);
        let mut near = self.cells.clone();
        near.extend(column.clone().chain(column.clone().flat_map(neighbours)));
        near.retain(|&cell| cell < problem.cells);
        near.sort_unstable();
        near.dedup();
        if near.len() >= u64::BITS as usize {
            return None;
        }
        let neighbour_bits = |cell: usize| {
            let places = neighbours(cell).filter_map(|other| near.binary_search(&other).ok());
            places.fold(0, |set, place| set | 1 << place)
        };
        let sign = self.sign(column.start);
        let Frontier { slots, balance, .. } = self.describe(&near, sign);
        let apex = || FrontierCell { cap: 2, colour: sign * self.adjacency.colour(problem.cells) };
        let neighbours = column.map(neighbour_bits).collect();
        Some(Column { cells: slots, neighbours, apex: problem.apex.then(apex), balance })
    }

    /// Describes the first columns for the search, unless the frontier grows too wide.
    pub fn columns(adjacency: &Adjacency, count: usize) -> Option<Columns> {
        let mut cursor = Cursor::new(adjacency);
        let mut kinds = Distinct::new();
        let mut sequence = Vec::new();
        let mut widest = 0;
        for column in adjacency.columns().take(count) {
            widest = widest.max(cursor.frontier().len());
            if widest > MOST_SLOTS {
                return None;
            }
            sequence.push(kinds.number(cursor.column(column.clone())?));
            for cell in column {
                cursor.finish(cell);
            }
        }
        Some(Columns { kinds: kinds.items, sequence, widest })
    }
}
