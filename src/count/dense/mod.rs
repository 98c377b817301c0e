//! The staged transfer-matrix sweep over plain arrays. docs/dense.md explains it.
//!
//! On a knight's board almost every frontier state is reachable, so no state is stored with its
//! key. Each [pattern] of degrees owns one dense block of counts, indexed by the rank of the
//! [matching] of its path ends. The modules, from the mathematics down:
//!
//! - what a step does: [`pattern`], [`matching`], [`operation`], [`mirror`];
//! - which steps, in which order: [`walk`], [`order`], [`schedule`], [`plan`];
//! - which patterns exist: [`frontier`], [`sieve`], [`flow`];
//! - all of that together, and its price: [`course`], [`cost`];
//! - running it: [`passes`], [`sweep`], [`stage`], [`route`], [`worker`],
//!   [`transfer`], [`transpose`], [`tiles`], [`kernel`];
//! - the numbers and where they live: [`ring`], [`facts`], [`blocks`], [`jobs`], [`store`], [`checkpoint`].

#[allow(unsafe_code)]
mod blocks;
mod checkpoint;
mod cost;
mod course;
mod facts;
mod flow;
mod frontier;
mod jobs;
#[allow(unsafe_code)]
mod kernel;
mod matching;
mod meter;
mod mirror;
mod operation;
mod order;
mod passes;
mod pattern;
mod plan;
mod ring;
mod route;
mod sample;
mod schedule;
mod sieve;
mod stage;
mod store;
mod sweep;
#[cfg(test)]
mod tests;
mod tiles;
mod transfer;
mod transpose;
mod tuning;
mod venue;
mod walk;
mod worker;

pub(crate) use venue::{Team, Venue};

use super::problem::{Emit, Problem};
use crate::{Error, Estimate, Options, Report, Result};
use checkpoint::Folder;
use course::Course;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use tuning::Tuning;

/// What [`run`] would cost. It is quick, and allocates little however large the problem is.
pub(crate) fn estimate(problem: &Problem, options: &Options) -> Result<Estimate> {
    let course = Course::new(problem, Tuning::new(options), options)?;
    Ok(cost::arrangements(&course, options).swap_remove(0).estimate)
}

/// Counts every readout of the problem.
pub(crate) fn run(problem: &Problem, options: &Options, emit: Emit) -> Result<Report> {
    run_tuned(problem, Tuning::new(options), options, emit)
}

fn run_tuned(problem: &Problem, tuning: Tuning, options: &Options, emit: Emit) -> Result<Report> {
    let course = Course::new(problem, tuning, options)?;
    let arrangements = cost::arrangements(&course, options);
    admit(arrangements[0].estimate.memory_bytes, "the dense sweep", meter::ADVICE, options)?;
    let mut folder = options
        .venue
        .checkpoint
        .as_ref()
        .map(|_| options.venue.folder.lock().expect("no thread panicked"));
    if let (Some(folder), Some(path)) =
        (folder.as_deref_mut().filter(|folder| folder.is_none()), &options.venue.checkpoint)
    {
        *folder = Some(Folder::open(path, &course, options)?);
    }
    passes::Passes::new(
        &course,
        options,
        folder.as_deref_mut().and_then(Option::as_mut),
        &mut |place, count| emit(place, count),
    )
    .run(&arrangements)
}

fn admit(needed: u64, what: &str, advice: &str, options: &Options) -> Result<()> {
    match options.memory_budget() {
        available if needed > available => {
            Err(Error::OutOfMemory { what: what.into(), needed, available, advice: advice.into() })
        }
        _ => Ok(()),
    }
}

/// Draws `samples` tours uniformly and independently, each as its places in `problem.edges`.
/// There are none if the problem has no tour.
pub(crate) fn sample(
    problem: &Problem,
    options: &Options,
    samples: usize,
    random: &mut ChaCha8Rng,
) -> Result<Vec<Vec<usize>>> {
    let course =
        Course::new(problem, Tuning { mirror_saving: 0.0, ..Tuning::new(options) }, options)?;
    if !course.matchings {
        return Err(Error::Unsupported("the dense method draws only tours".into()));
    }
    let arrangement = cost::arrangements(&course, options).swap_remove(0);
    let kept = (0..course.stages()).map(|stage| {
        let blocks = course.expected(stage);
        8.0 * frontier::counts(&blocks, true) * course.likely_planes(stage) as f64
            + sample::INDEX_BYTES as f64 * blocks.iter().sum::<f64>()
    });
    let drawn = samples as f64 * problem.vertices() as f64 * 8.0;
    let needed =
        arrangement.estimate.memory_bytes.saturating_add((kept.sum::<f64>() + drawn) as u64);
    admit(
        needed,
        "keeping every state of the sweep",
        "take a smaller board or fewer samples, or raise --memory",
        options,
    )?;
    let mut sweep = sweep::Sweep::new(&course, course.limbs(options)?, &arrangement, options)?;
    sweep.begin()?;
    let (mut layers, mut tours) = (Vec::new(), None);
    for _ in 0..course.stages() {
        options.proceed()?;
        tours = sweep.advance(&mut |jobs, pool| {
            sample::Layer::copy(jobs, pool).map(|layer| layers.push(layer))
        })?;
    }
    let ring = sweep.ring;
    drop(sweep);
    let Some((_, tours)) = tours.filter(|(_, tours)| tours.bits() > 0) else {
        return Ok(Vec::new());
    };
    let seeds: Vec<[u8; 32]> = (0..samples).map(|_| random.random()).collect();
    let draw = |seed| {
        options.proceed().map(|()| {
            sample::draw(&course, &layers, ring, &tours, &mut ChaCha8Rng::from_seed(seed))
        })
    };
    options.pool()?.install(|| seeds.into_par_iter().map(draw).collect())
}
