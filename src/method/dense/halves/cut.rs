//! Where to cut a problem in two.
//!
//! A cut leaves some cells in the *middle*, with no edge from the left half to the right one. Each
//! edge inside the middle is dealt to one half. If a symmetry swaps the halves, one sweep serves for
//! both; an edge that it fixes is then *shared*: each half takes it at half weight, and no tour can
//! have it twice.
//!
//! The cuts of a problem, their order and their names depend on nothing but the problem.

use crate::method::dense::known::Digest;
use crate::method::dense::schedule::cursor::Cursor;
use crate::method::dense::schedule::listing::{Extent, InnerEdge};
use crate::method::dense::state::frontier::{Census, counts};
use crate::method::dense::state::mirror;
use crate::method::dense::state::pattern::MOST_SLOTS;
use crate::problem::{Adjacency, Edge, Problem};
use hashbrown::HashMap;
use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};

/// The most cells whose degrees tell slices apart. A slice has a table of all their patterns.
pub(super) const MOST_DIGITS: usize = 12;
/// What an inner edge and the pairing cost for each count, in steps.
const EDGE_COST: f64 = 0.5;
const PAIRING_COST: f64 = 4.0;
/// What is left of the cost with the mirror.
const MIRROR_COST: f64 = 0.6;

/// A map from vertices to vertices.
pub(super) type Map = Vec<usize>;

/// One side of a cut, as a problem that begins with it.
#[derive(Clone)]
pub(super) struct Half {
    pub adjacency: Adjacency<'static>,
    /// The vertex of the whole problem that each of its own stands for.
    pub names: Map,
    pub extent: Extent,
    /// Its most cells on one frontier, and its counts in the middle.
    widest: usize,
    pub counts: f64,
    cost: f64,
}

#[derive(Clone)]
pub(super) struct Cut {
    /// The left half, and then the right unless it is the left's image. The left is the longer.
    pub halves: Vec<Half>,
    /// The symmetry that swaps the halves.
    pub swap: Option<Map>,
    /// The top-to-bottom mirror, if both halves keep it.
    pub mirror: Option<Map>,
    /// The vertices in the middle, those whose degrees are settled soonest first.
    pub middle: Vec<usize>,
    /// The first so many of them tell slices apart.
    pub digits: usize,
    /// Whether enough degrees are settled early for slices to cost little.
    pub slices_well: bool,
    /// The pairing gives 2^shift times the count, because of the shared edges.
    pub shift: u32,
    pub cost: f64,
}

/// A problem with its symmetries.
struct Whole {
    adjacency: Adjacency<'static>,
    columns: Vec<Vec<usize>>,
    edges: HashMap<(usize, usize), usize>,
    other_dealing: bool,
}

/// How the last cells of a half are ordered.
#[derive(Clone, Copy)]
struct Ending {
    /// The last column is swept as two, with this class of its cells first.
    first_class: Option<bool>,
    /// The inner edges come before the last column, or the last class.
    edges_early: bool,
}

/// The cuts near the middle, cheapest first. There are none if the problem has parallel edges.
pub(super) fn cuts(problem: &Problem, other_dealing: bool) -> Vec<Cut> {
    let Some(whole) = Whole::new(problem, other_dealing) else { return Vec::new() };
    let count = whole.columns.len();
    let mirror = whole.symmetry(false, true);
    let swaps = [whole.symmetry(true, false), whole.symmetry(true, true)];
    let endings = [None, Some(false), Some(true)]
        .map(|first_class| Ending { first_class, edges_early: true });
    let mut cuts = Vec::new();
    for (columns, class) in (1.max((count / 2).saturating_sub(2))..=count / 2)
        .flat_map(|columns| [None, Some(false), Some(true)].map(|class| (columns, class)))
    {
        let mut left = whole.columns[..columns].concat();
        left.extend(
            whole.columns[columns].iter().filter(|&&cell| Some(whole.class(cell)) == class),
        );
        let endings = &endings[..if class.is_some() { 1 } else { 3 }];
        for &ending in endings.iter().chain([&Ending { first_class: None, edges_early: false }]) {
            let swapped = swaps
                .iter()
                .flatten()
                .filter_map(|swap| whole.cut(&left, Some(swap), mirror.as_ref(), ending));
            let before = cuts.len();
            cuts.extend(swapped);
            if cuts.len() == before {
                cuts.extend(whole.cut(&left, None, mirror.as_ref(), ending));
            }
        }
    }
    cuts.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    cuts
}

impl Whole {
    fn new(problem: &Problem, other_dealing: bool) -> Option<Self> {
        // If one colour has a cell more, a path ends on it twice.
        let (colours, mut problem) = (Adjacency::new(Cow::Borrowed(problem)), problem.clone());
        let excess: i32 = (0..problem.cells).map(|cell| i32::from(colours.colour(cell))).sum();
        let apex = problem.cells;
        problem.edges.retain(|edge| {
            edge.v < apex || edge.forced || excess * i32::from(colours.colour(edge.u)) != -1
        });
        let edges: HashMap<_, _> =
            problem.edges.iter().enumerate().map(|(i, edge)| ((edge.u, edge.v), i)).collect();
        let adjacency = Adjacency::new(Cow::Owned(problem));
        let columns = adjacency.columns().map(Vec::from_iter).collect();
        (edges.len() == adjacency.problem.edges.len()).then_some(Self {
            adjacency,
            columns,
            edges,
            other_dealing,
        })
    }

    /// A cell's colour, or else its parity. No knight's move joins two cells of one class.
    fn class(&self, cell: usize) -> bool {
        match self.adjacency.colour(cell) {
            0 => cell % 2 == 1,
            colour => colour < 0,
        }
    }

    /// The map that reverses the columns, or each column, or both, if it is a symmetry.
    fn symmetry(&self, columns: bool, rows: bool) -> Option<Map> {
        let (problem, mut map) = (&self.adjacency.problem, Map::new());
        for (i, column) in self.columns.iter().enumerate() {
            let image = &self.columns[if columns { self.columns.len() - 1 - i } else { i }];
            (image.len() == column.len()).then_some(())?;
            map.extend(
                (0..image.len()).map(|row| image[if rows { image.len() - 1 - row } else { row }]),
            );
        }
        map.extend(problem.apex.then_some(problem.cells));
        let keeps = |edge| {
            self.image(&map, edge)
                .is_some_and(|image| problem.edges[image].forced == problem.edges[edge].forced)
        };
        (0..problem.edges.len()).all(keeps).then_some(map)
    }

    fn image(&self, map: &Map, edge: usize) -> Option<usize> {
        let Edge { u, v, .. } = self.adjacency.problem.edges[edge];
        self.edges.get(&(map[u].min(map[v]), map[u].max(map[v]))).copied()
    }

    fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        self.adjacency.edges_at(cell).map(|(_, other)| other)
    }

    /// The cut with these cells on one side. On the other are their images under `swap`, or else all
    /// the cells that they do not touch.
    fn cut(
        &self,
        left: &[usize],
        swap: Option<&Map>,
        mirror: Option<&Map>,
        ending: Ending,
    ) -> Option<Cut> {
        let problem = &self.adjacency.problem;
        let mut near = vec![false; problem.vertices()];
        left.iter()
            .flat_map(|&cell| self.neighbours(cell).chain([cell]))
            .for_each(|cell| near[cell] = true);
        let right: Vec<usize> = match swap {
            Some(swap) => left.iter().map(|&cell| swap[cell]).collect(),
            None => (0..problem.cells).filter(|&cell| !near[cell]).collect(),
        };
        (!right.is_empty() && right.iter().all(|&cell| !near[cell])).then_some(())?;
        let mut in_middle = vec![true; problem.vertices()];
        left.iter().chain(&right).for_each(|&cell| in_middle[cell] = false);
        let inner = (0..problem.edges.len())
            .filter(|&edge| in_middle[problem.edges[edge].u] && in_middle[problem.edges[edge].v]);

        let mut sides = vec![self.layers(left, false, ending)];
        sides.extend(swap.is_none().then(|| self.layers(&right, true, ending)));
        sides.sort_by_key(|layers| std::cmp::Reverse(layers.concat().len()));
        let is_closed = |map: &&Map| {
            sides.iter().flatten().all(|layer| layer.iter().all(|&cell| layer.contains(&map[cell])))
        };
        let narrow = in_middle.iter().filter(|&&inside| inside).count() <= mirror::MOST_SLOTS;
        let mirror = mirror.filter(is_closed).filter(|_| narrow);
        let mut dealt = vec![Vec::new(); sides.len()];
        match swap {
            Some(swap) => dealt[0] = self.deal(inner, &sides[0], swap, mirror)?,
            None => dealt[usize::from(!self.other_dealing)]
                .extend(inner.map(|edge| InnerEdge { edge, shared: false })),
        }
        let shift = 2 * dealt[0].iter().filter(|inner| inner.shared).count() as u32;
        let halves = sides
            .iter()
            .zip(dealt)
            .map(|(layers, inner)| self.half(layers, &in_middle, inner, ending.edges_early));
        let halves = halves.collect::<Option<Vec<_>>>()?;
        let mirror = mirror.filter(|_| halves.iter().all(|half| half.widest <= mirror::MOST_SLOTS));

        let mut cost = halves.iter().map(|half| half.cost).sum::<f64>();
        cost += PAIRING_COST
            * halves[0].counts
            * halves[0].extent.middle.start as f64
            * halves.len() as f64;
        cost *= if mirror.is_some() { MIRROR_COST } else { 1.0 };
        let (swap, mirror) = (swap.cloned(), mirror.cloned());
        let mut cut = Cut {
            halves,
            swap,
            mirror,
            middle: Vec::new(),
            digits: 0,
            slices_well: false,
            shift,
            cost,
        };
        cut.order_middle();
        Some(cut)
    }

    /// Some cells, as the columns in which they are swept.
    fn layers(&self, cells: &[usize], backwards: bool, ending: Ending) -> Vec<Vec<usize>> {
        let part = |column: &Vec<usize>| {
            column.iter().copied().filter(|cell| cells.contains(cell)).collect()
        };
        let mut layers: Vec<Vec<usize>> =
            self.columns.iter().map(part).filter(|layer: &Vec<_>| !layer.is_empty()).collect();
        if backwards {
            layers.reverse();
        }
        if let Some(first) = ending.first_class {
            let (early, late) =
                layers.pop().into_iter().flatten().partition(|&cell| self.class(cell) == first);
            layers.extend([early, late].into_iter().filter(|layer: &Vec<_>| !layer.is_empty()));
        }
        layers
    }

    /// The left half's share of the inner edges: of an edge and its image, the one that it meets sooner.
    fn deal(
        &self,
        inner: impl Iterator<Item = usize>,
        layers: &[Vec<usize>],
        swap: &Map,
        mirror: Option<&Map>,
    ) -> Option<Vec<InnerEdge>> {
        let edges = &self.adjacency.problem.edges;
        let met = |vertex| {
            layers
                .iter()
                .position(|layer| self.neighbours(vertex).any(|other| layer.contains(&other)))
        };
        let rank = |edge: usize| {
            let [u, v] = [edges[edge].u, edges[edge].v].map(|end| met(end).unwrap_or(layers.len()));
            let twin = mirror.and_then(|mirror| self.image(mirror, edge));
            (u.max(v), u.min(v), twin.map_or(edge, |twin| twin.min(edge)))
        };
        let mut dealt = Vec::new();
        for edge in inner {
            let order = rank(edge).cmp(&rank(self.image(swap, edge)?));
            (order.is_ne() || !edges[edge].forced).then_some(())?;
            if order.is_eq() || order.is_lt() != self.other_dealing {
                dealt.push(InnerEdge { edge, shared: order.is_eq() });
            }
        }
        Some(dealt)
    }

    /// The problem numbered anew: these layers, then the middle, then the rest. None if it is too wide.
    fn half(
        &self,
        layers: &[Vec<usize>],
        in_middle: &[bool],
        inner: Vec<InnerEdge>,
        edges_early: bool,
    ) -> Option<Half> {
        let (problem, own) = (&self.adjacency.problem, layers.concat());
        let (mut names, mut columns) = (Map::new(), Vec::new());
        let mut append = |cells: &mut dyn Iterator<Item = &usize>| {
            names.extend(cells);
            columns.extend(
                (names.len() > columns.last().copied().unwrap_or(0)).then_some(names.len()),
            );
            names.len()
        };
        layers.iter().for_each(|layer| _ = append(&mut layer.iter()));
        let middle = own.len()
            ..self
                .columns
                .iter()
                .map(|column| append(&mut column.iter().filter(|&&cell| in_middle[cell])))
                .max()?;
        self.columns.iter().for_each(|column| {
            _ = append(&mut column.iter().filter(|cell| !in_middle[**cell] && !own.contains(cell)))
        });
        names.extend(problem.apex.then_some(problem.cells));
        let mut numbers = names.clone();
        names.iter().enumerate().for_each(|(number, &name)| numbers[name] = number);
        let edges = problem.edges.iter().map(|edge| Edge {
            forced: edge.forced,
            ..Edge::new(numbers[edge.u], numbers[edge.v])
        });
        let problem =
            Problem { edges: edges.collect(), columns, readouts: vec![problem.cells], ..**problem };
        let inner_after = (layers.len() - usize::from(edges_early)).max(1);
        let extent = Extent { columns: layers.len(), middle, inner, inner_after };
        let adjacency = Adjacency::new(Cow::Owned(problem)).colour_apex();
        let (widest, counts, cost) = price(&adjacency, &extent)?;
        Some(Half { adjacency, names, extent, widest, counts, cost })
    }
}

/// A half's widest frontier, its counts in the middle, and a rough cost. Counts grow longer and zeros
/// rarer with each cell, so a step costs as much as its state times the cells behind it.
fn price(adjacency: &Adjacency, extent: &Extent) -> Option<(usize, f64, f64)> {
    let (mut cursor, mut widest, mut before, mut cost) = (Cursor::new(adjacency), 0, 0.0, 0.0);
    for (column, cells) in (1..).zip(adjacency.columns().take(extent.columns)) {
        cells.clone().for_each(|cell| cursor.finish(cell));
        let inner = if column == extent.inner_after { &extent.inner[..] } else { &[] };
        for edge in inner.iter().map(|inner| adjacency.problem.edges[inner.edge]) {
            [edge.u, edge.v].into_iter().for_each(|end| cursor.reach(end, 1));
        }
        let frontier = cursor.frontier();
        widest = Some(widest.max(frontier.len())).filter(|&widest| widest < MOST_SLOTS)?;
        let after = counts(&Census::new(&cursor.describe(&frontier, 1)).blocks(0, 0), true);
        cost += cells.end as f64
            * (cells.len() as f64 * (before + after) / 2.0
                + inner.len() as f64 * EDGE_COST * after);
        before = after;
    }
    (extent.middle.len() + 1 < MOST_SLOTS).then_some((widest, before, cost))
}

impl Half {
    /// The degrees that a tour can give a middle cell in this half, given its edges in each.
    pub fn degrees(&self, cell: usize) -> RangeInclusive<usize> {
        let [mut own, mut others] = [0, 0];
        for (edge, neighbour) in self.adjacency.edges_at(cell) {
            let inner = self.extent.inner.iter().find(|inner| inner.edge == edge);
            let is_own = inner.is_some() || neighbour < self.extent.middle.start;
            own += usize::from(is_own);
            others += usize::from(!is_own || inner.is_some_and(|inner| inner.shared));
        }
        2 - others.min(2)..=own.min(2)
    }

    /// For each vertex of the whole problem, how long before the end of this half its degree is
    /// settled. First comes 2 for each column and 1 for the inner edges, and then the cells left in
    /// the column that settles it. A column is swept from the end that has fewer neighbours.
    fn leads(&self) -> Vec<(usize, usize)> {
        let (Extent { columns, inner, inner_after, .. }, adjacency) =
            (&self.extent, &self.adjacency);
        let mut leads = vec![(usize::MAX, 0); self.names.len()];
        let mut touch = |vertex: usize, lead: (usize, usize)| {
            leads[self.names[vertex]] = lead.min(leads[self.names[vertex]])
        };
        for (column, cells) in (1..).zip(adjacency.columns().take(*columns)) {
            let lead = 2 * (columns - column) + usize::from(column <= *inner_after);
            let [top, bottom] = [cells.start, cells.end - 1];
            let upwards = adjacency.edges_at(bottom).count() < adjacency.edges_at(top).count();
            for cell in cells {
                let left = if upwards { cell - top } else { bottom - cell };
                adjacency.edges_at(cell).for_each(|(_, other)| touch(other, (lead, left)));
            }
        }
        for edge in inner.iter().map(|inner| adjacency.problem.edges[inner.edge]) {
            let lead = (2 * (columns - inner_after), 0);
            [edge.u, edge.v].into_iter().for_each(|end| touch(end, lead));
        }
        leads
    }
}

impl Cut {
    /// A vertex and its images.
    pub fn orbit(&self, vertex: usize) -> Vec<usize> {
        let mut orbit = vec![vertex];
        for map in self.mirror.iter().chain(&self.swap) {
            orbit.extend(orbit.clone().into_iter().map(|vertex| map[vertex]));
        }
        orbit.sort_unstable();
        orbit.dedup();
        orbit
    }

    /// The sooner the leading digits are settled, the less work a slice repeats.
    fn order_middle(&mut self) {
        let (left, leads): (_, Vec<_>) =
            (&self.halves[0], self.halves.iter().map(Half::leads).collect());
        let lead = |orbit: &[usize]| {
            let all = leads.iter().flat_map(|leads| orbit.iter().map(|&cell| leads[cell]));
            (all.clone().map(|(columns, _)| columns).min(), all.max())
        };
        let mut orbits: Vec<_> =
            left.names[left.extent.middle.clone()].iter().map(|&cell| self.orbit(cell)).collect();
        orbits.sort_by_key(|orbit| (std::cmp::Reverse(lead(orbit)), orbit[0]));
        orbits.dedup();
        let lengths = orbits
            .iter()
            .scan(0, |length, orbit| Some(*length + orbit.len()).inspect(|more| *length = *more));
        self.digits = lengths.take_while(|&length| length <= MOST_DIGITS).last().unwrap_or(0);
        let early = orbits.iter().filter(|orbit| lead(orbit).0 >= Some(2)).flatten();
        self.slices_well = 3 * early.count() >= left.extent.middle.len();
        self.middle = orbits.concat();
        self.middle.extend(left.adjacency.problem.apex.then_some(left.adjacency.problem.cells));
        for Half { adjacency, names, extent, .. } in &mut self.halves {
            extent.inner.sort_by_key(|inner| {
                let Edge { u, v, .. } = adjacency.problem.edges[inner.edge];
                self.middle.iter().position(|&cell| cell == names[u] || cell == names[v])
            });
        }
    }

    /// The leading digits that decide whether a number lies in a slice. They are whole orbits.
    pub fn deciding(&self, slice: &Range<u64>) -> &[usize] {
        let decide = |digits: &&[usize]| {
            let unit = 3u64.pow((self.digits - digits.len()) as u32);
            [slice.start, slice.end].iter().all(|end| end.is_multiple_of(unit))
                && digits.iter().flat_map(|&cell| self.orbit(cell)).all(|it| digits.contains(&it))
        };
        let mut prefixes = (0..=self.digits).map(|length| &self.middle[..length]);
        prefixes.find(decide).expect("all the digits decide")
    }

    /// The numbers that its slices share out.
    pub fn end(&self) -> u64 {
        3u64.pow(self.digits as u32)
    }

    /// The cells that its left half finishes.
    pub fn left(&self) -> Vec<usize> {
        let mut cells = self.halves[0].names[..self.halves[0].extent.middle.start].to_vec();
        cells.sort_unstable();
        cells
    }

    /// A hash of all that the sum of a slice depends on.
    pub fn digest(&self) -> Digest {
        let left = &self.halves[0];
        let edges = left.adjacency.problem.edges.iter().enumerate().map(|(i, edge)| {
            let [u, v] = [edge.u, edge.v].map(|end| left.names[end]);
            let dealt = left
                .extent
                .inner
                .iter()
                .find(|inner| inner.edge == i)
                .map_or(0, |inner| 1 + usize::from(inner.shared));
            [u.min(v), u.max(v), edge.forced.into(), dealt]
        });
        let mut edges: Vec<_> = edges.collect();
        edges.sort_unstable();
        let symmetries = [&self.swap, &self.mirror].map(|map| map.as_deref().unwrap_or_default());
        let lists = [
            edges.as_flattened(),
            &self.left(),
            &self.middle[..self.digits],
            &[self.middle.len(), left.names.len()],
        ];
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        for list in lists.into_iter().chain(symmetries) {
            [list.len()]
                .iter()
                .chain(list)
                .for_each(|&word| hasher.update(&(word as u64).to_le_bytes()));
        }
        hasher.digest128()
    }
}
