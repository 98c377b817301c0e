//! The factors and their bound, against scoring every set by itself.

use crate::base::Context;
use crate::method::sparse::optimum::ALWAYS_BOUNDED;
use crate::method::sparse::{Optimiser, arbitrary, prepare_best, prepare_tally};
use crate::method::{Best, BoxedSetup, By, Histogram, Mode};
use crate::problem::{Edge, Pair, Problem, Structure};
use crate::{BigUint, Extreme};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::ops::ControlFlow;

/// Every set of edges that is counted at a readout, with its score.
fn scored_sets(problem: &Problem, cells: usize) -> Vec<(i64, Vec<usize>)> {
    let vertices = Vec::from_iter((0..cells).chain(problem.apex.then_some(problem.cells)));
    let degree = |set: &[usize], v| {
        set.iter().filter(|&&e| [problem.edges[e].u, problem.edges[e].v].contains(&v)).count()
    };
    let mut sets = vec![Vec::new()];
    for (number, edge) in problem.edges.iter().enumerate() {
        let has_room = |set: &&Vec<usize>| {
            problem.last_cell(number) < cells && degree(set, edge.u) < 2 && degree(set, edge.v) < 2
        };
        let taking =
            Vec::from_iter(sets.iter().filter(has_room).map(|set| [&set[..], &[number]].concat()));
        sets.retain(|_| !edge.forced);
        sets.extend(taking);
    }
    sets.retain(|set| {
        let edges = Vec::from_iter(set.iter().map(|&edge| problem.edges[edge]));
        let has_apex = !problem.apex || degree(set, problem.cells) == 2;
        has_apex && arbitrary::weight(problem.structure, &vertices, &edges) == 1
    });
    let score = |set: &[usize]| {
        let pairs =
            problem.pairs.iter().filter(|pair| pair.edges.iter().all(|edge| set.contains(edge)));
        let scores =
            set.iter().map(|&edge| problem.edges[edge].score).chain(pairs.map(|pair| pair.score));
        scores.map(i64::from).sum()
    };
    sets.into_iter().map(|set| (score(&set), set)).collect()
}

/// Scores some edges, and some pairs of them.
fn scored(mut problem: Problem, random: &mut impl Rng) -> Problem {
    let most = [1, 3, 1_000_000_000][random.random_range(0..3)];
    let edges = problem.edges.len();
    for edge in &mut problem.edges {
        edge.score = random.random_range(-most..=most) * i32::from(random.random_bool(0.5));
    }
    for _ in 0..random.random_range(0..=2 * edges) {
        let [a, b] = [(); 2].map(|()| random.random_range(0..edges));
        let score = random.random_range(-most..=most);
        let district = random.random_range(0..3);
        problem.pairs.extend((a < b).then_some(Pair { edges: [a, b], score, district }));
    }
    problem
}

/// The same with the image of each edge and pair, as the cells are numbered backwards.
fn mirrored(problem: &Problem) -> Problem {
    let cells = problem.cells;
    let back = |v: usize| if v < cells { cells - 1 - v } else { v };
    let image = |edge: Edge| Edge {
        score: edge.score,
        forced: edge.forced,
        odd: edge.odd,
        ..Edge::new(back(edge.u), back(edge.v))
    };
    let mut edges: Vec<Edge> = Vec::new();
    let place =
        |edges: &[Edge], edge: Edge| edges.iter().position(|it| (it.u, it.v) == (edge.u, edge.v));
    for edge in problem.edges.iter().take(cells + 3).flat_map(|&edge| [edge, image(edge)]) {
        edges.extend(place(&edges, edge).is_none().then_some(edge));
    }
    let mut pairs = Vec::new();
    for (district, pair) in problem.pairs.iter().enumerate() {
        let own = pair.edges.map(|edge| problem.edges[edge]);
        for (side, [a, b]) in [own, own.map(image)].into_iter().enumerate() {
            if let Some((a, b)) = place(&edges, a).zip(place(&edges, b)).filter(|(a, b)| a != b) {
                pairs.push(Pair {
                    edges: [a.min(b), a.max(b)],
                    district: 2 * district + side,
                    ..*pair
                });
            }
        }
    }
    Problem { apex: problem.apex, structure: problem.structure, pairs, ..Problem::on(cells, edges) }
}

fn answers(setup: BoxedSetup<Histogram>) -> Vec<Histogram> {
    let mut all = Vec::new();
    let each = &mut |_, answer| {
        all.push(answer);
        Ok(ControlFlow::Continue(()))
    };
    setup.run(&Context::default(), each).unwrap();
    all
}

fn problems(seed: u64, rounds: usize) -> Vec<Problem> {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut problems = Vec::new();
    for _ in 0..rounds {
        for structure in arbitrary::structures(random) {
            if structure != Structure::DirectedCovers {
                problems.push(scored(arbitrary::problem(random, 7, structure), random));
            }
        }
    }
    problems
}

#[test]
fn every_readout_has_the_scores_of_its_sets() {
    let context = &Context::default();
    let mut spread = 0;
    for problem in &problems(1, 60) {
        let tally = |&cells: &usize| {
            scored_sets(problem, cells).into_iter().map(|(score, _)| (score, 1u8.into())).collect()
        };
        let expected: Vec<Histogram> = problem.readouts.iter().map(tally).collect();
        spread += expected.iter().filter(|tally| tally.0.len() > 1).count();
        let whole = prepare_tally(problem, By::Score, Mode::default(), context).unwrap();
        assert_eq!(answers(whole), expected, "{problem:?}");
        for extreme in [Extreme::Least, Extreme::Most] {
            let goal = Best { by: By::Score, extreme, offset: 0 };
            let best = answers(prepare_best(problem, goal, Mode::default(), context).unwrap());
            assert!(
                best.into_iter().eq(expected.iter().map(|all| all.clone().only(extreme))),
                "{problem:?}"
            );
        }
    }
    assert!(spread > 50, "{spread}");
}

#[test]
fn a_bound_keeps_just_the_best_sets() {
    ALWAYS_BOUNDED.set(true);
    let context = &Context::default();
    let mut ties = 0;
    for (turn, problem) in problems(2, 100).iter().enumerate() {
        let whole = Problem { readouts: vec![problem.cells], ..problem.clone() };
        let problem = &if turn % 3 == 0 { whole } else { mirrored(problem) };
        let extreme = [Extreme::Least, Extreme::Most][turn % 2];
        let mut expected = scored_sets(problem, problem.cells);
        let best =
            expected.iter().map(|&(score, _)| score).min_by_key(|score| extreme.sign() * score);
        expected.retain(|&(score, _)| Some(score) == best);
        expected.sort();
        ties += usize::from(expected.len() > 1);
        for all in [true, false] {
            let goal = Best { by: By::Score, extreme, offset: 0 };
            let mut optimiser = Optimiser::new(problem, goal, &Mode::default(), context).unwrap();
            let solved = optimiser.solve(all, context).unwrap();
            assert_eq!(solved.as_ref().map(|(score, _)| *score), best, "{problem:?}");
            let Some((score, count)) = solved else { continue };
            let numbers = (0..u32::try_from(count).unwrap()).map(BigUint::from).collect();
            let sets = optimiser.sets(numbers, context).unwrap();
            let mut found = Vec::from_iter(sets.into_iter().map(|set| (score, set)));
            found.sort();
            assert!(
                !found.is_empty() && found.iter().all(|set| expected.contains(set)),
                "{problem:?}"
            );
            assert!(!all || found == expected, "{problem:?}");
        }
    }
    assert!(ties > 30, "{ties}");
}
