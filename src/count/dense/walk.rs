//! A problem's graph as the sweep meets it, one cell at a time.

use super::frontier::Slot;
use super::order::Column;
use super::pattern::MOST_SLOTS;
use crate::count::problem::{Edge, Problem, Structure};
use hashbrown::HashMap;
use std::ops::Range;

/// Vertices whose numbering has no columns are taken this many at a time.
const PLAIN_COLUMN: usize = 6;

/// A problem with its adjacency lists, its colours and its columns.
pub(super) struct Layout<'a> {
    pub problem: &'a Problem,
    /// The edges at cell `v` are `incident[starts[v]..starts[v + 1]]`.
    starts: Vec<u32>,
    incident: Vec<u32>,
    colours: Vec<i8>,
    column_ends: Vec<usize>,
}

impl<'a> Layout<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let mut starts = vec![0u32; problem.vertices() + 1];
        for end in problem.edges.iter().flat_map(|edge| [edge.u, edge.v]) {
            starts[end] += 1;
        }
        for vertex in 0..problem.vertices() {
            starts[vertex + 1] += starts[vertex];
        }
        let mut incident = vec![0; 2 * problem.edges.len()];
        for (index, edge) in problem.edges.iter().enumerate().rev() {
            for end in [edge.u, edge.v] {
                starts[end] -= 1;
                incident[starts[end] as usize] = index as u32;
            }
        }
        let mut column_ends = problem.columns.clone();
        if column_ends.is_empty() {
            column_ends.extend((0..problem.cells).step_by(PLAIN_COLUMN));
        }
        column_ends.extend(&problem.readouts);
        column_ends.sort_unstable();
        column_ends.dedup();
        column_ends.retain(|&end| end > 0);
        let mut layout = Self { problem, starts, incident, colours: Vec::new(), column_ends };
        layout.colours = layout.two_colouring().unwrap_or_else(|| vec![0; problem.vertices()]);
        layout
    }

    /// Each edge at a vertex, and its other end.
    pub fn edges_at(&self, vertex: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.incident[self.starts[vertex] as usize..self.starts[vertex + 1] as usize].iter().map(
            move |&edge| {
                let Edge { u, v, .. } = self.problem.edges[edge as usize];
                (edge as usize, u + v - vertex)
            },
        )
    }

    fn two_colouring(&self) -> Option<Vec<i8>> {
        let mut colours = vec![0; self.problem.vertices()];
        let mut stack = Vec::new();
        for root in 0..self.problem.cells {
            if colours[root] == 0 {
                colours[root] = 1;
                stack.push(root);
            }
            while let Some(cell) = stack.pop() {
                for (_, other) in
                    self.edges_at(cell).filter(|&(_, other)| other < self.problem.cells)
                {
                    if colours[other] == colours[cell] {
                        return None;
                    } else if colours[other] == 0 {
                        colours[other] = -colours[cell];
                        stack.push(other);
                    }
                }
            }
        }
        Some(colours)
    }

    pub fn colour(&self, vertex: usize) -> i8 {
        self.colours[vertex]
    }

    pub fn columns(&self) -> impl Iterator<Item = Range<usize>> + '_ {
        let starts = [0].into_iter().chain(self.column_ends.iter().copied());
        starts.zip(&self.column_ends).map(|(start, &end)| start..end)
    }

    /// Where a vertex goes when every column is turned upside down.
    pub fn image(&self, vertex: usize) -> usize {
        let column = self.column_ends.partition_point(|&end| end <= vertex);
        let start = column.checked_sub(1).map_or(0, |before| self.column_ends[before]);
        self.column_ends.get(column).map_or(vertex, |end| start + end - 1 - vertex)
    }

    /// Whether turning every column upside down maps the edges onto themselves.
    pub fn is_symmetric(&self) -> bool {
        let edges = |cell: usize, place: &dyn Fn(usize) -> usize| {
            let marked = |(edge, other)| {
                let Edge { forced, odd, .. } = self.problem.edges[edge];
                (place(other), forced, odd)
            };
            let mut edges: Vec<_> = self.edges_at(cell).map(marked).collect();
            edges.sort_unstable();
            edges
        };
        (0..self.problem.cells).all(|cell| {
            edges(cell, &|other| self.image(other)) == edges(self.image(cell), &|other| other)
        })
    }
}

/// The columns of a problem, with those that look alike described once.
pub(super) struct Columns {
    pub kinds: Vec<Column>,
    /// The kind of each column.
    pub sequence: Vec<usize>,
    /// The most cells on the frontier between two columns.
    pub widest: usize,
}

/// The frontier, as the cells are finished.
pub(super) struct Walk<'a> {
    layout: &'a Layout<'a>,
    /// Each vertex's edges to finished cells, up to 2; none once it is finished itself.
    caps: Vec<Option<u8>>,
    cells: Vec<usize>,
    pub balance: i32,
    pub tagged: bool,
}

impl<'a> Walk<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self {
            layout,
            caps: vec![Some(0); layout.problem.vertices()],
            cells: Vec::new(),
            balance: 0,
            tagged: false,
        }
    }

    /// The cells on the frontier, and the apex.
    pub fn frontier(&self) -> Vec<usize> {
        let problem = self.layout.problem;
        self.cells.iter().copied().chain(problem.apex.then_some(problem.cells)).collect()
    }

    pub fn cap(&self, vertex: usize) -> u8 {
        self.caps[vertex].unwrap_or(2)
    }

    /// The edges from a cell to unfinished vertices, and their other ends.
    pub fn choices(&self, cell: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.layout.edges_at(cell).filter(|&(_, other)| self.caps[other].is_some())
    }

    pub fn finish(&mut self, cell: usize) {
        let problem = self.layout.problem;
        self.caps[cell] = None;
        self.cells.retain(|&other| other != cell);
        self.balance -= 2 * i32::from(self.layout.colour(cell));
        for (edge, other) in self.layout.edges_at(cell) {
            if let Some(cap) = &mut self.caps[other] {
                if *cap == 0 && other < problem.cells {
                    self.cells.push(other);
                }
                *cap = (*cap + 1).min(2);
                self.tagged |= problem.edges[edge].odd && problem.structure == Structure::OddTour;
            }
        }
    }

    /// Describes each column for the search, unless the frontier grows too wide.
    pub fn columns(layout: &Layout) -> Option<Columns> {
        let problem = layout.problem;
        let mut walk = Walk::new(layout);
        let (mut kinds, mut sequence, mut widest) = (HashMap::new(), Vec::new(), 0);
        for column in layout.columns() {
            let met = column.clone().flat_map(|cell| walk.choices(cell).map(|(_, other)| other));
            let mut near: Vec<usize> =
                column.clone().chain(walk.cells.iter().copied()).chain(met).collect();
            near.retain(|&cell| cell < problem.cells);
            near.sort_unstable();
            near.dedup();
            widest = widest.max(walk.frontier().len());
            if near.len() >= 64 || widest > MOST_SLOTS {
                return None;
            }
            let sign = if layout.colour(column.start) < 0 { -1 } else { 1 };
            let bits =
                |cell| walk.choices(cell).filter_map(|(_, other)| near.binary_search(&other).ok());
            let kind = Column {
                cells: near
                    .iter()
                    .map(|&cell| Slot { cap: walk.cap(cell), colour: sign * layout.colour(cell) })
                    .collect(),
                neighbours: column
                    .clone()
                    .map(|cell| bits(cell).fold(0, |set, other| set | 1 << other))
                    .collect(),
                apex: problem.apex.then_some(Slot { cap: 2, colour: 0 }),
                balance: i32::from(sign) * walk.balance,
            };
            let known = kinds.len();
            sequence.push(*kinds.entry(kind).or_insert(known));
            column.for_each(|cell| walk.finish(cell));
        }
        let mut kinds: Vec<_> = kinds.into_iter().collect();
        kinds.sort_unstable_by_key(|&(_, index)| index);
        Some(Columns { kinds: kinds.into_iter().map(|(kind, _)| kind).collect(), sequence, widest })
    }
}
