//! Samples from the whole sweep, and the test of uniformity that those from the halves share.

use super::*;
use crate::method::dense::tests::{eager, strip};
use crate::method::sparse::arbitrary;
use crate::problem::{Edge, Structure};
use std::collections::BTreeMap;

const TIMES: usize = 40;

/// Enough samples to meet each of so many tours about [`TIMES`] times.
pub fn draw_for(tours: usize) -> Draw {
    Draw { samples: TIMES * tours, random: ChaCha8Rng::seed_from_u64(5) }
}

/// Every one of the `tours` is drawn about [`TIMES`] times, and nothing else is.
pub fn assert_uniform(problem: &Problem, tours: usize, sampler: &dyn Setup<Sample>) {
    let mut seen = BTreeMap::new();
    for mut tour in sampler.answer(&Context::default()).unwrap().0.sets {
        tour.sort_unstable();
        *seen.entry(tour).or_insert(0.0) += 1.0;
    }
    assert_eq!(seen.len(), tours);
    let vertices = Vec::from_iter(0..problem.vertices());
    for tour in seen.keys() {
        let edges: Vec<Edge> = tour.iter().map(|&edge| problem.edges[edge]).collect();
        assert_eq!(arbitrary::weight(Structure::Tour, &vertices, &edges), 1);
    }
    let mean = TIMES as f64;
    let chi_squared: f64 = seen.values().map(|times: &f64| (times - mean).powi(2) / mean).sum();
    let deviation = (2.0 * tours as f64).sqrt();
    assert!(chi_squared < tours as f64 + 4.0 * deviation, "{chi_squared}");
}

#[test]
fn samples_are_tours_and_each_is_as_likely_as_any_other() {
    // There are 176 closed tours on 3 x 12 and 82 open ones on 4 x 5.
    for (mut problem, tours) in [(strip(3, 12, false), 176), (strip(4, 5, true), 82)] {
        problem.readouts = vec![problem.cells];
        let draw = draw_for(tours);
        let sampler = prepare_sample(&problem, &draw, Mode::default(), &Context::default());
        assert_uniform(&problem, tours, &*sampler.unwrap());
    }
}

#[test]
fn samples_do_not_depend_on_how_many_states_are_kept() {
    let problem = Problem { readouts: vec![240], ..strip(3, 80, true) };
    let context = Context::default();
    let tuning = Tuning { mirror_saving: 0.0, ..eager() };
    let setup = SweepSetup::new(&problem, Mode::default(), tuning, &context).unwrap();
    let arrangement = in_limbs(&setup, &context);
    let draw = Draw { samples: 5, random: ChaCha8Rng::seed_from_u64(1) };
    let [all, few] = [1, 3].map(|sweeps| {
        let rewind = Rewind::in_sweeps(sweeps, setup.stages() + 1, 1.0);
        let budget = Budget::new(u64::MAX, "", "");
        sample(&setup, &arrangement, &draw, rewind, &budget, &context).unwrap().sets
    });
    assert!(all == few && all.len() == 5);
}
