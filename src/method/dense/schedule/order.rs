//! In which order to finish the cells of a column, and where to cut that order into stages.
//!
//! A shortest-path search over the sets of finished cells. A step costs as much as the state it
//! makes, and a stage a pass over the state; no stage may have a job or a plan that is too large.

use crate::base::members;
use crate::method::dense::state::frontier::{Census, Frontier, Slot, counts};
use crate::method::dense::tuning::Tuning;
use hashbrown::HashMap;

/// Taller columns are taken from the top down.
const MOST_SEARCHED: usize = 10;
/// So are columns with fewer counts than this before and after them.
const LEAST_SEARCHED: f64 = 300.0;
/// No order is tried that makes the state this many times larger within the column.
const WIDEST_DETOUR: f64 = 4.0;
/// Longer stages would leave limbs too few bits.
const MOST_STEPS: usize = 5;
/// A larger job may be this share of the state, which lets width 9 take two stages to a column,
/// and have this many counts, which is a little less than one of 64 ranks holds at width 10.
const JOB_SHARE: f64 = 0.045;
const LARGEST_JOB: f64 = 2.7e9;
/// The cost of gathering and scattering a count, in steps.
const PASS_COST: f64 = 1.5;
/// A half takes a column upside down only if its states grow at most so many times by that.
const TURNED_COST: f64 = 1.25;

/// A column and the unfinished cells near it, numbered from 0 with the column's cells first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Column {
    /// Each cell's colour, and its cap before the column begins.
    pub cells: Vec<Slot>,
    /// The unfinished neighbours of each cell of the column, one bit each.
    pub neighbours: Vec<u64>,
    /// The apex and its cap, once this column has been reached.
    pub apex: Option<Slot>,
    pub balance: i32,
}

/// How to search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Search {
    /// Every stage must be its own mirror image.
    pub mirrored: bool,
    /// The most active cells on either side of a stage: a plan has a node for each of their patterns.
    pub most_active: u32,
    /// The counts that a job may have however small the state is.
    pub largest_job: f64,
    /// Takes the best order upside down.
    pub other_order: bool,
}

impl Search {
    pub fn new(mirrored: bool, most_active: u32, tuning: &Tuning) -> Self {
        Self {
            mirrored,
            most_active,
            largest_job: tuning.largest_job,
            other_order: tuning.other_order,
        }
    }
}

/// The stages of a column, each a list of its cells.
#[derive(Clone, Debug)]
pub(crate) struct Order {
    pub stages: Vec<Vec<usize>>,
    pub cost: f64,
}

impl Order {
    /// The cells that are finished after each stage but the last.
    fn stops(&self) -> Vec<u64> {
        let done =
            |stages: usize| self.stages[..stages].concat().iter().map(|cell| 1 << cell).sum();
        (1..self.stages.len()).map(done).collect()
    }
}

/// Sizes of states, remembered by what they depend on.
#[derive(Default)]
pub(crate) struct Sizes(HashMap<(Frontier, usize), f64>);

impl Sizes {
    /// The counts on a frontier, when there are this many ends elsewhere.
    fn counts(&mut self, mut frontier: Frontier, ends: usize) -> f64 {
        frontier.slots[usize::from(frontier.apex)..].sort_unstable();
        let size = |(frontier, ends): &(Frontier, usize)| {
            counts(&Census::new(frontier).blocks(0, *ends), true)
        };
        *self.0.entry((frontier, ends)).or_insert_with_key(size)
    }
}

impl Column {
    fn height(&self) -> usize {
        self.neighbours.len()
    }

    /// The frontier once the cells `done` are finished, with the cells outside `active` as ends.
    fn frontier(&self, done: u64, active: u64) -> (Frontier, usize) {
        let colour = |cell: usize| i32::from(self.cells[cell].colour);
        let mut balance = self.balance - 2 * members(done).map(colour).sum::<i32>();
        let mut slots = Vec::from_iter(self.apex);
        let mut ends = 0;
        for (cell, slot) in self.cells.iter().enumerate().filter(|(cell, _)| done >> cell & 1 == 0)
        {
            let reached =
                members(done).filter(|&other| self.neighbours[other] >> cell & 1 == 1).count();
            match (slot.cap + reached as u8).min(2) {
                0 => {}
                cap if active >> cell & 1 == 1 => slots.push(Slot { cap, ..*slot }),
                _ => (ends, balance) = (ends + 1, balance - colour(cell)),
            }
        }
        (
            Frontier {
                slots,
                apex: self.apex.is_some_and(|apex| apex.colour == 0),
                balance,
                tagged: false,
            },
            ends,
        )
    }

    fn touched(&self, cells: u64) -> u64 {
        members(cells).fold(cells, |touched, cell| touched | self.neighbours[cell])
    }

    /// The sets of cells that may be finished in one go: single cells, or pairs of mirror images.
    fn unit(&self, cell: usize, search: Search) -> u64 {
        1 << cell | if search.mirrored { 1 << (self.height() - 1 - cell) } else { 0 }
    }

    /// Whether the stage from `start` to `end` is small enough.
    fn allows(&self, start: u64, end: u64, search: Search, sizes: &mut Sizes) -> bool {
        let stage = end ^ start;
        let active = self.touched(stage) & !start;
        let started = (0..self.cells.len()).filter(|&cell| self.cells[cell].cap > 0);
        let frontier = started.fold(self.touched(start), |frontier, cell| frontier | 1 << cell);
        stage == self.unit(stage.trailing_zeros() as usize, search)
            || (active & frontier).count_ones() <= search.most_active
                && (active & !end).count_ones() <= search.most_active
                && [start, end].into_iter().all(|done| {
                    let (job, ends) = self.frontier(done, active);
                    sizes.counts(job, ends) <= search.largest_job
                })
    }

    /// The best order, or for a second opinion that order upside down.
    pub fn order(&self, search: Search, sizes: &mut Sizes) -> Order {
        let best = self.best(search, &[], sizes).expect("a stage of one unit is always allowed");
        if search.other_order { self.turned(best) } else { best }
    }

    /// The same in a half, whose last columns may hold every other row. Such a column can cost several
    /// times as much upside down, and the second opinion is then the best order with other stops.
    pub fn order_in_half(&self, search: Search, sizes: &mut Sizes) -> Order {
        let best = self.order(Search { other_order: false, ..search }, sizes);
        if !search.other_order {
            return best;
        }
        let (usual, turned) = (best.stops(), self.turned(best));
        let mut cost = |stops: &[u64]| -> f64 {
            stops.iter().map(|&done| sizes.counts(self.frontier(done, !0).0, 0)).sum()
        };
        let is_dear = cost(&turned.stops()) > TURNED_COST * cost(&usual);
        is_dear.then(|| self.best(search, &usual, sizes)).flatten().unwrap_or(turned)
    }

    /// The cheapest order in which no stage ends with one of the `shunned` sets of cells finished.
    fn best(&self, search: Search, shunned: &[u64], sizes: &mut Sizes) -> Option<Order> {
        let all = (1u64 << self.height()) - 1;
        let mut states = HashMap::new();
        let mut size = |done: u64, sizes: &mut Sizes| -> f64 {
            *states.entry(done).or_insert_with(|| 1.0 + sizes.counts(self.frontier(done, !0).0, 0))
        };
        let usual = size(0, sizes).max(size(all, sizes));
        let largest_job = (JOB_SHARE * usual).min(LARGEST_JOB).max(search.largest_job);
        let search = Search { largest_job, ..search };
        let searched = self.height() <= MOST_SEARCHED && usual >= LEAST_SEARCHED;
        // `best[done]` ends a stage there. Every step adds a cell, so ascending order serves.
        let mut best =
            std::collections::BTreeMap::from([(0, Order { stages: Vec::new(), cost: 0.0 })]);
        let mut bound = f64::INFINITY;
        while let Some((start, before)) = best.pop_first() {
            if start == all {
                return Some(before);
            }
            let mut reached = vec![(start, 0.0, [0; MOST_STEPS])];
            for steps in 0..MOST_STEPS {
                let mut further = Vec::new();
                for (done, cost, path) in reached {
                    // The next cell from the top, or its mirror image, may always follow.
                    let next = self.unit((!done).trailing_zeros() as usize % self.height(), search);
                    for cell in members(if searched { all } else { next } & !done) {
                        let (mut path, end) = (path, done | 1 << cell);
                        path[steps] = cell;
                        let size = size(end, sizes);
                        if size <= WIDEST_DETOUR * usual || next >> cell & 1 == 1 {
                            further.push((end, cost + size, path));
                        }
                    }
                }
                further.retain(|&(_, cost, _)| before.cost + cost < bound);
                further.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
                further.dedup_by_key(|&mut (end, ..)| end);
                for &(end, cost, path) in &further {
                    let cost = before.cost + cost + PASS_COST * size(end, sizes);
                    let whole = members(end).all(|cell| self.unit(cell, search) & !end == 0);
                    let better =
                        best.get(&end).is_none_or(|known| cost < known.cost * (1.0 - 1e-9));
                    let may_end = whole && !shunned.contains(&end);
                    if may_end && better && self.allows(start, end, search, sizes) {
                        let stages = before
                            .stages
                            .iter()
                            .cloned()
                            .chain([path[..=steps].to_vec()])
                            .collect();
                        best.insert(end, Order { stages, cost });
                        bound = if end == all { cost } else { bound };
                    }
                }
                reached = further;
            }
        }
        None
    }

    /// The rows upside down, which on a symmetric column costs the same.
    fn turned(&self, mut order: Order) -> Order {
        order.stages.iter_mut().flatten().for_each(|cell| *cell = self.height() - 1 - *cell);
        order
    }
}
