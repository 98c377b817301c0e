//! Refusing a large board at once, without listing its moves.
//!
//! If a corner of the board is already beyond a limit, so is the board.

use super::job::Job;
use super::plan::Plan;
use super::question::Kind;
use super::task::Task;
use crate::{Board, Error, Options, Question, Result, Subject};

/// The corner has about this side.
const SIDE: usize = 32;
/// A board of no more cells than this is listed in no time.
const SMALL_BOARD: u128 = 4096;

/// A job that will be refused, with the estimate for the corner, if the board is hopeless.
pub(super) fn hopeless<'a>(
    subject: &'a Subject,
    question: &'a Question,
    options: &Options,
) -> Result<Option<Job<'a>>> {
    let Subject::Board(board) = subject else { return Ok(None) };
    let fixed_length = matches!(question.kind, Kind::Cycles(Some(_)));
    if board.cell_count() <= SMALL_BOARD || board.has_holes() || fixed_length {
        return Ok(None);
    }
    // Parity decides which cells a symmetry fixes.
    let cut = |side: usize| side.min(SIDE + side % 2);
    let corner = Board::new(cut(board.rows()), cut(board.cols()))?;
    let corner = corner.with_piece(board.piece().clone()).with_wrap(board.wrap()).into();
    match Plan::new(&corner, &question.without_ends(), options) {
        Ok(plan) => Ok(plan.refused().map(|job| job.enlarged(Task::single(subject, question)))),
        Err(Error::Limit(why)) => {
            Err(Error::Limit(format!("even a corner of {subject} is out of reach: {why}")))
        }
        Err(_) => Ok(None),
    }
}
