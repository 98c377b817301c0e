//! The way back from the middle against the sparse sweep, on every kind of cut.

use super::heat::HalvesHeat;
use super::sample::HalvesSampler;
use super::setup::{BackRun, CutProblem};
use crate::base::{Context, Rewind};
use crate::method::dense::halves::cut::search::candidates;
use crate::method::dense::halves::tests::{KindsTried, any_cut, any_problem, board};
use crate::method::dense::sample::tests::{assert_uniform, draw_for};
use crate::method::dense::stage::stepwise::{Arithmetic, Stepwise};
use crate::method::dense::state::mirror::Tables;
use crate::method::dense::tests::{any_tuning, eager};
use crate::method::{EdgeTotals, Mode, Setup, sparse};
use crate::problem::Problem;
use num_bigint::BigUint;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

fn sparsely(problem: &Problem, context: &Context) -> EdgeTotals {
    let setup = sparse::prepare_heat(problem, &|| Ok(BigUint::ZERO), Mode::default(), context);
    setup.unwrap().answer(context).unwrap().0
}

#[test]
fn heat_on_any_cut_agrees_with_the_sparse_sweep() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let mut tried = KindsTried::default();
    let context = Context::default();
    for round in 0..42 {
        let boards =
            [(3, 7, true), (3, 12, false), (4, 5, true), (4, 6, true), (5, 5, true), (5, 6, false)];
        let problem = any_problem(&boards, round, &mut random);
        let tuning = any_tuning(&mut random);
        let cut = any_cut(&problem, tuning, &mut random);
        let expected = sparsely(&problem, &context);
        tried.note(&cut, tuning, &expected.sets);
        // A loose bound asks for more primes, and so fills the lanes.
        let bound = || Ok((&expected.sets + 1u8) << (55 * (round % 8)));
        let problem = CutProblem::with_cut(&problem, cut, tuning, &context).unwrap();
        let mut heat = HalvesHeat::new(problem, &bound, &context);
        heat.plan.lanes = [8, 4, 2][round % 3];
        heat.plan.rewinds.fill(Rewind::in_sweeps(1 + round as u32 % 3, 30, 1.0));
        assert_eq!(heat.answer(&context).unwrap().0, expected, "round {round}");
    }
    tried.assert_each(3);
}

#[test]
fn heat_agrees_in_large_blocks_and_in_any_weight() {
    for (problem, primes) in [(board(6, 8, false), 1), (board(3, 100, false), 3)] {
        let context = Context::default();
        let expected = sparsely(&problem, &context);
        let bound = || Ok(expected.sets.clone());
        let problem = CutProblem::new(&problem, eager(), &context).unwrap();
        let mut heat = HalvesHeat::new(problem, &bound, &context);
        for (lanes, passes) in [(1, primes), (4, 1)] {
            heat.plan.lanes = lanes;
            let (found, report) = heat.answer(&context).unwrap();
            assert_eq!((&found, report.passes), (&expected, passes));
        }

        // Modulo 3 many states that can be reached have the count 0.
        let run = BackRun::new("", 1.0, &context).unwrap();
        let tables = Tables::default();
        for modulus in [3, u128::from(u64::MAX)] {
            let arithmetic = Arithmetic::modulo(modulus, eager().arch);
            let sweep = Stepwise::new(arithmetic, &tables, &run.budget, &context);
            let residues = heat
                .pass(&heat.plan.rewinds, &sweep, &run)
                .unwrap()
                .remove(0)
                .into_iter()
                .map(BigUint::from);
            assert!(residues.eq(expected.through.iter().map(|tours| tours % modulus)), "{modulus}");
        }
    }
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
            let halves = CutProblem::with_cut(&problem, cut.clone(), eager(), &context).unwrap();
            assert_uniform(&problem, tours, &HalvesSampler::new(halves, &draw, &context));
        }
    }
}
