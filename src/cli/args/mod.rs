//! The options that several commands share.

use super::Console;
use crate::{Board, Cell, Error, Family, Options, Question, Report, Result, Subject};

/// `--piece` and `--wrap`.
#[derive(clap::Args, Clone, Debug, Default)]
pub(super) struct Moves {}

impl Moves {
    pub fn on_board(&self, board: Board) -> Board {
        board
    }

    pub fn on_family(&self, family: Family) -> Family {
        family
    }
}

/// A BOARD, `--shape FILE` or `--graph G` (with `--graph-format`), and the [`Moves`].
#[derive(clap::Args, Clone, Debug, Default)]
pub(super) struct Where {
    #[command(flatten)]
    pub moves: Moves,
}

impl Where {
    /// The one board or graph; a file of several graphs is refused.
    pub fn subject(&self, _console: &Console) -> Result<Subject> {
        Err(Error::Invalid("name a board, such as 8x8".into()))
    }

    /// The board, or every graph of the file.
    pub fn subjects(&self, console: &Console) -> Result<Vec<Subject>> {
        Ok(vec![self.subject(console)?])
    }
}

/// `--open`, `--directed`, `--start`, `--end`, `--distinct`, `--symmetry`, `--covers` and `--cycle-length`.
#[derive(clap::Args, Clone, Debug, Default)]
pub(super) struct What {}

impl What {
    /// The question on this subject, against which `--start` and `--end` are read.
    pub fn question(&self, _subject: &Subject) -> Result<Question> {
        Ok(Question::closed())
    }

    /// The question on each board of a family.
    pub fn question_for(&self, _family: &Family) -> Result<Question> {
        Ok(Question::closed())
    }
}

/// `--method`, `--mod`, `--threads`, `--memory`, `--double-check` and `--stats`.
#[derive(clap::Args, Clone, Debug, Default)]
pub(super) struct How {}

impl How {
    /// The options, wired to the console's progress display and interrupt key.
    pub fn options(&self, console: &Console) -> Result<Options> {
        Ok(Options::default().cancel(console.cancel.clone()))
    }

    /// Tells the user a report's notes and checks, and with `--stats` its figures.
    pub fn tell(&self, _report: &Report, _console: &Console) {}
}

/// Reads `ROWSxCOLS` in any of its spellings.
pub(super) fn parse_board(text: &str) -> Result<Board> {
    Err(Error::Invalid(format!("{text} is no board")))
}

/// Reads `ROW,COL` or a chess square, on this board.
pub(super) fn parse_cell(text: &str, _board: &Board) -> Result<Cell> {
    Err(Error::Invalid(format!("{text} is no cell")))
}
