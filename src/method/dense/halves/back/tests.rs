//! The way back from the middle against the sparse sweep, on every kind of cut.

use super::heat::HalvesHeat;
use super::sample::HalvesSampler;
use super::setup::{CutProblem, best_cut};
use crate::base::{Context, Rewind};
use crate::method::dense::halves::cut::search::candidates;
use crate::method::dense::halves::tests::{
    KindsTried, any_cut, any_half_tuning, any_problem, board,
};
use crate::method::dense::sample::tests::{assert_uniform, draw_for};
use crate::method::dense::tests::eager;
use crate::method::dense::tuning::{FlippedBit, Tuning};
use crate::method::{EdgeTotals, Mode, Setup, sparse};
use crate::problem::Problem;
use crate::{Error, Report, Result};
use num_bigint::BigUint;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn sparsely(problem: &Problem, context: &Context) -> EdgeTotals {
    let setup = sparse::prepare_heat(problem, &|| Ok(BigUint::ZERO), Mode::default(), context);
    setup.unwrap().answer(context).unwrap().0
}

fn by_halves(problem: &Problem, tours: &BigUint, tuning: Tuning) -> Result<(EdgeTotals, Report)> {
    let context = Context::default();
    let bound = || Ok(tours.clone());
    let cut = best_cut(problem, tuning).unwrap();
    HalvesHeat::new(problem, cut, 0, &bound, tuning, &context).unwrap().answer(&context)
}

#[test]
fn heat_on_any_cut_agrees_with_the_sparse_sweep() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let mut tried = KindsTried::default();
    let mut grouped = 0;
    for round in 0..60 {
        let boards =
            [(3, 7, true), (3, 12, false), (4, 5, true), (4, 6, true), (5, 5, true), (5, 6, false)];
        let problem = any_problem(&boards, round, &mut random);
        let tuning = any_half_tuning(round, &mut random);
        let context = Context::default().with_threads(1 + round % 3);
        let cut = any_cut(&problem, tuning, &mut random);
        let expected = sparsely(&problem, &context);
        tried.note(&cut, tuning, &expected.sets);
        // A loose bound asks for a second prime.
        let bound = || Ok((&expected.sets + 1u8) << (60 * (round % 2)));
        let more_cells = random.random_range(0..3);
        let mut heat =
            HalvesHeat::new(&problem, cut, more_cells, &bound, tuning, &context).unwrap();
        heat.plan.at_once = random.random_range(1..=2);
        heat.plan.threads = context.thread_count();
        for half in &mut heat.plan.halves {
            half.rewind = Rewind::in_sweeps(random.random_range(1..=3), half.held + 1, 1.0);
            grouped += usize::from(half.groups > 1 && expected.sets.bits() > 0);
        }
        assert_eq!(heat.answer(&context).unwrap().0, expected, "round {round}: {tuning:?}");
    }
    tried.assert_each(3);
    assert!(grouped >= 3, "{grouped}");
}

#[test]
fn heat_agrees_in_large_blocks_and_modulo_several_primes() {
    for (problem, primes) in [(board(6, 8, false), 1), (board(3, 100, false), 3)] {
        let expected = sparsely(&problem, &Context::default());
        let (found, report) = by_halves(&problem, &expected.sets, eager()).unwrap();
        assert_eq!((found, report.passes), (expected, primes));
    }
}

#[test]
fn a_bit_that_flips_changes_the_tours_at_some_boundary() {
    let tuning = Tuning { fault: Some(FlippedBit::Scratch), ..eager() };
    let outcome = by_halves(&board(6, 6, false), &9862u32.into(), tuning);
    assert!(matches!(outcome, Err(Error::CheckFailed(_))));
}

#[test]
fn samples_from_the_halves_are_tours_and_each_is_as_likely_as_any_other() {
    let cases = [(board(3, 10, false), 16), (board(3, 7, true), 52), (board(5, 6, false), 8)];
    let context = Context::default();
    for (problem, tours) in cases {
        let cuts = candidates(&problem, false).unwrap();
        let shared_and_mirrored = cuts.iter().find(|cut| cut.shift > 0 && cut.mirror.is_some());
        let two_sweeps = cuts.iter().find(|cut| cut.swap.is_none());
        let draw = draw_for(tours);
        for cut in [shared_and_mirrored, two_sweeps, cuts.first()] {
            let cut = cut.expect("the board has a cut of each kind");
            let halves = CutProblem::new(&problem, cut.clone(), 0, eager(), &context).unwrap();
            assert_uniform(&problem, tours, &HalvesSampler::new(halves, &draw, &context));
        }
    }
}
