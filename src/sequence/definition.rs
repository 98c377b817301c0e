//! A definition says which count each index stands for: a(n) = factor × the count on board n.
//!
//! A070030 is defined by the boards 3 × 2n and the question "closed", so a(5) counts 3 × 10.

use crate::{Error, Family, Question, Result, Subject};
use std::fmt;

/// The board or graph of each index.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Boards {
    /// Term n of a family.
    Family(Family),
    /// The same one whatever the index.
    Only(Subject),
}

impl Boards {
    /// Term n is the family's own term n.
    pub fn of(family: &Family) -> Self {
        Self::Family(family.clone())
    }

    /// The family, if the board depends on the index.
    pub fn family(&self) -> Option<Family> {
        if let Self::Family(family) = self { Some(family.clone()) } else { None }
    }

    /// The board or graph of index `n`.
    pub fn subject(&self, n: i64) -> Result<Subject> {
        match self {
            Self::Family(family) if matches!(family.size(n.into()), Err(Error::Invalid(_))) => {
                Err(Error::Invalid("no board has such an index".into()))
            }
            Self::Family(family) => family.term(n.into()),
            Self::Only(subject) => Ok(subject.clone()),
        }
    }
}

impl fmt::Display for Boards {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Family(family) => family.fmt(f),
            Self::Only(subject) => subject.fmt(f),
        }
    }
}

/// What one term stands for.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "nearly every case is a count")]
pub(crate) enum Case {
    /// `factor` times a count.
    Count { subject: Subject, question: Question, factor: u32 },
    /// A value that the sequence fixes by definition.
    Convention(u32),
    /// Nothing that could be counted, and why: a(0), say.
    Void(String),
}

/// What the terms of a sequence count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Definition {
    pub boards: Boards,
    pub question: Question,
    /// Whether n is the length of the cycles or paths, which the question then leaves open.
    pub n_is_length: bool,
    pub factor: u32,
    /// The terms (n, a(n)) that hold by definition, such as 0 tours on the 1 × 1 board.
    pub conventions: Vec<(i64, u32)>,
}

impl Definition {
    /// The plain answers to a question.
    pub fn new(boards: Boards, question: Question) -> Self {
        Self { boards, question, n_is_length: false, factor: 1, conventions: Vec::new() }
    }

    /// What a(n) stands for.
    pub fn case(&self, n: i64) -> Case {
        if let Some(&(_, value)) = self.conventions.iter().find(|&&(index, _)| index == n) {
            return Case::Convention(value);
        }
        match (self.boards.subject(n), self.question(n)) {
            // As in a table, a board too small for what is demanded has no tour.
            (Ok(subject), Some(question)) => match question.for_term(&subject) {
                Some(question) => Case::Count { subject, question, factor: self.factor },
                None => Case::Convention(0),
            },
            (Err(why), _) => Case::Void(why.to_string()),
            (_, None) => Case::Void("a length is at least 1".into()),
        }
    }

    /// The question of index `n`, unless that should be a length and is none.
    pub fn question(&self, n: i64) -> Option<Question> {
        if !self.n_is_length {
            return Some(self.question.clone());
        }
        let length = usize::try_from(n).ok().filter(|&length| length > 0)?;
        let has_ends = self.question.kind.has_ends();
        let of_length =
            if has_ends { Question::paths_of_length } else { Question::cycles_of_length };
        Some(Question { kind: of_length(length).kind, ..self.question.clone() })
    }
}

/// Such as `undirected closed tours on 3 x 2n`.
impl fmt::Display for Definition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.factor != 1 {
            write!(f, "{} times the ", self.factor)?;
        }
        write!(f, "{} on {}", self.question, self.boards)?;
        if self.n_is_length {
            f.write_str(", of n cells each")?;
        }
        for (n, value) in &self.conventions {
            write!(f, "; a({n}) = {value} by convention")?;
        }
        Ok(())
    }
}
