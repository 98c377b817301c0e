//! A task with its method chosen, ready to be estimated, refused or run.

use super::choice::{Choice, choose};
use super::double_check::Opinion;
use super::question::Kind;
use super::task::{Each, Task};
use crate::{Board, Estimate, Method, Options, Question, Report, Result, Subject};

/// A board is cut down to about this side to see whether it is worth listing its moves.
const PROBE_SIDE: usize = 32;
/// A board of fewer cells is listed in no time.
const PROBED_CELLS: u128 = 4096;

pub(super) struct Job<'a> {
    task: Task<'a>,
    choice: Choice,
    second: Option<Opinion>,
}

impl<'a> Job<'a> {
    pub fn new(task: Task<'a>, options: &Options) -> Result<Self> {
        let choice = choose(&task, options, None)?;
        let second = match options.double_check && choice.can_run(options) {
            true => Opinion::on(&task, &choice, options)?,
            false => None,
        };
        Ok(Self { task, choice, second })
    }

    /// A job that will be refused, if a corner of a large board is already far beyond the memory
    /// allowed. This takes no time however large the board is.
    pub fn hopeless(
        subject: &'a Subject,
        question: &'a Question,
        options: &Options,
    ) -> Option<Self> {
        let Subject::Board(board) = subject else { return None };
        let short_cycles = matches!(question.kind, Kind::Cycles(Some(_)));
        if board.cell_count() <= PROBED_CELLS || board.has_holes() || short_cycles {
            return None;
        }
        let cut = |side: usize| side.min(PROBE_SIDE + side % 2);
        let corner = Board::new(cut(board.rows()), cut(board.cols())).ok()?;
        let corner = corner.with_piece(board.piece().clone()).with_wrap(board.wrap()).into();
        let anywhere = Question { distinct: false, symmetry: None, ..question.without_ends() };
        let mut choice = choose(&Task::single(&corner, &anywhere), options, None).ok()?;
        // A mirror halves the width of the board, which takes the square root of the need.
        let root = if question.symmetry.is_some() { 0.5 } else { 1.0 };
        if (choice.estimate.memory_bytes as f64).powf(root) < options.memory_budget() as f64 {
            return None;
        }
        choice.estimate.seconds *= subject.size() as f64 / corner.size() as f64;
        let task = Task::single(subject, question);
        (!choice.estimate.fits).then_some(Self { task, choice, second: None })
    }

    pub fn method(&self) -> Method {
        self.choice.estimate.method
    }

    fn choices(&self) -> impl Iterator<Item = &Choice> {
        std::iter::once(&self.choice).chain(self.second.iter().map(|second| &second.choice))
    }

    pub fn estimate(&self) -> Estimate {
        let total = Estimate::total(self.choices().map(|choice| choice.estimate.clone()));
        Estimate { method: self.method(), ..total }
    }

    /// Refuses it, before any work is done, if it is beyond a limit.
    pub fn admit(&self, options: &Options) -> Result<()> {
        self.choices().try_for_each(|choice| choice.admit(self.task.subject, options))
    }

    pub fn run(&self, options: &Options, each: Each) -> Result<Report> {
        if let Some(second) = &self.second {
            return second.confirm(&self.task, &self.choice, options, each);
        }
        let mut report = self.choice.run(&self.task, options, each)?;
        if options.double_check {
            report.notes.push("that is a proof, and no method can count this again".into());
        }
        Ok(report)
    }
}
