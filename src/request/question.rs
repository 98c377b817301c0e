//! What is counted, with its cells and vertices looked up.

use super::fields::Request;
use super::values::{Length, MoveName, OnNote, PlaceName, Source, WeightSource};
use super::values::{invalid, noted};
use crate::base::excerpt;
use crate::format::weights;
use crate::{Error, Extreme, Family, Place, Question, Region, Result, Statistic, Subject, Weights};

/// What the names in a question refer to.
#[derive(Clone, Copy)]
pub(super) enum Scope<'a> {
    One(&'a Subject),
    /// Every term of a family. A place that is counted from the far edge moves with that edge.
    Terms(&'a Family),
}

impl Scope<'_> {
    /// The place that is meant by a name, which was given for a `setting`.
    pub fn place(self, setting: &str, name: &PlaceName) -> Result<Place> {
        match (self, name) {
            (_, PlaceName::AnyOf(_)) => Err(no_set(setting)),
            (_, PlaceName::Written(text)) if self.line(text).is_some() => Err(no_set(setting)),
            (Self::Terms(family), PlaceName::Written(text)) => family.place(text),
            (Self::Terms(_), PlaceName::Found(place)) => Ok(*place),
            (Self::One(subject), _) => {
                let place = subject.in_columns(movable_place(subject, setting, name)?);
                subject.find(place).ok_or_else(|| missing(subject, setting, name))
            }
        }
    }

    /// The row or the column that a text names. Only a board has any.
    fn line(self, text: &str) -> Option<Region> {
        Region::line(text).filter(|_| !matches!(self, Self::One(Subject::Graph(_))))
    }

    /// The places, rows and columns that are meant by the name of a start or an end.
    fn regions(self, setting: &str, name: &PlaceName) -> Result<Vec<Region>> {
        match name {
            PlaceName::AnyOf(names) => {
                let each = names.iter().map(|name| self.regions(setting, name));
                Ok(each.collect::<Result<Vec<_>>>()?.concat())
            }
            PlaceName::Written(text) if let Some(line) = self.line(text) => Ok(vec![line]),
            _ => Ok(vec![self.place(setting, name)?.into()]),
        }
    }

    /// The ends of a move. The label of a vertex may hold a colon too.
    fn ends(self, setting: &str, name: &MoveName) -> Result<[Place; 2]> {
        let ends = |from: &PlaceName, to: &PlaceName| {
            Ok([self.place(setting, from)?, self.place(setting, to)?])
        };
        let text = match name {
            MoveName::Ends(from, to) => return ends(from, to),
            MoveName::Written(text) => text,
        };
        let split_at = |(at, _)| ends(&text[..at].trim().into(), &text[at + 1..].trim().into());
        let mut readings = Vec::from_iter(text.match_indices(':').map(split_at));
        if readings.len() > 1 {
            readings.retain(Result::is_ok);
        }
        match <[_; 1]>::try_from(readings) {
            Ok([only]) => only,
            Err(_) => invalid(format!(
                "{} is not one move; write two cells or vertices with a colon between, as in a1:b3",
                excerpt(text)
            )),
        }
    }
}

/// The place that a name means here and in the other terms of a table. It may lie off the subject.
fn movable_place(subject: &Subject, setting: &str, name: &PlaceName) -> Result<Place> {
    match (subject, name) {
        (_, PlaceName::Found(place)) => Ok(*place),
        (_, PlaceName::AnyOf(_)) => Err(no_set(setting)),
        (Subject::Board(_), PlaceName::Written(text)) => text.parse(),
        (Subject::Graph(graph), PlaceName::Written(text)) => {
            Place::in_graph(graph, text).ok_or_else(|| missing(subject, setting, name))
        }
    }
}

fn no_set(setting: &str) -> Error {
    Error::Invalid(format!("{setting} takes one cell or vertex here, and no set of them"))
}

fn missing(subject: &Subject, setting: &str, name: &PlaceName) -> Error {
    let name = match name {
        PlaceName::Written(text) => excerpt(text),
        PlaceName::Found(place) => place.to_string(),
        PlaceName::AnyOf(_) => return no_set(setting),
    };
    Error::Invalid(match subject {
        Subject::Board(board) => {
            format!("{setting} takes a cell of {board}, and {name} is not a cell of it")
        }
        Subject::Graph(graph) if graph.vertex_count() == 0 => {
            format!("{setting} takes a vertex, and the graph has none")
        }
        Subject::Graph(graph) => {
            let ends = [0, graph.vertex_count() - 1];
            let [first, last] = ends.map(|vertex| excerpt(&graph.label(vertex)));
            format!(
                "{setting} takes a vertex, and the graph has no vertex {name}; they run from \
                 {first} to {last}"
            )
        }
    })
}

impl Request {
    /// The question on one board or graph.
    pub(super) fn question_on(&self, subject: &Subject) -> Result<Question> {
        let mut question = self.question(Scope::One(subject))?;
        if subject.is_digraph() {
            question = question.directed();
        }
        question.check(subject)?;
        Ok(question)
    }

    pub(super) fn question(&self, scope: Scope) -> Result<Question> {
        let mut question = self.kind();
        if let Some(start) = &self.start {
            question = question.start_in(scope.regions("`start`", start)?);
        }
        if let Some(end) = &self.end {
            question = question.end_in(scope.regions("`end`", end)?);
        }
        for name in &self.with {
            let [from, to] = scope.ends("`with`", name)?;
            question = question.with_move(from, to);
        }
        for name in &self.without {
            let [from, to] = scope.ends("`without`", name)?;
            question = question.without_move(from, to);
        }
        if let Some(symmetry) = self.symmetry {
            question = question.symmetry(symmetry);
        }
        if self.directed {
            question = question.directed();
        }
        if self.distinct {
            question = question.distinct();
        }
        Ok(question)
    }

    fn kind(&self) -> Question {
        match (self.cycle_length, self.path_length) {
            (Some(Length::All), _) => Question::cycles(),
            (Some(Length::Cells(cells)), _) => Question::cycles_of_length(cells),
            (Some(Length::Between(least, most)), _) => Question::cycles_of_lengths(least..=most),
            (_, Some(Length::All)) => Question::paths(),
            (_, Some(Length::Cells(cells))) => Question::paths_of_length(cells),
            (_, Some(Length::Between(least, most))) => Question::paths_of_lengths(least..=most),
            _ if self.covers => Question::covers(),
            _ if self.open || self.start.is_some() || self.end.is_some() => Question::open(),
            _ => Question::closed(),
        }
    }

    /// The statistic, if there is one. In a table, `subject` is the last term.
    pub(super) fn statistic(&self, subject: &Subject, note: OnNote) -> Result<Option<Statistic>> {
        let statistic = match (&self.by, &self.weights) {
            (None, None) => return Ok(None),
            (Some(Statistic::Weight(_)), None) => return invalid("`by=weight` needs `weights`"),
            (Some(Statistic::Weight(_)) | None, Some(source)) => {
                Statistic::Weight(weights_of(source, subject, note)?)
            }
            (Some(statistic), None) => statistic.clone(),
            (Some(_), Some(_)) => {
                return invalid("`weights` does not go with any statistic but `by=weight`");
            }
        };
        Ok(Some(match (self.least, self.most) {
            (true, _) => statistic.only(Extreme::Least),
            (_, true) => statistic.only(Extreme::Most),
            _ => statistic,
        }))
    }
}

fn weights_of(source: &WeightSource, subject: &Subject, on_note: OnNote) -> Result<Weights> {
    let read = match source {
        WeightSource::Read(Source::File(file)) => weights::open(file, subject)?,
        WeightSource::Read(Source::Text(text)) => weights::parse(text, subject)?,
        WeightSource::Listed(moves) => {
            let place = |name| movable_place(subject, "`weights`", name);
            let mut weights = Weights::default();
            for (from, to, weight) in moves {
                weights.add(place(from)?, place(to)?, *weight)?;
            }
            return Ok(weights);
        }
    };
    Ok(noted(read, on_note))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Board, Cell};

    #[test]
    fn cells() {
        let board = Subject::from(Board::new(5, 6).unwrap());
        let place = |text: &str| Scope::One(&board).place("`start`", &text.into());
        for (text, row, col) in [
            ("1,1", 0, 0),
            ("(5, 6)", 4, 5),
            ("a1", 4, 0),
            ("F5", 0, 5),
            ("-1,-1", 4, 5),
            ("2, −6", 1, 0),
        ] {
            assert_eq!(place(text).unwrap(), Cell::new(row, col).into(), "{text}");
        }
        for text in ["", "0,0", "6,1", "a0", "a6", "g1", "é1", "1", "1,2,3", "-0,1", "1,-7"] {
            assert!(place(text).is_err(), "{text}");
        }
    }
}
