//! From a statistic to the scores of a problem's edges.

use super::statistic::Statistic;
use super::weights::{Moves, Weights};
use crate::count::listing::check_room;
use crate::count::lower::{Lowered, burnside, fold};
use crate::count::part::{Part, Purpose};
use crate::count::sum::Sum;
use crate::graph::digraph::joined_arc;
use crate::problem::{Edge, Problem, Structure};
use crate::{Board, Cell, Error, Place, Question, Result, Subject};

/// The parts of a sum, with their edges scored.
pub(super) fn parts<'a>(sum: &Sum<'a>, statistic: &Statistic) -> Result<Vec<(i64, Part<'a>)>> {
    let Sum { subject, ref question, options, .. } = *sum;
    check_room(subject, &options.context)?;
    let moves = match (statistic, subject) {
        (Statistic::Steep, Subject::Board(board)) => steep_moves(board)?,
        (Statistic::Weight(weights), _) => weights.on(subject)?,
        _ => Moves::new(),
    };
    let score = |from: Place, to: Place| match (statistic, from, to) {
        (Statistic::Length, ..) => 1,
        (_, Place::Cell(a), Place::Cell(b)) => moves.get(&between(a, b)).copied().unwrap_or(0),
        _ => subject.find_move([from, to]).and_then(|it| moves.get(&it)).copied().unwrap_or(0),
    };
    let on_cells = |from: Cell, to: Cell| score(from.into(), to.into());
    let mut lowered = Vec::new();
    match subject {
        Subject::Board(board) if question.by_symmetry() => {
            check_symmetries(board, question, &moves, &score)?;
            for (weight, subgroup) in burnside::weights(board, question).subgroups {
                let folds = fold::scored(board, &subgroup, question, Some(&on_cells))?;
                lowered.extend(folds.into_iter().map(|fold| (weight, fold)));
            }
        }
        _ => {
            let mut whole = sum.parts[0].1.lowered(&options.context)?.clone();
            // An unrolled strip numbers its cells as its last board does.
            if let (Subject::Board(board), []) = (subject, &whole.cells[..]) {
                whole.cells.extend(board.cells());
            }
            lowered.push((1, whole));
        }
    }
    let whole = Part::single(subject, question, Purpose::Answer);
    let scored = |(weight, Lowered { mut problem, cells, directions }): (i64, Lowered)| {
        // A folded board has no cells, and has its scores already.
        let place = |vertex: usize| match subject {
            _ if vertex == problem.cells => None,
            Subject::Board(_) => cells.get(vertex).map(|&cell| cell.into()),
            _ => Some(Place::Vertex(vertex)),
        };
        for edge in &mut problem.edges {
            let is_arc = subject.is_digraph() && edge.v < problem.cells;
            let ends = if is_arc { joined_arc(edge.u, edge.v) } else { [edge.u, edge.v] };
            // A link joins a vertex to itself.
            let places = place(ends[0]).zip(place(ends[1])).filter(|(u, v)| u != v);
            edge.score = places.map_or(edge.score, |(u, v)| score(u, v));
        }
        if *statistic == Statistic::Cycles && problem.structure == Structure::DirectedCovers {
            problem = undirected(&problem);
        }
        (weight, whole.posed_as(Lowered { problem, cells, directions }))
    };
    Ok(lowered.into_iter().map(scored).collect())
}

/// The name of the move between two cells.
fn between(a: Cell, b: Cell) -> [Place; 2] {
    [a.min(b), a.max(b)].map(Place::Cell)
}

/// Each move with 1 if it is steep and else 0.
fn steep_moves(board: &Board) -> Result<Moves> {
    let leaps = board.moves();
    let mut moves = Moves::new();
    for (from, &leap @ (down, right)) in
        board.cells().flat_map(|from| leaps.iter().map(move |leap| (from, leap)))
    {
        let Some(to) = board.step(from, leap) else { continue };
        let steep = i32::from(down.abs() > right.abs());
        if *moves.entry(between(from, to)).or_insert(steep) != steep {
            return Err(Error::Invalid(format!(
                "`by=steep` has no meaning on {board}, where a steep leap and another both lead from \
                 {from} to {to}; say what each move counts with `by=weight`"
            )));
        }
    }
    Ok(moves)
}

/// A class has one value only if the symmetries keep the scores.
fn check_symmetries(
    board: &Board,
    question: &Question,
    moves: &Moves,
    score: &dyn Fn(Place, Place) -> i32,
) -> Result<()> {
    // An edge of a folded board scores for up to eight moves, and a tenth is a round limit.
    let most = Weights::MOST / 10;
    if moves.values().any(|&score| i64::from(score).abs() > most) {
        return Err(Error::Limit(format!(
            "with `distinct` or `symmetry` the limit of a weight is ±{most}; scale them down"
        )));
    }
    for map in question.symmetries(board).into_iter().filter(|_| question.distinct) {
        let image = |place: Place| place.on(board).map_or(place, |cell| map.apply(cell).into());
        if moves.iter().any(|(&[from, to], &own)| score(image(from), image(to)) != own) {
            return Err(Error::Invalid(format!(
                "`distinct` does not go with this `by` on {board}: a turn or a mirror changes a \
                 tour's value, so a class has none"
            )));
        }
    }
    Ok(())
}

/// Undirected covers that have the cycles of the directed ones. Each vertex becomes a path of three,
/// which every cover takes. Its one end is for arriving and the other for leaving.
fn undirected(problem: &Problem) -> Problem {
    let stays = (0..problem.cells).flat_map(|v| [(3 * v, 3 * v + 1), (3 * v + 1, 3 * v + 2)]);
    let arcs = problem.edges.iter().flat_map(|edge| [(edge.u, edge.v), (edge.v, edge.u)]);
    let moves = arcs.map(|(from, to)| (3 * from + 2, 3 * to));
    let tripled = |ends: &[usize]| ends.iter().map(|end| 3 * end).collect();
    Problem {
        cells: 3 * problem.cells,
        edges: stays.chain(moves).map(|(u, v)| Edge::new(u, v)).collect(),
        structure: Structure::Covers,
        columns: tripled(&problem.columns),
        readouts: tripled(&problem.readouts),
        ..Problem::default()
    }
}
