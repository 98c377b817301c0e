//! From a question on a family of strips to a problem on a periodic graph.

use super::band;
use super::whole::{Ends, Lowered, pose, restrict, structure};
use crate::graph::Periodic;
use crate::problem::{Edge, Spot, Strip};
use crate::{Board, Cell, Error, Family, Place, Question, Result, Subject, Wrap};
use std::ops::RangeInclusive;

/// A board with more rows is listed, if at all, along its other side.
const MOST_ROWS: usize = 1 << 12;
/// The caps of a band with longer moves lie in more columns than a matrix tells apart.
const LONGEST_ON_A_BAND: usize = 4;
/// So many columns lie between the places at the two ends of a board that stands for the long ones.
const SPARE_COLUMNS: usize = 100;

/// The problem that answers a question for some terms of a family.
///
/// # Errors
/// [`Error::Unsupported`] unless the terms differ only in their length, and count by themselves.
pub(crate) fn lower(
    family: &Family,
    terms: RangeInclusive<usize>,
    question: &Question,
) -> Result<Strip> {
    let refuse = |what| {
        let why = format!("no transfer matrix is written out for {what}; try `method=auto`");
        Err(Error::Unsupported(why))
    };
    let is_band = family.wrap.cols();
    match family.height() {
        None => return refuse("boards that are no strip"),
        Some(_) if *family != family.unshifted() => return refuse("a shifted strip"),
        Some(MOST_ROWS..) => return refuse("so wide a strip"),
        Some(_) if question.by_symmetry() => return refuse("counts by symmetry"),
        Some(_) if question.has_sets() => return refuse("sets of ends"),
        Some(_) if question.has_summands() => return refuse("a range of paths from one cell up"),
        Some(_) if is_band && (family.piece.rides() || family.reach() > LONGEST_ON_A_BAND) => {
            return refuse("such long moves on a band");
        }
        Some(_) if is_band && *terms.start() < first_term(family, question) => {
            return refuse("so short a band");
        }
        Some(_) => {}
    }
    // A rook rides no further than the last board is long.
    let graph = match family.subject(*terms.end())? {
        Subject::Board(last) => periodic(&last)?,
        Subject::Graph(last) => last.origin().expect("it has columns").0.periodic().clone(),
    };
    // If all that is given lies at the far end, the strip is swept from there.
    let rows = graph.rows();
    let reversed = !is_band && matches!(given_columns(question), [0, far] if far > 0);
    let spot = |place: Place| {
        let spot = place.spot(rows)?;
        Some(if is_band { band::folded(spot) } else { Spot { far: spot.far && !reversed, ..spot } })
    };
    let ends = question.ends().filter_map(spot).collect();
    let moves = question.moves().filter_map(|([a, b], used)| Some(([spot(a)?, spot(b)?], used)));
    let moves = Vec::from_iter(moves);
    if moves.iter().any(|([a, b], _)| a.far != b.far) {
        return refuse("a move between the two ends of a strip");
    }
    let (structure, reversible) = structure(question);
    let apex = question.kind.has_ends();
    let both_ways = question.directed && reversible;
    let (graph, caps) = if is_band {
        band::flattened(&graph, family.wrap == Wrap::Mobius)
    } else {
        (if reversed { graph.reversed() } else { graph }, Vec::new())
    };
    Ok(Strip { graph, caps, structure, apex, ends, moves, both_ways, step: family.step, terms })
}

/// The moves of a board, as they would be if it had no last column.
fn periodic(board: &Board) -> Result<Periodic> {
    board.check_moves()?;
    let wrap = if board.wrap().rows() { Wrap::Rows } else { Wrap::None };
    let endless = &Board::new(board.rows(), usize::MAX)?.with_wrap(wrap);
    let leaps = board.moves();
    let from = |row| {
        let cells = leaps.iter().filter_map(move |&leap| endless.step(Cell::new(row, 0), leap));
        cells.map(move |cell| (row, cell.row, cell.col))
    };
    Ok(Periodic::new(board.rows(), (0..board.rows()).flat_map(from)))
}

/// The first term that a sweep along a longer one can read. It holds the question's places and more
/// than one cell. On a band, no two moves join the same cells, and no place is near the fold.
pub(crate) fn first_term(family: &Family, question: &Question) -> usize {
    let [near, far] = given_columns(question);
    let columns = if family.wrap.cols() {
        let half = near.max(far).saturating_add(family.reach());
        half.saturating_mul(2).saturating_add(1)
    } else {
        let more_than_one_cell = if family.height() == Some(1) { 2 } else { 1 };
        near.max(far).max(more_than_one_cell)
    };
    family.reaching(columns)
}

/// The same problem with every edge listed, for the methods that take a multigraph.
///
/// # Errors
/// [`Error::Unsupported`] if a spot is far, since no vertex is that spot in every readout, or if
/// the strip has caps.
pub(crate) fn unroll(strip: &Strip, question: &Question) -> Result<Lowered> {
    if strip.spots().any(|spot| spot.far) || !strip.caps.is_empty() {
        return Err(Error::Unsupported(
            "only a matrix follows cells at both ends of a strip".into(),
        ));
    }
    let rows = strip.graph.rows();
    let columns = strip.columns();
    let vertex = |spot: &Spot| spot.column * rows + spot.row;
    let mut edges = strip.graph.unrolled(columns).map(|(u, v)| Edge::new(u, v)).collect();
    let moves = strip.moves.iter().map(|([a, b], used)| (Edge::new(vertex(a), vertex(b)), *used));
    restrict(&mut edges, moves);
    let ends = Ends([0, 1].map(|side| Some([vertex(strip.ends.get(side)?)].into())));
    let mut lowered = pose(rows * columns, edges, &ends, question);
    lowered.problem.columns = (1..=columns).map(|column| column * rows).collect();
    lowered.problem.readouts = strip.terms.clone().map(|n| n * strip.step * rows).collect();
    Ok(lowered)
}

/// Refuses a family that is no strip, and a question that has no meaning on its long boards.
pub(crate) fn check(family: &Family, question: &Question) -> Result<()> {
    let rows = family.height().ok_or_else(|| {
        Error::Invalid(format!("the boards {family} are no strip; fix the number of rows"))
    })?;
    if family.piece.rides() {
        return Err(Error::Invalid(format!(
            "the moves on {family} lengthen with n, so no transfer matrix governs the counts; \
             give a sum of leaps as `piece`, such as 0,1+0,2"
        )));
    }
    let family = &family.unshifted();
    family.subject(1)?;
    let [near, far] = given_columns(question);
    let long = near.saturating_add(far).max(rows).saturating_add(SPARE_COLUMNS);
    question.check_term(&family.clone().step(1).subject(long)?)
}

/// The columns within which the terms may all be 0, or follow another rule than later on.
pub(crate) fn irregular_columns(family: &Family, question: &Question) -> usize {
    let [near, far] = given_columns(question);
    let given = near.saturating_add(far).saturating_sub(1);
    let cells = question.kind.lengths().map_or(2, |it| it.longest().unwrap_or(it.least));
    given.saturating_add(family.reach().saturating_mul(cells))
}

/// How many first columns, and how many last ones, it takes to hold the question's places.
pub(crate) fn given_columns(question: &Question) -> [usize; 2] {
    [false, true].map(|far| {
        let spots = question.places().filter_map(|place| place.spot(usize::MAX));
        let columns =
            spots.filter(|spot| spot.far == far).map(|spot| spot.column.saturating_add(1));
        columns.max().unwrap_or(0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::count::lower::whole::Numbering;

    #[test]
    fn a_strip_unrolls_to_its_longest_board() {
        let to_a_cell = Question::open().end(Cell::new(0, 2)).directed();
        for piece in ["knight", "king", "0,2+3,1", "0,9"] {
            for (rows, wrap) in (1..6).flat_map(|rows| [(rows, Wrap::None), (rows, Wrap::Rows)]) {
                let family = Family::strip(rows).with_piece(piece.parse().unwrap()).with_wrap(wrap);
                let board = family.board(5).unwrap();
                for question in [&Question::closed().directed(), &to_a_cell] {
                    let ours = unroll(&lower(&family, 5..=5, question).unwrap(), question).unwrap();
                    let listed = Numbering::new(&board, false).unwrap().lower(question);
                    assert_eq!(
                        (ours.problem, ours.directions),
                        (listed.problem, listed.directions)
                    );
                }
            }
        }
    }
}
