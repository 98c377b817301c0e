//! The dense sweep against its twins, with every fast path switched on and off.

mod long_runs;
mod wide;

use super::cost::{System, arrangements};
use super::course::Course;
use super::passes::Passes;
use super::ring::Ring;
use super::tuning::Tuning;
use crate::count::problem::{Edge, Problem, Structure};
use crate::count::sparse::{self, arbitrary};
use crate::{Board, Error, Modulus, Options, Result};
use num_bigint::BigUint;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Knight's tours on `rows` by 1, 2, ..., `cols`.
fn strip(rows: usize, cols: usize, open: bool) -> Problem {
    let mut problem = arbitrary::on_board(&Board::new(rows, cols).unwrap(), Structure::Tour);
    problem.readouts = problem.columns.clone();
    problem.apex = open;
    problem
        .edges
        .extend((0..rows * cols).filter(|_| open).map(|cell| Edge::new(cell, rows * cols)));
    problem
}

fn eager() -> Tuning {
    Tuning { worthwhile: 0.0, mirror_saving: 1.0, ..Tuning::new(&Options::default()) }
}

fn any_tuning(random: &mut impl Rng) -> Tuning {
    Tuning {
        arch: if random.random() { pulp::Arch::new() } else { pulp::Arch::Scalar },
        most_lanes: 1 << random.random_range(0..4),
        largest_job: *[1.0, 300.0, 1e9].choose(random).unwrap(),
        mirror_saving: if random.random() { 1.0 } else { 0.0 },
        prune: random.random(),
        least_growth: 1 << random.random_range(0..30),
        other_order: random.random(),
        ..eager()
    }
}

/// Every readout, in the number system given or else in the best one.
fn dense(
    problem: &Problem,
    tuning: Tuning,
    system: Option<System>,
    options: &Options,
) -> Result<Vec<BigUint>> {
    let mut counts = Vec::new();
    let mut keep = |place, count| {
        assert_eq!(place, counts.len());
        counts.push(count);
        Ok(())
    };
    if let Some(system) = system {
        let course = Course::new(problem, tuning, options)?;
        let mut only = arrangements(&course, options);
        only.retain(|arrangement| arrangement.system == system);
        Passes::new(&course, options, None, &mut keep).run(&only)?;
    } else {
        super::run_tuned(problem, tuning, options, &mut keep)?;
    }
    assert_eq!(counts.len(), problem.readouts.len());
    Ok(counts)
}

fn by_sparse(problem: &Problem) -> Vec<BigUint> {
    arbitrary::counts(sparse::run, problem, &Options::default()).unwrap()
}

#[test]
fn agrees_with_enumeration_on_random_multigraphs() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let options = Options::default().threads(1);
    let mut nonzero = 0;
    for round in 0..900 {
        let structure = [Structure::Tour, Structure::OddTour, Structure::Covers][round % 3];
        let (problem, tuning) =
            (arbitrary::problem(&mut random, 8, structure), any_tuning(&mut random));
        let expected = arbitrary::enumerate(&problem);
        assert_eq!(
            dense(&problem, tuning, None, &options).unwrap(),
            expected,
            "{problem:?} {tuning:?}"
        );
        nonzero += usize::from(expected.iter().any(|count| count.bits() > 0));
    }
    assert!(nonzero > 150, "only {nonzero} problems had tours");
}

#[test]
fn agrees_with_the_sparse_sweep_on_boards_with_missing_and_forced_moves() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let mut nonzero = 0;
    for round in 0..24 {
        let (rows, open) = [(3, true), (4, true), (5, false), (3, false)][round % 4];
        let mut problem = strip(rows, if rows == 5 { 8 } else { 12 }, open);
        if round % 3 == 0 {
            problem.edges.retain(|_| random.random_bool(0.98));
            let edge = random.random_range(0..problem.edges.len());
            problem.edges[edge].forced = true;
        }
        let last = problem.cells;
        problem.readouts.retain(|&cells| cells == last || random.random_bool(0.5));
        let (tuning, options) =
            (any_tuning(&mut random), Options::default().threads(1 + round % 3));
        let expected = by_sparse(&problem);
        assert_eq!(
            dense(&problem, tuning, None, &options).unwrap(),
            expected,
            "round {round}: {tuning:?}"
        );
        nonzero += usize::from(expected.iter().any(|count| count.bits() > 0));
    }
    assert!(nonzero > 16);
}

#[test]
fn width_6_is_the_same_on_each_path_and_any_number_of_threads() {
    let problem = strip(6, 8, false);
    let mut random = ChaCha8Rng::seed_from_u64(4);
    for threads in 1..=4 {
        let tuning = Tuning { largest_job: 1e9, ..any_tuning(&mut random) };
        let counts = dense(&problem, tuning, None, &Options::default().threads(threads)).unwrap();
        assert_eq!(
            counts[4..],
            [8u32, 9862, 1_067_638, 55_488_142].map(BigUint::from),
            "{tuning:?}"
        );
    }
}

#[test]
fn long_counts_cross_every_limb_and_modulus_boundary() {
    let problem = strip(3, 130, true);
    let (expected, options) = (by_sparse(&problem), Options::default());
    assert!(expected[129].bits() > 200);
    for least_growth in [1, 1 << 17, (1 << 30) - 1] {
        assert_eq!(
            dense(&problem, Tuning { least_growth, ..eager() }, None, &options).unwrap(),
            expected
        );
    }
    for (bits, prime_bits) in [(63, 63), (31, 31), (31, 9)] {
        let tuning = Tuning { prime_bits, worthwhile: 1e9, ..eager() };
        assert_eq!(
            dense(&problem, tuning, Some(System::Residues { bits }), &options).unwrap(),
            expected
        );
    }
    let edges =
        [31, 32, 63, 64].into_iter().flat_map(|bits| [-1, 0, 1].map(|off| (1i128 << bits) + off));
    for modulus in edges.chain([2, 3]).filter_map(|modulus| Modulus::new(modulus as u128).ok()) {
        let reduced: Vec<BigUint> = expected.iter().map(|count| count % modulus.get()).collect();
        let tuning = Tuning { worthwhile: 1e9, ..eager() };
        assert_eq!(
            dense(&problem, tuning, None, &options.clone().modulus(modulus)).unwrap(),
            reduced,
            "{modulus:?}"
        );
    }
}

#[test]
fn limbs_are_as_wide_as_the_growth_allows() {
    let (problem, options) = (strip(6, 8, false), Options::default());
    let course = Course::new(&problem, Tuning::new(&options), &options).unwrap();
    assert!(matches!(course.limbs(&options).unwrap(), Ring::Limbs { bits: 50..=56 }));
}

#[test]
fn what_cannot_fit_is_refused_with_both_figures() {
    let options = Options::default().memory(20_000_000);
    match dense(&strip(8, 8, false), Tuning::new(&options), None, &options) {
        Err(Error::OutOfMemory { needed, available: 20_000_000, .. }) => {
            assert!(needed > 500_000_000)
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn samples_are_tours_and_each_is_as_likely_as_any_other() {
    // There are 176 closed tours on 3 x 12 and 82 open ones on 4 x 5.
    for (mut problem, tours) in [(strip(3, 12, false), 176), (strip(4, 5, true), 82)] {
        problem.readouts = vec![problem.cells];
        let mut seen = std::collections::BTreeMap::new();
        for mut tour in super::sample(
            &problem,
            &Options::default(),
            40 * tours,
            &mut ChaCha8Rng::seed_from_u64(5),
        )
        .unwrap()
        {
            tour.sort_unstable();
            *seen.entry(tour).or_insert(0.0) += 1.0;
        }
        assert_eq!(seen.len(), tours);
        for tour in seen.keys() {
            let edges: Vec<Edge> = tour.iter().map(|&edge| problem.edges[edge]).collect();
            assert_eq!(
                arbitrary::weight(Structure::Tour, &Vec::from_iter(0..problem.vertices()), &edges),
                1
            );
        }
        let chi_squared: f64 =
            seen.values().map(|&times: &f64| (times - 40.0).powi(2) / 40.0).sum();
        assert!(chi_squared < tours as f64 + 4.0 * (2.0 * tours as f64).sqrt(), "{chi_squared}");
    }
}
