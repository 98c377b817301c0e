//! One tour, or the reason why there is none.

mod construct;
mod rotate;
#[cfg(test)]
mod tests;
mod turns;
mod warnsdorff;

use super::sweep::{BestTours, SWEPT};
use super::{NoTour, Site, Tour, Tours, obstacle, paths};
use crate::base::Context;
use crate::{BigUint, Error, Options, Result, Subject};
use std::ops::ControlFlow;
use turns::{SEARCHED, Sought, by_search, by_turns};

/// A tour takes four bytes a site, as much again while it is built or numbered, and one to check.
const BYTES_PER_SITE: u64 = 9;

/// A way of finding a tour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Strategy {
    /// Whatever works: it finds a tour or shows that there is none.
    #[default]
    Auto,
    /// Splices the tours of small blocks, in linear time; for the knight on a rectangle.
    Construct,
    /// Always moves to the cell with the fewest onward moves; it may get stuck.
    Warnsdorff,
    /// A complete search, for small cases.
    Backtrack,
}

impl Tours {
    /// Finds one of them, always the same, or proves that there is none. Whether the question is
    /// directed or asks for classes makes no difference.
    ///
    /// ```
    /// use tourcount::{Board, Cell, Options, Question, tour::Tours};
    ///
    /// let board = Board::new(5, 5)?;
    /// let options = Options::default();
    /// let from_the_centre = Question::open().start(Cell::new(2, 2));
    /// let tour = Tours::new(&board, &from_the_centre)?.find(&options)??;
    /// assert_eq!((tour.labels()[0].as_str(), tour.length()), ("3,3", 24));
    ///
    /// let none = Tours::new(&board, &Question::closed())?.find(&options)?.unwrap_err();
    /// assert!(none.reason().ends_with("the number of cells is odd"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the question stays open, because the options' time or memory runs out.
    pub fn find(&self, options: &Options) -> Result<Result<Tour, NoTour>> {
        self.find_by(Strategy::Auto, options)
    }

    /// As [`find`](Self::find), by a method of the caller's choice.
    ///
    /// # Errors
    /// Also if the method does not take the question, or Warnsdorff's rule gets stuck.
    pub fn find_by(&self, method: Strategy, options: &Options) -> Result<Result<Tour, NoTour>> {
        refuse_misfit(self, method)?;
        if self.open_criterion().is_some() {
            return match self.spanning(options)? {
                Some(tours) => tours.find(options),
                None => first_best(self, options),
            };
        }
        if self.are_paths() {
            return first_path(self, &options.context);
        }
        if let Some(reason) = obstacle::on_rectangle(self) {
            return Ok(Err(self.none(reason)));
        }
        let needed = BYTES_PER_SITE * self.subject.span() as u64;
        self.subject.admit(needed, "a tour", &options.context)?;
        // Every strategy works from the start, so a lone end takes its place.
        let backwards = self.prefix.is_empty() && self.end.is_some() && !self.subject.is_digraph();
        let turned = Self { prefix: self.end.into_iter().collect(), end: None, ..self.clone() };
        let tours = if backwards { &turned } else { self };
        let found = match method {
            Strategy::Warnsdorff => Ok(by_warnsdorff(tours, &options.context)?),
            Strategy::Backtrack => by_search(tours, options)?,
            Strategy::Construct | Strategy::Auto => by_any_means(tours, method, options)?,
        };
        match found {
            Ok(sites) => self.tour(if backwards { self.reversed(sites) } else { sites }).map(Ok),
            Err(reason) => Ok(Err(self.none(reason))),
        }
    }
}

impl Tours {
    /// The tours, if these are the longest paths and some path is a tour.
    pub(super) fn spanning(&self, options: &Options) -> Result<Option<Self>> {
        let Some(criterion) = self.open_criterion() else { return Ok(None) };
        let longest = criterion.statistic.clone().only(criterion.extreme);
        let Some(question) = longest.spanning(self.subject(), &self.question) else {
            return Ok(None);
        };
        let tours = Self { question, optimum: Some(self.subject.size() as i64), ..self.clone() };
        Ok(tours.find(options)?.is_ok().then_some(tours))
    }
}

fn first_best(tours: &Tours, options: &Options) -> Result<Result<Tour, NoTour>> {
    if let Some(none) = tours.ruled_out() {
        return Ok(Err(none));
    }
    let Some(best) = BestTours::new(tours, false, options)? else {
        return Ok(Err(tours.none(SWEPT)));
    };
    let sites = best.numbered(vec![BigUint::ZERO], &options.context)?.pop();
    best.tours.tour(sites.expect("the first has no earlier symmetry")).map(Ok)
}

fn first_path(tours: &Tours, context: &Context) -> Result<Result<Tour, NoTour>> {
    if let Some(none) = tours.obstacle() {
        return Ok(Err(none));
    }
    let mut first = None;
    paths::visit(tours, context, &mut |path| {
        first = Some(path);
        Ok(ControlFlow::Break(()))
    })?;
    Ok(first.ok_or_else(|| tours.none(SEARCHED)))
}

fn refuse_misfit(tours: &Tours, method: Strategy) -> Result<()> {
    if let Some(criterion) = tours.criterion.as_ref().filter(|_| method != Strategy::Auto) {
        let why = format!("`method` does not go with `{}`, which takes a sweep", criterion.extreme);
        return Err(Error::Unsupported(why));
    }
    let is_fixed =
        matches!(tours.subject(), Subject::Graph(graph) if !graph.fixed_edges().is_empty());
    let name = if method == Strategy::Construct { "construct" } else { "warnsdorff" };
    let misfit = match method {
        Strategy::Auto | Strategy::Backtrack => return Ok(()),
        _ if tours.are_paths() => "does not honour `path_length`",
        _ if tours.has_moves() => "does not honour `with` and `without`",
        _ if tours.subject.is_digraph() => "does not take a digraph",
        Strategy::Warnsdorff if tours.symmetry.is_some() => "does not honour `symmetry`",
        Strategy::Warnsdorff if is_fixed => "does not honour fixed edges",
        Strategy::Warnsdorff => return Ok(()),
        Strategy::Construct if !tours.subject.board().is_some_and(construct::applies_to) => {
            "is for the knight on a rectangle without holes"
        }
        Strategy::Construct if tours.symmetry.is_some() => "does not honour `symmetry`",
        Strategy::Construct if tours.prefix.len() + usize::from(tours.end.is_some()) > 1 => {
            "honours only one given cell"
        }
        Strategy::Construct => return Ok(()),
    };
    Err(Error::Unsupported(format!("`method={name}` {misfit}; use `method=auto`")))
}

fn by_warnsdorff(tours: &Tours, context: &Context) -> Result<Vec<Site>> {
    let path = warnsdorff::walk(tours, context)?;
    let subject = &tours.subject;
    let first = path[0];
    let last = path[path.len() - 1];
    let all = subject.size();
    let nouns = subject.nouns().1;
    let stuck = if path.len() < all || tours.end.is_some_and(|end| end != last) {
        format!("after {} of {all} {nouns}", path.len())
    } else if tours.closed && (all < 3 || !subject.joins(last, first)) {
        format!("having visited all {nouns}, with no move back to the start (`open` needs none)")
    } else {
        return Ok(path);
    };
    let name = subject.name(last);
    Err(Error::Limit(format!(
        "Warnsdorff's rule is stuck at {name}, {stuck}; a tour may still exist, so try `method=auto`"
    )))
}

fn by_any_means(tours: &Tours, method: Strategy, options: &Options) -> Result<Sought> {
    let mut built = None;
    if tours.symmetry.is_none() && tours.prefix.len() <= 1 {
        let start = tours.prefix.first().copied();
        built = construct::construct(&tours.subject, tours.closed, start, &options.context)?;
        built.take_if(|sites| tours.broken_move(sites).is_some());
    }
    match built {
        Some(sites) if tours.end.is_none_or(|end| sites.last() == Some(&end)) => Ok(Ok(sites)),
        None if method == Strategy::Construct
            && obstacle::knights_rectangle(tours.subject()).is_none() =>
        {
            let why = "`method=construct` needs such a tour for the knight on the flat board; \
                       use `method=auto`";
            Err(Error::Unsupported(why.into()))
        }
        _ if tours.symmetry.is_some() => by_search(tours, options),
        _ => by_turns(tours, &built.unwrap_or_default(), options),
    }
}
