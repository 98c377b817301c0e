//! From a statistic to the scores of a problem's edges, and of pairs of them.

use super::pairs;
use super::statistic::Statistic;
use super::weights::{Moves, Weights};
use crate::board::CellMap;
use crate::count::listing::check_room;
use crate::count::lower::{Lowered, burnside, fold};
use crate::count::part::{Part, Purpose};
use crate::count::sum::Sum;
use crate::graph::digraph::joined_arc;
use crate::problem::{Edge, Problem, Structure};
use crate::{Board, Cell, Error, Place, Question, Result, Subject};
use std::collections::BTreeSet;

/// A statistic on one subject.
#[derive(Debug)]
pub(crate) struct Scorer {
    statistic: Statistic,
    moves: Moves,
}

impl Scorer {
    pub fn new(statistic: &Statistic, subject: &Subject) -> Result<Self> {
        let statistic = statistic.whole().clone();
        let moves = match (&statistic, subject) {
            (Statistic::Steep, Subject::Board(board)) => steep_moves(board)?,
            (Statistic::Weight(weights), _) => weights.on(subject)?,
            _ => Moves::new(),
        };
        Ok(Self { statistic, moves })
    }

    /// What a move scores by itself.
    pub fn of_move(&self, subject: &Subject, [from, to]: [Place; 2]) -> i32 {
        let name = match (from, to) {
            _ if self.statistic == Statistic::Length => return 1,
            (Place::Cell(a), Place::Cell(b)) => Some(between(a, b)),
            _ => subject.find_move([from, to]),
        };
        name.and_then(|name| self.moves.get(&name)).copied().unwrap_or(0)
    }

    /// Scores a problem on the subject, or on its board as folded by a `group`.
    pub fn score(&self, subject: &Subject, lowered: &mut Lowered, group: &[CellMap]) -> Result<()> {
        let mut segments = Vec::new();
        for edge in 0..lowered.problem.edges.len() {
            let moves = moves_of(subject, lowered, edge, group);
            lowered.problem.edges[edge].score =
                moves.iter().map(|&ends| self.of_move(subject, ends)).sum();
            for ends in moves.into_iter().filter(|_| self.statistic.is_geometric()) {
                if let [Place::Cell(a), Place::Cell(b)] = ends {
                    segments.push(([a, b], edge));
                }
            }
        }
        match subject {
            Subject::Board(board) if self.statistic.is_geometric() => {
                pairs::score(&mut lowered.problem, &self.statistic, board, segments)
            }
            _ => Ok(()),
        }
    }

    /// A class has one value only if the symmetries keep the scores.
    pub fn check_symmetries(&self, subject: &Subject, question: &Question) -> Result<()> {
        let Subject::Board(board) = subject else { return Ok(()) };
        // An edge of a folded board scores for up to eight moves, and a tenth is a round limit.
        let most = Weights::MOST / 10;
        if self.moves.values().any(|&score| i64::from(score).abs() > most) {
            return Err(Error::Limit(format!(
                "with `distinct` or `symmetry` the limit of a weight is ±{most}; scale them down"
            )));
        }
        for map in question.symmetries(board).into_iter().filter(|_| question.distinct) {
            let image = |place: Place| place.on(board).map_or(place, |cell| map.apply(cell).into());
            if self.moves.iter().any(|(ends, &own)| self.of_move(subject, ends.map(image)) != own) {
                return Err(Error::Invalid(format!(
                    "`distinct` does not go with this `by` on {board}: a turn or a mirror changes a \
                     tour's value, so a class has none"
                )));
            }
        }
        Ok(())
    }
}

/// The moves that an edge stands for. A link of a digraph and the end of a path are none.
pub(super) fn moves_of(
    subject: &Subject,
    lowered: &Lowered,
    edge: usize,
    group: &[CellMap],
) -> Vec<[Place; 2]> {
    if let Some(first) = lowered.moves.get(edge) {
        let images = |ends: [Cell; 2]| group.iter().map(move |map| ends.map(|end| map.apply(end)));
        let orbit = first.iter().copied().flat_map(images).map(|[a, b]| [a.min(b), a.max(b)]);
        return BTreeSet::from_iter(orbit).into_iter().map(|ends| ends.map(Place::Cell)).collect();
    }
    let Edge { u, v, .. } = lowered.problem.edges[edge];
    if v == lowered.problem.cells {
        return Vec::new();
    }
    let [from, to] = if subject.is_digraph() { joined_arc(u, v) } else { [u, v] };
    let place = |vertex: usize| match subject {
        Subject::Board(_) => Place::Cell(lowered.cells[vertex]),
        Subject::Graph(_) => Place::Vertex(vertex),
    };
    Vec::from_iter((from != to).then(|| [place(from), place(to)]))
}

/// The parts of a sum, with their edges scored.
pub(super) fn parts<'a>(sum: &Sum<'a>, statistic: &Statistic) -> Result<Vec<(i64, Part<'a>)>> {
    let Sum { subject, ref question, options, .. } = *sum;
    check_room(subject, &options.context)?;
    let scorer = Scorer::new(statistic, subject)?;
    let mut scored = Vec::new();
    match subject {
        Subject::Board(board) if question.by_symmetry() => {
            scorer.check_symmetries(subject, question)?;
            let subgroups = burnside::weights(board, question).subgroups;
            for (sign, summand) in &sum.summands.questions {
                for (weight, subgroup) in &subgroups {
                    for mut folded in fold::fixed_by(board, subgroup, summand)? {
                        scorer.score(subject, &mut folded, subgroup)?;
                        scored.push((sign * weight, folded));
                    }
                }
            }
        }
        _ => {
            for (sign, part) in &sum.parts {
                let mut whole = part.lowered(&options.context)?.clone();
                // An unrolled strip numbers its cells as its last board does.
                if let (Subject::Board(board), []) = (subject, &whole.cells[..]) {
                    whole.cells.extend(board.cells());
                }
                scorer.score(subject, &mut whole, &[])?;
                let is_directed = whole.problem.structure == Structure::DirectedCovers;
                if scorer.statistic == Statistic::Cycles && is_directed {
                    whole.problem = undirected(&whole.problem);
                }
                scored.push((*sign, whole));
            }
        }
    }
    let whole = Part::single(subject, question, Purpose::Answer);
    let are_several = scored.len() > 1;
    let part = |(weight, lowered): (i64, Lowered)| {
        let is_folded = !lowered.moves.is_empty();
        let mut part = whole.posed_as(lowered);
        part.hides_bounds = are_several && is_folded;
        (weight, part)
    };
    Ok(scored.into_iter().map(part).collect())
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
