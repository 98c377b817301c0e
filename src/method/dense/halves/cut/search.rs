//! The cuts near the middle of a problem, in the order of a rough cost.
//!
//! The left half is some whole columns, and perhaps every other cell of the next. The right half is
//! its image under a symmetry, or else all the cells that it does not touch.
//!
//! The cost is counted in steps on one count. Counts grow longer and zeros rarer with each cell, so a
//! step is weighted by the cells behind it. The constants decide which cut a share belongs to, so
//! they stay as they are, whatever later measurements say.

use super::scoring::Scoring;
use super::{Cut, Dealing, Half, VertexMap};
use crate::Result;
use crate::method::dense::halves::limits::{decline_unless_possible, unsupported};
use crate::method::dense::schedule::listing::{InnerEdge, StageExtent};
use crate::method::dense::state::mirror;
use crate::problem::{Adjacency, Edge, Problem};
use hashbrown::HashMap;
use std::borrow::Cow;
use std::cmp::Reverse;

/// What the pairing costs for each count, in steps.
const PAIRING_COST: f64 = 4.0;
/// What is left of the cost with the mirror.
const MIRROR_COST: f64 = 0.6;
/// A second opinion cuts between other cells, if that costs at most this many times as much.
const OTHER_CUT_COST: f64 = 1.5;
/// It deals every inner edge the other way, if that costs at most this many times as much as to deal
/// one so. For that one it tries the first few, which lie at the rim, where a cell has few edges.
const OPPOSITE_COST: f64 = 2.0;
const RIM_EDGES: usize = 4;
/// Shares take a cut that slices well, if that costs at most this many times as much. A knight's
/// costs twice as much on 8 × 8 and no more on 10 × 10, but 100 times as much on 9 × 9.
const SLICING_COST: f64 = 5.0;
/// The left half has half of the columns, or up to so many fewer.
const FEWER_COLUMNS: usize = 2;

/// Some cells, as the columns in which they are swept.
type CellColumns = Vec<Vec<usize>>;

/// A problem with its symmetries.
struct CutSearch {
    adjacency: Adjacency<'static>,
    columns: CellColumns,
    /// The place of the edge between two vertices, the lower first.
    edges: HashMap<(usize, usize), usize>,
    scoring: Scoring,
}

/// How the last cells of a half are ordered.
#[derive(Clone, Copy)]
struct LastColumn {
    /// It is swept as two, with this class of its cells first.
    first_class: Option<bool>,
    /// The inner edges come before it, or before its last class.
    edges_early: bool,
}

const LAST_COLUMNS: [LastColumn; 4] = [
    LastColumn { first_class: None, edges_early: true },
    LastColumn { first_class: Some(false), edges_early: true },
    LastColumn { first_class: Some(true), edges_early: true },
    LastColumn { first_class: None, edges_early: false },
];

/// The cuts of a problem, cheapest first. There is at least one.
pub fn candidates(problem: &Problem, other_order: bool) -> Result<Vec<Cut>> {
    decline_unless_possible(problem)?;
    let mut problem = problem.clone();
    let scoring = Scoring::new(&mut problem)?;
    let why = "takes no two moves between the same cells, nor a path of one cell";
    let search = CutSearch::new(problem, scoring).ok_or_else(|| unsupported(why))?;
    let mut found = search.cuts(if other_order { Dealing::Opposite } else { Dealing::Usual });
    found.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let cheapest =
        found.first().ok_or_else(|| unsupported("finds no narrow cut through this board"));
    let usual = cheapest?.left();
    if other_order {
        found.extend((0..RIM_EDGES).flat_map(|edge| search.cuts(Dealing::AllBut(edge))));
        let cost = |cut: &Cut| {
            let for_cells = if cut.left() == usual { OTHER_CUT_COST } else { 1.0 };
            let for_edges = if cut.dealing == Dealing::Opposite { 1.0 } else { OPPOSITE_COST };
            cut.cost * for_cells * for_edges
        };
        found.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    }
    Ok(found)
}

/// The cheapest cut that slices well, unless that is so dear that a share would cost far more than
/// the whole count does on the cheapest of all.
pub fn for_slices(cuts: &[Cut]) -> &Cut {
    let serves = |cut: &&Cut| cut.slices_well && cut.cost <= SLICING_COST * cuts[0].cost;
    cuts.iter().find(serves).unwrap_or(&cuts[0])
}

impl CutSearch {
    /// There is none if the problem has parallel edges.
    fn new(mut problem: Problem, scoring: Scoring) -> Option<Self> {
        if problem.structure.cycle().is_some() {
            problem.edges.extend((0..problem.cells).map(|cell| Edge::new(cell, cell)));
        }
        // If one colour has a cell more, a tour ends on it twice, and never on the other colour. With
        // loops there are no colours.
        let colours = Adjacency::new(Cow::Owned(problem.clone()));
        let excess: i32 = (0..problem.cells).map(|cell| i32::from(colours.colour(cell))).sum();
        let can_end = |cell: usize| excess * i32::from(colours.colour(cell)) != -1;
        let apex = problem.cells;
        problem.edges.retain(|edge| edge.v < apex || edge.forced || can_end(edge.u));
        let edges: HashMap<_, _> = problem.edges.iter().map(|it| (it.u, it.v)).zip(0..).collect();
        if edges.len() < problem.edges.len() {
            return None;
        }
        let adjacency = Adjacency::new(Cow::Owned(problem));
        let columns = adjacency.columns().map(Vec::from_iter).collect();
        Some(Self { adjacency, columns, edges, scoring })
    }

    fn cuts(&self, dealing: Dealing) -> Vec<Cut> {
        let mirror = self.symmetry(false, true);
        let swaps = [self.symmetry(true, false), self.symmetry(true, true)];
        let most_columns = self.columns.len() / 2;
        let mut cuts = Vec::new();
        for columns in most_columns.saturating_sub(FEWER_COLUMNS).max(1)..=most_columns {
            for class in [None, Some(false), Some(true)] {
                let mut left = self.columns[..columns].concat();
                left.extend(
                    self.columns[columns].iter().filter(|&&it| Some(self.class(it)) == class),
                );
                // A column of one class cannot be swept as two.
                let is_possible = |last: &LastColumn| class.is_none() || last.first_class.is_none();
                for last in LAST_COLUMNS.into_iter().filter(is_possible) {
                    let cut = |swap| self.cut(&left, swap, mirror.as_ref(), last, dealing);
                    let before = cuts.len();
                    cuts.extend(swaps.iter().flatten().filter_map(|swap| cut(Some(swap))));
                    if cuts.len() == before {
                        cuts.extend(cut(None));
                    }
                }
            }
        }
        cuts
    }

    /// A cell's colour, or else its parity. No knight's move joins two cells of one class.
    fn class(&self, cell: usize) -> bool {
        match self.adjacency.colour(cell) {
            0 => cell % 2 == 1,
            colour => colour < 0,
        }
    }

    /// The map that reverses the columns, or each column, or both, if it is a symmetry.
    fn symmetry(&self, reverses_columns: bool, reverses_rows: bool) -> Option<VertexMap> {
        let problem = &self.adjacency.problem;
        let mut images = self.columns.clone();
        if reverses_columns {
            images.reverse();
        }
        for (image, column) in images.iter_mut().zip(&self.columns) {
            if image.len() != column.len() {
                return None;
            }
            if reverses_rows {
                image.reverse();
            }
        }
        let mut map = images.concat();
        map.extend(problem.apex.then_some(problem.cells));
        let marks = |edge: usize| (problem.edges[edge].forced, problem.edges[edge].score);
        let keeps = |edge| self.image(&map, edge).map(marks) == Some(marks(edge));
        (0..problem.edges.len()).all(keeps).then_some(map)
    }

    fn image(&self, map: &VertexMap, edge: usize) -> Option<usize> {
        let Edge { u, v, .. } = self.adjacency.problem.edges[edge];
        self.edges.get(&(map[u].min(map[v]), map[u].max(map[v]))).copied()
    }

    fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        self.adjacency.edges_at(cell).map(|(_, other)| other)
    }

    /// The cells of the right half, unless there are none or the left half touches one.
    fn right(&self, left: &[usize], swap: Option<&VertexMap>) -> Option<Vec<usize>> {
        let problem = &self.adjacency.problem;
        let mut touched = vec![false; problem.vertices()];
        for cell in left.iter().flat_map(|&cell| self.neighbours(cell).chain([cell])) {
            touched[cell] = true;
        }
        let right: Vec<usize> = match swap {
            Some(swap) => left.iter().map(|&cell| swap[cell]).collect(),
            None => (0..problem.cells).filter(|&cell| !touched[cell]).collect(),
        };
        (!right.is_empty() && right.iter().all(|&cell| !touched[cell])).then_some(right)
    }

    /// The cut with these cells on one side, if there is one that is narrow enough.
    fn cut(
        &self,
        left: &[usize],
        swap: Option<&VertexMap>,
        mirror: Option<&VertexMap>,
        last: LastColumn,
        dealing: Dealing,
    ) -> Option<Cut> {
        let problem = &self.adjacency.problem;
        let right = self.right(left, swap)?;
        let mut in_middle = vec![true; problem.vertices()];
        for &cell in left.iter().chain(&right) {
            in_middle[cell] = false;
        }
        let mut sides = vec![self.in_columns(left, false, last)];
        sides.extend(swap.is_none().then(|| self.in_columns(&right, true, last)));
        sides.sort_by_key(|columns| Reverse(columns.concat().len()));

        let keeps_columns = |map: &&VertexMap| {
            sides.iter().flatten().all(|cells| cells.iter().all(|&cell| cells.contains(&map[cell])))
        };
        let is_narrow = in_middle.iter().filter(|&&inside| inside).count() <= mirror::MOST_SLOTS;
        let mirror = mirror.filter(keeps_columns).filter(|_| is_narrow);

        let is_inner = |edge: &Edge| in_middle[edge.u] && in_middle[edge.v];
        let inner = (0..problem.edges.len()).filter(|&edge| is_inner(&problem.edges[edge]));
        let inner = Vec::from_iter(inner);
        let mut dealt = vec![Vec::new(); sides.len()];
        if let Some(swap) = swap {
            dealt[0] = self.deal(&inner, &sides[0], swap, mirror, dealing)?;
        } else {
            // The shorter half usually takes them all.
            let taker = match dealing {
                Dealing::Usual => 1,
                Dealing::Opposite => 0,
                Dealing::AllBut(_) => return None,
            };
            dealt[taker].extend(inner.iter().map(|&edge| InnerEdge { edge, shared: false }));
        }
        // For a shared edge each half counts 2 without it and 1 with it. So a tour without the edge
        // counts 2·2, and one with it 1·2 + 2·1.
        let shift = 2 * dealt[0].iter().filter(|inner| inner.shared).count() as u32;

        let mut late = Vec::new();
        if let (Dealing::AllBut(_), Some(swap)) = (dealing, swap) {
            let usual = self.deal(&inner, &sides[0], swap, mirror, Dealing::Usual)?;
            late.extend(dealt[0].iter().filter(|it| !usual.contains(it)).map(|it| it.edge));
        }
        let mut halves = Vec::new();
        for (columns, inner) in sides.iter().zip(dealt) {
            halves.push(self.half(columns, &in_middle, inner, &late, last.edges_early)?);
        }
        let mirror = mirror.filter(|_| halves.iter().all(|half| half.widest <= mirror::MOST_SLOTS));
        let sweeps = halves.iter().map(|half| half.cost).sum::<f64>();
        let left_cells = halves[0].extent.middle.start as f64;
        let pairing = PAIRING_COST * halves[0].counts * left_cells * halves.len() as f64;
        let cost = (sweeps + pairing) * if mirror.is_some() { MIRROR_COST } else { 1.0 };
        let mut cut = Cut {
            halves,
            swap: swap.cloned(),
            mirror: mirror.cloned(),
            dealing,
            middle: Vec::new(),
            digits: 0,
            slices_well: false,
            shift,
            scoring: self.scoring.clone(),
            cost,
        };
        cut.order_middle();
        Some(cut)
    }

    fn in_columns(&self, cells: &[usize], backwards: bool, last: LastColumn) -> CellColumns {
        let mut columns = self.columns_of(&|cell| cells.contains(&cell));
        if backwards {
            columns.reverse();
        }
        if let Some(first) = last.first_class {
            let cells = columns.pop().unwrap_or_default();
            let (early, late) = cells.into_iter().partition(|&cell| self.class(cell) == first);
            columns.extend([early, late]);
            columns.retain(|cells| !cells.is_empty());
        }
        columns
    }

    /// The cells that are `wanted`, in those of the problem's columns that have any.
    fn columns_of(&self, wanted: &dyn Fn(usize) -> bool) -> CellColumns {
        let mut columns = self.columns.clone();
        for cells in &mut columns {
            cells.retain(|&cell| wanted(cell));
        }
        columns.retain(|cells| !cells.is_empty());
        columns
    }

    /// The left half's share of the inner edges: of an edge and its image, the one that it meets
    /// sooner. There is none if a forced edge would be shared, or one that both halves could take
    /// as a cycle of two.
    fn deal(
        &self,
        inner: &[usize],
        columns: &CellColumns,
        swap: &VertexMap,
        mirror: Option<&VertexMap>,
        dealing: Dealing,
    ) -> Option<Vec<InnerEdge>> {
        let edges = &self.adjacency.problem.edges;
        let met = |vertex: usize| {
            let touches =
                |cells: &Vec<usize>| self.neighbours(vertex).any(|it| cells.contains(&it));
            columns.iter().position(touches).unwrap_or(columns.len())
        };
        // An edge ranks as its mirror image does, so that both go to one half.
        let rank = |edge: usize| {
            let [u, v] = [edges[edge].u, edges[edge].v].map(met);
            let twin = mirror.and_then(|mirror| self.image(mirror, edge));
            (u.max(v), u.min(v), twin.map_or(edge, |twin| twin.min(edge)))
        };
        let skips = self.adjacency.problem.structure.cycle().is_some();
        // The ranks of the edges that go the other way. An edge that is shared cannot.
        let turned = match dealing {
            Dealing::Usual => Vec::new(),
            Dealing::Opposite => inner.iter().map(|&edge| rank(edge)).collect(),
            Dealing::AllBut(number) => {
                let edge = *inner.get(number)?;
                let ranks = [rank(edge), rank(self.image(swap, edge)?)];
                (ranks[0] != ranks[1]).then_some(ranks)?.into()
            }
        };
        let mut dealt = Vec::new();
        for &edge in inner {
            let order = rank(edge).cmp(&rank(self.image(swap, edge)?));
            let shared = order.is_eq();
            let is_loop = edges[edge].u == edges[edge].v;
            if shared && (edges[edge].forced || skips && !is_loop) {
                return None;
            }
            let is_own = if turned.contains(&rank(edge)) { order.is_gt() } else { order.is_lt() };
            if shared || is_own {
                dealt.push(InnerEdge { edge, shared });
            }
        }
        Some(dealt)
    }

    /// The problem numbered anew: these columns, the middle and the rest. None if it is too wide.
    fn half(
        &self,
        own: &CellColumns,
        in_middle: &[bool],
        inner: Vec<InnerEdge>,
        late: &[usize],
        edges_early: bool,
    ) -> Option<Half> {
        let problem = &self.adjacency.problem;
        let own_cells = own.concat();
        let middle = self.columns_of(&|cell| in_middle[cell]);
        let rest = self.columns_of(&|cell| !in_middle[cell] && !own_cells.contains(&cell));
        let mut names = VertexMap::new();
        let mut columns = Vec::new();
        for cells in own.iter().chain(&middle).chain(&rest) {
            names.extend(cells);
            columns.push(names.len());
        }
        names.extend(problem.apex.then_some(problem.cells));
        let mut numbers = vec![0; names.len()];
        for (number, &name) in names.iter().enumerate() {
            numbers[name] = number;
        }
        let renumbered = |edge: &Edge| Edge {
            forced: edge.forced,
            ..Edge::new(numbers[edge.u], numbers[edge.v])
        };
        let edges = problem.edges.iter().map(renumbered).collect();
        let readouts = vec![problem.cells];
        let scores = Vec::from_iter(problem.edges.iter().map(|edge| edge.score));
        let problem = Problem { edges, pairs: Vec::new(), columns, readouts, ..**problem };
        let extent = StageExtent {
            columns: own.len(),
            middle: own_cells.len()..own_cells.len() + middle.concat().len(),
            inner,
            inner_after: (own.len() - usize::from(edges_early)).max(1),
            late: late.to_vec(),
            scores: if scores.iter().all(|&score| score == 0) { Vec::new() } else { scores },
            tells_edges: false,
        };
        Half::new(Adjacency::new(Cow::Owned(problem)).colour_apex(), names, extent)
    }
}
