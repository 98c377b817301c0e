//! One side of a cut: its rough cost, and when it settles the degrees in the middle.

use crate::method::dense::schedule::cursor::Cursor;
use crate::method::dense::schedule::listing::{InnerEdge, StageExtent};
use crate::method::dense::state::frontier::{PatternCensus, counts};
use crate::method::dense::state::pattern::MOST_SLOTS;
use crate::problem::Adjacency;
use std::ops::RangeInclusive;

/// What an inner edge costs for each count, in steps. Like the other [costs](super::search), it
/// decides which cut a share belongs to, and so must stay as it is.
const EDGE_COST: f64 = 0.5;

/// A map from vertices to vertices.
pub(in super::super) type VertexMap = Vec<usize>;

/// One side of a cut, as a problem that begins with it.
#[derive(Clone)]
pub(in super::super) struct Half {
    pub adjacency: Adjacency<'static>,
    /// The vertex of the whole problem that each of its own stands for.
    pub names: VertexMap,
    pub extent: StageExtent,
    /// Its most cells on one frontier, its counts in the middle, and its rough cost.
    pub(super) widest: usize,
    pub(super) counts: f64,
    pub(super) cost: f64,
}

/// How long before the end of a half the degree of a vertex is settled. The first number counts 2 for
/// each later column, and 1 if the inner edges come later. The second counts the later cells of the
/// column that settles it.
pub(super) type Lead = (usize, usize);

impl Half {
    /// The half with its sizes and its cost, unless a frontier has no room in a pattern.
    pub(super) fn new(
        adjacency: Adjacency<'static>,
        names: VertexMap,
        extent: StageExtent,
    ) -> Option<Self> {
        let mut cursor = Cursor::new(&adjacency);
        let mut widest = 0;
        let mut before = 0.0;
        let mut cost = 0.0;
        for (column, cells) in (1..).zip(adjacency.columns().take(extent.columns)) {
            for cell in cells.clone() {
                cursor.finish(cell);
            }
            let inner = extent.inner.iter().filter(|inner| extent.columns_before(inner) == column);
            let inner = Vec::from_iter(inner);
            for edge in inner.iter().map(|inner| adjacency.problem.edges[inner.edge]) {
                cursor.reach(edge.u, 1);
                cursor.reach(edge.v, 1);
            }
            let frontier = cursor.frontier();
            widest = widest.max(frontier.len());
            if widest >= MOST_SLOTS {
                return None;
            }
            let after =
                counts(&PatternCensus::new(&cursor.describe(&frontier, 1)).blocks(0, 0), true);
            let cell_steps = cells.len() as f64 * (before + after) / 2.0;
            let edge_steps = inner.len() as f64 * EDGE_COST * after;
            cost += cells.end as f64 * (cell_steps + edge_steps);
            before = after;
        }
        let has_room = extent.middle.len() + 1 < MOST_SLOTS;
        has_room.then_some(Self { adjacency, names, extent, widest, counts: before, cost })
    }

    /// The edge, if this half decides it inside the middle.
    pub(super) fn inner(&self, edge: usize) -> Option<InnerEdge> {
        self.extent.inner.iter().copied().find(|inner| inner.edge == edge)
    }

    /// The degrees that a tour can give a middle cell in this half, given its edges in each.
    pub fn degrees(&self, cell: usize) -> RangeInclusive<usize> {
        let mut own = 0;
        let mut others = 0;
        for (edge, neighbour) in self.adjacency.edges_at(cell) {
            let inner = self.inner(edge);
            let is_own = inner.is_some() || neighbour < self.extent.middle.start;
            own += usize::from(is_own);
            others += usize::from(!is_own || inner.is_some_and(|inner| inner.shared));
        }
        2 - others.min(2)..=own.min(2)
    }

    /// The lead of each vertex of the whole problem.
    pub(super) fn leads(&self) -> Vec<Lead> {
        let Self { adjacency, names, extent, .. } = self;
        let mut leads = vec![(usize::MAX, 0); names.len()];
        let mut touch = |vertex: usize, lead: Lead| {
            leads[names[vertex]] = lead.min(leads[names[vertex]]);
        };
        for (column, cells) in (1..).zip(adjacency.columns().take(extent.columns)) {
            let later = 2 * (extent.columns - column) + usize::from(column <= extent.inner_after);
            let top = cells.start;
            let bottom = cells.end - 1;
            // A column is swept from the end that has fewer neighbours.
            let upwards = adjacency.edges_at(bottom).count() < adjacency.edges_at(top).count();
            for cell in cells {
                let later_cells = if upwards { cell - top } else { bottom - cell };
                for (_, other) in adjacency.edges_at(cell) {
                    touch(other, (later, later_cells));
                }
            }
        }
        for inner in &extent.inner {
            let edge = adjacency.problem.edges[inner.edge];
            let inner_lead = (2 * (extent.columns - extent.columns_before(inner)), 0);
            touch(edge.u, inner_lead);
            touch(edge.v, inner_lead);
        }
        leads
    }
}
