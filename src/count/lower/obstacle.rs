//! Short proofs that there is nothing to count or to find.
//!
//! If every move changes colour, a cycle has as many cells of one colour as of the other, and a
//! path has at most one more, of the colour of both its ends.

use crate::count::question::Kind;
use crate::graph::colour::colours;
use crate::problem::Lengths;
use crate::{Board, Cell, Graph, Place, Question, Subject, Wrap};

/// A larger board is judged by its chequering alone, without building its graph.
const LARGEST_GRAPH: u128 = 10_000;

/// Why there is no tour. It names vertices or cells, whichever it was asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle<At> {
    /// No moves lead here from the first vertex.
    CutOff(At),
    /// A closed tour cannot pass here.
    DeadEnd(At),
    /// An open tour would have to end at each of them.
    ThreeEnds([At; 3]),
    /// One colour outnumbers the other by too many.
    Excess,
    /// An end has the colour of which there is one cell fewer.
    RareEnd(At),
    /// The colours are equally many, and these ends are alike.
    LikeEnds([At; 2]),
    /// Every move changes colour, and the length of the cycles is odd.
    OddLength,
    /// Every move changes colour, and the length of the paths does not suit their ends.
    PathLength,
}

impl<At> Obstacle<At> {
    /// Completes "the count is 0 because ...".
    fn words(self, kind: Kind) -> &'static str {
        match self {
            Self::CutOff(_) => "the graph is not connected",
            Self::DeadEnd(_) => "a vertex has fewer than two neighbours",
            Self::ThreeEnds(_) => "three vertices have one neighbour each",
            Self::Excess if kind == Kind::Open => {
                "every move changes colour, and one colour outnumbers the other by more than one"
            }
            Self::Excess => {
                "every move changes colour, and there is more of one colour than of the other"
            }
            Self::RareEnd(_) | Self::LikeEnds(_) => {
                "every move changes colour, and no tour has ends of the colours given"
            }
            Self::OddLength => "every move changes colour, so no cycle has an odd length",
            Self::PathLength => {
                "every move changes colour, so no path of that length joins those ends"
            }
        }
    }
}

/// Why the count is 0, in words, if an obstacle shows it.
pub(crate) fn rules_out(subject: &Subject, question: &Question) -> Option<&'static str> {
    if let Some(why) = by_length(subject, question.kind) {
        return Some(why);
    }
    let question = &question.simplified(subject);
    let by_graph = |graph: &Graph, vertex: &dyn Fn(Place) -> Option<usize>| {
        let ends: Vec<_> = question.ends().filter_map(vertex).collect();
        Some(on_graph(graph, question.kind, &ends)?.words(question.kind))
    };
    match subject {
        // Two opposite arcs make a cycle, though each vertex has one neighbour.
        Subject::Graph(_) if subject.is_digraph() && subject.size() == 2 => None,
        Subject::Graph(graph) => by_graph(graph, &Place::vertex),
        Subject::Board(board) => by_chequering(board, question).or_else(|| {
            let graph = (board.cell_count() <= LARGEST_GRAPH).then(|| board.graph())?.ok()?;
            by_graph(&graph, &|place| {
                let cell = place.on(board)?;
                board.cells().position(|other| other == cell)
            })
        }),
    }
}

/// The same, if it also holds for the first columns of the subject, however many they are.
pub(crate) fn rules_out_shorter(subject: &Subject, question: &Question) -> Option<&'static str> {
    // A shorter band is no part of a longer one.
    let is_band = matches!(subject, Subject::Board(board) if board.wrap().cols());
    match question.kind {
        Kind::Cycles(Some(lengths))
            if !is_band && is_one_odd(lengths) && (lengths.most as u128) < subject.size() =>
        {
            rules_out(subject, question)
        }
        kind => by_length(subject, kind),
    }
}

/// An obstacle to the length of a cycle or a path that takes no time to see.
fn by_length(subject: &Subject, kind: Kind) -> Option<&'static str> {
    let lengths = kind.lengths()?;
    let is_too_long = lengths.least as u128 > subject.size();
    match subject {
        Subject::Board(_) if is_too_long => Some("there are too few cells for that length"),
        Subject::Graph(_) if is_too_long => Some("there are too few vertices for that length"),
        Subject::Board(board) if !kind.has_ends() && is_one_odd(lengths) && is_striped(board) => {
            Some(Obstacle::<()>::OddLength.words(kind))
        }
        _ => None,
    }
}

fn is_one_odd(lengths: Lengths) -> bool {
    lengths.only().is_some_and(|length| length % 2 == 1)
}

/// Whether every move changes colour once a flat board is coloured by rows, by columns or like a
/// chessboard, in bands of some width 2^k. That holds for any single leap, such as the camel's.
fn is_striped(board: &Board) -> bool {
    if board.wrap() != Wrap::None || board.piece().rides() {
        return false;
    }
    let moves = board.moves();
    let k = moves.iter().map(|(down, right)| (down | right).trailing_zeros()).min().unwrap_or(0);
    let all_odd = |weights: (isize, isize)| {
        moves.iter().all(|(down, right)| ((down >> k & weights.0) ^ (right >> k & weights.1)) == 1)
    };
    [(1, 0), (0, 1), (1, 1)].into_iter().any(all_odd)
}

/// The same as [`rules_out`], by [`on_chequers`] alone.
pub(crate) fn by_chequering(board: &Board, question: &Question) -> Option<&'static str> {
    let ends: Vec<_> = question.ends().filter_map(|place| place.on(board)).collect();
    Some(on_chequers(board, question.kind, &ends)?.words(question.kind))
}

/// An obstacle in the colours of a chessboard. It takes no time on a full board.
pub(crate) fn on_chequers(board: &Board, kind: Kind, ends: &[Cell]) -> Option<Obstacle<Cell>> {
    if !board.is_chequered() {
        return None;
    }
    let colour = |cell: Cell| if cell.row % 2 == cell.col % 2 { 1 } else { -1 };
    let excess = if board.has_holes() {
        board.cells().map(colour).sum()
    } else {
        (board.cell_count() % 2) as isize
    };
    in_colours(kind, excess, ends, colour)
}

/// An obstacle in any graph, where an open tour has to end at the `ends`. It takes linear time.
pub(crate) fn on_graph(graph: &Graph, kind: Kind, ends: &[usize]) -> Option<Obstacle<usize>> {
    let shades = graph.shades();
    let cut_off = shades.iter().position(|shade| shade.component > 0);
    let dead_ends = (0..graph.vertex_count()).filter(|&v| graph.neighbours(v).len() < 2);
    match (kind, cut_off, ends, &dead_ends.take(3).collect::<Vec<_>>()[..]) {
        (Kind::Closed | Kind::Open, Some(vertex), ..) => Some(Obstacle::CutOff(vertex)),
        (Kind::Closed, .., &[vertex, ..]) => Some(Obstacle::DeadEnd(vertex)),
        (Kind::Open, _, &[a, b, c, ..], _) | (Kind::Open, .., &[a, b, c]) => {
            Some(Obstacle::ThreeEnds([a, b, c]))
        }
        _ => {
            let colours = colours(&shades)?;
            let colour = |vertex: usize| isize::from(colours[vertex]);
            in_colours(kind, (0..colours.len()).map(colour).sum(), ends, colour)
        }
    }
}

/// With the colours as 1 and −1, `excess` is their sum over all the cells.
fn in_colours<At: Copy>(
    kind: Kind,
    excess: isize,
    ends: &[At],
    colour: impl Fn(At) -> isize,
) -> Option<Obstacle<At>> {
    match (kind, excess, ends) {
        (Kind::Paths(Some(lengths)), _, &[a, b]) => {
            ((colour(a) == colour(b)) == (lengths.only()? % 2 == 0)).then_some(Obstacle::PathLength)
        }
        (Kind::Paths(_), ..) => None,
        (Kind::Cycles(lengths), ..) => is_one_odd(lengths?).then_some(Obstacle::OddLength),
        (Kind::Open, 0, &[a, b]) if colour(a) == colour(b) => Some(Obstacle::LikeEnds([a, b])),
        (_, 0, _) => None,
        (Kind::Open, 1 | -1, _) => {
            ends.iter().find(|&&end| colour(end) != excess).map(|&end| Obstacle::RareEnd(end))
        }
        _ => Some(Obstacle::Excess),
    }
}

/// Whether counting leaves room for a tour that the automorphism `moved` maps to itself.
///
/// It would act on the tour as a reflection or, on a closed tour, as a rotation. A reflection
/// has order 2 and fixes a vertex or reverses an edge wherever its axis meets the tour: once on
/// a path and twice on a cycle. A rotation of order k fixes no vertex and advances the tour by
/// n/k moves, which in a bipartite graph decides whether it swaps the colours.
pub(crate) fn may_have_symmetry(graph: &Graph, moved: &[usize], closed: bool) -> bool {
    let n = graph.vertex_count();
    let fixed = (0..n).filter(|&v| moved[v] == v).count();
    let reversed = (0..n).filter(|&v| v < moved[v] && graph.adjacent(v, moved[v])).count();
    let order = if (0..n).all(|v| moved[moved[v]] == v) { 2 } else { 4 };
    let on_axis = if closed { 2 } else { 1 };
    let reflects = order == 2 && fixed <= on_axis && fixed + reversed >= on_axis;
    let keeps_step = |colours: Vec<bool>| (colours[0] != colours[moved[0]]) == (n / order % 2 == 1);
    let rotates = closed && fixed == 0 && graph.two_colouring().is_none_or(keeps_step);
    fixed == n || reflects || rotates
}
