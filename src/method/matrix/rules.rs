//! A strip, as the rules for one column. Every column has the same rules.
//!
//! The *window* is the column being finished and those that a move can reach from it. Its cells
//! are numbered `column * rows + row`, and each of those numbers is a *slot*.

use crate::base::members;
use crate::graph::Periodic;
use crate::problem::{Lengths, Spot, Strip, Structure};
use crate::{Error, Result};
use std::borrow::Cow;

/// The most slots in a window.
pub(super) const SLOTS: usize = 28;
/// The most cells on the frontier between columns.
const WIDEST: usize = 12;
/// A spot must lie in this many first or last columns, each of which has states of its own.
pub(crate) const OPENING: usize = 8;

/// The sets of edges that are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Counted {
    Tour,
    Path,
    Cover,
    /// A directed cover, in which a move and its return make a cycle.
    Permutation,
    /// One cycle of at most this many cells, or of any number.
    Cycle(Option<u8>),
    /// One path that may leave cells out: such a cycle through the apex.
    ShortPath(Option<u8>),
}

impl Counted {
    /// There is none for what a state cannot measure.
    pub fn of(strip: &Strip) -> Option<Self> {
        // A state counts edges in a byte, and may overshoot the length before it is dropped.
        Some(match strip.structure {
            Structure::Tour if strip.apex => Self::Path,
            Structure::Tour => Self::Tour,
            Structure::Covers => Self::Cover,
            Structure::DirectedCovers => Self::Permutation,
            Structure::OddTour
            | Structure::Circuit(_)
            | Structure::Cycle(Some(Lengths { most: 201.., .. })) => {
                return None;
            }
            Structure::Cycle(lengths) if strip.apex => {
                Self::ShortPath(lengths.map(|k| k.most as u8))
            }
            Structure::Cycle(lengths) => Self::Cycle(lengths.map(|k| k.most as u8)),
        })
    }

    /// The most edges, those to the apex included, if there is a bound.
    pub fn length(self) -> Option<u8> {
        if let Self::Cycle(length) | Self::ShortPath(length) = self { length } else { None }
    }

    /// Whether it is a path, of all the cells or of some.
    pub fn has_ends(self) -> bool {
        matches!(self, Self::Path | Self::ShortPath(_))
    }
}

/// The finishing of one cell of the window's first column.
pub(super) struct Turn {
    pub row: usize,
    /// Whether the column begins with it.
    pub is_first: bool,
    /// The rows that are finished with it, one bit each.
    finished: usize,
    /// The slots of its unfinished neighbours.
    pub neighbours: Vec<usize>,
    /// Whether a state and its mirror image have the same future after this turn.
    pub mirrored: bool,
}

/// What is demanded of a cell at its turn.
#[derive(Default)]
pub(super) struct Given {
    /// How many of the path's two ends lie there.
    pub ends: u8,
    /// The slots that it must be joined to, and those that it must not, one bit each.
    pub with: u32,
    without: u32,
    /// The slots that a cap joins it to.
    capped: u32,
}

impl Given {
    /// The slots of the cell's unfinished neighbours.
    pub fn neighbours<'t>(&self, turn: &'t Turn) -> Cow<'t, [usize]> {
        match self.capped {
            0 => Cow::Borrowed(&turn.neighbours),
            capped => turn.neighbours.iter().copied().chain(members(capped as u64)).collect(),
        }
    }

    /// Whether the cell may be joined to just these slots.
    pub fn allows(&self, joined: u32) -> bool {
        joined & self.with == self.with && joined & self.without == 0
    }
}

/// What is counted, and the edges at the first column of the window.
#[derive(Clone)]
pub(super) struct StripRules {
    pub strip: Strip,
    pub rows: usize,
    pub goal: Counted,
    /// The first columns that the states tell apart from all later ones.
    pub opening: u8,
    /// The last columns that they tell apart. If there are any, a state guesses when they begin.
    pub closing: u8,
    /// A strip of fewer columns lacks an end, or an edge that must be used.
    pub shortest: u8,
    /// Whether the two free ends of a path are taken for mates, which saves states.
    pub joins_ends: bool,
    /// Whether states with equal futures or pasts are joined, which takes as long as 2000 columns.
    pub lumps: bool,
    /// Whether the strip is its own mirror image, ends and all.
    mirrored: bool,
    /// For each row, the slots that a move from it leads to.
    moves: Vec<Vec<usize>>,
}

pub(super) fn unsupported<T>(what: &str) -> Result<T> {
    Err(Error::Unsupported(format!(
        "no transfer matrix is written out for {what}; try `method=auto`"
    )))
}

fn moves(graph: &Periodic) -> Vec<Vec<usize>> {
    let mut moves = vec![Vec::new(); graph.rows()];
    for (u, v, ahead) in graph.edges() {
        moves[u].push(ahead * graph.rows() + v);
        moves[v].extend((ahead == 0).then_some(u));
    }
    moves
}

impl StripRules {
    /// # Errors
    /// [`Error::Unsupported`] for a wide strip, spots far from its ends or long cycles.
    pub fn new(strip: &Strip) -> Result<Self> {
        let graph = &strip.graph;
        let rows = graph.rows();
        let Some(goal) = Counted::of(strip) else { return unsupported("cycles of this length") };
        let special = || strip.spots().chain(strip.caps.iter().flatten().copied());
        if special().any(|spot| spot.column >= OPENING) {
            return unsupported("cells so far from the ends of a strip");
        }
        if rows > WIDEST || graph.reach() >= SLOTS / rows {
            return unsupported("so wide a strip");
        }
        let mirrored = graph.is_mirrored() && strip.spots().all(|spot| 2 * spot.row + 1 == rows);
        let columns = |spots: &mut dyn Iterator<Item = Spot>| {
            spots.map(|spot| spot.column as u8 + 1).max().unwrap_or(0)
        };
        let used = strip.moves.iter().filter(|(_, used)| *used).flat_map(|&(spots, _)| spots);
        let shortest = columns(&mut used.chain(strip.ends.iter().copied())).max(1);
        let opening = columns(&mut special().filter(|spot| !spot.far)).max(shortest);
        // A strip may end within its opening, if that holds only edges to avoid.
        let closing =
            columns(&mut special().filter(|spot| spot.far)).max((shortest < opening).into());
        let rules = Self {
            strip: strip.clone(),
            rows,
            goal,
            joins_ends: false,
            lumps: false,
            opening,
            closing,
            shortest,
            mirrored,
            moves: moves(graph),
        };
        if rules.frontier() > WIDEST { unsupported("so wide a strip") } else { Ok(rules) }
    }

    /// Whether a whole cycle of so many edges is too short to count.
    pub fn is_too_short(&self, edges: u8) -> bool {
        self.strip.structure.cycle().flatten().is_some_and(|it| usize::from(edges) < it.least)
    }

    /// The columns of the window.
    fn columns(&self) -> usize {
        1 + self.moves.iter().flatten().max().map_or(0, |slot| slot / self.rows)
    }

    /// Where each slot goes when the strip is turned upside down.
    pub fn mirror(&self) -> Vec<usize> {
        (0..self.columns() * self.rows)
            .map(|slot| slot + self.rows - 1 - 2 * (slot % self.rows))
            .collect()
    }

    /// What is demanded at a turn, in the column that has so many `before` it and `after` it. Each
    /// of those is counted only as far as the opening or the closing.
    pub fn given(&self, turn: &Turn, before: u8, after: u8) -> Given {
        let is_here = |spot: &Spot| {
            spot.row == turn.row
                && spot.column == usize::from(if spot.far { after } else { before })
        };
        let ends = self.strip.ends.iter().filter(|end| is_here(end)).count() as u8;
        // The slot at an edge's other end, if one end is here and the other is unfinished.
        let slot = |[a, b]: [Spot; 2]| {
            let (from, to) = [(a, b), (b, a)].into_iter().find(|(from, _)| is_here(from))?;
            let (earlier, later) = if from.far { (to, from) } else { (from, to) };
            let slot = later.column.checked_sub(earlier.column)? * self.rows + to.row;
            (slot < SLOTS && turn.finished >> slot & 1 == 0).then_some(slot)
        };
        let capped =
            self.strip.caps.iter().filter_map(|&cap| slot(cap)).fold(0, |set, at| set | 1 << at);
        let mut given = Given { ends, capped, ..Given::default() };
        for &(edge, used) in &self.strip.moves {
            if let Some(slot) = slot(edge).filter(|slot| given.neighbours(turn).contains(slot)) {
                let slots = if used { &mut given.with } else { &mut given.without };
                *slots |= 1 << slot;
            }
        }
        given
    }

    /// The mean number of moves from a cell of an endless strip.
    pub fn degree(&self) -> f64 {
        let sides = |&slot: &usize| if slot < self.rows { 1.0 } else { 2.0 };
        self.moves.iter().flatten().map(sides).sum::<f64>() / self.rows as f64
    }

    /// Whether no moves cross, because each leads straight on or along the column.
    pub fn is_planar(&self) -> bool {
        let is_short = |row: usize, slot: usize| {
            slot == row + self.rows || slot < self.rows && slot.abs_diff(row) == 1
        };
        (0..self.rows).all(|row| self.moves[row].iter().all(|&slot| is_short(row, slot)))
    }

    /// Whether every move changes colour.
    pub fn is_chequered(&self) -> bool {
        let changes =
            |row: usize, slot: usize| (row + slot % self.rows + slot / self.rows) % 2 == 1;
        (0..self.rows).all(|row| self.moves[row].iter().all(|&slot| changes(row, slot)))
    }

    /// The cells on the frontier between two columns.
    pub fn frontier(&self) -> usize {
        self.frontier_after(0)
    }

    /// The unfinished cells that touch a finished one, when `finished` is the set of rows done.
    fn frontier_after(&self, finished: usize) -> usize {
        let mut touched = 0u64;
        for (row, slots) in self.moves.iter().enumerate() {
            let reached = slots.iter().fold(0, |set, slot| set | 1u64 << slot);
            if finished >> row & 1 == 1 {
                touched |= reached;
            }
            for earlier in 1..self.columns() {
                touched |= reached >> (earlier * self.rows);
            }
        }
        (touched & !(finished as u64)).count_ones() as usize
    }

    fn is_mirrored_after(&self, finished: usize) -> bool {
        finished.reverse_bits() >> (usize::BITS as usize - self.rows) == finished && self.mirrored
    }

    /// The turns of a column, in the order that promises the fewest states: a shortest path
    /// through the sets of finished rows.
    pub fn turns(&self) -> Vec<Turn> {
        let all = (1usize << self.rows) - 1;
        let unfinished = |set: usize| (0..self.rows).filter(move |row| set >> row & 1 == 0);
        let mut cost = vec![0.0f64; all + 1];
        let best = |cost: &[f64], set: usize| {
            unfinished(set).min_by(|a, b| cost[set | 1 << a].total_cmp(&cost[set | 1 << b]))
        };
        for set in (0..all).rev() {
            // Each cell of the frontier multiplies the states by about four.
            let states = 4f64.powi(self.frontier_after(set) as i32);
            let share = if self.is_mirrored_after(set) { 0.5 } else { 1.0 };
            cost[set] = states * share + best(&cost, set).map_or(0.0, |row| cost[set | 1 << row]);
        }
        let mut turns = Vec::new();
        let mut finished = 0;
        while let Some(row) = best(&cost, finished) {
            finished |= 1 << row;
            let mut neighbours = self.moves[row].clone();
            neighbours.retain(|&slot| finished >> slot & 1 == 0);
            let mirrored = self.is_mirrored_after(finished);
            turns.push(Turn { row, is_first: turns.is_empty(), finished, neighbours, mirrored });
        }
        turns
    }
}
