//! Cycles and paths that skip cells, and distributions. Their twin is the sparse sweep.

use super::super::cut::search::candidates;
use super::super::saving::Saving;
use super::super::setup::Halves;
use super::{KindsTried, any_cut, any_half_tuning, any_problem, board};
use crate::Error;
use crate::base::Context;
use crate::method::{By, Mode, sparse};
use crate::problem::{Lengths, Problem, Structure};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeSet;

/// Scores the moves: not at all, by their number, by their slope, or at random.
fn score(problem: &mut Problem, kind: usize, random: &mut impl Rng) {
    let columns = problem.columns.clone();
    let column = |cell: usize| columns.partition_point(|&end| end <= cell);
    for edge in problem.edges.iter_mut().filter(|edge| edge.v < problem.cells) {
        edge.score = match kind {
            0 => 0,
            1 => 1,
            2 => i32::from(column(edge.v) == column(edge.u) + 1),
            _ => random.random_range(-2..=2),
        };
    }
}

#[test]
fn any_cut_gives_the_distribution_that_the_sparse_sweep_gives() {
    let mut random = ChaCha8Rng::seed_from_u64(25);
    let mut tried = KindsTried::default();
    let mut answered = [[0; 4]; 3];
    for round in 0..240 {
        let boards = [
            (3, 6, true),
            (3, 7, false),
            (4, 4, true),
            (4, 5, true),
            (4, 6, false),
            (3, 10, false),
            (4, 5, false),
        ];
        let mut problem = any_problem(&boards, round, &mut random);
        let structure = random.random_range(0..3);
        let length = random.random_range(2..=problem.cells / 2) * 2;
        let lengths = Lengths { least: length, most: [length, length + 3, usize::MAX][round % 3] };
        problem.structure =
            [Structure::Tour, Structure::Cycle(None), Structure::Cycle(Some(lengths))][structure];
        let scores = random.random_range(0..if structure == 2 { 2 } else { 4 });
        score(&mut problem, scores, &mut random);
        let tuning = any_half_tuning(round, &mut random);
        let context = Context::default().with_threads(1 + round % 3);
        let cut = any_cut(&problem, tuning, &mut random);
        let halves =
            Halves::with_cut(&problem, Mode::default(), tuning, &cut, 0..cut.end(), &context);
        let halves = halves.unwrap();
        let (found, _) = halves.tally(&context).unwrap();
        let twin = sparse::prepare_tally(&problem, By::Score, Mode::default(), &context).unwrap();
        assert_eq!(found, twin.answer(&context).unwrap().0, "round {round}: {tuning:?}");
        tried.note(&cut, tuning, &found.total());
        answered[structure][scores] += usize::from(found.total().bits() > 0);
    }
    tried.assert_each(8);
    let [tours, cycles, bounded] = answered;
    assert!([&tours[..], &cycles, &bounded[..2]].concat().iter().all(|&rounds| rounds >= 4));
}

#[test]
fn the_slices_of_other_questions_on_a_board_have_other_names() {
    let random = &mut ChaCha8Rng::seed_from_u64(0);
    let mut digests = Vec::new();
    for structure in [None, Some(8), Some(10)]
        .map(|it| Structure::Cycle(it.map(Lengths::exactly)))
        .into_iter()
        .chain([Structure::Tour])
    {
        for scores in 0..2 {
            let mut problem = Problem { structure, ..board(4, 6, false) };
            score(&mut problem, scores, random);
            digests.push(candidates(&problem, false).unwrap()[0].digest());
        }
    }
    digests.sort_unstable();
    digests.dedup();
    assert_eq!(digests.len(), 8);
}

#[test]
fn scores_that_a_block_cannot_hold_are_declined() {
    let mut heavy = board(4, 6, false);
    heavy.edges[0].score = 2000;
    let mut both =
        Problem { structure: Structure::Cycle(Some(Lengths::exactly(8))), ..board(4, 6, false) };
    both.edges[0].score = 2;
    for problem in [heavy, both] {
        assert!(matches!(candidates(&problem, false), Err(Error::Unsupported(_))));
    }
}

#[test]
fn questions_that_differ_in_length_or_score_keep_their_ledgers_apart() {
    let random = &mut ChaCha8Rng::seed_from_u64(0);
    let mut context = Context::default();
    context.spill = Some("spill".into());
    let mut folders = BTreeSet::new();
    for lengths in [None, Some(Lengths::exactly(8)), Some(Lengths::exactly(10))] {
        for scores in 0..3 {
            let mut problem =
                Problem { structure: Structure::Cycle(lengths), ..board(4, 6, false) };
            score(&mut problem, scores, random);
            folders.insert(Saving::find(&problem, None, &context).place.unwrap().path);
        }
    }
    assert_eq!(folders.len(), 9);
}
