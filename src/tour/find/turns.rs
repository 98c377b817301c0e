//! Ways of searching that take turns, so that none can hold up the answer for long.
//!
//! Work is counted and not timed, so the same question always gives the same tour.

use super::rotate::Rotator;
use crate::tour::posed::Posed;
use crate::tour::search::{self, Search, Searched};
use crate::tour::sweep::{SWEPT, SweepSampler};
use crate::tour::{Site, Tours, obstacle};
use crate::{Error, Options, Result};
use rand::SeedableRng;

/// A tour, or in words why none exists.
pub(super) type Sought = Result<Vec<Site>, String>;

pub(super) const SEARCHED: &str = "a complete search finds none";

/// Roughly what these take, in seconds: a branching, each edge that it decides, and the visit to
/// a vertex or an edge by the rotations.
const BRANCHING: f64 = 1e-6;
const DECISION: f64 = 6e-8;
const VISIT: f64 = 2e-9;
/// The branchings between two looks at the work done.
const STRETCH: u64 = 1024;
/// Roughly what planning a sweep takes, in seconds, and for each edge.
const PLANNING: f64 = 0.1;
const PLANNING_PER_EDGE: f64 = 2e-6;
/// A sweep's estimate may be several times too high, so it gets its turn after this share of it.
const SHARE_OF_SWEEP: f64 = 0.125;

/// Gives the search for each of the demands its turn.
pub(super) fn by_search(tours: &Tours, options: &Options) -> Result<Sought> {
    let context = &options.context;
    let posed = Posed::new(tours, context)?;
    if let Some(reason) = obstacle::in_graph(&posed) {
        return Ok(Err(reason));
    }
    let demands = posed.demands();
    if demands.is_empty() {
        let reason = "the symmetry can act on a tour neither as a rotation nor as a reflection";
        return Ok(Err(reason.into()));
    }
    posed.admit(demands.len(), context)?;
    let begin = |demand| context.proceed().map(|()| Search::new(&posed.graph, demand));
    let mut searches = demands.iter().map(begin).collect::<Result<Vec<_>>>()?;
    for allowance in search::allowances(&posed.graph) {
        for at in (0..searches.len()).rev() {
            match searches[at].attempt(allowance, context)? {
                Searched::Found(tour) => return Ok(Ok(posed.sites(&tour))),
                Searched::Exhausted => drop(searches.remove(at)),
                Searched::Paused => {}
            }
        }
        if searches.is_empty() {
            break;
        }
    }
    Ok(Err(SEARCHED.into()))
}

/// Lets rotations and the complete search take ever longer turns, until the [`SweepFallback`] ends them.
/// The first rotations go on from the path `built`.
pub(super) fn by_turns(tours: &Tours, built: &[Site], options: &Options) -> Result<Sought> {
    let context = &options.context;
    let posed = Posed::new(tours, context)?;
    if let Some(reason) = obstacle::in_graph(&posed) {
        return Ok(Err(reason));
    }
    posed.admit(0, context)?;
    context.proceed()?;
    let graph = &*posed.graph;
    let demand = posed.plain_demand();
    let subject = &tours.subject;
    let mut rotator = Rotator::new(graph, &demand, subject.vertices(built));
    let mut fallback = SweepFallback::new(tours, graph.edge_count(), options);
    let mut search = None;
    for allowance in search::allowances(graph) {
        let mut may_go_on = |visits: usize| fallback.allows(visits as f64 * VISIT);
        if graph.fixed_edges().is_empty()
            && let Some(tour) = rotator.attempt(&mut may_go_on)?
        {
            return Ok(Ok(subject.sites_of(&tour)));
        }
        for spent in (0..allowance).step_by(STRETCH as usize) {
            if let Some(answer) = fallback.answer.take() {
                return Ok(answer);
            }
            if search.is_none() {
                posed.admit(1, context)?;
            }
            let search = search.get_or_insert_with(|| Search::new(graph, &demand));
            let stretch = STRETCH.min(allowance - spent);
            let decided = search.decisions();
            let go = if spent == 0 { Search::attempt } else { Search::advance };
            match go(search, stretch, context)? {
                Searched::Found(tour) => return Ok(Ok(posed.sites(&tour))),
                Searched::Exhausted => return Ok(Err(SEARCHED.into())),
                Searched::Paused => {}
            }
            let decisions = search.decisions() - decided;
            fallback.allows((stretch as f64 * BRANCHING).max(decisions as f64 * DECISION))?;
        }
    }
    Ok(Err(SEARCHED.into()))
}

/// Keeps account of the work. Once that is as much as planning a sweep costs, it plans one, and
/// once it is a share of the sweep's estimate, the sweep decides.
struct SweepFallback<'a> {
    tours: &'a Tours,
    options: &'a Options,
    /// The work so far, and that at which the next thing is done, in seconds.
    spent: f64,
    due: f64,
    sweep: Option<SweepSampler>,
    answer: Option<Sought>,
}

impl<'a> SweepFallback<'a> {
    fn new(tours: &'a Tours, edges: usize, options: &'a Options) -> Self {
        let due = PLANNING + PLANNING_PER_EDGE * edges as f64;
        Self { tours, options, spent: 0.0, due, sweep: None, answer: None }
    }

    /// Adds work to the account, and says whether the question is still open.
    fn allows(&mut self, seconds: f64) -> Result<bool> {
        self.options.context.proceed()?;
        self.spent += seconds;
        while self.spent >= self.due {
            match self.sweep.take() {
                None => self.sweep = SweepSampler::new(self.tours, self.options).ok(),
                Some(sweep) => self.answer = self.decide(&sweep)?,
            }
            self.due =
                self.sweep.as_ref().map_or(f64::INFINITY, |sweep| sweep.seconds() * SHARE_OF_SWEEP);
        }
        Ok(self.answer.is_none())
    }

    fn decide(&self, sweep: &SweepSampler) -> Result<Option<Sought>> {
        match sweep.draw(1, &mut rand_chacha::ChaCha8Rng::seed_from_u64(0), self.options) {
            Ok(mut tours) => Ok(Some(tours.pop().ok_or_else(|| SWEPT.into()))),
            Err(Error::OutOfMemory { .. } | Error::Unsupported(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }
}
