//! The sweep over hash tables, for any graph.
//!
//! The edges are decided in some order. The *frontier* is the vertices with both decided and
//! undecided edges. Invariant: the count of a *state* is the number of sets of decided edges that
//! treat every finished vertex rightly and meet the frontier in the way that the state describes.
//! Only the states that occur are held.
//!
//! [`order`] looks for a narrow frontier, [`plan`] cuts the order into steps and stages, [`rules`]
//! says what a step does to a state, and [`sweep`] does it to all of them.

#[cfg(test)]
pub(crate) mod arbitrary;
mod drive;
mod filter;
mod key;
mod layer;
mod order;
mod plan;
mod rules;
mod sample;
mod sweep;
#[cfg(test)]
mod tests;

use super::problem::{Emit, Problem, Structure};
use crate::{Error, Estimate, Method, Options, Report, Result};
use drive::{Driver, Outlook};
use key::{Key, Slot, Wide};
use layer::Meter;
use plan::{MAX_SLOTS, Plan, Shape};
use rules::{Cycles, Factors, Tours, cycle_fields};

fn out_of_memory(what: String, needed: u64, available: u64) -> Error {
    Error::OutOfMemory { what, needed, available, advice: "allow more with --memory".into() }
}

struct Prepared {
    shape: Shape,
    order: Vec<usize>,
    plan: Plan,
    outlook: Vec<Outlook>,
}

fn prepare(problem: &Problem) -> Result<Prepared> {
    let graph = crate::Graph::new(problem.vertices(), problem.edges.iter().map(|e| (e.u, e.v)))?;
    let shape = Shape::of(problem, graph.two_colouring().is_some());
    let (order, frontier) = order::natural(problem);
    if frontier * shape.copies > MAX_SLOTS {
        return Err(Error::Limit(format!(
            "the sparse sweep takes a frontier of at most {MAX_SLOTS} vertices"
        )));
    }
    let plan = Plan::new(problem, shape, &order, frontier);
    let tour = matches!(problem.structure, Structure::Tour | Structure::OddTour);
    let filter_up_to = if tour { 1e5 } else { 0.0 };
    let outlook = plan
        .stages
        .iter()
        .map(|s| Outlook {
            fraction: s.steps.end as f64 / plan.steps.len().max(1) as f64,
            filter_up_to,
        })
        .collect();
    Ok(Prepared { shape, order, plan, outlook })
}

/// The fields that a key needs after the slots.
fn extra_fields(problem: &Problem) -> usize {
    match problem.structure {
        Structure::OddTour => 1,
        Structure::Cycle(length) => cycle_fields(length.map(|k| k.min(problem.vertices() + 1))),
        _ => 0,
    }
}

/// Calls a function that is generic over the key with the shortest key that will do.
macro_rules! with_key {
    ($problem:expr, $plan:expr, $function:ident($($argument:expr),*)) => {
        match ($plan.width, extra_fields($problem)) {
            (slots, extra) if u64::holds(slots, extra) => $function::<u64>($($argument),*),
            (slots, extra) if u128::holds(slots, extra) => $function::<u128>($($argument),*),
            _ => $function::<Wide>($($argument),*),
        }
    };
}

/// What [`run`] would cost. It is quick, and allocates little however large the problem is.
pub(crate) fn estimate(problem: &Problem, options: &Options) -> Result<Estimate> {
    let plan = prepare(problem)?.plan;
    let states = 2.7f64.powi(plan.width as i32 - 1);
    let memory_bytes = (32.0 * states) as u64;
    Ok(Estimate {
        method: Method::Sparse,
        passes: 1,
        states,
        memory_bytes,
        seconds: 2e-5 + 2e-8 * states * plan.steps.len() as f64,
        fits: memory_bytes <= options.memory_budget(),
        ..Estimate::default()
    })
}

/// Counts every readout of the problem.
pub(crate) fn run(problem: &Problem, options: &Options, emit: Emit) -> Result<Report> {
    let began = std::time::Instant::now();
    let prepared = prepare(problem)?;
    let mut emit = |place, count: num_bigint::BigUint| {
        emit(place, options.reduce(if prepared.shape.squared { count.pow(2) } else { count }))
    };
    let report = with_key!(problem, prepared.plan, count(problem, options, &prepared, &mut emit))?;
    Ok(Report { seconds: began.elapsed().as_secs_f64(), ..report })
}

fn tours<K>(problem: &Problem, plan: &Plan) -> Tours<K> {
    Tours::new((problem.structure == Structure::OddTour).then_some(plan.width as Slot))
}

fn count<K: Key>(
    problem: &Problem,
    options: &Options,
    prepared: &Prepared,
    emit: Emit,
) -> Result<Report> {
    let Prepared { plan, outlook, .. } = prepared;
    let meter = &Meter::new(options.memory_budget());
    match problem.structure {
        Structure::Tour | Structure::OddTour => {
            Driver { problem, options, plan, outlook, meter, rules: tours::<K>(problem, plan) }
                .count(emit)
        }
        Structure::Covers | Structure::DirectedCovers => {
            Driver { problem, options, plan, outlook, meter, rules: Factors::<K>::new(plan.goal) }
                .count(emit)
        }
        Structure::Cycle(length) => {
            let rules = Cycles::<K>::new(plan.width, length.map(|k| k.min(problem.vertices() + 1)));
            Driver { problem, options, plan, outlook, meter, rules }.count(emit)
        }
    }
}

/// Draws `samples` tours uniformly and independently, each as its places in `problem.edges`.
/// There are none if the problem has no tour.
pub(crate) fn sample(
    problem: &Problem,
    options: &Options,
    samples: usize,
    random: &mut rand_chacha::ChaCha8Rng,
) -> Result<Vec<Vec<usize>>> {
    if !matches!(problem.structure, Structure::Tour | Structure::OddTour) {
        return Err(Error::Unsupported("the sparse sweep draws only tours".into()));
    }
    let prepared = prepare(problem)?;
    let mut tours =
        with_key!(problem, prepared.plan, draw(problem, options, &prepared, samples, random))?;
    for tour in &mut tours {
        tour.iter_mut().for_each(|edge| *edge = prepared.order[*edge]);
        tour.sort_unstable();
    }
    Ok(tours)
}

fn draw<K: Key>(
    problem: &Problem,
    options: &Options,
    prepared: &Prepared,
    samples: usize,
    random: &mut rand_chacha::ChaCha8Rng,
) -> Result<Vec<Vec<usize>>> {
    let Prepared { plan, outlook, .. } = prepared;
    let meter = &Meter::new(options.memory_budget());
    Driver { problem, options, plan, outlook, meter, rules: tours::<K>(problem, plan) }
        .sample(samples, random)
}
