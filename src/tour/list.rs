//! Every tour once, in constant memory.
//!
//! The search yields each set of edges once. A tour with several symmetries belongs to the search
//! for the first of them, and a class under symmetry is stood for by its least member, so nothing
//! that was listed has to be remembered. The best tours by a statistic come from a sweep in place
//! of the search, a batch at a time.

use super::posed::Posed;
use super::search::{Demand, Search, Searched};
use super::stream::OnTour;
use super::sweep::{BATCH_SITES, BestTours, SWEPT};
use super::{NoTour, Site, Stream, Tour, Tours, paths, symmetry};
use crate::base::Context;
use crate::board::CellMap;
use crate::{Options, Result};
use num_bigint::BigUint;
use std::ops::ControlFlow;

impl Tours {
    /// Lists them all, always in the same order, or proves that there is none. There are as many
    /// as [`count`](crate::count) counts.
    ///
    /// ```
    /// use tourcount::{Board, Options, Question, tour::Tours};
    ///
    /// let tours = Tours::new(Board::new(3, 10)?, &Question::closed())?;
    /// assert_eq!(tours.list(&Options::default())??.into_vec()?.len(), 16);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the options' time or memory runs out.
    pub fn list(&self, options: &Options) -> Result<Result<Stream, NoTour>> {
        let enumeration = Enumeration::new(self, options)?;
        Ok(enumeration.map(|enumeration| Stream::new(move |each| enumeration.visit(each))))
    }
}

/// Tours of which there is at least one.
pub(super) struct Enumeration {
    tours: Tours,
    context: Context,
    /// The symmetries under which a class is listed once.
    group: Vec<CellMap>,
    /// The symmetries of which one must fix a tour.
    wanted: Option<Vec<CellMap>>,
    source: Source,
}

enum Source {
    /// A search, which is guided by this tour.
    Search(Tour),
    Best(Box<BestTours>),
}

impl Enumeration {
    /// Finds a first tour, or why there is none. That is often far quicker than the search is.
    pub fn new(tours: &Tours, options: &Options) -> Result<Result<Self, NoTour>> {
        let from = |tours: Tours, source| Self {
            wanted: tours.symmetry.map(|wanted| symmetry::named(&tours.subject, wanted)),
            group: tours.group(),
            context: options.context.clone(),
            tours,
            source,
        };
        let tours = &tours.spanning(options)?.unwrap_or_else(|| tours.clone());
        if tours.open_criterion().is_some() {
            if let Some(none) = tours.ruled_out() {
                return Ok(Err(none));
            }
            let best = BestTours::new(tours, true, options)?.ok_or_else(|| tours.none(SWEPT));
            return Ok(best.map(|best| from(best.tours.clone(), Source::Best(best.into()))));
        }
        let witness = match tours.find(options)? {
            Ok(tour) => tour,
            Err(none) => return Ok(Err(none)),
        };
        let enumeration = from(tours.clone(), Source::Search(witness.clone()));
        let exists = enumeration.has_symmetry(witness.sites()) || enumeration.first()?.is_some();
        let reversed = || tours.none("the symmetry reverses every tour that it fixes");
        Ok(exists.then_some(enumeration).ok_or_else(reversed))
    }

    fn first(&self) -> Result<Option<Tour>> {
        let mut first = None;
        self.visit(&mut |tour| {
            first = Some(tour);
            Ok(ControlFlow::Break(()))
        })?;
        Ok(first)
    }

    /// Hands `each` the tours, always in the same order, until it breaks off.
    pub fn visit(&self, each: OnTour) -> Result<()> {
        let Self { tours, context, .. } = self;
        match &self.source {
            Source::Best(best) => self.visit_best(best, each),
            _ if tours.are_paths() => paths::visit(tours, context, each),
            Source::Search(witness) => self.search(witness, each),
        }
    }

    fn search(&self, witness: &Tour, each: OnTour) -> Result<()> {
        let Self { tours, context, .. } = self;
        let posed = Posed::new(tours, context)?;
        posed.admit(1, context)?;
        let demands = posed.demands();
        let guide = posed.vertices(&self.representative(witness.sites()));
        for (at, demand) in demands.iter().enumerate() {
            let mut search = Search::new(&posed.graph, demand).guided_by(&guide);
            while let Searched::Found(vertices) = search.advance(u64::MAX, context)? {
                let is_new =
                    !demands[..at].iter().any(|earlier| self.is_symmetric(&vertices, earlier));
                if is_new && self.offer(posed.sites(&vertices), each)?.is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn visit_best(&self, best: &BestTours, each: OnTour) -> Result<()> {
        /// Each batch takes a sweep, so the batches grow quickly from a size that costs little more.
        const FIRST_BATCH: usize = 1 << 10;
        const GROWTH: usize = 16;
        let longest = (BATCH_SITES / self.tours.subject.size()).max(1);
        let end = best.numbers();
        let numbers = std::iter::successors(Some(BigUint::ZERO), |number| Some(number + 1u8));
        let mut numbers = numbers.take_while(|number| *number < end).peekable();
        let mut batch = FIRST_BATCH.min(longest);
        while numbers.peek().is_some() {
            for sites in best.numbered(numbers.by_ref().take(batch).collect(), &self.context)? {
                if self.offer(sites, each)?.is_break() {
                    return Ok(());
                }
            }
            batch = (GROWTH * batch).min(longest);
        }
        Ok(())
    }

    /// Hands `each` a set of edges in those of its directions that are wanted.
    fn offer(&self, sites: Vec<Site>, each: OnTour) -> Result<ControlFlow<()>> {
        let tours = &self.tours;
        let back = (tours.both_ways() && sites.len() > 1).then(|| tours.reversed(sites.clone()));
        for sites in [sites].into_iter().chain(back).filter(|sites| self.is_wanted(sites)) {
            if each(tours.tour(sites)?)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Whether a demand's symmetry maps this tour's edges to themselves.
    fn is_symmetric(&self, vertices: &[usize], demand: &Demand) -> bool {
        let edges = symmetry::Equality { closed: demand.closed, directed: false };
        let normal = |vertices: &[usize]| edges.normal(self.tours.subject.sites_of(vertices));
        demand.symmetry.as_ref().is_some_and(|moved| {
            normal(&vertices.iter().map(|&vertex| moved[vertex]).collect::<Vec<_>>())
                == normal(vertices)
        })
    }

    fn is_wanted(&self, sites: &[Site]) -> bool {
        let tours = &self.tours;
        // The search knows nothing of direction, which a symmetry may reverse.
        (!tours.directed || self.has_symmetry(sites))
            && (!tours.distinct
                || self.representative(sites) == tours.equality().normal(sites.to_vec()))
    }

    fn has_symmetry(&self, sites: &[Site]) -> bool {
        let equality = self.tours.equality();
        let subject = &self.tours.subject;
        self.wanted.as_ref().is_none_or(|maps| !equality.fixing(subject, maps, sites).is_empty())
    }

    /// The tour that is listed for this one's class.
    fn representative(&self, sites: &[Site]) -> Vec<Site> {
        let equality = self.tours.equality();
        let subject = &self.tours.subject;
        equality.least(subject, &self.group, sites, |image| self.has_symmetry(image))
    }
}
