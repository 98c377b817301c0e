//! Which cells and edges each stage decides, for a whole problem or for one half of it.

use super::cursor::{Columns, Cursor};
use super::order::{CellOrderSearch, Column, ColumnOrder, SizeCache};
use super::potential;
use crate::method::dense::state::mirror;
use crate::method::dense::state::pattern::MOST_SLOTS;
use crate::method::dense::tuning::Tuning;
use crate::problem::{Adjacency, Edge};
use crate::{Error, Result};
use hashbrown::HashMap;
use std::collections::BTreeSet;
use std::ops::Range;

/// The most steps in a stage that decides edges too.
const MOST_STEPS: usize = 24;

/// A stage of the whole sweep has so many eighths of the frontier active, within these limits. The
/// rest stays passive, so that there are jobs enough for lanes and threads.
const ACTIVE_EIGHTHS: u32 = 5;
const LEAST_ACTIVE: u32 = 4;
const MOST_ACTIVE: u32 = 10;

/// An edge between two cells in the middle, which a half decides without finishing either.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct InnerEdge {
    pub edge: usize,
    /// Whether the other half decides it too.
    pub shared: bool,
}

/// How much of a problem one half sweeps.
#[derive(Clone, Debug)]
pub(crate) struct StageExtent {
    /// The columns that it finishes.
    pub columns: usize,
    /// The cells of its last frontier, which follow those columns.
    pub middle: Range<usize>,
    pub inner: Vec<InnerEdge>,
    /// The inner edges that need stages of their own come after this many columns.
    pub inner_after: usize,
    /// But these, given by their places in the problem, come after all of them.
    pub late: Vec<usize>,
    /// The score of each edge, if any has one. Every stage must then have a [`potential`].
    pub scores: Vec<i32>,
    /// Whether every stage must have [one for each edge](potential::solve_each), for a heat map.
    pub tells_edges: bool,
}

impl StageExtent {
    /// The columns after which an inner edge comes, if it needs a stage of its own.
    pub fn columns_before(&self, inner: &InnerEdge) -> usize {
        if self.late.contains(&inner.edge) { self.columns } else { self.inner_after }
    }
}

#[derive(Clone, Default)]
pub(crate) struct ListedStage {
    pub cells: Vec<usize>,
    pub inner: Vec<InnerEdge>,
    /// The columns that are whole after it.
    pub columns: usize,
}

impl ListedStage {
    /// Its cells, their neighbours and the ends of its edges, some of them more than once.
    pub fn touched<'a>(&'a self, adjacency: &'a Adjacency) -> impl Iterator<Item = usize> + 'a {
        let neighbours =
            self.cells.iter().flat_map(|&cell| adjacency.edges_at(cell)).map(|(_, other)| other);
        let ends = self.inner.iter().flat_map(|&inner| ends(adjacency, inner));
        self.cells.iter().copied().chain(neighbours).chain(ends)
    }

    fn steps(&self) -> usize {
        self.cells.len() + self.inner.len()
    }

    /// The edges that it decides. Some to finished cells of its own column may be among them too,
    /// which does no harm.
    fn edges(&self, adjacency: &Adjacency) -> BTreeSet<usize> {
        let mut edges = BTreeSet::from_iter(self.inner.iter().map(|inner| inner.edge));
        for &cell in &self.cells {
            let column = adjacency.columns().find(|column| column.contains(&cell));
            let top = column.expect("every cell is in a column").start;
            let onward = adjacency.edges_at(cell).filter(|&(_, other)| other >= top);
            edges.extend(onward.map(|(edge, _)| edge));
        }
        edges
    }

    /// Its [`potential`] under some scores of the edges, if it has one.
    pub fn potential(&self, adjacency: &Adjacency, scores: &[i32]) -> Option<HashMap<usize, i32>> {
        if scores.is_empty() {
            return Some(HashMap::new());
        }
        let scored = |edge: usize| Edge { score: scores[edge], ..adjacency.problem.edges[edge] };
        potential::solve(&Vec::from_iter(self.edges(adjacency).into_iter().map(scored)))
    }

    /// Whether it has the potentials that a half asks of its stages.
    fn has_potentials(&self, adjacency: &Adjacency, extent: &StageExtent, mirrored: bool) -> bool {
        if !extent.tells_edges {
            return self.potential(adjacency, &extent.scores).is_some();
        }
        let edges = self.edges(adjacency).into_iter().map(|edge| adjacency.problem.edges[edge]);
        let image = |vertex| if mirrored { adjacency.image(vertex) } else { vertex };
        potential::solve_each(&Vec::from_iter(edges), image).is_some()
    }

    /// Its cells in as few stages as it takes for each to have its potentials, if there are such. If
    /// the sweep is `mirrored`, each cell stays with its image.
    fn split(
        self,
        adjacency: &Adjacency,
        extent: &StageExtent,
        mirrored: bool,
    ) -> Option<Vec<Self>> {
        let has_potential = |stage: &Self| stage.has_potentials(adjacency, extent, mirrored);
        if has_potential(&self) {
            return Some(vec![self]);
        }
        let column = adjacency.columns().position(|column| column.contains(&self.cells[0]))?;
        let stage = |cells| Self { cells, inner: Vec::new(), columns: column };
        let mut stages: Vec<Self> = Vec::new();
        let mut waiting = self.cells;
        while let Some(&next) = waiting.first() {
            let is_next =
                |cell: &mut usize| *cell == next || mirrored && *cell == adjacency.image(next);
            let unit = Vec::from_iter(waiting.extract_if(.., is_next));
            let longer = stages.last().map(|last| stage([&last.cells[..], &unit].concat()));
            match longer.filter(has_potential) {
                Some(longer) => *stages.last_mut()? = longer,
                None => stages.push(Some(stage(unit)).filter(has_potential)?),
            }
        }
        stages.last_mut()?.columns = self.columns;
        Some(stages)
    }

    /// Takes over `waiting` edges, the nearest first, for as long as they bring no more than `room`
    /// cells that it does not touch yet. If the sweep is `mirrored`, each comes with its image. It
    /// takes none that would leave it without a potential.
    fn take_edges(
        &mut self,
        waiting: &mut Vec<InnerEdge>,
        mut room: usize,
        adjacency: &Adjacency,
        extent: &StageExtent,
        mirrored: bool,
    ) {
        let image = |inner| {
            ends(adjacency, inner).map(|end| if mirrored { adjacency.image(end) } else { end })
        };
        let further_cells = |stage: &Self, inner: InnerEdge| {
            let mut cells = BTreeSet::from_iter([ends(adjacency, inner), image(inner)].concat());
            for cell in stage.touched(adjacency).chain([adjacency.problem.cells]) {
                cells.remove(&cell);
            }
            cells.len()
        };
        let mut refused = Vec::new();
        while let Some(&next) = waiting.iter().min_by_key(|&&inner| further_cells(self, inner)) {
            let further = further_cells(self, next);
            if self.steps() > 0 && (further > room || self.steps() >= MOST_STEPS) {
                break;
            }
            let is_image = |other| {
                let own = ends(adjacency, other);
                mirrored && BTreeSet::from(image(next)) == BTreeSet::from(own)
            };
            let before = self.inner.len();
            self.inner.extend(waiting.extract_if(.., |other| *other == next || is_image(*other)));
            if self.has_potentials(adjacency, extent, mirrored) {
                room = room.saturating_sub(further);
            } else {
                refused.extend(self.inner.drain(before..));
            }
        }
        waiting.append(&mut refused);
    }

    /// Whether, after some `earlier` stages, it has at most so many active cells on either side.
    fn is_lean(&self, earlier: &[Self], adjacency: &Adjacency, most_active: usize) -> bool {
        let met: BTreeSet<usize> = earlier.iter().flat_map(|it| it.touched(adjacency)).collect();
        let mut active: BTreeSet<usize> = self.touched(adjacency).collect();
        active.retain(|cell| earlier.iter().all(|stage| !stage.cells.contains(cell)));
        active.remove(&adjacency.problem.cells);
        let sides = [active.intersection(&met).count(), active.len() - self.cells.len()];
        self.steps() <= MOST_STEPS && sides.iter().all(|&cells| cells <= most_active)
    }
}

fn ends(adjacency: &Adjacency, inner: InnerEdge) -> [usize; 2] {
    let edge = adjacency.problem.edges[inner.edge];
    [edge.u, edge.v]
}

pub(crate) struct StageList {
    pub stages: Vec<ListedStage>,
    /// Whether every stage is its own mirror image, so that half the state will do.
    pub mirrored: bool,
    /// The cells that no stage finishes, and that end on the frontier.
    pub middle: Range<usize>,
}

impl StageList {
    pub fn whole(adjacency: &Adjacency, tuning: &Tuning) -> Result<Self> {
        let columns = Cursor::columns(adjacency, usize::MAX).ok_or_else(too_wide)?;
        let cells = columns.widest.saturating_sub(adjacency.problem.apex.into()) as u32;
        let most_active = (cells * ACTIVE_EIGHTHS / 8).clamp(LEAST_ACTIVE, MOST_ACTIVE);
        let mut sizes = SizeCache::default();
        let mut search = |mirrored| {
            let search = CellOrderSearch::new(mirrored, most_active, tuning);
            Self::search(adjacency, &columns, mirrored, |column| column.order(search, &mut sizes))
        };
        let (plain, cost) = search(false);
        let may_pay = tuning.mirror_saving > 0.0 && cost >= tuning.worthwhile;
        if may_pay && columns.widest <= mirror::MOST_SLOTS && adjacency.is_symmetric() {
            let (mirrored, its_cost) = search(true);
            if its_cost * (1.0 - tuning.mirror_saving) <= cost {
                return Ok(mirrored);
            }
        }
        Ok(plain)
    }

    /// If the search is mirrored, the half must be symmetric.
    pub fn half(
        adjacency: &Adjacency,
        extent: &StageExtent,
        search: CellOrderSearch,
    ) -> Result<Self> {
        let columns = Cursor::columns(adjacency, extent.columns).ok_or_else(too_wide)?;
        let mut sizes = SizeCache::default();
        let order = |column: &Column| column.order_in_half(search, &mut sizes);
        let (mut listing, _) = Self::search(adjacency, &columns, search.mirrored, order);
        listing.middle = extent.middle.clone();
        let split = |stage: ListedStage| stage.split(adjacency, extent, search.mirrored);
        let stages: Option<Vec<_>> = listing.stages.into_iter().map(split).collect();
        let why = "the halves method cannot follow this score or length; try `method=auto`";
        listing.stages = stages.ok_or_else(|| Error::Unsupported(why.into()))?.concat();
        // An inner edge goes to the last stage that has both its ends active, or else to a stage of its own.
        let mut waiting = extent.inner.clone();
        for stage in listing.stages.iter_mut().rev() {
            stage.take_edges(&mut waiting, 0, adjacency, extent, search.mirrored);
        }
        while let Some(columns) = waiting.first().map(|inner| extent.columns_before(inner)) {
            let edges = waiting.extract_if(.., |inner| extent.columns_before(inner) == columns);
            listing.insert(edges.collect(), columns, adjacency, extent, search);
        }
        Ok(listing)
    }

    /// Puts some inner edges in stages of their own, after so many columns.
    fn insert(
        &mut self,
        mut waiting: Vec<InnerEdge>,
        columns: usize,
        adjacency: &Adjacency,
        extent: &StageExtent,
        search: CellOrderSearch,
    ) {
        let most_active = search.most_active as usize;
        let mut own = Vec::new();
        while !waiting.is_empty() {
            let mut stage = ListedStage { columns, ..ListedStage::default() };
            stage.take_edges(&mut waiting, most_active, adjacency, extent, search.mirrored);
            own.push(stage);
        }
        let at = 1 + self.stages.partition_point(|stage| stage.columns < columns);
        // The last of those has what was left over, which the stage before them may have room for.
        if let Some(least) = own.last() {
            let before = &self.stages[at - 1];
            let inner = [&before.inner[..], &least.inner].concat();
            let joined = ListedStage { cells: before.cells.clone(), inner, ..*before };
            let is_lean = joined.is_lean(&self.stages[..at - 1], adjacency, most_active);
            if is_lean && joined.has_potentials(adjacency, extent, search.mirrored) {
                self.stages[at - 1] = joined;
                own.pop();
            }
        }
        self.stages.splice(at..at, own);
    }

    /// The stages of these columns, each in its `order`, and their cost.
    fn search(
        adjacency: &Adjacency,
        columns: &Columns,
        mirrored: bool,
        order: impl FnMut(&Column) -> ColumnOrder,
    ) -> (Self, f64) {
        let orders: Vec<ColumnOrder> = columns.kinds.iter().map(order).collect();
        let mut stages = Vec::new();
        for (column, (cells, &kind)) in adjacency.columns().zip(&columns.sequence).enumerate() {
            for (i, rows) in orders[kind].stages.iter().enumerate() {
                stages.push(ListedStage {
                    cells: rows.iter().map(|&row| cells.start + row).collect(),
                    inner: Vec::new(),
                    columns: column + usize::from(i + 1 == orders[kind].stages.len()),
                });
            }
        }
        let cost = columns.sequence.iter().map(|&kind| orders[kind].cost).sum();
        (Self { stages, mirrored, middle: 0..0 }, cost)
    }

    /// One order of the vertices serves the whole sweep: the apex, then the cells by the stage that
    /// finishes them, then those in the middle by their column and the stages that touch them.
    pub fn ranks(&self, adjacency: &Adjacency) -> Vec<(u32, u32)> {
        let mut ranks = vec![(0, 0); adjacency.problem.vertices()];
        for (column, cells) in adjacency.columns().enumerate() {
            if self.middle.contains(&cells.start) {
                ranks[cells].fill(((self.stages.len() + 1 + column) as u32, 0));
            }
        }
        for (stage, listed) in self.stages.iter().enumerate() {
            for &cell in &listed.cells {
                ranks[cell].0 = stage as u32 + 1;
            }
            for cell in listed.touched(adjacency).filter(|cell| self.middle.contains(cell)) {
                ranks[cell].1 |= 1 << (stage as u32 % u32::BITS);
            }
        }
        ranks
    }
}

pub(super) fn too_wide() -> Error {
    Error::Limit(format!(
        "the dense method would have more than {MOST_SLOTS} cells on its frontier, which no \
         memory holds; try a narrower board"
    ))
}
