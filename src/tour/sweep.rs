//! Tours from one of the counting sweeps, which walks back through its counts.

use super::criterion::Criterion;
use super::search::Demand;
use super::{Numbered, Site, Tours, symmetry};
use crate::arith::random::below;
use crate::base::Context;
use crate::count::lower::Lowered;
use crate::count::{BestSets, Optimal, Sampling};
use crate::graph::digraph::{joined_path, split_path};
use crate::problem::Edge;
use crate::{Options, Question, Result};
use num_bigint::BigUint;
use rand_chacha::ChaCha8Rng;
use std::sync::Arc;

/// Why there is no tour, when a sweep finds none.
pub(super) const SWEPT: &str = "a sweep counts none";

/// The most sites that the tours of one batch hold together. Each batch takes a sweep.
pub(super) const BATCH_SITES: usize = 30_000_000;

/// The tours asked for, as a question for a sweep. `distinct` and `symmetry` are left aside.
fn question(tours: &Tours, options: &Options) -> Result<Question> {
    let subject = &tours.subject;
    subject.admit_planning(&options.context)?;
    let place = |&site: &Site| subject.place(site);
    let question = Question {
        start: tours.prefix.first().filter(|_| !tours.closed).map(place).into(),
        end: tours.end.as_ref().map(place).into(),
        distinct: false,
        symmetry: None,
        ..tours.question.clone()
    };
    let steps = tours.prefix.windows(2).map(|step| [place(&step[0]), place(&step[1])]);
    Ok(steps.fold(question, |question, [from, to]| question.with_move(from, to)))
}

/// Turns the sets of a problem's edges into tours.
struct Tracer {
    subject: Arc<Numbered>,
    /// The site of each of the problem's vertices, or of each pair if it is a split digraph.
    sites: Vec<Site>,
    demand: Demand,
}

impl Tracer {
    fn new(tours: &Tours, lowered: &Lowered) -> Self {
        let subject = &tours.subject;
        let sites: Vec<Site> = match subject.board() {
            Some(_) => lowered.cells.iter().map(|&cell| subject.site(cell)).collect(),
            None => subject.sites().collect(),
        };
        let mut vertex = vec![0; subject.span()];
        for (at, &site) in sites.iter().enumerate() {
            vertex[site as usize] = at;
        }
        let vertices = |path: &[Site]| {
            let path: Vec<_> = path.iter().map(|&site| vertex[site as usize]).collect();
            if subject.is_digraph() { split_path(&path) } else { path }
        };
        let prefix = vertices(&tours.prefix);
        let end = vertices(tours.end.as_slice()).pop();
        let demand = Demand { closed: tours.closed, prefix, end, ..Demand::default() };
        Self { subject: subject.clone(), sites, demand }
    }

    fn trace(&self, Lowered { problem, .. }: &Lowered, edges: &[usize]) -> Vec<Site> {
        let mut neighbours = vec![[0; 2]; problem.vertices()];
        for &Edge { u, v, .. } in edges.iter().map(|&edge| &problem.edges[edge]) {
            neighbours[u] = [v, neighbours[u][0]];
            neighbours[v] = [u, neighbours[v][0]];
        }
        let tour = self.demand.trace(neighbours.len(), edges.len(), |vertex| neighbours[vertex]);
        let tour = if self.subject.is_digraph() { joined_path(&tour) } else { tour };
        // A vertex out of place makes a tour that the validator refuses.
        tour.into_iter().filter_map(|vertex| self.sites.get(vertex).copied()).collect()
    }
}

/// All the tours, as sets of edges.
pub(super) struct SweepSampler {
    sampling: Sampling,
    tracer: Tracer,
}

impl SweepSampler {
    pub fn new(tours: &Tours, options: &Options) -> Result<Self> {
        let sampling = Sampling::new(tours.subject(), &question(tours, options)?, options)?;
        Ok(Self { tracer: Tracer::new(tours, &sampling.lowered), sampling })
    }

    /// A rough time for one call of [`draw`](Self::draw).
    pub fn seconds(&self) -> f64 {
        self.sampling.seconds()
    }

    /// Independent, uniformly random sets of edges, each as a tour; none if there is no tour.
    pub fn draw(
        &self,
        count: usize,
        random: &mut ChaCha8Rng,
        options: &Options,
    ) -> Result<Vec<Vec<Site>>> {
        let drawn =
            self.sampling.draw(self.tracer.subject.plain(), count, random, &options.context)?;
        Ok(drawn.iter().map(|edges| self.tracer.trace(&self.sampling.lowered, edges)).collect())
    }
}

/// The tours that have the best value, as sets of edges.
pub(super) struct BestTours {
    /// The same tours as were asked for, which now know their value.
    pub tours: Tours,
    sets: BestSets,
    tracer: Tracer,
}

impl BestTours {
    /// There are none if there is no tour. The tours must have a criterion. Unless `all` are wanted,
    /// these may be only some of the best.
    pub fn new(tours: &Tours, all: bool, options: &Options) -> Result<Option<Self>> {
        let criterion = tours.criterion.as_deref().expect("the best tours are asked for");
        let Criterion { ref statistic, extreme, .. } = *criterion;
        let wanted = tours.symmetry.map(|wanted| symmetry::named(&tours.subject, wanted));
        let best = Optimal { statistic, extreme, symmetries: wanted.as_deref(), all };
        let sets = BestSets::new(tours.subject(), &question(tours, options)?, best, options)?;
        Ok(sets.map(|sets| Self {
            tours: Tours { optimum: Some(sets.value), ..tours.clone() },
            tracer: Tracer::new(tours, &sets.whole),
            sets,
        }))
    }

    /// The tours have numbers below this. Each has one, but with a symmetry some numbers have none.
    pub fn numbers(&self) -> BigUint {
        self.sets.count()
    }

    /// The tours that have these numbers.
    pub fn numbered(&self, numbers: Vec<BigUint>, context: &Context) -> Result<Vec<Vec<Site>>> {
        let Self { tours, sets, tracer } = self;
        let wanted = tours.symmetry.map(|wanted| symmetry::named(&tours.subject, wanted));
        let mut found = Vec::new();
        for (symmetry, edges) in sets.sets(tours.subject(), numbers, context)? {
            let sites = tracer.trace(&sets.whole, &edges);
            // A tour belongs to the first of its symmetries.
            let earlier = wanted.as_ref().map_or(&[][..], |maps| &maps[..symmetry]);
            if earlier.is_empty()
                || tours.equality().fixing(&tours.subject, earlier, &sites).is_empty()
            {
                found.push(sites);
            }
        }
        Ok(found)
    }

    /// Independent and uniformly random, if no symmetry is wanted.
    pub fn draw(
        &self,
        count: usize,
        random: &mut ChaCha8Rng,
        context: &Context,
    ) -> Result<Vec<Vec<Site>>> {
        let numbers = self.numbers();
        self.numbered((0..count).map(|_| below(&numbers, random)).collect(), context)
    }
}
