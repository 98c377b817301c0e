//! The statistics that count pairs of moves on a flat board: turns, angles and crossings.

use super::statistic::Statistic;
use crate::board::segment::{self, Segment};
use crate::problem::{Pair, Problem};
use crate::{Board, Cell, Error, Result};
use std::collections::BTreeMap;

/// More pairs than this take gigabytes to plan. A knight's board of 100,000 cells has fewer.
const MOST_PAIRS: usize = 5_000_000;

/// The pairs of edges that score, each with its score and district.
struct Tally<'p> {
    problem: &'p mut Problem,
    pairs: BTreeMap<[usize; 2], (i32, usize)>,
}

impl Tally<'_> {
    /// Scores 1 for two moves. On a folded board one edge may stand for both.
    fn add(&mut self, a: usize, b: usize, district: usize) -> Result<()> {
        if a == b {
            self.problem.edges[a].score += 1;
        } else {
            self.pairs.entry([a.min(b), a.max(b)]).or_insert((0, district)).0 += 1;
        }
        if self.pairs.len() > MOST_PAIRS {
            return Err(Error::Limit(format!(
                "this statistic scores more than {MOST_PAIRS} pairs of moves here, which is beyond \
                 the limit; ask for a smaller board"
            )));
        }
        Ok(())
    }
}

/// Gives a problem the scores of a statistic. Each move comes with the edge that stands for it.
pub(super) fn score(
    problem: &mut Problem,
    statistic: &Statistic,
    board: &Board,
    moves: Vec<(Segment, usize)>,
) -> Result<()> {
    let mut tally = Tally { problem, pairs: BTreeMap::new() };
    match statistic {
        Statistic::Crossings => crossings(&mut tally, board, moves)?,
        _ => wedges(&mut tally, statistic, &moves)?,
    }
    let pair = |(edges, (score, district))| Pair { edges, score, district };
    problem.pairs = tally.pairs.into_iter().map(pair).collect();
    Ok(())
}

fn wedges(tally: &mut Tally, statistic: &Statistic, moves: &[(Segment, usize)]) -> Result<()> {
    let mut stars = BTreeMap::<Cell, Vec<(Cell, usize)>>::new();
    for &([a, b], edge) in moves {
        stars.entry(a).or_default().push((b, edge));
        stars.entry(b).or_default().push((a, edge));
    }
    for (cell, star) in stars {
        for (place, &(from, first)) in star.iter().enumerate() {
            for &(to, second) in &star[..place] {
                if statistic.counts_wedge([from, cell, to]) {
                    tally.add(first, second, 0)?;
                }
            }
        }
    }
    Ok(())
}

/// Tries each move against those that begin before it ends, along the board's longer side.
fn crossings(tally: &mut Tally, board: &Board, mut moves: Vec<(Segment, usize)>) -> Result<()> {
    let along = |cell: Cell| if board.rows() > board.cols() { cell.row } else { cell.col };
    let begin = |[a, b]: Segment| along(a).min(along(b));
    let end = |[a, b]: Segment| along(a).max(along(b));
    moves.sort_by_key(|&(segment, _)| begin(segment));
    let mut districts = BTreeMap::new();
    for (place, &(first, edge)) in moves.iter().enumerate() {
        let near = moves[place + 1..].iter().take_while(|(other, _)| begin(*other) <= end(first));
        for &(second, other_edge) in near.filter(|(second, _)| segment::cross(first, *second)) {
            let (point, denominator) = segment::meeting(first, second);
            let square = [
                zone(point[0], denominator, board.rows()),
                zone(point[1], denominator, board.cols()),
            ];
            let fresh = districts.len();
            tally.add(edge, other_edge, *districts.entry(square).or_insert(fresh))?;
        }
    }
    Ok(())
}

/// Between which two rows of a `side` the coordinate `numerator / denominator` lies, counted outwards
/// from the middle. On a row itself it is taken to lie inwards, so that a half turn negates the zone.
fn zone(numerator: i64, denominator: i64, side: usize) -> i64 {
    let middle = side as i64 - 1;
    // Both are in halves of a cell.
    let from_the_middle = 2 * numerator - middle * denominator;
    let to_the_first_row = middle % 2 * denominator;
    let rows_passed =
        (from_the_middle.abs() - to_the_first_row + 2 * denominator - 1) / (2 * denominator);
    from_the_middle.signum() * rows_passed
}
