//! Each [`Obstacle`] in words that name its cells, and the theorems on the knight's rectangles.

use super::posed::Posed;
use super::{NoTour, Tours};
use crate::count::lower::obstacle::{Obstacle, on_chequers, on_graph, rules_out};
use crate::count::question::Kind;
use crate::{Board, Cell, Piece, Subject, Wrap};

impl Tours {
    /// Why there is none, if a short argument or what is known of a knight's rectangles shows it.
    pub(super) fn ruled_out(&self) -> Option<NoTour> {
        on_rectangle(self).map(|reason| self.none(reason)).or_else(|| self.obstacle())
    }
}

fn kind(closed: bool) -> Kind {
    if closed { Kind::Closed } else { Kind::Open }
}

/// The board, if it is a flat rectangle for the knight alone.
pub(super) fn knights_rectangle(subject: &Subject) -> Option<&Board> {
    let Subject::Board(board) = subject else { return None };
    let is_plain = !board.has_holes() && board.wrap() == Wrap::None;
    (is_plain && *board.piece() == Piece::knight()).then_some(board)
}

/// Why the knight has no such tour on a flat rectangle. It takes constant time.
pub(super) fn on_rectangle(tours: &Tours) -> Option<String> {
    let subject = &tours.subject;
    let board = knights_rectangle(subject.plain()).filter(|_| !tours.are_paths())?;
    let ends = tours.prefix.first().into_iter().chain(&tours.end).filter(|_| !tours.closed);
    for_knight(board, tours.closed, &ends.map(|&end| subject.cell(end)).collect::<Vec<_>>())
}

/// The same for the rectangle around any board. Without given ends the list of reasons is
/// complete, by Schwenk's theorem for closed tours and by that of Conrad et al. for open ones.
pub(super) fn for_knight(board: &Board, closed: bool, ends: &[Cell]) -> Option<String> {
    let (rows, cols) = (board.rows(), board.cols());
    let in_colours = on_chequers(&Board::new(rows, cols).ok()?, kind(closed), ends);
    let is_inner = |cell: &&Cell| {
        (rows == 4 && matches!(cell.row, 1 | 2)) || (cols == 4 && matches!(cell.col, 1 | 2))
    };
    const FOUR_LINES: &str = "would alternate between the two outer and the two inner lines, \
                              and so visit outer cells of one colour only";
    let reason = match (rows.min(cols), rows.max(cols)) {
        (1, 1) if !closed => return None,
        (1, _) => "the knight has no move",
        (2, _) => "on a board two cells wide the knight cannot reach every cell",
        (3, 3) => "the knight cannot reach the centre",
        _ if closed && in_colours.is_some() => {
            "every move changes colour, and the number of cells is odd"
        }
        (4, _) | (_, 4) if closed => return Some(format!("a closed tour {FOUR_LINES}")),
        (3, 6 | 8) if closed => "it is one of the exceptions in Schwenk's theorem",
        (3, 5 | 6) | (4, 4) => "it is one of the boards that are too small for any tour",
        _ => {
            return match (ends.iter().find(is_inner), in_colours) {
                (Some(end), _) => Some(format!("a tour with an end at {end} {FOUR_LINES}")),
                (_, Some(Obstacle::RareEnd(end))) => Some(format!(
                    "every move changes colour and the corners' colour has one cell more, \
                     so both ends have that colour; {end} has the other"
                )),
                (_, Some(Obstacle::LikeEnds([a, b]))) => Some(format!(
                    "every move changes colour and the number of cells is even, \
                     so the ends differ in colour; {a} and {b} do not"
                )),
                _ => None,
            };
        }
    };
    Some(reason.into())
}

/// Why any graph has no such tour. It takes linear time.
pub(super) fn in_graph(posed: &Posed) -> Option<String> {
    let graph = &*posed.graph;
    let closed = posed.tours.closed;
    if posed.tours.subject.is_digraph() {
        return rules_out(posed.tours.subject(), &posed.tours.question).map(String::from);
    }
    let n = graph.vertex_count();
    let (_, nouns) = posed.tours.subject.nouns();
    if closed && n < 3 {
        return Some(format!("a closed tour needs at least 3 {nouns}"));
    }
    let demand = posed.plain_demand();
    let dead_ends = (0..n).filter(|&v| graph.neighbours(v).len() == 1);
    let given = demand.prefix.first().into_iter().chain(&demand.end).copied();
    let mut ends: Vec<usize> = dead_ends.chain(given).filter(|_| !closed).collect();
    ends.sort_unstable();
    ends.dedup();
    let name = |vertex| posed.name(vertex);
    let misfit = match on_graph(graph, kind(closed), &ends)? {
        Obstacle::CutOff(v) => {
            return Some(format!("no moves lead from {} to {}", name(0), name(v)));
        }
        Obstacle::DeadEnd(v) => return Some(format!("{} has only one neighbour", name(v))),
        Obstacle::ThreeEnds(ends) => {
            let [a, b, c] = ends.map(name);
            return Some(format!("it would have to end at {a}, at {b} and at {c}"));
        }
        Obstacle::LikeEnds([a, b]) => {
            format!(", so its ends cannot be {} and {}, of one colour", name(a), name(b))
        }
        Obstacle::RareEnd(v) => format!(", so it cannot end at {}, of the rarer colour", name(v)),
        Obstacle::Excess | Obstacle::OddLength | Obstacle::PathLength => String::new(),
    };
    let dark = graph.two_colouring()?.into_iter().filter(|&dark| dark).count();
    let light = n - dark;
    Some(format!(
        "a tour alternates between two colours, which have {light} and {dark} {nouns}{misfit}"
    ))
}
