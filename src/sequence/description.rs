//! What terms count, as far as one witness says: the caller, or the file's own heading.
//!
//! Two descriptions that do not contradict each other add up to a fuller one.

use super::definition::{Boards, Definition};
use crate::count::question::Kind;
use crate::{Error, Family, Piece, Question, Result, Wrap};

/// Whatever is `None` or `false` was left unsaid.
#[derive(Clone, Debug, Default)]
pub(crate) struct Description {
    pub rows: Option<usize>,
    pub square: bool,
    /// The boards, for a knight and with step 1, if the rows cannot say which they are.
    pub irregular: Option<Family>,
    /// The name, with step 1, of a product or a lattice that its name does not define.
    pub title: Option<String>,
    pub step: Option<usize>,
    pub piece: Option<Piece>,
    pub wrap: Option<Wrap>,
    pub question: Option<Question>,
    /// The definition of an OEIS entry, which may say more than the other fields can.
    pub whole: Option<Definition>,
}

impl Description {
    /// Which boards a family has, and nothing about the moves on them.
    pub fn of_boards(family: &Family) -> Self {
        let plain = || family.clone().step(1).with_piece(Piece::knight()).with_wrap(Wrap::None);
        Self {
            rows: family.rows(),
            square: family.is_squares(),
            irregular: (!family.is_regular()).then(plain),
            step: Some(family.step),
            ..Self::default()
        }
    }

    /// All about the terms of a family.
    pub fn of(family: &Family, question: &Question) -> Self {
        Self {
            piece: Some(family.piece.clone()),
            wrap: Some(family.wrap),
            question: Some(question.clone()),
            ..Self::of_boards(family)
        }
    }

    /// All about the terms of an entry.
    pub fn of_entry(definition: &Definition) -> Self {
        let parts = match &definition.boards {
            Boards::Family(family) => Self::of(family, &definition.question),
            Boards::Only(_) => Self::default(),
        };
        Self { whole: Some(definition.clone()), ..parts }
    }

    pub fn names_boards(&self) -> bool {
        self.rows.is_some() || self.square || self.irregular_name().is_some()
    }

    /// Irregular boards are compared by name, since a heading does not give their labels.
    fn irregular_name(&self) -> Option<String> {
        self.irregular.as_ref().map(Family::to_string).or_else(|| self.title.clone())
    }

    /// Whether it says more than the rows of the boards.
    pub fn has_details(&self) -> bool {
        self.step.is_some()
            || self.piece.is_some()
            || self.wrap.is_some()
            || self.question.is_some()
    }

    /// Whether both may be true of the same terms. A question that `self` leaves at its default in
    /// some respect, such as direction, is taken to be silent in that respect.
    pub fn allows(&self, other: &Self) -> bool {
        fn agree<T: PartialEq>(mine: &Option<T>, other: &Option<T>) -> bool {
            mine.is_none() || other.is_none() || mine == other
        }
        let same_boards = match (self.names_boards(), other.names_boards()) {
            (true, true) => (self.rows, self.square) == (other.rows, other.square),
            (true, false) => other.whole.is_none(),
            (false, _) => true,
        };
        let questions = self.question.as_ref().zip(other.question.as_ref());
        same_boards
            && agree(&self.irregular_name(), &other.irregular_name())
            && agree(&self.step, &other.step)
            && agree(&self.piece, &other.piece)
            && agree(&self.wrap, &other.wrap)
            && questions.is_none_or(|(mine, theirs)| {
                on_rows(mine, other.rows).is_some_and(|mine| is_part_of(&mine, theirs))
            })
    }

    /// This one, with what it leaves unsaid taken from another.
    pub fn or(&self, other: &Self) -> Self {
        let boards = if self.names_boards() { self } else { other };
        let is_same = self.irregular_name() == other.irregular_name();
        let others = other.irregular.as_ref().filter(|_| is_same);
        Self {
            rows: boards.rows,
            square: boards.square,
            irregular: others.or(boards.irregular.as_ref()).cloned(),
            title: boards.title.clone(),
            step: self.step.or(other.step),
            piece: self.piece.as_ref().or(other.piece.as_ref()).cloned(),
            wrap: self.wrap.or(other.wrap),
            question: self.question.as_ref().or(other.question.as_ref()).cloned(),
            whole: self.whole.clone(),
        }
    }

    /// The definition, with closed tours of a knight on flat boards for what is still unsaid.
    pub fn definition(&self) -> Result<Definition> {
        if let Some(whole) = &self.whole {
            return Ok(whole.clone());
        }
        if let (Some(title), None) = (&self.title, &self.irregular) {
            return Err(Error::Invalid(format!(
                "the file says that it is about {title}, but not which graph that is; \
                 give it as `product` or `strip`"
            )));
        }
        let regular = || self.rows.map_or_else(Family::squares, Family::strip);
        let family = (self.irregular.clone().unwrap_or_else(regular))
            .step(self.step.unwrap_or(1))
            .with_piece(self.piece.clone().unwrap_or_else(Piece::knight))
            .with_wrap(self.wrap.unwrap_or_default());
        let question = self.question.clone().unwrap_or_default();
        let question = on_rows(&question, self.rows).ok_or_else(|| {
            Error::Invalid(format!(
                "a cell that is given is not a cell of {family}; choose one that is"
            ))
        })?;
        Ok(Definition::new(Boards::of(&family), question))
    }
}

/// The question with its places on a strip of so many rows, unless one is off that strip.
fn on_rows(question: &Question, rows: Option<usize>) -> Option<Question> {
    question.moved(|place| rows.map_or(Some(place), |rows| place.in_rows(rows)))
}

/// Whether `whole` departs from the default question in every way that `part` does.
fn is_part_of(part: &Question, whole: &Question) -> bool {
    let &Question { kind, directed, ref start, ref end, distinct, symmetry, .. } = part;
    (kind == Kind::Closed || kind == whole.kind)
        && (!directed || whole.directed)
        && (!distinct || whole.distinct)
        && (!start.is_given() || *start == whole.start)
        && (!end.is_given() || *end == whole.end)
        && (symmetry.is_none() || symmetry == whole.symmetry)
        && part.moves().all(|given| whole.moves().any(|other| other == given))
}
