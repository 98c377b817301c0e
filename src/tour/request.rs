//! Which tours are wanted, and the same in terms of the graph that a search runs on.

use super::search::Demand;
use super::symmetry::{self, Equality};
use super::{Extent, Ground, Site, Tour, obstacle};
use crate::count::question::{Kind, Place};
use crate::{Error, Graph, Question, Result, Symmetry};
use std::borrow::Cow;

/// Which tours are wanted. The fields mean what they do in a [`Question`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    pub closed: bool,
    pub directed: bool,
    pub distinct: bool,
    pub symmetry: Option<Symmetry>,
    /// The path that a tour begins with; a given start is a path of one site.
    pub prefix: Vec<Site>,
    pub end: Option<Site>,
}

impl Request {
    /// The tours that a question counts.
    pub fn new(ground: &Ground, question: &Question) -> Result<Self> {
        question.check(ground.subject())?;
        let refuse = |flag| {
            Err(Error::Invalid(format!("{flag} does not ask for tours; use it with `count`")))
        };
        let closed = match question.kind {
            Kind::Closed => true,
            Kind::Open => false,
            Kind::Covers => return refuse("--covers"),
            Kind::Cycles(_) => return refuse("--cycle-length"),
        };
        let site = |place: Place| match place {
            Place::Vertex(vertex) => Some(vertex as Site),
            _ => place.on(ground.board()?).map(|cell| ground.site(cell)),
        };
        let Question { directed, distinct, symmetry, .. } = *question;
        let prefix = question.start.and_then(site).into_iter().collect();
        Ok(Self { closed, directed, distinct, symmetry, prefix, end: question.end.and_then(site) })
    }

    /// Keeps only the tours that begin with this path.
    pub fn beginning_with(self, ground: &Ground, prefix: Vec<Site>) -> Result<Self> {
        let Some(first) = prefix.first() else { return Ok(self) };
        let invalid = |why: &str| Err(Error::Invalid(why.into()));
        if self.distinct {
            return invalid(
                "--distinct does not go with --prefix: the symmetries move those cells",
            );
        }
        if self.prefix.first().is_some_and(|start| start != first) {
            return invalid("--start and --prefix begin at different places; drop --start");
        }
        match Tour::judge(ground, prefix, Extent::Partial) {
            Ok(path) => Ok(Self { prefix: path.sites, ..self }),
            Err(fault) => invalid(&format!("the start is no path: {fault}")),
        }
    }

    pub(super) fn extent(&self) -> Extent {
        if self.closed { Extent::Closed } else { Extent::Open }
    }

    pub(super) fn equality(&self) -> Equality {
        Equality { closed: self.closed, directed: self.directed }
    }

    /// Whether each set of edges is wanted in both directions. A closed tour that must begin at
    /// one site can leave it in two ways, and both complete that beginning.
    pub(super) fn both_ways(&self, ground: &Ground) -> bool {
        match (self.closed, self.prefix.len()) {
            (true, 0) => self.directed,
            (true, 1) => true,
            (false, 0) => self.directed && self.end.is_none() && ground.size() > 1,
            _ => false,
        }
    }

    /// The same edges the other way round. A closed tour keeps its first site.
    pub(super) fn reversed(&self, mut sites: Vec<Site>) -> Vec<Site> {
        sites[usize::from(self.closed)..].reverse();
        sites
    }
}

/// A request together with the graph of its ground.
pub(super) struct Posed<'a> {
    pub ground: &'a Ground<'a>,
    pub request: &'a Request,
    pub graph: Cow<'a, Graph>,
    /// The site of each vertex, ascending.
    sites: Vec<Site>,
}

impl<'a> Posed<'a> {
    pub fn new(ground: &'a Ground<'a>, request: &'a Request) -> Result<Self> {
        Ok(Self { ground, request, graph: ground.graph()?, sites: ground.sites().collect() })
    }

    pub fn vertex(&self, site: Site) -> usize {
        self.sites.partition_point(|&other| other < site)
    }

    pub fn vertices(&self, sites: &[Site]) -> Vec<usize> {
        sites.iter().map(|&site| self.vertex(site)).collect()
    }

    pub fn sites(&self, vertices: &[usize]) -> Vec<Site> {
        vertices.iter().map(|&vertex| self.sites[vertex]).collect()
    }

    pub fn name(&self, vertex: usize) -> String {
        self.ground.name(self.sites[vertex])
    }

    /// The request without its symmetry.
    pub fn plain_demand(&self) -> Demand {
        let Request { closed, prefix, end, .. } = self.request;
        let end = end.map(|end| self.vertex(end));
        Demand { closed: *closed, prefix: self.vertices(prefix), end, ..Demand::default() }
    }

    /// The searches that between them find every tour wanted: one, or one for each symmetry that
    /// a tour could have.
    pub fn demands(&self) -> Vec<Demand> {
        let plain = self.plain_demand();
        let Some(wanted) = self.request.symmetry else { return vec![plain] };
        let maps = symmetry::named(self.ground, wanted).into_iter();
        maps.map(|map| self.vertices(&symmetry::image(self.ground, &map, &self.sites)))
            .filter(|moved| obstacle::may_have_symmetry(&self.graph, moved, plain.closed))
            .map(|moved| Demand { symmetry: Some(moved), ..plain.clone() })
            .collect()
    }
}
