//! A move as the straight segment between the centres of two cells.

use super::Cell;

pub(crate) type Segment = [Cell; 2];

/// So many rows down, and so many columns to the right.
type Vector = [i64; 2];

fn vector([from, to]: Segment) -> Vector {
    [to.row as i64 - from.row as i64, to.col as i64 - from.col as i64]
}

fn determinant(a: Vector, b: Vector) -> i64 {
    a[0] * b[1] - a[1] * b[0]
}

/// On which side of a segment's line a cell lies: -1, 1, or 0 for on it.
fn side(segment: Segment, cell: Cell) -> i64 {
    determinant(vector(segment), vector([segment[0], cell])).signum()
}

/// Whether two moves pass through each other, at a point that is inside both.
pub(crate) fn cross(first: Segment, second: Segment) -> bool {
    let parts = |line: Segment, [c, d]: Segment| side(line, c) * side(line, d) < 0;
    parts(first, second) && parts(second, first)
}

/// The row and the column at which two moves cross, and their denominator, which is positive.
pub(crate) fn meeting(first: Segment, second: Segment) -> (Vector, i64) {
    let along = vector(first);
    let whole = determinant(along, vector(second)).abs();
    let part = determinant(vector([first[0], second[0]]), vector(second)).abs();
    let start = [first[0].row as i64, first[0].col as i64];
    ([0, 1].map(|axis| start[axis] * whole + along[axis] * part), whole)
}

/// The angle between the two moves of a cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Angle {
    /// Its sine and its cosine, both times the lengths of the moves.
    sine: i64,
    cosine: i64,
}

impl Angle {
    /// The angle at the second of three cells.
    pub fn at([from, cell, to]: [Cell; 3]) -> Self {
        Self::between(vector([cell, from]), vector([cell, to]))
    }

    pub fn between(a: Vector, b: Vector) -> Self {
        Self { sine: determinant(a, b).abs(), cosine: a[0] * b[0] + a[1] * b[1] }
    }

    /// To the nearest degree. No angle between two moves lies halfway.
    pub fn degrees(self) -> u32 {
        (self.sine as f64).atan2(self.cosine as f64).to_degrees().round() as u32
    }

    /// Whether the direction changes, which it does at any angle but 180°.
    pub fn is_turn(self) -> bool {
        self.sine != 0 || self.cosine > 0
    }

    pub fn is_acute(self) -> bool {
        self.cosine > 0
    }

    pub fn is_obtuse(self) -> bool {
        self.cosine < 0
    }
}

/// Whether the move `made` shares a point with another, apart from its own end if the other
/// begins or ends there too.
pub(crate) fn bars(made @ [a, b]: Segment, other: Segment) -> bool {
    let lies_on = |cell: Cell, segment @ [p, q]: Segment| {
        side(segment, cell) == 0 && (p.min(q)..=p.max(q)).contains(&cell)
    };
    cross(made, other)
        || lies_on(a, other)
        || (!other.contains(&b) && lies_on(b, other))
        || other.into_iter().any(|end| end != b && lies_on(end, made))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_that_only_touch_do_not_cross() {
        let cells = |ends: [(usize, usize); 2]| ends.map(|(row, col)| Cell::new(row, col));
        let cross = |first, second| cross(cells(first), cells(second));
        assert!(cross([(0, 0), (1, 2)], [(0, 1), (2, 0)]));
        assert!(!cross([(0, 0), (1, 2)], [(1, 2), (2, 0)]));
        assert!(!cross([(0, 0), (0, 2)], [(0, 1), (1, 1)]));
        assert!(!cross([(0, 0), (0, 2)], [(0, 1), (0, 3)]));
    }
}
