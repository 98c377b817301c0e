//! Single tours.

use super::fields::Request;
use super::question::Scope;
use super::rules::{BOARDS, CONDITIONS, KIND, SINGLE, STATISTIC};
use super::values::{OnNote, PlaceName, invalid};
use crate::format::tour::Reader;
use crate::tour::Tours;
use crate::{Board, Place, Result, Statistic, Subject};

impl Request {
    /// The tours that a count would count, to be listed or sampled.
    pub fn tours(&self, on_note: OnNote) -> Result<Tours> {
        self.admit("single tours", &[BOARDS, SINGLE, KIND, CONDITIONS, STATISTIC, &["prefix"]])?;
        let subject = self.one_subject(on_note)?;
        let question = self.question_on(&subject)?;
        let prefix = PlaceName::path(&self.prefix, &subject, "`prefix`")?;
        self.best_of(Tours::new(subject, &question)?.prefix(prefix)?, on_note)
    }

    /// The tours of which one is to be found. Unlike in a count, a start leaves them closed.
    pub fn tours_to_find(&self, on_note: OnNote) -> Result<Tours> {
        self.admit("single tours", &[BOARDS, SINGLE, KIND, CONDITIONS, STATISTIC, &["prefix"]])?;
        let subject = self.one_subject(on_note)?;
        let scope = Scope::One(&subject);
        let start = self.start.as_ref().map(|name| scope.place("`start`", name)).transpose()?;
        let question = if self.has_any(KIND) || self.end.is_some() {
            self.question(scope)?
        } else {
            Self { start: None, ..self.clone() }.question(scope)?
        };
        let prefix = PlaceName::path(&self.prefix, &subject, "`prefix`")?;
        self.best_of(Tours::new(subject, &question)?.prefix(start)?.prefix(prefix)?, on_note)
    }

    /// Those with the least or the greatest value, if a statistic is named.
    fn best_of(&self, tours: Tours, on_note: OnNote) -> Result<Tours> {
        match self.statistic(tours.subject(), on_note)? {
            None => Ok(tours),
            Some(Statistic::Only(extreme, statistic)) => tours.best(*statistic, extreme),
            Some(_) => invalid(
                "single tours are picked by the best value of a statistic; add `least` or `most`",
            ),
        }
    }

    /// The reader that judges the user's tours, and the board or graph if one is named.
    pub fn reader(&self, on_note: OnNote) -> Result<(Reader, Option<Subject>)> {
        self.admit("a tour to inspect", &[BOARDS, SINGLE, &["open"]])?;
        let is_named = self.has_any(&["board", "shape", "graph", "product", "strip"]);
        let subject = is_named.then(|| self.one_subject(on_note)).transpose()?;
        let reader = match &subject {
            Some(subject) => Reader::on(subject),
            None => Reader::of(self.moving_piece(), self.wrap.unwrap_or_default()),
        };
        Ok((if self.open { reader.open() } else { reader }, subject))
    }

    /// The board on which an uncrossed path is sought.
    pub fn plane_board(&self, on_note: OnNote) -> Result<Board> {
        if self.has_any(&["board", "shape"])
            && let Subject::Board(board) = self.subject(on_note)?
        {
            return Ok(board);
        }
        invalid("uncrossed needs a board such as 7x7, or `shape`; a graph has no crossings")
    }
}

impl PlaceName {
    /// The cells or vertices of a path, which was given for a `setting`. One name may hold several,
    /// as in "a1 b3". Any that the subject lacks is an error.
    pub fn path(names: &[Self], subject: &Subject, setting: &str) -> Result<Vec<Place>> {
        let scope = Scope::One(subject);
        let mut path = Vec::new();
        for name in names {
            match (scope.place(setting, name), name) {
                (Err(_), Self::Written(text)) if !text.trim().is_empty() => {
                    for word in text.split_whitespace() {
                        path.push(scope.place(setting, &word.into())?);
                    }
                }
                (place, _) => path.push(place?),
            }
        }
        Ok(path)
    }
}
