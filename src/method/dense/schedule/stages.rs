//! The stages of a sweep, derived from the graph.
//!
//! A *stage* is a few steps in a row. They touch some frontier cells, the *active* ones, and leave
//! the *passive* ones alone, so each pattern of the passive cells is an independent *job*. Stages
//! that look alike share a [`Shape`], and with it their plans. The stages are numbered from 0, and
//! *boundary* s lies before stage s.

use super::cursor::Cursor;
use super::listing::{InnerEdge, Listed, Listing, too_wide};
use super::shape::Shape;
use crate::method::dense::state::pattern::{Choice, Decides, MOST_SLOTS, Pattern, Step};
use crate::method::dense::tuning::Tuning;
use crate::problem::{Adjacency, Edge, Problem, Structure};
use crate::{Error, Result};
use hashbrown::HashMap;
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
    pub shapes: Vec<Shape>,
    /// Only one of each two mirror-image jobs is held and run.
    pub mirrored: bool,
    frontiers: Vec<u32>,
}

impl<'a> Schedule<'a> {
    /// The sweep of a whole problem.
    pub fn new(problem: &'a Problem, tuning: &Tuning) -> Result<Self> {
        let adjacency = Adjacency::new(Cow::Borrowed(problem));
        let listing = Listing::whole(&adjacency, tuning)?;
        Self::assemble(adjacency, listing)
    }

    pub fn assemble(adjacency: Adjacency<'a>, listing: Listing) -> Result<Self> {
        let (problem, mirrored) = (&adjacency.problem, listing.mirrored);
        let ranks = listing.ranks(&adjacency);
        let sorted = |mut cells: Vec<usize>| {
            cells.sort_unstable_by_key(|&cell| (ranks[cell], cell));
            cells.dedup();
            cells
        };
        let mut cursor = Cursor::new(&adjacency);
        let (mut order, mut stages, mut frontiers) = (Vec::new(), Vec::new(), Vec::new());
        let mut shapes = HashMap::new();
        let mut before = sorted(cursor.frontier());
        for listed @ Listed { cells, inner, columns } in &listing.stages {
            let last = stages.len() + 1 == listing.stages.len();
            let middle = if last { listing.middle.clone() } else { 0..0 };
            let met = listed.touched(&adjacency).filter(|&cell| cursor.is_unfinished(cell));
            let slots = sorted(before.iter().copied().chain(met).chain(middle.clone()).collect());
            if slots.len() > MOST_SLOTS {
                return Err(too_wide());
            }
            let slot = |cell: usize| {
                slots.iter().position(|&other| other == cell).expect("it was listed") as u8
            };
            // Swapping black and white changes nothing, and lets every column share its plans.
            let sign =
                if cells.first().is_some_and(|&cell| adjacency.colour(cell) < 0) { -1 } else { 1 };
            let frontier_before = cursor.describe(&before, sign);
            let mut steps = Vec::new();
            for &cell in cells {
                let choices = cursor.choices(cell).map(|(edge, other)| {
                    let odd = problem.edges[edge].odd && problem.structure == Structure::OddTour;
                    let Edge { forced, score, .. } = problem.edges[edge];
                    Choice { slot: slot(other), forced, odd, score: score as i16 }
                });
                steps.push(Step {
                    decides: Decides::Cell,
                    slot: slot(cell),
                    choices: choices.collect(),
                    first: order.is_empty(),
                });
                cursor.finish(cell);
                order.push(cell as u32);
            }
            for &InnerEdge { edge, shared } in inner {
                let Edge { u, v, forced, .. } = problem.edges[edge];
                let choices = [u, v]
                    .map(|end| Choice { slot: slot(end), forced, odd: false, score: 0 })
                    .into();
                let decides = if shared { Decides::SharedEdge } else { Decides::Edge };
                steps.push(Step { decides, slot: slot(u), choices, first: false });
                [u, v].into_iter().for_each(|end| cursor.reach(end, 1));
            }
            middle.for_each(|cell| cursor.reach(cell, 0));
            let after = sorted(cursor.frontier());
            let apex = Pattern::mask(problem.apex.then_some(0));
            let active = steps.iter().map(Step::touched).fold(apex, |all, some| all | some);
            let active_in = |cells: &[usize]| {
                cells.iter().filter(|&&cell| active.degree(slot(cell).into()) > 0).count()
            };
            if active_in(&before) > MOST_ACTIVE
                || steps.iter().any(|step| step.choices.len() > 2 * MOST_ACTIVE)
            {
                return Err(Error::Limit(format!(
                    "the dense method takes no cell with more than {MOST_ACTIVE} neighbours on the frontier; try `method=sparse`"
                )));
            }
            let images = |cells: &[usize]| {
                let place = |cell| cells.iter().position(|&other| other == adjacency.image(cell));
                cells
                    .iter()
                    .map(|&cell| place(cell).expect("the frontier is symmetric") as u8)
                    .collect()
            };
            let shape = Shape {
                before: frontier_before,
                after: cursor.describe(&after, sign),
                slots_before: before.iter().map(|&cell| slot(cell)).collect(),
                slots_after: after.iter().map(|&cell| slot(cell)).collect(),
                steps,
                active,
                mirror: mirrored.then(|| [images(&before), images(&after)]),
            };
            let known = shapes.len();
            stages.push(Outline {
                shape: *shapes.entry(shape).or_insert(known),
                first_of_shape: shapes.len() > known,
                cells: order.len() - cells.len()..order.len(),
                inner: inner[..].into(),
                columns: *columns,
                frontier: frontiers.len()..frontiers.len() + after.len(),
            });
            frontiers.extend(after.iter().map(|&cell| cell as u32));
            before = after;
        }
        order.extend(order.len() as u32..problem.cells as u32);
        let mut shapes: Vec<_> = shapes.into_iter().collect();
        shapes.sort_unstable_by_key(|&(_, index)| index);
        let shapes = shapes.into_iter().map(|(shape, _)| shape).collect();
        Ok(Self { adjacency, order, stages, shapes, mirrored, frontiers })
    }

    pub fn shape(&self, stage: usize) -> &Shape {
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
        let (stage, edges) = (self.stages.get(stage).into_iter(), &self.adjacency.problem.edges);
        let cells = stage.clone().flat_map(|stage| &self.order[stage.cells.clone()]);
        let inner = stage
            .flat_map(|stage| &stage.inner)
            .flat_map(|inner| [edges[inner.edge].u, edges[inner.edge].v]);
        cells
            .flat_map(|&cell| self.adjacency.edges_at(cell as usize))
            .map(|(_, other)| other)
            .chain(inner)
    }

    /// For each step of a stage, the edge of each of its choices. An inner edge is listed once.
    pub fn edges(&self, stage: usize) -> Vec<Vec<usize>> {
        let (outline, after) = (&self.stages[stage], self.frontier_after(stage));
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
        let (mut cells, last) = (self.frontier(stages.start), self.frontier(stages.end));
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
