//! Degree patterns on the frontier, and what one step does to them.

use std::ops::{BitAnd, BitOr};

/// The most cells that a pattern can describe.
pub(crate) const MOST_SLOTS: usize = 31;

/// The degree so far of each frontier cell, two bits to a slot, and above them a tag: the parity
/// of the odd edges taken or, where cells may be skipped, whether the cycle has closed. It is the key of a block, and serves as a mask of slots too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Pattern(pub u64);

impl Pattern {
    pub const TAG: Self = Self(1 << (2 * MOST_SLOTS));
    /// The lower of the two bits of every slot.
    const LOW_BITS: u64 = 0x1555_5555_5555_5555;

    /// The mask of these slots.
    pub fn mask(slots: impl IntoIterator<Item = usize>) -> Self {
        Self(slots.into_iter().fold(0, |mask, slot| mask | 3 << (2 * slot)))
    }

    #[inline]
    pub fn degree(self, slot: usize) -> u8 {
        (self.0 >> (2 * slot) & 3) as u8
    }

    #[inline]
    pub fn with(self, slot: usize, degree: u8) -> Self {
        Self(self.0 & !(3 << (2 * slot)) | u64::from(degree) << (2 * slot))
    }

    #[inline]
    pub fn except(self, mask: Self) -> Self {
        Self(self.0 & !mask.0)
    }

    #[inline]
    pub fn is_tagged(self) -> bool {
        self.0 & Self::TAG.0 != 0
    }

    /// The number of cells of degree 1.
    #[inline]
    pub fn ends(self) -> usize {
        (self.0 & Self::LOW_BITS).count_ones() as usize
    }

    /// The sum of the degrees.
    #[inline]
    pub fn degrees(self) -> usize {
        2 * self.0.count_ones() as usize - self.ends()
    }

    /// The number of slots in a mask.
    pub fn slots(self) -> usize {
        self.ends()
    }

    /// The pattern in which each slot of a mask is an end.
    pub fn all_ends(self) -> Self {
        Self(self.0 & Self::LOW_BITS)
    }

    /// The slots below this one.
    #[inline]
    pub fn below(self, slot: usize) -> Self {
        Self(self.0 & ((1 << (2 * slot)) - 1))
    }

    /// The number of ends in the slots below this one: its position, if it is an end.
    #[inline]
    pub fn ends_below(self, slot: usize) -> usize {
        self.below(slot).ends()
    }

    /// The pattern with slot `i` moved to `slots[i]`.
    pub fn spread(self, slots: &[u8]) -> Self {
        let mut wide = self & Self::TAG;
        for (i, &slot) in slots.iter().enumerate() {
            wide = wide.with(slot.into(), self.degree(i));
        }
        wide
    }

    /// The pattern with slot `slots[i]` moved to `i`.
    pub fn pick(self, slots: &[u8]) -> Self {
        let mut narrow = self & Self::TAG;
        for (i, &slot) in slots.iter().enumerate() {
            narrow = narrow.with(i, self.degree(slot.into()));
        }
        narrow
    }
}

impl BitAnd for Pattern {
    type Output = Self;
    #[inline]
    fn bitand(self, mask: Self) -> Self {
        Self(self.0 & mask.0)
    }
}

impl BitOr for Pattern {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// An edge from the cell being finished to an unfinished one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Choice {
    pub slot: u8,
    pub forced: bool,
    pub odd: bool,
    pub score: i16,
}

/// What a step decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Decides {
    /// The edges that bring its cell to degree 2.
    Cell,
    /// The same, or to skip the cell if it is bare.
    OptionalCell,
    /// One edge between two frontier cells, which are its two choices. If they are one cell, to take
    /// the edge is to skip that cell.
    Edge,
    /// An edge that the other half decides too, so that to leave it out counts double.
    SharedEdge,
}

/// The finishing of one cell or, in the middle of two halves, of one edge.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    pub decides: Decides,
    /// The cell, or one end of the edge.
    pub slot: u8,
    pub choices: Vec<Choice>,
    /// Nothing has begun. At any later step, a state without ends is a finished tour.
    pub first: bool,
}

/// What a choice of edges does to the paths, in terms of slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// No edge is taken.
    Keep,
    /// A path grows from the first cell to the second, which was bare.
    Move(u8, u8),
    /// A new path has these two ends.
    Insert(u8, u8),
    /// These two ends are connected.
    Join(u8, u8),
    /// Two parallel edges form a cycle by themselves.
    Loop,
}

/// One way to take a step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transition {
    pub to: Pattern,
    pub effect: Effect,
    /// The choices taken, one bit each.
    pub taken: u64,
}

impl Transition {
    /// The positions of its effect's two cells, among the ends before it or after it.
    pub fn positions(&self, from: Pattern) -> [u8; 2] {
        let position = |pattern: Pattern, slot: u8| pattern.ends_below(slot.into()) as u8;
        match self.effect {
            Effect::Keep | Effect::Loop => [0, 0],
            Effect::Move(a, b) => [position(from, a), position(self.to, b)],
            Effect::Insert(a, b) => [position(self.to, a), position(self.to, b)],
            Effect::Join(a, b) => [position(from, a), position(from, b)],
        }
    }
}

impl Step {
    /// The step that decides a plain edge between two slots.
    pub fn edge(slots: [u8; 2]) -> Self {
        let choices = slots.map(|slot| Choice { slot, forced: false, odd: false, score: 0 }).into();
        Self { decides: Decides::Edge, slot: slots[0], choices, first: false }
    }

    /// Visits each set of `edges` choices, up to two, that includes the forced ones.
    pub fn selections(&self, edges: u8, mut visit: impl FnMut(u64, &[Choice])) {
        let mut forced = 0;
        for (i, choice) in self.choices.iter().enumerate() {
            forced |= u64::from(choice.forced) << i;
        }
        let mut offer = |taken: u64, chosen: &[Choice]| {
            if forced & !taken == 0 {
                visit(taken, chosen);
            }
        };
        if edges == 0 {
            return offer(0, &[]);
        }
        for (i, &a) in self.choices.iter().enumerate() {
            if edges == 1 {
                offer(1 << i, &[a]);
                continue;
            }
            for (j, &b) in self.choices.iter().enumerate().skip(i + 1) {
                offer(1 << i | 1 << j, &[a, b]);
            }
        }
    }

    /// The slots that it touches.
    pub fn touched(&self) -> Pattern {
        let slots = self.choices.iter().map(|choice| choice.slot).chain([self.slot]);
        Pattern::mask(slots.map(usize::from)) | Pattern::TAG
    }

    /// Visits every way to take this step from a pattern, as far as the degrees can tell.
    pub fn transitions(&self, from: Pattern, mut visit: impl FnMut(Transition)) {
        let is_end = |choice: Choice| from.degree(choice.slot.into()) == 1;
        let degree = from.degree(self.slot.into());
        // What is left of the pattern, and how many choices are taken in each way to go on.
        let (rest, ways): (Pattern, &[u8]) = match self.decides {
            Decides::OptionalCell if degree == 0 => (from, &[0, 2]),
            Decides::Cell | Decides::OptionalCell => {
                (from.with(self.slot.into(), 0), &[2 - degree])
            }
            Decides::Edge => (from, &[0, 2]),
            Decides::SharedEdge => (from, &[0, 0, 2]),
        };
        let mut take = |taken, chosen: &[Choice]| {
            let mut to = rest;
            for choice in chosen {
                match to.degree(choice.slot.into()) {
                    2 => return,
                    degree => to = to.with(choice.slot.into(), degree + 1),
                }
                to.0 ^= if choice.odd { Pattern::TAG.0 } else { 0 };
            }
            let effect = match *chosen {
                [a] if is_end(a) => Effect::Join(self.slot, a.slot),
                [a] => Effect::Move(self.slot, a.slot),
                [a, b] if a.slot == self.slot && b.slot == self.slot => Effect::Keep,
                [a, b] if a.slot == b.slot => Effect::Loop,
                [a, b] => match (is_end(a), is_end(b)) {
                    (true, true) => Effect::Join(a.slot, b.slot),
                    (true, false) => Effect::Move(a.slot, b.slot),
                    (false, true) => Effect::Move(b.slot, a.slot),
                    (false, false) => Effect::Insert(a.slot, b.slot),
                },
                _ => Effect::Keep,
            };
            visit(Transition { to, effect, taken });
        };
        for &edges in ways {
            self.selections(edges, &mut take);
        }
    }

    /// Whether an effect can be part of a single tour, when the frontier has `ends` or has none.
    pub fn keeps_one_tour(&self, effect: Effect, ends: bool) -> bool {
        match effect {
            Effect::Loop => self.first,
            Effect::Insert(..) => self.first || ends,
            _ => true,
        }
    }
}
