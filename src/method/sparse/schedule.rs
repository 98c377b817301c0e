//! An order of the edges, cut into steps and stages.
//!
//! A *step* decides up to four edges at once. A *subset* of them has four bits, so a set of subsets
//! fits in 16 bits. Each vertex that the step touches lists, for each degree that it may have, the
//! subsets that leave it a way to end well; the step's subsets are those on every list.
//!
//! A *stage* is a run of steps that leaves half of the frontier alone (*passive*). States that
//! differ in the degree of a passive vertex cannot meet during the stage.

use super::distance::Distances;
use super::key::{Slot, Slots, slots_in};
use crate::Graph;
use crate::problem::{Edge, Problem, Structure};
use std::ops::Range;

/// The most edges in a step.
pub(super) const EDGES: usize = 4;

/// The most slots that a schedule can have.
pub(super) const MAX_SLOTS: usize = 56;

/// The edges that a step takes, one bit each.
pub(super) type Subset = u8;

/// Some of the subsets, one bit each.
pub(super) type Subsets = u16;

/// `TAKING[edges][k]` is the subsets that take exactly `k` of `edges`.
const TAKING: [[Subsets; EDGES + 1]; 1 << EDGES] = {
    let mut table = [[0; EDGES + 1]; 1 << EDGES];
    let mut pair = 0usize;
    while pair < 1 << (2 * EDGES) {
        let (edges, subset) = (pair >> EDGES, pair % (1 << EDGES));
        table[edges][(edges & subset).count_ones() as usize] |= 1 << subset;
        pair += 1;
    }
    table
};

/// The degrees that a finished vertex may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Degrees {
    One,
    Two,
    ZeroOrTwo,
}

impl Degrees {
    /// Whether a vertex of this degree, with `later` edges undecided, can reach the goal.
    fn within_reach(self, degree: u8, later: u8) -> bool {
        let most = self.degree();
        let may_stay_out = self == Self::ZeroOrTwo && degree == 0;
        may_stay_out || (degree..=degree + later).contains(&most)
    }

    pub fn degree(self) -> u8 {
        if self == Self::One { 1 } else { 2 }
    }
}

/// A vertex that a step touches.
#[derive(Clone, Copy, Default)]
pub(super) struct Touched {
    pub slot: Slot,
    /// Its edges in this step.
    edges: Subset,
    /// How many of its edges come before this step and after it, counted up to 2.
    earlier: u8,
    later: u8,
    /// For each degree so far, the subsets that keep the goal within reach.
    pub subsets: [Subsets; 3],
}

impl Touched {
    /// Whether the step is the first to touch it.
    pub fn is_new(&self) -> bool {
        self.earlier == 0
    }

    /// Whether its own edges let it have this degree after the step.
    pub fn allows(&self, goal: Degrees, degree: u8) -> bool {
        if goal == Degrees::ZeroOrTwo && self.later == 1 {
            // It is spent, and so never looks bare.
            return degree > 0;
        }
        degree <= self.earlier + self.edges.count_ones() as u8
            && goal.within_reach(degree, self.later)
    }
}

/// Where the apex is during a step.
#[derive(Clone, Copy, Default)]
pub(super) enum Apex {
    Ahead,
    At(Slot),
    /// It is finished, or there is none.
    #[default]
    Gone,
}

#[derive(Clone, Default)]
pub(super) struct EdgeStep {
    vertices: [Touched; 2 * EDGES],
    vertex_count: u8,
    edge_count: u8,
    /// The place in the order of its first edge.
    pub first: usize,
    /// The slots that each edge joins.
    ends: [(Slot, Slot); EDGES],
    scores: [i32; EDGES],
    /// The subsets that take the forced edges.
    pub subsets: Subsets,
    /// The subsets that take an odd number of odd edges.
    pub odd: Subsets,
    /// The slots in use during the step.
    pub occupied: Slots,
    /// The slots of the vertices that it finishes.
    leaving: Slots,
    /// The slots of the vertices that it leaves with one undecided edge, but for the apex and the
    /// unlinked ones. Such a vertex cannot be used unless it has an edge already.
    pub spent: Slots,
    /// Whether every vertex of the next readout has been touched.
    pub all_seen: bool,
    pub apex: Apex,
    /// In a circuit: which of its edges are links, and the slots whose links are yet to come.
    pub links: Subset,
    pub unlinked: Slots,
    /// The vertices that no step has touched when it ends.
    pub unseen: usize,
    /// The distances after it, if there is a bound on the length.
    pub distances: Option<Box<Distances>>,
}

impl EdgeStep {
    pub fn vertices(&self) -> &[Touched] {
        &self.vertices[..usize::from(self.vertex_count)]
    }

    pub fn edges(&self) -> &[(Slot, Slot)] {
        &self.ends[..usize::from(self.edge_count)]
    }

    /// The slots that each chosen edge joins.
    #[inline(always)]
    pub fn chosen(&self, subset: Subset) -> impl Iterator<Item = (Slot, Slot)> {
        slots_in(subset.into()).map(|edge| self.ends[usize::from(edge)])
    }

    #[inline(always)]
    pub fn score(&self, subset: Subset) -> i64 {
        (0..EDGES).map(|edge| i64::from(self.scores[edge]) * i64::from(subset >> edge & 1)).sum()
    }

    #[inline(always)]
    pub fn finished(&self) -> impl Iterator<Item = Slot> {
        slots_in(self.leaving)
    }

    /// The slots in use after the step.
    pub fn frontier(&self) -> Slots {
        self.occupied & !self.leaving
    }

    pub fn finishes_apex(&self) -> bool {
        matches!(self.apex, Apex::At(slot) if self.leaving >> slot & 1 == 1)
    }

    pub fn touched(&self) -> Slots {
        self.vertices().iter().fold(0, |slots, vertex| slots | 1 << vertex.slot)
    }

    /// Works out what follows from the vertices' edges.
    fn settle(mut self, goal: Degrees) -> Self {
        self.leaving = 0;
        for vertex in &mut self.vertices[..usize::from(self.vertex_count)] {
            self.leaving |= Slots::from(vertex.later == 0) << vertex.slot;
            let taking = TAKING[usize::from(vertex.edges)];
            vertex.subsets = [0, 1, 2].map(|degree| {
                let gains = (0..=2).filter(|gain| goal.within_reach(degree + gain, vertex.later));
                gains.fold(0, |all, gain| all | taking[usize::from(gain)])
            });
        }
        self
    }

    /// The same step in a sweep for cycle covers that starts from the far end.
    pub fn backwards(&self) -> Self {
        let vertices = self.vertices.map(|s| Touched { earlier: s.later, later: s.earlier, ..s });
        Self { vertices, ..self.clone() }.settle(Degrees::Two)
    }
}

/// What is known of a readout before any counting.
#[derive(Clone, Copy)]
pub(super) struct Readout {
    /// Whether each of its vertices has an edge in it.
    pub all_seen: bool,
    /// Whether it holds every forced edge.
    pub all_forced: bool,
}

pub(super) struct EdgeStage {
    pub steps: Range<usize>,
    pub passive: Slots,
    /// The slots in use after the stage.
    pub frontier: Slots,
    /// The readout that is due after the stage.
    pub readout: Option<Readout>,
}

pub(super) struct EdgeSchedule {
    pub goal: Degrees,
    /// The slots are `0..width`.
    pub width: usize,
    pub steps: Vec<EdgeStep>,
    pub stages: Vec<EdgeStage>,
}

/// How a problem becomes a condition on degrees.
#[derive(Clone, Copy)]
pub(super) struct Condition {
    pub goal: Degrees,
    /// 2 if each vertex is split into "from" and "to", and each edge into its two directions.
    pub copies: usize,
    /// Whether the count is the square of the sweep's.
    pub squared: bool,
    /// Whether a state says which ends belong together.
    pub paired: bool,
}

impl Condition {
    /// A permutation is a perfect matching of the bipartite double cover. That of a bipartite
    /// graph is two copies of the graph, and only a forced edge ties one to the other.
    pub fn of(problem: &Problem) -> Self {
        let (goal, copies, squared) = match problem.structure {
            Structure::Tour | Structure::OddTour | Structure::Covers => (Degrees::Two, 1, false),
            Structure::Cycle(_) | Structure::Circuit(_) => (Degrees::ZeroOrTwo, 1, false),
            Structure::DirectedCovers => {
                let splits = !problem.edges.iter().any(|edge| edge.forced) && is_bipartite(problem);
                (Degrees::One, if splits { 1 } else { 2 }, splits)
            }
        };
        let paired = !matches!(problem.structure, Structure::Covers | Structure::DirectedCovers);
        Self { goal, copies, squared, paired }
    }

    /// The states at a level of the order's model, which is made for tours. Shorter cycles have
    /// more. Without mates there are fewer, by a power that square roots can give alike on every
    /// machine.
    pub fn states(self, level: f64) -> f64 {
        let half = level.sqrt();
        let eighth = half.sqrt().sqrt();
        match (self.paired, self.goal) {
            (true, Degrees::ZeroOrTwo) => 4.0 * level,
            (true, _) => level,
            (false, Degrees::One) if self.copies == 1 => half * eighth,
            (false, Degrees::One) => level * eighth,
            (false, _) => level / eighth,
        }
    }
}

fn is_bipartite(problem: &Problem) -> bool {
    let graph = Graph::new(problem.vertices(), problem.edges.iter().map(|edge| (edge.u, edge.v)));
    graph.is_ok_and(|graph| graph.two_colouring().is_some())
}

/// A vertex, or one of its two copies, while it is scheduled.
#[derive(Clone, Copy, Default)]
struct Scheduled {
    slot: Slot,
    /// Its edges that are decided, and those that are not.
    earlier: u32,
    later: u32,
}

/// Walks along an order and hands out the slots.
struct Scheduler<'a> {
    problem: &'a Problem,
    condition: Condition,
    vertices: Vec<Scheduled>,
    occupied: Slots,
    unlinked: Slots,
    seen: usize,
    forced_to_come: usize,
}

impl Scheduler<'_> {
    fn is_circuit(&self) -> bool {
        matches!(self.problem.structure, Structure::Circuit(_))
    }

    /// The copies of an edge.
    fn arcs(&self, edge: Edge) -> impl Iterator<Item = [usize; 2]> + use<> {
        let copies = self.condition.copies;
        (0..copies).map(move |copy| [edge.u * copies + copy, edge.v * copies + copies - 1 - copy])
    }

    /// Takes as many of `edges` as fit in a step and in `width` slots, and says how many.
    fn step(&mut self, edges: &[usize], width: usize) -> (EdgeStep, usize) {
        let mut step = EdgeStep { subsets: Subsets::MAX, ..EdgeStep::default() };
        let apex = self.problem.cells * self.condition.copies;
        let apex_was_finished = self.vertices.get(apex).is_some_and(|apex| apex.later == 0);
        let mut taken = 0;
        for &edge in edges.iter().take(EDGES / self.condition.copies) {
            let edge = self.problem.edges[edge];
            let new = self.arcs(edge).flatten().filter(|&v| self.vertices[v].earlier == 0).count();
            if taken > 0 && self.occupied.count_ones() as usize + new > width {
                break;
            }
            self.add(edge, &mut step);
            taken += 1;
        }
        step.subsets &= Subsets::MAX >> (Subsets::BITS - (1 << step.edge_count));
        step.occupied = self.occupied;
        step.unlinked = self.unlinked;
        step.unseen = self.vertices.len() - self.seen;
        step.apex = match self.vertices.get(apex) {
            Some(apex) if apex.earlier == 0 => Apex::Ahead,
            Some(apex) if !apex_was_finished => Apex::At(apex.slot),
            _ => Apex::Gone,
        };
        let apex_slot = if let Apex::At(slot) = step.apex { 1 << slot } else { 0 };
        let spent = step.vertices().iter().filter(|vertex| vertex.later == 1);
        step.spent =
            spent.fold(0, |slots, vertex| slots | 1 << vertex.slot) & !step.unlinked & !apex_slot;
        let step = step.settle(self.condition.goal);
        self.occupied = step.frontier();
        (step, taken)
    }

    /// Puts the copies of an edge in a step.
    fn add(&mut self, edge: Edge, step: &mut EdgeStep) {
        let mut copies: Subset = 0;
        for ends in self.arcs(edge) {
            let arc = usize::from(step.edge_count);
            step.ends[arc] = ends.map(|vertex| self.touch(vertex, arc, step)).into();
            step.scores[arc] = edge.score;
            step.edge_count += 1;
            copies |= 1 << arc;
        }
        let takes_it = !TAKING[usize::from(copies)][0];
        if edge.forced {
            step.subsets &= takes_it;
            self.forced_to_come -= 1;
        }
        if edge.odd {
            step.odd ^= takes_it;
        }
        if self.is_circuit() && self.problem.is_link(&edge) {
            step.links |= copies;
            self.unlinked &= !(1 << self.vertices[edge.u].slot | 1 << self.vertices[edge.v].slot);
        }
    }

    /// Records that edge number `arc` of the step meets `vertex`.
    fn touch(&mut self, vertex: usize, arc: usize, step: &mut EdgeStep) -> Slot {
        let has_link = self.is_circuit() && vertex < self.problem.cells;
        let vertex = &mut self.vertices[vertex];
        if vertex.earlier == 0 {
            vertex.slot = self.occupied.trailing_ones() as Slot;
            self.occupied |= 1 << vertex.slot;
            self.unlinked |= Slots::from(has_link) << vertex.slot;
            self.seen += 1;
        }
        let slot = vertex.slot;
        let place = step.vertices().iter().take_while(|other| other.slot != slot).count();
        let touched = &mut step.vertices[place];
        if place == usize::from(step.vertex_count) {
            *touched = Touched { slot, earlier: vertex.earlier.min(2) as u8, ..*touched };
            step.vertex_count += 1;
        }
        vertex.earlier += 1;
        vertex.later -= 1;
        touched.later = vertex.later.min(2) as u8;
        touched.edges |= 1 << arc;
        slot
    }
}

impl EdgeSchedule {
    /// `order` lists the edges, those of each readout before the rest. No one edge may need more
    /// than `width` slots, which is at most [`MAX_SLOTS`].
    pub fn new(problem: &Problem, condition: Condition, order: &[usize], width: usize) -> Self {
        let mut scheduler = Scheduler {
            problem,
            condition,
            vertices: vec![Scheduled::default(); problem.vertices() * condition.copies],
            occupied: 0,
            unlinked: 0,
            seen: 0,
            forced_to_come: problem.edges.iter().filter(|edge| edge.forced).count(),
        };
        for &edge in order {
            for vertex in scheduler.arcs(problem.edges[edge]).flatten() {
                scheduler.vertices[vertex].later += 1;
            }
        }
        let mut schedule =
            Self { goal: condition.goal, width: 0, steps: Vec::new(), stages: Vec::new() };
        let mut done = 0;
        for &cells in &problem.readouts {
            let inside = |&edge: &usize| problem.last_cell(edge) < cells;
            let end = done + order[done..].partition_point(inside);
            let vertices = (cells + usize::from(problem.apex)) * condition.copies;
            let first_step = schedule.steps.len();
            while done < end {
                let (step, taken) = scheduler.step(&order[done..end], width);
                let slots = (Slots::BITS - step.occupied.leading_zeros()) as usize;
                schedule.width = schedule.width.max(slots);
                let all_seen = scheduler.seen == vertices;
                schedule.steps.push(EdgeStep { first: done, all_seen, ..step });
                done += taken;
            }
            let all_seen = scheduler.seen == vertices;
            let all_forced = scheduler.forced_to_come == 0;
            schedule.cut_into_stages(first_step, Readout { all_seen, all_forced });
        }
        if problem.lengths().most < problem.vertices() {
            schedule.measure_distances();
        }
        schedule
    }

    /// Gives each step its distances, from the last back to the first.
    fn measure_distances(&mut self) {
        /// Larger tables are not made, since a sweep so long and wide is out of reach anyway.
        const MOST_BYTES: usize = 1 << 24;
        if self.steps.len() * self.width.pow(2) > MOST_BYTES {
            return;
        }
        let mut distances = Distances::new(self.width);
        for step in self.steps.iter_mut().rev() {
            step.distances = Some(distances.settled().into());
            for &(u, v) in step.edges() {
                // The apex is the higher end of each of its edges.
                let is_apex = matches!(step.apex, Apex::At(slot) if slot == v);
                distances.connect(u, (!is_apex).then_some(v));
            }
            for vertex in step.vertices().iter().filter(|vertex| vertex.is_new()) {
                distances.vacate(vertex.slot);
            }
        }
    }

    /// Makes stages of the steps from `next` on, which end at a readout.
    fn cut_into_stages(&mut self, mut next: usize, readout: Readout) {
        /// A frontier of so few slots has too few states to be worth dividing.
        const NARROW: u32 = 7;
        /// A stage is short enough that progress is seen.
        const LONGEST: usize = 256;
        loop {
            let start = next;
            let mut frontier = self.stages.last().map_or(0, |stage| stage.frontier);
            let mut passive = frontier;
            for step in self.steps[start..].iter().take(LONGEST) {
                let left = passive & !step.touched();
                let width = step.frontier().count_ones();
                if next > start && width > NARROW && left.count_ones() < width / 2 {
                    break;
                }
                passive = left;
                frontier = step.frontier();
                next += 1;
            }
            let readout = (next == self.steps.len()).then_some(readout);
            self.stages.push(EdgeStage { steps: start..next, passive, frontier, readout });
            if readout.is_some() {
                return;
            }
        }
    }

    /// Stages of one step each, for a problem with one readout and some edges.
    pub fn stepwise(&self) -> Vec<EdgeStage> {
        let mut frontier = 0;
        let mut stages = Vec::new();
        for (number, step) in self.steps.iter().enumerate() {
            let passive = frontier & !step.touched();
            frontier = step.frontier();
            let readout = self.stages.last().filter(|_| number + 1 == self.steps.len());
            let readout = readout.and_then(|stage| stage.readout);
            stages.push(EdgeStage { steps: number..number + 1, passive, frontier, readout });
        }
        stages
    }

    /// The first step after the last readout but one.
    pub fn last_stretch(&self) -> usize {
        let mut readouts = self.stages.iter().rev().filter(|stage| stage.readout.is_some());
        readouts.nth(1).map_or(0, |stage| stage.steps.end)
    }
}
