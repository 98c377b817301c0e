//! A tour, which has passed the validator.

use super::validate::{self, Coverage};
use super::{Fault, Numbered, Site};
use crate::{Cell, Error, Place, Result, Subject};
use std::sync::Arc;

/// A sequence of legal moves that visits no cell or vertex twice.
///
/// It visits them all, unless it was asked for as a simple or an [uncrossed](super::uncrossed) path. A closed tour does not
/// repeat its first cell at the end. Clones share their data.
#[derive(Clone, Debug)]
pub struct Tour {
    subject: Arc<Numbered>,
    sites: Arc<Vec<Site>>,
    extent: Coverage,
    /// How many of its first sites were given, and not found.
    given: usize,
    /// What a statistic counts in it, if it was sought as one of the best.
    marks: Option<Arc<Marks>>,
}

/// The value of a tour, and where it comes from.
#[derive(Debug, Default)]
pub(crate) struct Marks {
    pub value: i64,
    /// The cells whose angles count.
    pub cells: Vec<Site>,
    /// The moves that score by themselves, unless all do.
    pub moves: Vec<(Site, Site)>,
    /// The row and the column of each crossing.
    pub points: Vec<[f64; 2]>,
}

/// A tour without its board or graph, in a form that can be saved.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct StoredTour {
    sites: Vec<Site>,
    extent: Coverage,
    given: usize,
}

impl Tour {
    /// Judges a sequence of cells, or of a graph's vertices. It is closed if it can be, and it has
    /// to be if it ends by returning to its start.
    ///
    /// ```
    /// use tourcount::{Graph, tour::Tour};
    ///
    /// let square = Graph::new(4, [(0, 1), (1, 2), (2, 3), (3, 0)])?;
    /// assert!(Tour::new(&square, [1, 2, 3, 0])??.is_closed());
    /// let fault = Tour::new(&square, [1, 3, 2, 0])?.unwrap_err();
    /// assert_eq!(fault.to_string(), "the step from 1 to 3 (move 1 to 2) is illegal");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the board has more than 4 billion cells.
    pub fn new(
        subject: impl Into<Subject>,
        places: impl IntoIterator<Item = impl Into<Place>>,
    ) -> Result<Result<Self, Fault>> {
        let subject = Numbered::new(subject.into())?;
        Ok(validate::locate(&subject, places).and_then(|sites| Self::judge(subject, sites, false)))
    }

    /// As [`new`](Self::new), for a sequence that may also be said to be closed.
    pub(crate) fn judge(
        subject: Numbered,
        mut sites: Vec<Site>,
        claims_closed: bool,
    ) -> Result<Self, Fault> {
        let returns = sites.len() == subject.size() + 1 && sites.first() == sites.last();
        sites.truncate(sites.len() - usize::from(returns));
        let closable = sites.len() >= subject.shortest_cycle()
            && subject.joins(sites[sites.len() - 1], sites[0]);
        let extent = Coverage::whole(claims_closed || returns || closable);
        validate::check(&subject, &sites, extent)?;
        Ok(Self { subject: subject.into(), sites: sites.into(), extent, given: 0, marks: None })
    }

    /// The same sequence without a closing move.
    ///
    /// # Errors
    /// If it needs that move, which a graph may have as a fixed edge.
    pub fn opened(self) -> Result<Self, Fault> {
        validate::check(&self.subject, &self.sites, Coverage::Open)?;
        Ok(Self { extent: Coverage::Open, marks: None, ..self })
    }

    /// What [`restore`](Self::restore) needs beside the subject.
    pub fn stored(&self) -> StoredTour {
        StoredTour { sites: self.sites.to_vec(), extent: self.extent, given: self.given }
    }

    /// Checks a stored tour again.
    ///
    /// # Errors
    /// If it is no tour of this subject.
    pub fn restore(subject: Subject, stored: StoredTour) -> Result<Self> {
        let StoredTour { sites, extent, given } = stored;
        let subject = Numbered::new(subject)?;
        validate::check(&subject, &sites, extent)
            .map_err(|fault| Error::Invalid(format!("the stored tour is wrong: {fault}")))?;
        let given = given.min(sites.len());
        Ok(Self { subject: subject.into(), sites: sites.into(), extent, given, marks: None })
    }

    /// Checks a sequence that we made, in which a fault is a bug.
    pub(super) fn found(
        subject: &Arc<Numbered>,
        sites: Vec<Site>,
        extent: Coverage,
        given: usize,
    ) -> Result<Self> {
        validate::check(subject, &sites, extent).map_err(|fault| {
            Error::CheckFailed(format!(
                "the tour that was found is wrong: {fault}; please report this"
            ))
        })?;
        Ok(Self { subject: Arc::clone(subject), sites: sites.into(), extent, given, marks: None })
    }

    /// The board or graph that it runs on.
    pub fn subject(&self) -> &Subject {
        self.subject.plain()
    }

    /// Whether one more move leads back to its start. A tour that was sought as an open one is
    /// not closed, even if its ends are a move apart.
    pub fn is_closed(&self) -> bool {
        self.extent == Coverage::Closed
    }

    /// The number of its moves, the closing one included.
    pub fn length(&self) -> usize {
        self.sites.len() - usize::from(!self.is_closed())
    }

    /// Its cells in order, if it runs on a board.
    pub fn cells(&self) -> Option<Vec<Cell>> {
        let cells = self.sites.iter().map(|&site| self.subject.cell(site));
        self.subject.board().map(|_| cells.collect())
    }

    /// Its vertices in order. Those of a board are numbered as in
    /// [`Board::graph`](crate::Board::graph).
    pub fn vertices(&self) -> Vec<usize> {
        self.subject.vertices(&self.sites)
    }

    /// What the user calls its cells or vertices, in order: `ROW,COL` from 1, or a vertex's label.
    pub fn labels(&self) -> Vec<String> {
        self.sites.iter().map(|&site| self.subject.label(site)).collect()
    }

    /// Its value, if it was sought as one of the [best](super::Tours::best) by a statistic.
    pub fn value(&self) -> Option<i64> {
        self.marks().map(|marks| marks.value)
    }

    pub(crate) fn marks(&self) -> Option<&Marks> {
        self.marks.as_deref()
    }

    pub(super) fn marked(self, marks: Marks) -> Self {
        Self { marks: Some(marks.into()), ..self }
    }

    pub(crate) fn numbered(&self) -> &Numbered {
        &self.subject
    }

    /// The sites in the order of their visits. There is at least one.
    pub(crate) fn sites(&self) -> &[Site] {
        &self.sites
    }

    pub(crate) fn given(&self) -> usize {
        self.given
    }

    /// Each move as (from, to), the closing one included.
    pub(crate) fn moves(&self) -> impl Iterator<Item = (Site, Site)> + '_ {
        let closing = self.is_closed().then(|| (self.sites[self.sites.len() - 1], self.sites[0]));
        self.sites.windows(2).map(|pair| (pair[0], pair[1])).chain(closing)
    }

    /// Each site that has two moves, between the sites before and after it.
    pub(crate) fn wedges(&self) -> impl Iterator<Item = [Site; 3]> + '_ {
        let onward = self.moves().skip(1).chain(self.moves().take(self.is_closed().into()));
        self.moves().zip(onward).map(|((from, site), (_, to))| [from, site, to])
    }

    /// For each site, its place in the tour counted from 1, or 0 if it is not visited.
    pub(crate) fn numbers(&self) -> Vec<u32> {
        let mut numbers = vec![0; self.subject.span()];
        for (&site, number) in self.sites.iter().zip(1..) {
            numbers[site as usize] = number;
        }
        numbers
    }
}
