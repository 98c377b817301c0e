//! The matrix against a count that tries every set of edges.

use super::cost::narrow;
use super::derive::Evidence;
use super::matrix::Matrix;
use crate::arith::modular::Modular;
use crate::arith::primes::Primes;
use crate::base::Context;
use crate::count::lower::strip::lower;
use crate::count::question::Kind;
use crate::method::Mode;
use crate::method::sparse::arbitrary::readouts;
use crate::problem::Lengths;
use crate::{
    Cancel, Cell, Error, Family, Graph, Method, Modulus, Options, Place, Question, Result, Wrap,
};
use num_bigint::BigUint;
use std::ops::RangeInclusive;

const PRIME: u128 = 1_000_000_007;

fn terms(
    family: &Family,
    range: RangeInclusive<usize>,
    question: &Question,
    options: &Options,
) -> Result<Vec<BigUint>> {
    let strip = lower(family, range, question)?;
    let prepare =
        if options.method == Method::Matrix { super::prepare } else { super::prepare_jump };
    let mode = Mode { modulus: options.modulus, ..Mode::default() };
    readouts(&*prepare(&strip, mode, &options.context)?, &options.context)
}

fn by(method: Method) -> Options {
    Options::default().method(method)
}

/// Hands `each` every directed simple path that begins with `path`.
fn walk(graph: &Graph, path: &mut Vec<usize>, each: &mut impl FnMut(&[usize])) {
    each(path);
    for &next in graph.neighbours(path[path.len() - 1]) {
        if !path.contains(&next) {
            path.push(next);
            walk(graph, path, each);
            path.pop();
        }
    }
}

/// The covers of the vertices in the set `left` by the given cycles.
fn covers(cycles: &[u32], left: u32) -> u64 {
    let lowest = left & left.wrapping_neg();
    let fitting = cycles.iter().filter(|&&cycle| cycle & lowest != 0 && cycle & !left == 0);
    u64::from(left == 0) + fitting.map(|cycle| covers(cycles, left ^ cycle)).sum::<u64>()
}

fn count_naive(graph: &Graph, rows: usize, question: &Question) -> u64 {
    let cells = graph.vertex_count();
    let is_at =
        |place, vertex| place == Some(Place::Cell(Cell { row: vertex % rows, col: vertex / rows }));
    let mut paths = 0;
    let mut cycles = Vec::new();
    for first in 0..cells {
        walk(graph, &mut vec![first], &mut |path| {
            let last = path[path.len() - 1];
            let has_ends = match (question.start.place(), question.end.place()) {
                (None, None) => question.directed || first <= last,
                (start, end) => {
                    (start.is_none() || is_at(start, first)) && (end.is_none() || is_at(end, last))
                }
            };
            paths += u64::from(path.len() == cells && has_ends);
            let shortest = if question.directed && question.kind == Kind::Covers { 2 } else { 3 };
            if path.len() >= shortest
                && graph.adjacent(first, last)
                && path.iter().all(|&vertex| vertex >= first)
                && (question.directed || path[1] < last)
            {
                cycles.push(path.iter().fold(0u32, |set, vertex| set | 1 << vertex));
            }
        });
    }
    let of_lengths = |lengths: Lengths| {
        cycles.iter().filter(|cycle| lengths.contains(cycle.count_ones() as usize)).count()
    };
    match question.kind {
        Kind::Open => paths,
        Kind::Closed => of_lengths(Lengths::exactly(cells)) as u64,
        Kind::Paths(_) => unreachable!("tests/questions compares those with their list"),
        Kind::Cycles(lengths) => lengths.map_or(cycles.len(), of_lengths) as u64,
        Kind::Covers => covers(&cycles, (1 << cells) - 1),
    }
}

fn questions() -> Vec<Question> {
    let at = |row, col| Some(Place::Cell(Cell { row, col }));
    let kinds = [
        Kind::Closed,
        Kind::Open,
        Kind::Covers,
        Kind::Cycles(None),
        Kind::Cycles(Some(Lengths { least: 4, most: 6 })),
        Kind::Cycles(Some(Lengths::exactly(7))),
    ];
    let plain = kinds.map(|kind| Question { kind, ..Question::default() });
    let ends = [(at(0, 0), None), (None, at(1, 1)), (at(1, 0), at(0, 2))];
    let with_ends = ends.map(|(start, end)| Question {
        start: start.into(),
        end: end.into(),
        ..Question::open()
    });
    plain
        .into_iter()
        .chain(with_ends)
        .flat_map(|question| [question.clone().directed(), question])
        .collect()
}

#[test]
fn every_question_agrees_with_trying_all_paths() {
    let cylinder = Family::strip(3).with_wrap(Wrap::Rows);
    let other = |rows, piece: &str| Family::strip(rows).with_piece(piece.parse().unwrap());
    let others = [
        (other(1, "wazir"), 3),
        (other(2, "king"), 4),
        (other(4, "wazir"), 4),
        (other(2, "0,1+0,2"), 5),
    ];
    for (family, last) in
        [(Family::strip(3), 7), (Family::strip(4), 4), (cylinder, 3)].into_iter().chain(others)
    {
        let rows = family.rows().unwrap();
        for question in questions().into_iter().filter(|q| rows > 1 || q.ends().count() == 0) {
            let naive =
                |n| count_naive(&family.board(n).unwrap().graph().unwrap(), rows, &question).into();
            let expected: Vec<BigUint> = (1..=last).map(naive).collect();
            let found = terms(&family, 1..=last, &question, &by(Method::Matrix)).unwrap();
            assert_eq!(found, expected, "{family:?} {question:?}");
        }
    }
}

#[test]
fn limbs_agree_with_residues_across_many_planes() {
    let family = Family::strip(4);
    let question = Question::open();
    let exact = terms(&family, 1..=300, &question, &by(Method::Matrix)).unwrap();
    assert!(exact[299].bits() > 500);
    let near_half_a_word = [(1 << 31) - 1, 1 << 31, (1 << 31) + 1];
    let near_a_word = [(1 << 63) + 1, (1 << 64) - 1, 1 << 64];
    for modulus in [2, PRIME].into_iter().chain(near_half_a_word).chain(near_a_word) {
        let options = by(Method::Matrix).modulus(Modulus::new(modulus).unwrap());
        let reduced: Vec<_> = exact.iter().map(|term| term % modulus).collect();
        assert_eq!(terms(&family, 1..=300, &question, &options).unwrap(), reduced, "{modulus}");
    }
}

#[test]
fn threads_do_not_change_the_terms() {
    let family = Family::strip(5).step(2);
    let on = |n| terms(&family, 1..=130, &Question::closed(), &by(Method::Matrix).threads(n));
    let alone = on(1).unwrap();
    assert_eq!(alone[3], 44202u32.into());
    assert_eq!(alone, on(3).unwrap());
}

#[test]
fn limits_and_cancellation_are_honoured() {
    let closed = |rows, n, options: Options| {
        terms(&Family::strip(rows), n..=n, &Question::closed(), &options)
    };
    assert!(matches!(closed(3, 100_000_000_000, by(Method::Matrix)), Err(Error::Limit(_))));
    assert!(matches!(closed(8, 8, by(Method::Matrix)), Err(Error::Unsupported(_))));
    let cramped = closed(5, 8, by(Method::Matrix).memory(1 << 20));
    assert!(matches!(cramped, Err(Error::OutOfMemory { .. })));
    let cancel = Cancel::default();
    let switch = cancel.clone();
    let options = by(Method::Matrix).cancel(cancel).on_progress(move |_| switch.cancel());
    assert!(matches!(closed(3, 100, options), Err(Error::Cancelled)));
}

/// Near terms are expanded, a run of far ones is continued, and scattered ones jump apart.
const JUMPS: [(usize, RangeInclusive<usize>); 3] = [(1, 1..=30), (3, 390..=400), (100, 10..=12)];
const MODULI: [Option<u128>; 3] = [None, Some(PRIME), Some(1 << 64)];

fn compare_jumps(
    rows: usize,
    question: &Question,
    jumps: &[(usize, RangeInclusive<usize>)],
    modulus: Option<u128>,
) {
    let modulus = modulus.map(|modulus| Modulus::new(modulus).unwrap());
    let [sweep, jump] =
        [Method::Matrix, Method::Recurrence].map(|method| Options { modulus, ..by(method) });
    let swept = terms(&Family::strip(rows), 1..=1200, question, &sweep).unwrap();
    for (step, range) in jumps {
        let expected = Vec::from_iter(range.clone().map(|n| swept[n * step - 1].clone()));
        let jumped = terms(&Family::strip(rows).step(*step), range.clone(), question, &jump);
        assert_eq!(jumped.unwrap(), expected, "{rows} {question} {step} {modulus:?}");
    }
}

#[test]
fn a_jump_agrees_with_the_sweep() {
    for modulus in MODULI {
        compare_jumps(3, &Question::closed(), &JUMPS, modulus);
        compare_jumps(3, &Question::open(), &JUMPS, modulus);
        compare_jumps(4, &Question::closed(), &JUMPS[1..2], modulus);
    }
    compare_jumps(4, &Question::open(), &JUMPS[1..2], Some(PRIME));
}

#[test]
#[ignore = "slow: a few seconds, to prove a recurrence of order 240 twice"]
fn slow_a_jump_of_high_order_agrees_with_the_sweep() {
    for modulus in MODULI {
        compare_jumps(4, &Question::open(), &JUMPS[1..2], modulus);
    }
}

#[test]
fn the_proof_and_the_check_reject_a_function_that_is_nearly_right() {
    let context = Context::default();
    let strip = lower(&Family::strip(3).step(2), 1..=1, &Question::closed()).unwrap();
    let (rules, size) = narrow(&strip, true).unwrap();
    let matrix = Matrix::new(&rules, &context).unwrap();
    let (mut function, evidence) = matrix.function(size, &context).unwrap();
    assert_eq!(evidence, Evidence::Proved { terms: 23 + matrix.states, states: matrix.states });
    let check = |function: &_| matrix.check(function, &mut Primes::default(), &context).unwrap();
    assert!(matches!(check(&function), Some(Evidence::Checked { .. })));

    function.denominator[21] += 1;
    assert_eq!(matrix.prove(&function, &context).unwrap(), None);
    assert_eq!(check(&function), None);
}

#[test]
fn joining_ends_lumping_and_sweeping_from_both_ends_change_no_term() {
    let context = Context::default().with_threads(2);
    let mut rings = [PRIME, 1 << 31, 1 << 64].map(Modular::new).into_iter().cycle();
    let mut saved = 0;
    let king = Family::strip(3).with_piece("king".parse().unwrap());
    for family in [Family::strip(3), Family::strip(3).step(2), Family::strip(4), king] {
        for question in questions() {
            let plain = narrow(&lower(&family, 1..=1, &question).unwrap(), true).unwrap().0;
            let mut smaller = plain.clone();
            smaller.joins_ends = question.without_ends() == question && question.kind == Kind::Open;
            smaller.lumps = true;
            let [plain, smaller] =
                [plain, smaller].map(|rules| Matrix::new(&rules, &context).unwrap());
            let ring = rings.next().unwrap();
            assert!(smaller.transpose.is_some() && plain.transpose.is_none());
            let terms = |matrix: &Matrix| {
                Vec::from_iter(
                    matrix.residues(ring, &context).unwrap().take(170).map(Result::unwrap),
                )
            };
            assert_eq!(terms(&smaller), terms(&plain), "{family} {question}");
            assert_eq!(smaller.is_even, plain.is_even);
            saved += plain.states - smaller.states;
        }
    }
    assert!(saved > 1000, "{saved}");
}

#[test]
fn lanes_agree_with_one_prime_at_a_time() {
    let context = Context::default();
    let mut primes = Primes::default();
    let family = Family::strip(4).with_piece("king".parse().unwrap());
    let strip = lower(&family, 1..=1, &Question::open().directed()).unwrap();
    let matrix = Matrix::new(&narrow(&strip, true).unwrap().0, &context).unwrap();
    let set = std::array::from_fn(|_| primes.fresh());
    for (lane, prime) in matrix.residues_in_lanes(set, 60, &context).unwrap().into_iter().zip(set) {
        let alone = matrix.residues(Modular::new(prime), &context).unwrap();
        assert!(alone.take(60).map(Result::unwrap).eq(lane));
    }
}
