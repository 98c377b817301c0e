//! The stages of a sweep, derived from the graph.
//!
//! A *stage* is a few steps in a row. They touch some frontier cells, the *active* ones, and leave
//! the *passive* ones alone, so each pattern of the passive cells is an independent *job*. Stages
//! that look alike share a [`StageShape`], and with it their plans. The stages are numbered from 0, and
//! *boundary* s lies before stage s.

use super::cursor::{Cursor, Distinct};
use super::listing::{InnerEdge, ListedStage, StageList, too_wide};
use super::shape::StageShape;
use crate::method::dense::state::pattern::{Choice, Decides, MOST_SLOTS, Pattern, Step};
use crate::method::dense::tuning::Tuning;
use crate::problem::{Adjacency, Edge, Problem, Structure};
use crate::{Error, Result};

use std::borrow::Cow;
use std::ops::Range;

/// A plan has a node for each pattern of the active cells, so there cannot be many more.
const MOST_ACTIVE: usize = 13;

/// A stage's place in the schedule.
pub(crate) struct Outline {
    /// Its place in [`Schedule::shapes`].
    pub shape: usize,
    /// Its cells, as places in [`Schedule::order`].
    pub cells: Range<usize>,
    /// The edges inside the frontier that it decides.
    pub inner: Box<[InnerEdge]>,
    /// The columns that are whole once it is done.
    pub columns: usize,
    first_of_shape: bool,
    /// The frontier after it, as places in `Schedule::frontiers`.
    frontier: Range<usize>,
}

pub(crate) struct Schedule<'a> {
    pub adjacency: Adjacency<'a>,
    /// The cells in the order in which they are finished, and then any that are not.
    pub order: Vec<u32>,
    pub stages: Vec<Outline>,
    pub shapes: Vec<StageShape>,
    /// Only one of each two mirror-image jobs is held and run.
    pub mirrored: bool,
    frontiers: Vec<u32>,
}

impl<'a> Schedule<'a> {
    /// The sweep of a whole problem.
    pub fn new(problem: &'a Problem, tuning: &Tuning) -> Result<Self> {
        let adjacency = Adjacency::new(Cow::Borrowed(problem));
        let listing = StageList::whole(&adjacency, tuning)?;
        Self::assemble(adjacency, listing)
    }

    pub fn assemble(adjacency: Adjacency<'a>, listing: StageList) -> Result<Self> {
        let mut assembler = Assembler {
            adjacency: &adjacency,
            cursor: Cursor::new(&adjacency),
            ranks: listing.ranks(&adjacency),
            mirrored: listing.mirrored,
            order: Vec::new(),
            frontier: Vec::from_iter(adjacency.problem.apex.then_some(adjacency.problem.cells)),
        };
        let mut shapes = Distinct::new();
        let mut stages = Vec::new();
        let mut frontiers = Vec::new();
        for listed in &listing.stages {
            let is_last = stages.len() + 1 == listing.stages.len();
            let first_cell = assembler.order.len();
            let first_slot = frontiers.len();
            let shapes_before = shapes.items.len();
            let shape = assembler
                .take_stage(listed, if is_last { listing.middle.clone() } else { 0..0 })?;
            frontiers.extend(assembler.frontier.iter().map(|&cell| cell as u32));
            stages.push(Outline {
                shape: shapes.number(shape),
                first_of_shape: shapes.items.len() > shapes_before,
                cells: first_cell..assembler.order.len(),
                inner: listed.inner[..].into(),
                columns: listed.columns,
                frontier: first_slot..frontiers.len(),
            });
        }
        let Assembler { mut order, mirrored, .. } = assembler;
        order.extend(order.len() as u32..adjacency.problem.cells as u32);
        Ok(Self { adjacency, order, stages, shapes: shapes.items, mirrored, frontiers })
    }

    /// A schedule that goes on from a state of this one, through the shapes with these `numbers`. It
    /// is only for running them, and does not know which cell is in which slot.
    pub fn branch(&self, shapes: Vec<StageShape>, numbers: impl Iterator<Item = usize>) -> Self {
        let outline = |shape| Outline {
            shape,
            cells: 0..0,
            inner: Box::default(),
            columns: 0,
            first_of_shape: true,
            frontier: 0..0,
        };
        Self {
            adjacency: self.adjacency.clone(),
            order: Vec::new(),
            stages: numbers.map(outline).collect(),
            shapes,
            mirrored: self.mirrored,
            frontiers: Vec::new(),
        }
    }

    pub fn shape(&self, stage: usize) -> &StageShape {
        &self.shapes[self.stages[stage].shape]
    }

    pub fn is_first_of_shape(&self, stage: usize) -> bool {
        self.stages[stage].first_of_shape
    }

    pub fn ends_column(&self, stage: usize) -> bool {
        self.stages[stage].columns > stage.checked_sub(1).map_or(0, |it| self.stages[it].columns)
    }

    /// The cell in each slot of the frontier after a stage.
    pub fn frontier_after(&self, stage: usize) -> &[u32] {
        &self.frontiers[self.stages[stage].frontier.clone()]
    }

    /// The cell in each slot of the frontier at a boundary. At the first there is only the apex.
    pub fn frontier(&self, boundary: usize) -> Vec<usize> {
        let problem = &self.adjacency.problem;
        match boundary.checked_sub(1) {
            Some(stage) => self.frontier_after(stage).iter().map(|&cell| cell as usize).collect(),
            None => Vec::from_iter(problem.apex.then_some(problem.cells)),
        }
    }

    /// The other end of each edge at the cells of a stage, and both ends of its inner edges.
    pub fn reached(&self, stage: usize) -> impl Iterator<Item = usize> {
        let outline = self.stages.get(stage).into_iter();
        let cells = outline.clone().flat_map(|it| &self.order[it.cells.clone()]);
        let edges = cells.flat_map(|&cell| self.adjacency.edges_at(cell as usize));
        let inner =
            outline.flat_map(|it| &it.inner).map(|it| self.adjacency.problem.edges[it.edge]);
        edges.map(|(_, other)| other).chain(inner.flat_map(|edge| [edge.u, edge.v]))
    }

    /// For each step of a stage, the edge of each of its choices. An inner edge is listed once.
    pub fn edges(&self, stage: usize) -> Vec<Vec<usize>> {
        let outline = &self.stages[stage];
        let after = self.frontier_after(stage);
        let choices = |time: usize| {
            let later = &self.order[time + 1..outline.cells.end];
            let is_unfinished = |cell: u32| later.contains(&cell) || after.contains(&cell);
            let edges = self.adjacency.edges_at(self.order[time] as usize);
            edges.filter(|&(_, other)| is_unfinished(other as u32)).map(|(edge, _)| edge).collect()
        };
        let inner = outline.inner.iter().map(|inner| vec![inner.edge]);
        outline.cells.clone().map(choices).chain(inner).collect()
    }

    /// The cells of the frontier that some stages in a row leave alone.
    pub fn passive_through(&self, stages: Range<usize>) -> Vec<usize> {
        let mut cells = self.frontier(stages.start);
        let last = self.frontier(stages.end);
        let reached: Vec<usize> = stages.flat_map(|stage| self.reached(stage)).collect();
        cells.retain(|cell| {
            *cell < self.order.len() && last.contains(cell) && !reached.contains(cell)
        });
        cells
    }

    /// The slots that tell the jobs at a boundary apart. After the last stage there are none.
    pub fn passive(&self, boundary: usize) -> Pattern {
        self.stages.get(boundary).map_or(Pattern::default(), |_| self.shape(boundary).passive())
    }

    /// The readout that can be taken after a stage, if there is one.
    pub fn readout_after(&self, stage: usize) -> Option<usize> {
        self.adjacency.problem.readouts.binary_search(&self.stages[stage].cells.end).ok()
    }

    /// The key of the block that holds a readout: a full apex, a bare frontier, the right parity.
    pub fn goal(&self) -> Pattern {
        let problem = &self.adjacency.problem;
        let tag =
            if problem.structure == Structure::OddTour { Pattern::TAG } else { Pattern::default() };
        tag.with(0, if problem.apex { 2 } else { 0 })
    }
}

/// Goes through the listed stages, and describes each.
struct Assembler<'a> {
    adjacency: &'a Adjacency<'a>,
    cursor: Cursor<'a>,
    /// The [order of the vertices](StageList::ranks) on every frontier.
    ranks: Vec<(u32, u32)>,
    mirrored: bool,
    /// The cells finished so far, and the frontier after them.
    order: Vec<u32>,
    frontier: Vec<usize>,
}

impl Assembler<'_> {
    fn sorted(&self, mut cells: Vec<usize>) -> Vec<usize> {
        cells.sort_unstable_by_key(|&cell| (self.ranks[cell], cell));
        cells.dedup();
        cells
    }

    /// The shape of the next stage. The cells of the `middle` join the frontier after it.
    fn take_stage(&mut self, listed: &ListedStage, middle: Range<usize>) -> Result<StageShape> {
        let adjacency = self.adjacency;
        let before = std::mem::take(&mut self.frontier);
        let met = listed.touched(adjacency).filter(|&cell| self.cursor.is_unfinished(cell));
        let slots = self.sorted(before.iter().copied().chain(met).chain(middle.clone()).collect());
        if slots.len() > MOST_SLOTS {
            return Err(too_wide());
        }
        let sign = listed.cells.first().map_or(1, |&cell| self.cursor.sign(cell));
        let frontier_before = self.cursor.describe(&before, sign);
        let mut steps = Vec::from_iter(listed.cells.iter().map(|&cell| self.finish(cell, &slots)));
        steps.extend(listed.inner.iter().map(|&inner| self.decide(inner, &slots)));
        for cell in middle {
            self.cursor.reach(cell, 0);
        }
        self.frontier = self.sorted(self.cursor.frontier());
        let after = &self.frontier;
        let apex = Pattern::mask(adjacency.problem.apex.then_some(0));
        let active = steps.iter().map(Step::touched).fold(apex, |all, some| all | some);
        let [slots_before, slots_after] = [&before, after]
            .map(|cells| Vec::from_iter(cells.iter().map(|&cell| place(&slots, cell))));
        let most_choices = steps.iter().map(|step| step.choices.len()).max().unwrap_or(0);
        if active.pick(&slots_before).slots() > MOST_ACTIVE || most_choices > 2 * MOST_ACTIVE {
            return Err(Error::Limit(format!(
                "the dense method takes no cell with more than {MOST_ACTIVE} neighbours on the \
                 frontier; try `method=sparse`"
            )));
        }
        let images = |cells: &Vec<usize>| {
            cells.iter().map(|&cell| place(cells, adjacency.image(cell))).collect()
        };
        Ok(StageShape {
            before: frontier_before,
            after: self.cursor.describe(after, sign),
            slots_before,
            slots_after,
            steps,
            active,
            skips: adjacency.problem.structure.cycle().is_some(),
            mirror: self.mirrored.then(|| [&before, after].map(images)),
            is_reversed: false,
        })
    }

    /// The step that finishes a cell.
    fn finish(&mut self, cell: usize, slots: &[usize]) -> Step {
        let problem = &self.adjacency.problem;
        let choice = |(edge, other): (usize, usize)| {
            let Edge { forced, odd, score, .. } = problem.edges[edge];
            let odd = odd && problem.structure == Structure::OddTour;
            Choice { slot: place(slots, other), forced, odd, score: score as i16 }
        };
        let choices = self.cursor.choices(cell).map(choice).collect();
        let first = self.order.is_empty();
        self.cursor.finish(cell);
        self.order.push(cell as u32);
        let has_loop = self.adjacency.edges_at(cell).any(|(_, other)| other == cell);
        let decides = if has_loop { Decides::OptionalCell } else { Decides::Cell };
        Step { decides, slot: place(slots, cell), choices, first }
    }

    /// The step that decides an inner edge.
    fn decide(&mut self, inner: InnerEdge, slots: &[usize]) -> Step {
        let Edge { u, v, forced, .. } = self.adjacency.problem.edges[inner.edge];
        self.cursor.reach(u, 1);
        self.cursor.reach(v, 1);
        let choices =
            [u, v].map(|end| Choice { slot: place(slots, end), forced, odd: false, score: 0 });
        let decides = if inner.shared { Decides::SharedEdge } else { Decides::Edge };
        Step { decides, slot: choices[0].slot, choices: choices.into(), first: false }
    }
}

fn place(cells: &[usize], cell: usize) -> u8 {
    cells.iter().position(|&other| other == cell).expect("the cell is among them") as u8
}
