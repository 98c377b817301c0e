//! The sweep over hash tables, for any graph.
//!
//! The edges are decided in some order. The *frontier* is the vertices with both decided and
//! undecided edges. Invariant: the count of a *state* is the number of sets of decided edges that
//! treat every finished vertex rightly and meet the frontier in the way that the state describes.
//! Only the states that occur are held.
//!
//! [`order`] looks for a narrow frontier, [`schedule`] cuts the order into steps and stages,
//! [`rules`] says what a step does to a state, and [`sweep`] does it to all of them.
//! [`forecast`] says what that will cost, and whether a [`filter`] would pay. For a distribution
//! the states are [`scored`]. Where pairs of edges score, they hold labels for the [`factors`] too,
//! which also give the bound by which the [`optimum`] is found.

mod aimed;
#[cfg(test)]
pub(crate) mod arbitrary;
mod choices;
mod distance;
mod drive;
mod effect;
mod factors;
mod filter;
mod forecast;
mod heat;
mod index;
mod key;
mod labelled;
mod layer;
mod optimum;
mod order;
mod paired;
mod rehearsal;
mod rules;
mod sample;
mod schedule;
mod scored;
mod setup;
mod step;
mod sweep;
#[cfg(test)]
mod tests;

pub(crate) use optimum::Optimiser;
pub(crate) use paired::prepare_best;

use super::{Bound, BoxedSetup, By, Draw, EdgeTotals, Emit, Histogram, Mode, Sample, Setup};
use crate::base::Context;
use crate::problem::{Edge, Problem, Structure};
use crate::{Error, Estimate, Report, Result};
use drive::Driver;
use key::Wide;
use rehearsal::rehearse;
use rules::Rules;
use setup::{KeySize, SparseSetup, most_limbs, planning_bytes};
use step::Environment;

/// How the sweep is driven to an answer.
type Answering<'p, A> = Box<dyn Fn(Driver, Emit<A>) -> Result<Report> + 'p>;

/// The sweep made ready for one problem.
struct Sparse<'p, A> {
    problem: &'p Problem,
    mode: Mode,
    /// The most limbs in a count.
    most_limbs: f64,
    estimate: Estimate,
    /// Where few states are reachable, the forecast may be far too high.
    is_doubtful: bool,
    /// None for a long strip, which is priced by its beginning and scheduled only if it is run.
    setup: Option<SparseSetup>,
    answer: Answering<'p, A>,
}

pub(crate) fn prepare<'p>(
    problem: &'p Problem,
    mode: Mode,
    context: &Context,
) -> Result<BoxedSetup<'p>> {
    let is_doubtful = !mode.all_reachable;
    Ok(Box::new(Sparse {
        is_doubtful,
        ..Sparse::new(problem, mode, None, context, Box::new(count))?
    }))
}

fn count(driver: Driver, each: Emit) -> Result<Report> {
    let mode = Mode { modulus: driver.env.modulus, ..Mode::default() };
    let power = if driver.setup.condition.squared { 2 } else { 1 };
    let each = &mut |place, tally: Histogram| each(place, mode.reduce(tally.total().pow(power)));
    match driver.setup.key {
        KeySize::Short => driver.sweep::<u64>(each),
        KeySize::Long => driver.sweep::<u128>(each),
        KeySize::Wide => driver.sweep::<Wide>(each),
    }
}

pub(crate) fn prepare_tally<'p>(
    problem: &'p Problem,
    by: By,
    mode: Mode,
    context: &Context,
) -> Result<BoxedSetup<'p, Histogram>> {
    if !problem.pairs.is_empty() {
        return paired::prepare(problem, None, mode, context);
    }
    let setup = scored::setup(problem, by, &mode, context)?;
    let most_limbs = most_limbs(mode.modulus, None);
    let estimate = setup.estimate(most_limbs, context, 1.0);
    let answer: Answering<Histogram> =
        Box::new(move |driver, each| scored::tally(driver, by, each));
    Ok(Box::new(Sparse {
        problem,
        mode,
        most_limbs,
        estimate,
        is_doubtful: true,
        setup: Some(setup),
        answer,
    }))
}

/// Drawing needs little more than a count, since the sweep can make its states again.
pub(crate) fn prepare_sample<'p>(
    problem: &'p Problem,
    draw: &'p Draw,
    mode: Mode,
    context: &Context,
) -> Result<BoxedSetup<'p, Sample>> {
    /// The time with the way back, against one sweep.
    const SWEEPS: f64 = 2.0;
    if matches!(problem.structure, Structure::Covers | Structure::DirectedCovers) {
        return Err(Error::Unsupported("the sparse sweep draws no covers".into()));
    }
    let answer = |driver: Driver, each: Emit<Sample>| {
        let Draw { samples, mut random } = draw.clone();
        let picks = sample::Picks::Random(samples, &mut random);
        let sets = match driver.setup.key {
            KeySize::Short => sample::draw::<u64>(driver, picks),
            KeySize::Long => sample::draw::<u128>(driver, picks),
            KeySize::Wide => sample::draw::<Wide>(driver, picks),
        }?;
        each(0, Sample { sets, random }).map(|_| Report::default())
    };
    let mut sparse = Sparse::new(problem, mode, Some(sample::BITS), context, Box::new(answer))?;
    sparse.estimate.seconds *= SWEEPS;
    Ok(Box::new(sparse))
}

/// Its sums are exact, so it needs no bound.
pub(crate) fn prepare_heat<'p>(
    problem: &'p Problem,
    _: Bound<'p>,
    mode: Mode,
    context: &Context,
) -> Result<BoxedSetup<'p, EdgeTotals>> {
    /// The time of a sweep each way, and the bytes of its completions, against one sweep.
    const SECONDS: f64 = 12.0;
    const BYTES: u64 = 6;
    let answer = |driver: Driver, each: Emit<EdgeTotals>| match driver.setup.key {
        KeySize::Short => heat::heat::<u64>(driver, each),
        KeySize::Long => heat::heat::<u128>(driver, each),
        KeySize::Wide => heat::heat::<Wide>(driver, each),
    };
    let mut sparse = Sparse::new(problem, mode, None, context, Box::new(answer))?;
    let estimate = &mut sparse.estimate;
    estimate.seconds *= SECONDS;
    estimate.memory_bytes = estimate.memory_bytes.saturating_mul(BYTES);
    estimate.fits = estimate.memory_bytes <= context.memory_budget();
    Ok(Box::new(sparse))
}

/// The first columns of a long strip, if no edge is so long that they could be unlike the rest.
fn beginning(problem: &Problem) -> Option<Problem> {
    /// So many columns are priced, if the strip has ten times as many.
    const COLUMNS: usize = 200;
    let columns = problem.columns.get(..10 * COLUMNS)?[..COLUMNS].to_vec();
    let cells = columns[COLUMNS - 1];
    let is_short = |edge: &Edge| edge.v == problem.cells || 8 * (edge.v - edge.u) < cells;
    if !problem.edges.iter().all(is_short) {
        return None;
    }
    let readouts = problem.readouts.iter().copied().take_while(|&end| end < cells).chain([cells]);
    let edges = problem.edges_within(cells);
    let readouts = readouts.collect();
    Some(Problem { cells, edges, pairs: Vec::new(), columns, readouts, ..*problem })
}

impl<'p, A> Sparse<'p, A> {
    /// Its counts may be `rounded` to so many bits.
    fn new(
        problem: &'p Problem,
        mode: Mode,
        rounded: Option<u32>,
        context: &Context,
        answer: Answering<'p, A>,
    ) -> Result<Self> {
        let beginning = beginning(problem);
        let priced = beginning.as_ref().unwrap_or(problem);
        let setup = SparseSetup::new(priced, mode.other_order, context)?;
        let stretch = problem.edges.len().max(1) as f64 / priced.edges.len().max(1) as f64;
        let most_limbs = most_limbs(mode.modulus, rounded);
        let estimate = setup.estimate(most_limbs, context, stretch);
        let setup = beginning.is_none().then_some(setup);
        Ok(Self { problem, mode, most_limbs, estimate, is_doubtful: true, setup, answer })
    }
}

impl<A> Setup<A> for Sparse<'_, A> {
    fn estimate(&self) -> Estimate {
        self.estimate.clone()
    }

    fn measure(&mut self, seconds: f64, context: &Context) {
        let Some(setup) = &mut self.setup else { return };
        let modulus = self.mode.modulus;
        let rules = Rules::of(self.problem, &setup.schedule);
        let budget = &drive::budget(context);
        let env = Environment { rules, charges: None, modulus, context, budget };
        let states = seconds / 2.0 / setup.state_seconds();
        let measured = match setup.key {
            _ if setup.score_bytes > 0 => scored::rehearsal(setup, env, states),
            KeySize::Short => rehearse::<u64>(setup, env, states),
            KeySize::Long => rehearse::<u128>(setup, env, states),
            KeySize::Wide => rehearse::<Wide>(setup, env, states),
        };
        let Ok(measured) = measured else { return };
        let before = setup.estimate(self.most_limbs, context, 1.0);
        setup.forecast.correct(&setup.schedule, &measured, seconds / 2.0);
        let after = setup.estimate(self.most_limbs, context, 1.0);
        // Other answers than counts cost a multiple of one sweep.
        let sweeps = self.estimate.seconds / before.seconds;
        let copies = self.estimate.memory_bytes / before.memory_bytes.max(1);
        self.estimate = Estimate::of_one_pass(
            after.method,
            after.states,
            after.memory_bytes.saturating_mul(copies),
            after.seconds * sweeps,
            context.memory_budget(),
        );
    }

    fn run(&self, context: &Context, each: Emit<A>) -> Result<Report> {
        let Self { problem, mode, .. } = self;
        let setup = match &self.setup {
            Some(setup) => setup,
            None => {
                drive::budget(context).claim(planning_bytes(problem.edges.len()) as usize)?;
                &SparseSetup::new(problem, mode.other_order, context)?
            }
        };
        let rules = Rules::of(problem, &setup.schedule);
        let budget = &drive::budget(context);
        let env = Environment { rules, charges: None, modulus: mode.modulus, context, budget };
        (self.answer)(Driver { problem, setup, env }, each)
    }

    fn is_doubtful(&self) -> bool {
        self.is_doubtful
    }

    fn may_be_far_quicker(&self) -> bool {
        self.setup.as_ref().is_some_and(|setup| setup.forecast.rules().prune_by_distance())
    }
}
