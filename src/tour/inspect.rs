//! What there is to say about a tour on a board: its symmetries, crossings, turns, angles and sums.

use super::{Tour, symmetry};
use crate::board::Motion;
use crate::board::segment::{Angle, Segment, cross};
use crate::{Cell, Wrap};
use std::collections::BTreeMap;

/// The facts about one tour of a board. The sums are of its move numbers, counted from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inspection {
    /// The motions, other than the identity, that map its set of moves to itself: `half-turn`,
    /// `quarter-turn`, `flip-rows`, `flip-cols`, `flip-diagonal` or `flip-antidiagonal`.
    pub symmetries: Vec<&'static str>,
    /// The pairs of moves that cross; unknown on a wrapped board, where a move may have two routes.
    pub crossings: Option<u64>,
    /// The cells at which its direction changes; unknown on a wrapped board.
    pub turns: Option<u64>,
    /// For each angle, to the nearest degree, the cells whose two moves make it. 180 is straight on.
    /// They are unknown on a wrapped board.
    pub angles: Option<BTreeMap<u32, u64>>,
    /// From the top.
    pub row_sums: Vec<u64>,
    /// From the left.
    pub column_sums: Vec<u64>,
    /// From the top left and from the top right, if the board is a square.
    pub diagonal_sums: Option<[u64; 2]>,
}

impl Inspection {
    /// Whether the rows have one sum and the columns have one.
    pub fn is_semimagic(&self) -> bool {
        let level = |sums: &[u64]| sums.windows(2).all(|pair| pair[0] == pair[1]);
        level(&self.row_sums) && level(&self.column_sums)
    }

    /// Whether it is a semimagic square whose diagonals have that sum too.
    pub fn is_magic(&self) -> bool {
        let fits = |sums: [u64; 2]| sums.iter().all(|sum| self.row_sums.first() == Some(sum));
        self.is_semimagic() && self.diagonal_sums.is_some_and(fits)
    }
}

impl Tour {
    /// Its symmetries, crossings, turns, angles and sums. A tour of a graph has none. The
    /// [reader](crate::format::tour) has an example.
    pub fn inspect(&self) -> Option<Inspection> {
        let subject = self.numbered();
        let board = subject.board()?;
        let numbers = self.numbers();
        let (rows, cols) = (board.rows(), board.cols());
        let number = |row, col| u64::from(numbers[subject.site(Cell::new(row, col)) as usize]);
        let diagonal =
            |col: &dyn Fn(usize) -> usize| (0..rows).map(|row| number(row, col(row))).sum();
        let equality = symmetry::Equality { closed: self.is_closed(), directed: false };
        let fixing = equality.fixing(subject, &symmetry::proper(subject), self.sites());
        let is_flat = board.wrap() == Wrap::None;
        Some(Inspection {
            symmetries: fixing.iter().filter_map(|map| name(map.motion)).collect(),
            crossings: is_flat.then(|| {
                let mut count = 0;
                crossings(self, &mut |_, _| count += 1);
                count
            }),
            turns: is_flat.then(|| angles(self).filter(|angle| angle.is_turn()).count() as u64),
            angles: is_flat.then(|| by_degrees(angles(self))),
            row_sums: (0..rows).map(|row| (0..cols).map(|col| number(row, col)).sum()).collect(),
            column_sums: (0..cols).map(|col| (0..rows).map(|row| number(row, col)).sum()).collect(),
            diagonal_sums: (rows == cols)
                .then(|| [diagonal(&|row| row), diagonal(&|row| cols - 1 - row)]),
        })
    }
}

/// The two quarter turns go together, so only one of them is named.
fn name(Motion { transpose, flip_rows, flip_cols }: Motion) -> Option<&'static str> {
    match (transpose, flip_rows, flip_cols) {
        (false, true, true) => Some("half-turn"),
        (false, true, false) => Some("flip-rows"),
        (false, false, true) => Some("flip-cols"),
        (true, false, true) => Some("quarter-turn"),
        (true, false, false) => Some("flip-diagonal"),
        (true, true, true) => Some("flip-antidiagonal"),
        (false, false, false) | (true, true, false) => None,
    }
}

/// The ends of an open tour have no angle.
fn angles(tour: &Tour) -> impl Iterator<Item = Angle> {
    tour.wedges().map(|wedge| Angle::at(wedge.map(|site| tour.numbered().cell(site))))
}

fn by_degrees(angles: impl Iterator<Item = Angle>) -> BTreeMap<u32, u64> {
    // A piece makes few angles, so they are counted before they are measured.
    let mut exact = BTreeMap::new();
    for angle in angles {
        *exact.entry(angle).or_insert(0) += 1;
    }
    let mut counts = BTreeMap::new();
    for (angle, count) in exact {
        *counts.entry(angle.degrees()).or_insert(0) += count;
    }
    counts
}

/// Hands `each` the pairs of moves that cross. It tries each move against the later ones that begin
/// within the piece's reach of it.
pub(super) fn crossings(tour: &Tour, each: &mut dyn FnMut(Segment, Segment)) {
    let subject = tour.numbered();
    let Some(board) = subject.board() else { return };
    let numbers = tour.numbers();
    let sites = tour.sites();
    let reach = board.moves().iter().map(|step| step.0.unsigned_abs()).max().unwrap_or(0);
    let near = |a: usize, b: usize, side: usize| {
        (a.min(b) + 1).saturating_sub(reach)..(a.max(b) + reach).min(side)
    };
    let last = sites.len() - usize::from(!tour.is_closed());
    for (at, (from, to)) in tour.moves().enumerate() {
        let (from, to) = (subject.cell(from), subject.cell(to));
        for col in near(from.col, to.col, board.cols()) {
            for cell in near(from.row, to.row, board.rows()).map(|row| Cell::new(row, col)) {
                let number = numbers[subject.site(cell) as usize] as usize;
                if (at + 2..=last).contains(&number) {
                    let next = subject.cell(*sites.get(number).unwrap_or(&sites[0]));
                    if cross([from, to], [cell, next]) {
                        each([from, to], [cell, next]);
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tour::Tours;
    use crate::{Board, Options, Question};

    #[test]
    fn a_turn_is_any_change_of_direction() {
        let turns = |size: &str, piece: &str, cells: &[(usize, usize)]| {
            let board = size.parse::<Board>().unwrap().with_piece(piece.parse().unwrap());
            let tour = Tour::new(board, cells.iter().map(|&(row, col)| Cell::new(row, col)));
            let tour = tour.unwrap().unwrap();
            [tour.clone(), tour.opened().unwrap()]
                .map(|tour| tour.inspect().unwrap().turns.unwrap())
        };
        let ring = [(0, 0), (0, 1), (0, 2), (1, 2), (1, 1), (1, 0)];
        assert_eq!(turns("2x3", "wazir", &ring), [4, 2]);
        // Onward by a longer move is no turn, and straight back is one.
        assert_eq!(turns("1x4", "0,1+0,2", &[(0, 0), (0, 1), (0, 3), (0, 2)]), [2, 1]);
        assert_eq!(turns("1x1", "wazir", &[(0, 0)]), [0, 0]);
    }

    #[test]
    fn crossings_agree_with_trying_every_pair() {
        for (size, piece) in
            [("10x10", "giraffe"), ("7x8", "knight"), ("5x4", "king"), ("6x5", "0,1+0,3+2,2")]
        {
            let board = size.parse::<Board>().unwrap().with_piece(piece.parse().unwrap());
            for question in [Question::open(), Question::closed()] {
                let tours = Tours::new(&board, &question).unwrap();
                let tour = tours.find(&Options::default()).unwrap().unwrap();
                let cell = |site| tour.numbered().cell(site);
                let moves: Vec<_> = tour.moves().map(|(a, b)| [cell(a), cell(b)]).collect();
                let pairs = moves.iter().flat_map(|&a| moves.iter().filter(move |&&b| cross(a, b)));
                assert_eq!(
                    tour.inspect().unwrap().crossings,
                    Some(pairs.count() as u64 / 2),
                    "{piece}"
                );
            }
        }
    }
}
