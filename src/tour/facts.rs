//! What there is to say about a tour on a board: its symmetries, crossings and sums.

use super::{Tour, symmetry};
use crate::board::Motion;
use crate::{Board, Cell, Wrap};

/// The facts about one tour. The sums are of its move numbers, counted from 1.
pub(crate) struct Facts {
    /// The motions, other than the identity, that map its set of moves to itself.
    pub symmetries: Vec<&'static str>,
    /// The pairs of moves that cross; unknown on a wrapped board, where a move may have two routes.
    pub crossings: Option<u64>,
    pub row_sums: Vec<u64>,
    pub column_sums: Vec<u64>,
    /// From the top left and from the top right, if the board is a square.
    pub diagonal_sums: Option<[u64; 2]>,
}

impl Facts {
    /// There are none for a tour of a graph.
    pub fn of(tour: &Tour) -> Option<Self> {
        let (ground, board, numbers) = (tour.ground(), tour.ground().board()?, tour.numbers());
        let (rows, cols) = (board.rows(), board.cols());
        let number = |row, col| u64::from(numbers[ground.site(Cell::new(row, col)) as usize]);
        let diagonal =
            |col: &dyn Fn(usize) -> usize| (0..rows).map(|row| number(row, col(row))).sum();
        let equality = symmetry::Equality { closed: tour.is_closed(), directed: false };
        let fixing = equality.fixing(ground, &symmetry::proper(ground), tour.sites());
        Some(Self {
            symmetries: fixing.iter().filter_map(|map| name(map.motion)).collect(),
            crossings: (board.wrap() == Wrap::None).then(|| crossings(tour, board, &numbers)),
            row_sums: (0..rows).map(|row| (0..cols).map(|col| number(row, col)).sum()).collect(),
            column_sums: (0..cols).map(|col| (0..rows).map(|row| number(row, col)).sum()).collect(),
            diagonal_sums: (rows == cols)
                .then(|| [diagonal(&|row| row), diagonal(&|row| cols - 1 - row)]),
        })
    }

    /// "semimagic" if the rows have one sum and the columns have one, and "magic" if it is a
    /// square whose diagonals have that sum too.
    pub fn magic(&self) -> Option<&'static str> {
        let level = |sums: &[u64]| sums.iter().all(|&sum| sum == sums[0]);
        let diagonals_too = self.diagonal_sums == Some([self.row_sums[0]; 2]);
        let word = if diagonals_too { "magic" } else { "semimagic" };
        (level(&self.row_sums) && level(&self.column_sums)).then_some(word)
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

type Segment = [(i64, i64); 2];

fn segment(from: Cell, to: Cell) -> Segment {
    [from, to].map(|cell| (cell.row as i64, cell.col as i64))
}

/// Whether two moves pass through each other, at a point that is inside both.
fn cross(first: Segment, second: Segment) -> bool {
    let parts = |[a, b]: Segment, ends: Segment| {
        let [c, d] = ends.map(|p| ((b.0 - a.0) * (p.1 - a.1) - (b.1 - a.1) * (p.0 - a.0)).signum());
        c * d < 0
    };
    parts(first, second) && parts(second, first)
}

/// Tries each move against the later ones that begin within the piece's reach of it.
fn crossings(tour: &Tour, board: &Board, numbers: &[u32]) -> u64 {
    let (ground, sites) = (tour.ground(), tour.sites());
    let reach = board.piece().moves().iter().map(|step| step.0.unsigned_abs()).max().unwrap_or(0);
    let near = |a: usize, b: usize, side: usize| {
        (a.min(b) + 1).saturating_sub(reach)..(a.max(b) + reach).min(side)
    };
    let last = sites.len() - usize::from(!tour.is_closed());
    let mut count = 0;
    for (at, (from, to)) in tour.moves().enumerate() {
        let (from, to) = (ground.cell(from), ground.cell(to));
        for col in near(from.col, to.col, board.cols()) {
            for cell in near(from.row, to.row, board.rows()).map(|row| Cell::new(row, col)) {
                let number = numbers[ground.site(cell) as usize] as usize;
                if (at + 2..=last).contains(&number) {
                    let next = ground.cell(*sites.get(number).unwrap_or(&sites[0]));
                    count += u64::from(cross(segment(from, to), segment(cell, next)));
                }
            }
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tour::{Deadline, Ground, Request, Strategy, find};

    #[test]
    fn crossings_agree_with_trying_every_pair() {
        for (size, piece) in
            [("10x10", "giraffe"), ("7x8", "knight"), ("5x4", "king"), ("6x5", "0,1+0,3+2,2")]
        {
            let subject = size.parse::<Board>().unwrap().with_piece(piece.parse().unwrap()).into();
            let ground = Ground::new(&subject).unwrap();
            for closed in [false, true] {
                let request = Request { closed, ..Request::default() };
                let tour =
                    find(&ground, &request, Strategy::Auto, &Deadline::default()).unwrap().unwrap();
                let moves: Vec<_> =
                    tour.moves().map(|(a, b)| segment(ground.cell(a), ground.cell(b))).collect();
                let pairs = moves.iter().flat_map(|&a| moves.iter().filter(move |&&b| cross(a, b)));
                assert_eq!(
                    Facts::of(&tour).unwrap().crossings,
                    Some(pairs.count() as u64 / 2),
                    "{piece}"
                );
            }
        }
    }

    #[test]
    fn moves_that_only_touch_do_not_cross() {
        assert!(cross([(0, 0), (1, 2)], [(0, 1), (2, 0)]));
        assert!(!cross([(0, 0), (1, 2)], [(1, 2), (2, 0)]));
        assert!(!cross([(0, 0), (0, 2)], [(0, 1), (1, 1)]));
        assert!(!cross([(0, 0), (0, 2)], [(0, 1), (0, 3)]));
    }
}
