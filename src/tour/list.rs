//! Every tour once, in constant memory.
//!
//! The search yields each set of edges once. A tour with several symmetries belongs to the search
//! for the first of them, and a class under symmetry is stood for by its least member, so nothing
//! that was listed has to be remembered.

use super::request::Posed;
use super::search::{Demand, Search, Step};
use super::{Deadline, Finding, Ground, Request, Site, Strategy, Tour, find, symmetry};
use crate::Result;
use crate::board::CellMap;
use std::ops::ControlFlow;

/// The tours that meet a request, of which there is at least one.
pub(crate) struct Listing<'g, 'r> {
    ground: &'g Ground<'g>,
    posed: Posed<'r>,
    /// The symmetries under which a class is listed once.
    group: Vec<CellMap>,
    /// The symmetries of which one must fix a tour.
    wanted: Option<Vec<CellMap>>,
    witness: Vec<Site>,
}

impl<'g: 'r, 'r> Listing<'g, 'r> {
    /// Finds a first tour, or why there is none. That is often far quicker than the search is.
    pub fn new(
        ground: &'g Ground<'g>,
        request: &'r Request,
        deadline: &Deadline,
    ) -> Result<Finding<Self>> {
        let witness = match find(ground, request, Strategy::Auto, deadline)? {
            Ok(tour) => tour.sites,
            Err(reason) => return Ok(Err(reason)),
        };
        let wanted = request.symmetry.map(|wanted| symmetry::named(ground, wanted));
        let group = if request.distinct { symmetry::proper(ground) } else { Vec::new() };
        let listing = Self { ground, posed: Posed::new(ground, request)?, group, wanted, witness };
        let mut exists = listing.has_symmetry(&listing.witness);
        if !exists {
            listing.visit(deadline, |_| {
                exists = true;
                Ok(ControlFlow::Break(()))
            })?;
        }
        Ok(if exists {
            Ok(listing)
        } else {
            Err("the symmetry reverses every tour that it fixes".into())
        })
    }

    /// Hands `each` the tours, always in the same order, until it breaks off.
    pub fn visit(
        &self,
        deadline: &Deadline,
        mut each: impl FnMut(Tour<'g>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let Posed { request, graph, .. } = &self.posed;
        let demands = self.posed.demands();
        let guide = self.posed.vertices(&self.representative(&self.witness));
        for (at, demand) in demands.iter().enumerate() {
            let mut search = Search::new(graph, demand).guided_by(&guide);
            while let Step::Found(vertices) = search.advance(u64::MAX, deadline)? {
                if demands[..at].iter().any(|earlier| self.is_symmetric(&vertices, earlier)) {
                    continue;
                }
                let sites = self.posed.sites(&vertices);
                let back = request.both_ways(self.ground).then(|| request.reversed(sites.clone()));
                for sites in [sites].into_iter().chain(back).filter(|sites| self.is_wanted(sites)) {
                    if each(Tour::new(self.ground, sites, request.extent())?)?.is_break() {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether a demand's symmetry maps this tour's edges to themselves.
    fn is_symmetric(&self, vertices: &[usize], demand: &Demand) -> bool {
        let edges = symmetry::Equality { closed: demand.closed, directed: false };
        let normal = |vertices: &[usize]| edges.normal(self.posed.sites(vertices));
        demand.symmetry.as_ref().is_some_and(|moved| {
            normal(&vertices.iter().map(|&vertex| moved[vertex]).collect::<Vec<_>>())
                == normal(vertices)
        })
    }

    fn is_wanted(&self, sites: &[Site]) -> bool {
        let request = self.posed.request;
        // The search knows nothing of direction, which a symmetry may reverse.
        (!request.directed || self.has_symmetry(sites))
            && (!request.distinct
                || self.representative(sites) == request.equality().normal(sites.to_vec()))
    }

    fn has_symmetry(&self, sites: &[Site]) -> bool {
        let equality = self.posed.request.equality();
        self.wanted
            .as_ref()
            .is_none_or(|maps| !equality.fixing(self.ground, maps, sites).is_empty())
    }

    /// The tour that is listed for this one's class.
    fn representative(&self, sites: &[Site]) -> Vec<Site> {
        let equality = self.posed.request.equality();
        equality.least(self.ground, &self.group, sites, |image| self.has_symmetry(image))
    }
}
