//! What the finished cells leave behind, and how finishing one more changes it.
//!
//! The edges chosen so far form disjoint paths. Each slot of the window is bare, inner (of
//! degree 2), or the end of a path, and then it names the slot of the other end. The other end may
//! also be an end of the whole open tour. Covers need only the degrees.
//!
//! If cells are given in the last columns, a state guesses at the start of each column whether those
//! begin there. It counts them down, and only the guess that was right arrives at the finish.

use super::rules::{Counted, Given, SLOTS, StripRules, Turn};

const BARE: u8 = 255;
const INNER: u8 = 254;
/// Of degree 1, with no mate in the window: on the path from an end of the tour, or in a cover.
const LOOSE: u8 = 253;
/// In a permutation: the cell has its image, or its preimage, but not yet the other.
const LEFT: u8 = 252;
const ENTERED: u8 = 251;

/// More columns are left than any closing has.
const MANY: u8 = 255;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct StripState {
    slots: [u8; SLOTS],
    /// The columns finished, up to the strip's opening.
    column: u8,
    /// The columns left, this one included, once the strip's closing has begun.
    left: u8,
    /// The ends of a path that were freely chosen.
    free_ends: u8,
    /// The edges of a cycle or path of given length.
    edges: u8,
    /// Whether the tour is whole, so that no edge may be added.
    whole: bool,
}

impl std::hash::Hash for StripState {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        hasher.write(&self.slots);
        let rest = [self.column, self.left, self.free_ends, self.edges];
        hasher.write_u64(u64::from(u32::from_le_bytes(rest)) << 1 | u64::from(self.whole));
    }
}

impl StripState {
    /// Before the first column.
    pub const START: Self =
        Self { slots: [BARE; SLOTS], column: 0, left: MANY, free_ends: 0, edges: 0, whole: false };

    /// After the last column: nothing sticks out of the board.
    pub fn finish(rules: &StripRules) -> Self {
        let whole = !matches!(rules.goal, Counted::Cover | Counted::Permutation);
        let left = if rules.closing > 0 { 0 } else { MANY };
        Self { column: rules.opening, left, whole, ..Self::START }
    }

    /// The state with each mate and slot moved to `place` of it.
    fn moved(&self, window: usize, place: impl Fn(usize) -> usize) -> Self {
        let mut slots = [BARE; SLOTS];
        for slot in (0..window).filter(|&slot| self.slots[slot] != BARE) {
            let held = self.slots[slot];
            slots[place(slot)] = if held < ENTERED { place(held.into()) as u8 } else { held };
        }
        Self { slots, ..*self }
    }

    /// The same state once the window has left a finished column behind.
    pub fn shifted(&self, rules: &StripRules) -> Self {
        let left = if self.left == MANY { MANY } else { self.left - 1 };
        let column = rules.opening.min(if left == 0 { MANY } else { self.column + 1 });
        Self { column, left, ..self.moved(SLOTS, |slot| slot - rules.rows) }
    }

    /// The lesser of the state and its image under `mirror`, a permutation of the slots.
    pub fn or_mirrored(&self, mirror: &[usize]) -> Self {
        self.moved(mirror.len(), |slot| mirror[slot]).min(*self)
    }

    /// Hands `next` the state after each way of finishing a cell.
    pub fn successors(self, rules: &StripRules, turn: &Turn, next: &mut impl FnMut(Self)) {
        if turn.is_first && self.left == MANY && rules.closing > 0 {
            // A short strip is all closing.
            let fewest = if self.column == 0 { 1 } else { rules.closing };
            for left in fewest..=rules.closing {
                if self.column + left >= rules.shortest {
                    Self { left, ..self }.take_turn(rules, turn, next);
                }
            }
        }
        if self.left > 0 {
            self.take_turn(rules, turn, next);
        }
    }

    fn take_turn(mut self, rules: &StripRules, turn: &Turn, next: &mut impl FnMut(Self)) {
        let held = self.slots[turn.row];
        let given = rules.given(turn, self.column, self.left - 1);
        if rules.goal == Counted::Permutation {
            return self.permute(turn, &given, 0, next);
        }
        let missing = match held {
            BARE => 2,
            INNER => 0,
            _ => 1,
        };
        let may_leave_out = matches!(rules.goal, Counted::Cycle(_) | Counted::ShortPath(_));
        if may_leave_out && held == BARE && given.ends == 0 && given.with == 0 {
            next(self);
        }
        if let Some(length) = rules.goal.length().filter(|_| !self.whole) {
            // Each edge is counted at the cell that chooses it.
            self.edges += missing;
            if self.edges > length {
                return;
            }
        }
        let neighbours = given.neighbours(turn);
        let goal = if rules.joins_ends && self.free_ends == 2 { Counted::Tour } else { rules.goal };
        let free_ends = if goal.has_ends() { 2 - rules.strip.ends.len() as u8 } else { 0 };
        for chosen_ends in 0..=free_ends.saturating_sub(self.free_ends) {
            let ends = chosen_ends + given.ends;
            let Some(edges) = missing.checked_sub(ends) else { break };
            let is_too_late = self.whole && missing > 0;
            let has_no_move = ends == 2 && goal == Counted::ShortPath(None);
            if is_too_late || has_no_move {
                break;
            }
            let mut state = Self { free_ends: self.free_ends + chosen_ends, ..self };
            for _ in 0..ends {
                state.end_at(turn.row);
            }
            // A path of one cell has no direction.
            let twice = rules.strip.both_ways && !self.whole && ends < 2;
            state.choose(edges, turn.row, &neighbours, goal, 0, &mut |mut state, joined| {
                if !given.allows(joined) {
                    return;
                }
                state.slots[turn.row] = BARE;
                if state.whole && !self.whole {
                    if rules.is_too_short(state.edges) {
                        return;
                    }
                    state = Self { free_ends: 0, edges: 0, ..state };
                    if twice {
                        next(state);
                    }
                } else if rules.joins_ends && chosen_ends > 0 && state.free_ends == 2 {
                    state.join_ends();
                }
                next(state);
            });
        }
    }

    /// Joins `cell` to each set of `edges` neighbours that can take one. `next` is told that set,
    /// together with the slots `joined` before.
    fn choose(
        self,
        edges: u8,
        cell: usize,
        neighbours: &[usize],
        goal: Counted,
        joined: u32,
        next: &mut dyn FnMut(Self, u32),
    ) {
        if edges == 0 {
            return next(self, joined);
        }
        for (place, &neighbour) in neighbours.iter().enumerate() {
            let held = self.slots[neighbour];
            let closes = usize::from(held) == cell;
            let is_full = self.whole || held == INNER;
            if !(is_full || closes && goal.has_ends()) {
                let mut state = self;
                let joined = joined | 1 << neighbour;
                state.join(cell, neighbour, goal);
                state.choose(edges - 1, cell, &neighbours[place + 1..], goal, joined, next);
            }
        }
    }

    /// Takes one more edge at `slot`, and returns the far end of its path: itself, if it was bare.
    fn extend(&mut self, slot: usize) -> u8 {
        match std::mem::replace(&mut self.slots[slot], INNER) {
            BARE => slot as u8,
            mate => mate,
        }
    }

    /// Makes `a` and `b`, each a slot or loose, the ends of one path.
    fn mate(&mut self, a: u8, b: u8) {
        self.whole |= a == LOOSE && b == LOOSE;
        for (end, mate) in [(a, b), (b, a)] {
            if end != LOOSE {
                self.slots[usize::from(end)] = mate;
            }
        }
    }

    /// Once both ends are chosen, what is left is to close a cycle through them.
    fn join_ends(&mut self) {
        let mut loose = (0..SLOTS as u8).filter(|&slot| self.slots[usize::from(slot)] == LOOSE);
        if let (Some(a), Some(b)) = (loose.next(), loose.next()) {
            self.mate(a, b);
        }
    }

    fn end_at(&mut self, slot: usize) {
        let far = self.extend(slot);
        self.mate(far, LOOSE);
    }

    fn join(&mut self, u: usize, v: usize, goal: Counted) {
        if goal == Counted::Cover {
            self.slots[v] = if self.slots[v] == BARE { LOOSE } else { INNER };
            return;
        }
        match (self.extend(u), self.extend(v)) {
            (a, _) if usize::from(a) == v => self.whole = true,
            (a, b) => self.mate(a, b),
        }
    }

    /// Gives the cell the image and the preimage that it lacks.
    fn permute(mut self, turn: &Turn, given: &Given, joined: u32, next: &mut impl FnMut(Self)) {
        // A neighbour that is joined now gets the `mark`, or is inner if it held the `opposite`.
        let (opposite, mark, rest) = match self.slots[turn.row] {
            INNER if !given.allows(joined) => return,
            INNER => {
                self.slots[turn.row] = BARE;
                return next(self);
            }
            BARE => (LEFT, ENTERED, LEFT),
            ENTERED => (LEFT, ENTERED, INNER),
            _ => (ENTERED, LEFT, INNER),
        };
        self.slots[turn.row] = rest;
        for &neighbour in given.neighbours(turn).iter() {
            let mut state = self;
            state.slots[neighbour] = match self.slots[neighbour] {
                BARE => mark,
                held if held == opposite => INNER,
                _ => continue,
            };
            state.permute(turn, given, joined | 1 << neighbour, next);
        }
    }
}
