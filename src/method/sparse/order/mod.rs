//! The search for an order of the edges with a narrow frontier.
//!
//! The best of a few first guesses at an order of the cells is annealed, then turned into an order
//! of the edges and annealed again. The search stops when it has used a small share of the time
//! that the sweep would take, so small problems are hardly searched at all.
//!
//! It works in reverse, from the last readout to the first: there each cell in turn takes its
//! undecided edges, and so in the sweep each cell brings its edges to the cells before it.

mod anneal;
mod cursor;
mod separate;
mod start;

use super::schedule::Condition;
use crate::base::Lists;
use crate::problem::Problem;
use cursor::{OrderCursor, singles};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use separate::Branches;

/// The work allowed to each half of the search for each state that the sweep would hold, and in
/// all. A unit is a look at one edge, which takes a few nanoseconds.
const SHARE: f64 = 0.015;
const EFFORT: f64 = 1e7;

/// No search brings an order with so many states within reach, so it gets little effort.
const HOPELESS: f64 = 1e15;
const HOPELESS_EFFORT: f64 = EFFORT / 16.0;

/// On more edges than this even the first guesses take seconds.
const LARGE: usize = 200_000;
/// On a board of more cells than this, the order of their numbers is nearly the best.
const LARGE_BOARD: usize = 20_000;

/// How the cells are annealed, and then the edges: the work of one round for each edge, roughly,
/// and the first tolerance.
const CELL_ANNEALING: (u64, f64) = (200, 0.1);
const EDGE_ANNEALING: (u64, f64) = (100, 0.03);

pub(super) struct EdgeOrder {
    /// The edges, those of each readout before the rest.
    pub edges: Vec<usize>,
    /// The most vertices in use at any one edge.
    pub frontier: usize,
    /// The model's number of states after each edge.
    pub levels: Vec<f64>,
}

/// The most vertices in use at once, if each edge is decided at some time below `times`.
fn frontier(problem: &Problem, times: usize, edges: impl Iterator<Item = (usize, usize)>) -> usize {
    let mut spans = vec![(u32::MAX, 0); problem.vertices()];
    for (time, edge) in edges {
        for end in [problem.edges[edge].u, problem.edges[edge].v] {
            spans[end] = (spans[end].0.min(time as u32), spans[end].1.max(time as u32));
        }
    }
    let mut changes = vec![0i32; times + 1];
    for (first, last) in spans.into_iter().filter(|(first, last)| first <= last) {
        changes[first as usize] += 1;
        changes[last as usize + 1] -= 1;
    }
    let widths = changes.into_iter().scan(0, |width, change| {
        *width += change;
        Some(*width)
    });
    widths.max().unwrap_or(0) as usize
}

impl EdgeOrder {
    pub fn of(problem: &Problem, edges: Vec<usize>) -> Self {
        let frontier = frontier(problem, edges.len(), edges.iter().copied().enumerate());
        let levels = OrderCursor::new(problem, &singles(problem)).levels(&edges);
        Self { edges, frontier, levels }
    }

    /// A different order that is about as good: this one backwards, if there is only one readout.
    /// Else the cells of each column come in the opposite order.
    pub fn other(&self, problem: &Problem) -> Self {
        let mut edges: Vec<_> = self.edges.iter().copied().rev().collect();
        if problem.readouts.len() > 1 {
            let mut latest = vec![0; problem.cells];
            for (place, &edge) in edges.iter().enumerate() {
                latest[problem.last_cell(edge)] = place;
            }
            edges.sort_by_cached_key(|&edge| {
                let cell = problem.last_cell(edge);
                let column = problem.columns.partition_point(|&end| end <= cell);
                (column, latest[cell])
            });
        }
        Self::of(problem, edges)
    }

    /// Fails with the narrowest frontier found, if that is wider than `widest`.
    pub fn search(
        problem: &Problem,
        condition: Condition,
        widest: usize,
        seed: u64,
    ) -> Result<Self, usize> {
        let cells = problem.cells;
        let edges = problem.edges.len();
        let by_number = frontier(problem, cells, (0..edges).map(|e| (problem.last_cell(e), e)));
        let looks_wide = by_number > 2 * widest;
        let is_large_board = cells > LARGE_BOARD && !problem.columns.is_empty();
        // Each vertex has edges only to those on the frontier.
        let has_too_many_edges = edges > widest * (cells + 1);
        if has_too_many_edges || looks_wide && is_large_board {
            return Err(by_number);
        }
        let stars = problem.stars();
        let mut search = OrderSearch::new(problem, &stars, condition);
        if looks_wide && edges > LARGE && start::is_too_wide(problem, &mut search.cursor, widest) {
            return Err(by_number);
        }

        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        search.offer((0..cells).rev().collect());
        if problem.readouts.len() == 1 && cells > 0 {
            search.guess(widest, random);
            search.separate();
        }
        let ends = problem.readouts.iter().rev().skip(1).chain([&0]);
        let fences = Vec::from_iter(ends.map(|end| cells - end));
        let cell_order = search.anneal(&fences, CELL_ANNEALING, random);

        let mut decided = vec![false; edges];
        let mut order = Vec::with_capacity(edges);
        let mut edge_fences = Vec::with_capacity(fences.len());
        for (&start, &end) in std::iter::once(&0).chain(&fences).zip(&fences) {
            let met = cell_order[start..end].iter().flat_map(|&cell| stars.get(cell));
            let met = met.map(|&edge| edge as usize);
            order.extend(met.filter(|&edge| !std::mem::replace(&mut decided[edge], true)));
            edge_fences.push(order.len());
        }
        let singles = singles(problem);
        let mut search = OrderSearch::new(problem, &singles, condition);
        search.offer(order);
        let mut order = search.anneal(&edge_fences, EDGE_ANNEALING, random);

        order.reverse();
        let order = Self::of(problem, order);
        if order.frontier <= widest { Ok(order) } else { Err(order.frontier) }
    }
}

/// The best order of some items so far. The cursor counts the work that was spent on it.
struct OrderSearch<'a> {
    problem: &'a Problem,
    condition: Condition,
    cursor: OrderCursor<'a>,
    best: Vec<usize>,
    cost: f64,
}

impl<'a> OrderSearch<'a> {
    fn new(problem: &'a Problem, items: &'a Lists<u32>, condition: Condition) -> Self {
        let cursor = OrderCursor::new(problem, items);
        Self { problem, condition, cursor, best: Vec::new(), cost: f64::INFINITY }
    }

    fn offer(&mut self, order: Vec<usize>) {
        let cost = self.cursor.cost(&order);
        if cost < self.cost {
            self.best = order;
            self.cost = cost;
        }
    }

    fn affords(&self, work: u64) -> bool {
        let items = self.best.len().max(1) as f64;
        let states = self.condition.states(self.cost / items);
        let effort = if states > HOPELESS { HOPELESS_EFFORT } else { EFFORT };
        (work as f64) < effort.min(SHARE * states * items)
    }

    /// Tries first guesses from several cells.
    fn guess(&mut self, widest: usize, random: &mut ChaCha8Rng) {
        const MOST_ATTEMPTS: usize = 32;
        /// The work of one attempt for each edge, roughly, and that of smoothing.
        const ATTEMPT_WORK: u64 = 100;
        const SMOOTHING_WORK: u64 = 64;
        let problem = self.problem;
        let edges = problem.edges.len() as u64;
        self.offer((0..problem.cells).collect());
        for attempt in 0..problem.cells.min(MOST_ATTEMPTS) {
            // Guesses get a quarter of the work. Even a huge graph gets one, unless it is easy.
            let owed = attempt == 0 && SHARE * self.cost > EFFORT;
            if !owed && !self.affords(4 * self.cursor.work + ATTEMPT_WORK * edges) {
                return;
            }
            let mut first = random.random_range(0..problem.cells);
            if attempt % 4 == 0 {
                let order = start::lengthwise(problem, self.cursor.items, first);
                self.cursor.work += SMOOTHING_WORK * edges;
                first = order[0];
                self.offer(order);
            }
            if let Some(order) = start::greedy(problem, &mut self.cursor, first, 2 * widest) {
                self.offer(order);
            }
        }
    }

    /// Tries orders by separators, if the sweep would otherwise be long.
    fn separate(&mut self) {
        /// A sweep is long if it has so many states for each edge.
        const LONG: f64 = 1e4;
        /// The model is made for boards, so such an order has to be far better to be believed.
        const FAR_BETTER: f64 = 4.0;
        /// The work of a careful tree for each edge, roughly.
        const CAREFUL_WORK: f64 = 2000.0;
        let edges = self.problem.edges.len();
        if self.cost <= LONG * edges as f64 || edges > LARGE {
            return;
        }
        // Even a hopeless order may give way to an easy one, so this gets more than the usual effort.
        let careful = CAREFUL_WORK * (edges as f64) < (SHARE * self.cost).min(10.0 * EFFORT);
        let Some(branches) = Branches::new(self.problem, self.cursor.items, careful) else {
            return;
        };
        let work = self.cursor.work;
        let guessed = self.cost;
        for order in [false, true].map(|clinging| branches.order(clinging)) {
            if FAR_BETTER * self.cursor.cost(&order) < guessed {
                self.offer(order);
            }
        }
        self.cursor.work = work;
    }

    /// Anneals for longer and longer, and gives the best order.
    fn anneal(mut self, fences: &[usize], how: (u64, f64), random: &mut ChaCha8Rng) -> Vec<usize> {
        let (work, heat) = how;
        let round = work * self.problem.edges.len() as u64 + 1;
        let mut rounds = 1;
        while self.affords(self.cursor.work + u64::from(rounds) * round) {
            let mut order = self.best.clone();
            anneal::anneal(&mut self.cursor, &mut order, fences, rounds, heat, random);
            self.offer(order);
            rounds *= 3;
        }
        self.best
    }
}
