//! A strip that reads the same from right to left, and how two of its states meet.
//!
//! Let the frontier be r whole columns. The state after m columns, turned round, is then the *far
//! half* of the board of j + r + m columns, whose *near* half is the state after j. Neither has decided
//! the *inner* edges, which join two vertices of the frontier, so the far half takes some stages more.
//!
//! A state may also meet *its own image*. Then it decides only one of each two inner edges that the
//! turn exchanges, and its image has the other. An edge for which that is no choice is *shared*.

use super::cursor::Distinct;
use super::shape::StageShape;
use super::stages::Schedule;
use crate::method::dense::state::pattern::{Decides, Pattern, Step};
use crate::problem::{Adjacency, Edge, Structure};

/// A stage with more inner edges would leave the sweep's limbs fewer bits than its own stages do.
const MOST_STEPS: usize = 8;

/// The column of a frontier cell within the frontier, and its row; none for the apex.
type Place = Option<(usize, usize)>;

/// The slots at the ends of an inner edge, the lower first.
type SlotPair = [u8; 2];

#[derive(Debug)]
pub(crate) struct ReversibleStrip {
    pub rows: usize,
    /// The columns of the frontier.
    pub reach: usize,
    /// The fewest columns after which the frontier is whole columns.
    pub shortest_half: usize,
    /// The last stage of each column.
    last_stages: Vec<usize>,
    /// For each column, a number for the order of the slots after it and for the mirror images that
    /// are held.
    layouts: Vec<usize>,
}

/// The stages that make a state a far half.
pub(crate) struct InnerStages {
    pub shapes: Vec<StageShape>,
    /// After each, the least degree of each slot with which a pattern can still find a partner.
    pub least_degrees: Vec<Pattern>,
    /// Each shared edge multiplies the pairing by 4.
    pub shared_edges: usize,
}

impl ReversibleStrip {
    pub fn of(schedule: &Schedule) -> Option<Self> {
        let (rows, reach) = reversible(&schedule.adjacency).filter(|&(_, reach)| reach > 0)?;
        let stages = 0..schedule.stages.len();
        let last_stages = Vec::from_iter(stages.filter(|&stage| schedule.ends_column(stage)));
        let slots = rows * reach + usize::from(schedule.adjacency.problem.apex);
        let is_whole = |&stage: &usize| schedule.frontier_after(stage).len() == slots;
        let shortest_half = 1 + last_stages.iter().position(is_whole)?;
        let mut strip = Self { rows, reach, shortest_half, last_stages, layouts: Vec::new() };
        let mut layouts = Distinct::new();
        for columns in 1..=strip.columns() {
            let passive = schedule.passive(strip.last_stage(columns) + 1);
            strip.layouts.push(layouts.number((strip.places(schedule, columns), passive)));
        }
        Some(strip)
    }

    pub fn columns(&self) -> usize {
        self.last_stages.len()
    }

    /// The stage that makes the state after so many columns.
    pub fn last_stage(&self, columns: usize) -> usize {
        self.last_stages[columns - 1]
    }

    /// States with the same layout give each pattern the same key, and the same block.
    pub fn layout(&self, columns: usize) -> usize {
        self.layouts[columns - 1]
    }

    /// The place of each slot after so many columns.
    fn places(&self, schedule: &Schedule, columns: usize) -> Vec<Place> {
        let apex = schedule.adjacency.problem.cells;
        let place = |cell| (cell != apex).then(|| (cell / self.rows - columns, cell % self.rows));
        schedule.frontier(self.last_stage(columns) + 1).into_iter().map(place).collect()
    }

    /// For each slot after `near` columns, the slot that it meets after `far` columns.
    pub fn slots_met(&self, schedule: &Schedule, near: usize, far: usize) -> Vec<u8> {
        let far_places = self.places(schedule, far);
        let turn = |(column, row): (usize, usize)| (self.reach - 1 - column, row);
        let slot = |place: Place| {
            let slot = far_places.iter().position(|&other| other == place.map(turn));
            slot.expect("the frontier is whole columns") as u8
        };
        self.places(schedule, near).into_iter().map(slot).collect()
    }

    /// The stages after which the state of `far` columns can meet those of up to `near` columns, or
    /// with none its own image.
    pub fn inner_stages(
        &self,
        schedule: &Schedule,
        far: usize,
        near: Option<usize>,
    ) -> InnerStages {
        let stage = self.last_stage(far);
        let met = self.slots_met(schedule, near.unwrap_or(far), far);
        let steps = match near {
            Some(_) => inner_edges(schedule, stage).into_iter().map(Step::edge).collect(),
            None => dealt_steps(schedule, stage, &met),
        };
        let shared_edges = steps.iter().filter(|step| step.decides == Decides::SharedEdge).count();
        let shapes = shapes(schedule, stage, steps);

        let last = &shapes[shapes.len() - 1];
        let near_frontier = &near.map_or(last, |near| schedule.shape(self.last_stage(near))).after;
        let mut least = Pattern::default();
        for (cell, &slot) in near_frontier.slots.iter().zip(&met) {
            least = least.with(slot.into(), 2 - cell.cap);
        }
        let mut least_degrees = vec![least; shapes.len()];
        for (index, shape) in shapes.iter().enumerate().rev() {
            least_degrees[index] = least;
            for slot in ends_of(&shape.steps) {
                least = least.with(slot, least.degree(slot).saturating_sub(1));
            }
        }
        InnerStages { shapes, least_degrees, shared_edges }
    }
}

/// The slot at each end of each edge that some steps decide.
fn ends_of(steps: &[Step]) -> impl Iterator<Item = usize> {
    steps.iter().flat_map(|step| &step.choices).map(|choice| choice.slot.into())
}

/// An edge once each slot has moved to its place among the `images`.
fn image(edge: SlotPair, images: &[u8]) -> SlotPair {
    let [a, b] = edge.map(|slot| images[usize::from(slot)]);
    [a.min(b), a.max(b)]
}

/// The mirror image of an edge after a stage; without a mirror, the edge itself.
fn mirrored(edge: SlotPair, shape: &StageShape) -> SlotPair {
    shape.images_after().map_or(edge, |images| image(edge, images))
}

/// The edges inside the frontier after a stage.
fn inner_edges(schedule: &Schedule, stage: usize) -> Vec<SlotPair> {
    let frontier = schedule.frontier(stage + 1);
    let mut edges = Vec::new();
    // The apex comes first. Its edges are found from their other ends.
    for (slot, &cell) in frontier.iter().enumerate().skip(schedule.adjacency.problem.apex.into()) {
        for (_, other) in schedule.adjacency.edges_at(cell) {
            let lower = frontier[..slot].iter().position(|&it| it == other);
            edges.extend(lower.map(|lower| [lower as u8, slot as u8]));
        }
    }
    edges
}

/// The steps for a state's own share of the inner edges, if each slot `turned` is the one that it
/// meets. An edge goes with its mirror image, and where it raises the fewest caps.
fn dealt_steps(schedule: &Schedule, stage: usize, turned: &[u8]) -> Vec<Step> {
    let shape = schedule.shape(stage);
    // The first of the stages leaves alone what the sweep's own next stage would.
    let passive = schedule.passive(stage + 1);
    let price = |edge: SlotPair| {
        let raised = edge.iter().filter(|&&slot| shape.after.slots[usize::from(slot)].cap < 2);
        let is_late = edge.iter().any(|&slot| passive.degree(slot.into()) > 0);
        (raised.count(), is_late, edge.min(mirrored(edge, shape)))
    };
    let step = |edge: SlotPair| match price(edge).cmp(&price(image(edge, turned))) {
        std::cmp::Ordering::Less => Some(Step::edge(edge)),
        std::cmp::Ordering::Equal => {
            Some(Step { decides: Decides::SharedEdge, ..Step::edge(edge) })
        }
        std::cmp::Ordering::Greater => None,
    };
    inner_edges(schedule, stage).into_iter().filter_map(step).collect()
}

/// Some steps on edges, and the slots that are active while they are taken.
type StepGroup = (Pattern, Vec<Step>);

/// Divides some steps into groups, to follow a stage of the sweep.
///
/// The sweep's own later stages show how, since those are symmetric and have jobs of the right size.
/// The first group has the very same jobs, so it finds the state filed and mirrored as it needs it.
fn groups(schedule: &Schedule, stage: usize, mut waiting: Vec<Step>) -> Vec<StepGroup> {
    let frontier = schedule.frontier(stage + 1);
    let first_active = Pattern::mask(0..frontier.len()).except(schedule.passive(stage + 1));
    let always = Pattern::mask(schedule.adjacency.problem.apex.then_some(0)) | Pattern::TAG;
    let mut take_within = |active: Pattern| {
        let is_within = |step: &mut Step| step.touched().except(active | always).slots() == 0;
        Vec::from_iter(waiting.extract_if(.., is_within))
    };
    let mut groups = vec![(first_active | always, take_within(first_active))];
    for later in stage + 2..schedule.stages.len().min(stage + 1 + frontier.len()) {
        let cells = &schedule.order[schedule.stages[later].cells.clone()];
        let touched = cells.iter().map(|&cell| cell as usize).chain(schedule.reached(later));
        let slots = touched.filter_map(|cell| frontier.iter().position(|&it| it == cell));
        let steps = take_within(Pattern::mask(slots));
        let active = steps.iter().fold(always, |active, step| active | step.touched());
        match &mut groups[1..] {
            _ if steps.is_empty() => {}
            [.., last] if (last.0 | active).slots() <= first_active.slots() => {
                last.0 = last.0 | active;
                last.1.extend(steps);
            }
            _ => groups.push((active, steps)),
        }
    }
    assert!(waiting.is_empty(), "the sweep finishes every cell of the frontier");
    groups
}

/// Cuts a group into as few stages as keep to [`MOST_STEPS`], each edge with its mirror image.
fn in_stages((active, mut steps): StepGroup, sweep_shape: &StageShape) -> Vec<StepGroup> {
    if steps.is_empty() {
        // A plan needs a step, so this one decides nothing.
        let slot = (active.0.trailing_zeros() / 2) as u8;
        return vec![(active, vec![Step { choices: Vec::new(), ..Step::edge([slot; 2]) }])];
    }
    let edge = |step: &Step| [0, 1].map(|end| step.choices[end].slot);
    let length = steps.len().div_ceil(steps.len().div_ceil(MOST_STEPS));
    let mut stages = Vec::new();
    while !steps.is_empty() {
        let mut own = Vec::new();
        while own.len() < length && !steps.is_empty() {
            let step = steps.remove(0);
            let image = Some(mirrored(edge(&step), sweep_shape)).filter(|&it| it != edge(&step));
            let twin = steps.iter().position(|other| Some(edge(other)) == image);
            own.push(step);
            own.extend(twin.map(|twin| steps.remove(twin)));
        }
        stages.push((active, own));
    }
    stages
}

/// The stages that take some steps after a stage of the sweep.
fn shapes(schedule: &Schedule, stage: usize, steps: Vec<Step>) -> Vec<StageShape> {
    let sweep_shape = schedule.shape(stage);
    let slots = Vec::from_iter(0..sweep_shape.after.slots.len() as u8);
    let mut after = sweep_shape.after.clone();
    let shape = |(active, steps): StepGroup| {
        let before = after.clone();
        for slot in ends_of(&steps) {
            after.slots[slot].cap = (after.slots[slot].cap + 1).min(2);
        }
        StageShape {
            before,
            after: after.clone(),
            slots_before: slots.clone(),
            slots_after: slots.clone(),
            steps,
            active,
            mirror: sweep_shape.images_after().map(|images| [images.to_vec(), images.to_vec()]),
            ..sweep_shape.clone()
        }
    };
    let groups = groups(schedule, stage, steps).into_iter();
    groups.flat_map(|group| in_stages(group, sweep_shape)).map(shape).collect()
}

/// The rows, and the columns that an edge can span, if the problem is of plain tours, every column
/// has the same edges, and exchanging left and right keeps them.
fn reversible(adjacency: &Adjacency) -> Option<(usize, usize)> {
    let problem = &adjacency.problem;
    let rows = adjacency.columns().next()?.len();
    let is_plain = problem.structure == Structure::Tour
        && problem.edges.iter().all(|edge| *edge == Edge::new(edge.u, edge.v))
        && adjacency.columns().all(|cells| cells.len() == rows);
    // The edges of a cell, each as the columns that it leads on and a row. The apex has no row.
    let edges = |cell: usize, keep: &dyn Fn(isize) -> bool| {
        let span = |other: usize| (other / rows) as isize - (cell / rows) as isize;
        let place = |(_, other)| {
            if other == problem.cells { (0, rows) } else { (span(other), other % rows) }
        };
        let mut edges = Vec::from_iter(adjacency.edges_at(cell).map(place).filter(|it| keep(it.0)));
        edges.sort_unstable();
        edges
    };
    let columns = (problem.cells / rows) as isize;
    // The first column shows every edge to the right. Those to the left must be their images.
    let is_like_the_first = |cell: usize| {
        let column = (cell / rows) as isize;
        let row = cell % rows;
        let leftward = edges(row, &|span| (1..=column).contains(&span));
        let mut expected = edges(row, &|span| column + span < columns);
        expected.extend(leftward.into_iter().map(|(span, row)| (-span, row)));
        expected.sort_unstable();
        edges(cell, &|_| true) == expected
    };
    let reach = (0..rows).flat_map(|row| edges(row, &|_| true)).map(|edge| edge.0).max()?;
    (is_plain && (0..problem.cells).all(is_like_the_first)).then_some((rows, reach as usize))
}
