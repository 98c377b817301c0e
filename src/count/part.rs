//! What one run of one method answers: a count, or the terms of nested boards.

use super::listing::{by_sections, check_room};
use super::lower::{self, Lowered, obstacle, strip};
use super::question::Kind;
use crate::base::Context;
use crate::method::{Label, Mode, matrix};
use crate::problem::{Problem, Strip, Structure};
use crate::{
    Board, Cell, Estimate, Family, Options, Piece, Place, Question, Result, Subject, Wrap,
};
use std::cell::OnceCell;
use std::ops::RangeInclusive;

/// What the counts are wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Answer,
    /// To bound the answer: covers by cycles are counted in place of tours.
    Bound,
    /// As one of the many passes of a share.
    Share,
    /// To see how they grow, for which their leading digits are enough.
    Growth,
}

/// Terms of a family of strips, each board of which begins the next.
#[derive(Clone)]
pub(super) struct Nest {
    pub family: Family,
    pub terms: RangeInclusive<usize>,
    pub question: Question,
}

pub(super) struct Part<'a> {
    /// The subject; of nested boards, the last.
    pub subject: &'a Subject,
    pub question: Question,
    /// As in [`Mode`].
    pub hides_bounds: bool,
    purpose: Purpose,
    form: PartForm,
    obstacle: OnceCell<Option<&'static str>>,
    strip: OnceCell<Strip>,
    /// Built only if a method needs it, since a long strip is too large to list.
    lowered: OnceCell<Lowered>,
}

#[allow(clippy::large_enum_variant, reason = "a count has few parts")]
enum PartForm {
    Single,
    Nested(Nest),
    /// Its problem is given, and the subject only names it: a folded board, or one with scores.
    Posed,
}

impl<'a> Part<'a> {
    fn new(subject: &'a Subject, question: Question, purpose: Purpose, form: PartForm) -> Self {
        Self {
            subject,
            question,
            hides_bounds: false,
            purpose,
            form,
            obstacle: OnceCell::new(),
            strip: OnceCell::new(),
            lowered: OnceCell::new(),
        }
    }

    /// The question on one subject, leaving aside `distinct` and `symmetry`.
    pub fn single(subject: &'a Subject, question: &Question, purpose: Purpose) -> Self {
        Self::new(subject, question.simplified(subject), purpose, PartForm::Single)
    }

    /// The same on each board of a nest up to the `last`. Each must hold the ends and more than one
    /// cell.
    pub fn nested(last: &'a Subject, nest: Nest, purpose: Purpose) -> Self {
        Self::new(last, nest.question.clone(), purpose, PartForm::Nested(nest))
    }

    /// A part of the same question, which this problem answers.
    pub fn posed_as(&self, lowered: Lowered) -> Self {
        let part = Self::new(self.subject, self.question.clone(), self.purpose, PartForm::Posed);
        Self { lowered: self.for_purpose(lowered).into(), ..part }
    }

    /// The problem that serves the purpose.
    fn for_purpose(&self, mut lowered: Lowered) -> Lowered {
        let structure = &mut lowered.problem.structure;
        if self.purpose == Purpose::Bound
            && matches!(structure, Structure::Tour | Structure::OddTour)
        {
            *structure = Structure::Covers;
        }
        lowered
    }

    pub fn mode(&self, options: &Options) -> Mode {
        let modulus = options.modulus;
        let is_saved = options.context.checkpoint.is_some();
        let mut label = Label { question: String::new(), modulus };
        // The halves keep the ledger of a long count in the spill folder.
        if is_saved || options.context.spill.is_some() {
            let modulo = modulus.map(|modulus| format!(", modulo {}", modulus.get()));
            label.question =
                format!("{} on {}{}", self.question, self.subject, modulo.unwrap_or_default());
        }
        let must_be_exact = options.double_check || modulus.is_some() || is_saved;
        let is_nested = matches!(self.form, PartForm::Nested(_));
        Mode {
            modulus,
            double_checked: options.double_check,
            one_of_many: self.purpose == Purpose::Share,
            rounded: self.purpose == Purpose::Growth && is_nested && !must_be_exact,
            all_reachable: self.is_knights_tours(),
            hides_bounds: self.hides_bounds,
            label,
            ..Mode::default()
        }
    }

    pub fn is_single(&self) -> bool {
        matches!(self.form, PartForm::Single)
    }

    /// Why every readout is 0, if a short argument shows it.
    pub fn obstacle(&self) -> Option<&'static str> {
        *self.obstacle.get_or_init(|| match &self.form {
            PartForm::Single => obstacle::rules_out(self.subject, &self.question),
            PartForm::Nested(_) => obstacle::rules_out_shorter(self.subject, &self.question),
            PartForm::Posed => None,
        })
    }

    /// How many answers it has, if it has an obstacle.
    pub fn readouts(&self) -> usize {
        match &self.form {
            PartForm::Nested(nest) => (nest.terms.end() - nest.terms.start()).saturating_add(1),
            _ => 1,
        }
    }

    /// Whether it is about tours of a knight's flat rectangle.
    fn is_knights_tours(&self) -> bool {
        let Subject::Board(board) = self.subject else { return false };
        let is_flat = !board.has_holes() && board.wrap() == Wrap::None;
        let is_tours = matches!(self.question.kind, Kind::Closed | Kind::Open);
        is_flat
            && is_tours
            && !matches!(self.form, PartForm::Posed)
            && *board.piece() == Piece::knight()
    }

    /// How many cells would have to be listed before a sweep could be asked.
    pub fn unlisted_cells(&self) -> u128 {
        if self.lowered.get().is_some() { 0 } else { self.subject.size() }
    }

    /// The problem on a periodic graph, if the part is on full rectangles or on a lattice.
    pub fn strip(&self) -> Option<Result<&Strip>> {
        if let Some(strip) = self.strip.get() {
            return Some(Ok(strip));
        }
        let Nest { family, terms, question } = match (&self.form, self.subject) {
            (PartForm::Nested(nest), _) => nest.clone(),
            (PartForm::Single, Subject::Board(board)) if !board.has_holes() => {
                lengthwise(board, &self.question)
            }
            (PartForm::Single, Subject::Graph(graph)) => {
                let (lattice, columns) = graph.origin()?;
                let cell = |v| Cell::new(v % lattice.rows(), v / lattice.rows());
                let family = Family::of_lattice(lattice.clone());
                Nest::single(family, columns, &self.question, |place| place.vertex().map(cell))
            }
            _ => return None,
        };
        Some(strip::lower(&family, terms, &question).map(|strip| self.strip.get_or_init(|| strip)))
    }

    /// A low estimate for a long board, if it can be had without listing the moves.
    pub fn forecast(
        &self,
        estimate: &dyn Fn(&Problem) -> Result<Estimate>,
    ) -> Option<Result<Estimate>> {
        if self.lowered.get().is_some() {
            return None;
        }
        by_sections(self.subject, &self.question, &|section, question| {
            estimate(&self.for_purpose(lower::problem(section, question)?).problem)
        })
    }

    /// The problem, if it has been built.
    pub fn into_lowered(self) -> Option<Lowered> {
        self.lowered.into_inner()
    }

    pub fn lowered(&self, context: &Context) -> Result<&Lowered> {
        if let Some(lowered) = self.lowered.get() {
            return Ok(lowered);
        }
        check_room(self.subject, context)?;
        let lowered = match self.strip() {
            Some(strip) if matches!(self.form, PartForm::Nested(_)) => {
                strip::unroll(strip?, &self.question)?
            }
            _ => lower::problem(self.subject, &self.question)?,
        };
        Ok(self.lowered.get_or_init(|| self.for_purpose(lowered)))
    }
}

/// A full rectangle as one term of the narrower of its two strips.
fn lengthwise(board: &Board, question: &Question) -> Nest {
    let turn = match (board.wrap().rows(), board.wrap().cols()) {
        // Along a wrapped side the frontier is twice as wide.
        (false, true) => board.can_turn() && board.cols() <= board.rows().saturating_mul(2),
        (true, false) => false,
        _ => board.rows() > board.cols(),
    };
    let turned = if turn { board.transposed() } else { board.clone() };
    let family =
        Family::strip(turned.rows()).with_piece(turned.piece().clone()).with_wrap(turned.wrap());
    let cell =
        |place: Place| place.on(board).map(|cell| if turn { cell.transposed() } else { cell });
    Nest::single(family, turned.cols(), question, cell)
}

impl Nest {
    /// One term of a family, on which each place of the question is a `cell`.
    fn single(
        family: Family,
        columns: usize,
        question: &Question,
        cell: impl Fn(Place) -> Option<Cell>,
    ) -> Self {
        // A matrix tells only a few first and last columns apart.
        let moved = |place: Place| {
            let cell = cell(place)?;
            let from_the_end = 0isize.checked_sub_unsigned(columns - cell.col);
            let far = || Some(Place::Signed(cell.row.try_into().ok()?, from_the_end?));
            Some(far().filter(|_| cell.col >= matrix::OPENING).unwrap_or(cell.into()))
        };
        let question = question.moved(moved).expect("its places were checked");
        let question = Question { distinct: false, symmetry: None, ..question };
        Self { family, terms: columns..=columns, question }
    }
}
