//! A question about single tours, put to one subject.

use super::criterion::Criterion;
use super::symmetry::Equality;
use super::validate::{self, Coverage};
use super::{Numbered, Site, Tour};
use crate::board::CellMap;
use crate::count::lower::obstacle::rules_out;
use crate::count::question::Kind;
use crate::{Error, Extreme, Place, Question, Result, Statistic, Subject, Symmetry};
use std::sync::Arc;

/// The tours that a question counts on a subject, to [find](Self::find), [list](Self::list) or
/// [sample](Self::sample).
#[derive(Clone, Debug)]
pub struct Tours {
    pub(super) subject: Arc<Numbered>,
    pub(super) closed: bool,
    pub(super) directed: bool,
    pub(super) distinct: bool,
    pub(super) symmetry: Option<Symmetry>,
    /// The path that a tour begins with; a given start is a path of one site.
    pub(super) prefix: Vec<Site>,
    pub(super) end: Option<Site>,
    /// The moves that a tour uses, and those that it avoids.
    pub(super) with: Vec<[Site; 2]>,
    pub(super) without: Vec<[Site; 2]>,
    /// What makes them the best, if only those are wanted, and their value once it is known.
    pub(super) criterion: Option<Arc<Criterion>>,
    pub(super) optimum: Option<i64>,
    /// What was asked, before any prefix.
    pub(super) question: Question,
}

/// The proved answer that there is no such tour. It prints as a whole sentence.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{claim}: {reason}")]
pub struct NoTour {
    claim: String,
    reason: String,
    advice: Option<&'static str>,
}

impl NoTour {
    /// Why there is none, such as "the knight cannot reach the centre".
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// What else the caller may have meant to ask.
    pub fn advice(&self) -> Option<&str> {
        self.advice
    }
}

impl Tours {
    /// Puts a question to a subject. Nothing is sought yet.
    ///
    /// # Errors
    /// If the question has no meaning there or asks for covers or for cycles that are no tours, or the board has more
    /// than 4 billion cells.
    pub fn new(subject: impl Into<Subject>, question: &Question) -> Result<Self> {
        let subject = Arc::new(Numbered::new(subject.into())?);
        question.check_with_vertices(subject.plain())?;
        let question = &question.simplified(subject.plain());
        let refuse = |setting| {
            Err(Error::Invalid(format!("{setting} does not ask for tours; only a count takes it")))
        };
        let closed = match question.kind {
            Kind::Closed => true,
            Kind::Open | Kind::Paths(_) => false,
            Kind::Covers => return refuse("`covers`"),
            Kind::Cycles(_) => return refuse("`cycle_length`"),
        };
        if question.has_sets() {
            return Err(Error::Invalid(
                "single tours take no sets of ends; give `start` and `end` one place each".into(),
            ));
        }
        let Question { directed, distinct, symmetry, .. } = *question;
        let [start, end] =
            [&question.start, &question.end].map(|end| subject.site_at(end.place()?));
        let prefix = start.into_iter().collect();
        let sites = |&[from, to]: &[Place; 2]| Some([subject.site_at(from)?, subject.site_at(to)?]);
        let [with, without] = [&question.with, &question.without]
            .map(|moves| moves.iter().filter_map(sites).collect());
        let directed = directed || subject.is_digraph();
        let question = question.clone();
        Ok(Self {
            subject,
            closed,
            directed,
            distinct,
            symmetry,
            prefix,
            end,
            with,
            without,
            criterion: None,
            optimum: None,
            question,
        })
    }

    /// Keeps only the tours that begin with this path of cells or vertices. A closed tour then
    /// has a direction, so a path of one cell gives each in both.
    ///
    /// # Errors
    /// If it is no path, or the question has another start or asks for classes.
    pub fn prefix(self, path: impl IntoIterator<Item = impl Into<Place>>) -> Result<Self> {
        let no_path = |fault| Error::Invalid(format!("the start is no path: {fault}"));
        let invalid = |why: &str| Err(Error::Invalid(why.into()));
        let prefix = validate::locate(&self.subject, path).map_err(no_path)?;
        let Some(first) = prefix.first() else { return Ok(self) };
        if self.distinct {
            return invalid(
                "`distinct` does not go with `prefix`: the symmetries move those cells",
            );
        }
        if self.prefix.first().is_some_and(|start| start != first) {
            return invalid("`start` and `prefix` begin at different places; drop `start`");
        }
        if self.prefix.iter().zip(&prefix).any(|(earlier, later)| earlier != later) {
            return invalid("the two paths given as `prefix` part ways; give one");
        }
        validate::check(&self.subject, &prefix, Coverage::Partial).map_err(no_path)?;
        if !prefix.windows(2).all(|step| self.may_move(step[0], step[1])) {
            return invalid("`prefix` makes a move that `without` forbids; drop one of them");
        }
        Ok(if prefix.len() > self.prefix.len() { Self { prefix, ..self } } else { self })
    }

    /// Keeps only the tours that have the least or the greatest value of a statistic. That value is
    /// proved before any tour is given, and a picture marks what is counted.
    ///
    /// ```
    /// use tourcount::{Board, Extreme, Options, Question, Statistic, tour::Tours};
    ///
    /// let tours = Tours::new(Board::new(6, 6)?, &Question::closed())?;
    /// let straightest = tours.best(Statistic::Turns, Extreme::Least)?;
    /// assert_eq!(straightest.find(&Options::default())??.value(), Some(32));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the statistic has no meaning for these tours.
    pub fn best(self, statistic: Statistic, extreme: Extreme) -> Result<Self> {
        let criterion = Criterion::new(statistic, extreme, self.subject(), &self.question)?;
        Ok(Self { criterion: Some(criterion.into()), ..self })
    }

    /// The criterion, if it takes a sweep to pick the best by it.
    pub(super) fn open_criterion(&self) -> Option<&Criterion> {
        self.criterion.as_deref().filter(|_| self.optimum.is_none())
    }

    /// The board or graph that they run on.
    pub fn subject(&self) -> &Subject {
        self.subject.plain()
    }

    /// Whether they are closed.
    pub fn are_closed(&self) -> bool {
        self.closed
    }

    /// Checks a sequence that was found as one of these tours.
    pub(super) fn tour(&self, sites: Vec<Site>) -> Result<Tour> {
        if let Some(ends) = self.broken_move(&sites) {
            let [from, to] = ends.map(|site| self.subject.name(site));
            return Err(Error::CheckFailed(format!(
                "the tour that was found is wrong about the move from {from} to {to}; please report this"
            )));
        }
        let extent =
            if self.are_paths() { Coverage::Partial } else { Coverage::whole(self.closed) };
        let tour = Tour::found(&self.subject, sites, extent, self.prefix.len())?;
        let Some(criterion) = &self.criterion else { return Ok(tour) };
        let marks = criterion.marks(&tour);
        if Some(marks.value) != self.optimum {
            return Err(Error::CheckFailed(format!(
                "the tour that was found has the value {}, which is not the best; please report this",
                marks.value
            )));
        }
        Ok(tour.marked(marks))
    }

    /// Whether they are simple paths, which may leave sites out.
    pub(super) fn are_paths(&self) -> bool {
        matches!(self.question.kind, Kind::Paths(_))
    }

    /// Whether any move has to be used or avoided.
    pub(super) fn has_moves(&self) -> bool {
        !(self.with.is_empty() && self.without.is_empty())
    }

    /// Whether a step is one of the moves, which only in a digraph have a direction.
    fn is_among(&self, moves: &[[Site; 2]], from: Site, to: Site) -> bool {
        moves.contains(&[from, to]) || !self.subject.is_digraph() && moves.contains(&[to, from])
    }

    pub(super) fn may_move(&self, from: Site, to: Site) -> bool {
        !self.is_among(&self.without, from, to)
    }

    /// A given move that a tour wrongly uses or avoids, if there is one.
    pub(super) fn broken_move(&self, sites: &[Site]) -> Option<[Site; 2]> {
        let onward = sites.iter().skip(1).chain(sites.first().filter(|_| self.closed));
        let uses = |&given: &[Site; 2]| {
            sites.iter().zip(onward.clone()).any(|(&from, &to)| self.is_among(&[given], from, to))
        };
        let unused = self.with.iter().find(|given| !uses(given));
        unused.or_else(|| self.without.iter().find(|given| uses(given))).copied()
    }

    /// The symmetries under which a class counts once, but for the identity.
    pub(super) fn group(&self) -> Vec<CellMap> {
        let board = self.subject.board().filter(|_| self.distinct);
        board.map_or(Vec::new(), |board| self.question.symmetries(board).split_off(1))
    }

    /// The same open tour, written from its given start and to its given end.
    pub(super) fn oriented(&self, sites: Vec<Site>) -> Vec<Site> {
        let is_wrong = |given: Option<&Site>, found| given.is_some() && given != found;
        let is_backwards = is_wrong(self.prefix.first(), sites.first())
            || is_wrong(self.end.as_ref(), sites.last());
        if is_backwards { self.reversed(sites) } else { sites }
    }

    /// Why there is none, if a short argument about the subject and the question shows it.
    pub(super) fn obstacle(&self) -> Option<NoTour> {
        if self.question.kind.lengths().is_some_and(|it| it.least > self.subject.size()) {
            return Some(self.none(format!("it has too few {}", self.subject.nouns().1)));
        }
        rules_out(self.subject(), &self.question).map(|reason| self.none(reason))
    }

    /// Says that there are none of them.
    pub(super) fn none(&self, reason: impl Into<String>) -> NoTour {
        let name = |site| self.subject.name(site);
        let conditions = [
            match self.prefix[..] {
                [start] if !self.closed => Some(format!(" from {}", name(start))),
                [] | [_] => None,
                _ => Some(" that begins with those moves".into()),
            },
            self.end.map(|end| format!(" to {}", name(end))),
            self.has_moves().then(|| " that uses and avoids the given moves".into()),
            self.symmetry.map(|symmetry| format!(" with {symmetry} symmetry")),
        ];
        let conditions: String = conditions.into_iter().flatten().collect();
        let kind = match self.question.kind {
            Kind::Paths(Some(lengths)) => {
                format!("simple path of {}", lengths.counted(self.subject.nouns().0))
            }
            Kind::Paths(None) => "simple path".into(),
            _ => if self.closed { "closed tour" } else { "open tour" }.into(),
        };
        NoTour {
            claim: format!("{} has no {kind}{conditions}", self.subject()),
            reason: reason.into(),
            advice: (self.closed && conditions.is_empty())
                .then_some("`open` asks for a tour that need not return to its start"),
        }
    }

    pub(super) fn equality(&self) -> Equality {
        Equality { closed: self.closed, directed: self.directed }
    }

    /// Whether each set of edges is wanted in both directions. A closed tour that must begin at
    /// one site can leave it in two ways, and both complete that beginning.
    pub(super) fn both_ways(&self) -> bool {
        match (self.closed, self.prefix.len()) {
            _ if self.subject.is_digraph() => false,
            (true, 0) => self.directed,
            (true, 1) => true,
            (false, 0) => self.directed && self.end.is_none() && self.subject.size() > 1,
            _ => false,
        }
    }

    /// The same edges the other way round. A closed tour keeps its first site.
    pub(super) fn reversed(&self, mut sites: Vec<Site>) -> Vec<Site> {
        sites[usize::from(self.closed)..].reverse();
        sites
    }
}
