//! What the halves decline.

use crate::method::{Mode, Role};
use crate::problem::{Problem, Structure};
use crate::{Error, Result};
use std::ops::RangeInclusive;

/// No problem with more cells has halves whose counts fit a word, unless it is trivial.
const MOST_CELLS: usize = 400;
/// The search for a cut takes time with the square of the cells, and under a second for so many. A
/// heat map has no other limit, since it is found modulo primes.
const MOST_CUT_CELLS: usize = 2000;
/// On a knight's board of more cells, the counts in a half may outgrow a word.
const USUAL_CELLS: usize = 112;
/// With fewer rows the halves are not worth an estimate, and with more they are hopeless.
const PAYING_ROWS: RangeInclusive<usize> = 7..=10;
/// A path or cycle on one part in so many of the cells is short, and a search is quicker.
const SHORT_PARTS: usize = 4;

pub(super) fn unsupported(why: &str) -> Error {
    Error::Unsupported(format!("the halves method {why}; try `method=auto`"))
}

pub(super) fn too_long() -> Error {
    let why = "the counts in one half have more than 61 bits, which is beyond the halves method";
    Error::Overflow(format!("{why}; try `method=auto`"))
}

/// Unless they were asked for by name, the halves take only what they are likely to do well. As a
/// second opinion they serve on a narrow board too.
pub(super) fn decline_unless_promising(problem: &Problem, mode: &Mode) -> Result<()> {
    let tallest = || problem.columns.windows(2).map(|ends| ends[1] - ends[0]).max().unwrap_or(0);
    let longest = problem.structure.cycle().flatten().map_or(usize::MAX, |lengths| lengths.most);
    let is_promising = match mode.role {
        Role::Named => true,
        _ if longest <= problem.cells / SHORT_PARTS => false,
        Role::Alternative => problem.cells <= USUAL_CELLS,
        Role::Candidate => problem.cells <= USUAL_CELLS && PAYING_ROWS.contains(&tallest()),
    };
    if is_promising { Ok(()) } else { Err(unsupported("does not pay on this board")) }
}

pub(super) fn decline_unless_possible(problem: &Problem) -> Result<()> {
    let is_one_cycle = matches!(problem.structure, Structure::Tour | Structure::Cycle(_));
    if !is_one_cycle || problem.readouts.len() > 1 || problem.columns.len() < 3 {
        return Err(unsupported(
            "counts only the tours, cycles and paths of one board, with three columns or more and \
             no symmetry asked",
        ));
    }
    if problem.cells > MOST_CUT_CELLS {
        return Err(unsupported(&format!("cuts no board of more than {MOST_CUT_CELLS} cells")));
    }
    Ok(())
}

/// Declines a problem whose exact counts cannot fit the words of a half.
pub(super) fn decline_unless_short(problem: &Problem) -> Result<()> {
    if problem.cells > MOST_CELLS { Err(too_long()) } else { Ok(()) }
}
