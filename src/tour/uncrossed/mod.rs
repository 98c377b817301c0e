//! Longest paths that never cross themselves (OEIS A003192 for the knight on squares).
//!
//! A move is the straight segment between the centres of two cells. In an uncrossed path two
//! moves share no point, except that each begins where the last one ended.
//!
//! ```
//! use tourcount::{Board, Options, tour::uncrossed};
//!
//! let longest = uncrossed::longest(&Board::new(5, 5)?, &Options::default())?;
//! assert!(longest.path.length() == 10 && longest.stopped.is_none());
//! # Ok::<(), tourcount::Error>(())
//! ```
//!
//! The work has two halves. A beam search quickly finds a long path, of k moves say. Then the
//! proof looks everywhere for one of k + 1, again and again, until there is none. Both play in the
//! same maze, and neither's result depends on the number of threads.

mod beam;
mod bits;
mod maze;
mod proof;
#[cfg(test)]
mod tests;

use super::validate::Coverage;
use super::{Numbered, Tour};
use crate::base::Context;
use crate::board::segment::bars;
use crate::{Board, Cell, Error, Options, Result, Wrap};
use maze::Maze;

/// The most cells that a board may have. A proof is out of reach long before that.
const MAX_CELLS: usize = 1024;
/// The most moves that a piece may have; each direction serves a move and its reverse.
const MAX_MOVES: usize = 32;

/// The longest uncrossed path that was found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Longest {
    /// The path, which need not visit every cell.
    pub path: Tour,
    /// What cut the search short. If nothing did, no path is longer.
    pub stopped: Option<Error>,
}

/// Fails unless the board can be searched.
fn check(board: &Board) -> Result<()> {
    if board.wrap() != Wrap::None {
        return Err(Error::Invalid("an uncrossed path needs a flat board; drop `wrap`".into()));
    }
    let limit = if board.rows().saturating_mul(board.cols()) > MAX_CELLS {
        format!("on at most {MAX_CELLS} cells, holes included; choose a smaller board")
    } else if board.moves().len() > MAX_MOVES {
        format!("for a piece of at most {MAX_MOVES} moves; choose fewer leaps")
    } else {
        return Ok(());
    };
    Err(Error::Limit(format!("an uncrossed path is sought {limit}")))
}

/// Whether the proof is likely to take minutes or more, if the board can be searched at all.
pub fn is_hard(board: &Board) -> bool {
    // The chessboard takes seconds, and a strip of three rows stays easy at any length.
    const EASY_CELLS: u128 = 70;
    const EASY_BREADTH: usize = 3;
    let breadth = board.rows().min(board.cols());
    board.cell_count() > EASY_CELLS && breadth > EASY_BREADTH && check(board).is_ok()
}

/// Searches until a path is proved longest, or the options' timeout or switch stops it. Then the
/// best path so far is the result.
///
/// # Errors
/// If the board is wrapped or has more than 1024 cells, or its piece has more than 32 moves.
pub fn longest(board: &Board, options: &Options) -> Result<Longest> {
    check(board)?;
    // One machine word for each set of cells is much quicker than sixteen.
    let search = match (board.rows() * board.cols(), board.moves().len()) {
        (..=64, ..=8) => search::<1, 4>,
        (..=128, ..=8) => search::<2, 4>,
        (..=256, ..=8) => search::<4, 4>,
        (_, ..=8) => search::<{ MAX_CELLS / 64 }, 4>,
        (..=64, _) => search::<1, { MAX_MOVES / 2 }>,
        _ => search::<{ MAX_CELLS / 64 }, { MAX_MOVES / 2 }>,
    };
    let context = &options.context;
    let (cells, stopped) = context.pool()?.install(|| search(board, context))?;
    if !is_uncrossed(&cells) {
        let why = "the path that was found crosses itself; please report this";
        return Err(Error::CheckFailed(why.into()));
    }
    let subject = Numbered::new(board.into())?;
    let sites = cells.into_iter().map(|cell| subject.site(cell)).collect();
    Ok(Longest { path: Tour::found(&subject.into(), sites, Coverage::Partial, 0)?, stopped })
}

fn search<const W: usize, const D: usize>(
    board: &Board,
    context: &Context,
) -> Result<(Vec<Cell>, Option<Error>)> {
    let maze = Maze::<W, D>::new(board)?;
    let mut best = Vec::new();
    let stopped = beam::lengthen(&maze, &mut best, context)
        .and_then(|()| proof::lengthen(&maze, &mut best, context))
        .err();
    Ok((best.iter().map(|&vertex| maze.cell(vertex)).collect(), stopped))
}

fn is_uncrossed(path: &[Cell]) -> bool {
    let moves: Vec<_> = path.windows(2).map(|pair| [pair[0], pair[1]]).collect();
    moves.iter().enumerate().all(|(at, &new)| moves[..at].iter().all(|&old| !bars(old, new)))
}
