//! What can be told of a large subject before its moves are listed, which takes seconds and gigabytes.

use super::question::Kind;
use crate::base::Context;
use crate::{Board, Error, Estimate, Question, Result, Subject};

/// A subject of fewer bytes is listed without a look at the budget.
const SMALL: f64 = 2.5e6;
/// A board of fewer cells is listed sooner than its sections are priced.
const LONG_BOARD: u128 = 100_000;
/// The length of the shorter section, and the most that a board with sections may have across.
const SECTION: usize = 256;
const WIDEST: usize = 32;

/// The least that any method takes to hold the problem on a subject.
fn bytes(subject: &Subject) -> f64 {
    /// For the lists of the problem, and one method's copy of them.
    const EDGE_BYTES: f64 = 48.0;
    const VERTEX_BYTES: f64 = 64.0;
    let edges = match subject {
        Subject::Board(board) => board.rough_edge_count(),
        Subject::Graph(graph) => graph.edge_count() as f64,
    };
    EDGE_BYTES * edges + VERTEX_BYTES * subject.size() as f64
}

/// Fails if the mere list of a subject's moves is beyond the budget.
pub(super) fn check_room(subject: &Subject, context: &Context) -> Result<()> {
    if let Subject::Board(board) = subject {
        board.check_size()?;
    }
    let needed = bytes(subject);
    if needed <= SMALL || needed as u64 <= context.memory_budget() {
        return Ok(());
    }
    Err(Error::OutOfMemory {
        what: format!("listing the moves on {subject}"),
        needed: needed as u64,
        available: context.memory_budget(),
        advice: "ask for a smaller count, or raise `memory` if the machine has more".into(),
    })
}

/// A smaller board of the same kind, whose price says something of a full board's.
pub(super) fn corner(board: &Board, rows: usize, cols: usize) -> Result<Subject> {
    Ok(Board::new(rows, cols)?.with_piece(board.piece().clone()).with_wrap(board.wrap()).into())
}

/// What a method would take on a long, narrow rectangle, judged by its `estimate` for two short
/// sections. Exact counts lengthen as they go, so the time is taken to be a·n + b·n² for n sections.
/// It errs on the low side.
pub(super) fn by_sections(
    subject: &Subject,
    question: &Question,
    estimate: &dyn Fn(&Subject, &Question) -> Result<Estimate>,
) -> Option<Result<Estimate>> {
    let Subject::Board(board) = subject else { return None };
    board.check_size().ok()?;
    let rows = board.rows();
    let cols = board.cols();
    if board.has_holes() || board.cell_count() < LONG_BOARD || rows.min(cols) > WIDEST {
        return None;
    }
    // Given ends may lie outside a section, and they cost no less than closing the tour does.
    let kind = match (question.kind, question.has_given_ends()) {
        (Kind::Paths(length), true) => Kind::Cycles(length),
        (_, true) => Kind::Closed,
        (kind, false) => kind,
    };
    let question = Question { kind, ..question.without_ends() };
    let on_section =
        |length: usize| estimate(&corner(board, rows.min(length), cols.min(length))?, &question);
    Some(on_section(SECTION).and_then(|short| {
        let long = on_section(2 * SECTION)?;
        let n = rows.max(cols) as f64 / SECTION as f64;
        let b = (long.seconds / 2.0 - short.seconds).max(0.0).min(short.seconds);
        let a = short.seconds - b;
        let seconds = a * n + b * n * n;
        Ok(Estimate { seconds, memory_bytes: long.memory_bytes.max(bytes(subject) as u64), ..long })
    }))
}
