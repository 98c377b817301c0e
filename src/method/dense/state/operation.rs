//! The linear maps that carry one block of counts to another.
//!
//! Each has an index table that depends only on the number of pairs and two positions. Tables for
//! large blocks would fill gigabytes, and are never built: a large block is a row of smaller ones,
//! and an operation [restricted](restrict) to one of them is a sum of operations on smaller blocks.

use super::matching::{self, link, rank, renumber, size};
use super::pattern::Effect;

/// What happens to the matching. Positions count the ends in frontier order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    /// Nothing.
    Copy,
    /// The end at the first position of the source goes to the second position of the destination.
    Move(u8, u8),
    /// A new pair appears at these two positions of the destination, the lower first.
    Insert(u8, u8),
    /// The pair at these two positions of the source vanishes; matchings without it are dropped.
    Delete(u8, u8),
    /// These two ends of the source are connected, so that their partners become a pair.
    /// Matchings in which they are partners are dropped: a cycle would close too soon.
    Join(u8, u8),
    /// The transpose of a join: each matching of the destination gets the count of what it becomes
    /// when these two of its ends are connected.
    Split(u8, u8),
}

/// One summand of a block: an operation on the block that starts at `source`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BlockTerm {
    pub operation: Operation,
    pub source: usize,
}

/// The position of `x` once the end at `gone` is removed.
#[inline]
fn without(x: u8, gone: u8) -> u8 {
    x - u8::from(x > gone)
}

/// The position of `x` once an end is put in at `new`.
#[inline]
fn with(x: u8, new: u8) -> u8 {
    x + u8::from(x >= new)
}

impl Operation {
    /// What an effect does to a matching in which its two cells have these positions.
    #[inline]
    pub fn of(effect: Effect, [i, j]: [u8; 2]) -> Self {
        match effect {
            Effect::Keep | Effect::Loop => Self::Copy,
            Effect::Move(..) => Self::moving(i, j),
            Effect::Insert(..) => Self::Insert(i.min(j), i.max(j)),
            Effect::Join(..) => Self::Join(i.min(j), i.max(j)),
        }
    }

    #[inline]
    fn moving(from: u8, to: u8) -> Self {
        if from == to { Self::Copy } else { Self::Move(from, to) }
    }

    #[inline]
    fn deleting(a: u8, b: u8) -> Self {
        Self::Delete(a.min(b), a.max(b))
    }

    /// The map with the transposed matrix.
    #[inline]
    pub fn transposed(self) -> Self {
        match self {
            Self::Copy => Self::Copy,
            Self::Move(from, to) => Self::Move(to, from),
            Self::Insert(i, j) => Self::Delete(i, j),
            Self::Delete(i, j) => Self::Insert(i, j),
            Self::Join(i, j) => Self::Split(i, j),
            Self::Split(i, j) => Self::Join(i, j),
        }
    }

    /// Whether its source is the smaller block, so that some of the destination gets nothing.
    #[inline]
    pub fn adds_a_pair(self) -> bool {
        matches!(self, Self::Insert(..) | Self::Split(..))
    }

    /// The pairs of the source, for a destination of this many.
    #[inline]
    pub fn source_pairs(self, pairs: usize) -> usize {
        match self {
            Self::Copy | Self::Move(..) => pairs,
            Self::Insert(..) | Self::Split(..) => pairs - 1,
            Self::Delete(..) | Self::Join(..) => pairs + 1,
        }
    }

    /// The index table, for a destination of this many pairs. It holds the sources of each
    /// destination, 2k each for a join. An operation that adds a pair has the table of its transpose.
    pub fn table(self, pairs: usize) -> Vec<usize> {
        let mut table = Vec::new();
        let ends = 2 * pairs;
        let around = |i: u8, j: u8| move |x: usize| usize::from(with(with(x as u8, i), j));
        match self {
            Self::Copy => table.extend(0..size(pairs)),
            Self::Move(from, to) => matching::for_each(pairs, &mut |matching| {
                let origin = |x: u8| if x == to { from } else { with(without(x, to), from) };
                table.push(rank(pairs, &renumber(matching, ends, |x| origin(x as u8).into())));
            }),
            Self::Insert(..) | Self::Split(..) => return self.transposed().table(pairs - 1),
            Self::Delete(i, j) => matching::for_each(pairs, &mut |matching| {
                let mut source = renumber(matching, ends, around(i, j));
                link(&mut source, i.into(), j.into());
                table.push(rank(pairs + 1, &source));
            }),
            Self::Join(i, j) => matching::for_each(pairs, &mut |matching| {
                let joined = renumber(matching, ends, around(i, j));
                for end in (0..ends).map(around(i, j)) {
                    let mut source = joined;
                    link(&mut source, i.into(), end);
                    link(&mut source, j.into(), joined[end].into());
                    table.push(rank(pairs + 1, &source));
                }
            }),
        }
        table
    }
}

/// Appends the terms that `term` contributes to one part of a destination with `pairs >= 2` pairs:
/// the matchings in which the last end is paired with end `partner`.
pub(crate) fn restrict(term: BlockTerm, pairs: usize, partner: u8, parts: &mut Vec<BlockTerm>) {
    use Operation::{Copy, Delete, Insert, Join, Move, Split};
    // q is the last end's partner in the destination, and y is that same end in the source.
    let q = partner;
    let last = 2 * pairs as u8 - 1;
    // The part of a source of `of` pairs whose last end is paired with `digit`.
    let part = |of: usize, digit: u8| term.source + usize::from(digit) * size(of - 1);
    let mut push = |operation, source| parts.push(BlockTerm { operation, source });
    match term.operation {
        Copy => push(Copy, part(pairs, q)),
        Move(from, to) if to == last => push(Operation::deleting(from, with(q, from)), term.source),
        // The source's last end moves away, so the two leading digits change places.
        Move(from, to) if from == last && q == to => push(Copy, part(pairs, last - 1)),
        Move(from, to) if from == last => {
            let y = without(q, to);
            for r in (0..last - 1).filter(|&r| r != y) {
                let a = without(to, q);
                let b = without(with(r, to), q);
                let source = part(pairs, r) + usize::from(without(y, r)) * size(pairs - 2);
                push(Insert(a.min(b), a.max(b)), source);
            }
        }
        Move(from, to) if q == to => push(Copy, part(pairs, from)),
        Move(from, to) => {
            let y = with(without(q, to), from);
            push(Operation::moving(without(from, y), without(to, q)), part(pairs, y));
        }
        Insert(i, j) if j == last && q == i => push(Copy, term.source),
        Insert(i, j) if j == last || q == i || q == j => {}
        Insert(i, j) => {
            push(Insert(without(i, q), without(j, q)), part(pairs - 1, without(without(q, j), i)))
        }
        Delete(i, j) if j == last + 2 => {
            push(Copy, part(pairs + 1, i) + usize::from(q) * size(pairs - 1))
        }
        Delete(i, j) => {
            let y = with(with(q, i), j);
            push(Delete(without(i, y), without(j, y)), part(pairs + 1, y));
        }
        // Joining i to the last end moves i to wherever the last end's partner r is.
        Join(i, j) if j == last + 2 => {
            for r in (0..j).filter(|&r| r != i) {
                let operation = Operation::moving(without(i, r), without(r, i));
                restrict(BlockTerm { operation, source: part(pairs + 1, r) }, pairs, q, parts);
            }
        }
        // The last end reaches y directly, or through the two ends that are joined.
        Join(i, j) => {
            let y = with(with(q, i), j);
            push(Join(without(i, y), without(j, y)), part(pairs + 1, y));
            push(Operation::deleting(j - 1, without(y, i)), part(pairs + 1, i));
            push(Operation::deleting(i, without(y, j)), part(pairs + 1, j));
        }
        // If one of the two ends is the last or its partner, joining them only moves the other.
        Split(i, j) if j == last && q == i => {}
        Split(i, j) if j == last => {
            push(Operation::moving(without(q, i), without(i, q)), term.source)
        }
        Split(i, j) if q == i => push(Operation::moving(last - 2, j - 1), term.source),
        Split(i, j) if q == j => push(Operation::moving(last - 2, i), term.source),
        Split(i, j) => {
            push(Split(without(i, q), without(j, q)), part(pairs - 1, without(without(q, j), i)))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The term as a list of (destination, source), from its plain table.
    fn entries(term: BlockTerm, pairs: usize, start: usize) -> Vec<(usize, usize)> {
        let table = term.operation.table(pairs).into_iter().enumerate();
        let entries = table.map(|(x, y)| match term.operation {
            Operation::Insert(..) => (y, x),
            Operation::Join(..) => (x / (2 * pairs), y),
            Operation::Split(..) => (y, x / (2 * (pairs - 1))),
            _ => (x, y),
        });
        entries.map(|(to, from)| (start + to, term.source + from)).collect()
    }

    #[test]
    fn every_operation_is_the_sum_of_its_restrictions() {
        for pairs in 2..=4 {
            let ends = 2 * pairs as u8;
            let mut operations = vec![Operation::Copy];
            for (i, j) in (0..ends + 2).flat_map(|j| (0..j).map(move |i| (i, j))) {
                operations.extend([Operation::Delete(i, j), Operation::Join(i, j)]);
                if j < ends {
                    operations.extend([
                        Operation::Move(i, j),
                        Operation::Move(j, i),
                        Operation::Insert(i, j),
                        Operation::Split(i, j),
                    ]);
                }
            }
            for operation in operations {
                let term = BlockTerm { operation, source: 7 };
                let mut strided = Vec::new();
                for partner in 0..ends - 1 {
                    let mut parts = Vec::new();
                    restrict(term, pairs, partner, &mut parts);
                    let start = usize::from(partner) * size(pairs - 1);
                    strided
                        .extend(parts.into_iter().flat_map(|part| entries(part, pairs - 1, start)));
                }
                let mut plain = entries(term, pairs, 0);
                plain.sort_unstable();
                strided.sort_unstable();
                assert_eq!(strided, plain, "{operation:?} into {pairs} pairs");
            }
        }
    }
}
